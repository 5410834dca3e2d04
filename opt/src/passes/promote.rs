//! `promote-leaf` and `promote-regs`: turns into values the frame words that no pointer reaches.
//!
//! ```text
//! mov [BP-1], R0
//! ...               ->   (the value stays in a register)
//! mov R1, [BP-1]
//! ```
//!
//! The words of one slot are judged one by one, so an array whose indices are bounded, or a structure whose
//! address goes to a function that only reads its fields, does not hold its neighbours in memory.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use crate::Permit;
use crate::analysis::{Environment, Interval, Pointers, Ranges};
use crate::ir::{Cfg, Function, Op, Slot, Value, Var};

pub fn promote(f: &mut Function, env: &Environment, permit: Permit) -> bool {
    if f.slots.is_empty() {
        return false;
    }
    let words = private_words(f, env);
    let mut vars = FxHashMap::<(Slot, i32), Option<Var>>::default();
    for (inst, word) in words {
        let Some(var) = *vars.entry(word).or_insert_with(|| permit.fire().then(|| f.new_var())) else { continue };
        f.redirect_access(inst, var);
    }
    let changed = vars.values().any(Option::is_some);
    if changed {
        f.build_ssa();
    }
    changed
}

/// The loads and stores of words that are reached in no other way.
fn private_words(f: &Function, env: &Environment) -> Vec<(Value, (Slot, i32))> {
    let cfg = Cfg::new(f);
    let direct = |inst: Value| match (f[inst].op.offset()?, f[f[inst].args[0]].op) {
        (offset, Op::Frame(slot)) if !f[inst].op.is_volatile() => Some((inst, (slot, offset))),
        _ => None,
    };
    let mut accesses: Vec<_> = f.insts().filter_map(|(_, inst)| direct(inst)).collect();
    let mut other_uses = f.use_counts();
    accesses.iter().for_each(|&(inst, _)| other_uses[f[inst].args[0]] -= 1);
    let pointers = LazyCell::new(|| Pointers::new(f, &cfg, &Ranges::new(f, &cfg), env));
    accesses.retain(|&(inst, (slot, offset))| {
        other_uses[f[inst].args[0]] == 0 || !pointers.slots[slot].touches(Interval::exactly(offset))
    });
    accesses
}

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

use rustc_hash::FxHashMap;

use crate::Permit;
use crate::analysis::{Interval, Memory};
use crate::ir::{Function, Op, Slot, Value, Var};

/// Without `memory`, only the slots whose address is used for nothing but loads and stores are promoted.
pub fn promote(f: &mut Function, memory: Option<&Memory>, permit: Permit) -> bool {
    if f.slots.is_empty() {
        return false;
    }
    let direct = |inst: Value| match (f[inst].op.offset()?, f[f[inst].args[0]].op) {
        (offset, Op::Frame(slot)) if !f[inst].op.is_volatile() => Some((inst, (slot, offset))),
        _ => None,
    };
    let mut accesses: Vec<_> = f.insts().filter_map(|(_, inst)| direct(inst)).collect();
    let mut other_uses = f.use_counts();
    accesses.iter().for_each(|&(inst, _)| other_uses[f[inst].args[0]] -= 1);
    accesses.retain(|&(inst, (slot, offset))| {
        other_uses[f[inst].args[0]] == 0
            || memory.is_some_and(|memory| !memory.pointers.slots[slot].touches(Interval::exactly(offset)))
    });
    let mut vars = FxHashMap::<(Slot, i32), Option<Var>>::default();
    for (inst, word) in accesses {
        let Some(var) = *vars.entry(word).or_insert_with(|| permit.fire().then(|| f.new_var())) else { continue };
        f.redirect_access(inst, var);
    }
    let changed = vars.values().any(Option::is_some);
    if changed {
        f.build_ssa();
    }
    changed
}

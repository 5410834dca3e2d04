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

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Permit;
use crate::analysis::{Environment, Interval, Memory, Pointers};
use crate::ir::{Cfg, Function, Op, Slot, Value, Var};

/// How many times a hopeful set of words is cut down before it is given up.
const MAX_TRIALS: usize = 4;

/// A plain load or store of a slot's word.
#[derive(Clone, Copy)]
struct Access {
    inst: Value,
    slot: Slot,
    offset: i32,
}

impl Access {
    fn all(f: &Function) -> Vec<Access> {
        let direct = |(_, inst): (_, Value)| match (f[inst].op.offset()?, f[f[inst].args[0]].op) {
            (offset, Op::Frame(slot)) if !f[inst].op.is_volatile() => Some(Access { inst, slot, offset }),
            _ => None,
        };
        f.insts().filter_map(direct).collect()
    }

    fn is_private(self, pointers: &Pointers) -> bool {
        !pointers.slots[self.slot].touches(Interval::exactly(self.offset))
    }
}

/// Without `memory`, only the slots whose address is used for nothing but loads and stores are promoted.
pub fn promote(f: &mut Function, memory: Option<&Memory>, permit: Permit) -> bool {
    if f.slots.is_empty() {
        return false;
    }
    let mut accesses = Access::all(f);
    let mut other_uses = f.use_counts();
    accesses.iter().for_each(|access| other_uses[f[access.inst].args[0]] -= 1);
    accesses.retain(|access| {
        other_uses[f[access.inst].args[0]] == 0 || memory.is_some_and(|memory| access.is_private(&memory.pointers))
    });
    redirect(f, &accesses, || permit.fire())
}

/// Breaks the circle in which an index has no bounds because it is in memory, and is in memory because the array
/// beside it has no bounds. It promotes words on trial, and drops those that a pointer then reaches. Once none is
/// reached, the trial and the function must run alike, step by step, so the rest are private in both.
pub fn promote_on_trial(f: &mut Function, env: &Environment, permit: Permit) -> bool {
    let mut accesses = if f.slots.is_empty() { Vec::new() } else { Access::all(f) };
    for _ in 0..MAX_TRIALS {
        let hoped = accesses.len();
        if hoped == 0 {
            break;
        }
        let mut trial = f.clone();
        redirect(&mut trial, &accesses, || true);
        let cfg = Cfg::new(&trial);
        let pointers = Memory::new(&trial, &cfg, env).pointers;
        // A pointer that was in a promoted word may have become the slot itself, and its accesses plain ones.
        let plain: FxHashSet<_> = Access::all(&trial).iter().map(|access| (access.slot, access.offset)).collect();
        accesses.retain(|access| access.is_private(&pointers) && !plain.contains(&(access.slot, access.offset)));
        if accesses.len() == hoped {
            return redirect(f, &accesses, || permit.fire());
        }
    }
    false
}

/// Gives each word that `agree` allows a variable.
fn redirect(f: &mut Function, accesses: &[Access], agree: impl Fn() -> bool) -> bool {
    let mut vars = FxHashMap::<(Slot, i32), Option<Var>>::default();
    for &Access { inst, slot, offset } in accesses {
        if let Some(var) = *vars.entry((slot, offset)).or_insert_with(|| agree().then(|| f.new_var())) {
            f.redirect_access(inst, var);
        }
    }
    let changed = vars.values().any(Option::is_some);
    if changed {
        f.build_ssa();
    }
    changed
}

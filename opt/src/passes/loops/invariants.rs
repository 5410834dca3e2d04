//! `loop-invariants`: moves what a loop computes or loads afresh each time, with the same result, to before it.
//!
//! An instruction that can fault moves only from the top of the loop, past nothing that the outside could notice.

use crate::Permit;
use crate::analysis::{Environment, Memory};
use crate::ir::{Function, Loops, Op, Value};
use crate::passes::forward::{Touched, Word};

pub fn hoist_invariants(f: &mut Function, env: &Environment, permit: Permit) -> bool {
    let (cfg, loops) = Loops::with_preheaders(f);
    if loops.all.is_empty() {
        return false;
    }
    let mut memory = Memory::new(f, &cfg, env);
    let mut homes = f.homes();
    let mut changed = false;
    for (id, data) in loops.all.iter() {
        let preheader = loops.entry(&cfg, id).from;
        let written = Touched::written_in(f, &memory, &data.blocks);
        // Over a call that needs every register, a hoisted value is stored once and loaded for each use.
        let heavy = |&inst: &Value| matches!(f[inst].op, Op::Call(callee, _) if env.effects(callee).heavy);
        let calls: f64 = data.blocks.iter().filter(|&&b| f[b].insts.iter().any(heavy)).map(|&b| cfg.weight(b)).sum();
        for &block in data.blocks.iter().filter(|&&block| cfg.weight(block) > 1.1 * cfg.weight(preheader)) {
            // Whether everything so far in this round is invisible, but for the fault of a load.
            let (mut first, mut loads_before) = (block == data.header, false);
            let mut insts = std::mem::take(&mut f[block].insts);
            insts.retain(|&inst| {
                let op = f[inst].op;
                let is_load = matches!(op, Op::Load { volatile: false, .. });
                let invariant = (op.is_arithmetic() || is_load)
                    && f[inst].args.iter().all(|&arg| !loops.contains(id, homes[arg]))
                    && !(is_load && written.includes(Word::of(f, &memory, inst, preheader)));
                let pays = calls < cfg.weight(block) || !f[inst].args.iter().all(|&arg| f[arg].op.is_leaf());
                let may_move =
                    || first && (is_load || !loads_before) || memory.ranges.is_harmless(f, env, inst, preheader);
                if invariant && pays && may_move() && permit.fire() {
                    f[preheader].insts.push(inst);
                    homes[inst] = preheader;
                    memory.refresh(f, inst, preheader);
                    changed = true;
                    return false;
                }
                if first && !memory.ranges.is_harmless(f, env, inst, block) {
                    loads_before |= is_load;
                    first = is_load || matches!(op, Op::Store { .. }) && memory.ranges.is_safe(f, env, inst, block);
                }
                true
            });
            f[block].insts = insts;
        }
    }
    changed
}

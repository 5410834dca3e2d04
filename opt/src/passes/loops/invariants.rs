//! `loop-invariants`: moves what a loop computes or loads afresh each time, with the same result, to before it.
//!
//! An instruction that can fault moves only from the top of the loop, past nothing that the outside could notice.

use rustc_hash::FxHashMap;

use crate::Permit;
use crate::analysis::{Environment, Memory, Touched, Word};
use crate::ir::{Block, Cfg, Function, Loops, Op, Value};

pub fn hoist_invariants(f: &mut Function, env: &Environment, permit: Permit) -> bool {
    let (cfg, loops) = Loops::with_preheaders(f);
    if loops.all.is_empty() {
        return false;
    }
    let mut memory = Memory::new(f, &cfg, env);
    let mut homes = f.homes();
    let mut reached = Reached::default();
    f.insts().for_each(|(block, inst)| reached.add(f, inst, block));
    let mut changed = false;
    for (id, data) in loops.all.iter() {
        let preheader = loops.entry(&cfg, id).from;
        let written = Touched::written_in(f, &memory, &data.blocks);
        // Over a call that needs every register, a hoisted value is stored once and loaded for each use.
        let calls = env.heavy_calls(f, &cfg, &data.blocks);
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
                let may_move = || {
                    first && (is_load || !loads_before)
                        || memory.ranges.is_harmless(f, env, inst, preheader)
                        || is_load && reached.surrounds(f, &cfg, inst, preheader)
                };
                if invariant && pays && may_move() && permit.fire() {
                    f[preheader].insts.push(inst);
                    homes[inst] = preheader;
                    reached.add(f, inst, preheader);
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

/// The offsets at which each base is loaded or stored, and where.
#[derive(Default)]
struct Reached(FxHashMap<Value, Vec<(i32, Block)>>);

impl Reached {
    /// No two devices are this close, so a word between two that answered belongs to the same one.
    const NEAR: i32 = 1 << 20;

    fn add(&mut self, f: &Function, inst: Value, block: Block) {
        if let Some(offset) = f[inst].op.offset().filter(|offset| (-Self::NEAR..Self::NEAR).contains(offset)) {
            self.0.entry(f[inst].args[0]).or_default().push((offset, block));
        }
    }

    /// Whether, by the end of `block`, words on both sides of the one that `load` reads have been reached.
    fn surrounds(&self, f: &Function, cfg: &Cfg, load: Value, block: Block) -> bool {
        let accesses = self.0.get(&f[load].args[0]).map_or(&[][..], Vec::as_slice);
        let offsets = accesses.iter().filter(|access| cfg.dominates(access.1, block)).map(|access| Some(access.0));
        offsets.clone().any(|offset| offset <= f[load].op.offset())
            && offsets.clone().any(|offset| offset >= f[load].op.offset())
    }
}

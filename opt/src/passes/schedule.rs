//! `sink`: moves each harmless computation down to where it is needed.
//!
//! Across blocks that takes it off paths which do not use it. Within a block it shortens lives, and makes the
//! instruction that overwrites a value the last to use it, which saves a copy:
//!
//! ```text
//! mov R1, R0                  out GPU_SelectedRegion, R0
//! imul R1, 10           ->    imul R0, 10
//! out GPU_SelectedRegion, R0
//! ```

use std::mem;

use cranelift_entity::SecondaryMap;

use crate::Permit;
use crate::analysis::{Environment, Memory, Touched, Word};
use crate::ir::{Block, Cfg, EdgeId, Function, Loops, Op, Value};

pub fn sink(f: &mut Function, env: &Environment, permit: Permit) -> bool {
    if !permit.fire() {
        return false;
    }
    for edge in f.blocks.keys().flat_map(|block| f.edges(block)).collect::<Vec<EdgeId>>() {
        if f[edge.from].exit.edges.len() > 1
            && f[edge].args.iter().any(|&arg| f[arg].op.is_arithmetic())
            && f[edge].to > edge.from
        {
            f.split_edge(edge);
        }
    }
    f.tidy();
    let cfg = Cfg::new(f);
    let memory = Memory::new(f, &cfg, env);
    let mut movable = SecondaryMap::<Value, bool>::new();
    for (block, inst) in f.insts() {
        movable[inst] = matches!(f[inst].op, Op::Unary(_) | Op::Binary(_) | Op::Load { .. })
            && memory.ranges.is_harmless(f, env, inst, block);
    }
    across_blocks(f, &cfg, &movable);
    f.blocks.keys().for_each(|block| within_block(f, block, &memory, &movable));
    true
}

fn across_blocks(f: &mut Function, cfg: &Cfg, movable: &SecondaryMap<Value, bool>) {
    let loops = Loops::new(f, cfg);
    // The block that dominates all uses seen so far. Uses come after definitions, so going up sees them all.
    let mut needed = SecondaryMap::<Value, Option<Block>>::new();
    let need = |needed: &mut SecondaryMap<Value, Option<Block>>, value: Value, block: Block| {
        needed[value] = Some(needed[value].map_or(block, |other| cfg.common_dominator(other, block)));
    };
    let mut arrivals = SecondaryMap::<Block, Vec<Value>>::new();
    for home in f.blocks.keys().rev() {
        f[home].exit.uses().for_each(|value| need(&mut needed, value, home));
        let mut staying = Vec::new();
        for inst in mem::take(&mut f[home].insts).into_iter().rev() {
            let mut best = home;
            if let Some(latest) = needed[inst].filter(|_| movable[inst] && f[inst].op.is_arithmetic()) {
                let chain = std::iter::successors(Some(latest), |&block| Some(cfg.idom(block)));
                for block in chain.take_while(|&block| block != home).take(64) {
                    let no_deeper = loops.innermost(block).is_none_or(|id| loops.contains(id, home));
                    if no_deeper && cfg.weight(block) < 0.9 * cfg.weight(best) {
                        best = block;
                    }
                }
                // On a way out from the bottom of a loop, an operand would have to outlive its successor.
                let outlives = |id| {
                    !loops.contains(id, best)
                        && f[inst].args.iter().any(|arg| f[loops.all[id].header].params.contains(arg))
                        && loops.back_edges(cfg, id).any(|edge| cfg.dominates(edge.from, best))
                };
                if loops.around(home).any(outlives) {
                    best = home;
                }
            }
            f[inst].args.iter().filter(|&&arg| !f[arg].op.is_leaf()).for_each(|&arg| need(&mut needed, arg, best));
            if best == home { staying.push(inst) } else { arrivals[best].push(inst) }
        }
        f[home].insts = staying;
    }
    for block in f.blocks.keys() {
        f[block].insts.append(&mut arrivals[block]);
        f[block].insts.reverse();
    }
}

/// Holds each movable instruction back until something needs it.
fn within_block(f: &mut Function, block: Block, memory: &Memory, movable: &SecondaryMap<Value, bool>) {
    /// How many instructions may be held back at once.
    const MAX_HELD: usize = 12;
    let mut order = Order { f, held: Vec::new(), done: Vec::new() };
    for &inst in &f[block].insts {
        if movable[inst] {
            order.held.push(inst);
            if order.held.len() > MAX_HELD {
                order.release(order.held[0]);
            }
            continue;
        }
        f[inst].args.iter().for_each(|&arg| order.release(arg));
        if f[inst].op.touches_memory() {
            let written = Touched::by(f, memory, inst, block, true);
            // Over a call, a result is no dearer to keep than its operands.
            let must_go = |&held: &Value| match f[held].op {
                Op::Load { .. } => written.includes(Word::of(f, memory, held, block)),
                _ => f[inst].op.is_call_like(),
            };
            order
                .held
                .iter()
                .copied()
                .filter(must_go)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|held| order.release(held));
        }
        order.done.push(inst);
    }
    // What the next round of a loop starts from comes last, when the old value has had its uses; only the
    // condition is later still.
    let exit = &f[block].exit;
    let late: Vec<Value> = exit.uses().collect();
    let rest: Vec<Value> = order.held.iter().copied().filter(|held| !late.contains(held)).collect();
    let tail: Vec<Value> = order.held.iter().copied().filter(|held| late.contains(held)).collect();
    rest.into_iter().chain(tail).for_each(|held| order.release(held));
    f[block].insts = order.done;
}

struct Order<'a> {
    f: &'a Function,
    held: Vec<Value>,
    done: Vec<Value>,
}

impl Order<'_> {
    fn release(&mut self, inst: Value) {
        if let Some(index) = self.held.iter().position(|&held| held == inst) {
            self.held.remove(index);
            self.f[inst].args.iter().for_each(|&arg| self.release(arg));
            self.done.push(inst);
        }
    }
}

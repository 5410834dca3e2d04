//! `thread-jumps`: gives an edge its own copy of a block whose branch it decides, or that only tests what the
//! edge hands it. This is what turns `&&` and `||`, and inlined functions that return a flag, into plain jumps.
//!
//! ```text
//!     jf R0, _join            jf R0, _else
//!     ...                     ...
//! _join:                ->    jf R0, _else
//!     jf R0, _else
//! ```

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::Permit;
use crate::analysis::{Interval, Memory, Ranges};
use crate::ir::{Block, EdgeId, Function, Op, Value};

/// Longer blocks are not looked at.
const MAX_INSTS: usize = 24;

/// Which way the branch at the end of an edge's target goes when that edge is taken.
pub fn outcome(f: &Function, ranges: &Ranges, edge: EdgeId) -> Option<bool> {
    let data = &f[f[edge].to];
    let cond = data.exit.condition().filter(|_| data.insts.len() <= MAX_INSTS)?;
    let incoming =
        |value| data.params.iter().position(|&param| param == value).map_or(value, |index| f[edge].args[index]);
    let mut local = SmallVec::<[(Value, Interval); MAX_INSTS]>::new();
    for &inst in &data.insts {
        let of =
            |arg| local.iter().find(|l| l.0 == arg).map_or_else(|| ranges.on_edge(f, incoming(arg), edge), |l| l.1);
        let interval = ranges.compute(f, inst, of);
        if inst == cond {
            return interval.truth();
        }
        local.push((inst, interval));
    }
    ranges.truth_on_edge(f, incoming(cond), edge)
}

/// The instructions of a block that only serve its branch.
pub fn test_length(f: &Function, uses: &SecondaryMap<Value, u32>, block: Block) -> usize {
    let mut wanted: SmallVec<[Value; 8]> = f[block].exit.args.iter().copied().collect();
    let serves = |&&inst: &&Value| {
        let serves = f[inst].op.is_arithmetic() && uses[inst] == 1 && wanted.contains(&inst);
        wanted.extend(f[inst].args.iter().copied().filter(|_| serves));
        serves
    };
    f[block].insts.iter().rev().filter(serves).count()
}

pub fn thread_jumps(f: &mut Function, memory: &Memory, permit: Permit) -> bool {
    let (ranges, cfg, env) = (&memory.ranges, memory.ranges.cfg(), memory.env);
    let joins = |&block: &Block| {
        let data = &f[block];
        data.exit.condition().is_some()
            && data.insts.len() <= MAX_INSTS
            && cfg.preds(block).len() > 1
            && !cfg.closes_cycle(block)
    };
    let blocks: Vec<Block> = f.blocks.keys().rev().filter(joins).collect();
    if blocks.is_empty() {
        return false;
    }
    let uses = f.use_counts();
    let mut plan = Vec::new();
    let mut copied = SecondaryMap::<Block, bool>::new();
    for block in blocks {
        let test = test_length(f, &uses, block);
        let other_words =
            if test == f[block].insts.len() { 0 } else { f.block_words(block).saturating_sub(2 + 2 * test as u32) };
        for &edge in cfg.preds(block) {
            let outcome = outcome(f, ranges, edge);
            let worthwhile = match outcome {
                Some(_) => env.price.affords(f[edge].weight * (2 + test) as f64, other_words),
                None => f[block].insts.is_empty() && tests_fresh_value(f, edge),
            };
            if worthwhile && permit.fire() {
                plan.push((edge, outcome));
                copied[block] = true;
            }
        }
    }
    if plan.is_empty() {
        return false;
    }
    f.demote(|block| copied[block].then_some(block));
    for (edge, outcome) in plan {
        follow(f, edge, outcome);
    }
    f.build_ssa();
    true
}

/// Whether the target of an edge branches on a value that was computed just before it.
fn tests_fresh_value(f: &Function, edge: EdgeId) -> bool {
    let target = &f[f[edge].to];
    let index = target.params.iter().position(|&param| Some(param) == target.exit.condition());
    index.is_some_and(|index| f[edge.from].exit.edges.len() == 1 && f[f[edge].args[index]].op != Op::Undef)
}

/// Gives an edge a copy of its target, whose branch has this outcome if one is known.
pub fn follow(f: &mut Function, edge: EdgeId, outcome: Option<bool>) {
    let (target, weight) = (f[edge].to, f[edge].weight);
    let before: SmallVec<[f64; 2]> = f[target].exit.edges.iter().map(|out| out.weight).collect();
    let copy = f.unshare_target(edge);
    let Some(taken) = outcome.map(|truth| usize::from(!truth)) else { return };
    f[copy].exit.commit(taken);
    for (index, (out, before)) in f[target].exit.edges.iter_mut().zip(before).enumerate() {
        out.weight = if index == taken { (before - weight).max(before * 0.01) } else { before };
    }
}

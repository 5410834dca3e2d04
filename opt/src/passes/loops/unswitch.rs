//! `loop-unswitch`: a branch that goes the same way in every round is taken once, before two copies of the loop.

use cranelift_entity::SecondaryMap;

use crate::Permit;
use crate::analysis::Environment;
use crate::ir::{Block, Copier, Edge, Exit, Function, Loop, Loops};

/// Larger loops are not copied.
const MAX_WORDS: u32 = 300;

pub fn unswitch(f: &mut Function, env: &Environment, permit: Permit) -> bool {
    let (cfg, loops) = Loops::with_preheaders(f);
    let homes = f.homes();
    let mut plans = Vec::new();
    let mut regions = SecondaryMap::<Block, Option<Loop>>::new();
    for (id, data) in loops.all.iter().filter(|(_, data)| data.blocks.len() <= MAX_WORDS as usize) {
        let invariant =
            |&&block: &&Block| f[block].exit.condition().is_some_and(|cond| !loops.contains(id, homes[cond]));
        let hottest = data.blocks.iter().filter(invariant).max_by(|&&a, &&b| cfg.weight(a).total_cmp(&cfg.weight(b)));
        let Some(&branch) = hottest.filter(|_| data.blocks.iter().all(|&block| regions[block].is_none())) else {
            continue;
        };
        let (saved, words) = (cfg.weight(branch) - 2.0 * f[loops.entry(&cfg, id)].weight, loops.words(f, id));
        if words <= MAX_WORDS && env.price.affords(saved, words) && permit.fire() {
            data.blocks.iter().for_each(|&block| regions[block] = Some(id));
            plans.push((id, branch));
        }
    }
    if plans.is_empty() {
        return false;
    }
    // The tests go in first, so that an earlier loop's values reach them through variables too.
    for &(id, branch) in &plans {
        let (entry, test) = (loops.entry(&cfg, id), f[branch].exit.clone());
        let total = test.edges[0].weight + test.edges[1].weight;
        let way_in = |index: usize| Edge {
            weight: f[entry].weight * share(test.edges[index].weight, total),
            ..f[entry].clone()
        };
        f[entry.from].exit = Exit::branch(test.args[0], way_in(0), way_in(1), test.source);
    }
    f.demote(|block| regions[block]);
    for (id, branch) in plans {
        let (blocks, preheader) = (&loops.all[id].blocks, loops.entry(&cfg, id).from);
        for index in 0..2 {
            let edges = &f[branch].exit.edges;
            let copy = Copier::within(f, blocks, share(edges[index].weight, edges[0].weight + edges[1].weight));
            f[copy.block(branch)].exit.commit(index);
            f[preheader].exit.edges[index].to = copy.block(blocks[0]);
        }
    }
    f.build_ssa();
    true
}

fn share(part: f64, total: f64) -> f64 {
    (part / total.max(f64::MIN_POSITIVE)).clamp(0.001, 0.999)
}

//! `loop-rotate`: tests a loop's condition once on the way in and then at the bottom, which saves the jump back
//! and makes the first block of the body one that certainly runs.
//!
//! ```text
//! _top: test; jf _end             test; jf _end
//!       body               ->   _top: body
//!       jmp _top                  test; jt _top
//! ```

use cranelift_entity::SecondaryMap;

use crate::Permit;
use crate::analysis::{Environment, Ranges};
use crate::ir::{Block, EdgeId, ExitKind, Function, Loops};
use crate::passes::thread::{follow, outcome, test_length};

/// Longer headers are not copied.
const MAX_WORDS: u32 = 60;

pub fn rotate(f: &mut Function, env: &Environment, permit: Permit) -> bool {
    let (cfg, loops) = Loops::with_preheaders(f);
    if loops.all.is_empty() {
        return false;
    }
    let (ranges, uses) = (Ranges::new(f, &cfg), f.use_counts());
    let mut plan = Vec::new();
    let mut copied = SecondaryMap::<Block, bool>::new();
    for (id, data) in loops.all.iter() {
        let header = data.header;
        let leaves = |block: Block| f.edges(block).any(|edge| !loops.contains(id, f[edge].to));
        let tests_at_bottom = loops.back_edges(&cfg, id).all(|edge| leaves(edge.from));
        if f[header].exit.kind != ExitKind::Branch || !leaves(header) || tests_at_bottom {
            continue;
        }
        let entry = loops.entry(&cfg, id);
        let first = outcome(f, &ranges, entry);
        let folded = if first.is_some() { 2 + 2 * test_length(f, &uses, header) as u32 } else { 0 };
        let words = f.block_words(header).saturating_sub(folded + 1);
        if words <= MAX_WORDS && env.price.affords(cfg.weight(header) - f[entry].weight, words) && permit.fire() {
            let stay = f.edges(header).find(|&edge| loops.contains(id, f[edge].to)).expect("a header is in its loop");
            plan.push((entry, stay, first));
            copied[header] = true;
        }
    }
    if plan.is_empty() {
        return false;
    }
    // The new header must be a block of its own, even if an inner loop starts there.
    plan.iter().for_each(|&(_, stay, _): &(EdgeId, EdgeId, _)| _ = f.split_edge(stay));
    f.demote(|block| copied[block].then_some(block));
    plan.into_iter().for_each(|(entry, _, first)| follow(f, entry, first));
    f.build_ssa();
    true
}

//! `merge-tails`: blocks that end alike and go to the same place share one copy of that ending.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::Permit;
use crate::backend::layout::{End, Line, MachineBlock, Target};
use crate::ir::Source;

/// The words of the jump that sharing adds.
const JUMP: u32 = 2;

pub fn merge_tails(blocks: &mut Vec<MachineBlock>, permit: Permit) {
    let mut by_target = BTreeMap::<Option<usize>, Vec<usize>>::new();
    for (index, block) in blocks.iter().enumerate() {
        match block.end {
            End::Jump(target) => by_target.entry(Some(target.block)).or_default().push(index),
            End::Stop => by_target.entry(None).or_default().push(index),
            _ => {}
        }
    }
    // Blocks that go to one place, and how many lines at their ends are known to be alike.
    let mut work: Vec<(Vec<usize>, usize)> = by_target.into_values().map(|group| (group, 0)).collect();
    while let Some((group, mut alike)) = work.pop() {
        let line = |blocks: &[MachineBlock], index: usize, back: usize| {
            blocks[index].lines.iter().nth_back(back).map(|line| line.from(Source(0)))
        };
        let first = group[0];
        while group.len() > 1
            && line(blocks, first, alike)
                .is_some_and(|next| group.iter().all(|&b| line(blocks, b, alike) == Some(next)))
        {
            alike += 1;
        }
        let words: u32 = blocks[first].lines.iter().rev().take(alike).map(Line::words).sum();
        let others = group.len() as u32 - 1;
        let added = if matches!(blocks[first].end, End::Stop) { JUMP * others } else { JUMP };
        if words * others > added && permit.fire() {
            share(blocks, &group, std::mem::take(&mut alike));
        }
        let mut order = FxHashMap::default();
        let mut parts: Vec<Vec<usize>> = Vec::new();
        for (index, next) in group.iter().filter_map(|&index| Some((index, line(blocks, index, alike)?))) {
            let part = *order.entry(next).or_insert(parts.len());
            parts.resize_with(parts.len().max(part + 1), Vec::new);
            parts[part].push(index);
        }
        work.extend(parts.into_iter().filter(|part| part.len() > 1).map(|part| (part, alike + 1)));
    }
}

/// Moves the last lines of these blocks into a new one.
fn share(blocks: &mut Vec<MachineBlock>, group: &[usize], lines: usize) {
    let mut shared = MachineBlock { weight: 0.0, ..blocks[group[0]].clone() };
    shared.lines.drain(..shared.lines.len() - lines);
    let index = blocks.len();
    for &member in group {
        let block = &mut blocks[member];
        block.lines.truncate(block.lines.len() - lines);
        block.end = End::Jump(Target { block: index, weight: block.weight });
        shared.weight += block.weight;
    }
    blocks.push(shared);
}

//! `layout`: puts machine blocks in a row.
//!
//! A JT or JF costs one cycle whichever way it goes, so the only cost of an order is its JMPs. Blocks are chained
//! along the edges whose JMP would run most often (Pettis and Hansen), and a hot JMP that is left is replaced by a
//! copy of its target where that is worth the words.

use std::collections::BTreeMap;

use v32_emu::isa::Reg;

use crate::Permit;
use crate::analysis::Price;
use crate::asm::Instr;
use crate::ir::Source;

/// Longer blocks are not copied.
const MAX_COPY_WORDS: u32 = 48;
/// How many times a copy may in turn be extended by a copy.
const COPY_ROUNDS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Line {
    Instr(Instr, Source),
    /// A load or store that must stay.
    Volatile(Instr, Source),
    /// Loads the address of a jump table.
    TableAddress {
        to: Reg,
        number: usize,
        source: Source,
    },
    /// Calls the outlined routine with this number.
    CallShared(usize, Source),
    /// The start of the block with this number.
    Label(usize),
    Jump(usize, Source),
    Branch {
        when: bool,
        cond: Reg,
        to: usize,
        source: Source,
    },
}

impl Line {
    fn source_mut(&mut self) -> Option<&mut Source> {
        match self {
            Line::Instr(_, source)
            | Line::Volatile(_, source)
            | Line::TableAddress { source, .. }
            | Line::CallShared(_, source)
            | Line::Jump(_, source)
            | Line::Branch { source, .. } => Some(source),
            Line::Label(_) => None,
        }
    }

    pub fn source(&self) -> Option<Source> {
        self.clone().source_mut().copied()
    }

    /// The same line, as if it came from elsewhere.
    pub fn from(mut self, source: Source) -> Line {
        self.source_mut().into_iter().for_each(|own| *own = source);
        self
    }

    pub fn words(&self) -> u32 {
        match self {
            Line::Instr(instr, _) | Line::Volatile(instr, _) => instr.words(),
            Line::Label(_) => 0,
            _ => 2,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub block: usize,
    pub weight: f64,
}

/// A function's lines, and for each of its jump tables its number and blocks.
#[derive(Clone, Default)]
pub struct Listing {
    pub lines: Vec<Line>,
    pub tables: BTreeMap<usize, Vec<usize>>,
    /// How often each block runs.
    pub weights: Vec<f64>,
}

#[derive(Clone, Debug)]
pub enum End {
    Jump(Target),
    Branch {
        cond: Reg,
        nonzero: Target,
        zero: Target,
    },
    /// Its last instruction jumps through the table with this number.
    Table {
        number: usize,
        targets: Vec<Target>,
    },
    /// Its last instruction does not fall through.
    Stop,
}

#[derive(Clone, Debug)]
pub struct MachineBlock {
    pub lines: Vec<Line>,
    pub end: End,
    pub weight: f64,
    /// That of the jump at its end.
    pub source: Source,
}

impl End {
    fn targets(&mut self) -> Vec<&mut Target> {
        match self {
            End::Jump(target) => vec![target],
            End::Branch { nonzero, zero, .. } => vec![nonzero, zero],
            End::Table { targets, .. } => targets.iter_mut().collect(),
            End::Stop => Vec::new(),
        }
    }

    /// The part of the block's runs that take a JMP if no target follows it.
    fn jump_share(&self) -> f64 {
        match self {
            End::Jump(_) => 1.0,
            End::Branch { nonzero, zero, .. } => {
                nonzero.weight.min(zero.weight) / (nonzero.weight + zero.weight).max(f64::MIN_POSITIVE)
            }
            End::Table { .. } | End::Stop => 0.0,
        }
    }
}

/// The first block is the entry.
pub fn lay_out(mut blocks: Vec<MachineBlock>, price: Price, permit: Option<Permit>) -> Listing {
    skip_empty(&mut blocks);
    let Some(permit) = permit.filter(|permit| permit.fire()) else {
        let order = reachable(&mut blocks);
        return flatten(&blocks, &order);
    };
    let mut order = chain(&mut blocks);
    for _ in 0..COPY_ROUNDS {
        if !copy_targets(&mut blocks, &order, price, permit) {
            break;
        }
        order = chain(&mut blocks);
    }
    flatten(&blocks, &order)
}

fn skip_empty(blocks: &mut [MachineBlock]) {
    let onward = |block: &MachineBlock| match block.end {
        End::Jump(target) if block.lines.is_empty() => Some(target.block),
        _ => None,
    };
    let onward: Vec<Option<usize>> = blocks.iter().map(onward).collect();
    for target in blocks.iter_mut().flat_map(|block| block.end.targets()) {
        // An empty endless loop never stops leading on.
        target.block = std::iter::successors(Some(target.block), |&block| onward[block]).take(16).last().unwrap_or(0);
    }
}

/// The blocks that the entry leads to, in their own order.
fn reachable(blocks: &mut [MachineBlock]) -> Vec<usize> {
    let mut seen = vec![false; blocks.len()];
    let mut work = vec![0];
    while let Some(block) = work.pop() {
        if !std::mem::replace(&mut seen[block], true) {
            work.extend(blocks[block].end.targets().iter().map(|target| target.block));
        }
    }
    (0..blocks.len()).filter(|&block| seen[block]).collect()
}

fn chain(blocks: &mut [MachineBlock]) -> Vec<usize> {
    let live = reachable(blocks);
    let mut edges = Vec::new();
    let mut entries = vec![0; blocks.len()];
    for &from in &live {
        let saved = blocks[from].weight * blocks[from].end.jump_share();
        for target in blocks[from].end.targets() {
            edges.push((saved, from, target.block));
            entries[target.block] += 1;
        }
    }
    // A branch needs only one of its targets after it, and leaves the one that others want to them.
    edges.sort_by(|a, b| {
        b.0.total_cmp(&a.0).then(entries[a.2].cmp(&entries[b.2])).then((a.2 <= a.1).cmp(&(b.2 <= b.1)))
    });
    let (mut next, mut has_previous) = (vec![None; blocks.len()], vec![false; blocks.len()]);
    // For the two ends of each chain, the other end.
    let mut other_end: Vec<usize> = (0..blocks.len()).collect();
    for (_, from, to) in edges {
        if next[from].is_none() && !has_previous[to] && to != 0 && other_end[from] != to {
            (next[from], has_previous[to]) = (Some(to), true);
            let (head, tail) = (other_end[from], other_end[to]);
            (other_end[head], other_end[tail]) = (tail, head);
        }
    }
    let heads = live.into_iter().filter(|&block| !has_previous[block]);
    heads.flat_map(|head| std::iter::successors(Some(head), |&block| next[block])).collect()
}

fn copy_targets(blocks: &mut [MachineBlock], order: &[usize], price: Price, permit: Permit) -> bool {
    let mut following = vec![None; blocks.len()];
    order.windows(2).for_each(|pair| following[pair[0]] = Some(pair[1]));
    let mut changed = false;
    for &from in order {
        let End::Jump(Target { block: to, .. }) = blocks[from].end else { continue };
        if to == from || following[from] == Some(to) || blocks[to].lines.len() > MAX_COPY_WORDS as usize {
            continue;
        }
        let (weight, mut copy) = (blocks[from].weight, blocks[to].clone());
        // A copy that ends in a jump has saved one only if its original needed one too.
        let falls = matches!(copy.end, End::Jump(next) if Some(next.block) == following[to]);
        let (saved, end_words) = match copy.end {
            End::Jump(_) => (if falls { 0.5 } else { 1.0 }, 2),
            End::Branch { .. } => (1.0 - copy.end.jump_share(), 4),
            End::Table { .. } | End::Stop => (1.0, 0),
        };
        let words = copy.lines.iter().map(Line::words).sum::<u32>() + end_words;
        if words <= MAX_COPY_WORDS && price.affords(weight * saved, f64::from(words) - 2.0) && permit.fire() {
            let share = (weight / copy.weight.max(f64::MIN_POSITIVE)).min(1.0);
            copy.end.targets().into_iter().for_each(|target| target.weight *= share);
            blocks[to].end.targets().into_iter().for_each(|target| target.weight *= 1.001 - share);
            blocks[to].weight *= 1.001 - share;
            blocks[from].lines.extend(copy.lines);
            (blocks[from].end, blocks[from].source) = (copy.end, copy.source);
            changed = true;
        }
    }
    changed
}

fn flatten(blocks: &[MachineBlock], order: &[usize]) -> Listing {
    let (mut lines, mut tables) = (Vec::new(), BTreeMap::new());
    for (position, &index) in order.iter().enumerate() {
        let (block, next) = (&blocks[index], order.get(position + 1).copied());
        lines.push(Line::Label(index));
        lines.extend(&block.lines);
        let otherwise = match block.end {
            End::Jump(target) => target.block,
            End::Branch { cond, nonzero, zero } => {
                let when = next == Some(zero.block) || next != Some(nonzero.block) && nonzero.weight >= zero.weight;
                let (taken, otherwise) = if when { (nonzero, zero) } else { (zero, nonzero) };
                lines.push(Line::Branch { when, cond, to: taken.block, source: block.source });
                otherwise.block
            }
            End::Table { number, ref targets } => {
                tables.insert(number, targets.iter().map(|target| target.block).collect());
                continue;
            }
            End::Stop => continue,
        };
        lines.extend((next != Some(otherwise)).then_some(Line::Jump(otherwise, block.source)));
    }
    Listing { lines, tables, weights: blocks.iter().map(|block| block.weight).collect() }
}

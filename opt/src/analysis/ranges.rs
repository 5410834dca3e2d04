//! The interval of every value: abstract interpretation with widening and narrowing, in which a value is also
//! narrowed by the branches that lead to where it is used.
//!
//! An interval holds where the value is defined. Code that moves a value must call [`Ranges::refresh`].

use std::ops::Range;

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::{SmallVec, smallvec};
use v32_emu::isa::{BinOp, Port, UnOp};

use super::Interval;
use crate::ir::{Block, Cfg, EdgeId, Function, Op, Value};

/// A growing bound jumps to the next of these; the last but one leaves room for a counter's final step.
const THRESHOLDS: [i32; 4] = [1, 1 << 24, i32::MAX - 1, i32::MAX];
const NARROWING_SWEEPS: usize = 2;
/// How many guards of one value are consulted, so that a long `switch` costs linear time.
const MAX_GUARDS: usize = 48;

#[derive(Clone, Copy)]
enum Bound {
    Value(Value),
    Const(i32),
}

/// Says that `subject op bound` holds.
#[derive(Clone, Copy)]
struct Relation {
    subject: Value,
    op: BinOp,
    bound: Bound,
}

/// A relation that holds in the blocks that `block` dominates.
struct Guard {
    block: Block,
    relation: Relation,
    /// The subject's previous guard.
    next: Option<u32>,
}

#[derive(Clone, Copy)]
struct Entry {
    interval: Interval,
    guards: Option<u32>,
}

pub struct Ranges<'a> {
    cfg: &'a Cfg,
    entries: SecondaryMap<Value, Entry>,
    guards: Vec<Guard>,
    reachable: SecondaryMap<Block, bool>,
}

/// What taking an edge says about values.
fn relations(f: &Function, edge: EdgeId) -> SmallVec<[Relation; 4]> {
    let mut relations = SmallVec::new();
    let Some(mut subject) = f[edge.from].exit.condition() else { return relations };
    let mut truth = edge.index == 0;
    loop {
        let zero_test = if truth { BinOp::Ine } else { BinOp::Ieq };
        relations.push(Relation { subject, op: zero_test, bound: Bound::Const(0) });
        let node = &f[subject];
        match node.op {
            Op::Unary(op @ (UnOp::Cib | UnOp::Bnot)) => (subject, truth) = (node.args[0], truth == (op == UnOp::Cib)),
            Op::Binary(op) if op.is_comparison() && !op.is_float() => {
                let op = if truth { Some(op) } else { op.negated() };
                let sides =
                    [(node.args[0], op, node.args[1]), (node.args[1], op.and_then(BinOp::swapped), node.args[0])];
                relations.extend(sides.into_iter().filter_map(|(subject, op, other)| {
                    Some(Relation { subject, op: op?, bound: Bound::Value(other) })
                }));
                return relations;
            }
            _ => {
                let (base, offset) = f.split_offset(subject);
                let bound = Bound::Const(offset.wrapping_neg());
                relations.extend((base != subject).then_some(Relation { subject: base, op: zero_test, bound }));
                return relations;
            }
        }
    }
}

/// What the relations of one value say about comparing it with `other`.
fn implied(f: &Function, relations: impl Iterator<Item = Relation>, op: BinOp, other: Value) -> Option<bool> {
    // Which of less, equal and greater a comparison allows, as bits.
    let orders = |op: BinOp| [-1, 0, 1].iter().fold(0, |bits, &a| bits << 1 | op.fold(a as u32, 0).unwrap_or(1));
    let about = |relation: &Relation| matches!(relation.bound, Bound::Value(value) if f.resolve(value) == other);
    let possible = relations.filter(about).fold(0b111, |bits, relation| bits & orders(relation.op));
    (possible != 0b111).then_some(())?;
    (possible & !orders(op) == 0).then_some(true).or((possible & orders(op) == 0).then_some(false))
}

/// What a read of the port can give.
fn port_range(port: Port) -> Interval {
    match port.0 {
        0x100 => Interval::new(0, i32::MAX),
        0x401 | 0x500 | 0x600 => Interval::BOOLEAN,
        _ => Interval::FULL,
    }
}

/// For each block that a later one leads back to, the end of the stretch of blocks that holds its cycles.
/// Stretches nest.
fn cycle_ends(f: &Function, cfg: &Cfg) -> Vec<Option<usize>> {
    let mut ends: Vec<Option<usize>> = vec![None; f.blocks.len()];
    for block in f.blocks.keys().rev() {
        let latest = cfg.preds(block).iter().map(|edge| edge.from.index()).max().filter(|&from| from >= block.index());
        let mut end = block.index() + 1;
        while latest.is_some_and(|latest| end <= latest) {
            end = ends[end].unwrap_or(end + 1);
        }
        ends[block.index()] = latest.map(|_| end);
    }
    ends
}

fn widen(old: Interval, new: Interval) -> Interval {
    let threshold = |bound: i32| THRESHOLDS.into_iter().find(|&t| t >= bound).unwrap_or(i32::MAX);
    let lo = if new.lo >= 0 {
        0
    } else if new.lo == -1 {
        -1
    } else {
        !threshold(!new.lo)
    };
    Interval {
        lo: if new.lo < old.lo { lo } else { old.lo },
        hi: if new.hi > old.hi { threshold(new.hi) } else { old.hi },
    }
}

impl<'a> Ranges<'a> {
    /// Knows constants and nothing else, at no cost.
    pub fn unknown(cfg: &'a Cfg) -> Ranges<'a> {
        let entries = SecondaryMap::with_default(Entry { interval: Interval::FULL, guards: None });
        Ranges { cfg, entries, guards: Vec::new(), reachable: SecondaryMap::new() }
    }

    pub fn cfg(&self) -> &'a Cfg {
        self.cfg
    }

    pub fn new(f: &Function, cfg: &'a Cfg) -> Ranges<'a> {
        let mut ranges = Ranges::unknown(cfg);
        ranges.entries.resize(f.values.len());
        for (block, data) in f.blocks.iter() {
            data.defs().for_each(|value| ranges.entries[value].interval = Interval::EMPTY);
            let &[edge] = cfg.preds(block) else { continue };
            for relation in relations(f, edge).into_iter().filter(|relation| !f[relation.subject].op.is_leaf()) {
                let next = ranges.entries[relation.subject].guards.replace(ranges.guards.len() as u32);
                ranges.guards.push(Guard { block, relation, next });
            }
        }
        for (&param, place) in f[Function::ENTRY].params.iter().zip(f.params.iter()) {
            ranges.entries[param].interval = f.bounds.iter().find(|b| b.0 == place).map_or(Interval::FULL, |b| b.1);
        }
        let ends = cycle_ends(f, cfg);
        let mut next = 0;
        while next < ends.len() {
            let blocks = next..ends[next].unwrap_or(next + 1);
            next = blocks.end;
            ranges.widen_over(f, blocks.clone(), &ends);
            for _ in 0..if ends[blocks.start].is_some() { NARROWING_SWEEPS } else { 0 } {
                let mut narrowed = false;
                for block in blocks.clone().map(Block::new) {
                    narrowed |= ranges.merge(f, block, false) && ends[block.index()].is_some();
                    ranges.run(f, block);
                }
                if !narrowed {
                    break;
                }
            }
        }
        ranges
    }

    /// Brings a stretch of blocks to a fixed point, inner cycles first (Bourdoncle).
    fn widen_over(&mut self, f: &Function, blocks: Range<usize>, ends: &[Option<usize>]) {
        // The cycles that are open, innermost last.
        let mut open: SmallVec<[Range<usize>; 8]> = SmallVec::new();
        let mut index = blocks.start;
        while index < blocks.end {
            open.extend(ends[index].map(|end| index..end));
            self.merge(f, Block::new(index), true);
            self.run(f, Block::new(index));
            index += 1;
            while let Some(cycle) = open.last().filter(|cycle| cycle.end == index).cloned() {
                if self.merge(f, Block::new(cycle.start), true) {
                    self.run(f, Block::new(cycle.start));
                    index = cycle.start + 1;
                } else {
                    open.pop();
                }
            }
        }
    }

    /// Recomputes whether a block is reached, and its parameters; true if any of that changed.
    fn merge(&mut self, f: &Function, block: Block, widening: bool) -> bool {
        let feasible = self.cfg.preds(block).iter().copied().filter(|&edge| self.is_feasible(f, edge));
        let feasible: SmallVec<[EdgeId; 4]> = feasible.collect();
        let reachable = block == Function::ENTRY || !feasible.is_empty();
        let mut changed = std::mem::replace(&mut self.reachable[block], reachable) != reachable;
        if feasible.is_empty() || f[block].params.is_empty() {
            return changed;
        }
        let cyclic = self.cfg.closes_cycle(block);
        let mut incoming: SmallVec<[[Interval; 2]; 16]> = smallvec![Default::default(); f[block].params.len()];
        for edge in feasible {
            let relations = relations(f, edge);
            for (sides, &arg) in incoming.iter_mut().zip(&f[edge].args) {
                let side = &mut sides[usize::from(edge.from >= block)];
                *side = side.join(self.given(f, arg, edge.from, &relations));
            }
        }
        for (&param, [forward, backward]) in f[block].params.iter().zip(incoming) {
            let old = self.entries[param].interval;
            let new = match (widening && cyclic, old.join(forward)) {
                (true, known) if known.is_empty() => backward,
                (true, known) => widen(known, known.join(backward)),
                (false, _) if cyclic => old.meet(forward.join(backward)),
                (false, _) => forward,
            };
            changed |= new != old;
            self.entries[param].interval = new;
        }
        changed
    }

    fn run(&mut self, f: &Function, block: Block) {
        if self.reachable[block] {
            for &inst in &f[block].insts {
                self.entries[inst].interval = self.compute(f, inst, |arg| self.refined(f, arg, block));
            }
        }
    }

    /// The interval of an instruction, given those of its arguments.
    #[inline]
    pub fn compute(&self, f: &Function, inst: Value, of: impl Fn(Value) -> Interval) -> Interval {
        let node = &f[inst];
        match node.op {
            Op::Binary(op) if op.is_float() => Interval::binary(op, Interval::FULL, Interval::FULL),
            Op::Unary(op) => Interval::unary(op, of(node.args[0])),
            Op::Binary(op) => Interval::binary(op, of(node.args[0]), of(node.args[1])),
            Op::In(port) => port_range(port),
            _ => Interval::FULL,
        }
    }

    /// Recomputes the interval of an instruction that is new, changed or has moved to `block`.
    pub fn refresh(&mut self, f: &Function, inst: Value, block: Block) {
        self.entries[inst].interval = self.compute(f, inst, |arg| self.at(f, arg, block));
    }

    /// The interval of a value wherever it is used.
    #[inline]
    fn plain(&self, f: &Function, value: Value) -> Interval {
        f.as_const(value).map_or(self.entries[value].interval, Interval::exactly)
    }

    fn apply(&self, f: &Function, interval: Interval, relation: Relation) -> Interval {
        let bound = match relation.bound {
            Bound::Value(value) => self.plain(f, f.resolve(value)),
            Bound::Const(word) => Interval::exactly(word),
        };
        interval.restricted(relation.op, bound)
    }

    /// The relations that hold for `value` in `block`.
    #[inline]
    fn relations_at(&self, value: Value, block: Block) -> impl Iterator<Item = Relation> {
        let guard = |index: Option<u32>| index.map(|index| &self.guards[index as usize]);
        let guards = std::iter::successors(guard(self.entries[value].guards), move |this| guard(this.next));
        guards.take(MAX_GUARDS).filter(move |guard| self.cfg.dominates(guard.block, block)).map(|guard| guard.relation)
    }

    #[inline]
    fn refined(&self, f: &Function, value: Value, block: Block) -> Interval {
        self.relations_at(value, block)
            .fold(self.plain(f, value), |interval, relation| self.apply(f, interval, relation))
    }

    /// The interval of a value where `block` uses it.
    pub fn at(&self, f: &Function, value: Value, block: Block) -> Interval {
        Some(self.refined(f, value, block)).filter(|interval| !interval.is_empty()).unwrap_or(Interval::FULL)
    }

    /// The interval of a value as control takes an edge; empty if it never does.
    pub fn on_edge(&self, f: &Function, value: Value, edge: EdgeId) -> Interval {
        self.given(f, value, edge.from, &relations(f, edge))
    }

    #[inline]
    fn given(&self, f: &Function, value: Value, block: Block, relations: &[Relation]) -> Interval {
        let own = relations.iter().filter(|relation| relation.subject == value && f[value].op != Op::Undef);
        own.fold(self.refined(f, value, block), |interval, &relation| self.apply(f, interval, relation))
    }

    /// Whether JT would jump on the value in `block`, if that is known.
    pub fn truth_at(&self, f: &Function, value: Value, block: Block) -> Option<bool> {
        let nonzero = |relation: Relation| relation.op == BinOp::Ine && matches!(relation.bound, Bound::Const(0));
        self.at(f, value, block).truth().or_else(|| self.relations_at(value, block).any(nonzero).then_some(true))
    }

    /// Whether JT would jump on the value as control takes an edge, if that is known.
    pub fn truth_on_edge(&self, f: &Function, value: Value, edge: EdgeId) -> Option<bool> {
        if f[edge.from].exit.condition() == Some(value) {
            return Some(edge.index == 0);
        }
        self.truth_at(f, value, edge.from).or_else(|| self.on_edge(f, value, edge).truth())
    }

    /// Whether the integer comparison `a op b` holds in `block`, if that is known.
    pub fn holds(&self, f: &Function, a: Value, op: BinOp, b: Value, block: Block) -> Option<bool> {
        let by_interval = Interval::binary(op, self.at(f, a, block), self.at(f, b, block)).truth();
        by_interval.or_else(|| implied(f, self.relations_at(a, block), op, b))
    }

    /// Whether the integer comparison `a op b` holds as control takes an edge, if that is known.
    pub fn holds_on_edge(&self, f: &Function, a: Value, op: BinOp, b: Value, edge: EdgeId) -> Option<bool> {
        let by_interval = Interval::binary(op, self.on_edge(f, a, edge), self.on_edge(f, b, edge)).truth();
        let own = relations(f, edge).into_iter().filter(|relation| relation.subject == a);
        by_interval.or_else(|| implied(f, own.chain(self.relations_at(a, edge.from)), op, b))
    }

    fn is_feasible(&self, f: &Function, edge: EdgeId) -> bool {
        let cond = || f[edge.from].exit.condition().map(|cond| self.refined(f, cond, edge.from));
        let allows = |cond: Interval| !cond.is_empty() && cond.truth().is_none_or(|truth| truth == (edge.index == 0));
        self.reachable[edge.from] && cond().is_none_or(allows)
    }
}

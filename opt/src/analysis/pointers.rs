//! Which object each pointer points into, and which words of an object can be reached through pointers.
//!
//! This rests on two of the named assumptions: an index stays inside its object, so adding to a pointer keeps its
//! root and does not wrap; and the stack is reached only through SP and BP, so a slot whose address never leaves
//! the values followed here is reached by those values alone.

use cranelift_entity::SecondaryMap;
use v32_emu::isa::{BinOp, UnOp};

use super::{Environment, Interval, Ranges};
use crate::ir::{Block, Cfg, ExitKind, Function, Op, Slot, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Slot(Slot),
    /// The function's parameter with this index, if it is a pointer at all.
    Param(usize),
    /// Some label.
    Rom,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Origin {
    /// Not computed yet.
    #[default]
    Pending,
    From(Root, Interval),
    Unknown,
}

/// What is done with an object through pointers to it, in offsets from its root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reach {
    pub reads: Interval,
    pub writes: Interval,
    /// Whether a pointer to it goes where it is no longer followed, so that anything may happen to it.
    pub captured: bool,
}

impl Reach {
    pub const ANYTHING: Reach = Reach { reads: Interval::FULL, writes: Interval::FULL, captured: true };

    /// Whether any of these words may be read or written.
    pub fn touches(self, words: Interval) -> bool {
        self.captured || self.reads.overlaps(words) || self.writes.overlaps(words)
    }

    /// Adds what `other` does through a pointer at `offset`.
    fn include(&mut self, other: Reach, offset: Interval) {
        self.reads = self.reads.join(other.reads.saturating_add(offset));
        self.writes = self.writes.join(other.writes.saturating_add(offset));
        self.captured |= other.captured;
    }
}

/// Picks by instruction and pointer.
type Ignored<'a> = &'a dyn Fn(Value, Value) -> bool;

pub struct Pointers {
    origins: SecondaryMap<Value, Origin>,
    /// Plain loads and stores whose base is the slot itself do not count here.
    pub slots: SecondaryMap<Slot, Reach>,
    pub params: Vec<Reach>,
}

/// The words that a string instruction with this count covers.
pub fn string_span(count: Interval) -> Interval {
    Interval::new(0, if count.hi == i32::MAX { i32::MAX } else { count.hi.max(1) - 1 })
}

impl Pointers {
    pub fn new(f: &Function, cfg: &Cfg, ranges: &Ranges, env: &Environment) -> Pointers {
        Pointers::ignoring(f, cfg, ranges, env, &|_, _| false)
    }

    /// As if the string instructions did not use the pointers that `ignored` picks.
    pub fn ignoring(f: &Function, cfg: &Cfg, ranges: &Ranges, env: &Environment, ignored: Ignored) -> Pointers {
        let params = &f[Function::ENTRY].params;
        let mut pointers = Pointers {
            origins: SecondaryMap::with_capacity(f.values.len()),
            slots: SecondaryMap::new(),
            params: vec![Reach::default(); params.len()],
        };
        for (index, &param) in params.iter().enumerate() {
            pointers.origins[param] = Origin::From(Root::Param(index), Interval::exactly(0));
        }
        while pointers.sweep(f, cfg, ranges) {}
        f.blocks.keys().for_each(|block| pointers.note_uses(f, block, ranges, env, ignored));
        pointers
    }

    fn origin(&self, f: &Function, value: Value) -> Origin {
        match f[value].op {
            Op::Frame(slot) => Origin::From(Root::Slot(slot), Interval::exactly(0)),
            Op::Symbol(_) => Origin::From(Root::Rom, Interval::FULL),
            Op::Undef => Origin::Pending,
            Op::Const(_) => Origin::Unknown,
            _ => self.origins[value],
        }
    }

    /// The object that a value points into, and how far from its root.
    pub fn target(&self, f: &Function, value: Value) -> Option<(Root, Interval)> {
        match self.origin(f, value) {
            Origin::From(root, offset) => Some((root, offset)),
            _ => None,
        }
    }

    /// Returns whether another sweep is needed.
    fn sweep(&mut self, f: &Function, cfg: &Cfg, ranges: &Ranges) -> bool {
        let mut changed = false;
        for (block, data) in f.blocks.iter() {
            let cyclic = cfg.closes_cycle(block);
            for (index, &param) in data.params.iter().enumerate().filter(|_| block != Function::ENTRY) {
                let old = if cyclic { self.origins[param] } else { Origin::Pending };
                let incoming = cfg.preds(block).iter().map(|&edge| self.origin(f, f[edge].args[index]));
                let mut new = incoming.fold(old, |a, b| match (a, b) {
                    (Origin::Pending, other) | (other, Origin::Pending) => other,
                    (Origin::From(root, x), Origin::From(other, y)) if root == other => Origin::From(root, x.join(y)),
                    _ => Origin::Unknown,
                });
                if let (Origin::From(_, old), Origin::From(_, new)) = (old, &mut new) {
                    new.lo = if new.lo < old.lo { i32::MIN } else { old.lo };
                    new.hi = if new.hi > old.hi { i32::MAX } else { old.hi };
                }
                changed |= cyclic && new != old;
                self.origins[param] = new;
            }
            data.insts.iter().for_each(|&inst| self.refresh(f, inst, block, ranges));
        }
        changed
    }

    /// Recomputes where an instruction in `block` points.
    pub fn refresh(&mut self, f: &Function, inst: Value, block: Block, ranges: &Ranges) {
        self.origins[inst] = self.derive(f, inst, block, ranges);
    }

    fn derive(&self, f: &Function, inst: Value, block: Block, ranges: &Ranges) -> Origin {
        let Op::Binary(op @ (BinOp::Iadd | BinOp::Isub)) = f[inst].op else { return Origin::Unknown };
        let (a, b) = (f[inst].args[0], f[inst].args[1]);
        let moved = |root, offset: Interval, by: Value| {
            let by = ranges.at(f, by, block);
            let by = if op == BinOp::Isub { Interval::unary(UnOp::Isgn, by) } else { by };
            Origin::From(root, offset.saturating_add(by))
        };
        // Beside a known object, a parameter is the index.
        let strength = |origin| match origin {
            Origin::From(Root::Param(_), _) => 1,
            Origin::From(..) => 2,
            _ => 0,
        };
        match (self.origin(f, a), self.origin(f, b)) {
            (first @ Origin::From(root, offset), second) if strength(first) > strength(second) => {
                moved(root, offset, b)
            }
            (first, second @ Origin::From(root, offset)) if strength(second) > strength(first) && op == BinOp::Iadd => {
                moved(root, offset, a)
            }
            _ => Origin::Unknown,
        }
    }

    fn note(&mut self, f: &Function, pointer: Value, reach: Reach) {
        match self.target(f, pointer) {
            Some((Root::Slot(slot), offset)) => self.slots[slot].include(reach, offset),
            Some((Root::Param(index), offset)) => self.params[index].include(reach, offset),
            _ => {}
        }
    }

    /// Notes that `pointer` flows into `value`, and is lost unless that has the same root.
    fn note_flow(&mut self, f: &Function, pointer: Value, value: Value) {
        let root = |value| self.target(f, value).map(|(root, _)| root);
        if root(pointer) != root(value) {
            self.note(f, pointer, Reach::ANYTHING);
        }
    }

    fn note_uses(&mut self, f: &Function, block: Block, ranges: &Ranges, env: &Environment, ignored: Ignored) {
        let reading = |reads| Reach { reads, ..Reach::default() };
        let writing = |writes| Reach { writes, ..Reach::default() };
        for &inst in &f[block].insts {
            let (op, args) = (f[inst].op, &f[inst].args);
            let direct = || matches!(f[args[0]].op, Op::Frame(_)) && !op.is_volatile();
            let span = || string_span(ranges.at(f, args[0], block));
            let same_root = || self.target(f, args[0]).map(|t| t.0) == self.target(f, args[1]).map(|t| t.0);
            match op {
                Op::Load { offset, .. } if !direct() => self.note(f, args[0], reading(Interval::exactly(offset))),
                Op::Store { offset, .. } => {
                    if !direct() {
                        self.note(f, args[0], writing(Interval::exactly(offset)));
                    }
                    self.note(f, args[1], Reach::ANYTHING);
                }
                Op::Movs | Op::Sets | Op::Cmps => {
                    let from = if op == Op::Sets { Reach::ANYTHING } else { reading(span()) };
                    let to = if op == Op::Cmps { reading(span()) } else { writing(span()) };
                    for (pointer, reach) in [(args[1], from), (args[2], to)] {
                        if reach.captured || !ignored(inst, pointer) {
                            self.note(f, pointer, reach);
                        }
                    }
                }
                Op::Call(callee, places) => {
                    for (place, &arg) in places.iter().zip(args) {
                        self.note(f, arg, env.effects(callee).param(place));
                    }
                }
                Op::Result(place) if f[args[0]].op == Op::Cmps && place != crate::Place::Reg(Op::CMPS_RESULT) => {
                    f[args[0]].args.iter().for_each(|&arg| self.note(f, arg, Reach::ANYTHING));
                }
                Op::Binary(op) if op.is_comparison() => {}
                Op::Binary(BinOp::Isub) if same_root() => {}
                Op::Load { .. } | Op::Result(_) | Op::Out(_) | Op::Unary(UnOp::Cib | UnOp::Bnot) => {}
                _ => args.iter().for_each(|&arg| self.note_flow(f, arg, inst)),
            }
        }
        let exit = &f[block].exit;
        if exit.kind == ExitKind::Return {
            exit.args.iter().for_each(|&arg| self.note(f, arg, Reach::ANYTHING));
        }
        for edge in &exit.edges {
            edge.args.iter().zip(&f[edge.to].params).for_each(|(&arg, &param)| self.note_flow(f, arg, param));
        }
    }
}

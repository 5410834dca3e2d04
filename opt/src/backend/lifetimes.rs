//! Numbers the points of a function, and finds where each value is live and where it needs a register.
//!
//! An instruction reads at an even point and writes at the odd one after it. A block has a point of its own at
//! which its parameters arrive, and one for its exit.

use cranelift_entity::SecondaryMap;
use smallvec::{SmallVec, smallvec};
use v32_emu::isa::{BinOp, RegSet};

use super::{Abi, Abis};
use crate::Place;
use crate::ir::{Block, Cfg, Function, Op, Places, Value};

pub type Point = u32;

/// The points from `start` up to, but without, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: Point,
    pub end: Point,
}

/// Spans in order, none touching the next.
pub type Spans = SmallVec<[Span; 2]>;

pub fn normalize(spans: &mut Spans) {
    spans.sort_unstable();
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        kept.end = if touches { kept.end.max(next.end) } else { kept.end };
        touches
    });
}

pub fn covers(spans: &[Span], point: Point) -> bool {
    spans.get(spans.partition_point(|span| span.end <= point)).is_some_and(|span| span.start <= point)
}

/// A place where a value must be in a register.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub point: Point,
    pub block: Block,
    /// The result that overwrites this operand, unless it is copied first.
    pub tied: Option<Value>,
    /// Whether it is read after the result's register has been written, and so cannot share that.
    pub late: bool,
}

/// A call or string instruction.
pub struct CallPoint<'a> {
    pub point: Point,
    pub block: Block,
    pub inst: Value,
    pub abi: &'a Abi,
    /// The registers that the call, or setting up its arguments, overwrites.
    clobbers: RegSet,
}

impl CallPoint<'_> {
    /// Each argument with the place that it goes to.
    pub fn arguments(&self, f: &Function) -> impl Iterator<Item = (Place, Value)> {
        let places = f[self.inst].op.places().unwrap_or(Places::EMPTY);
        places.iter().map(|place| self.abi.param(place)).zip(f[self.inst].args.iter().copied())
    }

    /// The registers in which `value` would not survive the call.
    pub fn destroys(&self, f: &Function, value: Value) -> RegSet {
        let own: Places = self.arguments(f).filter(|arg| arg.1 == value).map(|arg| arg.0).collect();
        (self.clobbers - own.regs()) | self.abi.writes
    }
}

/// The operands of an instruction that need a register: their index, and whether they are tied or late.
pub fn register_operands(f: &Function, inst: Value) -> SmallVec<[(usize, bool, bool); 2]> {
    let args = &f[inst].args;
    let is_address = |offset: i32| match f[args[0]].op {
        Op::Const(_) | Op::Frame(_) => true,
        op => matches!(op, Op::Symbol(_)) && offset == 0,
    };
    let immediate = |op: BinOp| f.as_const(args[1]).is_some_and(|word| op.accepts_immediate(word as u32));
    match f[inst].op {
        Op::Unary(_) => smallvec![(0, true, false)],
        // LEA adds a constant without overwriting anything.
        Op::Binary(BinOp::Iadd) if immediate(BinOp::Iadd) && matches!(f[args[0]].op, Op::Frame(_)) => smallvec![],
        Op::Binary(op) if immediate(op) => smallvec![(0, op != BinOp::Iadd, false)],
        Op::Binary(op) if op.swapped().is_some() => smallvec![(0, true, false), (1, true, false)],
        Op::Binary(_) => smallvec![(0, true, false), (1, false, args[0] != args[1])],
        Op::Load { offset, .. } if !is_address(offset) => smallvec![(0, false, false)],
        Op::Store { offset, .. } if !is_address(offset) => smallvec![(0, false, false), (1, false, false)],
        Op::Store { .. } => smallvec![(1, false, false)],
        Op::Out(_) if f.as_const(args[0]).is_none() => smallvec![(0, false, false)],
        _ => smallvec![],
    }
}

pub struct Lifetimes<'a> {
    /// The point at which each block's parameters arrive, and that of its exit.
    bounds: SecondaryMap<Block, (Point, Point)>,
    /// The point at which each instruction reads; results have that of their call.
    pub points: SecondaryMap<Value, Point>,
    pub homes: SecondaryMap<Value, Block>,
    /// Empty for leaves.
    pub spans: SecondaryMap<Value, Spans>,
    pub uses: SecondaryMap<Value, SmallVec<[Use; 2]>>,
    /// In order.
    pub calls: Vec<CallPoint<'a>>,
}

impl<'a> Lifetimes<'a> {
    pub fn new(f: &Function, cfg: &Cfg, abis: &'a Abis) -> Lifetimes<'a> {
        let mut this = Lifetimes {
            bounds: SecondaryMap::new(),
            points: SecondaryMap::with_capacity(f.values.len()),
            homes: f.homes(),
            spans: SecondaryMap::with_capacity(f.values.len()),
            uses: SecondaryMap::with_capacity(f.values.len()),
            calls: Vec::new(),
        };
        // Each value with a block that needs it, and up to which point.
        let mut needs: Vec<(Value, Block, Point)> = Vec::new();
        let mut point = 0;
        for (block, data) in f.blocks.iter() {
            let start = point;
            data.params.iter().for_each(|&param| this.points[param] = start);
            for &inst in &data.insts {
                point += if matches!(f[inst].op, Op::Result(_)) { 0 } else { 2 };
                this.points[inst] = point;
                if f[inst].op.is_call_like() {
                    let abi = abis.of_op(f[inst].op);
                    let mut call = CallPoint { point, block, inst, abi, clobbers: abi.writes };
                    call.clobbers |= call.arguments(f).map(|arg| arg.0).collect::<Places>().regs();
                    needs.extend(f[inst].args.iter().map(|&arg| (arg, block, point + 1)));
                    this.calls.push(call);
                }
                for (index, tied, late) in register_operands(f, inst) {
                    this.uses[f[inst].args[index]].push(Use { point, block, tied: tied.then_some(inst), late });
                    needs.push((f[inst].args[index], block, point + 1 + u32::from(late)));
                }
            }
            point += 2;
            if !data.exit.edges.is_empty() {
                data.exit
                    .args
                    .iter()
                    .for_each(|&arg| this.uses[arg].push(Use { point, block, tied: None, late: false }));
            }
            needs.extend(data.exit.uses().map(|arg| (arg, block, point + 1)));
            needs.extend(data.defs().filter(|&v| f[v].op.has_value()).map(|v| (v, block, this.points[v] + 2)));
            this.bounds[block] = (start, point);
            point += 2;
        }
        needs.retain(|need| !f[need.0].op.is_leaf());
        needs.sort_unstable();
        let mut live_in = SecondaryMap::<Block, Option<Value>>::new();
        for needs in needs.chunk_by(|a, b| a.0 == b.0) {
            this.trace(cfg, needs, &mut live_in);
        }
        this
    }

    /// Follows one value from its uses up to its definition.
    fn trace(&mut self, cfg: &Cfg, needs: &[(Value, Block, Point)], live_in: &mut SecondaryMap<Block, Option<Value>>) {
        let value = needs[0].0;
        let mut work: SmallVec<[(Block, Point); 8]> = needs.iter().map(|need| (need.1, need.2)).collect();
        let mut spans = Spans::new();
        while let Some((block, end)) = work.pop() {
            if block == self.homes[value] {
                spans.push(Span { start: self.points[value] + 1, end });
                continue;
            }
            spans.push(Span { start: self.span(block).start, end });
            if live_in[block].replace(value) != Some(value) {
                work.extend(cfg.preds(block).iter().map(|edge| (edge.from, self.span(edge.from).end)));
            }
        }
        normalize(&mut spans);
        self.spans[value] = spans;
    }

    pub fn span(&self, block: Block) -> Span {
        Span { start: self.bounds[block].0, end: self.bounds[block].1 + 2 }
    }

    pub fn exit(&self, block: Block) -> Point {
        self.bounds[block].1
    }

    /// The calls that something live in these spans must survive.
    pub fn crossed<'s>(&'s self, spans: &'s [Span]) -> impl Iterator<Item = &'s CallPoint<'a>> {
        spans.iter().flat_map(|span| {
            let first = self.calls.partition_point(|call| call.point < span.start);
            self.calls[first..].iter().take_while(|call| call.point + 1 < span.end)
        })
    }
}

//! The values of a loop that grow by the same amount in every round, and the test that counts the rounds.
//!
//! All arithmetic here wraps as the CPU's does, so an [`Affine`] is exact whatever overflows.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use v32_emu::isa::{BinOp, UnOp};

use super::{Interval, Ranges};
use crate::ir::{Block, Cfg, EdgeId, Function, Loop, Loops, Op, Source, Value};

/// Sums with more terms, and increments with more steps, are not followed.
const MAX_TERMS: usize = 6;
const MAX_STEPS: usize = 64;

/// A value, or the product of two.
type Term = (Value, Option<Value>);

/// A constant plus multiples of terms.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum {
    pub terms: SmallVec<[(Term, i32); 2]>,
    pub constant: i32,
}

impl Sum {
    pub fn constant(constant: i32) -> Sum {
        Sum { constant, ..Sum::default() }
    }

    pub fn of(f: &Function, value: Value) -> Sum {
        let (base, constant) = f.split_offset(value);
        f.as_const(value).map_or_else(|| Sum::offset(base, constant), Sum::constant)
    }

    pub fn offset(value: Value, constant: i32) -> Sum {
        Sum { terms: [((value, None), 1)].into_iter().collect(), constant }
    }

    pub fn as_constant(&self) -> Option<i32> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// `self + factor * other`
    pub fn plus(&self, factor: i32, other: &Sum) -> Sum {
        let mut sum = self.clone();
        sum.constant = sum.constant.wrapping_add(factor.wrapping_mul(other.constant));
        for &(value, times) in &other.terms {
            let times = factor.wrapping_mul(times);
            match sum.terms.binary_search_by_key(&value, |term| term.0) {
                Ok(index) => sum.terms[index].1 = sum.terms[index].1.wrapping_add(times),
                Err(index) => sum.terms.insert(index, (value, times)),
            }
        }
        sum.terms.retain(|term| term.1 != 0);
        sum
    }

    fn times(&self, other: &Sum) -> Option<Sum> {
        let variable = Sum { constant: 0, ..self.clone() };
        let mut product = Sum::default().plus(self.constant, other).plus(other.constant, &variable);
        for (&(first, a), &(second, b)) in self.terms.iter().flat_map(|term| other.terms.iter().map(move |t| (term, t)))
        {
            first.1.or(second.1).is_none().then_some(())?;
            let term = (first.0.min(second.0), Some(first.0.max(second.0)));
            product = product.plus(a, &Sum { terms: [(term, b)].into_iter().collect(), constant: 0 });
        }
        Some(product)
    }

    /// Computes the sum at the end of `block`.
    pub fn emit(&self, f: &mut Function, block: Block, source: Source) -> Value {
        let binary = |f: &mut Function, op, a, b| f.append(block, Op::Binary(op), &[a, b], source);
        let mut terms = self.terms.clone();
        terms.sort_by_key(|term| term.1 < 0);
        let mut total = None;
        for ((first, second), times) in terms {
            let mut value = second.map_or(first, |second| binary(f, BinOp::Imul, first, second));
            let subtract = times < 0 && total.is_some();
            let times = if subtract { times.wrapping_neg() } else { times };
            if times != 1 {
                let times = f.constant(times);
                value = binary(f, BinOp::Imul, value, times);
            }
            let op = if subtract { BinOp::Isub } else { BinOp::Iadd };
            total = Some(total.map_or(value, |total| binary(f, op, total, value)));
        }
        let constant = f.constant(self.constant);
        total.map_or(constant, |total| if self.constant == 0 { total } else { binary(f, BinOp::Iadd, total, constant) })
    }
}

/// `start + round * step`, with rounds counted from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Affine {
    pub start: Sum,
    pub step: Sum,
}

impl Affine {
    fn plus(&self, factor: i32, other: &Affine) -> Affine {
        Affine { start: self.start.plus(factor, &other.start), step: self.step.plus(factor, &other.step) }
    }

    fn is_invariant(&self) -> bool {
        self.step.as_constant() == Some(0)
    }

    fn times(&self, other: &Affine) -> Option<Affine> {
        let (moving, fixed) = if other.is_invariant() { (self, other) } else { (other, self) };
        fixed.is_invariant().then_some(())?;
        Some(Affine { start: moving.start.times(&fixed.start)?, step: moving.step.times(&fixed.start)? })
    }
}

/// A test that every round makes: the loop goes on while `from + round * step  op  bound`.
#[derive(Clone, Debug)]
pub struct Test {
    pub stay: EdgeId,
    pub exit: EdgeId,
    from: Sum,
    step: i32,
    op: BinOp,
    bound: Sum,
}

/// How many times a [`Test`] passes before it fails, as an unsigned word.
pub struct Passes {
    pub count: Sum,
    /// If this is zero, the bound is the last integer and the test never fails.
    pub finite: Option<Sum>,
}

pub struct Induction {
    /// The values that the loop defines and that are affine in its rounds.
    pub affine: FxHashMap<Value, Affine>,
    pub test: Option<Test>,
}

impl Induction {
    /// The loop must have a preheader.
    pub fn new(f: &Function, cfg: &Cfg, loops: &Loops, id: Loop, homes: &SecondaryMap<Value, Block>) -> Induction {
        let data = &loops.all[id];
        let invariant =
            |value: Value| (!loops.contains(id, homes[value]) && f[value].op != Op::Undef).then(|| Sum::of(f, value));
        let mut affine = FxHashMap::<Value, Affine>::default();
        let entry = &f[loops.entry(cfg, id)];
        for (index, &param) in f[data.header].params.iter().enumerate() {
            let mut steps = loops.back_edges(cfg, id).map(|edge| increment(f, param, f[edge].args[index], invariant));
            if let Some((step, start)) = steps.next().flatten().zip(invariant(entry.args[index]))
                && steps.all(|other| other.as_ref() == Some(&step))
            {
                affine.insert(param, Affine { start, step });
            }
        }
        let of = |affine: &FxHashMap<Value, Affine>, value: Value| {
            affine.get(&value).cloned().or_else(|| Some(Affine { start: invariant(value)?, step: Sum::default() }))
        };
        for &inst in data.blocks.iter().flat_map(|&block| &f[block].insts) {
            let operand = |index: usize| of(&affine, f[inst].args[index]);
            let derive = || match f[inst].op {
                Op::Binary(BinOp::Iadd) => Some(operand(0)?.plus(1, &operand(1)?)),
                Op::Binary(BinOp::Isub) => Some(operand(0)?.plus(-1, &operand(1)?)),
                Op::Binary(BinOp::Imul) => operand(0)?.times(&operand(1)?),
                Op::Unary(UnOp::Isgn) => Some(Affine::default().plus(-1, &operand(0)?)),
                _ => None,
            };
            let small = |found: &Affine| found.start.terms.len().max(found.step.terms.len()) <= MAX_TERMS;
            if let Some(found) = derive().filter(|found| small(found) && !found.is_invariant()) {
                affine.insert(inst, found);
            }
        }
        let every_round = |block: Block| {
            loops.innermost(block) == Some(id) && loops.back_edges(cfg, id).all(|edge| cfg.dominates(block, edge.from))
        };
        let mut exits = loops.exits(f, id).into_iter().rev().filter(|exit| every_round(exit.from));
        let test = exits.find_map(|exit| Test::new(f, exit, |value| of(&affine, value)));
        Induction { affine, test }
    }
}

/// What was added to `param` to get `next`.
fn increment(f: &Function, param: Value, mut next: Value, invariant: impl Fn(Value) -> Option<Sum>) -> Option<Sum> {
    let mut step = Sum::default();
    for _ in 0..MAX_STEPS {
        if next == param {
            return Some(step);
        }
        let sum =
            f.as_binary(next, BinOp::Iadd).map(|(a, b)| if invariant(b).is_some() { (a, 1, b) } else { (b, 1, a) });
        let (rest, sign, amount) = sum.or(f.as_binary(next, BinOp::Isub).map(|(a, b)| (a, -1, b)))?;
        (next, step) = (rest, step.plus(sign, &invariant(amount)?));
    }
    None
}

impl Test {
    fn new(f: &Function, exit: EdgeId, of: impl Fn(Value) -> Option<Affine>) -> Option<Test> {
        let cond = f[exit.from].exit.condition()?;
        let stay = EdgeId { index: 1 - exit.index, ..exit };
        let (a, op, b) = match f[cond].op {
            Op::Binary(op) if op.is_comparison() && !op.is_float() => (of(f[cond].args[0])?, op, of(f[cond].args[1])?),
            _ => (of(cond)?, BinOp::Ine, Affine::default()),
        };
        let op = if stay.index == 0 { op } else { op.negated()? };
        let (a, op, b) = if b.is_invariant() { (a, op, b) } else { (b, op.swapped()?, a) };
        let step = a.step.as_constant().filter(|_| b.is_invariant())?;
        let approaches = match op {
            BinOp::Ine => step != 0,
            BinOp::Ilt | BinOp::Ile => step > 0,
            BinOp::Igt | BinOp::Ige => step < 0,
            _ => false,
        };
        approaches.then_some(Test { stay, exit, from: a.start, step, op, bound: b.start })
    }

    /// How many times the test passes, if that is a constant.
    pub fn constant_passes(&self) -> Option<u32> {
        let step = i64::from(self.step);
        if self.op == BinOp::Ine {
            let distance = i64::from(self.bound.plus(-1, &self.from).as_constant()?);
            return (distance % step == 0).then(|| u32::try_from(distance / step).ok())?;
        }
        let from = i64::from(self.from.as_constant()?);
        let inclusive = matches!(self.op, BinOp::Ile | BinOp::Ige);
        let distance = (i64::from(self.bound.as_constant()?) - from) * step.signum() + i64::from(inclusive);
        let passes = (distance.max(0) + step.abs() - 1) / step.abs();
        i32::try_from(from + passes * step).ok().and(u32::try_from(passes).ok())
    }

    /// How many times the test passes. What that needs is computed at the end of the preheader.
    pub fn passes(&self, f: &mut Function, ranges: &Ranges, preheader: Block) -> Option<Passes> {
        if let Some(passes) = self.constant_passes() {
            return Some(Passes { count: Sum::constant(passes as i32), finite: None });
        }
        let step = Some(self.step).filter(|step| step.unsigned_abs() == 1)?;
        let distance = |to: &Sum, from: &Sum| Sum::default().plus(step, &to.plus(-1, from));
        if self.op == BinOp::Ine {
            return Some(Passes { count: distance(&self.bound, &self.from), finite: None });
        }
        let source = f[self.exit.from].exit.source;
        let (last, farther, ordered) =
            if step > 0 { (i32::MAX, BinOp::Imax, BinOp::Ile) } else { (i32::MIN, BinOp::Imin, BinOp::Ige) };
        let inclusive = self.op == ordered;
        // An inclusive test passes once more, as if it started a step earlier.
        let from = self.from.plus(i32::from(inclusive), &Sum::constant(-step));
        let [start, bound] = [&from, &self.bound].map(|sum| sum.emit(f, preheader, source));
        let range = |value: Value| {
            let (base, offset) = f.split_offset(value);
            Interval::binary(BinOp::Iadd, ranges.at(f, base, preheader), Interval::exactly(offset))
        };
        let finite = (inclusive && range(bound).contains(last)).then(|| self.bound.plus(-1, &Sum::constant(last)));
        if ranges.holds(f, start, ordered, bound, preheader) == Some(true) {
            return Some(Passes { count: distance(&self.bound, &from), finite });
        }
        if inclusive && range(start).contains(last) {
            return None;
        }
        let end = f.append(preheader, Op::Binary(farther), &[bound, start], source);
        Some(Passes { count: distance(&Sum::of(f, end), &from), finite })
    }
}

//! `select`: replaces a branch that only chooses between two values by an instruction that does.
//!
//! ```text
//! mov R1, R0; ilt R1, 5
//! jt R1, _skip              ->    imin R0, 5
//! mov R0, 5
//! _skip:
//! ```
//!
//! It knows minimum, maximum and absolute value, a flag, and counting by a flag.

use v32_emu::isa::{BinOp, UnOp};

use crate::Permit;
use crate::analysis::{Interval, Memory, Ranges};
use crate::ir::{Block, Cfg, Edge, EdgeId, Exit, ExitKind, Function, Op, Value};

/// How to compute the chosen value.
enum Choice {
    Binary(BinOp, Value, Value),
    Abs(Value),
    /// `base + flag * amount`, where the flag is 1 if the branch takes its first edge.
    Count {
        base: Value,
        amount: i32,
    },
}

pub fn select(f: &mut Function, memory: &Memory, permit: Permit) -> bool {
    let (ranges, cfg) = (&memory.ranges, memory.ranges.cfg());
    let diamonds: Vec<(Block, [EdgeId; 2], usize)> =
        f.blocks.keys().filter_map(|block| diamond(f, cfg, block)).collect();
    let choose = |&(block, arms, index): &(Block, [EdgeId; 2], usize)| {
        choose(f, ranges, block, arms.map(|arm| f[arm].args[index]))
    };
    let choices: Vec<Option<Choice>> = diamonds.iter().map(choose).collect();
    let mut changed = false;
    for ((block, arms, index), choice) in diamonds.into_iter().zip(choices) {
        let Some(choice) = choice.filter(|_| permit.fire()) else { continue };
        let (cond, source) = (f[block].exit.args[0], f[block].exit.source);
        let emit = |f: &mut Function, op, args: &[Value]| f.append(block, op, args, source);
        let chosen = match choice {
            Choice::Binary(op, a, b) => emit(f, Op::Binary(op), &[a, b]),
            Choice::Abs(value) => emit(f, Op::Unary(UnOp::Iabs), &[value]),
            Choice::Count { base, amount } => {
                let args = [emit(f, Op::Unary(UnOp::Cib), &[cond]), f.constant(amount)];
                let args = [base, emit(f, Op::Binary(BinOp::Imul), &args)];
                emit(f, Op::Binary(BinOp::Iadd), &args)
            }
        };
        let mut edge = Edge { weight: cfg.weight(block), ..f[arms[0]].clone() };
        edge.args[index] = chosen;
        f[block].exit = Exit::jump(edge, source);
        changed = true;
    }
    changed
}

/// If both sides of the block's branch meet at once and differ in one argument, the edges that meet and its index.
/// A side may compute that argument, with one instruction that cannot fault.
fn diamond(f: &Function, cfg: &Cfg, block: Block) -> Option<(Block, [EdgeId; 2], usize)> {
    f[block].exit.condition()?;
    let arms = [0, 1].map(|index| {
        let (edge, side) = (EdgeId { from: block, index }, f[block].exit.edges[index].to);
        let passes = cfg.preds(side).len() == 1 && f[side].exit.kind == ExitKind::Jump && f[side].insts.len() <= 1;
        if passes { EdgeId { from: side, index: 0 } } else { edge }
    });
    let [first, second] = arms.map(|arm| &f[arm]);
    (first.to == second.to).then_some(())?;
    let mut differing = (0..first.args.len()).filter(|&index| first.args[index] != second.args[index]);
    let index = differing.next().filter(|_| differing.next().is_none())?;
    let simple = |arm: &EdgeId| {
        let computes = |&inst: &Value| {
            inst == f[*arm].args[index] && matches!(f[inst].op, Op::Unary(UnOp::Isgn) | Op::Binary(BinOp::Iadd))
        };
        arm.from == block || f[arm.from].insts.iter().all(computes)
    };
    arms.iter().all(simple).then_some((block, arms, index))
}

fn choose(f: &Function, ranges: &Ranges, block: Block, [a, b]: [Value; 2]) -> Option<Choice> {
    let cond = f[block].exit.args[0];
    let edge = |index: usize| EdgeId { from: block, index };
    let before = |value: Value| f[block].exit.edges.iter().all(|edge| !f[edge.to].insts.contains(&value));
    if before(a) && before(b) {
        let on = |index, x, op, y| ranges.holds_on_edge(f, x, op, y, edge(index)) == Some(true);
        for (order, op) in [(BinOp::Ile, BinOp::Imin), (BinOp::Ige, BinOp::Imax)] {
            if on(0, a, order, b) && on(1, b, order, a) {
                return Some(Choice::Binary(op, a, b));
            }
        }
        // FMIN and FMAX keep their first operand unless the second is strictly beyond it.
        for (less, greater, op) in [(BinOp::Flt, BinOp::Fgt, BinOp::Fmin), (BinOp::Fgt, BinOp::Flt, BinOp::Fmax)] {
            if f.as_binary(cond, less) == Some((a, b)) || f.as_binary(cond, greater) == Some((b, a)) {
                return Some(Choice::Binary(op, b, a));
            }
        }
    }
    for (negated, plain, side) in [(a, b, 0), (b, a, 1)] {
        let within = |index: usize, lo, hi| ranges.on_edge(f, plain, edge(index)).within(Interval::new(lo, hi));
        if f[negated].op == Op::Unary(UnOp::Isgn)
            && f[negated].args[0] == plain
            && within(side, i32::MIN, 0)
            && within(1 - side, 0, i32::MAX)
        {
            return Some(Choice::Abs(plain));
        }
    }
    let amount = match (f.as_const(a).zip(f.as_const(b)), f.split_offset(a)) {
        (Some((a, b)), _) => a.wrapping_sub(b),
        (None, (base, amount)) if base == b && before(b) => amount,
        _ => return None,
    };
    // A sum of two constants hides them from jump threading, and anything but a step of one needs a product.
    let is_flag = ranges.at(f, cond, block).within(Interval::BOOLEAN);
    let tested = f[f[edge(0)].to].exit.kind == ExitKind::Branch && f.as_const(b).is_some();
    (amount.unsigned_abs() == 1 && (is_flag || f.as_const(b) == Some(0)) && !tested)
        .then_some(Choice::Count { base: b, amount })
}

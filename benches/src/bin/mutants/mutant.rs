//! One wrong rewrite of an optimized program.

use std::fmt;

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use v32_emu::isa::{BinOp, Reg, RegSet};
use v32_opt::asm::{Address, Instr, Item, Operand, Statement};
use v32_opt::machine::Liveness;
use v32_opt::{Convention, Outcome, Place, Treatment};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    SwappedOperands,
    DroppedStore,
    FlippedBranch,
    WrongOffset,
    ClobberedRegister,
}

impl Kind {
    pub const ALL: [Kind; 5] =
        [Kind::SwappedOperands, Kind::DroppedStore, Kind::FlippedBranch, Kind::WrongOffset, Kind::ClobberedRegister];

    /// What stands in for `instr`. `is_read` tells whether a register's value before it is used.
    fn rewrite(self, instr: Instr, is_read: impl Fn(Reg) -> bool, random: &mut impl Rng) -> Option<Vec<Instr>> {
        let by = *[-1, 1].choose(random)?;
        let shift = |address| match address {
            Address::Absolute(address) => Some(Address::Absolute(u32::wrapping_add_signed(address, by))),
            Address::Based(base, offset) => Some(Address::Based(base, i32::wrapping_add(offset, by))),
            Address::Label(_) => None,
        };
        Some(match (self, instr) {
            (Kind::SwappedOperands, Instr::Binary(op, a, b)) if a != Reg::SP && b != Operand::Reg(a) => swap(op, a, b)?,
            (Kind::DroppedStore, Instr::Store(..)) => Vec::new(),
            (Kind::FlippedBranch, Instr::Branch { when, cond, target }) => {
                vec![Instr::Branch { when: !when, cond, target }]
            }
            (Kind::WrongOffset, Instr::Load(a, address)) => vec![Instr::Load(a, shift(address)?)],
            (Kind::WrongOffset, Instr::Store(address, a)) => vec![Instr::Store(shift(address)?, a)],
            (Kind::WrongOffset, Instr::Lea(a, base, offset)) => vec![Instr::Lea(a, base, offset.wrapping_add(by))],
            (Kind::ClobberedRegister, _) => {
                let victim = RegSet::GENERAL.iter().filter(|&reg| is_read(reg)).choose(random)?;
                vec![Instr::Mov(victim, Operand::Imm(random.random_range(0..1000))), instr]
            }
            _ => return None,
        })
    }
}

/// Instructions that set `a` to `b op a`, unless that is the same as `a op b`.
fn swap(op: BinOp, a: Reg, b: Operand) -> Option<Vec<Instr>> {
    match (op.swapped(), b) {
        (Some(swapped), _) => (swapped != op).then(|| vec![Instr::Binary(swapped, a, b)]),
        (None, _) if matches!(op, BinOp::Fmin | BinOp::Fmax) => None,
        (None, _) => {
            let spare = RegSet::GENERAL.iter().find(|&reg| reg != a && Operand::Reg(reg) != b)?;
            let compute =
                [Instr::Mov(spare, b), Instr::Binary(op, spare, Operand::Reg(a)), Instr::Mov(a, Operand::Reg(spare))];
            Some([&[Instr::Push(spare)], &compute[..], &[Instr::Pop(spare)]].concat())
        }
    }
}

/// Whether some way on from `start` reads `reg`, passes it to a callee, or hands it back to a caller. Liveness alone
/// takes every register to be read at a jump through a table, and overwriting one that is not is no mistake.
fn has_reader(outcome: &Outcome, liveness: &Liveness, start: usize, reg: Reg) -> bool {
    let statements = &outcome.program.statements;
    let position = |label| statements.iter().position(|statement| statement.label() == Some(label));
    let convention = |label| {
        outcome.functions.iter().find_map(|function| match &function.treatment {
            Treatment::Rebuilt(convention) if convention.label == Some(label) => Some(convention),
            _ => None,
        })
    };
    let holds = |places: &[(Place, Place)]| places.iter().any(|place| place.1 == Place::Reg(reg));
    let (mut pending, mut seen) = (vec![start], vec![false; statements.len()]);
    while let Some(at) = pending.pop() {
        if seen.get_mut(at).is_none_or(|seen| std::mem::replace(seen, true)) {
            continue;
        }
        let Some(instr) = statements[at].instr() else {
            pending.push(at + 1);
            continue;
        };
        let callee: Option<&Convention> =
            instr.label().filter(|_| matches!(instr, Instr::Call(_))).and_then(convention);
        let is_returned = instr == Instr::Ret && liveness.live_before(at).contains(reg) && {
            let own = statements[..at].iter().rev().find_map(|statement| convention(statement.label()?));
            own.is_none_or(|own| holds(&own.outputs) || !own.clobbers.contains(reg))
        };
        if instr.reads().contains(reg) || is_returned || callee.is_some_and(|callee| holds(&callee.inputs)) {
            return true;
        }
        let is_lost = matches!(instr, Instr::Call(_)) && callee.is_none_or(|callee| callee.clobbers.contains(reg));
        if !instr.writes().contains(reg) && !is_lost {
            pending.extend(instr.falls_through().then_some(at + 1));
            let is_jump = matches!(instr, Instr::Jmp(_) | Instr::Branch { .. });
            pending.extend(instr.label().filter(|_| is_jump).and_then(position));
        }
    }
    false
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Kind::SwappedOperands => "swapped operands",
            Kind::DroppedStore => "dropped store",
            Kind::FlippedBranch => "flipped branch",
            Kind::WrongOffset => "wrong offset",
            Kind::ClobberedRegister => "clobbered register",
        })
    }
}

#[derive(Clone)]
pub struct Mutant {
    pub kind: Kind,
    pub statement: usize,
    pub instead: Vec<Instr>,
}

impl Mutant {
    /// A mutant at any instruction that has one of this kind, each as likely as another.
    pub fn choose(outcome: &Outcome, liveness: &Liveness, kind: Kind, random: &mut impl Rng) -> Option<Mutant> {
        let statements = &outcome.program.statements;
        let mut order: Vec<usize> = (0..statements.len()).collect();
        order.shuffle(random);
        order.into_iter().find_map(|statement| {
            let is_read =
                |reg| liveness.live_before(statement).contains(reg) && has_reader(outcome, liveness, statement, reg);
            Some(Mutant { kind, statement, instead: kind.rewrite(statements[statement].instr()?, is_read, random)? })
        })
    }

    pub fn apply(&self, outcome: &Outcome) -> Outcome {
        let mut outcome = outcome.clone();
        let origin = outcome.program.statements[self.statement].origin;
        let statements = self.instead.iter().map(|&instr| Statement::new(Item::Instr(instr), origin));
        outcome.program.statements.splice(self.statement..=self.statement, statements);
        outcome
    }
}

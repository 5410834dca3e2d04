//! Rewrites of operations. The rule table says what else an operation equals; this finds the cheapest instruction
//! for any of those forms, with and without the write that feeds it.
//!
//! ```text
//! iadd R1, 2                        ilt R0, R1                       imul R1, 2  =>  iadd R1, R1
//! isub R1, 5  =>  isub R1, 3        cib R0       =>  ilt R0, R1
//! ```

use smallvec::{SmallVec, smallvec};
use v32_emu::isa::{BinOp, Reg};

use super::forward::Run;
use super::values::{Registers, Value};
use crate::Pass;
use crate::asm::{Instr, Operand};
use crate::rules::{self, Graph, Shape, Term};

/// How many rules are applied in turn to one operation.
const MAX_STEPS: usize = 4;

/// Something that takes at most one instruction.
#[derive(Clone, Copy)]
enum Form {
    Value(Value),
    Operation(Shape<Value>),
}

/// Cycles, then words.
fn cost(instrs: impl IntoIterator<Item = Instr>) -> (i32, i32) {
    instrs.into_iter().fold((0, 0), |(cycles, words), instr| (cycles + 1, words + instr.words() as i32))
}

/// The passes that may rewrite `instr`, when that also deletes `feeder`.
fn passes(instr: Instr, feeder: Option<Instr>) -> &'static [Pass] {
    use BinOp::*;
    match (instr, feeder) {
        (_, Some(Instr::Mov(_, Operand::Imm(_)))) => &[Pass::PeepholeImmediateProp],
        (_, Some(Instr::Mov(..))) => &[Pass::PeepholeCopies],
        (Instr::Unary(..), _) => &[Pass::PeepholePairs],
        (_, Some(_)) => &[Pass::PeepholeImmediates],
        (Instr::Binary(Shl, ..), None) => &[Pass::PeepholeShifts],
        (Instr::Binary(Imul, _, Operand::Imm(2)), None) => &[Pass::PeepholeReduce, Pass::PeepholeAlgebra],
        (Instr::Binary(Imul | Idiv | Imod | Fmul | Fdiv | Fmod, ..), None) => &[Pass::PeepholeReduce],
        _ => &[Pass::PeepholeAlgebra],
    }
}

impl Run<'_, '_> {
    /// Improves `instr` if it is an operation, and returns its value.
    pub(super) fn compute(&mut self, instr: Instr) -> Option<Value> {
        let (Instr::Unary(_, reg) | Instr::Binary(_, reg, _) | Instr::Lea(reg, ..)) = instr else { return None };
        let shape = self.shape(instr);
        let forms = self.forms(shape);
        let value = match forms[forms.len() - 1] {
            Form::Value(value) => value,
            Form::Operation(shape) => self.values.of_shape(shape),
        };
        if matches!(instr, Instr::Lea(..)) && value == self.values.regs.get(reg) {
            self.replace(&[Pass::PeepholeMovs, Pass::PeepholeAlgebra], None);
            return Some(value);
        }

        let (mut best, mut best_gain) = (None, (0, 0));
        for write in [None].into_iter().chain(self.values.write(reg).map(Some)) {
            let feeder = write.and_then(|write| self.editor.instr(write.index));
            let regs = write.map_or(self.values.regs, |write| self.values.regs.with(reg, write.previous));
            let old = cost(feeder.into_iter().chain([instr]));
            for changed in forms.iter().filter_map(|&form| self.select(reg, form, &regs, instr)) {
                let new = cost(changed);
                let gain = (old.0 - new.0, old.1 - new.1);
                let uses_feeder = write.is_none() || instr.reads().contains(reg);
                if gain > best_gain && uses_feeder && self.editor.allows(passes(instr, feeder)) {
                    (best, best_gain) = (Some((write, changed)), gain);
                }
            }
        }
        match best {
            Some((Some(write), changed)) => {
                self.absorb(passes(instr, self.editor.instr(write.index)), reg, write, changed)
            }
            Some((None, changed)) => self.replace(passes(instr, None), changed),
            None => None,
        };
        Some(value)
    }

    /// `shape`, and what the rules make of it for as long as that is one instruction.
    fn forms(&mut self, mut shape: Shape<Value>) -> SmallVec<[Form; MAX_STEPS + 1]> {
        let mut forms = smallvec![Form::Operation(shape)];
        while forms.len() <= MAX_STEPS
            && let Some(form) = rules::rewrite(&self.values, shape).and_then(|term| self.form(&term))
        {
            forms.push(form);
            let Form::Operation(next) = form else { break };
            shape = next;
        }
        forms
    }

    fn form(&mut self, term: &Term<Value>) -> Option<Form> {
        let mut leaf = |term: &Term<Value>| match *term {
            Term::Node(value) => Some(value),
            Term::Const(bits) => Some(self.values.of_shape(Shape::Const(bits))),
            _ => None,
        };
        Some(match term {
            Term::Unary(op, a) => Form::Operation(Shape::Unary(*op, leaf(a)?)),
            Term::Binary(op, a, b) => Form::Operation(Shape::Binary(*op, leaf(a)?, leaf(b)?)),
            _ => Form::Value(leaf(term)?),
        })
    }

    /// An instruction, or none at all, that leaves `form` in `reg` when the registers hold `regs`.
    fn select(&self, reg: Reg, form: Form, regs: &Registers, original: Instr) -> Option<Option<Instr>> {
        let (values, held) = (&self.values, regs.get(reg));
        let with_itself = |op| Instr::Binary(op, reg, Operand::Reg(reg));
        let instr = match form {
            Form::Value(value) if value == held => return Some(None),
            Form::Value(value) => match (values.holder(regs, value), values.shape(value)) {
                (Some(holder), _) => Instr::Mov(reg, Operand::Reg(holder)),
                (_, Shape::Const(0)) if held == values.regs.get(reg) && original.reads().contains(reg) => {
                    with_itself(BinOp::Xor)
                }
                _ => Instr::Mov(reg, values.immediate(value)?),
            },
            Form::Operation(Shape::Unary(op, a)) if a == held => Instr::Unary(op, reg),
            Form::Operation(Shape::Binary(op, a, b)) => match (op, values.constant(b)) {
                (BinOp::Imul, Some(2)) | (BinOp::Shl, Some(1)) if a == held => with_itself(BinOp::Iadd),
                (BinOp::Iadd, Some(offset)) => match values.base(regs, values.sum(a, offset), reg)? {
                    (base, 0) if base == reg => return Some(None),
                    (base, 0) => Instr::Mov(reg, Operand::Reg(base)),
                    (base, offset) if base != reg => Instr::Lea(reg, base, offset),
                    (_, offset @ ..0) => Instr::Binary(BinOp::Isub, reg, Operand::Imm(offset.unsigned_abs())),
                    (_, offset) => Instr::Binary(BinOp::Iadd, reg, Operand::Imm(offset as u32)),
                },
                (_, constant) if a == held => {
                    let source = constant.map(Operand::Imm).or_else(|| values.holder(regs, b).map(Operand::Reg));
                    Instr::Binary(op, reg, source?)
                }
                _ if b == held => Instr::Binary(op.swapped()?, reg, Operand::Reg(values.holder(regs, a)?)),
                _ => return None,
            },
            Form::Operation(_) => return None,
        };
        instr.is_spellable().then_some(Some(instr))
    }
}

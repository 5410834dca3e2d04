//! From a rewrite of machine code to a line of the rule table.
//!
//! Registers become names. Then each constant in turn becomes a name too, and stays one if the rule is still proved.

use v32_emu::isa::{BinOp, Reg, RegSet};

use super::Rewrite;
use super::sequence::{inputs, outputs};
use crate::asm::{Instr, Operand};
use crate::prove::{Conflicts, Terms, Verdict, rule_claim};
use crate::rules::{self, spell_binary, spell_unary};

const VALUES: [&str; 4] = ["x", "y", "z", "w"];
const CONSTANTS: [&str; 4] = ["c", "d", "k", "m"];
/// A register read twice doubles the text, so there must be a limit.
const MAX_TEXT: usize = 500;
const PATIENCE: Conflicts = Conflicts(5_000);

/// The most general proved rule, if the rewrite computes one value without memory and saves an operation.
/// What it saves otherwise is copies, which are the register allocator's business.
pub fn generalise(rewrite: &Rewrite) -> Option<String> {
    let (target, replacement) = (rewrite.target.instrs(), rewrite.replacement.instrs());
    let results = (outputs(target) | outputs(replacement)) - rewrite.dead;
    let result = results.iter().next().filter(|_| results.len() == 1)?;
    let proved = |named: &[u32]| {
        let lift = |code| expression(code, result, inputs(target).with(result), named);
        let text = format!("{} => {}", lift(target)?, lift(replacement)?);
        let rule = rules::parse(&text).ok()?.pop()?;
        let useful = rule.replacement.operations() < rule.pattern.operations();
        (useful && rule_claim(&Terms::normalising(), &rule).decide(PATIENCE) == Verdict::Proved).then_some(text)
    };
    let (mut best, mut named) = (proved(&[])?, Vec::new());
    for bits in target.iter().filter_map(|instr| instr.immediate()) {
        if named.len() < CONSTANTS.len() && !named.contains(&bits) {
            named.push(bits);
            match proved(&named) {
                Some(text) => best = text,
                None => _ = named.pop(),
            }
        }
    }
    Some(best)
}

/// The final value of `result`, in terms of the `known` registers and the `named` constants.
fn expression(code: &[Instr], result: Reg, known: RegSet, named: &[u32]) -> Option<String> {
    let mut regs = [const { None }; Reg::COUNT];
    known.iter().zip(VALUES).for_each(|(reg, name)| regs[reg.index()] = Some(name.to_owned()));
    for &instr in code {
        let value = |operand| match operand {
            Operand::Reg(reg) => regs[reg.index()].clone(),
            Operand::Imm(bits) => Some(match named.iter().position(|&constant| constant == bits) {
                Some(index) => CONSTANTS[index].to_owned(),
                None if (bits as i32).unsigned_abs() < 0x10000 => (bits as i32).to_string(),
                None => format!("{bits:#X}"),
            }),
            Operand::Label(_) => None,
        };
        let binary = |op, reg, source| Some(spell_binary(op, &value(Operand::Reg(reg))?, &value(source)?));
        let (reg, text) = match instr {
            Instr::Mov(reg, source) => (reg, value(source)?),
            Instr::Lea(reg, base, offset) => (reg, binary(BinOp::Iadd, base, Operand::Imm(offset as u32))?),
            Instr::Unary(op, reg) => (reg, spell_unary(op, &value(Operand::Reg(reg))?)),
            Instr::Binary(op, reg, source) => (reg, binary(op, reg, source)?),
            _ => return None,
        };
        regs[reg.index()] = Some(text).filter(|text| text.len() < MAX_TEXT);
    }
    let text = regs[result.index()].take()?;
    Some(text.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(&text).to_owned())
}

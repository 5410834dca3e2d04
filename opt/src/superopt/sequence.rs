//! Straight-line code, written on one line with colons between the instructions.

use std::fmt;
use std::str::FromStr;

use v32_emu::isa::{Reg, RegSet};

use crate::asm::{self, Instr, Item, Labels};

/// The most instructions in a sequence.
const MAX_LENGTH: usize = 64;

/// What a sequence costs. Cycles count first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    pub cycles: u32,
    pub words: u32,
}

impl Cost {
    pub(super) fn of(code: &[Instr]) -> Cost {
        Cost { cycles: code.len() as u32, words: code.iter().map(|instr| instr.words()).sum() }
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let plural = |count| if count == 1 { "" } else { "s" };
        write!(f, "{} cycle{}, {} word{}", self.cycles, plural(self.cycles), self.words, plural(self.words))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SequenceError(pub(super) String);

/// Instructions that the superoptimizer can model.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sequence(pub(super) Vec<Instr>);

impl Sequence {
    /// Whether the instruction only computes, or reads or writes one word of memory, and names no label.
    pub fn models(instr: Instr) -> bool {
        use Instr::*;
        matches!(instr, Mov(..) | Load(..) | Store(..) | Lea(..) | Push(_) | Pop(_) | Unary(..) | Binary(..))
            && instr.label().is_none()
    }

    pub fn instrs(&self) -> &[Instr] {
        &self.0
    }

    pub fn cost(&self) -> Cost {
        Cost::of(&self.0)
    }
}

/// The registers that `code` reads before writing them.
pub(super) fn inputs(code: &[Instr]) -> RegSet {
    code.iter().rev().fold(RegSet::EMPTY, |live, instr| (live - instr.writes()) | instr.reads())
}

pub(super) fn outputs(code: &[Instr]) -> RegSet {
    code.iter().fold(RegSet::EMPTY, |written, instr| written | instr.writes())
}

pub(super) fn touches_memory(instr: Instr) -> bool {
    matches!(instr, Instr::Load(..) | Instr::Store(..) | Instr::Push(_) | Instr::Pop(_))
}

fn parse_instr(text: &str) -> Result<Instr, String> {
    let program = asm::parse(text).map_err(|error| error.message)?;
    match &program.statements[..] {
        [statement] if let Item::Instr(instr) = statement.item => Some(instr).filter(|&instr| Sequence::models(instr)),
        _ => None,
    }
    .ok_or_else(|| "only moves, arithmetic, PUSH and POP can be searched, not jumps, ports, strings or data".into())
}

/// A register under any of its names.
pub fn parse_register(text: &str) -> Result<Reg, SequenceError> {
    match parse_instr(&format!("push {text}")) {
        Ok(Instr::Push(reg)) => Ok(reg),
        _ => Err(SequenceError(format!("`{text}` is not a register"))),
    }
}

impl FromStr for Sequence {
    type Err = SequenceError;

    fn from_str(text: &str) -> Result<Sequence, SequenceError> {
        let code = text.lines().flat_map(|line| line.split(';').next()).flat_map(|line| line.split(':'));
        let pieces: Vec<&str> = code.map(str::trim).filter(|piece| !piece.is_empty()).collect();
        if pieces.len() > MAX_LENGTH {
            return Err(SequenceError(format!("a sequence may have at most {MAX_LENGTH} instructions")));
        }
        let parse = |(number, piece)| {
            parse_instr(piece).map_err(|cause| SequenceError(format!("instruction {number}, `{piece}`: {cause}")))
        };
        (1..).zip(pieces).map(parse).collect::<Result<_, _>>().map(Sequence)
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let labels = Labels::default();
        let lines: Vec<String> = self.0.iter().map(|instr| instr.display(&labels).to_string()).collect();
        f.write_str(&lines.join(" : "))
    }
}

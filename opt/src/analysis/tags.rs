//! Words made of a label and constant bits, as a language with tagged pointers builds them.
//!
//! ```text
//! mov R0, _name
//! or  R0, 0x7FC00000      ; tag
//! and R0, 0x003FFFFF      ; and untag: R0 is _name again
//! or  R0, 0x20000000
//! ```
//!
//! All of this holds only while every label is within [`Known::OFFSET`] words of the start of the ROM: see
//! [`Rom::is_short`](super::Rom::is_short). The bits that say which ROM that is count as unknown.

use v32_emu::isa::{BIOS_BASE, BinOp, CARTRIDGE_BASE};

use crate::asm::Label;
use crate::ir::{Function, Op, Source, Value};

/// How many operations deep a label is looked for.
const MAX_DEPTH: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    Word(u32),
    Address(Label),
    /// The label's offset in the ROM, under these high bits.
    Tagged(Label, u32),
}

impl Known {
    /// The bits of an address that differ from label to label.
    pub const OFFSET: u32 = (1 << 21) - 1;

    pub fn of(f: &Function, value: Value) -> Option<Known> {
        Known::within(f, value, MAX_DEPTH)
    }

    fn within(f: &Function, value: Value, depth: usize) -> Option<Known> {
        let operand = |index: usize| Known::within(f, f[value].args[index], depth.checked_sub(1)?);
        match f[value].op {
            Op::Const(bits) => Some(Known::Word(bits)),
            Op::Symbol(label) => Some(Known::Address(label)),
            Op::Binary(op @ (BinOp::And | BinOp::Or | BinOp::Xor | BinOp::Ieq | BinOp::Ine)) => {
                Known::binary(op, operand(0)?, operand(1)?)
            }
            _ => None,
        }
    }

    pub fn binary(op: BinOp, a: Known, b: Known) -> Option<Known> {
        match (a, b) {
            (Known::Word(a), Known::Word(b)) => op.fold(a, b).map(Known::Word),
            (Known::Word(_), _) => Known::binary(op.swapped()?, b, a),
            (Known::Address(label), Known::Word(word)) => {
                let [cartridge, bios] = [CARTRIDGE_BASE, BIOS_BASE].map(|base| Known::masked(op, label, base, word));
                cartridge.filter(|_| cartridge == bios)
            }
            (Known::Tagged(label, high), Known::Word(word)) => Known::masked(op, label, high, word),
            _ if a == b && matches!(op, BinOp::Ieq | BinOp::Ine) => Some(Known::Word((op == BinOp::Ieq).into())),
            _ => None,
        }
    }

    fn masked(op: BinOp, label: Label, high: u32, word: u32) -> Option<Known> {
        let tagged = |high| if high == CARTRIDGE_BASE { Known::Address(label) } else { Known::Tagged(label, high) };
        match (op, word & Known::OFFSET) {
            (BinOp::And, 0) => Some(Known::Word(high & word)),
            (BinOp::And, Known::OFFSET) | (BinOp::Or | BinOp::Xor, 0) => op.fold(high, word).map(tagged),
            (BinOp::Ieq | BinOp::Ine, _) if word & !Known::OFFSET != high => op.fold(high, word).map(Known::Word),
            _ => None,
        }
    }

    /// Whether JT would jump.
    pub fn truth(self) -> Option<bool> {
        match self {
            Known::Word(word) => Some(word != 0),
            Known::Tagged(_, 0) => None,
            Known::Address(_) | Known::Tagged(..) => Some(true),
        }
    }

    /// The word, if it takes no instruction to make.
    pub fn leaf(self) -> Option<Op> {
        match self {
            Known::Word(bits) => Some(Op::Const(bits)),
            Known::Address(label) => Some(Op::Symbol(label)),
            Known::Tagged(..) => None,
        }
    }

    /// Makes the word in `f`, with the instructions that it takes added to `insts`.
    pub fn build(self, f: &mut Function, insts: &mut Vec<Value>, source: Source) -> Value {
        let (label, high) = match self {
            Known::Word(bits) => return f.leaf(Op::Const(bits)),
            Known::Address(label) => return f.leaf(Op::Symbol(label)),
            Known::Tagged(label, high) => (label, high),
        };
        let swallows = high & (CARTRIDGE_BASE | BIOS_BASE) == CARTRIDGE_BASE | BIOS_BASE;
        let steps = (!swallows).then_some((BinOp::And, Known::OFFSET)).into_iter().chain([(BinOp::Or, high)]);
        steps.fold(f.leaf(Op::Symbol(label)), |value, (op, bits)| {
            let bits = f.leaf(Op::Const(bits));
            let value = f.make(Op::Binary(op), &[value, bits], source);
            insts.push(value);
            value
        })
    }
}

//! Whether an instruction can fail. A hardware error is behaviour, so only an instruction that cannot may be
//! dropped, or run where it did not run before.

use v32_emu::isa::{BinOp, RAM_WORDS};

use super::{Environment, Interval, Ranges};
use crate::ir::{Block, Function, Op, Value};

impl Ranges<'_> {
    /// Whether an arithmetic instruction may, in `block`, raise a hardware error or kill the official emulator.
    pub fn may_fault(&self, f: &Function, inst: Value, block: Block) -> bool {
        let operand = |index: usize| self.at(f, f[inst].args[index], block);
        match f[inst].op {
            Op::Binary(BinOp::Idiv | BinOp::Imod) => {
                self.truth_at(f, f[inst].args[1], block) != Some(true)
                    || operand(1).contains(-1) && operand(0).contains(i32::MIN)
            }
            Op::Binary(BinOp::Fdiv | BinOp::Fmod) => operand(1).contains(0) || operand(1).contains(i32::MIN),
            Op::Binary(op) => op.can_fault(),
            Op::Unary(op) => op.can_fault(),
            _ => false,
        }
    }

    /// Whether a load or store would, in `block`, certainly reach RAM (or, for a load, ROM) and succeed.
    pub fn is_safe(&self, f: &Function, env: &Environment, access: Value, block: Block) -> bool {
        let (op, base) = (f[access].op, f[access].args[0]);
        let offset = Interval::exactly(op.offset().expect("only loads and stores have an address"));
        let from = |index: Value| Interval::binary(BinOp::Iadd, self.at(f, index, block), offset);
        let (root, offsets) = match f.as_binary(base, BinOp::Iadd) {
            Some((index, root)) | Some((root, index)) if matches!(f[root].op, Op::Frame(_) | Op::Symbol(_)) => {
                (root, from(index))
            }
            _ => (base, offset),
        };
        let inside = match f[root].op {
            Op::Frame(slot) => offsets.within(Interval::new(0, f.slots[slot] as i32 - 1)),
            Op::Symbol(label) => matches!(op, Op::Load { .. }) && env.rom.holds(label, offsets),
            _ => from(base).within(Interval::new(0, RAM_WORDS as i32 - 1)),
        };
        inside && !op.is_volatile()
    }

    /// Whether an instruction in `block` has no effect but its value.
    pub fn is_harmless(&self, f: &Function, env: &Environment, inst: Value, block: Block) -> bool {
        match f[inst].op {
            Op::Unary(_) | Op::Binary(_) => !self.may_fault(f, inst, block),
            Op::Load { .. } => self.is_safe(f, env, inst, block),
            Op::Result(_) => true,
            Op::Call(callee, _) => env.effects(callee).harmless,
            _ => false,
        }
    }
}

//! The same instruction on other registers.

use v32_emu::isa::Reg;

use super::{Address, Instr, Operand};

impl Instr {
    /// Replaces each register that the instruction names, in the order of its text. Those that it uses without
    /// naming them, as PUSH does SP, stay.
    pub fn renamed(self, mut new: impl FnMut(Reg) -> Reg) -> Instr {
        fn operand(operand: Operand, mut new: impl FnMut(Reg) -> Reg) -> Operand {
            if let Operand::Reg(reg) = operand { Operand::Reg(new(reg)) } else { operand }
        }
        fn address(address: Address, mut new: impl FnMut(Reg) -> Reg) -> Address {
            if let Address::Based(base, offset) = address { Address::Based(new(base), offset) } else { address }
        }
        match self {
            Instr::Hlt | Instr::Wait | Instr::Ret | Instr::Movs | Instr::Sets => self,
            Instr::Jmp(target) => Instr::Jmp(operand(target, new)),
            Instr::Call(target) => Instr::Call(operand(target, new)),
            Instr::Branch { when, cond, target } => {
                Instr::Branch { when, cond: new(cond), target: operand(target, new) }
            }
            Instr::Mov(reg, source) => Instr::Mov(new(reg), operand(source, new)),
            Instr::Load(reg, from) => Instr::Load(new(reg), address(from, new)),
            Instr::Store(to, reg) => Instr::Store(address(to, &mut new), new(reg)),
            Instr::Lea(reg, base, offset) => Instr::Lea(new(reg), new(base), offset),
            Instr::Push(reg) => Instr::Push(new(reg)),
            Instr::Pop(reg) => Instr::Pop(new(reg)),
            Instr::In(reg, port) => Instr::In(new(reg), port),
            Instr::Out(port, source) => Instr::Out(port, operand(source, new)),
            Instr::Cmps(reg) => Instr::Cmps(new(reg)),
            Instr::Unary(op, reg) => Instr::Unary(op, new(reg)),
            Instr::Binary(op, reg, source) => Instr::Binary(op, new(reg), operand(source, new)),
        }
    }
}

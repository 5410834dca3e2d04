//! Instructions, with their addresses still symbolic.

use v32_emu::isa::{BinOp, Port, Reg, RegSet, UnOp};

use super::Label;

/// A source operand. Only MOV and the jumps accept a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Reg(Reg),
    /// The bits of the immediate word, whether it was written as an integer or a float.
    Imm(u32),
    Label(Label),
}

/// A memory operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    Absolute(u32),
    Label(Label),
    Based(Reg, i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instr {
    Hlt,
    Wait,
    Jmp(Operand),
    Call(Operand),
    Ret,
    /// JT if `when` is true, else JF.
    Branch {
        when: bool,
        cond: Reg,
        target: Operand,
    },
    Mov(Reg, Operand),
    Load(Reg, Address),
    Store(Address, Reg),
    Lea(Reg, Reg, i32),
    Push(Reg),
    Pop(Reg),
    In(Reg, Port),
    Out(Port, Operand),
    Movs,
    Sets,
    Cmps(Reg),
    Unary(UnOp, Reg),
    Binary(BinOp, Reg, Operand),
}

impl Operand {
    fn reads(self) -> RegSet {
        match self {
            Operand::Reg(reg) => RegSet::of(reg),
            Operand::Imm(_) | Operand::Label(_) => RegSet::EMPTY,
        }
    }
}

impl Address {
    fn reads(self) -> RegSet {
        match self {
            Address::Based(reg, _) => RegSet::of(reg),
            Address::Absolute(_) | Address::Label(_) => RegSet::EMPTY,
        }
    }
}

impl Instr {
    /// The operand that may be an immediate.
    pub fn operand(self) -> Option<Operand> {
        match self {
            Instr::Jmp(operand)
            | Instr::Call(operand)
            | Instr::Branch { target: operand, .. }
            | Instr::Mov(_, operand)
            | Instr::Out(_, operand)
            | Instr::Binary(_, _, operand) => Some(operand),
            _ => None,
        }
    }

    /// Where a jump, a branch or a call goes.
    pub fn target(self) -> Option<Operand> {
        match self {
            Instr::Jmp(target) | Instr::Call(target) | Instr::Branch { target, .. } => Some(target),
            _ => None,
        }
    }

    /// A jump, a branch or a call with another target. Any other instruction stays as it is.
    pub fn retarget(self, target: Operand) -> Instr {
        match self {
            Instr::Jmp(_) => Instr::Jmp(target),
            Instr::Call(_) => Instr::Call(target),
            Instr::Branch { when, cond, .. } => Instr::Branch { when, cond, target },
            _ => self,
        }
    }

    /// The label that the instruction names.
    pub fn label(self) -> Option<Label> {
        match (self, self.operand()) {
            (Instr::Load(_, Address::Label(label)) | Instr::Store(Address::Label(label), _), _)
            | (_, Some(Operand::Label(label))) => Some(label),
            _ => None,
        }
    }

    /// The second word of the instruction, where that is a number and not a label.
    pub fn immediate(self) -> Option<u32> {
        match (self, self.operand()) {
            (_, Some(Operand::Imm(bits))) => Some(bits),
            (Instr::Load(_, address) | Instr::Store(address, _), _) => match address {
                Address::Absolute(address) => Some(address),
                Address::Based(_, 0) | Address::Label(_) => None,
                Address::Based(_, offset) => Some(offset as u32),
            },
            (Instr::Lea(_, _, offset), _) if offset != 0 => Some(offset as u32),
            _ => None,
        }
    }

    /// The size in words: 1, or 2 with an immediate.
    pub fn words(self) -> u32 {
        1 + u32::from(self.immediate().is_some() || self.label().is_some())
    }

    /// Whether the next instruction can run after this one (for a call, once it has returned).
    pub fn falls_through(self) -> bool {
        !matches!(self, Instr::Hlt | Instr::Jmp(_) | Instr::Ret)
    }

    /// The registers that the instruction itself reads; a callee's are not included.
    pub fn reads(self) -> RegSet {
        match self {
            Instr::Hlt | Instr::Wait | Instr::In(..) => RegSet::EMPTY,
            Instr::Jmp(source) | Instr::Mov(_, source) | Instr::Out(_, source) => source.reads(),
            Instr::Call(target) => target.reads().with(Reg::SP),
            Instr::Ret | Instr::Pop(_) => RegSet::of(Reg::SP),
            Instr::Branch { cond: reg, target: source, .. } | Instr::Binary(_, reg, source) => source.reads().with(reg),
            Instr::Load(_, address) => address.reads(),
            Instr::Store(address, reg) => address.reads().with(reg),
            Instr::Lea(_, reg, _) | Instr::Unary(_, reg) => RegSet::of(reg),
            Instr::Push(reg) => RegSet::of(reg).with(Reg::SP),
            Instr::Movs | Instr::Sets | Instr::Cmps(_) => RegSet::STRING,
        }
    }

    /// The registers that the instruction itself writes; a callee's are not included.
    pub fn writes(self) -> RegSet {
        match self {
            Instr::Hlt | Instr::Wait | Instr::Jmp(_) | Instr::Branch { .. } | Instr::Store(..) | Instr::Out(..) => {
                RegSet::EMPTY
            }
            Instr::Call(_) | Instr::Ret | Instr::Push(_) => RegSet::of(Reg::SP),
            Instr::Pop(reg) => RegSet::of(reg).with(Reg::SP),
            Instr::Mov(reg, _)
            | Instr::Load(reg, _)
            | Instr::Lea(reg, ..)
            | Instr::In(reg, _)
            | Instr::Unary(_, reg)
            | Instr::Binary(_, reg, _) => RegSet::of(reg),
            Instr::Movs => RegSet::STRING,
            Instr::Sets => RegSet::STRING.without(Reg::SR),
            Instr::Cmps(reg) => RegSet::STRING.with(reg),
        }
    }
}

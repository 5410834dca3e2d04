//! The fields of an instruction word.
//!
//! | Bits  | 31..26 | 25                | 24..21     | 20..17     | 16..14   | 13..0 |
//! |-------|--------|-------------------|------------|------------|----------|-------|
//! | Field | opcode | immediate follows | register A | register B | MOV mode | port  |

use super::{BinOp, Port, Reg, UnOp};

/// What an instruction does. Every six-bit number is an opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opcode {
    Hlt,
    Wait,
    Jmp,
    Call,
    Ret,
    Jt,
    Jf,
    Mov,
    Lea,
    Push,
    Pop,
    In,
    Out,
    Movs,
    Sets,
    Cmps,
    Unary(UnOp),
    Binary(BinOp),
}

/// The opcodes that are not operations on words, with their numbers and mnemonics.
const CONTROL: [(Opcode, u8, &str); 16] = [
    (Opcode::Hlt, 0, "hlt"),
    (Opcode::Wait, 1, "wait"),
    (Opcode::Jmp, 2, "jmp"),
    (Opcode::Call, 3, "call"),
    (Opcode::Ret, 4, "ret"),
    (Opcode::Jt, 5, "jt"),
    (Opcode::Jf, 6, "jf"),
    (Opcode::Mov, 19, "mov"),
    (Opcode::Lea, 20, "lea"),
    (Opcode::Push, 21, "push"),
    (Opcode::Pop, 22, "pop"),
    (Opcode::In, 23, "in"),
    (Opcode::Out, 24, "out"),
    (Opcode::Movs, 25, "movs"),
    (Opcode::Sets, 26, "sets"),
    (Opcode::Cmps, 27, "cmps"),
];

impl Opcode {
    /// Every opcode, by number.
    pub const ALL: [Opcode; 64] = {
        let mut all = [Opcode::Hlt; 64];
        let mut number = 0;
        while number < all.len() {
            if let Some(op) = UnOp::from_opcode(number as u8) {
                all[number] = Opcode::Unary(op);
            } else if let Some(op) = BinOp::from_opcode(number as u8) {
                all[number] = Opcode::Binary(op);
            }
            if number < CONTROL.len() {
                all[CONTROL[number].1 as usize] = CONTROL[number].0;
            }
            number += 1;
        }
        all
    };

    fn spelling(self) -> (u8, &'static str) {
        match self {
            Opcode::Unary(op) => (op.opcode(), op.mnemonic()),
            Opcode::Binary(op) => (op.opcode(), op.mnemonic()),
            _ => {
                let &(_, number, mnemonic) = CONTROL.iter().find(|row| row.0 == self).expect("the table is complete");
                (number, mnemonic)
            }
        }
    }

    pub fn number(self) -> u8 {
        self.spelling().0
    }

    /// The lower-case mnemonic.
    pub fn mnemonic(self) -> &'static str {
        self.spelling().1
    }

    /// The opcode that `text` names, in any letter case.
    pub fn from_mnemonic(text: &str) -> Option<Opcode> {
        let control = CONTROL.iter().find(|row| row.2.eq_ignore_ascii_case(text)).map(|row| row.0);
        control
            .or_else(|| BinOp::from_mnemonic(text).map(Opcode::Binary))
            .or_else(|| UnOp::from_mnemonic(text).map(Opcode::Unary))
    }
}

/// The operands of a MOV.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MovMode {
    /// `A = IMM`
    Immediate,
    /// `A = B`
    Register,
    /// `A = [IMM]`
    LoadAbsolute,
    /// `A = [B]`
    LoadIndirect,
    /// `A = [B + IMM]`
    LoadOffset,
    /// `[IMM] = B`
    StoreAbsolute,
    /// `[A] = B`
    StoreIndirect,
    /// `[A + IMM] = B`
    StoreOffset,
}

impl MovMode {
    /// Every mode, by number.
    pub const ALL: [MovMode; 8] = {
        use MovMode::*;
        [Immediate, Register, LoadAbsolute, LoadIndirect, LoadOffset, StoreAbsolute, StoreIndirect, StoreOffset]
    };

    /// Whether the mode reads IMM, which is stale unless an immediate follows the instruction.
    pub const fn reads_immediate(self) -> bool {
        !matches!(self, MovMode::Register | MovMode::LoadIndirect | MovMode::StoreIndirect)
    }
}

/// The first word of an instruction. Build one with `new` and the `with_` methods, which fill empty fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct InstructionWord(pub u32);

impl InstructionWord {
    pub fn new(opcode: Opcode) -> Self {
        Self(u32::from(opcode.number()) << 26)
    }

    pub const fn with_immediate(self, follows: bool) -> Self {
        Self(self.0 | (follows as u32) << 25)
    }

    pub const fn with_a(self, reg: Reg) -> Self {
        Self(self.0 | (reg.index() as u32) << 21)
    }

    pub const fn with_b(self, reg: Reg) -> Self {
        Self(self.0 | (reg.index() as u32) << 17)
    }

    pub const fn with_mode(self, mode: MovMode) -> Self {
        Self(self.0 | (mode as u32) << 14)
    }

    pub const fn with_port(self, port: Port) -> Self {
        Self(self.0 | port.0 as u32 & 0x3FFF)
    }

    pub const fn opcode(self) -> Opcode {
        Opcode::ALL[(self.0 >> 26) as usize]
    }

    /// Whether the next word is an immediate.
    pub const fn has_immediate(self) -> bool {
        self.0 >> 25 & 1 != 0
    }

    pub const fn a(self) -> Reg {
        Reg::new((self.0 >> 21) as u8)
    }

    pub const fn b(self) -> Reg {
        Reg::new((self.0 >> 17) as u8)
    }

    pub const fn mode(self) -> MovMode {
        MovMode::ALL[(self.0 >> 14 & 7) as usize]
    }

    pub const fn port(self) -> Port {
        Port(self.0 as u16 & 0x3FFF)
    }

    /// The size of the instruction in words: 1, or 2 with an immediate.
    pub const fn words(self) -> u32 {
        1 + self.has_immediate() as u32
    }
}

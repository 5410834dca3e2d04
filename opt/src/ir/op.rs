//! The operations of the IR.

use v32_emu::isa::{BinOp, Port, Reg, RegSet, UnOp};

use super::{Block, Func, Places, Slot, Var};
use crate::Place;
use crate::asm::Label;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Direct(Func),
    /// Whichever function the argument in this register points to.
    Indirect(Reg),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Const(u32),
    /// A word that no correct program depends on.
    Undef,
    /// The address of a label.
    Symbol(Label),
    /// The address of the first word of a slot.
    Frame(Slot),
    /// The address of the jump table that ends a block. Only the back end makes it.
    Cases(Block),

    /// A parameter of its block.
    Param,
    Unary(UnOp),
    Binary(BinOp),
    /// `[base]`: the word at `base + offset`.
    Load {
        offset: i32,
        volatile: bool,
    },
    /// `[base, value]`
    Store {
        offset: i32,
        volatile: bool,
    },
    In(Port),
    /// `[value]`
    Out(Port),
    Wait,
    /// `[count, source, destination]`
    Movs,
    /// `[count, value, destination]`
    Sets,
    /// `[count, source, destination]`; its results are in [`Op::CMPS_RESULT`], CR, SR and DR.
    Cmps,
    /// One argument for each place.
    Call(Callee, Places),
    /// `[call]`: what the call or CMPS just before it left in this place.
    Result(Place),

    /// Reads a variable. Like the next two, it exists only in the middle of a pass.
    Get(Var),
    /// `[value]`: writes a variable.
    Set(Var),
    /// `[value]`: stands for that value.
    Alias,
}

impl Op {
    /// Where CMPS leaves its difference.
    pub const CMPS_RESULT: Reg = Reg::new(10);

    pub const fn load(offset: i32) -> Op {
        Op::Load { offset, volatile: false }
    }

    pub const fn store(offset: i32) -> Op {
        Op::Store { offset, volatile: false }
    }

    /// Whether the value belongs to no block.
    pub fn is_leaf(self) -> bool {
        matches!(self, Op::Const(_) | Op::Undef | Op::Symbol(_) | Op::Frame(_) | Op::Cases(_))
    }

    /// Whether the result depends on the arguments alone. The operation may still fault.
    pub fn is_arithmetic(self) -> bool {
        matches!(self, Op::Unary(_) | Op::Binary(_))
    }

    /// Whether other instructions can use it as a word.
    pub fn has_value(self) -> bool {
        !matches!(self, Op::Store { .. } | Op::Out(_) | Op::Wait | Op::Set(_)) && !self.is_call_like()
    }

    /// Whether it takes its arguments in fixed registers, and overwrites some.
    pub fn is_call_like(self) -> bool {
        matches!(self, Op::Movs | Op::Sets | Op::Cmps | Op::Call(..))
    }

    /// Whether it may read or write memory. WAIT counts: each frame starts from, and ends with, the globals and
    /// the heap in place, which lets a checker compare and replace them there.
    pub fn touches_memory(self) -> bool {
        self.is_call_like() || matches!(self, Op::Load { .. } | Op::Store { .. } | Op::Wait)
    }

    /// Where a call or string instruction takes its arguments.
    pub fn places(self) -> Option<Places> {
        match self {
            Op::Call(_, places) => Some(places),
            Op::Movs | Op::Sets | Op::Cmps => Some(Places::of_regs(RegSet::STRING)),
            _ => None,
        }
    }

    /// The offset of a load or store.
    pub fn offset(self) -> Option<i32> {
        match self {
            Op::Load { offset, .. } | Op::Store { offset, .. } => Some(offset),
            _ => None,
        }
    }

    /// The same load or store, `by` words further on.
    pub fn displaced(mut self, by: i32) -> Op {
        if let Op::Load { offset, .. } | Op::Store { offset, .. } = &mut self {
            *offset = offset.wrapping_add(by);
        }
        self
    }

    pub fn is_volatile(self) -> bool {
        matches!(self, Op::Load { volatile: true, .. } | Op::Store { volatile: true, .. })
    }
}

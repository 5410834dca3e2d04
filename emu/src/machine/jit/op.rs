//! The operations that the front end asks of a back end. Each takes a few host instructions.

use super::runtime::Helper;
use crate::isa::{BinOp, Reg, UnOp};

/// A place in a unit's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub u32);

/// A guest register, or the temporary. `Mark`, `Unary`, `Binary`, `Help` and a `Store` that does not name the
/// temporary may destroy it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Guest(Reg),
    Temp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Slot(Slot),
    Constant(u32),
}

/// A word of RAM, at a sum that is known to lie inside it and not to wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    pub base: Option<Slot>,
    pub offset: i32,
}

/// A label named `fail`, `first` or `full` lies within a few hundred kilobytes; any other may be anywhere in the unit.
/// An operation that goes to `fail` has changed no guest register.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    Bind(Label),
    /// Binds the label of a block, which may be entered from anywhere.
    Start(Label),
    Jump(Label),
    /// Jumps if the register is not zero (`when` is true) or zero (`when` is false).
    Branch {
        when: bool,
        reg: Reg,
        target: Label,
    },
    /// Jumps to the code of another unit.
    JumpToHost(usize),
    /// Jumps to the guest address in the temporary, or leaves with `MISS` if that has no code.
    Dispatch,
    /// Returns to the driver with the number of an exit.
    Leave(u32),

    /// Fails if the host's stack has no room for another `Call`.
    CheckDepth {
        fail: Label,
    },
    /// A host call, so that the host predicts the `Return`.
    Call(Label),
    /// Goes on after the latest `Call`, or dispatches if there is none. The temporary holds the guest address.
    /// Before any dispatch that follows it, IR becomes a plain RET.
    Return,
    /// Follows a `Call`, and dispatches unless the temporary holds this guest address.
    Expect(u32),

    /// Takes cycles from the fuel, and fails if none is then left.
    Spend {
        cycles: u32,
        fail: Label,
    },
    /// Subtracts 1 from a counter, and goes to `first` if it was 0.
    Count {
        counter: u32,
        first: Label,
    },
    /// Appends a counter's number to the list of those in use.
    List(u32),
    SetIr(u32),
    SetImm(u32),

    Move(Slot, Source),
    /// The first slot becomes the second plus the constant.
    Add(Slot, Slot, u32),
    /// Any operation but ROUND, SIN, ACOS and LOG.
    Unary(UnOp, Reg),
    /// Any operation but FMOD, ATAN2 and POW. Divisions and float arithmetic have a `fail`, which they may take
    /// for any operands, and must take unless they give the result of `BinOp::eval`.
    Binary {
        op: BinOp,
        reg: Reg,
        source: Source,
        fail: Option<Label>,
    },

    /// Fails unless the slot, unsigned, is below the limit.
    CheckBelow {
        slot: Slot,
        limit: u32,
        fail: Label,
    },
    Load(Slot, Word),
    /// Loads the word of the program whose offset is in the temporary.
    LoadProgram(Reg),
    Store(Word, Source),
    /// Marks the page of the RAM address in the temporary.
    Mark,
    MarkPage(u32),

    /// Appends a `QueuedWrite` of the temporary with this `PortAccess`, and goes to `full` if no room is left.
    Queue {
        access: u64,
        full: Label,
    },
    /// Takes the next expected event, or fails unless its first four bytes are `header`. The value of a read goes
    /// to the temporary; that of a write must equal it.
    TakeEvent {
        header: u32,
        is_read: bool,
        fail: Label,
    },
    /// Calls a helper with the temporary and a constant. Its result goes to the temporary, unless it is negative.
    Help {
        helper: Helper,
        constant: u64,
        fail: Label,
    },
}

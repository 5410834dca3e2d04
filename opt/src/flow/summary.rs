//! What a call to a routine does to its caller's registers and stack.

use crate::ir::Places;

/// The default is the least: a routine that touches nothing and never returns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// Whether it may come back anywhere but after the CALL, or with SP moved by other than `pops`. If so, nothing
    /// else here holds.
    pub irregular: bool,
    pub returns: bool,
    /// How many of its caller's words it removes from the stack.
    pub pops: i32,
    /// Whether it may read and write any number of the words that its caller pushed.
    pub variadic: bool,
    /// Places whose value on entry may matter. A register that is only saved and restored is not among them.
    pub reads: Places,
    /// Places that may hold something else on return.
    pub writes: Places,
}

impl Summary {
    /// A summary that holds for both routines.
    pub fn join(&self, other: &Summary) -> Summary {
        // What only one of them writes, the other hands through.
        let handed_through = match (self.returns, other.returns) {
            (true, true) => (self.writes | other.writes) - (self.writes & other.writes),
            _ => Places::EMPTY,
        };
        Summary {
            irregular: self.irregular | other.irregular | (self.returns && other.returns && self.pops != other.pops),
            pops: self.pops.max(other.pops),
            returns: self.returns | other.returns,
            variadic: self.variadic | other.variadic,
            reads: self.reads | other.reads | handed_through,
            writes: self.writes | other.writes,
        }
    }

    /// What is left for the caller to see, if a trampoline has pushed the words that the routine pops.
    pub fn behind_trampoline(&self) -> Summary {
        Summary { pops: 0, reads: self.reads.shifted(-self.pops), writes: self.writes.shifted(-self.pops), ..*self }
    }
}

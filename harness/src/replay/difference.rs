//! The first event on which two programs disagree.

use std::fmt;

use v32_emu::isa::{CARTRIDGE_BASE, RAM_WORDS, Reg};
use v32_emu::{Event, Machine};

/// How far up the stack to look for callers.
const STACK_WORDS: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The play's index in its book.
    pub play: usize,
    /// Counted from power-on, from 1.
    pub frame: u64,
    pub original: Side,
    pub candidate: Side,
}

/// What one program does where they part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Side {
    /// `None` if it hangs.
    pub event: Option<Event>,
    /// Of the instruction.
    pub address: u32,
    /// The words on the stack that point into the program, innermost first. Return addresses are among them.
    pub callers: Vec<u32>,
}

impl Side {
    pub(super) fn new(event: Option<Event>, address: u32, machine: &Machine) -> Side {
        let top = machine.cpu[Reg::SP];
        let stack = if top < RAM_WORDS { machine.words_from(top) } else { &[] };
        let in_program = |word: &u32| (word.wrapping_sub(CARTRIDGE_BASE) as usize) < machine.program().len();
        Side { event, address, callers: stack.iter().take(STACK_WORDS).copied().filter(in_program).collect() }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.event {
            // The value read is the console's doing, not the program's.
            Some(Event::Read(port, _)) => write!(f, "read {port}"),
            Some(event) => event.fmt(f),
            None => f.write_str("no further event"),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "in frame {}: {}, instead of {}", self.frame, self.candidate, self.original)
    }
}

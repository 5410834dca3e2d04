//! What the world outside the processor can see of a program.

use std::fmt;

use crate::cpu::Stop;
use crate::isa::{HardwareError, Port};

/// How a program ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    Halt,
    Fault(HardwareError),
}

/// Two programs behave the same if, given the same values to read, they make the same events in the same order.
/// Ports are canonical, and a card address has no top bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
// Generated code reads records, so the layout is fixed.
#[repr(u16)]
pub enum Event {
    Read(Port, u32) = Event::READ_TAG,
    Write(Port, u32) = Event::WRITE_TAG,
    Wait,
    CardWrite { address: u32, value: u32 },
    End(End),
}

impl Event {
    pub(crate) const READ_TAG: u16 = 0;
    pub(crate) const WRITE_TAG: u16 = 1;

    /// The event of the instruction that stopped the processor.
    pub fn of_stop(stop: Stop) -> Option<Event> {
        match stop {
            Stop::Wait => Some(Event::Wait),
            Stop::Halt => Some(Event::End(End::Halt)),
            Stop::Fault(error) => Some(Event::End(End::Fault(error))),
            Stop::Declined => None,
        }
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            End::Halt => f.write_str("HLT"),
            End::Fault(error) => write!(f, "hardware error {} ({error})", error.code()),
        }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Event::Read(port, value) => write!(f, "read 0x{value:08X} from {port}"),
            Event::Write(port, value) => match port.value_name(value) {
                Some(name) => write!(f, "write {name} to {port}"),
                None => write!(f, "write 0x{value:08X} to {port}"),
            },
            Event::Wait => f.write_str("WAIT"),
            Event::CardWrite { address, value } => write!(f, "write 0x{value:08X} to the card at 0x{address:08X}"),
            Event::End(end) => end.fmt(f),
        }
    }
}

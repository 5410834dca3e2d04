//! The Vircon32 console, exact to the cycle.
//!
//! Each layer can be used without those above it:
//!
//! - [`isa`]: the encoding of instructions and the meaning of each operation.
//! - [`cpu`]: one step of the processor, on any [`cpu::Bus`].
//! - [`Machine`]: the processor with its memory, run for an amount of fuel against any [`Ports`], or against a record.
//! - [`Console`]: a machine with the real [`devices`], run frame by frame.
//!
//! [`media`] reads and writes the files that a console is given, and [`screen`] makes pictures of what it draws.

mod console;
pub mod cpu;
pub mod devices;
pub mod differential;
mod event;
mod handover;
pub mod isa;
mod machine;
pub mod media;
pub mod path;
pub mod screen;

pub use console::{BootError, Console, Frame, Observer, Setup, Snapshot};
pub use event::{End, Event};
pub use machine::{Engine, Machine, MachineSnapshot, Ports, Replay, ReplayStop, Run, Shortcut, Site, Tally};

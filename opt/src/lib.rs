//! An assembler and whole-program optimizer for Vircon32 assembly.

#![forbid(unsafe_code)]

pub mod asm;
mod gate;
pub mod machine;
mod options;
mod outcome;
mod pass;
mod pipeline;
mod profile;
pub mod prove;
pub mod rules;

pub use gate::{Counts, Gate, Permit};
pub use options::{Exclusion, Level, Options, Repair};
pub use outcome::{CallSite, Convention, FunctionReport, Outcome, Place, Treatment};
pub use pass::{Pass, PassSet};
pub use pipeline::optimize;
pub use profile::{Fingerprint, Profile, ProfileError, Tally};

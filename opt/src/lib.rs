//! An assembler and whole-program optimizer for Vircon32 assembly.

#![forbid(unsafe_code)]

mod analysis;
pub mod asm;
mod backend;
mod constraints;
pub mod dot;
mod flow;
mod gate;
pub mod image;
pub mod ir;
mod lift;
pub mod machine;
mod markers;
mod options;
mod outcome;
mod pass;
mod passes;
mod peephole;
mod pipeline;
mod profile;
pub mod prove;
pub mod rules;
mod ssa;
pub mod superopt;

pub use gate::{Counts, Gate, Permit};
pub use lift::shape::{FrameShape, Shapes, shapes};
pub use options::{Exclusion, Level, Options, Repair};
pub use outcome::{CallSite, Convention, ENTRY_NAME, FunctionReport, Outcome, Place, RegionReport, Treatment};
pub use pass::{Pass, PassSet};
pub use pipeline::optimize;
pub use profile::{Fingerprint, Profile, ProfileError, Tally};

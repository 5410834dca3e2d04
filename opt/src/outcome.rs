//! What the optimizer returns: the program, and an account of what became of each function.

use v32_emu::isa::{Reg, RegSet};

use crate::Counts;
use crate::asm::{Label, Origin, Program};

#[derive(Clone, Debug)]
pub struct Outcome {
    /// Each instruction keeps the origin of the input line that it came from.
    pub program: Program,
    /// Every function of the input, in file order.
    pub functions: Vec<FunctionReport>,
    /// The calls that were inlined, in file order.
    pub inlined: Vec<CallSite>,
    /// The hot code that the constraint solver worked on, the hottest first.
    pub regions: Vec<RegionReport>,
    /// Rewrites made in each round of the pipeline.
    pub rounds: Vec<Counts>,
    /// The dump that [`Options::print_after`](crate::Options::print_after) asked for.
    pub dump: Option<String>,
    /// For a program that depends on its own layout: where that shows, and what was done about it.
    pub notice: Option<String>,
}

/// What stands for the label of a program's first function, when it has none.
pub const ENTRY_NAME: &str = "start";

#[derive(Clone, Debug)]
pub struct FunctionReport {
    /// The label at its entry.
    pub name: String,
    /// The index of its first instruction among the input's statements.
    pub entry: usize,
    pub treatment: Treatment,
}

#[derive(Clone, Debug)]
pub enum Treatment {
    /// Not lifted to SSA, for this reason. The peepholes may still have changed it.
    Kept(String),
    /// Rebuilt from SSA, and entered in this way.
    Rebuilt(Convention),
    /// Gone: never called, or inlined into all of its callers.
    Removed,
}

/// Where a value crosses a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Place {
    Reg(Reg),
    /// The word this far above SP as the callee finds it: 1 is `[BP+2]` of a standard frame.
    Stack(i32),
}

/// How to call a rebuilt function so that it does what the original did.
#[derive(Clone, Debug)]
pub struct Convention {
    /// Its entry in the output. Only the start of the program can have no label.
    pub label: Option<Label>,
    /// Each input's place in the original and in the output. Others are not read.
    pub inputs: Vec<(Place, Place)>,
    /// Each result's place in the original and in the output. Others are read by no caller.
    pub outputs: Vec<(Place, Place)>,
    /// Inputs of the original, each with signed bounds that every caller was proved to keep it within.
    pub bounds: Vec<(Place, i32, i32)>,
    /// The registers that callers expect the output to overwrite.
    pub clobbers: RegSet,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallSite {
    /// How many CALL instructions precede it in the input.
    pub number: u32,
    pub origin: Origin,
    pub callee: String,
}

/// A hot loop or stretch of code that the constraint solver worked on. Each figure is a part of all the cycles that
/// the profile predicts. Moves are copies, spills, reloads and constants made again.
#[derive(Clone, Debug, PartialEq)]
pub struct RegionReport {
    /// The function that it is in after inlining.
    pub function: String,
    /// Where its hottest instructions come from.
    pub origin: Origin,
    pub is_loop: bool,
    /// All of its instructions.
    pub share: f64,
    /// Its moves as the register allocator left them.
    pub heuristic: f64,
    /// Its moves in the output.
    pub chosen: f64,
    /// What the solver proved that its moves must take, under its model.
    pub bound: f64,
    /// Whether `chosen` is proved to be the least.
    pub optimal: bool,
}

//! Everything that decides the optimizer's output, besides the program.

use std::sync::Arc;

use crate::{Pass, PassSet, Profile};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Level {
    #[default]
    O0,
    O1,
    O2,
    O3,
    /// Fewest words.
    Os,
}

/// Something that the optimizer must not do. A function is named by its label, as in
/// [`FunctionReport::name`](crate::FunctionReport::name).
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Exclusion {
    /// Keep this function's code exactly as it is.
    Function(String),
    /// Do not run the pass in this function. For `inline`: do not copy this function anywhere.
    PassIn(Pass, String),
    /// Do not inline the call with this [`CallSite::number`](crate::CallSite::number).
    CallSite(u32),
}

/// A value for a local that its function reads before writing it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Repair {
    pub function: String,
    /// The word's distance from SP on entry: `[BP-1]` of a standard frame is -2.
    pub offset: i32,
    pub value: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub level: Level,
    pub passes: PassSet,
    pub exclusions: Vec<Exclusion>,
    pub repairs: Vec<Repair>,
    /// Keep every ROM address as it is, even if the program is not seen to depend on them.
    pub fixed_rom: bool,
    /// Inline only call sites with a number below this.
    pub inline_max: Option<u32>,
    /// Make only this many rewrites.
    pub trigger_max: Option<u64>,
    /// Stop repeating the peepholes after this many rounds.
    pub max_rounds: Option<u32>,
    pub profile: Option<Arc<Profile>>,
    /// Keep a dump of the program after this pass.
    pub print_after: Option<Pass>,
    /// Mark each rewritten instruction with the pass that changed it.
    pub mark_changes: bool,
    /// Drop the `;@src` markers of third-party compilers, which otherwise follow their instructions.
    pub strip_source_markers: bool,
    /// Check the IR after every pass, and panic naming the pass that broke it.
    pub verify: bool,
}

impl Options {
    pub fn at(level: Level) -> Options {
        Options { level, passes: PassSet::of_level(level), ..Options::default() }
    }
}

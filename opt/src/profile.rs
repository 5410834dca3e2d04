//! How often each instruction of a program ran. A profile chooses between correct versions of the code; it
//! never justifies one.

use std::collections::BTreeMap;

/// Executions of one instruction, possibly weighted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub runs: u64,
    /// For JT and JF: how many of the runs jumped.
    pub taken: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// By the instruction's offset in words from the start of the program. An absent one never ran.
    pub tallies: BTreeMap<u32, Tally>,
}

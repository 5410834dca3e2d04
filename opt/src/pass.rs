//! The pass table: the one list that flags, help, docs, fuzzing and the search all read.

use crate::Level;

macro_rules! passes {
    ($($variant:ident $name:literal [$($level:ident)*] $description:literal)*) => {
        /// An optional rewrite that can be counted and switched off.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Pass { $($variant,)* }

        impl Pass {
            pub const ALL: &[Pass] = &[$(Pass::$variant,)*];

            /// The name in `-fNAME` and `-fno-NAME`.
            pub const fn name(self) -> &'static str {
                match self { $(Pass::$variant => $name,)* }
            }

            /// The levels that switch the pass on.
            pub const fn levels(self) -> &'static [Level] {
                match self { $(Pass::$variant => &[$(Level::$level,)*],)* }
            }

            pub const fn description(self) -> &'static str {
                match self { $(Pass::$variant => $description,)* }
            }
        }
    };
}

passes! {
    PeepholePairs "peephole-pairs" [O1 O2 O3 Os] "Drops pairs of instructions that undo or repeat each other"
    PeepholeAlgebra "peephole-algebra" [O1 O2 O3 Os] "Drops self-moves and operations that change nothing"
    PeepholeForwarding "peephole-forwarding" [O1 O2 O3 Os] "Takes a word just stored from its register"
    PeepholeJumps "peephole-jumps" [O1 O2 O3 Os] "Drops jumps to the next line, jumps over jumps and unreachable code"
    PeepholeMovs "peephole-movs" [O1 O2 O3 Os] "Drops a move of a value that the register already holds"
    PeepholeImmediates "peephole-immediates" [O1 O2 O3 Os] "Merges consecutive operations with constants"
    PeepholeReduce "peephole-reduce" [O1 O2 O3 Os] "Replaces multiplications and divisions by shorter forms"
    PeepholeShifts "peephole-shifts" [O1 O2 O3 Os] "Drops or shortens shifts by a constant"
    PeepholeDeadStores "peephole-dead-stores" [O1 O2 O3 Os] "Drops a store that is overwritten before it can be read"
    PeepholeLoads "peephole-loads" [O1 O2 O3 Os] "Takes a word just loaded from its register"
    PeepholeImmediateProp "peephole-immediate-prop" [O1 O2 O3 Os] "Puts a known constant into the instruction that uses it"
    PeepholeJmpChain "peephole-jmp-chain" [O1 O2 O3 Os] "Sends a jump to a jump straight to the final target"
    PeepholeZeroTest "peephole-zero-test" [O1 O2 O3 Os] "Folds a comparison with zero into JT or JF"
    PeepholeDeadRegs "peephole-dead-regs" [O1 O2 O3 Os] "Drops writes to registers that nothing reads"
    PeepholeCopies "peephole-copies" [O1 O2 O3 Os] "Reads a value where it was first put, not from a copy"

    PromoteLeaf "promote-leaf" [O2 O3 Os] "Turns the frame words of a function without calls into values"
    PromoteRegs "promote-regs" [O2 O3 Os] "Turns the frame words of a function with calls into values"
    OmitFramePointers "omit-frame-pointers" [O2 O3 Os] "Drops the BP chain and uses BP as an ordinary register"
    ConstantFolding "constant-folding" [O2 O3 Os] "Computes constants, decides branches and applies the algebraic rules"
    Cse "cse" [O2 O3 Os] "Computes each value once"
    Dce "dce" [O2 O3 Os] "Removes unused values and functions"
    PromoteLoops "promote-loops" [O2 O3 Os] "Holds globals and frame words in registers over a loop"
    ThreadJumps "thread-jumps" [O2 O3 Os] "Sends a path straight past a branch whose outcome it decides"
    ForwardLoads "forward-loads" [O2 O3 Os] "Takes a word from the earlier load or store that already has it"
    DeadStores "dead-stores" [O2 O3 Os] "Removes stores that are overwritten before anything can read them"
    Select "select" [O2 O3 Os] "Uses IMIN, IMAX, IABS or a flag in place of a branch that chooses a value"
    SplitCopies "split-copies" [O2 O3 Os] "Turns a short MOVS or SETS into single words, so that structures become values"
    Offsets "offsets" [O2 O3 Os] "Adds constants where they cost least, and steps a counter in place"
    FoundRules "found-rules" [O2 O3] "Applies the rules that the superoptimizer found, which save copies"
    Sink "sink" [O2 O3 Os] "Moves each computation down to where it is needed"
    Layout "layout" [O2 O3 Os] "Orders blocks, and copies short ones, so that hot paths take no JMP"

    Inline "inline" [O3 Os] "Copies a function into its callers, under a size budget"
    DirectCalls "direct-calls" [O2 O3 Os] "Calls a function directly where a pointer to it is known, or likely"
    ReuseCalls "reuse-calls" [O3 Os] "Takes the results of a call that only reads from the same call made earlier"
    SplitEntries "split-entries" [O3] "Lets direct calls bypass the convention that calls through a pointer need"
    ArgumentRanges "argument-ranges" [O3 Os] "Tells a function the constants and bounds that all its callers pass"
    RegisterArguments "register-arguments" [O3 Os] "Passes arguments and results in the registers that suit the callee"
    StaticFrames "static-frames" [O3] "Gives the frame of a function that is not recursive a fixed address"
    SolveHot "solve-hot" [O3] "With a profile, lets a constraint solver order the hottest code and choose its registers"
    TailCalls "tail-calls" [O3 Os] "Turns a call followed by a return into a jump"
    Switch "switch" [O3 Os] "Orders a chain of cases by likelihood, or jumps through a table"
    LoopRotate "loop-rotate" [O3 Os] "Moves a loop's test to its bottom"
    LoopInvariants "loop-invariants" [O3 Os] "Computes before a loop what does not change in it"
    LoopStrings "loop-strings" [O3 Os] "Turns a loop that fills or copies into SETS or MOVS"
    LoopUnswitch "loop-unswitch" [O3] "Takes a branch that never changes out of a loop, by copying the loop"
    LoopUnroll "loop-unroll" [O3 Os] "Lays several rounds of a counted loop, or all of them, end to end"
    LoopCounters "loop-counters" [O3 Os] "Steps addresses in place of computing them, and counts to zero"

    MergeTails "merge-tails" [Os] "Shares the instructions that several paths end with"
    FoldFunctions "fold-functions" [Os] "Turns a function that repeats another's code into a jump to it"
    Outline "outline" [Os] "Turns a run of instructions that cold code repeats into a routine"
    ShortForms "short-forms" [Os] "Clears a register with XOR, which is a word shorter"
}

impl Pass {
    pub const COUNT: usize = Pass::ALL.len();

    pub fn from_name(name: &str) -> Option<Pass> {
        Pass::ALL.iter().copied().find(|pass| pass.name() == name)
    }

    /// Whether the pass works on machine code; the others need the function lifted to SSA.
    pub fn is_peephole(self) -> bool {
        self.levels().contains(&Level::O1)
    }
}

/// A set of passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PassSet(u64);

impl PassSet {
    pub fn of_level(level: Level) -> PassSet {
        Pass::ALL.iter().copied().filter(|pass| pass.levels().contains(&level)).collect()
    }

    pub fn contains(self, pass: Pass) -> bool {
        self.0 >> pass as u32 & 1 != 0
    }

    pub fn set(&mut self, pass: Pass, on: bool) {
        self.0 = self.0 & !(1 << pass as u32) | u64::from(on) << pass as u32;
    }

    pub fn iter(self) -> impl Iterator<Item = Pass> {
        Pass::ALL.iter().copied().filter(move |&pass| self.contains(pass))
    }
}

impl FromIterator<Pass> for PassSet {
    fn from_iter<I: IntoIterator<Item = Pass>>(passes: I) -> PassSet {
        PassSet(passes.into_iter().fold(0, |bits, pass| bits | 1 << pass as u32))
    }
}

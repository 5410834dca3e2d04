//! The passes over SSA functions, and the driver that gives each its permit, checks and dumps.

mod arguments;
mod budget;
mod cleanup;
mod copies;
mod dce;
mod direct;
mod entries;
mod forward;
mod found;
mod inline;
mod loops;
mod offsets;
mod promote;
mod prune;
mod repeats;
mod schedule;
mod select;
mod simplify;
mod switch;
mod thread;
mod unread;

use std::sync::Mutex;

pub use arguments::argument_ranges;
pub use budget::Budget;
pub use direct::direct_calls;
pub use entries::split_entries;
pub use inline::{Inliner, reweigh};
pub use prune::prune;

use crate::analysis::{Environment, Memory};
use crate::ir::{self, Cfg, Function};
use crate::{Gate, Pass, Permit};

/// Simplifying stops after this many rounds even if it still finds something.
const MAX_ROUNDS: usize = 4;
/// How many times the loops of a function are reshaped.
const MAX_NESTING: usize = 5;

type SurveyPass = fn(&mut Function, &Memory, Permit) -> bool;

/// The text of functions after the pass that `--print-after` names.
#[derive(Default)]
pub struct Dumps(Mutex<std::collections::BTreeMap<String, String>>);

impl Dumps {
    pub fn into_text(self) -> String {
        self.0.into_inner().expect("no holder of the lock panics").into_values().collect::<Vec<_>>().join("\n")
    }
}

#[derive(Clone, Copy)]
pub struct Driver<'a> {
    pub gate: &'a Gate<'a>,
    pub env: &'a Environment<'a>,
    pub dumps: &'a Dumps,
}

impl Driver<'_> {
    /// Runs a pass if it is on for this function; true if it changed anything.
    pub fn run(
        &self,
        pass: Pass,
        f: &mut Function,
        body: impl FnOnce(&mut Function, &Environment, Permit) -> bool,
    ) -> bool {
        let Some(permit) = self.gate.permit(pass, &f.name) else { return false };
        let changed = body(f, self.env, permit);
        self.finish(&[pass], f, changed)
    }

    fn finish(&self, passes: &[Pass], f: &mut Function, changed: bool) -> bool {
        if changed {
            cleanup::cleanup(f);
        }
        let options = self.gate.options();
        if options.verify
            && let Err(problem) = ir::verify(f)
        {
            panic!("after {}, in {}: {problem}\n{f}", passes[0].name(), f.name);
        }
        if options.print_after.is_some_and(|pass| passes.contains(&pass)) {
            self.dumps.0.lock().expect("no holder of the lock panics").insert(f.name.to_string(), f.to_string());
        }
        changed
    }

    /// Folds, merges and removes values once.
    pub fn fold(&self, f: &mut Function) -> bool {
        let passes = [Pass::ConstantFolding, Pass::Cse];
        let [fold, cse] = passes.map(|pass| self.gate.permit(pass, &f.name));
        let changed = fold.or(cse).is_some() && simplify::simplify(f, self.env, fold, cse);
        self.finish(&passes, f, changed);
        self.sweep(f);
        changed
    }

    pub fn sweep(&self, f: &mut Function) {
        self.run(Pass::Dce, f, dce::dce);
    }

    /// Runs passes that read one analysis, which is made again only after a change.
    fn survey(&self, f: &mut Function, passes: &[(Pass, SurveyPass)]) -> bool {
        let mut pending = passes.iter().filter(|(pass, _)| self.gate.options().passes.contains(*pass)).peekable();
        let mut changed = false;
        while pending.peek().is_some() {
            let cfg = Cfg::new(f);
            let memory = Memory::new(f, &cfg, self.env);
            changed |= pending.any(|&(pass, body)| self.run(pass, f, |f, _, permit| body(f, &memory, permit)));
        }
        changed
    }

    fn promotion(f: &Function) -> Pass {
        if f.callees().next().is_none() { Pass::PromoteLeaf } else { Pass::PromoteRegs }
    }

    /// What can be done to a function straight from the lifter, with no analysis.
    pub fn unpack(&self, f: &mut Function) {
        self.run(Self::promotion(f), f, |f, _, permit| promote::promote(f, None, permit));
        self.sweep(f);
        *f = f.compacted();
    }

    /// Promotes the frame words that only a trial shows to be private.
    pub fn free_frame(&self, f: &mut Function) {
        self.run(Self::promotion(f), f, promote::promote_on_trial);
    }

    /// One round of the passes that only take work away; true if another might find more.
    pub fn round(&self, f: &mut Function) -> bool {
        let blocks = f.blocks.len();
        self.fold(f);
        let passes: [(Pass, SurveyPass); 5] = [
            (Pass::SplitCopies, copies::split_copies),
            (Self::promotion(f), |f, memory, permit| promote::promote(f, Some(memory), permit)),
            (Pass::ThreadJumps, thread::thread_jumps),
            (Pass::Select, select::select),
            (Pass::ForwardLoads, forward::forward_loads),
        ];
        self.survey(f, &passes) || f.blocks.len() != blocks
    }

    /// Repeats rounds until they find no more.
    pub fn simplify(&self, f: &mut Function) {
        if (0..MAX_ROUNDS).all(|_| self.round(f)) {
            self.fold(f);
        }
        *f = f.compacted();
    }

    /// Drops repeated calls, while they still are calls.
    pub fn reuse_calls(&self, f: &mut Function) {
        if self.run(Pass::ReuseCalls, f, repeats::peel_loops) {
            self.simplify(f);
        }
        for _ in 0..MAX_ROUNDS {
            if !self.run(Pass::ReuseCalls, f, repeats::reuse_calls) {
                break;
            }
            self.simplify(f);
        }
    }

    /// Everything that is done to a function once the calls that stay are known.
    pub fn optimize(&self, f: &mut Function) {
        if !f.slots.is_empty() {
            self.free_frame(f);
            self.survey(f, &[(Pass::DeadStores, unread::unread_stores)]);
        }
        self.run(Pass::LoopRotate, f, loops::rotate);
        self.simplify(f);
        // A loop that has gone may leave the one around it innermost.
        for _ in 0..MAX_NESTING {
            self.hoist(f);
            let reshaped = self.run(Pass::LoopStrings, f, loops::use_strings)
                | self.run(Pass::LoopUnroll, f, |f, env, permit| loops::unroll(f, env, permit, true))
                || self.run(Pass::LoopUnswitch, f, loops::unswitch);
            if !reshaped {
                break;
            }
            self.simplify(f);
        }
        if self.run(Pass::LoopUnroll, f, |f, env, permit| loops::unroll(f, env, permit, false)) {
            self.simplify(f);
            self.run(Pass::LoopInvariants, f, loops::hoist_invariants);
        }
        if self.survey(f, &[(Pass::DeadStores, forward::dead_stores), (Pass::DeadStores, unread::unread_stores)]) {
            self.sweep(f);
        }
    }

    fn hoist(&self, f: &mut Function) {
        let hoisted = self.run(Pass::LoopInvariants, f, loops::hoist_invariants);
        let promoted = self.run(Pass::PromoteLoops, f, loops::promote_loops);
        if hoisted || promoted {
            self.fold(f);
        }
        if promoted {
            self.run(Pass::LoopInvariants, f, loops::hoist_invariants);
        }
    }

    /// The last passes, which shape a function for the register allocator and would mislead any other.
    pub fn prepare(&self, f: &mut Function) {
        if self.run(Pass::LoopCounters, f, loops::choose_counters) | self.run(Pass::Switch, f, switch::lower_switches) {
            self.fold(f);
            self.run(Pass::LoopInvariants, f, loops::hoist_invariants);
        }
        self.run(Pass::Offsets, f, offsets::hoist_offsets);
        if self.run(Pass::FoundRules, f, found::apply_found) {
            self.sweep(f);
        }
        self.run(Pass::Sink, f, schedule::sink);
        self.run(Pass::Offsets, f, offsets::rebase_offsets);
    }
}

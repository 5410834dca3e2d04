//! The whole job: play, profile, optimize, check, and switch off what fails the check.
//!
//! ```text
//! plays -> profile -> optimize -> judge -> on a fault: search -> run free
//! ```

mod findings;
mod plays;
mod summary;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use v32_opt::asm::{self, Program};
use v32_opt::{Options, Outcome, Profile};

pub use findings::{Findings, Section};
pub use plays::{PlaySettings, gather_plays};
pub use summary::{Files, Summary};

use crate::coverage::{Code, Coverage};
use crate::free_run::Pace;
use crate::game::Game;
use crate::map::Map;
use crate::play::{Kind, Playbook};
use crate::progress::Progress;
use crate::replay::{self, Comparison, Difference};
use crate::search::{self, Fault, Solution};

/// A program with the plays that its optimized forms must reproduce.
pub struct Job<'a> {
    pub program: &'a Program,
    pub code: &'a Code,
    pub game: &'a Game,
    pub book: &'a Playbook,
    pub progress: &'a Progress,
}

/// What the checks learned of a candidate that passed them.
pub struct Evidence {
    pub words: Arc<[u32]>,
    pub comparison: Comparison,
}

/// An optimized program that has passed every check.
pub struct Build {
    pub solution: Solution<Evidence>,
    pub profile: Arc<Profile>,
    pub coverage: Coverage,
    /// On the real clock, over the gameplay.
    pub before: Pace,
    pub after: Pace,
}

impl Job<'_> {
    /// Gets as near to `options` as the checks allow. Fails only if the program does not pass with every pass off.
    pub fn build(
        &self,
        options: Options,
        optimize: impl Fn(&Program, &Options) -> Outcome + Sync,
    ) -> Result<Build, Fault> {
        self.progress.show("profiling");
        let profile = Arc::new(crate::profile::record(self.game, self.book));
        let coverage = self.code.coverage(profile.tallies.keys().copied());
        let options = Options { profile: Some(profile.clone()), ..options };

        let candidates = AtomicUsize::new(0);
        let optimize = |program: &Program, options: &Options| {
            self.progress.show(match candidates.fetch_add(1, Ordering::Relaxed) {
                0 => "optimizing and checking".to_owned(),
                tried => format!("looking for the cause of a difference: candidate {}", tried + 1),
            });
            optimize(program, options)
        };
        let solution = search::search(self.program, &options, optimize, |outcome, _| self.judge(outcome))?;

        self.progress.show("running on the real clock");
        let gameplay = self.book.only(|play| play.kind == Kind::Gameplay);
        let optimized = self.game.with_program(solution.evidence.words.clone());
        let (before, after) =
            rayon::join(|| Pace::measure(self.game, &gameplay), || Pace::measure(&optimized, &gameplay));
        Ok(Build { solution, profile, coverage, before, after })
    }

    /// Every check that a candidate must pass.
    fn judge(&self, outcome: &Outcome) -> Result<Evidence, Fault> {
        let words: Arc<[u32]> = asm::assemble(&outcome.program).into();
        let comparison =
            replay::compare(self.game, &words, self.book).map_err(|found| self.explain(outcome, &found))?;
        Ok(Evidence { words, comparison })
    }

    /// The suspects are the functions that were running on either side.
    fn explain(&self, outcome: &Outcome, difference: &Difference) -> Fault {
        let Difference { original, candidate, .. } = difference;
        let (before, after) = (Map::new(self.program), Map::new(&outcome.program));
        let origin = after.origin_at(candidate.address);
        let in_input = origin.and_then(|origin| self.program.statements.iter().position(|line| line.origin == origin));
        let running = [original.address].into_iter().chain(original.callers.iter().copied());
        let mut suspects: Vec<String> = Vec::new();
        for statement in in_input.into_iter().chain(running.filter_map(|address| before.statement_at(address))) {
            let is_code = self.program.statements[statement].instr().is_some();
            let function = search::function_of(outcome, statement).filter(|&name| is_code && !suspects.contains(name));
            suspects.extend(function.cloned());
        }
        let description = format!("in the play {}, {difference}", self.book.plays[difference.play].name);
        Fault { description, origin: before.origin_at(original.address).or(origin), suspects }
    }
}

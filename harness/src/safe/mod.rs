//! The whole job: play, profile, optimize, check, and switch off what fails the check.
//!
//! ```text
//! plays -> profile, sanitize -> optimize -> replay, check -> on a fault: search -> run free
//! ```

mod findings;
mod plays;
mod summary;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashSet;
use v32_opt::asm::{self, Program};
use v32_opt::{Exclusion, Options, Outcome, Pass, Profile};

pub use findings::{Findings, Section};
pub use plays::{PlaySettings, gather_plays};
pub use summary::{Files, Summary};

use crate::check::{self, Checked};
use crate::coverage::{Code, Coverage};
use crate::free_run::Pace;
use crate::game::Game;
use crate::map::Map;
use crate::play::{Kind, Playbook};
use crate::progress::Progress;
use crate::replay::{self, Comparison, Difference};
use crate::sanitize::{self, GameBug};
use crate::search::{self, Fault, Solution};
use crate::shadow::Listing;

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
    pub checked: Checked,
}

/// An optimized program that has passed every check.
pub struct Build {
    pub solution: Solution<Evidence>,
    pub profile: Arc<Profile>,
    /// By play, and by play or the check of each function.
    pub coverage: Coverage,
    pub checked: Coverage,
    /// The functions that neither reached, and that so were left as they are.
    pub unreached: Vec<String>,
    pub bugs: Vec<GameBug>,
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
        self.progress.show("profiling, and looking for the game's own bugs");
        let mut listing = Listing::new(self.program, options.fixed_rom);
        let (profile, found) = rayon::join(
            || Arc::new(crate::profile::record(self.game, self.book)),
            || sanitize::sanitize(&listing, self.game, self.book, sanitize::SPARE_CYCLES),
        );
        let coverage = self.code.coverage(profile.tallies.keys().copied());
        let remedies = sanitize::remedies(&listing, self.game, self.book, &found, &options);
        let bugs = sanitize::describe(&listing, self.book, &found, &remedies);
        let mut options = Options { profile: Some(profile.clone()), ..options };
        remedies.iter().for_each(|remedy| remedy.apply(&listing, &mut options));
        if options.fixed_rom && listing.rom_moves {
            listing = Listing::new(self.program, true);
        }

        let candidates = AtomicUsize::new(0);
        let optimize = |program: &Program, options: &Options| {
            self.progress.show(match candidates.fetch_add(1, Ordering::Relaxed) {
                0 => "optimizing and checking".to_owned(),
                tried => format!("looking for the cause of a difference: candidate {}", tried + 1),
            });
            optimize(program, options)
        };
        let (mut passed, mut unreached) = (Checked::default(), Vec::new());
        let mut reached: FxHashSet<_> = profile.tallies.keys().copied().collect();
        let solution = loop {
            let judge = |outcome: &Outcome, options: &Options| self.judge(&listing, outcome, options, &passed);
            let solution = search::search(self.program, &options, optimize, judge)?;
            reached.extend(solution.evidence.checked.reached());
            let missed = check::unreached(&listing, &solution.outcome, &solution.options, &reached);
            if missed.is_empty() {
                break solution;
            }
            // What lies out of reach inside its callers can be checked as a function of its own.
            for name in missed {
                if solution.outcome.inlined.iter().any(|call| call.callee == name) {
                    options.exclusions.push(Exclusion::PassIn(Pass::Inline, name));
                } else {
                    options.exclusions.push(Exclusion::Function(name.clone()));
                    unreached.push(name);
                }
            }
            passed = solution.evidence.checked;
            candidates.store(0, Ordering::Relaxed);
        };
        let checked = self.code.coverage(reached.into_iter());

        self.progress.show("running on the real clock");
        let gameplay = self.book.only(|play| play.kind == Kind::Gameplay);
        let optimized = self.game.with_program(solution.evidence.words.clone());
        let (before, after) =
            rayon::join(|| Pace::measure(self.game, &gameplay), || Pace::measure(&optimized, &gameplay));
        Ok(Build { solution, profile, coverage, checked, unreached, bugs, before, after })
    }

    /// Every check that a candidate must pass. The functions that have `passed` need only replay.
    fn judge(
        &self,
        listing: &Listing,
        outcome: &Outcome,
        options: &Options,
        passed: &Checked,
    ) -> Result<Evidence, Fault> {
        let words: Arc<[u32]> = asm::assemble(&outcome.program).into();
        let comparison =
            replay::compare(self.game, &words, self.book).map_err(|found| self.explain(outcome, &found))?;
        let checked = check::check(listing, outcome, &words, options, passed)?;
        Ok(Evidence { words, comparison, checked })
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

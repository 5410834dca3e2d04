//! Builds one program in each configuration, and replays the result against the original.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use v32_opt::asm::{self, Program};

use super::{Configuration, Figures, Measured, Row, Verdict};
use crate::free_run::Pace;
use crate::game::Game;
use crate::play::Playbook;
use crate::progress::Progress;
use crate::replay::{self, Comparison};
use crate::safe::{Build, Job};
use crate::search::{self, Fault};
use crate::source::Source;

/// A program, with the plays that it is measured on.
pub struct Bench<'a> {
    pub source: &'a Source,
    pub game: &'a Game,
    pub book: &'a Playbook,
    pub progress: &'a Progress,
}

/// What the main command made of the program.
#[derive(Clone, Copy)]
pub struct Searched<'a> {
    pub job: &'a Job<'a>,
    pub build: Result<&'a Build, &'a Fault>,
    pub time: Duration,
}

impl Bench<'_> {
    /// A row for each of `configurations`. [`Configuration::Searched`] has one only if `searched` is given.
    pub fn measure(&self, configurations: &[Configuration], searched: Option<Searched>) -> Measured {
        let comparison = replay::compare(self.game, &self.source.words, self.book).expect("a program does as it does");
        let original = self.figures(self.source.program(), self.game, &comparison);
        let row = |configuration: &Configuration| {
            self.progress.show(format!("{}: {configuration}", self.source.path.display()));
            let (verdict, time) = match configuration {
                Configuration::Searched => {
                    let Searched { build, time, .. } = searched?;
                    (self.judge_built(build.map(|build| &build.solution.outcome.program)), Some(time))
                }
                _ => self.build_and_judge(configuration),
            };
            Some(Row { configuration: configuration.clone(), verdict, seconds: time.map(|time| time.as_secs_f64()) })
        };
        // Tiers are timed, so each has the machine to itself. Passes run in batches: a thread that waits for a
        // replay would otherwise start on more of them, and hold them all in memory.
        let (passes, tiers): (Vec<_>, Vec<_>) = configurations.iter().partition(|choice| choice.is_of_pass());
        let mut rows: Vec<Row> = tiers.into_iter().filter_map(row).collect();
        for batch in passes.chunks(rayon::current_num_threads()) {
            rows.par_extend(batch.par_iter().filter_map(|pass| Some(Row { seconds: None, ..row(pass)? })));
        }
        Measured { program: self.source.path.display().to_string(), frames: comparison.frames(), original, rows }
    }

    fn build_and_judge(&self, configuration: &Configuration) -> (Verdict, Option<Duration>) {
        if let Some(options) = configuration.options() {
            let start = Instant::now();
            let outcome = search::catch_bug(|| v32_opt::optimize(self.source.program(), &options));
            let time = start.elapsed();
            return (self.judge_built(outcome.as_ref().map(|outcome| &outcome.program)), Some(time));
        }
        let file = configuration.file(&self.source.path).expect("what is not built is read");
        match Source::load(&file) {
            Ok(other) => (self.judge(other.program()), None),
            Err(error) => {
                let cause = error.to_string().lines().take(2).map(str::trim).collect::<Vec<_>>().join(" ");
                (Verdict::Failed { cause }, None)
            }
        }
    }

    fn judge_built(&self, built: Result<&Program, &Fault>) -> Verdict {
        built.map_or_else(|fault| Verdict::Failed { cause: fault.description.clone() }, |program| self.judge(program))
    }

    fn judge(&self, candidate: &Program) -> Verdict {
        let words: Arc<[u32]> = asm::assemble(candidate).into();
        match replay::compare(self.game, &words, self.book) {
            Ok(comparison) => Verdict::Same(self.figures(candidate, &self.game.with_program(words), &comparison)),
            Err(difference) => Verdict::Different { cause: difference.to_string() },
        }
    }

    fn figures(&self, candidate: &Program, game: &Game, comparison: &Comparison) -> Figures {
        Figures {
            speedup: comparison.cycles().speedup(),
            cycles: comparison.cycles().candidate,
            p99_frame: comparison.percentile(99).candidate,
            worst_frame: comparison.percentile(100).candidate,
            dropped_frames: Pace::measure(game, &self.book.gameplay()).dropped_frames,
            words: candidate.words().into(),
            code_words: candidate.code_words().into(),
        }
    }
}

//! The main command's work, done for a report: nothing is read from an earlier build and nothing is saved.

use std::time::Instant;

use v32_opt::{Level, Options};

use super::{Bench, Searched};
use crate::coverage::Code;
use crate::safe::{self, Job, PlaySettings};

impl Bench<'_> {
    /// Builds on plays of its own, which `settings` choose, and hands the result to `then`.
    pub fn search<R>(&self, settings: PlaySettings, then: impl FnOnce(Searched) -> R) -> R {
        let (start, program) = (Instant::now(), self.source.program());
        let code = Code::new(program);
        let book = safe::gather_plays(self.game, &code, settings, None, self.progress);
        let job = Job { program, code: &code, game: self.game, book: &book, progress: self.progress };
        let build = job.build(Options::at(Level::O3), v32_opt::optimize);
        then(Searched { job: &job, build: build.as_ref(), time: start.elapsed() })
    }
}

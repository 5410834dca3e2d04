//! What the main command tells the user, as text or as JSON.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::{Build, Findings, Job, Section};
use crate::cli::style::{self, count, gain_row};
use crate::coverage::Coverage;
use crate::flags;
use crate::replay::Cycles;

/// The text names no more findings of one kind than this.
const MAX_LISTED: usize = 8;

/// The files of a build.
pub struct Files<'a> {
    pub input: &'a Path,
    pub output: &'a Path,
    /// `None` if the output is a device, beside which nothing is saved.
    pub profile: Option<&'a Path>,
    pub plays: Option<&'a Path>,
    pub assets: String,
}

#[derive(Serialize)]
pub struct Summary {
    input: String,
    output: String,
    speedup: f64,
    cycles: Change,
    p99_frame: Change,
    worst_frame: Change,
    dropped_frames: Change,
    words: Change,
    code_words: Change,
    frames: u64,
    gameplay_frames: u64,
    instructions: Coverage,
    /// By play or from made-up states.
    checked_instructions: Coverage,
    assets: String,
    candidates: usize,
    notice: Option<String>,
    #[serde(flatten)]
    findings: Findings,
    plays: Option<String>,
    profile: Option<String>,
    command: Option<String>,
}

#[derive(Serialize)]
struct Change {
    before: u64,
    after: u64,
}

impl Summary {
    pub fn new(job: &Job, build: &Build, files: Files) -> Summary {
        let solution = &build.solution;
        let (comparison, optimized) = (&solution.evidence.comparison, &solution.outcome.program);
        let cycles = |cycles: Cycles| Change { before: cycles.original, after: cycles.candidate };
        let words = |before: u32, after: u32| Change { before: before.into(), after: after.into() };
        let name = |path: &Path| path.display().to_string();
        Summary {
            input: name(files.input),
            output: name(files.output),
            speedup: comparison.cycles().speedup(),
            cycles: cycles(comparison.cycles()),
            p99_frame: cycles(comparison.percentile(99)),
            worst_frame: cycles(comparison.percentile(100)),
            dropped_frames: Change { before: build.before.dropped_frames, after: build.after.dropped_frames },
            words: words(job.program.words(), optimized.words()),
            code_words: words(job.program.code_words(), optimized.code_words()),
            frames: comparison.frames(),
            gameplay_frames: build.before.frames,
            instructions: build.coverage,
            checked_instructions: build.checked,
            candidates: solution.candidates,
            notice: solution.outcome.notice.clone(),
            findings: Findings::new(job, build),
            plays: files.plays.map(name),
            profile: files.profile.map(name),
            command: files
                .profile
                .map(|_| flags::command_line(files.input, files.output, &solution.options, files.profile)),
            assets: files.assets,
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "Wrote {}: {:.2}x as fast, and the same in every play.\n", self.output, self.speedup)?;
        let Change { before, after } = self.dropped_frames;
        let gain = |name, change: &Change| gain_row(name, change.before, change.after);
        let rows = [
            ["", "before", "after", "gain"].map(String::from),
            gain("cycles", &self.cycles),
            gain("99th-percentile frame", &self.p99_frame),
            gain("worst frame", &self.worst_frame),
            ["dropped frames".to_owned(), count(before), count(after), String::new()],
            gain("words", &self.words),
        ];
        writeln!(f, "{}", style::table(rows))?;

        let (frames, gameplay) = (count(self.frames), count(self.gameplay_frames));
        writeln!(f, "Played {frames} frames; the figures are from the {gameplay} of ordinary gameplay.")?;
        let (percent, reachable) = (self.instructions.percent(), count(self.instructions.reachable as u64));
        writeln!(f, "Play reached {percent:.1}% of the {reachable} reachable instructions.")?;
        let percent = self.checked_instructions.percent();
        writeln!(f, "With each function also run from made-up states, {percent:.1}% were checked.")?;
        writeln!(f, "Assets: {}", self.assets)?;
        self.notice.iter().try_for_each(|notice| writeln!(f, "Note: {notice}"))?;

        for Section { heading, items } in self.findings.sections() {
            let more = items.len().saturating_sub(MAX_LISTED);
            let more = (more > 0).then(|| format!("and {more} more, which --json lists"));
            section(f, &format!("{heading}:"), items.into_iter().take(MAX_LISTED).chain(more))?;
        }
        section(f, "The same output, without playing:", self.command.iter())
    }
}

/// A heading and its indented items, if there are any.
fn section(f: &mut fmt::Formatter, heading: &str, items: impl Iterator<Item = impl fmt::Display>) -> fmt::Result {
    for (number, item) in items.enumerate() {
        if number == 0 {
            writeln!(f, "\n{heading}")?;
        }
        writeln!(f, "  {item}")?;
    }
    Ok(())
}

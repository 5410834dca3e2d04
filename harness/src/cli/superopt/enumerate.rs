//! `superopt enumerate`: every short sequence that has a cheaper form.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use v32_opt::superopt::{Batch, Enumeration, Space};

use super::checkpoint::Checkpoint;
use super::{DeadArgs, to_jsonl};
use crate::cli::style::{self, count};
use crate::{Error, Result, output};

/// Units of work between two entries of the checkpoint.
const STRIDE: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// The most instructions in a target: 2 takes seconds, 3 takes hours
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(1..=Space::MAX_TARGET as i64))]
    max_target: u8,

    /// How many registers, from R0 up
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u8).range(1..=Space::MAX_REGISTERS.into()))]
    registers: u8,

    #[command(flatten)]
    dead: DeadArgs,

    /// The JSONL rule file to write
    #[arg(short, long, value_name = "FILE", default_value = "rules.jsonl")]
    output: PathBuf,

    /// Keeps the work done in this file, and resumes from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// Prints one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    output: String,
    rules: u64,
    targets: u64,
    pruned: u64,
    undecided: u64,
    /// How many of the targets the checkpoint held.
    resumed: u64,
    seconds: f64,
    targets_per_second: u64,
    /// Pairs of a target and a shorter sequence.
    candidates_per_second: u64,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let space = Space { max_target: args.max_target.into(), registers: args.registers, dead: args.dead.registers() };
    if let Some(reg) = space.dead.iter().find(|reg| reg.index() >= space.registers.into()) {
        return Err(Error::new(format!("--dead names {reg}, but the search uses R0 to R{}", space.registers - 1)));
    }
    output::check_writable(&args.output)?;
    let start = Instant::now();
    let enumeration = Enumeration::new(space);
    let (mut checkpoint, mut done, mut total) = (None, 0, Batch::default());
    if let Some(path) = &args.checkpoint {
        let (file, units, found) = Checkpoint::open(path, space, enumeration.units())?;
        output::refuse_overwrite(path, &args.output)?;
        (checkpoint, done, total) = (Some(file), units, found);
    }
    let (resumed, resumed_pairs) = (total.targets, total.pairs);

    let style =
        ProgressStyle::with_template("{wide_bar} {percent}%  {msg}  {eta} left").expect("the template is valid");
    let progress = ProgressBar::new(enumeration.units() as u64).with_style(style).with_position(done as u64);
    while done < enumeration.units() {
        let end = enumeration.units().min(done + STRIDE);
        let batch = enumeration.run(done..end);
        checkpoint.iter_mut().try_for_each(|checkpoint| checkpoint.add(end, &batch))?;
        (done, total) = (end, total.merge(batch));
        progress.set_position(done as u64);
        progress.set_message(format!("{} rules", count(total.rewrites.len() as u64)));
    }
    progress.finish_and_clear();
    output::write(&args.output, to_jsonl(&total.rewrites))?;

    let seconds = start.elapsed().as_secs_f64();
    let report = Report {
        output: args.output.display().to_string(),
        rules: total.rewrites.len() as u64,
        targets: total.targets,
        pruned: total.pruned,
        undecided: total.undecided,
        resumed,
        seconds,
        targets_per_second: ((total.targets - resumed) as f64 / seconds) as u64,
        candidates_per_second: ((total.pairs - resumed_pairs) as f64 / seconds) as u64,
    };
    style::print(&report, args.json)?;
    Ok(ExitCode::SUCCESS)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "Wrote {} proved rules to {} in {:.1} s.", count(self.rules), self.output, self.seconds)?;
        let rows = [
            ("targets searched", self.targets),
            ("of them, from the checkpoint", self.resumed),
            ("targets pruned", self.pruned),
            ("replacements left unproved", self.undecided),
            ("targets a second", self.targets_per_second),
            ("candidates a second, by fingerprint", self.candidates_per_second),
        ];
        f.write_str(&style::table(rows.map(|(name, number)| [name.to_owned(), count(number)])))
    }
}

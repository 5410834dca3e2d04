//! `superopt harvest`: searches the sequences on which some programs spend their cycles.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use v32_opt::superopt::{Budget, Rewrite, Window, generalise, search, windows};

use super::to_jsonl;
use crate::cli::args::{ConsoleArgs, PlayArgs};
use crate::cli::style;
use crate::{Result, output, profile};

/// Enough for every replacement of two instructions, and for three where few registers are involved.
const BUDGET: Budget = Budget(20_000_000);

#[derive(clap::Args)]
pub struct Args {
    /// Programs to play as they are; give optimized ones to find what the optimizer misses
    #[arg(required = true)]
    programs: Vec<PathBuf>,

    /// How many of the hottest sequences to search
    #[arg(long, value_name = "N", default_value_t = 500)]
    top: usize,

    /// The most instructions in a sequence
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(2..=8))]
    max_target: u8,

    /// Also writes what is found as a JSONL rule file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Prints one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    plays: PlayArgs,

    #[command(flatten)]
    console: ConsoleArgs,
}

#[derive(Serialize)]
struct Report {
    searched: usize,
    finds: Vec<Find>,
}

#[derive(Serialize)]
struct Find {
    /// The part of the cycles that it saves, as a mean over the programs.
    share: f64,
    rewrite: Rewrite,
    rule: Option<String>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let book = args.plays.playbook()?;
    let mut shares = FxHashMap::<Window, f64>::default();
    for path in &args.programs {
        let loaded = args.console.load(path)?;
        args.output.iter().try_for_each(|output| loaded.check_output(output, &args.plays))?;
        let profile = profile::record(&loaded.game, &book);
        for (window, share) in windows(loaded.source.program(), &profile, args.max_target.into()) {
            *shares.entry(window).or_default() += share / args.programs.len() as f64;
        }
    }
    let mut hottest: Vec<(Window, f64)> = shares.into_iter().collect();
    hottest.sort_by(|a, b| b.1.total_cmp(&a.1));
    hottest.truncate(args.top);

    let find = |(window, share): &(Window, f64)| {
        let rewrite = search(&window.sequence, window.dead, BUDGET).best.filter(|found| found.cycles_saved() > 0)?;
        Some(Find { share: share * rewrite.cycles_saved() as f64, rule: generalise(&rewrite), rewrite })
    };
    let mut finds: Vec<Find> = hottest.par_iter().filter_map(find).collect();
    finds.sort_by(|a, b| b.share.total_cmp(&a.share));
    if let Some(path) = &args.output {
        output::write(path, to_jsonl(&finds.iter().map(|find| find.rewrite.clone()).collect::<Vec<_>>()))?;
    }
    style::print(&Report { searched: hottest.len(), finds }, args.json)?;
    Ok(ExitCode::SUCCESS)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Find { share, rewrite, rule } in &self.finds {
            writeln!(f, "{:6.3}%  {rewrite}", share * 100.0)?;
            rule.iter().try_for_each(|rule| writeln!(f, "         as a rule: {rule}"))?;
        }
        writeln!(
            f,
            "{} of the {} hottest sequences can be faster. Sequences overlap, so their shares do not add up.",
            self.finds.len(),
            self.searched
        )
    }
}

//! `superopt target` and `superopt stoke`: two searches for the cheapest form of one sequence.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use serde::Serialize;
use v32_opt::superopt::{self, Budget, Chains, Rewrite, Sequence};

use super::{DeadArgs, to_jsonl};
use crate::cli::style::{self, count};
use crate::{Error, Result, output};

#[derive(clap::Args)]
struct Common {
    /// Instructions separated by colons, such as "MOV R1,R0 : IMUL R1,2 : IADD R1,R0"
    sequence: Sequence,

    #[command(flatten)]
    dead: DeadArgs,

    /// Also writes what is found as a JSONL rule file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Prints one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct TargetArgs {
    #[command(flatten)]
    common: Common,

    /// The most sequences to span at one length
    #[arg(long, value_name = "N", default_value_t = Budget::default().0)]
    budget: u64,
}

#[derive(clap::Args)]
pub struct StokeArgs {
    #[command(flatten)]
    common: Common,

    /// Independent random walks, run in parallel
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=4096))]
    chains: u32,

    /// Steps in each walk
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    iterations: u64,

    /// Chooses the walks
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

#[derive(Serialize)]
struct Report {
    #[serde(skip)]
    target: Sequence,
    rewrite: Option<Rewrite>,
    /// The rewrite as a line of the rule table.
    rule: Option<String>,
    candidates: u64,
    undecided: u32,
    out_of_reach: Option<usize>,
}

impl Common {
    fn report(&self, search: impl FnOnce() -> superopt::Search) -> Result<ExitCode> {
        if self.sequence.instrs().is_empty() {
            return Err(Error::new("the sequence has no instructions"));
        }
        self.output.iter().try_for_each(|path| output::check_writable(path))?;
        let superopt::Search { best, candidates, undecided, out_of_reach } = search();
        self.output.iter().try_for_each(|path| output::write(path, to_jsonl(best.as_slice())))?;
        let (target, rule) = (self.sequence.clone(), best.as_ref().and_then(superopt::generalise));
        style::print(&Report { target, rewrite: best, rule, candidates, undecided, out_of_reach }, self.json)?;
        Ok(ExitCode::SUCCESS)
    }
}

pub fn target(TargetArgs { common, budget }: TargetArgs) -> Result<ExitCode> {
    common.report(|| superopt::search(&common.sequence, common.dead.registers(), Budget(budget)))
}

pub fn stoke(StokeArgs { common, chains, iterations, seed }: StokeArgs) -> Result<ExitCode> {
    let chains = Chains { count: chains, iterations, seed };
    common.report(|| superopt::stoke(&common.sequence, common.dead.registers(), chains))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "Target:       {}  ({})", self.target, self.target.cost())?;
        match &self.rewrite {
            Some(rewrite @ Rewrite { replacement, .. }) => {
                match replacement.instrs() {
                    [] => writeln!(f, "Replacement:  nothing, proved")?,
                    _ => writeln!(f, "Replacement:  {replacement}  ({}), proved", replacement.cost())?,
                }
                writeln!(f, "Saved:        cycles {}, words {}", rewrite.cycles_saved(), rewrite.words_saved())?;
            }
            None => writeln!(f, "Nothing cheaper was found.")?,
        }
        if let Some(rule) = &self.rule {
            writeln!(f, "As a rule:    {rule}")?;
        }
        writeln!(f, "Candidates:   {}", count(self.candidates))?;
        if self.undecided > 0 {
            writeln!(f, "Left out: {} that passed every test, but could not be proved.", self.undecided)?;
        }
        if let Some(length) = self.out_of_reach {
            writeln!(
                f,
                "Sequences of {length} or more instructions were not searched: try `stoke`, or raise --budget."
            )?;
        }
        Ok(())
    }
}

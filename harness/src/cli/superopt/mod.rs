//! `superopt`: searches for cheaper sequences, and proves or exports rules.

mod checkpoint;
mod enumerate;
mod harvest;
mod rules;
mod target;

use std::path::Path;
use std::process::ExitCode;

use v32_emu::isa::{Reg, RegSet};
use v32_opt::superopt::{Rewrite, parse_register};

use crate::{Result, output};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Prints the cheapest proved replacement for a sequence
    Target(target::TargetArgs),
    /// Finds every short sequence that has a cheaper form
    Enumerate(enumerate::Args),
    /// Searches at random, for sequences that are too long for `target`
    Stoke(target::StokeArgs),
    /// Plays programs, and searches the sequences that they run most
    Harvest(harvest::Args),
    /// Proves each rule of a file again (exit 0), or shows which ones fail (exit 1)
    Verify(rules::VerifyArgs),
    /// Writes rules as lines of the optimizer's table, or as SMT-LIB
    Export(rules::ExportArgs),
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Command::Target(args) => target::target(args),
            Command::Enumerate(args) => enumerate::run(args),
            Command::Stoke(args) => target::stoke(args),
            Command::Harvest(args) => harvest::run(args),
            Command::Verify(args) => rules::verify(args),
            Command::Export(args) => rules::export(args),
        }
    }
}

#[derive(clap::Args)]
struct DeadArgs {
    /// Registers that are not read afterwards, and so may hold anything
    #[arg(long, value_name = "R2,R3", value_delimiter = ',', value_parser = parse_register)]
    dead: Vec<Reg>,
}

impl DeadArgs {
    fn registers(&self) -> RegSet {
        self.dead.iter().copied().collect()
    }
}

fn to_jsonl(rewrites: &[Rewrite]) -> String {
    rewrites.iter().map(json_line).collect()
}

fn json_line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string") + "\n"
}

/// Writes to the file if there is one, else to standard output.
fn deliver(path: Option<&Path>, text: String) -> Result<ExitCode> {
    match path {
        Some(path) => output::write(path, text)?,
        None => output::print(text)?,
    }
    Ok(ExitCode::SUCCESS)
}

//! The command line of `v32opt-safe`. Each subcommand has a file, with its `Args` and its `run`.

mod manual;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::Result;

/// Makes a Vircon32 game faster, and checks on an emulator that it still does the same
#[derive(Parser)]
#[command(name = "v32opt-safe", version, args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(arg_required_else_help = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Prints a completion script for a shell
    Completions(manual::CompletionsArgs),
    /// Prints the manual page, in roff
    Man,
}

impl Command {
    fn run(self) -> Result<ExitCode> {
        match self {
            Command::Completions(args) => manual::completions(args),
            Command::Man => manual::man_page(),
        }
    }
}

/// Runs the command that the process was given. Bad input exits with 2.
pub fn main() -> ExitCode {
    Cli::parse().command.run().unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

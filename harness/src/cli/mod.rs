//! The command line of `v32opt-safe`. Each subcommand has a file, with its `Args` and its `run`.

mod args;
mod convert;
mod diff;
mod manual;
mod optimize;
mod profile;
mod reduce;
mod report;
mod run;
pub mod style;
mod superopt;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::Result;

/// Makes a Vircon32 game faster, and checks on an emulator that it still does the same
#[derive(Parser)]
#[command(name = "v32opt-safe", version, args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(arg_required_else_help = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    optimize: optimize::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Plays a program on the emulator
    Run(run::Args),
    /// Checks that two programs behave the same (exit 0) or shows where they part (exit 1)
    Diff(diff::Args),
    /// Measures what each tier and each pass gains
    Report(report::Args),
    /// Shrinks a program that the optimizer gets wrong, and the play that shows it
    Reduce(reduce::Args),
    /// Shows which functions and lines the cycles go to
    Profile(profile::Args),
    /// Turns assembly into a .vbin file
    Assemble(convert::AssembleArgs),
    /// Turns a .vbin or .v32 file into assembly that gives the same words
    Disassemble(convert::DisassembleArgs),
    /// Searches for the shortest form of a few instructions, and proves rewrite rules
    #[command(subcommand)]
    Superopt(superopt::Command),
    /// Prints a completion script for a shell
    Completions(manual::CompletionsArgs),
    /// Prints the manual page, in roff
    Man(manual::ManArgs),
}

impl Command {
    fn run(self) -> Result<ExitCode> {
        match self {
            Command::Run(args) => run::run(args),
            Command::Diff(args) => diff::run(args),
            Command::Report(args) => report::run(args),
            Command::Reduce(args) => reduce::run(args),
            Command::Profile(args) => profile::run(args),
            Command::Assemble(args) => convert::assemble(args),
            Command::Disassemble(args) => convert::disassemble(args),
            Command::Superopt(command) => command.run(),
            Command::Completions(args) => manual::completions(args),
            Command::Man(args) => manual::man_page(args),
        }
    }
}

/// Runs the command that the process was given. Bad input exits with 2.
pub fn main() -> ExitCode {
    // The search may meet one bug of the optimizer many times.
    let (report, once) = (std::panic::take_hook(), std::sync::Once::new());
    std::panic::set_hook(Box::new(move |panic| once.call_once(|| report(panic))));

    let Cli { command, optimize } = Cli::parse();
    command.map_or_else(|| optimize::run(optimize), Command::run).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

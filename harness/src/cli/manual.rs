//! `completions` and `man`: both are generated from the definition of the command line.

use std::process::ExitCode;

use clap::CommandFactory;

use super::Cli;
use crate::{Result, output};

#[derive(clap::Args)]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,
}

pub fn completions(args: CompletionsArgs) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "v32opt-safe", &mut script);
    output::print(script).map(|()| ExitCode::SUCCESS)
}

pub fn man_page() -> Result<ExitCode> {
    let mut page = Vec::new();
    clap_mangen::Man::new(Cli::command()).render(&mut page).expect("a vector grows");
    output::print(page).map(|()| ExitCode::SUCCESS)
}

//! `completions` and `man`: both are generated from the definitions of the command lines.

use std::process::ExitCode;

use clap::CommandFactory;

use crate::{Result, output, standalone};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Tool {
    #[default]
    V32optSafe,
    V32opt,
}

impl Tool {
    fn command(self) -> clap::Command {
        match self {
            Tool::V32optSafe => super::Cli::command(),
            Tool::V32opt => standalone::Cli::command(),
        }
    }
}

#[derive(clap::Args)]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,

    #[arg(value_enum, default_value_t)]
    tool: Tool,
}

pub fn completions(args: CompletionsArgs) -> Result<ExitCode> {
    let (mut command, mut script) = (args.tool.command(), Vec::new());
    let name = command.get_name().to_owned();
    clap_complete::generate(args.shell, &mut command, name, &mut script);
    output::print(script).map(|()| ExitCode::SUCCESS)
}

#[derive(clap::Args)]
pub struct ManArgs {
    #[arg(value_enum, default_value_t)]
    tool: Tool,
}

pub fn man_page(args: ManArgs) -> Result<ExitCode> {
    let mut page = Vec::new();
    clap_mangen::Man::new(args.tool.command()).render(&mut page).expect("a vector grows");
    output::print(page).map(|()| ExitCode::SUCCESS)
}

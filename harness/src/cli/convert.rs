//! `assemble` and `disassemble`.

use std::path::PathBuf;
use std::process::ExitCode;

use v32_emu::media::write_vbin;

use crate::source::{Format, Source};
use crate::{Error, Result, output};

#[derive(clap::Args)]
pub struct AssembleArgs {
    /// An assembly file
    program: PathBuf,

    /// The .vbin file to write [default: beside the input]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn assemble(args: AssembleArgs) -> Result<ExitCode> {
    if Format::of(&args.program) != Format::Assembly {
        return Err(Error::at(&args.program, "this is already assembled"));
    }
    let source = Source::load(&args.program)?;
    source.warnings().for_each(|warning| eprintln!("{warning}"));
    let path = args.output.unwrap_or_else(|| args.program.with_extension("vbin"));
    source.check_output(&path)?;
    output::write(&path, write_vbin(&source.words)).map(|()| ExitCode::SUCCESS)
}

#[derive(clap::Args)]
pub struct DisassembleArgs {
    /// A .vbin or .v32 file
    program: PathBuf,

    /// The assembly file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn disassemble(args: DisassembleArgs) -> Result<ExitCode> {
    let source = Source::load(&args.program)?;
    let text = v32_opt::image::disassemble(&source.words);
    match args.output {
        Some(path) => source.check_output(&path).and_then(|()| output::write(&path, text))?,
        None => output::print(text)?,
    }
    Ok(ExitCode::SUCCESS)
}

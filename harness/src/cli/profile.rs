//! `profile`: where the cycles go.

use std::path::PathBuf;
use std::process::ExitCode;

use super::args::{ConsoleArgs, PlayArgs};
use super::style;
use crate::c_lines::CLines;
use crate::map::Map;
use crate::profiler::{Summary, Trace};
use crate::progress::Progress;
use crate::table::Table;
use crate::{Result, output};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Order {
    /// Cycles in the function or line itself
    #[default]
    Own,
    /// With all that it calls
    Total,
}

#[derive(clap::Args)]
pub struct Args {
    /// A .asm, .vbin or .v32 file; lines are C lines if NAME.asm.debug from `compile -g` is beside it
    program: PathBuf,

    /// How many functions and lines to list
    #[arg(long, value_name = "N", default_value_t = 15)]
    top: usize,

    /// What to rank them by
    #[arg(long, value_enum, default_value_t)]
    sort: Order,

    /// How many frames count as the worst [default: one in a hundred]
    #[arg(long, value_name = "N")]
    worst: Option<std::num::NonZeroUsize>,

    /// Writes folded stacks, for flamegraph.pl, inferno or speedscope
    #[arg(long, value_name = "FILE")]
    folded: Option<PathBuf>,

    /// Writes those of the worst frames alone
    #[arg(long, value_name = "FILE")]
    folded_worst: Option<PathBuf>,

    /// Prints one JSON object, with every function and line
    #[arg(long)]
    json: bool,

    /// Shows no progress
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    plays: PlayArgs,

    #[command(flatten)]
    console: ConsoleArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (loaded, book) = (args.console.load(&args.program)?, args.plays.playbook()?.gameplay());
    let outputs = || [args.folded.as_deref(), args.folded_worst.as_deref()].into_iter().flatten();
    outputs().try_for_each(|path| loaded.check_output(path, &args.plays))?;
    output::check_distinct(outputs())?;
    let program = loaded.source.program();
    let c_lines = CLines::beside(program)?;

    let progress = Progress::new(!args.quiet);
    progress.show("playing");
    let trace = Trace::record(&loaded.game, &book, args.worst.map(usize::from));
    let summary = Summary::new(&trace, &book, &Map::new(program), &c_lines);
    progress.clear();

    let stacks = [(&args.folded, &summary.whole), (&args.folded_worst, &summary.worst)];
    output::write_all(
        stacks.map(|(path, part)| Some((path.as_deref()?, std::io::Cursor::new(part.folded())))).into_iter().flatten(),
    )?;
    output::print(match args.json {
        true => style::json(&summary),
        false => summary
            .tables(args.top, args.sort == Order::Total)
            .iter()
            .map(Table::to_text)
            .collect::<Vec<_>>()
            .join("\n"),
    })?;
    Ok(ExitCode::SUCCESS)
}

//! The main command, which has no name.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use v32_opt::Level;

use super::args::{ConsoleArgs, ExploreArgs, PlayArgs};
use super::{report, style};
use crate::coverage::Code;
use crate::flags::OptimizerFlags;
use crate::play::Playbook;
use crate::progress::Progress;
use crate::report::{Bench, Searched};
use crate::safe::{self, Files, Job, Summary};
use crate::{Error, Result, output};

const PLAYS_NOTICE: &str =
    "# Builds make the plays random-N and NAME.N anew, and keep those that you add under other names.\n";

#[derive(clap::Args)]
pub struct Args {
    /// The game to optimize: a .asm, .vbin or .v32 file
    #[arg(required = true)]
    program: Option<PathBuf>,

    /// Where to write it; the profile and the plays are saved beside it [default: NAMEOpt, beside the input]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Also writes a page with charts, screens and code, which shows the gain
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Prints the summary as one JSON object
    #[arg(long)]
    json: bool,

    /// Prints neither progress nor a summary
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    plays: PlayArgs,

    #[command(flatten)]
    explore: ExploreArgs,

    /// Ignores the plays that the last build saved
    #[arg(long, help_heading = "Play")]
    fresh: bool,

    #[command(flatten)]
    console: ConsoleArgs,

    #[command(flatten)]
    flags: OptimizerFlags,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let loaded = args.console.load(args.program.as_ref().expect("it is required without a subcommand"))?;
    let source = &loaded.source;
    if !args.quiet {
        source.warnings().for_each(|warning| eprintln!("{warning}"));
        args.flags.notices().for_each(|notice| eprintln!("note: {notice}"));
    }
    let given = args.plays.inputs.is_some().then(|| args.plays.playbook()).transpose()?;

    let path = args.output.clone().unwrap_or_else(|| source.default_output());
    loaded.check_output(&path, &args.plays)?;
    source.check_program_output(&path)?;
    let beside = |extension| (path.is_file() || !path.exists()).then(|| path.with_added_extension(extension));
    let is_given = |saved: &Path| args.plays.inputs.iter().any(|given| output::refuse_overwrite(given, saved).is_err());
    let (profile_path, plays_path) = (beside("profile"), beside("plays").filter(|saved| !is_given(saved)));
    let others = || [&profile_path, &plays_path, &args.html].into_iter().filter_map(Option::as_deref);
    others().try_for_each(|path| loaded.check_output(path, &args.plays))?;
    output::check_distinct(others().chain([&*path]))?;
    let for_page = args.html.as_ref().map(|_| Ok::<_, Error>((args.plays.playbook()?, report::extras(&loaded)?)));
    let for_page = for_page.transpose()?;
    let earlier = plays_path.as_deref().filter(|path| !args.fresh && path.exists()).map(Playbook::load).transpose();
    let earlier =
        earlier.map_err(|error| Error::new(format!("{error}\nDelete the file, or replace it with --fresh.")))?;

    let (start, progress) = (Instant::now(), Progress::new(!args.quiet));
    let (program, game) = (source.program(), &loaded.game);
    let code = Code::new(program);
    let settings = args.explore.settings(&args.plays, given);
    let book = safe::gather_plays(game, &code, settings, earlier, &progress);
    let job = Job { program, code: &code, game, book: &book, progress: &progress };
    let build = job.build(args.flags.options(Level::O3), v32_opt::optimize);
    let searched = Searched { job: &job, build: build.as_ref(), time: start.elapsed() };
    let page = for_page
        .filter(|_| build.is_ok())
        .map(|(book, extras)| Bench { source, game, book: &book, progress: &progress }.page(searched, &extras));
    progress.clear();
    let build = build.map_err(|fault| format!("even with every pass off: {}", fault.description));
    let (build, page) = match build.and_then(|build| Ok((build, page.transpose()?))) {
        Ok(made) => made,
        Err(cause) => {
            eprintln!("error: nothing was written, since {cause}");
            return Ok(ExitCode::FAILURE);
        }
    };

    let contents = [
        (profile_path.as_deref(), build.profile.to_text(&source.words).into_bytes()),
        (plays_path.as_deref(), format!("{PLAYS_NOTICE}{book}").into_bytes()),
        (args.html.as_deref(), page.unwrap_or_default().into_bytes()),
        (Some(&*path), source.render(&build.solution.outcome.program, &path)?),
    ];
    output::write_all(contents.iter().filter_map(|(path, bytes)| Some(((*path)?, &bytes[..]))))?;

    if args.json || !args.quiet {
        let (profile, plays, assets) = (profile_path.as_deref(), plays_path.as_deref(), loaded.assets.to_string());
        let files = Files { input: &source.path, output: &path, profile, plays, assets };
        style::print(&Summary::new(&job, &build, files), args.json)?;
    }
    Ok(ExitCode::SUCCESS)
}

//! `report`: what each tier and each pass gains.

use std::path::PathBuf;
use std::process::ExitCode;

use v32_opt::Pass;

use super::args::{ConsoleArgs, ExploreArgs, Loaded, PlayArgs};
use super::style;
use crate::c_lines::CLines;
use crate::progress::Progress;
use crate::report::{Bench, Chapter, Configuration, Extras, Measured, Report};
use crate::table::Table;
use crate::{Error, Result, output};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Table,
    Markdown,
    Csv,
    Json,
    /// One page, with charts, screens and code
    Html,
}

#[derive(clap::Args)]
pub struct Args {
    /// .asm, .vbin or .v32 files
    #[arg(required = true, value_name = "PROGRAM")]
    programs: Vec<PathBuf>,

    /// Which of O0, O1, O2, O3, Os and searched (the main command's output) to measure [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true)]
    #[arg(value_parser = Configuration::parse_tier)]
    tiers: Vec<Configuration>,

    /// Also measures each pass alone and each pass left out
    #[arg(long)]
    passes: bool,

    /// Adds a row for another optimizer's output; {} stands for each program's name
    #[arg(long, value_name = "FILE")]
    against: Vec<PathBuf>,

    #[arg(long, value_enum, default_value_t, default_value_if("json", "true", "json"))]
    format: Format,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Writes the report to a file instead of printing it
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Shows no progress
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    plays: PlayArgs,

    #[command(flatten)]
    explore: ExploreArgs,

    #[command(flatten)]
    console: ConsoleArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (configurations, book) = (args.configurations(), args.plays.playbook()?);
    if configurations.contains(&Configuration::Searched) && args.explore.settings(&args.plays, None).includes(&book) {
        return Err(Error::new("--inputs holds plays that the build learns from; give another --seed"));
    }
    let programs = args.programs.iter().map(|path| args.load(path, &configurations)).collect::<Result<Vec<_>>>()?;

    let progress = Progress::new(!args.quiet);
    let measured = programs.into_iter().map(|(Loaded { source, game, .. }, extras)| {
        let bench = Bench { source: &source, game: &game, book: &book, progress: &progress };
        args.measure(&bench, &configurations, extras.as_ref())
    });
    let (measured, chapters): (Vec<_>, Vec<_>) = measured.unzip();
    let report = Report::new(measured);
    progress.clear();

    let tables = |render: fn(&Table) -> String| report.tables().iter().map(render).collect::<Vec<_>>().join("\n");
    let bytes = match args.format {
        Format::Table => tables(Table::to_text).into_bytes(),
        Format::Markdown => tables(Table::to_markdown).into_bytes(),
        Format::Csv => report.to_csv(),
        Format::Html => report.to_html(&chapters.into_iter().flatten().collect::<Vec<_>>()).into_bytes(),
        Format::Json => style::json(&report).into_bytes(),
    };
    match &args.output {
        Some(path) => output::write(path, bytes)?,
        None => output::print(bytes)?,
    }
    Ok(ExitCode::SUCCESS)
}

pub fn extras(loaded: &Loaded) -> Result<Extras> {
    Ok(Extras { c_lines: CLines::beside(loaded.source.program())?, textures: loaded.textures()? })
}

impl Args {
    /// The tiers in their usual order, with those that the passes or the page need; then the rest.
    fn configurations(&self) -> Vec<Configuration> {
        let home = |&pass| Configuration::Tier(Configuration::home(pass));
        let is_home = |tier: &Configuration| self.passes && Pass::ALL.iter().map(home).any(|home| home == *tier);
        let is_shown = |tier: &Configuration| self.format == Format::Html && *tier == Configuration::Searched;
        let is_asked = |tier: &Configuration| self.tiers.is_empty() || self.tiers.contains(tier);
        let tiers = Configuration::TIERS.into_iter().filter(|tier| is_asked(tier) || is_home(tier) || is_shown(tier));
        let others = self.against.iter().cloned().map(Configuration::Against);
        tiers.chain(others).chain(Configuration::of_passes().filter(|_| self.passes)).collect()
    }

    /// Finds whatever is wrong with the files before the long work starts.
    fn load(&self, path: &std::path::Path, configurations: &[Configuration]) -> Result<(Loaded, Option<Extras>)> {
        let loaded = self.console.load(path)?;
        if self.programs.len() > 1 && self.against.iter().any(|file| !file.to_string_lossy().contains("{}")) {
            return Err(Error::new("with several programs, --against needs {} for each one's name: other/{}.asm"));
        }
        for file in configurations.iter().filter_map(|configuration| configuration.file(path)) {
            std::fs::File::open(&file).map_err(|error| Error::at(&file, format!("cannot read: {error}")))?;
            self.output.iter().try_for_each(|output| output::refuse_overwrite(&file, output))?;
        }
        self.output.iter().try_for_each(|output| loaded.check_output(output, &self.plays))?;
        let extras = (self.format == Format::Html).then(|| extras(&loaded)).transpose()?;
        Ok((loaded, extras))
    }

    fn measure(&self, bench: &Bench, wanted: &[Configuration], extras: Option<&Extras>) -> (Measured, Option<Chapter>) {
        if !wanted.contains(&Configuration::Searched) {
            return (bench.measure(wanted, None), None);
        }
        bench.search(self.explore.settings(&self.plays, None), |searched| {
            let measured = bench.measure(wanted, Some(searched));
            let chapter = extras.map(|extras| Chapter::new(bench, searched, &measured, extras));
            (measured, chapter)
        })
    }
}

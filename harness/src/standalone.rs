//! The `v32opt` command: the optimizer without play, as a drop-in for the existing tool of that name.
//!
//! Like that tool, it is silent unless asked, optimizes nothing without a level, and exits with 1 on any error.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{ArgAction, Parser};
use tabled::settings::{Padding, Style};
use v32_opt::asm::Program;
use v32_opt::{Exclusion, Level, Options, Outcome, Pass, Profile, Treatment, dot};

use crate::flags::{OptimizerFlags, level_flag};
use crate::source::Source;
use crate::{Error, Result, input, output};

const MAX_PROFILE_BYTES: u64 = 1 << 30;

/// Optimizes Vircon32 assembly. To have the result checked on an emulator as well, use v32opt-safe
#[derive(Parser)]
#[command(name = "v32opt", version, args_override_self = true)]
pub struct Cli {
    /// The program: .asm, .vbin or .v32
    #[arg(required_unless_present = "list_passes")]
    input: Option<PathBuf>,

    /// The file to write, as with -o
    #[arg(value_name = "OUTPUT", conflicts_with = "output")]
    positional_output: Option<PathBuf>,

    /// The file to write [default: gameOpt.asm for game.asm]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Prints the rewrites of each pass in each round, and the functions that were not lifted
    #[arg(short, long)]
    verbose: bool,

    /// Prints a pass:count line for each pass that fired, and total:N
    #[arg(short = 't')]
    totals: bool,

    /// Writes the flow graph of the result for Graphviz
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,

    /// Draws only the function with this label
    #[arg(long, value_name = "LABEL", requires = "dot")]
    dot_function: Option<String>,

    /// Prints the code as this pass leaves it
    #[arg(long, value_name = "PASS", value_parser = crate::flags::parse_pass)]
    print_after: Option<Pass>,

    /// Favours the code that ran most, by a profile that v32opt-safe wrote
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,

    /// Prints the table of passes
    #[arg(long)]
    list_passes: bool,

    #[command(flatten)]
    optimizer: OptimizerFlags,

    #[command(flatten)]
    foreign: ForeignFlags,
}

/// Options of the other tool that its users' scripts may hold.
#[derive(clap::Args)]
struct ForeignFlags {
    #[arg(short = 'L', long, hide = true, value_parser = ["c", "lua"], ignore_case = true)]
    langmode: Option<String>,
    #[arg(long, hide = true, value_parser = ["auto", "stock", "callee-save", "caller-save"])]
    abi: Option<String>,
    #[arg(long, hide = true, alias = "check-vars")]
    check_src: bool,
    /// `-g` keeps the source markers, as is done anyway.
    #[arg(short = 'g', hide = true, action = ArgAction::SetTrue)]
    keep_markers: bool,
    /// `-g0` reads as `-g -0`, and drops them.
    #[arg(short = '0', hide = true, requires = "keep_markers")]
    drop_markers: bool,
}

impl ForeignFlags {
    fn notices(&self) -> impl Iterator<Item = &'static str> {
        let notices = [
            (self.langmode.is_some(), "-L is not needed: C, Lua and hand-written code are analysed alike"),
            (self.abi.is_some(), "--abi is ignored: what each function does to registers is computed"),
            (self.check_src, "--check-src and --check-vars are ignored: markers that would be false are dropped"),
        ];
        notices.into_iter().filter_map(|(given, notice)| given.then_some(notice))
    }
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => {
            return if error.print().is_err() || error.use_stderr() { ExitCode::FAILURE } else { ExitCode::SUCCESS };
        }
    };
    let result = match cli.input.as_deref().filter(|_| !cli.list_passes) {
        Some(input) => cli.optimize(input),
        None => output::print(pass_table()),
    };
    result.map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

impl Cli {
    fn optimize(&self, input: &Path) -> Result<()> {
        let source = Source::load(input)?;
        let path = self.output.clone().or(self.positional_output.clone()).unwrap_or_else(|| source.default_output());
        self.check_outputs(&source, &path)?;
        let options = self.options(&source)?;
        source.warnings().for_each(|warning| eprintln!("{warning}"));
        let notices = self.optimizer.notices().chain(self.foreign.notices().map(|notice| notice as &str));
        notices
            .map(String::from)
            .chain(unknown_labels(source.program(), &options))
            .for_each(|notice| eprintln!("note: {notice}"));

        let outcome = v32_opt::optimize(source.program(), &options);
        outcome.notice.iter().for_each(|notice| eprintln!("note: {notice}"));
        let graph = self.dot.as_deref().map(|file| Ok::<_, Error>((file, self.graph(&outcome.program)?.into_bytes())));
        let files = [Some((path.as_path(), source.render(&outcome.program, &path)?)), graph.transpose()?];
        output::write_all(files.iter().flatten().map(|(path, bytes)| (*path, bytes.as_slice())))?;

        let verbose = self.verbose.then(|| account(source.program(), &outcome));
        let totals = self.totals.then(|| totals(&outcome));
        output::print([outcome.dump, verbose, totals].into_iter().flatten().collect::<String>())
    }

    fn check_outputs(&self, source: &Source, program: &Path) -> Result<()> {
        source.check_program_output(program)?;
        if let Some(graph) = &self.dot {
            source.check_output(graph)?;
            if std::path::absolute(graph).ok() == std::path::absolute(program).ok() {
                return Err(Error::at(graph, "the graph and the program cannot go to the same file"));
            }
        }
        let mut outputs = self.dot.as_deref().into_iter().chain([program]);
        outputs.try_for_each(|path| self.profile.iter().try_for_each(|profile| output::refuse_overwrite(profile, path)))
    }

    fn options(&self, source: &Source) -> Result<Options> {
        let mut options = self.optimizer.options(Level::O0);
        options.print_after = self.print_after;
        options.strip_source_markers |= self.foreign.drop_markers;
        if let Some(path) = &self.profile {
            let bytes = input::read(path, MAX_PROFILE_BYTES)?;
            let profile = Profile::parse(&String::from_utf8_lossy(&bytes), &source.words);
            options.profile = Some(Arc::new(profile.map_err(|error| Error::at(path, error))?));
        }
        match self.print_after.filter(|&pass| !options.passes.contains(pass)) {
            Some(pass) => Err(Error::new(format!("--print-after names {0}, which is off: add -f{0}", pass.name()))),
            None => Ok(options),
        }
    }

    fn graph(&self, program: &Program) -> Result<String> {
        let Some(name) = &self.dot_function else { return Ok(dot::program(program)) };
        dot::function(program, name).ok_or_else(|| {
            Error::new(format!("the result has no function `{name}`; if it was inlined, add -finline-exclude={name}"))
        })
    }
}

/// A notice for each function that the options name and the program lacks.
fn unknown_labels<'a>(program: &'a Program, options: &'a Options) -> impl Iterator<Item = String> {
    let excluded = options.exclusions.iter().filter_map(|exclusion| match exclusion {
        Exclusion::Function(name) | Exclusion::PassIn(_, name) => Some(name),
        Exclusion::CallSite(_) => None,
    });
    let names = excluded.chain(options.repairs.iter().map(|repair| &repair.function));
    names.filter(|name| *name != v32_opt::ENTRY_NAME && program.labels.find(name).is_none()).map(|name| {
        let hint = Some(format!("__function_{name}")).filter(|label| program.labels.find(label).is_some());
        format!(
            "the program has no label `{name}`{}",
            hint.map_or(String::new(), |label| format!("; did you mean `{label}`?"))
        )
    })
}

fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let table = tabled::builder::Builder::from_iter(rows)
        .build()
        .with(Style::empty())
        .with(Padding::new(0, 2, 0, 0))
        .to_string();
    table.lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

fn pass_table() -> String {
    let row = |pass: &Pass| {
        let levels: Vec<_> = pass.levels().iter().copied().map(level_flag).collect();
        vec![pass.name().into(), levels.join(" "), pass.description().into()]
    };
    table([["pass", "on at", "what it does"].map(String::from).to_vec()].into_iter().chain(Pass::ALL.iter().map(row)))
}

/// Each pass that fired, with its count in each round.
fn fired(outcome: &Outcome) -> impl Iterator<Item = (Pass, Vec<u64>)> {
    let counts =
        Pass::ALL.iter().map(|&pass| (pass, outcome.rounds.iter().map(|round| round.get(pass)).collect::<Vec<_>>()));
    counts.filter(|(_, counts)| counts.iter().any(|&count| count > 0))
}

fn totals(outcome: &Outcome) -> String {
    let lines = fired(outcome).map(|(pass, counts)| format!("{}:{}\n", pass.name(), counts.iter().sum::<u64>()));
    lines.collect::<String>() + &format!("total:{}\n", outcome.rounds.iter().map(|round| round.total()).sum::<u64>())
}

fn account(input: &Program, outcome: &Outcome) -> String {
    let row = |name: &str, counts: Vec<u64>| {
        let total = counts.iter().sum();
        [name.to_owned()].into_iter().chain(counts.into_iter().chain([total]).map(|count| count.to_string())).collect()
    };
    let rounds = (1..=outcome.rounds.len()).map(|round| format!("round {round}"));
    let header = ["pass".into()].into_iter().chain(rounds).chain(["total".into()]).collect();
    let sums = row("total", outcome.rounds.iter().map(|round| round.total()).collect());
    let mut text =
        table([header].into_iter().chain(fired(outcome).map(|(pass, counts)| row(pass.name(), counts))).chain([sums]));
    let mut line = |line: String| writeln!(text, "{line}").expect("a string takes any text");
    if outcome.functions.iter().any(|function| !matches!(function.treatment, Treatment::Kept(_))) {
        for function in &outcome.functions {
            if let Treatment::Kept(reason) = &function.treatment {
                line(format!("not lifted: {} {reason}", function.name));
            }
        }
    }
    line(format!("code words: {} -> {}", input.code_words(), outcome.program.code_words()));
    text
}

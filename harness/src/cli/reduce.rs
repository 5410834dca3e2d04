//! `reduce`: a small program and play on which the optimizer still fails, and the commands that show it.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use v32_opt::{Level, Options, asm};

use super::args::{ConsoleArgs, Loaded, PlayArgs};
use super::style::count;
use crate::flags::{self, OptimizerFlags};
use crate::fuzz::{Failure, Oracle, Trial, on_one_thread};
use crate::play::Playbook;
use crate::reduce::Reducer;
use crate::{Error, Result, output};

#[derive(clap::Args)]
pub struct Args {
    /// The program: a .asm, .vbin or .v32 file
    program: PathBuf,

    /// The reduced assembly; its play and profile go beside it [default: gameReduced.asm]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    plays: PlayArgs,

    #[command(flatten)]
    console: ConsoleArgs,

    #[command(flatten)]
    flags: OptimizerFlags,
}

struct Files {
    program: PathBuf,
    play: PathBuf,
    profile: PathBuf,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (loaded, book) = (args.console.load(&args.program)?, args.plays.playbook()?);
    let program = args.output.clone().unwrap_or_else(|| with_suffix(&args.program, "Reduced"));
    if !program.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("asm")) {
        return Err(Error::at(&program, "the reduced program is assembly, so its name must end in .asm"));
    }
    let files = Files { play: program.with_extension("play"), profile: program.with_extension("profile"), program };
    for path in [&files.program, &files.play, &files.profile] {
        loaded.check_output(path, &args.plays)?;
    }
    let trial = Trial {
        program: loaded.source.program().clone(),
        options: Options { verify: true, ..args.flags.options(Level::O3) },
        profiled: false,
        plays: Vec::new(),
        game: loaded.game.clone(),
    };
    on_one_thread(|| {
        let mut oracle = Oracle::default();
        let Some((trial, failure)) = first_failure(&mut oracle, trial, &book) else {
            output::print(format!("Nothing to reduce: the same for {} frames.\n", count(book.frames())))?;
            return Ok(ExitCode::FAILURE);
        };
        output::print(format!("Found: {failure}.\n"))?;
        let reducer = Reducer::new(&mut oracle, trial, failure);
        if !reducer.is_well_behaved() {
            output::print("The program depends on stale stack words or its own addresses, which may be the cause.\n")?;
        }
        let (trial, failure) = reducer.reduce();
        write(&mut oracle, &trial, &files)?;
        output::print(summary(&loaded, &trial, &failure, &files))?;
        Ok(ExitCode::SUCCESS)
    })
}

/// Tries each play, without a profile and then with its own.
fn first_failure(oracle: &mut Oracle, mut trial: Trial, book: &Playbook) -> Option<(Trial, Failure)> {
    for index in 0..book.plays.len() {
        trial.plays = vec![book.from_power_on(index)];
        let records = oracle.record(&trial, u64::MAX);
        for profiled in [false, true] {
            trial.profiled = profiled;
            if let Err(failure) = oracle.judge_against(&trial, &records) {
                return Some((trial, failure));
            }
        }
    }
    None
}

fn write(oracle: &mut Oracle, trial: &Trial, files: &Files) -> Result<()> {
    let book = Playbook { made_for: None, plays: trial.plays.clone() };
    let mut texts = vec![(&files.program, trial.program.to_string()), (&files.play, book.to_string())];
    if let Some(profile) = trial.full_options(&oracle.record(trial, u64::MAX)).profile {
        texts.push((&files.profile, profile.to_text(&asm::assemble(&trial.program))));
    }
    output::write_all(texts.iter().map(|(path, text)| (path.as_path(), text.as_bytes())))
}

fn summary(loaded: &Loaded, trial: &Trial, failure: &Failure, files: &Files) -> String {
    let optimized = with_suffix(&files.program, "Opt");
    let profile = trial.profiled.then_some(files.profile.as_path());
    let optimize = flags::command_line(&files.program, &optimized, &trial.options, profile) + " --verify-passes";
    let quote = |path: &Path| shell_escape::escape(path.to_string_lossy()).into_owned();
    let rom = loaded.assets.path().map(|path| format!(" --rom {}", quote(path))).unwrap_or_default();
    let [program, optimized, play] = [&files.program, &optimized, &files.play].map(|path| quote(path));
    let commands = match failure {
        Failure::Panic(_) => optimize,
        Failure::Unprintable(_) => format!("{optimize}\n  v32opt-safe assemble {optimized}"),
        Failure::Event { .. } => format!("{optimize}\n  v32opt-safe diff {program} {optimized} --inputs {play}{rom}"),
        // No event differs, so only this command sees it.
        Failure::Memory { .. } => {
            let words = flags::arguments(&trial.options).join(" ");
            format!("v32opt-safe reduce {program} {words} --inputs {play}{rom}")
        }
    };
    let [before, after] =
        [loaded.source.program(), &trial.program].map(|program| count(program.statements.len() as u64));
    let frames = count(trial.plays[0].frames());
    format!(
        "Reduced {before} lines to {after}, with a play of length {frames}: {failure}.\nTo reproduce it:\n  {commands}\n"
    )
}

/// `gameOpt.asm` for `game.v32` and `Opt`.
fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("{suffix}.asm"));
    path.with_file_name(name)
}

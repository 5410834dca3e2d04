//! The files of `corpus/hazards` and `corpus/regressions`: short programs whose header says what they do.

use clap::Parser;
use v32_emu::isa::Port;
use v32_emu::{End, Event};
use v32_opt::asm::{self, Program};
use v32_opt::{Level, Options, Pass, PassSet};

use super::{Failure, Oracle, Record, Trial};
use crate::flags::{self, OptimizerFlags};

pub struct Trap {
    program: Program,
    /// The `expect:` and `end:` lines.
    promise: [String; 2],
    /// The options of the `flags:` line, with which the program once failed.
    options: Option<Options>,
}

#[derive(Parser)]
#[command(no_binary_name = true)]
struct FlagsLine {
    #[command(flatten)]
    flags: OptimizerFlags,
}

impl Trap {
    /// The file for a failed trial. Its `traps:` line holds the symptom, until the cause is known.
    pub fn text(trial: &Trial, record: &Record, failure: &Failure) -> String {
        let symptom = failure.to_string().replace('\n', "\n;   ");
        let profile = if trial.profiled { ", with a profile" } else { "" };
        let ([expect, end], flags) = (behaviour(record), flags::arguments(&trial.options).join(" "));
        format!("; traps: {symptom}{profile}\n; expect: {expect}\n; end: {end}\n; flags: {flags}\n{}", trial.program)
    }

    pub fn parse(text: &str) -> Result<Trap, String> {
        let field =
            |name: &str| text.lines().find_map(|line| line.strip_prefix("; ")?.strip_prefix(name)).map(str::trim);
        let required = |name| field(name).map(str::to_owned).ok_or(format!("the header has no `{name}` line"));
        let flags = field("flags:").map(|line| FlagsLine::try_parse_from(line.split_whitespace())).transpose();
        Ok(Trap {
            program: asm::parse(text).map_err(|error| error.to_string())?,
            promise: [required("expect:")?, required("end:")?],
            options: flags.map_err(|error| error.to_string())?.map(|line| line.flags.options(Level::O0)),
        })
    }

    /// Checks the header against a run. Then judges every level, each pass alone, `-O3` without each pass and the
    /// file's own flags, all with and without a profile.
    pub fn check(&self, oracle: &mut Oracle) -> Result<(), String> {
        let mut trial = Trial::of_short_program(self.program.clone(), Options::default(), false);
        if self.options.is_none() {
            // Only a generated program is valid whatever the RNG holds.
            trial.plays.truncate(1);
        }
        let records = oracle.record(&trial, u64::MAX);
        if behaviour(&records[0]) != self.promise {
            return Err(format!(
                "the header says {:?}, and the program does {:?}",
                self.promise,
                behaviour(&records[0])
            ));
        }
        let levels = [Level::O0, Level::O1, Level::O2, Level::O3, Level::Os].map(Options::at);
        let alone_and_without = Pass::ALL.iter().flat_map(|&pass| {
            let mut without = Options::at(Level::O3);
            without.passes.set(pass, false);
            [Options { passes: PassSet::from_iter([pass]), ..Options::default() }, without]
        });
        for options in self.options.clone().into_iter().chain(levels).chain(alone_and_without) {
            trial.options = Options { verify: true, ..options };
            for (profiled, note) in [(false, ""), (true, " and a profile")] {
                trial.profiled = profiled;
                if let Err(failure) = oracle.judge_against(&trial, &records) {
                    return Err(format!("with {}{note}, {failure}", flags::arguments(&trial.options).join(" ")));
                }
            }
        }
        Ok(())
    }
}

fn behaviour(record: &Record) -> [String; 2] {
    let color = |event: &Event| match *event {
        Event::Write(Port::GPU_CLEAR_COLOR, value) => Some(format!("{value:08X}")),
        _ => None,
    };
    let end = match record.end {
        Some(End::Halt) => "halt".into(),
        Some(End::Fault(error)) => format!("error {}", error.code()),
        None => "none".into(),
    };
    [record.events.iter().filter_map(color).collect::<Vec<_>>().join(" "), end]
}

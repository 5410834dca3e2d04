//! `run`: one play on the console, with no second program.

use std::fmt;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde::Serialize;
use v32_emu::End;
use v32_emu::devices::{SCREEN_HEIGHT, SCREEN_WIDTH};
use v32_emu::screen::Screen;

use super::args::{ConsoleArgs, PlayArgs};
use super::style::{self, count};
use crate::game::Watcher;
use crate::map::Map;
use crate::play::Playbook;
use crate::sanitize::{self, GameBug};
use crate::shadow::Listing;
use crate::trace::Trace;
use crate::{Error, Result, game, output, picture};

#[derive(clap::Args)]
pub struct Args {
    /// A .asm, .vbin or .v32 file
    program: PathBuf,

    /// Writes every event to this file, one a line
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,

    /// Writes the screen after the last frame as a PNG file
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,

    /// Writes the machine code that the JIT made, for a disassembler
    #[arg(long, value_name = "FILE")]
    dump_jit: Option<PathBuf>,

    /// Also looks for the program's own bugs, such as an uninitialised local or an index that leaves its array
    #[arg(long)]
    sanitize: bool,

    /// Prints one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    plays: PlayArgs,

    #[command(flatten)]
    console: ConsoleArgs,
}

#[derive(Default, Serialize)]
struct Report {
    frames: u64,
    cycles: u64,
    /// `running`, `halt` or `error`.
    end: &'static str,
    error: Option<Failure>,
    dropped_frames: u64,
    worst_frame: u64,
    assets: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    bugs: Option<Vec<GameBug>>,
}

#[derive(Serialize)]
struct Failure {
    code: u32,
    cause: String,
    place: String,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let loaded = args.console.load(&args.program)?;
    let book = args.plays.playbook()?;
    let outputs = || [&args.trace, &args.screenshot, &args.dump_jit].into_iter().filter_map(Option::as_deref);
    outputs().try_for_each(|path| loaded.check_output(path, &args.plays))?;
    output::check_distinct(outputs())?;
    let screen = args.screenshot.as_ref().map(|_| loaded.textures().map(Screen::new)).transpose()?;
    let trace_path = args.trace.as_deref().unwrap_or(Path::new(""));
    let mut trace = args.trace.as_deref().map(Trace::new).transpose().map_err(output::unwritable(trace_path))?;

    let play = book.from_power_on(book.last_plays().next().expect("a playbook is not empty"));
    let mut console = loaded.game.console();
    loaded.game.begin(&mut console, &play, None);
    let mut report = Report { end: "running", assets: loaded.assets.to_string(), ..Report::default() };
    let (mut watcher, mut work) = (Watcher { events: trace.is_some().then(Vec::new), screen, last_address: 0 }, 0);
    for pads in play.inputs() {
        let frame = game::run_frame(&mut console, pads, &mut watcher);
        if let (Some(trace), Some(events)) = (&mut trace, &mut watcher.events) {
            trace.add(events).map_err(output::unwritable(trace_path))?;
            events.clear();
        }
        report.frames += 1;
        report.cycles += u64::from(frame.cycles);
        work += u64::from(frame.cycles);
        report.worst_frame = report.worst_frame.max(work);
        match frame.end {
            None if frame.waited => work = 0,
            None => report.dropped_frames += 1,
            Some(End::Halt) => report.end = "halt",
            Some(End::Fault(error)) => {
                let place = Map::new(loaded.source.program()).describe(watcher.last_address);
                (report.end, report.error) =
                    ("error", Some(Failure { code: error.code(), cause: error.to_string(), place }));
            }
        }
        if frame.end.is_some() {
            break;
        }
    }

    if args.sanitize {
        let (listing, book) =
            (Listing::new(loaded.source.program(), false), Playbook { made_for: None, plays: vec![play] });
        let found = sanitize::sanitize(&listing, &loaded.game, &book, u64::MAX);
        report.bugs = Some(sanitize::describe(&listing, &book, &found, &[]));
    }

    let mut files: Vec<(&Path, Box<dyn Read>)> = Vec::new();
    if let Some(trace) = trace {
        files.push((trace_path, Box::new(trace.finish().map_err(output::unwritable(trace_path))?)));
    }
    if let (Some(path), Some(screen)) = (&args.screenshot, &mut watcher.screen) {
        files.push((path, Box::new(Cursor::new(picture::png(SCREEN_WIDTH, SCREEN_HEIGHT, screen.rgba())))));
    }
    if let Some(path) = &args.dump_jit {
        let code = console.machine.generated_code();
        if code.is_empty() {
            return Err(Error::at(path, "there is no machine code to write, since the interpreter ran this play"));
        }
        files.push((path, Box::new(Cursor::new(code))));
    }
    output::write_all(files)?;
    style::print(&report, args.json).map(|()| ExitCode::SUCCESS)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let rows = [
            ("frames", self.frames),
            ("cycles", self.cycles),
            ("mean frame", self.cycles / self.frames.max(1)),
            ("worst frame", self.worst_frame),
            ("dropped frames", self.dropped_frames),
        ];
        f.write_str(&style::table(rows.map(|(name, figure)| [name.to_owned(), count(figure)])))?;
        match (&self.error, self.end) {
            (Some(Failure { code, cause, place }), _) => {
                writeln!(f, "Ended with hardware error {code} ({cause}) at {place}.")?
            }
            (None, "halt") => writeln!(f, "Ended with HLT.")?,
            (None, _) => writeln!(f, "Still running.")?,
        }
        writeln!(f, "Assets: {}", self.assets)?;
        match self.bugs.as_deref() {
            None => Ok(()),
            Some([]) => writeln!(f, "No bug showed in this play."),
            Some(bugs) => bugs.iter().try_for_each(|bug| writeln!(f, "\n{bug}")),
        }
    }
}

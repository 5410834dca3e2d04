//! `diff`: whether two programs behave the same, and what each costs.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use serde::Serialize;
use v32_emu::devices::{SCREEN_HEIGHT, SCREEN_WIDTH};
use v32_emu::screen::Screen;

use super::args::{ConsoleArgs, PlayArgs};
use super::style::{self, count, gain_row};
use crate::map::Map;
use crate::replay::{self, Cycles, Side};
use crate::source::Source;
use crate::{Result, output, picture};

#[derive(clap::Args)]
pub struct Args {
    /// The program that is played and recorded: a .asm, .vbin or .v32 file
    a: PathBuf,

    /// The program that must make the same events
    b: PathBuf,

    /// If they differ, writes that frame from both sides as a PNG file, with A on the left
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,

    /// Prints one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    plays: PlayArgs,

    #[command(flatten)]
    console: ConsoleArgs,
}

#[derive(Serialize)]
struct Report {
    same: bool,
    #[serde(flatten)]
    verdict: Verdict,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Verdict {
    Same { frames: u64, speedup: f64, cycles: Pair, p99_frame: Pair, worst_frame: Pair, words: Pair },
    Different { play: String, frame: u64, a: Parting, b: Parting },
}

#[derive(Serialize)]
struct Pair {
    a: u64,
    b: u64,
}

/// What one program does where they part.
#[derive(Serialize)]
struct Parting {
    event: String,
    place: String,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (a, b) = rayon::join(|| args.console.load(&args.a), || Source::load(&args.b));
    let (a, b, book) = (a?, b?, args.plays.playbook()?);
    args.screenshot.iter().try_for_each(|path| a.check_output(path, &args.plays).and(b.check_output(path)))?;
    let verdict = match replay::compare(&a.game, &b.words, &book) {
        Ok(comparison) => {
            let pair = |cycles: Cycles| Pair { a: cycles.original, b: cycles.candidate };
            Verdict::Same {
                frames: comparison.frames(),
                speedup: comparison.cycles().speedup(),
                cycles: pair(comparison.cycles()),
                p99_frame: pair(comparison.percentile(99)),
                worst_frame: pair(comparison.percentile(100)),
                words: Pair { a: a.source.words.len() as u64, b: b.words.len() as u64 },
            }
        }
        Err(difference) => {
            if let Some(path) = &args.screenshot {
                let screens = replay::pictures(&a.game, &b.words, &book, &difference, a.textures()?);
                output::write(path, side_by_side(screens))?;
            }
            let parting = |side: &Side, source: &Source| Parting {
                event: side.to_string(),
                place: Map::new(source.program()).describe(side.address),
            };
            Verdict::Different {
                play: book.plays[difference.play].name.clone(),
                frame: difference.frame,
                a: parting(&difference.original, &a.source),
                b: parting(&difference.candidate, &b),
            }
        }
    };
    let same = matches!(verdict, Verdict::Same { .. });
    style::print(&Report { same, verdict }, args.json)?;
    Ok(if same { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The PNG file of two screens with a white line between them.
fn side_by_side([mut left, mut right]: [Screen; 2]) -> Vec<u8> {
    const GAP: usize = 4;
    let rows = left.rgba().chunks(4 * SCREEN_WIDTH).zip(right.rgba().chunks(4 * SCREEN_WIDTH));
    let rgba: Vec<u8> = rows.flat_map(|(left, right)| [left, &[255; 4 * GAP], right].concat()).collect();
    picture::png(2 * SCREEN_WIDTH + GAP, SCREEN_HEIGHT, &rgba)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.verdict {
            Verdict::Same { frames, cycles, p99_frame, worst_frame, words, .. } => {
                writeln!(f, "The same for {} frames.", count(*frames))?;
                let rows = [
                    ("cycles", cycles),
                    ("99th-percentile frame", p99_frame),
                    ("worst frame", worst_frame),
                    ("words", words),
                ];
                let rows = rows.map(|(name, pair)| gain_row(name, pair.a, pair.b));
                f.write_str(&style::table([["", "A", "B", "A/B"].map(String::from)].into_iter().chain(rows)))
            }
            Verdict::Different { play, frame, a, b } => {
                writeln!(f, "Different in frame {frame} of the play {play}.")?;
                [("A", a), ("B", b)]
                    .iter()
                    .try_for_each(|(name, side)| writeln!(f, "  {name}: {}\n     at {}", side.event, side.place))
            }
        }
    }
}

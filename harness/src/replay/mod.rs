//! Checks that two programs behave the same on a set of plays.
//!
//! The original runs on the cycle-exact console, and its events are recorded one frame at a time. The candidate has
//! no clock and no devices: it is run against that record, gets the recorded value for each port read, and must make
//! the same events in the same order. So the two stay in step however their speeds differ, and the record never
//! holds more than a frame.

mod cost;
mod difference;
mod pictures;

use v32_emu::isa::{CYCLES_PER_FRAME, Port};
use v32_emu::{Console, End, Event, Frame, Machine, MachineSnapshot, Replay, ReplayStop, Snapshot};

pub use cost::{Comparison, Cost, Cycles};
pub use difference::{Difference, Side};
pub use pictures::pictures;

use crate::game::{self, Game};
use crate::play::{Pads, Playbook, Visit};
use crate::pool::Pool;

/// A candidate is taken to hang once it has used this many cycles, and [`SLOWER`] times the original's, on one
/// frame's events.
const SPARE_FUEL: u64 = 100_000_000;
/// More than the ratio between two programs' speeds, as far as a verdict depends on it.
const SLOWER: u64 = 16;
/// The frames without any event after which the original is taken to hang.
const HUNG_FRAMES: u64 = 600;
/// No program can make this event, so a replay that expects it stops at whichever comes next.
const PROBE: Event = Event::Read(Port(u16::MAX), 0);

/// Plays `book` on `original` and on the program `candidate`. Of several differences, the one in the book's
/// earliest play is returned.
pub fn compare(original: &Game, candidate: &[u32], book: &Playbook) -> Result<Comparison, Box<Difference>> {
    let candidate = candidate.into();
    let pairs = Pool::new(|| Pair {
        original: original.console(),
        candidate: Machine::new(&candidate, None, original.engine),
        record: Vec::new(),
        progress: Progress::default(),
    });
    book.walk(&pairs, |pair, visit| pair.play(original, visit)).map(|plays| Comparison { plays })
}

/// The cycles that a candidate gets for events that took the original so many.
fn fuel_for(cycles: u64) -> u64 {
    SPARE_FUEL + SLOWER * cycles
}

/// Both sides, in step.
struct Pair {
    original: Console,
    candidate: Machine,
    record: Vec<Event>,
    progress: Progress,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    /// Since power-on.
    frames: u64,
    /// Since the last WAIT.
    cycles: Cycles,
    /// The original's cycles since its last frame with an event.
    silence: u64,
    /// Whether the candidate used up its fuel after its last event.
    stalled: bool,
}

struct Saved {
    original: Snapshot,
    candidate: MachineSnapshot,
    progress: Progress,
}

impl Pair {
    fn play(&mut self, game: &Game, visit: Visit<Saved>) -> Result<(Saved, Cost), Box<Difference>> {
        game.begin(&mut self.original, visit.play, visit.earlier.map(|saved| &saved.original));
        let start = self.original.snapshot();
        self.candidate.restore(visit.earlier.map_or(&start.machine, |saved| &saved.candidate));
        self.progress = visit.earlier.map_or_else(Progress::default, |saved| saved.progress);
        let first_frame = self.progress.frames;

        let cost = self.run(&visit).map_err(|replay| {
            // Addresses are not recorded, so the original is taken back to the frame and run up to the event.
            self.original.restore(&start);
            let inputs = visit.play.inputs().chain(std::iter::repeat(Pads::default()));
            for pads in inputs.take((self.progress.frames - first_frame - 1) as usize) {
                game::run_frame(&mut self.original, pads, &mut ());
            }
            let record = [&self.record[..replay.matched], &[PROBE]].concat();
            let address = self.original.machine.replay(&record, CYCLES_PER_FRAME.into()).address;
            let found = if let ReplayStop::Differs(event) = replay.stop { Some(event) } else { None };
            Box::new(Difference {
                play: visit.index,
                frame: self.progress.frames,
                original: Side::new(self.record.get(replay.matched).copied(), address, &self.original.machine),
                candidate: Side::new(found, replay.address, &self.candidate),
            })
        })?;
        let (original, candidate) = (self.original.snapshot(), self.candidate.snapshot());
        Ok((Saved { original, candidate, progress: self.progress }, cost))
    }

    fn run(&mut self, visit: &Visit<Saved>) -> Result<Cost, Replay> {
        let mut cost = Cost::new(visit.play.kind);
        for pads in visit.play.inputs() {
            let frame = self.frame(pads)?;
            cost.end = frame.end;
            if frame.cycles == 0 {
                break;
            }
            cost.frames += 1;
            if frame.waited || frame.end.is_some() {
                cost.work.push(std::mem::take(&mut self.progress.cycles));
            }
        }
        if visit.is_last && cost.end.is_none() {
            let Progress { cycles, silence, stalled, .. } = self.progress;
            // Work that is cut off counts only if both sides have got equally far with it.
            if cycles.original > 0 && silence == 0 && !stalled {
                cost.work.push(cycles);
            }
            cost.end = self.outlast_silence()?;
        }
        Ok(cost)
    }

    fn frame(&mut self, pads: Pads) -> Result<Frame, Replay> {
        self.record.clear();
        let frame = game::run_frame(&mut self.original, pads, &mut self.record);
        let progress = &mut self.progress;
        progress.frames += 1;
        progress.cycles.original += u64::from(frame.cycles);
        progress.silence += u64::from(frame.cycles);
        if !self.record.is_empty() {
            let fuel = fuel_for(std::mem::take(&mut progress.silence));
            let replay = self.candidate.replay(&self.record, fuel);
            progress.cycles.candidate += replay.cycles;
            progress.stalled = replay.cycles == fuel;
            if replay.stop != ReplayStop::Matched {
                return Err(replay);
            }
        }
        Ok(frame)
    }

    /// A play that ends while the original makes no events has not tested what the candidate does next. This runs on
    /// to the original's next event or, if it hangs, checks that the candidate does too.
    fn outlast_silence(&mut self) -> Result<Option<End>, Replay> {
        while self.progress.silence > 0 {
            if self.progress.silence >= HUNG_FRAMES * u64::from(CYCLES_PER_FRAME) {
                let replay = self.candidate.replay(&[PROBE], self.progress.silence / SLOWER);
                return if replay.stop == ReplayStop::OutOfFuel { Ok(None) } else { Err(replay) };
            }
            if let Some(end) = self.frame(Pads::default())?.end {
                return Ok(Some(end));
            }
        }
        Ok(None)
    }
}

//! Finds the game's own bugs: the places where a play breaks one of the optimizer's assumptions.
//!
//! Tracking is some thirty times slower than playing, so it has a budget. Every frame is first run at full speed.
//! It is then tracked if it reached new code, or if there are cycles to spare. After a gap, tracking starts afresh
//! and takes all that is in memory as written: a gap can hide a bug, but cannot invent one.

mod finding;
mod memory;
mod remedy;
mod report;
mod watch;

use std::rc::Rc;

use v32_emu::isa::{ADDRESS_MASK, CARTRIDGE_BASE};
use v32_emu::{Console, End, Engine, Event, Machine, Snapshot};

pub use finding::{Bug, Finding, Sighting, Target};
pub use remedy::{Remedy, remedies};
pub use report::{GameBug, describe};
use watch::{Log, Shadow};

use crate::game::{self, Game};
use crate::play::{Play, Playbook};
use crate::shadow::Listing;

/// The spare cycles come in this many bursts, so that each follows a word from where it is read to where it is used.
const BURSTS: u64 = 32;

/// What a build spends on frames that reach no new code.
pub const SPARE_CYCLES: u64 = 80_000_000;

/// Plays `book`, and returns the findings in the order in which they were first seen. It tracks the frames that reach
/// new code, and others for `spare` cycles in all.
pub fn sanitize(listing: &Listing, game: &Game, book: &Playbook, spare: u64) -> Vec<Finding> {
    let mut session = Session {
        log: Log::new(listing),
        console: game.counting_console(),
        start: Machine::new(&game.cartridge.program, None, Engine::Interpreter),
        edges: vec![0; listing.sites()],
        credit: spare / 4,
        allowance: spare / 4 * 3 / book.frames().max(1),
        burst: spare / BURSTS,
    };
    let mut followers = vec![Vec::new(); book.plays.len()];
    let mut pending: Vec<(usize, Option<Rc<Saved>>)> = Vec::new();
    for (index, play) in book.plays.iter().enumerate().rev() {
        match play.earlier() {
            Some(earlier) => followers[earlier].push(index),
            None => pending.push((index, None)),
        }
    }
    while let Some((index, earlier)) = pending.pop() {
        session.log.now.play = index;
        let saved = Rc::new(session.play(game, &book.plays[index], earlier.as_deref()));
        pending.extend(followers[index].iter().map(|&follower| (follower, Some(saved.clone()))));
    }
    session.log.findings
}

/// The end of a play.
struct Saved {
    console: Snapshot,
    shadow: Option<Shadow>,
    frame: u64,
}

struct Session<'a> {
    log: Log<'a>,
    console: Console,
    /// In the state at which the current shadow began.
    start: Machine,
    /// For each site, a bit for having gone on to the next and a bit for having jumped.
    edges: Vec<u8>,
    /// The spare cycles at hand, those that each frame adds, and those that it takes to start tracking again.
    credit: u64,
    allowance: u64,
    burst: u64,
}

impl Session<'_> {
    fn play(&mut self, game: &Game, play: &Play, earlier: Option<&Saved>) -> Saved {
        game.begin(&mut self.console, play, earlier.map(|saved| &saved.console));
        self.log.now.frame = earlier.map_or(0, |saved| saved.frame);
        let mut shadow = earlier.and_then(|saved| saved.shadow.clone());
        shadow.iter().for_each(|shadow| self.start.restore(&shadow.start));
        let mut reads = Vec::new();
        for pads in play.inputs() {
            let before = shadow.is_none().then(|| self.console.machine.snapshot());
            let mut last = 0;
            reads.clear();
            let frame = game::run_frame(&mut self.console, pads, &mut |event, address| {
                last = address;
                if let Event::Read(_, value) = event {
                    reads.push(value);
                }
            });
            if frame.cycles == 0 {
                break;
            }
            self.log.now.frame += 1;
            if self.is_worth_tracking(frame.cycles.into(), shadow.is_some()) {
                if let Some(before) = before {
                    self.start.restore(&before);
                    shadow = Some(Shadow::new(&mut self.log, &self.start, before));
                }
                let now = &self.console.machine;
                shadow.take_if(|shadow| !shadow.follow(&mut self.log, &self.start, &reads, frame.cycles, now));
            } else {
                shadow = None;
            }
            if let Some(End::Fault(error)) = frame.end {
                let site = (last & ADDRESS_MASK).wrapping_sub(CARTRIDGE_BASE);
                self.log.finding(Bug::Error { site, error }, site);
            }
        }
        Saved { console: self.console.snapshot(), shadow, frame: self.log.now.frame }
    }

    /// Decides on the frame that has just run, and pays for it.
    fn is_worth_tracking(&mut self, cycles: u64, is_tracking: bool) -> bool {
        let mut is_new = false;
        self.console.machine.drain_counts(|site, tally| {
            if let Some(edges) = self.edges.get_mut(site as usize) {
                let taken = u8::from(tally.runs > tally.taken) | u8::from(tally.taken > 0) << 1;
                is_new |= taken & !*edges != 0;
                *edges |= taken;
            }
        });
        self.credit = self.credit.saturating_add(self.allowance);
        let is_affordable = self.credit >= if is_tracking { cycles } else { cycles.max(self.burst) };
        if is_affordable && !is_new {
            self.credit -= cycles;
        }
        is_new || is_affordable
    }
}

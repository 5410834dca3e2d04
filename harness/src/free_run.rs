//! Runs a program on the real clock, to see what its speed alone changes.
//!
//! Replay shows that two programs do the same given the same readings. On a console the faster one gets other
//! readings: it drops fewer frames, reads another cycle counter, and may fit more drawing into one frame.

use std::convert::Infallible;

use serde::Serialize;
use v32_emu::isa::Port;
use v32_emu::{End, Event, Snapshot};

use crate::game::{self, Game};
use crate::play::Playbook;
use crate::pool::Pool;

/// A pause of this many frames is long enough to have been meant.
const NOTICEABLE_STALL: u64 = 30;

/// How a program kept time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pace {
    pub frames: u64,
    /// The frames that ended before the program had reached its WAIT.
    pub dropped_frames: u64,
    /// The most of those in a row.
    pub longest_stall: u64,
    /// The frames in which the GPU refused to draw for lack of pixels.
    pub overdrawn_frames: u64,
    /// The plays that ended in a hardware error.
    pub errors: u64,
    pub reads_cycle_counter: bool,
}

impl Pace {
    pub fn measure(game: &Game, book: &Playbook) -> Pace {
        let Ok(plays) = book.walk(&Pool::new(|| game.console()), |console, visit| {
            game.begin(console, visit.play, visit.earlier.map(|(snapshot, _): &(Snapshot, u64)| snapshot));
            let (mut pace, mut stall) = (Pace::default(), visit.earlier.map_or(0, |earlier| earlier.1));
            for pads in visit.play.inputs() {
                let frame = game::run_frame(console, pads, &mut |event, _| {
                    pace.reads_cycle_counter |= matches!(event, Event::Read(Port::TIM_CYCLE_COUNTER, _));
                });
                if frame.cycles == 0 {
                    break;
                }
                let dropped = !frame.waited && frame.end.is_none();
                stall = if dropped { stall + 1 } else { 0 };
                pace.frames += 1;
                pace.dropped_frames += u64::from(dropped);
                pace.longest_stall = pace.longest_stall.max(stall);
                pace.overdrawn_frames += u64::from(console.devices.gpu.is_over_budget());
                pace.errors += u64::from(matches!(frame.end, Some(End::Fault(_))));
            }
            Ok::<_, Infallible>(((console.snapshot(), stall), pace))
        });
        plays.into_iter().fold(Pace::default(), |all, play| Pace {
            frames: all.frames + play.frames,
            dropped_frames: all.dropped_frames + play.dropped_frames,
            longest_stall: all.longest_stall.max(play.longest_stall),
            overdrawn_frames: all.overdrawn_frames + play.overdrawn_frames,
            errors: all.errors + play.errors,
            reads_cycle_counter: all.reads_cycle_counter || play.reads_cycle_counter,
        })
    }

    /// What a player may notice, besides smoother play, when `self` becomes `after`.
    pub fn changes(&self, after: &Pace) -> Vec<String> {
        let mut changes = Vec::new();
        if self.dropped_frames == self.frames && self.frames >= NOTICEABLE_STALL {
            changes.push("the program never waits for a frame, so whatever it times by its own speed is faster".into());
        } else if self.longest_stall >= NOTICEABLE_STALL && after.longest_stall < self.longest_stall {
            changes.push(format!(
                "the longest stretch without a WAIT takes {} frames instead of {}; if it is a delay loop, count WAITs \
                 instead",
                after.longest_stall, self.longest_stall
            ));
        }
        if after.overdrawn_frames > self.overdrawn_frames {
            changes.push(format!(
                "the GPU runs out of pixels in {} frames instead of {}, since drawing that was spread over several \
                 frames now falls into one",
                after.overdrawn_frames, self.overdrawn_frames
            ));
        }
        if after.errors > self.errors {
            changes.push(format!(
                "{} plays end in a hardware error instead of {}, since the new timing takes the game elsewhere",
                after.errors, self.errors
            ));
        }
        if self.reads_cycle_counter {
            changes.push(
                "the game reads TIM_CycleCounter, so what it takes from it, such as a random seed, differs".into(),
            );
        }
        changes
    }
}

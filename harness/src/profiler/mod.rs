//! Where a program's cycles go: by function and by line, over whole plays and over their worst frames.
//!
//! Nothing is sampled. The console records each frame, and a second processor steps through that record while it
//! follows CALL and RET, so every cycle is counted with the calls that led to it. No frame pointer is needed.

mod calls;
mod functions;
mod summary;
mod tracer;

use std::convert::Infallible;
use std::ops::Range;
use std::sync::Mutex;

use v32_emu::Snapshot;

pub use functions::Functions;
pub use summary::Summary;

use crate::game::{self, Game};
use crate::play::Playbook;
use crate::pool::Pool;
use calls::{CallTree, Counts};
use tracer::Tracer;

/// The work from one WAIT to the next, which takes several of the console's frames where the game lags.
#[derive(Clone, Debug)]
struct Stretch {
    play: usize,
    /// Counted from 0 within the play.
    frames: Range<usize>,
    cycles: u64,
}

/// Every cycle of some plays.
pub struct Trace {
    tree: CallTree,
    whole: Counts,
    /// From WAIT to WAIT.
    frames: usize,
    in_worst: Counts,
    /// The costliest first.
    worst: Vec<Stretch>,
}

impl Trace {
    /// `worst` is how many frames count as the worst; `None` takes one in a hundred.
    pub fn record(game: &Game, book: &Playbook, worst: Option<usize>) -> Trace {
        let stretches = stretches(game, book);
        let frames = stretches.len();
        let worst = costliest(book, stretches, worst.unwrap_or(frames.div_ceil(100)));
        let mut is_worst: Vec<Vec<bool>> = book.plays.iter().map(|play| vec![false; play.frames() as usize]).collect();
        worst.iter().for_each(|stretch| is_worst[stretch.play][stretch.frames.clone()].fill(true));

        // The plays share one call tree, so they take turns.
        let tracer = Mutex::new(Tracer::new(game));
        let Ok(_) = book.walk(&Pool::new(|| ()), |(), visit| {
            let mut tracer = tracer.lock().expect("no holder panics");
            Ok::<_, Infallible>((tracer.play(visit.play, visit.earlier, &is_worst[visit.index]), ()))
        });
        let (tree, whole, in_worst) = tracer.into_inner().expect("no holder panics").finish();
        Trace { tree, whole, frames, in_worst, worst }
    }
}

fn stretches(game: &Game, book: &Playbook) -> Vec<Stretch> {
    let Ok(plays) = book.walk(&Pool::new(|| game.console()), |console, visit| {
        game.begin(console, visit.play, visit.earlier);
        let mut stretches: Vec<Stretch> = Vec::new();
        let mut waited = true;
        let frames = visit.play.inputs().map(|pads| game::run_frame(console, pads, &mut ()));
        for (number, frame) in frames.take_while(|frame| frame.cycles > 0).enumerate() {
            if std::mem::replace(&mut waited, frame.waited) {
                stretches.push(Stretch { play: visit.index, frames: number..number, cycles: 0 });
            }
            let stretch = stretches.last_mut().expect("the first frame opens one");
            stretch.frames.end += 1;
            stretch.cycles += u64::from(frame.cycles);
        }
        Ok::<(Snapshot, _), Infallible>((console.snapshot(), stretches))
    });
    plays.concat()
}

/// Start-up is left out unless there is nothing else, since no player feels it.
fn costliest(book: &Playbook, mut stretches: Vec<Stretch>, count: usize) -> Vec<Stretch> {
    let is_start_up = |stretch: &Stretch| stretch.frames.start == 0 && book.plays[stretch.play].earlier().is_none();
    if !stretches.iter().all(is_start_up) {
        stretches.retain(|stretch| !is_start_up(stretch));
    }
    stretches.sort_by_key(|stretch| std::cmp::Reverse(stretch.cycles));
    stretches.truncate(count);
    stretches
}

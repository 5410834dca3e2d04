//! What a player would see of a difference.

use v32_emu::screen::{Screen, Textures};
use v32_emu::{Console, Event, Observer, devices::Gpu};

use super::{Difference, SPARE_FUEL};
use crate::game::{self, Game};
use crate::play::{Pads, Playbook};

/// The most frames that either side gets to finish its picture.
const MAX_FRAMES: usize = 60;

/// The screens of the original and of the candidate at the first WAIT after they part.
///
/// Up to that frame the candidate is replayed, and both have the original's devices and screen. From there each
/// runs by itself.
pub fn pictures(
    original: &Game,
    candidate: &[u32],
    book: &Playbook,
    difference: &Difference,
    textures: Textures,
) -> [Screen; 2] {
    let play = book.from_power_on(difference.play);
    let (mut a, mut b) = (original.console(), original.with_program(candidate).console());
    original.begin(&mut a, &play, None);
    b.machine.restore(&a.machine.snapshot());

    let mut inputs = play.inputs().chain(std::iter::repeat(Pads::default()));
    let mut shared = Recorder { events: Vec::new(), screen: Screen::new(textures) };
    for pads in inputs.by_ref().take(difference.frame as usize - 1) {
        game::run_frame(&mut a, pads, &mut shared);
        // Each of these replays has already been seen to end.
        b.machine.replay(&shared.events, SPARE_FUEL * 1000);
        shared.events.clear();
    }
    let mut fork = a.snapshot();
    fork.machine = b.machine.snapshot();
    b.restore(&fork);

    let rest: Vec<Pads> = inputs.take(MAX_FRAMES).collect();
    [a, b].map(|mut console: Console| {
        let mut screen = shared.screen.clone();
        for &pads in &rest {
            if game::run_frame(&mut console, pads, &mut screen).waited {
                break;
            }
        }
        screen
    })
}

struct Recorder {
    events: Vec<Event>,
    screen: Screen,
}

impl Observer for Recorder {
    fn event(&mut self, event: Event, _: u32) {
        self.events.push(event);
    }

    fn draw(&mut self, gpu: &Gpu) {
        self.screen.draw(gpu);
    }
}

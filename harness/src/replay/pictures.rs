//! What a player would see of a difference.

use v32_emu::screen::{Screen, Textures};

use super::{Difference, fuel_for};
use crate::game::{self, Game, Watcher};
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
    let mut shared = Watcher { events: Some(Vec::new()), screen: Some(Screen::new(textures)), last_address: 0 };
    let mut cycles = 0;
    for pads in inputs.by_ref().take(difference.frame as usize - 1) {
        cycles += u64::from(game::run_frame(&mut a, pads, &mut shared).cycles);
        if let Some(events) = shared.events.as_mut().filter(|events| !events.is_empty()) {
            b.machine.replay(events, fuel_for(std::mem::take(&mut cycles)));
            events.clear();
        }
    }
    let mut fork = a.snapshot();
    fork.machine = b.machine.snapshot();
    b.restore(&fork);

    let rest: Vec<Pads> = inputs.take(MAX_FRAMES).collect();
    [a, b].map(|mut console| {
        let mut screen = shared.screen.clone().expect("it was given one");
        for &pads in &rest {
            if game::run_frame(&mut console, pads, &mut screen).waited {
                break;
            }
        }
        screen
    })
}

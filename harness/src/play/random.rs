//! Random input that looks like a person's: taps as in a menu, held directions, mashed buttons and waits.
//! It knows nothing of the game, so one seed gives the same input to every program.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Buttons, Conditions, Kind, Pads, Play, Start, Step, first_frames};

const DIRECTIONS: [Buttons; 4] = [Buttons::LEFT, Buttons::RIGHT, Buttons::UP, Buttons::DOWN];

/// A source of gestures for the connected gamepads.
pub struct Hands {
    rng: Xoshiro256PlusPlus,
    pads: u8,
    steps: Vec<Step>,
    frames: u32,
}

impl Hands {
    pub fn new(seed: u64, pads: u8) -> Hands {
        Hands { rng: Xoshiro256PlusPlus::seed_from_u64(seed), pads, steps: Vec::new(), frames: 0 }
    }

    /// Input that tries to get past a title screen and its menus.
    pub fn opening(&mut self, frames: u32) -> Vec<Step> {
        self.fill(frames, |hands| {
            let button = hands.pick(&[Buttons::START, Buttons::START, Buttons::A, Buttons::A, Buttons::A]);
            hands.tap(button, 30);
        })
    }

    /// Ordinary play. Start is rare and mostly comes twice, so that little time is spent paused.
    pub fn gameplay(&mut self, frames: u32) -> Vec<Step> {
        self.fill(frames, |hands| match hands.rng.random_range(0..100) {
            0..2 => (0..2).for_each(|_| hands.tap(Buttons::START, 20)),
            2..3 => hands.tap(Buttons::START, 20),
            3..7 => hands.wait(60),
            7..32 => hands.menu_tap(),
            32..45 => hands.mash(),
            _ => hands.steer(45),
        })
    }

    /// A fresh press of A, whatever was held before.
    pub fn confirmation(&mut self) -> Vec<Step> {
        self.fill(6, |hands| {
            hands.wait(2);
            hands.tap(Buttons::A, 2);
        })
    }

    /// A stretch of input in one style, chosen at random.
    pub fn experiment(&mut self) -> Vec<Step> {
        let frames = self.pick(&[32, 64, 128, 512]);
        match self.rng.random_range(0..16) {
            0 => self.fill(frames, |hands| hands.wait(frames)),
            1 => self.fill(frames, |hands| hands.steer(frames)),
            2 => self.fill(frames, Hands::mash),
            3..5 => self.fill(frames, |hands| hands.steer(12)),
            5..7 => self.fill(frames, |hands| hands.steer(90)),
            7..10 => self.fill(frames, Hands::menu_tap),
            10..12 => self.fill(frames, Hands::choose_entry),
            12 => {
                self.tap(Buttons::START, 20);
                self.fill(frames, Hands::menu_tap)
            }
            13 => {
                self.choose_entry();
                self.gameplay(frames)
            }
            _ => self.gameplay(frames),
        }
    }

    /// Power-on conditions: another clock and RNG, perhaps no card, perhaps fewer gamepads.
    pub fn conditions(&mut self) -> Conditions {
        Conditions {
            day: self.rng.random_range(0..365),
            second: self.rng.random_range(0..86_400),
            rng: self.rng.random_range(1..0x7FFF_FFFF),
            card: self.rng.random_bool(0.5),
            pads: self.pick(&[1, 2, 4]),
            ..Conditions::default()
        }
    }

    fn fill(&mut self, frames: u32, gesture: impl Fn(&mut Hands)) -> Vec<Step> {
        while self.frames < frames {
            gesture(self);
        }
        self.frames = 0;
        first_frames(&std::mem::take(&mut self.steps), frames)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.random_range(0..choices.len() as u32) as usize]
    }

    fn hold(&mut self, pads: Pads, frames: u32) {
        self.steps.push(Step { frames, pads });
        self.frames += frames;
    }

    /// `first` on the first gamepad, and on each of the others sometimes the same, sometimes something else.
    fn with_others(&mut self, first: Buttons) -> Pads {
        std::array::from_fn(|pad| match (pad, self.rng.random_range(0..4)) {
            _ if pad >= self.pads.into() => Buttons::NONE,
            (0, _) | (_, 0) => first,
            (1, 1 | 2) | (_, 1) => self.direction() | self.action(),
            _ => Buttons::NONE,
        })
    }

    /// One of the eight directions, or none.
    fn direction(&mut self) -> Buttons {
        self.pick(&[Buttons::NONE, Buttons::NONE, Buttons::LEFT, Buttons::RIGHT, Buttons::RIGHT])
            | self.pick(&[Buttons::NONE, Buttons::NONE, Buttons::UP, Buttons::DOWN])
    }

    /// One of A, B, X, Y, L and R, the first most often.
    fn button(&mut self) -> Buttons {
        Buttons(Buttons::A.0 << self.pick(&[0, 0, 0, 0, 0, 0, 0, 1, 1, 2, 3, 4, 5]))
    }

    fn action(&mut self) -> Buttons {
        match self.rng.random_range(0..8) {
            0..3 => Buttons::NONE,
            3..7 => self.button(),
            _ => self.button() | self.button(),
        }
    }

    fn wait(&mut self, longest: u32) {
        let frames = self.rng.random_range(2..=longest.max(2));
        self.hold(Pads::default(), frames);
    }

    /// Presses for long enough to be seen by a game that drops a frame, then lets go for up to `pause` frames.
    fn tap(&mut self, buttons: Buttons, pause: u32) {
        let (pads, frames) = (self.with_others(buttons), self.rng.random_range(2..=4));
        self.hold(pads, frames);
        self.wait(pause);
    }

    fn menu_tap(&mut self) {
        let buttons = if self.rng.random_bool(0.55) { self.pick(&DIRECTIONS) } else { self.button() };
        self.tap(buttons, 12);
    }

    /// Moves a cursor some way, then confirms.
    fn choose_entry(&mut self) {
        let (direction, reach, pause) = (self.pick(&DIRECTIONS), self.pick(&[2, 4, 12]), self.pick(&[3, 3, 16]));
        for _ in 0..self.rng.random_range(0..=reach) {
            self.tap(direction, pause);
        }
        let confirm = self.pick(&[Buttons::A, Buttons::A, Buttons::A, Buttons::START]);
        self.tap(confirm, 16);
    }

    fn steer(&mut self, longest: u32) {
        let held = self.direction() | self.action();
        let (pads, frames) = (self.with_others(held), self.rng.random_range(1..=longest));
        self.hold(pads, frames);
    }

    /// Keeps to one direction while pressing a button again and again.
    fn mash(&mut self) {
        let (direction, button, beat) = (self.direction(), self.button(), self.rng.random_range(2..12));
        let (pressed, released) = (self.with_others(direction | button), self.with_others(direction));
        for _ in 0..self.rng.random_range(2..8) {
            self.hold(pressed, beat);
            self.hold(released, beat);
        }
    }
}

impl Play {
    /// Seeded random gameplay from power-on, with a card and four gamepads. A shorter one is a prefix of a longer.
    pub fn random(seed: u64, frames: u32) -> Play {
        let usual = Conditions::default();
        let mut hands = Hands::new(seed, usual.pads);
        let Conditions { day, second, .. } = hands.conditions();
        let steps = first_frames(&[hands.opening(240), hands.gameplay(frames)].concat(), frames);
        let start = Start::PowerOn(Conditions { day, second, ..usual });
        Play { name: format!("seed-{seed}"), kind: Kind::Gameplay, start, steps }
    }
}

//! Plays: how a console starts and what is done with its gamepads, frame by frame.
//!
//! A play either starts at power-on or goes on where another ended, so a [`Playbook`] is a forest and the frames
//! that plays share are run once.

mod random;
mod text;
mod walk;

pub use random::Hands;
pub use text::{MAX_FRAMES, ParseError};
pub use walk::Visit;

/// The controls that are held on one gamepad, a bit each in port order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Buttons(pub u16);

impl Buttons {
    pub const NAMES: [&str; 11] = ["left", "right", "up", "down", "start", "a", "b", "x", "y", "l", "r"];
    pub const NONE: Buttons = Buttons(0);
    pub const LEFT: Buttons = Buttons(1);
    pub const RIGHT: Buttons = Buttons(1 << 1);
    pub const UP: Buttons = Buttons(1 << 2);
    pub const DOWN: Buttons = Buttons(1 << 3);
    pub const START: Buttons = Buttons(1 << 4);
    pub const A: Buttons = Buttons(1 << 5);

    pub fn contains(self, other: Buttons) -> bool {
        self.0 & other.0 == other.0
    }
}

impl std::ops::BitOr for Buttons {
    type Output = Buttons;
    fn bitor(self, other: Buttons) -> Buttons {
        Buttons(self.0 | other.0)
    }
}

/// What is held on each of the four gamepads.
pub type Pads = [Buttons; 4];

/// The same controls held for some frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub frames: u32,
    pub pads: Pads,
}

/// The world outside the cartridge at power-on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conditions {
    pub year: u16,
    /// Of the year, from 0.
    pub day: u16,
    /// Of the day.
    pub second: u32,
    pub rng: u32,
    /// Whether a blank memory card is in.
    pub card: bool,
    /// How many gamepads are connected.
    pub pads: u8,
}

impl Default for Conditions {
    fn default() -> Conditions {
        Conditions { year: 2026, day: 0, second: 12 * 3600, rng: 1, card: true, pads: 4 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    PowerOn(Conditions),
    /// Where the earlier play with this index ended.
    After(usize),
}

/// What a play stands for in a profile. Both kinds are checked alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// What players usually do.
    Gameplay,
    /// A way into rare code.
    Exploration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Play {
    pub name: String,
    pub kind: Kind,
    pub start: Start,
    pub steps: Vec<Step>,
}

impl Play {
    /// The index of the play that this one follows.
    pub fn earlier(&self) -> Option<usize> {
        if let Start::After(earlier) = self.start { Some(earlier) } else { None }
    }

    pub fn frames(&self) -> u64 {
        self.steps.iter().map(|step| u64::from(step.frames)).sum()
    }

    /// What is held in each frame.
    pub fn inputs(&self) -> impl Iterator<Item = Pads> {
        inputs(&self.steps)
    }

    /// Cuts the play to `frames`, or makes it that long by waiting.
    pub fn set_frames(&mut self, frames: u32) {
        self.steps.push(Step { frames, pads: Pads::default() });
        self.steps = first_frames(&self.steps, frames);
    }
}

/// What is held in each frame of `steps`.
pub fn inputs(steps: &[Step]) -> impl Iterator<Item = Pads> {
    steps.iter().flat_map(|step| std::iter::repeat_n(step.pads, step.frames as usize))
}

/// Adds `step` to `steps`, as part of the last one if that holds the same.
pub fn append(steps: &mut Vec<Step>, step: Step) {
    match steps.last_mut() {
        Some(last) if last.pads == step.pads => last.frames += step.frames,
        _ if step.frames > 0 => steps.push(step),
        _ => {}
    }
}

/// The steps of the first `frames` frames.
fn first_frames(steps: &[Step], mut frames: u32) -> Vec<Step> {
    let mut first = Vec::new();
    for &step in steps {
        append(&mut first, Step { frames: step.frames.min(frames), ..step });
        frames = frames.saturating_sub(step.frames);
    }
    first
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Playbook {
    /// The program and settings that the player made these plays for, if it did.
    pub made_for: Option<String>,
    pub plays: Vec<Play>,
}

impl Playbook {
    /// One play of `frames` frames of seeded random input.
    pub fn random(seed: u64, frames: u32) -> Playbook {
        Playbook { made_for: None, plays: vec![Play::random(seed, frames)] }
    }

    pub fn frames(&self) -> u64 {
        self.plays.iter().map(Play::frames).sum()
    }

    /// The indices of the plays that no other follows.
    pub fn last_plays(&self) -> impl Iterator<Item = usize> {
        let mut is_last = vec![true; self.plays.len()];
        self.plays.iter().filter_map(Play::earlier).for_each(|earlier| is_last[earlier] = false);
        (0..self.plays.len()).filter(move |&index| is_last[index])
    }

    /// The plays that are `wanted`, and those that they follow.
    pub fn only(&self, wanted: impl Fn(&Play) -> bool) -> Playbook {
        let mut kept: Vec<bool> = self.plays.iter().map(wanted).collect();
        for (index, play) in self.plays.iter().enumerate().rev() {
            if let Some(earlier) = play.earlier() {
                kept[earlier] |= kept[index];
            }
        }
        let mut book = Playbook::default();
        let mut moved = Vec::new();
        for (play, kept) in self.plays.iter().zip(kept) {
            moved.push(book.plays.len());
            if kept {
                let start = play.earlier().map_or(play.start, |earlier| Start::After(moved[earlier]));
                book.plays.push(Play { start, ..play.clone() });
            }
        }
        book
    }

    /// The plays that figures are taken from: those of ordinary gameplay, or all if there is none.
    pub fn gameplay(&self) -> Playbook {
        let all = self.plays.iter().all(|play| play.kind != Kind::Gameplay);
        self.only(|play| all || play.kind == Kind::Gameplay)
    }

    /// The play at `index` from power-on, with those that it follows joined to it.
    pub fn from_power_on(&self, index: usize) -> Play {
        let earlier = |play: &&Play| play.earlier().map(|earlier| &self.plays[earlier]);
        let chain: Vec<&Play> = std::iter::successors(Some(&self.plays[index]), earlier).collect();
        let mut steps = Vec::new();
        chain.iter().rev().flat_map(|play| &play.steps).for_each(|&step| append(&mut steps, step));
        Play { start: chain[chain.len() - 1].start, steps, ..chain[0].clone() }
    }
}

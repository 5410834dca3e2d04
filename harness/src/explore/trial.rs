//! One run from a moment of the archive, watched for anything new.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;
use v32_emu::{Console, Frame, Snapshot};

use super::footprint::Footprint;
use super::knowledge::{self, Knowledge, Sides, Value};
use crate::coverage::{Code, Index};
use crate::game::{self, Game};
use crate::play::{self, Kind, Pads, Step};

/// The frames between two looks at the counts and the variables.
const SLICE: u32 = 8;
/// A trial goes on for this many frames after it has found new code.
const PATIENCE: u32 = 32;
/// A trial gives up after this many frames with neither a WAIT nor new code.
const HUNG: u32 = 32;
const FRAMES: RangeInclusive<u32> = 16..=4000;
/// The snapshots that one trial holds at most, in bytes.
const MAX_BYTES: usize = 20 << 20;
/// The devices' work in each frame, as a number of cycles that take as long.
const FRAME_OVERHEAD: u64 = 4000;

/// What a frame takes from the budget.
pub fn cost(frame: Frame) -> u64 {
    u64::from(frame.cycles) + FRAME_OVERHEAD
}

#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    /// All of a known play.
    Whole(Kind),
    /// Until it has cost this much, unless the game ends or hangs.
    AtLeast(u64),
}

#[derive(Default)]
pub struct Trial {
    pub stages: Vec<Stage>,
    pub cost: u64,
    /// The branches that ran and went only the way that they were known to.
    pub branches: Vec<Index>,
}

/// A stretch of a trial that ends with something new, or with the end of a known play.
#[derive(Default)]
pub struct Stage {
    pub steps: Vec<Step>,
    pub sides: Vec<(Index, Sides)>,
    pub values: Vec<Value>,
    /// The branches of its last slice that have a side still unseen.
    pub branches: Vec<Index>,
    pub snapshot: Option<Snapshot>,
    /// What its last frames cost, each.
    pub frame_cost: u64,
    pub ended: bool,
}

/// A console, and what the trial that it is running has seen.
pub struct Scout<'a> {
    pub console: Console,
    code: &'a Code,
    sides: Vec<Sides>,
    /// The instructions whose `sides` are not empty.
    touched: Vec<Index>,
    words: Vec<u32>,
    values: FxHashSet<Value>,
}

impl<'a> Scout<'a> {
    pub fn new(game: &Game, code: &'a Code) -> Scout<'a> {
        let (console, sides) = (game.counting_console(), vec![Sides::NONE; code.instrs().len()]);
        Scout { console, code, sides, touched: Vec::new(), words: Vec::new(), values: FxHashSet::default() }
    }

    pub fn run(&mut self, known: &Knowledge, inputs: impl Iterator<Item = Pads>, length: Length) -> Trial {
        self.console.machine.drain_counts(|_, _| {});
        let ram = self.console.machine.words_from(0);
        self.words = self.code.variables.iter().map(|&address| ram[address as usize]).collect();

        let (mut trial, mut stage, mut inputs) = (Trial::default(), Stage::default(), inputs.peekable());
        let (mut frames, mut last_wait, mut last_news) = (0, 0, None);
        let (mut ended, mut footprint) = (false, Footprint::default());
        while inputs.peek().is_some() {
            let before = trial.cost;
            for pads in inputs.by_ref().take(SLICE as usize) {
                let frame = game::run_frame(&mut self.console, pads, &mut ());
                play::append(&mut stage.steps, Step { frames: 1, pads });
                (trial.cost, frames, ended) = (trial.cost + cost(frame), frames + 1, frame.end.is_some());
                last_wait = if frame.waited { frames } else { last_wait };
            }
            self.look_at_code(known, &mut stage);
            if frames - last_wait < SLICE {
                self.look_at_variables(known, &mut stage);
            }
            (stage.frame_cost, stage.ended) = ((trial.cost - before) / u64::from(SLICE), ended);
            last_news = if stage.sides.is_empty() { last_news } else { Some(frames) };
            if !(stage.sides.is_empty() && stage.values.is_empty()) {
                // Earlier exploration may be thousands of plays, so its moments are found again when they are wanted.
                if footprint.bytes() < MAX_BYTES && length != Length::Whole(Kind::Exploration) {
                    footprint.add(stage.snapshot.insert(self.console.snapshot()));
                }
                trial.stages.push(std::mem::take(&mut stage));
            }
            if let Length::AtLeast(least) = length {
                let is_done =
                    trial.cost >= least && frames >= last_news.map_or(*FRAMES.start(), |news| news + PATIENCE);
                if ended || is_done || frames >= *FRAMES.end() || frames >= last_wait.max(last_news.unwrap_or(0)) + HUNG
                {
                    break;
                }
            }
        }
        if matches!(length, Length::Whole(_)) && (trial.stages.is_empty() || !stage.steps.is_empty()) {
            trial.stages.push(Stage { ended, ..stage });
        }

        for index in self.touched.drain(..) {
            let sides = std::mem::take(&mut self.sides[index as usize]) | known.sides(index);
            if sides != Sides::BOTH && self.code.instrs()[index as usize].is_branch {
                trial.branches.push(index);
            }
        }
        trial.branches.sort_unstable();
        self.values.clear();
        trial
    }

    fn look_at_code(&mut self, known: &Knowledge, stage: &mut Stage) {
        stage.branches.clear();
        self.console.machine.drain_counts(|offset, tally| {
            let Some(index) = self.code.at(offset).filter(|&index| !known.is_exhausted(index)) else { return };
            let (seen, now) = (&mut self.sides[index as usize], Sides::of(tally));
            if *seen == Sides::NONE {
                self.touched.push(index);
            }
            let before = *seen | known.sides(index);
            *seen = *seen | now;
            if before | now != before {
                stage.sides.push((index, now));
            }
            if before | now != Sides::BOTH && self.code.instrs()[index as usize].is_branch {
                stage.branches.push(index);
            }
        });
    }

    fn look_at_variables(&mut self, known: &Knowledge, stage: &mut Stage) {
        let ram = self.console.machine.words_from(0);
        for (variable, (&address, last)) in (0..).zip(self.code.variables.iter().zip(&mut self.words)) {
            let word = ram[address as usize];
            if std::mem::replace(last, word) != word {
                let value = Value { variable, class: knowledge::class_of(word) };
                if known.is_new(value) && self.values.insert(value) {
                    stage.values.push(value);
                }
            }
        }
    }
}

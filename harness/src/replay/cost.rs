//! What two programs that behave the same spent on the same work.

use serde::Serialize;
use v32_emu::End;

use crate::play::Kind;

/// Cycles on each side. Those idle in WAIT are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Cycles {
    pub original: u64,
    pub candidate: u64,
}

impl Cycles {
    pub fn speedup(self) -> f64 {
        self.original.max(1) as f64 / self.candidate.max(1) as f64
    }
}

/// The cost of one play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cost {
    pub kind: Kind,
    /// The console's frames in which the original ran.
    pub frames: u64,
    /// The cycles from each WAIT to the next, which are more than a frame's where the game lags.
    pub work: Vec<Cycles>,
    pub end: Option<End>,
}

impl Cost {
    pub(super) fn new(kind: Kind) -> Cost {
        Cost { kind, frames: 0, work: Vec::new(), end: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
    /// In the order of the playbook.
    pub plays: Vec<Cost>,
}

impl Comparison {
    pub fn frames(&self) -> u64 {
        self.plays.iter().map(|play| play.frames).sum()
    }

    /// The work that figures are taken from: that of ordinary gameplay, or all of it if there is none.
    pub fn work(&self) -> impl Iterator<Item = Cycles> {
        let all = self.plays.iter().all(|play| play.kind != Kind::Gameplay);
        let plays = self.plays.iter().filter(move |play| all || play.kind == Kind::Gameplay);
        plays.flat_map(|play| play.work.iter().copied())
    }

    pub fn cycles(&self) -> Cycles {
        let (original, candidate) = (self.work().map(|work| work.original), self.work().map(|work| work.candidate));
        Cycles { original: original.sum(), candidate: candidate.sum() }
    }

    /// On each side, the cycles that `percent` of the frames stay within. 100 gives the worst frame.
    pub fn percentile(&self, percent: usize) -> Cycles {
        let of = |side: fn(Cycles) -> u64| {
            let mut cycles: Vec<u64> = self.work().map(side).collect();
            let rank = (cycles.len() * percent).div_ceil(100);
            if rank == 0 { 0 } else { *cycles.select_nth_unstable(rank - 1).1 }
        };
        Cycles { original: of(|work| work.original), candidate: of(|work| work.candidate) }
    }
}

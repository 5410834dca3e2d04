//! The tree of moments that the player can go back to.
//!
//! A moment is its input since the moment before. Its snapshot is only a cache: when there are too many, those least
//! likely to be wanted are dropped, and such a moment is reached again by playing from an earlier one.

use std::collections::BinaryHeap;

use rand::Rng;
use v32_emu::Snapshot;

use super::footprint::Footprint;
use super::knowledge::{Knowledge, News, Value};
use super::trial::Stage;
use crate::coverage::Index;
use crate::play::{Conditions, Step};

/// For all snapshots.
const MAX_BYTES: usize = 512 << 20;
/// A second trial in one round cannot learn from the first, so it is worth this much of what it would be later.
const REPEAT: f32 = 0.3;
/// A moment remembers this many of its branches: those tried least.
const MAX_BRANCHES: usize = 32;

/// The part of a moment's promise that is left after so many trials from it.
fn freshness(visits: u32) -> f32 {
    let trials = (1 + visits) as f32;
    1.0 / (trials * trials)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MomentId(pub usize);

#[derive(Default)]
pub struct Moment {
    /// `None` at power-on.
    pub parent: Option<MomentId>,
    pub conditions: Conditions,
    pub steps: Vec<Step>,
    /// The known play that it is part of.
    pub play: Option<usize>,
    /// Whether it is on the way to new code, or part of a required play.
    pub is_kept: bool,
    /// Those first seen here.
    pub values: Vec<Value>,
    branches: Vec<Index>,
    frame_cost: u64,
    ended: bool,
    visits: u32,
    /// How much it promised when it was last considered.
    score: f32,
    snapshot: Option<Snapshot>,
}

#[derive(Default)]
pub struct Archive {
    /// Each comes after its parent.
    pub moments: Vec<Moment>,
    footprint: Footprint,
}

impl std::ops::Index<MomentId> for Archive {
    type Output = Moment;
    fn index(&self, id: MomentId) -> &Moment {
        &self.moments[id.0]
    }
}

impl Archive {
    pub fn add_root(&mut self, conditions: Conditions) -> MomentId {
        self.moments.push(Moment { conditions, ..Moment::default() });
        MomentId(self.moments.len() - 1)
    }

    /// Adds the moment at the end of `stage`, which `steps` lead to from `parent`.
    pub fn add(
        &mut self,
        parent: MomentId,
        steps: Vec<Step>,
        stage: Stage,
        news: News,
        play: Option<usize>,
        knowledge: &Knowledge,
    ) -> MomentId {
        let Stage { mut branches, snapshot, frame_cost, ended, .. } = stage;
        branches.sort_unstable_by_key(|&branch| (knowledge.tries(branch), branch));
        let branches = branches[..branches.len().min(MAX_BRANCHES)].to_vec();
        snapshot.iter().for_each(|snapshot| self.footprint.add(snapshot));
        self.moments.push(Moment {
            parent: Some(parent),
            conditions: self[parent].conditions,
            steps,
            play,
            is_kept: false,
            values: news.values,
            branches,
            frame_cost,
            ended,
            visits: 0,
            score: f32::MAX,
            snapshot,
        });
        let id = MomentId(self.moments.len() - 1);
        if news.has_code {
            self.keep(id);
        }
        id
    }

    /// Marks a moment, and the way to it, as part of the result.
    pub fn keep(&mut self, id: MomentId) {
        let mut next = Some(id);
        while let Some(id) = next.filter(|&id| !self[id].is_kept) {
            self.moments[id.0].is_kept = true;
            next = self[id].parent;
        }
    }

    /// `count` moments that promise much for their cost, with some chance for the others. Each comes with the
    /// number of trials from it before this one, and may come several times. There are none if no moment promises anything.
    pub fn choose(&mut self, knowledge: &Knowledge, count: usize, rng: &mut impl Rng) -> Vec<(MomentId, u32)> {
        // Positive floats are in the order of their bits.
        let mut ranked = Vec::new();
        for (id, moment) in self.moments.iter_mut().enumerate().filter(|(_, moment)| !moment.ended) {
            let promise = knowledge.promise(&moment.branches, &moment.values);
            let worth = promise / ((moment.frame_cost + 10_000) as f32).sqrt();
            moment.score = worth * freshness(moment.visits);
            if worth > 0.0 {
                ranked.push((
                    (moment.score / (1.0 - rng.random::<f32>()).sqrt()).to_bits(),
                    MomentId(id),
                    moment.visits,
                ));
            }
        }
        let mut ranked = BinaryHeap::from(ranked);
        let next = || {
            let (score, id, visits) = ranked.pop()?;
            let lower = REPEAT * f32::from_bits(score) * freshness(visits + 1) / freshness(visits);
            ranked.push((lower.to_bits(), id, visits + 1));
            Some((id, visits))
        };
        std::iter::from_fn(next).take(count).collect()
    }

    /// The nearest state before a moment, or else the conditions of its power-on, and the input from there.
    pub fn way_to(&self, id: MomentId) -> (Result<&Snapshot, &Conditions>, Vec<Step>) {
        let mut way = Vec::new();
        let mut moment = &self[id];
        while let (None, Some(parent)) = (&moment.snapshot, moment.parent) {
            way.extend(moment.steps.iter().rev());
            moment = &self[parent];
        }
        way.reverse();
        (moment.snapshot.as_ref().ok_or(&moment.conditions), way)
    }

    /// Counts a trial from a moment, whose state is `snapshot`.
    pub fn visited(&mut self, id: MomentId, snapshot: Snapshot) {
        let moment = &mut self.moments[id.0];
        moment.visits += 1;
        if moment.snapshot.is_none() {
            self.footprint.add(moment.snapshot.insert(snapshot));
        }
    }

    /// If there are too many snapshots, drops a quarter: first those never gone back to, the least promising first.
    pub fn forget_snapshots(&mut self) {
        if self.footprint.bytes() <= MAX_BYTES {
            return;
        }
        let mut cached: Vec<&mut Moment> = self.moments.iter_mut().filter(|moment| moment.snapshot.is_some()).collect();
        cached.sort_by(|a, b| (a.visits > 0).cmp(&(b.visits > 0)).then(a.score.total_cmp(&b.score)));
        for moment in cached {
            if self.footprint.bytes() > MAX_BYTES / 4 * 3 {
                moment.snapshot.take().inspect(|snapshot| self.footprint.remove(snapshot));
            }
        }
    }
}

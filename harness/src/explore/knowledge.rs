//! What the player has seen so far, and from that, how much more it can hope to find from a moment.
//!
//! A branch that has gone only one way promises the unseen code behind its other side, less so with each trial that
//! fails to turn it. A variable promises what trials from its new values have yielded before.

use std::ops::BitOr;

use rustc_hash::FxHashSet;
use v32_emu::Tally;

use super::trial::Stage;
use crate::coverage::{Code, Coverage, Index};

/// No more unseen instructions than this are counted behind a branch.
const MAX_PRIZE: u32 = 400;
/// A variable with more classes of value than this is noise.
const MAX_CLASSES: u32 = 600;
/// What remains of a variable's record with each further trial.
const FADE: f32 = 0.95;
/// A moment remembers this many of its new values.
const MAX_VALUES: usize = 16;

/// The ways in which an instruction has gone on. Only a branch has two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sides(u8);

impl Sides {
    pub const NONE: Sides = Sides(0);
    const JUMPED: Sides = Sides(2);
    pub const BOTH: Sides = Sides(3);

    pub fn of(tally: Tally) -> Sides {
        Sides(u8::from(tally.taken < tally.runs) | u8::from(tally.taken > 0) << 1)
    }
}

impl BitOr for Sides {
    type Output = Sides;
    fn bitor(self, other: Sides) -> Sides {
        Sides(self.0 | other.0)
    }
}

/// A class of values in one of [`Code::variables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    pub variable: u32,
    pub class: i32,
}

/// Small integers are states and indices, so each is a class. Floats and larger integers are positions and times, of
/// which only a large change is news.
pub fn class_of(word: u32) -> i32 {
    let (integer, float) = (word as i32, f32::from_bits(word));
    match integer.unsigned_abs() {
        0..=300 => integer,
        301..0x2000 => integer.signum() * 300 + integer / 32,
        _ if (0.001..8192.0).contains(&float.abs()) => 1000 + (float / 32.0) as i32,
        magnitude => 2000 + magnitude.ilog2() as i32,
    }
}

/// What was new in a stage.
#[derive(Default)]
pub struct News {
    pub instructions: u32,
    /// Whether an instruction or the side of a branch was new.
    pub has_code: bool,
    /// The few that are likeliest to matter.
    pub values: Vec<Value>,
}

#[derive(Clone, Copy, Default)]
struct Variable {
    classes: u32,
    lowest: i32,
    highest: i32,
    /// The new instructions of the trials from its values, and their number. Both fade.
    found: f32,
    trials: f32,
}

#[derive(Clone, Copy, Default)]
struct Branch {
    prize: u32,
    tries: u32,
}

pub struct Knowledge<'a> {
    code: &'a Code,
    /// By instruction. One that is no branch has both once it has run.
    sides: Vec<Sides>,
    branches: Vec<Branch>,
    /// The branches that have gone one way only.
    frontier: Vec<Index>,
    values: FxHashSet<Value>,
    variables: Vec<Variable>,
    coverage: Coverage,
    /// How many instructions were reached when the prizes were last counted.
    assessed: usize,
}

impl<'a> Knowledge<'a> {
    pub fn new(code: &'a Code) -> Knowledge<'a> {
        Knowledge {
            code,
            sides: vec![Sides::NONE; code.instrs().len()],
            branches: vec![Branch::default(); code.instrs().len()],
            frontier: Vec::new(),
            values: FxHashSet::default(),
            variables: vec![Variable::default(); code.variables.len()],
            coverage: code.coverage(std::iter::empty()),
            assessed: 0,
        }
    }

    pub fn sides(&self, index: Index) -> Sides {
        self.sides[index as usize]
    }

    /// Whether there is nothing more to learn about an instruction.
    pub fn is_exhausted(&self, index: Index) -> bool {
        self.sides(index) == Sides::BOTH
    }

    pub fn is_new(&self, value: Value) -> bool {
        self.variables[value.variable as usize].classes < MAX_CLASSES && !self.values.contains(&value)
    }

    pub fn coverage(&self) -> Coverage {
        self.coverage
    }

    pub fn is_complete(&self) -> bool {
        self.coverage.reached >= self.coverage.reachable && self.frontier.iter().all(|&index| self.is_exhausted(index))
    }

    pub fn learn(&mut self, stage: &Stage) -> News {
        let mut news = News::default();
        for &(index, sides) in &stage.sides {
            let (before, is_branch) = (self.sides(index), self.code.instrs()[index as usize].is_branch);
            self.sides[index as usize] = if is_branch { before | sides } else { Sides::BOTH };
            news.has_code |= self.sides(index) != before;
            if before == Sides::NONE {
                news.instructions += 1;
                self.frontier.extend(is_branch.then_some(index));
            }
        }
        self.coverage.reached += news.instructions as usize;
        for &value in &stage.values {
            if self.is_new(value) {
                self.values.insert(value);
                let Variable { classes, lowest, highest, .. } = &mut self.variables[value.variable as usize];
                (*lowest, *highest) = match *classes {
                    0 => (value.class, value.class),
                    _ => (value.class.min(*lowest), value.class.max(*highest)),
                };
                *classes += 1;
                news.values.push(value);
            }
        }
        news.values.sort_by(|&a, &b| self.promise_of(b).total_cmp(&self.promise_of(a)));
        news.values.truncate(MAX_VALUES);
        news.values.shrink_to_fit();
        news
    }

    pub fn count_tries(&mut self, branches: &[Index]) {
        branches.iter().for_each(|&index| self.branches[index as usize].tries += 1);
    }

    /// Notes that a trial from where `values` were new found so many instructions.
    pub fn credit(&mut self, values: &[Value], instructions: u32) {
        for &Value { variable, .. } in values {
            let Variable { found, trials, .. } = &mut self.variables[variable as usize];
            (*found, *trials) = (FADE * *found + instructions as f32, FADE * *trials + 1.0);
        }
    }

    /// Counts the unseen code behind each branch again.
    pub fn assess(&mut self) {
        if std::mem::replace(&mut self.assessed, self.coverage.reached) == self.coverage.reached {
            return;
        }
        self.frontier.retain(|&index| self.sides[index as usize] != Sides::BOTH);
        let mut counted_for = vec![Index::MAX; self.sides.len()];
        for &index in &self.frontier {
            let node = self.code.instrs()[index as usize];
            let mut prize = 1;
            self.code.flood(if self.sides(index) == Sides::JUMPED { node.next } else { node.target }, |behind| {
                let counts = self.sides(behind) == Sides::NONE
                    && prize < MAX_PRIZE
                    && std::mem::replace(&mut counted_for[behind as usize], index) != index;
                prize += u32::from(counts);
                counts
            });
            self.branches[index as usize].prize = prize;
        }
    }

    pub fn tries(&self, branch: Index) -> u32 {
        self.branches[branch as usize].tries
    }

    /// The new instructions to expect of a trial from where `branches` run and `values` were new.
    pub fn promise(&self, branches: &[Index], values: &[Value]) -> f32 {
        let of_branch = |&index: &Index| {
            let Branch { prize, tries } = self.branches[index as usize];
            if self.is_exhausted(index) { 0.0 } else { 0.25 * prize as f32 / (tries + 2) as f32 }
        };
        branches.iter().map(of_branch).sum::<f32>()
            + values.iter().map(|&value| self.promise_of(value)).fold(0.0, f32::max)
    }

    /// A record, such as the furthest that the player has walked, is worth more than a value between others.
    fn promise_of(&self, Value { variable, class }: Value) -> f32 {
        let Variable { found, trials, classes, lowest, highest } = self.variables[variable as usize];
        let hope = if class == lowest || class == highest { 10.0 } else { 10.0 / (classes as f32).sqrt() };
        (found + hope) / (trials + 2.0)
    }
}

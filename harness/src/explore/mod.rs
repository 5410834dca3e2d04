//! The player: a coverage-guided search for input that reaches the parts of a game that random play does not.
//!
//! It keeps a tree of moments at which something new happened: an instruction or a side of a branch ran for the first
//! time, or a global took a new value, as a menu's cursor does (compare Go-Explore, and novelty in width-based
//! planning). Each round goes back to the most promising moments and tries random input from there. Pause screens
//! and hangs yield nothing new, and so lose their turn. The plays that come out are the paths to new code.
//!
//! A round's trials see only what earlier rounds found and are merged in a fixed order, and the budget is counted in
//! cycles. So the result depends on the seed, and not on the machine or its number of threads.

mod archive;
mod footprint;
mod knowledge;
mod plays;
mod trial;

use std::convert::Infallible;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use v32_emu::Snapshot;

use crate::coverage::{Code, Coverage};
use crate::game::{self, Game};
use crate::play::{self, Conditions, Hands, Playbook, Start};
use crate::pool::Pool;
use archive::{Archive, MomentId};
use knowledge::Knowledge;
use trial::{Length, Scout, Trial};

/// The trials that run side by side.
const ROUND: usize = 24;
/// In cycles.
const SHORTEST_TRIAL: u64 = 250_000;
/// One trial in so many switches on afresh, under other conditions.
const FRESH_START: u32 = 100;

const CYCLES_PER_INSTRUCTION: u64 = 2_500_000;
const USUAL_INSTRUCTIONS: u64 = 6000;
const MAX_BUDGET: u64 = 36_000_000_000;

/// The cycles that are spent on a program unless the user says otherwise.
pub fn default_budget(code: &Code) -> u64 {
    let instructions = code.coverage(std::iter::empty()).reachable as u64;
    // Past the size of a usual game, more code is mostly more games or levels, each as easy to enter as the first.
    let usual = instructions.min(USUAL_INSTRUCTIONS);
    (usual * CYCLES_PER_INSTRUCTION + (instructions - usual) * CYCLES_PER_INSTRUCTION / 20).min(MAX_BUDGET)
}

/// The first `required` plays of `known`, and exploration that reaches more: some from the rest of `known`, and some
/// found for `budget` cycles. `report` is told of the cycles spent and the coverage after each round.
pub fn explore(
    game: &Game,
    code: &Code,
    known: &Playbook,
    required: usize,
    seed: u64,
    budget: u64,
    report: impl Fn(u64, Coverage),
) -> Playbook {
    let scouts = Pool::new(|| Scout::new(game, code));
    let mut player = Player { archive: Archive::default(), knowledge: Knowledge::new(code), spent: 0 };
    player.study(game, known, required, &scouts);

    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut first_starts = vec![(false, 1), (true, 1), (false, 2), (true, 2)];
    while player.spent < budget && !player.knowledge.is_complete() {
        player.knowledge.assess();
        let mut chosen = player.archive.choose(&player.knowledge, ROUND, &mut rng);
        for (card, pads) in first_starts.drain(..) {
            let conditions = Conditions { card, pads, ..Hands::new(rng.random(), 0).conditions() };
            chosen.push((player.archive.add_root(conditions), 0));
        }
        for _ in 0..ROUND {
            if chosen.len() < ROUND || rng.random_ratio(1, FRESH_START) {
                chosen.push((player.archive.add_root(Hands::new(rng.random(), 0).conditions()), 0));
            }
        }
        let mut plans: Vec<Plan> = chosen.into_iter().map(|(from, visits)| Plan::new(from, visits, &mut rng)).collect();
        // The longest go first, so that no thread is left with one at the end.
        plans.sort_by_key(|plan| std::cmp::Reverse(plan.cost));
        let attempt = |(order, plan)| (order, scouts.with(|scout| player.attempt(game, scout, plan)));
        let mut trials: Vec<_> = plans.iter().enumerate().par_bridge().map(attempt).collect();
        trials.sort_by_key(|(order, _)| *order);
        for (plan, (_, (start, trial))) in plans.iter().zip(trials) {
            player.archive.visited(plan.from, start);
            player.absorb(plan.from, trial, None);
        }
        player.archive.forget_snapshots();
        report(player.spent, player.knowledge.coverage());
    }
    plays::extract(&player.archive, &known.plays[..required])
}

/// A trial that is yet to run.
struct Plan {
    from: MomentId,
    seed: u64,
    cost: u64,
    /// Whether it starts by pressing A, the first thing to try on a new entry of a menu.
    confirms: bool,
}

impl Plan {
    /// Trials get longer where there have been `visits` before.
    fn new(from: MomentId, visits: u32, rng: &mut impl Rng) -> Plan {
        let cost = SHORTEST_TRIAL << rng.random_range(0..5 + visits.min(3));
        Plan { from, seed: rng.random(), cost, confirms: visits == 0 && rng.random_ratio(2, 3) }
    }
}

struct Player<'a> {
    archive: Archive,
    knowledge: Knowledge<'a>,
    spent: u64,
}

impl<'a> Player<'a> {
    /// Runs the plays that are already known, as the first trials.
    fn study(
        &mut self,
        game: &Game,
        known: &Playbook,
        required: usize,
        scouts: &Pool<Scout<'a>, impl Fn() -> Scout<'a> + Sync>,
    ) {
        let Ok(trials) = known.walk(scouts, |scout, visit| {
            game.begin(&mut scout.console, visit.play, visit.earlier);
            let trial = scout.run(&self.knowledge, visit.play.inputs(), Length::Whole(visit.play.kind));
            Ok::<_, Infallible>((scout.console.snapshot(), trial))
        });
        let mut ends: Vec<MomentId> = Vec::new();
        for (index, (play, trial)) in known.plays.iter().zip(trials).enumerate() {
            let from = match play.start {
                Start::PowerOn(conditions) => self.archive.add_root(conditions),
                Start::After(earlier) => ends[earlier],
            };
            let spent = self.spent;
            let end = self.absorb(from, trial, Some(index));
            // Only plays that are not required are paid for from the budget.
            if index < required {
                self.spent = spent;
                self.archive.keep(end);
            }
            ends.push(end);
        }
    }

    /// Goes back to a moment and plays on from it. Returns the state at that moment too.
    fn attempt(&self, game: &Game, scout: &mut Scout, plan: &Plan) -> (Snapshot, Trial) {
        let &Plan { from, seed, cost, confirms } = plan;
        let (base, way) = self.archive.way_to(from);
        match base {
            Ok(snapshot) => scout.console.restore(snapshot),
            Err(conditions) => game.power_on(&mut scout.console, conditions),
        }
        let detour: u64 =
            play::inputs(&way).map(|pads| trial::cost(game::run_frame(&mut scout.console, pads, &mut ()))).sum();
        let start = scout.console.snapshot();

        let mut hands = Hands::new(seed, self.archive[from].conditions.pads);
        let first = if confirms { hands.confirmation() } else { Vec::new() };
        let steps = first.into_iter().chain(std::iter::repeat_with(|| hands.experiment()).flatten());
        let inputs = steps.flat_map(|step| std::iter::repeat_n(step.pads, step.frames as usize));
        let mut trial = scout.run(&self.knowledge, inputs, Length::AtLeast(cost));
        trial.cost += detour;
        (start, trial)
    }

    /// Adds what is still new in a trial, and returns the last moment added. `play` is the known play that it was.
    fn absorb(&mut self, from: MomentId, trial: Trial, play: Option<usize>) -> MomentId {
        self.spent += trial.cost;
        self.knowledge.count_tries(&trial.branches);
        let (mut last, mut steps, mut found) = (from, Vec::new(), 0);
        let stages = trial.stages.len();
        for (number, mut stage) in (1..).zip(trial.stages) {
            stage.steps.drain(..).for_each(|step| play::append(&mut steps, step));
            let news = self.knowledge.learn(&stage);
            found += news.instructions;
            if news.has_code || !news.values.is_empty() || (play.is_some() && number == stages) {
                last = self.archive.add(last, std::mem::take(&mut steps), stage, news, play, &self.knowledge);
            }
        }
        if play.is_none() {
            self.knowledge.credit(&self.archive[from].values, found);
        }
        last
    }
}

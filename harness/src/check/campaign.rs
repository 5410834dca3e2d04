//! Chooses the states from which one function is run.
//!
//! The goals are the two sides of each branch: those of the original, apart for each chain of inlined calls, and those
//! of the candidate, which has more where a loop was unrolled or unswitched. A run that passes a branch
//! whose other side is still open leaves a plan: the same inputs as far as there, with one changed. A run that reaches
//! a goal is repeated with other values for the inputs that decided nothing, since one set of values can hide a wrong
//! calculation, and with each of the decisions before it turned, since one condition can hide the next. Between plans come runs with fresh inputs, which also lead on from one WAIT to the next.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hash::BuildHasher;
use std::rc::Rc;

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Random;
use super::inputs::{Input, Inputs, Lesson, Style};
use super::memory::Memory;
use super::original::{Decision, Echo, Passage, Record, World};
use super::run::{Discord, Ending, Moment, Trail};
use super::subject::{Subject, Unit};
use super::terms::depends_on_inputs;
use crate::shadow::{Site, Word};

/// The plans that are made for one goal before it is given up.
const MAX_ATTEMPTS: u32 = 64;
/// How often a run that reached a goal is repeated with other values.
const VARIATIONS: u32 = 8;
/// A campaign ends after this many runs in a row without a plan or news; four times as many if the function waits.
const IDLE_RUNS: u32 = 400;
/// A function with nothing compared yet would stay unoptimized and slow its callees, so it gets this many budgets.
const PATIENCE: u32 = 16;
/// How many decisions of such a run are turned: just before the goal, and anywhere.
const TURNS: usize = 3;
const FAR_TURNS: usize = 24;
/// A condition is followed back through no more operations than this.
const MAX_DEPTH: usize = 200;
/// A run that shows its values to be badly chosen starts again; for the sake of a callee, only this often.
const FOREIGN_RESTARTS: u32 = 6;
/// Runs with extreme values or with callees left to themselves can be long, so they get this part of the steps.
const BOLD_SHARE: u64 = 5;
const FIRST_FUEL: u64 = 30_000;
/// What a run costs besides its steps.
const RUN_COST: u64 = 100;
const MOMENTS_PER_WAIT: usize = 8;

/// What is worth keeping from one campaign to the next on a thread.
pub struct Bench {
    memory: Memory,
    record: Record,
    trail: Trail,
}

impl Bench {
    pub fn new(subject: &Subject) -> Bench {
        Bench { memory: Memory::new(), record: Record::default(), trail: Trail::new(subject.listing.sites()) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Goal {
    /// A side of the branch with this context and site.
    Side(u32, Site, bool),
    /// A side of the candidate's branch at this address.
    Copy(u32, bool),
    /// Giving a run this much fuel.
    Fuel(u64),
    /// Getting past the instruction that ended a run early.
    Past(u32, Site),
}

#[derive(Default)]
struct Standing {
    is_reached: bool,
    attempts: u32,
    /// The plans for it that have not run yet.
    pending: u32,
}

#[derive(Clone, Default)]
struct Plan {
    /// `None` for the entry.
    moment: Option<Rc<Moment>>,
    tape: Rc<[Input]>,
    length: usize,
    changes: Vec<(usize, Word)>,
    goal: Option<Goal>,
    /// Zero for the usual amount.
    fuel: u64,
}

/// The moments at one WAIT, in one chain of calls.
struct Rest {
    key: u64,
    /// The first is the one furthest from the entry.
    moments: Vec<Rc<Moment>>,
}

pub struct Campaign<'a> {
    subject: &'a Subject<'a>,
    unit: &'a Unit<'a>,
    bench: &'a mut Bench,
    inputs: Inputs<'a>,
    random: Random,
    goals: FxHashMap<Goal, Standing>,
    /// By urgency.
    plans: BTreeMap<u32, VecDeque<Plan>>,
    rests: Vec<Rest>,
    /// The instructions of the original whose effect has been compared.
    reached: FxHashSet<Site>,
    /// The runs that came to a proper end, and their steps.
    complete: (u64, u64),
    spent: u64,
    spent_boldly: u64,
    restarts: u32,
    budget: u64,
    idle: u32,
}

impl<'a> Campaign<'a> {
    pub fn new(subject: &'a Subject<'a>, unit: &'a Unit<'a>, bench: &'a mut Bench, budget: u64) -> Campaign<'a> {
        let (goals, plans, rests, reached) = Default::default();
        let (inputs, random) = (Inputs::new(&subject.targets), Random::seed_from_u64(unit.function as u64));
        Campaign {
            subject,
            unit,
            bench,
            inputs,
            random,
            goals,
            plans,
            rests,
            reached,
            complete: (0, 0),
            spent: 0,
            spent_boldly: 0,
            restarts: 0,
            budget,
            idle: 0,
        }
    }

    pub fn run(mut self) -> Result<Vec<Site>, Discord> {
        while self.goes_on() {
            let planned = if self.random.random_ratio(1, 8) { None } else { self.next_plan() };
            self.idle = if planned.is_some() { 0 } else { self.idle + 1 };
            let plan = planned.unwrap_or_else(|| Plan { moment: self.any_moment(), ..Plan::default() });
            self.carry_out(plan)?;
        }
        Ok(self.reached.into_iter().collect())
    }

    fn goes_on(&self) -> bool {
        let patience = if self.reached.is_empty() { PATIENCE } else { 1 };
        let idle_runs = IDLE_RUNS * if self.rests.is_empty() { 1 } else { 4 };
        self.spent < self.budget * u64::from(patience) && self.idle < idle_runs * patience
    }

    fn next_plan(&mut self) -> Option<Plan> {
        loop {
            let plan = self.plans.values_mut().find_map(VecDeque::pop_front)?;
            let Some(standing) = plan.goal.and_then(|goal| self.goals.get_mut(&goal)) else { return Some(plan) };
            standing.pending -= 1;
            if !standing.is_reached {
                return Some(plan);
            }
        }
    }

    fn any_moment(&mut self) -> Option<Rc<Moment>> {
        let rest = self.rests.choose(&mut self.random).filter(|_| self.random.random_ratio(15, 16))?;
        if self.random.random() { rest.moments.first() } else { rest.moments.choose(&mut self.random) }.cloned()
    }

    fn carry_out(&mut self, plan: Plan) -> Result<(), Discord> {
        let is_bold = self.spent > BOLD_SHARE * self.spent_boldly && self.random.random();
        let wild = if is_bold && plan.goal.is_none() { [0, 64, 8][self.random.random_range(0..3)] } else { 0 };
        let style = Style { wild, quiet: !is_bold || wild > 0 && self.random.random() };
        self.inputs.rewind(&plan.tape[..plan.length], style);
        plan.changes.iter().for_each(|&(index, word)| self.inputs.tape[index].word = word);
        let (seed, Bench { memory, record, trail }) = (self.random.random(), &mut *self.bench);
        record.clear();
        let mut world =
            World { subject: self.subject, memory, inputs: &mut self.inputs, record, random: &mut self.random };
        let mut moment = match &plan.moment {
            Some(moment) => moment.resume(world.memory, seed),
            None => Moment::entry(self.unit, &mut world, seed),
        };
        let fuel = plan.fuel.max(FIRST_FUEL + 2 * self.complete.1 / self.complete.0.max(1));
        let (ending, steps) = moment.run_original(&mut world, trail, fuel);
        let cost = RUN_COST + steps + moment.run_candidate(self.unit, &mut world, ending, steps)?;
        self.spent += cost;
        self.spent_boldly += if is_bold { cost } else { 0 };

        let known = self.reached.len();
        let is_compared = |&&(_, events): &&(Site, usize)| ending.is_complete() || events < record.events.len();
        self.reached.extend(trail.sites.iter().filter(is_compared).map(|&(site, _)| site));
        let mut has_news = self.reached.len() > known;
        let lesson = self.inputs.lesson;
        self.restarts += u32::from(lesson == Lesson::Foreign);
        if lesson == Lesson::Own || lesson == Lesson::Foreign && self.restarts <= FOREIGN_RESTARTS {
            self.add(0, Plan { goal: None, ..plan });
            return Ok(());
        }
        let tape: Rc<[Input]> = self.inputs.tape[..].into();
        let same = Plan { moment: plan.moment, length: tape.len(), tape, fuel: steps + steps / 2, ..Plan::default() };
        if ending.is_complete() {
            self.complete = (self.complete.0 + 1, self.complete.1 + steps);
        } else {
            self.plan_past(&moment, &same, ending);
        }
        let reached = self.pursue_sides(&same, ending.is_complete());
        has_news |= self.pursue_copies(&same, ending.is_complete()) || !reached.is_empty();
        if let (Some(goal), &[(index, _)]) = (plan.goal, &plan.changes[..])
            && self.goals[&goal].is_reached
            && index < same.length
        {
            self.inputs.favour(index, &mut self.random);
        }
        if has_news {
            self.idle = 0;
        }
        if has_news && ending.is_complete() {
            self.plan_variations(&same, &reached);
        }
        if ending == Ending::Wait {
            self.rest(moment.settle(&self.bench.memory));
        }
        Ok(())
    }

    fn add(&mut self, urgency: u32, plan: Plan) {
        self.plans.entry(urgency).or_default().push_back(plan);
    }

    /// Adds a plan for `goal` if it needs one and `make`, which is told of the attempts so far, finds one.
    fn pursue(&mut self, goal: Goal, make: impl FnOnce(&mut Self, u32) -> Option<Plan>) {
        let standing = self.goals.entry(goal).or_default();
        if standing.is_reached || standing.pending >= 2 || standing.attempts >= MAX_ATTEMPTS {
            return;
        }
        standing.attempts += 1;
        let attempts = standing.attempts;
        if let Some(plan) = make(self, attempts) {
            self.goals.entry(goal).or_default().pending += 1;
            self.add(attempts, Plan { goal: Some(goal), ..plan });
        }
    }

    /// Marks a goal as reached, and returns whether that is new.
    fn reach(&mut self, goal: Goal) -> bool {
        !std::mem::replace(&mut self.goals.entry(goal).or_default().is_reached, true)
    }

    /// Returns where the run reached a side for the first time.
    fn pursue_sides(&mut self, same: &Plan, is_complete: bool) -> Vec<Passage> {
        let forks = std::mem::take(&mut self.bench.record.forks);
        let mut reached = Vec::new();
        for (&(context, site), fork) in &forks {
            for side in [false, true] {
                let goal = Goal::Side(context, site, side);
                match (fork.sides[usize::from(side)].1, fork.sides[usize::from(!side)].1) {
                    (Some(taken), _) if is_complete => reached.extend(self.reach(goal).then_some(taken)),
                    (Some(taken), _) => {
                        self.pursue(goal, |_, _| Some(Plan { length: taken.decision.inputs, ..same.clone() }))
                    }
                    (None, Some(other)) => {
                        (0..2).for_each(|_| self.pursue(goal, |it, attempts| it.turn(same, other, attempts)))
                    }
                    (None, None) => {}
                }
            }
        }
        self.bench.record.forks = forks;
        reached
    }

    /// Returns whether the candidate reached a side for the first time.
    fn pursue_copies(&mut self, same: &Plan, is_complete: bool) -> bool {
        let echoes = std::mem::take(&mut self.bench.record.echoes);
        let (mut has_news, mut by_site) = (false, None);
        for (&address, sides) in echoes.iter().filter(|_| is_complete) {
            for side in [false, true] {
                let goal = Goal::Copy(address, side);
                match (sides[usize::from(side)], sides[usize::from(!side)]) {
                    (None, Some(other)) => self.pursue(goal, |it, attempts| {
                        let by_site = by_site.get_or_insert_with(|| it.decisions_by_site());
                        let passage =
                            it.passage_of(other, by_site.get(&other.source).map_or(&[][..], Vec::as_slice))?;
                        it.turn(same, passage, attempts)
                    }),
                    _ => has_news |= self.reach(goal),
                }
            }
        }
        self.bench.record.echoes = echoes;
        has_news
    }

    fn decisions_by_site(&self) -> FxHashMap<Site, Vec<usize>> {
        let mut by_site = FxHashMap::<Site, Vec<usize>>::default();
        for (index, decision) in self.bench.record.decisions.iter().enumerate() {
            by_site.entry(decision.site).or_default().push(index);
        }
        by_site
    }

    /// A guess at where the original was when the candidate came to a branch. `alike` are the decisions at its source.
    fn passage_of(&mut self, echo: Echo, alike: &[usize]) -> Option<Passage> {
        let decisions = &self.bench.record.decisions;
        let first_after = alike.partition_point(|&index| decisions[index].events < echo.events);
        let nth = if self.random.random() { echo.earlier } else { first_after + self.random.random_range(0..4) / 2 };
        let earlier = match alike.get(nth).or(alike.last()) {
            Some(&index) => index,
            None => decisions.partition_point(|decision| decision.events <= echo.events).checked_sub(1)?,
        };
        Some(Passage { decision: decisions[earlier], earlier })
    }

    /// A plan to go the other way at `passage`. If no input decides there, or changing one has not helped, the
    /// condition may hang on the way that the run came, so this turns off at one of the decisions just before.
    fn turn(&mut self, same: &Plan, passage: Passage, attempts: u32) -> Option<Plan> {
        let decisions = &self.bench.record.decisions;
        let is_direct = depends_on_inputs(passage.decision.condition) && (attempts < 4 || self.random.random());
        let back = self.random.random_range(1..=(attempts as usize).min(passage.earlier).max(1));
        let decision = if is_direct { passage.decision } else { decisions[passage.earlier.checked_sub(back)?] };
        let plan = self.flip(same, decision)?;
        Some(if self.random.random() { plan } else { Plan { length: decision.inputs, ..plan } })
    }

    fn flip(&mut self, same: &Plan, decision: Decision) -> Option<Plan> {
        let (index, value) = self.bench.record.terms.flip(decision.condition, MAX_DEPTH, &mut self.random)?;
        Some(Plan { changes: vec![(index, Word::number(value))], ..same.clone() })
    }

    /// Plans to get past where a run ended early: by taming an input, by turning off before, or with more fuel.
    fn plan_past(&mut self, moment: &Moment, same: &Plan, ending: Ending) {
        let culprit = match ending {
            Ending::OutOfFuel => self.loop_bound(),
            _ => self.bench.record.culprit.and_then(|word| self.bench.record.terms.any_input(word, &mut self.random)),
        };
        let fuel = (2 * same.fuel).next_power_of_two();
        if ending == Ending::OutOfFuel && (fuel < self.budget / 4 || self.reached.is_empty() && fuel < 2 * self.budget)
        {
            self.pursue(Goal::Fuel(fuel), |it, attempts| {
                (culprit.is_none() || it.complete.0 == 0 || attempts % 4 == 0).then(|| Plan { fuel, ..same.clone() })
            });
        }
        self.pursue(
            Goal::Past(moment.tracker.frames.top().context, moment.tracker.site),
            |it, attempts| match culprit {
                Some(index) if attempts % 4 != 0 => {
                    Some(Plan { changes: vec![(index, it.inputs.blame(index, &mut it.random))], ..same.clone() })
                }
                _ if ending == Ending::OutOfFuel => None,
                _ => {
                    let (&decision, earlier) = it.bench.record.decisions.split_last()?;
                    it.turn(same, Passage { decision, earlier: earlier.len() }, attempts)
                }
            },
        );
    }

    /// An input that many of the run's decisions depend on, as they do on the bound of a long loop.
    fn loop_bound(&mut self) -> Option<usize> {
        let Record { terms, decisions, .. } = &self.bench.record;
        let mut sample = |_| terms.any_input(decisions.choose(&mut self.random)?.condition, &mut self.random);
        let mut inputs: Vec<usize> = (0..64).filter(|_| decisions.len() > 256).filter_map(&mut sample).collect();
        inputs.sort_unstable();
        let repeated = inputs.chunk_by(|a, b| a == b).filter(|run| run.len() > 2).map(|run| run[0]);
        let is_large = |&index: &usize| self.inputs.tape[index].word.value > 3;
        repeated.filter(is_large).choose(&mut self.random)
    }

    fn plan_variations(&mut self, same: &Plan, reached: &[Passage]) {
        let Record { terms, decisions, indices, .. } = &self.bench.record;
        let decisive = decisions.iter().map(|decision| decision.condition).chain(indices.iter().copied());
        let is_decisive = terms.inputs_of(decisive, same.length);
        let before = reached.iter().flat_map(|passage| passage.earlier.saturating_sub(TURNS)..passage.earlier);
        let before: Vec<Decision> =
            before.collect::<BTreeSet<usize>>().into_iter().map(|index| decisions[index]).collect();
        let own = decisions.iter().copied().filter(|decision| decision.is_own);
        let far = own.choose_multiple(&mut self.random, FAR_TURNS).into_iter().map(|decision| (decision, 16..64));
        for (decision, urgencies) in before.into_iter().map(|decision| (decision, 4..16)).chain(far) {
            let (plan, urgency) = (self.flip(same, decision), self.random.random_range(urgencies));
            plan.into_iter().for_each(|plan| self.add(urgency, plan));
        }
        for number in 0..VARIATIONS {
            // Every other variation changes a few decisive inputs too.
            let loose = if number % 2 == 0 { 0 } else { same.length.div_ceil(8).min(8) };
            let mut changes = Vec::new();
            for index in (0..same.length).filter(|&index| same.tape[index].word.tag.is_number()) {
                if !is_decisive[index] || self.random.random_range(0..same.length) < loose {
                    changes.push((
                        index,
                        self.inputs.redraw(index, if is_decisive[index] { 0 } else { 2 }, &mut self.random),
                    ));
                }
            }
            self.add(2 + 3 * number, Plan { changes, ..same.clone() });
        }
    }

    /// Keeps a moment at a WAIT to go on from.
    fn rest(&mut self, moment: Moment) {
        self.spent += moment.stack.len() as u64 / 4;
        let key = FxBuildHasher.hash_one((moment.tracker.frames.top().context, moment.tracker.site));
        let moment = Rc::new(moment);
        match self.rests.iter_mut().find(|rest| rest.key == key) {
            Some(rest) if moment.depth > rest.moments[0].depth => rest.moments[0] = moment,
            Some(rest) if rest.moments.len() < MOMENTS_PER_WAIT => rest.moments.push(moment),
            Some(rest) => rest.moments[self.random.random_range(1..MOMENTS_PER_WAIT)] = moment,
            None => {
                self.rests.push(Rest { key, moments: vec![moment.clone()] });
                self.add(0, Plan { moment: Some(moment), ..Plan::default() });
            }
        }
    }
}

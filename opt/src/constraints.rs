//! Small optimization problems over integers and flags, solved by lazy clause generation (the Pumpkin solver).
//!
//! Costs are minimised from below (the OLL method of Andres, Kaufmann, Matheis and Schaub). The solver is asked to
//! pay for nothing more than it already must. When it cannot, it names a *core* of costs of which one must rise,
//! which lifts the lower bound, and the core becomes one cost. So there is a proved bound whenever the search stops.

use std::ops::Not;

use pumpkin_conflict_resolvers::resolvers::ResolutionResolver;
use pumpkin_constraints::{binary_equals, binary_less_than, binary_not_equals, less_than_or_equals};
use pumpkin_core::branching::branchers::autonomous_search::AutonomousSearch;
use pumpkin_core::branching::{Brancher, BrancherEvent, SelectionContext};
use pumpkin_core::constraints::Constraint;
use pumpkin_core::options::SolverOptions;
use pumpkin_core::predicates::Predicate;
use pumpkin_core::proof::ConstraintTag;
use pumpkin_core::results::{ProblemSolution, SatisfactionResultUnderAssumptions as Answer};
use pumpkin_core::termination::TerminationCondition;
use pumpkin_core::variables::{DomainId, Literal, TransformableVariable};
use pumpkin_core::{Solver, predicate};

/// Costs join the search heaviest first, in bands this many times apart.
const BAND: u64 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Int(usize);

/// Something that is true or false.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flag {
    Known(bool),
    Open(Literal),
}

impl Not for Flag {
    type Output = Flag;
    fn not(self) -> Flag {
        match self {
            Flag::Known(truth) => Flag::Known(!truth),
            Flag::Open(literal) => Flag::Open(!literal),
        }
    }
}

/// Decisions and conflicts that a search may still spend. Unlike seconds, they are the same on every machine.
#[derive(Clone, Copy, Debug)]
pub struct Effort(pub u64);

impl TerminationCondition for Effort {
    fn should_stop(&mut self) -> bool {
        self.0 = self.0.saturating_sub(1);
        self.0 == 0
    }
}

pub struct Solution {
    values: Vec<i32>,
    /// How many of the costs are incurred.
    pub charges: usize,
}

impl Solution {
    pub fn value(&self, int: Int) -> i32 {
        self.values[int.0]
    }
}

pub struct Minimum {
    /// The cheapest solution found below the cutoff.
    pub solution: Option<Solution>,
    /// No solution costs less. It is at most the cutoff.
    pub bound: u64,
    /// Whether the bound is the cost of the solution or, if there is none, the cutoff.
    pub proved: bool,
}

pub struct Problem {
    solver: Solver,
    tag: ConstraintTag,
    /// Each variable with the value to try first.
    ints: Vec<(DomainId, i32)>,
    flags: Vec<(DomainId, i32)>,
    costs: Vec<(DomainId, u64)>,
}

impl Problem {
    pub fn new() -> Problem {
        let mut solver = Solver::with_options(SolverOptions { memory_preallocated: 0, ..SolverOptions::default() });
        let tag = solver.new_constraint_tag();
        Problem { solver, tag, ints: Vec::new(), flags: Vec::new(), costs: Vec::new() }
    }

    pub fn int(&mut self, values: impl IntoIterator<Item = i32>, guess: i32) -> Int {
        self.ints.push((self.solver.new_sparse_integer(Vec::from_iter(values)), guess));
        Int(self.ints.len() - 1)
    }

    pub fn flag(&mut self, guess: bool) -> Flag {
        let bit = self.solver.new_bounded_integer(0, 1);
        self.flags.push((bit, guess.into()));
        Flag::Open(Literal::new(bit))
    }

    /// A flag that costs `weight` when it is true.
    pub fn cost(&mut self, weight: u64) -> Flag {
        let flag = self.flag(false);
        self.add_cost(flag, weight);
        flag
    }

    /// Makes a flag from [`Problem::flag`] cost `weight` more when it is true.
    pub fn add_cost(&mut self, flag: Flag, weight: u64) {
        let Flag::Open(literal) = flag else { unreachable!("only an open flag can have a cost") };
        self.costs.push((literal.get_true_predicate().get_domain(), weight));
    }

    /// One of the flags is true.
    pub fn any(&mut self, flags: impl IntoIterator<Item = Flag>) {
        self.clause(flags, []);
    }

    /// One of the flags is true, or else `int` has one of the values.
    pub fn any_or_among(&mut self, flags: &[Flag], int: Int, values: impl IntoIterator<Item = i32>) {
        let int = self.ints[int.0].0;
        self.clause(flags.iter().copied(), values.into_iter().map(|value| predicate!(int == value)));
    }

    fn clause(&mut self, flags: impl IntoIterator<Item = Flag>, more: impl IntoIterator<Item = Predicate>) {
        let mut clause = Vec::from_iter(more);
        for flag in flags {
            match flag {
                Flag::Known(true) => return,
                Flag::Known(false) => {}
                Flag::Open(literal) => clause.push(literal.get_true_predicate()),
            }
        }
        self.solver.add_clause(clause, self.tag);
    }

    /// `flag` is true exactly when `int` is at least `bound`.
    pub fn tie(&mut self, flag: Flag, int: Int, bound: i32) {
        let int = self.ints[int.0].0;
        self.clause([flag], [!predicate!(int >= bound)]);
        self.clause([!flag], [predicate!(int >= bound)]);
    }

    fn post(&mut self, when: Flag, constraint: impl Constraint) {
        match when {
            Flag::Known(true) => self.solver.add_constraint(constraint).post(),
            Flag::Known(false) => {}
            Flag::Open(literal) => self.solver.add_constraint(constraint).implied_by(literal),
        }
    }

    pub fn equal(&mut self, when: Flag, a: Int, b: Int) {
        self.post(when, binary_equals(self.ints[a.0].0, self.ints[b.0].0, self.tag));
    }

    pub fn differ(&mut self, when: Flag, a: Int, b: Int) {
        self.post(when, binary_not_equals(self.ints[a.0].0, self.ints[b.0].0, self.tag));
    }

    pub fn less(&mut self, when: Flag, a: Int, b: Int) {
        self.post(when, binary_less_than(self.ints[a.0].0, self.ints[b.0].0, self.tag));
    }

    /// At most `limit` of the flags are true.
    pub fn at_most(&mut self, flags: &[Flag], limit: i32) {
        let open = |flag: &Flag| if let Flag::Open(literal) = *flag { Some(literal) } else { None };
        let limit = limit - flags.iter().filter(|&&flag| flag == Flag::Known(true)).count() as i32;
        let literals: Vec<Literal> = flags.iter().filter_map(open).collect();
        if limit < 0 {
            self.any([]);
        } else if literals.len() as i32 > limit {
            self.post(Flag::Known(true), less_than_or_equals(literals, limit, self.tag));
        }
    }

    /// Looks for the cheapest solution that costs less than `cutoff`.
    pub fn minimise(mut self, mut cutoff: u64, effort: &mut Effort) -> Minimum {
        let guesses = Guesses { order: [&self.ints[..], &self.flags].concat(), next: 0 };
        let (mut brancher, mut resolver) = (AutonomousSearch::new(guesses), ResolutionResolver::default());
        self.costs.sort_by_key(|cost| cost.0.id());
        let term = |costs: &[(DomainId, u64)]| Term {
            int: costs[0].0,
            weight: costs.iter().map(|cost| cost.1).sum(),
            paid: 0,
        };
        let mut terms: Vec<Term> = self.costs.chunk_by(|a, b| a.0 == b.0).map(term).collect();
        let (mut solution, mut bound) = (None, 0);
        let mut band = terms.iter().map(|term| term.weight).max().unwrap_or(0) / BAND;
        while effort.0 > 0 {
            for term in &mut terms {
                let least = self.solver.lower_bound(&term.int);
                bound += term.weight * (least - term.paid) as u64;
                term.paid = least;
            }
            terms.retain(|term| term.weight > 0 && term.paid < self.solver.upper_bound(&term.int));
            if bound >= cutoff {
                break;
            }
            let assumed = terms.iter().filter(|term| term.weight > band);
            let assumed: Vec<Predicate> = assumed.map(|&Term { int, paid, .. }| predicate!(int <= paid)).collect();
            let core = match self.solver.satisfy_under_assumptions(&mut brancher, effort, &mut resolver, &assumed) {
                Answer::Satisfiable(found) => {
                    let value = |int| found.solution().get_integer_value(int);
                    let cost = self.costs.iter().map(|&(int, weight)| weight * value(int) as u64).sum();
                    debug_assert!(cost >= bound, "a solution is below the lower bound");
                    if cost < cutoff {
                        let values = self.ints.iter().map(|int| value(int.0)).collect();
                        let charges = self.costs.iter().filter(|cost| value(cost.0) != 0).count();
                        (cutoff, solution) = (cost, Some(Solution { values, charges }));
                    }
                    let lighter = terms.iter().map(|term| term.weight).filter(|&weight| weight <= band).max();
                    let Some(lighter) = lighter else { break };
                    band = lighter / BAND;
                    continue;
                }
                Answer::UnsatisfiableUnderAssumptions(mut failure) => failure.extract_core(),
                Answer::Unsatisfiable(_) => {
                    bound = cutoff;
                    break;
                }
                Answer::Unknown(_) => break,
            };
            self.relax(&mut terms, &core);
        }
        Minimum { solution, bound: bound.min(cutoff), proved: bound >= cutoff }
    }

    /// Moves the weight that the members of a core share to a new term, which counts how far they rise in all.
    fn relax(&mut self, terms: &mut Vec<Term>, core: &[Predicate]) {
        let in_core = |term: &&mut Term| core.iter().any(|assumed| assumed.get_domain() == term.int);
        let mut members: Vec<&mut Term> = terms.iter_mut().filter(in_core).collect();
        self.solver.add_clause(members.iter().map(|&&mut Term { int, paid, .. }| !predicate!(int <= paid)), self.tag);
        let Some(weight) = members.iter().map(|term| term.weight).min().filter(|_| members.len() > 1) else { return };
        let paid: i32 = members.iter().map(|term| term.paid).sum();
        let most: i32 = members.iter().map(|term| self.solver.upper_bound(&term.int)).sum();
        let rise = self.solver.new_bounded_integer(1, (most - paid).max(1));
        members.iter_mut().for_each(|term| term.weight -= weight);
        let sum: Vec<_> = members.iter().map(|term| term.int.scaled(1)).chain([rise.scaled(-1)]).collect();
        self.post(Flag::Known(true), less_than_or_equals(sum, paid, self.tag));
        terms.push(Term { int: rise, weight, paid: 0 });
    }
}

/// A part of the cost: `weight` for each step of `int` above what the bound has `paid` for.
struct Term {
    int: DomainId,
    weight: u64,
    paid: i32,
}

/// Gives each variable its guess or else its least value. The sums of cores need no value.
#[derive(Debug)]
struct Guesses {
    order: Vec<(DomainId, i32)>,
    /// The variables before this one have values.
    next: usize,
}

impl Brancher for Guesses {
    fn next_decision(&mut self, context: &mut SelectionContext) -> Option<Predicate> {
        self.next += self.order[self.next..].iter().position(|&(int, _)| !context.is_integer_fixed(int))?;
        let (int, guess) = self.order[self.next];
        let value = if context.contains(int, guess) { guess } else { context.lower_bound(int) };
        Some(predicate!(int == value))
    }

    fn synchronise(&mut self, _: &mut SelectionContext) {
        self.next = 0;
    }

    fn subscribe_to_events(&self) -> Vec<BrancherEvent> {
        vec![BrancherEvent::Synchronise]
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    /// The cheapest set of vertices that touches every edge.
    fn cover(weights: &[u64], edges: &[[usize; 2]], cutoff: u64, effort: u64) -> Minimum {
        let mut problem = Problem::new();
        let chosen: Vec<Flag> = weights.iter().map(|&weight| problem.cost(weight)).collect();
        edges.iter().for_each(|edge| problem.any(edge.map(|vertex| chosen[vertex])));
        problem.minimise(cutoff, &mut Effort(effort))
    }

    #[test]
    fn the_bound_is_the_minimum_found_by_brute_force() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..200 {
            let weights: Vec<u64> = (0..10).map(|_| 1 << rng.random_range(0..7)).collect();
            let edges: Vec<[usize; 2]> = (0..18).map(|_| [(); 2].map(|()| rng.random_range(0..10))).collect();
            let covers = (0..1024).filter(|set| edges.iter().all(|[a, b]| (set >> a | set >> b) & 1 != 0));
            let least = covers.map(|set| (0..10).map(|v| weights[v] * (set >> v & 1)).sum()).min().unwrap();

            let full = cover(&weights, &edges, u64::MAX, 100_000);
            assert_eq!((full.bound, full.proved, full.solution.is_some()), (least, true, true));
            let beaten = cover(&weights, &edges, least, 100_000);
            assert_eq!((beaten.bound, beaten.proved, beaten.solution.is_some()), (least, true, false));
            let hasty = cover(&weights, &edges, u64::MAX, 8);
            assert!(if hasty.proved { hasty.bound == least } else { hasty.bound <= least });
        }
    }
}

//! Stochastic search for targets too long to search exhaustively (Schkufza, Sharma and Aiken, "Stochastic
//! Superoptimization", 2013).
//!
//! A chain changes a sequence at random. It keeps a change that lowers the cost, and one that raises it with a
//! probability that falls with the rise. The cost adds the length to the wrong bits of the results, so that the chain
//! can cross wrong code on its way to shorter code.

use rand::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use v32_emu::isa::{Reg, RegSet};

use super::alphabet::{Alphabet, Breadth};
use super::machine::Machine;
use super::sequence::{inputs, outputs};
use super::spec::{Case, FINGERPRINT};
use super::{Cost, Rewrite, Search, Sequence, Spec};
use crate::asm::Instr;
use crate::prove::Verdict;

/// The cost of a cycle and of a word, in wrong bits.
const CYCLE: f32 = 6.0;
const WORD: f32 = 1.0;
/// The cost of any wrong result on one input, however few bits it has: a comparison has only one.
const WRONG_CASE: u32 = 4;
/// The cost of a right value in the wrong register, and of a wrong fault.
const MISPLACED: u32 = 2;
const WRONG_FAULT: u32 = 32;
/// Chains take these temperatures in turn.
const TEMPERATURES: [f32; 4] = [3.0, 6.0, 4.0, 10.0];
/// After some multiple of this many proposals a chain goes back to the last right sequence that it met.
const LEG: u64 = 100;
/// A chain gives up on proofs after this many that end undecided.
const MAX_UNDECIDED: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chains {
    pub count: u32,
    /// Proposals in each chain.
    pub iterations: u64,
    pub seed: u64,
}

/// The cheapest proved replacement that any chain meets.
pub fn stoke(target: &Sequence, dead: RegSet, chains: Chains) -> Search {
    if target.instrs().is_empty() {
        return Search::default();
    }
    let spec = Spec::new(target.instrs(), dead);
    let alphabets = Breadth::ALL.map(|breadth| Alphabet::for_target(target.instrs(), dead, breadth).instrs());
    let run = |number: u32| {
        let chain = Chain {
            cases: spec.cases[..FINGERPRINT].to_vec(),
            spec: spec.clone(),
            alphabets: &alphabets,
            rng: Xoshiro256PlusPlus::seed_from_u64(chains.seed.rotate_left(32) ^ u64::from(number)),
            best: target.instrs().to_vec(),
            undecided: FxHashSet::default(),
        };
        chain.run(chains.iterations, TEMPERATURES[number as usize % TEMPERATURES.len()])
    };
    let (found, undecided): (Vec<_>, Vec<u32>) = (0..chains.count).into_par_iter().map(run).unzip();
    let best = found.into_iter().min_by_key(Sequence::cost).filter(|best| best.cost() < target.cost());
    Search {
        best: best.map(|replacement| Rewrite { target: target.clone(), replacement, dead }),
        candidates: chains.iterations.saturating_mul(chains.count.into()),
        undecided: undecided.iter().sum(),
        out_of_reach: None,
    }
}

struct Chain<'a> {
    spec: Spec,
    /// The inputs that the cost looks at: the fingerprint, and each that has exposed a candidate.
    cases: Vec<Case>,
    alphabets: &'a [Vec<Instr>; 3],
    rng: Xoshiro256PlusPlus,
    best: Vec<Instr>,
    undecided: FxHashSet<Vec<Instr>>,
}

impl Chain<'_> {
    /// The best sequence met, and how many were left undecided.
    fn run(mut self, iterations: u64, temperature: f32) -> (Sequence, u32) {
        let (mut home, mut code, mut proposal) = (self.best.clone(), Vec::new(), Vec::new());
        let (mut cost, mut leg_end) = (0.0, 0);
        for iteration in 0..iterations {
            if iteration == leg_end {
                // Short and long legs get about equal time, as in Luby's restarts.
                leg_end += LEG << (self.rng.random::<u32>() | 1 << 10).trailing_zeros();
                if self.errors(&home, 0.0).is_none() {
                    home.clone_from(&self.best);
                }
                code.clone_from(&home);
                cost = self.length_cost(&code);
            }
            proposal.clone_from(&code);
            self.mutate(&mut proposal);
            // Drawing the threshold first lets most proposals be dropped after one input.
            let allowance = cost - temperature * self.rng.random::<f32>().ln() - self.length_cost(&proposal);
            let Some(mut errors) = self.errors(&proposal, allowance) else { continue };
            if errors == 0 && Cost::of(&proposal) < Cost::of(&self.best) && !self.adopt(&proposal) {
                errors = self.errors(&proposal, f32::MAX).unwrap_or(0);
            }
            if errors == 0 && proposal.len() <= self.best.len() + 1 {
                home.clone_from(&proposal);
            }
            cost = self.length_cost(&proposal) + errors as f32;
            std::mem::swap(&mut code, &mut proposal);
        }
        (Sequence(self.best), self.undecided.len() as u32)
    }

    /// Being more than one instruction shorter than the best earns nothing, or wrong code would shrink to none.
    fn length_cost(&self, code: &[Instr]) -> f32 {
        let Cost { cycles, words } = Cost::of(code);
        CYCLE * (cycles as f32).max(self.best.len() as f32 - 1.0) + WORD * (words - cycles) as f32
    }

    /// Makes `code` the best if it can be proved. An input that shows it wrong joins the cost.
    fn adopt(&mut self, code: &[Instr]) -> bool {
        if self.spec.passes_tests(code) && self.undecided.len() < MAX_UNDECIDED && !self.undecided.contains(code) {
            match self.spec.prove(code) {
                Verdict::Proved => {
                    self.best = code.to_vec();
                    return true;
                }
                Verdict::Undecided(_) => _ = self.undecided.insert(code.to_vec()),
                Verdict::Refuted(_) => {}
            }
        }
        let exposing = self.spec.cases.iter().find(|case| !case.accepts(code, self.spec.live));
        self.cases.extend(exposing.filter(|_| self.cases.len() < self.spec.cases.len()).cloned());
        false
    }

    /// The wrong bits over all inputs, unless they exceed `allowance`.
    fn errors(&self, code: &[Instr], allowance: f32) -> Option<u32> {
        let written = outputs(code);
        let checked = (written | outputs(&self.spec.target)) & self.spec.live;
        self.cases.iter().try_fold(0, |total, Case { vector, goal }| {
            let (machine, mut errors) = (Machine::run(vector, code), 0);
            if machine.fault != goal.fault {
                errors += WRONG_FAULT;
            } else if goal.fault == 0 {
                for reg in checked.iter() {
                    let distance = |from: Reg| (machine.regs[from.index()] ^ goal.regs[reg.index()]).count_ones();
                    errors += written.iter().map(|other| distance(other) + MISPLACED).fold(distance(reg), u32::min);
                }
                goal.compare_memory(vector, &machine, |wanted, found| errors += (wanted ^ found).count_ones());
            }
            Some(total + errors / 2 + if errors > 0 { WRONG_CASE } else { 0 })
                .filter(|&total| total as f32 <= allowance)
        })
    }

    fn random_instr(&mut self, wanted: impl Fn(Instr) -> bool) -> Option<Instr> {
        let alphabet = &self.alphabets[[0, 0, 0, 0, 1, 2][self.rng.random_range(0..6)]];
        (0..256).filter_map(|_| alphabet.choose(&mut self.rng).copied()).find(|&instr| wanted(instr))
    }

    fn mutate(&mut self, code: &mut Vec<Instr>) {
        let [at, other] = [(); 2].map(|()| self.rng.random_range(0..code.len().max(1)));
        let Some(&old) = code.get(at) else { return code.extend(self.random_instr(|_| true)) };
        let same_result = |instr: Instr| instr.writes() == old.writes();
        match self.rng.random_range(0..10) {
            0 => code.swap(at, other),
            1 => _ = code.remove(at),
            2 if code.len() <= self.spec.target.len() => {
                let at = self.rng.random_range(0..=code.len());
                code.splice(at..at, self.random_instr(|_| true));
            }
            // Two instructions become one: the step from which most gains come.
            3 if at != other => {
                code[at] = self.random_instr(same_result).unwrap_or(old);
                code.remove(other);
            }
            // A register takes another's name over a stretch, which is how a copy becomes needless.
            7 | 8 => {
                let named: Vec<Reg> = (outputs(code) | inputs(code)).without(Reg::SP).iter().collect();
                let [from, to] = [(); 2].map(|()| named.choose(&mut self.rng).copied().unwrap_or(Reg::R0));
                for instr in &mut code[at.min(other)..=at.max(other)] {
                    *instr = instr.renamed(|reg| if reg == from { to } else { reg });
                }
            }
            4 => code[at] = self.random_instr(|instr| instr.opcode() == old.opcode()).unwrap_or(old),
            5 | 6 => code[at] = self.random_instr(same_result).unwrap_or(old),
            _ => code[at] = self.random_instr(|_| true).unwrap_or(old),
        }
    }
}

//! Exhaustive search for one target, shortest sequences first.
//!
//! A candidate is a prefix and two more instructions. Prefixes that leave the same state on every test count as
//! one. The last instruction is not guessed blindly: it must write the one live register that is still wrong, and
//! where its constant follows from the goal it is computed.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;
use v32_emu::isa::{BinOp, Reg, RegSet};

use super::alphabet::{Alphabet, Breadth};
use super::machine::{Machine, compute};
use super::sequence::{inputs, outputs, touches_memory};
use super::spec::{Case, FINGERPRINT};
use super::{Cost, Rewrite, Sequence, Spec};
use crate::asm::{Instr, Operand};
use crate::prove::Verdict;

/// Prefixes handled between two rounds of proofs. It is fixed so that the result does not depend on the threads.
const BATCH: usize = 256;
/// A search gives up on proofs after this many that end undecided.
const MAX_UNDECIDED: u32 = 12;

type Code = SmallVec<[Instr; 4]>;

/// The most sequences that one length with one alphabet may span; a larger space is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget(pub u64);

impl Default for Budget {
    fn default() -> Budget {
        Budget(3_000_000_000)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Search {
    /// The cheapest replacement that was proved.
    pub best: Option<Rewrite>,
    /// Sequences tried against the fingerprint.
    pub candidates: u64,
    /// Sequences that passed every test but could not be proved or refuted.
    pub undecided: u32,
    /// The first length that the budget did not cover, if the search got that far.
    pub out_of_reach: Option<usize>,
}

/// Looks for the cheapest sequence that may replace `target` when the `dead` registers are not read afterwards.
pub fn search(target: &Sequence, dead: RegSet, budget: Budget) -> Search {
    let spec = Spec::new(target.instrs(), dead);
    let mut state = State { spec, dead, bound: target.cost(), result: Search::default() };
    state.judge(vec![Code::new()]);
    let mut levels = Breadth::ALL.map(|breadth| Level::new(Alphabet::for_target(target.instrs(), dead, breadth)));
    for length in 1.. {
        // Past this point no sequence is cheaper, even with one word for each instruction.
        if (Cost { cycles: length as u32, words: length as u32 }) >= state.bound {
            break;
        }
        let covered = levels.iter_mut().map_while(|level| state.cover(level, length, budget).then_some(())).count();
        if covered == 0 {
            state.result.out_of_reach = Some(length);
            break;
        }
    }
    state.result
}

/// One alphabet, and the prefixes built from it so far.
struct Level {
    registers: Vec<Reg>,
    instrs: Vec<Instr>,
    /// The instructions without memory access that write each register.
    writers: [Vec<Instr>; Reg::COUNT],
    accesses: Vec<Instr>,
    prefixes: Vec<Code>,
    prefix_length: usize,
    states: FxHashSet<u64>,
}

impl Level {
    fn new(alphabet: Alphabet) -> Level {
        let instrs = alphabet.instrs();
        let (accesses, pure): (Vec<Instr>, Vec<Instr>) = instrs.iter().partition(|&&instr| touches_memory(instr));
        let writers = std::array::from_fn(|index| {
            pure.iter().copied().filter(|instr| instr.writes().contains(Reg::new(index as u8))).collect()
        });
        let (registers, states) = (alphabet.registers, FxHashSet::default());
        Level { registers, instrs, writers, accesses, prefixes: vec![Code::new()], prefix_length: 0, states }
    }

    /// About how many sequences of this length start with the present prefixes. A memory access at the end is
    /// several times dearer to try than arithmetic.
    fn span(&self, length: usize) -> u64 {
        let endings = self.writers.iter().map(Vec::len).max().unwrap_or(0) + 8 * self.accesses.len();
        let middles = (self.instrs.len() as u64).saturating_pow((length - 1 - self.prefix_length) as u32);
        middles.saturating_mul((self.prefixes.len() * endings) as u64)
    }

    fn lengthen_prefixes(&mut self, spec: &Spec) {
        let fingerprint = |machines: &[Machine<u32>]| FxBuildHasher.hash_one(machines);
        let start = |code: &[Instr]| spec.cases.iter().map(|case| Machine::run(&case.vector, code)).collect::<Vec<_>>();
        self.states.insert(fingerprint(&start(&[])));
        let extend = |prefix: &Code| {
            let (before, defined) = (start(prefix), defined(spec, prefix));
            let mut after = before.clone();
            let mut longer = Vec::new();
            for &instr in self.instrs.iter().filter(|instr| (instr.reads() - defined).is_empty()) {
                let mut runs = after.iter_mut().zip(&before).zip(&spec.cases);
                let viable = runs.all(|((machine, before), case)| {
                    machine.clone_from(before);
                    machine.step(&case.vector, instr);
                    machine.fault == 0 || case.goal.fault != 0
                });
                if viable {
                    longer.push((fingerprint(&after), prefix.iter().copied().chain([instr]).collect::<Code>()));
                }
            }
            longer
        };
        let mut longer: Vec<_> = self.prefixes.par_iter().flat_map_iter(extend).collect();
        longer.sort_by_key(|(_, code)| Cost::of(code));
        self.prefixes =
            longer.into_iter().filter(|(state, _)| self.states.insert(*state)).map(|(_, code)| code).collect();
        self.prefix_length += 1;
    }
}

/// The registers that hold something of use after `code`.
fn defined(spec: &Spec, code: &[Instr]) -> RegSet {
    inputs(&spec.target) | outputs(code)
}

struct State {
    spec: Spec,
    dead: RegSet,
    /// The cost to beat.
    bound: Cost,
    result: Search,
}

impl State {
    /// Tries every sequence of `length` instructions, unless they are too many.
    fn cover(&mut self, level: &mut Level, length: usize, budget: Budget) -> bool {
        while level.prefix_length + 2 < length {
            // Merging equal prefixes leaves about a quarter of them.
            if level.span(length) / 4 > budget.0 {
                return false;
            }
            level.lengthen_prefixes(&self.spec);
        }
        if level.span(length) > budget.0 {
            return false;
        }
        for batch in level.prefixes.chunks(BATCH) {
            let words = if self.bound.cycles == length as u32 { self.bound.words } else { u32::MAX };
            let walks = batch.par_iter().map(|prefix| Walk::new(&self.spec, level, prefix, words).finish(length));
            let (counts, survivors): (Vec<u64>, Vec<Vec<Code>>) = walks.unzip();
            self.result.candidates += counts.iter().sum::<u64>();
            self.judge(survivors.concat());
        }
        true
    }

    /// Proves the cheapest of the candidates that can be proved.
    fn judge(&mut self, mut candidates: Vec<Code>) {
        candidates.sort_by_key(|code| Cost::of(code));
        for code in candidates {
            if Cost::of(&code) >= self.bound || self.result.undecided >= MAX_UNDECIDED {
                return;
            }
            if !self.spec.passes_tests(&code) {
                continue;
            }
            match self.spec.prove(&code) {
                Verdict::Proved => {
                    self.bound = Cost::of(&code);
                    let (target, replacement) = (Sequence(self.spec.target.clone()), Sequence(code.to_vec()));
                    self.result.best = Some(Rewrite { target, replacement, dead: self.dead });
                }
                Verdict::Refuted(_) => {}
                Verdict::Undecided(_) => self.result.undecided += 1,
            }
        }
    }
}

/// The endings of one prefix.
struct Walk<'a> {
    spec: &'a Spec,
    level: &'a Level,
    cases: &'a [Case; FINGERPRINT],
    code: Code,
    /// The state after `code` on each input of the fingerprint.
    lanes: [Machine<u32>; FINGERPRINT],
    /// Candidates must have fewer words than this.
    words: u32,
    tried: u64,
    survivors: Vec<Code>,
}

impl<'a> Walk<'a> {
    fn new(spec: &'a Spec, level: &'a Level, prefix: &Code, words: u32) -> Walk<'a> {
        let cases = spec.cases.first_chunk().expect("the fingerprint is part of the tests");
        let lanes = cases.each_ref().map(|case| Machine::run(&case.vector, prefix));
        Walk { spec, level, cases, code: prefix.clone(), lanes, words, tried: 0, survivors: Vec::new() }
    }

    /// How many candidates were tried, and those that passed the tests.
    fn finish(mut self, length: usize) -> (u64, Vec<Code>) {
        let wrong = self.wrong(self.spec.live);
        if length == 1 {
            self.end(wrong, RegSet::EMPTY);
        } else if wrong.without(Reg::SP).len() <= 2 {
            let (defined, spent) = (defined(self.spec, &self.code), Cost::of(&self.code).words);
            for &instr in &self.level.instrs {
                if (instr.reads() - defined).is_empty() && spent + instr.words() + 1 < self.words {
                    self.advance(instr, wrong);
                }
            }
        }
        (self.tried, self.survivors)
    }

    /// Those of `registers` that are live and differ from the goal.
    fn wrong(&self, registers: RegSet) -> RegSet {
        let differs = |reg: &Reg| {
            let mut lanes = self.lanes.iter().zip(self.cases);
            lanes.any(|(lane, case)| case.goal.fault == 0 && lane.regs[reg.index()] != case.goal.regs[reg.index()])
        };
        (registers & self.spec.live).iter().filter(differs).collect()
    }

    /// Tries `instr` as the last instruction but one.
    fn advance(&mut self, instr: Instr, wrong: RegSet) {
        let written = instr.writes();
        if (wrong - written).without(Reg::SP).len() > 1 {
            return;
        }
        let before = self.lanes.each_ref().map(|lane| (lane.regs, lane.fault));
        let stored = matches!(instr, Instr::Store(..) | Instr::Push(_)).then(|| self.lanes.clone());
        self.lanes.iter_mut().zip(self.cases).for_each(|(lane, case)| lane.step(&case.vector, instr));
        if self.lanes.iter().zip(self.cases).all(|(lane, case)| lane.fault == 0 || case.goal.fault != 0) {
            let now_wrong = self.wrong(written);
            // A result that is not final is of use only if the last instruction reads it.
            let is_final = touches_memory(instr) || !((written & self.spec.live) - now_wrong).is_empty();
            self.code.push(instr);
            self.end((wrong - written) | now_wrong, if is_final { RegSet::EMPTY } else { written });
            self.code.pop();
        }
        match stored {
            Some(lanes) => self.lanes = lanes,
            None => self.lanes.iter_mut().zip(before).for_each(|(lane, before)| (lane.regs, lane.fault) = before),
        }
    }

    /// Tries each last instruction that could mend the `wrong` registers and that reads the `fresh` ones.
    fn end(&mut self, wrong: RegSet, fresh: RegSet) {
        let level = self.level;
        for &instr in &level.accesses {
            if (wrong - instr.writes()).is_empty() && (fresh - instr.reads()).is_empty() {
                self.tried += 1;
                self.offer(instr);
            }
        }
        if let (1, Some(reg)) = (wrong.len(), wrong.iter().next()) {
            for &instr in level.writers[reg.index()].iter().chain(&self.solved(reg)) {
                if (fresh - instr.reads()).is_empty() {
                    self.tried += 1;
                    if self.reaches_goal(instr) {
                        self.offer(instr);
                    }
                }
            }
        }
    }

    /// Instructions with the constant that makes `reg` right on the first input.
    fn solved(&self, reg: Reg) -> SmallVec<[Instr; 8]> {
        let (regs, goal) = (&self.lanes[0].regs, self.cases[0].goal.regs[reg.index()]);
        let with = |op, bits| Instr::Binary(op, reg, Operand::Imm(bits));
        let mut solved = SmallVec::from_slice(&[Instr::Mov(reg, Operand::Imm(goal))]);
        solved.extend(self.level.registers.iter().map(|&base| match goal.wrapping_sub(regs[base.index()]) {
            offset if base == reg => with(BinOp::Iadd, offset),
            offset => Instr::Lea(reg, base, offset as i32),
        }));
        solved.push(with(BinOp::Xor, goal ^ regs[reg.index()]));
        if let Some(lane) = self.lanes.iter().position(|lane| lane.regs[reg.index()] & 1 != 0) {
            let goal = self.cases[lane].goal.regs[reg.index()];
            solved.push(with(BinOp::Imul, goal.wrapping_mul(inverse(self.lanes[lane].regs[reg.index()]))));
        }
        solved
    }

    /// The first stage.
    #[inline(always)]
    fn reaches_goal(&self, instr: Instr) -> bool {
        self.lanes.iter().zip(self.cases).all(|(lane, case)| {
            compute(&case.vector, instr, &lane.regs)
                .is_some_and(|(reg, result)| result == (case.goal.regs[reg.index()], 0) || case.goal.fault != 0)
        })
    }

    fn offer(&mut self, last: Instr) {
        self.code.push(last);
        if Cost::of(&self.code).words < self.words && self.spec.passes_tests(&self.code) {
            self.survivors.push(self.code.clone());
        }
        self.code.pop();
    }
}

/// The inverse of an odd number modulo 2^32, by Newton's method: each step doubles the correct bits.
fn inverse(odd: u32) -> u32 {
    (0..4).fold(odd, |guess, _| guess.wrapping_mul(2u32.wrapping_sub(odd.wrapping_mul(guess))))
}

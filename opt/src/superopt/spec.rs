//! The judge of candidates for one target.

use rustc_hash::FxHashMap;
use v32_emu::isa::{BinOp, RAM_WORDS, Reg, RegSet, UnOp};

use super::machine::{Computed, Domain, Machine, STACK_ROOM};
use super::sequence::outputs;
use super::vectors::{DEVICES, Vector};
use crate::asm::Instr;
use crate::prove::{self, Claim, Conflicts, Function, Terms, Verdict, Word};

/// The inputs of the first stage.
pub const FINGERPRINT: usize = 8;
/// The inputs of the second.
pub const TESTS: usize = 96;

impl<'a> Domain for &'a Terms {
    type Word = Word<'a>;

    fn constant(&self, bits: u32) -> Word<'a> {
        Terms::constant(self, bits)
    }

    fn unary(&self, op: UnOp, a: Word<'a>) -> Computed<Word<'a>> {
        let effect = prove::unary(op, a);
        (effect.value, effect.fault)
    }

    fn binary(&self, op: BinOp, a: Word<'a>, b: Word<'a>) -> Computed<Word<'a>> {
        let effect = prove::binary(op, a, b);
        (effect.value, effect.fault)
    }

    fn select(&self, test: Word<'a>, then: Word<'a>, otherwise: Word<'a>) -> Word<'a> {
        test.select(then, otherwise)
    }

    fn register(&self, reg: Reg) -> Word<'a> {
        self.variable(&reg.to_string())
    }

    fn memory(&self, address: Word<'a>) -> Word<'a> {
        address.apply(Function::Memory, 0)
    }

    fn device_sizes(&self) -> [Word<'a>; 3] {
        DEVICES.map(|name| self.variable(name))
    }
}

/// That `candidate` may stand in for `target` when only the `live` registers are read afterwards.
pub fn claim<'a>(terms: &'a Terms, target: &[Instr], candidate: &[Instr], live: RegSet) -> Claim<'a> {
    let agree = Machine::run(&terms, target).agrees(&terms, &Machine::run(&terms, candidate), live);
    if !target.iter().chain(candidate).any(|instr| instr.reads().contains(Reg::SP)) {
        return Claim(agree);
    }
    Claim((terms.register(Reg::SP) - STACK_ROOM).below(RAM_WORDS - 2 * STACK_ROOM).implies(agree))
}

/// An input, and what the target makes of it.
#[derive(Clone)]
pub struct Case {
    pub vector: Vector,
    pub goal: Machine<u32>,
}

impl Case {
    pub fn new(vector: Vector, target: &[Instr]) -> Case {
        Case { goal: Machine::run(&vector, target), vector }
    }

    pub fn accepts(&self, candidate: &[Instr], live: RegSet) -> bool {
        self.goal.agrees(&self.vector, &Machine::run(&self.vector, candidate), live) != 0
    }
}

#[derive(Clone)]
pub struct Spec {
    pub target: Vec<Instr>,
    pub live: RegSet,
    /// The first `FINGERPRINT` are chosen for their different results.
    pub cases: Vec<Case>,
}

impl Spec {
    /// What a proof may cost during a search, where another candidate is never far away.
    const PATIENCE: Conflicts = Conflicts(20_000);

    pub fn new(target: &[Instr], dead: RegSet) -> Spec {
        let live = RegSet::ALL - dead;
        let hints: Vec<u32> = target.iter().filter_map(|instr| instr.immediate()).collect();
        let supply = Vector::supply(&hints).take(TESTS * 8).map(|vector| Case::new(vector, target));

        // Inputs are ranked by how many earlier ones gave the same results, so that rare results come first.
        let results = outputs(target) & live;
        let mut seen = FxHashMap::default();
        let mut ranked: Vec<_> = supply
            .map(|case| {
                let result: Vec<u32> = results.iter().map(|reg| case.goal.regs[reg.index()]).collect();
                let rank = *seen.entry((result, case.goal.fault)).and_modify(|count| *count += 1).or_insert(0);
                (rank, case)
            })
            .collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        let mut cases: Vec<Case> = ranked.into_iter().map(|(_, case)| case).collect();
        let plain: Vec<Case> = cases.extract_if(.., |case| case.goal.fault == 0).take(FINGERPRINT).collect();
        Spec { target: target.to_vec(), live, cases: plain.into_iter().chain(cases).take(TESTS).collect() }
    }

    /// The second stage.
    pub fn passes_tests(&self, candidate: &[Instr]) -> bool {
        self.cases.iter().rev().all(|case| case.accepts(candidate, self.live))
    }

    /// The third stage. A counterexample joins the tests.
    pub fn prove(&mut self, candidate: &[Instr]) -> Verdict {
        let verdict = claim(&Terms::normalising(), &self.target, candidate, self.live).decide(Spec::PATIENCE);
        if let Verdict::Refuted(values) = &verdict {
            self.cases.push(Case::new(Vector::of(values), &self.target));
        }
        verdict
    }
}

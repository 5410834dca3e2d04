//! Finds a cheaper replacement for every short sequence that has one.
//!
//! All possible replacements are run once and filed by fingerprint, so a target costs one look-up. A target is left
//! out if it is another with its registers renamed or two independent instructions exchanged, if it overwrites a
//! result unread, or if a part of it can already be improved.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;
use v32_emu::isa::{Reg, RegSet};

use super::alphabet::Alphabet;
use super::machine::Machine;
use super::sequence::touches_memory;
use super::spec::{Case, TESTS, claim};
use super::vectors::Vector;
use super::{Cost, Rewrite, Sequence};
use crate::asm::{Address, Instr};
use crate::prove::{Conflicts, Terms, Verdict};

/// The inputs in a fingerprint. They are not chosen for one target, so it takes more than a search needs.
const FINGERPRINT: usize = 16;
/// There are too many proofs to wait long for one.
const PATIENCE: Conflicts = Conflicts(1_000);
/// A target is given up after this many failed proofs.
const ATTEMPTS: usize = 4;

type Code = SmallVec<[Instr; 3]>;

/// The sequences to go through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Space {
    /// The longest target, at most [`Space::MAX_TARGET`].
    pub max_target: usize,
    /// How many registers from R0 up, at most [`Space::MAX_REGISTERS`].
    pub registers: u8,
    pub dead: RegSet,
}

impl Space {
    /// Replacements one instruction shorter than this still fit in memory.
    pub const MAX_TARGET: usize = 3;
    pub const MAX_REGISTERS: u8 = 4;

    /// Replacements may use the sums and products of the targets' constants.
    fn alphabet(self, replacements: bool) -> Vec<Instr> {
        let mut alphabet = Alphabet::over((0..self.registers).map(Reg::new).collect());
        alphabet.integers = [0, 1, -1, 2, -2, 3, 4].map(i32::cast_unsigned)[..if replacements { 7 } else { 4 }].into();
        alphabet.floats = [0.0, 1.0, -1.0, 2.0].map(f32::to_bits).into();
        alphabet.addresses = alphabet.registers.iter().chain([&Reg::SP]).map(|&reg| Address::Based(reg, 0)).collect();
        alphabet.stack = true;
        alphabet.instrs()
    }
}

/// What some of the work found.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Batch {
    /// Targets looked up.
    pub targets: u64,
    /// Targets left out.
    pub pruned: u64,
    /// Pairs of a target and a cheaper sequence that the fingerprints settled or passed on.
    pub pairs: u64,
    /// Targets with a replacement that passed every test but was not proved.
    pub undecided: u64,
    pub rewrites: Vec<Rewrite>,
}

impl Batch {
    pub fn merge(mut self, other: Batch) -> Batch {
        self.targets += other.targets;
        self.pruned += other.pruned;
        self.pairs += other.pairs;
        self.undecided += other.undecided;
        self.rewrites.extend(other.rewrites);
        self
    }
}

/// Replacements by fingerprint, the cheapest first.
struct Catalogue {
    live: RegSet,
    by_fingerprint: FxHashMap<u64, Vec<Code>>,
    /// How many replacements have each length.
    counts: Vec<u64>,
}

pub struct Enumeration {
    space: Space,
    instrs: Vec<Instr>,
    vectors: Vec<Vector>,
    catalogue: Catalogue,
    /// The catalogue with every register live, where that is another one: a part of a target must keep them all.
    strict: Option<Catalogue>,
    /// The instructions that have no cheaper form.
    irreducible: Vec<bool>,
    /// Each unit of work is a target without its last instruction, as indices into `instrs`.
    prefixes: Vec<SmallVec<[usize; 3]>>,
}

impl Enumeration {
    pub fn new(space: Space) -> Enumeration {
        let vectors: Vec<Vector> = Vector::supply(&[]).take(2 * TESTS).collect();
        let catalogue = |live| Catalogue::new(space, &vectors, live);
        let mut this = Enumeration {
            space,
            instrs: space.alphabet(false),
            catalogue: catalogue(RegSet::ALL - space.dead),
            strict: (!space.dead.is_empty()).then(|| catalogue(RegSet::ALL)),
            vectors,
            irreducible: Vec::new(),
            prefixes: vec![SmallVec::new()],
        };
        this.irreducible = this.instrs.iter().map(|&instr| !this.is_reducible(&[instr])).collect();
        let mut last = 0..1;
        for _ in 1..space.max_target {
            let extensions = this.prefixes[last.clone()].par_iter().flat_map_iter(|prefix| this.extensions(prefix));
            let longer: Vec<_> = extensions.filter(|indices| !this.is_reducible(&this.code(indices))).collect();
            last = last.end..last.end + longer.len();
            this.prefixes.extend(longer);
        }
        this
    }

    /// How many units the work has. Each gives the same result whenever and wherever it runs.
    pub fn units(&self) -> usize {
        self.prefixes.len()
    }

    pub fn run(&self, units: Range<usize>) -> Batch {
        let prefixes = &self.prefixes[units];
        let targets: Vec<_> = prefixes.par_iter().flat_map_iter(|prefix| self.extensions(prefix)).collect();
        let pruned = (prefixes.len() * self.instrs.len() - targets.len()) as u64;
        let batches = targets.par_iter().map(|indices| self.improve(&self.code(indices)));
        batches.reduce(Batch::default, Batch::merge).merge(Batch { pruned, ..Batch::default() })
    }

    fn code(&self, indices: &[usize]) -> Code {
        indices.iter().map(|&index| self.instrs[index]).collect()
    }

    /// The targets one instruction longer than `prefix` that are not pruned.
    fn extensions(&self, prefix: &[usize]) -> impl Iterator<Item = SmallVec<[usize; 3]>> {
        let longer = (0..self.instrs.len()).map(|next| prefix.iter().copied().chain([next]).collect());
        longer.filter(|indices: &SmallVec<_>| {
            let code = self.code(indices);
            self.names_registers_in_order(&code)
                && match indices[..] {
                    [.., a, b] => self.irreducible[b] && !is_redundant_pair(self.instrs[a], self.instrs[b]),
                    _ => true,
                }
                && (code.len() < 3 || !self.is_reducible(&code[1..]))
        })
    }

    /// Whether live registers first appear in rising order, and dead ones too.
    fn names_registers_in_order(&self, code: &[Instr]) -> bool {
        let mut seen = RegSet::of(Reg::SP);
        let order = |instr: &Instr| instr.writes().iter().chain(instr.reads().iter());
        code.iter().flat_map(order).all(|reg| {
            let class = if self.space.dead.contains(reg) { self.space.dead } else { RegSet::ALL - self.space.dead };
            let in_order = seen.contains(reg) || (class - seen).iter().next() == Some(reg);
            seen = seen.with(reg);
            in_order
        })
    }

    fn is_reducible(&self, part: &[Instr]) -> bool {
        self.strict.as_ref().unwrap_or(&self.catalogue).replacements(&self.vectors, part).next().is_some()
    }

    fn improve(&self, target: &[Instr]) -> Batch {
        let pairs = self.catalogue.counts.iter().take(target.len()).sum();
        let mut batch = Batch { targets: 1, pairs, ..Batch::default() };
        for code in self.catalogue.replacements(&self.vectors, target).take(ATTEMPTS) {
            match claim(&Terms::normalising(), target, code, self.catalogue.live).decide(PATIENCE) {
                Verdict::Proved => {
                    let (target, replacement) = (Sequence(target.to_vec()), Sequence(code.to_vec()));
                    batch.rewrites.push(Rewrite { target, replacement, dead: self.space.dead });
                    break;
                }
                Verdict::Refuted(_) => {}
                Verdict::Undecided(_) => {
                    batch.undecided = 1;
                    break;
                }
            }
        }
        batch
    }
}

/// Whether `b` overwrites the result of `a` unread, or the two are independent and come in the other order too.
fn is_redundant_pair(a: Instr, b: Instr) -> bool {
    let has_effects = |instr| touches_memory(instr) || matches!(instr, Instr::Binary(op, ..) if op.can_fault());
    let unread = (a.writes() & b.reads()).is_empty();
    let dead_write = unread && !has_effects(a) && (a.writes() - b.writes()).is_empty();
    let independent =
        unread && (b.writes() & (a.reads() | a.writes())).is_empty() && !(has_effects(a) && has_effects(b));
    // The order must not depend on register numbers, which renaming changes.
    let key = |instr: Instr| (instr.opcode().mnemonic(), instr.immediate());
    dead_write || independent && key(a) > key(b)
}

impl Catalogue {
    fn new(space: Space, vectors: &[Vector], live: RegSet) -> Catalogue {
        let instrs = space.alphabet(true);
        let mut catalogue = Catalogue { live, by_fingerprint: FxHashMap::default(), counts: Vec::new() };
        let mut layer = vec![Code::new()];
        for length in 0..space.max_target.max(2) {
            if length > 0 {
                let extend = |code: &Code, &next| code.iter().copied().chain([next]).collect();
                layer = layer.iter().flat_map(|code| instrs.iter().map(move |next| extend(code, next))).collect();
                layer.retain(|code| !matches!(code[..], [.., a, b] if is_redundant_pair(a, b)));
                layer.sort_by_key(|code| Cost::of(code));
            }
            let fingerprints: Vec<u64> = layer.par_iter().map(|code| catalogue.fingerprint(vectors, code)).collect();
            for (fingerprint, code) in fingerprints.into_iter().zip(&layer) {
                catalogue.by_fingerprint.entry(fingerprint).or_default().push(code.clone());
            }
            catalogue.counts.push(layer.len() as u64);
        }
        catalogue
    }

    /// The first stage.
    fn fingerprint(&self, vectors: &[Vector], code: &[Instr]) -> u64 {
        let mut hasher = FxHasher::default();
        for vector in &vectors[..FINGERPRINT] {
            match Machine::run(vector, code) {
                Machine { fault: 0, regs, .. } => self.live.iter().for_each(|reg| regs[reg.index()].hash(&mut hasher)),
                Machine { fault, .. } => fault.hash(&mut hasher),
            }
        }
        hasher.finish()
    }

    /// The cheaper sequences that pass the first two stages, the cheapest first.
    fn replacements<'a>(&'a self, vectors: &'a [Vector], target: &'a [Instr]) -> impl Iterator<Item = &'a Code> {
        let alike = self.by_fingerprint.get(&self.fingerprint(vectors, target)).into_iter().flatten();
        alike.take_while(|code| Cost::of(code) < Cost::of(target)).filter(move |code| {
            vectors.iter().rev().all(|vector| Case::new(vector.clone(), target).accepts(code, self.live))
        })
    }
}

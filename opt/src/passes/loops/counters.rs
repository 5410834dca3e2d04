//! `loop-counters`: chooses what a loop counts with.
//!
//! Each family of values that move in step, such as the address of `enemies[i]` and its fields, can have a
//! register that is stepped in place of being computed. The exit test can move to such a register, shifted so that
//! it ends at zero and JT needs no comparison; the shift is free in `[R+k]`.
//!
//! ```text
//! mov R1, R0; imul R1, 4              mov R2, [R0+5980]
//! mov R2, [R1+5404]             ->    iadd R0, 4
//! iadd R0, 1                          jt R0, _top
//! mov R1, R0; ilt R1, 144; jt R1, _top
//! ```
//!
//! Families are switched on and off, one at a time, for as long as the estimated cycles fall. The pass runs last,
//! since the intervals that other passes rely on cannot be recovered from its result.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use v32_emu::isa::BinOp;

use crate::Permit;
use crate::analysis::{Affine, Environment, Induction, Passes, Ranges, Sum, Test};
use crate::ir::{Block, Cfg, Edge, EdgeId, Exit, Function, Loop, Loops, Op, Value};

/// Only this many families of a loop are considered.
const MAX_FAMILIES: usize = 10;
/// What a register is worth, as a part of a cycle in each round.
const REGISTER: f64 = 0.1;

/// A use of an affine value by something that is not affine, or lies outside the loop.
struct Use {
    value: Value,
    /// The constant that sets it apart from the rest of its family.
    offset: i32,
    is_address: bool,
    weight: f64,
}

struct Family {
    /// With no constant in its start.
    motion: Affine,
    uses: Vec<Use>,
    /// The offset at which it is zero when the test fails, if it can take the test over.
    test_offset: Option<i32>,
}

/// Which families get a register, and which of them takes the test.
#[derive(Clone, Copy, PartialEq)]
struct Choice {
    stepped: u32,
    tester: Option<usize>,
}

struct Planner<'a> {
    f: &'a Function,
    cfg: &'a Cfg,
    homes: &'a SecondaryMap<Value, Block>,
    induction: &'a Induction,
    families: Vec<Family>,
    /// Affine values that are computed as they are whatever is chosen.
    fixed: Vec<Value>,
    header: Block,
    back_edges: Vec<EdgeId>,
    entries: f64,
    /// What stepping one register costs.
    stepping: f64,
    /// What counting the rounds costs on the way in and out.
    counting: f64,
}

pub fn choose_counters(f: &mut Function, env: &Environment, permit: Permit) -> bool {
    let (cfg, loops) = Loops::with_preheaders(f);
    if loops.all.is_empty() {
        return false;
    }
    let ranges = Ranges::new(f, &cfg);
    let (mut homes, mut uses) = (f.homes(), f.use_counts());
    let mut moved_tests = Vec::new();
    let mut changed = false;
    for id in loops.all.keys() {
        let induction = Induction::new(f, &cfg, &loops, id, &homes);
        let entry = loops.entry(&cfg, id);
        let known = f[entry.from].insts.len();
        let passes = induction.test.as_ref().and_then(|test| test.passes(f, &ranges, entry.from));
        let planner = Planner::new(f, env, (&cfg, &loops, id), &homes, &uses, &induction, passes.as_ref());
        let choice = planner.best().filter(|_| permit.fire());
        let Some(choice) = choice else {
            f[entry.from].insts.truncate(known);
            continue;
        };
        let biases: Vec<i32> = (0..planner.families.len()).map(|index| planner.bias(index, choice).0).collect();
        let Planner { families, back_edges, .. } = planner;
        let test = induction.test.as_ref();
        for (index, family) in families.iter().enumerate().filter(|(index, _)| choice.stepped >> index & 1 != 0) {
            let test = test.filter(|_| choice.tester == Some(index));
            step_family(f, family, biases[index], test, (entry, &back_edges));
        }
        moved_tests.extend(test.map(|test| test.stay).zip(passes).filter(|_| choice.tester.is_some()));
        for block in loops.all[id].blocks.iter().copied().chain([entry.from]) {
            f[block].defs().for_each(|value| homes[value] = block);
        }
        f[entry.from].insts[known..].iter().flat_map(|&inst| &f[inst].args).for_each(|&arg| uses[arg] += 1);
        changed = true;
    }
    moved_tests.into_iter().for_each(|(stay, passes)| leave_at_zero(f, stay, passes.finite));
    changed
}

impl<'a> Planner<'a> {
    fn new(
        f: &'a Function,
        env: &Environment,
        (cfg, loops, id): (&'a Cfg, &Loops, Loop),
        homes: &'a SecondaryMap<Value, Block>,
        all_uses: &SecondaryMap<Value, u32>,
        induction: &'a Induction,
        passes: Option<&Passes>,
    ) -> Planner<'a> {
        let data = &loops.all[id];
        let back_edges: Vec<EdgeId> = loops.back_edges(cfg, id).collect();
        let entries = f[loops.entry(cfg, id)].weight;
        let rounds = cfg.weight(data.header);
        let mut planner = Planner {
            f,
            cfg,
            homes,
            induction,
            families: Vec::new(),
            fixed: Vec::new(),
            header: data.header,
            back_edges,
            entries,
            stepping: rounds * (1.0 + REGISTER) + 2.0 * env.heavy_calls(f, cfg, &data.blocks),
            counting: passes
                .map_or(0.0, |p| entries * (2 * usize::from(p.finite.is_some()) + p.count.terms.len()) as f64),
        };
        let mut inside = FxHashMap::<Value, u32>::default();
        for &block in &data.blocks {
            f.uses_in(block)
                .filter(|v| induction.affine.contains_key(v))
                .for_each(|v| *inside.entry(v).or_default() += 1);
            planner.note_uses(block);
        }
        // Values that the inner loops' new counters start from have more uses than were counted, never fewer.
        let outside = |value: &Value| all_uses[*value] > inside.get(value).copied().unwrap_or(0);
        let mut escaping: Vec<Value> = induction.affine.keys().copied().filter(outside).collect();
        escaping.sort_unstable();
        escaping.into_iter().for_each(|value| planner.note_use(value, false, entries));
        if let Some(passes) = passes {
            planner.offer_test(passes);
        }
        planner
    }

    fn condition(&self) -> Option<Value> {
        self.f[self.induction.test.as_ref()?.exit.from].exit.condition()
    }

    fn note_uses(&mut self, block: Block) {
        let (f, induction, weight) = (self.f, self.induction, self.cfg.weight(block));
        let is_affine = |value: Value| induction.affine.contains_key(&value);
        let condition = self.condition();
        for &inst in f[block].insts.iter().filter(|&&inst| !is_affine(inst) && Some(inst) != condition) {
            for (index, &arg) in f[inst].args.iter().enumerate() {
                self.note_use(arg, index == 0 && f[inst].op.offset().is_some(), weight);
            }
        }
        if induction.test.as_ref().is_none_or(|test| test.exit.from != block) {
            f[block].exit.args.iter().for_each(|&arg| self.note_use(arg, false, weight));
        }
        for edge in &f[block].exit.edges {
            for (&arg, &param) in edge.args.iter().zip(&f[edge.to].params) {
                if edge.to != self.header || !is_affine(param) {
                    self.note_use(arg, false, edge.weight);
                }
            }
        }
    }

    fn note_use(&mut self, value: Value, is_address: bool, weight: f64) {
        let Some(affine) = self.induction.affine.get(&value) else { return };
        match self.family(affine) {
            Some(index) => {
                self.families[index].uses.push(Use { value, offset: affine.start.constant, is_address, weight })
            }
            None => self.fixed.push(value),
        }
    }

    fn family(&mut self, affine: &Affine) -> Option<usize> {
        let motion = Affine { start: Sum { constant: 0, ..affine.start.clone() }, step: affine.step.clone() };
        self.families.iter().position(|family| family.motion == motion).or_else(|| {
            (self.families.len() < MAX_FAMILIES).then(|| {
                self.families.push(Family { motion, uses: Vec::new(), test_offset: None });
                self.families.len() - 1
            })
        })
    }

    /// Finds the families that are zero in the last round and in no other, once shifted by a constant.
    fn offer_test(&mut self, passes: &Passes) {
        let counter = |step: i32| Affine {
            start: Sum::default().plus(step.wrapping_neg(), &passes.count),
            step: Sum::constant(step),
        };
        self.family(&counter(-1));
        for family in &mut self.families {
            let Some(step) = family.motion.step.as_constant() else { continue };
            let fits = |count: i32| u64::from(count as u32) * u64::from(step.unsigned_abs()) < 1 << 31;
            let ideal = counter(step).start;
            if (step.unsigned_abs() == 1 || passes.count.as_constant().is_some_and(fits))
                && ideal.terms == family.motion.start.terms
            {
                family.test_offset = Some(ideal.constant);
            }
        }
    }

    /// The offset that the family's register has, and what its other offsets then cost.
    fn bias(&self, index: usize, choice: Choice) -> (i32, f64) {
        let family = &self.families[index];
        let mut wanted: Vec<(i32, f64)> =
            family.uses.iter().filter(|u| !u.is_address).map(|u| (u.offset, u.weight)).collect();
        if let Some((offset, test)) =
            family.test_offset.zip(self.induction.test.as_ref()).filter(|_| choice.tester == Some(index))
        {
            // At the bottom of the loop it is the stepped register that is tested.
            let stepped = self.back_edges.contains(&test.stay);
            let offset = offset.wrapping_sub(if stepped { family.motion.step.constant } else { 0 });
            wanted.push((offset, self.cfg.weight(test.exit.from)));
        }
        let saved = |bias: i32| wanted.iter().filter(|w| w.0 == bias).map(|w| w.1).fold(0.0, f64::max);
        let mut offsets: Vec<i32> = wanted.iter().map(|w| w.0).take(32).collect();
        offsets.sort_unstable();
        offsets.dedup();
        let bias = offsets.iter().copied().max_by(|&a, &b| saved(a).total_cmp(&saved(b))).unwrap_or(0);
        (bias, offsets.into_iter().filter(|&offset| offset != bias).map(saved).sum())
    }

    /// The cycles spent on affine values and on the test.
    fn cost(&self, choice: Choice) -> f64 {
        let f = self.f;
        let mut cost = 0.0;
        let mut work = self.fixed.clone();
        for (index, family) in self.families.iter().enumerate() {
            if choice.stepped >> index & 1 == 0 {
                work.extend(family.uses.iter().map(|used| used.value));
            } else {
                let terms = family
                    .motion
                    .start
                    .terms
                    .iter()
                    .map(|term| 1 + usize::from(term.1 != 1 || term.0.1.is_some()))
                    .sum::<usize>();
                cost += self.stepping + self.entries * (1 + terms) as f64 + self.bias(index, choice).1;
            }
        }
        if choice.tester.is_some() {
            cost += self.counting;
        } else if let Some(cond) = self.condition() {
            let compares = !self.induction.affine.contains_key(&cond);
            cost += if compares { 2.0 * self.cfg.weight(self.homes[cond]) } else { 0.0 };
            work.extend(if compares { &f[cond].args[..] } else { std::slice::from_ref(&cond) });
        }
        let mut needed = FxHashSet::default();
        let is_step = |value| self.back_edges.iter().any(|&edge| f[edge].args.contains(&value));
        while let Some(value) = work.pop() {
            if !self.induction.affine.contains_key(&value) || !needed.insert(value) {
                continue;
            }
            let (base, _) = f.split_offset(value);
            let copies = base == value
                && f[value].args.iter().all(|&arg| f[arg].op == Op::Param || !self.induction.affine.contains_key(&arg));
            cost += match f[value].op {
                Op::Param => self.stepping + self.entries,
                _ if is_step(value) => 0.0,
                _ => self.cfg.weight(self.homes[value]) * (1.0 + f64::from(u8::from(copies))),
            };
            work.extend(&f[value].args);
        }
        cost
    }

    fn best(&self) -> Option<Choice> {
        let count = self.families.len();
        let nothing = Choice { stepped: 0, tester: None };
        let used: u32 = (0..count).filter(|&index| !self.families[index].uses.is_empty()).map(|index| 1 << index).sum();
        let testers = (0..count).filter(|&index| self.families[index].test_offset.is_some()).map(Some).chain([None]);
        let descend = |(tester, start): (Option<usize>, u32)| {
            let choice = |stepped: u32| Choice { stepped: stepped | tester.map_or(0, |index| 1 << index), tester };
            let mut best = (self.cost(choice(start)), choice(start));
            while let Some(better) = (0..count)
                .map(|index| choice(best.1.stepped ^ 1 << index))
                .map(|other| (self.cost(other), other))
                .find(|other| other.0 < best.0)
            {
                best = better;
            }
            best
        };
        let found =
            testers.flat_map(|tester| [(tester, 0), (tester, used)]).map(descend).min_by(|a, b| a.0.total_cmp(&b.0));
        found.filter(|found| found.0 < 0.98 * self.cost(nothing)).map(|found| found.1)
    }
}

/// Gives a family its register, and makes its uses, and the test if given, read that.
fn step_family(
    f: &mut Function,
    family: &Family,
    bias: i32,
    test: Option<&Test>,
    (entry, back_edges): (EdgeId, &[EdgeId]),
) {
    let header = f[entry].to;
    let source = f[back_edges[0].from].exit.source;
    let register = f.add_param(header);
    for used in &family.uses {
        let value = used.value;
        if let Some(index) = f[header].params.iter().position(|&param| param == value) {
            f[header].params[index] = f.make(Op::Param, &[], source);
            f[header].insts.insert(0, value);
            f[value].source = source;
        }
        f[value].args = [register, f.constant(used.offset.wrapping_sub(bias))].into_iter().collect();
        f[value].op = Op::Binary(BinOp::Iadd);
    }
    let start = Sum { constant: bias, ..family.motion.start.clone() }.emit(f, entry.from, source);
    let step = family.motion.step.emit(f, entry.from, source);
    f[entry].args.push(start);
    for &edge in back_edges {
        let next = f.append(edge.from, Op::Binary(BinOp::Iadd), &[register, step], source);
        f[edge].args.push(next);
    }
    if let Some((test, offset)) = test.zip(family.test_offset) {
        let cond = Sum::offset(register, offset.wrapping_sub(bias)).emit(f, test.exit.from, source);
        f[test.exit.from].exit.args[0] = cond;
    }
}

/// Makes a test whose condition is now a counter stay in the loop until that is zero. A loop such as
/// `i <= INT_MAX` never ends, so unless `finite` rules that out the way out leads back in.
fn leave_at_zero(f: &mut Function, stay: EdgeId, finite: Option<Sum>) {
    let from = stay.from;
    f[from].exit.edges.swap(0, stay.index);
    let Some(finite) = finite else { return };
    let (check, source) = (f.split_edge(EdgeId { from, index: 1 }), f[from].exit.source);
    let cond = finite.emit(f, check, source);
    let back = Edge { weight: 0.0, ..f[from].exit.edges[0].clone() };
    f[check].exit = Exit::branch(cond, f[check].exit.edges[0].clone(), back, source);
}

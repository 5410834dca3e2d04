//! `loop-unroll`: lays several rounds of a counted loop end to end, without the tests between them.
//!
//! The steps of the counters then fold into offsets and constants. A constant count unrolls fully, or into groups
//! with the odd rounds in front. Any other count runs whole groups first, and leaves the rest to the loop as it was.

use cranelift_entity::SecondaryMap;
use v32_emu::isa::BinOp;

use crate::Permit;
use crate::analysis::{Environment, Induction, Ranges, Sum, Test};
use crate::ir::{Block, Cfg, Copier, Edge, EdgeId, Exit, Function, Loop, Loops, Op, Value, Values};

/// No loop grows past this many words, or rounds.
const MAX_WORDS: u32 = 1200;
const MAX_FULL: u32 = 64;
const MAX_GROUP: u32 = 16;
/// The cycles that working out and leaving the groups costs, when the count is not constant.
const SET_UP: f64 = 9.0;
/// The words of a loop's test and of one step.
const CONTROL_WORDS: u32 = 6;

#[derive(Clone, Copy)]
enum Shape {
    /// This many rounds, and no loop.
    Full(u32),
    Groups {
        odd: u32,
        size: u32,
    },
    /// Groups of this size for as long as they fit.
    Guarded(u32),
}

struct Plan {
    id: Loop,
    test: Test,
    shape: Shape,
    /// For [`Shape::Guarded`], the rounds in all.
    rounds: Option<Sum>,
}

pub fn unroll(f: &mut Function, env: &Environment, permit: Permit, full_only: bool) -> bool {
    let (cfg, loops) = Loops::with_preheaders(f);
    if loops.all.is_empty() {
        return false;
    }
    let (ranges, homes) = (Ranges::new(f, &cfg), f.homes());
    let mut plans = Vec::new();
    let mut regions = SecondaryMap::<Block, Option<Loop>>::new();
    for (id, data) in loops.all.iter().filter(|(_, data)| data.is_innermost) {
        let induction = Induction::new(f, &cfg, &loops, id, &homes);
        let Some(shape) = choose(f, env, (&cfg, &loops, id), &induction) else { continue };
        let Some(test) = induction.test.filter(|_| !full_only || matches!(shape, Shape::Full(_))) else { continue };
        let mut rounds = None;
        if let Shape::Guarded(_) = shape {
            let Some(passes) = test.passes(f, &ranges, loops.entry(&cfg, id).from) else { continue };
            rounds = Some(passes.count.plus(1, &Sum::constant(1)));
        }
        if permit.fire() {
            data.blocks.iter().for_each(|&block| regions[block] = Some(id));
            plans.push(Plan { id, test, shape, rounds });
        }
    }
    if plans.is_empty() {
        return false;
    }
    // Counts are computed first, so that an earlier loop's values reach them through variables too.
    let emit = |plan: &Plan| {
        plan.rounds.as_ref().map(|sum| {
            let source = f[plan.test.exit.from].exit.source;
            let preheader = loops.entry(&cfg, plan.id).from;
            let (rounds, zero) = (sum.emit(f, preheader, source), f.constant(0));
            // More rounds than the integers can count are left to the loop itself.
            f.append(preheader, Op::Binary(BinOp::Imax), &[rounds, zero], source)
        })
    };
    let counts: Vec<Option<Value>> = plans.iter().map(emit).collect();
    f.demote(|block| regions[block]);
    for (plan, count) in plans.iter().zip(counts) {
        let back_edges = loops.back_edges(&cfg, plan.id).collect();
        let unroller = Unroller {
            blocks: &loops.all[plan.id].blocks,
            test: &plan.test,
            entry: loops.entry(&cfg, plan.id),
            back_edges,
        };
        let rounds = (cfg.weight(unroller.blocks[0]) / f[unroller.entry].weight.max(f64::MIN_POSITIVE)).clamp(1.0, 1e9);
        match (plan.shape, count) {
            (Shape::Guarded(size), Some(count)) => unroller.guarded(f, size, count, rounds),
            (Shape::Groups { odd, size }, _) => unroller.groups(f, odd, size, rounds),
            (Shape::Full(count) | Shape::Guarded(count), _) => unroller.full(f, count),
        }
    }
    f.build_ssa();
    true
}

/// The shape that saves most beyond the price of its words.
fn choose(
    f: &Function,
    env: &Environment,
    (cfg, loops, id): (&Cfg, &Loops, Loop),
    induction: &Induction,
) -> Option<Shape> {
    let (data, test) = (&loops.all[id], induction.test.as_ref()?);
    let (weight, entries) = (cfg.weight(data.header), f[loops.entry(cfg, id)].weight);
    let body = loops.words(f, id).saturating_sub(CONTROL_WORDS).max(2);
    let counters = || f[data.header].params.iter().filter_map(|param| induction.affine.get(param));
    let steps = counters().filter(|affine| affine.step.as_constant().is_some()).count();
    // The branch, and the steps that become offsets.
    let overhead = 1.5 + 0.7 * steps as f64;
    let mut shapes = Vec::new();
    let mut offer = |shape, saved: f64, copies: u32| {
        let words = f64::from(body) * f64::from(copies) - f64::from(body);
        if words <= f64::from(MAX_WORDS) {
            shapes.push((
                shape,
                saved,
                words - if matches!(shape, Shape::Full(_)) { f64::from(CONTROL_WORDS) } else { 0.0 },
            ));
        }
    };
    match test.constant_passes().and_then(|passes| passes.checked_add(1)) {
        Some(rounds) => {
            let known = |value: Value| {
                induction.affine.get(&value).is_some_and(|a| a.start.terms.is_empty() && a.step.terms.is_empty())
            };
            let folds = |&&inst: &&Value| {
                f[inst].op.is_arithmetic() && f[inst].args.iter().all(|&a| known(a) || f[a].op.is_leaf())
            };
            let folded: f64 =
                data.blocks.iter().map(|&b| cfg.weight(b) * f[b].insts.iter().filter(folds).count() as f64).sum();
            if rounds <= MAX_FULL {
                offer(Shape::Full(rounds), (weight * overhead).max(weight + 0.7 * folded) + entries, rounds);
            }
            for size in 2..=MAX_GROUP.min(rounds / 2) {
                let odd = rounds % size;
                offer(Shape::Groups { odd, size }, weight * overhead * (1.0 - 1.0 / f64::from(size)), odd + size);
            }
        }
        None if loops.back_edges(cfg, id).eq([test.stay]) => {
            for size in 2..=MAX_GROUP / 2 {
                let grouped = weight - entries * f64::from(size - 1) / 2.0;
                let saved =
                    grouped * overhead * (1.0 - 1.0 / f64::from(size)) - entries * (SET_UP + f64::from(size - 1));
                offer(Shape::Guarded(size), saved, size + 2);
            }
        }
        None => {}
    }
    shapes.retain(|&(_, saved, words)| saved > 0.0 && env.price.affords(saved, words));
    shapes
        .into_iter()
        .max_by(|a, b| env.price.surplus(a.1, a.2).total_cmp(&env.price.surplus(b.1, b.2)))
        .map(|best| best.0)
}

struct Unroller<'a> {
    /// The header comes first.
    blocks: &'a [Block],
    test: &'a Test,
    entry: EdgeId,
    back_edges: Vec<EdgeId>,
}

impl Unroller<'_> {
    /// Copies the loop once for each share of its weight. Each copy but the last goes on to the next without its
    /// test; the last still leads back to itself.
    fn chain(&self, f: &mut Function, shares: impl Iterator<Item = f64>) -> Vec<Copier> {
        let copies: Vec<Copier> = shares.map(|share| Copier::within(f, self.blocks, share)).collect();
        for pair in copies.windows(2) {
            self.lead_back(f, &pair[0], pair[1].block(self.blocks[0]));
            f[pair[0].block(self.test.stay.from)].exit.commit(self.test.stay.index);
        }
        f[self.entry].to = copies[0].block(self.blocks[0]);
        copies
    }

    fn lead_back(&self, f: &mut Function, copy: &Copier, to: Block) {
        self.back_edges.iter().for_each(|&edge| f[copy.edge(edge)].to = to);
    }

    fn full(&self, f: &mut Function, rounds: u32) {
        let copies = self.chain(f, (0..rounds).map(|_| 1.0 / f64::from(rounds)));
        f[copies[copies.len() - 1].block(self.test.exit.from)].exit.commit(self.test.exit.index);
    }

    fn groups(&self, f: &mut Function, odd: u32, size: u32, rounds: f64) {
        let grouped = (1.0 - f64::from(odd) / rounds).max(0.1) / f64::from(size);
        let copies = self.chain(f, (0..odd + size).map(|index| if index < odd { 1.0 / rounds } else { grouped }));
        let last = &copies[copies.len() - 1];
        self.lead_back(f, last, copies[odd as usize].block(self.blocks[0]));
        let (all, leaving) =
            (f[last.edge(self.test.stay)].weight + f[last.edge(self.test.exit)].weight, f[self.test.exit].weight);
        f[last.edge(self.test.exit)].weight = leaving;
        f[last.edge(self.test.stay)].weight = (all - leaving).max(all * 0.1);
    }

    fn guarded(&self, f: &mut Function, size: u32, count: Value, rounds: f64) {
        let (header, preheader, latch) = (self.blocks[0], self.entry.from, self.test.stay.from);
        let (source, way_in) = (f[latch].exit.source, f[self.entry].clone());
        let left_over = (f64::from(size - 1) / 2.0 / rounds).min(0.9);
        let copies = self.chain(f, (0..size).map(|_| (1.0 - left_over) / f64::from(size)));
        self.blocks.iter().for_each(|&block| f[block].exit.scale(left_over));
        let (first, last) = (copies[0].block(header), &copies[copies.len() - 1]);

        let (size_value, minus_one) = (f.constant(size as i32), f.constant(-1));
        let groups = f.append(preheader, Op::Binary(BinOp::Idiv), &[count, size_value], source);
        let to_groups = Edge {
            to: first,
            args: way_in.args.iter().copied().chain([groups]).collect(),
            weight: way_in.weight * 0.95,
        };
        f[preheader].exit = Exit::branch(groups, to_groups, Edge { weight: way_in.weight * 0.05, ..way_in }, source);

        // After the last group the loop's own test decides whether any rounds are left.
        let (bottom, after) = (last.block(latch), f.new_block());
        let counter = f.add_param(first);
        let left = f.append(bottom, Op::Binary(BinOp::Iadd), &[counter, minus_one], source);
        f[after].exit = std::mem::take(&mut f[bottom].exit);
        let [stay, exit] = [self.test.stay, self.test.exit].map(|edge| EdgeId { from: after, ..edge });
        let mut again = Edge { to: first, ..f[stay].clone() };
        again.args.push(left);
        again.weight = (again.weight - way_in.weight).max(again.weight * 0.1);
        f[bottom].exit =
            Exit::branch(left, again, Edge { to: after, args: Values::new(), weight: way_in.weight }, source);
        f[stay].to = header;
        f[exit].weight = way_in.weight / f64::from(size);
        f[stay].weight = way_in.weight - f[exit].weight;
        f[self.test.exit].weight = f[stay].weight;
        f[self.test.stay].weight = f[stay].weight * f64::from(size - 2) / 2.0;
    }
}

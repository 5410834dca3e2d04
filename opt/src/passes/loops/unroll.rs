//! `loop-unroll`: lays several rounds of a loop end to end, so that its steps fold into offsets and constants and,
//! where the rounds can be counted, the tests between them go.

use cranelift_entity::SecondaryMap;
use v32_emu::isa::{BinOp, UnOp};

use super::rehearse::rehearse;
use crate::Permit;
use crate::analysis::{Environment, Induction, Passes, Ranges, Sum, Test};
use crate::ir::{Block, Cfg, Copier, Edge, EdgeId, Exit, Function, Loop, Loops, Op, Value, Values};

/// No loop grows past this many words, or rounds.
const MAX_WORDS: u32 = 1200;
const MAX_FULL: u32 = 64;
const MAX_GROUP: u32 = 16;
/// The words of a loop's test and of one step.
const CONTROL_WORDS: u32 = 6;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// All of its rounds, whose tests then fold away.
    Full(u32),
    /// A constant count: the odd rounds in front, then a loop of groups.
    Groups { odd: u32, size: u32 },
    /// A count that is known on the way in: a run for each of its low bits, then a loop of groups.
    Counted { bits: u32 },
    /// No count: a loop of groups that keep their tests.
    Tested(u32),
}

struct Plan {
    id: Loop,
    shape: Shape,
    test: Option<Test>,
    /// For [`Shape::Counted`]: the rounds, and whether that number can be relied on.
    count: Option<[Value; 2]>,
}

/// With `full_only`, unrolls only the loops that then are no more.
pub fn unroll(f: &mut Function, env: &Environment, permit: Permit, full_only: bool) -> bool {
    let (cfg, loops) = Loops::with_preheaders(f);
    if loops.all.is_empty() {
        return false;
    }
    let homes = f.homes();
    let mut plans = Vec::new();
    for (id, _) in loops.all.iter().filter(|(_, data)| data.is_innermost) {
        let induction = Induction::new(f, &cfg, &loops, id, &homes);
        let shape =
            choose(f, env, (&cfg, &loops, id), &induction).filter(|s| !full_only || matches!(s, Shape::Full(_)));
        plans.extend(shape.map(|shape| Plan { id, shape, test: induction.test, count: None }));
    }
    let counts = |plan: &Plan| matches!(plan.shape, Shape::Counted { .. });
    let ranges = if plans.iter().any(counts) { Ranges::new(f, &cfg) } else { Ranges::unknown(&cfg) };
    for plan in plans.iter_mut().filter(|plan| counts(plan)) {
        let preheader = loops.entry(&cfg, plan.id).from;
        let passes = plan.test.as_ref().and_then(|test| test.passes(f, &ranges, preheader));
        plan.count = passes.map(|passes| count_rounds(f, preheader, &passes));
    }
    plans.retain(|plan| counts(plan) == plan.count.is_some() && permit.fire());
    if plans.is_empty() {
        return false;
    }
    let mut regions = SecondaryMap::<Block, Option<Loop>>::new();
    for plan in &plans {
        loops.all[plan.id].blocks.iter().for_each(|&block| regions[block] = Some(plan.id));
        // The way out will be taken from blocks that see the last round's values only through variables.
        plan.test.iter().filter(|_| counts(plan)).for_each(|test| _ = f.split_edge(test.exit));
    }
    f.demote(|block| regions[block]);
    for plan in plans {
        let (blocks, entry) = (&loops.all[plan.id].blocks, loops.entry(&cfg, plan.id));
        let rounds = (cfg.weight(blocks[0]) / f[entry].weight.max(f64::MIN_POSITIVE)).clamp(1.0, 1e9);
        let unroller = Unroller { blocks, entry, back_edges: loops.back_edges(&cfg, plan.id).collect(), rounds };
        match (plan.shape, &plan.test, plan.count) {
            (Shape::Full(count), ..) => unroller.full(f, count),
            (Shape::Tested(size), ..) => unroller.groups(f, 0, size, None),
            (Shape::Groups { odd, size }, test, _) => unroller.groups(f, odd, size, test.as_ref()),
            (Shape::Counted { bits }, Some(test), Some(count)) => unroller.counted(f, bits, test, count),
            (Shape::Counted { .. }, ..) => unreachable!("a loop with no count has been dropped"),
        }
    }
    f.build_ssa();
    true
}

fn count_rounds(f: &mut Function, preheader: Block, passes: &Passes) -> [Value; 2] {
    let (source, zero) = (f[preheader].exit.source, f.constant(0));
    let rounds = passes.count.plus(1, &Sum::constant(1)).emit(f, preheader, source);
    let mut reliable = f.append(preheader, Op::Binary(BinOp::Igt), &[rounds, zero], source);
    if let Some(finite) = &passes.finite {
        let finite = finite.emit(f, preheader, source);
        let finite = f.append(preheader, Op::Unary(UnOp::Cib), &[finite], source);
        reliable = f.append(preheader, Op::Binary(BinOp::And), &[reliable, finite], source);
    }
    [rounds, reliable]
}

/// The shape that saves most beyond the price of its words.
fn choose(
    f: &Function,
    env: &Environment,
    (cfg, loops, id): (&Cfg, &Loops, Loop),
    induction: &Induction,
) -> Option<Shape> {
    let header = loops.all[id].header;
    let (weight, entries, words) = (cfg.weight(header), f[loops.entry(cfg, id)].weight, loops.words(f, id));
    let counters = f[header].params.iter().filter_map(|param| induction.affine.get(param));
    let steps = counters.filter(|affine| affine.step.as_constant().is_some()).count() as f64;
    // The branch, and the steps that become offsets.
    let overhead = 1.3 + 0.7 * steps;
    let body = words.saturating_sub(CONTROL_WORDS).max(2);
    let merged = |size: u32| 1.0 - 1.0 / f64::from(size);
    let mut offers: Vec<(Shape, f64, u32)> = Vec::new();
    let full = rehearse(f, env, cfg, loops, id, MAX_FULL);
    offers.extend(full.map(|full| (Shape::Full(full.rounds), full.saved.max(weight * overhead) + entries, full.words)));
    let test = induction.test.as_ref();
    if let Some(rounds) = test.and_then(Test::constant_passes).and_then(|passes| passes.checked_add(1)) {
        for size in 2..=MAX_GROUP.min(rounds / 2) {
            let odd = rounds % size;
            offers.push((
                Shape::Groups { odd, size },
                weight * overhead * merged(size),
                words + body * (odd + size - 1),
            ));
        }
    } else if test.is_some_and(|test| loops.back_edges(cfg, id).eq([test.stay])) {
        for bits in 1..=3 {
            // Counting out, and a test for each bit; those are often hoisted out of an outer loop.
            let searches = loops.exits(f, id).len() > 1;
            let set_up = if loops.all[id].parent.is_some() && !searches { 2.0 } else { 4.0 } * f64::from(2 + bits);
            let saved = weight * overhead * merged(1 << bits) - entries * set_up;
            offers.push((
                Shape::Counted { bits },
                saved,
                words + body * ((2 << bits) - 1) + CONTROL_WORDS * (3 + bits),
            ));
        }
    } else {
        for size in 2..=4 {
            let saved = 0.6 * steps * (weight * merged(size) - 2.0 * entries);
            offers.push((Shape::Tested(size), saved, (words + 2) * size));
        }
    }
    let surplus = |offer: &(Shape, f64, u32)| env.price.surplus(offer.1, f64::from(offer.2) - f64::from(words));
    offers.retain(|offer| offer.1 > 0.0 && offer.2 <= MAX_WORDS && surplus(offer) > 0.0);
    offers.into_iter().max_by(|a, b| surplus(a).total_cmp(&surplus(b))).map(|offer| offer.0)
}

struct Unroller<'a> {
    /// The header comes first.
    blocks: &'a [Block],
    entry: EdgeId,
    back_edges: Vec<EdgeId>,
    /// The rounds that the loop makes on average.
    rounds: f64,
}

impl Unroller<'_> {
    /// Copies the loop once for each share of its weight. Each copy but the last goes on to the next, without
    /// `test` if that is given; the last still leads back to itself.
    fn chain(&self, f: &mut Function, shares: impl Iterator<Item = f64>, test: Option<&Test>) -> Vec<Copier> {
        let copies: Vec<Copier> = shares.map(|share| Copier::within(f, self.blocks, share)).collect();
        for pair in copies.windows(2) {
            self.lead_back(f, &pair[0], self.header(&pair[1]));
            test.iter().for_each(|test| f[pair[0].block(test.stay.from)].exit.commit(test.stay.index));
        }
        copies
    }

    fn header(&self, copy: &Copier) -> Block {
        copy.block(self.blocks[0])
    }

    fn lead_back(&self, f: &mut Function, copy: &Copier, to: Block) {
        self.back_edges.iter().for_each(|&edge| f[copy.edge(edge)].to = to);
    }

    /// The loop itself stays behind the copies, until folding shows that nothing reaches it.
    fn full(&self, f: &mut Function, rounds: u32) {
        let copies = self.chain(f, (0..rounds).map(|_| 1.0 / self.rounds), None);
        self.lead_back(f, &copies[copies.len() - 1], self.blocks[0]);
        self.blocks.iter().for_each(|&block| f[block].exit.scale(1e-6));
        f[self.entry].to = self.header(&copies[0]);
    }

    fn groups(&self, f: &mut Function, odd: u32, size: u32, test: Option<&Test>) {
        let grouped = (1.0 - f64::from(odd) / self.rounds).max(0.1) / f64::from(size);
        let copies =
            self.chain(f, (0..odd + size).map(|index| if index < odd { 1.0 / self.rounds } else { grouped }), test);
        let last = &copies[copies.len() - 1];
        self.lead_back(f, last, self.header(&copies[odd as usize]));
        f[self.entry].to = self.header(&copies[0]);
        if let Some(test) = test {
            let (all, leaving) = (f[last.edge(test.stay)].weight + f[last.edge(test.exit)].weight, f[test.exit].weight);
            f[last.edge(test.exit)].weight = leaving;
            f[last.edge(test.stay)].weight = (all - leaving).max(all * 0.1);
        }
    }

    /// The loop as it was stays for counts that cannot be relied on.
    fn counted(&self, f: &mut Function, bits: u32, test: &Test, [count, reliable]: [Value; 2]) {
        let (way_in, landing, source) = (f[self.entry].clone(), f[test.exit].to, f[test.stay.from].exit.source);
        let edge =
            |to: Block, args: &Values, share: f64| Edge { to, args: args.clone(), weight: way_in.weight * share };
        let binary = |f: &mut Function, block: Block, op, a: Value, b: i32| {
            let b = f.constant(b);
            f.append(block, Op::Binary(op), &[a, b], source)
        };
        let (mut junction, mut args) = (f.new_block(), way_in.args.clone());
        let (fast, slow) = (edge(junction, &Values::new(), 1.0), edge(way_in.to, &args, 1e-6));
        f[self.entry.from].exit = Exit::branch(reliable, fast, slow, source);
        for bit in 0..bits {
            let copies = self.chain(f, (0..1 << bit).map(|_| 0.5 / self.rounds), Some(test));
            let (last, next) = (&copies[copies.len() - 1], f.new_block());
            self.lead_back(f, last, next);
            f[last.block(test.stay.from)].exit.commit(test.stay.index);
            let wanted = binary(f, junction, BinOp::And, count, 1 << bit);
            f[junction].exit =
                Exit::branch(wanted, edge(self.header(&copies[0]), &args, 0.5), edge(next, &args, 0.5), source);
            (junction, args) = (next, args.iter().map(|_| f.add_param(next)).collect());
        }
        let size = 1 << bits;
        let groups_run = (self.rounds / f64::from(size) - 0.4).max(1.1);
        let copies = self.chain(f, (0..size).map(|_| groups_run / self.rounds), Some(test));
        let (first, last, none) = (self.header(&copies[0]), &copies[copies.len() - 1], Values::new());
        let groups = binary(f, junction, BinOp::Shl, count, -(bits as i32));
        args.push(groups);
        f[junction].exit = Exit::branch(groups, edge(first, &args, 0.95), edge(landing, &none, 0.05), source);
        let (bottom, counter) = (last.block(test.stay.from), f.add_param(first));
        let left = binary(f, bottom, BinOp::Iadd, counter, -1);
        let again = f[last.edge(test.stay)].args.iter().copied().chain([left]).collect();
        f[bottom].exit = Exit::branch(left, edge(first, &again, groups_run - 0.95), edge(landing, &none, 0.95), source);
        self.blocks.iter().for_each(|&block| f[block].exit.scale(1e-6));
    }
}

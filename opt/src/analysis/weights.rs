//! How often each edge is taken when no profile says so, and what a word of code is worth in cycles.
//!
//! With a profile the estimate is added as a small floor, so that code which no play reached is still laid out
//! and allocated sensibly.

use cranelift_entity::SecondaryMap;
use v32_emu::isa::BinOp;

use super::Known;
use crate::ir::{Block, Callee, Cfg, ExitKind, Func, Function, Loops, Module, Op, Value};

/// Rounds of a loop whose bound is not known.
const TRIPS: f64 = 8.0;
/// Rounds of a loop that waits for the next frame.
const FRAMES: f64 = 200.0;
/// The part of the estimate that is added to a profile.
const FLOOR: f64 = 0.002;
/// Estimates multiply along call chains far more than real counts do; this power damps them.
const DAMPING: f64 = 0.85;

/// The cycles that a rewrite must save over a whole play for each word that it adds.
#[derive(Clone, Copy, Debug)]
pub struct Price(f64);

impl Price {
    /// Nothing may grow.
    pub const NEVER: Price = Price(f64::INFINITY);

    /// The price at which doubling the code must save `share` of the cycles.
    pub fn new(module: &Module, share: f64) -> Price {
        let words: f64 = module.functions().map(|(_, f)| f64::from(f.words())).sum();
        Price(share * module.cycles() / (words + 1000.0))
    }

    /// Whether saving `cycles` is worth adding `words`.
    pub fn affords(self, cycles: f64, words: impl Into<f64>) -> bool {
        let words = words.into();
        words <= 0.0 || cycles > self.0 * words
    }

    /// What is left of `cycles` once `words` are paid for.
    pub fn surplus(self, cycles: f64, words: f64) -> f64 {
        cycles - self.0.min(1e30) * words
    }
}

impl Module {
    /// About how many cycles a play takes, by the weights.
    pub fn cycles(&self) -> f64 {
        let cycles = |f: &Function| {
            let cfg = Cfg::new(f);
            f.blocks.iter().map(|(block, data)| cfg.weight(block) * (data.insts.len() + 1) as f64).sum::<f64>()
        };
        self.functions().map(|(_, f)| cycles(f)).sum()
    }
}

/// Gives every function and edge a weight. `profiled` says that they hold counts already.
pub fn estimate_weights(module: &mut Module, profiled: bool) {
    let order = module.call_order();
    let mut waits = SecondaryMap::<Func, bool>::new();
    for &func in order.waves.iter().flatten() {
        waits[func] =
            module.routines[func].function().is_some_and(|f| f.blocks.keys().any(|b| block_waits(f, b, &waits)));
    }
    let mut calls = SecondaryMap::<Func, f64>::new();
    let mut indirect_calls = 0.0;
    let targets = module.routines.values().filter(|routine| routine.address_taken).count().max(1) as f64;
    for &func in order.waves.iter().flatten().rev() {
        let routine = &mut module.routines[func];
        let mut estimate = calls[func] + if routine.address_taken { indirect_calls / targets.sqrt() } else { 0.0 };
        estimate = estimate.max(1.0).powf(DAMPING) * if order.recursive[func] { TRIPS } else { 1.0 };
        let mut called = |callee, weight: f64| match callee {
            Callee::Direct(callee) => calls[callee] += weight,
            Callee::Indirect(_) => indirect_calls += weight,
        };
        let Some(f) = routine.function_mut() else {
            routine.callees().into_iter().for_each(|callee| called(callee, estimate * TRIPS));
            continue;
        };
        let scale = if profiled { FLOOR * (f.weight + 1.0) } else { estimate };
        let relative = spread(f, &waits, scale, profiled);
        f.weight = if profiled { f.weight + scale } else { scale };
        for (block, inst) in f.insts() {
            if let Op::Call(callee, _) = f[inst].op {
                called(callee, relative[block] * estimate);
            }
        }
    }
}

fn block_waits(f: &Function, block: Block, waits: &SecondaryMap<Func, bool>) -> bool {
    f[block].insts.iter().any(|&inst| match f[inst].op {
        Op::Call(Callee::Direct(callee), _) => waits[callee],
        op => op == Op::Wait,
    })
}

/// Adds to each edge `scale` times how often it is taken per call, and returns how often each block runs per call.
fn spread(f: &mut Function, waits: &SecondaryMap<Func, bool>, scale: f64, profiled: bool) -> SecondaryMap<Block, f64> {
    let cfg = Cfg::new(f);
    let loops = Loops::new(f, &cfg);
    let trips: Vec<f64> = (loops.all.values())
        .map(|data| match data.blocks.iter().any(|&block| block_waits(f, block, waits)) {
            _ if profiled => 2.0,
            true if data.parent.is_none() => FRAMES,
            true => TRIPS,
            false => constant_bound(f, data.header).unwrap_or(TRIPS),
        })
        .collect();
    let mut runs = SecondaryMap::<Block, f64>::new();
    runs[Function::ENTRY] = 1.0;
    for block in f.blocks.keys() {
        // Several exits can add up to more than went into a loop, but no block outruns its loop's header.
        let outer = loops.around(block).map(|id| loops.all[id].header).find(|&header| header != block);
        runs[block] = runs[block].min(runs[outer.unwrap_or(Function::ENTRY)]);
        runs[block] *= loops.headed_by(block).map_or(1.0, |id| trips[id.as_u32() as usize]);
        runs[block] = runs[block].clamp(1e-9, 1e12);
        let odds = |index: usize| {
            let to = f[block].exit.edges[index].to;
            let left = loops.around(block).filter(|&id| !loops.contains(id, to));
            let equal = f[block].exit.condition().is_some_and(|cond| match f[cond].op {
                Op::Binary(BinOp::Ieq | BinOp::Feq) => index == 0,
                Op::Binary(BinOp::Iadd | BinOp::Ine | BinOp::Fne) => index == 1,
                _ => false,
            });
            // A pointer that is compared with a label, to call that directly, is expected to be it.
            let is_label = |&arg: &Value| Known::of(f, arg).is_some_and(|known| !matches!(known, Known::Word(_)));
            let guard = |cond: Value| f[cond].op == Op::Binary(BinOp::Ieq) && f[cond].args.iter().any(is_label);
            let missed = index == 1 && f[block].exit.condition().is_some_and(guard);
            let ends = matches!(f[to].exit.kind, ExitKind::Halt | ExitKind::Unreachable);
            left.map(|id| 1.0 / trips[id.as_u32() as usize]).product::<f64>()
                * if equal { 0.4 } else { 1.0 }
                * if missed { 0.002 } else { 1.0 }
                * if ends { 0.05 } else { 1.0 }
        };
        let odds: Vec<f64> = (0..f[block].exit.edges.len()).map(odds).collect();
        let total: f64 = odds.iter().sum();
        for (edge, odds) in f[block].exit.edges.iter_mut().zip(&odds) {
            let taken = runs[block] * odds / total.max(f64::MIN_POSITIVE);
            edge.weight += scale * taken;
            runs[edge.to] += if edge.to > block { taken } else { 0.0 };
        }
    }
    runs
}

/// A guess at the rounds of a loop whose header compares a counter with a constant.
fn constant_bound(f: &Function, header: Block) -> Option<f64> {
    let node = &f[f[header].exit.condition()?];
    let counts = matches!(node.op, Op::Binary(BinOp::Ilt | BinOp::Ile)) && f[header].params.contains(&node.args[0]);
    counts.then(|| f.as_const(node.args[1]))?.map(|bound| f64::from(bound).clamp(2.0, 32.0))
}

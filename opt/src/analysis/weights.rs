//! How often each edge is taken when no profile says so, and what a word of code is worth in cycles.
//!
//! With a profile a little of the estimate is mixed in, so that code which no play reached is still optimized
//! sensibly.

use cranelift_entity::SecondaryMap;
use v32_emu::isa::BinOp;

use super::Known;
use crate::ir::{Block, Callee, Cfg, EdgeId, ExitKind, Func, Function, Loops, Module, Op, Value};

/// Rounds of a loop whose bound is not known.
const TRIPS: f64 = 8.0;
/// Rounds of a loop that waits for the next frame.
const FRAMES: f64 = 200.0;
/// The estimate's share of the cycles, beside a profile.
const MIX: f64 = 0.1;
/// Estimates multiply along call chains far more than real counts do; this power damps them.
const DAMPING: f64 = 0.85;

/// The cycles that a rewrite must save over a whole play for each word that it adds.
#[derive(Clone, Copy, Debug)]
pub struct Price(pub f64);

impl Price {
    /// Nothing may grow.
    pub const NEVER: Price = Price(1e200);

    /// The price at which doubling the code must save `share` of the cycles.
    pub fn new(module: &Module, share: f64) -> Price {
        let words: f64 = module.functions().map(|(_, f)| f64::from(f.words())).sum();
        Price(share * module.cycles() / (words + 1000.0))
    }

    /// Whether saving `cycles` is worth adding `words`.
    pub fn affords(self, cycles: f64, words: impl Into<f64>) -> bool {
        let words = words.into();
        words <= 0.0 || self.surplus(cycles, words) > 0.0
    }

    /// What is left of `cycles` once `words` are paid for.
    pub fn surplus(self, cycles: f64, words: f64) -> f64 {
        cycles - self.0 * words
    }
}

impl Module {
    /// About how many cycles a play takes, by the weights.
    pub fn cycles(&self) -> f64 {
        let cycles = |f: &Function| {
            let length = |block: Block| (f[block].insts.len() + 1) as f64;
            let edges = f.blocks.values().flat_map(|data| &data.exit.edges);
            f.weight * length(Function::ENTRY) + edges.map(|edge| edge.weight * length(edge.to)).sum::<f64>()
        };
        self.functions().map(|(_, f)| cycles(f)).sum()
    }
}

/// The estimate for one call of a function.
#[derive(Clone, Default)]
struct Spread {
    blocks: SecondaryMap<Block, f64>,
    edges: Vec<(EdgeId, f64)>,
}

/// Adds the estimate to the weights, which are a profile's counts or zero.
pub fn estimate_weights(module: &mut Module) {
    let order = module.call_order();
    let mut waits = SecondaryMap::<Func, bool>::new();
    let mut spreads = SecondaryMap::<Func, Spread>::new();
    for &func in order.waves.iter().flatten() {
        let Some(f) = module.routines[func].function() else { continue };
        waits[func] = f.blocks.keys().any(|block| block_waits(f, block, &waits));
        spreads[func] = spread(f, &waits);
    }
    let mut calls = SecondaryMap::<Func, f64>::new();
    let (mut indirect_calls, mut estimated) = (0.0, 0.0);
    let targets = module.routines.values().filter(|routine| routine.address_taken).count().max(1) as f64;
    for &func in order.waves.iter().flatten().rev() {
        let routine = &module.routines[func];
        let callers =
            calls[func] + if routine.address_taken { f64::max(indirect_calls, FRAMES) / targets.sqrt() } else { 0.0 };
        let runs = callers.max(1.0).powf(DAMPING) * if order.recursive[func] { TRIPS } else { 1.0 };
        let mut called = |callee, times: f64| match callee {
            Callee::Direct(callee) => calls[callee] += runs * times,
            Callee::Indirect(_) => indirect_calls += runs * times,
        };
        match routine.function() {
            None => routine.callees().into_iter().for_each(|callee| called(callee, TRIPS)),
            Some(f) => f.insts().for_each(|(block, inst)| {
                estimated += runs * spreads[func].blocks[block];
                if let Op::Call(callee, _) = f[inst].op {
                    called(callee, spreads[func].blocks[block]);
                }
            }),
        }
        calls[func] = runs;
    }
    let measured = module.cycles();
    let scale = if measured > 0.0 { MIX * measured / (estimated + 1.0) } else { 1.0 };
    for (func, routine) in module.routines.iter_mut() {
        let Some(f) = routine.function_mut() else { continue };
        // A function that did run is mostly known, however hot the estimate makes it.
        let runs = if f.weight > 0.0 {
            (scale * calls[func]).clamp(0.001 * f.weight, 0.05 * f.weight)
        } else {
            scale * calls[func]
        };
        f.weight += runs;
        spreads[func].edges.iter().for_each(|&(edge, times)| f[edge].weight += runs * times);
    }
}

fn block_waits(f: &Function, block: Block, waits: &SecondaryMap<Func, bool>) -> bool {
    f[block].insts.iter().any(|&inst| match f[inst].op {
        Op::Call(Callee::Direct(callee), _) => waits[callee],
        op => op == Op::Wait,
    })
}

fn spread(f: &Function, waits: &SecondaryMap<Func, bool>) -> Spread {
    let cfg = Cfg::new(f);
    let loops = Loops::new(f, &cfg);
    let mut trips = SecondaryMap::new();
    for (id, data) in loops.all.iter() {
        trips[id] = match data.blocks.iter().any(|&block| block_waits(f, block, waits)) {
            true if data.parent.is_none() => FRAMES,
            true => TRIPS,
            false => constant_bound(f, data.header).unwrap_or(TRIPS),
        };
    }
    let Spread { blocks: mut runs, mut edges } = Spread::default();
    runs[Function::ENTRY] = 1.0;
    for block in f.blocks.keys() {
        // Several exits can add up to more than went into a loop, but no block outruns its loop's header.
        let outer = loops.around(block).map(|id| loops.all[id].header).find(|&header| header != block);
        let entered = runs[block].min(runs[outer.unwrap_or(Function::ENTRY)]);
        runs[block] = (entered * loops.headed_by(block).map_or(1.0, |id| trips[id])).clamp(1e-9, 1e12);
        let odds = |edge: EdgeId| {
            let left = loops.around(block).filter(|&id| !loops.contains(id, f[edge].to));
            let equal = f[block].exit.condition().is_some_and(|cond| match f[cond].op {
                Op::Binary(BinOp::Ieq | BinOp::Feq) => edge.index == 0,
                Op::Binary(BinOp::Iadd | BinOp::Ine | BinOp::Fne) => edge.index == 1,
                _ => false,
            });
            let ends = matches!(f[f[edge].to].exit.kind, ExitKind::Halt | ExitKind::Unreachable);
            // A pointer that is compared with a label, to call that directly, is expected to be it.
            let is_label = |&arg: &Value| Known::of(f, arg).is_some_and(|known| !matches!(known, Known::Word(_)));
            let guard = |cond: Value| f[cond].op == Op::Binary(BinOp::Ieq) && f[cond].args.iter().any(is_label);
            let missed = edge.index == 1 && f[block].exit.condition().is_some_and(guard);
            left.map(|id| 1.0 / trips[id]).product::<f64>()
                * if missed { 0.002 } else { 1.0 }
                * if equal { 0.4 } else { 1.0 }
                * if ends { 0.05 } else { 1.0 }
        };
        let total: f64 = f.edges(block).map(odds).sum();
        for edge in f.edges(block) {
            let taken = runs[block] * odds(edge) / total.max(f64::MIN_POSITIVE);
            edges.push((edge, taken));
            runs[f[edge].to] += if f[edge].to > block { taken } else { 0.0 };
        }
    }
    Spread { blocks: runs, edges }
}

/// A guess at the rounds of a loop whose header compares a counter with a constant.
fn constant_bound(f: &Function, header: Block) -> Option<f64> {
    let node = &f[f[header].exit.condition()?];
    let counts = f[header].params.contains(node.args.first()?);
    let bound = f64::from(f.as_const(*node.args.get(1).filter(|_| counts)?)?);
    match node.op {
        Op::Binary(BinOp::Ilt | BinOp::Ile) => Some(bound.clamp(2.0, 32.0)),
        Op::Binary(BinOp::Iadd) if bound < 0.0 => Some((-bound).clamp(2.0, 32.0)),
        _ => None,
    }
}

//! `reuse-calls`: a call that only reads gives the same results again while its arguments, and the memory that it
//! reads, stay the same. It may loop, halt or fault, since the first call has then done so already.
//!
//! ```text
//! x = get(player, "x")            x = get(player, "x")
//! y = get(player, "x") + 8   ->   y = x + 8
//! ```
//!
//! Such a call cannot be moved in front of a loop, which might not have made it. Instead the loop's first round is
//! copied out, and the other rounds reuse that round's call.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use crate::Permit;
use crate::analysis::{Environment, Memory, Region, Touched, Word};
use crate::ir::{Block, Cfg, Copier, Function, Loop, Loops, Op, Value};

/// How many calls are remembered at once; the oldest is forgotten first.
const MAX_CALLS: usize = 32;
/// What a call that is worth copying a loop for is taken to cost, in cycles.
const CALL_CYCLES: f64 = 25.0;

fn is_repeatable(f: &Function, env: &Environment, inst: Value) -> bool {
    matches!(f[inst].op, Op::Call(callee, _) if env.effects(callee).repeatable)
}

/// A harmless call is short, and moves out of a loop without any copying.
fn is_worth_peeling(f: &Function, env: &Environment, inst: Value) -> bool {
    matches!(f[inst].op, Op::Call(callee, _) if env.effects(callee).repeatable && !env.effects(callee).harmless)
}

pub fn reuse_calls(f: &mut Function, env: &Environment, permit: Permit) -> bool {
    let mut seen = FxHashSet::default();
    if f.insts().all(|(_, inst)| !is_repeatable(f, env, inst) || seen.insert((f[inst].op, &f[inst].args))) {
        return false;
    }
    drop(seen);
    let cfg = Cfg::new(f);
    let (loops, homes) = (Loops::new(f, &cfg), f.homes());
    let memory = Memory::new(f, &cfg, env);
    let mut reads = SecondaryMap::<Value, Vec<Region>>::new();
    let mut made_by_end = SecondaryMap::<Block, Vec<Value>>::new();
    let mut repeats = SecondaryMap::<Value, Option<Value>>::new();
    for block in f.blocks.keys() {
        let mut earlier = cfg.preds(block).iter().map(|edge| edge.from).filter(|&from| from < block);
        let mut made = earlier.next().map(|from| made_by_end[from].clone()).unwrap_or_default();
        earlier.for_each(|from| made.retain(|call| made_by_end[from].contains(call)));
        let forget = |made: &mut Vec<Value>, reads: &SecondaryMap<Value, Vec<Region>>, written: Touched| {
            made.retain(|&call| !reads[call].iter().any(|&region| written.overlaps(region)));
        };
        if cfg.closes_cycle(block) && !made.is_empty() {
            let natural = cfg.preds(block).iter().all(|edge| edge.from < block || cfg.dominates(block, edge.from));
            match loops.headed_by(block).filter(|_| natural) {
                Some(id) => forget(&mut made, &reads, Touched::written_in(f, &memory, &loops.all[id].blocks)),
                None => made.clear(),
            }
        }
        for &inst in &f[block].insts {
            if !is_repeatable(f, env, inst) {
                if !made.is_empty() && f[inst].op.touches_memory() {
                    forget(&mut made, &reads, Touched::by(f, &memory, inst, block, true));
                }
                continue;
            }
            let same = |&&call: &&Value| f[call].op == f[inst].op && f[call].args == f[inst].args;
            repeats[inst] = made.iter().find(same).copied().filter(|_| permit.fire());
            if repeats[inst].is_none() {
                reads[inst] = memory.touched(f, inst, block, false).to_vec();
                made.drain(..made.len().saturating_sub(MAX_CALLS - 1));
                made.push(inst);
            }
        }
        made_by_end[block] = made;
    }
    for (_, inst) in f.insts().collect::<Vec<_>>() {
        if let Op::Result(_) = f[inst].op
            && let Some(first) = repeats[f[inst].args[0]]
        {
            let result = result_of(f, first, homes[first], f[inst].op);
            f.replace(inst, result);
        }
    }
    repeats.iter().filter(|(_, first)| first.is_some()).map(|(call, _)| f.remove(call)).count() > 0
}

/// A result of a call in `block`, which is added if nothing has asked for it so far.
fn result_of(f: &mut Function, call: Value, block: Block, op: Op) -> Value {
    let next = 1 + f[block].insts.iter().position(|&inst| inst == call).expect("a call is in its own block");
    let mut results = f[block].insts[next..].iter().copied().take_while(|&inst| matches!(f[inst].op, Op::Result(_)));
    results.find(|&inst| f[inst].op == op).unwrap_or_else(|| {
        let result = f.make(op, &[call], f[call].source);
        f[block].insts.insert(next, result);
        result
    })
}

/// Copies out the first round of each innermost loop that repeats calls often enough to pay for it.
pub fn peel_loops(f: &mut Function, env: &Environment, permit: Permit) -> bool {
    if !f.insts().any(|(_, inst)| is_worth_peeling(f, env, inst)) {
        return false;
    }
    let (cfg, loops) = Loops::with_preheaders(f);
    let calls = |id: Loop| loops.all[id].blocks.iter().flat_map(|&b| &f[b].insts).any(|&i| is_worth_peeling(f, env, i));
    let mut chosen: Vec<Loop> = loops.all.keys().filter(|&id| loops.all[id].is_innermost && calls(id)).collect();
    if !chosen.is_empty() {
        let memory = Memory::new(f, &cfg, env);
        chosen.retain(|&id| {
            let later_rounds = cfg.weight(loops.all[id].header) - f[loops.entry(&cfg, id)].weight;
            let saved = later_rounds * CALL_CYCLES * invariant_calls(f, env, &memory, (&cfg, &loops, id)) as f64;
            saved > 0.0 && env.price.affords(saved, loops.words(f, id)) && permit.fire()
        });
    }
    if chosen.is_empty() {
        return false;
    }
    f.demote(|block| loops.innermost(block).filter(|id| chosen.contains(id)));
    for id in chosen {
        let (data, entry) = (&loops.all[id], loops.entry(&cfg, id));
        let share = (f[entry].weight / cfg.weight(data.header).max(f64::MIN_POSITIVE)).min(0.5);
        let first = Copier::within(f, &data.blocks, share);
        loops.back_edges(&cfg, id).for_each(|edge| f[first.edge(edge)].to = data.header);
        data.blocks.iter().for_each(|&block| f[block].exit.scale(1.0 - share));
        f[entry].to = first.block(data.header);
    }
    f.build_ssa();
    true
}

/// How many calls every round of a loop makes with the same outcome.
fn invariant_calls(f: &Function, env: &Environment, memory: &Memory, (cfg, loops, id): (&Cfg, &Loops, Loop)) -> usize {
    let blocks = &loops.all[id].blocks;
    let written = Touched::written_in(f, memory, blocks);
    let mut varying: FxHashSet<Value> = blocks.iter().flat_map(|&block| f[block].defs()).collect();
    let mut calls = 0;
    for &block in blocks.iter().filter(|&&block| loops.back_edges(cfg, id).all(|edge| cfg.dominates(block, edge.from)))
    {
        for &inst in &f[block].insts {
            let steady = f[inst].args.iter().all(|arg| !varying.contains(arg))
                && match f[inst].op {
                    Op::Unary(_) | Op::Binary(_) | Op::Result(_) => true,
                    Op::Load { volatile: false, .. } => !written.includes(Word::of(f, memory, inst, block)),
                    _ if is_repeatable(f, env, inst) => {
                        !memory.touched(f, inst, block, false).iter().any(|&region| written.overlaps(region))
                    }
                    _ => false,
                };
            if steady {
                varying.remove(&inst);
                calls += usize::from(is_worth_peeling(f, env, inst));
            }
        }
    }
    calls
}

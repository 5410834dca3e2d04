//! `promote-loops`: holds a global or frame word in a register for the length of a loop.
//!
//! The word is loaded before the loop and, if the loop writes it, stored at each exit. Around anything else that
//! may touch it, it is stored and loaded again, so a rare call does not stand in the way. Only words at fixed RAM
//! addresses qualify: the extra loads and stores cannot fault, and no event shows them.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::Permit;
use crate::analysis::{Environment, Memory, Touched, Word};
use crate::ir::{Block, Cfg, EdgeId, Function, Loop, Loops, Op, Source, Value, Var};

/// More words than this would only be spilled again.
const MAX_PER_LOOP: usize = 8;
/// What a load is worth beside a store: where its user overwrites it, a copy takes its place.
const LOAD: f64 = 0.7;

/// An instruction that touches the word among others.
struct Barrier {
    inst: Value,
    writes: bool,
}

struct Plan {
    word: Word,
    accesses: Vec<Value>,
    barriers: Vec<Barrier>,
    stores: bool,
    gain: f64,
}

pub fn promote_loops(f: &mut Function, env: &Environment, permit: Permit) -> bool {
    let (cfg, loops) = Loops::with_preheaders(f);
    if loops.all.is_empty() {
        return false;
    }
    let memory = Memory::new(f, &cfg, env);
    // For each loop, the best plans so far among it and the loops inside it.
    let mut best = SecondaryMap::<Loop, Vec<usize>>::new();
    let mut plans: Vec<(Loop, Plan)> = Vec::new();
    let mut chosen = Vec::new();
    for (id, data) in loops.all.iter() {
        let mut here = std::mem::take(&mut best[id]);
        for plan in plan_loop(f, env, &cfg, &loops, &memory, id) {
            let inner: f64 = here.iter().map(|&i| &plans[i].1).filter(|p| p.word.is(plan.word)).map(|p| p.gain).sum();
            if plan.gain > 1.1 * inner {
                here.retain(|&index| !plans[index].1.word.is(plan.word));
                here.push(plans.len());
                plans.push((id, plan));
            }
        }
        data.parent.map_or(&mut chosen, |parent| &mut best[parent]).extend(here);
    }
    chosen.retain(|_| permit.fire());
    let mut edits = Edits::default();
    let exits: Vec<Vec<EdgeId>> = chosen.iter().map(|&index| loops.exits(f, plans[index].0)).collect();
    for (&index, exits) in chosen.iter().zip(exits) {
        edits.apply(f, &plans[index].1, loops.entry(&cfg, plans[index].0).from, &exits);
    }
    edits.finish(f);
    !chosen.is_empty()
}

fn plan_loop(f: &Function, env: &Environment, cfg: &Cfg, loops: &Loops, memory: &Memory, id: Loop) -> Vec<Plan> {
    let mut plans: Vec<Plan> = Vec::new();
    let mut by_word = FxHashMap::default();
    let mut others = Vec::new();
    let heavy_calls = env.heavy_calls(f, cfg, &loops.all[id].blocks);
    for &block in &loops.all[id].blocks {
        for &inst in &f[block].insts {
            let op = f[inst].op;
            let fixed = |base: Value| matches!(f[base].op, Op::Const(0) | Op::Frame(_));
            if op.offset().is_some() && fixed(f[inst].args[0]) && memory.ranges.is_safe(f, env, inst, block) {
                let word = Word::of(f, memory, inst, block);
                let index = *by_word.entry((word.base, word.offset)).or_insert_with(|| {
                    plans.push(Plan { word, accesses: Vec::new(), barriers: Vec::new(), stores: false, gain: 0.0 });
                    plans.len() - 1
                });
                let is_store = matches!(op, Op::Store { .. });
                plans[index].accesses.push(inst);
                plans[index].stores |= is_store;
                plans[index].gain += cfg.weight(block) * if is_store { 1.0 } else { LOAD };
            } else if op.touches_memory() {
                others.push((block, inst, [false, true].map(|writes| Touched::by(f, memory, inst, block, writes))));
            }
        }
    }
    plans.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    plans.truncate(4 * MAX_PER_LOOP);
    let entries = f[loops.entry(cfg, id)].weight;
    for plan in &mut plans {
        let stores = f64::from(u8::from(plan.stores));
        plan.gain -= (entries + heavy_calls) * (1.0 + stores) + 0.02 * cfg.weight(loops.all[id].header);
        for (block, inst, [read, written]) in &others {
            let writes = written.includes(plan.word);
            if writes || plan.stores && read.includes(plan.word) {
                plan.gain -= cfg.weight(*block) * (stores + f64::from(u8::from(writes)));
                plan.barriers.push(Barrier { inst: *inst, writes });
            }
        }
    }
    let exits = loops.exits(f, id).len();
    plans.retain(|plan| {
        let added = plan.barriers.len() * (1 + usize::from(plan.stores)) + 1 + if plan.stores { exits } else { 0 };
        plan.gain > 0.0 && env.price.affords(plan.gain, 2.0 * (added as f64 - plan.accesses.len() as f64))
    });
    plans.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    plans.truncate(MAX_PER_LOOP);
    plans
}

#[derive(Default)]
struct Edits {
    before: FxHashMap<Value, Vec<Value>>,
    after: FxHashMap<Value, Vec<Value>>,
    landings: FxHashMap<EdgeId, Block>,
}

fn fetch(f: &mut Function, word: Word, var: Var, source: Source) -> [Value; 2] {
    let load = f.make(Op::load(word.offset), &[word.base], source);
    [load, f.make(Op::Set(var), &[load], source)]
}

fn write_back(f: &mut Function, word: Word, var: Var, source: Source) -> [Value; 2] {
    let value = f.make(Op::Get(var), &[], source);
    [value, f.make(Op::store(word.offset), &[word.base, value], source)]
}

impl Edits {
    fn apply(&mut self, f: &mut Function, plan: &Plan, preheader: Block, exits: &[EdgeId]) {
        let (word, var, source) = (plan.word, f.new_var(), f[plan.accesses[0]].source);
        plan.accesses.iter().for_each(|&access| f.redirect_access(access, var));
        let first = fetch(f, word, var, source);
        f[preheader].insts.extend(first);
        for barrier in &plan.barriers {
            if plan.stores {
                self.before.entry(barrier.inst).or_default().extend(write_back(f, word, var, source));
            }
            if barrier.writes {
                self.after.entry(barrier.inst).or_default().extend(fetch(f, word, var, source));
            }
        }
        for &exit in exits.iter().filter(|_| plan.stores) {
            let landing = *self.landings.entry(exit).or_insert_with(|| f.split_edge(exit));
            let last = write_back(f, word, var, source);
            f[landing].insts.extend(last);
        }
    }

    fn finish(mut self, f: &mut Function) {
        for block in f.blocks.keys() {
            let mut pending = Vec::new();
            for inst in std::mem::take(&mut f[block].insts) {
                // A call keeps its results next to it.
                if !matches!(f[inst].op, Op::Result(_)) {
                    f[block].insts.append(&mut pending);
                }
                f[block].insts.extend(self.before.remove(&inst).into_iter().flatten().chain([inst]));
                pending.extend(self.after.remove(&inst).into_iter().flatten());
            }
            f[block].insts.append(&mut pending);
        }
        f.build_ssa();
    }
}

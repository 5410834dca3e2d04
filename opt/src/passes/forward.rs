//! `forward-loads` and `dead-stores`: both follow the words whose contents are known, one down the flow graph and
//! one up each block.
//!
//! ```text
//! mov [R1+2], R0          mov [R1+2], R0
//! mov [score], R3    ->   mov [score], R3      ; R1+2 is known not to be `score`
//! mov R4, [R1+2]          mov R4, R0
//! ```

use cranelift_entity::SecondaryMap;

use crate::Permit;
use crate::analysis::{Memory, Touched, Word};
use crate::ir::{Block, Function, Loops, Op, Value};

/// How many words are followed at once; the oldest is forgotten first.
const MAX_WORDS: usize = 64;

fn remember<T>(list: &mut Vec<T>, item: T) {
    if list.len() == MAX_WORDS {
        list.remove(0);
    }
    list.push(item);
}

pub fn forward_loads(f: &mut Function, memory: &Memory, permit: Permit) -> bool {
    let (cfg, env) = (memory.ranges.cfg(), memory.env);
    let loops = Loops::new(f, cfg);
    let mut known_after = SecondaryMap::<Block, Vec<(Word, Value)>>::new();
    let mut changed = false;
    for block in f.blocks.keys() {
        let mut earlier = cfg.preds(block).iter().map(|edge| edge.from).filter(|&from| from < block);
        let mut known = earlier.next().map(|from| known_after[from].clone()).unwrap_or_default();
        for from in earlier {
            known.retain(|&(word, value)| known_after[from].iter().any(|other| other.1 == value && other.0.is(word)));
            known.iter_mut().for_each(|entry| entry.0 = entry.0.seen_from(f, memory, block));
        }
        if cfg.closes_cycle(block) {
            let natural = cfg.preds(block).iter().all(|edge| edge.from < block || cfg.dominates(block, edge.from));
            match loops.headed_by(block).filter(|_| natural) {
                Some(id) => {
                    let written = Touched::written_in(f, memory, &loops.all[id].blocks);
                    known.retain(|&(word, _)| !written.includes(word));
                }
                None => known.clear(),
            }
        }
        for index in 0..f[block].insts.len() {
            let inst = f[block].insts[index];
            let op = f[inst].op;
            if op.offset().is_some() {
                // A forwarded load may be the base of this one, but the analysis knows it by its old name.
                let word = Word { base: f.resolve(f[inst].args[0]), ..Word::of(f, memory, inst, block) };
                let held =
                    known.iter().find(|entry| entry.0.is(word)).map(|entry| entry.1).filter(|_| !op.is_volatile());
                let value = f[inst].args.get(1).map_or(inst, |&stored| f.resolve(stored));
                let repeats = value == inst || held == Some(value) && memory.ranges.is_safe(f, env, inst, block);
                if let Some(held) = held.filter(|_| repeats && permit.fire()) {
                    f.replace(inst, held);
                    changed = true;
                    continue;
                }
                known.retain(|entry| !(value != inst && entry.0.may_be(word)));
                if !op.is_volatile() {
                    remember(&mut known, (word, value));
                }
            } else if op.touches_memory() {
                let written = Touched::by(f, memory, inst, block, true);
                // Keeping a word in a register over a call that needs them all costs more than loading it again.
                let heavy = matches!(op, Op::Call(callee, _) if env.effects(callee).heavy);
                known.retain(|&(word, value)| !written.includes(word) && (!heavy || f[value].op.is_leaf()));
            }
        }
        known_after[block] = known;
    }
    changed
}

pub fn dead_stores(f: &mut Function, memory: &Memory, permit: Permit) -> bool {
    let mut doomed_before = SecondaryMap::<Block, Vec<Word>>::new();
    let mut dead = Vec::new();
    for block in f.blocks.keys().rev() {
        // The words that every path overwrites before it can read them. A later block has been seen already;
        // one reached by a back edge has not, and so counts as overwriting nothing.
        let mut later = f[block].exit.edges.iter().map(|edge| &doomed_before[edge.to]);
        let mut doomed = later.next().cloned().unwrap_or_default();
        later.for_each(|other| doomed.retain(|word| other.iter().any(|more| more.is(*word))));
        doomed.iter_mut().for_each(|word| *word = word.seen_from(f, memory, block));
        for &inst in f[block].insts.iter().rev() {
            if matches!(f[inst].op, Op::Store { .. }) && memory.ranges.is_safe(f, memory.env, inst, block) {
                let word = Word::of(f, memory, inst, block);
                if doomed.iter().any(|other| other.is(word)) && permit.fire() {
                    dead.push(inst);
                } else {
                    remember(&mut doomed, word);
                }
            } else if !doomed.is_empty() {
                let read = Touched::by(f, memory, inst, block, false);
                doomed.retain(|&word| word.base != inst && !read.includes(word));
            }
        }
        doomed.retain(|word| !f[block].params.contains(&word.base));
        doomed_before[block] = doomed;
    }
    dead.iter().for_each(|&store| f.remove(store));
    !dead.is_empty()
}

//! `split-copies`: turns a short MOVS or SETS into loads and stores, in the same order.
//!
//! Up to three words that is no slower than setting up CR, SR and DR. A longer one is split if that frees a
//! structure in the frame to become values.

use crate::Permit;
use crate::analysis::{Interval, Memory, Pointers};
use crate::ir::{Function, Op, Value};

const ALWAYS: i32 = 3;
const MAX_WORDS: i32 = 12;

pub fn split_copies(f: &mut Function, memory: &Memory, permit: Permit) -> bool {
    let length = |f: &Function, inst: Value| match f[inst].op {
        Op::Movs | Op::Sets => {
            f.as_const(f[inst].args[0]).map(|count| count.max(1)).filter(|&words| words <= MAX_WORDS)
        }
        _ => None,
    };
    if f.insts().all(|(_, inst)| length(f, inst).is_none()) {
        return false;
    }
    let (cfg, env) = (memory.ranges.cfg(), memory.env);
    let in_frame = |pointer: Value| matches!(f[f.split_offset(pointer).0].op, Op::Frame(_));
    let direct = |inst: Value, pointer: Value| length(f, inst).is_some() && in_frame(pointer);
    let pointers = Pointers::ignoring(f, cfg, &memory.ranges, env, &direct);
    let mut chosen = Vec::new();
    for (block, inst) in f.insts() {
        let Some(words) = length(f, inst) else { continue };
        let frees = |&pointer: &Value| {
            let (base, offset) = f.split_offset(pointer);
            let span = Interval::new(offset, offset.saturating_add(words - 1));
            matches!(f[base].op, Op::Frame(slot) if !pointers.slots[slot].touches(span))
        };
        let fills = f[inst].op == Op::Sets;
        let freed = f[inst].args[1 + usize::from(fills)..].iter().filter(|pointer| frees(pointer)).count() as i32;
        // Words in the frame that become values need neither their load nor their store.
        let accesses = words * (2 - i32::from(fills) - freed);
        let saved = f64::from(3 + words - accesses + words * freed);
        let pays = (words <= ALWAYS || fills || freed > 0)
            && env.price.affords(cfg.weight(block) * saved.max(0.5), 2 * accesses - 7);
        chosen.extend((pays && permit.fire()).then_some((block, inst, words)));
    }
    for group in chosen.chunk_by(|a, b| a.0 == b.0) {
        let (block, mut next) = (group[0].0, group.iter().peekable());
        for inst in std::mem::take(&mut f[block].insts) {
            let Some(&(.., words)) = next.next_if(|entry| entry.1 == inst) else {
                f[block].insts.push(inst);
                continue;
            };
            let (from, to, source) = (f[inst].args[1], f[inst].args[2], f[inst].source);
            for offset in 0..words {
                let word =
                    if f[inst].op == Op::Sets { from } else { f.append(block, Op::load(offset), &[from], source) };
                f.append(block, Op::store(offset), &[to, word], source);
            }
        }
    }
    !chosen.is_empty()
}

//! `offsets`: puts constant addends where they cost least. It undoes the canonical form, so nothing is folded
//! after it.
//!
//! A sum of a varying value, an invariant and a constant adds the last two before the loop. And once `i + k` has
//! been computed for the next round, later uses of `i` are expressed in it, so that the two can share a register:
//!
//! ```text
//! lea R1, [R0+1]              iadd R0, 1
//! mov R2, [R0+5]        ->    mov R2, [R0+4]
//! mov R0, R1
//! ```

use cranelift_entity::SecondaryMap;
use v32_emu::isa::BinOp;

use crate::Permit;
use crate::analysis::Environment;
use crate::ir::{Block, Cfg, Function, Loops, Op, Value};

const ADD: Op = Op::Binary(BinOp::Iadd);

pub fn hoist_offsets(f: &mut Function, _: &Environment, permit: Permit) -> bool {
    let (cfg, loops) = Loops::with_preheaders(f);
    let (homes, uses) = (f.homes(), f.use_counts());
    let mut changed = false;
    let mut made = rustc_hash::FxHashMap::default();
    for (block, inst) in f.insts().collect::<Vec<_>>() {
        let Some(id) = loops.innermost(block) else { continue };
        let (sum, offset) = f.split_offset(inst);
        let (Op::Binary(op @ (BinOp::Iadd | BinOp::Isub)), 1) = (f[sum].op, uses[sum]) else { continue };
        let invariant = |value: Value| !f[value].op.is_leaf() && !loops.contains(id, homes[value]);
        let preheader = loops.entry(&cfg, id).from;
        let Some(side) = f[sum].args.iter().position(|&arg| invariant(arg)) else { continue };
        if sum == inst
            || !loops.contains(id, homes[sum])
            || cfg.weight(block) < 2.0 * cfg.weight(preheader)
            || !permit.fire()
        {
            continue;
        }
        let (fixed, source) = (f[sum].args[side], f[inst].source);
        let offset = f.constant(if op == BinOp::Isub && side == 1 { offset.wrapping_neg() } else { offset });
        f[sum].args[side] = *made
            .entry((preheader, fixed, offset))
            .or_insert_with(|| f.append(preheader, ADD, &[fixed, offset], source));
        f.replace(inst, sum);
        changed = true;
    }
    changed
}

pub fn rebase_offsets(f: &mut Function, _: &Environment, permit: Permit) -> bool {
    let cfg = Cfg::new(f);
    let homes = f.homes();
    // For a parameter that is stepped by a constant: the stepped value, and the constant.
    let mut stepped = SecondaryMap::<Value, Option<(Value, i32)>>::new();
    for (from, data) in f.blocks.iter() {
        for edge in data.exit.edges.iter().filter(|edge| edge.to <= from) {
            for (&arg, &param) in edge.args.iter().zip(&f[edge.to].params).filter(|pair| pair.0 != pair.1) {
                let (base, step) = f.split_offset(arg);
                stepped[param] = stepped[param].or((base == param).then_some((arg, step)));
            }
        }
    }
    let mut defined = SecondaryMap::<Value, bool>::new();
    let mut changed = false;
    for block in f.blocks.keys() {
        let successor = |defined: &SecondaryMap<Value, bool>, value: Value| {
            stepped[value].filter(|&(next, _)| defined[next] && cfg.dominates(homes[next], block))
        };
        // An old value can be had back for a cycle, which pays where that is rarer than the step.
        let mut restore = |f: &mut Function, (next, step): (Value, i32), old: &mut Value, into: Block| {
            if cfg.weight(block) < 0.9 * cfg.weight(homes[next]) && permit.fire() {
                let back = f.constant(step.wrapping_neg());
                *old = f.append(into, ADD, &[next, back], f[next].source);
                changed = true;
            }
        };
        for inst in std::mem::take(&mut f[block].insts) {
            let mut args = f[inst].args.clone();
            for index in 0..args.len() {
                let Some((next, step)) = successor(&defined, args[index]) else { continue };
                let (base, offset) = f.split_offset(inst);
                if index > 0 || base == inst && f[inst].op.offset().is_none() {
                    restore(f, (next, step), &mut args[index], block);
                } else if permit.fire() {
                    args[0] = next;
                    f[inst].op = f[inst].op.displaced(step.wrapping_neg());
                    if base != inst {
                        args[1] = f.constant(offset.wrapping_sub(step));
                    }
                }
            }
            f[inst].args = args;
            f[block].insts.push(inst);
            defined[inst] = true;
        }
        let mut exit = std::mem::take(&mut f[block].exit);
        for old in exit.uses_mut() {
            successor(&defined, *old).into_iter().for_each(|next| restore(f, next, old, block));
        }
        f[block].exit = exit;
    }
    changed
}

//! `loop-strings`: a loop that only fills or copies consecutive words becomes SETS or MOVS.
//!
//! Both go upward one word at a time, as the loop does, so overlapping copies, faults and writes to the memory card
//! come out the same.

use rustc_hash::FxHashMap;
use v32_emu::isa::BinOp;

use crate::Permit;
use crate::analysis::{Environment, Induction, Ranges, Sum};
use crate::ir::{Block, Function, Loops, Op, Value};

/// Fewer words are better moved one by one.
const MIN_WORDS: i32 = 6;

/// What one round of the loop does.
struct Transfer {
    op: Op,
    words: i32,
    /// The value or address for SR.
    source: Sum,
    destination: Sum,
}

pub fn use_strings(f: &mut Function, _: &Environment, permit: Permit) -> bool {
    let (cfg, loops) = Loops::with_preheaders(f);
    if loops.all.values().all(|data| data.blocks.len() > 1) {
        return false;
    }
    let (mut ranges, homes, uses) = (Ranges::new(f, &cfg), f.homes(), f.use_counts());
    let mut changed = false;
    for (id, data) in loops.all.iter().filter(|(_, data)| data.blocks.len() == 1) {
        let (block, entry) = (data.header, loops.entry(&cfg, id));
        let induction = Induction::new(f, &cfg, &loops, id, &homes);
        let Some((test, transfer)) = induction.test.as_ref().zip(transfer(f, block, &induction, |v| homes[v] != block))
        else {
            continue;
        };
        let mut inside = FxHashMap::<Value, u32>::default();
        f.uses_in(block).for_each(|value| *inside.entry(value).or_default() += 1);
        let escapes = f[block].defs().any(|value| uses[value] > inside.get(&value).copied().unwrap_or(0));
        if escapes || f[test.exit].args.iter().any(|&arg| homes[arg] == block) {
            continue;
        }
        let (source, known) = (f[block].exit.source, f[entry.from].insts.len());
        let count = test.passes(f, &ranges, entry.from).filter(|passes| passes.finite.is_none()).map(|passes| {
            let args =
                [passes.count.plus(1, &Sum::constant(1)).emit(f, entry.from, source), f.constant(transfer.words)];
            f.append(entry.from, Op::Binary(BinOp::Imul), &args, source)
        });
        f[entry.from].insts[known..].iter().for_each(|&inst| ranges.refresh(f, inst, entry.from));
        let positive =
            |&count: &Value| Some(ranges.at(f, count, entry.from)).is_some_and(|c| c.lo >= 1 && c.hi >= MIN_WORDS);
        let Some(count) = count.filter(positive).filter(|_| permit.fire()) else {
            f[entry.from].insts.truncate(known);
            continue;
        };
        let [from, to] = [&transfer.source, &transfer.destination].map(|sum| sum.emit(f, entry.from, source));
        f.append(entry.from, transfer.op, &[count, from, to], source);
        (f[entry].to, f[entry].args) = (f[test.exit].to, f[test.exit].args.clone());
        changed = true;
    }
    changed
}

fn transfer(f: &Function, block: Block, induction: &Induction, invariant: impl Fn(Value) -> bool) -> Option<Transfer> {
    let is_plain = |inst: Value| matches!(f[inst].op, Op::Binary(op) if !op.can_fault());
    let accesses: Vec<Value> = f[block].insts.iter().copied().filter(|&inst| !is_plain(inst)).collect();
    // The first address of an access that moves on by `words` in each round.
    let start = |access: Value, words: i32| {
        let affine =
            induction.affine.get(f[access].args.first()?).filter(|affine| affine.step.as_constant() == Some(words))?;
        Some(affine.start.plus(1, &Sum::constant(f[access].op.offset().filter(|_| !f[access].op.is_volatile())?)))
    };
    // The first address of accesses that, in order, cover all the words of a round.
    let run = |accesses: &[Value]| {
        let first = start(*accesses.first()?, accesses.len() as i32)?;
        let follows = |(index, &access): (usize, &Value)| {
            start(access, accesses.len() as i32) == Some(first.plus(1, &Sum::constant(index as i32)))
        };
        accesses.iter().enumerate().all(follows).then_some(first)
    };
    let stored = |store: Value| matches!(f[store].op, Op::Store { .. }).then(|| f[store].args[1]);
    if let Some(value) = stored(*accesses.first()?) {
        let fills = invariant(value) && accesses.iter().all(|&store| stored(store) == Some(value));
        let destination = run(&accesses).filter(|_| fills)?;
        return Some(Transfer { op: Op::Sets, words: accesses.len() as i32, source: Sum::of(f, value), destination });
    }
    let copies = |pair: &[Value]| {
        matches!(f[pair[0]].op, Op::Load { .. }) && pair.get(1).and_then(|&s| stored(s)) == Some(pair[0])
    };
    accesses.chunks(2).all(copies).then_some(())?;
    let [loads, stores]: [Vec<Value>; 2] =
        [0, 1].map(|first| accesses.iter().copied().skip(first).step_by(2).collect());
    Some(Transfer { op: Op::Movs, words: loads.len() as i32, source: run(&loads)?, destination: run(&stores)? })
}

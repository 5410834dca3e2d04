//! Runs a loop on the constants that go into it, to learn whether it ends and what would be left of it unrolled.
//! This covers counters, but also a divisor that shrinks to zero or a pointer that walks a string in ROM.

use rustc_hash::FxHashMap;
use v32_emu::isa::BinOp;

use crate::analysis::Environment;
use crate::ir::{Block, Cfg, Function, Loop, Loops, Op, Value};

/// A leaf plus an offset; a constant has it in the offset.
type Known = (Op, i32);

const ZERO: Op = Op::Const(0);

pub struct Rehearsal {
    pub rounds: u32,
    /// The words of all rounds together, and the cycles saved in a whole play.
    pub words: u32,
    pub saved: f64,
}

fn leaf(op: Op) -> Option<Known> {
    match op {
        Op::Const(bits) => Some((ZERO, bits as i32)),
        Op::Symbol(_) | Op::Frame(_) => Some((op, 0)),
        _ => None,
    }
}

fn evaluate(f: &Function, env: &Environment, inst: Value, of: impl Fn(Value) -> Option<Known>) -> Option<Known> {
    let operand = |index: usize| of(f[inst].args[index]);
    let number = |index: usize| operand(index).filter(|known| known.0 == ZERO).map(|known| known.1 as u32);
    match f[inst].op {
        Op::Binary(BinOp::Iadd) => match (operand(0)?, operand(1)?) {
            ((base, a), (ZERO, b)) | ((ZERO, a), (base, b)) => Some((base, a.wrapping_add(b))),
            _ => None,
        },
        Op::Binary(op) => leaf(Op::Const(op.fold(number(0)?, number(1)?)?)),
        Op::Unary(op) => leaf(Op::Const(op.fold(number(0)?)?)),
        Op::Load { offset, volatile: false } => {
            let (base, start) = operand(0)?;
            leaf(env.rom.word(base, start.wrapping_add(offset))?)
        }
        _ => None,
    }
}

/// `None` unless the loop, which must be innermost, ends within `limit` rounds.
pub fn rehearse(f: &Function, env: &Environment, cfg: &Cfg, loops: &Loops, id: Loop, limit: u32) -> Option<Rehearsal> {
    let data = &loops.all[id];
    let mut known = FxHashMap::<Value, Option<Known>>::default();
    let of = |known: &FxHashMap<Value, Option<Known>>, value: Value| {
        known.get(&value).copied().unwrap_or_else(|| {
            let (base, offset) = f.split_offset(value);
            leaf(f[base].op).map(|(op, start)| (op, start.wrapping_add(offset)))
        })
    };
    // What the parameters of each block that has been reached, and not yet run, are known to be.
    let mut arriving = FxHashMap::<Block, Vec<Option<Known>>>::default();
    arriving.insert(data.header, f[loops.entry(cfg, id)].args.iter().map(|&arg| of(&known, arg)).collect());
    let mut found = Rehearsal { rounds: 0, words: 0, saved: 0.0 };
    while arriving.contains_key(&data.header) {
        found.rounds += 1;
        let mut decides = false;
        for &block in &data.blocks {
            let Some(params) = arriving.remove(&block) else { continue };
            known.extend(f[block].params.iter().copied().zip(params));
            let mut folded = 0;
            for &inst in &f[block].insts {
                let value = evaluate(f, env, inst, |arg| of(&known, arg));
                known.insert(inst, value);
                folded += u32::from(value.is_some());
                found.words += if value.is_some() { 0 } else { f.inst_words(inst) };
            }
            let exit = &f[block].exit;
            let cond = exit.condition().and_then(|cond| of(&known, cond)).filter(|cond| cond.0 == ZERO);
            decides |= cond.is_some();
            found.words += if cond.is_some() { 0 } else { exit.edges.len() as u32 };
            found.saved += cfg.weight(block) * f64::from(folded + u32::from(cond.is_some()));
            for (index, edge) in exit.edges.iter().enumerate().filter(|(_, edge)| loops.contains(id, edge.to)) {
                if cond.is_none_or(|cond| (cond.1 == 0) == (index == 1)) {
                    let args = || edge.args.iter().map(|&arg| of(&known, arg));
                    let params = arriving.entry(edge.to).or_insert_with(|| args().collect());
                    params
                        .iter_mut()
                        .zip(args())
                        .filter(|(param, arg)| *param != arg)
                        .for_each(|(param, _)| *param = None);
                }
            }
        }
        if found.rounds > limit || !decides || arriving.keys().any(|&block| block != data.header) {
            return None;
        }
    }
    Some(Rehearsal { saved: found.saved / f64::from(found.rounds), ..found })
}

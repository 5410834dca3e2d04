//! `found-rules`: applies the rules that the superoptimizer found, each of which saves a copy.
//!
//! ```text
//! mov R0, R1
//! and R0, 0xFFC00000      ->    lea R0, [R1+0x00800000]
//! iadd R0, 0x00800000           and R0, 0xFFC00000
//! ```

use std::mem;

use cranelift_entity::SecondaryMap;

use crate::Permit;
use crate::analysis::Environment;
use crate::ir::{Block, Function, Op, Source, Value};
use crate::rules::{FOUND, Graph, Shape, Term};

struct Counted<'a> {
    f: &'a Function,
    uses: &'a SecondaryMap<Value, u32>,
}

impl Graph for Counted<'_> {
    type Node = Value;

    fn shape(&self, value: Value) -> Shape<Value> {
        self.f.shape(value)
    }

    fn range(&self, value: Value) -> (i32, i32) {
        self.f.as_const(value).map_or((i32::MIN, i32::MAX), |word| (word, word))
    }

    fn used_once(&self, value: Value) -> bool {
        self.uses[value] <= 1
    }
}

pub fn apply_found(f: &mut Function, _: &Environment, permit: Permit) -> bool {
    let mut uses = f.use_counts();
    let mut changed = false;
    for block in f.blocks.keys() {
        for inst in mem::take(&mut f[block].insts) {
            f.resolve_args(inst);
            match FOUND.value(&Counted { f, uses: &uses }, f.shape(inst)).filter(|_| permit.fire()) {
                Some(term) => {
                    let value = append(f, block, term, f[inst].source);
                    (uses[value], changed) = (uses[value] + uses[inst], true);
                    f.replace(inst, value);
                }
                None => f[block].insts.push(inst),
            }
        }
        f.resolve_exit(block);
        let better = f[block].exit.condition().and_then(|cond| FOUND.condition(&Counted { f, uses: &uses }, cond));
        if let Some((term, negated)) = better.filter(|_| permit.fire()) {
            f[block].exit.args[0] = append(f, block, term, f[block].exit.source);
            f[block].exit.edges.swap(0, negated.into());
            changed = true;
        }
    }
    changed
}

fn append(f: &mut Function, block: Block, term: Term<Value>, source: Source) -> Value {
    let (op, operands) = match term {
        Term::Node(value) => return value,
        Term::Const(bits) => return f.leaf(Op::Const(bits)),
        Term::Unary(op, a) => (Op::Unary(op), vec![*a]),
        Term::Binary(op, a, b) => (Op::Binary(op), vec![*a, *b]),
    };
    let args: Vec<Value> = operands.into_iter().map(|operand| append(f, block, operand, source)).collect();
    f.append(block, op, &args, source)
}

//! What a valid function is, between passes:
//!
//! - every block but the entry has an edge from an earlier block, and the entry has none at all;
//! - every value is defined once, and its definition dominates its uses;
//! - instructions, exits and edges have as many arguments as they take, and those are words;
//! - results follow their call directly;
//! - no variables or aliases are left, and weights are finite and not negative.

use cranelift_entity::SecondaryMap;

use super::{Block, Cfg, ExitKind, Function, Op, Value};

macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}

/// Returns the first rule that the function breaks.
pub fn verify(f: &Function) -> Result<(), String> {
    let mut reached = SecondaryMap::<Block, bool>::new();
    let mut homes = SecondaryMap::<Value, Option<(Block, usize)>>::new();
    ensure!(f[Function::ENTRY].params.len() == f.params.len(), "the entry does not match the parameters");
    for (block, data) in f.blocks.iter() {
        ensure!(reached[block] || block == Function::ENTRY, "no earlier block leads to {block}");
        for edge in &data.exit.edges {
            ensure!(f.blocks.is_valid(edge.to) && edge.to != Function::ENTRY, "{block} leads to {}", edge.to);
            ensure!(edge.args.len() == f[edge.to].params.len(), "{block} passes {} the wrong arguments", edge.to);
            ensure!(edge.weight.is_finite() && edge.weight >= 0.0, "an edge of {block} weighs {}", edge.weight);
            reached[edge.to] = true;
        }
        for (index, value) in data.defs().enumerate() {
            ensure!(homes[value].replace((block, index)).is_none(), "{value} is defined twice");
            ensure!((f[value].op == Op::Param) == (index < data.params.len()), "{value} is out of place");
        }
    }
    let cfg = Cfg::new(f);
    let available = |value: Value, block: Block, index: usize| {
        let defined = |(home, at)| if home == block { at < index } else { cfg.dominates(home, block) };
        f[value].op.is_leaf() || homes[value].is_some_and(defined)
    };
    for (block, data) in f.blocks.iter() {
        let mut call = None;
        for (index, inst) in data.defs().enumerate().skip(data.params.len()) {
            let node = &f[inst];
            ensure!(arity(node.op) == Some(node.args.len()), "{inst} is malformed");
            if let Op::Result(_) = node.op {
                ensure!(call == Some(node.args[0]), "{inst} does not follow its call");
                continue;
            }
            call = matches!(node.op, Op::Call(..) | Op::Cmps).then_some(inst);
            for &arg in &node.args {
                ensure!(f[arg].op.has_value() && available(arg, block, index), "{inst} cannot use {arg}");
            }
        }
        let exit = &data.exit;
        let shape = match exit.kind {
            ExitKind::Jump => (0, 1),
            ExitKind::Branch => (1, 2),
            ExitKind::Table => (1, exit.edges.len().max(1)),
            ExitKind::Return => (f.results.len(), 0),
            ExitKind::Halt | ExitKind::Unreachable => (0, 0),
        };
        ensure!((exit.args.len(), exit.edges.len()) == shape, "the exit of {block} is malformed");
        for arg in exit.uses() {
            ensure!(f[arg].op.has_value() && available(arg, block, usize::MAX), "the exit of {block} cannot use {arg}");
        }
    }
    Ok(())
}

/// The number of arguments, for an operation that may stand in a block.
fn arity(op: Op) -> Option<usize> {
    match op {
        Op::In(_) | Op::Wait => Some(0),
        Op::Unary(_) | Op::Load { .. } | Op::Out(_) | Op::Result(_) => Some(1),
        Op::Binary(_) | Op::Store { .. } => Some(2),
        Op::Movs | Op::Sets | Op::Cmps => Some(3),
        Op::Call(_, places) => Some(places.len()),
        _ => None,
    }
}

//! The text form of a function, which [`parse`](super::parse) reads back.
//!
//! ```text
//! function _clamp ( R1 arg1 ) -> ( R0 ) *1
//! slot s0 4
//! b0 ( v0 v1 )
//!   v2 = ilt v0 10
//!   branch v2 -> b1 ( v0 ) *0.5 -> b1 ( v1 ) *0.5
//! b1 ( v3 )
//!   return v3
//! ```
//!
//! Values are numbered in order of definition, so equal functions print alike. `*` introduces a weight.

use std::fmt::{self, Display, Formatter};

use cranelift_entity::SecondaryMap;

use super::{Callee, ExitKind, Function, Op, Places, Value};
use crate::Place;

pub(super) const EXIT_NAMES: [(ExitKind, &str); 6] = [
    (ExitKind::Jump, "jump"),
    (ExitKind::Branch, "branch"),
    (ExitKind::Table, "table"),
    (ExitKind::Return, "return"),
    (ExitKind::Halt, "halt"),
    (ExitKind::Unreachable, "unreachable"),
];

impl Display for Place {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Place::Reg(reg) => write!(out, "{reg}"),
            Place::Stack(word) => write!(out, "arg{word}"),
        }
    }
}

impl Display for Places {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str("(")?;
        self.iter().try_for_each(|place| write!(out, " {place}"))?;
        out.write_str(" )")
    }
}

impl Display for Op {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if self.is_volatile() {
            out.write_str("volatile ")?;
        }
        match *self {
            Op::Const(bits) => write!(out, "{}", bits as i32),
            Op::Undef => out.write_str("undef"),
            Op::Symbol(label) => write!(out, "{label}"),
            Op::Frame(slot) => write!(out, "{slot}"),
            Op::Cases(block) => write!(out, "cases({block})"),
            Op::Param => out.write_str("param"),
            Op::Unary(op) => out.write_str(op.mnemonic()),
            Op::Binary(op) => out.write_str(op.mnemonic()),
            Op::Load { offset, .. } => write!(out, "load {offset:+}"),
            Op::Store { offset, .. } => write!(out, "store {offset:+}"),
            Op::In(port) => write!(out, "in {}", port.0),
            Op::Out(port) => write!(out, "out {}", port.0),
            Op::Wait => out.write_str("wait"),
            Op::Movs => out.write_str("movs"),
            Op::Sets => out.write_str("sets"),
            Op::Cmps => out.write_str("cmps"),
            Op::Call(Callee::Direct(func), places) => write!(out, "call {func} {places}"),
            Op::Call(Callee::Indirect(reg), places) => write!(out, "call {reg} {places}"),
            Op::Result(place) => write!(out, "result {place}"),
            Op::Get(var) => write!(out, "get {var}"),
            Op::Set(var) => write!(out, "set {var}"),
            Op::Alias => out.write_str("alias"),
        }
    }
}

impl Display for Function {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut numbers = SecondaryMap::<Value, usize>::new();
        self.blocks.values().flat_map(|data| data.defs()).enumerate().for_each(|(n, value)| numbers[value] = n);
        let list = |values: &[Value]| -> String {
            let text = |&value: &Value| match self[value].op {
                op if op.is_leaf() => format!(" {op}"),
                _ => format!(" v{}", numbers[value]),
            };
            values.iter().map(text).collect()
        };
        writeln!(out, "function {} {} -> {} *{}", self.name, self.params, self.results, self.weight as f32)?;
        self.slots.iter().try_for_each(|(slot, words)| writeln!(out, "slot {slot} {words}"))?;
        for (block, data) in self.blocks.iter() {
            writeln!(out, "{block} ({} )", list(&data.params))?;
            for &inst in &data.insts {
                writeln!(out, "  v{} = {}{}", numbers[inst], self[inst].op, list(&self[inst].args))?;
            }
            let (_, name) = EXIT_NAMES.iter().find(|(kind, _)| *kind == data.exit.kind).expect("each kind is named");
            write!(out, "  {name}{}", list(&data.exit.args))?;
            for edge in &data.exit.edges {
                write!(out, " -> {} ({} ) *{}", edge.to, list(&edge.args), edge.weight as f32)?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

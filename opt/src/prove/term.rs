//! Terms over 32-bit words, shared so that equal terms are one term. A truth value is the word 0 or 1.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::{fmt, ops};

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use v32_emu::isa::{BinOp, UnOp};

use super::polynomial::Ring;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Id(u32);
entity_impl!(Id, "t");

/// A primitive, with its meaning in SMT-LIB except that shift counts are taken modulo 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    And,
    Or,
    Xor,
    Add,
    Sub,
    Mul,
    Div,
    Shl,
    Shr,
    Eq,
    Less,
    Below,
}

impl Op {
    fn eval(self, a: u32, b: u32) -> u32 {
        let (i, j) = (a as i32, b as i32);
        match self {
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            Op::Add => a.wrapping_add(b),
            Op::Sub => a.wrapping_sub(b),
            Op::Mul => a.wrapping_mul(b),
            Op::Div if b == 0 => (if i < 0 { 1 } else { -1i32 }) as u32,
            Op::Div => i.wrapping_div(j) as u32,
            Op::Shl => a.wrapping_shl(b),
            Op::Shr => a.wrapping_shr(b),
            Op::Eq => (a == b).into(),
            Op::Less => (i < j).into(),
            Op::Below => (a < b).into(),
        }
    }

    fn commutes(self) -> bool {
        matches!(self, Op::And | Op::Or | Op::Xor | Op::Add | Op::Mul | Op::Eq)
    }
}

/// A function of which a proof knows only that equal operands give equal results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Function {
    Unary(UnOp),
    Binary(BinOp),
    /// The word at an address before anything is stored.
    Memory,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Const(u32),
    /// An index into the names.
    Var(usize),
    Op(Op, Id, Id),
    /// The second if the first is not zero, else the third.
    Select(Id, Id, Id),
    /// A function of one operand ignores the second.
    Apply(Function, Id, Id),
}

/// Values for the variables and for memory. Those left out are 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assignment {
    pub variables: BTreeMap<String, u32>,
    pub memory: BTreeMap<u32, u32>,
}

impl Assignment {
    pub fn variable(&self, name: &str) -> u32 {
        self.variables.get(name).copied().unwrap_or(0)
    }
}

impl fmt::Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let variables = self.variables.iter().map(|(name, value)| format!("{name} = {value:#X}"));
        let memory = self.memory.iter().map(|(address, value)| format!("[{address:#X}] = {value:#X}"));
        let values: Vec<String> = variables.chain(memory).collect();
        f.write_str(&if values.is_empty() { "any input".into() } else { values.join(", ") })
    }
}

/// The table that owns terms. An operand always comes before its users.
pub struct Terms(RefCell<Table>);

#[derive(Default)]
struct Table {
    nodes: PrimaryMap<Id, Node>,
    ids: FxHashMap<Node, Id>,
    names: Vec<String>,
    ring: Option<Ring>,
}

impl Terms {
    /// A table in which terms that are equal as polynomials are one term. No SAT solver can multiply out a product.
    pub fn normalising() -> Terms {
        Terms(RefCell::new(Table { ring: Some(Ring::default()), ..Table::default() }))
    }

    /// A table that does no algebra, for a second solver to check.
    pub fn plain() -> Terms {
        Terms(RefCell::default())
    }

    pub fn constant(&self, bits: u32) -> Word<'_> {
        self.word(Node::Const(bits))
    }

    /// The variable with this name, made on first use.
    pub fn variable(&self, name: &str) -> Word<'_> {
        let names = &mut self.0.borrow_mut();
        let index = names.names.iter().position(|known| known == name).unwrap_or_else(|| {
            names.names.push(name.to_owned());
            names.names.len() - 1
        });
        Word { terms: self, id: names.intern(Node::Var(index)) }
    }

    pub(super) fn name(&self, variable: usize) -> String {
        self.0.borrow().names[variable].clone()
    }

    fn word(&self, node: Node) -> Word<'_> {
        Word { terms: self, id: self.0.borrow_mut().simplified(node) }
    }
}

impl Table {
    fn intern(&mut self, node: Node) -> Id {
        *self.ids.entry(node).or_insert_with(|| self.nodes.push(node))
    }

    fn simplified(&mut self, node: Node) -> Id {
        match node {
            Node::Op(op, a, b) => match (self.nodes[a], self.nodes[b]) {
                (Node::Const(a), Node::Const(b)) => self.intern(Node::Const(op.eval(a, b))),
                _ if op == Op::Eq && a == b => self.intern(Node::Const(1)),
                _ if op.commutes() => self.operation(op, a.min(b), a.max(b)),
                _ => self.operation(op, a, b),
            },
            Node::Select(_, a, b) if a == b => a,
            Node::Select(test, a, b) if let Node::Const(test) = self.nodes[test] => [a, b][usize::from(test == 0)],
            _ => self.intern(node),
        }
    }

    fn operation(&mut self, op: Op, a: Id, b: Id) -> Id {
        let Some(mut ring) = self.ring.take() else { return self.intern(Node::Op(op, a, b)) };
        let id = match ring.polynomial(&self.nodes, op, a, b) {
            None => self.intern(Node::Op(op, a, b)),
            Some(sum) if let Some(bits) = sum.as_constant() => self.intern(Node::Const(bits)),
            Some(sum) => ring.term(sum, || self.intern(Node::Op(op, a, b))),
        };
        self.ring = Some(ring);
        id
    }
}

/// A term, with the arithmetic of `u32` that wraps.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub(super) terms: &'a Terms,
    pub(super) id: Id,
}

/// A term or a number, as an operand.
pub trait IntoWord<'a>: Copy {
    fn into_word(self, terms: &'a Terms) -> Word<'a>;
}

impl<'a> IntoWord<'a> for Word<'a> {
    fn into_word(self, _: &'a Terms) -> Word<'a> {
        self
    }
}

impl<'a> IntoWord<'a> for u32 {
    fn into_word(self, terms: &'a Terms) -> Word<'a> {
        terms.constant(self)
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident,)*) => {$(
        impl<'a, T: IntoWord<'a>> ops::$trait<T> for Word<'a> {
            type Output = Word<'a>;
            fn $method(self, other: T) -> Word<'a> {
                self.op(Op::$op, other)
            }
        }
    )*};
}

// Division is signed and the right shift is logical, as on the console.
operators! {
    BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor, Add add Add, Sub sub Sub, Mul mul Mul,
    Div div Div, Shl shl Shl, Shr shr Shr,
}

impl<'a> ops::Neg for Word<'a> {
    type Output = Word<'a>;
    fn neg(self) -> Word<'a> {
        self.constant(0) - self
    }
}

impl<'a> Word<'a> {
    fn op(self, op: Op, other: impl IntoWord<'a>) -> Word<'a> {
        self.terms.word(Node::Op(op, self.id, other.into_word(self.terms).id))
    }

    /// A constant in the same table.
    pub fn constant(self, bits: u32) -> Word<'a> {
        self.terms.constant(bits)
    }

    pub fn as_constant(self) -> Option<u32> {
        match self.terms.0.borrow().nodes[self.id] {
            Node::Const(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn equals(self, other: impl IntoWord<'a>) -> Word<'a> {
        self.op(Op::Eq, other)
    }

    pub fn is_zero(self) -> Word<'a> {
        self.equals(0)
    }

    pub fn is_nonzero(self) -> Word<'a> {
        self.is_zero().is_zero()
    }

    /// The signed comparison.
    pub fn less(self, other: impl IntoWord<'a>) -> Word<'a> {
        self.op(Op::Less, other)
    }

    /// The unsigned comparison.
    pub fn below(self, other: impl IntoWord<'a>) -> Word<'a> {
        self.op(Op::Below, other)
    }

    /// `then` if this word is not zero, else `otherwise`.
    pub fn select(self, then: impl IntoWord<'a>, otherwise: impl IntoWord<'a>) -> Word<'a> {
        self.terms.word(Node::Select(self.id, then.into_word(self.terms).id, otherwise.into_word(self.terms).id))
    }

    pub fn implies(self, consequence: Word<'a>) -> Word<'a> {
        self.select(consequence, 1)
    }

    pub fn apply(self, function: Function, second: impl IntoWord<'a>) -> Word<'a> {
        self.terms.word(Node::Apply(function, self.id, second.into_word(self.terms).id))
    }

    /// The term and all that it depends on, operands first.
    pub(super) fn cone(self) -> Vec<(Id, Node)> {
        let nodes = &self.terms.0.borrow().nodes;
        let mut needed = vec![false; self.id.index() + 1];
        needed[self.id.index()] = true;
        let mut cone = Vec::new();
        for id in (0..needed.len()).rev().map(Id::new) {
            if needed[id.index()] {
                let operands = match nodes[id] {
                    Node::Const(_) | Node::Var(_) => [id; 3],
                    Node::Op(_, a, b) | Node::Apply(_, a, b) => [a, b, b],
                    Node::Select(test, a, b) => [test, a, b],
                };
                operands.into_iter().for_each(|operand| needed[operand.index()] = true);
                cone.push((id, nodes[id]));
            }
        }
        cone.reverse();
        cone
    }

    /// The names of the variables that the term depends on.
    pub(super) fn variables(self) -> Vec<String> {
        let name = |(_, node)| if let Node::Var(index) = node { Some(self.terms.name(index)) } else { None };
        self.cone().into_iter().filter_map(name).collect()
    }

    /// The value, with the emulator's operations for the unknown functions.
    pub fn eval(self, assignment: &Assignment) -> u32 {
        let mut values = vec![0; self.id.index() + 1];
        for (id, node) in self.cone() {
            let value = |id: Id| values[id.index()];
            values[id.index()] = match node {
                Node::Const(bits) => bits,
                Node::Var(index) => assignment.variable(&self.terms.name(index)),
                Node::Op(op, a, b) => op.eval(value(a), value(b)),
                Node::Select(test, a, b) => value(if value(test) != 0 { a } else { b }),
                Node::Apply(Function::Unary(op), a, _) => op.eval(value(a)).unwrap_or(0),
                Node::Apply(Function::Binary(op), a, b) => op.eval(value(a), value(b)).unwrap_or(0),
                Node::Apply(Function::Memory, a, _) => assignment.memory.get(&value(a)).copied().unwrap_or(0),
            };
        }
        values[self.id.index()]
    }
}

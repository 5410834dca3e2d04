//! A rule as data: a pattern, its replacement and the side conditions, all in one small expression language.

use std::fmt;

use v32_emu::isa::{BinOp, UnOp};

/// The most names that one rule may use.
pub const MAX_SLOTS: usize = 8;

/// A name in a rule, numbered in order of appearance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(pub(super) u8);

impl Slot {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Something that the graph knows about a node before the program runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    /// A signed lower bound.
    Lo,
    /// A signed upper bound.
    Hi,
    /// 1 if the node has one user. This bears on cost, never on truth.
    Once,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Literal(u32),
    /// Any node.
    Value(Slot),
    /// Any constant.
    Constant(Slot),
    /// In a pattern, `t@(...)`: the inner pattern, with a name for its node.
    Named(Slot, Box<Expr>),
    /// Outside a pattern, `lo(x)`, `hi(x)` or `once(x)`.
    Fact(Fact, Slot),
    Unary(UnOp, Box<Expr>),
    Binary(BinOp, Box<Expr>, Box<Expr>),
}

impl Expr {
    /// Whether the value is known while optimizing.
    pub fn is_static(&self) -> bool {
        match self {
            Expr::Literal(_) | Expr::Constant(_) | Expr::Fact(..) => true,
            Expr::Value(_) | Expr::Named(..) => false,
            Expr::Unary(_, a) => a.is_static(),
            Expr::Binary(_, a, b) => a.is_static() && b.is_static(),
        }
    }

    /// The expression without a name on its root.
    pub fn unnamed(&self) -> &Expr {
        match self {
            Expr::Named(_, inner) => inner.unnamed(),
            _ => self,
        }
    }

    /// The operations left to run once the static parts are folded.
    pub fn operations(&self) -> usize {
        match self {
            Expr::Named(_, inner) => inner.operations(),
            Expr::Unary(_, a) if !self.is_static() => 1 + a.operations(),
            Expr::Binary(_, a, b) if !self.is_static() => 1 + a.operations() + b.operations(),
            _ => 0,
        }
    }

    /// The pattern in every order of operands that means the same. Constants stay where they are written,
    /// since the graph keeps them on the right.
    pub(super) fn orders(&self) -> Vec<Expr> {
        match self {
            Expr::Named(slot, inner) => inner.orders().into_iter().map(|e| Expr::Named(*slot, e.into())).collect(),
            Expr::Unary(op, a) => a.orders().into_iter().map(|a| Expr::Unary(*op, a.into())).collect(),
            Expr::Binary(op, a, b) => {
                let swapped = op.swapped().filter(|_| !a.is_static() && !b.is_static() && a != b);
                let mut orders = Vec::new();
                for a in a.orders() {
                    for b in b.orders() {
                        orders.push(Expr::Binary(*op, a.clone().into(), b.clone().into()));
                        orders.extend(swapped.map(|op| Expr::Binary(op, b.into(), a.clone().into())));
                    }
                }
                orders
            }
            _ => vec![self.clone()],
        }
    }
}

/// How much of a value a rule must keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// All 32 bits.
    Value,
    /// Whether it is zero, which is all that JT and JF see.
    Test,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub usage: Usage,
    pub pattern: Expr,
    pub replacement: Expr,
    /// Static expressions that must all be non-zero.
    pub conditions: Vec<Expr>,
    /// The name of each slot.
    pub names: Vec<String>,
    /// The line of the table, counted from 1.
    pub line: usize,
    /// That line, with one alternative chosen from its braces.
    pub text: String,
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

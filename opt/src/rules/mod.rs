//! The one table of algebraic rewrites, shared by the peepholes and the SSA optimizer.

use v32_emu::isa::{BinOp, UnOp};

/// How a node of an expression graph is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape<N> {
    Const(u32),
    Unary(UnOp, N),
    Binary(BinOp, N, N),
    Opaque,
}

/// An expression graph that rules can be matched against. Equal nodes hold equal words.
pub trait Graph {
    type Node: Copy + Eq;

    fn shape(&self, node: Self::Node) -> Shape<Self::Node>;

    /// Signed bounds on the node's value, both included.
    fn range(&self, node: Self::Node) -> (i32, i32);

    /// Whether the node has one user, so that rewriting that user removes it.
    fn used_once(&self, node: Self::Node) -> bool;
}

/// What a rule puts in place of the expression that it matched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term<N> {
    Node(N),
    Const(u32),
    Unary(UnOp, Box<Term<N>>),
    Binary(BinOp, Box<Term<N>>, Box<Term<N>>),
}

/// A better way to compute `root`, if there is one.
pub fn rewrite<G: Graph>(graph: &G, root: Shape<G::Node>) -> Option<Term<G::Node>> {
    let constant = |node| match graph.shape(node) {
        Shape::Const(bits) => Some(bits),
        _ => None,
    };
    match root {
        Shape::Unary(op, a) => op.fold(constant(a)?).map(Term::Const),
        Shape::Binary(op, a, b) => op.fold(constant(a)?, constant(b)?).map(Term::Const),
        Shape::Const(_) | Shape::Opaque => None,
    }
}

/// A better value for JT or JF to test in place of `node`, and whether the test must then be reversed.
pub fn rewrite_condition<G: Graph>(graph: &G, node: G::Node) -> Option<(Term<G::Node>, bool)> {
    match graph.shape(node) {
        Shape::Unary(UnOp::Cib, a) => Some((Term::Node(a), false)),
        Shape::Unary(UnOp::Bnot, a) => Some((Term::Node(a), true)),
        _ => None,
    }
}

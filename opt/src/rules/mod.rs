//! The one table of algebraic rewrites, shared by the peepholes and the SSA optimizer.
//!
//! The rules are text, in `table/`, one to a line. Each is proved by [`crate::prove`] in the tests, for every value
//! of its names and every range that the graph could truthfully report: both sides give the same word, raise the
//! same hardware error and leave the same things to the host. So a rewrite is sound if [`Graph`] tells the truth.

mod matcher;
mod parse;
mod rule;

use std::sync::LazyLock;

use v32_emu::isa::{BinOp, UnOp};

use matcher::Index;
use parse::Reader;
pub use parse::{SyntaxError, spell_binary, spell_unary};
pub use rule::{Expr, Fact, Rule, Slot, Usage};

/// The syntax guide, and the definitions that every table may use.
const PRELUDE: &str = include_str!("table/prelude.rules");

/// The table by topic. Of two rules that match, the earlier wins.
const TOPICS: &[&str] = &[
    include_str!("table/canonical.rules"),
    include_str!("table/arithmetic.rules"),
    include_str!("table/bits.rules"),
    include_str!("table/comparisons.rules"),
    include_str!("table/floats.rules"),
    include_str!("table/tests.rules"),
];

const FOUND_TOPIC: &str = include_str!("table/found.rules");

static GENERAL: LazyLock<Table> = LazyLock::new(|| Table::new(&TOPICS.join("\n")));
/// The rules that the superoptimizer found, which run last.
pub(crate) static FOUND: LazyLock<Table> = LazyLock::new(|| Table::new(FOUND_TOPIC));

/// Rules that are ready to be matched.
pub(crate) struct Table {
    values: Index,
    tests: Index,
}

impl Table {
    fn new(text: &str) -> Table {
        let rules = parse(text).expect("the built-in table parses");
        Table { values: Index::new(&rules, Usage::Value), tests: Index::new(&rules, Usage::Test) }
    }

    pub fn value<G: Graph>(&self, graph: &G, root: Shape<G::Node>) -> Option<Term<G::Node>> {
        self.values.apply(graph, root, None)
    }

    pub fn condition<G: Graph>(&self, graph: &G, node: G::Node) -> Option<(Term<G::Node>, bool)> {
        Some(match self.tests.apply(graph, graph.shape(node), Some(node))? {
            Term::Unary(UnOp::Bnot, term) => (*term, true),
            term => (term, false),
        })
    }
}

/// The text of the optimizer's table.
pub fn source() -> String {
    [&[PRELUDE], TOPICS, &[FOUND_TOPIC]].concat().join("\n")
}

/// The rules of a table, which may use the definitions of the built-in one.
pub fn parse(text: &str) -> Result<Vec<Rule>, SyntaxError> {
    let mut reader = Reader::default();
    reader.read(PRELUDE)?;
    reader.read(text)
}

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
        Shape::Unary(op, a) if let Some(a) = constant(a) => op.fold(a).map(Term::Const),
        Shape::Binary(op, a, b) if let Some((a, b)) = constant(a).zip(constant(b)) => op.fold(a, b).map(Term::Const),
        _ => GENERAL.value(graph, root),
    }
}

/// A better value for JT or JF to test in place of `node`, and whether the test must then be reversed.
pub fn rewrite_condition<G: Graph>(graph: &G, node: G::Node) -> Option<(Term<G::Node>, bool)> {
    GENERAL.condition(graph, node)
}

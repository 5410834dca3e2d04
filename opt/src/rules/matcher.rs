//! Finds the first rule that matches a node.
//!
//! Rules are indexed by their root operation, and each carries the sets of operations that it accepts as the two
//! operands, so nearly all are passed over with two bit tests and no question to the graph.

use smallvec::SmallVec;

use super::rule::{Expr, Fact, MAX_SLOTS, Rule, Slot, Usage};
use super::{Graph, Shape, Term};

/// Opcodes that no operation has, standing for the other two shapes.
const CONSTANT: u8 = 0;
const OPAQUE: u8 = 1;

fn head<N>(shape: &Shape<N>) -> u8 {
    match shape {
        Shape::Const(_) => CONSTANT,
        Shape::Opaque => OPAQUE,
        Shape::Unary(op, _) => op.opcode(),
        Shape::Binary(op, ..) => op.opcode(),
    }
}

/// The set of heads that a pattern can match.
fn heads(pattern: &Expr) -> u64 {
    match pattern.unnamed() {
        Expr::Literal(_) | Expr::Constant(_) => 1 << CONSTANT,
        Expr::Unary(op, _) => 1 << op.opcode(),
        Expr::Binary(op, ..) => 1 << op.opcode(),
        _ => u64::MAX,
    }
}

/// One order of one rule's operands.
struct Entry {
    operands: [u64; 2],
    rule: Rule,
}

pub(super) struct Index {
    by_root: [Vec<Entry>; 64],
}

impl Index {
    pub fn new(rules: &[Rule], usage: Usage) -> Index {
        let mut by_root = [const { Vec::new() }; 64];
        for rule in rules.iter().filter(|rule| rule.usage == usage) {
            for pattern in rule.pattern.orders() {
                let (root, operands) = match pattern.unnamed() {
                    Expr::Unary(op, a) => (op.opcode(), [heads(a), u64::MAX]),
                    Expr::Binary(op, a, b) => (op.opcode(), [heads(a), heads(b)]),
                    _ => unreachable!("the parser accepts only operations as patterns"),
                };
                by_root[usize::from(root)].push(Entry { operands, rule: Rule { pattern, ..rule.clone() } });
            }
        }
        Index { by_root }
    }

    /// The replacement from the first rule that applies to `root`, which is the shape of `node` if it has one yet.
    pub fn apply<G: Graph>(&self, graph: &G, root: Shape<G::Node>, node: Option<G::Node>) -> Option<Term<G::Node>> {
        let entries = &self.by_root[usize::from(head(&root))];
        let bit = |node| 1u64 << head(&graph.shape(node));
        let operands = match root {
            _ if entries.is_empty() => return None,
            Shape::Unary(_, a) => [bit(a), 1],
            Shape::Binary(_, a, b) => [bit(a), bit(b)],
            Shape::Const(_) | Shape::Opaque => return None,
        };
        let mut state = Match { graph, slots: [None; MAX_SLOTS], ranges: SmallVec::new() };
        let plausible = |entry: &&Entry| entry.operands[0] & operands[0] != 0 && entry.operands[1] & operands[1] != 0;
        entries.iter().filter(plausible).find_map(|Entry { rule, .. }| {
            state.slots = [None; MAX_SLOTS];
            let matches = match node {
                Some(node) => state.node(&rule.pattern, node),
                None => state.shape(&rule.pattern, root),
            };
            let holds =
                matches && rule.conditions.iter().all(|condition| state.fold(condition).is_some_and(|v| v != 0));
            holds.then(|| state.build(&rule.replacement)).flatten()
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Bound<N> {
    Node(N),
    Constant(u32),
}

type Range = (i32, i32);

struct Match<'a, G: Graph> {
    graph: &'a G,
    slots: [Option<Bound<G::Node>>; MAX_SLOTS],
    /// The graph's answers so far: many rules ask about the same operand.
    ranges: SmallVec<[(G::Node, Range); 4]>,
}

impl<G: Graph> Match<'_, G> {
    fn bind(&mut self, slot: Slot, bound: Bound<G::Node>) -> bool {
        *self.slots[slot.index()].get_or_insert(bound) == bound
    }

    fn node(&mut self, pattern: &Expr, node: G::Node) -> bool {
        match pattern {
            Expr::Value(slot) => self.bind(*slot, Bound::Node(node)),
            Expr::Named(slot, inner) => self.bind(*slot, Bound::Node(node)) && self.node(inner, node),
            _ => self.shape(pattern, self.graph.shape(node)),
        }
    }

    fn shape(&mut self, pattern: &Expr, shape: Shape<G::Node>) -> bool {
        match (pattern, shape) {
            (Expr::Literal(wanted), Shape::Const(bits)) => *wanted == bits,
            (Expr::Constant(slot), Shape::Const(bits)) => self.bind(*slot, Bound::Constant(bits)),
            (Expr::Unary(wanted, p), Shape::Unary(op, a)) => *wanted == op && self.node(p, a),
            (Expr::Binary(wanted, p, q), Shape::Binary(op, a, b)) => {
                *wanted == op && self.node(q, b) && self.node(p, a)
            }
            _ => false,
        }
    }

    fn range(&mut self, node: G::Node) -> Range {
        let known = self.ranges.iter().find(|(known, _)| *known == node).map(|&(_, range)| range);
        known.unwrap_or_else(|| {
            let range = self.graph.range(node);
            self.ranges.push((node, range));
            range
        })
    }

    /// The value of a static expression, unless it faults or depends on the host.
    fn fold(&mut self, expr: &Expr) -> Option<u32> {
        match expr {
            Expr::Literal(bits) => Some(*bits),
            Expr::Unary(op, a) => op.fold(self.fold(a)?),
            Expr::Binary(op, a, b) => op.fold(self.fold(a)?, self.fold(b)?),
            Expr::Constant(slot) | Expr::Fact(_, slot) | Expr::Value(slot) | Expr::Named(slot, _) => {
                match (expr, self.slots[slot.index()]?) {
                    (_, Bound::Constant(bits)) => Some(bits),
                    (Expr::Fact(Fact::Lo, _), Bound::Node(node)) => Some(self.range(node).0 as u32),
                    (Expr::Fact(Fact::Hi, _), Bound::Node(node)) => Some(self.range(node).1 as u32),
                    (Expr::Fact(Fact::Once, _), Bound::Node(node)) => Some(self.graph.used_once(node).into()),
                    _ => None,
                }
            }
        }
    }

    fn build(&mut self, expr: &Expr) -> Option<Term<G::Node>> {
        Some(match expr {
            Expr::Value(slot) if let Some(Bound::Node(node)) = self.slots[slot.index()] => Term::Node(node),
            Expr::Unary(op, a) if !expr.is_static() => Term::Unary(*op, self.build(a)?.into()),
            Expr::Binary(op, a, b) if !expr.is_static() => {
                Term::Binary(*op, self.build(a)?.into(), self.build(b)?.into())
            }
            _ => Term::Const(self.fold(expr)?),
        })
    }
}

//! The rule table: every rule is proved, and matching applies them soundly and comes to an end.

use rand::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use v32_emu::isa::{BinOp, UnOp};
use v32_opt::prove::{Conflicts, Doubt, Terms, Verdict, rule_claim};
use v32_opt::rules::{self, Expr, Graph, Rule, Shape, Term};

const ANY: (i32, i32) = (i32::MIN, i32::MAX);
/// The inputs of test expressions, with their ranges.
const INPUTS: [(&str, (i32, i32)); 5] = [("x", ANY), ("y", ANY), ("b", (0, 1)), ("n", (0, 255)), ("s", (-9, 9))];

fn table() -> Vec<Rule> {
    rules::parse(&rules::source()).unwrap()
}

fn verdict(rule: &Rule, budget: Conflicts) -> Verdict {
    rule_claim(&Terms::normalising(), rule).decide(budget)
}

fn verdict_of(text: &str) -> Verdict {
    verdict(&rules::parse(text).unwrap()[0], Conflicts::AMPLE)
}

#[test]
fn every_rule_is_proved() {
    let failure = |rule: &Rule| match verdict(rule, Conflicts::AMPLE) {
        Verdict::Proved => None,
        verdict => Some(format!("{rule}: {verdict:?}")),
    };
    let failures: Vec<String> = table().par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn planted_false_rules_are_refuted() {
    for text in [
        "x / 2 => x << -1",
        "x + 1 > x => 1",
        "iabs(x) => x if lo(x) >= -1",
        "x / x => 1",
        "(y / x) * 0 => 0",
        "x *. 1.0 => x",
        "x +. 0.0 => x -. 0.0",
        "!(x <. y) => x >=. y",
        "cfi(cif(x)) => x",
        "test x * 2 => x",
    ] {
        assert!(matches!(verdict_of(text), Verdict::Refuted(_)), "{text}");
    }
    let Verdict::Refuted(values) = verdict_of("x == 123456789 => 0") else { panic!("one input in 2^32 was missed") };
    assert_eq!(values.to_string(), "x = 0x75BCD15");
}

#[test]
fn what_one_host_does_is_no_proof() {
    assert_eq!(verdict_of("x << 32 => x"), Verdict::Undecided(Doubt::Opaque));
    assert_eq!(verdict_of("-x => x / -1"), Verdict::Undecided(Doubt::Opaque));
}

#[test]
fn a_spent_budget_is_no_proof() {
    let rule = &rules::parse("(x & y) * (x | y) + (x & ~y) * (~x & y) => x * y").unwrap()[0];
    assert_eq!(verdict(rule, Conflicts(200)), Verdict::Undecided(Doubt::Budget));
}

#[test]
fn a_comment_ends_at_any_kind_of_line_end() {
    assert_eq!(rules::parse("# a\rx + 0 => x # b\r\nx * 1 => x").unwrap().len(), 2);
}

#[test]
fn bad_tables_name_the_line_and_the_cause() {
    let deep = format!("{}x => x", "-".repeat(100_000));
    for (text, cause) in [
        ("x + 0 => y", "`y` does not appear on the left"),
        ("x + 0 => x if x", "only through `lo`"),
        ("x => x", "must be an operation"),
        ("x + => x", "expected a value"),
        ("frob(x) => x", "no `frob`"),
        ("x {+ -} 0 => {x}", "same number"),
        ("x + 99999999999 => x", "cannot read `99999999999`"),
        (&deep, "at most 400 tokens"),
    ] {
        let error = rules::parse(&format!("\u{FEFF}# a comment\r\n{text}\r\n")).unwrap_err();
        assert!(error.line == 2 && error.cause.contains(cause), "{error}");
    }
}

/// Expressions with equal nodes shared. The first nodes are the inputs.
struct Expressions {
    nodes: Vec<Shape<usize>>,
    once: bool,
    rewrites: usize,
}

impl Graph for Expressions {
    type Node = usize;

    fn shape(&self, node: usize) -> Shape<usize> {
        self.nodes[node]
    }

    fn range(&self, node: usize) -> (i32, i32) {
        match self.nodes[node] {
            Shape::Opaque => INPUTS[node].1,
            Shape::Const(bits) => (bits as i32, bits as i32),
            Shape::Unary(op, _) if op.is_boolean() => (0, 1),
            Shape::Binary(op, ..) if op.is_comparison() => (0, 1),
            _ => ANY,
        }
    }

    fn used_once(&self, _: usize) -> bool {
        self.once
    }
}

impl Expressions {
    fn new(once: bool) -> Expressions {
        Expressions { nodes: vec![Shape::Opaque; INPUTS.len()], once, rewrites: 0 }
    }

    fn add(&mut self, term: &Term<usize>, simplify: bool) -> usize {
        let shape = match term {
            Term::Node(node) => return *node,
            Term::Const(bits) => Shape::Const(*bits),
            Term::Unary(op, a) => Shape::Unary(*op, self.add(a, simplify)),
            Term::Binary(op, a, b) => Shape::Binary(*op, self.add(a, simplify), self.add(b, simplify)),
        };
        if simplify && let Some(better) = rules::rewrite(self, shape) {
            self.rewrites += 1;
            assert!(self.rewrites < 200, "the rules loop at {shape:?} in {:?}", self.nodes);
            return self.add(&better, true);
        }
        self.nodes.iter().position(|&known| known == shape).unwrap_or_else(|| {
            self.nodes.push(shape);
            self.nodes.len() - 1
        })
    }

    /// The node that a branch on `node` ends up testing, and whether the other way round.
    fn condition(&mut self, mut node: usize) -> (usize, bool) {
        let mut reversed = false;
        for _ in 0..50 {
            let Some((term, negated)) = rules::rewrite_condition(self, node) else { return (node, reversed) };
            (node, reversed) = (self.add(&term, true), reversed ^ negated);
        }
        panic!("the rules for tests loop at {node} in {:?}", self.nodes)
    }

    fn eval(&self, node: usize, inputs: &[u32]) -> Option<u32> {
        match self.nodes[node] {
            Shape::Opaque => Some(inputs[node]),
            Shape::Const(bits) => Some(bits),
            Shape::Unary(op, a) => op.eval(self.eval(a, inputs)?).ok(),
            Shape::Binary(op, a, b) => op.eval(self.eval(a, inputs)?, self.eval(b, inputs)?).ok(),
        }
    }
}

/// An expression with the given terms in place of its names.
fn instance(expr: &Expr, name: &impl Fn(&Expr, usize) -> Term<usize>) -> Term<usize> {
    match expr.unnamed() {
        Expr::Literal(bits) => Term::Const(*bits),
        Expr::Unary(op, a) => Term::Unary(*op, instance(a, name).into()),
        Expr::Binary(op, a, b) => Term::Binary(*op, instance(a, name).into(), instance(b, name).into()),
        leaf @ (Expr::Value(slot) | Expr::Constant(slot)) => name(leaf, slot.index()),
        other => panic!("{other:?} is no expression"),
    }
}

fn term(text: &str) -> Term<usize> {
    let rule = &rules::parse(&format!("x + y + b + n + s => {text}")).unwrap()[0];
    instance(&rule.replacement, &|_, slot| Term::Node(slot))
}

#[test]
fn rules_fire_and_near_misses_do_not() {
    for (once, before, after) in [
        (true, "5 < x", "x > 5"),
        (true, "3 + x - 5", "x + -2"),
        (true, "(x + 1) << 2", "x * 4 + 4"),
        (true, "y + (x + 1) - (n + 3)", "x + y - n + -2"),
        (false, "y + (x + 1)", "y + (x + 1)"),
        (true, "!cib(x < y)", "x >= y"),
        (true, "!(x <. y)", "!(x <. y)"),
        (true, "n & 255", "n"),
        (true, "n & 127", "n & 127"),
        (true, "s % 10", "s"),
        (true, "s % 9", "s % 9"),
        (true, "x / 0", "x / 0"),
        (true, "1 << 32", "1 << 32"),
        (true, "x /. 4.0", "x *. 0.25"),
        (true, "x /. 3.0", "x /. 3.0"),
        (true, "cfi(cif(n))", "n"),
        (true, "cif(x) <. 10.0", "x < 10"),
        (true, "cif(x) <. 10.5", "cif(x) <. 10.5"),
        (true, "(n | 0xFF800000) & 0x3FFFFF", "n"),
        (false, "b + 0xFFC00001 == 0xFFC00001", "!b"),
        (false, "b + 0xFFC00001 == 0xFFC00000", "0"),
    ] {
        let mut graph = Expressions::new(once);
        assert_eq!(graph.add(&term(before), true), graph.add(&term(after), false), "{before}");
    }
}

#[test]
fn branches_test_the_simplest_value() {
    for (once, before, after, reversed) in [
        (true, "!(!(!x))", "x", true),
        (true, "x == 7", "x + -7", true),
        (false, "x == 7", "x == 7", false),
        (true, "n > 0", "n", false),
        (true, "s > 0", "s > 0", false),
        (true, "(x << -3) & 1", "x & 8", false),
    ] {
        let mut graph = Expressions::new(once);
        let node = graph.add(&term(before), true);
        assert_eq!(graph.condition(node), (graph.add(&term(after), false), reversed), "{before}");
    }
}

fn random_constant(rng: &mut impl Rng) -> u32 {
    match rng.random_range(0..4) {
        0 => (1u32 << rng.random_range(0..32)).wrapping_sub(rng.random_range(0..2)),
        1 => (rng.random_range(-2..5) as f32).to_bits(),
        _ => rng.random_range(-3..4) as u32,
    }
}

/// The pattern of some rule with random operands, so that rules meet far more often than by chance.
fn random_term(table: &[Rule], rng: &mut impl Rng, depth: u32) -> Term<usize> {
    if depth == 0 || rng.random_bool(0.3) {
        return Term::Node(rng.random_range(0..INPUTS.len()));
    }
    let rule = table.choose(rng).unwrap();
    let operands: Vec<_> =
        rule.names.iter().map(|_| (random_constant(rng), random_term(table, rng, depth - 1))).collect();
    instance(&rule.pattern, &|leaf, slot| match leaf {
        Expr::Constant(_) => Term::Const(operands[slot].0),
        _ => operands[slot].1.clone(),
    })
}

#[test]
fn rewriting_ends_and_keeps_the_value() {
    let table = table();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut rewrites = 0;
    for round in 0..30_000 {
        let term = random_term(&table, &mut rng, 3);
        let term = match round % 3 {
            0 => Term::Unary(UnOp::Bnot, term.into()),
            1 => Term::Binary(BinOp::Iadd, term.into(), random_term(&table, &mut rng, 2).into()),
            _ => term,
        };
        let mut graph = Expressions::new(rng.random());
        let (before, after) = (graph.add(&term, false), graph.add(&term, true));
        let (tested, reversed) = graph.condition(after);
        rewrites += graph.rewrites;
        for _ in 0..4 {
            let inputs = INPUTS.map(|(_, (lo, hi))| (random_constant(&mut rng) as i32).clamp(lo, hi) as u32);
            let Some(expected) = graph.eval(before, &inputs) else { continue };
            assert_eq!(graph.eval(after, &inputs), Some(expected), "{term:?} on {inputs:?}");
            assert_eq!(graph.eval(tested, &inputs).map(|v| (v != 0) ^ reversed), Some(expected != 0), "{term:?}");
        }
    }
    assert!(rewrites > 30_000, "only {rewrites} rewrites were tried");
}

//! Prints a claim in SMT-LIB 2.

use std::collections::BTreeSet;

use super::term::{Function, Node, Op, Word};

const WORD: &str = "(_ BitVec 32)";
const ZERO: &str = "#x00000000";

/// Asks for values that make `claim` zero.
pub(super) fn query(claim: Word, title: &str) -> String {
    let mut declarations = BTreeSet::new();
    let mut bindings = String::new();
    let cone = claim.cone();
    for &(id, node) in &cone {
        let value = match node {
            Node::Const(bits) => format!("#x{bits:08x}"),
            Node::Var(index) => {
                let name = format!("|${}|", claim.terms.name(index));
                declarations.insert(format!("(declare-const {name} {WORD})\n"));
                name
            }
            Node::Op(op @ (Op::Shl | Op::Shr), a, b) => format!("({} {a} (bvand {b} #x0000001f))", operator(op)),
            Node::Op(op @ (Op::Eq | Op::Less | Op::Below), a, b) => {
                format!("(ite ({} {a} {b}) #x00000001 {ZERO})", operator(op))
            }
            Node::Op(op, a, b) => format!("({} {a} {b})", operator(op)),
            Node::Select(test, a, b) => format!("(ite (= {test} {ZERO}) {b} {a})"),
            Node::Apply(function, a, b) => {
                let name = match function {
                    Function::Unary(op) => op.mnemonic(),
                    Function::Binary(op) => op.mnemonic(),
                    Function::Memory => "memory",
                };
                declarations.insert(format!("(declare-fun host_{name} ({WORD} {WORD}) {WORD})\n"));
                format!("(host_{name} {a} {b})")
            }
        };
        bindings += &format!(" (let (({id} {value}))\n");
    }
    let opaque = cone.iter().any(|(_, node)| matches!(node, Node::Apply(..)));
    format!(
        "(set-logic {logic})\n(echo \"{title}\")\n{declarations}(assert\n{bindings} (= {claim} {ZERO}){close})\n\
         (check-sat)\n(reset)\n",
        logic = if opaque { "QF_UFBV" } else { "QF_BV" },
        title = title.replace('"', "\"\""),
        declarations = String::from_iter(declarations),
        claim = claim.id,
        close = ")".repeat(cone.len()),
    )
}

fn operator(op: Op) -> &'static str {
    match op {
        Op::And => "bvand",
        Op::Or => "bvor",
        Op::Xor => "bvxor",
        Op::Add => "bvadd",
        Op::Sub => "bvsub",
        Op::Mul => "bvmul",
        Op::Div => "bvsdiv",
        Op::Shl => "bvshl",
        Op::Shr => "bvlshr",
        Op::Eq => "=",
        Op::Less => "bvslt",
        Op::Below => "bvult",
    }
}

//! What a rule of the table claims.

use super::{Claim, Effect, Terms, Word, binary, unary};
use crate::rules::{Expr, Fact, Rule, Usage};

/// That wherever the rule can apply, both sides raise the same fault or else agree.
pub fn rule_claim<'a>(terms: &'a Terms, rule: &Rule) -> Claim<'a> {
    let slots = rule.names.iter().map(|name| terms.variable(name)).collect();
    let mut reading = Reading { terms, rule, slots, premise: terms.constant(1) };
    let before = reading.effect(&rule.pattern);
    for condition in &rule.conditions {
        let holds = reading.effect(condition).value.is_nonzero();
        reading.premise = reading.premise & holds;
    }
    let after = reading.effect(&rule.replacement);
    let agree = match rule.usage {
        Usage::Value => before.value.equals(after.value),
        Usage::Test => before.value.is_zero().equals(after.value.is_zero()),
    };
    Claim(reading.premise.implies(before.fault.equals(after.fault) & before.fault.select(1, agree)))
}

struct Reading<'a, 'r> {
    terms: &'a Terms,
    rule: &'r Rule,
    slots: Vec<Word<'a>>,
    /// The conditions hold, and every bound that was asked for is a true one.
    premise: Word<'a>,
}

impl<'a> Reading<'a, '_> {
    fn effect(&mut self, expr: &Expr) -> Effect<'a> {
        match expr {
            Expr::Literal(bits) => Effect::pure(self.terms.constant(*bits)),
            Expr::Value(slot) | Expr::Constant(slot) => Effect::pure(self.slots[slot.index()]),
            Expr::Named(slot, inner) => {
                let effect = self.effect(inner);
                self.slots[slot.index()] = effect.value;
                effect
            }
            Expr::Fact(fact, slot) => {
                let (name, value) = (&self.rule.names[slot.index()], self.slots[slot.index()]);
                let answer = self.terms.variable(&format!("{}({name})", format!("{fact:?}").to_lowercase()));
                let untrue = match fact {
                    Fact::Lo => value.less(answer),
                    Fact::Hi => answer.less(value),
                    Fact::Once => answer >> 1,
                };
                self.premise = self.premise & untrue.is_zero();
                Effect::pure(answer)
            }
            Expr::Unary(op, a) => {
                let a = self.effect(a);
                unary(*op, a.value).after(a.fault)
            }
            Expr::Binary(op, a, b) => {
                let (a, b) = (self.effect(a), self.effect(b));
                binary(*op, a.value, b.value).after(b.fault).after(a.fault)
            }
        }
    }
}

//! Terms as polynomials with coefficients modulo 2^32.
//!
//! Wrapping addition and multiplication form a commutative ring, so two terms with the same polynomial have the
//! same value. Any term that is not a ring operation counts as a variable.

use std::collections::BTreeMap;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::term::{Id, Node, Op};

/// Past this many factors in all, a product is left as a variable.
const MAX_FACTORS: usize = 256;

/// The coefficient, never zero, of each sorted product of variables.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Polynomial(BTreeMap<Vec<Id>, u32>);

impl Polynomial {
    fn constant(bits: u32) -> Polynomial {
        Polynomial::sum([(Vec::new(), bits)])
    }

    fn variable(id: Id) -> Polynomial {
        Polynomial::sum([(vec![id], 1)])
    }

    fn sum(monomials: impl IntoIterator<Item = (Vec<Id>, u32)>) -> Polynomial {
        let mut sum = BTreeMap::<_, u32>::new();
        for (factors, coefficient) in monomials {
            let total = sum.entry(factors).or_default();
            *total = total.wrapping_add(coefficient);
        }
        sum.retain(|_, coefficient| *coefficient != 0);
        Polynomial(sum)
    }

    fn plus(self, other: Polynomial) -> Polynomial {
        Polynomial::sum(self.0.into_iter().chain(other.0))
    }

    fn minus(self, other: Polynomial) -> Polynomial {
        self.plus(other.times(&Polynomial::constant(u32::MAX)))
    }

    fn times(&self, other: &Polynomial) -> Polynomial {
        Polynomial::sum(self.0.iter().flat_map(|(left, a)| {
            other.0.iter().map(move |(right, b)| {
                let mut factors = [&left[..], right].concat();
                factors.sort();
                (factors, a.wrapping_mul(*b))
            })
        }))
    }

    pub fn as_constant(&self) -> Option<u32> {
        self.0.keys().all(Vec::is_empty).then(|| self.0.values().sum())
    }

    fn as_variable(&self) -> Option<Id> {
        let id = *self.0.keys().next()?.first()?;
        (*self == Polynomial::variable(id)).then_some(id)
    }
}

/// The polynomial of each ring term, and the first term made for each polynomial.
#[derive(Default)]
pub(super) struct Ring {
    polynomials: FxHashMap<Id, Polynomial>,
    terms: FxHashMap<Polynomial, Id>,
}

impl Ring {
    /// The polynomial of `a op b`, if it has one.
    pub fn polynomial(&self, nodes: &PrimaryMap<Id, Node>, op: Op, a: Id, b: Id) -> Option<Polynomial> {
        let [a, b] = [a, b].map(|id| match nodes[id] {
            Node::Const(bits) => Polynomial::constant(bits),
            _ => self.polynomials.get(&id).cloned().unwrap_or_else(|| Polynomial::variable(id)),
        });
        let result = match op {
            Op::Add => a.plus(b),
            Op::Sub => a.minus(b),
            Op::Mul => a.times(&b),
            Op::Shl => a.times(&Polynomial::constant(1u32.wrapping_shl(b.as_constant()?))),
            Op::Xor if a.as_constant() == Some(u32::MAX) => a.minus(b),
            Op::Xor if b.as_constant() == Some(u32::MAX) => b.minus(a),
            Op::Eq => Polynomial::constant((a.minus(b).as_constant()? == 0).into()),
            _ => return None,
        };
        (result.0.keys().map(Vec::len).sum::<usize>() <= MAX_FACTORS).then_some(result)
    }

    /// The term that stands for `polynomial`; `make` gives one if it is new.
    pub fn term(&mut self, polynomial: Polynomial, make: impl FnOnce() -> Id) -> Id {
        polynomial.as_variable().or_else(|| self.terms.get(&polynomial).copied()).unwrap_or_else(|| {
            let id = make();
            self.polynomials.insert(id, polynomial.clone());
            self.terms.insert(polynomial, id);
            id
        })
    }
}

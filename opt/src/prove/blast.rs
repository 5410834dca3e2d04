//! Turns terms into circuits, one wire for each bit.

use std::array;

use batsat::Lit;
use rustc_hash::FxHashMap;

use super::circuit::Circuit;
use super::term::{Assignment, Function, Id, Node, Op, Word};
use super::{Conflicts, Doubt};

/// The wires of a word, lowest bit first.
type Bits = [Lit; 32];

/// Values that make `word` zero for some choice of the unknown functions, if there are any.
pub(super) fn find_zero(word: Word, budget: Conflicts) -> Result<Option<Assignment>, Doubt> {
    let mut circuit = Circuit::new(budget);
    let mut wires = FxHashMap::<Id, Bits>::default();
    let mut calls: Vec<(Function, [Bits; 3])> = Vec::new();
    let cone = word.cone();
    for &(id, node) in &cone {
        let bits = match node {
            Node::Const(bits) => circuit.word(bits),
            Node::Var(_) => array::from_fn(|_| circuit.input()),
            Node::Op(op, a, b) => circuit.operation(op, wires[&a], wires[&b]),
            Node::Select(test, a, b) => {
                let test = circuit.any(&wires[&test]);
                circuit.select(test, wires[&a], wires[&b])
            }
            Node::Apply(function, a, b) => {
                let call = [wires[&a], wires[&b], array::from_fn(|_| circuit.input())];
                // Ackermann's reduction: two calls with equal operands have equal results.
                for (_, earlier) in calls.iter().filter(|(called, _)| *called == function) {
                    let [a, b, result] = array::from_fn(|i| circuit.equal(call[i], earlier[i]));
                    circuit.require(&[!a, !b, result]);
                }
                calls.push((function, call));
                call[2]
            }
        };
        wires.insert(id, bits);
    }
    wires[&word.id].into_iter().for_each(|bit| circuit.require(&[!bit]));
    if !circuit.solve()? {
        return Ok(None);
    }
    let value = |id| wires[&id].iter().rev().fold(0, |word, &bit| word << 1 | u32::from(circuit.value(bit)));
    let mut assignment = Assignment::default();
    for (id, node) in cone {
        match node {
            Node::Var(index) => _ = assignment.variables.insert(word.terms.name(index), value(id)),
            Node::Apply(Function::Memory, address, _) => _ = assignment.memory.insert(value(address), value(id)),
            _ => {}
        }
    }
    Ok(Some(assignment))
}

impl Circuit {
    fn word(&self, bits: u32) -> Bits {
        array::from_fn(|i| self.constant(bits >> i & 1 != 0))
    }

    fn flag(&self, value: Lit) -> Bits {
        array::from_fn(|i| if i == 0 { value } else { self.constant(false) })
    }

    fn operation(&mut self, op: Op, a: Bits, b: Bits) -> Bits {
        let no = self.constant(false);
        let flip_sign = |mut bits: Bits| {
            bits[31] = !bits[31];
            bits
        };
        match op {
            Op::And => array::from_fn(|i| self.and(a[i], b[i])),
            Op::Or => array::from_fn(|i| self.or(a[i], b[i])),
            Op::Xor => array::from_fn(|i| self.xor(a[i], b[i])),
            Op::Add => self.add(a, b, no),
            Op::Sub => self.add(a, b.map(|bit| !bit), !no),
            Op::Mul => self.multiply(a, b),
            Op::Div => {
                let (dividend, divisor) = (self.negate_if(a[31], a), self.negate_if(b[31], b));
                let quotient = self.divide(dividend, divisor);
                let signs_differ = self.xor(a[31], b[31]);
                self.negate_if(signs_differ, quotient)
            }
            Op::Shl | Op::Shr => (0..5).fold(a, |bits, stage| {
                let distance = if op == Op::Shl { -1 << stage } else { 1 << stage };
                let shifted = array::from_fn(|i| bits.get(i.wrapping_add_signed(distance)).copied().unwrap_or(no));
                self.select(b[stage], shifted, bits)
            }),
            Op::Eq => {
                let equal = self.equal(a, b);
                self.flag(equal)
            }
            Op::Less => self.operation(Op::Below, flip_sign(a), flip_sign(b)),
            Op::Below => {
                let below = self.below(a, b);
                self.flag(below)
            }
        }
    }

    fn any(&mut self, bits: &[Lit]) -> Lit {
        bits.iter().fold(self.constant(false), |any, &bit| self.or(any, bit))
    }

    fn equal(&mut self, a: Bits, b: Bits) -> Lit {
        let differences = self.operation(Op::Xor, a, b);
        !self.any(&differences)
    }

    fn below(&mut self, a: Bits, b: Bits) -> Lit {
        (0..32).fold(self.constant(false), |borrow, i| self.majority([!a[i], b[i], borrow]))
    }

    fn select(&mut self, test: Lit, a: Bits, b: Bits) -> Bits {
        array::from_fn(|i| self.mux(test, a[i], b[i]))
    }

    fn add(&mut self, a: Bits, b: Bits, mut carry: Lit) -> Bits {
        array::from_fn(|i| {
            let half = self.xor(a[i], b[i]);
            let sum = self.xor(half, carry);
            carry = self.majority([a[i], b[i], carry]);
            sum
        })
    }

    fn negate_if(&mut self, test: Lit, a: Bits) -> Bits {
        let flipped = a.map(|bit| self.xor(bit, test));
        self.add(flipped, self.word(0), test)
    }

    fn multiply(&mut self, a: Bits, b: Bits) -> Bits {
        let no = self.constant(false);
        (0..32).fold(self.word(0), |sum, row| {
            let partial = array::from_fn(|i| if i < row { no } else { self.and(a[i - row], b[row]) });
            self.add(sum, partial, no)
        })
    }

    /// Unsigned long division, for a divisor of at most 2^31. Dividing by zero gives all ones.
    fn divide(&mut self, dividend: Bits, divisor: Bits) -> Bits {
        let (mut quotient, mut remainder) = (self.word(0), self.word(0));
        for bit in (0..32).rev() {
            remainder.rotate_right(1);
            remainder[0] = dividend[bit];
            quotient[bit] = !self.below(remainder, divisor);
            let reduced = self.operation(Op::Sub, remainder, divisor);
            // The remainder is no wider than the part of the dividend brought down so far.
            remainder = array::from_fn(|i| match i + bit {
                ..32 => self.mux(quotient[bit], reduced[i], remainder[i]),
                _ => remainder[i],
            });
        }
        quotient
    }
}

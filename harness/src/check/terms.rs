//! How each number of a run was calculated from the inputs, and which input to change to make it another.
//!
//! This is concolic execution without a solver: a wish is passed down one operand at a time while the other keeps its
//! value. The answer is a guess, which the next run tests.

use rand::Rng;
use rand::seq::IndexedRandom;
use v32_emu::isa::{BinOp, UnOp};

use super::Random;
use crate::shadow::{Kind, Tag, Word};

/// Numbers that a run calculates after this many count as constants.
const MAX_TERMS: usize = 1 << 19;

#[derive(Clone, Copy)]
pub enum Term {
    /// The value at this index of the tape.
    Input(usize),
    Unary(UnOp, Word),
    Binary(BinOp, Word, Word),
}

/// A number's tag has the index of its term, from 1.
#[derive(Default)]
pub struct Terms(Vec<Term>);

fn index(word: Word) -> Option<usize> {
    (word.tag.index() as usize).checked_sub(1).filter(|_| word.tag.is_number())
}

pub fn depends_on_inputs(word: Word) -> bool {
    index(word).is_some()
}

impl Terms {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    pub fn add(&mut self, term: Term) -> Tag {
        if self.0.len() == MAX_TERMS {
            return Tag::NUMBER;
        }
        self.0.push(term);
        Tag::new(Kind::Number, self.0.len() as u32)
    }

    #[inline(always)]
    pub fn of(&self, word: Word) -> Option<Term> {
        index(word).map(|index| self.0[index])
    }

    /// The input that an address is a constant or an index away from. Compilers put the base first.
    pub fn base(&self, mut address: Word) -> Option<usize> {
        for _ in 0..8 {
            match self.of(address)? {
                Term::Input(index) => return Some(index),
                Term::Binary(BinOp::Iadd | BinOp::Isub, base, _) => address = base,
                _ => break,
            }
        }
        None
    }

    /// One of the inputs that `word` depends on.
    pub fn any_input(&self, mut word: Word, random: &mut Random) -> Option<usize> {
        loop {
            word = match self.of(word)? {
                Term::Input(index) => return Some(index),
                Term::Unary(_, a) => a,
                Term::Binary(_, a, b) => [b, a][usize::from(takes_first(a, b, random))],
            }
        }
    }

    /// For each of `inputs` inputs, whether one of `words` depends on it.
    pub fn inputs_of(&self, words: impl Iterator<Item = Word>, inputs: usize) -> Vec<bool> {
        let (mut is_needed, mut found) = (vec![false; self.0.len()], vec![false; inputs]);
        words.filter_map(index).for_each(|index| is_needed[index] = true);
        for (position, &term) in self.0.iter().enumerate().rev() {
            match term {
                _ if !is_needed[position] => {}
                Term::Input(input) => found[input] = true,
                Term::Unary(_, a) => index(a).into_iter().for_each(|index| is_needed[index] = true),
                Term::Binary(_, a, b) => [a, b].into_iter().filter_map(index).for_each(|index| is_needed[index] = true),
            }
        }
        found
    }

    /// An input, and a value for it that may turn `condition` from zero to not zero or back. The input lies
    /// fewer than `depth` operations away.
    pub fn flip(&self, condition: Word, depth: usize, random: &mut Random) -> Option<(usize, u32)> {
        let (mut word, mut wanted) = (condition, u32::from(condition.value == 0));
        for _ in 0..depth {
            (word, wanted) = match self.of(word)? {
                Term::Input(index) => return (wanted != word.value).then_some((index, wanted)),
                Term::Unary(op, a) => (a, undo_unary(op, wanted, random)),
                Term::Binary(op, a, b) => {
                    let first = takes_first(a, b, random);
                    let mut undo = |first| {
                        let (free, fixed) = if first { (a, b) } else { (b, a) };
                        let guess = undo_binary(op, first, free.value, fixed.value, wanted, random)?;
                        (depends_on_inputs(free) && guess != free.value).then_some((free, guess))
                    };
                    undo(first).or_else(|| undo(!first))?
                }
            }
        }
        None
    }
}

fn takes_first(a: Word, b: Word, random: &mut Random) -> bool {
    !depends_on_inputs(b) || depends_on_inputs(a) && random.random()
}

fn undo_unary(op: UnOp, wanted: u32, random: &mut Random) -> u32 {
    let float = f32::from_bits(wanted);
    match op {
        UnOp::Cif => (if random.random() { float.floor() } else { float.ceil() }) as i32 as u32,
        UnOp::Cfi | UnOp::Cfb => (wanted as i32 as f32).to_bits(),
        UnOp::Bnot | UnOp::Not | UnOp::Isgn | UnOp::Fsgn => op.eval(wanted).unwrap_or(wanted),
        UnOp::Sin => float.clamp(-1.0, 1.0).asin().to_bits(),
        UnOp::Acos => float.cos().to_bits(),
        UnOp::Log => float.exp().to_bits(),
        UnOp::Cib | UnOp::Iabs | UnOp::Fabs | UnOp::Flr | UnOp::Ceil | UnOp::Round => wanted,
    }
}

/// A value for the `first` operand or the second, now `free`, that brings the result to `wanted` or near it.
fn undo_binary(op: BinOp, first: bool, free: u32, fixed: u32, wanted: u32, random: &mut Random) -> Option<u32> {
    let (x, goal) = (f32::from_bits(fixed), f32::from_bits(wanted));
    let apply = |op: BinOp, a, b| op.eval(a, b).ok();
    let float = |value: f32| value.is_finite().then_some(value.to_bits());
    if op.is_comparison() {
        let step: f32 = *[1.0, 1.0, 0.25, 3.0, 40.0].choose(random)?;
        let near = |sign: f32| match op.is_float() {
            true => (x + sign * step * (1.0 + x.abs() / 4096.0)).to_bits(),
            false => fixed.wrapping_add_signed((sign * step.ceil()) as i32),
        };
        let guesses = if random.random() { [0.0, 1.0, -1.0] } else { [1.0, -1.0, 0.0] }.map(near);
        let result = |guess| if first { apply(op, guess, fixed) } else { apply(op, fixed, guess) };
        return guesses.into_iter().find(|&guess| result(guess) == Some(u32::from(wanted != 0)));
    }
    match op {
        BinOp::Iadd => apply(BinOp::Isub, wanted, fixed),
        BinOp::Isub if first => apply(BinOp::Iadd, wanted, fixed),
        BinOp::Isub => apply(BinOp::Isub, fixed, wanted),
        BinOp::Imul => {
            let is_rounded_up = apply(BinOp::Imod, wanted, fixed)? != 0 && random.random();
            let away = if ((wanted ^ fixed) as i32) < 0 { -1 } else { 1 };
            Some(apply(BinOp::Idiv, wanted, fixed)?.wrapping_add_signed(if is_rounded_up { away } else { 0 }))
        }
        BinOp::Idiv if first => apply(BinOp::Imul, wanted, fixed),
        BinOp::Idiv => {
            apply(BinOp::Idiv, fixed, wanted).or(Some(fixed.wrapping_add(1))).filter(|&divisor| divisor != 0)
        }
        BinOp::Imod if first => Some(free.wrapping_sub(apply(op, free, fixed)?).wrapping_add(wanted)),
        BinOp::Imod => Some(if wanted == 0 { 1 } else { fixed.wrapping_add(1).max(1) }),
        BinOp::And => Some(free & !fixed | if wanted & fixed == 0 && wanted != 0 { fixed } else { wanted & fixed }),
        BinOp::Or => Some(wanted & !fixed),
        BinOp::Xor => Some(wanted ^ fixed),
        BinOp::Shl if first => apply(op, wanted, fixed.wrapping_neg()),
        BinOp::Shl => Some(wanted.trailing_zeros().wrapping_sub(fixed.trailing_zeros())),
        BinOp::Fadd => float(goal - x),
        BinOp::Fsub => float(if first { goal + x } else { x - goal }),
        BinOp::Fmul if free == fixed => float(goal.max(0.0).sqrt()),
        BinOp::Fmul => float(goal / x),
        BinOp::Fdiv => float(if first { goal * x } else { x / goal }),
        BinOp::Pow if first => float(goal.max(0.0).powf(x.recip())),
        BinOp::Atan2 => float(if first { x * goal.tan() } else { x / goal.tan() }),
        _ => Some(wanted),
    }
}

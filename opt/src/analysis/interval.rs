//! Signed intervals, and what each operation does to them.

use v32_emu::isa::{BinOp, UnOp};

/// The words from `lo` to `hi`, both included; none if `lo > hi`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub lo: i32,
    pub hi: i32,
}

impl Default for Interval {
    fn default() -> Interval {
        Interval::EMPTY
    }
}

impl Interval {
    pub const EMPTY: Interval = Interval { lo: i32::MAX, hi: i32::MIN };
    pub const FULL: Interval = Interval { lo: i32::MIN, hi: i32::MAX };
    pub const BOOLEAN: Interval = Interval { lo: 0, hi: 1 };

    pub const fn new(lo: i32, hi: i32) -> Interval {
        if lo > hi { Interval::EMPTY } else { Interval { lo, hi } }
    }

    pub const fn exactly(word: i32) -> Interval {
        Interval { lo: word, hi: word }
    }

    /// The interval with these mathematical bounds, wrapped to words.
    fn wrapping(lo: i64, hi: i64) -> Interval {
        if i64::from(hi as i32) - i64::from(lo as i32) == hi - lo {
            Interval::new(lo as i32, hi as i32)
        } else {
            Interval::FULL
        }
    }

    fn wide(self) -> (i64, i64) {
        (self.lo.into(), self.hi.into())
    }

    pub fn is_empty(self) -> bool {
        self.lo > self.hi
    }

    pub fn single(self) -> Option<i32> {
        (self.lo == self.hi).then_some(self.lo)
    }

    pub fn contains(self, word: i32) -> bool {
        (self.lo..=self.hi).contains(&word)
    }

    pub fn within(self, other: Interval) -> bool {
        other.lo <= self.lo && self.hi <= other.hi
    }

    pub fn overlaps(self, other: Interval) -> bool {
        self.lo <= other.hi && other.lo <= self.hi && !self.is_empty() && !other.is_empty()
    }

    pub fn join(self, other: Interval) -> Interval {
        Interval { lo: self.lo.min(other.lo), hi: self.hi.max(other.hi) }
    }

    pub fn meet(self, other: Interval) -> Interval {
        Interval::new(self.lo.max(other.lo), self.hi.min(other.hi))
    }

    /// A sum of offsets into one object, which never wrap.
    pub fn saturating_add(self, other: Interval) -> Interval {
        if self.is_empty() || other.is_empty() {
            return Interval::EMPTY;
        }
        let add = |a: i32, b: i32, bound: i32| if a == bound || b == bound { bound } else { a.saturating_add(b) };
        Interval { lo: add(self.lo, other.lo, i32::MIN), hi: add(self.hi, other.hi, i32::MAX) }
    }

    /// Whether JT would jump, if that is the same for all of the interval.
    pub fn truth(self) -> Option<bool> {
        if self.contains(0) { self.single().map(|_| false) } else { Some(true) }
    }

    /// The part of the interval that can stand in the relation `op` to something in `other`.
    pub fn restricted(self, op: BinOp, other: Interval) -> Interval {
        let below = |hi: Option<i32>| hi.map_or(Interval::EMPTY, |hi| self.meet(Interval::new(i32::MIN, hi)));
        let above = |lo: Option<i32>| lo.map_or(Interval::EMPTY, |lo| self.meet(Interval::new(lo, i32::MAX)));
        match op {
            BinOp::Ieq => self.meet(other),
            BinOp::Ine if other.single() == Some(self.lo) => above(self.lo.checked_add(1)),
            BinOp::Ine if other.single() == Some(self.hi) => below(self.hi.checked_sub(1)),
            BinOp::Ilt => below(other.hi.checked_sub(1)),
            BinOp::Ile => below(Some(other.hi)),
            BinOp::Igt => above(other.lo.checked_add(1)),
            BinOp::Ige => above(Some(other.lo)),
            _ => self,
        }
    }

    pub fn unary(op: UnOp, a: Interval) -> Interval {
        if a.is_empty() {
            return a;
        }
        if let Some(result) = a.single().and_then(|a| op.fold(a as u32)) {
            return Interval::exactly(result as i32);
        }
        let (lo, hi) = a.wide();
        match op {
            UnOp::Cib | UnOp::Bnot if !a.contains(0) => Interval::exactly((op == UnOp::Cib).into()),
            UnOp::Cib | UnOp::Cfb | UnOp::Bnot => Interval::BOOLEAN,
            UnOp::Not => Interval::new(!a.hi, !a.lo),
            UnOp::Isgn => Interval::wrapping(-hi, -lo),
            UnOp::Iabs => Interval::wrapping(lo.max(-hi).max(0), hi.max(-lo)),
            UnOp::Fabs => Interval::new(0, i32::MAX),
            _ => Interval::FULL,
        }
    }

    pub fn binary(op: BinOp, a: Interval, b: Interval) -> Interval {
        if a.is_empty() || b.is_empty() {
            return Interval::EMPTY;
        }
        if let Some(result) = a.single().zip(b.single()).and_then(|(a, b)| op.fold(a as u32, b as u32)) {
            return Interval::exactly(result as i32);
        }
        let ((a_lo, a_hi), (b_lo, b_hi)) = (a.wide(), b.wide());
        let corners = |apply: fn(i64, i64) -> i64| {
            let results = [apply(a_lo, b_lo), apply(a_lo, b_hi), apply(a_hi, b_lo), apply(a_hi, b_hi)];
            Interval::wrapping(
                results.into_iter().fold(i64::MAX, i64::min),
                results.into_iter().fold(i64::MIN, i64::max),
            )
        };
        let all_bits = || (u32::MAX >> (a.hi | b.hi | 1).leading_zeros()) as i32;
        match op {
            _ if op.is_float() => {
                if op.is_comparison() {
                    Interval::BOOLEAN
                } else {
                    Interval::FULL
                }
            }
            _ if op.is_comparison() => {
                let possible = |op| !a.restricted(op, b).is_empty();
                Interval::new((!op.negated().is_none_or(possible)).into(), possible(op).into())
            }
            BinOp::Iadd => Interval::wrapping(a_lo + b_lo, a_hi + b_hi),
            BinOp::Isub => Interval::wrapping(a_lo - b_hi, a_hi - b_lo),
            BinOp::Imul => corners(|x, y| x * y),
            BinOp::Idiv if !b.contains(0) => corners(|x, y| x / y),
            BinOp::Idiv if a.lo >= 0 && b.lo >= 0 => Interval::new(0, a.hi),
            BinOp::Imod => {
                let most = (b_lo.abs().max(b_hi.abs()) - 1).max(0);
                Interval::wrapping(a_lo.min(0).max(-most), a_hi.max(0).min(most))
            }
            BinOp::Imin => Interval::new(a.lo.min(b.lo), a.hi.min(b.hi)),
            BinOp::Imax => Interval::new(a.lo.max(b.lo), a.hi.max(b.hi)),
            BinOp::And => {
                let masks = [a, b].into_iter().filter(|mask| mask.lo >= 0);
                masks.fold(Interval::FULL, |result, mask| result.meet(Interval::new(0, mask.hi)))
            }
            BinOp::Or if a.lo >= 0 && b.lo >= 0 => Interval::new(a.lo.max(b.lo), all_bits()),
            BinOp::Xor if a.lo >= 0 && b.lo >= 0 => Interval::new(0, all_bits()),
            BinOp::Shl if b.within(Interval::new(0, 30)) => corners(|x, y| x << y),
            BinOp::Shl if b.within(Interval::new(-31, 0)) && a.lo >= 0 => corners(|x, y| x >> -y),
            BinOp::Shl if b.within(Interval::new(-31, -1)) => Interval::new(0, (u32::MAX >> -b.hi) as i32),
            _ => Interval::FULL,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// An interval and a word in it.
    fn sample() -> impl Strategy<Value = (Interval, i32)> {
        let word = || prop_oneof![-40..40, i32::MIN..i32::MIN + 3, i32::MAX - 2..=i32::MAX, any::<i32>()];
        ([word(), word(), word()], 0..3usize).prop_map(|(mut words, pick)| {
            words.sort_unstable();
            (Interval::new(words[0], words[2]), words[pick])
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn results_stay_inside((xs, x) in sample(), (ys, y) in sample()) {
            for &op in UnOp::ALL {
                prop_assert!(op.eval(x as u32).map_or(true, |z| Interval::unary(op, xs).contains(z as i32)), "{op:?}");
            }
            for &op in BinOp::ALL {
                let Ok(z) = op.eval(x as u32, y as u32) else { continue };
                prop_assert!(Interval::binary(op, xs, ys).contains(z as i32), "{op:?}");
                prop_assert!(z == 0 || xs.restricted(op, ys).contains(x), "{op:?}");
            }
        }
    }
}

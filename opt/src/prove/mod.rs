//! Proofs about words: bit-vector terms, decided by a SAT solver or printed as SMT-LIB.
//!
//! A [`Claim`] is a term that should be non-zero for all values of its variables. Where the console's result is not
//! modelled bit for bit (most float arithmetic, and whatever depends on the host) it is an unknown function of the
//! operands, so a proof holds whatever that function is. The tests compare every encoding with the interpreter.

mod blast;
mod circuit;
mod encode;
mod float;
mod polynomial;
mod rule;
mod sample;
mod smtlib;
mod term;

use rand::SeedableRng;
use rand_xoshiro::SplitMix64;

pub use encode::{Effect, binary, unary};
pub use rule::rule_claim;
pub use sample::sample_word;
pub use term::{Assignment, Function, Terms, Word};

/// How many inputs are tried on a claim that the solver leaves open.
const GUESSES: usize = 200;

/// How many conflicts the SAT solver may meet. Unlike seconds, this is the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflicts(pub u64);

impl Conflicts {
    /// Several times what the hardest rule in the table needs.
    pub const AMPLE: Conflicts = Conflicts(300_000);
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Proved,
    /// False for these values, on the console's own operations.
    Refuted(Assignment),
    Undecided(Doubt),
}

/// Why there is neither a proof nor a counterexample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    #[error("the solver's budget ran out")]
    Budget,
    #[error("it rests on float arithmetic or on a result that depends on the host")]
    Opaque,
}

/// A word that should never be zero.
#[derive(Clone, Copy)]
pub struct Claim<'a>(pub Word<'a>);

impl Claim<'_> {
    pub fn decide(self, budget: Conflicts) -> Verdict {
        let doubt = match blast::find_zero(self.0, budget) {
            Ok(None) => return Verdict::Proved,
            Ok(Some(values)) if self.0.eval(&values) == 0 => return Verdict::Refuted(values),
            Ok(Some(_)) => Doubt::Opaque,
            Err(doubt) => doubt,
        };
        self.guess_counterexample().map_or(Verdict::Undecided(doubt), Verdict::Refuted)
    }

    /// Most false claims that the solver cannot settle, such as that float sums associate, fail on common values.
    fn guess_counterexample(self) -> Option<Assignment> {
        let (names, mut rng) = (self.0.variables(), SplitMix64::seed_from_u64(0));
        let guess = |_| {
            let variables = names.iter().map(|name| (name.clone(), sample_word(&mut rng))).collect();
            Assignment { variables, ..Assignment::default() }
        };
        (0..GUESSES).map(guess).find(|values| self.0.eval(values) == 0)
    }

    /// A query to which an SMT solver answers `unsat` if the claim is true. Queries can be concatenated.
    pub fn to_smtlib(self, title: &str) -> String {
        smtlib::query(self.0, title)
    }
}

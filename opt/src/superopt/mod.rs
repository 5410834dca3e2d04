//! A superoptimizer for straight-line code.
//!
//! A search proposes sequences, and a [`Spec`] judges each in three stages: a fingerprint of a few inputs, more
//! inputs with edge values, and a proof. The first two only save time. Nothing is reported without the third.

mod alphabet;
mod enumerate;
mod generalise;
mod harvest;
mod machine;
mod record;
mod search;
mod sequence;
mod spec;
mod stoke;
mod vectors;

pub use enumerate::{Batch, Enumeration, Space};
pub use generalise::generalise;
pub use harvest::{Window, windows};
pub use record::Rewrite;
pub use search::{Budget, Search, search};
pub use sequence::{Cost, Sequence, SequenceError, parse_register};
pub use stoke::{Chains, stoke};

use spec::Spec;

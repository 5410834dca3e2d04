//! The passes that work on natural loops.

mod invariants;
mod promote;
mod rotate;

pub use invariants::hoist_invariants;
pub use promote::promote_loops;
pub use rotate::rotate;

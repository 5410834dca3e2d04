//! The passes that work on natural loops.

mod counters;
mod invariants;
mod promote;
mod rehearse;
mod rotate;
mod strings;
mod unroll;
mod unswitch;

pub use counters::choose_counters;
pub use invariants::hoist_invariants;
pub use promote::promote_loops;
pub use rotate::rotate;
pub use strings::use_strings;
pub use unroll::unroll;
pub use unswitch::unswitch;

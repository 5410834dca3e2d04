//! Analyses of machine code as it stands, for any program: no calling convention and no function bounds are
//! assumed.

mod functions;
mod graph;
mod layout;
mod liveness;
mod stack;
mod symbolic;

pub use functions::{Functions, labels};
pub use graph::{Block, BlockId, Graph, Kind};
pub use layout::{Dependence, Habit, layout_dependences};
pub(crate) use layout::{Numbers, numbered_dependences, numeric_access};
pub use liveness::Liveness;
pub use stack::{Frame, Stack};
pub(crate) use symbolic::{Mentions, assign_symbolic};

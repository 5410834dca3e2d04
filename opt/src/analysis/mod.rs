//! Facts about functions that passes consult. Nothing here changes the code.

mod effects;
mod induction;
mod interval;
mod memory;
mod pointers;
mod ranges;
mod rom;
mod safety;
mod tags;
mod weights;
mod words;

pub use effects::{Effects, Environment, Footprint};
pub use induction::{Affine, Induction, Passes, Sum, Test};
pub use interval::Interval;
pub use memory::{Memory, Region};
pub use pointers::{Pointers, Reach, Root};
pub use ranges::Ranges;
pub use rom::Rom;
pub use tags::Known;
pub use weights::{Price, estimate_weights};
pub use words::{Touched, Word};

//! Programs whose addresses are bare numbers: packed cartridges, and assembly that depends on its own layout.
//!
//! Nothing in such an image can move, since any number may be an address. So the image stays where it is, and a
//! copy of its code is optimized and appended. In the copy, direct jumps and calls lead to labels, and every other
//! number stays as it was and so still points into the image. A JMP then replaces the first two words of the
//! program, and of each function that a number points to.
//!
//! That is sound if nothing reads those words, and if a jump through a register goes only to a return point, to
//! an address that the image holds as one word, or into a table of JMPs that starts at such an address. Where the
//! code is seen to do otherwise, it is left as it is.

mod copy;
mod discover;
mod listing;
mod opening;

pub(crate) use copy::Copy;
pub use listing::{disassemble, from_words};
pub(crate) use opening::keep_opening;

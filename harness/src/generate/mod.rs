//! Random programs for testing the optimizer, as assembly text.
//!
//! Any bytes give a valid program that ends, by HLT or by a hardware error. Fewer or lower bytes give a simpler
//! one, so shrinking the bytes shrinks the program. Values come from port reads, so folding cannot empty it.
//!
//! Programs keep to the optimizer's assumptions: a local is written before it is read, an index stays inside its
//! object, and the stack is reached only through SP and BP. No code or stack address reaches a port or decides a
//! branch. No result depends on the host: shift counts and conversions stay in range, arithmetic meets no NaN,
//! INT_MIN is not divided by -1, and transcendental results are rounded coarsely.

/// Appends one formatted instruction to a [`Writer`].
macro_rules! emit {
    ($writer:expr, $($format:tt)*) => {{
        let line = format!($($format)*);
        $writer.line(&line)
    }};
}

mod compiled;
mod freeform;
mod lua;
mod writer;

use std::ops::Range;

use arbitrary::Unstructured;

use writer::Writer;

/// The RAM that generated programs use for globals.
pub const GLOBALS: Range<u32> = 0..2048;
/// The RAM that generated programs use as C's heap.
pub const HEAP: Range<u32> = 0x10_0000..0x10_0040;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Shape {
    /// Like the official C compiler's output.
    Compiled,
    /// Like v32lua's output.
    Lua,
    /// Like hand-written assembly, with no convention.
    Freeform,
}

impl Shape {
    pub const ALL: [Shape; 3] = [Shape::Compiled, Shape::Lua, Shape::Freeform];

    /// A program of about `statements` statements at most, each a few to a few dozen instructions.
    pub fn generate(self, bytes: &[u8], statements: u32) -> String {
        let writer = Writer::new(Unstructured::new(bytes), statements);
        match self {
            Shape::Compiled => compiled::program(writer),
            Shape::Lua => lua::program(writer),
            Shape::Freeform => freeform::program(writer),
        }
    }
}

//! The integration tests of the harness, in one binary.

mod fuzzing;
mod standalone;

//! The integration tests of the harness, in one binary.

mod commands;
mod common;
mod fuzzing;
mod plays;
mod replay;
mod search;
mod standalone;
mod superopt;

//! The integration tests of the harness, in one binary.

mod check;
mod commands;
mod common;
mod docs;
mod fuzzing;
mod plays;
mod replay;
mod reports;
mod sanitize;
mod search;
mod standalone;
mod superopt;

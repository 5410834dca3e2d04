//! The optimizer's integration tests, in one binary.

mod assembler;
mod prover;
mod rules;
mod superopt;

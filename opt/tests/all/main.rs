//! The optimizer's integration tests, in one binary.

mod assembler;
mod dispatch;
mod flow;
mod image;
mod ir;
mod machine;
mod passes;
mod peephole;
mod play;
mod prover;
mod rules;
mod solver;
mod superopt;

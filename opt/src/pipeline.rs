//! The order in which the optimizer works.

use crate::asm::Program;
use crate::{Gate, Options, Outcome};

/// Optimizes a whole program. The result is the same for any number of threads.
pub fn optimize(program: &Program, options: &Options) -> Outcome {
    let gate = Gate::new(options);
    let program = program.clone();
    Outcome { program, functions: Vec::new(), inlined: Vec::new(), rounds: gate.into_rounds(), dump: None }
}

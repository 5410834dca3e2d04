//! The order in which the optimizer works.

use crate::asm::Program;
use crate::ssa::{self, Linkage, Rebuilt};
use crate::{Gate, Options, Outcome};

/// Optimizes a whole program. The result is the same for any number of threads.
pub fn optimize(program: &Program, options: &Options) -> Outcome {
    let gate = Gate::new(options);
    let Rebuilt { program, functions, inlined, dump } = ssa::rebuild(program, &Linkage::default(), &gate);
    Outcome { program, functions, inlined, rounds: gate.into_rounds(), dump }
}

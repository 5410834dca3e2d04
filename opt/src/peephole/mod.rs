//! Peepholes: local rewrites of machine code that hold in any program whose instructions may move.
//!
//! They know no calling convention and do not take BP for a frame pointer. Labels, comments and the instructions
//! that link frames all stay. A round makes three sweeps in linear time:
//!
//! | Sweep | Direction | Passes |
//! |---|---|---|
//! | [`forward`] | down each run of code with one entry | all that need to know values |
//! | [`dead`] | up the program | dead-regs |
//! | [`jumps`] | down the program | jumps, jmp-chain |
//!
//! Liveness is computed once a round. That is enough, because no sweep makes a register live at a jump target or
//! across a call where it was not.

mod arithmetic;
mod dead;
mod editor;
mod forward;
mod jumps;
mod memory;
mod operands;
mod values;

use crate::asm::{Label, Program};
use crate::machine::{Graph, Liveness, Stack};
use crate::{Gate, Pass};
use editor::Editor;

/// Real programs settle in four or five rounds. A limit keeps the time linear on any other.
const DEFAULT_ROUNDS: u32 = 8;

/// Unless the rounds are counted out, one that makes under a rewrite for this many statements is the last.
const STATEMENTS_PER_REWRITE: usize = 200;

/// Repeats the peepholes while that pays. The addresses of `exported` labels count as taken.
pub fn run(program: &mut Program, exported: &[Label], gate: &Gate) {
    if !gate.options().passes.iter().any(Pass::is_peephole) {
        return;
    }
    for _ in 0..gate.options().max_rounds.unwrap_or(DEFAULT_ROUNDS) {
        let graph = Graph::new(program, exported);
        let stack = Stack::new(program, &graph);
        let liveness = Liveness::on(program, &graph, &stack);
        let mut editor = Editor::new(program, &graph, &stack, gate);
        forward::sweep(&mut editor, &liveness);
        dead::sweep(&mut editor, &liveness);
        jumps::sweep(&mut editor);
        editor.finish();
        let few = gate.options().max_rounds.map_or(program.statements.len() / STATEMENTS_PER_REWRITE, |_| 0);
        if gate.end_round() <= few as u64 {
            return;
        }
    }
}

//! Whether a program keeps to what the optimizer may assume, as far as its plays show.
//!
//! The test runs a twin whose stack starts lower, whose code lies elsewhere, and whose new frames are filled with
//! their own addresses. A program that depends on none of those makes the same events.

use rustc_hash::FxHashSet;
use v32_emu::isa::{BinOp, Reg};
use v32_opt::asm::{self, Instr, Item, Operand, Program, Statement};

use crate::fuzz::{Oracle, Record};

/// How far the twin's stack is moved. It is odd, so that even the lowest bit of an address changes.
const SHIFT: u32 = 1001;
/// Larger frames are not filled, which would cost more than the rest of the test.
const LARGEST_FILLED_FRAME: u32 = 64;

pub fn is_well_behaved(oracle: &mut Oracle, program: &Program, records: &[Record]) -> bool {
    let lines = program.statements.iter().zip(program.offsets());
    let starts: FxHashSet<u32> = lines.filter(|(line, _)| line.instr().is_some()).map(|(_, offset)| offset).collect();
    let runs_only_code =
        records.iter().all(|record| record.profile.tallies.keys().all(|offset| starts.contains(offset)));
    runs_only_code && oracle.compare(&asm::assemble(&twin(program)).into(), records).is_ok()
}

fn twin(program: &Program) -> Program {
    let line = |instr| Statement::new(Item::Instr(instr), Default::default());
    let shift = |reg| line(Instr::Binary(BinOp::Isub, reg, Operand::Imm(SHIFT)));
    let mut statements = vec![shift(Reg::SP), shift(Reg::BP), line(Instr::Mov(Reg::R0, Operand::Reg(Reg::R0)))];
    for original in &program.statements {
        match original.instr() {
            Some(Instr::Binary(BinOp::Isub, Reg::SP, Operand::Imm(words @ ..=LARGEST_FILLED_FRAME))) => {
                statements.extend((0..words).map(|_| line(Instr::Push(Reg::SP))));
            }
            _ => statements.push(original.clone()),
        }
    }
    Program { statements, ..program.clone() }
}

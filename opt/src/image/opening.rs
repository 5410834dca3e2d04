//! The first words of a program, which even one without numeric addresses can reach.
//!
//! A program that untags ROM addresses with `or R, 0x20000000` gets the address of its own first word from an empty
//! payload. To v32lua, `-nil` is the string that starts there, and it prints one glyph for each word up to the first
//! zero. So that many words stay in front.

use v32_emu::isa::{BinOp, CARTRIDGE_BASE};

use crate::asm::{Data, Instr, Item, Operand, Origin, Program, Statement, assemble};

/// The longest opening that is kept.
const MAX_WORDS: usize = 32;

/// The words up to and including the first zero.
fn opening(program: &Program) -> Option<Vec<u32>> {
    let mut words = assemble(program);
    words.truncate(words.iter().take(MAX_WORDS).position(|&word| word == 0)? + 1);
    Some(words)
}

/// Makes `optimized` start with a string as long as the one that `original` starts with, if that could be read.
pub(crate) fn keep_opening(original: &Program, optimized: &mut Program) {
    let untags = |instr| matches!(instr, Instr::Binary(BinOp::Or, _, Operand::Imm(CARTRIDGE_BASE)));
    if !original.statements.iter().filter_map(Statement::instr).any(untags) {
        return;
    }
    let Some(words) = opening(original).filter(|words| words.len() > 2) else { return };
    if opening(optimized).is_some_and(|new| new.len() == words.len()) {
        return;
    }
    let start = optimized.labels.fresh("_after_opening");
    let items = [
        Item::Instr(Instr::Jmp(Operand::Label(start))),
        Item::Data(Data::Integers(words[2..].to_vec())),
        Item::Label(start),
    ];
    let mut head = items.map(|item| Statement::new(item, Origin::default()));
    head[1].comment = Some(" the program can read its first words as a string".into());
    optimized.statements.splice(..0, head);
}

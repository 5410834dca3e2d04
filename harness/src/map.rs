//! From addresses in a running program back to its statements, lines and functions.

use rustc_hash::FxHashSet;
use v32_emu::isa::{ADDRESS_MASK, CARTRIDGE_BASE};
use v32_opt::asm::{Instr, Item, Label, Operand, Origin, Program};

pub struct Map<'a> {
    pub program: &'a Program,
    /// Of each statement.
    pub offsets: Vec<u32>,
}

impl<'a> Map<'a> {
    pub fn new(program: &'a Program) -> Map<'a> {
        Map { program, offsets: program.offsets() }
    }

    /// The index of the statement that holds the word at `address`.
    pub fn statement_at(&self, address: u32) -> Option<usize> {
        let offset = (address & ADDRESS_MASK).checked_sub(CARTRIDGE_BASE)?;
        let index = self.offsets.partition_point(|&start| start <= offset).checked_sub(1)?;
        (offset - self.offsets[index] < self.program.statements[index].words()).then_some(index)
    }

    pub fn origin_at(&self, address: u32) -> Option<Origin> {
        Some(self.program.statements[self.statement_at(address)?].origin).filter(|origin| origin.line != 0)
    }

    /// The labels that are called, or else have their address taken, in order and with their statements.
    pub fn functions(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let program = self.program;
        let entries = program.statements.iter().filter_map(|statement| match statement.instr()? {
            Instr::Call(Operand::Label(label)) | Instr::Mov(_, Operand::Label(label)) => Some(label),
            _ => None,
        });
        let entries: FxHashSet<Label> = entries.collect();
        program.statements.iter().enumerate().filter_map(move |(index, statement)| match statement.item {
            Item::Label(label) if entries.contains(&label) => Some((index, program.labels.name(label))),
            _ => None,
        })
    }

    /// The nearest of those above `address`.
    pub fn function_at(&self, address: u32) -> Option<&'a str> {
        let statement = self.statement_at(address)?;
        self.functions().take_while(|&(entry, _)| entry < statement).last().map(|(_, name)| name)
    }

    /// `game.asm:12`.
    pub fn line(&self, origin: Origin) -> Option<String> {
        Some(format!("{}:{}", self.program.files.get(origin.file)?.display(), origin.line))
    }

    /// The line and the function, as far as they are known, and otherwise the address.
    pub fn describe(&self, address: u32) -> String {
        let place = self.origin_at(address).and_then(|origin| self.line(origin)).unwrap_or(format!("0x{address:08X}"));
        self.function_at(address).map_or(place.clone(), |function| format!("{place}, in {function}"))
    }
}

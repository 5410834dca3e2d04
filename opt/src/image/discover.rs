//! Finds the instructions among the words of an image.

use std::collections::{BTreeMap, BTreeSet};

use v32_emu::isa::CARTRIDGE_BASE;

use crate::asm::{Instr, Operand};

/// After this many instructions in a row, words are taken for code.
const LONG_RUN: usize = 64;

/// What a number points to, if a jump were to go there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pointee {
    /// Words that make no sense as code, or that do nothing but halt.
    Data,
    /// A few operations and a return. A table of floats or bit masks can look like that.
    Doubtful,
    Function,
    /// The first of several JMPs in a row, which an index may choose between.
    JumpTable,
}

impl Pointee {
    pub fn is_code(self) -> bool {
        matches!(self, Pointee::Function | Pointee::JumpTable)
    }
}

/// The code that has been found. Positions are offsets in words from the start of the image.
pub(super) struct Discovery<'a> {
    pub words: &'a [u32],
    /// Each position that control may reach, and its instruction if it has one. Instructions may overlap.
    pub code: BTreeMap<u32, Option<Instr>>,
    /// The targets of direct jumps, and of direct calls.
    pub jumped_to: BTreeSet<u32>,
    pub called: BTreeSet<u32>,
}

impl<'a> Discovery<'a> {
    /// Everything that direct jumps and calls reach from the first word.
    pub fn new(words: &'a [u32]) -> Discovery<'a> {
        let mut discovery =
            Discovery { words, code: BTreeMap::new(), jumped_to: BTreeSet::new(), called: BTreeSet::new() };
        discovery.explore(0);
        discovery
    }

    pub fn position(&self, address: u32) -> Option<u32> {
        address.checked_sub(CARTRIDGE_BASE).filter(|&position| (position as usize) < self.words.len())
    }

    fn decode(&self, position: u32) -> Option<Instr> {
        Instr::decode(self.words.get(position as usize..)?)
    }

    /// The position that `instr` jumps to or calls by number.
    pub fn target(&self, instr: Instr) -> Option<u32> {
        if let Operand::Imm(address) = instr.target()? { self.position(address) } else { None }
    }

    /// Adds the code that `start` leads to. Every call is taken to return.
    pub fn explore(&mut self, start: u32) {
        let mut pending = vec![start];
        while let Some(position) = pending.pop() {
            let instr = self.decode(position);
            let (None, Some(instr)) = (self.code.insert(position, instr), instr) else { continue };
            if let Some(target) = self.target(instr) {
                if matches!(instr, Instr::Call(_)) { &mut self.called } else { &mut self.jumped_to }.insert(target);
                pending.push(target);
            }
            pending.extend(instr.falls_through().then(|| position + instr.words()));
        }
    }

    /// The positions after the first whose address is a word of the image, other than as the operand of a jump or
    /// call, and the entries of the jump tables among them.
    pub fn pointed_to(&self) -> BTreeMap<u32, Pointee> {
        let pairs = self.words.array_windows::<2>();
        let pointers = pairs.filter_map(|pair| {
            let position = self.position(pair[1]).filter(|&position| position != 0)?;
            Instr::decode(pair).and_then(|instr| self.target(instr)).is_none().then_some(position)
        });
        let mut pointees = BTreeMap::new();
        let mut table_end = 0;
        for position in pointers.collect::<BTreeSet<_>>() {
            let is_table = self.is_jump(position) && self.is_jump(position + 2);
            pointees.insert(position, if is_table { Pointee::JumpTable } else { self.pointee(position) });
            // An entry is two words that do not run on, but the last may be its case's own code.
            let mut entry = position;
            while is_table && entry >= table_end && self.decode(entry).is_some_and(|instr| !instr.falls_through()) {
                entry += 2;
                pointees.insert(entry, self.pointee(entry));
            }
            table_end = table_end.max(entry);
        }
        pointees
    }

    fn is_jump(&self, position: u32) -> bool {
        self.decode(position).is_some_and(|instr| matches!(instr, Instr::Jmp(_)) && self.target(instr).is_some())
    }

    fn pointee(&self, mut position: u32) -> Pointee {
        // The instructions met so far that data is most unlikely to spell.
        let mut telling = 0;
        for _ in 0..LONG_RUN {
            let Some(instr) = self.decode(position) else {
                return if telling > 2 { Pointee::Function } else { Pointee::Data };
            };
            telling += usize::from(match instr {
                Instr::Mov(..)
                | Instr::Load(..)
                | Instr::Store(..)
                | Instr::Lea(..)
                | Instr::Push(_)
                | Instr::Pop(_) => true,
                Instr::In(_, port) | Instr::Out(port, _) => port.name().is_some(),
                _ => false,
            });
            match (instr, instr.target()) {
                _ if self.target(instr).is_some() => return Pointee::Function,
                (Instr::Hlt, _) | (_, Some(Operand::Imm(_))) if telling == 0 => return Pointee::Data,
                _ if instr.falls_through() => position += instr.words(),
                _ if telling == 0 => return Pointee::Doubtful,
                _ => return Pointee::Function,
            }
        }
        if telling > 0 { Pointee::Function } else { Pointee::Data }
    }
}

/// The label for a position that has none of its own.
pub(super) fn name(position: u32, is_function: bool) -> String {
    format!("_{}_{:08X}", if is_function { "function" } else { "at" }, CARTRIDGE_BASE + position)
}

//! The memory of a made-up state, for both programs at once. A word gets its value when it is first touched.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use v32_emu::isa::{CARD_BASE, CARD_WORDS, RAM_WORDS};

use crate::shadow::{Kind, STACK_FLOOR, Site, Tag, Word};

/// Where a function that is checked finds SP: well below the static frames.
pub const ENTRY_SP: u32 = 0x3E_0000;

#[derive(Clone, Copy)]
pub struct Cell {
    pub address: u32,
    pub original: Word,
    pub candidate: u32,
    /// The instruction of the original that wrote it last.
    pub writer: Option<Site>,
}

/// The stack words of both programs, by address.
pub type Stack = FxHashMap<u32, Cell>;

pub fn is_stack(address: u32) -> bool {
    (STACK_FLOOR..RAM_WORDS).contains(&address)
}

pub struct Memory {
    /// For each word of RAM and the card, one more than the index of its cell, or zero.
    slots: Vec<u32>,
    pub cells: Vec<Cell>,
    /// The stack that this run starts with, and the SP below which its other words are free.
    inherited: Arc<Stack>,
    free_below: u32,
    seed: u64,
}

impl Memory {
    pub fn new() -> Memory {
        let slots = vec![0; (RAM_WORDS + CARD_WORDS) as usize];
        Memory { slots, cells: Vec::new(), inherited: Arc::default(), free_below: 0, seed: 0 }
    }

    pub fn reset(&mut self, inherited: Arc<Stack>, free_below: u32, seed: u64) {
        self.cells.drain(..).filter_map(|cell| slot(cell.address)).for_each(|slot| self.slots[slot] = 0);
        (self.inherited, self.free_below, self.seed) = (inherited, free_below, seed);
    }

    /// The cell of an address that can be written, and whether it has just been made up.
    #[inline(always)]
    pub fn cell(&mut self, address: u32) -> Option<(&mut Cell, bool)> {
        let slot = slot(address)?;
        match *self.slots.get(slot)? {
            0 => Some(self.add(address, slot)),
            number => Some((&mut self.cells[number as usize - 1], false)),
        }
    }

    #[inline(never)]
    fn add(&mut self, address: u32, slot: usize) -> (&mut Cell, bool) {
        let inherited = is_stack(address).then(|| self.inherited.get(&address).copied()).flatten();
        let value = self.junk(address);
        let is_free = is_stack(address) && address < self.free_below;
        let tag = if is_free { Tag::new(Kind::Unwritten, 0) } else { Tag::NUMBER };
        self.slots[slot] = self.cells.len() as u32 + 1;
        let made_up = Cell { address, original: Word { value, tag }, candidate: value, writer: None };
        (self.cells.push_mut(inherited.unwrap_or(made_up)), inherited.is_none())
    }

    /// A value for what nothing should depend on. It is of a different sort from run to run, so that a program which
    /// does depend on it goes astray whatever it does with it.
    pub fn junk(&self, key: u32) -> u32 {
        let mixed = (self.seed ^ u64::from(key)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mixed = (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (mixed >> 24) as u32;
        match mixed >> 61 {
            0 => 0,
            1 => bits % 8,
            2 => !(bits % 1000),
            3 | 4 => (bits as i32 as f32 / (1 << 21) as f32).to_bits(),
            5 => bits % 100_000,
            _ => bits,
        }
    }

    /// The stack as it is now, with `settle` applied to the original's words.
    pub fn stack(&self, settle: impl Fn(Word) -> Word) -> Stack {
        let mut stack = Stack::clone(&self.inherited);
        let cells = self.cells.iter().filter(|cell| is_stack(cell.address));
        stack.extend(cells.map(|&cell| (cell.address, Cell { original: settle(cell.original), ..cell })));
        stack
    }
}

#[inline(always)]
fn slot(address: u32) -> Option<usize> {
    match address {
        ..RAM_WORDS => Some(address as usize),
        _ => Some(RAM_WORDS as usize + address.checked_sub(CARD_BASE)? as usize),
    }
}

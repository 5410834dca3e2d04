//! Single words of memory, named by a base and an offset, and whether some code may touch one.

use rustc_hash::FxHashMap;
use v32_emu::isa::ADDRESS_MASK;

use super::{Interval, Memory, Region};
use crate::ir::{Block, Function, Op, Value};

/// A loop with more writes than this is summed up roughly, to keep each question about it cheap.
const MAX_WRITES: usize = 256;

/// The word that a load or store names.
#[derive(Clone, Copy)]
pub struct Word {
    pub base: Value,
    pub offset: i32,
    pub region: Region,
}

impl Word {
    pub fn of(f: &Function, memory: &Memory, access: Value, block: Block) -> Word {
        let offset = f[access].op.offset().expect("only loads and stores name a word");
        Word { base: f[access].args[0], offset, region: memory.accessed(f, access, block) }
    }

    /// The same word without what only the branches above some other block said about it.
    pub fn seen_from(self, f: &Function, memory: &Memory, block: Block) -> Word {
        Word { region: memory.region(f, self.base, Interval::exactly(self.offset), block), ..self }
    }

    fn same_offset(self, other: Word) -> bool {
        (self.offset ^ other.offset) as u32 & ADDRESS_MASK == 0
    }

    pub fn is(self, other: Word) -> bool {
        self.base == other.base && self.same_offset(other)
    }

    pub fn may_be(self, other: Word) -> bool {
        if self.base == other.base { self.same_offset(other) } else { self.region.overlaps(other.region) }
    }
}

/// Everything that some code may write, or may read.
#[derive(Default)]
pub struct Touched {
    words: Vec<Word>,
    regions: Vec<Region>,
}

impl Touched {
    pub fn add(&mut self, f: &Function, memory: &Memory, inst: Value, block: Block, writes: bool) {
        match f[inst].op {
            Op::Load { .. } if !writes => self.words.push(Word::of(f, memory, inst, block)),
            Op::Store { .. } if writes => self.words.push(Word::of(f, memory, inst, block)),
            op if op.touches_memory() && op.offset().is_none() => {
                self.regions.extend(memory.touched(f, inst, block, writes))
            }
            _ => {}
        }
    }

    pub fn by(f: &Function, memory: &Memory, inst: Value, block: Block, writes: bool) -> Touched {
        let mut touched = Touched::default();
        touched.add(f, memory, inst, block, writes);
        touched
    }

    /// What these blocks may write.
    pub fn written_in(f: &Function, memory: &Memory, blocks: &[Block]) -> Touched {
        let mut touched = Touched::default();
        for &block in blocks {
            f[block].insts.iter().for_each(|&inst| touched.add(f, memory, inst, block, true));
        }
        if touched.words.len() + touched.regions.len() > MAX_WRITES {
            touched.coarsen();
        }
        touched
    }

    /// Leaves one region for the RAM, one for each slot, and one for the rest.
    fn coarsen(&mut self) {
        let mut hulls = FxHashMap::default();
        for region in self.words.drain(..).map(|word| word.region).chain(self.regions.drain(..)) {
            let slot = if let Region::Slot { slot, .. } = region { Some(slot) } else { None };
            match (hulls.entry((std::mem::discriminant(&region), slot)).or_insert(region), region) {
                (Region::Ram(hull), Region::Ram(more))
                | (Region::Slot { words: hull, .. }, Region::Slot { words: more, .. }) => {
                    *hull = hull.join(more);
                }
                _ => {}
            }
        }
        self.regions.extend(hulls.into_values());
    }

    pub fn overlaps(&self, region: Region) -> bool {
        self.words.iter().map(|word| &word.region).chain(&self.regions).any(|other| other.overlaps(region))
    }

    pub fn includes(&self, word: Word) -> bool {
        self.regions.iter().any(|region| region.overlaps(word.region))
            || self.words.iter().any(|other| other.may_be(word))
    }
}

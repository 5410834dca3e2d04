//! Merges a block's checks of the stack into one for SP and one for BP.
//!
//! Within a block, a register that is a copy of SP or BP plus a constant stays at a known distance from what that
//! root held on entry. If the whole range of such distances lies in RAM, every access through them does, and none
//! can overflow or underflow the stack. If it does not, the interpreter runs the block.

use std::ops::RangeInclusive;

use crate::isa::Reg;
use crate::machine::pages::PAGE_WORDS;

/// The pages of this many words at the end of RAM are marked whenever generated code runs, so that a stack which
/// lies within them needs no marking of its own.
pub const TOP_WORDS: u32 = 8 * PAGE_WORDS as u32;

const ROOTS: [Reg; 2] = [Reg::SP, Reg::BP];
/// Distances are followed this far, which keeps their sums from wrapping.
const MAX_DISTANCE: u32 = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
struct Derived {
    /// An index into `ROOTS`.
    root: usize,
    distance: i32,
}

/// What a block needs of one root, as distances from it.
pub struct Guard {
    pub root: Reg,
    pub range: RangeInclusive<i32>,
    /// Marking the page at each of these covers every store.
    pub marks: Vec<i32>,
}

#[derive(Default)]
pub struct StackAccesses {
    derived: [Option<Derived>; Reg::COUNT],
    ranges: [Option<(i32, i32)>; ROOTS.len()],
    stores: [Vec<i32>; ROOTS.len()],
    /// Words known to hold a derived value, as place and value: a caller's BP stays derived across a call.
    saved: Vec<(Derived, Derived)>,
}

impl StackAccesses {
    pub fn new(bp_is_frame: bool) -> StackAccesses {
        let mut accesses = StackAccesses::default();
        for (root, reg) in ROOTS.into_iter().enumerate().filter(|&(_, reg)| reg == Reg::SP || bp_is_frame) {
            accesses.derived[reg.index()] = Some(Derived { root, distance: 0 });
        }
        accesses
    }

    pub fn forget(&mut self, reg: Reg) {
        self.derived[reg.index()] = None;
    }

    /// Notes that `reg` becomes `base + offset`.
    pub fn derive(&mut self, reg: Reg, base: Reg, offset: u32) {
        self.derived[reg.index()] = self.sum(base, offset);
    }

    /// Has the guard check `base + offset` and `base` itself, if it can.
    pub fn covers(&mut self, base: Reg, offset: u32) -> bool {
        let Some((base, word)) = self.sum(base, 0).zip(self.sum(base, offset)) else { return false };
        let (low, high) = self.ranges[base.root].get_or_insert((base.distance, base.distance));
        *low = base.distance.min(word.distance).min(*low);
        *high = base.distance.max(word.distance).max(*high);
        true
    }

    /// Likewise, and has the guard mark the word's page.
    pub fn covers_store(&mut self, base: Reg, offset: u32, stored: Option<Reg>) -> bool {
        let Some(word) = self.sum(base, offset) else {
            self.forget_memory();
            return false;
        };
        self.stores[word.root].push(word.distance);
        self.saved.retain(|(place, _)| place.root == word.root && place.distance != word.distance);
        self.saved.extend(stored.and_then(|reg| self.sum(reg, 0)).map(|value| (word, value)));
        self.covers(base, offset)
    }

    /// Notes a store that may go anywhere.
    pub fn forget_memory(&mut self) {
        self.saved.clear();
    }

    /// Notes that `reg` has just been popped.
    pub fn popped(&mut self, reg: Reg) {
        let word = self.sum(Reg::SP, u32::MAX);
        self.derived[reg.index()] = self.saved.iter().find(|saved| Some(saved.0) == word).map(|saved| saved.1);
    }

    pub fn guards(self) -> impl Iterator<Item = Guard> {
        ROOTS.into_iter().zip(self.ranges).zip(self.stores).filter_map(|((root, range), mut marks)| {
            let (low, high) = range?;
            marks.sort_unstable();
            // Stores that lie within a page's length touch no pages but those of the first and the last.
            if let [first, .., last] = marks[..]
                && last - first <= PAGE_WORDS as i32
            {
                marks = vec![first, last];
            }
            marks.dedup();
            Some(Guard { root, range: low..=high, marks })
        })
    }

    fn sum(&self, base: Reg, offset: u32) -> Option<Derived> {
        let Derived { root, distance } = self.derived[base.index()]?;
        let distance = distance.wrapping_add(offset as i32);
        (distance.unsigned_abs() <= MAX_DISTANCE).then_some(Derived { root, distance })
    }
}

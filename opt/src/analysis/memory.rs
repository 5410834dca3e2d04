//! Which words each instruction may read and write.

use smallvec::SmallVec;
use v32_emu::isa::{ADDRESS_MASK, BinOp};

use super::pointers::string_span;
use super::{Environment, Footprint, Interval, Pointers, Ranges, Root};
use crate::ir::{Block, Cfg, Function, Op, Slot, Value};

/// Below this lie the globals and the heap; a computed address above it may be in some frame.
const STACK_FLOOR: i32 = 0x30_0000;
/// An address that is negative by no more than this is past the end of the memory card, and faults.
const FAULTING_BELOW_ZERO: i32 = -0x0F00_0000;

/// A set of words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// Globals or heap, at these addresses.
    Ram(Interval),
    /// These words of a slot; `captured` if unknown pointers may reach it too.
    Slot {
        slot: Slot,
        words: Interval,
        captured: bool,
    },
    Rom,
    /// Anything but the slots that are not captured.
    Unknown,
}

impl Region {
    pub fn overlaps(self, other: Region) -> bool {
        match (self, other) {
            (Region::Ram(a), Region::Ram(b)) => a.overlaps(b),
            (Region::Slot { slot, words, .. }, Region::Slot { slot: other, words: more, .. }) => {
                slot == other && words.overlaps(more)
            }
            (Region::Unknown, Region::Slot { captured, .. }) | (Region::Slot { captured, .. }, Region::Unknown) => {
                captured
            }
            (Region::Unknown, Region::Unknown | Region::Ram(_)) | (Region::Ram(_), Region::Unknown) => true,
            _ => false,
        }
    }
}

pub type Regions = SmallVec<[Region; 4]>;

pub struct Memory<'a> {
    pub ranges: Ranges<'a>,
    pub pointers: Pointers,
    pub env: &'a Environment<'a>,
}

impl<'a> Memory<'a> {
    pub fn new(f: &Function, cfg: &'a Cfg, env: &'a Environment) -> Memory<'a> {
        let ranges = Ranges::new(f, cfg);
        Memory { pointers: Pointers::new(f, cfg, &ranges, env), ranges, env }
    }

    /// Recomputes what is known about an instruction that has moved to `block`.
    pub fn refresh(&mut self, f: &Function, inst: Value, block: Block) {
        self.ranges.refresh(f, inst, block);
        self.pointers.refresh(f, inst, block, &self.ranges);
    }

    /// The words at `span` from `base`, as seen from `block`.
    pub fn region(&self, f: &Function, base: Value, span: Interval, block: Block) -> Region {
        match self.pointers.target(f, base) {
            Some((Root::Slot(slot), offset)) => {
                Region::Slot { slot, words: offset.saturating_add(span), captured: self.pointers.slots[slot].captured }
            }
            Some((Root::Rom, _)) => Region::Rom,
            _ => {
                let addresses = Interval::binary(BinOp::Iadd, self.ranges.at(f, base, block), span);
                match addresses.single().map(|address| address as u32 & ADDRESS_MASK) {
                    Some(address) if address < STACK_FLOOR as u32 => Region::Ram(Interval::exactly(address as i32)),
                    _ if addresses.within(Interval::new(FAULTING_BELOW_ZERO, STACK_FLOOR - 1)) => {
                        Region::Ram(addresses)
                    }
                    _ => Region::Unknown,
                }
            }
        }
    }

    /// The word that a load or store reaches.
    pub fn accessed(&self, f: &Function, access: Value, block: Block) -> Region {
        let offset = f[access].op.offset().expect("only loads and stores have an address");
        self.region(f, f[access].args[0], Interval::exactly(offset), block)
    }

    /// What the instruction may write, or if not `writes`, read.
    pub fn touched(&self, f: &Function, inst: Value, block: Block, writes: bool) -> Regions {
        let (op, args) = (f[inst].op, &f[inst].args);
        let string = |index: usize| self.region(f, args[index], string_span(self.ranges.at(f, args[0], block)), block);
        let mut regions = Regions::new();
        match (op, writes) {
            (Op::Load { .. }, false) | (Op::Store { .. }, true) => regions.push(self.accessed(f, inst, block)),
            (Op::Wait, _) => regions.push(Region::Ram(Interval::new(0, STACK_FLOOR - 1))),
            (Op::Movs, false) => regions.push(string(1)),
            (Op::Movs | Op::Sets, true) => regions.push(string(2)),
            (Op::Cmps, false) => regions.extend([string(1), string(2)]),
            (Op::Call(callee, places), _) => {
                let effects = self.env.effects(callee);
                match if writes { &effects.writes } else { &effects.reads } {
                    Footprint::Anything => regions.push(Region::Unknown),
                    Footprint::Ram(intervals) => regions.extend(intervals.iter().copied().map(Region::Ram)),
                }
                for (place, &arg) in places.iter().zip(args) {
                    let reach = effects.param(place);
                    let span = if writes { reach.writes } else { reach.reads };
                    // What a callee does through a pointer that it captures is in its footprint.
                    if !span.is_empty() && !reach.captured {
                        regions.push(self.region(f, arg, span, block));
                    }
                }
            }
            _ => {}
        }
        regions
    }
}

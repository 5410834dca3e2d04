//! `dead-stores` in the frame: removes the stores, fills and copies into a slot that nothing reads before they are
//! overwritten or the function returns, and cuts a fill down to the words that are read.
//!
//! ```text
//! mov R11, 300; ...; sets            mov [result+7], R0
//! ...                           ->   ...
//! mov R1, [result+7]                 mov R1, [result+7]
//! ```
//!
//! An index stays inside its object, so such a store cannot fault.

use cranelift_entity::SecondaryMap;
use v32_emu::isa::BinOp;

use crate::Permit;
use crate::analysis::{Interval, Memory, Region};
use crate::ir::{Block, Function, Op, Slot, Value};

/// What starting another SETS costs, in cycles; live words closer than this are filled together.
const GAP: i32 = 3;

/// Words of slots, in order.
#[derive(Clone, Default, PartialEq)]
struct Live(Vec<(Slot, Interval)>);

impl Live {
    fn add(&mut self, slot: Slot, mut words: Interval) {
        let around = Interval::new(words.lo.saturating_sub(1), words.hi.saturating_add(1));
        for (_, other) in self.0.extract_if(.., |entry| entry.0 == slot && entry.1.overlaps(around)) {
            words = words.join(other);
        }
        self.0.insert(self.0.partition_point(|entry| (entry.0, entry.1.lo) < (slot, words.lo)), (slot, words));
    }

    fn remove(&mut self, slot: Slot, words: Interval) {
        let hit: Vec<_> = self.0.extract_if(.., |entry| entry.0 == slot && entry.1.overlaps(words)).collect();
        for (_, other) in hit {
            let ends = [Interval::new(other.lo, words.lo - 1), Interval::new(words.hi + 1, other.hi)];
            ends.into_iter().filter(|end| !end.is_empty()).for_each(|end| self.add(slot, end));
        }
    }

    fn among(&self, slot: Slot, words: Interval) -> impl Iterator<Item = Interval> {
        self.0
            .iter()
            .filter(move |entry| entry.0 == slot && entry.1.overlaps(words))
            .map(move |entry| entry.1.meet(words))
    }
}

/// What an instruction does to the slots that only known pointers reach.
struct Access {
    inst: Value,
    /// The words that it may write, and whether it writes them all.
    writes: Option<(Slot, Interval, bool)>,
    reads: Vec<(Slot, Interval)>,
    removable: bool,
}

fn access(f: &Function, memory: &Memory, inst: Value, block: Block) -> Option<Access> {
    let (op, args) = (f[inst].op, &f[inst].args);
    let private = |region: &Region| match *region {
        Region::Slot { slot, words, captured: false } => {
            Some((slot, words.meet(Interval::new(0, f.slots[slot] as i32 - 1)))).filter(|found| !found.1.is_empty())
        }
        _ => None,
    };
    let read = memory.touched(f, inst, block, false);
    let length = if op.offset().is_some() { Some(1) } else { args.first().and_then(|&count| f.as_const(count)) };
    let written =
        memory.touched(f, inst, block, true).first().filter(|_| !matches!(op, Op::Call(..))).and_then(private);
    let exact = || {
        memory
            .pointers
            .target(f, args[if op.offset().is_some() { 0 } else { 2 }])
            .is_some_and(|t| t.1.single().is_some())
    };
    let writes = written.map(|(slot, words)| (slot, words, exact() && length == Some(words.hi - words.lo + 1)));
    let source_is_safe = |region: &Region| match (*region, f[args[1]].op) {
        (Region::Rom, Op::Symbol(label)) => {
            length.is_some_and(|words| memory.env.rom.holds(label, Interval::new(0, words.max(1) - 1)))
        }
        (Region::Ram(words), _) => words.lo >= 0,
        (region, _) => matches!(region, Region::Slot { .. }),
    };
    let removable = writes.is_some() && !op.is_volatile() && read.iter().all(source_is_safe);
    let reads: Vec<_> = read.iter().filter_map(private).collect();
    (writes.is_some() || !reads.is_empty()).then_some(Access { inst, writes, reads, removable })
}

impl Access {
    /// Takes `live` from after the instruction to before it.
    fn step_back(&self, live: &mut Live) {
        if let Some((slot, words, true)) = self.writes {
            live.remove(slot, words);
        }
        self.reads.iter().for_each(|&(slot, words)| live.add(slot, words));
    }
}

pub fn unread_stores(f: &mut Function, memory: &Memory, permit: Permit) -> bool {
    if f.slots.is_empty() {
        return false;
    }
    let mut accesses = SecondaryMap::<Block, std::rc::Rc<[Access]>>::new();
    for (block, data) in f.blocks.iter() {
        let candidates = data.insts.iter().rev().filter(|&&inst| f[inst].op.touches_memory());
        accesses[block] = candidates.filter_map(|&inst| access(f, memory, inst, block)).collect();
    }
    let mut live_in = SecondaryMap::<Block, Live>::new();
    let live_out = |f: &Function, live_in: &SecondaryMap<Block, Live>, block: Block| {
        let mut later = f[block].exit.edges.iter().map(|edge| &live_in[edge.to]);
        let mut live = later.next().cloned().unwrap_or_default();
        later.flat_map(|other| &other.0).for_each(|&(slot, words)| live.add(slot, words));
        live
    };
    let mut again = true;
    while std::mem::take(&mut again) {
        for block in f.blocks.keys().rev() {
            let mut live = live_out(f, &live_in, block);
            accesses[block].iter().for_each(|access| access.step_back(&mut live));
            again |= memory.ranges.cfg().closes_cycle(block) && live != live_in[block];
            live_in[block] = live;
        }
    }
    let mut changed = false;
    for block in f.blocks.keys() {
        let mut live = live_out(f, &live_in, block);
        for access in accesses[block].iter() {
            if let Some((slot, words, whole)) = access.writes.filter(|_| access.removable) {
                let mut read: Vec<Interval> = live.among(slot, words).collect();
                read.dedup_by(|next, kept| (next.lo - kept.hi <= GAP).then(|| kept.hi = next.hi).is_some());
                let cycles: i32 = read.iter().map(|part| part.hi - part.lo + 1 + GAP).sum();
                let shrinks = whole && f[access.inst].op == Op::Sets && read.len() <= 4 && cycles < words.hi - words.lo;
                if (read.is_empty() || shrinks) && permit.fire() {
                    fill_parts(f, block, access.inst, words.lo, &read);
                    changed = true;
                }
            }
            access.step_back(&mut live);
        }
    }
    changed
}

/// Replaces an instruction whose first word is `first` by one SETS for each part.
fn fill_parts(f: &mut Function, block: Block, inst: Value, first: i32, parts: &[Interval]) {
    let source = f[inst].source;
    for part in parts {
        let (offset, count) = (f.constant(part.lo - first), f.constant(part.hi - part.lo + 1));
        let start = f.make(Op::Binary(BinOp::Iadd), &[f[inst].args[2], offset], source);
        let fill = f.make(Op::Sets, &[count, f[inst].args[1], start], source);
        let position = f[block].insts.iter().position(|&other| other == inst).expect("it is in its block");
        f[block].insts.splice(position..position, [start, fill]);
    }
    f.remove(inst);
}

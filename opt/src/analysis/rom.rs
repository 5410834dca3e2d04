//! The words of the cartridge that are known when it is built.

use cranelift_entity::SecondaryMap;
use v32_emu::isa::CARTRIDGE_BASE;

use super::{Interval, Known};
use crate::asm::{Data, Item, Label, Program};
use crate::ir::Op;

/// How many times its size the code is expected to grow by at most.
const GROWTH: usize = 8;

/// A label's place in a run of data with no instruction in it. Such a run is never split or reordered.
#[derive(Clone, Copy)]
struct Anchor {
    run: usize,
    offset: u32,
}

#[derive(Default)]
struct Run<'a> {
    /// Each directive with its offset in the run.
    directives: Vec<(u32, &'a Data)>,
    words: u32,
}

pub struct Rom<'a> {
    runs: Vec<Run<'a>>,
    anchors: SecondaryMap<Label, Option<Anchor>>,
    /// Words that stay at the start of the cartridge, for a program that names them by number.
    image: &'a [u32],
    short: bool,
}

impl<'a> Rom<'a> {
    pub fn new(program: &'a Program, image: &'a [u32]) -> Rom<'a> {
        let short = Rom::allows_tags(image.len() + program.words() as usize + GROWTH * program.code_words() as usize);
        let mut rom = Rom { runs: Vec::new(), anchors: SecondaryMap::new(), image, short };
        for statements in program.statements.split(|statement| statement.instr().is_some()) {
            let mut run = Run::default();
            let mut labels = Vec::new();
            for statement in statements {
                match &statement.item {
                    Item::Label(label) => labels.push((*label, run.words)),
                    Item::Data(data) if data.words() > 0 => run.directives.push((run.words, data)),
                    _ => {}
                }
                run.words += statement.words();
            }
            // A label after the last word is that of the code which follows, and that may move.
            for (label, offset) in labels.into_iter().filter(|&(_, offset)| offset < run.words) {
                rom.anchors[label] = Some(Anchor { run: rom.runs.len(), offset });
            }
            rom.runs.extend((run.words > 0).then_some(run));
        }
        rom
    }

    /// Whether a ROM of this size leaves the high bits of each label the same.
    pub fn allows_tags(words: usize) -> bool {
        words <= Known::OFFSET as usize
    }

    /// Whether the output is taken to allow tags. Whoever links it must check that it does.
    pub fn is_short(&self) -> bool {
        self.short
    }

    /// Whether all of these offsets from the label are data.
    pub fn holds(&self, label: Label, offsets: Interval) -> bool {
        self.anchors[label].is_some_and(|Anchor { run, offset }| {
            offsets.within(Interval::new(-(offset as i32), (self.runs[run].words - offset - 1) as i32))
        })
    }

    /// The word at `offset` from a leaf, as a leaf.
    pub fn word(&self, base: Op, offset: i32) -> Option<Op> {
        let label = match base {
            Op::Symbol(label) if self.holds(label, Interval::exactly(offset)) => label,
            Op::Const(base) => {
                let index = base.wrapping_add_signed(offset).wrapping_sub(CARTRIDGE_BASE);
                return self.image.get(index as usize).map(|&word| Op::Const(word));
            }
            _ => return None,
        };
        let anchor = self.anchors[label]?;
        let position = anchor.offset.wrapping_add_signed(offset);
        let directives = &self.runs[anchor.run].directives;
        let (start, data) = directives[directives.partition_point(|&(start, _)| start <= position) - 1];
        let index = (position - start) as usize;
        Some(match data {
            Data::Integers(words) | Data::Floats(words) => Op::Const(words[index]),
            Data::File { words, .. } => Op::Const(words[index]),
            Data::String(bytes) => Op::Const(bytes.get(index).copied().unwrap_or(0).into()),
            Data::Pointers(labels) => Op::Symbol(labels[index]),
        })
    }
}

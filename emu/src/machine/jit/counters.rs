//! The counters that generated code keeps: one for each way through each block.

use crate::machine::counts::Counts;

/// The first instructions of a block.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// What `Counters::add_block` gave.
    pub block: u32,
    pub instructions: u16,
    /// Whether the last is a JT or JF that jumped.
    pub taken: bool,
}

#[derive(Default)]
pub struct Counters {
    /// The offsets of the instructions of each block, one block after another.
    offsets: Vec<u32>,
    spans: Vec<Span>,
    /// Minus the number of runs: counting down makes the first run borrow, which is cheap to notice.
    pub values: Vec<u64>,
    /// Its first `in_use` items are the counters that are not zero. There is room for all.
    pub list: Vec<u32>,
    pub in_use: usize,
}

impl Counters {
    pub fn add_block(&mut self, offsets: impl Iterator<Item = u32>) -> u32 {
        let block = self.offsets.len() as u32;
        self.offsets.extend(offsets);
        block
    }

    /// The number of a new counter.
    pub fn add(&mut self, span: Span) -> u32 {
        self.spans.push(span);
        self.values.push(0);
        self.list.push(0);
        self.spans.len() as u32 - 1
    }

    pub fn tally(&self, span: Span, runs: u64, counts: &mut Counts) {
        for (left, &offset) in (0..span.instructions).rev().zip(&self.offsets[span.block as usize..]) {
            counts.add(offset, runs, span.taken && left == 0);
        }
    }

    pub fn drain(&mut self, counts: &mut Counts) {
        for index in 0..std::mem::take(&mut self.in_use) {
            let counter = self.list[index] as usize;
            let runs = std::mem::take(&mut self.values[counter]).wrapping_neg();
            self.tally(self.spans[counter], runs, counts);
        }
    }
}

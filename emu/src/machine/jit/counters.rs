//! The counters that generated code keeps: one for each way through each block.

use super::flow::Instruction;
use crate::machine::counts::Counts;

/// Instructions that lie one after another, and have run once each.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub start: u32,
    pub instructions: u16,
    /// Whether the last is a JT or JF that jumped.
    pub taken: bool,
}

impl Span {
    pub fn tally(self, runs: u64, program: &[u32], counts: &mut Counts) {
        for (left, instruction) in (0..self.instructions).rev().zip(Instruction::sequence(program, self.start)) {
            counts.add(instruction.offset, runs, self.taken && left == 0);
        }
    }
}

#[derive(Default)]
pub struct Counters {
    spans: Vec<Span>,
    /// Minus the number of runs: counting down makes the first run borrow, which is cheap to notice.
    pub values: Vec<u64>,
    /// Its first `in_use` items are the counters that are not zero. There is room for all.
    pub list: Vec<u32>,
    pub in_use: usize,
}

impl Counters {
    /// The number of a new counter.
    pub fn add(&mut self, span: Span) -> u32 {
        self.spans.push(span);
        self.values.push(0);
        self.list.push(0);
        self.spans.len() as u32 - 1
    }

    pub fn drain(&mut self, program: &[u32], counts: &mut Counts) {
        for &counter in &self.list[..std::mem::take(&mut self.in_use)] {
            let runs = std::mem::take(&mut self.values[counter as usize]).wrapping_neg();
            self.spans[counter as usize].tally(runs, program, counts);
        }
    }
}

//! How often each instruction of the cartridge has run.

/// The runs of one instruction. Each word that a string instruction handles is a run, so runs add up to cycles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub runs: u64,
    /// For JT and JF: how many of the runs jumped.
    pub taken: u64,
}

pub struct Counts {
    /// Runs and jumps by offset. Plain numbers let the host supply zeroed pages on demand.
    tallies: Vec<[u64; 2]>,
    /// The offsets whose tally is not zero.
    touched: Vec<u32>,
}

impl Counts {
    pub fn new(program_words: usize) -> Counts {
        Counts { tallies: vec![[0; 2]; program_words], touched: Vec::new() }
    }

    /// Does nothing for an offset outside the program.
    #[inline(always)]
    pub fn add(&mut self, offset: u32, runs: u64, taken: bool) {
        let Some([all_runs, all_taken]) = self.tallies.get_mut(offset as usize) else { return };
        if *all_runs == 0 && runs != 0 {
            self.touched.push(offset);
        }
        *all_runs += runs;
        *all_taken += if taken { runs } else { 0 };
    }

    pub fn drain(&mut self, mut visit: impl FnMut(u32, Tally)) {
        for offset in self.touched.drain(..) {
            let [runs, taken] = std::mem::take(&mut self.tallies[offset as usize]);
            visit(offset, Tally { runs, taken });
        }
    }
}

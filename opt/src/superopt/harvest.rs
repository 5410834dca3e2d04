//! Collects the short sequences on which a program spends its cycles, as targets for the search.

use rustc_hash::FxHashMap;
use v32_emu::isa::{Reg, RegSet};

use super::Sequence;
use crate::Profile;
use crate::asm::{Instr, Program};
use crate::machine::{Graph, Liveness};

/// A sequence with its registers numbered in order of appearance, so that all places which differ in no more than
/// their registers count as one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Window {
    pub sequence: Sequence,
    pub dead: RegSet,
}

impl Window {
    fn new(code: &[Instr], live: RegSet) -> Window {
        let mut seen = Vec::new();
        let mut number = |reg: Reg| {
            seen.extend(Some(reg).filter(|reg| *reg != Reg::SP && !seen.contains(reg)));
            seen.iter().position(|&known| known == reg).map_or(reg, |index| Reg::new(index as u8))
        };
        let sequence = Sequence(code.iter().map(|instr| instr.renamed(&mut number)).collect());
        let dead = (0..).zip(seen).filter(|&(_, reg)| !live.contains(reg)).map(|(index, _)| Reg::new(index)).collect();
        Window { sequence, dead }
    }
}

/// Each run of 2 to `max_length` instructions, with the part of the program's cycles that a cycle less in it saves.
pub fn windows(program: &Program, profile: &Profile, max_length: usize) -> FxHashMap<Window, f64> {
    let (liveness, offsets) = (Liveness::new(program, &[]), program.offsets());
    let total: u64 = profile.tallies.values().map(|tally| tally.runs).sum();
    let mut shares = FxHashMap::default();
    for (_, block) in Graph::new(program, &[]).blocks() {
        let instrs: Vec<(usize, Instr)> = block.instrs(program).collect();
        for stretch in
            instrs.split(|&(index, instr)| !Sequence::models(instr) || program.statements[index].is_volatile())
        {
            for window in (2..=max_length).flat_map(|length| stretch.windows(length)) {
                let (last, _) = window[window.len() - 1];
                let Some(tally) = profile.tallies.get(&offsets[last]) else { continue };
                let code: Vec<Instr> = window.iter().map(|entry| entry.1).collect();
                let window = Window::new(&code, liveness.live_after(last));
                *shares.entry(window).or_default() += tally.runs as f64 / total as f64;
            }
        }
    }
    shares
}

//! The quickest way out of each function, by which a run gets through callees that are checked by themselves.

use v32_emu::isa::CARTRIDGE_BASE;
use v32_opt::asm::{Instr, Operand};

use crate::shadow::Listing;

/// A side of a branch is a shortcut if it saves at least this many steps.
const MIN_SAVING: u32 = 6;
/// Each sweep follows one more level of calls, and the figures need not be exact.
const MAX_SWEEPS: usize = 24;

/// For each site with a branch, whether its condition should be other than zero, if one side is a shortcut.
pub fn shortcuts(listing: &Listing) -> Vec<Option<bool>> {
    let statements = listing.program.statements.iter().zip(&listing.offsets);
    let decode = |instr: Instr, site: u32| match instr.target() {
        Some(Operand::Label(label)) => (instr, site, Some(listing.label(label).value - CARTRIDGE_BASE)),
        _ => (instr, site, None),
    };
    let instrs: Vec<_> = statements.filter_map(|(statement, &site)| Some(decode(statement.instr()?, site))).collect();
    // The fewest steps from each site to a return.
    let mut steps = vec![u32::MAX; listing.sites()];
    let mut shortcuts = vec![None; listing.sites()];
    for _ in 0..MAX_SWEEPS {
        let mut has_changed = false;
        for &(instr, site, target) in instrs.iter().rev() {
            let from = |site: u32| steps.get(site as usize).copied().unwrap_or(u32::MAX);
            let (next, target) = (from(site + instr.words()), target.map_or(0, from));
            let fewest = match instr {
                Instr::Ret => 0,
                Instr::Hlt => u32::MAX,
                Instr::Jmp(_) => target,
                Instr::Call(_) => target.saturating_add(next),
                Instr::Branch { when, .. } => {
                    shortcuts[site as usize] = (next.abs_diff(target) >= MIN_SAVING).then_some(when == (target < next));
                    next.min(target)
                }
                _ => next,
            };
            has_changed |=
                std::mem::replace(&mut steps[site as usize], fewest.saturating_add(1)) != fewest.saturating_add(1);
        }
        if !has_changed {
            break;
        }
    }
    shortcuts
}

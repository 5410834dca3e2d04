//! Turns plays into the profile that guides the optimizer.
//!
//! Players feel the frames that come near the budget, so those count up to four times as much as idle ones. A stall
//! of many frames is a loading screen or a hang, and counts as little as an idle frame. Exploration spends its time
//! where nobody does, so it is scaled down to a fraction of gameplay, but never to zero: code that only it reached is
//! cold, not dead.

use std::convert::Infallible;

use v32_emu::isa::CYCLES_PER_FRAME;
use v32_emu::{Console, Snapshot};
use v32_opt::{Profile, Tally};

use crate::game::{self, Game};
use crate::play::{Kind, Playbook};
use crate::pool::Pool;

const BUDGET: u64 = CYCLES_PER_FRAME as u64;
/// The weight of an idle frame.
const BASE: u64 = 4;
/// Work past this many frames without a WAIT is a stall.
const STALL_FRAMES: u64 = 8;
/// Keeps the counts of the longest plays within what a profile file may hold.
const MAX_TOTAL: u128 = 1 << 46;

/// The weight of a frame, given the cycles since the WAIT before it.
fn weight(load: u64) -> u64 {
    if load > STALL_FRAMES * BUDGET { BASE } else { BASE + 3 * BASE * load.min(BUDGET).pow(2) / BUDGET.pow(2) }
}

/// Weighted runs and jumps by offset, for gameplay and then for exploration.
type Sums = Vec<[u64; 4]>;

pub fn record(game: &Game, book: &Playbook) -> Profile {
    let workers = Pool::new(|| (game.counting_console(), vec![[0; 4]; game.cartridge.program.len()], 0));
    let Ok(_) = book.walk(&workers, |(console, sums, end): &mut (Console, Sums, usize), visit| {
        game.begin(console, visit.play, visit.earlier.map(|(snapshot, _): &(Snapshot, u64)| snapshot));
        let mut load = visit.earlier.map_or(0, |earlier| earlier.1);
        let column = if visit.play.kind == Kind::Gameplay { 0 } else { 2 };
        for pads in visit.play.inputs() {
            let frame = game::run_frame(console, pads, &mut ());
            load += u64::from(frame.cycles);
            let weight = weight(load);
            console.machine.drain_counts(|offset, tally| {
                sums[offset as usize][column] += weight * tally.runs;
                sums[offset as usize][column + 1] += weight * tally.taken;
                *end = (*end).max(offset as usize + 1);
            });
            match frame.end {
                Some(_) => break,
                None if frame.waited => load = 0,
                None => {}
            }
        }
        Ok::<_, Infallible>(((console.snapshot(), load), ()))
    });

    let mut total = Sums::new();
    for (_, sums, end) in workers.into_items() {
        total.resize(total.len().max(end), [0; 4]);
        total.as_flattened_mut().iter_mut().zip(sums.as_flattened()).for_each(|(total, sum)| *total += sum);
    }
    blend(&total)
}

/// Exploration gets up to half of gameplay's weight, in proportion to how much of the code it alone reached.
fn blend(sums: &Sums) -> Profile {
    let sum = |column: usize| sums.iter().map(|row| u128::from(row[column])).sum::<u128>();
    let (played, explored) = (sum(0), sum(2));
    let reached = || (0..).zip(sums).filter(|(_, row)| row[0] + row[2] > 0);
    let only_explored = reached().filter(|(_, row)| row[0] == 0).count() as u128;
    let share = if played == 0 { explored } else { played * only_explored / (2 * reached().count() as u128) };
    let share = share.min(explored);
    let divisor = (played + share).div_ceil(MAX_TOTAL).max(1);
    let mix = |in_play: u64, in_exploration: u64| {
        let scaled = (u128::from(in_play) + u128::from(in_exploration) * share / explored.max(1)) / divisor;
        (scaled as u64).max(u64::from(in_play + in_exploration > 0))
    };
    let tally = |row: &[u64; 4]| {
        let (taken, passed) = (mix(row[1], row[3]), mix(row[0] - row[1], row[2] - row[3]));
        Tally { runs: taken + passed, taken }
    };
    Profile { tallies: reached().map(|(offset, row)| (offset, tally(row))).collect() }
}

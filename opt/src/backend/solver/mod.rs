//! `solve-hot`: orders the instructions and chooses the registers of the hottest code with a constraint solver.
//!
//! With no pipeline to fill, the only thing that order and registers decide is how many *moves* run: copies before
//! an operand is overwritten, spills, reloads, constants made again, and the moves on edges, the back edge included.
//!
//! ```text
//! mov R0, R1                  lea R0, [R1+4]
//! imul R0, 44           ->    imul R1, 44
//! lea R1, [R1+4]
//! ```
//!
//! The allocator's result is cut into [pieces](pieces), hot ones are grouped into [regions](region), and each region
//! is [modelled](model) with everything outside it held still. A solution is [spelled](spell) as steps and replaces
//! the allocator's only if those are cheaper. The same [checker](super::check) then verifies the function.

mod model;
mod pieces;
mod region;
mod spell;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use v32_emu::isa::RegSet;

use super::check::check;
use super::steps::Steps;
use crate::asm::Program;
use crate::constraints::Effort;
use crate::ir::{Cfg, Function, Module, Source};
use crate::passes::Driver;
use crate::{Pass, RegionReport};
use pieces::{Piece, Pieces};
use region::Region;

/// A region is solved if its moves take this part of the program's cycles, which bounds the number of regions.
const MIN_SHARE: f64 = 0.001;
/// The solver's steps for a whole program, about a second's worth. Each function gets its share by cycles.
const PROGRAM_EFFORT: f64 = 70_000.0;
/// The most of them that a region may take for each percent of all cycles that its moves take.
const EFFORT_PER_PERCENT: f64 = 15_000.0;
/// What each region gets on top, which is enough for most small ones.
const BASE_EFFORT: u64 = 500;

pub struct Solver {
    /// The cycles of the whole program, if a profile says.
    cycles: Option<f64>,
    /// The cycles of the functions so far, now that their moves are known.
    allocated: AtomicU64,
    /// With their figures still in cycles.
    reports: Mutex<Vec<(Source, RegionReport)>>,
}

impl Solver {
    pub fn new(module: &Module, driver: Driver) -> Solver {
        let cycles = driver.gate.options().profile.as_ref().map(|_| module.cycles());
        Solver { cycles, allocated: AtomicU64::new(0), reports: Mutex::default() }
    }

    /// What became of each region, the hottest first.
    pub fn into_reports(self, input: &Program) -> Vec<RegionReport> {
        let mut reports = self.reports.into_inner().expect("no holder of the lock panics");
        reports.sort_by(|a, b| b.1.share.total_cmp(&a.1.share).then_with(|| a.1.function.cmp(&b.1.function)));
        let total = self.allocated.into_inner() as f64;
        let finish = |(source, mut report): (Source, RegionReport)| {
            report.origin = input.statements[source.0 as usize].origin;
            for figure in [&mut report.share, &mut report.heuristic, &mut report.chosen, &mut report.bound] {
                *figure /= total;
            }
            report
        };
        reports.into_iter().map(finish).collect()
    }

    /// Improves `steps`, and reorders the instructions of `f` to match.
    pub fn improve(&self, driver: Driver, f: &mut Function, cfg: &Cfg, steps: &mut Steps, registers: RegSet) {
        let Some((cycles, permit)) =
            self.cycles.filter(|&cycles| cycles > 0.0).zip(driver.gate.permit(Pass::SolveHot, &f.name))
        else {
            return;
        };
        let mut pieces = Pieces::new(f, cfg, steps);
        let own: f64 = pieces.pieces.values().map(Piece::cycles).sum();
        self.allocated.fetch_add(own.ceil() as u64, Ordering::Relaxed);
        let mut allowance = (PROGRAM_EFFORT * (own / cycles).min(1.0)) as u64;
        let groups = region::group(&pieces, MIN_SHARE * cycles);
        let (mut needs, mut changed) = (None, false);
        for members in groups {
            let region = Region::new(f, &pieces, needs.get_or_insert_with(|| pieces.needs(f)), members, registers);
            let before = pieces.overhead(&region.members, &region.links);
            let granted = allowance.min((EFFORT_PER_PERCENT * 100.0 * before.cycles / cycles) as u64);
            let mut effort = Effort(granted + BASE_EFFORT);
            let result = model::solve(&region, &mut effort);
            allowance -= granted.saturating_sub(effort.0);
            let mut report = RegionReport {
                function: f.name.to_string(),
                origin: Default::default(),
                is_loop: region.is_loop(),
                share: region.cycles(),
                heuristic: before.cycles,
                chosen: before.cycles,
                bound: before.cycles * result.bound,
                optimal: result.proved && result.plan.is_none(),
            };
            let source = region.source();
            if let Some(plan) = &result.plan {
                let (mut change, (members, links)) = (spell::spell(&region, plan), (region.members, region.links));
                pieces.exchange(&mut change);
                let after = pieces.overhead(&members, &links);
                let (saved, added) = (before.cycles - after.cycles, after.moves as f64 - before.moves as f64);
                if saved > 0.0 && driver.env.price.affords(saved, added) && permit.fire() {
                    (needs, changed) = (None, true);
                    report.chosen = after.cycles;
                    report.optimal = result.proved && after.moves <= plan.moves;
                } else {
                    pieces.exchange(&mut change);
                }
            }
            report.bound = if report.optimal { report.chosen } else { report.bound.min(report.chosen) };
            self.reports.lock().expect("no holder of the lock panics").push((source, report));
        }
        if changed {
            pieces.write_back(f, steps);
            if let Err(problem) = check(f, steps) {
                panic!("after solve-hot, in {}: {problem}\n{f}", f.name);
            }
        }
    }
}

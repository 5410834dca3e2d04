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

use v32_emu::isa::RegSet;

use super::check::check;
use super::steps::Steps;
use crate::asm::Program;
use crate::constraints::Effort;
use crate::ir::{Cfg, Function, Module, Source};
use crate::passes::Driver;
use crate::{Pass, RegionReport};
use pieces::Pieces;
use region::Region;

/// A region is solved if its moves take this part of the program's cycles, which bounds the number of regions.
const MIN_SHARE: f64 = 0.0005;
/// The solver's steps for a region whose moves take `MIN_SHARE`, and the most for any.
const EFFORT: u64 = 4_000;
const MAX_EFFORT: u64 = 40_000;

pub struct Solver {
    /// The cycles of the whole program, if a profile says.
    cycles: Option<f64>,
    reports: Mutex<Vec<(Source, RegionReport)>>,
}

impl Solver {
    pub fn new(module: &Module, driver: Driver) -> Solver {
        let cycles = driver.gate.options().profile.as_ref().map(|_| module.cycles());
        Solver { cycles, reports: Mutex::default() }
    }

    /// What became of each region, the hottest first.
    pub fn into_reports(self, input: &Program) -> Vec<RegionReport> {
        let mut reports = self.reports.into_inner().expect("no holder of the lock panics");
        reports.sort_by(|a, b| b.1.share.total_cmp(&a.1.share).then_with(|| a.1.function.cmp(&b.1.function)));
        let locate = |(source, report): (Source, _)| RegionReport {
            origin: input.statements[source.0 as usize].origin,
            ..report
        };
        reports.into_iter().map(locate).collect()
    }

    /// Improves `steps`, and reorders the instructions of `f` to match.
    pub fn improve(&self, driver: Driver, f: &mut Function, cfg: &Cfg, steps: &mut Steps, registers: RegSet) {
        let Some((cycles, permit)) = self.cycles.zip(driver.gate.permit(Pass::SolveHot, &f.name)) else { return };
        let mut pieces = Pieces::new(f, cfg, steps);
        let groups = region::group(f, &pieces, MIN_SHARE * cycles);
        let (mut needs, mut changed) = (None, false);
        for members in groups {
            let region = Region::new(f, &pieces, needs.get_or_insert_with(|| pieces.needs(f)), members, registers);
            let before = pieces.overhead(&region.members, &region.links);
            let effort = (EFFORT as f64 * before.cycles / (MIN_SHARE * cycles)) as u64;
            let result = model::solve(&region, &mut Effort(effort.clamp(EFFORT, MAX_EFFORT)));
            let share = |part: f64| part / cycles;
            let mut report = RegionReport {
                function: f.name.to_string(),
                origin: Default::default(),
                is_loop: region.is_loop(),
                share: share(region.cycles()),
                heuristic: share(before.cycles),
                chosen: share(before.cycles),
                bound: share(before.cycles * result.bound),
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
                    report.chosen = share(after.cycles);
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

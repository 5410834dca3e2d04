//! What a build learned that the user should read, apart from its figures.

use serde::Serialize;
use v32_opt::Treatment;

use super::{Build, Job};
use crate::map::Map;
use crate::sanitize::GameBug;

/// Loops with less of the cycles are listed only in JSON.
const HOT_LOOP: f64 = 0.05;

#[derive(Serialize)]
pub struct Findings {
    bugs: Vec<GameBug>,
    exclusions: Vec<Excluded>,
    unreached: Vec<String>,
    left_alone: Vec<LeftAlone>,
    timing_changes: Vec<String>,
    hot_regions: Vec<HotRegion>,
}

#[derive(Serialize)]
struct Excluded {
    what: String,
    /// What happens with it switched on.
    cause: String,
    line: Option<String>,
}

#[derive(Serialize)]
struct LeftAlone {
    function: String,
    reason: String,
}

/// A loop or stretch of code that the constraint solver worked on. The figures are parts of all cycles.
#[derive(Serialize)]
struct HotRegion {
    function: String,
    line: Option<String>,
    is_loop: bool,
    share: f64,
    moves: f64,
    /// The least that its moves can take under the solver's model.
    bound: f64,
    optimal: bool,
}

/// One kind of finding, in words.
pub struct Section {
    pub heading: &'static str,
    pub items: Vec<String>,
}

impl Findings {
    pub fn new(job: &Job, build: &Build) -> Findings {
        let (solution, map) = (&build.solution, Map::new(job.program));
        let exclusions = solution.concessions.iter().map(|(concession, fault)| Excluded {
            what: concession.describe(&map),
            cause: fault.description.clone(),
            line: fault.origin.and_then(|origin| map.line(origin)),
        });
        let left_alone = solution.outcome.functions.iter().filter_map(|function| match &function.treatment {
            Treatment::Kept(_) if build.unreached.contains(&function.name) => None,
            Treatment::Kept(reason) => Some(LeftAlone { function: function.name.clone(), reason: reason.clone() }),
            _ => None,
        });
        let hot_regions = solution.outcome.regions.iter().map(|region| HotRegion {
            function: region.function.clone(),
            line: map.line(region.origin),
            is_loop: region.is_loop,
            share: region.share,
            moves: region.chosen,
            bound: region.bound,
            optimal: region.optimal,
        });
        let lifts = solution.options.passes.iter().any(|pass| !pass.is_peephole());
        Findings {
            bugs: build.bugs.clone(),
            exclusions: exclusions.collect(),
            unreached: build.unreached.clone(),
            left_alone: left_alone.filter(|_| lifts).collect(),
            hot_regions: hot_regions.collect(),
            timing_changes: build.before.changes(&build.after),
        }
    }

    /// Every kind, found or not. The summary and the HTML page both show these.
    pub fn sections(&self) -> Vec<Section> {
        let exclusions = self.exclusions.iter().map(|Excluded { what, cause, line }| {
            let line = line.as_ref().map_or(String::new(), |line| format!(" at {line}"));
            format!("{what}\n    otherwise, {cause}{line}")
        });
        let left_alone = self.left_alone.iter().map(|kept| format!("{}: {}", kept.function, kept.reason));
        let hot_loops = self.hot_regions.iter().filter(|found| found.is_loop && found.share >= HOT_LOOP).map(|found| {
            let place = found.line.as_ref().unwrap_or(&found.function);
            let verdict = match found.optimal {
                true => "proved optimal".to_owned(),
                false => format!("within {:.1}% of optimal", 100.0 * (found.moves - found.bound) / found.share),
            };
            format!("{place}: {:.0}% of the cycles, {verdict}", 100.0 * found.share)
        });
        vec![
            Section { heading: "Bugs in the game itself", items: self.bugs.iter().map(GameBug::to_string).collect() },
            Section { heading: "Switched off to keep the behaviour", items: exclusions.collect() },
            Section { heading: "Left as they are, since nothing could run them", items: self.unreached.clone() },
            Section { heading: "Functions that were not rebuilt", items: left_alone.collect() },
            Section { heading: "What the new speed changes", items: self.timing_changes.clone() },
            Section { heading: "Order and registers of the hottest loops", items: hot_loops.collect() },
        ]
    }
}

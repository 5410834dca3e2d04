//! Checks each optimized function against the original from made-up states, so that code which no play reaches is
//! checked too.
//!
//! Both versions are entered with the same arguments, and see the same memory and the same port values. They must make
//! the same events, and at a return, a WAIT or a HLT hold the same globals, heap and results. Calls run for real, and
//! a function that was inlined is checked inside each of its callers.
//!
//! Passes are right for any state that keeps the named assumptions and the bounds in a function's
//! [`Convention`](v32_opt::Convention), so a state need not be one that the game can get into. The original runs on
//! the [tracker](crate::shadow), which ends a run where an assumption breaks; the events up to there still count.
//!
//! Budgets are counted in steps and each function has its own seed, so the result is the same on any machine.

mod campaign;
mod inputs;
mod memory;
mod original;
mod run;
mod shortcuts;
mod subject;
mod terms;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use v32_opt::{Exclusion, Options, Outcome, Treatment};

use crate::pool::Pool;
use crate::search::Fault;
use crate::shadow::{Listing, Site};
use campaign::{Bench, Campaign};
use run::Discord;
use subject::{Subject, Unit};

type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// A function's budget is in proportion to its instructions and this many more.
const EXTRA_INSTRUCTIONS: u64 = 60;
/// The steps for each instruction are this over the square root of their number, so the time for a program grows with
/// that root. Most functions are done long before their budget is.
const EFFORT: u64 = 4_000_000;
const MAX_STEPS_PER_INSTRUCTION: u64 = 60_000;

/// What a check that found no difference has covered.
#[derive(Clone, Default)]
pub struct Checked {
    /// By the digest of each function, the instructions of the original whose effect was compared.
    by_digest: FxHashMap<u64, Arc<[Site]>>,
}

impl Checked {
    pub fn reached(&self) -> FxHashSet<Site> {
        self.by_digest.values().flat_map(|sites| sites.iter().copied()).collect()
    }
}

/// Checks the functions of `outcome`, which `options` made and which assembles to `words`. Those that are the same as
/// when they passed `earlier` are not run again.
pub fn check(
    listing: &Listing,
    outcome: &Outcome,
    words: &[u32],
    options: &Options,
    earlier: &Checked,
) -> Result<Checked, Fault> {
    let subject = Subject::new(listing, outcome, words, options);
    let weight = |unit: &Unit| unit.size + EXTRA_INSTRUCTIONS;
    let rate = MAX_STEPS_PER_INSTRUCTION.min(EFFORT / subject.units.iter().map(weight).sum::<u64>().isqrt().max(1));
    let benches = Pool::new(|| Bench::new(&subject));
    let check_unit = |unit: &Unit| match earlier.by_digest.get(&unit.digest) {
        Some(reached) => Ok((unit.digest, reached.clone())),
        None => match benches.with(|bench| Campaign::new(&subject, unit, bench, rate * weight(unit)).run()) {
            Ok(reached) => Ok((unit.digest, reached.into())),
            Err(discord) => Err((unit.size, fault(listing, unit, discord))),
        },
    };
    let results: Vec<_> = subject.units.par_iter().with_max_len(1).map(check_unit).collect();
    // A fault also shows in the callers of its function, and they tend to be larger.
    match results.iter().filter_map(|result| result.as_ref().err()).min_by_key(|failure| failure.0) {
        Some((_, fault)) => Err(fault.clone()),
        None => Ok(Checked { by_digest: results.into_iter().flatten().collect() }),
    }
}

fn fault(listing: &Listing, unit: &Unit, Discord { what, site }: Discord) -> Fault {
    let inner = listing.function_around(site).map(|function| &*listing.functions[function].name);
    Fault {
        description: format!("when {} is run from a made-up state: {what}", unit.name),
        origin: Some(listing.program.statements[listing.statement(site)].origin),
        suspects: [unit.name].into_iter().chain(inner.filter(|&inner| inner != unit.name)).map(str::to_owned).collect(),
    }
}

/// The functions that are optimized in `outcome`, by themselves or inside a caller, and whose entry is not `reached`.
pub fn unreached(listing: &Listing, outcome: &Outcome, options: &Options, reached: &FxHashSet<Site>) -> Vec<String> {
    let is_reached = |statement: usize| reached.contains(&listing.offsets[statement]);
    let by_origin: FxHashMap<_, _> = outcome.inlined.iter().map(|call| (call.origin, &*call.callee)).collect();
    let calls = listing.program.statements.iter().zip(&listing.offsets);
    let calls = calls
        .filter_map(|(statement, &site)| Some((listing.function_around(site)?, *by_origin.get(&statement.origin)?)));
    let inlined: FxHashSet<&str> =
        calls.filter(|&(caller, _)| is_reached(listing.functions[caller].entry)).map(|call| call.1).collect();
    let functions = outcome.functions.iter().filter(|function| match function.treatment {
        Treatment::Removed => inlined.contains(&*function.name),
        _ => !options.exclusions.contains(&Exclusion::Function(function.name.clone())),
    });
    functions.filter(|function| !is_reached(function.entry)).map(|function| function.name.clone()).collect()
}

//! Finds as little as possible to switch off so that the optimized program passes its checks.
//!
//! The search knows nothing of passes or of what a check is. It first finds the functions that must be left alone,
//! then narrows each to single call sites or to single passes in it. Only when too many functions are at fault does
//! it give up a pass everywhere. It ends by trying each [`Concession`] back on, so every one that remains is needed
//! and comes with the fault that it prevents.
//!
//! Which candidates are tried never depends on the number of threads, so neither does the result.

mod bisect;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use v32_emu::isa::CARTRIDGE_BASE;
use v32_opt::asm::{Instr, Origin, Program};
use v32_opt::{CallSite, Exclusion, Options, Outcome, Pass, PassSet};

use crate::map::Map;

/// With more functions than this at fault, a pass is switched off everywhere instead.
const MAX_FUNCTIONS: usize = 8;
/// A function that needs more call sites and passes than this switched off is left alone altogether.
const MAX_PARTS: usize = 3;

/// Why a candidate was rejected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub description: String,
    /// The input line where it showed.
    pub origin: Option<Origin>,
    /// The functions likeliest to be the cause, the best guess first. They only save time.
    pub suspects: Vec<String>,
}

/// Something switched off.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Concession {
    Part(Exclusion),
    Pass(Pass),
}

impl Concession {
    /// In words, for the program that `map` is of.
    pub fn describe(&self, map: &Map) -> String {
        match self {
            Concession::Part(Exclusion::CallSite(number)) => {
                let call = calls(map.program).nth(*number as usize).map(|index| map.offsets[index]);
                format!("inlining of call {number}, at {}", map.describe(CARTRIDGE_BASE + call.unwrap_or_default()))
            }
            Concession::Part(Exclusion::PassIn(Pass::Inline, function)) => format!("inlining of {function}"),
            Concession::Part(Exclusion::PassIn(pass, function)) => format!("{} in {function}", pass.name()),
            Concession::Part(Exclusion::Function(function)) => format!("every pass in {function}"),
            Concession::Pass(pass) => format!("{} everywhere", pass.name()),
        }
    }
}

/// The index of each CALL among the statements.
fn calls(program: &Program) -> impl Iterator<Item = usize> {
    (0..program.statements.len()).filter(|&index| matches!(program.statements[index].instr(), Some(Instr::Call(_))))
}

/// The name of the function that holds this statement of the input.
pub fn function_of(outcome: &Outcome, statement: usize) -> Option<&String> {
    let before = outcome.functions.partition_point(|function| function.entry <= statement);
    outcome.functions[..before].last().map(|function| &function.name)
}

/// A configuration that passes. `T` is what the judge learned of it.
pub struct Solution<T> {
    pub options: Options,
    pub outcome: Outcome,
    pub evidence: T,
    /// Each concession, with the fault that returns if it alone is taken back.
    pub concessions: Vec<(Concession, Fault)>,
    /// How many configurations were tried.
    pub candidates: usize,
}

/// Searches from `options` downwards. Fails with the remaining fault if not even switching every pass off helps.
pub fn search<T: Send>(
    program: &Program,
    options: &Options,
    optimize: impl Fn(&Program, &Options) -> Outcome + Sync,
    judge: impl Fn(&Outcome, &Options) -> Result<T, Fault> + Sync,
) -> Result<Solution<T>, Fault> {
    let search = Search { program, options, optimize, judge, verdicts: Mutex::default() };
    let (outcome, fault) = match search.attempt(&[]) {
        Ok(solution) => return Ok(solution),
        Err(failure) => *failure,
    };
    search.verdicts.lock().expect("no holder panics").insert(Vec::new(), Some(fault.clone()));

    // An optimizer that panicked has named no functions, but it may when it has nothing else to do.
    let outcome = outcome.or_else(|| search.build(&Options { passes: PassSet::default(), ..options.clone() }).ok());
    let by_function = outcome.and_then(|outcome| search.by_function(&outcome, &fault));
    let concessions = by_function.or_else(|| search.by_pass()).ok_or(fault)?;
    let needed = search.keep_needed(concessions);
    let taken: Vec<Concession> = needed.iter().map(|(concession, _)| concession.clone()).collect();
    let solution = search.attempt(&taken).map_err(|failure| failure.1)?;
    Ok(Solution {
        concessions: needed,
        candidates: search.verdicts.lock().expect("no holder panics").len(),
        ..solution
    })
}

/// Runs the optimizer, and turns a panic into a fault.
pub fn catch_bug(optimize: impl FnOnce() -> Outcome) -> Result<Outcome, Fault> {
    catch_unwind(AssertUnwindSafe(optimize)).map_err(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        let description = format!("a bug in the optimizer: {}", message.unwrap_or("it panicked"));
        Fault { description, origin: None, suspects: Vec::new() }
    })
}

struct Search<'a, O, J> {
    program: &'a Program,
    options: &'a Options,
    optimize: O,
    judge: J,
    /// The fault of each sorted set of concessions tried so far.
    verdicts: Mutex<FxHashMap<Vec<Concession>, Option<Fault>>>,
}

impl<T, O, J> Search<'_, O, J>
where
    O: Fn(&Program, &Options) -> Outcome + Sync,
    J: Fn(&Outcome, &Options) -> Result<T, Fault> + Sync,
{
    /// Optimizes. A panic is a fault like any other: the user still gets the rest of the program optimized.
    fn build(&self, options: &Options) -> Result<Outcome, Fault> {
        catch_bug(|| (self.optimize)(self.program, options))
    }

    fn attempt(&self, concessions: &[Concession]) -> Result<Solution<T>, Box<(Option<Outcome>, Fault)>> {
        let mut options = self.options.clone();
        for concession in concessions {
            match concession {
                Concession::Part(exclusion) => options.exclusions.push(exclusion.clone()),
                Concession::Pass(pass) => options.passes.set(*pass, false),
            }
        }
        options.exclusions.sort();
        options.exclusions.dedup();
        let outcome = self.build(&options).map_err(|fault| (None, fault))?;
        match (self.judge)(&outcome, &options) {
            Ok(evidence) => Ok(Solution { options, outcome, evidence, concessions: Vec::new(), candidates: 1 }),
            Err(fault) => Err(Box::new((Some(outcome), fault))),
        }
    }

    fn fault(&self, concessions: &[Concession]) -> Option<Fault> {
        let mut key = concessions.to_vec();
        key.sort();
        key.dedup();
        if let Some(known) = self.verdicts.lock().expect("no holder panics").get(&key) {
            return known.clone();
        }
        let fault = self.attempt(&key).err().map(|failure| failure.1);
        self.verdicts.lock().expect("no holder panics").insert(key, fault.clone());
        fault
    }

    /// At most `limit` of `choices`, the earlier the better, that pass when added to `given`.
    fn fewest(&self, given: &[Concession], choices: Vec<Concession>, limit: usize) -> Option<Vec<Concession>> {
        bisect::fewest(choices, limit, |chosen| {
            let fault = self.fault(&[given, chosen].concat())?;
            Some(fault.suspects.into_iter().map(|name| Concession::Part(Exclusion::Function(name))).collect())
        })
    }

    fn by_function(&self, outcome: &Outcome, fault: &Fault) -> Option<Vec<Concession>> {
        let whole = |name: &str| Concession::Part(Exclusion::Function(name.to_owned()));
        let mut functions: Vec<&str> = outcome.functions.iter().map(|function| function.name.as_str()).collect();
        functions.sort_by_cached_key(|&name| fault.suspects.iter().position(|s| s == name).unwrap_or(usize::MAX));
        let guilty = self.fewest(&[], functions.into_iter().map(whole).collect(), MAX_FUNCTIONS)?;

        let calls = self.inlined_calls(outcome);
        let mut concessions = guilty.clone();
        for function in guilty {
            let Concession::Part(Exclusion::Function(name)) = &function else { continue };
            concessions.retain(|concession| *concession != function);
            let sites = calls.iter().filter(|(site, caller)| site.callee == *name || *caller == Some(name));
            let sites = sites.map(|(site, _)| Exclusion::CallSite(site.number));
            let passes = self.options.passes.iter().map(|pass| Exclusion::PassIn(pass, name.clone()));
            let parts = self.fewest(&concessions, sites.chain(passes).map(Concession::Part).collect(), MAX_PARTS);
            concessions.extend(parts.unwrap_or(vec![function]));
        }
        Some(concessions)
    }

    fn by_pass(&self) -> Option<Vec<Concession>> {
        self.fewest(&[], self.options.passes.iter().map(Concession::Pass).collect(), Pass::COUNT)
    }

    /// Each inlined call, with the function that makes it.
    fn inlined_calls<'o>(&self, outcome: &'o Outcome) -> Vec<(&'o CallSite, Option<&'o String>)> {
        let calls: Vec<usize> = calls(self.program).collect();
        let caller = |site: &CallSite| function_of(outcome, *calls.get(site.number as usize)?);
        outcome.inlined.iter().map(|site| (site, caller(site))).collect()
    }

    /// Drops concessions until taking any one back brings a fault.
    fn keep_needed(&self, mut concessions: Vec<Concession>) -> Vec<(Concession, Fault)> {
        concessions.sort();
        concessions.dedup();
        loop {
            let without = |index| self.fault(&[&concessions[..index], &concessions[index + 1..]].concat());
            let faults: Vec<Option<Fault>> = (0..concessions.len()).into_par_iter().map(without).collect();
            match faults.iter().rposition(Option::is_none) {
                Some(needless) => _ = concessions.remove(needless),
                None => return concessions.into_iter().zip(faults.into_iter().flatten()).collect(),
            }
        }
    }
}

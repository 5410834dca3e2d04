//! The one gate that every optional rewrite passes through, to be counted or refused.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use crate::{Exclusion, Options, Pass, PassSet};

/// How many rewrites each pass made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts([u64; Pass::COUNT]);

impl Counts {
    pub fn get(&self, pass: Pass) -> u64 {
        self.0[pass as usize]
    }

    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }
}

pub struct Gate<'a> {
    options: &'a Options,
    excluded: FxHashMap<&'a str, PassSet>,
    triggered: AtomicU64,
    current: [AtomicU64; Pass::COUNT],
    finished: Mutex<Vec<Counts>>,
}

impl<'a> Gate<'a> {
    pub fn new(options: &'a Options) -> Gate<'a> {
        let mut excluded = FxHashMap::<&str, PassSet>::default();
        for exclusion in &options.exclusions {
            match exclusion {
                Exclusion::Function(name) => _ = excluded.insert(name, Pass::ALL.iter().copied().collect()),
                Exclusion::PassIn(pass, name) => excluded.entry(name).or_default().set(*pass, true),
                Exclusion::CallSite(_) => {}
            }
        }
        let current = [const { AtomicU64::new(0) }; Pass::COUNT];
        Gate { options, excluded, triggered: AtomicU64::new(0), current, finished: Mutex::default() }
    }

    pub fn options(&self) -> &'a Options {
        self.options
    }

    /// Leave to run `pass` in `function`, unless it is switched off there.
    pub fn permit(&self, pass: Pass, function: &str) -> Option<Permit<'_>> {
        let excluded = self.excluded.get(function).is_some_and(|passes| passes.contains(pass));
        (self.options.passes.contains(pass) && !excluded).then_some(Permit { gate: self, pass })
    }

    /// Whether rewrites are numbered, so that work must not be spread over threads.
    pub fn is_sequential(&self) -> bool {
        self.options.trigger_max.is_some()
    }

    /// Closes the counts of one round of the pipeline and returns their total.
    pub fn end_round(&self) -> u64 {
        let counts = Counts(std::array::from_fn(|pass| self.current[pass].swap(0, Ordering::Relaxed)));
        let total = counts.total();
        self.finished.lock().expect("no holder of the lock panics").push(counts);
        total
    }

    /// The counts of each closed round.
    pub fn into_rounds(self) -> Vec<Counts> {
        self.finished.into_inner().expect("no holder of the lock panics")
    }
}

/// One pass's leave to rewrite one function.
#[derive(Clone, Copy)]
pub struct Permit<'a> {
    gate: &'a Gate<'a>,
    pass: Pass,
}

impl Permit<'_> {
    /// Asks for one rewrite, which the pass must make if and only if the answer is yes.
    #[must_use]
    pub fn fire(&self) -> bool {
        let within = |max| self.gate.triggered.fetch_add(1, Ordering::Relaxed) < max;
        let allowed = self.gate.options.trigger_max.is_none_or(within);
        if allowed {
            self.gate.current[self.pass as usize].fetch_add(1, Ordering::Relaxed);
        }
        allowed
    }
}

//! Runs numbered cases on many threads. A case depends only on the seed and its number, so any part of a campaign
//! can be run again, or on another machine.

use std::fmt;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabled::builder::Builder;
use tabled::settings::{Alignment, Style, object::Columns};
use v32_emu::End;
use v32_opt::{Pass, Treatment};

use super::{Case, Optimizer, Oracle, Target, on_one_thread};

pub struct Campaign {
    pub seed: u64,
    pub cases: Range<u64>,
    /// No case starts after this long.
    pub time: Duration,
    /// The cases take these in turn.
    pub targets: Vec<Target>,
    pub size: u32,
    pub threads: usize,
    /// No case starts after this many have failed.
    pub most_failures: usize,
    pub optimizer: Optimizer,
}

/// What a campaign found, and how much it did.
pub struct Findings {
    pub programs: u64,
    pub words: u64,
    /// Runs of the originals that ended in HLT, in a hardware error, and not at all.
    pub ends: [u64; 3],
    /// Functions that were kept as they were, and those rebuilt or removed, in cases that asked for SSA.
    pub functions: [u64; 2],
    /// For each pass, the programs in which it fired and its rewrites.
    pub fired: [(u64, u64); Pass::COUNT],
    /// The number and the regression file of each failed case.
    pub failures: Vec<(u64, String)>,
}

/// The bytes of one case: enough for a program of `size` statements.
pub fn case_bytes(seed: u64, number: u64, size: u32) -> Vec<u8> {
    let mut bytes = vec![0; 512 + 64 * size as usize];
    let stream = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
    Xoshiro256PlusPlus::seed_from_u64(stream ^ number).fill_bytes(&mut bytes);
    bytes
}

impl Campaign {
    pub fn run(&self) -> Findings {
        let (started, next) = (Instant::now(), AtomicU64::new(self.cases.start));
        let (ends, functions, fired) = ([0; 3], [0; 2], [(0, 0); Pass::COUNT]);
        let findings = Mutex::new(Findings { programs: 0, words: 0, ends, functions, fired, failures: Vec::new() });
        let work = || {
            let mut oracle = Oracle::new(self.optimizer);
            loop {
                let number = next.fetch_add(1, Ordering::Relaxed);
                let enough = lock(&findings).failures.len() >= self.most_failures;
                if enough || number >= self.cases.end || started.elapsed() > self.time {
                    break;
                }
                self.run_case(number, &mut oracle, &findings);
            }
        };
        let alone = || on_one_thread(work);
        std::thread::scope(|scope| (0..self.threads).for_each(|_| drop(scope.spawn(alone))));
        let mut findings = findings.into_inner().expect("a worker's panic has ended the scope");
        findings.failures.sort();
        findings
    }

    /// Calls `then` with the case of this number.
    pub fn with_case<T>(&self, number: u64, then: impl FnOnce(Case) -> T) -> T {
        let target = self.targets[number as usize % self.targets.len()];
        then(Case { target, bytes: &case_bytes(self.seed, number, self.size), size: self.size })
    }

    fn run_case(&self, number: u64, oracle: &mut Oracle, findings: &Mutex<Findings>) {
        let trial = self.with_case(number, |case| case.trial());
        let records = oracle.record(&trial, u64::MAX);
        let verdict = oracle.judge_against(&trial, &records);
        let verdict = verdict.map_err(|failure| self.with_case(number, |case| case.report(oracle, failure)));

        let mut findings = lock(findings);
        findings.programs += 1;
        findings.words += u64::from(trial.program.words());
        for record in &records {
            findings.ends[record.end.map_or(2, |end| usize::from(end != End::Halt))] += 1;
        }
        let outcome = match verdict {
            Ok(outcome) => outcome,
            Err(report) => return findings.failures.push((number, report)),
        };
        for (&pass, (programs, rewrites)) in Pass::ALL.iter().zip(&mut findings.fired) {
            let count: u64 = outcome.rounds.iter().map(|round| round.get(pass)).sum();
            *programs += u64::from(count > 0);
            *rewrites += count;
        }
        if !trial.options.passes.iter().all(Pass::is_peephole) {
            for function in &outcome.functions {
                findings.functions[usize::from(!matches!(function.treatment, Treatment::Kept(_)))] += 1;
            }
        }
    }
}

fn lock(findings: &Mutex<Findings>) -> std::sync::MutexGuard<'_, Findings> {
    findings.lock().expect("no holder of the lock panics")
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut table = Builder::new();
        table.push_record(["Pass", "Programs", "Rewrites"]);
        for (pass, (programs, rewrites)) in Pass::ALL.iter().zip(self.fired) {
            table.push_record([pass.name().to_owned(), programs.to_string(), rewrites.to_string()]);
        }
        writeln!(f, "{}\n", table.build().with(Style::markdown()).modify(Columns::new(1..), Alignment::right()))?;
        let Findings { programs, ends: [halted, faulted, endless], functions: [kept, lifted], .. } = self;
        writeln!(f, "Runs: {halted} halted, {faulted} ended in a hardware error, {endless} did not end")?;
        writeln!(f, "Functions offered to SSA: {lifted} rebuilt or removed, {kept} kept")?;
        let mean = self.words / programs.max(&1);
        write!(f, "Programs: {programs}, of {mean} words on average; {} failed", self.failures.len())
    }
}

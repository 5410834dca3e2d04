//! Shrinks a failing trial: its plays, its options and its program, for as long as the failure stays of one kind.
//!
//! Deleting lines easily makes a program that reads a stale stack word or shows a code address. Such a program
//! differs once optimized through no fault of the optimizer, so a candidate must stay as well behaved as the program
//! that it came from: see [`conduct`].

mod conduct;
mod delete;

use std::ops::Range;

use rustc_hash::FxHashSet;
use v32_emu::End;
use v32_opt::asm::{Data, Instr, Item, Label, Operand, Program, Statement};
use v32_opt::{Options, Pass};

pub use delete::delete_runs;

use crate::fuzz::{Failure, Oracle, Record, Trial};
use crate::play::Pads;

/// Programs up to this long also try deleting every two related lines together.
const PAIR_LIMIT: usize = 120;

pub struct Reducer<'a> {
    oracle: &'a mut Oracle,
    /// The smallest failing trial so far.
    trial: Trial,
    failure: Failure,
    /// How the first program's plays ended. A candidate may only end so, or halt.
    ends: Vec<Option<End>>,
    most_cycles: u64,
    well_behaved: bool,
}

impl<'a> Reducer<'a> {
    /// `failure` is the oracle's verdict on `trial`.
    pub fn new(oracle: &'a mut Oracle, trial: Trial, failure: Failure) -> Reducer<'a> {
        let records = oracle.record(&trial, u64::MAX);
        let well_behaved = conduct::is_well_behaved(oracle, &trial.program, &records);
        let most_cycles = cycle_limit(&records);
        let ends = records.iter().map(|record| record.end).collect();
        Reducer { oracle, trial, failure, ends, most_cycles, well_behaved }
    }

    /// False if the program depends on stale stack words or on its own addresses, which may explain the failure.
    pub fn is_well_behaved(&self) -> bool {
        self.well_behaved
    }

    /// Shrinks the plays as well as the rest.
    pub fn reduce(mut self) -> (Trial, Failure) {
        self.shorten_plays();
        self.shrink_program();
        self.shorten_plays();
        (self.trial, self.failure)
    }

    /// Leaves the plays as they are.
    pub fn reduce_program(mut self) -> (Trial, Failure) {
        self.shrink_program();
        (self.trial, self.failure)
    }

    /// Keeps the changed trial if it still fails.
    fn attempt(&mut self, change: impl FnOnce(&mut Trial)) -> bool {
        let mut trial = self.trial.clone();
        change(&mut trial);
        if trial.program.code_words() == 0 {
            return false;
        }
        let records = self.oracle.record(&trial, self.most_cycles);
        let ends_well = |record: &Record| {
            record.cycles <= self.most_cycles && (record.end == Some(End::Halt) || self.ends.contains(&record.end))
        };
        if !records.iter().all(ends_well) {
            return false;
        }
        let Err(failure) = self.oracle.judge_against(&trial, &records) else { return false };
        let accepted = failure.is_like(&self.failure)
            && (!self.well_behaved || conduct::is_well_behaved(self.oracle, &trial.program, &records));
        if accepted {
            (self.trial, self.failure, self.most_cycles) = (trial, failure, cycle_limit(&records));
        }
        accepted
    }

    /// Keeps only the play that fails, up to the frame that does, with as few steps as it needs.
    fn shorten_plays(&mut self) {
        let play = self.failure.play().unwrap_or(0);
        self.attempt(|trial| trial.plays = vec![trial.plays[play].clone()]);
        let play = self.failure.play().unwrap_or(0);
        let record = self.oracle.record(&self.trial, self.most_cycles).swap_remove(play);
        let frames = match self.failure {
            Failure::Event { index, .. } => record.frame_ends.partition_point(|&end| end <= index) + 1,
            Failure::Memory { .. } => record.frame_ends.len(),
            Failure::Panic(_) | Failure::Unprintable(_) => 1,
        };
        self.ends.push(None);
        self.attempt(|trial| trial.plays[play].set_frames(frames as u32));

        let steps = self.trial.plays[play].steps.clone();
        let pressing = (0..steps.len()).filter(|&index| steps[index].pads != Pads::default()).collect();
        delete_runs(pressing, |kept| {
            let mut released = steps.clone();
            for (index, step) in released.iter_mut().enumerate() {
                if kept.binary_search(&index).is_err() {
                    step.pads = Pads::default();
                }
            }
            self.attempt(|trial| {
                trial.plays[play].steps = released;
                trial.plays[play].set_frames(frames as u32);
            })
        });
    }

    fn shrink_program(&mut self) {
        self.trial.program.constants = Default::default();
        self.trial.program.statements.iter_mut().for_each(|line| line.comment = None);
        loop {
            let before = self.trial.program.statements.len();
            self.delete_unplayed();
            self.drop_unused_labels();
            self.delete_calls();
            self.delete_unplayed();
            self.delete_lines();
            self.delete_pairs();
            self.drop_unused_labels();
            self.simplify_options();
            if self.trial.program.statements.len() == before {
                break;
            }
        }
    }

    fn simplify_options(&mut self) {
        let simplifications: [fn(&mut Options); 3] = [
            |options| options.exclusions.clear(),
            |options| options.inline_max = None,
            |options| options.trigger_max = None,
        ];
        for simplify in simplifications {
            self.attempt(|trial| simplify(&mut trial.options));
        }
        self.attempt(|trial| trial.profiled = false);
        for pass in self.trial.options.passes.iter().collect::<Vec<Pass>>() {
            self.attempt(|trial| trial.options.passes.set(pass, false));
        }
        self.attempt(|trial| trial.options.level = v32_opt::Level::O0);
    }

    /// Tries the program without the statements that `doomed` picks by index. Labels always stay.
    fn attempt_without(&mut self, doomed: impl Fn(usize) -> bool) -> bool {
        let lines = self.trial.program.statements.iter().enumerate();
        let kept: Vec<Statement> =
            lines.filter(|&(index, line)| line.words() == 0 || !doomed(index)).map(|(_, line)| line.clone()).collect();
        kept.len() < self.trial.program.statements.len() && self.attempt(|trial| trial.program.statements = kept)
    }

    /// Most of a game never runs in one short play, and can go in one step.
    fn delete_unplayed(&mut self) {
        let records = self.oracle.record(&self.trial, self.most_cycles);
        let program = &self.trial.program;
        let ran = |offset| records.iter().any(|record| record.profile.tallies.contains_key(&offset));
        let lines = program.statements.iter().zip(program.offsets());
        let unplayed: Vec<bool> = lines.map(|(line, offset)| line.instr().is_some() && !ran(offset)).collect();
        self.attempt_without(|index| unplayed[index]);
    }

    /// Deletes whole functions, each with all the calls to it.
    fn delete_calls(&mut self) {
        let mut callees: Vec<Label> = self.trial.program.statements.iter().filter_map(callee).collect();
        callees.sort();
        callees.dedup();
        for label in callees {
            let program = &self.trial.program;
            let calls: Vec<bool> = program.statements.iter().map(|line| callee(line) == Some(label)).collect();
            let body = body_of(program, label);
            self.attempt_without(|index| calls[index] || body.contains(&index));
        }
    }

    fn delete_lines(&mut self) {
        let lines = self.trial.program.statements.clone();
        let deletable = (0..lines.len()).filter(|&index| lines[index].words() > 0).collect();
        delete_runs(deletable, |kept| {
            let stays = |&(index, line): &(usize, &Statement)| line.words() == 0 || kept.binary_search(&index).is_ok();
            let statements = lines.iter().enumerate().filter(stays).map(|(_, line)| line.clone()).collect();
            self.attempt(|trial| trial.program.statements = statements)
        });
    }

    /// Deletes what only goes in pairs: a push and its pop, a prologue and its epilogue, a call and its return.
    fn delete_pairs(&mut self) {
        let mut first = 0;
        while first < self.trial.program.statements.len() && self.trial.program.statements.len() <= PAIR_LIMIT {
            let moves_stack =
                |line: &Statement| line.instr().is_some_and(|instr| instr.writes().contains(v32_emu::isa::Reg::SP));
            let stack: Vec<bool> = self.trial.program.statements.iter().map(moves_stack).collect();
            let mut seconds = (first + 1..stack.len()).filter(|&second| stack[first] && stack[second]);
            let deleted = seconds.any(|second| {
                (1..=2).any(|length| {
                    self.attempt_without(|index| [first, second].iter().any(|&at| (at..at + length).contains(&index)))
                })
            });
            first += usize::from(!deleted);
        }
    }

    fn drop_unused_labels(&mut self) {
        let mut used = FxHashSet::default();
        for line in &self.trial.program.statements {
            match &line.item {
                Item::Instr(instr) => used.extend(instr.label()),
                Item::Data(Data::Pointers(labels)) => used.extend(labels),
                _ => {}
            }
        }
        self.attempt(|trial| {
            trial.program.statements.retain(|line| match line.item {
                Item::Label(label) => used.contains(&label),
                _ => line.item != Item::Blank,
            });
        });
    }
}

/// A candidate may run a little longer than the program that it came from.
fn cycle_limit(records: &[Record]) -> u64 {
    records.iter().map(|record| record.cycles + record.cycles / 4 + 100).max().unwrap_or(0)
}

fn callee(line: &Statement) -> Option<Label> {
    match line.instr()? {
        Instr::Call(Operand::Label(label)) => Some(label),
        _ => None,
    }
}

/// The statements from a label to the first RET after it.
fn body_of(program: &Program, label: Label) -> Range<usize> {
    let lines = &program.statements;
    let start = lines.iter().position(|line| line.item == Item::Label(label)).unwrap_or(lines.len());
    let length = lines[start..].iter().position(|line| line.instr() == Some(Instr::Ret)).map_or(0, |last| last + 1);
    start..start + length
}

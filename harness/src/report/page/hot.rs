//! The functions that cost most, with their code before and after.
//!
//! An instruction of the output belongs to the function of the input line that it came from, wherever it was inlined.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::convert::Infallible;

use maud::{Markup, html};
use rustc_hash::FxHashMap;
use v32_emu::{Machine, MachineSnapshot, Snapshot};
use v32_opt::asm::{Item, Origin, Program};

use super::{Subject, bar, file_name};
use crate::cli::style::{count, percent};
use crate::game;
use crate::pool::Pool;
use crate::report::{Bench, ratio};
use crate::safe::Build;

const MAX_FUNCTIONS: usize = 12;
/// Of a longer function, the instructions that ran most are shown.
const MAX_INSTRUCTIONS: usize = 160;

/// How often the instruction at each offset ran.
type Runs = FxHashMap<u32, u64>;

/// A program's instructions that ran, by the input's function.
struct Side<'a> {
    program: &'a Program,
    /// The index of each statement, and its runs.
    ran: Vec<Vec<(usize, u64)>>,
}

/// `build` must behave the same on the plays of `bench`.
pub fn functions(subject: &Subject, bench: &Bench, build: &Build) -> Markup {
    let input = subject.map.program;
    let placed = input.statements.iter().zip(&subject.map.offsets);
    let homes: FxHashMap<Origin, usize> = placed.map(|(line, &at)| (line.origin, subject.functions.at(at))).collect();
    let side = |program, runs: Runs| Side::new(program, &runs, &homes, subject.functions.0.len());
    let [original, optimized] = count_runs(bench, build);
    let (before, after) = (side(input, original), side(&build.solution.outcome.program, optimized));

    let mut hottest: Vec<usize> = (0..before.ran.len()).filter(|&function| before.cycles(function) > 0).collect();
    hottest.sort_by_key(|&function| Reverse(before.cycles(function)));
    let all = hottest.iter().map(|&function| before.cycles(function)).sum();
    let most = hottest.first().map_or(0, |&function| before.cycles(function));
    html! {
        @for (rank, &function) in hottest.iter().take(MAX_FUNCTIONS).enumerate() {
            @let (was, is) = (before.cycles(function), after.cycles(function));
            details.function open[rank == 0] {
                summary {
                    code { (subject.functions.0[function].name) }
                    span.figure { (percent(was, all)) }
                    span.track { (bar("before", was, most)) (bar("after", is, most)) }
                    span.figure { @if is == 0 { "gone" } @else { (format!("{:.1}×", ratio(was, is))) } }
                }
                div.sides {
                    (before.listing("Before", function, subject))
                    (after.listing("After", function, subject))
                }
            }
        }
        p.note { "Own cycles, with inlined copies. The figure before an instruction is how often it ran." }
    }
}

impl<'a> Side<'a> {
    fn new(program: &'a Program, runs: &Runs, homes: &FxHashMap<Origin, usize>, functions: usize) -> Side<'a> {
        let mut ran = vec![Vec::new(); functions];
        let mut home = 0;
        for (index, (statement, offset)) in program.statements.iter().zip(program.offsets()).enumerate() {
            home = homes.get(&statement.origin).copied().unwrap_or(home);
            ran[home].extend(statement.instr().and(runs.get(&offset)).map(|&runs| (index, runs)));
        }
        Side { program, ran }
    }

    fn cycles(&self, function: usize) -> u64 {
        self.ran[function].iter().map(|&(_, runs)| runs).sum()
    }

    fn listing(&self, heading: &str, function: usize, subject: &Subject) -> Markup {
        let Program { statements, labels, .. } = self.program;
        let mut ranked = self.ran[function].clone();
        ranked.sort_by_key(|&(_, runs)| Reverse(runs));
        let most = ranked.first().map_or(1, |hottest| hottest.1);
        let shown: BTreeSet<(usize, u64)> = ranked.into_iter().take(MAX_INSTRUCTIONS).collect();

        let (mut next, mut last_line) = (None, None);
        let rows = shown.into_iter().filter_map(|(index, runs)| {
            let start = statements[..index].iter().rposition(|line| line.words() > 0).map_or(0, |last| last + 1);
            let after_gap = next.replace(index + 1).is_some_and(|next| next < start);
            let line = subject.c_lines.at(statements[index].origin);
            let new_line = line.filter(|_| std::mem::replace(&mut last_line, line) != line);
            let instr = statements[index].instr()?;
            Some(html! {
                @if after_gap { div.dim { i {} "⋯" } }
                @for statement in &statements[start..index] {
                    @if let Item::Label(label) = statement.item { div.dim { i {} (labels.name(label)) ":" } }
                }
                div style={ "--heat:" (format!("{:.2}", ratio(runs, most))) } {
                    i { (count(runs)) }
                    span { "  " (instr.display(labels)) }
                    @if let Some(line) = new_line { small { (file_name(&line.file)) ":" (line.line) } }
                }
            })
        });
        html! {
            div {
                h3 { (heading) ": " (count(self.cycles(function))) " cycles" }
                div.listing { @for row in rows { (row) } }
            }
        }
    }
}

/// Of the original, and of the optimized program as it replays the original's record.
fn count_runs(bench: &Bench, build: &Build) -> [Runs; 2] {
    let workers = Pool::new(|| {
        let mut candidate = Machine::new(&build.solution.evidence.words, None, bench.game.engine);
        candidate.set_counting(true);
        (bench.game.counting_console(), candidate)
    });
    let Ok(_) = bench.book.gameplay().walk(&workers, |(console, candidate), visit| {
        let earlier: Option<&(Snapshot, MachineSnapshot)> = visit.earlier;
        bench.game.begin(console, visit.play, earlier.map(|earlier| &earlier.0));
        candidate.restore(earlier.map_or(&console.snapshot().machine, |earlier| &earlier.1));
        let mut record = Vec::new();
        for pads in visit.play.inputs() {
            record.clear();
            game::run_frame(console, pads, &mut record);
            if !record.is_empty() {
                candidate.replay(&record, u32::MAX.into());
            }
        }
        Ok::<_, Infallible>(((console.snapshot(), candidate.snapshot()), ()))
    });
    let mut sides = [Runs::default(), Runs::default()];
    for (mut console, mut candidate) in workers.into_items() {
        for (runs, machine) in sides.iter_mut().zip([&mut console.machine, &mut candidate]) {
            machine.drain_counts(|offset, tally| *runs.entry(offset).or_default() += tally.runs);
        }
    }
    sides
}

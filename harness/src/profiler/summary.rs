//! A trace as lists of functions and lines, and as folded stacks.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use v32_emu::isa::{CARTRIDGE_BASE, CYCLES_PER_FRAME};

use super::calls::{Counts, Offset};
use super::{Functions, Trace};
use crate::c_lines::CLines;
use crate::cli::style::{count, percent};
use crate::map::Map;
use crate::play::Playbook;
use crate::table::Column::{Figure, Text};
use crate::table::Table;

/// Of the JSON form.
const VERSION: u32 = 1;
/// The text names no more of the worst frames than this.
const MAX_NAMED: usize = 3;

#[derive(Serialize)]
pub struct Summary {
    version: u32,
    /// False if there were more chains of calls than are told apart, so that some totals are too low.
    exact_totals: bool,
    pub whole: Part,
    pub worst: Part,
    worst_frames: Vec<Frame>,
}

/// Some frames, each from one WAIT to the next.
#[derive(Serialize)]
pub struct Part {
    frames: u64,
    cycles: u64,
    /// By own cycles, the most first.
    functions: Vec<FunctionCost>,
    lines: Vec<LineCost>,
    /// Cycles by chain of functions.
    #[serde(skip)]
    stacks: BTreeMap<String, u64>,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Cost {
    own: u64,
    /// With all that it calls.
    total: u64,
}

#[derive(Serialize)]
struct FunctionCost {
    name: String,
    line: Option<String>,
    calls: u64,
    #[serde(flatten)]
    cost: Cost,
}

#[derive(Serialize)]
struct LineCost {
    line: String,
    function: String,
    #[serde(flatten)]
    cost: Cost,
}

#[derive(Serialize)]
struct Frame {
    play: String,
    /// Counted within the play, from 1.
    frame: usize,
    cycles: u64,
}

impl Summary {
    pub fn new(trace: &Trace, book: &Playbook, map: &Map, c_lines: &CLines) -> Summary {
        let names = Names { trace, map, c_lines, functions: Functions::new(map, trace.whole.calls.keys().copied()) };
        let worst_frames = trace.worst.iter().map(|stretch| Frame {
            play: book.plays[stretch.play].name.clone(),
            frame: stretch.frames.start + 1,
            cycles: stretch.cycles,
        });
        Summary {
            version: VERSION,
            exact_totals: !trace.tree.is_full(),
            whole: names.part(&trace.whole, trace.frames),
            worst: names.part(&trace.in_worst, trace.worst.len()),
            worst_frames: worst_frames.collect(),
        }
    }

    /// The `top` functions and lines of each part, by own or by total cycles.
    pub fn tables(&self, top: usize, by_total: bool) -> Vec<Table> {
        let [functions, lines] = self.whole.tables(&format!("all {} frames", count(self.whole.frames)), top, by_total);
        let worst = format!("the worst {} of them", count(self.worst.frames));
        let [worst_functions, worst_lines] = self.worst.tables(&worst, top, by_total);
        let frames = self.worst_frames.iter().take(MAX_NAMED);
        let frames = frames.map(|at| format!("Frame {} of {} takes {} cycles.", at.frame, at.play, count(at.cycles)));
        let inexact = (!self.exact_totals).then_some("Calls nest in too many ways to follow, so some totals are low.");
        vec![functions.with_notes(inexact), lines, worst_functions.with_notes(frames), worst_lines]
    }
}

impl Part {
    /// The format that flamegraph.pl, inferno and speedscope read.
    pub fn folded(&self) -> String {
        self.stacks.iter().map(|(stack, cycles)| format!("{stack} {cycles}\n")).collect()
    }

    fn tables(&self, frames: &str, top: usize, by_total: bool) -> [Table; 2] {
        let each_frame = |all: u64| all as f64 / self.frames.max(1) as f64;
        let rounded = |cycles: u64| count(each_frame(cycles).round() as u64);
        let cells = |Cost { own, total }| [own, total].map(|part| [rounded(part), percent(part, self.cycles)]).concat();
        let ranked = |mut rows: Vec<(Cost, String, Vec<String>)>| {
            rows.sort_by_key(|(cost, ..)| std::cmp::Reverse(if by_total { cost.total } else { cost.own }));
            rows.into_iter().take(top).map(|(cost, name, rest)| [vec![name], cells(cost), rest].concat())
        };
        let functions = self.functions.iter().map(|of| {
            (
                of.cost,
                of.name.clone(),
                vec![format!("{:.1}", each_frame(of.calls)), of.line.clone().unwrap_or_default()],
            )
        });
        let lines = self.lines.iter().map(|of| (of.cost, of.line.clone(), vec![of.function.clone()]));

        let costs = ["own", "%", "total", "%"].map(Figure);
        let budget = percent(self.cycles, self.frames * u64::from(CYCLES_PER_FRAME));
        [
            Table::new(
                format!("Functions in {frames}: {} cycles a frame, {budget} of the budget", rounded(self.cycles)),
                &[&[Text("function")], &costs[..], &[Figure("calls"), Text("line")]].concat(),
                ranked(functions.collect()),
            ),
            Table::new(
                format!("Lines in {frames}"),
                &[&[Text("line")], &costs[..], &[Text("function")]].concat(),
                ranked(lines.collect()),
            ),
        ]
    }
}

/// What it takes to say where an instruction is.
struct Names<'a> {
    trace: &'a Trace,
    map: &'a Map<'a>,
    c_lines: &'a CLines,
    functions: Functions,
}

impl Names<'_> {
    fn part(&self, counts: &Counts, frames: usize) -> Part {
        let mut calls = vec![0; self.functions.0.len()];
        counts.calls.iter().for_each(|(&target, count)| calls[self.functions.at(target)] += count);
        let functions = self.costs(counts, |offset| self.functions.at(offset)).into_iter().map(|(index, cost)| {
            let function = &self.functions.0[index];
            let line = function.origin.and_then(|origin| self.c_lines.describe(origin, self.map));
            FunctionCost { name: function.name.clone(), line, calls: calls[index], cost }
        });

        let offsets: FxHashSet<Offset> = self.trace.whole.cycles.keys().map(|&(_, offset)| offset).collect();
        let lines: FxHashMap<Offset, String> = offsets.into_iter().map(|offset| (offset, self.line(offset))).collect();
        let lines = self.costs(counts, |offset| (&lines[&offset], self.function(offset))).into_iter();
        let lines =
            lines.map(|((line, function), cost)| LineCost { line: line.clone(), function: function.into(), cost });
        Part {
            frames: frames as u64,
            cycles: counts.cycles.values().sum(),
            functions: functions.collect(),
            lines: lines.collect(),
            stacks: self.stacks(counts),
        }
    }

    /// The costs of the groups that `group` puts instructions in, the highest own cost first. A cycle adds once to
    /// the total of each group that holds its instruction or a call that led to it.
    fn costs<G: Copy + Ord + Hash>(&self, counts: &Counts, group: impl Fn(Offset) -> G) -> Vec<(G, Cost)> {
        let mut costs = FxHashMap::<G, Cost>::default();
        for (chain, ran) in counts.by_chain() {
            let callers: FxHashSet<G> = self.trace.tree.calls(chain).map(&group).collect();
            let all: u64 = ran.iter().map(|(_, cycles)| cycles).sum();
            callers.iter().for_each(|&caller| costs.entry(caller).or_default().total += all);
            for (running, cycles) in ran.into_iter().map(|(offset, cycles)| (group(offset), cycles)) {
                let cost = costs.entry(running).or_default();
                cost.own += cycles;
                cost.total += if callers.contains(&running) { 0 } else { cycles };
            }
        }
        let mut costs: Vec<(G, Cost)> = costs.into_iter().collect();
        costs.sort_by_key(|&(group, cost)| (std::cmp::Reverse(cost.own), group));
        costs
    }

    fn stacks(&self, counts: &Counts) -> BTreeMap<String, u64> {
        let mut stacks = BTreeMap::new();
        for (chain, ran) in counts.by_chain() {
            let calls: Vec<Offset> = self.trace.tree.calls(chain).collect();
            let callers: String = calls.iter().rev().flat_map(|&call| [self.function(call), ";"]).collect();
            let mut leaves = FxHashMap::<&str, u64>::default();
            ran.iter().for_each(|&(offset, cycles)| *leaves.entry(self.function(offset)).or_default() += cycles);
            for (leaf, cycles) in leaves {
                *stacks.entry(format!("{callers}{leaf}")).or_default() += cycles;
            }
        }
        stacks
    }

    fn function(&self, offset: Offset) -> &str {
        &self.functions.0[self.functions.at(offset)].name
    }

    fn line(&self, offset: Offset) -> String {
        let address = CARTRIDGE_BASE + offset;
        let line = self.map.origin_at(address).and_then(|origin| self.c_lines.describe(origin, self.map));
        line.unwrap_or_else(|| self.map.statement_at(address).map_or(String::new(), |_| format!("0x{address:08X}")))
    }
}

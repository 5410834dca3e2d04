//! Which registers may still be read, at every point of a whole program.
//!
//! As in Srivastava and Wall's OM (1992), each block has a summary of the way from there to the end of the current
//! call: the registers read on it, and those that can pass through unwritten. A call applies its callee's summary,
//! so what one caller keeps in a register does not become live in the others. Saving a register counts as reading
//! it, and SP is always live.

use cranelift_entity::SecondaryMap;
use v32_emu::isa::{Reg, RegSet};

use super::graph::{Block, BlockId, Graph, Kind};
use super::stack::Stack;
use crate::asm::{Instr, Label, Program};

/// What a stretch of code does to the set of live registers.
#[derive(Clone, Copy, Default, PartialEq)]
struct Summary {
    reads: RegSet,
    passes: RegSet,
}

impl Summary {
    const NOTHING: Summary = Summary { reads: RegSet::EMPTY, passes: RegSet::ALL };

    fn of(instr: Instr) -> Summary {
        Summary { reads: instr.reads(), passes: RegSet::ALL - instr.writes() }
    }

    /// Code that reads these registers and never comes back.
    fn end(reads: RegSet) -> Summary {
        Summary { reads, passes: RegSet::EMPTY }
    }

    fn live_before(self, live_after: RegSet) -> RegSet {
        self.reads | self.passes & live_after
    }

    fn then(self, rest: Summary) -> Summary {
        Summary { reads: self.live_before(rest.reads), passes: self.passes & rest.passes }
    }

    fn or(self, other: Summary) -> Summary {
        Summary { reads: self.reads | other.reads, passes: self.passes | other.passes }
    }
}

/// The live registers around each statement, by its index.
pub struct Liveness {
    before: Vec<RegSet>,
    after: Vec<RegSet>,
    summaries: SecondaryMap<BlockId, Summary>,
}

impl Liveness {
    /// The liveness of `program`, in which the addresses of `exported` labels count as taken.
    pub fn new(program: &Program, exported: &[Label]) -> Liveness {
        let graph = Graph::new(program, exported);
        Liveness::on(program, &graph, &Stack::new(program, &graph))
    }

    pub fn on(program: &Program, graph: &Graph, stack: &Stack) -> Liveness {
        let mut solver = Solver::new(program, graph, stack);
        solver.run();
        let count = program.statements.len();
        let (mut before, mut after) = (vec![RegSet::ALL; count], vec![RegSet::ALL; count]);
        for (id, block) in graph.blocks().filter(|(_, block)| block.kind != Kind::Data) {
            let mut live = solver.tail(id, block).live_before(solver.at_return[id]);
            for index in block.statements.clone().rev() {
                after[index] = live.with(Reg::SP);
                if let Some(instr) = program.statements[index].instr() {
                    if let (Instr::Call(_), Some(next)) = (instr, block.next) {
                        after[index] = solver.live(next).with(Reg::SP);
                    }
                    live = Summary::of(instr).live_before(live);
                }
                before[index] = live.with(Reg::SP);
            }
        }
        Liveness { before, after, summaries: solver.summaries }
    }

    /// The registers that may be read before they are written, from just before this statement on. For a call
    /// that includes what the callee reads.
    pub fn live_before(&self, statement: usize) -> RegSet {
        self.before[statement]
    }

    /// The same from just after it: for a call, once that has returned; for a jump or RET, wherever it goes.
    pub fn live_after(&self, statement: usize) -> RegSet {
        self.after[statement]
    }

    /// The registers that a call of `callee` can leave unwritten.
    pub(super) fn passed_through(&self, callee: BlockId) -> RegSet {
        self.summaries[callee].passes
    }
}

struct Solver<'a> {
    graph: &'a Graph,
    stack: &'a Stack,
    /// Of each block's own instructions.
    own: SecondaryMap<BlockId, Summary>,
    /// From the start of each block to the end of the current call.
    summaries: SecondaryMap<BlockId, Summary>,
    /// What is live once the current call has ended, for any caller.
    at_return: SecondaryMap<BlockId, RegSet>,
    /// What is live at some target of a jump through a register.
    anywhere: RegSet,
}

impl<'a> Solver<'a> {
    fn new(program: &Program, graph: &'a Graph, stack: &'a Stack) -> Solver<'a> {
        let (mut own, mut at_return) = (SecondaryMap::new(), SecondaryMap::new());
        for (id, block) in graph.blocks() {
            own[id] =
                block.instrs(program).fold(Summary::NOTHING, |summary, (_, instr)| summary.then(Summary::of(instr)));
            let has_no_known_caller = id == Graph::ENTRY || stack.frame(id).is_none();
            at_return[id] = if has_no_known_caller { RegSet::ALL } else { RegSet::EMPTY };
        }
        Solver { graph, stack, own, summaries: SecondaryMap::new(), at_return, anywhere: RegSet::EMPTY }
    }

    fn live(&self, block: BlockId) -> RegSet {
        self.summaries[block].live_before(self.at_return[block])
    }

    /// The summary from the end of a block on.
    fn tail(&self, id: BlockId, block: &Block) -> Summary {
        let onward =
            block.successors().map(|successor| self.summaries[successor]).fold(Summary::default(), Summary::or);
        match block.kind {
            Kind::Code => block.callee.map_or(onward, |callee| self.summaries[callee].then(onward)),
            Kind::Return if !self.stack.returns_irregularly(id) => Summary::NOTHING,
            Kind::Return | Kind::Anywhere => Summary::end(self.anywhere),
            Kind::Data | Kind::Foreign => Summary::end(RegSet::ALL),
        }
    }

    /// Each repetition but the last adds a register to `anywhere`, so there are at most 17.
    fn run(&mut self) {
        let graph = self.graph;
        let reached = || graph.blocks().filter(|&(id, _)| self.stack.frame(id).is_some());
        let can = |test: &dyn Fn(BlockId, Kind) -> bool| reached().any(|(id, block)| test(id, block.kind));
        let leaves = can(&|_, kind| matches!(kind, Kind::Data | Kind::Foreign));
        let escapes = leaves
            || can(&|id, kind| kind == Kind::Anywhere || kind == Kind::Return && self.stack.returns_irregularly(id));
        let return_points: Vec<_> = reached().filter_map(|(_, block)| block.callee.and(block.next)).collect();
        self.anywhere = if leaves { RegSet::ALL } else { RegSet::EMPTY };
        loop {
            self.at_return[graph.indirect] |= self.anywhere;
            self.summarize();
            self.spread_returns();
            let targets =
                return_points.iter().chain([&graph.indirect]).filter(|&&block| self.stack.frame(block).is_some());
            let anywhere = targets.fold(self.anywhere, |live, &block| live | self.live(block));
            if !escapes || std::mem::replace(&mut self.anywhere, anywhere) == anywhere {
                return;
            }
        }
    }

    fn summarize(&mut self) {
        let graph = self.graph;
        graph.solve(graph.blocks().rev().map(|(id, _)| id), |id, worklist| {
            let summary = self.own[id].then(self.tail(id, &graph[id]));
            if std::mem::replace(&mut self.summaries[id], summary) != summary {
                worklist.add_all(graph.sources(id));
            }
        });
    }

    fn spread_returns(&mut self) {
        let (graph, stack) = (self.graph, self.stack);
        graph.solve(graph.blocks().map(|(id, _)| id).filter(|&id| stack.frame(id).is_some()), |id, worklist| {
            let (block, here) = (&graph[id], self.at_return[id]);
            let call = block.callee.zip(block.next.map(|next| self.summaries[next].live_before(here)));
            for (to, live) in block.successors().map(|successor| (successor, here)).chain(call) {
                if !(live - self.at_return[to]).is_empty() {
                    self.at_return[to] |= live;
                    worklist.add(to);
                }
            }
        });
    }
}

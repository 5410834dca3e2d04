//! Gives real registers to the symbolic ones, such as `$count`, of hand-written assembly.
//!
//! A name acts as one more register of the whole program. It shares a real register with whatever is never live at
//! the same time, and a constraint solver finds such a sharing that also turns the most MOVs into nothing. No code
//! is added, so if there is no sharing, that is an error.
//!
//! Liveness follows calls exactly: each block is summed up by what it may read before its function returns and by
//! what may reach that return unwritten, and then learns what its callers need afterwards.

use std::collections::BTreeSet;

use cranelift_entity::SecondaryMap;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use v32_emu::isa::{Reg, RegSet};

use super::{Block, BlockId, Graph, Kind};
use crate::asm::{Instr, Item, Operand, Program, Statement};
use crate::constraints::{Effort, Flag, Int, Problem};

/// BP and SP are never handed out.
const AVAILABLE: usize = 14;
const EFFORT: Effort = Effort(300_000);

/// The registers that an instruction names, in the order of its text: `None` for a real one, else an index into
/// the list of names.
pub type Mentions = [Option<usize>; 2];

pub struct Misfit {
    pub statement: usize,
    pub message: String,
}

/// Real registers come first in a set, then the names.
type Set = FixedBitSet;

/// Replaces the placeholders that `mentions` lists for some statements.
pub fn assign_symbolic(
    program: &mut Program,
    names: &[&str],
    mentions: &FxHashMap<usize, Mentions>,
) -> Result<(), Misfit> {
    let effect = |(index, statement): (usize, &Statement)| {
        Effect::new(statement.instr().unwrap_or(Instr::Wait), mentions.get(&index).copied().unwrap_or_default())
    };
    let effects = program.statements.iter().enumerate().map(effect).collect();
    let solution = Analysis { graph: Graph::new(program, &[]), effects, names }.solve()?;
    for (&index, mentions) in mentions {
        if let Item::Instr(instr) = &mut program.statements[index].item {
            let mut mentions = mentions.iter();
            *instr = instr.renamed(|reg| mentions.next().copied().flatten().map_or(reg, |name| solution[name]));
        }
    }
    Ok(())
}

/// What a statement reads and writes, as members of a [`Set`].
struct Effect {
    reads: Vec<usize>,
    writes: Vec<usize>,
    is_copy: bool,
}

impl Effect {
    fn new(instr: Instr, mentions: Mentions) -> Effect {
        // The named registers become R0 and R1, which no instruction uses unnamed.
        let mut named = Vec::new();
        let numbered = instr.renamed(|reg| {
            named.push(mentions[named.len()].map_or(reg.index(), |name| Reg::COUNT + name));
            Reg::new(named.len() as u8 - 1)
        });
        let members = |regs: RegSet| regs.iter().map(|reg| *named.get(reg.index()).unwrap_or(&reg.index())).collect();
        let is_copy = matches!(instr, Instr::Mov(_, Operand::Reg(_)));
        Effect { reads: members(numbered.reads()), writes: members(numbered.writes()), is_copy }
    }

    /// Takes a live set from after the statement to before it.
    fn undo(&self, live: &mut Set) {
        self.writes.iter().for_each(|&written| live.remove(written));
        live.extend(self.reads.iter().copied());
    }
}

/// From some point until its function returns: what may be read before it is written, and what may stay unwritten.
#[derive(Clone, PartialEq)]
struct Summary {
    read: Set,
    kept: Set,
}

struct Analysis<'a> {
    graph: Graph,
    effects: Vec<Effect>,
    names: &'a [&'a str],
}

impl Analysis<'_> {
    fn empty(&self) -> Set {
        Set::with_capacity(Reg::COUNT + self.names.len())
    }

    fn written(&self) -> impl Iterator<Item = usize> {
        self.effects.iter().flat_map(|effect| effect.writes.iter().copied())
    }

    /// The blocks that may follow within a call. A jump through a register may also go to any return point.
    fn successors(&self, block: &Block) -> Vec<BlockId> {
        let returns = self.graph.blocks().filter_map(|(_, call)| call.callee.and(call.next));
        match block.kind {
            Kind::Anywhere => returns.chain([self.graph.indirect]).collect(),
            _ => block.successors().collect(),
        }
    }

    /// The summary after a block's last instruction; that of a call is taken inside the callee.
    fn at_end(&self, block: &Block, summaries: &SecondaryMap<BlockId, Summary>) -> Summary {
        let mut end = Summary { read: self.empty(), kept: self.empty() };
        if matches!(block.kind, Kind::Return | Kind::Foreign | Kind::Anywhere) {
            end.kept.insert_range(..);
        }
        // Code outside the program may read whatever the program puts in a real register.
        if block.kind == Kind::Foreign {
            end.read.extend(self.written().filter(|&member| member < Reg::COUNT));
        }
        for next in self.successors(block) {
            end.read |= &summaries[next].read;
            end.kept |= &summaries[next].kept;
        }
        match block.callee.map(|callee| &summaries[callee]) {
            Some(callee) => {
                Summary { read: &callee.read | &(&callee.kept & &end.read), kept: &callee.kept & &end.kept }
            }
            None => end,
        }
    }

    fn summaries(&self) -> SecondaryMap<BlockId, Summary> {
        let mut summaries = SecondaryMap::with_default(Summary { read: self.empty(), kept: self.empty() });
        self.graph.solve(self.graph.blocks().rev().map(|(id, _)| id), |id, worklist| {
            let mut summary = self.at_end(&self.graph[id], &summaries);
            for effect in self.effects[self.graph[id].statements.clone()].iter().rev() {
                effect.undo(&mut summary.read);
                effect.writes.iter().for_each(|&written| summary.kept.remove(written));
            }
            if summary != summaries[id] {
                summaries[id] = summary;
                worklist.add_all(self.graph.sources(id));
                worklist.add(self.graph.anywhere);
            }
        });
        summaries
    }

    /// For each block, what is live after its last instruction.
    fn live_at_ends(&self) -> Vec<(&Block, Set)> {
        let summaries = self.summaries();
        let live = |summary: &Summary, on_return: &Set| &summary.read | &(&summary.kept & on_return);
        let mut on_return = SecondaryMap::<BlockId, Set>::with_default(self.empty());
        self.graph.solve(self.graph.blocks().map(|(id, _)| id), |id, worklist| {
            let (block, own) = (&self.graph[id], on_return[id].clone());
            let called = block.callee.zip(block.next).map(|(callee, next)| (callee, live(&summaries[next], &own)));
            for (to, needed) in self.successors(block).into_iter().map(|next| (next, own.clone())).chain(called) {
                if !needed.is_subset(&on_return[to]) {
                    on_return[to] |= needed;
                    worklist.add(to);
                }
            }
        });
        self.graph.blocks().map(|(id, block)| (block, live(&self.at_end(block, &summaries), &on_return[id]))).collect()
    }

    fn describe(&self, members: impl Iterator<Item = usize>) -> String {
        let name = |member: usize| match member.checked_sub(Reg::COUNT) {
            Some(name) => self.names[name].to_owned(),
            None => Reg::new(member as u8).to_string(),
        };
        members.map(name).collect::<Vec<_>>().join(", ")
    }

    /// The pairs that cannot share a register, and the fullest point with its live set.
    fn conflicts(&self) -> (BTreeSet<[usize; 2]>, (usize, Set)) {
        let (mut conflicts, mut fullest) = (BTreeSet::new(), (0, self.empty()));
        for (block, mut live) in self.live_at_ends() {
            // Code outside the program may overwrite any register.
            if block.kind == Kind::Foreign {
                conflicts.extend(live.ones().flat_map(|member| (0..AVAILABLE).map(move |reg| [reg, member])));
            }
            for index in block.statements.clone().rev() {
                let effect = &self.effects[index];
                for &written in &effect.writes {
                    let rivals = live.ones().filter(|&other| !(effect.is_copy && effect.reads == [other]));
                    let rivals = rivals.chain(effect.writes.iter().copied());
                    conflicts.extend(rivals.map(|other| [written.min(other), written.max(other)]));
                }
                live.extend(effect.writes.iter().copied());
                live.remove_range(AVAILABLE..Reg::COUNT);
                let is_fuller = (live.count_ones(..), fullest.0) > (fullest.1.count_ones(..), index);
                if is_fuller && live.contains_any_in_range(Reg::COUNT..) {
                    fullest = (index, live.clone());
                }
                effect.undo(&mut live);
            }
        }
        conflicts.retain(|&[a, b]| a != b && b >= Reg::COUNT);
        (conflicts, fullest)
    }

    fn solve(&self) -> Result<Vec<Reg>, Misfit> {
        let mut written = self.empty();
        written.insert_range(..Reg::COUNT);
        written.extend(self.written());
        for (statement, effect) in self.effects.iter().enumerate() {
            if let Some(&name) = effect.reads.iter().find(|&&read| !written[read]) {
                let message = format!("`{}` is read here but written nowhere", self.describe([name].into_iter()));
                return Err(Misfit { statement, message });
            }
        }
        let (conflicts, (statement, fullest)) = self.conflicts();
        let count = fullest.count_ones(..);
        let plain = (count <= AVAILABLE).then(|| self.colour(&conflicts, false)).flatten();
        let Some(plain) = plain else {
            let cause =
                if count > AVAILABLE { "" } else { "calls and the real registers in use leave too few. At most " };
            let message = format!(
                "the symbolic registers do not fit in R0 to R13: {cause}{count} values are live, here: {}. \
                 Keep some of them in memory",
                self.describe(fullest.ones())
            );
            return Err(Misfit { statement, message });
        };
        Ok(self.colour(&conflicts, true).unwrap_or(plain))
    }

    /// A register for each name; if `thrifty`, one that leaves the fewest copies.
    fn colour(&self, conflicts: &BTreeSet<[usize; 2]>, thrifty: bool) -> Option<Vec<Reg>> {
        let mut problem = Problem::new();
        let real = (0..Reg::COUNT as i32).map(|reg| reg..reg + 1);
        let domains = real.chain(self.names.iter().map(|_| 0..AVAILABLE as i32));
        let ints: Vec<Int> = domains.map(|domain| problem.int(domain, 0)).collect();
        conflicts.iter().for_each(|&[a, b]| problem.differ(Flag::Known(true), ints[a], ints[b]));
        for copy in self.effects.iter().filter(|effect| thrifty && effect.is_copy) {
            let pair = [copy.reads[0].min(copy.writes[0]), copy.reads[0].max(copy.writes[0])];
            if pair[1] >= Reg::COUNT && pair[0] != pair[1] && !conflicts.contains(&pair) {
                let moves = problem.cost(1);
                problem.equal(!moves, ints[pair[0]], ints[pair[1]]);
            }
        }
        let solution = problem.minimise(u64::MAX, &mut { EFFORT }).solution?;
        Some(ints[Reg::COUNT..].iter().map(|&int| Reg::new(solution.value(int) as u8)).collect())
    }
}

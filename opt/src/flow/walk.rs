//! Walks one routine to a fixed point, and cuts it into blocks.
//!
//! Code that is reached with different stack depths, such as a shared error exit, becomes one block for each.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use v32_emu::isa::Reg;

use super::{Call, Code, Facts, State, Summaries, Word};
use crate::asm::{Instr, Operand};
use crate::ir::Callee;

/// How many stack depths one position may be reached with, before the depth counts as unknown.
const MAX_VERSIONS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// By a jump or by falling through, to the block with this index.
    Jump(usize),
    Branch {
        taken: usize,
        not_taken: usize,
    },
    Return,
    Halt,
    /// Control does not come back, or goes where the walk cannot follow.
    Lost,
}

#[derive(Clone, Debug)]
pub struct WalkBlock {
    /// The positions of its first and last instruction.
    pub first: usize,
    pub last: usize,
    pub state: State,
    pub ending: Ending,
}

#[derive(Clone, Debug, Default)]
pub struct Walk {
    /// The first is the entry.
    pub blocks: Vec<WalkBlock>,
    pub facts: Facts,
    /// Saved registers from this word up, BP aside, may be reached through pointers.
    exposed_from: Option<i32>,
}

impl Walk {
    pub fn new(code: &Code, summaries: &Summaries, entry: usize) -> Walk {
        let mut exposed_from = None;
        loop {
            let walk = Walk { exposed_from, ..Walk::default() };
            let walk =
                Walker { code, summaries, walk, versions: FxHashMap::default(), work: BTreeSet::new() }.run(entry);
            let exposed = |&(offset, reg): &(i32, Reg)| reg != Reg::BP && walk.facts.lowest_escape <= Some(offset);
            if walk.facts.lowest_escape.is_none() || !walk.facts.saves.iter().any(exposed) {
                return walk;
            }
            exposed_from = walk.facts.lowest_escape;
        }
    }

    /// Runs one instruction of the routine.
    pub fn step(&self, code: &Code, summaries: &Summaries, instr: Instr, state: &mut State, facts: &mut Facts) {
        match instr {
            Instr::Call(target) => match summaries.callee(code, target) {
                Some(Callee::Indirect(Reg::SP)) | None => {
                    facts.give_up(facts.at, "calls an address that is not a routine");
                }
                Some(Callee::Indirect(_)) if summaries.targets_pop => {
                    facts.give_up(facts.at, "calls through a register, perhaps to code that moves SP");
                }
                Some(callee) => {
                    facts.calls.push(Call {
                        at: facts.at,
                        callee,
                        base: state.depth().map(|depth| depth.saturating_sub(1)),
                    });
                    state.step(Instr::Jmp(target), facts, |_, _| false);
                    state.call(summaries.of(callee), !summaries.is_dispatch(callee), facts);
                }
            },
            Instr::Jmp(Operand::Reg(reg)) if state.get(reg) == Word::ReturnAddress => state.return_through(reg, facts),
            Instr::Jmp(Operand::Reg(reg)) if reg != Reg::SP && state.has_return_on_top() => {
                state.forward(reg, summaries.of(Callee::Indirect(reg)), facts);
            }
            _ => state
                .step(instr, facts, |offset, reg| reg == Reg::BP || self.exposed_from.is_none_or(|low| offset < low)),
        }
    }
}

struct Walker<'a> {
    code: &'a Code<'a>,
    summaries: &'a Summaries,
    walk: Walk,
    /// The blocks that start at each position.
    versions: FxHashMap<usize, SmallVec<[usize; 1]>>,
    /// Blocks to look at again, with their positions so that they are taken in file order.
    work: BTreeSet<(usize, usize)>,
}

impl Walker<'_> {
    fn run(mut self, entry: usize) -> Walk {
        let mut facts = Facts::default();
        self.enter(entry, State::entry(), &mut facts);
        while let Some((_, block)) = self.work.pop_first() {
            self.walk.blocks[block].ending = self.visit(block, &mut facts);
            if facts.summary.irregular {
                break;
            }
        }
        facts.conclude(self.summaries);
        Walk { facts, ..self.walk }
    }

    /// The block that control enters at `position` in this state.
    fn enter(&mut self, position: usize, mut state: State, facts: &mut Facts) -> usize {
        let versions = self.versions.entry(position).or_default();
        let blocks = &mut self.walk.blocks;
        // BP matters here only while it is the caller's or points into the stack.
        let frame = |state: &State| (state.get(Reg::SP), Some(state.get(Reg::BP)).filter(|&base| base != Word::Plain));
        let find = |state: &State| versions.iter().copied().find(|&block| frame(&blocks[block].state) == frame(state));
        if find(&state).is_none() && versions.len() >= MAX_VERSIONS {
            state.lose_depth(facts);
            if find(&state).is_none() && versions.len() >= 2 * MAX_VERSIONS {
                state.lose_base(facts);
            }
        }
        let Some(block) = find(&state) else {
            versions.push(blocks.len());
            self.work.insert((position, blocks.len()));
            blocks.push(WalkBlock { first: position, last: position, state, ending: Ending::Lost });
            return blocks.len() - 1;
        };
        if blocks[block].state.join(&state, facts) {
            self.work.insert((position, block));
        }
        block
    }

    fn visit(&mut self, block: usize, facts: &mut Facts) -> Ending {
        let code = self.code;
        let mut state = self.walk.blocks[block].state.clone();
        let mut position = self.walk.blocks[block].first;
        loop {
            let Some(instr) = code.instr(position) else {
                facts.give_up(facts.at, "runs into data");
                return Ending::Lost;
            };
            facts.at = position;
            self.walk.blocks[block].last = position;
            let jump = match instr {
                Instr::Jmp(Operand::Reg(reg)) if state.get(reg) == Word::ReturnAddress => Some(Ending::Return),
                Instr::Jmp(Operand::Reg(reg)) if reg != Reg::SP && state.has_return_on_top() => Some(Ending::Lost),
                _ => None,
            };
            self.walk.step(code, self.summaries, instr, &mut state, facts);
            let next = code.next(position);
            let returns = |target| self.summaries.callee(code, target).is_some_and(|c| self.summaries.of(c).returns);
            return match instr {
                Instr::Ret => Ending::Return,
                Instr::Hlt => Ending::Halt,
                Instr::Call(target) if !returns(target) => Ending::Lost,
                Instr::Jmp(Operand::Label(label)) => Ending::Jump(self.enter(code.position(label), state, facts)),
                Instr::Branch { target: Operand::Label(label), .. } => Ending::Branch {
                    taken: self.enter(code.position(label), state.clone(), facts),
                    not_taken: self.enter(next, state, facts),
                },
                Instr::Jmp(_) | Instr::Branch { .. } => jump.unwrap_or_else(|| {
                    facts.give_up(position, "jumps to a computed or numeric address");
                    Ending::Lost
                }),
                _ if code.label_at(next).is_some() => Ending::Jump(self.enter(next, state, facts)),
                _ => {
                    position = next;
                    continue;
                }
            };
        }
    }
}

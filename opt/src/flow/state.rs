//! Follows stack addresses and saved registers through one instruction at a time.
//!
//! All stack words are named by their offset from SP on entry: 0 is the return address, the caller's words are
//! above it, and `[BP-1]` of a standard frame is -2.

use std::collections::BTreeSet;

use smallvec::SmallVec;
use v32_emu::isa::{BinOp, Reg, RegSet};

use super::Summary;
use crate::Place;
use crate::asm::{Address, Instr, Operand};
use crate::ir::Places;

/// Frames larger than the RAM cannot be meant.
const MAX_FRAME: i32 = 1 << 22;

/// What is known about a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Word {
    Plain,
    /// What this register held on entry.
    Entry(Reg),
    /// A stack address. `local` says that it was formed as the address of one of the routine's own words, so that
    /// it still belongs to that object if an index has moved it past the frame.
    Stack {
        offset: i32,
        local: bool,
    },
    /// The address of one of the arguments, or something else.
    MaybeArgument,
}

impl Word {
    pub fn stack_offset(self) -> Option<i32> {
        match self {
            Word::Stack { offset, .. } => Some(offset),
            _ => None,
        }
    }
}

/// What a walk learns about a routine as a whole.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub summary: Summary,
    /// Why it cannot be lifted, and the position that shows it.
    pub problem: Option<(usize, &'static str)>,
    /// The lowest of its own words whose address is used as a value.
    pub lowest_escape: Option<i32>,
    /// Whether the address of an argument is used as a value.
    pub arguments_escape: bool,
    /// The lowest word that it reaches other than through SP.
    pub lowest_framed: i32,
    /// The words that it pushes or stores through SP.
    pub pushed: BTreeSet<i32>,
    /// The words in which it saves a register.
    pub saves: BTreeSet<(i32, Reg)>,
    pub waits: bool,
    /// The position of the instruction being looked at.
    pub(super) at: usize,
}

impl Facts {
    /// The routine must stay as it is, but its callers need not.
    pub fn keep(&mut self, position: usize, why: &'static str) {
        self.problem.get_or_insert((position, why));
    }

    /// The routine must stay as it is, and so must its callers.
    pub fn give_up(&mut self, position: usize, why: &'static str) {
        if !std::mem::replace(&mut self.summary.irregular, true) {
            self.problem = Some((position, why));
        }
    }

    fn walks_stack(&mut self, why: &'static str) {
        self.summary.variadic = true;
        self.keep(self.at, why);
    }

    /// Notes that a word is used in a way that is not followed any further.
    fn leak(&mut self, word: Word) {
        match word {
            Word::Plain | Word::MaybeArgument => {}
            Word::Entry(reg) => self.summary.reads.insert(Place::Reg(reg)),
            Word::Stack { offset, .. } if offset < -MAX_FRAME => self.touch(offset, false),
            Word::Stack { offset, local } if local || offset < -1 => {
                self.lowest_escape = Some(self.lowest_escape.unwrap_or(-1).min(offset));
            }
            Word::Stack { offset: offset @ 1.., .. } => {
                self.arguments_escape = true;
                self.touch(offset, true);
            }
            Word::Stack { .. } => self.walks_stack("uses the address of its frame as a whole"),
        }
    }

    /// Notes that a word is an operand of arithmetic, which may take a pointer anywhere.
    fn compute_with(&mut self, word: Word) {
        if matches!(word, Word::MaybeArgument | Word::Stack { offset: 0.., local: false }) {
            self.walks_stack("walks over its caller's stack");
        }
        self.leak(word);
    }

    /// Notes a direct access to a stack word.
    fn touch(&mut self, offset: i32, write: bool) {
        if offset == 0 {
            self.give_up(self.at, "reads or changes its return address");
        } else if !(-MAX_FRAME..=Places::MAX_STACK).contains(&offset) {
            self.give_up(self.at, "reaches too far up or down the stack");
        } else if offset > 0 {
            self.summary.reads.insert(Place::Stack(offset));
            if write {
                self.summary.writes.insert(Place::Stack(offset));
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    regs: [Word; Reg::COUNT],
    /// Stack words that hold what a register held on entry.
    saved: SmallVec<[(i32, Reg); 8]>,
}

impl State {
    pub fn entry() -> State {
        let mut regs = std::array::from_fn(|index| Word::Entry(Reg::new(index as u8)));
        regs[Reg::SP.index()] = Word::Stack { offset: 0, local: false };
        State { regs, saved: SmallVec::new() }
    }

    pub fn get(&self, reg: Reg) -> Word {
        self.regs[reg.index()]
    }

    /// Where SP points, unless that depends on the path or on data.
    pub fn depth(&self) -> Option<i32> {
        self.get(Reg::SP).stack_offset()
    }

    /// The stack word that an operand names, if it is known to name one.
    pub fn stack_word(&self, address: Address) -> Option<i32> {
        let Address::Based(base, offset) = address else { return None };
        Some(self.get(base).stack_offset()?.wrapping_add(offset))
    }

    /// The word that BP points at, if it holds the caller's BP. No object or argument includes that word.
    pub fn frame_link(&self) -> Option<i32> {
        self.get(Reg::BP).stack_offset().filter(|&offset| self.saved.contains(&(offset, Reg::BP)))
    }

    fn set(&mut self, reg: Reg, word: Word, facts: &mut Facts) {
        if reg == Reg::SP && word.stack_offset().is_none() {
            facts.give_up(facts.at, "loads SP with an address that is not in its frame");
        }
        self.regs[reg.index()] = word;
    }

    /// From here on SP is somewhere in the routine's own frame.
    pub fn lose_depth(&mut self, facts: &mut Facts) {
        facts.walks_stack("moves SP by an amount that varies");
        self.regs[Reg::SP.index()] = Word::Plain;
        self.release(facts, |_, reg| reg != Reg::BP);
    }

    /// Stops following the saved registers that `which` picks.
    fn release(&mut self, facts: &mut Facts, which: impl Fn(i32, Reg) -> bool) {
        self.saved.retain(|&mut (offset, reg)| {
            if which(offset, reg) {
                facts.leak(Word::Entry(reg));
            }
            !which(offset, reg)
        });
    }

    fn read(&self, offset: i32, facts: &mut Facts) -> Word {
        facts.touch(offset, false);
        self.saved.iter().find(|saved| saved.0 == offset).map_or(Word::Plain, |saved| Word::Entry(saved.1))
    }

    fn write(&mut self, offset: i32, facts: &mut Facts) {
        facts.touch(offset, true);
        self.saved.retain(|saved| saved.0 != offset);
    }

    /// The stack word that a load or store reaches, with the access noted.
    fn locate(&self, address: Address, facts: &mut Facts) -> Option<i32> {
        let Address::Based(base, displacement) = address else { return None };
        let word = self.stack_word(address);
        match word {
            Some(offset) if base != Reg::SP => facts.lowest_framed = facts.lowest_framed.min(offset),
            Some(_) => {}
            None if displacement != 0 => facts.compute_with(self.get(base)),
            None => facts.leak(self.get(base)),
        }
        word
    }

    fn add(&mut self, target: Reg, source: Reg, amount: i32, facts: &mut Facts) {
        match self.get(source) {
            Word::Stack { offset, local } => {
                let offset = offset.wrapping_add(amount);
                let local = !matches!(target, Reg::SP | Reg::BP) && (local || offset < -1);
                self.set(target, Word::Stack { offset, local }, facts);
            }
            _ if (target, source) == (Reg::SP, Reg::SP) => {}
            word if amount == 0 => self.set(target, word, facts),
            word => {
                facts.compute_with(word);
                self.set(target, Word::Plain, facts);
            }
        }
    }

    /// Runs any instruction but a call. A register is only followed into a stack word that `may_save` allows.
    pub fn step(&mut self, instr: Instr, facts: &mut Facts, may_save: impl Fn(i32, Reg) -> bool) {
        match instr {
            Instr::Mov(target, Operand::Reg(source)) => self.add(target, source, 0, facts),
            Instr::Lea(target, source, amount) => self.add(target, source, amount, facts),
            Instr::Binary(BinOp::Iadd, reg, Operand::Imm(amount)) => self.add(reg, reg, amount as i32, facts),
            Instr::Binary(BinOp::Isub, reg, Operand::Imm(amount)) => {
                self.add(reg, reg, (amount as i32).wrapping_neg(), facts);
            }
            Instr::Binary(BinOp::Iadd | BinOp::Isub, Reg::SP, Operand::Reg(amount)) => {
                facts.leak(self.get(amount));
                self.lose_depth(facts);
            }
            Instr::Load(target, address) => {
                let word = self.locate(address, facts).map_or(Word::Plain, |offset| self.read(offset, facts));
                self.set(target, word, facts);
            }
            Instr::Store(address, source) => {
                facts.leak(self.get(source));
                if let Some(offset) = self.locate(address, facts) {
                    self.write(offset, facts);
                    facts.pushed.extend(matches!(address, Address::Based(Reg::SP, _)).then_some(offset));
                }
            }
            Instr::Push(source) => {
                let word = self.get(source);
                self.add(Reg::SP, Reg::SP, -1, facts);
                if let Some(offset) = self.depth() {
                    self.write(offset, facts);
                    facts.pushed.insert(offset);
                    if let Word::Entry(reg) = word
                        && offset < 0
                        && may_save(offset, reg)
                    {
                        facts.saves.insert((offset, reg));
                        return self.saved.push((offset, reg));
                    }
                }
                facts.leak(word);
            }
            Instr::Pop(target) => {
                let word = self.depth().map_or(Word::Plain, |offset| self.read(offset, facts));
                self.add(Reg::SP, Reg::SP, 1, facts);
                self.set(target, word, facts);
            }
            Instr::Ret => {
                if self.depth() != Some(0) {
                    facts.give_up(facts.at, "returns with SP moved");
                }
                self.leave(facts);
            }
            Instr::Cmps(reg) if RegSet::STRING.contains(reg) => {
                facts.keep(facts.at, "compares into one of CR, SR and DR");
                self.step_plainly(instr, facts);
            }
            _ => self.step_plainly(instr, facts),
        }
    }

    fn step_plainly(&mut self, instr: Instr, facts: &mut Facts) {
        facts.waits |= instr == Instr::Wait;
        for reg in instr.reads().iter() {
            match instr {
                // Comparing an address lets nothing reach the word behind it.
                Instr::Binary(op, ..) if op.is_comparison() && self.get(reg).stack_offset().is_some() => {}
                Instr::Binary(op, ..) if op.is_comparison() => facts.leak(self.get(reg)),
                Instr::Binary(..) | Instr::Unary(..) => facts.compute_with(self.get(reg)),
                _ => facts.leak(self.get(reg)),
            }
            if matches!(instr, Instr::Movs | Instr::Sets | Instr::Cmps(_)) && instr.writes().contains(reg) {
                facts.compute_with(self.get(reg));
            }
        }
        instr.writes().iter().for_each(|reg| self.set(reg, Word::Plain, facts));
    }

    /// Notes a return to the caller.
    pub fn leave(&self, facts: &mut Facts) {
        let changed = |&reg: &Reg| self.get(reg) != Word::Entry(reg);
        let written: RegSet = RegSet::GENERAL.iter().filter(changed).collect();
        for reg in written.iter().filter(|&reg| matches!(self.get(reg), Word::Entry(_))) {
            facts.leak(self.get(reg));
        }
        let here = Summary { returns: true, writes: Places::of_regs(written), ..Summary::default() };
        facts.summary = facts.summary.join(&here);
    }

    /// Runs a transfer to `callee`, which finds its return address at the stack word `base`. If `exact`, the callee
    /// is known; otherwise it is one of several, and takes only the arguments that were pushed for it.
    pub fn call(&mut self, callee: &Summary, base: Option<i32>, exact: bool, facts: &mut Facts) {
        if callee.irregular {
            return facts.give_up(facts.at, "calls code that may not return in the usual way");
        }
        callee.reads.regs().iter().for_each(|reg| facts.leak(self.get(reg)));
        if let Some(base) = base {
            let takes = |offset: i32| (1..=Places::MAX_STACK).contains(&(offset - base));
            let taken = |offset| takes(offset) && callee.reads.contains(Place::Stack(offset - base));
            let link = self.frame_link();
            self.release(facts, |offset, _| {
                Some(offset) != link && (taken(offset) || callee.variadic && offset > base)
            });
            if callee.variadic && facts.pushed.len() > Places::MAX_STACK as usize {
                facts.keep(facts.at, "passes too many arguments");
            }
            // The return address and the callee's frame overwrite whatever was saved below SP.
            self.saved.retain(|saved| saved.0 > base);
            for word in (1..=callee.reads.depth()).filter(|&word| callee.reads.contains(Place::Stack(word))) {
                let (offset, written) = (base.saturating_add(word), callee.writes.contains(Place::Stack(word)));
                if written && exact {
                    self.write(offset, facts);
                } else if offset > 0 {
                    facts.touch(offset, written && base == 0);
                }
            }
        }
        callee.writes.regs().iter().for_each(|reg| self.regs[reg.index()] = Word::Plain);
    }

    /// Widens this state to cover `other`, which has the same SP and BP; true if it changed.
    pub fn join(&mut self, other: &State, facts: &mut Facts) -> bool {
        let before = self.clone();
        for (mine, theirs) in self.regs.iter_mut().zip(other.regs).filter(|(mine, theirs)| **mine != *theirs) {
            let argument = |word| matches!(word, Word::MaybeArgument | Word::Stack { offset: 1.., local: false });
            facts.leak(*mine);
            facts.leak(theirs);
            *mine = if argument(*mine) || argument(theirs) { Word::MaybeArgument } else { Word::Plain };
        }
        let differing = before.saved.iter().chain(&other.saved);
        for &(offset, reg) in differing.filter(|saved| !(before.saved.contains(saved) && other.saved.contains(saved))) {
            self.saved.retain(|saved| *saved != (offset, reg));
            // A frame link that has been popped is of no use to anyone.
            if reg != Reg::BP || self.depth().is_none_or(|depth| offset >= depth) {
                facts.leak(Word::Entry(reg));
            }
        }
        *self != before
    }

    /// Forgets what BP holds.
    pub fn lose_base(&mut self, facts: &mut Facts) {
        facts.compute_with(std::mem::replace(&mut self.regs[Reg::BP.index()], Word::Plain));
    }
}

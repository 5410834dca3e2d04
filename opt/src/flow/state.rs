//! Follows stack addresses and saved registers through one instruction at a time.
//!
//! All stack words are named by their offset from SP on entry: 0 is the return address, the caller's words are
//! above it, and `[BP-1]` of a standard frame is -2.

use smallvec::SmallVec;
use v32_emu::isa::{ADDRESS_MASK, BinOp, Reg, RegSet};

use super::{Facts, Summary};
use crate::Place;
use crate::asm::{Address, Instr, Operand};
use crate::ir::Places;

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
    ReturnAddress,
}

/// Where on the stack the return address is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ReturnWord {
    /// In word 0, as the CALL left it.
    InPlace,
    /// Pushed again by the latest instruction that touched SP or stored anything.
    OnTop,
    Nowhere,
}

impl Word {
    pub fn stack_offset(self) -> Option<i32> {
        match self {
            Word::Stack { offset, .. } => Some(offset),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    regs: [Word; Reg::COUNT],
    /// Stack words that hold what a register held on entry.
    saved: SmallVec<[(i32, Reg); 8]>,
    return_word: ReturnWord,
    /// The globals in which SP or BP has been parked since anything else could have written them.
    parked: SmallVec<[(u32, Reg, Word); 2]>,
}

impl State {
    pub fn entry() -> State {
        let mut regs = std::array::from_fn(|index| Word::Entry(Reg::new(index as u8)));
        regs[Reg::SP.index()] = Word::Stack { offset: 0, local: false };
        State { regs, saved: SmallVec::new(), return_word: ReturnWord::InPlace, parked: SmallVec::new() }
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

    /// Whether a RET would now go back to the caller.
    pub fn has_return_on_top(&self) -> bool {
        match self.return_word {
            ReturnWord::InPlace => self.depth() == Some(0),
            ReturnWord::OnTop => self.depth().is_none_or(|depth| depth <= 0),
            ReturnWord::Nowhere => false,
        }
    }

    fn set(&mut self, reg: Reg, word: Word, facts: &mut Facts) {
        if reg == Reg::SP && word.stack_offset().is_none() {
            facts.give_up(facts.at, "loads SP with an address that is not in its frame");
        }
        self.regs[reg.index()] = word;
    }

    /// From here on SP is somewhere in the routine's own frame.
    pub fn lose_depth(&mut self, facts: &mut Facts) {
        facts.keep(facts.at, "moves SP by an amount that varies");
        facts.summary.variadic |= self.return_word == ReturnWord::InPlace;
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
        if offset == 0 && self.return_word == ReturnWord::InPlace {
            return Word::ReturnAddress;
        }
        facts.touch(offset, false);
        self.saved.iter().find(|saved| saved.0 == offset).map_or(Word::Plain, |saved| Word::Entry(saved.1))
    }

    fn write(&mut self, offset: i32, facts: &mut Facts) {
        if offset == 0 {
            facts.keep(facts.at, "overwrites its return address");
            self.return_word = ReturnWord::Nowhere;
        } else {
            facts.touch(offset, true);
            facts.written.insert(offset);
        }
        self.saved.retain(|saved| saved.0 != offset);
    }

    /// The stack word that a load or store reaches, with the access noted.
    fn locate(&self, address: Address, facts: &mut Facts) -> Option<i32> {
        let Address::Based(base, displacement) = address else { return None };
        let word = self.stack_word(address);
        match word {
            Some(offset) if base != Reg::SP => {
                facts.lowest_framed = facts.lowest_framed.min(offset);
                facts.used_addresses.extend(self.get(base).stack_offset().filter(|&offset| offset >= 0));
            }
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
                // A plain copy of SP is as likely to be on its way to an argument.
                let names_local = offset < -1 && (source, amount) != (Reg::SP, 0);
                let local = !matches!(target, Reg::SP | Reg::BP) && (local || names_local);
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
        if self.return_word != ReturnWord::InPlace {
            self.step_unmoored(instr, facts);
        }
        self.park(instr);
        match instr {
            Instr::Load(target, Address::Absolute(address))
                if let Some(&(.., word)) = self.parked.iter().find(|cell| (cell.0, cell.1) == (address, target)) =>
            {
                self.set(target, word, facts);
            }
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
                if word == Word::ReturnAddress && self.return_word == ReturnWord::Nowhere {
                    self.return_word = ReturnWord::OnTop;
                } else {
                    facts.leak(word);
                }
            }
            Instr::Pop(target) => {
                let word = self.depth().map_or(Word::Plain, |offset| self.read(offset, facts));
                self.add(Reg::SP, Reg::SP, 1, facts);
                self.set(target, word, facts);
            }
            Instr::Ret => {
                if self.depth() != Some(0) || !self.has_return_on_top() {
                    facts.give_up(facts.at, "returns with SP moved, or to another address");
                }
                self.leave(0, facts);
            }
            Instr::Cmps(reg) if RegSet::STRING.contains(reg) => {
                facts.keep(facts.at, "compares into one of CR, SR and DR");
                self.step_plainly(instr, facts);
            }
            _ => self.step_plainly(instr, facts),
        }
    }

    fn park(&mut self, instr: Instr) {
        match instr {
            Instr::Store(Address::Absolute(address), source) => {
                self.parked.retain(|cell| (cell.0 ^ address) & ADDRESS_MASK != 0);
                if matches!(source, Reg::SP | Reg::BP) && self.get(source).stack_offset().is_some() {
                    self.parked.push((address, source, self.get(source)));
                }
            }
            Instr::Store(address, _) if self.stack_word(address).is_some() => {}
            Instr::Store(..) | Instr::Movs | Instr::Sets => self.parked.clear(),
            _ => {}
        }
    }

    /// Once the return address has left its place, SP is good for nothing but pushing.
    fn step_unmoored(&mut self, instr: Instr, facts: &mut Facts) {
        let uses_stack = (instr.reads() | instr.writes()).contains(Reg::SP);
        let touches_memory = matches!(instr, Instr::Load(..) | Instr::Store(..));
        let through_stack = touches_memory && instr.reads().iter().any(|reg| self.get(reg).stack_offset().is_some());
        match instr {
            Instr::Push(_) if self.return_word == ReturnWord::Nowhere => {}
            Instr::Ret => {}
            _ if uses_stack || through_stack => {
                facts.give_up(facts.at, "works on the stack without its return address")
            }
            _ => {}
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

    /// Notes a return by a jump through `reg`, which holds the return address.
    pub fn return_through(&mut self, reg: Reg, facts: &mut Facts) {
        let Some(depth @ 1..=Places::MAX_STACK) = self.depth() else {
            return facts.give_up(facts.at, "returns with SP moved");
        };
        if facts.returns_through.replace(reg).is_some_and(|other| other != reg) {
            facts.keep(facts.at, "returns through more than one register");
        }
        // With nothing to remove from the stack, the point of this may be to learn the caller's address.
        if depth > 1 {
            self.regs[reg.index()] = Word::Plain;
        }
        self.leave(depth - 1, facts);
    }

    /// Notes a jump through `reg` to one of the `targets`, which will return to this routine's caller.
    pub fn forward(&mut self, reg: Reg, targets: &Summary, facts: &mut Facts) {
        facts.keep(facts.at, "jumps through a register");
        facts.leak(self.get(reg));
        facts.onward.at = Some(facts.at);
        facts.onward.pushes |= self.depth() != Some(0);
        facts.onward.pushes_vary |= self.depth().is_none();
        self.release(facts, |_, _| true);
        for reg in RegSet::GENERAL.iter() {
            match self.get(reg) {
                Word::Entry(origin) if origin == reg => continue,
                Word::ReturnAddress if self.return_word == ReturnWord::OnTop => {}
                word => facts.leak(word),
            }
            self.regs[reg.index()] = Word::Plain;
        }
        let mut onward = Facts { summary: facts.onward.summary, ..Facts::default() };
        self.transfer(targets, Some(0), false, &mut onward);
        onward.summary.variadic |= targets.variadic;
        if targets.returns {
            self.leave(0, &mut onward);
        }
        facts.onward.summary = onward.summary;
    }

    /// Notes a return to the caller that removes `pops` of its words.
    fn leave(&self, pops: i32, facts: &mut Facts) {
        let changed = |&reg: &Reg| self.get(reg) != Word::Entry(reg);
        let written: RegSet = RegSet::GENERAL.iter().filter(changed).collect();
        for reg in written.iter().filter(|&reg| matches!(self.get(reg), Word::Entry(_) | Word::ReturnAddress)) {
            facts.leak(self.get(reg));
        }
        for reg in written.without(Reg::BP).iter() {
            if let Word::Stack { offset: offset @ 0.., local: false } = self.get(reg) {
                facts.left_addresses.push((offset, facts.at));
            }
        }
        if facts.summary.returns && facts.summary.pops != pops {
            facts.give_up(facts.at, "returns with SP moved by differing amounts");
        }
        let here = Summary { returns: true, pops, writes: Places::of_regs(written), ..Summary::default() };
        facts.summary = facts.summary.join(&here);
    }

    /// Runs a CALL to `callee`; `exact` says that its summary is that of the very routine that will run.
    pub fn call(&mut self, callee: &Summary, exact: bool, facts: &mut Facts) {
        if self.return_word != ReturnWord::InPlace || self.depth() > Some(0) {
            return facts.give_up(facts.at, "makes a call with its return address off the stack");
        }
        self.transfer(callee, self.depth().map(|depth| depth.saturating_sub(1)), exact, facts);
    }

    /// Runs a transfer to `callee`, which finds its return address at the stack word `base`. Unless `exact`,
    /// it is one of several, and takes only the arguments that were pushed for it.
    fn transfer(&mut self, callee: &Summary, base: Option<i32>, exact: bool, facts: &mut Facts) {
        if callee.irregular || callee.pops > 0 {
            return facts.give_up(facts.at, "calls code that may not return in the usual way");
        }
        self.parked.clear();
        callee.reads.regs().iter().for_each(|reg| facts.leak(self.get(reg)));
        if let Some(base) = base {
            let takes = |offset: i32| (1..=Places::MAX_STACK).contains(&(offset - base));
            let taken = |offset| takes(offset) && callee.reads.contains(Place::Stack(offset - base));
            let link = self.frame_link();
            self.release(facts, |offset, _| {
                Some(offset) != link && (taken(offset) || callee.variadic && offset > base)
            });
            // The return address and the callee's frame overwrite whatever was saved below SP.
            self.saved.retain(|saved| saved.0 > base);
            for word in (1..=callee.reads.depth()).filter(|&word| callee.reads.contains(Place::Stack(word))) {
                let (offset, written) = (base.saturating_add(word), callee.writes.contains(Place::Stack(word)));
                if exact && Some(offset) == link {
                    facts.leak(Word::Entry(Reg::BP));
                    facts.keep(facts.at, "calls code that reads past its frame");
                }
                if written && exact {
                    self.write(offset, facts);
                } else if offset > 0 || offset == 0 && exact {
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
        self.parked.retain(|cell| other.parked.contains(cell));
        if self.return_word != other.return_word {
            facts.give_up(facts.at, "has its return address in a place that depends on the path");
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

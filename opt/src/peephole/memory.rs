//! Rewrites of loads and stores.
//!
//! Two addresses are known to differ only if they are different distances from one value; nothing is assumed about
//! frames or globals. An access that repeats an earlier one cannot be the first to fault. A store is dropped only
//! if it is known to go to RAM, since a write to the memory card is an event. Nothing is remembered across a WAIT.

use smallvec::SmallVec;
use v32_emu::isa::{ADDRESS_MASK, Reg};

use super::editor::is_ram;
use super::forward::Run;
use super::values::{Sum, Value};
use crate::Pass;
use crate::asm::{Address, Instr, Operand};

/// How many words are remembered.
const WORDS: usize = 12;

#[derive(Clone, Copy)]
struct Word {
    address: Sum,
    value: Value,
    /// Whether the value is known from a store, and not from a load.
    stored: bool,
    /// The store, while nothing can have read it.
    unread: Option<usize>,
}

#[derive(Default)]
pub(super) struct Memory(SmallVec<[Word; WORDS]>);

fn may_alias(a: Sum, b: Sum) -> bool {
    a.root != b.root || (a.offset ^ b.offset) & ADDRESS_MASK == 0
}

impl Memory {
    fn find(&self, address: Sum) -> Option<Word> {
        self.0.iter().copied().find(|word| word.address == address)
    }

    fn remember(&mut self, word: Word) {
        if self.0.len() == WORDS {
            self.0.remove(0);
        }
        self.0.push(word);
    }

    /// Notes a read of `address`, or of anything.
    pub fn expose(&mut self, address: Option<Sum>) {
        let read = |word: &&mut Word| address.is_none_or(|address| may_alias(word.address, address));
        self.0.iter_mut().filter(read).for_each(|word| word.unread = None);
    }
}

impl Run<'_, '_> {
    pub(super) fn improve_access(&mut self, instr: Instr) -> Option<()> {
        match instr {
            Instr::Load(reg, address) => self.reuse_word(reg, address, instr.words()),
            Instr::Store(address, reg) if is_ram(address, &self.frame) => {
                let word = self.memory.find(self.values.address(address))?;
                let needless = word.value == self.values.regs.get(reg);
                let dropped = needless && self.replace(&[Pass::PeepholeMovs, Pass::PeepholeDeadStores], None).is_some();
                let overwritten = word.unread.filter(|_| !dropped)?;
                self.editor.apply(&[Pass::PeepholeDeadStores], &[(overwritten, None)]).then_some(())
            }
            Instr::Pop(reg) => self.cancel_push(reg),
            _ => None,
        }
    }

    fn reuse_word(&mut self, reg: Reg, address: Address, words: u32) -> Option<()> {
        let word = self.memory.find(self.values.address(address))?;
        let passes = [if word.stored { Pass::PeepholeForwarding } else { Pass::PeepholeLoads }];
        if self.values.regs.get(reg) == word.value {
            return self.replace(&[passes[0], Pass::PeepholeMovs], None);
        }
        let holder = self.values.holder(&self.values.regs, word.value).map(Operand::Reg);
        let source = holder.or(self.values.immediate(word.value).filter(|_| words == 2))?;
        self.replace(&passes, Some(Instr::Mov(reg, source)))
    }

    /// Turns PUSH and POP into a move, unless the function can see the word that they leave below SP.
    fn cancel_push(&mut self, to: Reg) -> Option<()> {
        let (last, stack_pointer) = self.last?;
        let Instr::Push(from) = self.editor.instr(last)? else { return None };
        if to == Reg::SP || from == Reg::SP || self.editor.is_untidy() {
            return None;
        }
        let changed = (to != from).then_some(Instr::Mov(to, Operand::Reg(from)));
        let stack_pointer = stack_pointer?;
        self.editor.apply(&[Pass::PeepholePairs], &[(last, None), (self.index, changed)]).then(|| {
            self.values.set(Reg::SP, stack_pointer, last, None);
            self.memory = Memory::default();
            self.last = None;
        })
    }

    /// Notes a load, and returns its value.
    pub(super) fn record_load(&mut self, address: Address) -> Value {
        let address = self.values.address(address);
        self.memory.expose(Some(address));
        if self.editor.is_frozen(self.index) {
            return self.values.unknown();
        }
        self.memory.find(address).map(|word| word.value).unwrap_or_else(|| {
            let value = self.values.unknown();
            self.memory.remember(Word { address, value, stored: false, unread: None });
            value
        })
    }

    pub(super) fn record_store(&mut self, address: Address, reg: Reg, removable: bool) {
        let unread = (removable && is_ram(address, &self.frame)).then_some(self.index);
        let address = self.values.address(address);
        self.memory.0.retain(|word| !may_alias(word.address, address));
        if !self.editor.is_frozen(self.index) {
            self.memory.remember(Word { address, value: self.values.regs.get(reg), stored: true, unread });
        }
    }
}

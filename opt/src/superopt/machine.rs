//! What a sequence does and when two do the same, written once for numbers and for the prover's terms.
//!
//! Memory is the list of stores so far over arbitrary first contents, so any two addresses may alias. Two sequences
//! agree if they write the same words to the memory card in the same order, and either raise the same hardware error
//! or leave the same live registers and memory. Words that the first one pushes and pops again do not count.

use smallvec::SmallVec;
use v32_emu::isa::{ADDRESS_MASK, BinOp, CARD_BASE, HardwareError, RAM_WORDS, Reg, RegSet, UnOp};

use crate::asm::{Address, Instr, Operand};

/// On entry SP is taken to be at least this many words from both ends of RAM.
pub const STACK_ROOM: u32 = 256;
/// The address bits that lie within a device.
const OFFSET_MASK: u32 = 0x0FFF_FFFF;

/// A result, and a fault: 0, or one more than the code of a hardware error.
pub type Computed<W> = (W, W);

/// A kind of word, and the world that a sequence starts in.
pub trait Domain {
    type Word: Copy;

    fn constant(&self, bits: u32) -> Self::Word;
    fn unary(&self, op: UnOp, a: Self::Word) -> Computed<Self::Word>;
    fn binary(&self, op: BinOp, a: Self::Word, b: Self::Word) -> Computed<Self::Word>;
    /// `then` unless `test` is zero.
    fn select(&self, test: Self::Word, then: Self::Word, otherwise: Self::Word) -> Self::Word;

    fn register(&self, reg: Reg) -> Self::Word;
    fn memory(&self, address: Self::Word) -> Self::Word;
    /// The size in words of the BIOS, the cartridge and the memory card.
    fn device_sizes(&self) -> [Self::Word; 3];

    /// An operation that cannot fault.
    fn op(&self, op: BinOp, a: Self::Word, b: Self::Word) -> Self::Word {
        self.binary(op, a, b).0
    }

    fn op_with(&self, op: BinOp, a: Self::Word, bits: u32) -> Self::Word {
        self.op(op, a, self.constant(bits))
    }
}

/// The register that an instruction without memory access writes, and what it computes.
#[inline(always)]
pub fn compute<D: Domain>(d: &D, instr: Instr, regs: &[D::Word; Reg::COUNT]) -> Option<(Reg, Computed<D::Word>)> {
    let value = |operand| match operand {
        Operand::Reg(reg) => regs[reg.index()],
        Operand::Imm(bits) => d.constant(bits),
        Operand::Label(_) => unreachable!("a sequence names no label"),
    };
    Some(match instr {
        Instr::Mov(reg, source) => (reg, (value(source), d.constant(0))),
        Instr::Lea(reg, base, offset) => (reg, d.binary(BinOp::Iadd, regs[base.index()], d.constant(offset as u32))),
        Instr::Unary(op, reg) => (reg, d.unary(op, regs[reg.index()])),
        Instr::Binary(op, reg, source) => (reg, d.binary(op, regs[reg.index()], value(source))),
        _ => return None,
    })
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Store<W> {
    address: W,
    value: W,
    /// Whether the word reached the memory card, which makes it an event.
    on_card: W,
    pushed: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Machine<W> {
    pub regs: [W; Reg::COUNT],
    /// The first fault. After one, registers and memory mean nothing.
    pub fault: W,
    stores: SmallVec<[Store<W>; 2]>,
}

impl<W: Copy> Machine<W> {
    pub fn run<D: Domain<Word = W>>(d: &D, code: &[Instr]) -> Machine<W> {
        let regs = std::array::from_fn(|index| d.register(Reg::new(index as u8)));
        let mut machine = Machine { regs, fault: d.constant(0), stores: SmallVec::new() };
        code.iter().for_each(|&instr| machine.step(d, instr));
        machine
    }

    pub fn step<D: Domain<Word = W>>(&mut self, d: &D, instr: Instr) {
        if let Some((reg, (value, fault))) = compute(d, instr, &self.regs) {
            self.regs[reg.index()] = value;
            self.fault = d.select(self.fault, self.fault, fault);
            return;
        }
        let sp = Reg::SP.index();
        match instr {
            Instr::Load(reg, address) => self.regs[reg.index()] = self.load(d, self.address(d, address)),
            Instr::Store(address, reg) => self.store(d, self.address(d, address), self.regs[reg.index()], false),
            Instr::Push(reg) => {
                let value = self.regs[reg.index()];
                self.regs[sp] = d.op_with(BinOp::Isub, self.regs[sp], 1);
                self.fail_unless(d, d.op_with(BinOp::Ige, self.regs[sp], 0), HardwareError::StackOverflow);
                self.store(d, self.regs[sp], value, true);
            }
            Instr::Pop(reg) => {
                self.regs[reg.index()] = self.load(d, self.regs[sp]);
                self.regs[sp] = d.op_with(BinOp::Iadd, self.regs[sp], 1);
                self.fail_unless(d, d.op_with(BinOp::Ilt, self.regs[sp], RAM_WORDS), HardwareError::StackUnderflow);
            }
            _ => unreachable!("{instr:?} cannot be part of a sequence"),
        }
    }

    fn fail_unless<D: Domain<Word = W>>(&mut self, d: &D, fine: W, error: HardwareError) {
        self.fault = d.select(self.fault, self.fault, d.select(fine, d.constant(0), d.constant(error.code() + 1)));
    }

    fn address<D: Domain<Word = W>>(&self, d: &D, address: Address) -> W {
        match address {
            Address::Absolute(address) => d.constant(address),
            Address::Based(base, offset) => d.op_with(BinOp::Iadd, self.regs[base.index()], offset as u32),
            Address::Label(_) => unreachable!("a sequence names no label"),
        }
    }

    /// Faults unless the address lies within its device. Returns it without the bits that the bus ignores.
    fn access<D: Domain<Word = W>>(&mut self, d: &D, address: W, sizes: [W; 3], error: HardwareError) -> W {
        let [low, high] = [1 << 28, 1 << 29].map(|bit| d.op_with(BinOp::And, address, bit));
        let size = d.select(high, d.select(low, sizes[2], sizes[1]), d.select(low, sizes[0], d.constant(RAM_WORDS)));
        self.fail_unless(d, d.op(BinOp::Ilt, d.op_with(BinOp::And, address, OFFSET_MASK), size), error);
        d.op_with(BinOp::And, address, ADDRESS_MASK)
    }

    fn load<D: Domain<Word = W>>(&mut self, d: &D, address: W) -> W {
        let address = self.access(d, address, d.device_sizes(), HardwareError::MemoryRead);
        self.word_at(d, address)
    }

    fn store<D: Domain<Word = W>>(&mut self, d: &D, address: W, value: W, pushed: bool) {
        let none = d.constant(0);
        let address = self.access(d, address, [none, none, d.device_sizes()[2]], HardwareError::MemoryWrite);
        let on_card = d.select(self.fault, none, d.op_with(BinOp::Ige, address, CARD_BASE));
        self.stores.push(Store { address, value, on_card, pushed });
    }

    fn word_at<D: Domain<Word = W>>(&self, d: &D, address: W) -> W {
        let overwrite = |word, store: &Store<W>| d.select(d.op(BinOp::Ieq, store.address, address), store.value, word);
        self.stores.iter().fold(d.memory(address), overwrite)
    }

    /// Calls `visit` with the two final words at each address that either machine stored to and that still matters.
    pub fn compare_memory<D: Domain<Word = W>>(&self, d: &D, other: &Machine<W>, mut visit: impl FnMut(W, W)) {
        for &Store { address, .. } in self.stores.iter().chain(&other.stores) {
            let popped = d.op(BinOp::Ilt, address, self.regs[Reg::SP.index()]);
            let pushes = self.stores.iter().filter(|store| store.pushed);
            let dead = pushes
                .fold(d.constant(0), |dead, push| d.select(d.op(BinOp::Ieq, push.address, address), popped, dead));
            let ours = self.word_at(d, address);
            visit(ours, d.select(dead, ours, other.word_at(d, address)));
        }
    }

    /// Each store with the number of card writes before it, and then the number of them all.
    fn numbered_stores<D: Domain<Word = W>>(&self, d: &D) -> (Vec<(W, Store<W>)>, W) {
        let mut count = d.constant(0);
        let mut number = |store: &Store<W>| {
            let before = count;
            count = d.op(BinOp::Iadd, count, store.on_card);
            (before, *store)
        };
        (self.stores.iter().map(&mut number).collect(), count)
    }

    /// 1 if `other` may stand in for this machine, else 0.
    pub fn agrees<D: Domain<Word = W>>(&self, d: &D, other: &Machine<W>, live: RegSet) -> W {
        let both = |a, b| d.op(BinOp::And, a, b);
        let equal = |a, b| d.op(BinOp::Ieq, a, b);
        let yes = d.constant(1);
        let mut state = live.iter().map(|reg| equal(self.regs[reg.index()], other.regs[reg.index()])).fold(yes, both);
        self.compare_memory(d, other, |ours, theirs| state = both(state, equal(ours, theirs)));

        let ((ours, our_count), (theirs, their_count)) = (self.numbered_stores(d), other.numbered_stores(d));
        let mut events = both(equal(self.fault, other.fault), equal(our_count, their_count));
        for (our_number, a) in &ours {
            for (their_number, b) in &theirs {
                let paired = both(both(a.on_card, b.on_card), equal(*our_number, *their_number));
                let alike = both(equal(a.address, b.address), equal(a.value, b.value));
                events = both(events, d.select(paired, alike, yes));
            }
        }
        both(events, d.select(self.fault, yes, state))
    }
}

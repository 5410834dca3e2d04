//! The instructions that a search may use.

use v32_emu::isa::{BinOp, Reg, RegSet, UnOp};

use super::sequence::{inputs, outputs, touches_memory};
use crate::asm::{Address, Instr, Operand};

const MIN: u32 = 1 << 31;
/// Dead registers that the target does not name add little beyond this many.
const SPARE_REGISTERS: usize = 1;
/// Constants are combined in pairs only among the first few.
const PAIRED_CONSTANTS: usize = 4;

/// How far an alphabet strays from what the target itself uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Breadth {
    /// The target's constants with 0, 1 and -1; float operations and division only if it has some.
    Narrow,
    /// Also those constants negated or off by one, and the sign bit.
    Medium,
    /// Every operation that can be proved about, and the constants combined in pairs.
    Wide,
}

impl Breadth {
    pub const ALL: [Breadth; 3] = [Breadth::Narrow, Breadth::Medium, Breadth::Wide];
}

pub struct Alphabet {
    pub registers: Vec<Reg>,
    pub unary: Vec<UnOp>,
    pub binary: Vec<BinOp>,
    pub integers: Vec<u32>,
    pub floats: Vec<u32>,
    pub addresses: Vec<Address>,
    pub stack: bool,
}

fn is_integer(op: UnOp) -> bool {
    matches!(op, UnOp::Cib | UnOp::Not | UnOp::Bnot | UnOp::Isgn | UnOp::Iabs)
}

impl Alphabet {
    /// Every operation but those of which proofs know nothing, on these registers, with no constants and no memory.
    pub fn over(registers: Vec<Reg>) -> Alphabet {
        let unary = UnOp::ALL.iter().filter(|op| !matches!(op, UnOp::Sin | UnOp::Acos | UnOp::Log));
        let binary = BinOp::ALL.iter().filter(|op| !matches!(op, BinOp::Fmod | BinOp::Atan2 | BinOp::Pow));
        let (unary, binary) = (unary.copied().collect(), binary.copied().collect());
        Alphabet { registers, unary, binary, integers: vec![], floats: vec![], addresses: vec![], stack: false }
    }

    pub fn for_target(target: &[Instr], dead: RegSet, breadth: Breadth) -> Alphabet {
        let named = inputs(target) | outputs(target);
        let computes_sp = target.iter().any(|&i| !touches_memory(i) && (i.reads() | i.writes()).contains(Reg::SP));
        let registers = named.iter().filter(|&reg| reg != Reg::SP || computes_sp);
        let spare = (dead - named).without(Reg::SP).iter().take(SPARE_REGISTERS);
        let mut alphabet = Alphabet::over(registers.chain(spare).collect());

        let (mut unary, mut binary) = (Vec::new(), Vec::new());
        for &instr in target {
            match instr {
                Instr::Unary(op, _) => unary.push(op),
                Instr::Binary(op, ..) => binary.push(op),
                Instr::Load(_, address) | Instr::Store(address, _) => alphabet.addresses.push(address),
                Instr::Push(_) | Instr::Pop(_) => alphabet.stack = true,
                _ => {}
            }
            match instr {
                Instr::Binary(op, _, Operand::Imm(bits)) if op.is_float() => alphabet.floats.push(bits),
                _ => alphabet.integers.extend(instr.immediate()),
            }
        }
        if breadth < Breadth::Wide {
            let floats = unary.iter().any(|&op| !is_integer(op)) || binary.iter().any(|op| op.is_float());
            let divides = binary.iter().any(|op| op.can_fault());
            alphabet.unary.retain(|&op| floats || is_integer(op));
            alphabet.binary.retain(|op| (floats || !op.is_float()) && (divides || !op.can_fault()));
        }
        alphabet.unary.extend(unary);
        alphabet.binary.extend(binary);
        alphabet.derive_constants(breadth);
        alphabet.derive_addresses(breadth);
        alphabet
    }

    fn derive_constants(&mut self, breadth: Breadth) {
        let (integers, floats) = (distinct(self.integers.clone()), self.floats.clone());
        self.integers.extend([0, 1, u32::MAX]);
        self.floats.extend([0f32, 1.0].map(f32::to_bits));
        if breadth >= Breadth::Medium {
            self.integers
                .extend(integers.iter().flat_map(|c| [c.wrapping_neg(), c.wrapping_add(1), c.wrapping_sub(1)]));
            self.integers.extend([2, -31i32 as u32, MIN]);
            self.floats.extend(floats.iter().map(|c| c ^ MIN));
        }
        if breadth == Breadth::Wide {
            use BinOp::*;
            let firsts = [&integers[..integers.len().min(PAIRED_CONSTANTS)], &[0, 1]].concat();
            for (&a, &b) in firsts.iter().flat_map(|a| firsts.iter().map(move |b| (a, b))) {
                self.integers.extend([Iadd, Isub, Imul, And, Or, Xor, Shl].iter().filter_map(|op| op.fold(a, b)));
                self.integers.extend([a.wrapping_sub(b) ^ MIN, !a, u32::MAX.wrapping_shr(a.wrapping_neg())]);
            }
            self.integers.extend(floats.iter().flat_map(|&c| [Some(c), UnOp::Cfi.fold(c)]).flatten());
            self.floats.extend(floats.iter().filter_map(|&c| Fdiv.fold(1f32.to_bits(), c)));
        }
    }

    /// Lets an address take any base and, for a wider alphabet, any of the target's constants as its offset.
    fn derive_addresses(&mut self, breadth: Breadth) {
        let mut offsets = Vec::new();
        for &address in &self.addresses {
            if let Address::Based(_, offset) = address {
                offsets.push(offset);
                offsets.extend(self.integers.iter().filter(|_| breadth > Breadth::Narrow).map(|&c| c as i32));
            }
        }
        let offsets = distinct(offsets);
        let bases = self.registers.iter();
        self.addresses.extend(bases.flat_map(|&base| offsets.iter().map(move |&offset| Address::Based(base, offset))));
        if self.stack {
            self.addresses.push(Address::Based(Reg::SP, 0));
        }
    }

    /// Every instruction once, the shorter first.
    pub fn instrs(&self) -> Vec<Instr> {
        let (integers, floats) = (distinct(self.integers.clone()), distinct(self.floats.clone()));
        let mut all = Vec::new();
        for &reg in &self.registers {
            let sources = |constants: &[u32]| {
                let registers = self.registers.iter().copied().map(Operand::Reg);
                registers.chain(constants.iter().copied().map(Operand::Imm)).collect::<Vec<_>>()
            };
            all.extend(sources(&integers).into_iter().map(|source| Instr::Mov(reg, source)));
            all.extend(self.unary.iter().map(|&op| Instr::Unary(op, reg)));
            for &op in &self.binary {
                let sources = sources(if op.is_float() { &floats } else { &integers });
                all.extend(sources.into_iter().map(|source| Instr::Binary(op, reg, source)));
            }
            for &base in self.registers.iter().filter(|&&base| base != reg) {
                all.extend(integers.iter().filter(|&&c| c != 0).map(|&c| Instr::Lea(reg, base, c as i32)));
            }
            all.extend(self.addresses.iter().flat_map(|&at| [Instr::Load(reg, at), Instr::Store(at, reg)]));
            all.extend([Instr::Push(reg), Instr::Pop(reg)].into_iter().filter(|_| self.stack));
        }
        let always_faults = |instr| matches!(instr, Instr::Binary(op, _, Operand::Imm(0)) if op.can_fault());
        all.retain(|&instr| instr.is_spellable() && !always_faults(instr));
        all.sort_by_key(|instr| instr.words());
        distinct(all)
    }
}

/// The items without repeats, in their first order.
fn distinct<T: Copy + Eq + std::hash::Hash>(mut items: Vec<T>) -> Vec<T> {
    let mut seen = rustc_hash::FxHashSet::default();
    items.retain(|&item| seen.insert(item));
    items
}

//! Finds the instructions that make a unit, and cuts them into blocks.
//!
//! Nothing here needs to be complete or even right about what is code: words that never run are translated for
//! nothing, and an address that is missed starts a unit of its own when it is reached.

use rustc_hash::FxHashSet;

use crate::isa::{ADDRESS_MASK, CARTRIDGE_BASE, InstructionWord, MovMode, Opcode, RAM_WORDS, Reg};

/// Bounds on the work of one translation and on the distances within it.
const MAX_UNIT_INSTRUCTIONS: usize = 1 << 16;
const MAX_BLOCK_INSTRUCTIONS: usize = 128;

/// An instruction of the program.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub offset: u32,
    pub word: InstructionWord,
    pub immediate: Option<u32>,
}

impl Instruction {
    /// `offset` lies inside the program.
    pub fn at(program: &[u32], offset: u32) -> Instruction {
        let word = InstructionWord(program[offset as usize]);
        let immediate = program.get(offset as usize + 1).copied().filter(|_| word.has_immediate());
        Instruction { offset, word, immediate }
    }

    /// The instructions that lie one after another from `offset` to the end of the program.
    pub fn sequence(program: &[u32], offset: u32) -> impl Iterator<Item = Instruction> {
        let inside = move |offset: u32| ((offset as usize) < program.len()).then(|| Instruction::at(program, offset));
        std::iter::successors(inside(offset), move |instruction| inside(instruction.next()))
    }

    pub fn address(self) -> u32 {
        CARTRIDGE_BASE + self.offset
    }

    pub fn next(self) -> u32 {
        self.offset + self.word.words()
    }

    pub fn is_jump(self) -> bool {
        matches!(self.word.opcode(), Opcode::Jmp | Opcode::Call | Opcode::Ret | Opcode::Jt | Opcode::Jf)
    }

    /// The offset that a jump's immediate names, which may lie outside the program.
    pub fn target(self) -> Option<u32> {
        let has_target = self.is_jump() && self.word.opcode() != Opcode::Ret;
        self.immediate.filter(|_| has_target).map(|address| address.wrapping_sub(CARTRIDGE_BASE))
    }

    fn falls_through(self) -> bool {
        !matches!(self.word.opcode(), Opcode::Hlt | Opcode::Jmp | Opcode::Ret)
    }

    /// Whether generated code runs this instruction. The rest are rare, and left to the interpreter.
    ///
    /// Generated code does not keep IR, which shows only when a fetch fails. So an instruction is native only if
    /// whatever it is known to go on to lies inside the program.
    pub fn is_native(self, program: &[u32]) -> bool {
        let inside = |offset: u32| (offset as usize) < program.len();
        let word = self.word;
        let usual = match (word.opcode(), word.mode(), self.immediate) {
            (Opcode::Hlt | Opcode::Wait, ..) => false,
            (Opcode::Mov, mode, None) => !mode.reads_immediate(),
            (Opcode::Mov, MovMode::StoreAbsolute, Some(address)) => address & ADDRESS_MASK < RAM_WORDS,
            (Opcode::Mov, MovMode::LoadAbsolute, Some(address)) => {
                address & ADDRESS_MASK < RAM_WORDS || inside(address.wrapping_sub(CARTRIDGE_BASE))
            }
            (Opcode::Ret, ..) => word == InstructionWord::new(Opcode::Ret),
            (Opcode::Pop, ..) => word.a() != Reg::SP,
            (Opcode::In, ..) => word.port().is_readable(),
            (Opcode::Out, ..) => word.port().is_writable(),
            (Opcode::Movs | Opcode::Sets | Opcode::Cmps, _, immediate) => immediate.is_none(),
            _ => true,
        };
        let last_needed = if self.falls_through() { self.next() } else { self.next() - 1 };
        usual && inside(last_needed) && self.target().is_none_or(inside)
    }

    /// Whether this gives BP a value that does not come from the stack.
    fn repurposes_bp(self) -> bool {
        self.word.a() == Reg::BP
            && match self.word.opcode() {
                Opcode::Mov => match self.word.mode() {
                    MovMode::Register => self.word.b() != Reg::SP,
                    mode => !matches!(mode, MovMode::StoreAbsolute | MovMode::StoreIndirect | MovMode::StoreOffset),
                },
                Opcode::Lea => self.word.b() != Reg::SP,
                _ => false,
            }
    }
}

pub struct Unit {
    /// The offsets at which blocks start, in order.
    pub leaders: Vec<u32>,
    /// The offsets of all instructions.
    pub covered: FxHashSet<u32>,
    /// A guess, which only chooses between two right translations, that BP always points into RAM.
    pub bp_is_frame: bool,
}

/// What can be reached from `entry` by jumps with immediates, short of the blocks that `is_translated`.
pub fn discover(program: &[u32], entry: u32, is_translated: impl Fn(u32) -> bool) -> Unit {
    let mut unit = Unit { leaders: Vec::new(), covered: FxHashSet::default(), bp_is_frame: true };
    let mut pending = vec![entry];
    while let Some(start) = pending.pop() {
        if start as usize >= program.len() || is_translated(start) {
            continue;
        }
        if unit.covered.len() >= MAX_UNIT_INSTRUCTIONS && !unit.covered.contains(&start) {
            continue;
        }
        unit.leaders.push(start);
        for (index, instruction) in Instruction::sequence(program, start).enumerate() {
            let offset = instruction.offset;
            if index == MAX_BLOCK_INSTRUCTIONS || is_translated(offset) || !unit.covered.insert(offset) {
                pending.extend((index > 0).then_some(offset));
                break;
            }
            unit.bp_is_frame &= !instruction.repurposes_bp();
            if instruction.is_jump() || !instruction.is_native(program) {
                pending.extend(instruction.target());
                pending.extend(instruction.falls_through().then_some(instruction.next()));
                break;
            }
        }
    }
    unit.leaders.sort_unstable();
    unit.leaders.dedup();
    unit
}

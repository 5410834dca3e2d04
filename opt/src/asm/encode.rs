//! Programs to words, and words back to instructions.

use cranelift_entity::SecondaryMap;
use v32_emu::isa::{CARTRIDGE_BASE, InstructionWord, MovMode, Opcode};

use super::{Address, Data, Instr, Item, Label, Operand, Program};

/// The words of a cartridge program.
pub fn assemble(program: &Program) -> Vec<u32> {
    assemble_at(program, CARTRIDGE_BASE)
}

/// The words of a program that starts at address `base`.
///
/// # Panics
/// If a label is used and not defined, which no parsed or optimized program does.
pub fn assemble_at(program: &Program, base: u32) -> Vec<u32> {
    let mut offsets = SecondaryMap::<Label, Option<u32>>::new();
    for (statement, offset) in program.statements.iter().zip(program.offsets()) {
        if let Item::Label(label) = statement.item {
            offsets[label] = Some(offset);
        }
    }
    let address =
        |label| base + offsets[label].unwrap_or_else(|| panic!("{} is undefined", program.labels.name(label)));
    let mut words = Vec::new();
    for statement in &program.statements {
        match &statement.item {
            Item::Instr(instr) => words.extend(instr.encode(address)),
            Item::Data(Data::Integers(data) | Data::Floats(data)) => words.extend(data),
            Item::Data(Data::File { words: data, .. }) => words.extend(data.iter()),
            Item::Data(Data::Pointers(labels)) => words.extend(labels.iter().copied().map(address)),
            Item::Data(Data::String(bytes)) => words.extend(bytes.iter().copied().map(u32::from).chain([0])),
            Item::Label(_) | Item::Blank => {}
        }
    }
    words
}

impl Instr {
    pub fn opcode(self) -> Opcode {
        match self {
            Instr::Hlt => Opcode::Hlt,
            Instr::Wait => Opcode::Wait,
            Instr::Jmp(_) => Opcode::Jmp,
            Instr::Call(_) => Opcode::Call,
            Instr::Ret => Opcode::Ret,
            Instr::Branch { when: true, .. } => Opcode::Jt,
            Instr::Branch { when: false, .. } => Opcode::Jf,
            Instr::Mov(..) | Instr::Load(..) | Instr::Store(..) => Opcode::Mov,
            Instr::Lea(..) => Opcode::Lea,
            Instr::Push(_) => Opcode::Push,
            Instr::Pop(_) => Opcode::Pop,
            Instr::In(..) => Opcode::In,
            Instr::Out(..) => Opcode::Out,
            Instr::Movs => Opcode::Movs,
            Instr::Sets => Opcode::Sets,
            Instr::Cmps(_) => Opcode::Cmps,
            Instr::Unary(op, _) => Opcode::Unary(op),
            Instr::Binary(op, ..) => Opcode::Binary(op),
        }
    }

    /// The one or two words of the instruction, given the address of each label.
    pub fn encode(self, address_of: impl Fn(Label) -> u32) -> impl Iterator<Item = u32> {
        let word = InstructionWord::new(self.opcode());
        let word = match self {
            Instr::Jmp(Operand::Reg(a)) | Instr::Call(Operand::Reg(a)) => word.with_a(a),
            Instr::Hlt | Instr::Wait | Instr::Ret | Instr::Movs | Instr::Sets | Instr::Jmp(_) | Instr::Call(_) => word,
            Instr::Mov(a, Operand::Reg(b)) => word.with_a(a).with_b(b).with_mode(MovMode::Register),
            Instr::Mov(a, _) => word.with_a(a).with_mode(MovMode::Immediate),
            Instr::Load(a, Address::Based(b, 0)) => word.with_a(a).with_b(b).with_mode(MovMode::LoadIndirect),
            Instr::Load(a, Address::Based(b, _)) => word.with_a(a).with_b(b).with_mode(MovMode::LoadOffset),
            Instr::Load(a, _) => word.with_a(a).with_mode(MovMode::LoadAbsolute),
            Instr::Store(Address::Based(a, 0), b) => word.with_a(a).with_b(b).with_mode(MovMode::StoreIndirect),
            Instr::Store(Address::Based(a, _), b) => word.with_a(a).with_b(b).with_mode(MovMode::StoreOffset),
            Instr::Store(_, b) => word.with_b(b).with_mode(MovMode::StoreAbsolute),
            Instr::In(a, port) => word.with_a(a).with_port(port),
            Instr::Out(port, Operand::Reg(b)) => word.with_b(b).with_port(port),
            Instr::Out(port, _) => word.with_port(port),
            Instr::Lea(a, b, _)
            | Instr::Binary(_, a, Operand::Reg(b))
            | Instr::Branch { cond: a, target: Operand::Reg(b), .. } => word.with_a(a).with_b(b),
            Instr::Branch { cond: a, .. }
            | Instr::Binary(_, a, _)
            | Instr::Push(a)
            | Instr::Pop(a)
            | Instr::Cmps(a)
            | Instr::Unary(_, a) => word.with_a(a),
        };
        let immediate = self.immediate().or(self.label().map(address_of));
        std::iter::once(word.with_immediate(immediate.is_some()).0).chain(immediate)
    }

    /// The instruction at the start of `words`, if it encodes back to exactly the words that it occupies.
    pub fn decode(words: &[u32]) -> Option<Instr> {
        let word = InstructionWord(*words.first()?);
        let words = words.get(..word.words() as usize)?;
        let (a, b, immediate) = (word.a(), word.b(), words.get(1).copied());
        let or_reg = |reg| immediate.map_or(Operand::Reg(reg), Operand::Imm);
        let offset = immediate.unwrap_or(0) as i32;
        let instr = match word.opcode() {
            Opcode::Hlt => Instr::Hlt,
            Opcode::Wait => Instr::Wait,
            Opcode::Jmp => Instr::Jmp(or_reg(a)),
            Opcode::Call => Instr::Call(or_reg(a)),
            Opcode::Ret => Instr::Ret,
            Opcode::Jt | Opcode::Jf => Instr::Branch { when: word.opcode() == Opcode::Jt, cond: a, target: or_reg(b) },
            Opcode::Mov => match word.mode() {
                MovMode::Immediate | MovMode::Register => Instr::Mov(a, or_reg(b)),
                MovMode::LoadAbsolute => Instr::Load(a, Address::Absolute(immediate?)),
                MovMode::LoadIndirect | MovMode::LoadOffset => Instr::Load(a, Address::Based(b, offset)),
                MovMode::StoreAbsolute => Instr::Store(Address::Absolute(immediate?), b),
                MovMode::StoreIndirect | MovMode::StoreOffset => Instr::Store(Address::Based(a, offset), b),
            },
            Opcode::Lea => Instr::Lea(a, b, offset),
            Opcode::Push => Instr::Push(a),
            Opcode::Pop => Instr::Pop(a),
            Opcode::In => Instr::In(a, word.port()),
            Opcode::Out => Instr::Out(word.port(), or_reg(b)),
            Opcode::Movs => Instr::Movs,
            Opcode::Sets => Instr::Sets,
            Opcode::Cmps => Instr::Cmps(a),
            Opcode::Unary(op) => Instr::Unary(op, a),
            Opcode::Binary(op) => Instr::Binary(op, a, or_reg(b)),
        };
        instr.encode(|_| unreachable!("a decoded instruction has no label")).eq(words.iter().copied()).then_some(instr)
    }
}

//! A program decoded once for the tracker, with its functions and the objects that its names stand for.

use std::ops::Range;

use rustc_hash::FxHashMap;
use v32_emu::isa::{BinOp, CARTRIDGE_BASE, Port, Reg, UnOp};
use v32_opt::FrameShape;
use v32_opt::asm::{self, Address, Data, Instr, Item, Label, Operand, Origin, Program};

use super::{Kind, Tag, Word};

/// Where the tracker puts an instruction's immediate, so that every operand is a register.
pub(super) const IMMEDIATE: u8 = Reg::COUNT as u8;
/// How the C compiler names the address of a global.
const GLOBAL_PREFIX: &str = "global_";

/// An instruction's offset in the program.
pub type Site = u32;

#[derive(Clone, Copy, Default)]
pub(super) enum Op {
    /// No instruction starts here.
    #[default]
    None,
    Hlt,
    Wait,
    Jmp,
    Call,
    Ret,
    Branch(bool),
    /// MOV of a register or an immediate, and LEA.
    Copy,
    Load,
    Store,
    Push,
    Pop,
    In(Port),
    Out(Port),
    Movs,
    Sets,
    Cmps,
    Unary(UnOp),
    Binary(BinOp),
}

/// `a` is the register that is written, tested or stored. `b` is the source, the target or the base of the address.
#[derive(Clone, Copy, Default)]
pub(super) struct Line {
    pub op: Op,
    pub a: u8,
    pub b: u8,
    pub words: u8,
    pub displacement: i32,
    pub immediate: Word,
}

/// What a label or a global's name points into.
pub struct Object {
    pub name: String,
    pub label: Option<Label>,
    pub address: u32,
    /// The addresses that may be read through it: for a label, the whole run of data around it.
    pub words: Range<u32>,
}

pub struct Listing<'a> {
    pub program: &'a Program,
    /// Of each statement.
    pub offsets: Vec<u32>,
    pub words: Vec<u32>,
    pub functions: Vec<FrameShape>,
    /// Whether optimizing changes the ROM addresses that the program sees.
    pub rom_moves: bool,
    /// The first stands for all return addresses.
    pub objects: Vec<Object>,
    pub(super) lines: Vec<Line>,
    by_entry: FxHashMap<Site, usize>,
    by_label: FxHashMap<Label, u32>,
    /// The tags of the words of `pointer` directives, by offset.
    pointers: FxHashMap<u32, Tag>,
}

impl<'a> Listing<'a> {
    /// For a build with this [`fixed_rom`](v32_opt::Options::fixed_rom).
    pub fn new(program: &'a Program, fixed_rom: bool) -> Listing<'a> {
        let (offsets, shapes) = (program.offsets(), v32_opt::shapes(program, fixed_rom));
        let mut listing = Listing {
            program,
            words: asm::assemble(program),
            by_entry: shapes.functions.iter().enumerate().map(|(index, shape)| (offsets[shape.entry], index)).collect(),
            offsets,
            functions: shapes.functions,
            rom_moves: shapes.rom_moves,
            objects: vec![Object { name: "a return address".into(), label: None, address: 0, words: 0..0 }],
            lines: Vec::new(),
            by_label: FxHashMap::default(),
            pointers: FxHashMap::default(),
        };
        listing.find_labels();
        let globals = listing.find_globals();
        for (index, statement) in program.statements.iter().enumerate() {
            let offset = listing.offsets[index];
            match &statement.item {
                Item::Instr(instr) => {
                    let line = listing.decode(*instr, globals.get(&statement.origin).copied());
                    listing.lines.resize(offset as usize, Line::default());
                    listing.lines.push(line);
                }
                Item::Data(Data::Pointers(labels)) => {
                    for (offset, &label) in (offset..).zip(labels) {
                        listing.pointers.insert(offset, listing.label(label).tag);
                    }
                }
                _ => {}
            }
        }
        listing
    }

    fn find_labels(&mut self) {
        let mut start = CARTRIDGE_BASE;
        for run in self.program.statements.split_inclusive(|statement| statement.instr().is_some()) {
            let data = run.iter().filter(|statement| statement.instr().is_none());
            let words = start..start + data.map(asm::Statement::words).sum::<u32>();
            for statement in run {
                if let Item::Label(label) = statement.item {
                    self.by_label.insert(label, self.objects.len() as u32);
                    let name = self.program.labels.name(label).to_owned();
                    let words = if start < words.end { words.clone() } else { 0..0 };
                    self.objects.push(Object { name, label: Some(label), address: start, words });
                }
                start += statement.words();
            }
        }
    }

    /// The tag for each line that names a global. A global ends where the next that is named begins.
    fn find_globals(&mut self) -> FxHashMap<Origin, Tag> {
        let named = || self.program.constants.iter().filter(|(_, constant)| constant.name.starts_with(GLOBAL_PREFIX));
        let mut globals: Vec<(u32, &str)> = named().map(|(_, constant)| (constant.value, &*constant.name)).collect();
        globals.sort_unstable();
        globals.dedup_by_key(|global| global.0);
        let mut tags = FxHashMap::default();
        for pair in globals.windows(2) {
            let ((address, name), (end, _)) = (pair[0], pair[1]);
            tags.insert(address, Tag::new(Kind::Global, self.objects.len() as u32));
            self.objects.push(Object { name: name.into(), label: None, address, words: address..end });
        }
        named().filter_map(|(&origin, constant)| Some((origin, *tags.get(&constant.value)?))).collect()
    }

    fn decode(&self, instr: Instr, global: Option<Tag>) -> Line {
        let line = |op, a: Reg, source, displacement| {
            let (b, immediate) = match source {
                Operand::Reg(reg) => (reg.index() as u8, Word::default()),
                Operand::Imm(value) => (IMMEDIATE, Word::number(value)),
                Operand::Label(label) => (IMMEDIATE, self.label(label)),
            };
            Line { op, a: a.index() as u8, b, words: instr.words() as u8, displacement, immediate }
        };
        let access = |op, a, address| match address {
            Address::Absolute(address) => line(op, a, Operand::Imm(address), 0),
            Address::Label(label) => line(op, a, Operand::Label(label), 0),
            Address::Based(base, displacement) => line(op, a, Operand::Reg(base), displacement),
        };
        let of = |op, a| line(op, a, Operand::Imm(0), 0);
        match instr {
            Instr::Hlt => of(Op::Hlt, Reg::R0),
            Instr::Wait => of(Op::Wait, Reg::R0),
            Instr::Ret => of(Op::Ret, Reg::R0),
            Instr::Movs => of(Op::Movs, Reg::R0),
            Instr::Sets => of(Op::Sets, Reg::R0),
            Instr::Jmp(target) => line(Op::Jmp, Reg::R0, target, 0),
            Instr::Call(target) => line(Op::Call, Reg::R0, target, 0),
            Instr::Branch { when, cond, target } => line(Op::Branch(when), cond, target, 0),
            Instr::Mov(a, source @ Operand::Imm(value)) => {
                Line { immediate: Word { value, tag: global.unwrap_or_default() }, ..line(Op::Copy, a, source, 0) }
            }
            Instr::Mov(a, source) => line(Op::Copy, a, source, 0),
            Instr::Lea(a, base, displacement) => line(Op::Copy, a, Operand::Reg(base), displacement),
            Instr::Load(a, address) => access(Op::Load, a, address),
            Instr::Store(address, a) => access(Op::Store, a, address),
            Instr::Push(a) => of(Op::Push, a),
            Instr::Pop(a) => of(Op::Pop, a),
            Instr::In(a, port) => of(Op::In(port), a),
            Instr::Out(port, source) => line(Op::Out(port), Reg::R0, source, 0),
            Instr::Cmps(a) => of(Op::Cmps, a),
            Instr::Unary(op, a) => of(Op::Unary(op), a),
            Instr::Binary(op, a, source) => line(Op::Binary(op), a, source, 0),
        }
    }

    /// The address of a label, as the program gets it.
    pub fn label(&self, label: Label) -> Word {
        let index = self.by_label[&label];
        self.in_rom(self.objects[index as usize].address, index)
    }

    pub(super) fn in_rom(&self, value: u32, object: u32) -> Word {
        Word { value, tag: if self.rom_moves { Tag::new(Kind::Rom, object) } else { Tag::NUMBER } }
    }

    /// The object that a ROM or global address was made from.
    pub fn object(&self, tag: Tag) -> &Object {
        &self.objects[tag.index() as usize]
    }

    pub(super) fn rom_word(&self, offset: u32) -> Option<Word> {
        let value = *self.words.get(offset as usize)?;
        Some(Word { value, tag: self.pointers.get(&offset).copied().unwrap_or_default() })
    }

    /// One more than the last site.
    pub fn sites(&self) -> usize {
        self.lines.len()
    }

    pub fn entry(&self, function: usize) -> Site {
        self.offsets[self.functions[function].entry]
    }

    /// The function that starts at `site`.
    pub fn function_at(&self, site: Site) -> Option<usize> {
        self.by_entry.get(&site).copied()
    }

    /// The function that starts nearest above `site`.
    pub fn function_around(&self, site: Site) -> Option<usize> {
        self.functions.partition_point(|shape| self.offsets[shape.entry] <= site).checked_sub(1)
    }

    /// The index of the statement at `site`.
    pub fn statement(&self, site: Site) -> usize {
        self.offsets.partition_point(|&offset| offset <= site).saturating_sub(1)
    }

    /// Whether `address` is just after a CALL, and if so, the site of that.
    pub fn call_before(&self, address: u32) -> Option<Site> {
        let is_call = |words: u32| {
            let site = address.wrapping_sub(CARTRIDGE_BASE + words);
            let line = self.lines.get(site as usize)?;
            (matches!(line.op, Op::Call) && u32::from(line.words) == words).then_some(site)
        };
        is_call(1).or(is_call(2))
    }
}

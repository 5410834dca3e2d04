//! Programs to text that the official assembler turns into the same words.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use v32_emu::isa::Reg;

use super::lexer::UNKNOWN_PORT_VALUE;
use super::literal::{Float, Integer, Quoted, Word};
use super::{Address, Data, FileId, Instr, Item, Labels, Operand, Program, Statement};

/// The column at which the comment of an instruction starts.
const COMMENT_COLUMN: usize = 34;

impl Instr {
    /// The instruction as a line of assembly, without indentation.
    pub fn display(self, labels: &Labels) -> impl fmt::Display {
        InstrText { instr: self, labels, constant: None }
    }

    /// Whether assembly has a spelling for the instruction. One without is printed as `integer` words.
    pub fn is_spellable(self) -> bool {
        match self {
            Instr::In(_, port) | Instr::Out(port, _) => port.name().is_some(),
            Instr::Binary(op, _, Operand::Imm(bits)) => op.accepts_immediate(bits),
            _ => true,
        }
    }
}

struct InstrText<'a> {
    instr: Instr,
    labels: &'a Labels,
    /// A defined name to print in place of the immediate.
    constant: Option<&'a str>,
}

impl InstrText<'_> {
    fn operand(&self, operand: Operand) -> impl fmt::Display {
        fmt::from_fn(move |f| match (operand, self.constant, self.instr) {
            (Operand::Reg(reg), ..) => write!(f, "{reg}"),
            (Operand::Label(label), ..) => f.write_str(self.labels.name(label)),
            (Operand::Imm(_), Some(name), _) => f.write_str(name),
            (Operand::Imm(bits), _, Instr::Binary(op, ..)) if op.is_float() => write!(f, "{}", Float(bits)),
            (Operand::Imm(bits), _, Instr::Mov(..)) => write!(f, "{}", Word(bits)),
            (Operand::Imm(bits), _, Instr::Out(port, _)) => match port.value_name(bits) {
                Some(name) if name != UNKNOWN_PORT_VALUE => f.write_str(name),
                _ => write!(f, "{}", Word(bits)),
            },
            (Operand::Imm(bits), ..) => write!(f, "{}", Integer(bits)),
        })
    }

    fn address(&self, address: Address) -> impl fmt::Display {
        fmt::from_fn(move |f| match address {
            Address::Absolute(address) => write!(f, "[{}]", self.operand(Operand::Imm(address))),
            Address::Label(label) => write!(f, "[{}]", self.labels.name(label)),
            Address::Based(base, 0) => write!(f, "[{base}]"),
            Address::Based(base, offset @ 1..) => write!(f, "[{base}+{}]", self.operand(Operand::Imm(offset as u32))),
            Address::Based(base, offset) => write!(f, "[{base}-{}]", Integer(offset.unsigned_abs())),
        })
    }
}

impl fmt::Display for InstrText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.instr.is_spellable() {
            return list(f, "integer", self.instr.encode(|_| unreachable!("it has no label")).map(Integer));
        }
        f.write_str(self.instr.opcode().mnemonic())?;
        let load = |f: &mut fmt::Formatter, reg: Reg, address| write!(f, " {reg}, {}", self.address(address));
        match self.instr {
            Instr::Hlt | Instr::Wait | Instr::Ret | Instr::Movs | Instr::Sets => Ok(()),
            Instr::Jmp(target) | Instr::Call(target) => write!(f, " {}", self.operand(target)),
            Instr::Branch { cond: reg, target: source, .. }
            | Instr::Mov(reg, source)
            | Instr::Binary(_, reg, source) => {
                write!(f, " {reg}, {}", self.operand(source))
            }
            Instr::Load(reg, address) => load(f, reg, address),
            Instr::Lea(reg, base, offset) => load(f, reg, Address::Based(base, offset)),
            Instr::Store(address, reg) => write!(f, " {}, {reg}", self.address(address)),
            Instr::Push(reg) | Instr::Pop(reg) | Instr::Cmps(reg) | Instr::Unary(_, reg) => write!(f, " {reg}"),
            Instr::In(reg, port) => write!(f, " {reg}, {port}"),
            Instr::Out(port, source) => write!(f, " {port}, {}", self.operand(source)),
        }
    }
}

fn list(out: &mut impl Write, keyword: &str, items: impl Iterator<Item = impl fmt::Display>) -> fmt::Result {
    out.write_str(keyword)?;
    items.enumerate().try_for_each(|(index, item)| write!(out, "{} {item}", if index == 0 { "" } else { "," }))
}

impl Program {
    /// The program as assembly, with a comment on each instruction that gives the input line it came from.
    pub fn print(&self) -> String {
        self.text(true)
    }

    fn text(&self, traced: bool) -> String {
        let mut body = String::new();
        let mut defined = BTreeMap::new();
        for statement in &self.statements {
            let start = body.len();
            self.write_item(&mut body, statement, &mut defined).expect("a string takes any text");
            self.write_comments(&mut body, start, statement, traced).expect("a string takes any text");
            body.push('\n');
        }
        let defines = defined.into_iter().map(|(name, value)| format!("%define {name} {}\n", Integer(value)));
        defines.collect::<String>() + &body
    }

    fn write_item<'a>(
        &'a self,
        out: &mut String,
        statement: &Statement,
        defined: &mut BTreeMap<&'a str, u32>,
    ) -> fmt::Result {
        let labels = &self.labels;
        let data = match statement.item {
            Item::Blank => return Ok(()),
            Item::Label(label) => return write!(out, "{}:", labels.name(label)),
            Item::Instr(instr) => {
                let converts = matches!(instr, Instr::Binary(op, ..) if op.is_float());
                let constant = self.constants.get(&statement.origin);
                let constant = constant.filter(|constant| !converts && instr.immediate() == Some(constant.value));
                defined.extend(constant.map(|constant| (&*constant.name, constant.value)));
                return write!(
                    out,
                    "  {}",
                    InstrText { instr, labels, constant: constant.map(|constant| &*constant.name) }
                );
            }
            Item::Data(ref data) => data,
        };
        out.push_str("  ");
        match data {
            Data::Floats(words) if words.iter().all(|&bits| f32::from_bits(bits).is_finite()) => {
                list(out, "float", words.iter().copied().map(Float))
            }
            Data::Integers(words) | Data::Floats(words) => list(out, "integer", words.iter().copied().map(Integer)),
            Data::Pointers(targets) => list(out, "pointer", targets.iter().map(|&label| labels.name(label))),
            Data::String(bytes) => write!(out, "string {}", Quoted(bytes)),
            Data::File { path, .. } => write!(out, "datafile {}", Quoted(path.as_bytes())),
        }
    }

    /// Ends the line that starts at byte `start` with the statement's comment and then its origin.
    fn write_comments(&self, out: &mut String, start: usize, statement: &Statement, traced: bool) -> fmt::Result {
        let origin = Some(statement.origin).filter(|origin| traced && origin.line != 0 && statement.instr().is_some());
        if out.len() > start && (origin.is_some() || statement.comment.is_some()) {
            let column = if traced { start + COMMENT_COLUMN } else { 0 };
            out.extend(std::iter::repeat_n(' ', column.saturating_sub(out.len()).max(1)));
        }
        if let Some(comment) = &statement.comment {
            write!(out, ";{}{}", printable(comment), if origin.is_some() { " " } else { "" })?;
        }
        let Some(origin) = origin else { return Ok(()) };
        match self.files.get(origin.file).and_then(|path| path.file_name()).filter(|_| origin.file != FileId::default())
        {
            Some(name) => write!(out, "; {}:{}", printable(&name.to_string_lossy()), origin.line),
            None => write!(out, "; line {}", origin.line),
        }
    }
}

/// Text that stays within one comment.
fn printable(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| text.split(|c| c < ' ' && c != '\t').try_for_each(|part| f.write_str(part)))
}

/// The program as assembly, without the input lines that [`Program::print`] adds.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text(false))
    }
}

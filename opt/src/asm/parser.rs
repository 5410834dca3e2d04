//! The tokens of one line, with definitions expanded, to one statement.

use smallvec::SmallVec;
use v32_emu::isa::{BinOp, Opcode, Port, Reg};

use super::error::{LineError, Span};
use super::lexer::{Keyword, Lexicon, Text, Token, UNKNOWN_PORT_VALUE};
use super::{Address, Data, Instr, Item, Label, Operand};

type Tokens = [(Token, Span)];

pub(super) enum Parsed {
    Item(Item),
    /// An IN or OUT of one word whose port is a number, which the official assembler counts as two words.
    Miscounted(Instr),
    Datafile(Text),
}

/// What stands between two commas.
#[derive(Clone, Copy)]
enum Arg {
    Reg(Reg),
    Integer(u32),
    Float(u32),
    Label(Label),
    Memory(Address),
    Port(Port),
    PortValue(u32),
    Text(Text),
}

/// Parses a line that has at least one token.
pub(super) fn statement(tokens: &Tokens, lexicon: &Lexicon) -> Result<Parsed, LineError> {
    let span = tokens[0].1.to(tokens[tokens.len() - 1].1);
    let error = |message: &str| Err(span.error(message));
    match tokens {
        [(Token::Label(label), _), (Token::Colon, _)] => Ok(Parsed::Item(Item::Label(*label))),
        [(Token::Label(_), _), (Token::Colon, _), ..] => error("a label must be alone on its line"),
        [(Token::Label(_), _), ..] => error("a label must be followed by `:`"),
        [_, (Token::Colon, _), ..] => error("the name of a label must start with `_`"),
        [(Token::Opcode(opcode), _), rest @ ..] => {
            let args = args(rest, lexicon)?;
            instruction(*opcode, &args).ok_or_else(|| span.error(format!("`{}` {}", opcode.mnemonic(), usage(*opcode))))
        }
        [(Token::Keyword(keyword), _), rest @ ..] => {
            let is_list = !matches!(keyword, Keyword::String | Keyword::Datafile);
            let rest = match rest {
                [list @ .., (Token::Comma, _)] if is_list => list,
                _ => rest,
            };
            data(*keyword, &args(rest, lexicon)?, lexicon).map_err(|usage| span.error(usage))
        }
        [(Token::Name(name), span), ..] => Err(span.error(format!("unknown instruction `{}`", lexicon.name(*name)))),
        _ => error("expected an instruction, a label or data"),
    }
}

fn args(tokens: &Tokens, lexicon: &Lexicon) -> Result<SmallVec<[Arg; 2]>, LineError> {
    let mut args = SmallVec::new();
    let Some(&(_, last)) = tokens.last() else { return Ok(args) };
    for tokens in tokens.split(|(token, _)| *token == Token::Comma) {
        args.push(arg(tokens).ok_or_else(|| bad_operand(tokens, last, lexicon))?);
    }
    Ok(args)
}

fn arg(tokens: &Tokens) -> Option<Arg> {
    Some(match tokens {
        [(Token::Reg(reg), _)] => Arg::Reg(*reg),
        [(Token::Label(label), _)] => Arg::Label(*label),
        [(Token::Port(port), _)] => Arg::Port(*port),
        [(Token::PortValue(value), _)] => Arg::PortValue(*value),
        [(Token::Text(text), _)] => Arg::Text(*text),
        [(Token::Open, _), inner @ .., (Token::Close, _)] => Arg::Memory(match inner {
            [(Token::Label(label), _)] => Address::Label(*label),
            [(Token::Reg(base), _)] => Address::Based(*base, 0),
            [(Token::Reg(base), _), offset @ ..] if offset.len() == 2 => Address::Based(*base, integer(offset)? as i32),
            _ => Address::Absolute(integer(inner)?),
        }),
        [(Token::Float(bits), _)] | [(Token::Plus, _), (Token::Float(bits), _)] => Arg::Float(*bits),
        [(Token::Minus, _), (Token::Float(bits), _)] => Arg::Float((-f32::from_bits(*bits)).to_bits()),
        _ => Arg::Integer(integer(tokens)?),
    })
}

fn integer(tokens: &Tokens) -> Option<u32> {
    match tokens {
        [(Token::Integer(value), _)] | [(Token::Plus, _), (Token::Integer(value), _)] => Some(*value),
        [(Token::Minus, _), (Token::Integer(value), _)] => Some(value.wrapping_neg()),
        _ => None,
    }
}

fn bad_operand(tokens: &Tokens, last: Span, lexicon: &Lexicon) -> LineError {
    for &(token, span) in tokens {
        if let Token::Name(name) = token {
            return span.error(match lexicon.name(name) {
                UNKNOWN_PORT_VALUE => {
                    format!("the official assembler does not know `{UNKNOWN_PORT_VALUE}`: write 0x41")
                }
                name => format!("unknown name `{name}`: it has no `%define`, and a label would start with `_`"),
            });
        }
    }
    match tokens {
        [] => last.error("an operand is missing beside a comma"),
        [(first, span), ..] => span.to(tokens[tokens.len() - 1].1).error(match first {
            Token::Open => "an address is written like [R1], [R1+2], [100] or [_label]",
            _ => "expected one operand here: operands are separated by commas, and there are no expressions",
        }),
    }
}

/// An integer is converted by value wherever a float is expected.
fn float(arg: Arg) -> Option<u32> {
    match arg {
        Arg::Float(bits) => Some(bits),
        Arg::Integer(value) => Some((value as i32 as f32).to_bits()),
        _ => None,
    }
}

fn instruction(opcode: Opcode, args: &[Arg]) -> Option<Parsed> {
    let target = |arg| match arg {
        Arg::Reg(reg) => Some(Operand::Reg(reg)),
        Arg::Integer(value) => Some(Operand::Imm(value)),
        Arg::Label(label) => Some(Operand::Label(label)),
        _ => None,
    };
    let numbered = |number: u32| Port((number & 0x3FFF) as u16);
    let port = |arg| match arg {
        Arg::Port(port) => Some(port),
        Arg::Integer(number) => Some(numbered(number)),
        _ => None,
    };
    let instr = match (opcode, args) {
        (Opcode::Hlt, []) => Instr::Hlt,
        (Opcode::Wait, []) => Instr::Wait,
        (Opcode::Ret, []) => Instr::Ret,
        (Opcode::Movs, []) => Instr::Movs,
        (Opcode::Sets, []) => Instr::Sets,
        (Opcode::Jmp, &[to]) => Instr::Jmp(target(to)?),
        (Opcode::Call, &[to]) => Instr::Call(target(to)?),
        (Opcode::Jt | Opcode::Jf, &[Arg::Reg(cond), to]) => {
            Instr::Branch { when: opcode == Opcode::Jt, cond, target: target(to)? }
        }
        (Opcode::Mov, &[Arg::Reg(reg), Arg::Memory(address)]) => Instr::Load(reg, address),
        (Opcode::Mov, &[Arg::Memory(address), Arg::Reg(reg)]) => Instr::Store(address, reg),
        (Opcode::Mov, &[Arg::Reg(reg), Arg::Float(bits)]) => Instr::Mov(reg, Operand::Imm(bits)),
        (Opcode::Mov, &[Arg::Reg(reg), source]) => Instr::Mov(reg, target(source)?),
        (Opcode::Lea, &[Arg::Reg(reg), Arg::Memory(Address::Based(base, offset))]) => Instr::Lea(reg, base, offset),
        (Opcode::Push, &[Arg::Reg(reg)]) => Instr::Push(reg),
        (Opcode::Pop, &[Arg::Reg(reg)]) => Instr::Pop(reg),
        (Opcode::Cmps, &[Arg::Reg(reg)]) => Instr::Cmps(reg),
        (Opcode::In, &[Arg::Reg(reg), Arg::Port(port)]) => Instr::In(reg, port),
        (Opcode::In, &[Arg::Reg(reg), Arg::Integer(number)]) => {
            return Some(Parsed::Miscounted(Instr::In(reg, numbered(number))));
        }
        (Opcode::Out, &[Arg::Port(port), Arg::Reg(reg)]) => Instr::Out(port, Operand::Reg(reg)),
        (Opcode::Out, &[Arg::Integer(number), Arg::Reg(reg)]) => {
            return Some(Parsed::Miscounted(Instr::Out(numbered(number), Operand::Reg(reg))));
        }
        (Opcode::Out, &[to, Arg::Integer(bits) | Arg::Float(bits) | Arg::PortValue(bits)]) => {
            Instr::Out(port(to)?, Operand::Imm(bits))
        }
        (Opcode::Unary(op), &[Arg::Reg(reg)]) => Instr::Unary(op, reg),
        (Opcode::Binary(op), &[Arg::Reg(reg), Arg::Reg(source)]) => Instr::Binary(op, reg, Operand::Reg(source)),
        (Opcode::Binary(op), &[Arg::Reg(reg), source]) if op.is_float() => {
            Instr::Binary(op, reg, Operand::Imm(float(source).filter(|&bits| op.accepts_immediate(bits))?))
        }
        (Opcode::Binary(op), &[Arg::Reg(reg), Arg::Integer(value)]) => Instr::Binary(op, reg, Operand::Imm(value)),
        _ => return None,
    };
    Some(Parsed::Item(Item::Instr(instr)))
}

fn usage(opcode: Opcode) -> &'static str {
    match opcode {
        Opcode::Hlt | Opcode::Wait | Opcode::Ret | Opcode::Movs | Opcode::Sets => "takes no operands",
        Opcode::Jmp | Opcode::Call => "takes one label, register or integer",
        Opcode::Jt | Opcode::Jf => "takes a register, then a label, register or integer",
        Opcode::Mov => {
            "takes a register and then a register, number, label or [address]; or an [address] and a register"
        }
        Opcode::Lea => "takes a register, then an address like [R1+2]",
        Opcode::Push | Opcode::Pop | Opcode::Cmps | Opcode::Unary(_) => "takes one register",
        Opcode::In => "takes a register, then a port",
        Opcode::Out => "takes a port, then a register, number or port value",
        Opcode::Binary(BinOp::Atan2 | BinOp::Pow) => "takes two registers",
        Opcode::Binary(op) if op.is_float() => "takes a register, then a register or a number",
        Opcode::Binary(_) => "takes a register, then a register or an integer",
    }
}

fn data(keyword: Keyword, args: &[Arg], lexicon: &Lexicon) -> Result<Parsed, &'static str> {
    fn list<T>(args: &[Arg], item: impl Fn(Arg) -> Option<T>) -> Option<Vec<T>> {
        args.iter().map(|&arg| item(arg)).collect::<Option<Vec<T>>>().filter(|items| !items.is_empty())
    }
    let integer = |arg| if let Arg::Integer(value) = arg { Some(value) } else { None };
    let label = |arg| if let Arg::Label(label) = arg { Some(label) } else { None };
    let data = match (keyword, args) {
        (Keyword::Integer, _) => Data::Integers(list(args, integer).ok_or("`integer` takes one or more integers")?),
        (Keyword::Float, _) => Data::Floats(list(args, float).ok_or("`float` takes one or more numbers")?),
        (Keyword::Pointer, _) => Data::Pointers(list(args, label).ok_or("`pointer` takes one or more labels")?),
        (Keyword::String, &[Arg::Text(text)]) => Data::String(lexicon.text(text).to_vec()),
        (Keyword::Datafile, &[Arg::Text(path)]) => return Ok(Parsed::Datafile(path)),
        (Keyword::String | Keyword::Datafile, _) => return Err("expected one string in double quotes"),
    };
    Ok(Parsed::Item(Item::Data(data)))
}

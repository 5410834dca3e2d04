//! Reads a table of rules. `table/prelude.rules` describes the syntax.

use logos::Logos;
use rustc_hash::FxHashMap;
use v32_emu::isa::{BinOp, UnOp};

use super::rule::{Expr, Fact, MAX_SLOTS, Rule, Slot, Usage};

/// The most tokens on a line, and the most operations in an expression once its definitions are put in.
const MAX_SIZE: usize = 400;

/// Infix operators, from the loosest to the tightest.
const INFIX: &[&[(&str, BinOp)]] = {
    use BinOp::*;
    &[
        &[("==", Ieq), ("!=", Ine), (">", Igt), (">=", Ige), ("<", Ilt), ("<=", Ile)],
        &[("==.", Feq), ("!=.", Fne), (">.", Fgt), (">=.", Fge), ("<.", Flt), ("<=.", Fle)],
        &[("|", Or)],
        &[("^", Xor)],
        &[("&", And)],
        &[("<<", Shl)],
        &[("+", Iadd), ("-", Isub), ("+.", Fadd), ("-.", Fsub)],
        &[("*", Imul), ("/", Idiv), ("%", Imod), ("*.", Fmul), ("/.", Fdiv)],
    ]
};
const PREFIX: &[(&str, UnOp)] = &[("-", UnOp::Isgn), ("~", UnOp::Not), ("!", UnOp::Bnot)];
const FACTS: &[(&str, Fact)] = &[("lo", Fact::Lo), ("hi", Fact::Hi), ("once", Fact::Once)];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct SyntaxError {
    pub line: usize,
    pub cause: String,
}

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t]+")]
enum Token<'a> {
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*")]
    Name(&'a str),
    #[regex(r"[0-9]+", |lex| lex.slice().parse().ok())]
    #[regex(r"0x[0-9A-Fa-f]+", |lex| u32::from_str_radix(&lex.slice()[2..], 16).ok())]
    #[regex(r"[0-9]+\.[0-9]+", |lex| lex.slice().parse().ok().map(f32::to_bits))]
    Number(u32),
    #[regex(r"([-+*/<>]|[<>=!]=)\.?|<<|=>|[%&|^~!(),@=]")]
    Symbol(&'a str),
}

/// A `define`: its slots are its parameters.
struct Definition {
    parameters: usize,
    body: Expr,
}

/// Reads tables one after another, keeping their definitions.
#[derive(Default)]
pub(super) struct Reader {
    definitions: FxHashMap<String, Definition>,
}

impl Reader {
    pub fn read(&mut self, text: &str) -> Result<Vec<Rule>, SyntaxError> {
        let mut rules = Vec::new();
        let lines = text.trim_start_matches('\u{FEFF}').lines().flat_map(|line| line.split('\r'));
        for (line, text) in (1..).zip(lines) {
            let text = text.split('#').next().unwrap_or_default().trim();
            let error = |cause| SyntaxError { line, cause };
            for text in alternatives(text).map_err(error)?.into_iter().filter(|text| !text.is_empty()) {
                rules.extend(self.line(line, &text).map_err(error)?);
            }
        }
        Ok(rules)
    }

    fn line(&mut self, line: usize, text: &str) -> Result<Option<Rule>, String> {
        let tokens = Token::lexer(text).spanned();
        let tokens = tokens.map(|(token, span)| token.map_err(|()| format!("cannot read `{}`", &text[span])));
        let mut tokens = tokens.collect::<Result<Vec<_>, _>>()?;
        if tokens.len() > MAX_SIZE {
            return Err(format!("a line may have at most {MAX_SIZE} tokens"));
        }
        tokens.reverse();
        let mut parser = Parser { tokens, definitions: &self.definitions, names: Vec::new(), binding: true };
        if parser.eat(Token::Name("define")) {
            let (name, definition) = parser.definition()?;
            self.definitions.insert(name, definition);
            return Ok(None);
        }
        parser.rule(line, text).map(Some)
    }
}

/// The line once for each choice: the n-th copy takes the n-th word of every pair of braces.
fn alternatives(line: &str) -> Result<Vec<String>, String> {
    let mut pieces = line.split('{');
    let mut lines = vec![pieces.next().unwrap_or_default().to_owned()];
    for (group, piece) in pieces.enumerate() {
        let (choices, rest) = piece.split_once('}').ok_or("a `{` is never closed")?;
        let choices: Vec<&str> = choices.split_whitespace().collect();
        if group == 0 {
            lines = vec![lines[0].clone(); choices.len().max(1)];
        }
        if choices.len() != lines.len() {
            return Err("all braces on a line must hold the same number of choices, at least one".into());
        }
        lines.iter_mut().zip(choices).for_each(|(line, choice)| line.extend([choice, rest]));
    }
    Ok(lines)
}

struct Parser<'a> {
    /// The rest of the line, last token first.
    tokens: Vec<Token<'a>>,
    definitions: &'a FxHashMap<String, Definition>,
    names: Vec<String>,
    /// Whether new names may appear, as they may in a pattern.
    binding: bool,
}

impl Parser<'_> {
    fn definition(&mut self) -> Result<(String, Definition), String> {
        let Some(Token::Name(name)) = self.tokens.pop() else { return Err("`define` needs a name".into()) };
        let parameters = self.arguments()?.len();
        if parameters != self.names.len() {
            return Err("parameters must be different names".into());
        }
        self.expect("=")?;
        self.binding = false;
        let body = self.expression(0)?;
        self.end()?;
        Ok((name.to_owned(), Definition { parameters, body }))
    }

    fn rule(mut self, line: usize, text: &str) -> Result<Rule, String> {
        let usage = if self.eat(Token::Name("test")) { Usage::Test } else { Usage::Value };
        let pattern = self.expression(0)?;
        match (usage, &pattern) {
            (_, Expr::Unary(..) | Expr::Binary(..)) => {}
            (Usage::Test, _) if matches!(pattern.unnamed(), Expr::Unary(..) | Expr::Binary(..)) => {}
            _ => return Err("a pattern must be an operation, and only a test may name its root".into()),
        }
        self.expect("=>")?;
        self.binding = false;
        let replacement = self.expression(0)?;
        let conditions = if self.eat(Token::Name("if")) { self.list()? } else { Vec::new() };
        if !conditions.iter().all(Expr::is_static) {
            return Err("a condition can ask about a value only through `lo`, `hi` and `once`".into());
        }
        self.end()?;
        Ok(Rule { usage, pattern, replacement, conditions, names: self.names, line, text: text.to_owned() })
    }

    fn expression(&mut self, level: usize) -> Result<Expr, String> {
        let mut left = self.operand()?;
        while let Some((found, op)) = self.infix().filter(|&(found, _)| found >= level) {
            self.tokens.pop();
            left = Expr::Binary(op, left.into(), self.expression(found + 1)?.into());
        }
        Ok(left)
    }

    /// The level and meaning of the next token, if it is an infix operator.
    fn infix(&self) -> Option<(usize, BinOp)> {
        let Token::Symbol(symbol) = *self.tokens.last()? else { return None };
        INFIX.iter().enumerate().find_map(|(level, operators)| Some((level, lookup(operators, symbol)?)))
    }

    fn operand(&mut self) -> Result<Expr, String> {
        match self.tokens.pop() {
            Some(Token::Number(bits)) => Ok(Expr::Literal(bits)),
            Some(Token::Name(name)) => self.name(name),
            Some(Token::Symbol("(")) => {
                let inner = self.expression(0)?;
                self.expect(")")?;
                Ok(inner)
            }
            Some(Token::Symbol(symbol)) => {
                let op = lookup(PREFIX, symbol).ok_or_else(|| format!("expected a value before `{symbol}`"))?;
                Ok(unary(op, self.operand()?))
            }
            None => Err("the line ends too early".into()),
        }
    }

    fn name(&mut self, name: &str) -> Result<Expr, String> {
        let arguments = self.arguments()?;
        if let Some(definition) = self.definitions.get(name).filter(|found| found.parameters == arguments.len()) {
            return substitute(&definition.body, &arguments, &mut { MAX_SIZE });
        }
        let unknown = || format!("there is no `{name}` with {} operands", arguments.len());
        match &arguments[..] {
            [] => self.variable(name),
            [a] => match lookup(FACTS, name) {
                Some(_) if self.binding => Err(format!("`{name}` cannot be part of a pattern")),
                Some(fact) => fact_about(fact, a),
                None => Ok(unary(UnOp::from_mnemonic(name).ok_or_else(unknown)?, a.clone())),
            },
            [a, b] => {
                Ok(Expr::Binary(BinOp::from_mnemonic(name).ok_or_else(unknown)?, a.clone().into(), b.clone().into()))
            }
            _ => Err(unknown()),
        }
    }

    fn variable(&mut self, name: &str) -> Result<Expr, String> {
        let known = self.names.iter().position(|known| known == name);
        let slot = Slot(known.unwrap_or(self.names.len()) as u8);
        if known.is_none() {
            if !self.binding {
                return Err(format!("`{name}` does not appear on the left"));
            }
            if self.names.len() == MAX_SLOTS {
                return Err(format!("a rule may use at most {MAX_SLOTS} names"));
            }
            self.names.push(name.to_owned());
        }
        Ok(if name.starts_with(['c', 'd', 'k', 'm']) {
            Expr::Constant(slot)
        } else if known.is_none() && self.eat(Token::Symbol("@")) {
            Expr::Named(slot, self.operand()?.into())
        } else {
            Expr::Value(slot)
        })
    }

    /// A list in parentheses, if one follows.
    fn arguments(&mut self) -> Result<Vec<Expr>, String> {
        if !self.eat(Token::Symbol("(")) {
            return Ok(Vec::new());
        }
        let arguments = self.list()?;
        self.expect(")")?;
        Ok(arguments)
    }

    fn list(&mut self) -> Result<Vec<Expr>, String> {
        let mut items = vec![self.expression(0)?];
        while self.eat(Token::Symbol(",")) {
            items.push(self.expression(0)?);
        }
        Ok(items)
    }

    fn eat(&mut self, token: Token) -> bool {
        self.tokens.pop_if(|next| *next == token).is_some()
    }

    fn expect(&mut self, symbol: &str) -> Result<(), String> {
        self.eat(Token::Symbol(symbol)).then_some(()).ok_or_else(|| format!("expected `{symbol}`"))
    }

    fn end(&self) -> Result<(), String> {
        self.tokens.is_empty().then_some(()).ok_or_else(|| "expected the end of the line".into())
    }
}

fn lookup<T: Copy>(table: &[(&str, T)], key: &str) -> Option<T> {
    table.iter().find(|(name, _)| *name == key).map(|&(_, value)| value)
}

/// The operation, or a literal where that is how one is spelled: `-1`, `fsgn(0.0)`.
fn unary(op: UnOp, operand: Expr) -> Expr {
    match operand {
        Expr::Literal(bits) if let Some(bits) = op.fold(bits) => Expr::Literal(bits),
        _ => Expr::Unary(op, operand.into()),
    }
}

fn fact_about(fact: Fact, subject: &Expr) -> Result<Expr, String> {
    match subject {
        Expr::Value(slot) => Ok(Expr::Fact(fact, *slot)),
        _ => Err("`lo`, `hi` and `once` take the name of a value".into()),
    }
}

/// The body of a definition with arguments in place of its parameters, if it fits in `room` operations.
fn substitute(body: &Expr, arguments: &[Expr], room: &mut usize) -> Result<Expr, String> {
    *room = room.checked_sub(1).ok_or("a definition expands to too large an expression")?;
    Ok(match body {
        Expr::Value(slot) | Expr::Constant(slot) if !arguments.is_empty() => {
            substitute(&arguments[slot.index()], &[], room)?
        }
        Expr::Fact(fact, slot) if !arguments.is_empty() => fact_about(*fact, &arguments[slot.index()])?,
        Expr::Unary(op, a) => Expr::Unary(*op, substitute(a, arguments, room)?.into()),
        Expr::Binary(op, a, b) => {
            Expr::Binary(*op, substitute(a, arguments, room)?.into(), substitute(b, arguments, room)?.into())
        }
        _ => body.clone(),
    })
}

/// The text of an operation on `a`, in a form that needs no parentheses around it.
pub fn spell_unary(op: UnOp, a: &str) -> String {
    match PREFIX.iter().find(|(_, known)| *known == op) {
        Some((symbol, _)) => format!("{symbol}{a}"),
        None => format!("{}({a})", op.mnemonic()),
    }
}

/// The text of an operation on `a` and `b`, in a form that needs no parentheses around it.
pub fn spell_binary(op: BinOp, a: &str, b: &str) -> String {
    match INFIX.iter().copied().flatten().find(|(_, known)| *known == op) {
        Some((symbol, _)) => format!("({a} {symbol} {b})"),
        None => format!("{}({a}, {b})", op.mnemonic()),
    }
}

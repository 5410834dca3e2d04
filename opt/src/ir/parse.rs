//! Reads the text that a [`Function`] prints as, so that any dump can become a test.

use std::iter::Peekable;
use std::str::{FromStr, SplitWhitespace};

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use v32_emu::isa::{BinOp, Port, Reg, UnOp};

use super::print::EXIT_NAMES;
use super::{Block, Callee, Edge, Exit, Function, Op, Places, Slot, Source, Value, Values, verify};
use crate::Place;

/// Parses and verifies one function. An error names the line.
pub fn parse(text: &str) -> Result<Function, String> {
    let mut parser = Parser { f: Function::new("".into()), names: FxHashMap::default(), block: None };
    for (number, line) in text.lines().enumerate() {
        let mut words = line.split_whitespace().peekable();
        if words.peek().is_some() && (parser.line(&mut words).is_none() || words.next().is_some()) {
            return Err(format!("line {}: cannot read `{}`", number + 1, line.trim()));
        }
    }
    if parser.f.name.is_empty() {
        return Err("the text has no `function` line".into());
    }
    verify(&parser.f).map(|()| parser.f)
}

type Words<'a> = Peekable<SplitWhitespace<'a>>;

struct Parser<'a> {
    f: Function,
    names: FxHashMap<&'a str, Value>,
    block: Option<Block>,
}

fn numbered<T: FromStr>(word: &str, prefix: &str) -> Option<T> {
    word.strip_prefix(prefix)?.parse().ok()
}

fn entity<E: EntityRef>(word: &str, prefix: &str) -> Option<E> {
    numbered::<u32>(word, prefix).filter(|&index| index < u32::MAX).map(|index| E::new(index as usize))
}

fn reg(word: &str) -> Option<Reg> {
    Reg::all().find(|reg| reg.to_string() == word)
}

fn place(word: &str) -> Option<Place> {
    let stack = || numbered(word, "arg").filter(|word| (1..=Places::MAX_STACK).contains(word)).map(Place::Stack);
    reg(word).map(Place::Reg).or_else(stack)
}

fn places(words: &mut Words) -> Option<Places> {
    words.next_if_eq(&"(")?;
    words.take_while(|&word| word != ")").map(place).collect()
}

fn weight(words: &mut Words) -> Option<f64> {
    numbered::<f32>(words.next()?, "*").map(f64::from)
}

fn operation(words: &mut Words) -> Option<Op> {
    let volatile = words.next_if_eq(&"volatile").is_some();
    Some(match words.next()? {
        "load" => Op::Load { offset: words.next()?.parse().ok()?, volatile },
        "store" => Op::Store { offset: words.next()?.parse().ok()?, volatile },
        "in" => Op::In(Port(words.next()?.parse().ok()?)),
        "out" => Op::Out(Port(words.next()?.parse().ok()?)),
        "wait" => Op::Wait,
        "movs" => Op::Movs,
        "sets" => Op::Sets,
        "cmps" => Op::Cmps,
        "call" => {
            let name = words.next()?;
            Op::Call(entity(name, "f").map(Callee::Direct).or(reg(name).map(Callee::Indirect))?, places(words)?)
        }
        "result" => Op::Result(place(words.next()?)?),
        name => UnOp::from_mnemonic(name).map(Op::Unary).or(BinOp::from_mnemonic(name).map(Op::Binary))?,
    })
}

impl<'a> Parser<'a> {
    fn line(&mut self, words: &mut Words<'a>) -> Option<()> {
        let first = words.next()?;
        if first == "function" {
            self.f.name = words.next()?.into();
            self.f.params = places(words)?;
            words.next_if_eq(&"->")?;
            self.f.results = places(words)?;
            self.f.weight = weight(words)?;
        } else if first == "slot" {
            entity::<Slot>(words.next()?, "s").filter(|&slot| slot == self.f.slots.next_key())?;
            self.f.slots.push(words.next()?.parse().ok()?);
        } else if let Some(named) = entity::<Block>(first, "b") {
            let block = if self.block.is_some() { self.f.new_block() } else { Function::ENTRY };
            self.block = Some(block).filter(|&block| block == named);
            words.next_if_eq(&"(")?;
            for name in words.take_while(|&word| word != ")") {
                self.names.insert(name, self.f.add_param(self.block?));
            }
        } else if words.next_if_eq(&"=").is_some() {
            let (op, args) = (operation(words)?, self.values(words)?);
            self.names.insert(first, self.f.append(self.block?, op, &args, Source(0)));
        } else {
            let &(kind, _) = EXIT_NAMES.iter().find(|(_, name)| *name == first)?;
            let mut exit = Exit { kind, args: self.values(words)?, ..Exit::default() };
            while words.next_if_eq(&"->").is_some() {
                let to = entity(words.next()?, "b")?;
                words.next_if_eq(&"(")?;
                let args = self.values(words)?;
                words.next_if_eq(&")")?;
                exit.edges.push(Edge { to, args, weight: weight(words)? });
            }
            self.f[self.block?].exit = exit;
        }
        Some(())
    }

    fn values(&mut self, words: &mut Words) -> Option<Values> {
        std::iter::from_fn(|| words.next_if(|&word| word != ")" && word != "->")).map(|word| self.value(word)).collect()
    }

    fn value(&mut self, word: &str) -> Option<Value> {
        if let Some(&value) = self.names.get(word) {
            return Some(value);
        }
        let leaf = (word == "undef").then_some(Op::Undef);
        let leaf = leaf.or(word.parse::<i32>().ok().map(|number| Op::Const(number as u32)));
        let leaf = leaf.or(entity(word, "label").map(Op::Symbol));
        let leaf = leaf.or(entity(word, "s").filter(|&slot| self.f.slots.is_valid(slot)).map(Op::Frame));
        Some(self.f.leaf(leaf?))
    }
}

//! Cuts a routine's stack words into objects.
//!
//! Assembly shows no object boundaries, so once the address of one local is used as a value, all locals are one
//! object. Outside it stay the frame link, and the words below every such address that are reached only through
//! SP: saved registers and outgoing arguments. Each of those is an object of its own, as is each incoming
//! argument unless the address of one is taken.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use v32_emu::isa::Reg;

use crate::flow::Facts;
use crate::ir::{Function, Op, Slot, Value};

struct Object {
    slot: Slot,
    words: RangeInclusive<i32>,
}

impl Object {
    fn new(f: &mut Function, words: RangeInclusive<i32>) -> Object {
        Object { slot: f.slots.push((words.end() - words.start() + 1).max(0) as u32), words }
    }

    fn locate(&self, f: &mut Function, offset: i32) -> (Value, i32) {
        (f.leaf(Op::Frame(self.slot)), offset.wrapping_sub(*self.words.start()))
    }
}

pub struct Frame {
    locals: Object,
    arguments: Option<Object>,
    singles: FxHashMap<i32, Slot>,
}

impl Frame {
    /// `f` has its parameters already.
    pub fn new(f: &mut Function, facts: &Facts) -> Frame {
        let top = if facts.saves.contains(&(-1, Reg::BP)) { -2 } else { -1 };
        let bottom = facts.lowest_escape.map_or(top + 1, |lowest| lowest.min(facts.lowest_framed));
        let words = 1..=f.params.depth();
        let arguments = facts.arguments_escape.then(|| Object::new(f, words));
        Frame { locals: Object::new(f, bottom..=top), arguments, singles: FxHashMap::default() }
    }

    /// Whether a pointer may reach the word.
    pub fn is_exposed(&self, offset: i32) -> bool {
        self.object(offset).is_some()
    }

    fn object(&self, offset: i32) -> Option<&Object> {
        [&self.locals].into_iter().chain(&self.arguments).find(|object| object.words.contains(&offset))
    }

    /// The base and offset with which to load or store a stack word.
    pub fn word(&mut self, f: &mut Function, offset: i32) -> (Value, i32) {
        if let Some(object) = self.object(offset) {
            return object.locate(f, offset);
        }
        let slot = *self.singles.entry(offset).or_insert_with(|| f.slots.push(1));
        (f.leaf(Op::Frame(slot)), 0)
    }

    /// A stack address as a value: a base and an offset from it.
    pub fn address(&self, f: &mut Function, offset: i32, local: bool) -> (Value, i32) {
        self.arguments.as_ref().filter(|_| offset > 0 && !local).unwrap_or(&self.locals).locate(f, offset)
    }
}

//! Functions, blocks and values, and the small edits that every pass makes.

use std::mem;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use v32_emu::isa::BinOp;

use super::{EdgeId, Op, Places};
use crate::Place;
use crate::analysis::Interval;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "b");

/// An object in a function's frame.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(u32);
entity_impl!(Slot, "s");

/// A variable that may be written many times, on its way to SSA form.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(u32);
entity_impl!(Var, "var");

/// The index of the input statement that something came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Source(pub u32);

pub type Values = SmallVec<[Value; 4]>;

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub args: Values,
    pub source: Source,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub to: Block,
    pub args: Values,
    /// How often it is taken in a whole play.
    pub weight: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ExitKind {
    Jump,
    /// Takes the first edge if its argument is not zero, else the second.
    Branch,
    /// Takes the edge that its argument, which is in range, numbers.
    Table,
    /// One argument for each of the function's results.
    Return,
    Halt,
    /// Follows a call that never returns.
    #[default]
    Unreachable,
}

#[derive(Clone, Debug, Default)]
pub struct Exit {
    pub kind: ExitKind,
    pub args: Values,
    pub edges: SmallVec<[Edge; 2]>,
    pub source: Source,
}

impl Exit {
    pub fn jump(edge: Edge, source: Source) -> Exit {
        Exit { kind: ExitKind::Jump, args: Values::new(), edges: smallvec![edge], source }
    }

    pub fn branch(cond: Value, nonzero: Edge, zero: Edge, source: Source) -> Exit {
        Exit { kind: ExitKind::Branch, args: smallvec![cond], edges: smallvec![nonzero, zero], source }
    }

    /// The value that a branch tests.
    pub fn condition(&self) -> Option<Value> {
        (self.kind == ExitKind::Branch).then(|| self.args[0])
    }

    /// Turns the exit into a jump along one of its edges, which inherits the weight of all.
    pub fn commit(&mut self, index: usize) {
        let weight = self.edges.iter().map(|edge| edge.weight).sum();
        *self = Exit::jump(Edge { weight, ..self.edges.swap_remove(index) }, self.source);
    }

    pub fn scale(&mut self, factor: f64) {
        self.edges.iter_mut().for_each(|edge| edge.weight *= factor);
    }

    /// Its own arguments and those of its edges.
    pub fn uses(&self) -> impl Iterator<Item = Value> {
        self.args.iter().chain(self.edges.iter().flat_map(|edge| &edge.args)).copied()
    }

    pub fn uses_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.args.iter_mut().chain(self.edges.iter_mut().flat_map(|edge| &mut edge.args))
    }
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub params: Values,
    pub insts: Vec<Value>,
    pub exit: Exit,
}

impl BlockData {
    /// Its parameters, then its instructions.
    pub fn defs(&self) -> impl Iterator<Item = Value> {
        self.params.iter().chain(&self.insts).copied()
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Arc<str>,
    /// Where the input program passes each parameter of the entry block.
    pub params: Places,
    /// What every caller keeps these arguments within.
    pub bounds: Vec<(Place, Interval)>,
    /// Where the input program expects each argument of a return.
    pub results: Places,
    /// How often it is called in a whole play.
    pub weight: f64,
    pub blocks: PrimaryMap<Block, BlockData>,
    pub values: PrimaryMap<Value, Node>,
    /// The size of each slot in words.
    pub slots: PrimaryMap<Slot, u32>,
    pub(super) vars: PrimaryMap<Var, ()>,
    pub(super) leaves: FxHashMap<Op, Value>,
}

impl Function {
    /// The first block, which no edge leads to.
    pub const ENTRY: Block = Block(0);

    /// A function with an empty entry block.
    pub fn new(name: Arc<str>) -> Function {
        Function {
            name,
            params: Places::EMPTY,
            bounds: Vec::new(),
            results: Places::EMPTY,
            weight: 1.0,
            blocks: [BlockData::default()].into_iter().collect(),
            values: PrimaryMap::new(),
            slots: PrimaryMap::new(),
            vars: PrimaryMap::new(),
            leaves: FxHashMap::default(),
        }
    }

    /// A new instruction, not yet in any block.
    pub fn make(&mut self, op: Op, args: &[Value], source: Source) -> Value {
        self.values.push(Node { op, args: args.into(), source })
    }

    /// A new instruction at the end of `block`.
    pub fn append(&mut self, block: Block, op: Op, args: &[Value], source: Source) -> Value {
        let value = self.make(op, args, source);
        self[block].insts.push(value);
        value
    }

    pub fn leaf(&mut self, op: Op) -> Value {
        let values = &mut self.values;
        *self.leaves.entry(op).or_insert_with(|| values.push(Node { op, args: Values::new(), source: Source(0) }))
    }

    pub fn constant(&mut self, value: i32) -> Value {
        self.leaf(Op::Const(value as u32))
    }

    pub fn new_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    pub fn add_param(&mut self, block: Block) -> Value {
        let value = self.make(Op::Param, &[], Source(0));
        self[block].params.push(value);
        value
    }

    pub fn as_const(&self, value: Value) -> Option<i32> {
        match self[value].op {
            Op::Const(bits) => Some(bits as i32),
            _ => None,
        }
    }

    /// The operands, if `value` is the operation `op`.
    pub fn as_binary(&self, value: Value, op: BinOp) -> Option<(Value, Value)> {
        let node = &self[value];
        (node.op == Op::Binary(op)).then(|| (node.args[0], node.args[1]))
    }

    /// `value` as another value plus a constant.
    pub fn split_offset(&self, value: Value) -> (Value, i32) {
        let sum = self.as_binary(value, BinOp::Iadd).and_then(|(base, offset)| Some((base, self.as_const(offset)?)));
        sum.unwrap_or((value, 0))
    }

    /// Makes `old` stand for `new`. Its uses change, and it leaves its block, at the next [`Function::tidy`].
    pub fn replace(&mut self, old: Value, new: Value) {
        let new = self.resolve(new);
        if old != new {
            self[old].op = Op::Alias;
            self[old].args = smallvec![new];
        }
    }

    /// Makes the uses of a block's parameter stand for `new`, and leaves an unused parameter in its place.
    pub fn replace_param(&mut self, block: Block, index: usize, new: Value) {
        let unused = self.make(Op::Param, &[], Source(0));
        let old = mem::replace(&mut self[block].params[index], unused);
        self.replace(old, new);
    }

    /// Drops the parameters that `keep` refuses, with their arguments. The entry keeps all of its own.
    pub fn retain_params(&mut self, keep: impl Fn(&Function, Value) -> bool) {
        let mut kept = SecondaryMap::<Block, SmallVec<[bool; 16]>>::new();
        for (block, data) in self.blocks.iter().skip(1).filter(|(_, data)| data.params.iter().any(|&p| !keep(self, p)))
        {
            kept[block] = data.params.iter().map(|&param| keep(self, param)).collect();
        }
        let filter = |values: &mut Values, block: Block| {
            let mut flags = kept[block].iter();
            values.retain(|_| flags.next().is_none_or(|&keep| keep));
        };
        for (block, data) in self.blocks.iter_mut() {
            filter(&mut data.params, block);
            data.exit.edges.iter_mut().for_each(|edge| filter(&mut edge.args, edge.to));
        }
    }

    /// The argument that a call passes in `place`.
    pub fn argument(&self, call: Value, place: Place) -> Option<Value> {
        Some(self[call].args[self[call].op.places()?.position(place)?])
    }

    /// Takes an instruction that nothing uses out of its block, at the next [`Function::tidy`].
    pub fn remove(&mut self, inst: Value) {
        let nothing = self.leaf(Op::Undef);
        self.replace(inst, nothing);
    }

    /// The value that `value` stands for.
    pub fn resolve(&self, value: Value) -> Value {
        resolve(&self.values, value)
    }

    /// Makes the arguments of `inst` the values that they stand for.
    pub fn resolve_args(&mut self, inst: Value) {
        for index in 0..self[inst].args.len() {
            self[inst].args[index] = self.resolve(self[inst].args[index]);
        }
    }

    /// Makes the arguments of the exit of `block` the values that they stand for.
    pub fn resolve_exit(&mut self, block: Block) {
        self.blocks[block].exit.uses_mut().for_each(|value| *value = resolve(&self.values, *value));
    }

    /// Every instruction with its block.
    pub fn insts(&self) -> impl Iterator<Item = (Block, Value)> {
        self.blocks.iter().flat_map(|(block, data)| data.insts.iter().map(move |&inst| (block, inst)))
    }

    /// The values that `block` uses, with repeats.
    pub fn uses_in(&self, block: Block) -> impl Iterator<Item = Value> {
        let data = &self[block];
        data.insts.iter().flat_map(|&inst| self[inst].args.iter().copied()).chain(data.exit.uses())
    }

    pub fn use_counts(&self) -> SecondaryMap<Value, u32> {
        let mut counts = SecondaryMap::with_capacity(self.values.len());
        self.blocks.keys().flat_map(|block| self.uses_in(block)).for_each(|value| counts[value] += 1);
        counts
    }

    /// The block that defines each value; for a leaf, the entry.
    pub fn homes(&self) -> SecondaryMap<Value, Block> {
        let mut homes = SecondaryMap::with_capacity(self.values.len());
        for (block, data) in self.blocks.iter() {
            data.defs().for_each(|value| homes[value] = block);
        }
        homes
    }

    /// Puts an empty block on an edge. It takes over the edge's arguments.
    pub fn split_edge(&mut self, id: EdgeId) -> Block {
        let middle = self.new_block();
        let weight = self[id].weight;
        let edge = mem::replace(&mut self[id], Edge { to: middle, args: Values::new(), weight });
        self[middle].exit = Exit::jump(edge, self[id.from].exit.source);
        middle
    }

    /// Multiplies every weight.
    pub fn scale(&mut self, factor: f64) {
        self.weight *= factor;
        self.blocks.values_mut().for_each(|data| data.exit.scale(factor));
    }

    /// An estimate of the words that the instruction will assemble to.
    pub fn inst_words(&self, inst: Value) -> u32 {
        let node = &self[inst];
        let leaf = |index: usize| u32::from(self[node.args[index]].op.is_leaf());
        match node.op {
            Op::Result(_) | Op::Alias | Op::Get(_) | Op::Set(_) => 0,
            Op::Wait | Op::In(_) | Op::Unary(_) => 1,
            Op::Out(_) => 1 + leaf(0),
            Op::Store { .. } => 2 + 2 * leaf(1),
            op if op.is_call_like() => 2 + node.args.len() as u32 * 3 / 2,
            _ => 2,
        }
    }

    /// An estimate of the words that the block will assemble to.
    pub fn block_words(&self, block: Block) -> u32 {
        let data = &self[block];
        data.insts.iter().map(|&inst| self.inst_words(inst)).sum::<u32>() + (data.exit.edges.len() as u32).max(1)
    }

    /// An estimate of the words that the function will assemble to.
    pub fn words(&self) -> u32 {
        self.blocks.keys().map(|block| self.block_words(block)).sum()
    }

    /// Carries out replacements, drops unreachable blocks and renumbers the others in reverse postorder.
    pub fn tidy(&mut self) {
        let order = self.reverse_postorder();
        if order.len() < self.blocks.len() || order.iter().enumerate().any(|(index, block)| block.index() != index) {
            let mut renamed = SecondaryMap::<Block, Block>::with_capacity(self.blocks.len());
            order.iter().enumerate().for_each(|(index, &block)| renamed[block] = Block::new(index));
            self.blocks = order.iter().map(|&block| mem::take(&mut self.blocks[block])).collect();
            for edge in self.blocks.values_mut().flat_map(|data| &mut data.exit.edges) {
                edge.to = renamed[edge.to];
            }
        }
        for block in self.blocks.keys() {
            let mut insts = mem::take(&mut self[block].insts);
            insts.retain(|&inst| self[inst].op != Op::Alias);
            insts.iter().for_each(|&inst| self.resolve_args(inst));
            self[block].insts = insts;
            self.resolve_exit(block);
        }
    }

    fn reverse_postorder(&self) -> Vec<Block> {
        let mut seen = vec![false; self.blocks.len()];
        let mut order = Vec::with_capacity(self.blocks.len());
        let mut stack = vec![(Function::ENTRY, self[Function::ENTRY].exit.edges.len())];
        while let Some((block, left)) = stack.last_mut() {
            if *left == 0 {
                order.push(*block);
                stack.pop();
                continue;
            }
            *left -= 1;
            let next = self[*block].exit.edges[*left].to;
            if !mem::replace(&mut seen[next.index()], true) {
                stack.push((next, self[next].exit.edges.len()));
            }
        }
        order.reverse();
        order
    }
}

fn resolve(values: &PrimaryMap<Value, Node>, mut value: Value) -> Value {
    while matches!(values[value].op, Op::Alias) {
        value = values[value].args[0];
    }
    value
}

macro_rules! indexed_by {
    ($key:ty => $output:ty, |$function:ident, $id:ident| $place:expr) => {
        impl Index<$key> for Function {
            type Output = $output;
            #[inline]
            fn index(&self, $id: $key) -> &$output {
                let $function = self;
                &$place
            }
        }

        impl IndexMut<$key> for Function {
            #[inline]
            fn index_mut(&mut self, $id: $key) -> &mut $output {
                let $function = self;
                &mut $place
            }
        }
    };
}

indexed_by!(Value => Node, |function, value| function.values[value]);
indexed_by!(Block => BlockData, |function, block| function.blocks[block]);
indexed_by!(EdgeId => Edge, |function, id| function.blocks[id.from].exit.edges[id.index]);

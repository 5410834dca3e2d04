//! What each register holds within one run of code, as an expression over what the run began with.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use v32_emu::isa::{BinOp, Reg, RegSet};

use crate::asm::{Address, Label, Operand};
use crate::rules::{self, Shape};

/// How many of the latest values are searched for an equal one.
const RECENT: usize = 32;

/// A word. Equal values are equal words.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Value(u32);
entity_impl!(Value, "value");

#[derive(Clone, Copy, PartialEq)]
enum Node {
    Shape(Shape<Value>),
    Label(Label),
}

/// A value as a constant distance from another, or from zero.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Sum {
    pub root: Option<Value>,
    pub offset: u32,
}

/// The latest write of a register, while nothing has read it and no branch has passed. Deleting that instruction
/// changes nothing but the register.
#[derive(Clone, Copy)]
pub(super) struct Write {
    pub index: usize,
    /// What the register held before.
    pub previous: Value,
    /// The operation as it was written.
    pub shape: Shape<Value>,
}

/// What each register holds.
#[derive(Clone, Copy)]
pub(super) struct Registers([Value; Reg::COUNT]);

impl Registers {
    pub fn get(&self, reg: Reg) -> Value {
        self.0[reg.index()]
    }

    pub fn with(mut self, reg: Reg, value: Value) -> Registers {
        self.0[reg.index()] = value;
        self
    }
}

pub(super) struct Values {
    nodes: PrimaryMap<Value, Node>,
    pub regs: Registers,
    writes: [Option<Write>; Reg::COUNT],
    /// When each register got its value.
    since: [usize; Reg::COUNT],
}

impl Values {
    pub fn new() -> Values {
        let nodes = Reg::all().map(|_| Node::Shape(Shape::Opaque)).collect();
        let regs = Registers(std::array::from_fn(Value::new));
        Values { nodes, regs, writes: [None; Reg::COUNT], since: [0; Reg::COUNT] }
    }

    /// Forgets everything.
    pub fn reset(&mut self) {
        self.nodes.clear();
        self.regs = Registers(std::array::from_fn(|_| self.unknown()));
        (self.writes, self.since) = ([None; Reg::COUNT], [0; Reg::COUNT]);
    }

    pub fn unknown(&mut self) -> Value {
        self.nodes.push(Node::Shape(Shape::Opaque))
    }

    fn intern(&mut self, node: Node) -> Value {
        let known = self.nodes.iter().rev().take(RECENT).find(|&(_, &other)| other == node).map(|(value, _)| value);
        known.unwrap_or_else(|| self.nodes.push(node))
    }

    pub fn of_shape(&mut self, shape: Shape<Value>) -> Value {
        if shape == Shape::Opaque { self.unknown() } else { self.intern(Node::Shape(shape)) }
    }

    pub fn of_operand(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Reg(reg) => self.regs.get(reg),
            Operand::Imm(bits) => self.of_shape(Shape::Const(bits)),
            Operand::Label(label) => self.intern(Node::Label(label)),
        }
    }

    pub fn of_sum(&mut self, Sum { root, offset }: Sum) -> Value {
        match root {
            Some(root) if offset == 0 => root,
            Some(root) => {
                let offset = self.of_shape(Shape::Const(offset));
                self.of_shape(Shape::Binary(BinOp::Iadd, root, offset))
            }
            None => self.of_shape(Shape::Const(offset)),
        }
    }

    pub fn constant(&self, value: Value) -> Option<u32> {
        if let Node::Shape(Shape::Const(bits)) = self.nodes[value] { Some(bits) } else { None }
    }

    /// The immediate that spells `value`.
    pub fn immediate(&self, value: Value) -> Option<Operand> {
        match self.nodes[value] {
            Node::Label(label) => Some(Operand::Label(label)),
            Node::Shape(_) => self.constant(value).map(Operand::Imm),
        }
    }

    /// `value + more`.
    pub fn sum(&self, value: Value, more: u32) -> Sum {
        let (root, offset) = match self.nodes[value] {
            Node::Shape(Shape::Const(bits)) => (None, bits),
            Node::Shape(Shape::Binary(BinOp::Iadd, root, offset)) if let Some(bits) = self.constant(offset) => {
                (Some(root), bits)
            }
            _ => (Some(value), 0),
        };
        Sum { root, offset: offset.wrapping_add(more) }
    }

    pub fn address(&mut self, address: Address) -> Sum {
        match address {
            Address::Absolute(offset) => Sum { root: None, offset },
            Address::Label(label) => Sum { root: Some(self.of_operand(Operand::Label(label))), offset: 0 },
            Address::Based(base, offset) => self.sum(self.regs.get(base), offset as u32),
        }
    }

    /// The register, other than SP, that has held `value` longest.
    pub fn holder(&self, regs: &Registers, value: Value) -> Option<Reg> {
        RegSet::GENERAL.iter().filter(|&reg| regs.get(reg) == value).min_by_key(|reg| self.since[reg.index()])
    }

    /// A register, `preferred` if possible, and the offset from it that make `sum`.
    pub fn base(&self, regs: &Registers, sum: Sum, preferred: Reg) -> Option<(Reg, i32)> {
        [preferred].into_iter().chain(RegSet::GENERAL.iter().rev()).chain([Reg::SP]).find_map(|reg| {
            let held = self.sum(regs.get(reg), 0);
            (sum.root.is_some() && held.root == sum.root).then(|| (reg, sum.offset.wrapping_sub(held.offset) as i32))
        })
    }

    pub fn write(&self, reg: Reg) -> Option<Write> {
        self.writes[reg.index()]
    }

    pub fn set(&mut self, reg: Reg, value: Value, index: usize, write: Option<Write>) {
        self.regs = self.regs.with(reg, value);
        self.writes[reg.index()] = write;
        self.since[reg.index()] = index + 1;
    }

    pub fn read(&mut self, regs: RegSet) {
        regs.iter().for_each(|reg| self.writes[reg.index()] = None);
    }

    /// Notes that `write` of `reg` has been deleted.
    pub fn undo(&mut self, reg: Reg, write: Write) {
        self.set(reg, write.previous, write.index, None);
    }
}

impl rules::Graph for Values {
    type Node = Value;

    fn shape(&self, value: Value) -> Shape<Value> {
        if let Node::Shape(shape) = self.nodes[value] { shape } else { Shape::Opaque }
    }

    fn range(&self, value: Value) -> (i32, i32) {
        match self.shape(value) {
            Shape::Const(bits) => (bits as i32, bits as i32),
            Shape::Unary(op, _) if op.is_boolean() => (0, 1),
            Shape::Binary(op, ..) if op.is_comparison() => (0, 1),
            _ => (i32::MIN, i32::MAX),
        }
    }

    fn used_once(&self, value: Value) -> bool {
        Reg::all().any(|reg| self.regs.get(reg) == value && self.write(reg).is_some())
    }
}

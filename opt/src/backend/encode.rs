//! Turns steps into machine instructions, once the frame has its layout.

use cranelift_entity::{EntityRef, SecondaryMap};
use v32_emu::isa::{BinOp, Reg};

use super::layout::{End, Line, MachineBlock, Target};
use super::steps::{Location, Step, Steps};
use crate::Permit;
use crate::asm::{Address, Instr, Label, Operand};
use crate::ir::{Block, Callee, Cfg, ExitKind, Func, Function, Op, Pops, Slot, Source, Value};

/// From SP up: the stack arguments of calls, the slots, the homes unless they are static, the caller's BP if the
/// chain is kept, and the return address.
pub struct FrameLayout {
    slots: SecondaryMap<Slot, i32>,
    first_home: Address,
    /// How far the function moves SP, BP aside.
    words: i32,
    keeps_chain: bool,
    pops: Option<Pops>,
}

impl FrameLayout {
    /// Callees may leave results in the lowest `written` words, which must be theirs even where no result is read.
    pub fn new(
        f: &Function,
        steps: &Steps,
        written: i32,
        static_homes: Option<u32>,
        keeps_chain: bool,
        pops: Option<Pops>,
    ) -> FrameLayout {
        let bindings = steps.all().flat_map(|step| match step {
            Step::Call { args, results, .. } => Some(args.iter().chain(results)),
            _ => None,
        });
        let outgoing =
            bindings.flatten().map(|binding| if let Location::Outgoing(word) = binding.0 { word } else { 0 });
        let mut words = outgoing.fold(written, i32::max);
        let mut slots = SecondaryMap::new();
        for (slot, &size) in f.slots.iter() {
            slots[slot] = words;
            words = words.wrapping_add_unsigned(size);
        }
        let first_home = static_homes.map_or(Address::Based(Reg::SP, words), Address::Absolute);
        words += if static_homes.is_some() { 0 } else { steps.homes as i32 };
        FrameLayout { slots, first_home, words, keeps_chain, pops }
    }

    fn address(&self, location: Location) -> Address {
        match (location, self.first_home) {
            (Location::Home(index), Address::Absolute(first)) => Address::Absolute(first + index),
            (Location::Home(index), Address::Based(base, first)) => Address::Based(base, first + index as i32),
            (Location::Incoming(word), _) => Address::Based(Reg::SP, self.words + i32::from(self.keeps_chain) + word),
            (Location::Outgoing(word), _) => Address::Based(Reg::SP, word - 1),
            _ => unreachable!("a register has no address"),
        }
    }

    fn adjust(&self, op: BinOp) -> Option<Instr> {
        (self.words > 0).then_some(Instr::Binary(op, Reg::SP, Operand::Imm(self.words as u32)))
    }

    fn prologue(&self) -> impl Iterator<Item = Instr> {
        let chain = [Instr::Push(Reg::BP), Instr::Mov(Reg::BP, Operand::Reg(Reg::SP))];
        chain.into_iter().filter(|_| self.keeps_chain).chain(self.adjust(BinOp::Isub))
    }

    fn epilogue(&self) -> impl Iterator<Item = Instr> {
        let leave = match self.pops {
            None => vec![Instr::Ret],
            Some(Pops { words, through }) => vec![
                Instr::Pop(through),
                Instr::Binary(BinOp::Iadd, Reg::SP, Operand::Imm(words as u32)),
                Instr::Jmp(Operand::Reg(through)),
            ],
        };
        self.adjust(BinOp::Iadd).into_iter().chain(self.keeps_chain.then_some(Instr::Pop(Reg::BP))).chain(leave)
    }
}

struct Encoder<'a> {
    f: &'a Function,
    frame: &'a FrameLayout,
    labels: &'a SecondaryMap<Func, Option<Label>>,
}

/// The blocks of `f` under their own numbers, followed by blocks for the moves on the edges of branches.
pub fn encode(
    f: &Function,
    cfg: &Cfg,
    steps: &Steps,
    frame: &FrameLayout,
    labels: &SecondaryMap<Func, Option<Label>>,
) -> Vec<MachineBlock> {
    let encoder = Encoder { f, frame, labels };
    let mut extra = Vec::new();
    let mut encode_block = |block: Block| {
        let (exit, spelled) = (&f[block].exit, &steps.blocks[block]);
        let at_exit = |instr| Line::Instr(instr, exit.source);
        let start = f[block].insts.first().map_or(exit.source, |&inst| f[inst].source);
        let prologue = frame.prologue().filter(|_| block == Function::ENTRY).map(|instr| Line::Instr(instr, start));
        let mut lines: Vec<Line> = prologue.chain(encoder.lines(&spelled.steps, exit.source)).collect();
        let mut target = |index: usize| {
            let (edge, moves) = (&exit.edges[index], &spelled.edges[index].moves);
            let target = Target { block: edge.to.index(), weight: edge.weight };
            if moves.is_empty() {
                return target;
            }
            let lines = encoder.lines(moves, exit.source);
            extra.push(MachineBlock { lines, end: End::Jump(target), weight: edge.weight, source: exit.source });
            Target { block: f.blocks.len() + extra.len() - 1, ..target }
        };
        let end = match (exit.kind, spelled.exit.first()) {
            (ExitKind::Jump, _) => {
                lines.extend(encoder.lines(&spelled.edges[0].moves, exit.source));
                End::Jump(Target { block: exit.edges[0].to.index(), weight: exit.edges[0].weight })
            }
            (ExitKind::Branch, Some(&(Location::Reg(cond), _))) => {
                End::Branch { cond, nonzero: target(0), zero: target(1) }
            }
            (ExitKind::Table, Some(&(Location::Reg(address), _))) => {
                lines.push(at_exit(Instr::Jmp(Operand::Reg(address))));
                End::Table { number: block.index(), targets: (0..exit.edges.len()).map(target).collect() }
            }
            (ExitKind::Return, _) => {
                lines.extend(frame.epilogue().map(at_exit));
                End::Stop
            }
            _ => {
                lines.push(at_exit(Instr::Hlt));
                End::Stop
            }
        };
        MachineBlock { lines, end, weight: cfg.weight(block), source: exit.source }
    };
    let mut blocks: Vec<MachineBlock> = f.blocks.keys().map(&mut encode_block).collect();
    blocks.append(&mut extra);
    blocks
}

/// `tail-calls`: a direct call that only a RET follows becomes a jump. There is then no frame to take down, so the
/// callee has no stack arguments either.
pub fn jump_to_tails(blocks: &mut [MachineBlock], permit: Permit) {
    let only_returns = |block: &MachineBlock| matches!(block.lines[..], [Line::Instr(Instr::Ret, _)]);
    let returning: Vec<bool> = blocks.iter().map(only_returns).collect();
    for block in blocks {
        let (call, source) = match (&block.lines[..], &block.end) {
            ([.., Line::Instr(call, source), Line::Instr(Instr::Ret, _)], _) => (*call, *source),
            ([.., Line::Instr(call, source)], End::Jump(next)) if returning[next.block] => (*call, *source),
            _ => continue,
        };
        if let Instr::Call(target @ Operand::Label(_)) = call
            && permit.fire()
        {
            block.lines.truncate(block.lines.len() - if matches!(block.end, End::Stop) { 2 } else { 1 });
            block.lines.push(Line::Instr(Instr::Jmp(target), source));
            block.end = End::Stop;
        }
    }
}

impl Encoder<'_> {
    /// A move takes the source of the instruction that follows it, or else `last`.
    fn lines(&self, steps: &[Step], last: Source) -> Vec<Line> {
        let mut source = last;
        let line = |step: &Step| {
            let mut volatile = false;
            if let Step::Run { inst, .. } | Step::Call { inst, .. } = *step {
                (source, volatile) = (self.f[inst].source, self.f[inst].op.is_volatile());
            }
            if let Step::Make { to, leaf } = *step
                && let Op::Cases(block) = self.f[leaf].op
            {
                return Line::TableAddress { to, number: block.index(), source };
            }
            if volatile { Line::Volatile(self.instr(step), source) } else { Line::Instr(self.instr(step), source) }
        };
        let mut lines: Vec<Line> = steps.iter().rev().map(line).collect();
        lines.reverse();
        lines
    }

    fn instr(&self, step: &Step) -> Instr {
        match *step {
            Step::Move { to: Location::Reg(to), from: Location::Reg(from) } => Instr::Mov(to, Operand::Reg(from)),
            Step::Move { to: Location::Reg(to), from } => Instr::Load(to, self.frame.address(from)),
            Step::Move { to, from: Location::Reg(from) } => Instr::Store(self.frame.address(to), from),
            Step::Move { .. } => unreachable!("a move between frame words passes through a register"),
            Step::Make { to, leaf } => match self.f[leaf].op {
                Op::Frame(slot) => Instr::Lea(to, Reg::SP, self.frame.slots[slot]),
                _ => Instr::Mov(to, self.operand(leaf, None)),
            },
            Step::Run { inst, operands, result } => self.run(inst, operands, result.unwrap_or(Reg::R0)),
            Step::Call { inst, .. } => match self.f[inst].op {
                Op::Call(Callee::Direct(func), _) => {
                    Instr::Call(Operand::Label(self.labels[func].expect("every routine has a label")))
                }
                Op::Call(Callee::Indirect(reg), _) => Instr::Call(Operand::Reg(reg)),
                Op::Movs => Instr::Movs,
                Op::Sets => Instr::Sets,
                _ => Instr::Cmps(Op::CMPS_RESULT),
            },
        }
    }

    fn operand(&self, value: Value, reg: Option<Reg>) -> Operand {
        match (reg, self.f[value].op) {
            (Some(reg), _) => Operand::Reg(reg),
            (_, Op::Const(bits)) => Operand::Imm(bits),
            (_, Op::Symbol(label)) => Operand::Label(label),
            _ => unreachable!("only constants and labels are immediates"),
        }
    }

    fn address(&self, base: Value, reg: Option<Reg>, offset: i32) -> Address {
        match (reg, self.f[base].op) {
            (Some(reg), _) => Address::Based(reg, offset),
            (_, Op::Const(bits)) => Address::Absolute(bits.wrapping_add_signed(offset)),
            (_, Op::Symbol(label)) => Address::Label(label),
            (_, Op::Frame(slot)) => Address::Based(Reg::SP, self.frame.slots[slot].wrapping_add(offset)),
            _ => unreachable!("a computed address has a register"),
        }
    }

    fn run(&self, inst: Value, [first, second]: [Option<Reg>; 2], result: Reg) -> Instr {
        let args = &self.f[inst].args;
        match self.f[inst].op {
            Op::Unary(op) => Instr::Unary(op, result),
            Op::Binary(BinOp::Iadd) if second.is_none() && first != Some(result) => {
                match self.address(args[0], first, self.f.as_const(args[1]).unwrap_or_default()) {
                    Address::Based(base, offset) => Instr::Lea(result, base, offset),
                    _ => unreachable!("a sum with no register is an address in the frame"),
                }
            }
            // A word shorter than the immediate form.
            Op::Binary(BinOp::Imul) if self.f.as_const(args[1]) == Some(2) => {
                Instr::Binary(BinOp::Iadd, result, Operand::Reg(result))
            }
            Op::Binary(op) if first == Some(result) => Instr::Binary(op, result, self.operand(args[1], second)),
            Op::Binary(op) => Instr::Binary(
                op.swapped().expect("the result overwrites an operand"),
                result,
                self.operand(args[0], first),
            ),
            Op::Load { offset, .. } => Instr::Load(result, self.address(args[0], first, offset)),
            Op::Store { offset, .. } => Instr::Store(self.address(args[0], first, offset), second.unwrap_or(result)),
            Op::In(port) => Instr::In(result, port),
            Op::Out(port) => Instr::Out(port, self.operand(args[0], first)),
            _ => Instr::Wait,
        }
    }
}

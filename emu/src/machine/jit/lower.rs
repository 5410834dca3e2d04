//! The front end: turns the blocks of a unit into operations for a back end.
//!
//! A block pays for all its cycles on entry. An instruction that meets anything unusual goes, before it has changed
//! anything, to an exit, whose entry in a table tells the driver how to give the unused cycles back.

use rustc_hash::FxHashMap;

use super::flow::{Instruction, Unit};
use super::op::{Label, Op, Slot, Source, Word};
use super::runtime::{Helper, PortAccess};
use super::stack::{Guard, StackAccesses, TOP_WORDS};
use super::trace::{Step, trace};
use super::{Exit, PortMode, Span, Tables};
use crate::event::Event;
use crate::isa::{ADDRESS_MASK, BinOp, CARTRIDGE_BASE, MovMode, Opcode, RAM_WORDS, Reg, UnOp};
use crate::machine::pages::PAGE_WORDS;
use Slot::{Guest, Temp};

/// Seldom-run code is set down after every stretch of this many operations, so that short jumps can reach it.
const STRETCH_OPS: usize = 8192;
const AT_TEMP: Word = Word { base: Some(Temp), offset: 0 };
const MINUS_ONE: u32 = u32::MAX;

/// Gives `emit` the operations of a unit. The block at `unit.leaders[n]` gets `Label(n)`.
pub fn lower(program: &[u32], unit: &Unit, tables: &mut Tables, mut emit: impl FnMut(Op)) {
    let blocks = unit.leaders.iter().zip(0..).map(|(&leader, number)| (leader, Label(number))).collect();
    let labels = unit.leaders.len() as u32;
    let mut lowering = Lowering { program, tables, blocks, labels, hot: Vec::new(), cold: Vec::new() };
    let mut stretch = 0;
    for (index, &leader) in unit.leaders.iter().enumerate() {
        let following = unit.leaders.get(index + 1).copied();
        let set_down_cold = following.is_none() || stretch + lowering.cold.len() > STRETCH_OPS;
        let next = lowering.block(unit, leader);
        if let Some(next) = next.filter(|&next| set_down_cold || Some(next) != following) {
            let label = lowering.label_of(next);
            lowering.hot.push(Op::Jump(label));
        }
        stretch += lowering.hot.len();
        lowering.hot.drain(..).for_each(&mut emit);
        if set_down_cold {
            stretch = 0;
            lowering.cold.drain(..).for_each(&mut emit);
        }
    }
}

struct Lowering<'a> {
    program: &'a [u32],
    tables: &'a mut Tables,
    /// Where to jump for each offset.
    blocks: FxHashMap<u32, Label>,
    labels: u32,
    hot: Vec<Op>,
    cold: Vec<Op>,
}

impl Lowering<'_> {
    fn new_label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    /// A label for the operations `ops`, out of the way.
    fn out_of_line(&mut self, ops: impl IntoIterator<Item = Op>) -> Label {
        let label = self.new_label();
        self.cold.push(Op::Bind(label));
        self.cold.extend(ops);
        label
    }

    fn label_of(&mut self, offset: u32) -> Label {
        if let Some(&label) = self.blocks.get(&offset) {
            return label;
        }
        let label = match self.tables.entry(offset) {
            Some(code) => self.out_of_line([Op::JumpToHost(code)]),
            None => self.out_of_line([Op::Move(Temp, Source::Constant(CARTRIDGE_BASE + offset)), Op::Dispatch]),
        };
        self.blocks.insert(offset, label);
        label
    }

    fn leave(&mut self, exit: Exit) -> Op {
        self.tables.exits.push(exit);
        Op::Leave(self.tables.exits.len() as u32 - 1)
    }

    fn count(&mut self, span: Span) {
        let Some(counter) = self.tables.counters.as_mut().map(|counters| counters.add(span)) else { return };
        let back = self.new_label();
        let first = self.out_of_line([Op::List(counter), Op::Jump(back)]);
        self.hot.extend([Op::Count { counter, first }, Op::Bind(back)]);
    }

    /// Lowers the block at `start`, and returns the offset at which it goes on, if it has one.
    fn block(&mut self, unit: &Unit, start: u32) -> Option<u32> {
        let steps =
            trace(self.program, start, |offset| self.blocks.contains_key(&offset) || !unit.covered.contains(&offset));
        let offsets = steps.iter().map(|step| step.instruction.offset);
        let number = self.tables.counters.as_mut().map_or(0, |counters| counters.add_block(offsets));
        let ran = Span { block: number, instructions: 0, taken: false };
        let exit = Exit { ran, offset: start, refund: steps.len() as u32, imm: None };
        self.hot.push(Op::Start(self.blocks[&start]));

        let stack = StackAccesses::new(unit.bp_is_frame);
        let mut block = Block { unit: self, stack, marked_pages: Vec::new(), exit, fail: None };
        let fail = block.fail();
        block.emit(Op::Spend { cycles: exit.refund, fail });
        let body = block.unit.hot.len();
        steps.iter().for_each(|&step| block.step(step));
        let next = block.finish(steps.last());
        let guards = block.stack.guards();
        let guards: Vec<Op> = guards.flat_map(|guard| self.guard(guard, fail)).collect();
        self.hot.splice(body..body, guards);
        next
    }

    fn guard(&mut self, guard: Guard, fail: Label) -> Vec<Op> {
        let (root, (low, high)) = (Guest(guard.root), guard.range.into_inner());
        let width = high.abs_diff(low);
        let mut anywhere =
            vec![Op::Add(Temp, root, low as u32), Op::CheckBelow { slot: Temp, limit: RAM_WORDS - width, fail }];
        anywhere.extend(guard.marks.iter().flat_map(|&distance| [Op::Add(Temp, root, distance as u32), Op::Mark]));
        if guard.marks.is_empty() || width >= TOP_WORDS {
            return anywhere;
        }
        let back = self.new_label();
        let below_top = self.out_of_line(anywhere.into_iter().chain([Op::Jump(back)]));
        vec![
            Op::Add(Temp, root, (low as u32).wrapping_sub(RAM_WORDS - TOP_WORDS)),
            Op::CheckBelow { slot: Temp, limit: TOP_WORDS - width, fail: below_top },
            Op::Bind(back),
        ]
    }
}

fn source(instruction: Instruction, reg: Reg) -> Source {
    instruction.immediate.map_or(Source::Slot(Guest(reg)), Source::Constant)
}

struct Block<'a, 'b> {
    unit: &'a mut Lowering<'b>,
    stack: StackAccesses,
    marked_pages: Vec<u32>,
    /// The exit just before the current instruction, and its label once it has one.
    exit: Exit,
    fail: Option<Label>,
}

impl Block<'_, '_> {
    fn emit(&mut self, op: Op) {
        self.unit.hot.push(op);
    }

    fn fail(&mut self) -> Label {
        *self.fail.get_or_insert_with(|| {
            let leave = self.unit.leave(self.exit);
            self.unit.out_of_line([leave])
        })
    }

    fn check_below(&mut self, slot: Slot, limit: u32) {
        let fail = self.fail();
        self.emit(Op::CheckBelow { slot, limit, fail });
    }

    fn help(&mut self, helper: Helper, constant: u64) {
        let fail = self.fail();
        self.emit(Op::Help { helper, constant, fail });
    }

    fn set(&mut self, reg: Reg, op: Op) {
        self.emit(op);
        self.stack.forget(reg);
    }

    fn add(&mut self, reg: Reg, base: Reg, offset: u32) {
        self.emit(Op::Add(Guest(reg), Guest(base), offset));
        self.stack.derive(reg, base, offset);
    }

    fn load(&mut self, reg: Reg, base: Reg, offset: u32) {
        if self.stack.covers(base, offset) {
            return self.set(reg, Op::Load(Guest(reg), Word { base: Some(Guest(base)), offset: offset as i32 }));
        }
        let (fail, back) = (self.fail(), self.unit.new_label());
        let slot = if offset == 0 { Guest(base) } else { Temp };
        self.unit.hot.extend((offset != 0).then_some(Op::Add(Temp, Guest(base), offset)));
        let from_program = self.unit.out_of_line([
            Op::Add(Temp, slot, CARTRIDGE_BASE.wrapping_neg()),
            Op::CheckBelow { slot: Temp, limit: self.unit.program.len() as u32, fail },
            Op::LoadProgram(reg),
            Op::Jump(back),
        ]);
        self.emit(Op::CheckBelow { slot, limit: RAM_WORDS, fail: from_program });
        self.set(reg, Op::Load(Guest(reg), Word { base: Some(slot), offset: 0 }));
        self.emit(Op::Bind(back));
    }

    fn store(&mut self, base: Reg, offset: u32, value: Source) {
        let stored = if let Source::Slot(Guest(reg)) = value { Some(reg) } else { None };
        if self.stack.covers_store(base, offset, stored) {
            return self.emit(Op::Store(Word { base: Some(Guest(base)), offset: offset as i32 }, value));
        }
        self.emit(Op::Add(Temp, Guest(base), offset));
        self.check_below(Temp, RAM_WORDS);
        self.emit(Op::Store(AT_TEMP, value));
        self.emit(Op::Mark);
    }

    fn push(&mut self, value: Source) {
        self.store(Reg::SP, MINUS_ONE, value);
        self.add(Reg::SP, Reg::SP, MINUS_ONE);
    }

    /// Pops into `slot`, but fails if the word is not the `expected` one.
    fn pop(&mut self, slot: Slot, expected: Option<u32>) {
        if !self.stack.covers(Reg::SP, 1) {
            self.check_below(Guest(Reg::SP), RAM_WORDS - 1);
        }
        self.emit(Op::Load(slot, Word { base: Some(Guest(Reg::SP)), offset: 0 }));
        if let Some(expected) = expected {
            self.emit(Op::Add(Temp, slot, expected.wrapping_neg()));
            self.check_below(Temp, 1);
        }
        self.add(Reg::SP, Reg::SP, 1);
    }

    fn mov(&mut self, instruction: Instruction) {
        let (a, b, imm) = (instruction.word.a(), instruction.word.b(), instruction.immediate.unwrap_or(0));
        let address = imm & ADDRESS_MASK;
        let absolute = Word { base: None, offset: address as i32 };
        let stored = Source::Slot(Guest(b));
        match instruction.word.mode() {
            MovMode::Immediate => self.set(a, Op::Move(Guest(a), Source::Constant(imm))),
            MovMode::Register => self.add(a, b, 0),
            MovMode::LoadAbsolute if address < RAM_WORDS => self.set(a, Op::Load(Guest(a), absolute)),
            MovMode::LoadAbsolute => {
                let word = self.unit.program[(address - CARTRIDGE_BASE) as usize];
                self.set(a, Op::Move(Guest(a), Source::Constant(word)));
            }
            MovMode::LoadIndirect => self.load(a, b, 0),
            MovMode::LoadOffset => self.load(a, b, imm),
            MovMode::StoreAbsolute => {
                self.emit(Op::Store(absolute, stored));
                self.stack.forget_memory();
                let page = address / PAGE_WORDS as u32;
                if !self.marked_pages.contains(&page) {
                    self.marked_pages.push(page);
                    self.emit(Op::MarkPage(page));
                }
            }
            MovMode::StoreIndirect => self.store(a, 0, stored),
            MovMode::StoreOffset => self.store(a, imm, stored),
        }
    }

    /// Reads a port into the temporary, or writes it from there.
    fn port_access(&mut self, is_read: bool, instruction: Instruction) {
        let (port, cycles_ahead) = (instruction.word.port().canonical(), self.exit.refund as u16 - 1);
        let access = PortAccess { address: instruction.address(), port, cycles_ahead }.pack();
        match (self.unit.tables.ports, is_read) {
            (PortMode::Compare, _) => {
                let tag = if is_read { Event::READ_TAG } else { Event::WRITE_TAG };
                let fail = self.fail();
                self.emit(Op::TakeEvent { header: u32::from(port.0) << 16 | u32::from(tag), is_read, fail });
            }
            (PortMode::Queue, false) => {
                let back = self.unit.new_label();
                let deliver = Op::Help { helper: Helper::Deliver, constant: 0, fail: back };
                let full = self.unit.out_of_line([deliver, Op::Jump(back)]);
                self.unit.hot.extend([Op::Queue { access, full }, Op::Bind(back)]);
            }
            (_, false) => self.help(Helper::Output, access),
            (_, true) => self.help(Helper::Input, access),
        }
    }

    /// Lowers all of an instruction that can fail. What is left of a jump comes in `finish`.
    fn step(&mut self, Step { instruction, successor }: Step) {
        let word = instruction.word;
        let (a, b) = (word.a(), word.b());
        match (word.opcode(), instruction.immediate) {
            (Opcode::Hlt | Opcode::Wait, _) => unreachable!("these are never native"),
            (Opcode::Jmp | Opcode::Jt | Opcode::Jf, _) => {}
            (Opcode::Call, _) => {
                if successor.is_none() {
                    let fail = self.fail();
                    self.emit(Op::CheckDepth { fail });
                }
                self.push(Source::Constant(CARTRIDGE_BASE + instruction.next()));
            }
            (Opcode::Ret, _) => self.pop(Temp, successor.map(|offset| CARTRIDGE_BASE + offset)),
            (Opcode::Mov, _) => self.mov(instruction),
            (Opcode::Lea, offset) => self.add(a, b, offset.unwrap_or(0)),
            (Opcode::Push, _) => self.push(Source::Slot(Guest(a))),
            (Opcode::Pop, _) => {
                self.pop(Guest(a), None);
                self.stack.popped(a);
            }
            (Opcode::In, _) => {
                self.port_access(true, instruction);
                self.set(a, Op::Move(Guest(a), Source::Slot(Temp)));
            }
            (Opcode::Out, _) => {
                self.emit(Op::Move(Temp, source(instruction, b)));
                self.port_access(false, instruction);
            }
            (Opcode::Movs | Opcode::Sets | Opcode::Cmps, _) => {
                self.help(Helper::Repeat, instruction.offset.into());
                self.stack.forget_memory();
                [Reg::CR, Reg::SR, Reg::DR].into_iter().for_each(|reg| self.stack.forget(reg));
            }
            (Opcode::Binary(BinOp::Iadd), Some(offset)) => self.add(a, a, offset),
            (Opcode::Binary(BinOp::Isub), Some(offset)) => self.add(a, a, offset.wrapping_neg()),
            (Opcode::Unary(UnOp::Round | UnOp::Sin | UnOp::Acos | UnOp::Log), _)
            | (Opcode::Binary(BinOp::Fmod | BinOp::Atan2 | BinOp::Pow), _) => {
                let takes_register = matches!(word.opcode(), Opcode::Binary(BinOp::Atan2 | BinOp::Pow));
                self.emit(Op::Move(Temp, if takes_register { Source::Slot(Guest(b)) } else { source(instruction, b) }));
                self.help(Helper::Evaluate, word.0.into());
                self.stack.forget(a);
            }
            (Opcode::Unary(op), _) => self.set(a, Op::Unary(op, a)),
            (Opcode::Binary(op), _) => {
                use BinOp::*;
                let fail = matches!(op, Idiv | Imod | Fadd | Fsub | Fmul | Fdiv).then(|| self.fail());
                self.set(a, Op::Binary { op, reg: a, source: source(instruction, b), fail });
            }
        }
        let Exit { ran, refund, imm, .. } = self.exit;
        let ran = Span { instructions: ran.instructions + 1, ..ran };
        let offset = successor.unwrap_or(instruction.next());
        self.exit = Exit { ran, offset, refund: refund - 1, imm: instruction.immediate.or(imm) };
        self.fail = None;
    }

    /// Counts the block and passes control on. Returns the offset at which it goes on, if it has one.
    fn finish(&mut self, last: Option<&Step>) -> Option<u32> {
        let (span, unit) = (self.exit.ran, &mut *self.unit);
        let goes_on = |step: &&Step| {
            step.successor.is_none_or(|next| Instruction::at(unit.program, next).is_native(unit.program))
        };
        let Some(&Step { instruction: last, successor }) = last.filter(goes_on) else {
            let leave = unit.leave(self.exit);
            unit.hot.push(leave);
            return None;
        };
        unit.hot.extend(self.exit.imm.map(Op::SetImm));
        if successor.is_some() {
            unit.count(span);
            return successor;
        }
        let word = last.word;
        let target = last.target().map(|offset| unit.label_of(offset));
        let dispatch = |reg| [Op::SetIr(word.0), Op::Move(Temp, Source::Slot(Guest(reg))), Op::Dispatch];
        if let opcode @ (Opcode::Jt | Opcode::Jf) = word.opcode() {
            let (when, reg) = (opcode == Opcode::Jt, word.a());
            let target = target.unwrap_or_else(|| unit.out_of_line(dispatch(word.b())));
            if unit.tables.counters.is_some() {
                let not_taken = unit.new_label();
                unit.hot.push(Op::Branch { when: !when, reg, target: not_taken });
                unit.count(Span { taken: true, ..span });
                unit.hot.extend([Op::Jump(target), Op::Bind(not_taken)]);
            } else {
                unit.hot.push(Op::Branch { when, reg, target });
            }
        }
        unit.count(span);
        match (word.opcode(), target) {
            (Opcode::Jmp, _) => unit.hot.extend(dispatch(word.a())),
            (Opcode::Ret, _) => unit.hot.push(Op::Return),
            (Opcode::Call, _) => {
                let target = target.unwrap_or_else(|| unit.out_of_line(dispatch(word.a())));
                unit.hot.extend([Op::Call(target), Op::Expect(CARTRIDGE_BASE + last.next())]);
                return Some(last.next());
            }
            _ => return Some(last.next()),
        }
        None
    }
}

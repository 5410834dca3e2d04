//! The sweep down each run of code that has one entry and no call, which knows what registers and memory hold.
//!
//! Each instruction is first improved, often by deleting the [`Write`] that feeds it, and then recorded as it
//! finally stands. So the record is always true of the edited code, and a later rewrite may use any of it.

use v32_emu::isa::{Reg, RegSet};

use super::editor::{Editor, pure_result};
use super::memory::Memory;
use super::values::{Value, Values, Write};
use crate::Pass;
use crate::asm::{Address, Instr};
use crate::machine::{Frame, Kind, Liveness};
use crate::rules::Shape;

pub(super) struct Run<'a, 'b> {
    pub editor: &'a mut Editor<'b>,
    pub liveness: &'a Liveness,
    pub values: Values,
    pub memory: Memory,
    pub frame: Frame,
    /// The index of the current instruction.
    pub index: usize,
    /// The instruction before it, and what the register that it names held before that.
    pub last: Option<(usize, Option<Value>)>,
}

pub(super) fn sweep(editor: &mut Editor, liveness: &Liveness) {
    let (graph, stack) = (editor.graph, editor.stack);
    let (values, memory) = (Values::new(), Memory::default());
    let mut run = Run { editor, liveness, values, memory, frame: Frame::UNKNOWN, index: 0, last: None };
    let mut continues = None;
    for (id, block) in graph.blocks().filter(|(_, block)| block.kind != Kind::Data) {
        if continues != Some(id) || graph.sources(id).len() > 1 {
            run.values.reset();
            run.memory = Memory::default();
        }
        continues = block.next.filter(|_| block.callee.is_none());
        run.editor.enter(id);
        (run.frame, run.last) = (stack.frame(id).unwrap_or(Frame::UNKNOWN), None);
        for index in block.statements.clone() {
            if let Some(instr) = run.editor.instr(index) {
                run.index = index;
                run.visit();
                run.frame.step(instr);
            }
        }
        run.values.read(RegSet::ALL);
        run.memory.expose(None);
    }
}

impl Run<'_, '_> {
    /// The current instruction, unless it has been deleted.
    fn current(&self) -> Option<Instr> {
        self.editor.instr(self.index)
    }

    fn visit(&mut self) {
        let steps: [fn(&mut Self, Instr) -> Option<()>; 5] = [
            Self::read_originals,
            Self::absorb_operand,
            Self::improve_access,
            Self::improve_move,
            Self::improve_branch,
        ];
        for step in steps {
            let Some(instr) = self.current() else { return };
            step(self, instr);
        }
        let Some(instr) = self.current() else { return };
        let result = self.compute(instr);
        if let Some(instr) = self.current() {
            self.record(instr, result);
        }
    }

    /// Replaces or deletes the current instruction.
    pub fn replace(&mut self, passes: &[Pass], instr: Option<Instr>) -> Option<()> {
        self.editor.apply(passes, &[(self.index, instr)]).then_some(())
    }

    /// The same, and deletes `write` of `reg`.
    pub fn absorb(&mut self, passes: &[Pass], reg: Reg, write: Write, instr: Option<Instr>) -> Option<()> {
        self.editor.apply(passes, &[(write.index, None), (self.index, instr)]).then(|| self.values.undo(reg, write))
    }

    /// The write of `reg`, if `instr` is the only instruction that reads it.
    pub fn sole_feeder(&self, reg: Reg, instr: Instr) -> Option<Write> {
        let overwritten = instr.writes().without(Reg::SP).contains(reg);
        let dies = overwritten || !self.liveness.live_after(self.index).contains(reg);
        self.values.write(reg).filter(|_| dies && !matches!(instr, Instr::Call(_)))
    }

    /// Notes what `instr` does. `result` is its value, if it is an operation.
    fn record(&mut self, instr: Instr, result: Option<Value>) {
        let shape = self.shape(instr);
        let result = match instr {
            Instr::Mov(_, source) => Some(result.unwrap_or_else(|| self.values.of_operand(source))),
            Instr::Load(_, address) => Some(self.record_load(address)),
            Instr::Pop(reg) => Some(self.record_load(Address::Based(Reg::SP, 0))).filter(|_| reg != Reg::SP),
            _ => result,
        };
        match instr {
            Instr::Store(address, reg) => self.record_store(address, reg, true),
            Instr::Push(reg) => self.record_store(Address::Based(Reg::SP, -1), reg, false),
            Instr::Movs | Instr::Sets | Instr::Cmps(_) | Instr::Wait => self.memory = Memory::default(),
            _ => {}
        }
        self.values.read(instr.reads());
        let mut previous = None;
        for reg in instr.writes().iter() {
            let value = match (instr, reg) {
                (Instr::Push(_), _) => self.stack_pointer(-1),
                (Instr::Pop(popped), Reg::SP) if popped != Reg::SP => self.stack_pointer(1),
                _ => result.unwrap_or_else(|| self.values.unknown()),
            };
            let write = Write { index: self.index, previous: self.values.regs.get(reg), shape };
            previous.get_or_insert(write.previous);
            let removable = pure_result(instr).is_some() && !self.editor.is_frozen(self.index);
            self.values.set(reg, value, self.index, removable.then_some(write));
        }
        self.last = Some((self.index, previous));
    }

    fn stack_pointer(&mut self, step: i32) -> Value {
        let sum = self.values.address(Address::Based(Reg::SP, step));
        self.values.of_sum(sum)
    }

    /// The operation of `instr`, on the values in its registers.
    pub fn shape(&mut self, instr: Instr) -> Shape<Value> {
        let regs = self.values.regs;
        match instr {
            Instr::Unary(op, reg) => Shape::Unary(op, regs.get(reg)),
            Instr::Binary(op, reg, source) => Shape::Binary(op, regs.get(reg), self.values.of_operand(source)),
            Instr::Lea(_, base, offset) => {
                let offset = self.values.of_shape(Shape::Const(offset as u32));
                Shape::Binary(v32_emu::isa::BinOp::Iadd, regs.get(base), offset)
            }
            _ => Shape::Opaque,
        }
    }
}

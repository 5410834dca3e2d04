//! Translates one routine, instruction by instruction. Registers become variables and stack words become loads
//! and stores of slots; promoting those is left to a pass.

use std::collections::BTreeSet;

use cranelift_entity::EntityRef;
use v32_emu::isa::{BinOp, Reg, RegSet};

use super::frame::Frame;
use crate::asm::{Address, Instr, Operand};
use crate::flow::{Call, Code, Ending, Facts, Flow, State, Word};
use crate::ir::{Block, Callee, Edge, Exit, ExitKind, Func, Function, Op, Places, Source, Value, Values, Var};
use crate::{Options, Place, Tally};

pub struct Input<'a> {
    pub code: &'a Code<'a>,
    pub flow: &'a Flow,
    pub options: &'a Options,
    /// The word offset of each statement, by which the profile is keyed.
    pub offsets: &'a [u32],
}

impl Input<'_> {
    /// `external` are registers that must be right on return whether or not the routine changes them, and `listed`
    /// is the length of the longest list of arguments that it may walk over.
    pub fn translate(&self, func: Func, name: &str, external: Places, listed: i32) -> Function {
        let walk = &self.flow.walks[func];
        let entry = self.flow.routines[func].entry;
        let interface = self.flow.interface(func);
        let mut f = Function::new(name.into());
        f.params = interface.reads | (external - interface.writes) | Places::stack_up_to(listed);
        f.results = interface.writes | external | Places::stack_up_to(listed);
        f.weight = self.tally(entry).runs as f64;
        let mut translator = Translator {
            input: self,
            facts: &walk.facts,
            frame: Frame::new(&mut f, &walk.facts),
            vars: std::array::from_fn(|_| f.new_var()),
            f,
            block: Function::ENTRY,
            source: Source(entry as u32),
            state: State::entry(),
            regs: [None; Reg::COUNT],
            written: RegSet::EMPTY,
        };
        translator.prologue();
        let mut scratch = Facts::default();
        for block in &walk.blocks {
            translator.block = translator.f.new_block();
            translator.state = block.state.clone();
            let mut position = block.first;
            loop {
                let instr = self.code.instr(position).expect("the walk has been here");
                translator.source = Source(position as u32);
                translator.instr(instr);
                if position == block.last {
                    translator.finish(block.ending, instr, self.tally(position));
                    break;
                }
                walk.step(self.code, &self.flow.summaries, instr, &mut translator.state, &mut scratch);
                position = self.code.next(position);
            }
        }
        translator.f.build_ssa();
        translator.f
    }

    fn tally(&self, position: usize) -> Tally {
        let tallies = self.options.profile.as_ref().map(|profile| &profile.tallies);
        tallies.and_then(|tallies| tallies.get(&self.offsets[position])).copied().unwrap_or_default()
    }
}

struct Translator<'a> {
    input: &'a Input<'a>,
    facts: &'a Facts,
    f: Function,
    frame: Frame,
    vars: [Var; Reg::COUNT],
    block: Block,
    source: Source,
    /// Before the current instruction.
    state: State,
    /// What the registers are known to hold in this block, and which of them it wrote.
    regs: [Option<Value>; Reg::COUNT],
    written: RegSet,
}

impl Translator<'_> {
    fn emit(&mut self, op: Op, args: &[Value]) -> Value {
        self.f.append(self.block, op, args, self.source)
    }

    fn binary(&mut self, op: BinOp, a: Value, b: i32) -> Value {
        let b = self.f.constant(b);
        self.emit(Op::Binary(op), &[a, b])
    }

    fn plus(&mut self, base: Value, offset: i32) -> Value {
        if offset == 0 { base } else { self.binary(BinOp::Iadd, base, offset) }
    }

    fn get(&mut self, reg: Reg) -> Value {
        if let Word::Stack { offset, local } = self.state.get(reg) {
            let (base, offset) = self.frame.address(&mut self.f, offset, local);
            return self.plus(base, offset);
        }
        let value = self.regs[reg.index()].unwrap_or_else(|| self.emit(Op::Get(self.vars[reg.index()]), &[]));
        *self.regs[reg.index()].insert(value)
    }

    fn set(&mut self, reg: Reg, value: Value) {
        self.regs[reg.index()] = Some(value);
        self.written = self.written.with(reg);
    }

    fn operand(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Reg(reg) => self.get(reg),
            Operand::Imm(bits) => self.f.leaf(Op::Const(bits)),
            Operand::Label(label) => self.f.leaf(Op::Symbol(label)),
        }
    }

    fn address(&mut self, address: Address) -> (Value, i32) {
        match (self.state.stack_word(address), address) {
            (Some(offset), _) => self.frame.word(&mut self.f, offset),
            (_, Address::Absolute(bits)) => (self.f.constant(0), bits as i32),
            (_, Address::Label(label)) => (self.f.leaf(Op::Symbol(label)), 0),
            (_, Address::Based(base, offset)) => (self.get(base), offset),
        }
    }

    fn load_word(&mut self, offset: i32) -> Value {
        let (base, offset) = self.frame.word(&mut self.f, offset);
        self.emit(Op::load(offset), &[base])
    }

    fn store_word(&mut self, offset: i32, value: Value) {
        let (base, offset) = self.frame.word(&mut self.f, offset);
        self.emit(Op::store(offset), &[base, value]);
    }

    /// Reads a place of a routine whose return address is at the stack word `base`.
    fn read_place(&mut self, place: Place, base: i32) -> Value {
        match place {
            Place::Reg(reg) => self.get(reg),
            Place::Stack(word) => self.load_word(base + word),
        }
    }

    fn write_place(&mut self, place: Place, base: i32, value: Value) {
        match place {
            Place::Reg(reg) => self.set(reg, value),
            Place::Stack(word) => self.store_word(base + word, value),
        }
    }

    fn depth(&self) -> i32 {
        self.state.depth().expect("a routine whose stack depth varies is not lifted")
    }

    fn prologue(&mut self) {
        for place in self.f.params.iter() {
            let param = self.f.add_param(Function::ENTRY);
            self.write_place(place, 0, param);
        }
        let zero = self.f.constant(0);
        self.unpassed_arguments().into_iter().for_each(|offset| self.store_word(offset, zero));
        let name = self.f.name.clone();
        for repair in self.input.options.repairs.iter().filter(|repair| *repair.function == *name && repair.offset < 0)
        {
            let value = self.f.leaf(Op::Const(repair.value));
            self.store_word(repair.offset, value);
        }
        self.close(Exit::jump(Self::edge(0, self.f.weight as u64), self.source));
    }

    /// The routine's own words that a callee may take for arguments, though they are never pushed. Lua code that
    /// leaves out an optional argument reads such a word, often before anything has written it. It starts as zero,
    /// like fresh RAM, and not as what a register or the last call's argument happens to be.
    fn unpassed_arguments(&self) -> BTreeSet<i32> {
        let taken = |call: &Call| {
            let (reads, base) = (self.input.flow.summaries.of(call.callee).reads, call.base);
            reads.iter().filter_map(move |place| if let Place::Stack(word) = place { Some(base? + word) } else { None })
        };
        let unpassed =
            |&offset: &i32| offset < 0 && !self.facts.pushed.contains(&offset) && !self.frame.is_exposed(offset);
        self.facts.calls.iter().flat_map(taken).filter(unpassed).collect()
    }

    fn instr(&mut self, instr: Instr) {
        let volatile = || self.input.code.program.statements[self.source.0 as usize].is_volatile();
        match instr {
            Instr::Hlt | Instr::Ret | Instr::Jmp(_) | Instr::Branch { .. } => {}
            Instr::Mov(Reg::SP, _) | Instr::Lea(Reg::SP, ..) | Instr::Binary(_, Reg::SP, _) => {}
            Instr::Wait => _ = self.emit(Op::Wait, &[]),
            Instr::Call(target) => self.call(target),
            Instr::Mov(target, source) => {
                let value = self.operand(source);
                self.set(target, value);
            }
            Instr::Lea(target, base, amount) => self.add(target, base, amount),
            Instr::Binary(BinOp::Iadd, reg, Operand::Imm(amount)) => self.add(reg, reg, amount as i32),
            Instr::Binary(BinOp::Isub, reg, Operand::Imm(amount)) => self.add(reg, reg, (amount as i32).wrapping_neg()),
            Instr::Load(target, address) => {
                let volatile = volatile();
                let (base, offset) = self.address(address);
                let value = self.emit(Op::Load { offset, volatile }, &[base]);
                self.set(target, value);
            }
            Instr::Store(address, source) => {
                let volatile = volatile();
                let ((base, offset), value) = (self.address(address), self.get(source));
                self.emit(Op::Store { offset, volatile }, &[base, value]);
            }
            Instr::Push(source) => {
                let value = self.get(source);
                self.store_word(self.depth() - 1, value);
            }
            Instr::Pop(target) => {
                let value = self.load_word(self.depth());
                self.set(target, value);
            }
            Instr::In(target, port) => {
                let value = self.emit(Op::In(port), &[]);
                self.set(target, value);
            }
            Instr::Out(port, source) => {
                let value = self.operand(source);
                self.emit(Op::Out(port), &[value]);
            }
            Instr::Unary(op, reg) => {
                let operand = self.get(reg);
                let value = self.emit(Op::Unary(op), &[operand]);
                self.set(reg, value);
            }
            Instr::Binary(op, reg, source) => {
                let operands = [self.get(reg), self.operand(source)];
                let value = self.emit(Op::Binary(op), &operands);
                self.set(reg, value);
            }
            Instr::Movs | Instr::Sets | Instr::Cmps(_) => self.string(instr),
        }
    }

    fn add(&mut self, target: Reg, base: Reg, amount: i32) {
        let value = match self.state.get(base) {
            Word::Stack { offset, local } => {
                let (base, offset) = self.frame.address(&mut self.f, offset.wrapping_add(amount), local);
                self.plus(base, offset)
            }
            _ => {
                let base = self.get(base);
                self.plus(base, amount)
            }
        };
        self.set(target, value);
    }

    fn string(&mut self, instr: Instr) {
        let args @ [count, source, destination] = [Reg::CR, Reg::SR, Reg::DR].map(|reg| self.get(reg));
        if let Instr::Cmps(target) = instr {
            let compare = self.emit(Op::Cmps, &args);
            for (from, to) in [(Op::CMPS_RESULT, target), (Reg::CR, Reg::CR), (Reg::SR, Reg::SR), (Reg::DR, Reg::DR)] {
                let value = self.emit(Op::Result(Place::Reg(from)), &[compare]);
                self.set(to, value);
            }
            return;
        }
        self.emit(if instr == Instr::Movs { Op::Movs } else { Op::Sets }, &args);
        // A count of zero or less still moves one word, and stays as it is.
        let (moved, left) = (self.binary(BinOp::Imax, count, 1), self.binary(BinOp::Imin, count, 0));
        self.set(Reg::CR, left);
        for (reg, start) in [(Reg::SR, source), (Reg::DR, destination)] {
            if instr.writes().contains(reg) {
                let end = self.emit(Op::Binary(BinOp::Iadd), &[start, moved]);
                self.set(reg, end);
            }
        }
    }

    fn call(&mut self, target: Operand) {
        let summaries = &self.input.flow.summaries;
        let callee = summaries.callee(self.input.code, target).expect("a call to a non-routine is not lifted");
        let summary = summaries.of(callee);
        let base = self.depth() - 1;
        let link = self.state.frame_link();
        let stack = |keep: &dyn Fn(i32) -> bool| -> Places {
            let words = (1..=Places::MAX_STACK).filter(|word| base + word != 0 && Some(base + word) != link);
            words.filter(|word| keep(base + word)).map(Place::Stack).collect()
        };
        let registers = Places::of_regs(RegSet::GENERAL);
        let (mut reads, mut writes) = (summary.reads, summary.writes);
        if !(reads.stack().is_empty()) {
            reads = reads & (registers | stack(&|_| true));
            writes = writes & (registers | reads);
        }
        if summary.variadic {
            let pushed = stack(&|_| true) & Places::stack_up_to(self.facts.listed_above(base));
            (reads, writes) = (reads | pushed, writes | pushed);
        }
        if let Callee::Indirect(reg) = callee {
            reads.insert(Place::Reg(reg));
        }
        if summaries.is_dispatch(callee) {
            // Another target may have more arguments than this one; words past them are not the callee's to write.
            let own = |offset| offset < 0 && (self.facts.pushed.contains(&offset) || !self.frame.is_exposed(offset));
            writes = writes & (registers | stack(&own));
        }
        let args: Values = reads.iter().map(|place| self.read_place(place, base)).collect();
        let call = self.emit(Op::Call(callee, reads), &args);
        let results: Values = writes.iter().map(|place| self.emit(Op::Result(place), &[call])).collect();
        writes.iter().zip(results).for_each(|(place, value)| self.write_place(place, base, value));
    }

    /// An edge to the walk's block with this index.
    fn edge(index: usize, runs: u64) -> Edge {
        Edge { to: Block::new(index + 1), args: Values::new(), weight: runs as f64 }
    }

    fn finish(&mut self, ending: Ending, last: Instr, tally: Tally) {
        let plain = |kind| Exit { kind, source: self.source, ..Exit::default() };
        let exit = match (ending, last) {
            (Ending::Jump(to), _) => Exit::jump(Self::edge(to, tally.runs), self.source),
            (Ending::Branch { taken, not_taken }, Instr::Branch { when, cond, .. }) => {
                let taken = Self::edge(taken, tally.taken);
                let not_taken = Self::edge(not_taken, tally.runs.saturating_sub(tally.taken));
                let (nonzero, zero) = if when { (taken, not_taken) } else { (not_taken, taken) };
                Exit::branch(self.get(cond), nonzero, zero, self.source)
            }
            (Ending::Return, _) => {
                let exit = plain(ExitKind::Return);
                Exit { args: self.f.results.iter().map(|place| self.read_place(place, 0)).collect(), ..exit }
            }
            (Ending::Halt, _) => plain(ExitKind::Halt),
            _ => plain(ExitKind::Unreachable),
        };
        self.close(exit);
    }

    fn close(&mut self, exit: Exit) {
        for reg in std::mem::take(&mut self.written).iter() {
            let value = self.regs[reg.index()].expect("a written register has a value");
            self.emit(Op::Set(self.vars[reg.index()]), &[value]);
        }
        self.regs = [None; Reg::COUNT];
        self.f[self.block].exit = exit;
    }
}

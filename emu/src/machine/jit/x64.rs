//! The back end for x86-64 with SSE4.1.
//!
//! RBX points at RAM, with the context just below it, and R15 holds the fuel. RAX is the temporary and RCX is
//! scratch. Eleven guest registers live in host registers, zero-extended, and the other five in the context.

// `dynasm!` converts each register number, whatever its type.
#![allow(clippy::useless_conversion)]

use std::mem::offset_of;

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, dynasm};

use super::INSIDE_BLOCK;
use super::assembler::{Assembler, Routines};
use super::op::{Op, Slot, Source, Word};
use super::runtime::{CALL_STACK_BYTES, Helper, MISS, QUEUE_BYTES, QueuedWrite, RAM, field};
use crate::event::Event;
use crate::isa::{BinOp, CARTRIDGE_BASE, InstructionWord, Opcode, Reg, RegSet, UnOp};
use crate::machine::pages::PAGE_WORDS;

pub type Backend = Assembler<X64Relocation, State>;

#[derive(Default)]
pub struct State {
    /// The guest registers whose value is also in a float register, which spares moving it there.
    in_floats: RegSet,
    /// A word of RAM whose value is also in XMM15. Compiled C stores each result and loads it again at once.
    in_xmm15: Option<Word>,
}

const RAX: u8 = 0;
const RCX: u8 = 1;
/// The host register of each guest register, or 0. R0, R1, BP and SP get those that a call preserves.
const HOMES: [u8; Reg::COUNT] = [13, 14, 6, 7, 8, 9, 10, 11, 2, 0, 0, 0, 0, 0, 5, 12];
const PRESERVED: [u8; 6] = [3, 5, 12, 13, 14, 15];

macro_rules! x64 {
    ($backend:ident $($code:tt)*) => { dynasm!($backend.code ; .arch x64 $($code)*) };
}

/// The distance from RBX to a field of the context.
macro_rules! at {
    ($($name:tt)+) => { field!($($name)+) as i32 - RAM as i32 };
}

fn home(slot: Slot) -> Option<u8> {
    match slot {
        Slot::Guest(reg) => Some(HOMES[reg.index()]).filter(|&host| host != 0),
        Slot::Temp => Some(RAX),
    }
}

/// XMM0 and XMM1 are scratch, and the next thirteen may hold copies of guest registers.
fn float_home(reg: Reg) -> u8 {
    2 + reg.index() as u8
}

fn saved(reg: Reg) -> i32 {
    at!(cpu.regs) + 4 * reg.index() as i32
}

/// The guest registers that live in host registers: all, or those that a call destroys.
fn resident(all: bool) -> impl Iterator<Item = (Reg, u8)> {
    Reg::all().zip(HOMES).filter(move |(_, host)| *host != 0 && (all || !PRESERVED.contains(host)))
}

impl Backend {
    pub fn is_supported() -> bool {
        is_x86_feature_detected!("sse4.1")
    }

    pub fn new() -> Backend {
        let mut backend = Backend::empty();
        backend.enter_and_leave();
        Helper::ALL.into_iter().for_each(|helper| backend.helper_routine(helper));
        backend
    }

    fn save_guests(&mut self, all: bool) {
        resident(all).for_each(|(reg, host)| x64!(self; mov [rbx + saved(reg)], Rd(host)));
        x64!(self; mov [rbx + at!(fuel)], r15);
    }

    fn load_guests(&mut self, all: bool) {
        resident(all).for_each(|(reg, host)| x64!(self; mov Rd(host), [rbx + saved(reg)]));
        if all {
            x64!(self; mov r15, [rbx + at!(fuel)]);
        }
    }

    fn enter_and_leave(&mut self) {
        let Routines { dispatch, returned, leave, .. } = self.routines;
        PRESERVED.into_iter().for_each(|host| x64!(self; push Rq(host)));
        x64!(self
            ; lea rbx, [rdi + RAM as i32]
            ; mov [rbx + at!(host_stack)], rsp
            ; lea rax, [rsp - CALL_STACK_BYTES]
            ; mov [rbx + at!(stack_limit)], rax
            ; mov rcx, rsi
        );
        self.load_guests(true);
        x64!(self
            ; call rcx
            // A return whose call came before this entry lands here.
            ; again:
            ; call =>returned
            ; jmp <again

            ; =>returned
            ; mov DWORD [rbx + at!(cpu.ir)], InstructionWord::new(Opcode::Ret).0 as i32
            ; =>dispatch
            ; lea ecx, [rax - CARTRIDGE_BASE as i32]
            ; cmp rcx, [rbx + at!(program_words)]
            ; jae >miss
            ; shl rcx, 3
            ; add rcx, [rbx + at!(entries)]
            ; mov rcx, [rcx]
            ; cmp rcx, INSIDE_BLOCK as i32
            ; jbe >miss
            ; jmp rcx
            ; miss:
            ; mov [rbx + at!(cpu.ip)], eax
            ; mov eax, MISS as i32

            ; =>leave
            ; mov rsp, [rbx + at!(host_stack)]
        );
        self.save_guests(true);
        PRESERVED.into_iter().rev().for_each(|host| x64!(self; pop Rq(host)));
        x64!(self; ret);
    }

    /// Takes the constant in RCX.
    fn helper_routine(&mut self, helper: Helper) {
        let routine = self.routines.helpers[helper as usize];
        x64!(self; .align 16; =>routine);
        self.save_guests(helper.changes_state());
        x64!(self
            ; lea rdi, [rbx - RAM as i32]
            ; mov rsi, [rbx + at!(environment)]
            ; mov edx, eax
            ; mov rax, rsp
            ; and rsp, -16
            ; push rax
            ; push rax
            ; call QWORD [rbx + at!(helpers) + 8 * helper as i32]
            ; pop rsp
        );
        self.load_guests(helper.changes_state());
        x64!(self; ret);
    }

    /// A host register that holds `source`: its own, or else `scratch`.
    fn read(&mut self, source: Source, scratch: u8) -> u8 {
        match source {
            Source::Constant(value) => x64!(self; mov Rd(scratch), value as i32),
            Source::Slot(slot @ Slot::Guest(reg)) if home(slot).is_none() => {
                x64!(self; mov Rd(scratch), [rbx + saved(reg)])
            }
            Source::Slot(slot) => return home(slot).unwrap_or(scratch),
        }
        scratch
    }

    fn read_slot(&mut self, slot: Slot, scratch: u8) -> u8 {
        self.read(Source::Slot(slot), scratch)
    }

    fn read_into(&mut self, source: Source, host: u8) {
        let found = self.read(source, host);
        if found != host {
            x64!(self; mov Rd(host), Rd(found));
        }
    }

    fn write(&mut self, slot: Slot, value: u8) {
        if let Slot::Guest(reg) = slot {
            self.state.in_floats = self.state.in_floats.without(reg);
            self.state.in_xmm15.take_if(|word| word.base == Some(slot));
        }
        match (slot, home(slot)) {
            (_, Some(host)) if host != value => x64!(self; mov Rd(host), Rd(value)),
            (Slot::Guest(reg), None) => x64!(self; mov [rbx + saved(reg)], Rd(value)),
            _ => {}
        }
    }

    /// Lets `compute` put a value in a host register, from which it reaches `slot`.
    fn define(&mut self, slot: Slot, compute: impl FnOnce(&mut Backend, u8)) {
        let host = home(slot).unwrap_or(RCX);
        compute(self, host);
        self.write(slot, host);
    }

    pub fn emit(&mut self, op: Op) {
        let Routines { dispatch, returned, leave, helpers } = self.routines;
        match op {
            Op::Bind(label) => x64!(self;; let label = self.label(label); =>label),
            Op::Start(label) => {
                self.state = State::default();
                self.emit(Op::Bind(label));
            }
            Op::Jump(target) => x64!(self;; let target = self.label(target); jmp =>target),
            Op::Branch { when, reg, target } => {
                let (value, target) = (self.read_slot(Slot::Guest(reg), RCX), self.label(target));
                x64!(self; test Rd(value), Rd(value));
                if when { x64!(self; jnz =>target) } else { x64!(self; jz =>target) }
            }
            Op::JumpToHost(code) => x64!(self; mov rcx, QWORD code as i64; jmp rcx),
            Op::Dispatch => x64!(self; jmp =>dispatch),
            Op::Leave(exit) => x64!(self; mov eax, exit as i32; jmp =>leave),

            Op::CheckDepth { fail } => {
                let fail = self.label(fail);
                x64!(self; cmp rsp, [rbx + at!(stack_limit)]; jb =>fail);
            }
            Op::Call(target) => x64!(self;; let target = self.label(target); call =>target),
            Op::Return => x64!(self; ret),
            Op::Expect(address) => x64!(self; cmp eax, address as i32; jne =>returned),

            Op::Spend { cycles, fail } => {
                let fail = self.label(fail);
                x64!(self; sub r15, cycles as i32; jle =>fail);
            }
            Op::Count { counter, first } => {
                let first = self.label(first);
                x64!(self; mov rcx, [rbx + at!(counters)]; sub QWORD [rcx + 8 * counter as i32], 1; jc =>first);
            }
            Op::List(counter) => x64!(self
                ; mov rcx, [rbx + at!(listed)]
                ; mov DWORD [rcx], counter as i32
                ; add QWORD [rbx + at!(listed)], 4
            ),
            Op::SetIr(word) => x64!(self; mov DWORD [rbx + at!(cpu.ir)], word as i32),
            Op::SetImm(word) => x64!(self; mov DWORD [rbx + at!(cpu.imm)], word as i32),

            Op::Move(slot, source) => self.define(slot, |this, host| this.read_into(source, host)),
            Op::Add(slot, base, 0) => self.emit(Op::Move(slot, Source::Slot(base))),
            Op::Add(slot, base, offset) => self.define(slot, |this, host| {
                let base = this.read_slot(base, host);
                match i8::try_from(offset as i32) {
                    Ok(offset) => x64!(this; lea Rd(host), [BYTE Rq(base) + offset]),
                    Err(_) => x64!(this; lea Rd(host), [Rq(base) + offset as i32]),
                }
            }),
            Op::Unary(op, reg) => {
                let value = self.read_slot(Slot::Guest(reg), RAX);
                self.unary(op, reg, value);
                self.write(Slot::Guest(reg), value);
                if matches!(op, UnOp::Cif | UnOp::Flr | UnOp::Ceil) {
                    self.keep_float(reg, 0);
                }
            }
            Op::Binary { op, reg, source, fail } => {
                let value = self.read_slot(Slot::Guest(reg), RAX);
                match fail.map(|fail| self.label(fail)) {
                    Some(fail) if op.is_float() => self.float_arithmetic(op, reg, value, source, fail),
                    Some(fail) => self.divide(op, value, source, fail),
                    None if op.is_float() => self.float_comparison(op, reg, value, source),
                    None => self.integer(op, value, source),
                }
                self.write(Slot::Guest(reg), value);
                if matches!(op, BinOp::Fadd | BinOp::Fsub | BinOp::Fmul | BinOp::Fdiv) {
                    self.keep_float(reg, 0);
                }
            }

            Op::CheckBelow { slot, limit, fail } => {
                let (value, fail) = (self.read_slot(slot, RCX), self.label(fail));
                x64!(self; cmp Rd(value), limit as i32; jae =>fail);
            }
            Op::Load(slot, word) => self.load(slot, word),
            Op::LoadProgram(reg) => self.define(Slot::Guest(reg), |this, host| {
                x64!(this; mov rcx, [rbx + at!(program)]; mov Rd(host), [rcx + rax * 4]);
            }),
            Op::Store(word, source) => self.store(word, source),
            Op::Mark => x64!(self; shr eax, PAGE_WORDS.ilog2() as i8; mov BYTE [rbx + rax - RAM as i32], 1),
            Op::MarkPage(page) => x64!(self; mov BYTE [rbx + page as i32 - RAM as i32], 1),

            Op::Queue { access, full } => {
                let (end, full) = (at!(queue) + QUEUE_BYTES as i32, self.label(full));
                // The rare delivery destroys float registers.
                self.state = State::default();
                x64!(self
                    ; mov rcx, [rbx + at!(queue_room)]
                    ; mov [rbx + rcx + end + offset_of!(QueuedWrite, value) as i32], eax
                    ; mov [rbx + rcx + end + offset_of!(QueuedWrite, fuel) as i32], r15d
                    ; mov rax, QWORD access as i64
                    ; mov [rbx + rcx + end + offset_of!(QueuedWrite, access) as i32], rax
                    ; add rcx, size_of::<QueuedWrite>() as i32
                    ; mov [rbx + at!(queue_room)], rcx
                    ; jz =>full
                );
            }
            Op::TakeEvent { header, is_read, fail } => {
                let fail = self.label(fail);
                x64!(self
                    ; mov rcx, [rbx + at!(expected)]
                    ; cmp rcx, [rbx + at!(expected_end)]
                    ; jae =>fail
                    ; cmp DWORD [rcx], header as i32
                    ; jne =>fail
                );
                if is_read {
                    x64!(self; mov eax, [rcx + 4])
                } else {
                    x64!(self; cmp eax, [rcx + 4]; jne =>fail)
                }
                x64!(self; add rcx, size_of::<Event>() as i32; mov [rbx + at!(expected)], rcx);
            }
            Op::Help { helper, constant, fail } => {
                self.state = State::default();
                let (routine, fail) = (helpers[helper as usize], self.label(fail));
                x64!(self; mov rcx, QWORD constant as i64; call =>routine; test rax, rax; js =>fail);
            }
        }
    }

    fn load(&mut self, slot: Slot, word @ Word { base, offset }: Word) {
        let is_float = self.state.in_xmm15 == Some(word);
        self.define(slot, |this, host| match (base.map(|base| this.read_slot(base, RCX)), i8::try_from(4 * offset)) {
            (Some(base), Ok(bytes)) => x64!(this; mov Rd(host), [BYTE rbx + Rq(base) * 4 + bytes]),
            (Some(base), _) => x64!(this; mov Rd(host), [rbx + Rq(base) * 4 + 4 * offset]),
            (None, _) => x64!(this; mov Rd(host), [rbx + 4 * offset]),
        });
        if let (Slot::Guest(reg), true) = (slot, is_float) {
            self.keep_float(reg, 15);
        }
    }

    fn store(&mut self, word @ Word { base, offset }: Word, source: Source) {
        let value = self.read(source, RCX);
        match (base.map(|base| self.read_slot(base, RAX)), i8::try_from(4 * offset)) {
            (Some(base), Ok(bytes)) => x64!(self; mov [BYTE rbx + Rq(base) * 4 + bytes], Rd(value)),
            (Some(base), _) => x64!(self; mov [rbx + Rq(base) * 4 + 4 * offset], Rd(value)),
            (None, _) => x64!(self; mov [rbx + 4 * offset], Rd(value)),
        }
        self.state.in_xmm15 = match source {
            Source::Slot(Slot::Guest(reg)) if self.state.in_floats.contains(reg) && base != Some(Slot::Temp) => {
                x64!(self; movaps xmm15, Rx(float_home(reg)));
                Some(word)
            }
            _ => None,
        };
    }

    /// Notes that a float register holds the value of `reg`.
    fn keep_float(&mut self, reg: Reg, xmm: u8) {
        if reg < Reg::DR {
            x64!(self; movaps Rx(float_home(reg)), Rx(xmm));
            self.state.in_floats = self.state.in_floats.with(reg);
        }
    }

    /// Puts `source`, which the host register `value` holds, in the float register `xmm`.
    fn read_float(&mut self, xmm: u8, source: Source, value: u8) {
        match source {
            Source::Slot(Slot::Guest(reg)) if self.state.in_floats.contains(reg) => {
                x64!(self; movaps Rx(xmm), Rx(float_home(reg)))
            }
            _ => x64!(self; movd Rx(xmm), Rd(value)),
        }
    }

    /// `a` is the host register that holds `reg`, and gets the result.
    fn unary(&mut self, op: UnOp, reg: Reg, a: u8) {
        if matches!(op, UnOp::Cfi | UnOp::Flr | UnOp::Ceil) {
            self.read_float(0, Source::Slot(Slot::Guest(reg)), a);
        }
        match op {
            UnOp::Cif => x64!(self; xorps xmm0, xmm0; cvtsi2ss xmm0, Rd(a); movd Rd(a), xmm0),
            UnOp::Cfi => x64!(self; cvttss2si Rd(a), xmm0),
            UnOp::Cib => self.integer(BinOp::Ine, a, Source::Constant(0)),
            UnOp::Bnot => self.integer(BinOp::Ieq, a, Source::Constant(0)),
            UnOp::Cfb => x64!(self; test Rd(a), i32::MAX; setnz cl; movzx Rd(a), cl),
            UnOp::Not => x64!(self; not Rd(a)),
            UnOp::Isgn => x64!(self; neg Rd(a)),
            UnOp::Iabs => x64!(self; mov ecx, Rd(a); neg Rd(a); cmovs Rd(a), ecx),
            UnOp::Fsgn => x64!(self; xor Rd(a), i32::MIN),
            UnOp::Fabs => x64!(self; and Rd(a), i32::MAX),
            UnOp::Flr => x64!(self; roundss xmm0, xmm0, 9; movd Rd(a), xmm0),
            UnOp::Ceil => x64!(self; roundss xmm0, xmm0, 10; movd Rd(a), xmm0),
            UnOp::Round | UnOp::Sin | UnOp::Acos | UnOp::Log => unreachable!("a helper evaluates {op:?}"),
        }
    }

    fn integer(&mut self, op: BinOp, a: u8, source: Source) {
        macro_rules! with_source {
            ($instruction:ident) => {
                match source {
                    Source::Constant(value) => x64!(self; $instruction Rd(a), value as i32),
                    Source::Slot(slot) => x64!(self;; let b = self.read_slot(slot, RCX); $instruction Rd(a), Rd(b)),
                }
            };
        }
        macro_rules! compare {
            ($set:ident) => {{
                with_source!(cmp);
                x64!(self; $set cl; movzx Rd(a), cl);
            }};
        }
        match (op, source) {
            (BinOp::Ieq, _) => compare!(sete),
            (BinOp::Ine, _) => compare!(setne),
            (BinOp::Igt, _) => compare!(setg),
            (BinOp::Ige, _) => compare!(setge),
            (BinOp::Ilt, _) => compare!(setl),
            (BinOp::Ile, _) => compare!(setle),
            (BinOp::And, _) => with_source!(and),
            (BinOp::Or, _) => with_source!(or),
            (BinOp::Xor, _) => with_source!(xor),
            (BinOp::Iadd, _) => with_source!(add),
            (BinOp::Isub, _) => with_source!(sub),
            (BinOp::Imul, Source::Constant(value)) => x64!(self; imul Rd(a), Rd(a), value as i32),
            (BinOp::Shl, Source::Constant(count)) if count as i32 > 0 => x64!(self; shl Rd(a), count as i8 & 31),
            (BinOp::Shl, Source::Constant(count)) => x64!(self; shr Rd(a), count.wrapping_neg() as i8 & 31),
            (BinOp::Shl, _) => {
                self.read_into(source, RCX);
                x64!(self; test ecx, ecx; js >right; shl Rd(a), cl; jmp >done; right:; neg ecx; shr Rd(a), cl; done:);
            }
            _ => {
                let b = self.read(source, RCX);
                match op {
                    BinOp::Imul => x64!(self; imul Rd(a), Rd(b)),
                    BinOp::Imin => x64!(self; cmp Rd(a), Rd(b); cmovg Rd(a), Rd(b)),
                    BinOp::Imax => x64!(self; cmp Rd(a), Rd(b); cmovl Rd(a), Rd(b)),
                    _ => unreachable!("{op:?} can fail"),
                }
            }
        }
    }

    /// Fails for the divisors 0 and -1, on which the host may trap.
    fn divide(&mut self, op: BinOp, a: u8, source: Source, fail: DynamicLabel) {
        self.read_into(source, RCX);
        if !matches!(source, Source::Constant(divisor) if divisor != 0 && divisor != u32::MAX) {
            x64!(self; test ecx, ecx; jz =>fail; cmp ecx, -1; je =>fail);
        }
        x64!(self; mov eax, Rd(a); movd xmm0, edx; cdq; idiv ecx);
        if op == BinOp::Imod {
            x64!(self; mov eax, edx);
        }
        x64!(self; movd edx, xmm0; mov Rd(a), eax);
    }

    /// Puts the operands in XMM0 and XMM1, and returns the host register that holds the second.
    fn float_operands(&mut self, reg: Reg, a: u8, source: Source) -> u8 {
        let b = self.read(source, RCX);
        self.read_float(0, Source::Slot(Slot::Guest(reg)), a);
        self.read_float(1, source, b);
        b
    }

    /// Fails for a zero divisor, and for a NaN result, whose bits the interpreter chooses.
    fn float_arithmetic(&mut self, op: BinOp, reg: Reg, a: u8, source: Source, fail: DynamicLabel) {
        let b = self.float_operands(reg, a, source);
        match op {
            BinOp::Fadd => x64!(self; addss xmm0, xmm1),
            BinOp::Fsub => x64!(self; subss xmm0, xmm1),
            BinOp::Fmul => x64!(self; mulss xmm0, xmm1),
            _ => x64!(self; test Rd(b), i32::MAX; jz =>fail; divss xmm0, xmm1),
        }
        x64!(self; ucomiss xmm0, xmm0; jp =>fail; movd Rd(a), xmm0);
    }

    fn float_comparison(&mut self, op: BinOp, reg: Reg, a: u8, source: Source) {
        self.float_operands(reg, a, source);
        match op {
            BinOp::Feq => x64!(self; cmpeqss xmm0, xmm1; movd Rd(a), xmm0; and Rd(a), 1),
            BinOp::Fne => x64!(self; cmpneqss xmm0, xmm1; movd Rd(a), xmm0; and Rd(a), 1),
            BinOp::Fgt => x64!(self; ucomiss xmm0, xmm1; seta cl; movzx Rd(a), cl),
            BinOp::Fge => x64!(self; ucomiss xmm0, xmm1; setae cl; movzx Rd(a), cl),
            BinOp::Flt => x64!(self; ucomiss xmm1, xmm0; seta cl; movzx Rd(a), cl),
            BinOp::Fle => x64!(self; ucomiss xmm1, xmm0; setae cl; movzx Rd(a), cl),
            // On a tie or a NaN these give their second operand, as the console keeps its first.
            BinOp::Fmin => x64!(self; minss xmm1, xmm0; movd Rd(a), xmm1),
            BinOp::Fmax => x64!(self; maxss xmm1, xmm0; movd Rd(a), xmm1),
            _ => unreachable!("a helper evaluates {op:?}"),
        }
    }
}

//! The back end for AArch64.
//!
//! X19 points at RAM, X20 at the whole storage, and X21 holds the fuel. X0 is the temporary, and X1 to X3 are
//! scratch. Every guest register lives in a host register, zero-extended. X18 belongs to the platform.

// `dynasm!` converts each register number and immediate, whatever its type.
#![allow(clippy::useless_conversion)]

use std::mem::offset_of;

use dynasmrt::aarch64::Aarch64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, dynasm};

use super::INSIDE_BLOCK;
use super::assembler::{Assembler, Routines};
use super::op::{Op, Slot, Source, Word};
use super::runtime::{CALL_STACK_BYTES, Helper, MISS, QUEUE_BYTES, QueuedWrite, RAM, field};
use crate::event::Event;
use crate::isa::{BinOp, CARTRIDGE_BASE, InstructionWord, Opcode, Reg, UnOp};
use crate::machine::pages::PAGE_WORDS;

pub type Backend = Assembler<Aarch64Relocation, ()>;

/// The host register of each guest register. R0 to R4, BP and SP get those that a call preserves.
const HOMES: [u8; Reg::COUNT] = [22, 23, 24, 25, 26, 7, 8, 9, 10, 11, 12, 13, 14, 15, 27, 28];
const FIRST_PRESERVED: u8 = 19;

macro_rules! a64 {
    ($backend:ident $($code:tt)*) => { dynasm!($backend.code ; .arch aarch64 $($code)*) };
}

/// The distance from X20 to a field of the context.
macro_rules! at {
    ($($name:tt)+) => { field!($($name)+) as u32 };
}

fn home(slot: Slot) -> u8 {
    match slot {
        Slot::Guest(reg) => HOMES[reg.index()],
        Slot::Temp => 0,
    }
}

/// Where the context holds each guest register, with its host register: all, or those that a call destroys.
fn resident(all: bool) -> impl Iterator<Item = (u32, u8)> {
    (at!(cpu.regs)..).step_by(4).zip(HOMES).filter(move |&(_, host)| all || host < FIRST_PRESERVED)
}

impl Backend {
    pub fn is_supported() -> bool {
        cfg!(all(target_endian = "little", target_pointer_width = "64"))
    }

    pub fn new() -> Backend {
        let mut backend = Backend::empty();
        backend.enter_and_leave();
        Helper::ALL.into_iter().for_each(|helper| backend.helper_routine(helper));
        backend
    }

    fn save_guests(&mut self, all: bool) {
        resident(all).for_each(|(place, host)| a64!(self; str W(host), [x20, place]));
        a64!(self; str x21, [x20, at!(fuel)]);
    }

    fn load_guests(&mut self, all: bool) {
        resident(all).for_each(|(place, host)| a64!(self; ldr W(host), [x20, place]));
        a64!(self; ldr x21, [x20, at!(fuel)]);
    }

    fn enter_and_leave(&mut self) {
        let Routines { dispatch, returned, leave, .. } = self.routines;
        let pairs = (FIRST_PRESERVED..=29).step_by(2);
        pairs.clone().for_each(|first| a64!(self; stp X(first), X(first + 1), [sp, -16]!));
        self.constant(2, RAM as u64);
        self.constant(3, CALL_STACK_BYTES as u64);
        a64!(self
            ; mov x20, x0
            ; add x19, x0, x2
            ; mov x2, sp
            ; str x2, [x20, at!(host_stack)]
            ; sub x2, x2, x3
            ; str x2, [x20, at!(stack_limit)]
        );
        self.load_guests(true);
        // A return whose call came before this entry lands after the first call.
        a64!(self; blr x1; again:; bl =>returned; b <again; =>returned);
        self.emit(Op::SetIr(InstructionWord::new(Opcode::Ret).0));
        a64!(self; =>dispatch);
        self.constant(1, CARTRIDGE_BASE.into());
        a64!(self
            ; sub w1, w0, w1
            ; ldr x2, [x20, at!(program_words)]
            ; cmp x1, x2
            ; b.hs >miss
            ; ldr x2, [x20, at!(entries)]
            ; ldr x1, [x2, x1, lsl 3]
            ; cmp x1, INSIDE_BLOCK as u32
            ; b.ls >miss
            ; br x1
            ; miss:
            ; str w0, [x20, at!(cpu.ip)]
        );
        self.constant(0, MISS.into());
        a64!(self; =>leave; ldr x1, [x20, at!(host_stack)]; mov sp, x1);
        self.save_guests(true);
        pairs.rev().for_each(|first| a64!(self; ldp X(first), X(first + 1), [sp], 16));
        a64!(self; ret);
    }

    /// Takes the constant in X3, and keeps X6.
    fn helper_routine(&mut self, helper: Helper) {
        let routine = self.routines.helpers[helper as usize];
        a64!(self; =>routine; stp x6, x30, [sp, -16]!);
        self.save_guests(helper.changes_state());
        a64!(self
            ; mov w2, w0
            ; mov x0, x20
            ; ldr x1, [x20, at!(environment)]
            ; ldr x4, [x20, at!(helpers) + 8 * helper as u32]
            ; blr x4
        );
        self.load_guests(helper.changes_state());
        a64!(self; ldp x6, x30, [sp], 16; ret);
    }

    fn constant(&mut self, host: u8, value: u64) {
        let part = |shift: u32| (value >> shift) as u32 & 0xFFFF;
        a64!(self; movz X(host), part(0));
        for shift in [16, 32, 48].into_iter().filter(|&shift| part(shift) != 0) {
            a64!(self; movk X(host), part(shift), lsl shift);
        }
    }

    /// A host register that holds `source`: its own, or else `scratch`.
    fn read(&mut self, source: Source, scratch: u8) -> u8 {
        match source {
            Source::Slot(slot) => home(slot),
            Source::Constant(value) => {
                self.constant(scratch, value.into());
                scratch
            }
        }
    }

    fn add(&mut self, sum: u8, base: u8, offset: u32) {
        match offset as i32 {
            0..4096 => a64!(self; add WSP(sum), WSP(base), offset),
            -4095..0 => a64!(self; sub WSP(sum), WSP(base), offset.wrapping_neg()),
            _ => a64!(self;; self.constant(1, offset.into()); add W(sum), W(base), w1),
        }
    }

    /// A host register that holds the index of a word in RAM.
    fn index(&mut self, word: Word) -> u8 {
        match (word.base, word.offset as u32) {
            (Some(base), 0) => return home(base),
            (Some(base), offset) => self.add(1, home(base), offset),
            (None, offset) => self.constant(1, offset.into()),
        }
        1
    }

    pub fn emit(&mut self, op: Op) {
        let Routines { dispatch, returned, leave, helpers } = self.routines;
        match op {
            Op::Bind(label) | Op::Start(label) => a64!(self;; let label = self.label(label); =>label),
            Op::Jump(target) => a64!(self;; let target = self.label(target); b =>target),
            Op::Branch { when, reg, target } => {
                let (value, target) = (HOMES[reg.index()], self.label(target));
                if when {
                    a64!(self; cbz W(value), >stay)
                } else {
                    a64!(self; cbnz W(value), >stay)
                }
                a64!(self; b =>target; stay:);
            }
            Op::JumpToHost(code) => a64!(self;; self.constant(1, code as u64); br x1),
            Op::Dispatch => a64!(self; b =>dispatch),
            Op::Leave(exit) => a64!(self;; self.constant(0, exit.into()); b =>leave),

            Op::CheckDepth { fail } => {
                let fail = self.label(fail);
                a64!(self; ldr x1, [x20, at!(stack_limit)]; mov x2, sp; cmp x2, x1; b.lo =>fail);
            }
            Op::Call(target) => {
                let target = self.label(target);
                a64!(self; str x30, [sp, -16]!; bl =>target; ldr x30, [sp], 16);
            }
            Op::Return => a64!(self; ret),
            Op::Expect(address) => {
                self.constant(1, address.into());
                a64!(self; cmp w0, w1; b.eq >expected; b =>returned; expected:);
            }

            Op::Spend { cycles, fail } => a64!(self;; let fail = self.label(fail); subs x21, x21, cycles; b.le =>fail),
            Op::Count { counter, first } => {
                let first = self.label(first);
                self.constant(1, counter.into());
                a64!(self
                    ; ldr x2, [x20, at!(counters)]
                    ; ldr x3, [x2, x1, lsl 3]
                    ; subs x3, x3, 1
                    ; str x3, [x2, x1, lsl 3]
                    ; b.lo =>first
                );
            }
            Op::List(counter) => {
                self.constant(1, counter.into());
                a64!(self; ldr x2, [x20, at!(listed)]; str w1, [x2], 4; str x2, [x20, at!(listed)]);
            }
            Op::SetIr(word) => a64!(self;; self.constant(1, word.into()); str w1, [x20, at!(cpu.ir)]),
            Op::SetImm(word) => a64!(self;; self.constant(1, word.into()); str w1, [x20, at!(cpu.imm)]),

            Op::Move(slot, Source::Constant(value)) => self.constant(home(slot), value.into()),
            Op::Move(slot, Source::Slot(source)) => a64!(self; mov W(home(slot)), W(home(source))),
            Op::Add(slot, base, offset) => self.add(home(slot), home(base), offset),
            Op::Unary(op, reg) => self.unary(op, HOMES[reg.index()]),
            Op::Binary { op, reg, source, fail } => {
                let (a, b) = (HOMES[reg.index()], self.read(source, 1));
                if op.is_float() {
                    a64!(self; fmov s0, W(a); fmov s1, W(b));
                }
                match fail.map(|fail| self.label(fail)) {
                    Some(fail) => self.fallible(op, a, b, fail),
                    None => self.binary(op, a, b),
                }
            }

            Op::CheckBelow { slot, limit, fail } => {
                let fail = self.label(fail);
                self.constant(1, limit.into());
                a64!(self; cmp W(home(slot)), w1; b.hs =>fail);
            }
            Op::Load(slot, word) => {
                a64!(self;; let index = self.index(word); ldr W(home(slot)), [x19, X(index), lsl 2])
            }
            Op::LoadProgram(reg) => a64!(self; ldr x1, [x20, at!(program)]; ldr W(HOMES[reg.index()]), [x1, x0, lsl 2]),
            Op::Store(word, source) => {
                let (value, index) = (self.read(source, 2), self.index(word));
                a64!(self; str W(value), [x19, X(index), lsl 2]);
            }
            Op::Mark => a64!(self; lsr w0, w0, PAGE_WORDS.ilog2(); movz w1, 1; strb w1, [x20, x0]),
            Op::MarkPage(page) => a64!(self; movz w1, 1; strb w1, [x20, page]),

            Op::Queue { access, full } => {
                let (end, full) = (at!(queue) + QUEUE_BYTES as u32, self.label(full));
                self.constant(3, access);
                a64!(self
                    ; ldr x1, [x20, at!(queue_room)]
                    ; add x2, x20, x1
                    ; str x3, [x2, end + offset_of!(QueuedWrite, access) as u32]
                    ; str w0, [x2, end + offset_of!(QueuedWrite, value) as u32]
                    ; str w21, [x2, end + offset_of!(QueuedWrite, fuel) as u32]
                    ; add x1, x1, size_of::<QueuedWrite>() as u32
                    ; str x1, [x20, at!(queue_room)]
                    ; cbz x1, =>full
                );
            }
            Op::TakeEvent { header, is_read, fail } => {
                let fail = self.label(fail);
                a64!(self; ldr x1, [x20, at!(expected)]; ldr x2, [x20, at!(expected_end)]; cmp x1, x2; b.hs =>fail);
                self.constant(3, header.into());
                a64!(self; ldr w2, [x1]; cmp w2, w3; b.ne =>fail; ldr w2, [x1, 4]);
                if is_read {
                    a64!(self; mov w0, w2)
                } else {
                    a64!(self; cmp w0, w2; b.ne =>fail)
                }
                a64!(self; add x1, x1, size_of::<Event>() as u32; str x1, [x20, at!(expected)]);
            }
            Op::Help { helper, constant, fail } => {
                let (routine, fail) = (helpers[helper as usize], self.label(fail));
                self.constant(3, constant);
                a64!(self; mov x6, x30; bl =>routine; mov x30, x6; cmp x0, 0; b.lt =>fail);
            }
        }
    }

    fn unary(&mut self, op: UnOp, a: u8) {
        match op {
            UnOp::Cif => a64!(self; scvtf s0, W(a); fmov W(a), s0),
            // The host saturates, and makes 0 of a NaN.
            UnOp::Cfi => a64!(self
                ; fmov s0, W(a)
                ; fcvtzs x1, s0
                ; sxtw x2, w1
                ; fcmp s0, s0
                ; ccmp x1, x2, 0, vc
                ; movz w2, 0x8000, lsl 16
                ; csel W(a), w1, w2, eq
            ),
            UnOp::Cib => a64!(self; cmp W(a), wzr; cset W(a), ne),
            UnOp::Bnot => a64!(self; cmp W(a), wzr; cset W(a), eq),
            UnOp::Cfb => a64!(self; tst W(a), 0x7FFF_FFFF; cset W(a), ne),
            UnOp::Not => a64!(self; mvn W(a), W(a)),
            UnOp::Isgn => a64!(self; neg W(a), W(a)),
            UnOp::Iabs => a64!(self; cmp W(a), wzr; cneg W(a), W(a), lt),
            UnOp::Fsgn => a64!(self; eor WSP(a), W(a), 0x8000_0000),
            UnOp::Fabs => a64!(self; and WSP(a), W(a), 0x7FFF_FFFF),
            UnOp::Flr => a64!(self; fmov s0, W(a); frintm s0, s0; fmov W(a), s0),
            UnOp::Ceil => a64!(self; fmov s0, W(a); frintp s0, s0; fmov W(a), s0),
            UnOp::Round | UnOp::Sin | UnOp::Acos | UnOp::Log => unreachable!("a helper evaluates {op:?}"),
        }
    }

    /// The operands of a float operation are also in S0 and S1.
    fn binary(&mut self, op: BinOp, a: u8, b: u8) {
        match op {
            BinOp::Ieq => a64!(self; cmp W(a), W(b); cset W(a), eq),
            BinOp::Ine => a64!(self; cmp W(a), W(b); cset W(a), ne),
            BinOp::Igt => a64!(self; cmp W(a), W(b); cset W(a), gt),
            BinOp::Ige => a64!(self; cmp W(a), W(b); cset W(a), ge),
            BinOp::Ilt => a64!(self; cmp W(a), W(b); cset W(a), lt),
            BinOp::Ile => a64!(self; cmp W(a), W(b); cset W(a), le),
            BinOp::Feq => a64!(self; fcmp s0, s1; cset W(a), eq),
            BinOp::Fne => a64!(self; fcmp s0, s1; cset W(a), ne),
            BinOp::Fgt => a64!(self; fcmp s0, s1; cset W(a), gt),
            BinOp::Fge => a64!(self; fcmp s0, s1; cset W(a), ge),
            BinOp::Flt => a64!(self; fcmp s1, s0; cset W(a), gt),
            BinOp::Fle => a64!(self; fcmp s1, s0; cset W(a), ge),
            BinOp::And => a64!(self; and W(a), W(a), W(b)),
            BinOp::Or => a64!(self; orr W(a), W(a), W(b)),
            BinOp::Xor => a64!(self; eor W(a), W(a), W(b)),
            BinOp::Shl => a64!(self
                ; neg w2, W(b)
                ; lsr w2, W(a), w2
                ; lsl w3, W(a), W(b)
                ; cmp W(b), wzr
                ; csel W(a), w3, w2, gt
            ),
            BinOp::Iadd => a64!(self; add W(a), W(a), W(b)),
            BinOp::Isub => a64!(self; sub W(a), W(a), W(b)),
            BinOp::Imul => a64!(self; mul W(a), W(a), W(b)),
            BinOp::Imin => a64!(self; cmp W(a), W(b); csel W(a), W(b), W(a), gt),
            BinOp::Imax => a64!(self; cmp W(a), W(b); csel W(a), W(b), W(a), lt),
            BinOp::Fmin => a64!(self; fcmp s0, s1; csel W(a), W(b), W(a), gt),
            BinOp::Fmax => a64!(self; fcmp s1, s0; csel W(a), W(b), W(a), gt),
            _ => unreachable!("{op:?} can fail, or a helper evaluates it"),
        }
    }

    /// Fails for a zero divisor, and for a NaN result, whose bits the interpreter chooses.
    fn fallible(&mut self, op: BinOp, a: u8, b: u8, fail: DynamicLabel) {
        match op {
            BinOp::Idiv => a64!(self; cbz W(b), =>fail; sdiv W(a), W(a), W(b)),
            BinOp::Imod => a64!(self; cbz W(b), =>fail; sdiv w2, W(a), W(b); msub W(a), w2, W(b), W(a)),
            BinOp::Fadd => a64!(self; fadd s0, s0, s1),
            BinOp::Fsub => a64!(self; fsub s0, s0, s1),
            BinOp::Fmul => a64!(self; fmul s0, s0, s1),
            _ => a64!(self; tst W(b), 0x7FFF_FFFF; b.eq =>fail; fdiv s0, s0, s1),
        }
        if op.is_float() {
            a64!(self; fcmp s0, s0; b.vs =>fail; fmov W(a), s0);
        }
    }
}

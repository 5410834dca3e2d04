//! The JIT against the interpreter.

use std::collections::BTreeMap;

use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use v32_emu::differential::compare_engines;
use v32_emu::isa::Opcode::{Call, Cmps, Hlt, Jf, Jt, Movs, Pop, Push, Ret, Sets, Unary};
use v32_emu::isa::{CARTRIDGE_BASE, HardwareError, MovMode, Port, RAM_WORDS, Reg, UnOp};
use v32_emu::{Console, End, Engine, Frame};

use crate::programs::{ENGINES, Program, R0, R1};

/// `V32_ENGINE_CASES` asks for a longer run.
#[test]
fn random_programs_run_alike() {
    let cases = std::env::var("V32_ENGINE_CASES").map_or(2000, |cases| cases.parse().unwrap());
    let mut bytes = [0; 3000];
    let cycles = (0..cases).map(|seed| {
        Xoshiro256PlusPlus::seed_from_u64(seed).fill_bytes(&mut bytes);
        compare_engines(&bytes)
    });
    assert!(cycles.sum::<u64>() > 1000 * cases, "the programs end too early to test much");
}

/// Runs a program to its HLT on each engine. Returns its cycles and the console, once they are seen to be alike.
fn run_to_halt(program: &Program) -> (u32, Console) {
    let [interpreted, compiled] = ENGINES.map(|engine| {
        let mut console = program.console(engine);
        console.machine.set_counting(true);
        let (mut events, mut frames, mut counts) = (Vec::new(), Vec::new(), BTreeMap::new());
        while frames.last().is_none_or(|frame: &Frame| frame.end.is_none()) {
            frames.push(console.run_frame(&mut |event, address| events.push((event, address))));
        }
        console.machine.drain_counts(|offset, tally| assert_eq!(counts.insert(offset, tally), None));
        ((events, frames, counts, console.snapshot()), console)
    });
    assert!(interpreted.0 == compiled.0);
    let ((_, frames, ..), console) = compiled;
    assert_eq!(frames.last().unwrap().end, Some(End::Halt));
    (frames.iter().map(|frame| frame.cycles).sum(), console)
}

#[test]
fn recursion_may_be_deeper_than_the_host_allows() {
    let mut program = Program::default();
    let function = CARTRIDGE_BASE + 5;
    program.set(R0, 1_000_000).with(Call, R0, function).plain(Hlt);
    program.increase(R0, -1).with(Jf, R0, function + 8).with(Call, R0, function).increase(R1, 1).plain(Ret);
    let (cycles, console) = run_to_halt(&program);
    assert_eq!((cycles, console.machine.cpu[R1]), (5_000_001, 999_999));
}

#[test]
fn a_short_function_may_change_its_return_address() {
    let mut program = Program::default();
    program.with(Call, R0, CARTRIDGE_BASE + 7).increase(R1, 1).increase(R1, 2).plain(Hlt);
    program.set(R0, CARTRIDGE_BASE + 4).store(Reg::SP, 0, R0).plain(Ret);
    assert_eq!(run_to_halt(&program).1.machine.cpu[R1], 2);
}

#[test]
fn a_frame_may_end_inside_a_string_instruction() {
    let mut program = Program::default();
    program.set(R0, 7).store(R1, 0, R0);
    program.set(Reg::SR, 0).set(Reg::DR, 1).set(Reg::CR, 600_000).plain(Movs);
    program.set(Reg::SR, 0).set(Reg::DR, 300_000).set(Reg::CR, 400_000).plain(Cmps).plain(Hlt);
    let (cycles, console) = run_to_halt(&program);
    assert_eq!(console.machine.words_from(599_999)[..3], [7, 7, 0]);
    assert_eq!((cycles, console.machine.cpu[R0] as i32), (9 + 600_000 + 300_002, -7));
}

#[test]
fn code_runs_from_ram_and_may_change_there() {
    let mut program = Program::default();
    let function = CARTRIDGE_BASE + 2;
    program.jump(function + 3).increase(R1, 5).plain(Ret);
    program.set(Reg::SR, function).set(Reg::DR, 100).set(Reg::CR, 3).plain(Movs).with(Call, R0, 100);
    program.set(R0, 30).store(Reg::DR, -2i32 as u32, R0).with(Call, R0, 100).plain(Hlt);
    assert_eq!(run_to_halt(&program).1.machine.cpu[R1], 35);
}

#[test]
fn a_read_sees_every_write_before_it() {
    let mut program = Program::default();
    let again = program.set(R0, 1000).here();
    program.output(Port::GPU_SELECTED_REGION, R0).increase(R0, -1).with(Jt, R0, again);
    program.input(R1, Port::GPU_SELECTED_REGION).input(R0, Port::TIM_CYCLE_COUNTER).plain(Hlt);
    let cpu = run_to_halt(&program).1.machine.cpu;
    assert_eq!((cpu[R1], cpu[R0]), (1, 65 + 3003));
}

#[test]
fn a_program_may_be_larger_than_a_unit() {
    let mut program = Program::default();
    for _ in 0..40_000 {
        let next = program.here() + 4;
        program.increase(R1, 1).with(Jt, R0, next);
    }
    assert_eq!(run_to_halt(program.plain(Hlt)).1.machine.cpu[R1], 40_000);
}

#[test]
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
fn code_is_generated_and_is_not_writable() {
    let (_, console) = run_to_halt(Program::default().increase(R1, 1).plain(Hlt));
    assert!(!console.machine.generated_code().is_empty());
    assert!(!std::fs::read_to_string("/proc/self/maps").unwrap().contains(" rwx"));
}

#[test]
fn a_stack_pointer_set_within_a_block_is_checked_at_both_ends() {
    use HardwareError::{StackOverflow, StackUnderflow};
    for (opcode, sp, end) in [
        (Pop, RAM_WORDS - 2, End::Halt),
        (Pop, RAM_WORDS - 1, End::Fault(StackUnderflow)),
        (Push, 1, End::Halt),
        (Push, 0, End::Fault(StackOverflow)),
    ] {
        for engine in ENGINES {
            let mut console = Program::default().set(Reg::SP, sp).on(opcode, R0).plain(Hlt).console(engine);
            assert_eq!(console.run_frame(&mut ()).end, Some(end));
        }
    }
}

/// Each way of writing R0 over the word on top of the stack, one push after the BIOS's hand-over.
fn overwrites() -> [fn(&mut Program) -> &mut Program; 5] {
    const TOP: u32 = 0x3F_FFEF;
    [
        |program| program.store(Reg::SP, 0, R0),
        |program| program.store(Reg::BP, -14i32 as u32, R0),
        |program| program.store(Reg::CR, TOP, R0),
        |program| program.mov(MovMode::StoreAbsolute, R0, R0, TOP),
        |program| program.set(Reg::DR, TOP).mov(MovMode::Register, Reg::SR, R0, 0).plain(Sets),
    ]
}

#[test]
fn a_saved_frame_pointer_may_be_overwritten() {
    for overwrite in overwrites() {
        let mut program = Program::default();
        overwrite(program.set(R0, RAM_WORDS).on(Push, Reg::BP)).on(Pop, Reg::BP).store(Reg::BP, 0, R0).plain(Hlt);
        let end = program.console(Engine::Jit).run_frame(&mut ()).end;
        assert_eq!(end, Some(End::Fault(HardwareError::MemoryWrite)));
    }
}

#[test]
fn a_stored_float_may_be_overwritten_or_left_behind() {
    let move_on: fn(&mut Program) -> &mut Program = |program| program.increase(Reg::SP, 1);
    let stay: fn(&mut Program) -> &mut Program = |program| program;
    for (between, expected) in overwrites().map(|overwrite| (overwrite, 2)).into_iter().chain([(move_on, 0), (stay, 7)])
    {
        let mut program = Program::default();
        program.set(R0, 2f32.to_bits()).set(R1, 7).on(Unary(UnOp::Cif), R1).increase(Reg::SP, -1).store(Reg::SP, 0, R1);
        between(&mut program).mov(MovMode::LoadOffset, R1, Reg::SP, 0).on(Unary(UnOp::Cfi), R1).plain(Hlt);
        assert_eq!(run_to_halt(&program).1.machine.cpu[R1], expected);
    }
}

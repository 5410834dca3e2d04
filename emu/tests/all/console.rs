//! Frames, records and replays, counts, snapshots and booting.

use v32_emu::devices::{Button, same_write};
use v32_emu::isa::Opcode::{Binary, Hlt, Jt, Wait};
use v32_emu::isa::{BIOS_BASE, BinOp, CARD_BASE, CARTRIDGE_BASE, HardwareError, Port};
use v32_emu::media::{Rom, RomKind};
use v32_emu::{BootError, Console, End, Engine, Event, Frame, Machine, ReplayStop, Setup, Tally};

use crate::media::{sound, texture};
use crate::programs::{ENGINES, Program, R0, R1};

/// Each frame: reads a button, selects the region of that number plus `offset`, and keeps it in RAM.
fn game(offset: i32) -> Program {
    let mut program = Program::default();
    program.input(R0, Port::INP_GAMEPAD_BUTTON_A).increase(R0, offset).output(Port::GPU_SELECTED_REGION, R0);
    program.store(R1, 0, R0).increase(R1, 1024).plain(Wait).jump(CARTRIDGE_BASE);
    program
}

fn record(program: &Program, engine: Engine) -> Vec<Event> {
    let (mut console, mut events) = (program.console(engine), Vec::new());
    for frame in 0..4 {
        console.hold(0, if frame >= 2 { Button::A.mask() } else { 0 });
        console.run_frame(&mut events);
    }
    events
}

#[test]
fn a_play_is_recorded_as_events() {
    let frame = |held: i32| {
        [
            Event::Read(Port::INP_GAMEPAD_BUTTON_A, held as u32),
            Event::Write(Port::GPU_SELECTED_REGION, held as u32),
            Event::Wait,
        ]
    };
    for engine in ENGINES {
        assert_eq!(record(&game(0), engine), [-3600, -3600, 1, 2].map(frame).concat());
    }
}

#[test]
fn a_record_replays_in_parts_of_any_size() {
    let events = record(&game(0), Engine::Interpreter);
    for (engine, size) in ENGINES.into_iter().flat_map(|engine| (1..=12).map(move |size| (engine, size))) {
        let mut machine = Machine::new(&game(0).cartridge().program, None, engine);
        let replays: Vec<_> = events.chunks(size).map(|part| machine.replay(part, 1000)).collect();
        assert!(replays.iter().all(|replay| replay.stop == ReplayStop::Matched));
        assert_eq!(replays.iter().map(|replay| replay.cycles).sum::<u64>(), 4 * 7 - 1);
    }
}

#[test]
fn a_replay_stops_at_the_first_write_that_the_device_can_tell_apart() {
    let events = record(&game(0), Engine::Interpreter);
    for engine in ENGINES {
        let replay = Machine::new(&game(1).cartridge().program, None, engine).replay(&events, 1000);
        assert_eq!(replay.stop, ReplayStop::Differs(Event::Write(Port::GPU_SELECTED_REGION, 2)));
        assert_eq!((replay.matched, replay.address), (7, CARTRIDGE_BASE + 3));
    }
}

#[test]
fn a_replay_notices_another_end_and_a_silent_loop() {
    for engine in ENGINES {
        let replay =
            |program: &Program| Machine::new(&program.cartridge().program, None, engine).replay(&[Event::Wait], 1000);
        assert_eq!(replay(Program::default().plain(Hlt)).stop, ReplayStop::Differs(Event::End(End::Halt)));
        let silent = replay(Program::default().jump(CARTRIDGE_BASE));
        assert_eq!((silent.stop, silent.cycles), (ReplayStop::OutOfFuel, 1000));
    }
}

#[test]
fn writes_are_the_same_if_clamped_alike_or_both_ignored() {
    assert!(same_write(Port::GPU_SELECTED_REGION, 0x2000_0010, 0x2000_0020));
    assert!(!same_write(Port::GPU_SELECTED_REGION, 4095, 4096));
    assert!(same_write(Port::GPU_DRAWING_POINT_X, 1640, 9999));
    assert!(!same_write(Port::GPU_DRAWING_POINT_X, 1639, 9999));
    assert!(same_write(Port::GPU_DRAWING_ANGLE, f32::NAN.to_bits(), f32::INFINITY.to_bits()));
    assert!(!same_write(Port::GPU_DRAWING_ANGLE, 0f32.to_bits(), (-0f32).to_bits()));
}

#[test]
fn the_card_is_written_with_an_event_and_missed_with_an_error() {
    let mut program = Program::default();
    program.set(R0, 9).store(R1, CARD_BASE | 0xC000_0001, R0).plain(Hlt);
    for engine in ENGINES {
        let setup = Setup { card: Some([4].into()), ..Setup::default() };
        let (mut console, mut events) = (Console::new(&program.cartridge(), &setup, engine), Vec::new());
        console.run_frame(&mut events);
        assert_eq!(events, [Event::CardWrite { address: CARD_BASE + 1, value: 9 }, Event::End(End::Halt)]);
        assert_eq!(console.machine.words_from(CARD_BASE)[..3], [4, 9, 0]);

        console.reset(&program.cartridge(), &Setup::default());
        let end = Some(End::Fault(HardwareError::MemoryWrite));
        assert_eq!(console.run_frame(&mut ()), Frame { cycles: 2, waited: false, end });
        assert_eq!(console.run_frame(&mut ()), Frame { cycles: 0, waited: false, end });
    }
}

#[test]
fn the_least_integer_over_minus_one_wraps() {
    for (op, result) in [(BinOp::Idiv, 0x8000_0000), (BinOp::Imod, 0)] {
        for engine in ENGINES {
            let mut console =
                Program::default().set(R0, 0x8000_0000).with(Binary(op), R0, u32::MAX).plain(Hlt).console(engine);
            assert_eq!(console.run_frame(&mut ()).end, Some(End::Halt));
            assert_eq!(console.machine.cpu[R0], result);
        }
    }
}

#[test]
fn counts_are_of_runs_and_jumps_since_the_last_drain() {
    let mut program = Program::default();
    program.set(R0, 5).increase(R0, -1).with(Jt, R0, CARTRIDGE_BASE + 2).plain(Wait).plain(Hlt);
    for engine in ENGINES {
        let mut console = program.console(engine);
        console.machine.set_counting(true);
        let mut frame = || {
            let mut counts = Vec::new();
            console.run_frame(&mut ());
            console.machine.drain_counts(|offset, Tally { runs, taken }| counts.push((offset, runs, taken)));
            counts.sort();
            counts
        };
        assert_eq!(frame(), [(0, 1, 0), (2, 5, 0), (4, 5, 4), (6, 1, 0)]);
        assert_eq!(frame(), [(7, 1, 0)]);
    }
}

#[test]
fn snapshots_restore_in_any_order_on_any_thread() {
    for engine in ENGINES {
        let mut console = game(0).console(engine);
        let snapshots = [(); 6].map(|()| {
            console.run_frame(&mut ());
            console.snapshot()
        });
        assert_eq!(snapshots[5].machine.page_ids().count(), 7, "six pages written, and the stack");
        let restore_each = move || {
            let mut console = game(0).console(engine);
            for frame in [4, 0, 2, 2, 1, 3, 0] {
                console.restore(&snapshots[frame]);
                let written = (0..8).filter(|page| console.machine.read(1024 * page) != Some(0)).count();
                assert_eq!(written, frame + 1);
                console.run_frame(&mut ());
                assert!(console.snapshot() == snapshots[frame + 1]);
                console.run_frame(&mut ());
            }
        };
        std::thread::spawn(restore_each).join().unwrap();
    }
}

#[test]
fn a_reset_console_is_like_a_new_one() {
    for engine in ENGINES {
        let mut console = game(0).console(engine);
        console.run_frame(&mut ());
        console.reset(&game(7).cartridge(), &Setup::default());
        let mut new = game(7).console(engine);
        assert_eq!(console.run_frame(&mut ()), new.run_frame(&mut ()));
        assert!(console.snapshot() == new.snapshot());
    }
}

#[test]
fn a_bios_boots_up_to_the_cartridge() {
    let boot = |kind, program: &Program| {
        let words = [&[0; 4], &program.0[..]].concat();
        let rom = Rom::parse(Rom::pack(kind, &words, &[&texture(1, &[[0; 4]])], &[&sound(3)])).unwrap();
        Console::boot(&rom, &game(0).cartridge(), &Setup::default(), Engine::default())
    };
    let mut console = boot(RomKind::Bios, Program::default().plain(Wait).set(R0, 1).jump(CARTRIDGE_BASE)).unwrap();
    let ports = [Port::TIM_FRAME_COUNTER, Port::TIM_CYCLE_COUNTER, Port::SPU_SOUND_LENGTH];
    assert_eq!(ports.map(|port| console.devices.read(port).unwrap()), [2, 2, 3]);
    assert_eq!(console.run_frame(&mut ()), Frame { cycles: 6, waited: true, end: None });

    assert_eq!(boot(RomKind::Cartridge, &game(0)).err(), Some(BootError::NotBios));
    assert_eq!(boot(RomKind::Bios, Program::default().plain(Hlt)).err(), Some(BootError::Ended(End::Halt)));
    assert_eq!(boot(RomKind::Bios, Program::default().plain(Wait).jump(BIOS_BASE + 4)).err(), Some(BootError::TooSlow));
}

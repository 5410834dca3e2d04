//! Plays one program on the console, and replays two others against what it did.

use v32_emu::devices::Button;
use v32_emu::isa::{BinOp, CARTRIDGE_BASE, InstructionWord, Opcode, Port};
use v32_emu::media::{Assets, Cartridge};
use v32_emu::{Console, Engine, Event, Machine, ReplayStop, Setup};

/// A game whose clear colour comes from how long A has been held. Real ones come from `media::Rom::parse`.
fn game(op: BinOp, operand: u32) -> Cartridge {
    let word = InstructionWord::new;
    let words = [
        word(Opcode::In).with_port(Port::INP_GAMEPAD_BUTTON_A).0,
        word(Opcode::Binary(op)).with_immediate(true).0,
        operand,
        word(Opcode::Out).with_port(Port::GPU_CLEAR_COLOR).0,
        word(Opcode::Wait).0,
        word(Opcode::Jmp).with_immediate(true).0,
        CARTRIDGE_BASE,
    ];
    Cartridge::new(words, Assets::default())
}

fn record(cartridge: &Cartridge) -> Vec<Event> {
    let mut console = Console::new(cartridge, &Setup::default(), Engine::default());
    let mut events = Vec::new();
    console.hold(0, Button::A.mask());
    for _ in 0..60 {
        console.run_frame(&mut events);
    }
    events
}

fn verdict(cartridge: &Cartridge, events: &[Event]) -> String {
    let replay = Machine::new(&cartridge.program, None, Engine::default()).replay(events, 1_000_000);
    match replay.stop {
        ReplayStop::Matched => format!("the same {} events", replay.matched),
        ReplayStop::Differs(event) => format!("{event}, instead of: {}", events[replay.matched]),
        ReplayStop::OutOfFuel => "no more events".to_owned(),
    }
}

fn verdicts() -> [String; 2] {
    let events = record(&game(BinOp::Imul, 4));
    [2, 3].map(|shift| verdict(&game(BinOp::Shl, shift), &events))
}

fn main() {
    let [by_two, by_three] = verdicts();
    println!("A shift by 2 for a product with 4: {by_two}");
    println!("A shift by 3: {by_three}");
}

#[test]
fn only_the_right_shift_replays() {
    let differs = "write 0xFFFF8F80 to GPU_ClearColor, instead of: write 0xFFFFC7C0 to GPU_ClearColor";
    assert_eq!(verdicts(), ["the same 180 events", differs]);
}

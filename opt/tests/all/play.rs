//! Runs a small program on the emulator.

use v32_emu::media::{Assets, Cartridge};
use v32_emu::{Console, Engine, Event, Setup};
use v32_opt::asm::{self, Program};
use v32_opt::{Profile, Tally};

/// More than any test program that ends needs.
const FRAMES: usize = 8;

/// The events of `program`, and the cycles that it took.
pub fn play(program: &Program) -> (Vec<Event>, u32) {
    let cartridge = Cartridge::new(asm::assemble(program), Assets::stand_ins());
    let mut console = Console::new(&cartridge, &Setup::default(), Engine::Interpreter);
    let mut events = Vec::new();
    let cycles = (0..FRAMES).map(|_| console.run_frame(&mut events).cycles).sum();
    (events, cycles)
}

/// How often each instruction of `program` ran.
pub fn profile(program: &Program) -> Profile {
    let cartridge = Cartridge::new(asm::assemble(program), Assets::stand_ins());
    let mut console = Console::new(&cartridge, &Setup::default(), Engine::Interpreter);
    console.machine.set_counting(true);
    (0..FRAMES).for_each(|_| _ = console.run_frame(&mut ()));
    let mut profile = Profile::default();
    console
        .machine
        .drain_counts(|offset, ran| _ = profile.tallies.insert(offset, Tally { runs: ran.runs, taken: ran.taken }));
    profile
}

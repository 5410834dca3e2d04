//! A cartridge with all else that it takes to play it.

use std::sync::Arc;

use v32_emu::devices::{Clock, Gpu};
use v32_emu::media::{Assets, Cartridge, Rom};
use v32_emu::screen::Screen;
use v32_emu::{BootError, Console, Engine, Event, Frame, Observer, Setup, Snapshot};

use crate::play::{Conditions, Pads, Play, Start};

/// Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Game {
    pub cartridge: Cartridge,
    pub engine: Engine,
    bios: Option<Arc<Rom>>,
}

impl Game {
    pub fn new(cartridge: Cartridge, engine: Engine) -> Game {
        Game { cartridge, engine, bios: None }
    }

    /// A program with stand-ins for its assets.
    pub fn of_words(words: impl Into<Arc<[u32]>>) -> Game {
        Game::new(Cartridge::new(words, Assets::stand_ins()), Engine::default())
    }

    /// The same game, started by a real BIOS.
    pub fn with_bios(self, bios: Rom) -> Result<Game, BootError> {
        Console::boot(&bios, &self.cartridge, &setup(&Conditions::default()), Engine::Interpreter)?;
        Ok(Game { bios: Some(bios.into()), ..self })
    }

    /// The same assets with another program.
    pub fn with_program(&self, words: impl Into<Arc<[u32]>>) -> Game {
        Game { cartridge: Cartridge::new(words, self.cartridge.assets.clone()), ..self.clone() }
    }

    pub fn bios(&self) -> Option<&Rom> {
        self.bios.as_deref()
    }

    /// A console for [`Game::begin`]. One can be used for any number of plays, and keeps its generated code.
    pub fn console(&self) -> Console {
        Console::new(&self.cartridge, &Setup::default(), self.engine)
    }

    /// A console that counts the runs of each instruction.
    pub fn counting_console(&self) -> Console {
        let mut console = self.console();
        console.machine.set_counting(true);
        console
    }

    /// Brings `console` to the cartridge's first instruction. If the BIOS will not go that far under these
    /// conditions, the cartridge starts as it does without one.
    pub fn power_on(&self, console: &mut Console, conditions: &Conditions) {
        let setup = setup(conditions);
        match self.bios.as_ref().map(|bios| Console::boot(bios, &self.cartridge, &setup, Engine::Interpreter)) {
            Some(Ok(mut booted)) => console.restore(&booted.snapshot()),
            _ => console.reset(&self.cartridge, &setup),
        }
    }

    /// Brings `console` to the start of `play`: power-on, or `earlier`, the end of the play that it follows.
    pub fn begin(&self, console: &mut Console, play: &Play, earlier: Option<&Snapshot>) {
        match &play.start {
            Start::PowerOn(conditions) => self.power_on(console, conditions),
            Start::After(_) => console.restore(earlier.expect("a play that follows another is given its end")),
        }
    }
}

/// An observer that keeps the events, or the picture, or both.
pub struct Watcher {
    pub events: Option<Vec<Event>>,
    pub screen: Option<Screen>,
    /// Of the instruction that made the latest event.
    pub last_address: u32,
}

impl Observer for Watcher {
    #[inline]
    fn event(&mut self, event: Event, address: u32) {
        self.last_address = address;
        self.events.iter_mut().for_each(|events| events.push(event));
    }

    fn draw(&mut self, gpu: &Gpu) {
        self.screen.iter_mut().for_each(|screen| screen.draw(gpu));
    }
}

/// Runs one frame with `pads` held.
pub fn run_frame(console: &mut Console, pads: Pads, observer: &mut impl Observer) -> Frame {
    for (pad, held) in pads.into_iter().enumerate() {
        console.hold(pad, held.0);
    }
    console.run_frame(observer)
}

fn setup(&Conditions { year, day, second, rng, card, pads }: &Conditions) -> Setup {
    let clock = Clock { date: u32::from(year) << 16 | u32::from(day), time: second };
    Setup { clock, rng, gamepads: pads.into(), card: card.then(Arc::default) }
}

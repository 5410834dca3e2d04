//! A machine with the real devices, run frame by frame.

use std::sync::Arc;

use crate::devices::{Clock, Devices, Gamepads, Gpu};
use crate::event::{End, Event};
use crate::isa::{CARTRIDGE_BASE, CYCLES_PER_FRAME, Port};
use crate::machine::{Engine, Machine, MachineSnapshot, Ports, Shortcut, Site};
use crate::media::{Cartridge, Rom, RomKind};

/// How long a BIOS may take to start the cartridge: 20 seconds, where the standard one takes 4.
const MAX_BOOT_FRAMES: u32 = 1200;

/// What a player chooses before switching on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub clock: Clock,
    /// Written to the RNG when the cartridge starts. A real console has 1.
    pub rng: u32,
    /// How many gamepads are connected.
    pub gamepads: usize,
    /// The start of the memory card, whose other words are zero.
    pub card: Option<Arc<[u32]>>,
}

impl Default for Setup {
    fn default() -> Setup {
        Setup { clock: Clock::default(), rng: 1, gamepads: 1, card: None }
    }
}

/// Watches a frame. `()` ignores everything, a `Vec<Event>` records, and a closure is `event`.
pub trait Observer {
    /// `address` is that of the instruction.
    fn event(&mut self, event: Event, address: u32);

    /// The GPU has carried out `Gpu::last_draw`.
    fn draw(&mut self, _gpu: &Gpu) {}
}

impl Observer for () {
    #[inline(always)]
    fn event(&mut self, _: Event, _: u32) {}
}

impl Observer for Vec<Event> {
    #[inline(always)]
    fn event(&mut self, event: Event, _: u32) {
        self.push(event);
    }
}

impl<F: FnMut(Event, u32)> Observer for F {
    #[inline(always)]
    fn event(&mut self, event: Event, address: u32) {
        self(event, address);
    }
}

/// What happened in a frame. If the program neither waited nor ended, it overran the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The cycles that the program ran; those idle after WAIT are not among them.
    pub cycles: u32,
    pub waited: bool,
    pub end: Option<End>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BootError {
    #[error("this is a cartridge, not a BIOS")]
    NotBios,
    #[error("the BIOS ended with {0} before it started the cartridge")]
    Ended(End),
    #[error("the BIOS did not start the cartridge within {MAX_BOOT_FRAMES} frames")]
    TooSlow,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    /// The BIOS has used the start of this frame.
    HandedOver,
    BetweenFrames,
    Ended(End),
}

/// All of a console's state but its program. Cloning is cheap, and any thread can restore it.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub machine: MachineSnapshot,
    devices: Devices,
    phase: Phase,
}

pub struct Console {
    pub machine: Machine,
    pub devices: Devices,
    phase: Phase,
}

impl Console {
    /// A console about to run the cartridge's first instruction, as the standard BIOS leaves it.
    pub fn new(cartridge: &Cartridge, setup: &Setup, engine: Engine) -> Console {
        let machine = Machine::new(&cartridge.program, setup.card.as_deref(), engine);
        Console { machine, devices: handed_over(cartridge, setup), phase: Phase::HandedOver }
    }

    /// Like `new`, but keeps the host's memory, and the generated code if the program is the same.
    pub fn reset(&mut self, cartridge: &Cartridge, setup: &Setup) {
        self.machine.reset(&cartridge.program, setup.card.as_deref());
        self.devices = handed_over(cartridge, setup);
        self.phase = Phase::HandedOver;
    }

    /// Like `new`, but runs a real BIOS up to the cartridge's first instruction.
    pub fn boot(bios: &Rom, cartridge: &Cartridge, setup: &Setup, engine: Engine) -> Result<Console, BootError> {
        if bios.kind() != RomKind::Bios {
            return Err(BootError::NotBios);
        }
        let mut machine = Machine::new(&cartridge.program, None, engine);
        machine.power_on(bios.program().into(), setup.card.as_deref());
        let mut devices =
            Devices::power_on(cartridge, setup.clock, setup.card.is_some(), bios.assets().sound_lengths[0]);
        connect_gamepads(&mut devices, setup);
        let mut console = Console { machine, devices, phase: Phase::HandedOver };
        for _ in 0..MAX_BOOT_FRAMES {
            console.devices.begin_frame();
            while console.devices.cycle_counter < CYCLES_PER_FRAME {
                if console.machine.cpu.ip == CARTRIDGE_BASE {
                    console.devices.write(Port::RNG_CURRENT_VALUE, setup.rng);
                    return Ok(console);
                }
                match console.run(1, &mut ()) {
                    Frame { end: Some(end), .. } => return Err(BootError::Ended(end)),
                    Frame { waited: true, .. } => break,
                    _ => {}
                }
            }
        }
        Err(BootError::TooSlow)
    }

    /// Holds the buttons of `mask`, as `Button::mask` numbers them, from the next frame that begins.
    pub fn hold(&mut self, pad: usize, mask: u16) {
        self.devices.gamepads.hold(pad, mask);
    }

    /// Runs a frame. The first is the rest of the one in which the BIOS started the cartridge. Once the program
    /// has ended nothing runs any more, not even the BIOS's error screen.
    pub fn run_frame(&mut self, observer: &mut impl Observer) -> Frame {
        match self.phase {
            Phase::HandedOver => {}
            Phase::BetweenFrames => self.devices.begin_frame(),
            Phase::Ended(end) => return Frame { cycles: 0, waited: false, end: Some(end) },
        }
        let frame = self.run(CYCLES_PER_FRAME - self.devices.cycle_counter, observer);
        self.phase = frame.end.map_or(Phase::BetweenFrames, Phase::Ended);
        frame
    }

    fn run(&mut self, fuel: u32, observer: &mut impl Observer) -> Frame {
        let first_cycle = self.devices.cycle_counter;
        let run = self.machine.run(&mut DevicePorts { devices: &mut self.devices, observer, first_cycle }, fuel.into());
        self.devices.cycle_counter = first_cycle + run.cycles as u32;
        let event = run.stop.and_then(Event::of_stop);
        if let Some(event) = event {
            observer.event(event, run.address);
        }
        let end = if let Some(Event::End(end)) = event { Some(end) } else { None };
        Frame { cycles: run.cycles as u32, waited: event == Some(Event::Wait), end }
    }

    /// Costs in proportion to the pages of memory touched.
    pub fn snapshot(&mut self) -> Snapshot {
        Snapshot { machine: self.machine.snapshot(), devices: self.devices.clone(), phase: self.phase }
    }

    /// Takes a snapshot of any console with the same cartridge. The generated code and the counts stay.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.machine.restore(&snapshot.machine);
        self.devices = snapshot.devices.clone();
        self.phase = snapshot.phase;
    }
}

fn connect_gamepads(devices: &mut Devices, setup: &Setup) {
    (0..setup.gamepads.min(Gamepads::COUNT)).for_each(|pad| devices.gamepads.connect(pad));
}

fn handed_over(cartridge: &Cartridge, setup: &Setup) -> Devices {
    let mut devices = Devices::handed_over(cartridge, setup.clock, setup.card.is_some());
    connect_gamepads(&mut devices, setup);
    devices.gamepads.begin_frame();
    devices.write(Port::RNG_CURRENT_VALUE, setup.rng);
    devices
}

struct DevicePorts<'a, O> {
    devices: &'a mut Devices,
    observer: &'a mut O,
    /// The cycle counter when the run began.
    first_cycle: u32,
}

impl<O: Observer> Ports for DevicePorts<'_, O> {
    #[inline(always)]
    fn read(&mut self, port: Port, site: Site) -> Option<u32> {
        self.devices.cycle_counter = self.first_cycle + site.cycle as u32;
        let value = self.devices.read(port)?;
        self.observer.event(Event::Read(port, value), site.address);
        Some(value)
    }

    #[inline(always)]
    fn write(&mut self, port: Port, value: u32, site: Site) -> bool {
        self.observer.event(Event::Write(port, value), site.address);
        if self.devices.write(port, value) {
            self.observer.draw(&self.devices.gpu);
        }
        true
    }

    fn write_card(&mut self, address: u32, value: u32, site: Site) -> bool {
        self.observer.event(Event::CardWrite { address, value }, site.address);
        true
    }

    fn shortcut(&self) -> Shortcut<'_> {
        Shortcut::LateWrites
    }
}

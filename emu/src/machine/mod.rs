//! The processor with its memory, apart from the devices: whoever runs it answers its ports.

mod counts;
mod interpreter;
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), path = "no_jit.rs")]
mod jit;
mod memory;
mod pages;
mod replay;

use std::sync::Arc;

pub use counts::Tally;
pub use replay::{Replay, ReplayStop};

use crate::cpu::{Cpu, Stop};
use crate::event::Event;
use crate::handover;
use crate::isa::{CARD_BASE, CARD_WORDS, Port};
use counts::Counts;
use jit::Jit;
use memory::{Map, Memory};
use pages::{Image, Pages};

/// What runs the instructions. Both give the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// Native code, on the hosts that have a back end; elsewhere the interpreter.
    #[default]
    Jit,
    Interpreter,
}

/// Where and when an instruction runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub address: u32,
    /// The cycles of this call to `Machine::run`, this instruction included.
    pub cycle: u64,
}

/// The world outside a machine. Ports are canonical, and can be accessed in the direction asked.
///
/// A method declines with `None` or `false`, which stops the run before the instruction. Declining must be
/// repeatable, since the same access may be offered again at once. A panic under the JIT aborts the process.
pub trait Ports {
    fn read(&mut self, port: Port, site: Site) -> Option<u32>;

    fn write(&mut self, port: Port, value: u32, site: Site) -> bool;

    /// Comes before the machine writes its own copy of the card.
    fn write_card(&mut self, address: u32, value: u32, site: Site) -> bool;

    /// Changing the kind of shortcut from one run to the next makes the JIT start afresh.
    fn shortcut(&self) -> Shortcut<'_> {
        Shortcut::None
    }

    /// The machine has made the first `count` events of `Shortcut::Expected` by itself.
    fn skip_expected(&mut self, _count: usize) {}
}

/// A promise that lets the JIT spare itself a call at each port access.
#[derive(Clone, Copy, Debug)]
pub enum Shortcut<'a> {
    None,
    /// No port write is ever declined. Writes may then arrive late: in order, and before any other access.
    LateWrites,
    /// These port accesses would be accepted next, and the reads would give these values.
    Expected(&'a [Event]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub cycles: u64,
    /// `None` if the fuel ran out.
    pub stop: Option<Stop>,
    /// The address of the instruction that stopped the run, or else of the next one.
    pub address: u32,
}

/// All of a machine's state but its program. Cloning is cheap, and any thread can restore it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MachineSnapshot {
    cpu: Cpu,
    image: Image,
    bios: Arc<[u32]>,
    has_card: bool,
    unmatched_stop: Option<(Event, u32)>,
}

impl MachineSnapshot {
    pub const PAGE_BYTES: usize = 4 * pages::PAGE_WORDS;

    /// A number for each of its pages of memory. Snapshots that share a page have the same number for it.
    pub fn page_ids(&self) -> impl Iterator<Item = usize> {
        self.image.page_ids()
    }
}

pub struct Machine {
    pub cpu: Cpu,
    memory: Memory,
    jit: Option<Jit>,
    counts: Option<Counts>,
    /// A WAIT or an end, with its address, that a replay has run but not yet found in the record.
    unmatched_stop: Option<(Event, u32)>,
}

impl Machine {
    /// A machine about to run the first word of `program`, as the standard BIOS leaves it. `card` is the start of
    /// the memory card, whose other words are zero.
    pub fn new(program: &Arc<[u32]>, card: Option<&[u32]>, engine: Engine) -> Machine {
        let map = Map { bios: Arc::default(), program: program.clone(), has_card: false };
        let memory = Memory { pages: Pages::new(), map };
        let jit = if engine == Engine::Jit { Jit::new(program.len(), false) } else { None };
        let mut machine = Machine { cpu: Cpu::default(), memory, jit, counts: None, unmatched_stop: None };
        machine.reset(program, card);
        machine
    }

    /// Like `new`, but keeps the host's memory, and the generated code if the program is the same.
    pub fn reset(&mut self, program: &Arc<[u32]>, card: Option<&[u32]>) {
        if !Arc::ptr_eq(&self.memory.map.program, program) && self.memory.map.program != *program {
            self.memory.map.program = program.clone();
            self.forget_program(self.counts.is_some());
        }
        self.power_on(std::iter::repeat_n(0, handover::BIOS_WORDS).collect(), card);
        self.cpu = handover::cpu();
        for (address, word) in (handover::STACK_START..).zip(handover::STACK) {
            self.write(address, word);
        }
    }

    /// Clears RAM, and makes the processor start in `bios`.
    pub fn power_on(&mut self, bios: Arc<[u32]>, card: Option<&[u32]>) {
        let (cpu, has_card) = (Cpu::power_on(), card.is_some());
        self.restore(&MachineSnapshot { cpu, image: Image::default(), bios, has_card, unmatched_stop: None });
        for (address, &word) in (CARD_BASE..CARD_BASE + CARD_WORDS).zip(card.unwrap_or_default()) {
            self.write(address, word);
        }
    }

    pub fn program(&self) -> &Arc<[u32]> {
        &self.memory.map.program
    }

    /// The word at an address, if it can be read.
    pub fn read(&self, address: u32) -> Option<u32> {
        self.words_from(address).first().copied()
    }

    /// The words from `address` to the end of its device: none if it cannot be read.
    pub fn words_from(&self, address: u32) -> &[u32] {
        self.memory.map.words_from(self.memory.pages.storage(), address)
    }

    /// Writes RAM or the card without an event, and tells whether the address can be written.
    pub fn write(&mut self, address: u32, value: u32) -> bool {
        self.memory
            .map
            .writable_index(address)
            .map(|index| self.memory.pages.storage_mut().write(index, value))
            .is_some()
    }

    /// Runs until the processor stops or has used `fuel` cycles. It can go on after a WAIT or a declined access.
    pub fn run(&mut self, ports: &mut impl Ports, fuel: u64) -> Run {
        let Machine { cpu, memory, counts, .. } = self;
        match &mut self.jit {
            Some(jit) => jit.run(cpu, memory, counts.as_mut(), ports, fuel),
            None => interpreter::run(cpu, memory, counts.as_mut(), ports, 0, fuel),
        }
    }

    /// The machine code that the JIT has made so far, for a disassembler. It holds no data.
    pub fn generated_code(&self) -> Vec<u8> {
        self.jit.as_ref().map(Jit::code).unwrap_or_default()
    }

    /// Starts or stops counting the runs of each instruction of the cartridge, from zero.
    pub fn set_counting(&mut self, counting: bool) {
        if counting == self.counts.is_some() {
            self.drain_counts(|_, _| {});
        } else {
            self.forget_program(counting);
        }
    }

    /// Drops the counts and the generated code.
    fn forget_program(&mut self, counting: bool) {
        let words = self.memory.map.program.len();
        self.counts = counting.then(|| Counts::new(words));
        self.jit = self.jit.take().and_then(|_| Jit::new(words, counting));
    }

    /// Gives `visit` the offset in the program and the tally of each instruction that has run since the last call,
    /// once each and in no fixed order. The cost is in proportion to their number.
    pub fn drain_counts(&mut self, visit: impl FnMut(u32, Tally)) {
        if let Some(counts) = &mut self.counts {
            if let Some(jit) = &mut self.jit {
                jit.drain_counters(counts);
            }
            counts.drain(visit);
        }
    }

    /// Copies only the pages written since the last snapshot or restore.
    pub fn snapshot(&mut self) -> MachineSnapshot {
        let Machine { cpu, ref mut memory, unmatched_stop, .. } = *self;
        let (image, bios) = (memory.pages.save(), memory.map.bios.clone());
        MachineSnapshot { cpu, image, bios, has_card: memory.map.has_card, unmatched_stop }
    }

    /// Copies only the pages that differ. The program, the generated code and the counts stay.
    pub fn restore(&mut self, snapshot: &MachineSnapshot) {
        self.cpu = snapshot.cpu;
        self.memory.pages.load(&snapshot.image);
        self.memory.map.bios = snapshot.bios.clone();
        self.memory.map.has_card = snapshot.has_card;
        self.unmatched_stop = snapshot.unmatched_stop;
    }
}

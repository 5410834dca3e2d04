//! Runs the cartridge's program as native code.
//!
//! The program is read-only, so a translation never goes stale. When control reaches an address without code,
//! everything that can be reached from there by jumps with immediates becomes a unit: `flow` and `trace` find blocks,
//! `lower` turns them into `op`s, and a back end encodes those. A unit is written once, then made executable and
//! never writable again. Its blocks jump straight to each other, and a guest call is a host call.
//!
//! Generated code takes only the usual path of an instruction. For all else (an error, the card, a NaN, the last
//! cycles of the fuel, code outside the cartridge) it leaves with the state just before the instruction, and the
//! interpreter steps until it meets the start of a block. That is what keeps the two engines exactly alike. The
//! last instruction of a run is always interpreted, which restores IR.

mod assembler;
#[cfg_attr(target_arch = "x86_64", path = "x64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
mod backend;
mod counters;
mod flow;
mod lower;
mod op;
mod runtime;
mod stack;
mod trace;

use dynasmrt::mmap::{ExecutableBuffer, MutableBuffer};

pub use runtime::Context;

use super::counts::Counts;
use super::memory::Memory;
use super::pages::Storage;
use super::{Ports, Run, Shortcut, interpreter};
use crate::cpu::Cpu;
use crate::event::Event;
use crate::isa::{CARTRIDGE_BASE, RAM_WORDS};
use backend::Backend;
use counters::{Counters, Span};
use op::Label;
use runtime::{Enter, Environment, MISS, QUEUE_BYTES};
use stack::TOP_WORDS;

/// In `Tables::entries`: an offset that no unit has, and one that lies inside a block.
const UNKNOWN: usize = 0;
const INSIDE_BLOCK: usize = 1;
/// The cycles to interpret at a time outside the cartridge.
const STEPS_OUTSIDE: u64 = 64;

/// A place where generated code hands over to the interpreter.
#[derive(Clone, Copy, Debug)]
struct Exit {
    /// What the block has run.
    ran: Span,
    /// The offset of the next instruction.
    offset: u32,
    /// The cycles that the block has paid for and not run.
    refund: u32,
    /// The last immediate in `ran`.
    imm: Option<u32>,
}

/// How generated code accesses ports: the kind of `Shortcut` that it was made for.
#[derive(Clone, Copy, PartialEq)]
enum PortMode {
    Call,
    Queue,
    Compare,
}

struct Tables {
    ports: PortMode,
    /// For each offset in the program, the host address of the block that starts there.
    entries: Vec<usize>,
    exits: Vec<Exit>,
    counters: Option<Counters>,
}

impl Tables {
    fn entry(&self, offset: u32) -> Option<usize> {
        self.entries.get(offset as usize).copied().filter(|&code| code > INSIDE_BLOCK)
    }
}

/// The generated code of one program.
pub struct Jit {
    /// Each starts with an `Enter` function.
    units: Vec<ExecutableBuffer>,
    tables: Tables,
}

impl Jit {
    /// `None` if the host lacks instructions that the back end uses.
    pub fn new(program_words: usize, counting: bool) -> Option<Jit> {
        Backend::is_supported().then(|| Jit::empty(program_words, counting, PortMode::Queue))
    }

    fn empty(program_words: usize, counting: bool, ports: PortMode) -> Jit {
        let (entries, counters) = (vec![UNKNOWN; program_words], counting.then(Counters::default));
        Jit { units: Vec::new(), tables: Tables { ports, entries, exits: Vec::new(), counters } }
    }

    pub fn code(&self) -> Vec<u8> {
        self.units.iter().flat_map(|unit| unit.iter().copied()).collect()
    }

    pub fn drain_counters(&mut self, counts: &mut Counts) {
        if let Some(counters) = &mut self.tables.counters {
            counters.drain(counts);
        }
    }

    /// `memory` holds the program that this was made for.
    pub fn run<P: Ports>(
        &mut self,
        cpu: &mut Cpu,
        memory: &mut Memory,
        mut counts: Option<&mut Counts>,
        ports: &mut P,
        fuel: u64,
    ) -> Run {
        let mode = match ports.shortcut() {
            Shortcut::None => PortMode::Call,
            Shortcut::LateWrites => PortMode::Queue,
            Shortcut::Expected(_) => PortMode::Compare,
        };
        if mode != self.tables.ports {
            counts.iter_mut().for_each(|counts| self.drain_counters(counts));
            *self = Jit::empty(memory.map.program.len(), counts.is_some(), mode);
        }
        let mut cycles = 0;
        let mut missed = false;
        loop {
            let offset = cpu.ip.wrapping_sub(CARTRIDGE_BASE);
            let known = self.tables.entries.get(offset as usize).copied();
            if known == Some(UNKNOWN) || known == Some(INSIDE_BLOCK) && missed {
                self.translate(&memory.map.program, offset);
            }
            missed = false;
            if let Some(code) = self.tables.entry(offset) {
                let (program, storage) = (&memory.map.program[..], memory.pages.storage_mut());
                let last_cycle = fuel.min(cycles + u64::from(u32::MAX));
                let mut environment = Environment { ports, counts: counts.as_deref_mut(), program, last_cycle };
                storage.context.cpu = *cpu;
                storage.context.fuel = last_cycle - cycles;
                let exit = self.enter(storage, &mut environment, code);
                *cpu = storage.context.cpu;
                missed = exit == MISS;
                if missed {
                    cycles = last_cycle - storage.context.fuel;
                    continue;
                }
                let exit = self.tables.exits[exit as usize];
                cycles = last_cycle - storage.context.fuel.wrapping_add(exit.refund.into());
                cpu.ip = CARTRIDGE_BASE + exit.offset;
                cpu.imm = exit.imm.unwrap_or(cpu.imm);
                if let (Some(counters), Some(counts)) = (&self.tables.counters, &mut counts) {
                    counters.tally(exit.ran, 1, counts);
                }
            }
            let until = fuel.min(cycles + if known.is_some() { 1 } else { STEPS_OUTSIDE });
            let run = interpreter::run(cpu, memory, counts.as_deref_mut(), ports, cycles, until);
            if run.stop.is_some() || run.cycles == fuel {
                return run;
            }
            cycles = run.cycles;
        }
    }

    fn enter<P: Ports>(&mut self, storage: &mut Storage, environment: &mut Environment<P>, code: usize) -> u32 {
        storage.mark((RAM_WORDS - TOP_WORDS) as usize, TOP_WORDS as usize);
        let context = &mut storage.context;
        assert_eq!(environment.program.len(), self.tables.entries.len());
        context.helpers = runtime::helpers::<P>();
        context.program = environment.program.as_ptr() as usize;
        context.program_words = environment.program.len();
        context.environment = &raw mut *environment as usize;
        context.entries = self.tables.entries.as_ptr() as usize;
        if let Some(counters) = &mut self.tables.counters {
            context.counters = counters.values.as_mut_ptr() as usize;
            context.listed = counters.list[counters.in_use..].as_mut_ptr() as usize;
        }
        let expected = if let Shortcut::Expected(events) = environment.ports.shortcut() { events } else { &[] };
        context.expected = expected.as_ptr() as usize;
        context.expected_end = expected.as_ptr_range().end as usize;
        context.queue_room = -(QUEUE_BYTES as isize);
        let (listed, first_expected) = (context.listed, context.expected);
        // SAFETY: a unit starts with an `Enter` function, and `code` is a block of a unit that is still mapped. The
        // context's addresses were set just above, from borrows that last across the call. Generated code checks
        // each guest address against the size of RAM or of the program, lists a counter only when it leaves zero,
        // and bounds its use of the queue and of the host's stack. Code that reads expected events never calls the
        // ports, so those stay where they are.
        let exit = unsafe { std::mem::transmute::<*const u8, Enter>(self.units[0].as_ptr())(storage, code) };
        if let Some(counters) = &mut self.tables.counters {
            counters.in_use += (storage.context.listed - listed) / size_of::<u32>();
        }
        environment.deliver(&mut storage.context);
        environment.ports.skip_expected((storage.context.expected - first_expected) / size_of::<Event>());
        exit
    }

    /// Makes a unit. If the host refuses executable memory, its instructions stay with the interpreter.
    fn translate(&mut self, program: &[u32], entry: u32) {
        let unit = flow::discover(program, entry, |offset| self.tables.entry(offset).is_some());
        let mut backend = Backend::new();
        lower::lower(program, &unit, &mut self.tables, |op| backend.emit(op));
        let starts: Vec<usize> = (0..unit.leaders.len() as u32).map(|block| backend.position(Label(block))).collect();
        for offset in unit.covered {
            self.tables.entries[offset as usize] = INSIDE_BLOCK;
        }
        let Ok(code) = make_executable(&backend.finish()) else { return };
        for (leader, start) in unit.leaders.into_iter().zip(starts) {
            self.tables.entries[leader as usize] = code.as_ptr() as usize + start;
        }
        self.units.push(code);
    }
}

fn make_executable(bytes: &[u8]) -> std::io::Result<ExecutableBuffer> {
    let mut buffer = MutableBuffer::new(bytes.len())?;
    buffer.set_len(bytes.len());
    buffer.copy_from_slice(bytes);
    dynasmrt::cache_control::synchronize_icache(&buffer);
    let code = buffer.make_exec()?;
    dynasmrt::cache_control::prepare_for_execution(&code);
    Ok(code)
}

//! Runs a machine one step at a time.
//!
//! The meaning of a step is `Cpu::execute`. It is compiled once for each form of instruction, with the form's bits
//! constant, and each copy calls the next one itself: the host predicts many jumps better than a single one.

use super::counts::Counts;
use super::memory::{Map, Memory};
use super::pages::Storage;
use super::{Ports, Run, Site};
use crate::cpu::{Bus, Cpu, Stop};
use crate::isa::{ADDRESS_MASK, CARTRIDGE_BASE, HardwareError, InstructionWord, Opcode, Port, RAM_WORDS};

/// The most steps in a chain of calls. Those are jumps once optimized; unoptimized, each takes 10 KB of stack.
const MAX_CHAIN: u64 = if cfg!(debug_assertions) { 16 } else { 256 };

struct Interpreter<'a> {
    storage: &'a mut Storage,
    program: &'a [u32],
    map: &'a Map,
    ports: &'a mut dyn Ports,
    counts: Option<&'a mut Counts>,
    /// The cycle at which the chain ends.
    last_cycle: u64,
    /// The last step of the chain.
    last_step: Site,
}

/// The bus during one step. In a chain it has only RAM and the program, which keeps the handlers small; an access
/// to anything else fails before the instruction has had an effect, and `Cpu::step` then runs it on the whole bus.
struct MachineBus<'a, 'b, const IN_CHAIN: bool> {
    machine: &'a mut Interpreter<'b>,
    site: Site,
}

impl<const IN_CHAIN: bool> Bus for MachineBus<'_, '_, IN_CHAIN> {
    #[inline(always)]
    fn fetch(&mut self, address: u32) -> Option<u32> {
        match self.machine.program.get(address.wrapping_sub(CARTRIDGE_BASE) as usize) {
            Some(&word) => Some(word),
            None if IN_CHAIN => None,
            None => self.machine.map.words_from(self.machine.storage, address).first().copied(),
        }
    }

    #[inline(always)]
    fn read(&mut self, address: u32) -> Option<u32> {
        if address < RAM_WORDS {
            return Some(self.machine.storage.words[address as usize]);
        }
        std::hint::cold_path();
        self.fetch(address)
    }

    #[inline(always)]
    fn write(&mut self, address: u32, value: u32) -> Result<(), Stop> {
        let index = match address {
            0..RAM_WORDS => address as usize,
            _ if IN_CHAIN => return Err(Stop::Declined),
            _ => self.machine.map.writable_index(address).ok_or(HardwareError::MemoryWrite)?,
        };
        if index >= RAM_WORDS as usize && !self.machine.ports.write_card(address & ADDRESS_MASK, value, self.site) {
            return Err(Stop::Declined);
        }
        self.machine.storage.write(index, value);
        Ok(())
    }

    #[inline(always)]
    fn input(&mut self, port: Port) -> Option<u32> {
        self.machine.ports.read(port, self.site)
    }

    #[inline(always)]
    fn output(&mut self, port: Port, value: u32) -> bool {
        self.machine.ports.write(port, value, self.site)
    }
}

/// Goes on with a run that has used `cycles`, until it has used `fuel` or the processor stops.
pub fn run(
    cpu: &mut Cpu,
    memory: &mut Memory,
    counts: Option<&mut Counts>,
    ports: &mut dyn Ports,
    mut cycles: u64,
    fuel: u64,
) -> Run {
    let (storage, map) = (memory.pages.storage_mut(), &memory.map);
    let handlers = if counts.is_some() { &Handlers::<true>::BY_FORM } else { &Handlers::<false>::BY_FORM };
    let last_step = Site { address: cpu.ip, cycle: cycles };
    let mut machine = Interpreter { storage, program: &map.program, map, ports, counts, last_cycle: 0, last_step };
    while cycles < fuel {
        let mut site = Site { address: cpu.ip, cycle: cycles + 1 };
        let mut result = Err(Stop::Declined);
        if let Some(&word) = machine.program.get(cpu.ip.wrapping_sub(CARTRIDGE_BASE) as usize) {
            machine.last_cycle = fuel.min(cycles + MAX_CHAIN);
            result = handlers[form(word)](cpu, &mut machine, word, site.address, site.cycle);
            site = machine.last_step;
            if result == Err(HardwareError::MemoryRead.into()) {
                result = Err(Stop::Declined);
            }
            result.unwrap_or_else(|stop| cpu.stop(stop, site.address));
        }
        if result == Err(Stop::Declined) {
            result = cpu.step(&mut MachineBus::<false> { machine: &mut machine, site });
            if result.is_ok() {
                machine.count(site.address, has_jumped(cpu, InstructionWord(cpu.ir)));
            }
        }
        match result {
            Ok(()) => cycles = site.cycle,
            Err(Stop::Declined) => return Run { cycles: site.cycle - 1, stop: result.err(), address: site.address },
            Err(stop) => {
                machine.count(site.address, false);
                return Run { cycles: site.cycle, stop: Some(stop), address: site.address };
            }
        }
    }
    Run { cycles, stop: None, address: cpu.ip }
}

impl Interpreter<'_> {
    #[inline(always)]
    fn count(&mut self, address: u32, taken: bool) {
        if let Some(counts) = &mut self.counts {
            counts.add((address & ADDRESS_MASK).wrapping_sub(CARTRIDGE_BASE), 1, taken);
        }
    }
}

/// Whether `word`, which has just run, is a JT or JF that jumped. Neither changes a register.
#[inline(always)]
fn has_jumped(cpu: &Cpu, word: InstructionWord) -> bool {
    word.opcode() == if cpu[word.a()] != 0 { Opcode::Jt } else { Opcode::Jf }
}

/// Runs the instruction `word` at an address and a cycle, and then those that follow it in the cartridge.
type Handler = fn(&mut Cpu, &mut Interpreter, u32, u32, u64) -> Result<(), Stop>;

/// The opcode, the immediate bit and the MOV mode, as an index.
#[inline(always)]
fn form(word: u32) -> usize {
    (word >> 25 << 3 | word >> 14 & 7) as usize
}

struct Handlers<const COUNTING: bool>;

impl<const COUNTING: bool> Handlers<COUNTING> {
    const BY_FORM: [Handler; 1024] = {
        let mut table = [Self::handle::<0, 0> as Handler; 1024];
        macro_rules! fill {
            ($($opcode:literal)*) => {$(
                fill!($opcode, [0 0 0 0 0 0 0 0]);
            )*};
            ($opcode:literal, [$($mode:literal)*]) => {
                let row = [
                    $(Self::handle::<{ 2 * $opcode }, $mode> as Handler,)*
                    $(Self::handle::<{ 2 * $opcode + 1 }, $mode>,)*
                ];
                table.split_at_mut(16 * $opcode).1.split_at_mut(16).0.copy_from_slice(&row);
            };
        }
        fill!(
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39
            40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63
        );
        fill!(19, [0 1 2 3 4 5 6 7]);
        table
    };

    /// `TOP` is the opcode and the immediate bit.
    fn handle<const TOP: u32, const MODE: u32>(
        cpu: &mut Cpu,
        machine: &mut Interpreter,
        word: u32,
        address: u32,
        cycle: u64,
    ) -> Result<(), Stop> {
        const OPERANDS: u32 = 0x01FE_3FFF;
        let known = InstructionWord(TOP << 25 | MODE << 14 | word & OPERANDS);
        let site = Site { address, cycle };
        cpu.ir = word;
        cpu.ip = address.wrapping_add(1);
        let result = match known.opcode() {
            // Its second read comes after an effect.
            Opcode::Cmps => Err(Stop::Declined),
            _ => cpu.execute(known, &mut MachineBus::<true> { machine, site }),
        };
        if result.is_ok() {
            if COUNTING {
                machine.count(address, has_jumped(cpu, known));
            }
            if cycle < machine.last_cycle
                && let Some(&next) = machine.program.get(cpu.ip.wrapping_sub(CARTRIDGE_BASE) as usize)
            {
                return Self::BY_FORM[form(next)](cpu, machine, next, cpu.ip, cycle + 1);
            }
        }
        machine.last_step = site;
        result
    }
}

//! Runs a machine one `Cpu::step` at a time.

use super::counts::Counts;
use super::memory::Memory;
use super::{Ports, Run, Site};
use crate::cpu::{Bus, Cpu, Stop};
use crate::isa::{ADDRESS_MASK, CARTRIDGE_BASE, HardwareError, InstructionWord, Opcode, Port, RAM_WORDS};

struct MachineBus<'a> {
    memory: &'a mut Memory,
    ports: &'a mut dyn Ports,
    site: Site,
}

impl Bus for MachineBus<'_> {
    #[inline(always)]
    fn fetch(&mut self, address: u32) -> Option<u32> {
        match self.memory.program.get(address.wrapping_sub(CARTRIDGE_BASE) as usize) {
            Some(&word) => Some(word),
            None => read_elsewhere(self.memory, address),
        }
    }

    #[inline(always)]
    fn read(&mut self, address: u32) -> Option<u32> {
        if address < RAM_WORDS {
            Some(self.memory.pages.storage().words[address as usize])
        } else {
            self.fetch(address)
        }
    }

    #[inline(always)]
    fn write(&mut self, address: u32, value: u32) -> Result<(), Stop> {
        let index = self.memory.writable_index(address).ok_or(HardwareError::MemoryWrite)?;
        if index >= RAM_WORDS as usize && !self.ports.write_card(address & ADDRESS_MASK, value, self.site) {
            return Err(Stop::Declined);
        }
        self.memory.pages.storage_mut().write(index, value);
        Ok(())
    }

    #[inline(always)]
    fn input(&mut self, port: Port) -> Option<u32> {
        self.ports.read(port, self.site)
    }

    #[inline(always)]
    fn output(&mut self, port: Port, value: u32) -> bool {
        self.ports.write(port, value, self.site)
    }
}

#[cold]
#[inline(never)]
fn read_elsewhere(memory: &Memory, address: u32) -> Option<u32> {
    memory.read(address)
}

/// Goes on with a run that has used `cycles`, until it has used `fuel` or the processor stops.
pub fn run(
    cpu: &mut Cpu,
    memory: &mut Memory,
    counts: Option<&mut Counts>,
    ports: &mut dyn Ports,
    cycles: u64,
    fuel: u64,
) -> Run {
    let bus = MachineBus { memory, ports, site: Site { address: cpu.ip, cycle: cycles } };
    match counts {
        None => run_with(cpu, bus, fuel, |_, _| {}),
        Some(counts) => run_with(cpu, bus, fuel, |cpu, address| {
            // A jump changes no register, so its condition can be read afterwards.
            let word = InstructionWord(cpu.ir);
            let taken = match word.opcode() {
                Opcode::Jt => cpu[word.a()] != 0,
                Opcode::Jf => cpu[word.a()] == 0,
                _ => false,
            };
            counts.add((address & ADDRESS_MASK).wrapping_sub(CARTRIDGE_BASE), 1, taken);
        }),
    }
}

#[inline(always)]
fn run_with(cpu: &mut Cpu, mut bus: MachineBus, fuel: u64, mut ran: impl FnMut(&Cpu, u32)) -> Run {
    while bus.site.cycle < fuel {
        bus.site = Site { address: cpu.ip, cycle: bus.site.cycle + 1 };
        let Site { address, cycle } = bus.site;
        match cpu.step(&mut bus) {
            Ok(()) => ran(cpu, address),
            Err(Stop::Declined) => return Run { cycles: cycle - 1, stop: Some(Stop::Declined), address },
            Err(stop) => {
                ran(cpu, address);
                return Run { cycles: cycle, stop: Some(stop), address };
            }
        }
    }
    Run { cycles: bus.site.cycle, stop: None, address: cpu.ip }
}

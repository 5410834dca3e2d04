//! The processor: what one step does, written to be checked against the specification by eye. The JIT is tested
//! against this, and falls back on it for everything unusual.

use std::ops::{Index, IndexMut};

use crate::isa::{BIOS_BASE, BinOp, HardwareError, InstructionWord, MovMode, Opcode, Port, RAM_WORDS, Reg};

/// Why the processor does not go on to its next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stop {
    Wait,
    Halt,
    /// The registers are those that the BIOS's handler finds.
    Fault(HardwareError),
    /// The bus put off an access. The step took no cycle, and the next one tries the same instruction again.
    Declined,
}

impl From<HardwareError> for Stop {
    fn from(error: HardwareError) -> Stop {
        Stop::Fault(error)
    }
}

/// Memory and ports as the processor sees them. Addresses come as the program made them, top bits included.
pub trait Bus {
    /// Reads an instruction or its immediate.
    fn fetch(&mut self, address: u32) -> Option<u32> {
        self.read(address)
    }

    /// `None` is a hardware error.
    fn read(&mut self, address: u32) -> Option<u32>;

    /// Fails with `HardwareError::MemoryWrite` or `Stop::Declined`.
    fn write(&mut self, address: u32, value: u32) -> Result<(), Stop>;

    /// Reads a port that is canonical and readable. `None` declines.
    fn input(&mut self, port: Port) -> Option<u32>;

    /// Writes a port that is canonical and writable. `false` declines.
    fn output(&mut self, port: Port, value: u32) -> bool;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Cpu {
    pub regs: [u32; Reg::COUNT],
    pub ip: u32,
    /// The last instruction word fetched.
    pub ir: u32,
    /// The last immediate fetched.
    pub imm: u32,
}

impl Index<Reg> for Cpu {
    type Output = u32;

    #[inline(always)]
    fn index(&self, reg: Reg) -> &u32 {
        &self.regs[reg.index()]
    }
}

impl IndexMut<Reg> for Cpu {
    #[inline(always)]
    fn index_mut(&mut self, reg: Reg) -> &mut u32 {
        &mut self.regs[reg.index()]
    }
}

/// The word that a read gave, or else the end of the step.
macro_rules! loaded {
    ($read:expr) => {
        match $read {
            Some(word) => word,
            None => return Err(Stop::Fault(HardwareError::MemoryRead)),
        }
    };
}

impl Cpu {
    pub fn power_on() -> Cpu {
        let mut cpu = Cpu { ip: BIOS_BASE + 4, ..Cpu::default() };
        cpu.empty_stack();
        cpu
    }

    /// Runs one cycle.
    #[inline(always)]
    pub fn step(&mut self, bus: &mut impl Bus) -> Result<(), Stop> {
        let start = self.ip;
        let result = match self.fetch(bus) {
            Some(word) => {
                self.ir = word;
                self.execute(InstructionWord(word), bus)
            }
            None => Err(HardwareError::MemoryRead.into()),
        };
        result.inspect_err(|&stop| self.stop(stop, start))
    }

    /// Ends a step, begun at the address `start`, that has stopped.
    pub(crate) fn stop(&mut self, stop: Stop, start: u32) {
        match stop {
            Stop::Fault(error) => {
                self.regs[..4].copy_from_slice(&[error.code(), self.ip, self.ir, self.imm]);
                self.empty_stack();
                self.ip = BIOS_BASE;
            }
            Stop::Declined => self.ip = start,
            Stop::Wait | Stop::Halt => {}
        }
    }

    fn empty_stack(&mut self) {
        self[Reg::BP] = RAM_WORDS - 1;
        self[Reg::SP] = RAM_WORDS - 1;
    }

    #[inline(always)]
    fn fetch(&mut self, bus: &mut impl Bus) -> Option<u32> {
        let address = self.ip;
        self.ip = address.wrapping_add(1);
        bus.fetch(address)
    }

    /// The part of a step that follows the fetch of `word`.
    #[inline(always)]
    pub(crate) fn execute(&mut self, word: InstructionWord, bus: &mut impl Bus) -> Result<(), Stop> {
        if word.has_immediate() {
            self.imm = loaded!(self.fetch(bus));
        }
        let (a, b) = (word.a(), word.b());
        let immediate_or = |cpu: &Cpu, reg| if word.has_immediate() { cpu.imm } else { cpu[reg] };
        match word.opcode() {
            Opcode::Hlt => return Err(Stop::Halt),
            Opcode::Wait => return Err(Stop::Wait),
            Opcode::Jmp => self.ip = immediate_or(self, a),
            Opcode::Call => {
                self.push(bus, self.ip)?;
                self.ip = immediate_or(self, a);
            }
            Opcode::Ret => {
                self.ip = loaded!(bus.read(self[Reg::SP]));
                self.drop_word()?;
            }
            Opcode::Jt if self[a] != 0 => self.ip = immediate_or(self, b),
            Opcode::Jf if self[a] == 0 => self.ip = immediate_or(self, b),
            Opcode::Jt | Opcode::Jf => {}
            Opcode::Mov => match word.mode() {
                MovMode::Immediate => self[a] = self.imm,
                MovMode::Register => self[a] = self[b],
                MovMode::LoadAbsolute => self[a] = loaded!(bus.read(self.imm)),
                MovMode::LoadIndirect => self[a] = loaded!(bus.read(self[b])),
                MovMode::LoadOffset => self[a] = loaded!(bus.read(self[b].wrapping_add(self.imm))),
                MovMode::StoreAbsolute => bus.write(self.imm, self[b])?,
                MovMode::StoreIndirect => bus.write(self[a], self[b])?,
                MovMode::StoreOffset => bus.write(self[a].wrapping_add(self.imm), self[b])?,
            },
            Opcode::Lea => self[a] = self[b].wrapping_add(if word.has_immediate() { self.imm } else { 0 }),
            Opcode::Push => self.push(bus, self[a])?,
            Opcode::Pop => {
                self[a] = loaded!(bus.read(self[Reg::SP]));
                self.drop_word()?;
            }
            Opcode::In if !word.port().is_readable() => return Err(HardwareError::PortRead.into()),
            Opcode::In => self[a] = bus.input(word.port().canonical()).ok_or(Stop::Declined)?,
            Opcode::Out if !word.port().is_writable() => return Err(HardwareError::PortWrite.into()),
            Opcode::Out => {
                if !bus.output(word.port().canonical(), immediate_or(self, b)) {
                    return Err(Stop::Declined);
                }
            }
            Opcode::Movs => {
                let value = loaded!(bus.read(self[Reg::SR]));
                bus.write(self[Reg::DR], value)?;
                self.repeat(&[Reg::SR, Reg::DR]);
            }
            Opcode::Sets => {
                bus.write(self[Reg::DR], self[Reg::SR])?;
                self.repeat(&[Reg::DR]);
            }
            Opcode::Cmps => {
                self[a] = loaded!(bus.read(self[Reg::DR]));
                self[a] = self[a].wrapping_sub(loaded!(bus.read(self[Reg::SR])));
                if self[a] == 0 {
                    self.repeat(&[Reg::SR, Reg::DR]);
                }
            }
            Opcode::Unary(op) => self[a] = op.eval(self[a])?,
            Opcode::Binary(op @ (BinOp::Atan2 | BinOp::Pow)) => self[a] = op.eval(self[a], self[b])?,
            Opcode::Binary(op) => self[a] = op.eval(self[a], immediate_or(self, b))?,
        }
        Ok(())
    }

    /// SP changes last, so that a declined write changes nothing. An error resets it anyway.
    #[inline(always)]
    fn push(&mut self, bus: &mut impl Bus, value: u32) -> Result<(), Stop> {
        let top = self[Reg::SP].wrapping_sub(1);
        if (top as i32) < 0 {
            return Err(HardwareError::StackOverflow.into());
        }
        bus.write(top, value)?;
        self[Reg::SP] = top;
        Ok(())
    }

    /// The second half of a pop.
    #[inline(always)]
    fn drop_word(&mut self) -> Result<(), HardwareError> {
        self[Reg::SP] = self[Reg::SP].wrapping_add(1);
        if self[Reg::SP] as i32 >= RAM_WORDS as i32 { Err(HardwareError::StackUnderflow) } else { Ok(()) }
    }

    /// The end of a string instruction's step.
    #[inline(always)]
    fn repeat(&mut self, pointers: &[Reg]) {
        for &pointer in pointers {
            self[pointer] = self[pointer].wrapping_add(1);
        }
        if self[Reg::CR] as i32 > 0 {
            self[Reg::CR] -= 1;
        }
        if self[Reg::CR] as i32 > 0 {
            self.ip = self.ip.wrapping_sub(1);
        }
    }
}

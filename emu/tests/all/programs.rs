//! Spells small programs as words.

use v32_emu::isa::{BinOp, CARTRIDGE_BASE, InstructionWord, MovMode, Opcode, Port, Reg};
use v32_emu::media::{Assets, Cartridge};
use v32_emu::{Console, Engine, Setup};

pub const ENGINES: [Engine; 2] = [Engine::Interpreter, Engine::Jit];
pub const R0: Reg = Reg::new(0);
pub const R1: Reg = Reg::new(1);

#[derive(Default)]
pub struct Program(pub Vec<u32>);

impl Program {
    /// The address of the next instruction.
    pub fn here(&self) -> u32 {
        CARTRIDGE_BASE + self.0.len() as u32
    }

    fn add(&mut self, word: InstructionWord, immediate: Option<u32>) -> &mut Program {
        self.0.push(word.with_immediate(immediate.is_some()).0);
        self.0.extend(immediate);
        self
    }

    pub fn plain(&mut self, opcode: Opcode) -> &mut Program {
        self.on(opcode, R0)
    }

    pub fn on(&mut self, opcode: Opcode, reg: Reg) -> &mut Program {
        self.add(InstructionWord::new(opcode).with_a(reg), None)
    }

    pub fn mov(&mut self, mode: MovMode, a: Reg, b: Reg, immediate: u32) -> &mut Program {
        self.add(InstructionWord::new(Opcode::Mov).with_mode(mode).with_a(a).with_b(b), Some(immediate))
    }

    pub fn with(&mut self, opcode: Opcode, reg: Reg, immediate: u32) -> &mut Program {
        self.add(InstructionWord::new(opcode).with_a(reg), Some(immediate))
    }

    pub fn set(&mut self, reg: Reg, value: u32) -> &mut Program {
        self.with(Opcode::Mov, reg, value)
    }

    pub fn increase(&mut self, reg: Reg, amount: i32) -> &mut Program {
        self.with(Opcode::Binary(BinOp::Iadd), reg, amount as u32)
    }

    pub fn jump(&mut self, address: u32) -> &mut Program {
        self.with(Opcode::Jmp, R0, address)
    }

    pub fn store(&mut self, base: Reg, offset: u32, reg: Reg) -> &mut Program {
        self.mov(MovMode::StoreOffset, base, reg, offset)
    }

    pub fn input(&mut self, reg: Reg, port: Port) -> &mut Program {
        self.add(InstructionWord::new(Opcode::In).with_a(reg).with_port(port), None)
    }

    pub fn output(&mut self, port: Port, reg: Reg) -> &mut Program {
        self.add(InstructionWord::new(Opcode::Out).with_b(reg).with_port(port), None)
    }

    pub fn send(&mut self, port: Port, value: u32) -> &mut Program {
        self.add(InstructionWord::new(Opcode::Out).with_port(port), Some(value))
    }

    pub fn cartridge(&self) -> Cartridge {
        Cartridge::new(&self.0[..], Assets::stand_ins())
    }

    pub fn console(&self, engine: Engine) -> Console {
        Console::new(&self.cartridge(), &Setup::default(), engine)
    }
}

//! The instruction set: registers, ports, encoding, and the meaning of each operation.

mod encoding;
mod error;
mod ops;
mod port;
mod reg;

pub use encoding::{InstructionWord, MovMode, Opcode};
pub use error::HardwareError;
pub use ops::{BinOp, UnOp};
pub use port::{Port, port_value_from_name};
pub use reg::{Reg, RegSet};

/// Words of RAM, which starts at address 0.
pub const RAM_WORDS: u32 = 0x40_0000;
/// Address of the first word of the BIOS program.
pub const BIOS_BASE: u32 = 0x1000_0000;
/// Address of the first word of the cartridge program.
pub const CARTRIDGE_BASE: u32 = 0x2000_0000;
/// Address of the first word of the memory card.
pub const CARD_BASE: u32 = 0x3000_0000;
/// Words of a memory card.
pub const CARD_WORDS: u32 = 0x4_0000;
/// The cycles that a frame has at most.
pub const CYCLES_PER_FRAME: u32 = 250_000;
/// The address bits that the memory bus looks at.
pub const ADDRESS_MASK: u32 = 0x3FFF_FFFF;

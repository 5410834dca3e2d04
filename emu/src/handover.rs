//! The state in which the standard BIOS, version 1.2, jumps to a cartridge. It was measured on the official
//! emulator, and does not depend on the cartridge, the clock, the card or the gamepads.

use crate::cpu::Cpu;
use crate::devices::Region;
use crate::isa::{CARTRIDGE_BASE, Reg};

/// The frame counter, and the cycles of that frame that the BIOS has used.
pub const FRAME: u32 = 251;
pub const CYCLE: u32 = 65;

/// The size of the BIOS program. Without a real BIOS its words read as zero, which is HLT.
pub const BIOS_WORDS: usize = 5055;
pub const BIOS_SOUND_SAMPLES: u32 = 105_728;

/// What the BIOS leaves on the stack, and where. A program that reads a local before writing it sees this.
pub const STACK_START: u32 = 0x3F_FFDB;
#[rustfmt::skip]
pub const STACK: [u32; 37] = [
    0x3FFFEE, 0x1000023E, 0x137, 0xA2, 0x140,
    0xB5, 0x137, 0xA2, 0x20, 8, 0x14, 0xA, 0xB6, 1, 0xC9, 0x3FFFEE, 0x100004BA, 0xFB, 0xDD, 0x3FFFFD, 0x10000D6F,
    0, 0, 0x116, 0xEC, 0x8C, 0xEC, 0x16, 0x20, 8, 0, 0xFF060606, 6, 0x28, 0x3FFFFF, 0x10000008, 0,
];

pub fn cpu() -> Cpu {
    let mut cpu = Cpu { ip: CARTRIDGE_BASE, ir: 0x0A00_0000, imm: CARTRIDGE_BASE, ..Cpu::default() };
    cpu[Reg::new(2)] = FRAME;
    cpu[Reg::BP] = 0x3F_FFFD;
    cpu[Reg::SP] = 0x3F_FFF0;
    cpu
}

/// The regions of the BIOS texture: 256 characters, a white pixel, and the parts of the BIOS's own screens.
pub fn regions() -> Vec<Region> {
    let mut regions = vec![Region::default(); 401];
    for character in 0..256 {
        let (x, y) = (1 + 10 * (character % 32), 22 + 20 * (character / 32));
        regions[character as usize] = Region { min: [x, y], max: [x + 9, y + 19], hotspot: [x, y] };
    }
    for (number, min, max, hotspot) in [
        (256, [469, 29], [469, 29], [469, 29]),
        (300, [1, 183], [278, 238], [140, 238]),
        (301, [1, 240], [278, 247], [140, 232]),
        (302, [1, 1], [440, 20], [221, 20]),
        (303, [280, 191], [478, 326], [280, 191]),
        (305, [322, 116], [403, 189], [322, 116]),
        (307, [444, 26], [467, 85], [444, 26]),
        (309, [469, 26], [470, 27], [469, 26]),
        (400, [1, 183], [278, 236], [140, 236]),
    ] {
        regions[number] = Region { min, max, hotspot };
    }
    regions
}

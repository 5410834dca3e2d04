//! The memory map.

use std::sync::Arc;

use super::pages::{Pages, Storage};
use crate::isa::{ADDRESS_MASK, BIOS_BASE, CARD_BASE, CARD_WORDS, CARTRIDGE_BASE, RAM_WORDS};

/// The address bits that choose a word within a device.
const OFFSET_MASK: u32 = 0x0FFF_FFFF;

pub struct Memory {
    pub pages: Pages,
    pub map: Map,
}

/// What lies on the memory bus besides RAM.
pub struct Map {
    pub bios: Arc<[u32]>,
    pub program: Arc<[u32]>,
    pub has_card: bool,
}

impl Map {
    /// Where a writable address is in `Storage::words`.
    pub fn writable_index(&self, address: u32) -> Option<usize> {
        let address = address & ADDRESS_MASK;
        if address < RAM_WORDS {
            return Some(address as usize);
        }
        let offset = address.wrapping_sub(CARD_BASE);
        (self.has_card && offset < CARD_WORDS).then(|| (RAM_WORDS + offset) as usize)
    }

    /// The words from `address` to the end of its device.
    pub fn words_from<'a>(&'a self, storage: &'a Storage, address: u32) -> &'a [u32] {
        let (ram, card) = storage.words.split_at(RAM_WORDS as usize);
        let device = match address & ADDRESS_MASK & !OFFSET_MASK {
            0 => ram,
            BIOS_BASE => &self.bios,
            CARTRIDGE_BASE => &self.program,
            _ if self.has_card => card,
            _ => &[],
        };
        device.get((address & OFFSET_MASK) as usize..).unwrap_or_default()
    }
}

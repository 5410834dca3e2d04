//! RAM and the card with their tags, copied page by page from a machine as the program touches them.

use v32_emu::Machine;
use v32_emu::isa::{CARD_BASE, CARD_WORDS, RAM_WORDS};

use crate::shadow::{Kind, STACK_FLOOR, Tag, Word};

const PAGE_WORDS: usize = 512;
const PAGES: usize = (RAM_WORDS + CARD_WORDS) as usize / PAGE_WORDS;

/// A number that was made before tracking began, or from such a one, and may really be an address.
pub const UNTRACKED: Tag = Tag::new(Kind::Number, 1);

pub fn untracked(value: u32) -> Word {
    Word { value, tag: if value >= STACK_FLOOR { UNTRACKED } else { Tag::NUMBER } }
}

#[derive(Clone)]
pub struct Memory {
    pages: Vec<Option<Box<[Word; PAGE_WORDS]>>>,
    /// SP when tracking began. The stack below it is free.
    sp: u32,
}

impl Memory {
    pub fn new(sp: u32) -> Memory {
        Memory { pages: vec![None; PAGES], sp }
    }

    /// The word at an address that can be written. `start` is the machine as it was when tracking began.
    #[inline(always)]
    pub fn word(&mut self, start: &Machine, address: u32) -> Option<&mut Word> {
        let index = match address {
            ..RAM_WORDS => address as usize,
            _ => RAM_WORDS as usize + address.checked_sub(CARD_BASE)? as usize,
        };
        let page = self.pages.get_mut(index / PAGE_WORDS)?;
        if page.is_none() {
            *page = copy_page(start, address - (index % PAGE_WORDS) as u32, self.sp);
        }
        Some(&mut page.as_mut()?[index % PAGE_WORDS])
    }
}

#[cold]
fn copy_page(machine: &Machine, first: u32, sp: u32) -> Option<Box<[Word; PAGE_WORDS]>> {
    let values = machine.words_from(first).get(..PAGE_WORDS)?;
    Some(Box::new(std::array::from_fn(|index| match (STACK_FLOOR..sp).contains(&(first + index as u32)) {
        true => Word { value: values[index], tag: Tag::new(Kind::Unwritten, 0) },
        false => untracked(values[index]),
    })))
}

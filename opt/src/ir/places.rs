//! Sets of registers and stack words, in which values cross calls.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use v32_emu::isa::{Reg, RegSet};

use crate::Place;

/// A set of [`Place`]s. A list of arguments or results has the order of [`Places::iter`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Places(u64);

impl Places {
    pub const EMPTY: Places = Places(0);
    /// The highest stack word that a set can hold.
    pub const MAX_STACK: i32 = 48;
    /// Every register but SP, and every stack word.
    pub const ALL: Places = Places(!(1 << Reg::SP.index()));

    fn bit(place: Place) -> u64 {
        match place {
            Place::Reg(reg) => 1 << reg.index(),
            Place::Stack(word) => 1 << (15 + word),
        }
    }

    pub fn of_regs(regs: RegSet) -> Places {
        regs.iter().map(Place::Reg).collect()
    }

    pub fn regs(self) -> RegSet {
        Reg::all().filter(|&reg| self.contains(Place::Reg(reg))).collect()
    }

    /// The stack words among the places.
    pub fn stack(self) -> Places {
        Places(self.0 & !0xFFFF)
    }

    /// The stack words from 1 to `depth`.
    pub fn stack_up_to(depth: i32) -> Places {
        (1..=depth.min(Places::MAX_STACK)).map(Place::Stack).collect()
    }

    /// The same places, seen with SP `words` further down. Stack words that fall outside the set's range are lost.
    pub fn shifted(self, words: i32) -> Places {
        let moved = |place| match place {
            Place::Stack(word) => (1..=Places::MAX_STACK).contains(&(word + words)).then(|| Place::Stack(word + words)),
            Place::Reg(_) => Some(place),
        };
        self.iter().filter_map(moved).collect()
    }

    /// The highest stack word, or 0.
    pub fn depth(self) -> i32 {
        64 - (self.0 >> 16).leading_zeros() as i32
    }

    pub fn insert(&mut self, place: Place) {
        self.0 |= Places::bit(place);
    }

    pub fn contains(self, place: Place) -> bool {
        self.0 & Places::bit(place) != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The index of `place` in a list of values for these places.
    pub fn position(self, place: Place) -> Option<usize> {
        self.contains(place).then(|| Places(self.0 & (Places::bit(place) - 1)).len())
    }

    pub fn iter(self) -> impl Iterator<Item = Place> + Clone {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let bit = bits.trailing_zeros();
            bits &= bits.checked_sub(1)?;
            Some(if bit < 16 { Place::Reg(Reg::new(bit as u8)) } else { Place::Stack(bit as i32 - 15) })
        })
    }
}

impl FromIterator<Place> for Places {
    fn from_iter<I: IntoIterator<Item = Place>>(places: I) -> Places {
        Places(places.into_iter().fold(0, |bits, place| bits | Places::bit(place)))
    }
}

impl BitOr for Places {
    type Output = Places;
    fn bitor(self, other: Places) -> Places {
        Places(self.0 | other.0)
    }
}

impl BitOrAssign for Places {
    fn bitor_assign(&mut self, other: Places) {
        self.0 |= other.0;
    }
}

impl BitAnd for Places {
    type Output = Places;
    fn bitand(self, other: Places) -> Places {
        Places(self.0 & other.0)
    }
}

impl Sub for Places {
    type Output = Places;
    fn sub(self, other: Places) -> Places {
        Places(self.0 & !other.0)
    }
}

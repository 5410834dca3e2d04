//! Registers and sets of them.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// One of the sixteen registers.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg(u8);

impl Reg {
    pub const COUNT: usize = 16;
    pub const R0: Reg = Reg(0);
    /// Count register of the string instructions.
    pub const CR: Reg = Reg(11);
    /// Source register of the string instructions.
    pub const SR: Reg = Reg(12);
    /// Destination register of the string instructions.
    pub const DR: Reg = Reg(13);
    pub const BP: Reg = Reg(14);
    pub const SP: Reg = Reg(15);

    /// The register that the low four bits of `number` name.
    pub const fn new(number: u8) -> Reg {
        Reg(number & 15)
    }

    pub const fn index(self) -> usize {
        (self.0 & 15) as usize
    }

    pub fn all() -> impl DoubleEndedIterator<Item = Reg> + Clone {
        (0..16).map(Reg)
    }
}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Reg::BP => f.write_str("BP"),
            Reg::SP => f.write_str("SP"),
            Reg(number) => write!(f, "R{number}"),
        }
    }
}

impl fmt::Debug for Reg {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A set of registers.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct RegSet(u16);

impl RegSet {
    pub const EMPTY: RegSet = RegSet(0);
    pub const ALL: RegSet = RegSet(0xFFFF);
    /// Every register but SP.
    pub const GENERAL: RegSet = RegSet(0x7FFF);
    /// CR, SR and DR.
    pub const STRING: RegSet = RegSet::of(Reg::CR).with(Reg::SR).with(Reg::DR);

    pub const fn of(reg: Reg) -> RegSet {
        RegSet(1 << reg.0)
    }

    pub const fn with(self, reg: Reg) -> RegSet {
        RegSet(self.0 | 1 << reg.0)
    }

    pub const fn without(self, reg: Reg) -> RegSet {
        RegSet(self.0 & !(1 << reg.0))
    }

    pub const fn contains(self, reg: Reg) -> bool {
        self.0 >> reg.0 & 1 != 0
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Reg> + Clone {
        Reg::all().filter(move |&reg| self.contains(reg))
    }
}

impl BitOr for RegSet {
    type Output = RegSet;
    fn bitor(self, other: RegSet) -> RegSet {
        RegSet(self.0 | other.0)
    }
}

impl BitOrAssign for RegSet {
    fn bitor_assign(&mut self, other: RegSet) {
        self.0 |= other.0;
    }
}

impl BitAnd for RegSet {
    type Output = RegSet;
    fn bitand(self, other: RegSet) -> RegSet {
        RegSet(self.0 & other.0)
    }
}

impl Sub for RegSet {
    type Output = RegSet;
    fn sub(self, other: RegSet) -> RegSet {
        RegSet(self.0 & !other.0)
    }
}

impl FromIterator<Reg> for RegSet {
    fn from_iter<I: IntoIterator<Item = Reg>>(regs: I) -> RegSet {
        regs.into_iter().fold(RegSet::EMPTY, RegSet::with)
    }
}

impl fmt::Debug for RegSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

//! Turns a set of simultaneous moves into a sequence that the CPU can do.

use v32_emu::isa::{Reg, RegSet};

use super::steps::{Location, Step};
use crate::ir::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Supply {
    At(Location),
    /// A constant or address, which is made and not copied.
    Leaf(Value),
}

impl Supply {
    /// The step that brings it into a register.
    pub fn fetch(self, reg: Reg) -> Step {
        match self {
            Supply::At(from) => Step::Move { to: Location::Reg(reg), from },
            Supply::Leaf(leaf) => Step::Make { to: reg, leaf },
        }
    }
}

/// `free` gives registers that hold nothing needed, the moves' own aside. `spare` gives one of two frame words for
/// when there is no such register.
pub fn sequence(
    mut moves: Vec<(Location, Supply)>,
    free: impl FnOnce() -> RegSet,
    mut spare: impl FnMut(usize) -> Location,
    steps: &mut Vec<Step>,
) {
    let reg_of = |location| if let Location::Reg(reg) = location { Some(reg) } else { None };
    let sources = moves.iter().filter_map(|&(_, from)| if let Supply::At(from) = from { Some(from) } else { None });
    let involved: RegSet = sources.chain(moves.iter().map(|pair| pair.0)).filter_map(reg_of).collect();
    let free = std::cell::LazyCell::new(|| free() - involved);
    moves.retain(|&(to, from)| from != Supply::At(to));
    let mut parked = None;
    while !moves.is_empty() {
        let is_read = |location| moves.iter().any(|pair| pair.1 == Supply::At(location));
        let Some(next) = moves.iter().position(|&(to, _)| !is_read(to)) else {
            // Only cycles are left: park one of their words, which opens its cycle.
            let word = moves[0].0;
            parked = free.iter().next();
            let place = parked.map_or_else(|| spare(0), Location::Reg);
            moves.iter_mut().filter(|pair| pair.1 == Supply::At(word)).for_each(|pair| pair.1 = Supply::At(place));
            single(place, Supply::At(word), || None, &mut spare, steps);
            continue;
        };
        let (to, from) = moves.remove(next);
        single(to, from, || free.iter().find(|&reg| Some(reg) != parked), &mut spare, steps);
    }
}

/// One move; into memory, it must pass through a register.
fn single(
    to: Location,
    from: Supply,
    scratch: impl FnOnce() -> Option<Reg>,
    mut spare: impl FnMut(usize) -> Location,
    steps: &mut Vec<Step>,
) {
    let through = |reg| [from.fetch(reg), Step::Move { to, from: Location::Reg(reg) }];
    match (to, from) {
        (Location::Reg(reg), _) => steps.push(from.fetch(reg)),
        (_, Supply::At(from @ Location::Reg(_))) => steps.push(Step::Move { to, from }),
        _ => match scratch() {
            Some(reg) => steps.extend(through(reg)),
            None => {
                let (borrowed, spare) = (Location::Reg(Reg::R0), spare(1));
                steps.push(Step::Move { to: spare, from: borrowed });
                steps.extend(through(Reg::R0));
                steps.push(Step::Move { to: borrowed, from: spare });
            }
        },
    }
}

//! Where each function really takes its arguments and leaves its results, and what it overwrites.

use cranelift_entity::SecondaryMap;
use v32_emu::isa::{Reg, RegSet};

use crate::Place;
use crate::ir::{Callee, Func, Function, Op, Places};

/// A function with more arguments or results than this keeps the places that the input gave them.
pub const MAX_IN_REGISTERS: usize = 13;

/// Pairs of a place in the input and the register used in its stead. A place that is not listed is unchanged.
pub type Relocations = Vec<(Place, Reg)>;

#[derive(Clone, Debug, Default)]
pub struct Abi {
    pub params: Relocations,
    pub results: Relocations,
    /// The registers that may differ after a call.
    pub writes: RegSet,
}

fn relocated(relocations: &Relocations, place: Place) -> Place {
    relocations.iter().find(|pair| pair.0 == place).map_or(place, |pair| Place::Reg(pair.1))
}

impl Abi {
    /// The places of the input.
    pub const fn unchanged(writes: RegSet) -> Abi {
        Abi { params: Vec::new(), results: Vec::new(), writes }
    }

    /// Registers from R0 up, for a function that is called before it is compiled.
    pub fn in_order(f: &Function) -> Abi {
        let number = |places: Places| places.iter().zip(Reg::all()).collect();
        Abi { params: number(f.params), results: number(f.results), writes: RegSet::GENERAL }
    }

    pub fn param(&self, place: Place) -> Place {
        relocated(&self.params, place)
    }

    pub fn result(&self, place: Place) -> Place {
        relocated(&self.results, place)
    }

    /// Whether an argument or result has been moved to this place.
    pub fn mentions(&self, place: Place) -> bool {
        self.params.iter().chain(&self.results).any(|pair| Place::Reg(pair.1) == place)
    }
}

#[derive(Default)]
pub struct Abis(SecondaryMap<Func, Abi>);

impl Abis {
    pub fn set(&mut self, func: Func, abi: Abi) {
        self.0[func] = abi;
    }

    pub fn of(&self, callee: Callee) -> &Abi {
        static UNKNOWN: Abi = Abi::unchanged(RegSet::GENERAL);
        match callee {
            Callee::Direct(func) => &self.0[func],
            Callee::Indirect(_) => &UNKNOWN,
        }
    }

    /// The convention of a call or string instruction.
    pub fn of_op(&self, op: Op) -> &Abi {
        static MOVS: Abi = Abi::unchanged(RegSet::STRING);
        static SETS: Abi = Abi::unchanged(RegSet::STRING.without(Reg::SR));
        static CMPS: Abi = Abi::unchanged(RegSet::STRING.with(Op::CMPS_RESULT));
        match op {
            Op::Call(callee, _) => self.of(callee),
            Op::Sets => &SETS,
            Op::Cmps => &CMPS,
            _ => &MOVS,
        }
    }
}

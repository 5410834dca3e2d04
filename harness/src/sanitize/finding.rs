//! A bug in the game, and what it takes to keep the game's behaviour in spite of it.

use std::collections::{BTreeMap, BTreeSet};

use v32_emu::isa::HardwareError;

use crate::shadow::{Site, Use};

/// What makes two sightings the same bug. Functions and objects are indices into the listing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bug {
    /// The word at `offset` from the function's SP on entry decides something before it is written.
    Unwritten {
        function: usize,
        offset: i32,
    },
    /// The instruction reaches outside what its pointer was made from.
    Stray {
        site: Site,
        from: Target,
        writes: bool,
    },
    /// The number of an address decides something.
    Exposed {
        site: Site,
        of: Target,
    },
    /// A call through this function comes back with SP moved.
    Unbalanced {
        trampoline: usize,
    },
    Error {
        site: Site,
        error: HardwareError,
    },
}

/// What an address points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Frame(usize),
    /// The words that were pushed for a call to this function.
    Arguments(usize),
    /// The frame of a call that has returned.
    Returned,
    Stack,
    Rom(usize),
    Global(usize),
    /// Nothing: it is a bare number.
    Number,
}

/// An instruction, at some moment of a play.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub site: Site,
    /// The play's index in its book.
    pub play: usize,
    /// Counted from power-on, from 1.
    pub frame: u64,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub bug: Bug,
    /// The first time that it showed. For an unwritten word, this is the load.
    pub seen: Sighting,
    /// The first thing that the word decided, and where.
    pub decided: Option<(Use, Site)>,
    /// Whether optimizing could change what the program does here.
    pub matters: bool,
    /// For an unwritten word: how often each value decided something.
    pub values: BTreeMap<u32, u64>,
    /// The functions whose frames must stay as they are for the bug to have the same effect.
    pub functions: BTreeSet<usize>,
    /// Whether the effect depends on the stack's being where it is.
    pub pins_stack: bool,
}

impl Finding {
    pub(super) fn new(bug: Bug, seen: Sighting) -> Finding {
        let (values, functions) = Default::default();
        Finding { bug, seen, decided: None, matters: false, values, functions, pins_stack: false }
    }

    /// The value of an unwritten word that decided something most often.
    pub fn usual_value(&self) -> Option<u32> {
        self.values.iter().max_by_key(|&(_, count)| count).map(|(&value, _)| value)
    }
}

//! The chains of calls that a program was seen in, and what ran under each.

use rustc_hash::FxHashMap;

/// An instruction's distance from the start of the cartridge. Code elsewhere has the one just past its end.
pub type Offset = u32;

/// Past this many chains, a new call counts as part of its caller's chain.
const MAX_CHAINS: usize = 1 << 15;

/// The CALL instructions that have not returned yet, each named once: recursion adds nothing to a chain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Chain(pub u32);

/// The default [`Chain`] is its root.
#[derive(Default)]
pub struct CallTree {
    /// Of each chain but the root: the one that it extends, and by which CALL.
    links: Vec<(Chain, Offset)>,
    extended: FxHashMap<(Chain, Offset), Chain>,
}

impl CallTree {
    pub fn extend(&mut self, chain: Chain, call: Offset) -> Chain {
        if let Some(&known) = self.extended.get(&(chain, call)) {
            return known;
        }
        let mut longer = chain;
        if !self.is_full() && self.calls(chain).all(|earlier| earlier != call) {
            self.links.push((chain, call));
            longer = Chain(self.links.len() as u32);
        }
        self.extended.insert((chain, call), longer);
        longer
    }

    /// The innermost first.
    pub fn calls(&self, chain: Chain) -> impl Iterator<Item = Offset> {
        let link = |chain: Chain| Some(self.links[chain.0.checked_sub(1)? as usize]);
        std::iter::successors(link(chain), move |&(shorter, _)| link(shorter)).map(|(_, call)| call)
    }

    pub fn is_full(&self) -> bool {
        self.links.len() >= MAX_CHAINS
    }
}

#[derive(Default)]
pub struct Counts {
    pub cycles: FxHashMap<(Chain, Offset), u64>,
    /// By the instruction that was called.
    pub calls: FxHashMap<Offset, u64>,
}

impl Counts {
    pub fn add(&mut self, other: &Counts) {
        other.cycles.iter().for_each(|(&place, cycles)| *self.cycles.entry(place).or_default() += cycles);
        other.calls.iter().for_each(|(&target, calls)| *self.calls.entry(target).or_default() += calls);
    }

    /// For each chain, the instructions that ran under it with their cycles.
    pub fn by_chain(&self) -> FxHashMap<Chain, Vec<(Offset, u64)>> {
        let mut chains = FxHashMap::<_, Vec<_>>::default();
        for (&(chain, offset), &cycles) in &self.cycles {
            chains.entry(chain).or_default().push((offset, cycles));
        }
        chains
    }
}

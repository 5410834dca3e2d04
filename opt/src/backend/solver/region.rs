//! A connected set of hot pieces, described apart from the allocator's choices inside it.

use std::collections::{BTreeMap, BTreeSet};

use cranelift_entity::SecondaryMap;
use petgraph::graphmap::DiGraphMap;
use v32_emu::isa::{Reg, RegSet};

use super::pieces::{self, LinkId, Needs, PieceId, Pieces};
use crate::backend::lifetimes::register_operands;
use crate::backend::steps::{Location, Step};
use crate::ir::{Function, Op, Source, Value};

/// The most instructions and pieces in a region, counted together.
const MAX_SIZE: usize = 80;
/// A region does not grow along a link this much colder than its first piece.
const COLD: f64 = 1.0 / 24.0;
/// Registers that a region may use beyond the function's. Callers lose each one that it does use.
const EXTRA_REGISTERS: usize = 2;

/// Groups of pieces whose moves take at least `threshold` cycles. Each grows from the piece that wastes the most
/// along the busiest links, so it takes in a whole loop before anything around it.
pub fn group(all: &Pieces, threshold: f64) -> Vec<Vec<PieceId>> {
    let waste = |id: PieceId| all.overhead(&[id], &all.pieces[id].entries).cycles;
    let mut seeds: Vec<(PieceId, f64)> = all.pieces.keys().map(|id| (id, waste(id))).collect();
    seeds.retain(|&(id, waste)| !all.pieces[id].fixed && waste * 4.0 >= threshold);
    seeds.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (mut groups, mut taken) = (Vec::new(), BTreeSet::new());
    for (seed, _) in seeds {
        let (mut members, mut size) = (Vec::new(), 0);
        let mut frontier = vec![(seed, all.pieces[seed].weight)];
        while let Some(best) = (0..frontier.len()).max_by(|&a, &b| frontier[a].1.total_cmp(&frontier[b].1)) {
            let (id, _) = frontier.remove(best);
            let piece = &all.pieces[id];
            let grown = size + 1 + piece.insts().count();
            if !piece.fixed && grown <= MAX_SIZE && taken.insert(id) {
                size = grown;
                members.push(id);
                let links = piece.entries.iter().chain(&piece.exits).map(|&link| &all.links[link]);
                let warm = links.filter(|link| link.weight >= COLD * all.pieces[seed].weight);
                frontier.extend(warm.map(|link| (if link.from == id { link.to } else { link.from }, link.weight)));
            }
        }
        members.sort();
        if all.overhead(&members, &links_of(all, &members)).cycles >= threshold {
            groups.push(members);
        }
    }
    groups
}

fn links_of(all: &Pieces, members: &[PieceId]) -> Vec<LinkId> {
    let links = members.iter().flat_map(|&id| all.pieces[id].entries.iter().chain(&all.pieces[id].exits));
    links.copied().collect::<BTreeSet<_>>().into_iter().collect()
}

/// A value that is live somewhere in the region.
#[derive(Clone, Copy, Default)]
pub struct Item {
    /// A register that the allocator gave it.
    pub guess: Option<Reg>,
    /// The word of the frame that the allocator gave it, where it stays if it gets no register.
    pub home: Option<Location>,
    /// Whether it can always be fetched: it is a constant, or its home has it on entry and is no other's.
    pub backed: bool,
}

/// What crosses a link. A side inside the region is wherever the solver puts the value.
pub enum Transfer {
    Within {
        from: Value,
        to: Value,
    },
    /// `from` is in each of the places `at`.
    Enter {
        from: Value,
        at: Vec<Location>,
        to: Value,
    },
    Leave {
        from: Value,
        to: Location,
    },
}

pub struct Region<'a> {
    pub f: &'a Function,
    pub all: &'a Pieces,
    pub members: Vec<PieceId>,
    /// Every link with an end in the region.
    pub links: Vec<LinkId>,
    pub transfers: BTreeMap<LinkId, Vec<Transfer>>,
    pub items: BTreeMap<Value, Item>,
    pub live_in: BTreeMap<PieceId, BTreeSet<Value>>,
    /// Without a branch's condition, unless it is also needed later.
    pub live_out: BTreeMap<PieceId, BTreeSet<Value>>,
    pub registers: RegSet,
}

impl<'a> Region<'a> {
    pub fn new(
        f: &'a Function,
        all: &'a Pieces,
        needs: &SecondaryMap<PieceId, Needs>,
        members: Vec<PieceId>,
        registers: RegSet,
    ) -> Region<'a> {
        let extra: RegSet = (registers - all.in_use).iter().take(EXTRA_REGISTERS).collect();
        let (links, registers) = (links_of(all, &members), (registers & all.in_use) | extra);
        let [live_in, live_out] = Default::default();
        let mut this = Region {
            f,
            all,
            members,
            links,
            transfers: BTreeMap::new(),
            items: BTreeMap::new(),
            live_in,
            live_out,
            registers,
        };
        this.collect_items(needs);
        // A constant that gets a register has it throughout.
        let leaves: Vec<Value> = this.items.keys().copied().filter(|&value| f[value].op.is_leaf()).collect();
        for &id in &this.members {
            let params = all.pieces[id].entries.iter().flat_map(|&link| &all.links[link].steps.params);
            let values = needs[id].iter().chain(params).map(|need| need.1);
            this.live_in.insert(id, values.chain(leaves.iter().copied()).collect());
            this.live_out.insert(id, leaves.iter().copied().collect());
        }
        this.links.clone().into_iter().for_each(|link| this.add_transfers(link, needs));
        this.find_backed();
        this.drop_bystanders();
        this
    }

    pub fn contains(&self, piece: PieceId) -> bool {
        self.members.binary_search(&piece).is_ok()
    }

    /// The operands that an instruction needs in registers.
    pub fn operands(&self, inst: Value) -> impl Iterator<Item = Value> {
        register_operands(self.f, inst).into_iter().map(move |(index, ..)| self.f[inst].args[index])
    }

    fn note(&mut self, (at, value): (Location, Value)) {
        let item = self.items.entry(value).or_default();
        match at {
            Location::Reg(reg) => item.guess = item.guess.or(Some(reg)),
            _ if self.f[value].op.is_leaf() => {}
            _ => item.home = item.home.or(Some(at)),
        }
    }

    fn collect_items(&mut self, needs: &SecondaryMap<PieceId, Needs>) {
        let (f, all) = (self.f, self.all);
        for id in self.members.clone() {
            let piece = &all.pieces[id];
            needs[id].iter().for_each(|&need| self.note(need));
            for step in &piece.steps {
                let Step::Run { inst, result, .. } = *step else { continue };
                result.into_iter().for_each(|reg| self.note((Location::Reg(reg), inst)));
                self.operands(inst).collect::<Vec<_>>().into_iter().for_each(|v| _ = self.items.entry(v).or_default());
            }
            piece.exit.iter().for_each(|&need| self.note(need));
            piece.entries.iter().flat_map(|&link| &all.links[link].steps.params).for_each(|&param| self.note(param));
            for link in piece.exits.iter().map(|&link| &all.links[link]) {
                pieces::after_moves(f, link, &needs[link.to]).into_iter().for_each(|need| self.note(need));
            }
        }
    }

    fn add_transfers(&mut self, id: LinkId, needs: &SecondaryMap<PieceId, Needs>) {
        let (f, link) = (self.f, &self.all.links[id]);
        let wanted = pieces::after_moves(f, link, &needs[link.to]);
        let arrivals = self.live_in.get(&link.to).into_iter().flatten().map(|&to| (link.source_of(to), to));
        let arrivals = arrivals.filter(|&(from, _)| f[from].op != Op::Undef);
        let transfers = match (self.contains(link.from), self.contains(link.to)) {
            (true, true) => {
                arrivals.filter(|(from, to)| from != to).map(|(from, to)| Transfer::Within { from, to }).collect()
            }
            (true, false) => wanted.iter().map(|&(to, from)| Transfer::Leave { from, to }).collect(),
            (false, _) => {
                let supply = pieces::before(f, &link.steps.moves, wanted.clone());
                let places = |value| supply.iter().filter(|need| need.1 == value).map(|need| need.0).collect();
                arrivals.map(|(from, to)| Transfer::Enter { from, at: places(from), to }).collect()
            }
        };
        self.transfers.insert(id, transfers);
        self.live_out.entry(link.from).and_modify(|live| live.extend(wanted.iter().map(|need| need.1)));
    }

    fn find_backed(&mut self) {
        let mut owners = BTreeMap::<Location, usize>::new();
        self.items.values().filter_map(|item| item.home).for_each(|home| *owners.entry(home).or_default() += 1);
        for (&value, item) in &mut self.items {
            item.backed = self.f[value].op.is_leaf() || item.home.is_some_and(|home| owners[&home] == 1);
        }
        for piece in self.members.iter().map(|&id| &self.all.pieces[id]) {
            let params = piece.entries.iter().flat_map(|&link| &self.all.links[link].steps.params);
            for defined in piece.insts().chain(params.map(|param| param.1)) {
                self.items.entry(defined).and_modify(|item| item.backed = false);
            }
        }
        for transfer in self.transfers.values().flatten() {
            if let Transfer::Enter { at, to, .. } = transfer {
                self.items.entry(*to).and_modify(|item| item.backed &= item.home.is_none_or(|home| at.contains(&home)));
            }
        }
    }

    /// Forgets the values that only pass by in their homes, of which a large function has hundreds.
    fn drop_bystanders(&mut self) {
        let mut involved = BTreeSet::new();
        for piece in self.members.iter().map(|&id| &self.all.pieces[id]) {
            involved
                .extend(piece.insts().flat_map(|inst| self.operands(inst)).chain(piece.exit.iter().map(|arg| arg.1)));
        }
        let items = &self.items;
        for transfers in self.transfers.values_mut() {
            transfers.retain(|transfer| match *transfer {
                Transfer::Leave { from, to } => !(items[&from].backed && items[&from].home == Some(to)),
                _ => true,
            });
            involved.extend(transfers.iter().filter_map(|transfer| match *transfer {
                Transfer::Within { from, .. } | Transfer::Leave { from, .. } => Some(from),
                Transfer::Enter { .. } => None,
            }));
        }
        self.items.retain(|value, item| !item.backed || involved.contains(value));
        let kept = |value: &Value| self.items.contains_key(value);
        self.live_in.values_mut().chain(self.live_out.values_mut()).for_each(|live| live.retain(kept));
        for transfers in self.transfers.values_mut() {
            transfers.retain(|transfer| !matches!(transfer, Transfer::Enter { to, .. } if !kept(to)));
        }
    }

    pub fn is_loop(&self) -> bool {
        let ends = self.links.iter().map(|&id| (self.all.links[id].from, self.all.links[id].to));
        let inner = ends.filter(|&(from, to)| self.contains(from) && self.contains(to));
        petgraph::algo::is_cyclic_directed(&DiGraphMap::<_, (), rustc_hash::FxBuildHasher>::from_edges(inner))
    }

    pub fn cycles(&self) -> f64 {
        self.members.iter().map(|&id| self.all.pieces[id].cycles()).sum()
    }

    /// Where its hottest piece starts.
    pub fn source(&self) -> Source {
        let pieces = self.members.iter().rev().map(|&id| &self.all.pieces[id]);
        let hottest = pieces.max_by(|a, b| a.weight.total_cmp(&b.weight)).expect("a region has its seed");
        hottest.insts().next().map_or(self.f[hottest.block].exit.source, |inst| self.f[inst].source)
    }
}

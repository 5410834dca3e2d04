//! Chooses a register for each value, by priority and with eviction.
//!
//! A value is *resident* if it has one register for its whole life; over a call that overwrites that register it
//! waits in its home in the frame. Any other value lives in its home, or is a constant, and is brought into a
//! register for *visits*: for a whole loop, for a run of uses in one block, or for one use.
//!
//! Coalescing is optimistic (Park and Moon). What finds no register cheaply enough falls apart and tries again: a
//! group into its values, a value into visits, a visit into smaller ones. A visit for a single use cannot fail,
//! since it may evict anything else.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BinaryHeap};

use cranelift_entity::SecondaryMap;
use smallvec::{SmallVec, smallvec};
use v32_emu::isa::{Reg, RegSet};

use super::Abi;
use super::coalesce::{Affinities, Partner};
use super::lifetimes::{Lifetimes, Point, Span, Spans, Use, covers, normalize};
use crate::ir::{Block, Cfg, Function, Loop, Loops, Op, Value};

/// What a use is worth in a register if the value would have to be copied for it anyway.
const COPIED: f64 = 0.02;

/// A stretch for which a value that is not resident is in a register.
#[derive(Clone, Debug)]
pub struct Visit {
    pub value: Value,
    pub reg: Reg,
    pub spans: Spans,
    pub start: Start,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// The value is computed into the register, and stored from there.
    Definition,
    /// It is fetched just before this point.
    Use(Point),
    /// It is fetched on the way from this preheader into its loop.
    Loop(Block),
}

pub struct Allocation {
    pub resident: SecondaryMap<Value, Option<Reg>>,
    pub visits: Vec<Visit>,
    /// Resident values that are stored once, when defined, and not before each call.
    pub saved_early: SecondaryMap<Value, bool>,
    /// Values with the same number can share a home.
    pub family: SecondaryMap<Value, usize>,
    occupied: [Timeline; Reg::COUNT],
}

impl Allocation {
    /// The registers that hold something at a point.
    pub fn busy(&self, point: Point) -> RegSet {
        let span = [Span { start: point, end: point + 1 }];
        Reg::all().filter(|reg| self.occupied[reg.index()].occupants(&span).next().is_some()).collect()
    }
}

/// When one register is taken: the start of each span, with its end and its item.
#[derive(Default)]
struct Timeline(BTreeMap<Point, (Point, usize)>);

impl Timeline {
    fn occupants(&self, spans: &[Span]) -> impl Iterator<Item = usize> {
        spans.iter().flat_map(|span| {
            self.0.range(..span.end).rev().take_while(|entry| entry.1.0 > span.start).map(|entry| entry.1.1)
        })
    }
}

enum Kind {
    Values(Vec<Value>),
    Visit { value: Value, uses: Vec<Use>, start: Start, scope: Option<Loop> },
}

struct Item {
    kind: Kind,
    spans: Spans,
    /// The cycles lost if it has to fall apart.
    loss: f64,
    reg: Option<Reg>,
}

/// Items that want a particular register choose first; the others in order of loss per point.
struct Turn(bool, f64, usize);

impl Ord for Turn {
    fn cmp(&self, other: &Turn) -> Ordering {
        self.0.cmp(&other.0).then(self.1.total_cmp(&other.1)).then(other.2.cmp(&self.2))
    }
}

impl PartialOrd for Turn {
    fn partial_cmp(&self, other: &Turn) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Turn {
    fn eq(&self, other: &Turn) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Turn {}

type Costs = [f64; Reg::COUNT];

struct Allocator<'a> {
    f: &'a Function,
    cfg: &'a Cfg,
    loops: &'a Loops,
    lifetimes: &'a Lifetimes<'a>,
    affinities: Affinities,
    registers: RegSet,
    items: Vec<Item>,
    queue: BinaryHeap<Turn>,
    occupied: [Timeline; Reg::COUNT],
    /// The register that each value is computed into, so far.
    defined_in: SecondaryMap<Value, Option<Reg>>,
    spilled: SecondaryMap<Value, bool>,
}

pub fn allocate(
    f: &Function,
    cfg: &Cfg,
    loops: &Loops,
    lifetimes: &Lifetimes,
    fixed: Option<&Abi>,
    registers: RegSet,
) -> Allocation {
    let mut allocator = Allocator {
        f,
        cfg,
        loops,
        lifetimes,
        affinities: Affinities::new(f, cfg, lifetimes, fixed),
        registers,
        items: Vec::new(),
        queue: BinaryHeap::new(),
        occupied: Default::default(),
        defined_in: SecondaryMap::new(),
        spilled: SecondaryMap::new(),
    };
    for group in std::mem::take(&mut allocator.affinities.groups).into_iter().filter(|group| !group.is_empty()) {
        allocator.add_values(group);
    }
    for leaf in f.values.keys().filter(|&value| f[value].op.is_leaf() && f[value].op != Op::Undef) {
        allocator.add_visits(leaf, &lifetimes.uses[leaf], None);
    }
    while let Some(Turn(.., item)) = allocator.queue.pop() {
        allocator.place(item);
    }
    allocator.finish()
}

impl Allocator<'_> {
    fn add(&mut self, kind: Kind, spans: Spans, loss: f64) {
        self.items.push(Item { kind, spans, loss, reg: None });
        self.enqueue(self.items.len() - 1);
    }

    fn enqueue(&mut self, index: usize) {
        let item = &self.items[index];
        let wants = |&value: &Value| self.affinities.partners[value].iter().any(|p| matches!(p.0, Partner::Fixed(_)));
        let particular = matches!(&item.kind, Kind::Values(values) if values.iter().any(wants));
        let points: u32 = item.spans.iter().map(|span| span.end - span.start).sum();
        // A visit for one use goes last, to take the register of the result that overwrites it.
        let density = if item.loss.is_finite() { item.loss / f64::from(points) } else { -1.0 };
        self.queue.push(Turn(particular, density, index));
    }

    fn add_values(&mut self, values: Vec<Value>) {
        let mut spans: Spans = values.iter().flat_map(|&value| self.lifetimes.spans[value].iter().copied()).collect();
        normalize(&mut spans);
        let loss = values.iter().map(|&value| self.spill_cost(value, values.len() > 1)).sum();
        self.add(Kind::Values(values), spans, loss);
    }

    /// The cycles that a value costs if it is not resident; `together` if the rest of its group is not either.
    fn spill_cost(&self, value: Value, together: bool) -> f64 {
        let computed = self.is_computed(value);
        let store = if computed { self.cfg.weight(self.lifetimes.homes[value]) } else { 0.0 };
        let moves = self.affinities.partners[value].iter().map(|&(partner, weight)| match partner {
            Partner::Edge(other) if self.affinities.group_of[other] == self.affinities.group_of[value] => {
                if together || self.spilled[other] { 0.0 } else { weight / 2.0 }
            }
            Partner::Tied(_) => 0.0,
            _ => weight,
        });
        store + moves.sum::<f64>() + self.fetch_cost(value, &self.lifetimes.uses[value], None)
    }

    /// Whether the value comes from an instruction that needs a register to put it in.
    fn is_computed(&self, value: Value) -> bool {
        !matches!(self.f[value].op, Op::Param | Op::Result(_)) && !self.f[value].op.is_leaf()
    }

    /// The uses by the largest loop, inside `within`, that the value is defined outside of; or else by block.
    fn partition<'u>(&self, value: Value, uses: &'u [Use], within: Option<Loop>) -> Vec<(Option<Loop>, Vec<&'u Use>)> {
        let home = self.lifetimes.homes[value];
        let mut parts: BTreeMap<Result<Loop, Block>, Vec<&Use>> = BTreeMap::new();
        for used in uses {
            let around = self.loops.around(used.block);
            let scope = around.take_while(|&id| Some(id) != within && !self.loops.contains(id, home)).last();
            parts.entry(scope.ok_or(used.block)).or_default().push(used);
        }
        parts.into_iter().map(|(scope, uses)| (scope.ok(), uses)).collect()
    }

    /// What fetching the value for one use costs, beyond what the use costs with the value in a register.
    fn use_cost(&self, value: Value, used: &Use, outlives: bool) -> f64 {
        let copied = used.tied.is_some_and(|result| {
            let other_dies = |&other: &Value| {
                other != value && self.affinities.partners[result].iter().any(|p| p.0 == Partner::Tied(other))
            };
            outlives && !self.f[result].args.iter().any(other_dies)
        });
        self.cfg.weight(used.block) * if copied { COPIED } else { 1.0 }
    }

    /// The least that fetching the value for these uses costs, if registers can be had for visits.
    fn fetch_cost(&self, value: Value, uses: &[Use], within: Option<Loop>) -> f64 {
        let outlives = |used: &Use| self.f[value].op.is_leaf() || covers(&self.lifetimes.spans[value], used.point + 1);
        let cost = |(scope, uses): (Option<Loop>, Vec<&Use>)| {
            let singly: f64 = uses.iter().map(|used| self.use_cost(value, used, outlives(used))).sum();
            singly.min(self.cfg.weight(scope.map_or(uses[0].block, |id| self.loops.entry(self.cfg, id).from)))
        };
        match uses {
            [] => 0.0,
            [only] if only.block == self.lifetimes.homes[value] => self.use_cost(value, only, outlives(only)),
            _ => self.partition(value, uses, within).into_iter().map(cost).sum(),
        }
    }

    fn add_visits(&mut self, value: Value, uses: &[Use], within: Option<Loop>) {
        for (scope, uses) in self.partition(value, uses, within) {
            let uses: Vec<Use> = uses.into_iter().copied().collect();
            let Some(id) = scope else {
                self.add_run(value, uses, false);
                continue;
            };
            let mut spans: Spans = self.loops.all[id].blocks.iter().map(|&block| self.lifetimes.span(block)).collect();
            normalize(&mut spans);
            let preheader = self.loops.entry(self.cfg, id).from;
            let loss = self.fetch_cost(value, &uses, scope) - self.cfg.weight(preheader);
            self.add(Kind::Visit { value, uses, start: Start::Loop(preheader), scope }, spans, loss);
        }
    }

    /// Adds a visit for uses in one block, which starts at the value's definition if `defining`.
    fn add_run(&mut self, value: Value, uses: Vec<Use>, defining: bool) {
        let definition = self.lifetimes.points[value] + 1;
        let first = if defining { definition } else { uses[0].point };
        let end = uses.iter().map(|used| used.point + 1 + u32::from(used.late)).fold(first + 1, u32::max);
        let shared = uses.iter().filter(|used| used.point != first);
        let loss = shared.map(|used| self.use_cost(value, used, used.point + 2 < end)).reduce(|a, b| a + b);
        let start = if defining { Start::Definition } else { Start::Use(first) };
        let spans = smallvec![Span { start: first, end }];
        self.add(Kind::Visit { value, uses, start, scope: None }, spans, loss.unwrap_or(f64::INFINITY));
    }

    /// The cost of each register to a value that is live in `spans`: a load after the calls that overwrite it and,
    /// unless its home has it already, a store.
    fn call_costs(&self, value: Value, spans: &[Span], uses: &[Use]) -> (Costs, Costs) {
        let (mut loads, mut stores) = ([0.0; Reg::COUNT], [0.0; Reg::COUNT]);
        let (mut previous, mut away, mut stored) = (None, RegSet::EMPTY, RegSet::EMPTY);
        for call in self.lifetimes.crossed(spans) {
            match previous.replace((call.block, call.point)) {
                Some((block, point)) if block == call.block => {
                    let next_use = uses.get(uses.partition_point(|used| used.point < point));
                    away = if next_use.is_some_and(|used| used.point < call.point) { RegSet::EMPTY } else { away };
                }
                _ => (away, stored) = (RegSet::EMPTY, RegSet::EMPTY),
            }
            let destroyed = call.destroys(self.f, value);
            (destroyed - away).iter().for_each(|reg| loads[reg.index()] += self.cfg.weight(call.block));
            (destroyed - stored).iter().for_each(|reg| stores[reg.index()] += self.cfg.weight(call.block));
            (away, stored) = (away | destroyed, stored | destroyed);
        }
        (loads, stores)
    }

    /// What each register would cost the item in moves, saves and reloads.
    fn costs(&self, item: &Item) -> Costs {
        let mut costs = [0.0; Reg::COUNT];
        let mut prefer = |wanted: Option<Reg>, weight: f64| {
            Reg::all().filter(|&reg| Some(reg) != wanted).for_each(|reg| costs[reg.index()] += weight);
        };
        let mut extra = [0.0; Reg::COUNT];
        match &item.kind {
            Kind::Values(values) => {
                for &value in values {
                    for &(partner, weight) in &self.affinities.partners[value] {
                        match partner {
                            Partner::Fixed(reg) => prefer(Some(reg), weight),
                            Partner::Edge(other) if self.spilled[other] => prefer(None, weight),
                            Partner::Edge(other) | Partner::Tied(other) if self.defined_in[other].is_some() => {
                                let slight = matches!(partner, Partner::Tied(_));
                                prefer(self.defined_in[other], if slight { weight / 2.0 } else { weight * 0.49 });
                            }
                            _ => {}
                        }
                    }
                    let (loads, stores) =
                        self.call_costs(value, &self.lifetimes.spans[value], &self.lifetimes.uses[value]);
                    let once = self.cfg.weight(self.lifetimes.homes[value]);
                    (0..Reg::COUNT).for_each(|reg| extra[reg] += loads[reg] + stores[reg].min(once));
                }
            }
            Kind::Visit { value, uses, start, scope } => {
                let last = uses.last().filter(|_| scope.is_none());
                if let Some((used, result)) = last.and_then(|used| Some((used, self.defined_in[used.tied?]?))) {
                    prefer(Some(result), self.cfg.weight(used.block) * COPIED / 2.0);
                }
                for &(partner, weight) in
                    self.affinities.partners[*value].iter().filter(|_| *start == Start::Definition)
                {
                    if let Partner::Tied(operand) = partner {
                        prefer(self.defined_in[operand], weight * COPIED / 2.0);
                    }
                }
                extra = self.call_costs(*value, &item.spans, uses).0;
            }
        }
        std::array::from_fn(|reg| costs[reg] + extra[reg])
    }

    fn place(&mut self, index: usize) {
        if let Kind::Values(values) = &self.items[index].kind
            && let [value] = values[..]
        {
            self.items[index].loss = self.spill_cost(value, false);
        }
        let item = &self.items[index];
        let costs = self.costs(item);
        let mut order: SmallVec<[Reg; Reg::COUNT]> = self.registers.iter().collect();
        order.sort_by(|a, b| costs[a.index()].total_cmp(&costs[b.index()]));
        let mut best: Option<(f64, Reg, SmallVec<[usize; 4]>)> = None;
        // A value that nothing uses still needs a register to be computed into.
        let limit = item.loss * 1.000_001;
        for reg in order {
            let limit = best.as_ref().map_or(limit, |best| best.0);
            let (mut cost, mut evicted) = (costs[reg.index()], SmallVec::new());
            if cost > limit {
                break;
            }
            for other in self.occupied[reg.index()].occupants(&item.spans) {
                if !evicted.contains(&other) {
                    evicted.push(other);
                    // Only a cheaper item can be evicted, so evictions cannot go round in a circle.
                    let loss = self.items[other].loss;
                    cost += if loss < 0.9 * item.loss { loss * 1.1 + f64::MIN_POSITIVE } else { f64::INFINITY };
                    if cost > limit || cost.is_infinite() {
                        break;
                    }
                }
            }
            if cost.is_finite() && if best.is_some() { cost < limit } else { cost <= limit } {
                best = Some((cost, reg, evicted));
            }
        }
        let Some((_, reg, evicted)) = best else { return self.split(index) };
        for other in evicted {
            self.assign(other, None);
            self.enqueue(other);
        }
        self.assign(index, Some(reg));
    }

    fn assign(&mut self, index: usize, reg: Option<Reg>) {
        let item = &mut self.items[index];
        for span in &item.spans {
            match (item.reg, reg) {
                (_, Some(reg)) => self.occupied[reg.index()].0.insert(span.start, (span.end, index)),
                (old, None) => old.and_then(|old| self.occupied[old.index()].0.remove(&span.start)),
            };
        }
        item.reg = reg;
        match &item.kind {
            Kind::Values(values) => values.iter().for_each(|&value| self.defined_in[value] = reg),
            Kind::Visit { value, start: Start::Definition, .. } => self.defined_in[*value] = reg,
            Kind::Visit { .. } => {}
        }
    }

    fn split(&mut self, index: usize) {
        assert!(self.items[index].loss.is_finite(), "an instruction needs more registers than there are");
        match std::mem::replace(&mut self.items[index].kind, Kind::Values(Vec::new())) {
            Kind::Values(values) if values.len() > 1 => {
                values.into_iter().for_each(|value| self.add_values(vec![value]))
            }
            Kind::Values(values) => {
                let value = values[0];
                self.spilled[value] = true;
                let mut uses = self.lifetimes.uses[value].to_vec();
                if self.is_computed(value) {
                    let near = uses.extract_if(.., |used| used.block == self.lifetimes.homes[value]).collect();
                    self.add_run(value, near, true);
                }
                self.add_visits(value, &uses, None);
            }
            Kind::Visit { value, uses, scope: scope @ Some(_), .. } => self.add_visits(value, &uses, scope),
            Kind::Visit { value, mut uses, start, .. } => {
                let defining = start == Start::Definition;
                let first = self.items[index].spans[0].start;
                let gap = |at: usize| uses[at].point - at.checked_sub(1).map_or(first, |before| uses[before].point);
                // Cut at the widest gap, or of equal ones the most central.
                let widest = (0..uses.len()).max_by_key(|&at| (gap(at), at.min(uses.len() - at)));
                let later = uses.split_off(widest.expect("a visit that can fail has a use"));
                self.add_run(value, uses, defining);
                self.add_run(value, later, false);
            }
        }
    }

    fn finish(self) -> Allocation {
        let (mut resident, mut saved_early, mut visits) = (SecondaryMap::new(), SecondaryMap::new(), Vec::new());
        for item in &self.items {
            let Some(reg) = item.reg else { continue };
            match item.kind {
                Kind::Values(ref values) => {
                    for &value in values {
                        resident[value] = Some(reg);
                        let (_, stores) = self.call_costs(value, &self.lifetimes.spans[value], &[]);
                        let once = self.cfg.weight(self.lifetimes.homes[value]);
                        saved_early[value] = stores[reg.index()] > 0.0 && stores[reg.index()] >= once;
                    }
                }
                Kind::Visit { value, start, .. } => visits.push(Visit { value, reg, spans: item.spans.clone(), start }),
            }
        }
        Allocation { resident, visits, saved_early, family: self.affinities.group_of, occupied: self.occupied }
    }
}

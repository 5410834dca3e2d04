//! Finds which values would like to share a register, and groups those that can, dearest copy first.
//!
//! Copies come from two places: an edge passes an argument to a parameter, and an operation overwrites its first
//! operand (either one, if they can be swapped).

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;
use v32_emu::isa::Reg;

use super::Abi;
use super::lifetimes::{Lifetimes, Span, Spans, Use, covers, normalize};
use crate::Place;
use crate::ir::{Cfg, ExitKind, Function, Op, Value};

/// Where a value comes from or goes to by a move, which is saved if it is there already.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Partner {
    /// Across an edge.
    Edge(Value),
    /// The result of the operation that overwrites it, or the other way round.
    Tied(Value),
    Fixed(Reg),
    /// A stack word of a call, or a register that is chosen to suit.
    Elsewhere,
}

pub struct Affinities {
    pub partners: SecondaryMap<Value, SmallVec<[(Partner, f64); 2]>>,
    /// Values that are never live together and would all like one register.
    pub groups: Vec<Vec<Value>>,
    pub group_of: SecondaryMap<Value, usize>,
}

fn disjoint(a: &[Span], b: &[Span]) -> bool {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    short.iter().all(|span| long.get(long.partition_point(|l| l.end <= span.start)).is_none_or(|l| l.start >= span.end))
}

impl Affinities {
    pub fn new(f: &Function, cfg: &Cfg, lifetimes: &Lifetimes, fixed: Option<&Abi>) -> Affinities {
        let mut this = Affinities { partners: SecondaryMap::new(), groups: Vec::new(), group_of: SecondaryMap::new() };
        this.note_calls(f, cfg, lifetimes, fixed);
        let mut copies: Vec<(Value, Value, f64)> = Vec::new();
        for data in f.blocks.values() {
            for edge in &data.exit.edges {
                // A move on an edge of a branch may need a jump as well.
                let own_block = data.exit.edges.len() > 1 && cfg.preds(edge.to).len() > 1;
                let weight = edge.weight * if own_block { 1.5 } else { 1.01 };
                for (&arg, &param) in edge.args.iter().zip(&f[edge.to].params).filter(|pair| !f[*pair.0].op.is_leaf()) {
                    this.partners[arg].push((Partner::Edge(param), weight));
                    this.partners[param].push((Partner::Edge(arg), weight));
                    copies.push((arg, param, weight));
                }
            }
            for value in data.defs() {
                let last = |used: &&Use| !covers(&lifetimes.spans[value], used.point + 1);
                for used in lifetimes.uses[value].iter().filter(last) {
                    let Some(result) = used.tied else { continue };
                    this.partners[value].push((Partner::Tied(result), cfg.weight(used.block)));
                    this.partners[result].push((Partner::Tied(value), cfg.weight(used.block)));
                    copies.push((value, result, cfg.weight(used.block)));
                }
            }
        }
        copies.sort_by(|a, b| b.2.total_cmp(&a.2));
        this.group(f, lifetimes, &copies);
        this
    }

    fn note_calls(&mut self, f: &Function, cfg: &Cfg, lifetimes: &Lifetimes, fixed: Option<&Abi>) {
        let mut note = |value: Value, place: Option<Place>, weight: f64| {
            let partner = if let Some(Place::Reg(reg)) = place { Partner::Fixed(reg) } else { Partner::Elsewhere };
            self.partners[value].push((partner, weight));
        };
        for (place, &param) in f.params.iter().zip(&f[Function::ENTRY].params) {
            note(param, fixed.map(|abi| abi.param(place)), f.weight);
        }
        for (block, data) in f.blocks.iter().filter(|(_, data)| data.exit.kind == ExitKind::Return) {
            for (place, &result) in f.results.iter().zip(&data.exit.args) {
                note(result, fixed.map(|abi| abi.result(place)), cfg.weight(block));
            }
        }
        for call in &lifetimes.calls {
            call.arguments(f).for_each(|(place, arg)| note(arg, Some(place), cfg.weight(call.block)));
        }
        for (block, inst) in f.insts() {
            if let Op::Result(place) = f[inst].op {
                let call =
                    &lifetimes.calls[lifetimes.calls.partition_point(|call| call.point < lifetimes.points[inst])];
                note(inst, Some(call.abi.result(place)), cfg.weight(block));
            }
        }
    }

    fn group(&mut self, f: &Function, lifetimes: &Lifetimes, copies: &[(Value, Value, f64)]) {
        let mut spans: Vec<Spans> = Vec::new();
        for value in f.blocks.values().flat_map(|data| data.defs()).filter(|&value| f[value].op.has_value()) {
            self.group_of[value] = self.groups.len();
            self.groups.push(vec![value]);
            spans.push(lifetimes.spans[value].clone());
        }
        for &(a, b, _) in copies {
            let (a, b) = (self.group_of[a], self.group_of[b]);
            if a != b && disjoint(&spans[a], &spans[b]) {
                let (into, from) = if self.groups[a].len() < self.groups[b].len() { (b, a) } else { (a, b) };
                let (members, more) = (std::mem::take(&mut self.groups[from]), std::mem::take(&mut spans[from]));
                members.iter().for_each(|&member| self.group_of[member] = into);
                self.groups[into].extend(members);
                spans[into].extend(more);
                normalize(&mut spans[into]);
            }
        }
    }
}

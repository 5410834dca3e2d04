//! Turns the solver's plan for a region into steps.

use std::collections::{BTreeMap, BTreeSet};

use v32_emu::isa::{Reg, RegSet};

use super::model::Plan;
use super::pieces::{Change, LinkId, PieceId};
use super::region::{Region, Transfer};
use crate::backend::lifetimes::register_operands;
use crate::backend::moves::{self, Supply};
use crate::backend::steps::{Bindings, EdgeSteps, Location, Step};
use crate::ir::Value;

pub fn spell(region: &Region, plan: &Plan) -> Change {
    let mut speller = Speller { region, plan, new_homes: BTreeMap::new() };
    let pieces = region.members.iter().map(|&piece| speller.piece(piece)).collect();
    let links = region.links.iter().map(|&link| (link, speller.link(link))).collect();
    Change { pieces, links, homes: region.all.homes + speller.new_homes.len() as u32 }
}

struct Speller<'a> {
    region: &'a Region<'a>,
    plan: &'a Plan,
    /// The frame words added for values, and for parking a word during moves.
    new_homes: BTreeMap<Result<Value, usize>, u32>,
}

impl Speller<'_> {
    fn new_home(&mut self, owner: Result<Value, usize>) -> Location {
        let next = self.region.all.homes + self.new_homes.len() as u32;
        Location::Home(*self.new_homes.entry(owner).or_insert(next))
    }

    fn register(&self, value: Value) -> Option<Reg> {
        self.plan.registers[&value]
    }

    fn location(&mut self, value: Value) -> Location {
        let known = self.register(value).map(Location::Reg).or(self.region.items[&value].home);
        known.unwrap_or_else(|| self.new_home(Ok(value)))
    }

    fn supply(&mut self, value: Value) -> Supply {
        let is_made = self.region.f[value].op.is_leaf() && self.register(value).is_none();
        if is_made { Supply::Leaf(value) } else { Supply::At(self.location(value)) }
    }

    fn held(&self, values: impl IntoIterator<Item = Value>) -> RegSet {
        values.into_iter().filter_map(|value| self.register(value)).collect()
    }

    fn spare(&self, busy: RegSet) -> Reg {
        (self.region.registers - busy).iter().next().expect("the model leaves a register free")
    }

    /// The value's own register, or one outside `busy` into which it is fetched.
    fn operand(&mut self, value: Value, busy: RegSet, steps: &mut Vec<Step>) -> Reg {
        self.register(value).unwrap_or_else(|| {
            let reg = self.spare(busy);
            steps.push(self.supply(value).fetch(reg));
            reg
        })
    }

    fn piece(&mut self, id: PieceId) -> (PieceId, Vec<Step>, Bindings) {
        let (region, mut exit_steps) = (self.region, Vec::new());
        let mut live = region.live_out[&id].clone();
        let mut exit = region.all.pieces[id].exit.clone();
        for (at, condition) in &mut exit {
            *at = Location::Reg(self.operand(*condition, self.held(live.iter().copied()), &mut exit_steps));
            live.insert(*condition);
        }
        let mut runs = vec![exit_steps];
        for &inst in self.plan.orders[&id].iter().rev() {
            live.remove(&inst);
            runs.push(self.run(inst, &live));
            live.extend(region.operands(inst));
        }
        (id, runs.into_iter().rev().flatten().collect(), exit)
    }

    /// One instruction with the moves around it. `live` has the values that must survive it.
    fn run(&mut self, inst: Value, live: &BTreeSet<Value>) -> Vec<Step> {
        let f = self.region.f;
        let (needs, args) = (register_operands(f, inst), &f[inst].args);
        let (kept, own) = (self.held(live.iter().copied()), self.register_of_result(inst));
        let in_place = |value| self.register(value).filter(|&reg| own.map_or(!kept.contains(reg), |own| own == reg));
        // The operand to overwrite: one that is in place, or else one that must be fetched anyway.
        let tied = needs.iter().filter(|need| need.1).map(|need| args[need.0]);
        let tied = tied.min_by_key(|&value| (in_place(value).is_none(), self.register(value).is_some()));
        let others: Vec<Value> = needs.iter().map(|need| args[need.0]).filter(|&value| Some(value) != tied).collect();
        let read = self.held(others.iter().copied());

        let mut steps = Vec::new();
        let result = f[inst].op.has_value().then(|| {
            let late = if tied.is_some() { read } else { RegSet::EMPTY };
            own.or(tied.and_then(in_place)).unwrap_or_else(|| self.spare(kept | late))
        });
        let (mut registers, mut busy) = (BTreeMap::new(), kept | read);
        if let Some((value, result)) = tied.zip(result) {
            if self.register(value) != Some(result) {
                steps.push(self.supply(value).fetch(result));
            }
            registers.insert(value, result);
            busy = busy.with(result);
        }
        for value in others {
            let reg = *registers.entry(value).or_insert_with(|| self.operand(value, busy, &mut steps));
            busy = busy.with(reg);
        }
        let mut operands = [None; 2];
        needs.iter().for_each(|need| operands[need.0] = Some(registers[&args[need.0]]));
        steps.push(Step::Run { inst, operands, result });
        if let (Some(reg), None) = (result, own) {
            steps.push(Step::Move { to: self.location(inst), from: Location::Reg(reg) });
        }
        steps
    }

    fn register_of_result(&self, inst: Value) -> Option<Reg> {
        self.plan.registers.get(&inst).copied().flatten()
    }

    fn link(&mut self, id: LinkId) -> EdgeSteps {
        let (region, link) = (self.region, &self.region.all.links[id]);
        let mut moves: Vec<(Location, Supply)> = Vec::new();
        for transfer in &region.transfers[&id] {
            let (to, from) = match *transfer {
                Transfer::Within { from, to } => (self.location(to), self.supply(from)),
                Transfer::Leave { from, to } => (to, self.supply(from)),
                Transfer::Enter { to, .. } if region.items[&to].backed && self.register(to).is_none() => continue,
                Transfer::Enter { from, ref at, to } => {
                    let to = self.location(to);
                    let nearest = at.iter().copied().min_by_key(|&at| (at != to, at));
                    (to, nearest.map_or(Supply::Leaf(from), Supply::At))
                }
            };
            moves.push((to, from));
        }
        let mut steps = EdgeSteps { moves: Vec::new(), params: link.steps.params.clone() };
        if region.contains(link.to) {
            steps.params.iter_mut().for_each(|(at, param)| *at = self.location(*param));
        }
        let staying = region.live_in.get(&link.to).into_iter().flatten().copied();
        let free = region.registers - self.held(staying);
        moves::sequence(moves, || free, |index| self.new_home(Err(index)), &mut steps.moves);
        steps
    }
}

//! A region as a constraint problem.
//!
//! Each instruction has a position in its piece. Each value has one place for the whole region: a register, or its
//! home. Two values that are live at once have different places. An operand or result that is at home passes through
//! a register that is free just then; the model only counts that there is one. Every move has a flag, weighted by how
//! often it would run. "Optimal" means that no choice within this model runs fewer moves.

use std::collections::BTreeMap;

use v32_emu::isa::{BinOp, Reg};

use super::pieces::{LinkId, PieceId};
use super::region::{Region, Transfer};
use crate::backend::lifetimes::register_operands;
use crate::backend::steps::Location;
use crate::constraints::{Effort, Flag, Int, Problem, Solution};
use crate::ir::{Function, Op, Value};

/// Places from this number up are homes.
const HOME: i32 = Reg::COUNT as i32;
/// Weights are rounded up to this part of the hottest piece's.
const RESOLUTION: f64 = 128.0;

const YES: Flag = Flag::Known(true);
const NO: Flag = Flag::Known(false);

pub struct Plan {
    /// A value without a register is at home.
    pub registers: BTreeMap<Value, Option<Reg>>,
    pub orders: BTreeMap<PieceId, Vec<Value>>,
    /// How many moves the model expects. Moves that go round in a circle take more.
    pub moves: usize,
}

pub struct Result {
    /// A plan with cheaper moves than the present steps.
    pub plan: Option<Plan>,
    /// The part of their cost that no plan gets below.
    pub bound: f64,
    /// Whether nothing beats the plan or, without one, the present steps.
    pub proved: bool,
}

pub fn solve(region: &Region, effort: &mut Effort) -> Result {
    let mut model = Model::new(region);
    let counts = region.all.move_counts(&region.members, &region.links);
    let present: u64 = counts.iter().map(|&(weight, moves)| model.units(weight) * moves as u64).sum();
    let positions: Vec<_> = region.members.iter().map(|&piece| (piece, model.piece(piece))).collect();
    region.links.iter().for_each(|&link| model.link(link));
    model.post_pairs();

    let Model { problem, places, .. } = model;
    let minimum = problem.minimise(present, effort);
    let plan = |solution: Solution| {
        let register = |int| Some(solution.value(int)).filter(|&place| place < HOME).map(|reg| Reg::new(reg as u8));
        let order = |(piece, mut insts): (PieceId, Vec<(Value, Int)>)| {
            insts.sort_by_key(|&(_, position)| solution.value(position));
            (piece, insts.into_iter().map(|inst| inst.0).collect())
        };
        Plan {
            registers: places.iter().map(|(&value, place)| (value, register(place.int))).collect(),
            orders: positions.into_iter().map(order).collect(),
            moves: solution.charges,
        }
    };
    let bound = minimum.bound as f64 / present.max(1) as f64;
    Result { plan: minimum.solution.map(plan), bound, proved: minimum.proved }
}

#[derive(Clone, Copy)]
struct Place {
    int: Int,
    at_home: Flag,
    /// The number of its home.
    home: i32,
}

/// What is asked of the places of two values.
#[derive(Default)]
struct Pair {
    /// They differ unless one flag of each of these is true.
    apart_unless: Vec<[Flag; 2]>,
    /// They are equal unless one flag of each of these is true.
    equal_unless: Vec<[Flag; 2]>,
}

struct Model<'a> {
    region: &'a Region<'a>,
    problem: Problem,
    places: BTreeMap<Value, Place>,
    pairs: BTreeMap<(Value, Value), Pair>,
    unit: f64,
}

impl<'a> Model<'a> {
    fn new(region: &'a Region) -> Model<'a> {
        let (mut problem, mut places, mut homes) = (Problem::new(), BTreeMap::new(), BTreeMap::new());
        for (&value, item) in &region.items {
            let next = HOME + homes.len() as i32;
            let home = *homes.entry(item.home.ok_or(value)).or_insert(next);
            let registers = region.registers.iter().map(|reg| reg.index() as i32);
            let int = problem.int(registers.chain([home]), item.guess.map_or(home, |reg| reg.index() as i32));
            let at_home = problem.flag(false);
            problem.tie(at_home, int, HOME);
            places.insert(value, Place { int, at_home, home });
        }
        let hottest = region.members.iter().map(|&id| region.all.pieces[id].weight).fold(f64::MIN_POSITIVE, f64::max);
        Model { region, problem, places, pairs: BTreeMap::new(), unit: hottest / RESOLUTION }
    }

    fn units(&self, weight: f64) -> u64 {
        ((weight / self.unit).ceil() as u64).max(1)
    }

    fn at_home(&self, value: Value) -> Flag {
        self.places[&value].at_home
    }

    fn pair(&mut self, a: Value, b: Value) -> &mut Pair {
        self.pairs.entry((a.min(b), a.max(b))).or_default()
    }

    fn apart(&mut self, a: Value, b: Value, unless: [Flag; 2]) {
        if a != b && !unless.contains(&YES) && !self.pair(a, b).apart_unless.contains(&unless) {
            self.pair(a, b).apart_unless.push(unless);
        }
    }

    /// One flag for each pair, so that "equal" and "different" contradict each other before any register is tried.
    fn post_pairs(&mut self) {
        for ((a, b), pair) in std::mem::take(&mut self.pairs) {
            let (a, b) = (self.places[&a].int, self.places[&b].int);
            let differ = if pair.apart_unless.contains(&[NO, NO]) { YES } else { self.problem.flag(false) };
            pair.apart_unless.iter().for_each(|&[p, q]| self.problem.any([p, q, differ]));
            pair.equal_unless.iter().for_each(|&[p, q]| self.problem.any([p, q, !differ]));
            self.problem.differ(if pair.apart_unless.is_empty() { NO } else { differ }, a, b);
            self.problem.equal(if pair.equal_unless.is_empty() { NO } else { !differ }, a, b);
        }
    }

    /// A move that runs if all of the flags, which say that values are at home, are true.
    fn charge(&mut self, weight: u64, when: &[Flag]) {
        match *when {
            [only] | [YES, only] => self.problem.add_cost(only, weight),
            _ => {
                let moved = self.problem.cost(weight);
                self.problem.any(when.iter().map(|&flag| !flag).chain([moved]));
            }
        }
    }

    /// Returns the position of each instruction.
    fn piece(&mut self, id: PieceId) -> Vec<(Value, Int)> {
        let (region, piece) = (self.region, &self.region.all.pieces[id]);
        let live_in: Vec<Value> = region.live_in[&id].iter().copied().collect();
        for (index, &a) in live_in.iter().enumerate() {
            live_in[..index].iter().for_each(|&b| self.apart(a, b, [NO, NO]));
        }
        let occupied: Vec<Flag> = live_in.iter().map(|&value| !self.at_home(value)).collect();
        self.problem.at_most(&occupied, region.registers.len() as i32);

        let weight = self.units(piece.weight);
        let mut order = Order::new(&mut self.problem, region, id);
        let defined = piece.insts().filter(|&inst| region.f[inst].op.has_value());
        let values: Vec<Value> = live_in.into_iter().chain(defined).collect();
        for (index, inst) in piece.insts().enumerate() {
            let mut live = BTreeMap::new();
            for &value in values.iter().filter(|&&value| value != inst) {
                let life = order.life(&mut self.problem, value, index);
                live.extend((!life.contains(&NO)).then_some((value, life)));
            }
            self.instruction(inst, weight, &live);
        }
        if let [(_, condition)] = piece.exit[..] {
            let others = region.live_out[&id].iter().filter(|&&value| value != condition);
            let occupied: Vec<Flag> = others.map(|&value| !self.at_home(value)).collect();
            self.problem.at_most(&occupied, region.registers.len() as i32 - 1);
            self.charge(weight, &[self.at_home(condition)]);
        }
        order.insts
    }

    /// `live` has the values that may be live after the instruction, which they are if both of their flags are true.
    fn instruction(&mut self, inst: Value, weight: u64, live: &BTreeMap<Value, [Flag; 2]>) {
        let f = self.region.f;
        let mut operands: Vec<Value> = self.region.operands(inst).collect();
        operands.dedup();
        let tied = register_operands(f, inst).iter().filter(|need| need.1).count().min(operands.len());
        let (tied, others) = operands.split_at(tied);
        let has_result = f[inst].op.has_value();
        if has_result {
            live.iter().for_each(|(&value, life)| self.apart(inst, value, life.map(|flag| !flag)));
            self.charge(weight, &[self.at_home(inst)]);
        }
        others.iter().for_each(|&operand| self.charge(weight, &[self.at_home(operand)]));
        if !tied.is_empty() {
            // A late operand is read after the first has been copied into the result's register.
            others.iter().for_each(|&late| self.apart(inst, late, [self.at_home(inst), NO]));
            self.overwrite(inst, tied, weight, live);
        }

        // The registers that the instruction needs whatever is live, and the operands that those take care of.
        let (own, covered) = match (has_result, tied) {
            (false, _) => (operands.len(), others),
            (true, [_]) => (1 + others.len(), others),
            (true, _) => (1, &[][..]),
        };
        let registers = self.region.registers.len();
        if live.len() + 2 > registers {
            let occupied: Vec<(Value, Flag)> = live.iter().map(|(&v, &life)| (v, self.occupies(v, life))).collect();
            let besides = |skipped: &[Value]| -> Vec<Flag> {
                occupied.iter().filter(|(value, _)| !skipped.contains(value)).map(|entry| entry.1).collect()
            };
            self.problem.at_most(&besides(covered), registers as i32 - own as i32);
            if tied.len() == 2 {
                self.problem.at_most(&besides(tied), registers as i32 - 2);
            }
        }
    }

    fn occupies(&mut self, value: Value, life: [Flag; 2]) -> Flag {
        if life == [YES, YES] {
            return !self.at_home(value);
        }
        let occupies = self.problem.flag(false);
        self.problem.any([!life[0], !life[1], self.at_home(value), occupies]);
        occupies
    }

    /// No copy is needed if one of the `tied` operands dies in the result's register.
    fn overwrite(&mut self, inst: Value, tied: &[Value], weight: u64, live: &BTreeMap<Value, [Flag; 2]>) {
        let copied = self.problem.cost(weight);
        let mut ways = vec![copied];
        for &operand in tied {
            let in_place = if tied.len() == 1 { !copied } else { self.problem.flag(false) };
            live.get(&operand).into_iter().for_each(|life| self.problem.any([!in_place, !life[0], !life[1]]));
            let unless = [!in_place, self.at_home(inst)];
            self.pair(inst, operand).equal_unless.push(unless);
            self.problem.any([copied, !self.at_home(operand)]);
            ways.push(in_place);
        }
        if let [a, b] = *tied {
            self.problem.any(ways);
            self.charge(weight, &[self.at_home(a), self.at_home(b)]);
        }
    }

    fn link(&mut self, id: LinkId) {
        let region = self.region;
        let weight = self.units(region.all.links[id].weight);
        let jumps = region.all.is_critical(id).then(|| self.problem.cost(weight));
        for transfer in &region.transfers[&id] {
            let moved = self.problem.cost(weight);
            // From memory to memory it takes two.
            let twice = self.transfer(transfer, moved);
            if !twice.contains(&NO) {
                self.charge(weight, &twice);
            }
            jumps.into_iter().for_each(|jumps| self.problem.any([!moved, jumps]));
        }
    }

    /// Says when the transfer is `moved`, and returns the flags under which it goes from memory to memory.
    fn transfer(&mut self, transfer: &Transfer, moved: Flag) -> [Flag; 2] {
        let number = |at: &Location| if let Location::Reg(reg) = at { Some(reg.index() as i32) } else { None };
        match *transfer {
            Transfer::Within { from, to } => {
                self.pair(from, to).equal_unless.push([moved, NO]);
                let shared = self.places[&from].home == self.places[&to].home;
                [if shared { NO } else { self.at_home(from) }, self.at_home(to)]
            }
            Transfer::Enter { ref at, to, .. } => {
                let (item, place) = (self.region.items[&to], self.places[&to]);
                let is_home = item.backed || item.home.is_some_and(|home| at.contains(&home));
                let registers: Vec<i32> = at.iter().filter_map(number).collect();
                let twice = [Flag::Known(registers.is_empty() && !is_home), place.at_home];
                self.problem.any_or_among(
                    &[moved],
                    place.int,
                    registers.into_iter().chain(is_home.then_some(place.home)),
                );
                twice
            }
            Transfer::Leave { from, to } => {
                let (is_home, place) = (self.region.items[&from].home == Some(to), self.places[&from]);
                self.problem.any_or_among(&[moved], place.int, number(&to).or(is_home.then_some(place.home)));
                [Flag::Known(number(&to).is_none() && !is_home), place.at_home]
            }
        }
    }
}

/// The order of the instructions of one piece.
struct Order<'a> {
    region: &'a Region<'a>,
    piece: PieceId,
    insts: Vec<(Value, Int)>,
    /// For each instruction, the set of those that must come before it.
    earlier: Vec<u64>,
    flags: BTreeMap<(usize, usize), Flag>,
}

impl<'a> Order<'a> {
    fn new(problem: &mut Problem, region: &'a Region, piece: PieceId) -> Order<'a> {
        let insts: Vec<Value> = region.all.pieces[piece].insts().collect();
        let mut order = Order { region, piece, insts: Vec::new(), earlier: Vec::new(), flags: BTreeMap::new() };
        for (index, &inst) in insts.iter().enumerate() {
            let position = problem.int(0..insts.len() as i32, index as i32);
            let mut earlier = 0;
            for (other, &(before, its_position)) in order.insts.iter().enumerate().rev() {
                if earlier >> other & 1 == 0 && depends(region.f, inst, before) {
                    earlier |= order.earlier[other] | 1 << other;
                    problem.less(YES, its_position, position);
                }
            }
            order.insts.push((inst, position));
            order.earlier.push(earlier);
        }
        order
    }

    fn before(&mut self, problem: &mut Problem, a: usize, b: usize) -> Flag {
        match a.cmp(&b) {
            std::cmp::Ordering::Equal => NO,
            std::cmp::Ordering::Greater => !self.before(problem, b, a),
            std::cmp::Ordering::Less if self.earlier[b] >> a & 1 != 0 => YES,
            std::cmp::Ordering::Less => *self.flags.entry((a, b)).or_insert_with(|| {
                let flag = problem.flag(true);
                problem.less(flag, self.insts[a].1, self.insts[b].1);
                problem.less(!flag, self.insts[b].1, self.insts[a].1);
                flag
            }),
        }
    }

    /// Whether `value` is defined before the instruction at `index`, and whether it is read after it.
    fn life(&mut self, problem: &mut Problem, value: Value, index: usize) -> [Flag; 2] {
        let definition = self.insts.iter().position(|inst| inst.0 == value);
        if definition.is_some_and(|definition| self.earlier[definition] >> index & 1 != 0) {
            return [NO, NO];
        }
        let region = self.region;
        let at_exit = region.all.pieces[self.piece].exit.iter().any(|arg| arg.1 == value);
        let mut later = vec![YES; usize::from(at_exit || region.live_out[&self.piece].contains(&value))];
        for user in 0..self.insts.len() {
            if !later.contains(&YES) && region.operands(self.insts[user].0).any(|operand| operand == value) {
                later.extend(Some(self.before(problem, index, user)).filter(|&flag| flag != NO));
            }
        }
        let read = match later[..] {
            [] => return [NO, NO],
            [only] | [.., only @ YES] => only,
            _ => {
                let read = problem.flag(false);
                later.iter().for_each(|&flag| problem.any([!flag, read]));
                read
            }
        };
        [definition.map_or(YES, |definition| self.before(problem, definition, index)), read]
    }
}

/// Whether `inst` must stay after `before`. Arithmetic that cannot fault goes anywhere, and a load may pass a load,
/// since either would raise the same error. Everything else keeps its order.
fn depends(f: &Function, inst: Value, before: Value) -> bool {
    let is_free = |inst: Value| match (f[inst].op, f[inst].args.last().and_then(|&divisor| f.as_const(divisor))) {
        (Op::Binary(BinOp::Idiv | BinOp::Imod), Some(divisor)) => divisor > 0,
        (Op::Binary(BinOp::Fdiv | BinOp::Fmod), Some(divisor)) => divisor << 1 != 0,
        (Op::Binary(op), _) => !op.can_fault(),
        (Op::Unary(op), _) => !op.can_fault(),
        _ => false,
    };
    let is_load = |inst: Value| matches!(f[inst].op, Op::Load { volatile: false, .. });
    f[inst].args.contains(&before) || !(is_free(inst) || is_free(before) || is_load(inst) && is_load(before))
}

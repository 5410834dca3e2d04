//! Spells an allocation out: every instruction with its registers, and every move between them.
//!
//! This is the form that [`check`](super::check) verifies. Each step becomes one machine instruction.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use v32_emu::isa::{Reg, RegSet};

use super::Abi;
use super::allocate::{Allocation, Start, Visit};
use super::convention::Relocations;
use super::lifetimes::{CallPoint, Lifetimes, Point, covers, register_operands};
use super::moves::{self, Supply};
use crate::Place;
use crate::ir::{Block, EdgeId, ExitKind, Function, Op, Places, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Location {
    Reg(Reg),
    /// A word of the frame that the allocator uses.
    Home(u32),
    /// A stack word of this function's caller, numbered as in [`Place::Stack`].
    Incoming(i32),
    /// A stack word of the function being called.
    Outgoing(i32),
}

impl Location {
    fn incoming(place: Place) -> Location {
        match place {
            Place::Reg(reg) => Location::Reg(reg),
            Place::Stack(word) => Location::Incoming(word),
        }
    }

    fn outgoing(place: Place) -> Location {
        match place {
            Place::Reg(reg) => Location::Reg(reg),
            Place::Stack(word) => Location::Outgoing(word),
        }
    }
}

/// Values, and where they are or must be.
pub type Bindings = Vec<(Location, Value)>;

#[derive(Clone, Debug)]
pub enum Step {
    /// At least one side is a register.
    Move {
        to: Location,
        from: Location,
    },
    Make {
        to: Reg,
        leaf: Value,
    },
    /// An operand without a register is an immediate or part of an address. An operation that overwrites an
    /// operand has `result` equal to it.
    Run {
        inst: Value,
        operands: [Option<Reg>; 2],
        result: Option<Reg>,
    },
    /// A call or string instruction.
    Call {
        inst: Value,
        args: Bindings,
        writes: RegSet,
        results: Bindings,
    },
}

impl Step {
    /// The function's instructions that the step carries out.
    pub fn insts(&self) -> Vec<Value> {
        match self {
            Step::Run { inst, .. } => vec![*inst],
            Step::Call { inst, results, .. } => {
                [*inst].into_iter().chain(results.iter().map(|result| result.1)).collect()
            }
            Step::Move { .. } | Step::Make { .. } => Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct EdgeSteps {
    pub moves: Vec<Step>,
    /// Where the target finds each of its parameters.
    pub params: Bindings,
}

#[derive(Clone, Debug, Default)]
pub struct BlockSteps {
    pub steps: Vec<Step>,
    /// Where the exit finds each of its own arguments.
    pub exit: Bindings,
    pub edges: Vec<EdgeSteps>,
}

pub struct Steps {
    /// Where the function's parameters arrive.
    pub entry: Bindings,
    pub blocks: SecondaryMap<Block, BlockSteps>,
    /// How many [`Location::Home`]s there are.
    pub homes: u32,
    pub abi: Abi,
}

impl Steps {
    pub fn new(
        f: &Function,
        lifetimes: &Lifetimes,
        allocation: &Allocation,
        fixed: Option<&Abi>,
        registers: RegSet,
    ) -> Steps {
        let mut speller = Speller::new(f, lifetimes, allocation, registers);
        let mut abi = fixed.cloned().unwrap_or_default();
        let params = &f[Function::ENTRY].params;
        if fixed.is_none() {
            abi.params = speller.choose_registers(f.params, params);
            let returned =
                f.blocks.values().find(|data| data.exit.kind == ExitKind::Return).map(|data| &data.exit.args);
            abi.results = speller.choose_registers(f.results, returned.map_or(&[], |args| args));
        }
        let entry: Bindings =
            f.params.iter().map(|place| Location::incoming(abi.param(place))).zip(params.clone()).collect();
        let mut blocks = SecondaryMap::new();
        for block in f.blocks.keys() {
            if block == Function::ENTRY {
                speller.receive(&entry, 1);
            }
            blocks[block] = speller.block(block, &abi);
        }
        let mut steps = Steps { entry, blocks, homes: speller.homes.len() as u32, abi };
        // A result that the function leaves alone, being undefined, still takes its register from the caller.
        let results = f.results.iter().map(|place| steps.abi.result(place)).collect::<Places>().regs();
        steps.abi.writes = results | steps.writes();
        steps
    }

    /// The registers that some step writes.
    pub fn writes(&self) -> RegSet {
        let written = self.all().map(|step| match *step {
            Step::Move { to: Location::Reg(reg), .. }
            | Step::Make { to: reg, .. }
            | Step::Run { result: Some(reg), .. } => RegSet::of(reg),
            Step::Call { writes, .. } => writes,
            _ => RegSet::EMPTY,
        });
        written.fold(RegSet::EMPTY, |all, regs| all | regs)
    }

    pub fn all(&self) -> impl Iterator<Item = &Step> {
        self.blocks.values().flat_map(|block| block.steps.iter().chain(block.edges.iter().flat_map(|edge| &edge.moves)))
    }
}

/// Which frame word something is kept in.
#[derive(PartialEq, Eq, Hash)]
enum Home {
    Family(usize),
    Spare(usize),
}

struct Speller<'a> {
    f: &'a Function,
    lifetimes: &'a Lifetimes<'a>,
    allocation: &'a Allocation,
    registers: RegSet,
    visits: SecondaryMap<Value, Vec<&'a Visit>>,
    fetched_at: FxHashMap<Point, SmallVec<[&'a Visit; 2]>>,
    fetched_after: SecondaryMap<Block, Vec<&'a Visit>>,
    /// For each call's point, what it knocks out of a register.
    displaced: FxHashMap<Point, Vec<(Value, Reg)>>,
    homes: FxHashMap<Home, u32>,
    steps: Vec<Step>,
    /// In this block: what is out of its register for now, and the residents that have been stored.
    away: Vec<(Value, Reg)>,
    stored: Vec<Value>,
}

impl<'a> Speller<'a> {
    fn new(f: &'a Function, lifetimes: &'a Lifetimes, allocation: &'a Allocation, registers: RegSet) -> Speller<'a> {
        let mut speller = Speller {
            f,
            lifetimes,
            allocation,
            registers,
            visits: SecondaryMap::new(),
            fetched_at: FxHashMap::default(),
            fetched_after: SecondaryMap::new(),
            displaced: FxHashMap::default(),
            homes: FxHashMap::default(),
            steps: Vec::new(),
            away: Vec::new(),
            stored: Vec::new(),
        };
        for visit in &allocation.visits {
            speller.visits[visit.value].push(visit);
            match visit.start {
                Start::Use(point) => speller.fetched_at.entry(point).or_default().push(visit),
                Start::Loop(preheader) => speller.fetched_after[preheader].push(visit),
                Start::Definition => {}
            }
        }
        speller.visits.values_mut().for_each(|visits| visits.sort_by_key(|visit| visit.spans[0]));
        let residents =
            allocation.resident.iter().filter_map(|(value, reg)| Some((value, (*reg)?, &lifetimes.spans[value])));
        for (value, reg, spans) in
            residents.chain(allocation.visits.iter().map(|visit| (visit.value, visit.reg, &visit.spans)))
        {
            for call in lifetimes.crossed(spans).filter(|call| call.destroys(f, value).contains(reg)) {
                speller.displaced.entry(call.point).or_default().push((value, reg));
            }
        }
        speller
    }

    /// A register for each place: the one that its value has anyway, where possible.
    fn choose_registers(&self, places: Places, values: &[Value]) -> Relocations {
        let mut taken = RegSet::EMPTY;
        let mut claim = |reg: Reg| (!taken.contains(reg)).then(|| taken = taken.with(reg)).map(|()| reg);
        let own = (0..places.len()).map(|index| self.allocation.resident[*values.get(index)?].and_then(&mut claim));
        let own: Vec<Option<Reg>> = own.collect();
        let mut any = |own: Option<Reg>| own.or_else(|| self.registers.iter().find_map(&mut claim)).expect("they fit");
        places.iter().zip(own).map(|(place, own)| (place, any(own))).collect()
    }

    fn home_word(&mut self, home: Home) -> Location {
        let next = self.homes.len() as u32;
        Location::Home(*self.homes.entry(home).or_insert(next))
    }

    fn home(&mut self, value: Value) -> Location {
        self.home_word(Home::Family(self.allocation.family[value]))
    }

    /// Where a value that arrives by a move is put.
    fn destination(&mut self, value: Value) -> Location {
        self.allocation.resident[value].map_or_else(|| self.home(value), Location::Reg)
    }

    /// The register that is set aside for a value at a point.
    fn register(&self, value: Value, point: Point) -> Option<Reg> {
        self.allocation.resident[value].or_else(|| {
            let visits = &self.visits[value];
            let begun = &visits[..visits.partition_point(|visit| visit.spans[0].start <= point)];
            begun.iter().rev().find(|visit| covers(&visit.spans, point)).map(|visit| visit.reg)
        })
    }

    /// Where a value is to be had when it is not in a register.
    fn backing(&mut self, value: Value) -> Supply {
        if self.f[value].op.is_leaf() { Supply::Leaf(value) } else { Supply::At(self.home(value)) }
    }

    fn supply(&mut self, value: Value, point: Point) -> Supply {
        // A value and the parameter that it is passed to may share a home, which makes that move free.
        let usable = self.allocation.resident[value].is_some() || self.f[value].op.is_leaf();
        match self.register(value, point).filter(|&reg| usable && !self.away.contains(&(value, reg))) {
            Some(reg) => Supply::At(Location::Reg(reg)),
            None => self.backing(value),
        }
    }

    fn fetch(&mut self, value: Value, reg: Reg) {
        let step = self.backing(value).fetch(reg);
        self.steps.push(step);
    }

    fn store(&mut self, value: Value, reg: Reg) {
        let to = self.home(value);
        self.steps.push(Step::Move { to, from: Location::Reg(reg) });
    }

    /// Makes moves all at once; `points` are those whose registers are in use meanwhile.
    fn shuffle(&mut self, moves: Vec<(Location, Supply)>, points: [Point; 2]) {
        let (allocation, registers) = (self.allocation, self.registers);
        let free = || points.iter().fold(registers, |free, &point| free - allocation.busy(point));
        let mut steps = std::mem::take(&mut self.steps);
        moves::sequence(moves, free, |index| self.home_word(Home::Spare(index)), &mut steps);
        self.steps = steps;
    }

    /// Moves values, which are read at `point`, to where they are wanted. Those registers that `after` has in use
    /// are left alone.
    fn send(&mut self, bindings: &Bindings, point: Point, after: Point) {
        let defined = bindings.iter().filter(|binding| self.f[binding.1].op != Op::Undef);
        let moves =
            defined.collect::<Vec<_>>().into_iter().map(|&(to, value)| (to, self.supply(value, point))).collect();
        self.shuffle(moves, [point, after]);
    }

    /// Moves values, which are defined at `point`, from where they arrive to where they live.
    fn receive(&mut self, bindings: &Bindings, point: Point) {
        let moves = bindings.iter().map(|&(from, value)| (self.destination(value), Supply::At(from))).collect();
        self.shuffle(moves, [point, point]);
    }

    fn save_early(&mut self, value: Value) {
        if let Some(reg) = self.allocation.resident[value].filter(|_| self.allocation.saved_early[value]) {
            self.store(value, reg);
        }
    }

    /// The register of an operand, with the value in it.
    fn operand(&mut self, value: Value, point: Point) -> Option<Reg> {
        let reg = self.register(value, point)?;
        if let Some(index) = self.away.iter().position(|&away| away == (value, reg)) {
            self.away.swap_remove(index);
            self.fetch(value, reg);
        }
        Some(reg)
    }

    fn begin_visits(&mut self, point: Point) {
        for visit in self.fetched_at.remove(&point).unwrap_or_default() {
            self.away.retain(|away| away.0 != visit.value);
            self.fetch(visit.value, visit.reg);
        }
    }

    fn block(&mut self, block: Block, abi: &Abi) -> BlockSteps {
        let (f, data) = (self.f, &self.f[block]);
        data.params.iter().for_each(|&param| self.save_early(param));
        for (index, &inst) in data.insts.iter().enumerate() {
            let point = self.lifetimes.points[inst];
            if f[inst].op.is_call_like() {
                let calls = &self.lifetimes.calls;
                self.call(&calls[calls.partition_point(|call| call.point < point)], &data.insts[index + 1..]);
            } else if !matches!(f[inst].op, Op::Result(_)) {
                self.begin_visits(point);
                self.run(inst, point);
            }
        }
        let point = self.lifetimes.exit(block);
        self.begin_visits(point);
        let mut exit = Bindings::new();
        if data.exit.kind == ExitKind::Return {
            exit.extend(
                f.results.iter().map(|place| Location::incoming(abi.result(place))).zip(data.exit.args.clone()),
            );
            self.send(&exit, point, point);
        } else {
            for (value, reg) in self.away.clone() {
                let spans = &self.lifetimes.spans[value];
                if self.register(value, point) == Some(reg)
                    && (self.allocation.resident[value].is_none() || covers(spans, point))
                {
                    self.operand(value, point);
                }
            }
            exit.extend(
                data.exit.args.iter().map(|&arg| (Location::Reg(self.register(arg, point).unwrap_or(Reg::R0)), arg)),
            );
        }
        self.away.clear();
        self.stored.clear();
        let steps = std::mem::take(&mut self.steps);
        BlockSteps { steps, exit, edges: f.edges(block).map(|edge| self.edge(edge)).collect() }
    }

    fn edge(&mut self, id: EdgeId) -> EdgeSteps {
        let edge = &self.f[id];
        let params: Bindings = self.f[edge.to].params.iter().map(|&param| (self.destination(param), param)).collect();
        let args = params.iter().map(|binding| binding.0).zip(edge.args.iter().copied()).collect();
        self.send(&args, self.lifetimes.exit(id.from), self.lifetimes.span(edge.to).start + 1);
        for visit in std::mem::take(&mut self.fetched_after[id.from]) {
            self.fetch(visit.value, visit.reg);
        }
        EdgeSteps { moves: std::mem::take(&mut self.steps), params }
    }

    fn run(&mut self, inst: Value, point: Point) {
        let node = &self.f[inst];
        let result = node.op.has_value().then(|| self.register(inst, point + 1).expect("a result has a register"));
        let needs = register_operands(self.f, inst);
        let mut operands = [None; 2];
        for &(index, ..) in &needs {
            // An undefined operand is whatever some register holds.
            operands[index] = self.operand(node.args[index], point).or(result).or(Some(Reg::R0));
        }
        let tied = |index: usize| needs.iter().any(|need| need.0 == index && need.1);
        if let (Some(result), Some(first)) = (result, operands[0])
            && tied(0)
            && first != result
            && !(tied(1) && operands[1] == Some(result))
        {
            self.steps.push(Step::Move { to: Location::Reg(result), from: Location::Reg(first) });
            operands[0] = Some(result);
        }
        self.steps.push(Step::Run { inst, operands, result });
        match result {
            Some(reg) if self.allocation.resident[inst].is_none() => self.store(inst, reg),
            _ => self.save_early(inst),
        }
    }

    fn call(&mut self, call: &CallPoint, following: &[Value]) {
        let displaced = self.displaced.remove(&call.point).unwrap_or_default();
        for &(value, reg) in &displaced {
            if self.allocation.resident[value].is_some()
                && !self.allocation.saved_early[value]
                && !self.stored.contains(&value)
            {
                self.store(value, reg);
                self.stored.push(value);
            }
        }
        let args: Bindings = call.arguments(self.f).map(|(place, arg)| (Location::outgoing(place), arg)).collect();
        self.send(&args, call.point, call.point);
        for lost in displaced {
            if !self.away.contains(&lost) {
                self.away.push(lost);
            }
        }
        let result = |&inst: &Value| match self.f[inst].op {
            Op::Result(place) => Some((Location::outgoing(call.abi.result(place)), inst)),
            _ => None,
        };
        let results: Bindings = following.iter().map_while(result).collect();
        self.steps.push(Step::Call { inst: call.inst, args, writes: call.abi.writes, results: results.clone() });
        self.receive(&results, call.point + 1);
        results.iter().for_each(|binding| self.save_early(binding.1));
    }
}

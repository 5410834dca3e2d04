//! Whether a program depends on where its own instructions lie, so that none of them may move.
//!
//! Numbers that are addresses inside the program are found by looking. Code addresses are followed from where they
//! are made, through registers, stack words, named globals and direct calls, to see whether one is read through or
//! calculated with. Comparing one for equality is harmless. So is tagging one with AND, OR or XOR, after which it
//! is taken to be untagged only to be jumped to, as is one that goes through any other memory.

use std::collections::BTreeMap;
use std::fmt;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use v32_emu::isa::{ADDRESS_MASK, BinOp, CARTRIDGE_BASE, Reg, RegSet, UnOp};

use super::graph::{BlockId, Graph, Kind};
use super::{Frame, Liveness, Stack};
use crate::asm::{Address, Data, Instr, Item, Label, Operand, Program, limits};

/// A way to depend on the layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Habit {
    UsesReturnAddress,
    ComputesJump,
    ReadsEntry,
    ReadsCode,
    RunsData,
    CalculatesWithCode,
    NumericAddress,
    /// None was found here, but the options say that there is one.
    Declared,
}

impl fmt::Display for Habit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Habit::UsesReturnAddress => "reads through a return address or calculates with it",
            Habit::ComputesJump => "jumps to an address that it calculates",
            Habit::ReadsEntry => "reads its own first instructions as data",
            Habit::ReadsCode => "reads its own code as data",
            Habit::RunsData => "runs data as code",
            Habit::CalculatesWithCode => "calculates with the address of code",
            Habit::NumericAddress => "has an address in its own ROM as a number",
            Habit::Declared => "must keep its ROM addresses (-ffixed-rom)",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dependence {
    pub habit: Habit,
    /// The index of a statement that shows it.
    pub statement: usize,
}

/// Each way in which `program` depends on its layout, the hardest to work around first.
pub fn layout_dependences(program: &Program) -> Vec<Dependence> {
    numbered_dependences(program, &[], &Numbers::default())
}

/// Numbers that stand for code, in ascending order.
#[derive(Default)]
pub(crate) struct Numbers {
    pub code: Vec<u32>,
    /// Those of them from which a calculated jump can only reach exported labels.
    pub tables: Vec<u32>,
}

/// The same for a program that reaches its `exported` labels through `numbers`.
pub(crate) fn numbered_dependences(program: &Program, exported: &[Label], numbers: &Numbers) -> Vec<Dependence> {
    let graph = Graph::new(program, exported);
    let stack = Stack::new(program, &graph);
    let liveness = Liveness::on(program, &graph, &stack);
    let mut tracer = Tracer {
        program,
        numbers,
        graph: &graph,
        stack: &stack,
        globals: FxHashMap::default(),
        found: BTreeMap::new(),
    };
    for _ in 0..MAX_GLOBAL_HOPS {
        let known = tracer.globals.clone();
        tracer.trace(&liveness);
        if known == tracer.globals {
            break;
        }
    }
    let mut found = tracer.found;
    let run = graph.blocks().find(|&(id, block)| {
        block.kind == Kind::Data && stack.frame(id).is_some() && {
            program.statements[block.statements.clone()].iter().any(|statement| statement.words() > 0)
        }
    });
    found.extend(run.map(|(_, block)| (Habit::RunsData, block.statements.end - 1)));
    found.extend(numeric_address(program).map(|statement| (Habit::NumericAddress, statement)));
    found.into_iter().map(|(habit, statement)| Dependence { habit, statement }).collect()
}

/// The first statement with a number that can be an address inside the program. As a mere value, the start of the
/// ROM is a tag or a flag bit, and one of the mirrors is a colour.
fn numeric_address(program: &Program) -> Option<usize> {
    let size = program.words();
    let is_inside = |word: u32| (CARTRIDGE_BASE + 1..CARTRIDGE_BASE + size).contains(&word);
    program.statements.iter().position(|statement| match statement.item {
        Item::Data(Data::Integers(ref words)) => words.iter().copied().any(is_inside),
        Item::Instr(Instr::Out(..)) => false,
        Item::Instr(instr) => instr.immediate().is_some_and(is_inside) || numeric_access(instr, size).is_some(),
        _ => false,
    })
}

/// The address that `instr` jumps to or accesses, if it is a number in a program of `size` words or in the space
/// that the program could grow into.
pub(crate) fn numeric_access(instr: Instr, size: u32) -> Option<u32> {
    let reach = size.saturating_mul(16).clamp(1 << 16, limits::PROGRAM_WORDS as u32);
    let accesses = instr.target().is_some() || matches!(instr, Instr::Load(..) | Instr::Store(..));
    instr.immediate().filter(|address| accesses && (address & ADDRESS_MASK).wrapping_sub(CARTRIDGE_BASE) < reach)
}

/// An address is followed through this many globals in turn, this many stack words at once, and this far up the
/// stack into callees. The bounds keep the time linear.
const MAX_GLOBAL_HOPS: usize = 4;
const MAX_WORDS: usize = 32;
const MAX_DEPTH: i32 = 64;

/// What a word may be, as a set of these bits.
type Taint = u8;
const CODE: Taint = 1;
/// The address of the first instruction, as a label or a number.
const ENTRY: Taint = 2;
const RETURN: Taint = 4;
const TABLE: Taint = 8;
const ADDRESS: Taint = CODE | ENTRY | RETURN | TABLE;
/// The result of arithmetic; followed in registers only.
const CALCULATED: Taint = 16;
/// An immediate; followed within its block only.
const NUMBER: Taint = 32;

#[derive(Clone, Default, PartialEq)]
struct State {
    regs: [Taint; Reg::COUNT],
    /// The stack words that may hold an address, by position.
    words: SmallVec<[(i32, Taint); 2]>,
}

impl State {
    fn word(&self, position: i32) -> Taint {
        self.words.iter().find(|word| word.0 == position).map_or(0, |word| word.1)
    }

    fn set_word(&mut self, position: i32, taint: Taint) {
        self.words.retain(|word| word.0 != position);
        if taint != 0 && self.words.len() < MAX_WORDS {
            self.words.insert(self.words.partition_point(|word| word.0 < position), (position, taint));
        }
    }

    fn keep(&mut self, regs: RegSet, taint: Taint) {
        Reg::all().for_each(|reg| self.regs[reg.index()] &= if regs.contains(reg) { taint } else { 0 });
    }

    /// Adds `other`, and says whether that changed anything.
    fn absorb(&mut self, other: &State) -> bool {
        let before = self.clone();
        self.regs.iter_mut().zip(other.regs).for_each(|(taint, more)| *taint |= more);
        other.words.iter().for_each(|&(position, taint)| self.set_word(position, self.word(position) | taint));
        before != *self
    }

    /// The state in which a callee starts, when SP is at `sp` before the call.
    fn entering(&self, sp: Option<i32>) -> State {
        let mut entry = State { regs: self.regs.map(|taint| taint & ADDRESS), words: SmallVec::new() };
        for &(position, taint) in &self.words {
            if let Some(distance @ 0..MAX_DEPTH) = sp.and_then(|sp| position.checked_sub(sp)) {
                entry.set_word(distance + 1, taint & !RETURN);
            }
        }
        entry.set_word(0, RETURN);
        entry
    }
}

struct Tracer<'a> {
    program: &'a Program,
    numbers: &'a Numbers,
    graph: &'a Graph,
    stack: &'a Stack,
    globals: FxHashMap<u32, Taint>,
    found: BTreeMap<Habit, usize>,
}

/// The progress through one block.
struct Walk {
    state: State,
    frame: Frame,
    /// The stack position that a LEA left in each register.
    pointers: [Option<i32>; Reg::COUNT],
    statement: usize,
}

impl Walk {
    fn position(&self, base: Reg, offset: i32) -> Option<i32> {
        self.frame.position(base, offset).or_else(|| self.pointers[base.index()]?.checked_add(offset))
    }
}

impl Tracer<'_> {
    fn trace(&mut self, liveness: &Liveness) {
        let (graph, stack) = (self.graph, self.stack);
        let mut states = SecondaryMap::<BlockId, State>::new();
        // A taken label that is jumped to finds no return address on top of the stack.
        if stack.frame(graph.anywhere).is_none() {
            states[graph.indirect].set_word(0, RETURN);
        }
        graph.solve(graph.blocks().map(|(id, _)| id), |id, worklist| {
            let (block, Some(frame)) = (&graph[id], stack.frame(id)) else { return };
            let mut walk = Walk { state: states[id].clone(), frame, pointers: [None; Reg::COUNT], statement: 0 };
            for (index, instr) in block.instrs(self.program) {
                walk.statement = index;
                self.step(&mut walk, instr);
            }
            let mut flow = |to: BlockId, state: &State| {
                if states[to].absorb(state) {
                    worklist.add(to);
                }
            };
            walk.state.keep(RegSet::ALL, !NUMBER);
            if let Some(callee) = block.callee {
                if callee != graph.indirect {
                    flow(callee, &walk.state.entering(walk.position(Reg::SP, 0)));
                }
                walk.state.keep(liveness.passed_through(callee), ADDRESS);
            }
            block.successors().for_each(|successor| flow(successor, &walk.state));
        });
    }

    fn note(&mut self, walk: &Walk, taint: Taint, habits: &[(Taint, Habit)]) {
        for &(_, habit) in habits.iter().filter(|(bits, _)| taint & bits != 0) {
            self.found.entry(habit).or_insert(walk.statement);
        }
    }

    fn read_through(&mut self, walk: &Walk, taint: Taint) {
        self.note(
            walk,
            taint,
            &[(RETURN, Habit::UsesReturnAddress), (ENTRY, Habit::ReadsEntry), (CODE | TABLE, Habit::ReadsCode)],
        );
    }

    fn calculate(&mut self, walk: &Walk, taint: Taint) -> Taint {
        self.note(walk, taint, &[(RETURN, Habit::UsesReturnAddress), (CODE, Habit::CalculatesWithCode)]);
        taint & ADDRESS | CALCULATED
    }

    fn operand(&self, walk: &Walk, operand: Operand) -> Taint {
        match operand {
            Operand::Reg(reg) => walk.state.regs[reg.index()],
            Operand::Imm(CARTRIDGE_BASE) => ENTRY | NUMBER,
            Operand::Imm(number) if self.numbers.tables.binary_search(&number).is_ok() => TABLE,
            Operand::Imm(number) if self.numbers.code.binary_search(&number).is_ok() => CODE,
            Operand::Imm(_) => NUMBER,
            Operand::Label(label) if !self.graph.is_code(label) => 0,
            Operand::Label(label) if self.graph.block_of(label) == Some(Graph::ENTRY) => CODE | ENTRY,
            Operand::Label(_) => CODE,
        }
    }

    fn load(&mut self, walk: &Walk, address: Address) -> Taint {
        let (through, loaded) = match address {
            Address::Absolute(address) => (Operand::Imm(address & ADDRESS_MASK), self.globals.get(&address).copied()),
            Address::Label(label) => (Operand::Label(label), None),
            Address::Based(_, offset) if offset as u32 >> 28 == CARTRIDGE_BASE >> 28 => {
                (Operand::Imm(offset as u32), None)
            }
            Address::Based(base, offset) => {
                (Operand::Reg(base), walk.position(base, offset).map(|at| walk.state.word(at)))
            }
        };
        self.read_through(walk, self.operand(walk, through));
        loaded.unwrap_or(0)
    }

    fn store(&mut self, walk: &mut Walk, address: Address, reg: Reg) {
        let taint = walk.state.regs[reg.index()] & ADDRESS;
        match address {
            Address::Absolute(address) if taint != 0 => *self.globals.entry(address).or_default() |= taint,
            Address::Based(base, offset) => {
                walk.position(base, offset).into_iter().for_each(|at| walk.state.set_word(at, taint))
            }
            _ => {}
        }
    }

    fn step(&mut self, walk: &mut Walk, instr: Instr) {
        let regs = walk.state.regs;
        let of = |reg: Reg| regs[reg.index()];
        if let Some(Operand::Reg(target)) = instr.target()
            && of(target) & TABLE == 0
        {
            self.note(walk, of(target), &[(CALCULATED | NUMBER, Habit::ComputesJump)]);
        }
        let result = match instr {
            Instr::Mov(_, source) => self.operand(walk, source),
            Instr::Lea(_, base, 0) => of(base),
            Instr::Load(_, address) => self.load(walk, address),
            Instr::Pop(_) => self.load(walk, Address::Based(Reg::SP, 0)),
            Instr::Lea(_, base, offset) => {
                self.calculate(walk, of(base) | self.operand(walk, Operand::Imm(offset as u32)))
            }
            Instr::Unary(UnOp::Cib | UnOp::Bnot, _) | Instr::Binary(BinOp::Ieq | BinOp::Ine, ..) => 0,
            Instr::Binary(BinOp::And | BinOp::Or | BinOp::Xor, reg, source) => {
                let source = self.operand(walk, source);
                (of(reg) | source) & CALCULATED | of(reg) & source & NUMBER
            }
            Instr::Unary(_, reg) => self.calculate(walk, of(reg)),
            Instr::Binary(_, reg, source) => self.calculate(walk, of(reg) | self.operand(walk, source)),
            _ => 0,
        };
        match instr {
            Instr::Store(address, reg) => self.store(walk, address, reg),
            Instr::Push(reg) => self.store(walk, Address::Based(Reg::SP, -1), reg),
            Instr::Movs => self.read_through(walk, of(Reg::SR)),
            Instr::Cmps(_) => self.read_through(walk, of(Reg::SR) | of(Reg::DR)),
            _ => {}
        }
        let pointer = if let Instr::Lea(_, base, offset) = instr { walk.position(base, offset) } else { None };
        for reg in instr.writes().without(Reg::SP).iter() {
            walk.state.regs[reg.index()] = result;
            walk.pointers[reg.index()] = pointer;
        }
        walk.frame.step(instr);
    }
}

//! The one way in which a peephole changes the program: through the gate, and without moving a statement until
//! the round ends.

use std::fmt::Write;

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;
use v32_emu::isa::{ADDRESS_MASK, RAM_WORDS, Reg};

use crate::asm::{Address, Instr, Item, Operand, Program};
use crate::machine::{self, BlockId, Frame, Functions, Graph, Kind, Stack};
use crate::{Gate, Pass, Permit};

/// A statement's index, and the instruction to put there; none deletes it.
pub(super) type Edit = (usize, Option<Instr>);

pub(super) struct Editor<'a> {
    program: &'a mut Program,
    pub graph: &'a Graph,
    pub stack: &'a Stack,
    gate: &'a Gate<'a>,
    functions: Functions,
    /// The first block of the function being worked on.
    function: BlockId,
    permits: FxHashMap<BlockId, [Option<Permit<'a>>; Pass::COUNT]>,
    /// The functions that keep something below SP, where a PUSH lands.
    untidy: EntitySet<BlockId>,
    /// Statements that must stay as they are.
    frozen: Vec<bool>,
    /// Statements of which nothing is left, not even a comment.
    gone: Vec<bool>,
}

impl<'a> Editor<'a> {
    pub fn new(program: &'a mut Program, graph: &'a Graph, stack: &'a Stack, gate: &'a Gate<'a>) -> Editor<'a> {
        let functions = Functions::new(program, graph);
        let mut untidy = EntitySet::new();
        let mut permits = FxHashMap::default();
        let mut frozen = vec![false; program.statements.len()];
        for (id, block) in graph.blocks() {
            if functions.entry(id) == id && block.kind != Kind::Data && !block.statements.is_empty() {
                permits.insert(id, permits_of(program, graph, id, gate));
            }
            let mut frame = stack.frame(id).unwrap_or(Frame::UNKNOWN);
            for (index, instr) in block.instrs(program) {
                frozen[index] = links_frames(instr) || program.statements[index].is_volatile();
                if reaches_below_sp(instr, &frame) {
                    untidy.insert(functions.entry(id));
                }
                frame.step(instr);
            }
        }
        keep_taken_labels_apart(program, graph, &mut frozen);
        let gone = vec![false; frozen.len()];
        Editor { program, graph, stack, gate, functions, function: Graph::ENTRY, permits, untidy, frozen, gone }
    }

    /// Says which block the coming edits are in.
    pub fn enter(&mut self, block: BlockId) {
        self.function = self.functions.entry(block);
    }

    pub fn program(&self) -> &Program {
        self.program
    }

    pub fn instr(&self, index: usize) -> Option<Instr> {
        self.program.statements[index].instr()
    }

    pub fn is_frozen(&self, index: usize) -> bool {
        self.frozen[index]
    }

    /// Whether the current function uses words below SP.
    pub fn is_untidy(&self) -> bool {
        self.untidy.contains(self.function)
    }

    fn permit(&self, pass: Pass) -> Option<Permit<'a>> {
        self.permits[&self.function][pass as usize]
    }

    /// Whether one of `passes` may work here.
    pub fn allows(&self, passes: &[Pass]) -> bool {
        passes.iter().any(|&pass| self.permit(pass).is_some())
    }

    /// Makes all of `edits` as one rewrite by the first of `passes` that may work here, or else none of them.
    pub fn apply(&mut self, passes: &[Pass], edits: &[Edit]) -> bool {
        let Some((pass, permit)) = passes.iter().find_map(|&pass| Some((pass, self.permit(pass)?))) else {
            return false;
        };
        if edits.iter().any(|&(index, _)| self.frozen[index]) || !permit.fire() {
            return false;
        }
        for &(index, instr) in edits {
            let statement = &mut self.program.statements[index];
            if let (true, Some(old)) = (self.gate.options().mark_changes, statement.instr()) {
                let mut comment = statement.comment.as_ref().map_or(String::new(), |comment| format!("{comment} ;"));
                let verb = if instr.is_some() { "was" } else { "removed" };
                write!(comment, " [DEBUG {}] {verb}: {}", pass.name(), old.display(&self.program.labels))
                    .expect("a string takes any text");
                statement.comment = Some(comment.into());
            }
            statement.item = instr.map_or(Item::Blank, Item::Instr);
            self.gone[index] = instr.is_none() && statement.comment.is_none();
        }
        true
    }

    pub fn finish(self) {
        let mut gone = self.gone.into_iter();
        self.program.statements.retain(|_| gone.next() == Some(false));
    }
}

/// What each peephole may do in the function that starts at `entry`, which any of its labels can exclude.
fn permits_of<'a>(
    program: &Program,
    graph: &Graph,
    entry: BlockId,
    gate: &'a Gate,
) -> [Option<Permit<'a>>; Pass::COUNT] {
    let names: Vec<_> = machine::labels(program, graph, entry).map(|label| program.labels.name(label)).collect();
    let first = names.first().unwrap_or(&crate::ENTRY_NAME);
    std::array::from_fn(|index| {
        let pass = Some(Pass::ALL[index]).filter(|pass| pass.is_peephole())?;
        gate.permit(pass, first).filter(|_| names.iter().skip(1).all(|name| gate.permit(pass, name).is_some()))
    })
}

fn links_frames(instr: Instr) -> bool {
    matches!(instr, Instr::Mov(Reg::BP, Operand::Reg(Reg::SP)) | Instr::Mov(Reg::SP, Operand::Reg(Reg::BP)))
}

fn reaches_below_sp(instr: Instr, frame: &Frame) -> bool {
    let (Instr::Load(_, Address::Based(base, offset)) | Instr::Lea(_, base, offset)) = instr else { return false };
    base == Reg::SP && offset < 0
        || frame.position(base, offset).zip(frame.position(Reg::SP, 0)).is_some_and(|(at, sp)| at < sp)
}

/// Programs compare code addresses, so two taken labels must not end up at one. The first instruction after such a
/// label stays, unless one before the next such label is sure to.
fn keep_taken_labels_apart(program: &Program, graph: &Graph, frozen: &mut [bool]) {
    let taken = graph.taken.iter().filter_map(|&label| graph.block_of(label));
    let starts: Vec<_> = taken.map(|block| graph[block].statements.start).collect();
    for &[start, end] in starts.array_windows() {
        let instrs = || (start..end).filter_map(|index| Some((index, program.statements[index].instr()?)));
        let mut sure = instrs().take_while(|&(_, instr)| !matches!(instr, Instr::Jmp(_) | Instr::Branch { .. }));
        if !sure.any(|(index, instr)| frozen[index] || matches!(instr, Instr::Ret | Instr::Hlt | Instr::Call(_))) {
            instrs().take(1).for_each(|(index, _)| frozen[index] = true);
        }
    }
}

/// Whether an access at `address` can neither fault nor reach the memory card.
pub(super) fn is_ram(address: Address, frame: &Frame) -> bool {
    /// Within this distance below a return address, a word is missing only if the stack has overflowed.
    const FRAME_WORDS: i32 = 1 << 16;
    match address {
        Address::Absolute(address) => address & ADDRESS_MASK < RAM_WORDS,
        Address::Based(base, offset) => frame.position(base, offset).is_some_and(|at| (-FRAME_WORDS..=0).contains(&at)),
        Address::Label(_) => false,
    }
}

/// The register that `instr` writes, if that is all that it does and it cannot fault.
pub(super) fn pure_result(instr: Instr) -> Option<Reg> {
    match instr {
        Instr::Mov(reg, _) | Instr::Lea(reg, ..) => Some(reg),
        Instr::Unary(op, reg) if !op.can_fault() => Some(reg),
        Instr::Binary(op, reg, _) if !op.can_fault() => Some(reg),
        _ => None,
    }
}

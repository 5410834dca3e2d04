//! The flow graph of a whole program.
//!
//! A call through a register may go to any code label that is used as a value. A jump through a register may go
//! to one of those or to the return point of any call. That covers every program that does not compute code
//! addresses, which [`layout_dependences`](super::layout_dependences) looks for.
//!
//! Blocks without statements stand for those sets, so that no block has more than two successors and a callee,
//! and every analysis takes linear time.

use std::collections::VecDeque;
use std::ops::{Index, Range};

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};

use crate::asm::{Data, Instr, Item, Label, Operand, Program};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(u32);
entity_impl!(BlockId, "block");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Code,
    /// Code that ends in RET.
    Return,
    Data,
    /// Stands for code outside the program, or at a numeric address.
    Foreign,
    /// Stands for wherever a jump through a register goes.
    Anywhere,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: Kind,
    pub statements: Range<usize>,
    /// Where control falls through to, or where a call returns.
    pub next: Option<BlockId>,
    pub jump: Option<BlockId>,
    pub callee: Option<BlockId>,
}

impl Block {
    fn new(kind: Kind, statements: Range<usize>) -> Block {
        Block { kind, statements, next: None, jump: None, callee: None }
    }

    /// The blocks that follow within the same call.
    pub fn successors(&self) -> impl Iterator<Item = BlockId> + use<> {
        self.next.into_iter().chain(self.jump)
    }

    /// Each instruction, with the index of its statement.
    pub fn instrs<'a>(&self, program: &'a Program) -> impl DoubleEndedIterator<Item = (usize, Instr)> + use<'a> {
        self.statements.clone().filter_map(|index| Some((index, program.statements[index].instr()?)))
    }
}

pub struct Graph {
    blocks: PrimaryMap<BlockId, Block>,
    /// The block of each label that is used.
    targets: SecondaryMap<Label, PackedOption<BlockId>>,
    /// The code labels that are used as values, in file order.
    pub taken: Vec<Label>,
    /// Leads to each taken label.
    pub indirect: BlockId,
    /// The one block of kind [`Kind::Anywhere`].
    pub anywhere: BlockId,
    /// For each block, the blocks that lead to it or call it: `sources[first_source[b]..first_source[b + 1]]`.
    sources: Vec<BlockId>,
    first_source: Vec<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Use {
    #[default]
    None,
    Target,
    Value,
}

impl Graph {
    pub const ENTRY: BlockId = BlockId(0);

    /// The graph of `program`, in which the addresses of `exported` labels count as taken.
    pub fn new(program: &Program, exported: &[Label]) -> Graph {
        let uses = label_uses(program, exported);
        let (blocks, targets) = split(program, &uses);
        let (indirect, anywhere) = (Graph::ENTRY, Graph::ENTRY);
        let mut graph =
            Graph { blocks, targets, taken: Vec::new(), indirect, anywhere, sources: vec![], first_source: vec![] };
        let values = uses.iter().filter(|&(label, &usage)| usage == Use::Value && graph.is_code(label));
        let mut taken: Vec<_> = values.map(|(label, _)| label).collect();
        taken.sort_by_key(|&label| graph.block_of(label));
        graph.taken = taken;
        graph.link(program);
        graph.index_sources();
        graph
    }

    fn link(&mut self, program: &Program) {
        let real = self.blocks.len();
        let end = program.statements.len();
        let foreign = self.blocks.push(Block::new(Kind::Foreign, end..end));
        self.anywhere = self.blocks.push(Block::new(Kind::Anywhere, end..end));
        let mut chain = None;
        for &label in &self.taken {
            let link = Block { next: chain, jump: self.targets[label].expand(), ..Block::new(Kind::Code, end..end) };
            chain = Some(self.blocks.push(link));
        }
        self.indirect = chain.unwrap_or(foreign);

        for (id, block) in self.blocks.iter_mut().take(real).filter(|(_, block)| block.kind != Kind::Data) {
            let last = block.instrs(program).next_back().map(|(_, instr)| instr);
            let resolve = |target, through_register| match target {
                Operand::Label(label) => self.targets[label].expand(),
                Operand::Imm(_) => Some(foreign),
                Operand::Reg(_) => Some(through_register),
            };
            match last {
                Some(Instr::Jmp(target) | Instr::Branch { target, .. }) => block.jump = resolve(target, self.anywhere),
                Some(Instr::Call(target)) => block.callee = resolve(target, self.indirect),
                Some(Instr::Ret) => block.kind = Kind::Return,
                _ => {}
            }
            let next = id.index() + 1;
            block.next = (next < real && last.is_none_or(Instr::falls_through)).then(|| BlockId::new(next));
        }
    }

    fn index_sources(&mut self) {
        let edges = || {
            self.blocks.iter().flat_map(|(id, block)| block.successors().chain(block.callee).map(move |to| (id, to)))
        };
        let mut ends = vec![0; self.blocks.len() + 1];
        edges().for_each(|(_, to)| ends[to.index()] += 1);
        (1..ends.len()).for_each(|index| ends[index] += ends[index - 1]);
        self.sources = vec![Graph::ENTRY; ends[self.blocks.len()] as usize];
        for (from, to) in edges() {
            ends[to.index()] -= 1;
            self.sources[ends[to.index()] as usize] = from;
        }
        self.first_source = ends;
    }

    /// Every block; those with statements come first, in file order.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = (BlockId, &Block)> {
        self.blocks.iter()
    }

    /// The block that starts at `label`, if the label is used.
    pub fn block_of(&self, label: Label) -> Option<BlockId> {
        self.targets[label].expand()
    }

    /// Whether `label` is used, and stands before an instruction.
    pub fn is_code(&self, label: Label) -> bool {
        self.block_of(label).is_some_and(|block| self[block].kind != Kind::Data)
    }

    /// The blocks that lead to `block` or call it.
    pub fn sources(&self, block: BlockId) -> &[BlockId] {
        &self.sources[self.first_source[block.index()] as usize..self.first_source[block.index() + 1] as usize]
    }

    /// Visits the blocks of `first`, and those that a visit adds to the worklist, until none is left.
    pub(super) fn solve(&self, first: impl Iterator<Item = BlockId>, mut visit: impl FnMut(BlockId, &mut Worklist)) {
        let mut worklist = Worklist { queue: VecDeque::new(), queued: vec![false; self.blocks.len()] };
        first.for_each(|block| worklist.add(block));
        while let Some(block) = worklist.queue.pop_front() {
            worklist.queued[block.index()] = false;
            visit(block, &mut worklist);
        }
    }
}

impl Index<BlockId> for Graph {
    type Output = Block;
    fn index(&self, block: BlockId) -> &Block {
        &self.blocks[block]
    }
}

pub(super) struct Worklist {
    queue: VecDeque<BlockId>,
    queued: Vec<bool>,
}

impl Worklist {
    pub fn add(&mut self, block: BlockId) {
        if !std::mem::replace(&mut self.queued[block.index()], true) {
            self.queue.push_back(block);
        }
    }

    pub fn add_all(&mut self, blocks: &[BlockId]) {
        blocks.iter().for_each(|&block| self.add(block));
    }
}

fn label_uses(program: &Program, exported: &[Label]) -> SecondaryMap<Label, Use> {
    let mut uses = SecondaryMap::<Label, Use>::new();
    let mut note = |label, usage| {
        if uses[label] < usage {
            uses[label] = usage;
        }
    };
    exported.iter().for_each(|&label| note(label, Use::Value));
    for statement in &program.statements {
        match &statement.item {
            Item::Instr(instr) => {
                let usage = if instr.target().is_some() { Use::Target } else { Use::Value };
                instr.label().into_iter().for_each(|label| note(label, usage));
            }
            Item::Data(Data::Pointers(labels)) => labels.iter().for_each(|&label| note(label, Use::Value)),
            _ => {}
        }
    }
    uses
}

/// Cuts the statements into blocks. Labels and comments go with the word that follows them, and whatever follows
/// the last word counts as data.
fn split(
    program: &Program,
    uses: &SecondaryMap<Label, Use>,
) -> (PrimaryMap<BlockId, Block>, SecondaryMap<Label, PackedOption<BlockId>>) {
    let mut blocks = PrimaryMap::<BlockId, Block>::new();
    let mut targets = SecondaryMap::new();
    let (mut start, mut open) = (0, false);
    for (index, statement) in program.statements.iter().enumerate() {
        let kind = match statement.item {
            Item::Label(label) if uses[label] != Use::None => {
                targets[label] = blocks.next_key().into();
                open = false;
                continue;
            }
            Item::Label(_) | Item::Blank => continue,
            Item::Instr(_) => Kind::Code,
            Item::Data(_) => Kind::Data,
        };
        match blocks.last_mut() {
            Some((_, block)) if open && block.kind == kind => block.statements.end = index + 1,
            _ => _ = blocks.push(Block::new(kind, start..index + 1)),
        }
        start = index + 1;
        open = statement.instr().is_none_or(|instr| instr.falls_through() && instr.target().is_none());
    }
    blocks.push(Block::new(Kind::Data, start..program.statements.len()));
    (blocks, targets)
}

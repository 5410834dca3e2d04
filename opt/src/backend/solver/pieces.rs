//! A function's steps as a graph of short straight pieces, and what each piece needs to find where.
//!
//! Blocks are cut around calls, which stay as they are, and wherever they grow too long for the solver.

use std::collections::BTreeSet;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};
use v32_emu::isa::RegSet;

use crate::backend::lifetimes::register_operands;
use crate::backend::steps::{Bindings, BlockSteps, EdgeSteps, Location, Step, Steps};
use crate::ir::{Block, Cfg, ExitKind, Function, Op, Value};

/// The most instructions in a piece.
const MAX_LENGTH: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PieceId(u32);
entity_impl!(PieceId);

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LinkId(u32);
entity_impl!(LinkId);

pub struct Piece {
    pub block: Block,
    pub weight: f64,
    pub steps: Vec<Step>,
    /// What the block's exit reads, if the piece ends the block.
    pub exit: Bindings,
    /// Whether the solver must leave it alone.
    pub fixed: bool,
    pub entries: Vec<LinkId>,
    pub exits: Vec<LinkId>,
}

impl Piece {
    /// The cycles that it takes, moves and a branch included.
    pub fn cycles(&self) -> f64 {
        self.weight * (self.steps.len() + self.exit.len()) as f64
    }

    pub fn insts(&self) -> impl Iterator<Item = Value> {
        self.steps.iter().filter_map(|step| if let Step::Run { inst, .. } = *step { Some(inst) } else { None })
    }
}

/// An edge, or a cut within a block.
pub struct Link {
    pub from: PieceId,
    pub to: PieceId,
    pub weight: f64,
    pub steps: EdgeSteps,
    /// The value that each parameter takes.
    pub args: Vec<Value>,
}

impl Link {
    /// What a value after the link is called before it.
    pub fn source_of(&self, value: Value) -> Value {
        self.steps.params.iter().position(|param| param.1 == value).map_or(value, |index| self.args[index])
    }
}

/// Values that later steps rely on finding in these places.
pub type Needs = BTreeSet<(Location, Value)>;

/// The moves of some code.
#[derive(Clone, Copy, Default)]
pub struct Overhead {
    pub cycles: f64,
    pub moves: usize,
}

/// New steps for some pieces and links.
pub struct Change {
    pub pieces: Vec<(PieceId, Vec<Step>, Bindings)>,
    pub links: Vec<(LinkId, EdgeSteps)>,
    pub homes: u32,
}

pub struct Pieces {
    pub pieces: PrimaryMap<PieceId, Piece>,
    pub links: PrimaryMap<LinkId, Link>,
    pub homes: u32,
    /// The registers that the function names already, which cost its callers nothing more.
    pub in_use: RegSet,
}

pub fn is_move(step: &Step) -> bool {
    matches!(step, Step::Move { .. } | Step::Make { .. })
}

impl Pieces {
    pub fn new(f: &Function, cfg: &Cfg, steps: &Steps) -> Pieces {
        let arriving = steps.entry.iter().filter_map(|&(at, _)| if let Location::Reg(r) = at { Some(r) } else { None });
        let in_use = steps.abi.writes | arriving.collect();
        let mut this = Pieces { pieces: PrimaryMap::new(), links: PrimaryMap::new(), homes: steps.homes, in_use };
        let ends: Vec<_> =
            f.blocks.keys().map(|block| this.cut(f, block, cfg.weight(block), &steps.blocks[block])).collect();
        for (block, &(_, last)) in f.blocks.keys().zip(&ends) {
            for (edge, spelled) in f[block].exit.edges.iter().zip(&steps.blocks[block].edges) {
                let (to, args) = (ends[edge.to.index()].0, edge.args.to_vec());
                this.link(Link { from: last, to, weight: edge.weight, steps: spelled.clone(), args });
            }
        }
        this
    }

    fn link(&mut self, link: Link) {
        self.pieces[link.from].exits.push(self.links.next_key());
        self.pieces[link.to].entries.push(self.links.next_key());
        self.links.push(link);
    }

    /// Adds the pieces of one block, and returns the first and the last.
    fn cut(&mut self, f: &Function, block: Block, weight: f64, spelled: &BlockSteps) -> (PieceId, PieceId) {
        let piece = |fixed| Piece {
            block,
            weight,
            steps: Vec::new(),
            exit: Vec::new(),
            fixed,
            entries: Vec::new(),
            exits: Vec::new(),
        };
        // The function's parameters arrive in a piece of their own.
        let first = self.pieces.push(piece(block == Function::ENTRY));
        let mut last = first;
        let mut continue_as = |this: &mut Pieces, fixed: bool, runs: bool| {
            let full = runs && this.pieces[last].insts().count() == MAX_LENGTH;
            if this.pieces[last].fixed != fixed || full {
                let next = this.pieces.push(piece(fixed));
                this.link(Link { from: last, to: next, weight, steps: EdgeSteps::default(), args: Vec::new() });
                last = next;
            }
            last
        };
        let undefined = |values: &[Value]| values.iter().any(|&value| f[value].op == Op::Undef);
        for step in &spelled.steps {
            let fixed = match *step {
                Step::Run { inst, .. } => undefined(&f[inst].args),
                _ => !is_move(step),
            };
            let id = continue_as(self, fixed, !is_move(step));
            self.pieces[id].steps.push(step.clone());
        }
        let exit = &f[block].exit;
        let last =
            continue_as(self, !matches!(exit.kind, ExitKind::Jump | ExitKind::Branch) || undefined(&exit.args), false);
        self.pieces[last].exit = spelled.exit.clone();
        (first, last)
    }

    /// Whether moves on the link need a block of their own, and so a JMP.
    pub fn is_critical(&self, link: LinkId) -> bool {
        self.pieces[self.links[link].from].exits.len() > 1 && self.pieces[self.links[link].to].entries.len() > 1
    }

    /// The weight of each piece and link, with how many moves and extra jumps it runs.
    pub fn move_counts(&self, pieces: &[PieceId], links: &[LinkId]) -> Vec<(f64, usize)> {
        let of_piece = |piece: &Piece| (piece.weight, piece.steps.iter().filter(|step| is_move(step)).count());
        let of_link = |&id: &LinkId| {
            let moves = self.links[id].steps.moves.len();
            (self.links[id].weight, moves + usize::from(moves > 0 && self.is_critical(id)))
        };
        pieces.iter().map(|&id| of_piece(&self.pieces[id])).chain(links.iter().map(of_link)).collect()
    }

    pub fn overhead(&self, pieces: &[PieceId], links: &[LinkId]) -> Overhead {
        self.move_counts(pieces, links).into_iter().fold(Overhead::default(), |sum, (weight, moves)| Overhead {
            cycles: sum.cycles + weight * moves as f64,
            moves: sum.moves + moves,
        })
    }

    /// The needs at the start of each piece.
    pub fn needs(&self, f: &Function) -> SecondaryMap<PieceId, Needs> {
        let mut all = SecondaryMap::<PieceId, Needs>::new();
        let mut work: BTreeSet<PieceId> = self.pieces.keys().collect();
        while let Some(id) = work.pop_last() {
            let piece = &self.pieces[id];
            let mut needs: Needs = piece.exit.iter().copied().filter(|need| f[need.1].op != Op::Undef).collect();
            for link in piece.exits.iter().map(|&link| &self.links[link]) {
                needs.extend(before(f, &link.steps.moves, after_moves(f, link, &all[link.to])));
            }
            let needs = before(f, &piece.steps, needs);
            if needs != all[id] {
                all[id] = needs;
                work.extend(piece.entries.iter().map(|&link| self.links[link].from));
            }
        }
        all
    }

    /// Puts a change in, and leaves in its stead the change that undoes it.
    pub fn exchange(&mut self, change: &mut Change) {
        for (id, steps, exit) in &mut change.pieces {
            std::mem::swap(&mut self.pieces[*id].steps, steps);
            std::mem::swap(&mut self.pieces[*id].exit, exit);
        }
        change.links.iter_mut().for_each(|(id, steps)| std::mem::swap(&mut self.links[*id].steps, steps));
        std::mem::swap(&mut self.homes, &mut change.homes);
    }

    /// Joins the pieces into blocks again.
    pub fn write_back(self, f: &mut Function, steps: &mut Steps) {
        let pieces: Vec<&Piece> = self.pieces.values().collect();
        for chain in pieces.chunk_by(|a, b| a.block == b.block) {
            let (last, earlier) = chain.split_last().expect("a chunk is not empty");
            let cuts =
                earlier.iter().flat_map(|piece| piece.steps.iter().chain(&self.links[piece.exits[0]].steps.moves));
            let joined: Vec<Step> = cuts.chain(&last.steps).cloned().collect();
            f[last.block].insts = joined.iter().flat_map(Step::insts).collect();
            let edges = last.exits.iter().map(|&link| self.links[link].steps.clone()).collect();
            steps.blocks[last.block] = BlockSteps { steps: joined, exit: last.exit.clone(), edges };
        }
        steps.homes = self.homes;
        steps.abi.writes |= steps.writes();
    }
}

/// What a link's moves must bring about, given the needs of its target.
pub fn after_moves(f: &Function, link: &Link, target: &Needs) -> Needs {
    let renamed = target.iter().chain(&link.steps.params).map(|&(at, value)| (at, link.source_of(value)));
    renamed.filter(|need| f[need.1].op != Op::Undef).collect()
}

/// The needs before `steps`, given those after them.
pub fn before(f: &Function, steps: &[Step], mut needs: Needs) -> Needs {
    let supplied = |needs: &mut Needs, at: Location| -> Vec<Value> {
        let here = (at, Value::new(0))..(at, Value::new(f.values.len()));
        needs.extract_if(here, |_| true).map(|need| need.1).collect()
    };
    for step in steps.iter().rev() {
        let read: Bindings = match *step {
            Step::Move { to, from } => supplied(&mut needs, to).into_iter().map(|value| (from, value)).collect(),
            Step::Make { to, .. } => {
                supplied(&mut needs, Location::Reg(to));
                continue;
            }
            Step::Run { inst, operands, result } => {
                result.into_iter().for_each(|reg| _ = supplied(&mut needs, Location::Reg(reg)));
                let operand =
                    |(index, ..): (usize, bool, bool)| Some((Location::Reg(operands[index]?), f[inst].args[index]));
                register_operands(f, inst).into_iter().filter_map(operand).collect()
            }
            Step::Call { ref args, ref results, .. } => {
                results.iter().for_each(|result| _ = supplied(&mut needs, result.0));
                args.clone()
            }
        };
        needs.extend(read.into_iter().filter(|need| f[need.1].op != Op::Undef));
    }
    needs
}

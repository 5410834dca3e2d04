//! Which instructions a program can reach from its entry, and which a set of plays did reach.
//!
//! Reachability follows jumps and calls, and takes code whose address is used as a value to be entered. It guides
//! the player and is the whole that a share is a share of; nothing's correctness rests on it.

use std::collections::BTreeSet;

use serde::Serialize;
use v32_emu::isa::{CARTRIDGE_BASE, RAM_WORDS};
use v32_opt::asm::{Address, Data, Instr, Item, Label, Operand, Program};

const STRUCT_WORDS: u32 = 12;

/// An instruction's place in a [`Code`].
pub type Index = u32;

/// A program's instructions in order, with the ways from one to the next.
pub struct Code {
    instrs: Vec<Node>,
    /// By offset, one more than the index of the instruction that starts there, or zero.
    starts: Vec<u32>,
    /// The entry, and the targets of `pointer` directives.
    roots: Vec<Index>,
    /// The RAM addresses that are likely to hold the game's state, in order: those that are stored to by number, and
    /// the first few from each number that may be a struct's address.
    pub variables: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub offset: u32,
    pub next: Option<Index>,
    /// The code that it jumps to, calls or takes the address of.
    pub target: Option<Index>,
    pub is_branch: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Coverage {
    pub reached: usize,
    pub reachable: usize,
}

impl Coverage {
    pub fn percent(self) -> f64 {
        100.0 * self.reached as f64 / self.reachable.max(1) as f64
    }
}

impl Code {
    pub fn new(program: &Program) -> Code {
        let placed = || program.offsets().into_iter().zip(&program.statements);
        let instrs: Vec<(u32, Instr)> = placed().filter_map(|(offset, line)| Some((offset, line.instr()?))).collect();
        let mut starts = vec![0; instrs.last().map_or(0, |last| last.0 as usize + 1)];
        (1..).zip(&instrs).for_each(|(number, &(offset, _))| starts[offset as usize] = number);
        let mut code = Code { instrs: Vec::new(), starts, roots: Vec::new(), variables: Vec::new() };

        let labels: rustc_hash::FxHashMap<Label, u32> = placed()
            .filter_map(|(offset, line)| if let Item::Label(label) = line.item { Some((label, offset)) } else { None })
            .collect();
        let labelled = |label: &Label| code.at(*labels.get(label)?);
        let node = |&(offset, instr): &(u32, Instr)| Node {
            offset,
            next: code.at(offset + instr.words()).filter(|_| instr.falls_through()),
            target: match instr.operand() {
                Some(Operand::Label(label)) => labelled(&label),
                Some(Operand::Imm(address)) => code.at(address.wrapping_sub(CARTRIDGE_BASE)),
                _ => None,
            },
            is_branch: matches!(instr, Instr::Branch { .. }),
        };
        let pointers = program.statements.iter().flat_map(|line| match &line.item {
            Item::Data(Data::Pointers(labels)) => &labels[..],
            _ => &[],
        });
        let roots = code.at(0).into_iter().chain(pointers.filter_map(labelled)).collect();
        (code.instrs, code.roots) = (instrs.iter().map(node).collect(), roots);

        let spans = instrs.iter().filter_map(|(_, instr)| match *instr {
            Instr::Store(Address::Absolute(address), _) => Some((address, 1)),
            Instr::Mov(_, Operand::Imm(address)) => Some((address, STRUCT_WORDS)),
            _ => None,
        });
        for (start, words) in spans.filter(|&(start, _)| start < RAM_WORDS).collect::<BTreeSet<_>>() {
            let unlisted = code.variables.last().map_or(0, |last| last + 1);
            code.variables.extend(start.max(unlisted)..RAM_WORDS.min(start + words));
        }
        code
    }

    /// The instruction that starts at this offset.
    pub fn at(&self, offset: u32) -> Option<Index> {
        self.starts.get(offset as usize)?.checked_sub(1)
    }

    pub fn instrs(&self) -> &[Node] {
        &self.instrs
    }

    /// Offers `enter` each instruction that follows from `from`, going on only where it answers yes.
    pub fn flood(&self, from: impl IntoIterator<Item = Index>, mut enter: impl FnMut(Index) -> bool) {
        let mut pending: Vec<Index> = from.into_iter().collect();
        while let Some(index) = pending.pop() {
            if enter(index) {
                let node = self.instrs[index as usize];
                pending.extend(node.target.into_iter().chain(node.next));
            }
        }
    }

    /// The offsets of the instructions that follow from the entry or from those at `offsets`, in order.
    pub fn reachable(&self, offsets: impl Iterator<Item = u32>) -> impl Iterator<Item = u32> {
        let mut reachable = vec![false; self.instrs.len()];
        let roots = self.roots.iter().copied().chain(offsets.filter_map(|offset| self.at(offset)));
        self.flood(roots, |index| !std::mem::replace(&mut reachable[index as usize], true));
        self.instrs.iter().zip(reachable).filter_map(|(node, is_reachable)| is_reachable.then_some(node.offset))
    }

    /// The coverage of plays that ran the instructions at `offsets`.
    pub fn coverage(&self, offsets: impl Iterator<Item = u32>) -> Coverage {
        let reached: Vec<u32> = offsets.filter(|&offset| self.at(offset).is_some()).collect();
        Coverage { reached: reached.len(), reachable: self.reachable(reached.into_iter()).count() }
    }
}

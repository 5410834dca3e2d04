//! A program seen as something that runs: where labels lead, and what follows what.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use crate::asm::{Instr, Item, Label, Operand, Program};

/// A *position* is the index of a statement that has words, or the number of statements for the end.
pub struct Code<'a> {
    pub program: &'a Program,
    positions: SecondaryMap<Label, usize>,
    /// The label nearest above each position that has one.
    labels: Vec<Option<Label>>,
}

impl<'a> Code<'a> {
    pub fn new(program: &'a Program) -> Code<'a> {
        let end = program.statements.len();
        let mut code = Code { program, positions: SecondaryMap::with_default(end), labels: vec![None; end + 1] };
        let mut position = end;
        for (index, statement) in program.statements.iter().enumerate().rev() {
            if let Item::Label(label) = statement.item {
                code.positions[label] = position;
                code.labels[position].get_or_insert(label);
            } else if statement.words() > 0 {
                position = index;
            }
        }
        // Of several labels at one position, the one that is called names it best.
        for statement in program.statements.iter().rev() {
            if let Some(Instr::Call(Operand::Label(label)) | Instr::Mov(_, Operand::Label(label))) = statement.instr() {
                code.labels[code.positions[label]] = Some(label);
            }
        }
        code
    }

    fn settle(&self, index: usize) -> usize {
        index + self.program.statements[index..].iter().take_while(|statement| statement.words() == 0).count()
    }

    pub fn start(&self) -> usize {
        self.settle(0)
    }

    pub fn next(&self, position: usize) -> usize {
        self.settle(position + 1)
    }

    pub fn position(&self, label: Label) -> usize {
        self.positions[label]
    }

    pub fn label_at(&self, position: usize) -> Option<Label> {
        self.labels[position]
    }

    /// The name of the routine at a position. Only the start of the program can have no label.
    pub fn name_at(&self, position: usize) -> &'a str {
        self.labels[position].map_or("start", |label| self.program.labels.name(label))
    }

    /// `None` for data and for the end.
    pub fn instr(&self, position: usize) -> Option<Instr> {
        self.program.statements.get(position)?.instr()
    }

    /// The positions that jumps and falling through reach from `entry`, in order. Control is taken to come back
    /// from every call and to run on through data.
    pub fn reach(&self, entry: usize) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        let mut reach = Vec::new();
        let mut work = vec![entry];
        while let Some(position) = work.pop() {
            let joinable = position == entry || self.labels[position].is_some();
            if position == self.program.statements.len() || (joinable && !seen.insert(position)) {
                continue;
            }
            reach.push(position);
            let instr = self.instr(position);
            if let Some(Instr::Jmp(Operand::Label(label)) | Instr::Branch { target: Operand::Label(label), .. }) = instr
            {
                work.push(self.position(label));
            }
            if instr.is_none_or(Instr::falls_through) {
                work.push(self.next(position));
            }
        }
        reach.sort_unstable();
        reach
    }
}

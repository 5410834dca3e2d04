//! Which function each block belongs to. This serves names and pictures only: no rewrite is sound because of it.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::graph::{BlockId, Graph, Kind};
use crate::asm::{Label, Program, Statement};

/// A function starts at the first word, at a label that is called or taken, or at a label that nothing leads to.
/// It holds what it reaches first, and then whatever follows it in the file and belongs to no other.
pub struct Functions {
    entries: SecondaryMap<BlockId, Option<BlockId>>,
}

impl Functions {
    pub fn new(program: &Program, graph: &Graph) -> Functions {
        let mut functions = Functions { entries: SecondaryMap::new() };
        let called = graph.blocks().filter_map(|(_, block)| block.callee);
        let taken = graph.taken.iter().filter_map(|&label| graph.block_of(label));
        called.chain(taken).chain([Graph::ENTRY]).for_each(|entry| functions.entries[entry] = Some(entry));
        let code = || graph.blocks().filter(|(_, block)| block.kind != Kind::Data && !block.statements.is_empty());
        for (id, _) in code() {
            if functions.entries[id] == Some(id) {
                functions.claim(graph, id);
            }
        }
        for (id, _) in code() {
            if functions.entries[id].is_none()
                && graph.sources(id).is_empty()
                && labels(program, graph, id).next().is_some()
            {
                functions.entries[id] = Some(id);
                functions.claim(graph, id);
            } else if functions.entries[id].is_none() {
                functions.entries[id] = functions.entries[BlockId::new(id.index() - 1)];
            }
        }
        functions
    }

    fn claim(&mut self, graph: &Graph, entry: BlockId) {
        let mut pending = vec![entry];
        while let Some(block) = pending.pop() {
            for successor in graph[block].successors() {
                if self.entries[successor].is_none() && !graph[successor].statements.is_empty() {
                    self.entries[successor] = Some(entry);
                    pending.push(successor);
                }
            }
        }
    }

    /// The first block of the function that holds `block`.
    pub fn entry(&self, block: BlockId) -> BlockId {
        self.entries[block].unwrap_or(block)
    }
}

/// The labels before the first word of `block`, any of which names a function that starts there.
pub fn labels<'a>(program: &'a Program, graph: &Graph, block: BlockId) -> impl Iterator<Item = Label> + use<'a> {
    let head =
        program.statements[graph[block].statements.clone()].iter().take_while(|statement| statement.words() == 0);
    head.filter_map(Statement::label)
}

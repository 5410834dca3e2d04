//! Predecessors, weights and dominators (Cooper, Harvey and Kennedy) of a tidy function.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::{Block, Function};

/// An edge, by the block that it leaves and its position in that block's exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EdgeId {
    pub from: Block,
    pub index: usize,
}

#[derive(Clone, Default)]
struct Facts {
    preds: SmallVec<[EdgeId; 2]>,
    weight: f64,
    idom: Block,
    /// The block's number in a preorder of the dominator tree, and the size of its subtree.
    preorder: u32,
    subtree: u32,
}

pub struct Cfg(Vec<Facts>);

impl Function {
    /// The edges that leave a block.
    pub fn edges(&self, from: Block) -> impl Iterator<Item = EdgeId> + use<> {
        (0..self[from].exit.edges.len()).map(move |index| EdgeId { from, index })
    }
}

impl Cfg {
    pub fn new(f: &Function) -> Cfg {
        let mut facts = vec![Facts::default(); f.blocks.len()];
        facts[0].weight = f.weight;
        for id in f.blocks.keys().flat_map(|block| f.edges(block)) {
            let target = &mut facts[f[id].to.index()];
            target.preds.push(id);
            target.weight += f[id].weight;
        }
        let mut cfg = Cfg(facts);
        cfg.find_dominators();
        cfg.number_tree();
        cfg
    }

    fn find_dominators(&mut self) {
        let mut first = true;
        loop {
            let mut changed = false;
            for index in 1..self.0.len() {
                let known = self.0[index].preds.iter().map(|edge| edge.from).filter(|p| !first || p.index() < index);
                let idom = known.reduce(|a, b| self.common_dominator(a, b)).expect("a tidy block is reachable");
                changed |= std::mem::replace(&mut self.0[index].idom, idom) != idom;
            }
            if !changed && !first {
                return;
            }
            first = false;
        }
    }

    fn number_tree(&mut self) {
        for index in (0..self.0.len()).rev() {
            self.0[index].subtree += 1;
            if index > 0 {
                let parent = self.0[index].idom.index();
                self.0[parent].subtree += self.0[index].subtree;
            }
        }
        let mut next = vec![1; self.0.len()];
        for index in 1..self.0.len() {
            let parent = self.0[index].idom.index();
            self.0[index].preorder = next[parent];
            next[parent] += self.0[index].subtree;
            next[index] = self.0[index].preorder + 1;
        }
    }

    pub fn preds(&self, block: Block) -> &[EdgeId] {
        &self.0[block.index()].preds
    }

    /// How often the block runs in a whole play.
    pub fn weight(&self, block: Block) -> f64 {
        self.0[block.index()].weight
    }

    /// The immediate dominator; the entry is its own.
    pub fn idom(&self, block: Block) -> Block {
        self.0[block.index()].idom
    }

    /// Whether every path to `b` passes `a`. A block dominates itself.
    #[inline]
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let (a, b) = (&self.0[a.index()], &self.0[b.index()]);
        b.preorder.wrapping_sub(a.preorder) < a.subtree
    }

    pub fn common_dominator(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            if a > b { a = self.idom(a) } else { b = self.idom(b) }
        }
        a
    }

    /// The blocks in a preorder of the dominator tree.
    pub fn preorder(&self) -> Vec<Block> {
        let mut order = vec![Function::ENTRY; self.0.len()];
        self.0.iter().enumerate().for_each(|(index, facts)| order[facts.preorder as usize] = Block::new(index));
        order
    }

    /// Whether an edge from a later block (or itself) leads to the block.
    pub fn closes_cycle(&self, block: Block) -> bool {
        self.preds(block).iter().any(|edge| edge.from >= block)
    }
}

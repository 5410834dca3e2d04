//! Copying blocks, within a function or from another.

use rustc_hash::FxHashMap;

use super::{Block, BlockData, EdgeId, Function, Node, Op, Slot, Value};

/// One copy of some blocks: what each original block and value became.
#[derive(Default)]
pub struct Copier {
    blocks: FxHashMap<Block, Block>,
    values: FxHashMap<Value, Value>,
}

impl Copier {
    /// Copies blocks of `f`, with `share` of their weight. Edges among them lead to the copies. Their values must
    /// not be used elsewhere: see [`Function::demote`].
    pub fn within(f: &mut Function, blocks: &[Block], share: f64) -> Copier {
        let mut copier = Copier::default();
        for &block in blocks {
            let data = f[block].clone();
            let nodes: Vec<Node> = data.defs().map(|value| f[value].clone()).collect();
            copier.add(f, block, data, nodes);
        }
        copier.connect(f, share);
        copier
    }

    /// Copies the whole of `callee` into `f`, with its slots and `share` of its weight.
    pub fn import(f: &mut Function, callee: &Function, share: f64) -> Copier {
        let mut copier = Copier::default();
        let mut slots = FxHashMap::<Slot, Slot>::default();
        for (block, data) in callee.blocks.iter() {
            for leaf in callee.uses_in(block).filter(|&value| callee[value].op.is_leaf()) {
                let op = match callee[leaf].op {
                    Op::Frame(slot) => {
                        Op::Frame(*slots.entry(slot).or_insert_with(|| f.slots.push(callee.slots[slot])))
                    }
                    op => op,
                };
                copier.values.insert(leaf, f.leaf(op));
            }
            copier.add(f, block, data.clone(), data.defs().map(|value| callee[value].clone()));
        }
        copier.connect(f, share);
        copier
    }

    fn add(&mut self, f: &mut Function, block: Block, mut data: BlockData, nodes: impl IntoIterator<Item = Node>) {
        for (value, node) in data.params.iter_mut().chain(&mut data.insts).zip(nodes) {
            let copy = f.values.push(node);
            self.values.insert(std::mem::replace(value, copy), copy);
        }
        self.blocks.insert(block, f.blocks.push(data));
    }

    fn connect(&self, f: &mut Function, share: f64) {
        for &copy in self.blocks.values() {
            let data = &mut f.blocks[copy];
            for &inst in &data.insts {
                f.values[inst].args.iter_mut().for_each(|arg| *arg = self.value(*arg));
            }
            data.exit.uses_mut().for_each(|arg| *arg = self.value(*arg));
            data.exit.edges.iter_mut().for_each(|edge| edge.to = self.block(edge.to));
            data.exit.scale(share);
        }
    }

    /// The copy of a block, or the block itself if it was not copied.
    pub fn block(&self, block: Block) -> Block {
        self.blocks.get(&block).copied().unwrap_or(block)
    }

    /// The copy of a value, or the value itself if it was not copied.
    pub fn value(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }

    pub fn edge(&self, edge: EdgeId) -> EdgeId {
        EdgeId { from: self.block(edge.from), ..edge }
    }
}

impl Function {
    /// Gives an edge a copy of its target for itself, and moves its part of the target's weight there. The
    /// target's values must not be used elsewhere.
    pub fn unshare_target(&mut self, edge: EdgeId) -> Block {
        let target = self[edge].to;
        let total: f64 = self[target].exit.edges.iter().map(|out| out.weight).sum();
        let share = if total > 0.0 { (self[edge].weight / total).min(0.999) } else { 0.0 };
        let copy = Copier::within(self, &[target], share).block(target);
        self[copy].exit.edges.iter_mut().filter(|out| out.to == copy).for_each(|out| out.to = target);
        self[target].exit.scale(1.0 - share);
        self[edge].to = copy;
        copy
    }

    /// The same function without the values that it no longer has.
    pub fn compacted(&self) -> Function {
        let mut copy = Function::new(self.name.clone());
        (copy.params, copy.results, copy.weight) = (self.params, self.results, self.weight);
        copy.bounds = self.bounds.clone();
        copy.blocks.clear();
        Copier::import(&mut copy, self, 1.0);
        copy
    }
}

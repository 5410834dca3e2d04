//! The forest of natural loops. A cycle with several entries is no loop, and loop passes leave it alone.

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};

use super::{Block, Cfg, Edge, EdgeId, Exit, ExitKind, Function};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

pub struct LoopData {
    pub header: Block,
    pub parent: Option<Loop>,
    /// In reverse postorder, those of inner loops included.
    pub blocks: Vec<Block>,
    pub is_innermost: bool,
}

pub struct Loops {
    /// Inner loops come before the loops around them.
    pub all: PrimaryMap<Loop, LoopData>,
    innermost: SecondaryMap<Block, Option<Loop>>,
}

impl Loops {
    pub fn new(f: &Function, cfg: &Cfg) -> Loops {
        let mut loops = Loops { all: PrimaryMap::new(), innermost: SecondaryMap::new() };
        for header in f.blocks.keys().rev() {
            let sources = cfg.preds(header).iter().map(|edge| edge.from);
            let mut work: Vec<Block> = sources.filter(|&from| cfg.dominates(header, from)).collect();
            if work.is_empty() {
                continue;
            }
            let id = loops.all.push(LoopData { header, parent: None, blocks: Vec::new(), is_innermost: true });
            loops.innermost[header] = Some(id);
            while let Some(mut block) = work.pop() {
                match loops.around(block).last() {
                    None => loops.innermost[block] = Some(id),
                    Some(inner) if inner == id => continue,
                    Some(inner) => {
                        loops.all[inner].parent = Some(id);
                        loops.all[id].is_innermost = false;
                        block = loops.all[inner].header;
                    }
                }
                work.extend(cfg.preds(block).iter().map(|edge| edge.from));
            }
        }
        for block in f.blocks.keys() {
            let mut next = loops.innermost[block];
            while let Some(id) = next {
                loops.all[id].blocks.push(block);
                next = loops.all[id].parent;
            }
        }
        loops
    }

    /// The loops of a function, after giving each a preheader: a block that only jumps to the header, and is the
    /// only way into the loop.
    pub fn with_preheaders(f: &mut Function) -> (Cfg, Loops) {
        let cfg = Cfg::new(f);
        let loops = Loops::new(f, &cfg);
        let before = f.blocks.len();
        for (id, data) in loops.all.iter() {
            let entries: Vec<EdgeId> = loops.entries(&cfg, id).collect();
            if entries.len() == 1 && f[entries[0].from].exit.kind == ExitKind::Jump {
                continue;
            }
            let preheader = f.new_block();
            let weight = entries.iter().map(|&edge| f[edge].weight).sum();
            let args = match entries[..] {
                [only] => std::mem::take(&mut f[only].args),
                _ => (0..f[data.header].params.len()).map(|_| f.add_param(preheader)).collect(),
            };
            f[preheader].exit = Exit::jump(Edge { to: data.header, args, weight }, f[entries[0].from].exit.source);
            entries.iter().for_each(|&edge| f[edge].to = preheader);
        }
        if f.blocks.len() == before {
            return (cfg, loops);
        }
        f.tidy();
        let cfg = Cfg::new(f);
        let loops = Loops::new(f, &cfg);
        (cfg, loops)
    }

    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block]
    }

    /// The loops that contain the block, from the inside out.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.innermost[block], |&id| self.all[id].parent)
    }

    pub fn contains(&self, id: Loop, block: Block) -> bool {
        self.around(block).find(|&other| other >= id) == Some(id)
    }

    /// The loop whose header the block is.
    pub fn headed_by(&self, block: Block) -> Option<Loop> {
        self.innermost[block].filter(|&id| self.all[id].header == block)
    }

    /// The edges into the loop.
    pub fn entries(&self, cfg: &Cfg, id: Loop) -> impl Iterator<Item = EdgeId> {
        cfg.preds(self.all[id].header).iter().copied().filter(move |edge| !self.contains(id, edge.from))
    }

    /// The edge from the preheader, for loops made by [`Loops::with_preheaders`].
    pub fn entry(&self, cfg: &Cfg, id: Loop) -> EdgeId {
        self.entries(cfg, id).next().expect("a loop is reachable")
    }

    /// The edges back to the header.
    pub fn back_edges(&self, cfg: &Cfg, id: Loop) -> impl Iterator<Item = EdgeId> {
        cfg.preds(self.all[id].header).iter().copied().filter(move |edge| self.contains(id, edge.from))
    }

    /// The edges out of the loop.
    pub fn exits(&self, f: &Function, id: Loop) -> Vec<EdgeId> {
        let edges = self.all[id].blocks.iter().flat_map(|&block| f.edges(block));
        edges.filter(|&edge| !self.contains(id, f[edge].to)).collect()
    }

    pub fn words(&self, f: &Function, id: Loop) -> u32 {
        self.all[id].blocks.iter().map(|&block| f.block_words(block)).sum()
    }
}

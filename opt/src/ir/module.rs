//! The whole program in SSA form, with the code that could not be lifted standing beside it.

use std::sync::Arc;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};
use petgraph::graph::{DiGraph, NodeIndex};
use v32_emu::isa::RegSet;

use super::{Callee, Function, Op, Places};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Func(u32);
entity_impl!(Func, "f");

/// Code that stays as it is.
pub struct Kept {
    pub reason: String,
    /// Its statements in the input.
    pub statements: Vec<usize>,
    pub callees: Vec<Callee>,
    /// The registers that may differ after a call to it.
    pub clobbers: RegSet,
}

pub enum Body {
    Lifted(Box<Function>),
    Kept(Kept),
    /// Never called any more.
    Removed,
}

pub struct Routine {
    pub name: Arc<str>,
    /// The index of its first statement in the input.
    pub entry: usize,
    pub body: Body,
    /// Whether a call through a register may reach it.
    pub address_taken: bool,
    /// The results that kept code (or the BIOS) may read, if any of that can call it.
    pub external: Option<Places>,
}

impl Routine {
    /// Whether some caller relies on the places in which the input passes its arguments and results.
    pub fn is_pinned(&self) -> bool {
        self.address_taken || self.external.is_some()
    }

    pub fn function(&self) -> Option<&Function> {
        match &self.body {
            Body::Lifted(f) => Some(f),
            _ => None,
        }
    }

    pub fn function_mut(&mut self) -> Option<&mut Function> {
        match &mut self.body {
            Body::Lifted(f) => Some(f),
            _ => None,
        }
    }

    /// What it calls, once for each call.
    pub fn callees(&self) -> Vec<Callee> {
        match &self.body {
            Body::Lifted(f) => f.callees().collect(),
            Body::Kept(kept) => kept.callees.clone(),
            Body::Removed => Vec::new(),
        }
    }
}

impl Function {
    /// What it calls, once for each call.
    pub fn callees(&self) -> impl Iterator<Item = Callee> {
        self.insts().filter_map(|(_, inst)| match self[inst].op {
            Op::Call(callee, _) => Some(callee),
            _ => None,
        })
    }
}

pub struct Module {
    pub routines: PrimaryMap<Func, Routine>,
    /// Whether every routine returns to its caller with SP as it found it, so that the call graph is the whole
    /// truth about which functions can be active together.
    pub regular: bool,
}

/// The call graph, ordered for working from the leaves up.
pub struct CallOrder {
    /// Functions call only those of earlier waves, or of their own cycle, which is in the same wave.
    pub waves: Vec<Vec<Func>>,
    /// Whether the function can be active twice at once.
    pub recursive: SecondaryMap<Func, bool>,
    /// The sets of functions that call each other, callees first.
    pub cycles: Vec<Vec<Func>>,
}

impl CallOrder {
    /// `calls` lists, for each function in turn, its callees and whether its address is taken.
    pub fn new(calls: impl ExactSizeIterator<Item = (Vec<Callee>, bool)>) -> CallOrder {
        let count = calls.len();
        let mut graph = DiGraph::<(), ()>::new();
        let indirect = (0..=count).map(|_| graph.add_node(())).last().expect("the range is not empty");
        for (index, (callees, address_taken)) in calls.enumerate() {
            let node = NodeIndex::new(index);
            for callee in callees {
                let target = if let Callee::Direct(func) = callee { NodeIndex::new(func.index()) } else { indirect };
                graph.add_edge(node, target, ());
            }
            if address_taken {
                graph.add_edge(indirect, node, ());
            }
        }
        let mut order = CallOrder { waves: Vec::new(), recursive: SecondaryMap::new(), cycles: Vec::new() };
        // The wave that a caller of each node must at least be in.
        let mut above = vec![0; count + 1];
        for nodes in petgraph::algo::kosaraju_scc(&graph) {
            let wave = nodes.iter().flat_map(|&node| graph.neighbors(node)).map(|callee| above[callee.index()]).max();
            let wave = wave.unwrap_or(0);
            nodes.iter().for_each(|node| above[node.index()] = wave + 1);
            let recursive = nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]);
            let funcs = nodes.iter().filter(|&&node| node != indirect).map(|node| Func::new(node.index()));
            let funcs: Vec<Func> = funcs.collect();
            funcs.iter().for_each(|&func| order.recursive[func] = recursive);
            order.waves.resize_with(order.waves.len().max(wave + 1), Vec::new);
            order.waves[wave].extend(&funcs);
            order.cycles.push(funcs);
        }
        order
    }
}

impl Module {
    /// Where the program starts.
    pub const START: Func = Func(0);

    pub fn functions(&self) -> impl Iterator<Item = (Func, &Function)> {
        self.routines.iter().filter_map(|(func, routine)| Some((func, routine.function()?)))
    }

    /// The functions that a call may reach.
    pub fn targets(&self, callee: Callee) -> Vec<Func> {
        match callee {
            Callee::Direct(func) => vec![func],
            Callee::Indirect(_) => self.routines.keys().filter(|&func| self.routines[func].address_taken).collect(),
        }
    }

    pub fn call_order(&self) -> CallOrder {
        CallOrder::new(self.routines.values().map(|routine| (routine.callees(), routine.address_taken)))
    }
}

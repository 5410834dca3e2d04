//! The whole program in SSA form, with the code that could not be lifted standing beside it.

use std::sync::Arc;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};
use petgraph::graph::{DiGraph, NodeIndex};
use v32_emu::isa::{Reg, RegSet};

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
    /// The places in which it may leave something.
    pub results: Places,
    /// The registers that may differ after a call to it.
    pub clobbers: RegSet,
    /// If it is a trampoline, what it reads for itself. Its other arguments and its results are its target's.
    pub forwards: Option<Places>,
}

/// How a routine returns that removes some of its arguments from the stack.
#[derive(Clone, Copy)]
pub struct Pops {
    pub words: i32,
    /// The register that the return address passes through.
    pub through: Reg,
}

pub enum Body {
    Lifted(Box<Function>),
    Kept(Kept),
    /// Never called any more.
    Removed,
}

pub struct Routine {
    pub name: Arc<str>,
    /// The index of its first statement in the input, which the routines that are derived from it share.
    pub entry: usize,
    pub body: Body,
    /// Whether a call through a register may reach it.
    pub address_taken: bool,
    /// The results that kept code (or the BIOS) may read, if any of that can call it.
    pub external: Option<Places>,
    /// No lifted function calls such a routine directly.
    pub pops: Option<Pops>,
}

impl Routine {
    /// Whether some caller relies on the places in which the input passes its arguments and results.
    pub fn is_pinned(&self) -> bool {
        self.address_taken || self.external.is_some()
    }

    /// If it is a trampoline, what it reads for itself.
    pub fn forwards(&self) -> Option<Places> {
        match &self.body {
            Body::Kept(kept) => kept.forwards,
            _ => None,
        }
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

    /// The places in which it may leave something, whether or not a given caller reads them.
    pub fn results(&self) -> Places {
        match &self.body {
            Body::Lifted(f) => f.results,
            Body::Kept(kept) => kept.results,
            Body::Removed => Places::EMPTY,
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
#[derive(Default)]
pub struct CallOrder {
    /// A function's callees are in earlier waves, unless they can call it back. Even then those that it calls
    /// directly are, unless they can call it back directly, which puts them in the same wave.
    pub waves: Vec<Vec<Func>>,
    /// Whether direct calls lead from the function back to it.
    pub recursive: SecondaryMap<Func, bool>,
    /// Whether the function can be active twice at once, if only through a pointer.
    pub reentrant: SecondaryMap<Func, bool>,
    /// The sets of functions that may call each other, callees first.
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
        let mut direct = graph.clone();
        direct.remove_node(indirect);
        let loops = |nodes: &[NodeIndex]| nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]);
        let func = |node: &NodeIndex| Func::new(node.index());
        let cycles = petgraph::algo::kosaraju_scc(&graph);
        let mut cycle_of = vec![0; count + 1];
        cycles.iter().enumerate().for_each(|(id, nodes)| nodes.iter().for_each(|node| cycle_of[node.index()] = id));
        let mut parts = vec![Vec::new(); cycles.len()];
        petgraph::algo::kosaraju_scc(&direct).into_iter().for_each(|part| parts[cycle_of[part[0].index()]].push(part));

        let mut order = CallOrder::default();
        // The wave that a caller of each node must at least be in.
        let mut above = vec![0; count + 1];
        let first_wave = |nodes: &[NodeIndex], above: &[usize]| {
            nodes.iter().flat_map(|&node| graph.neighbors(node)).map(|callee| above[callee.index()]).max().unwrap_or(0)
        };
        for (nodes, parts) in cycles.iter().zip(parts) {
            let first = first_wave(nodes, &above);
            let (mut next, mut members) = (first, Vec::new());
            for part in parts {
                let wave = first_wave(&part, &above).max(first);
                next = next.max(wave + 1);
                order.waves.resize_with(order.waves.len().max(next), Vec::new);
                for node in &part {
                    above[node.index()] = wave + 1;
                    (order.recursive[func(node)], order.reentrant[func(node)]) = (loops(&part), loops(nodes));
                    order.waves[wave].push(func(node));
                    members.push(func(node));
                }
            }
            nodes.iter().for_each(|node| above[node.index()] = next);
            order.cycles.push(members);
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

    /// Adds another body for `original`, which only direct calls from lifted functions reach.
    pub fn derive(&mut self, original: Func, body: Box<Function>) -> Func {
        let Routine { name, entry, .. } = &self.routines[original];
        let (name, entry, body) = (name.clone(), *entry, Body::Lifted(body));
        self.routines.push(Routine { name, entry, body, address_taken: false, external: None, pops: None })
    }

    pub fn call_order(&self) -> CallOrder {
        CallOrder::new(self.routines.values().map(|routine| (routine.callees(), routine.address_taken)))
    }
}

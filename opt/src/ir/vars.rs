//! The one way into SSA form (Cytron and others), and the way out of it.
//!
//! A pass that gives something several definitions writes it as a variable, with [`Op::Set`] and [`Op::Get`], and
//! then calls [`Function::build_ssa`]. The lifter does so for registers, promotion for memory words, and the
//! passes that copy blocks for the values that [`Function::demote`] turned into variables.

use std::mem;

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;

use super::{Block, Cfg, Function, Op, Value, Var};

impl Function {
    pub fn new_var(&mut self) -> Var {
        self.vars.push(())
    }

    /// Makes a load or store read or write a variable instead.
    pub fn redirect_access(&mut self, access: Value, var: Var) {
        let node = &mut self[access];
        node.args.remove(0);
        node.op = if node.args.is_empty() { Op::Get(var) } else { Op::Set(var) };
    }

    /// Makes regions of the function self-contained, so that they can be copied: a value that is used outside the
    /// region that defines it travels through a variable. Blocks outside all regions have `None`.
    pub fn demote<R: PartialEq>(&mut self, region: impl Fn(Block) -> Option<R>) {
        let homes = self.homes();
        let mut vars = SecondaryMap::<Value, Option<Var>>::new();
        for block in self.blocks.keys() {
            let here = region(block);
            let foreign = |f: &Function, value: Value| {
                !f[value].op.is_leaf() && region(homes[value]).is_some_and(|home| Some(home) != here)
            };
            if !self.uses_in(block).any(|value| foreign(self, value)) {
                continue;
            }
            let mut gets = Vec::new();
            let mut reload = |f: &mut Function, value: &mut Value| {
                if foreign(f, *value) {
                    let var = *vars[*value].get_or_insert_with(|| f.new_var());
                    *value = f.make(Op::Get(var), &[], f[*value].source);
                    gets.push(*value);
                }
            };
            let mut data = mem::take(&mut self[block]);
            for &inst in &data.insts {
                let mut args = mem::take(&mut self[inst].args);
                args.iter_mut().for_each(|arg| reload(self, arg));
                self[inst].args = args;
            }
            data.exit.uses_mut().for_each(|arg| reload(self, arg));
            data.insts.splice(0..0, gets);
            self[block] = data;
        }
        for (value, var) in vars.iter() {
            if let Some(var) = *var {
                self.append(homes[value], Op::Set(var), &[value], self[value].source);
            }
        }
    }

    /// Replaces every variable by values and block parameters, and leaves the function tidy. A variable that was
    /// never set reads as [`Op::Undef`].
    pub fn build_ssa(&mut self) {
        self.tidy();
        if self.vars.is_empty() {
            return;
        }
        let cfg = Cfg::new(self);
        let merges = self.merge_points(&cfg);
        let undef = self.leaf(Op::Undef);
        let mut current = vec![undef; self.vars.len()];
        let mut undo: Vec<(Block, Var, Value)> = Vec::new();
        for block in cfg.preorder() {
            while let Some((_, var, old)) = undo.pop_if(|(setter, ..)| !cfg.dominates(*setter, block)) {
                current[var.index()] = old;
            }
            for &var in &merges[block] {
                undo.push((block, var, mem::replace(&mut current[var.index()], self.add_param(block))));
            }
            for index in 0..self[block].insts.len() {
                let inst = self[block].insts[index];
                match self[inst].op {
                    Op::Get(var) => self.replace(inst, current[var.index()]),
                    Op::Set(var) => {
                        undo.push((block, var, mem::replace(&mut current[var.index()], self[inst].args[0])));
                        self.replace(inst, undef);
                    }
                    _ => {}
                }
            }
            for edge in &mut self[block].exit.edges {
                edge.args.extend(merges[edge.to].iter().map(|var| current[var.index()]));
            }
        }
        self.vars.clear();
        self.tidy();
    }

    /// For each block, the variables that need a parameter there: those live into it, whose writes it joins.
    fn merge_points(&self, cfg: &Cfg) -> SecondaryMap<Block, SmallVec<[Var; 4]>> {
        let mut frontiers = SecondaryMap::<Block, SmallVec<[Block; 4]>>::new();
        for block in self.blocks.keys().filter(|&block| cfg.preds(block).len() > 1) {
            for edge in cfg.preds(block) {
                let mut runner = edge.from;
                while runner != cfg.idom(block) && frontiers[runner].last() != Some(&block) {
                    frontiers[runner].push(block);
                    runner = cfg.idom(runner);
                }
            }
        }
        let mut writers = vec![Vec::new(); self.vars.len()];
        let mut readers = vec![Vec::new(); self.vars.len()];
        for (block, inst) in self.insts() {
            match self[inst].op {
                Op::Set(var) if writers[var.index()].last() != Some(&block) => writers[var.index()].push(block),
                Op::Get(var) if writers[var.index()].last() != Some(&block) => readers[var.index()].push(block),
                _ => {}
            }
        }
        let mut merges = SecondaryMap::<Block, SmallVec<[Var; 4]>>::new();
        let [mut written, mut live, mut joined] = [(); 3].map(|()| SecondaryMap::<Block, Option<Var>>::new());
        for ((var, mut writers), mut readers) in self.vars.keys().zip(writers).zip(readers) {
            writers.iter().for_each(|&block| written[block] = Some(var));
            while let Some(block) = readers.pop() {
                if live[block].replace(var) != Some(var) {
                    readers.extend(cfg.preds(block).iter().map(|edge| edge.from).filter(|&p| written[p] != Some(var)));
                }
            }
            while let Some(block) = writers.pop() {
                for &join in &frontiers[block] {
                    if live[join] == Some(var) && joined[join].replace(var) != Some(var) {
                        merges[join].push(var);
                        writers.push(join);
                    }
                }
            }
        }
        merges
    }
}

//! `dce` across functions: removes the functions that nothing calls, the results that no caller reads and the
//! arguments that no callee reads.
//!
//! The lifter takes every register that a function changes for a result, so this pass is what finds the calling
//! convention that the program really has. It starts from nothing needed and grows to a fixed point.

use cranelift_entity::SecondaryMap;
use rayon::prelude::*;

use super::dce::Needed;
use crate::analysis::Environment;
use crate::ir::{Body, Callee, ExitKind, Func, Function, Module, Op, Places, Values};
use crate::{Gate, Pass, Place};

/// The places of a function, or of all that a pointer may reach, which are needed.
#[derive(Clone, Copy, Default, PartialEq)]
struct Demand {
    params: Places,
    results: Places,
}

#[derive(Clone, Default, PartialEq)]
struct Demands {
    direct: SecondaryMap<Func, Demand>,
    indirect: Demand,
    /// What each trampoline reads for itself.
    forwards: SecondaryMap<Func, Option<Places>>,
}

impl Demands {
    fn reads(&self, callee: Callee) -> Places {
        // A stack word that only some targets write passes through the others.
        let targets = self.indirect.params | self.indirect.results.stack();
        match callee {
            Callee::Direct(func) => self.forwards[func].map_or(self.direct[func].params, |own| own | targets),
            Callee::Indirect(reg) => targets | [Place::Reg(reg)].into_iter().collect(),
        }
    }

    fn results(&self, module: &Module, func: Func) -> Places {
        let routine = &module.routines[func];
        let external = routine.external.map_or(Places::EMPTY, |regs| regs | Places::ALL.stack());
        let indirect = if routine.address_taken { self.indirect.results } else { Places::EMPTY };
        self.direct[func].results | external | indirect.shifted(routine.pops.map_or(0, |pops| pops.words))
    }

    fn include(&mut self, module: &Module, func: Func, f: &Function, needed: impl Fn(crate::ir::Value) -> bool) {
        let params = f.params.iter().zip(&f[Function::ENTRY].params).filter(|param| needed(*param.1));
        self.direct[func].params |= params.map(|param| param.0).collect();
        if module.routines[func].address_taken {
            let pops = module.routines[func].pops.map_or(0, |pops| pops.words);
            self.indirect.params |= self.direct[func].params.shifted(-pops);
        }
        for (_, inst) in f.insts().filter(|&(_, inst)| needed(inst)) {
            match (f[inst].op, f[inst].args.first().map(|&call| f[call].op)) {
                (Op::Result(place), Some(Op::Call(Callee::Direct(callee), _))) if self.forwards[callee].is_none() => {
                    self.direct[callee].results.insert(place)
                }
                (Op::Result(place), Some(Op::Call(..))) => self.indirect.results.insert(place),
                _ => {}
            }
        }
    }
}

pub fn prune(module: &mut Module, env: &Environment, gate: &Gate) {
    remove_uncalled(module, gate);
    let mut demands = Demands::default();
    module.routines.iter().for_each(|(func, routine)| demands.forwards[func] = routine.forwards());
    let mut open = Vec::new();
    for (func, routine) in module.routines.iter() {
        match routine.function() {
            Some(f) if gate.permit(Pass::Dce, &f.name).is_some_and(|permit| permit.fire()) => open.push((func, f)),
            Some(f) => {
                demands.include(module, func, f, |_| true);
                demands.direct[func].results = Places::ALL;
            }
            None if matches!(routine.body, Body::Removed) => {}
            None => {
                demands.direct[func].params = Places::ALL;
                demands.indirect.params |= if routine.address_taken { Places::ALL } else { Places::EMPTY };
            }
        }
    }
    let callees: Vec<Vec<Callee>> = open.iter().map(|(_, f)| f.callees().collect()).collect();
    let mut solved: Vec<Option<Needed>> = open.iter().map(|_| None).collect();
    let mut before = demands.clone();
    loop {
        let stale = |index: usize| {
            demands.results(module, open[index].0) != before.results(module, open[index].0)
                || callees[index].iter().any(|&callee| demands.reads(callee) != before.reads(callee))
        };
        let work: Vec<usize> = (0..open.len()).filter(|&index| solved[index].is_none() || stale(index)).collect();
        if work.is_empty() {
            break;
        }
        let solve = |&index: &usize| {
            Needed::new(open[index].1, env, demands.results(module, open[index].0), |callee| demands.reads(callee))
        };
        let found: Vec<Needed> = work.par_iter().map(solve).collect();
        before = demands.clone();
        for (index, needed) in work.into_iter().zip(found) {
            demands.include(module, open[index].0, open[index].1, |value| needed.contains(value));
            solved[index] = Some(needed);
        }
    }
    let open: Vec<Func> = open.into_iter().map(|(func, _)| func).collect();
    for (func, needed) in open.into_iter().zip(solved.into_iter().flatten()) {
        let demand = Demand { params: demands.direct[func].params, results: demands.results(module, func) };
        let f = module.routines[func].function_mut().expect("only lifted functions are solved");
        needed.sweep(f);
        narrow(f, demand, &demands);
    }
}

/// Keeps the values of those `places` that are in `keep`.
fn select(values: &mut Values, places: Places, keep: Places) -> Places {
    let mut place = places.iter();
    values.retain(|_| place.next().is_some_and(|place| keep.contains(place)));
    places & keep
}

fn narrow(f: &mut Function, demand: Demand, demands: &Demands) {
    let (params, results) = (f.params, f.results);
    f.params = select(&mut f[Function::ENTRY].params, params, demand.params);
    f.results = results & demand.results;
    for data in f.blocks.values_mut() {
        if data.exit.kind == ExitKind::Return {
            select(&mut data.exit.args, results, demand.results);
        }
        for &inst in &data.insts {
            let node = &mut f.values[inst];
            if let Op::Call(callee, places) = node.op {
                node.op = Op::Call(callee, select(&mut node.args, places, demands.reads(callee)));
            }
        }
    }
}

fn remove_uncalled(module: &mut Module, gate: &Gate) {
    let mut called = SecondaryMap::<Func, bool>::new();
    let stays = |&func: &Func| {
        let routine = &module.routines[func];
        routine.is_pinned() || matches!(routine.body, Body::Kept(_)) || gate.permit(Pass::Dce, &routine.name).is_none()
    };
    let mut work: Vec<Func> = module.routines.keys().filter(stays).collect();
    while let Some(func) = work.pop() {
        if !std::mem::replace(&mut called[func], true) {
            let direct = |callee| if let Callee::Direct(func) = callee { Some(func) } else { None };
            work.extend(module.routines[func].callees().into_iter().filter_map(direct));
        }
    }
    let mut uncalled =
        module.routines.iter_mut().filter(|(func, r)| !called[*func] && r.function().is_some()).peekable();
    // They may call each other, so they go together or not at all.
    if uncalled
        .peek()
        .and_then(|(_, routine)| gate.permit(Pass::Dce, &routine.name))
        .is_some_and(|permit| permit.fire())
    {
        uncalled.for_each(|(_, routine)| routine.body = Body::Removed);
    }
}

//! `split-entries`: a function that a pointer or kept code may reach has to take its arguments where the input put
//! them. Its body moves to a function of its own, which lifted code calls directly and which is free to choose; the
//! old entry is left as a stub that calls it.
//!
//! ```text
//! _area:                      _area:
//!     mov R0, [SP+1]              mov R0, [SP+1]
//!     imul R0, R0       ->    _area_direct:
//!     ret                         imul R0, R0
//!                                 ret
//! ```

use cranelift_entity::SecondaryMap;

use crate::ir::{Body, Callee, Cfg, Exit, ExitKind, Func, Function, Module, Op, Source, Values};
use crate::{Gate, Pass};

/// Returns whether it changed anything.
pub fn split_entries(module: &mut Module, gate: &Gate) -> bool {
    let mut direct_runs = SecondaryMap::<Func, Option<f64>>::new();
    for (_, f) in module.functions() {
        let cfg = Cfg::new(f);
        for (block, inst) in f.insts() {
            if let Op::Call(Callee::Direct(callee), _) = f[inst].op {
                *direct_runs[callee].get_or_insert(0.0) += cfg.weight(block);
            }
        }
    }
    let mut bodies = SecondaryMap::<Func, Option<Func>>::new();
    for (func, runs) in direct_runs.iter().filter_map(|(func, runs)| Some((func, (*runs)?))) {
        let next = module.routines.next_key();
        let routine = &mut module.routines[func];
        let (pinned, source) = (routine.is_pinned() && func != Module::START, Source(routine.entry as u32));
        if let Body::Lifted(f) = &mut routine.body
            && pinned
            && gate.permit(Pass::SplitEntries, &f.name).is_some_and(|permit| permit.fire())
        {
            let stub = Box::new(stub(f, next, runs, source));
            let body = std::mem::replace(f, stub);
            bodies[func] = Some(module.derive(func, body));
        }
    }
    for f in module.routines.values_mut().filter_map(|routine| routine.function_mut()) {
        for node in f.values.values_mut() {
            if let Op::Call(Callee::Direct(callee), _) = &mut node.op {
                *callee = bodies[*callee].unwrap_or(*callee);
            }
        }
    }
    bodies.values().any(Option::is_some)
}

/// A function with the interface of `f` that calls it as `body`, and runs whenever `f` is not called directly.
fn stub(f: &Function, body: Func, direct_runs: f64, source: Source) -> Function {
    let mut stub = Function::new(f.name.clone());
    (stub.params, stub.results, stub.weight) = (f.params, f.results, (f.weight - direct_runs).max(0.0));
    let params: Values = f.params.iter().map(|_| stub.add_param(Function::ENTRY)).collect();
    let call = stub.append(Function::ENTRY, Op::Call(Callee::Direct(body), f.params), &params, source);
    let returns = || f.blocks.values().map(|data| &data.exit).filter(|exit| exit.kind == ExitKind::Return);
    // What the body only hands back need not pass through it.
    let result = |(index, place)| match f.params.position(place) {
        Some(param) if returns().all(|exit| exit.args[index] == f[Function::ENTRY].params[param]) => params[param],
        _ => stub.append(Function::ENTRY, Op::Result(place), &[call], source),
    };
    let args = f.results.iter().enumerate().map(result).collect();
    stub[Function::ENTRY].exit = Exit { kind: ExitKind::Return, args, source, ..Exit::default() };
    stub
}

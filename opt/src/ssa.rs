//! The SSA optimizer from end to end: lift, simplify, inline, optimize loops, allocate, link.

use cranelift_entity::SecondaryMap;
use rayon::prelude::*;

use crate::analysis::{self, Effects, Environment, Rom};
use crate::asm::{Label, Program};
use crate::flow::{Code, Flow};
use crate::ir::{Body, Callee, Func, Function, Module, Source};
use crate::passes::{self, Budget, Driver, Dumps, Inliner};
use crate::{CallSite, Convention, FunctionReport, Gate, Level, Pass, RegionReport, Treatment, backend, lift};

/// Functions below this size are likely to be inlined.
const SMALL_WORDS: u32 = 400;

/// What ties a program to words that are not among its statements.
#[derive(Default)]
pub struct Linkage {
    /// Code labels whose addresses the program holds as plain numbers.
    pub exported: Vec<Label>,
    /// The words that stay at the start of the cartridge.
    pub rom: Vec<u32>,
}

pub struct Rebuilt {
    pub program: Program,
    pub functions: Vec<FunctionReport>,
    pub inlined: Vec<CallSite>,
    pub regions: Vec<RegionReport>,
    pub dump: Option<String>,
}

/// Lifts what can be lifted and builds the program again. With no SSA pass on, it only finds the functions.
pub fn rebuild(program: &Program, linkage: &Linkage, gate: &Gate) -> Rebuilt {
    let options = gate.options();
    let code = Code::new(program);
    let unchanged = |functions| Rebuilt {
        program: program.clone(),
        functions,
        inlined: Vec::new(),
        regions: Vec::new(),
        dump: None,
    };
    let Some(flow) = Flow::new(&code, &linkage.exported, options) else { return unchanged(Vec::new()) };
    if options.passes.iter().all(Pass::is_peephole) {
        let kept = |_| Treatment::Kept("is not lifted below -O2".to_owned());
        return unchanged(report(&code, &flow, kept));
    }
    let rom = Rom::new(program, &linkage.rom);
    let module = lift::lift(&code, &flow, &linkage.exported, options);
    let mut optimizer = Optimizer { module, gate, env: Environment::new(&rom), dumps: Dumps::default(), budget: None };
    let inlined = optimizer.run(&code, &flow);
    let Optimizer { module, env, dumps, .. } = optimizer;

    let mut entries = SecondaryMap::<Func, Option<Label>>::new();
    let mut labels = program.labels.clone();
    for (func, routine) in module.routines.iter() {
        let derived = !flow.routines.is_valid(func);
        entries[func] = if derived {
            Some(labels.fresh(&format!("_{}_direct", routine.name.trim_start_matches('_'))))
        } else {
            code.label_at(routine.entry)
        };
    }
    let compiled = backend::compile(&module, Driver { gate, env: &env, dumps: &dumps }, &entries);
    let dead_code = gate.permit(Pass::Dce, "");
    let mut decision = None;
    let drop_dead = |_| *decision.get_or_insert_with(|| dead_code.is_some_and(|permit| permit.fire()));
    let output = backend::link(&code, &flow, &module, &compiled, labels, &entries, drop_dead);
    if rom.is_short() && !Rom::allows_tags(output.words() as usize + linkage.rom.len()) {
        return unchanged(report(&code, &flow, |_| Treatment::Kept("would outgrow its tagged addresses".to_owned())));
    }
    gate.end_round();

    let treatment = |func: Func| match (&module.routines[func].body, entries[func]) {
        (Body::Kept(kept), _) => Treatment::Kept(kept.reason.clone()),
        (Body::Removed, _) => Treatment::Removed,
        (Body::Lifted(f), label) => {
            let abi = compiled.abis.of(Callee::Direct(func));
            Treatment::Rebuilt(Convention {
                label,
                inputs: f.params.iter().map(|place| (place, abi.param(place))).collect(),
                outputs: f.results.iter().map(|place| (place, abi.result(place))).collect(),
                bounds: f.bounds.iter().map(|&(place, interval)| (place, interval.lo, interval.hi)).collect(),
                clobbers: abi.writes,
            })
        }
    };
    let dump = options.print_after.filter(|pass| !pass.is_peephole()).map(|_| dumps.into_text());
    let functions = report(&code, &flow, treatment);
    Rebuilt { program: output, functions, inlined, regions: compiled.solver.into_reports(program), dump }
}

fn report(code: &Code, flow: &Flow, treatment: impl Fn(Func) -> Treatment) -> Vec<FunctionReport> {
    let report = |(func, found): (Func, &crate::flow::Found)| FunctionReport {
        name: code.name_at(found.entry).to_owned(),
        entry: found.entry,
        treatment: treatment(func),
    };
    let mut functions: Vec<FunctionReport> = flow.routines.iter().map(report).collect();
    functions.sort_by_key(|function| function.entry);
    functions
}

struct Optimizer<'a> {
    module: Module,
    gate: &'a Gate<'a>,
    env: Environment<'a>,
    dumps: Dumps,
    /// Without one, nothing may grow.
    budget: Option<Budget>,
}

impl Optimizer<'_> {
    /// The pipeline. Returns the calls that it inlined.
    fn run(&mut self, code: &Code, flow: &Flow) -> Vec<CallSite> {
        let options = self.gate.options();
        self.each(&self.module.routines.keys().collect::<Vec<_>>(), |driver, _, _, f| driver.unpack(f));
        self.prune();
        self.bottom_up(|driver, f| {
            driver.free_frame(f);
            if driver.round(f) {
                driver.fold(f);
            }
        });
        self.prune();
        let resolved = passes::direct_calls(&mut self.module, code, flow, &self.env, self.gate);
        if passes::split_entries(&mut self.module, self.gate) || resolved {
            self.prune();
            self.bottom_up(|_, _| {});
        }

        analysis::estimate_weights(&mut self.module);
        let inliner = Inliner::new(code, &self.module, options, true);
        let (words, profiled) = (code.program.code_words(), options.profile.is_some());
        self.budget = (options.level != Level::Os).then(|| Budget::new(&self.module, &inliner, words, profiled));
        let mut inlined = self.inline(&inliner);
        inlined.extend(self.inline(&Inliner::new(code, &self.module, options, false)));
        inlined.sort_unstable();
        inlined.dedup();
        passes::argument_ranges(&mut self.module, self.gate);

        self.reprice(&self.module.routines.keys().collect::<Vec<_>>(), None);
        self.bottom_up(|driver, f| driver.optimize(f));
        self.prune();
        inlined.into_iter().map(|call| inliner.describe(code, &self.module, call)).collect()
    }

    /// Inlines into every function, callees first, and returns the calls.
    fn inline(&mut self, inliner: &Inliner) -> Vec<(Source, Func)> {
        let mut inlined = Vec::new();
        let waves = self.module.call_order().waves;
        self.reprice(&waves.concat(), Some(inliner));
        for wave in waves {
            self.reprice(&wave, Some(inliner));
            let done = self.each(&wave, |driver, module, func, f| {
                driver.reuse_calls(f);
                let mut calls = Vec::new();
                let changed = driver.run(Pass::Inline, f, |f, env, permit| {
                    calls = inliner.run(func, f, module, env, permit);
                    !calls.is_empty()
                });
                // What stays a function is simplified again later; what is copied must have its final size now.
                if changed && driver.round(f) && f.words() < SMALL_WORDS {
                    driver.simplify(f);
                }
                (calls, changed.then(|| Effects::new(f, driver.env)))
            });
            for (func, (calls, effects)) in done {
                inlined.extend(calls);
                effects.into_iter().for_each(|effects| self.env.known[func] = effects);
            }
            self.budget.iter_mut().for_each(|budget| budget.review(&self.module, &wave, None));
        }
        self.prune();
        passes::reweigh(&mut self.module);
        inlined
    }

    fn reprice(&mut self, funcs: &[Func], inliner: Option<&Inliner>) {
        if let Some(budget) = &mut self.budget {
            budget.review(&self.module, funcs, inliner);
            self.env.price = budget.price();
        }
    }

    fn prune(&mut self) {
        passes::prune(&mut self.module, &self.env, self.gate);
    }

    /// Works on these functions in parallel. Meanwhile the module lacks them.
    fn each<T: Send>(
        &mut self,
        funcs: &[Func],
        work: impl Fn(Driver, &Module, Func, &mut Function) -> T + Sync,
    ) -> Vec<(Func, T)> {
        let mut bodies = Vec::new();
        for &func in funcs {
            match std::mem::replace(&mut self.module.routines[func].body, Body::Removed) {
                Body::Lifted(f) => bodies.push((func, f)),
                other => self.module.routines[func].body = other,
            }
        }
        let driver = Driver { gate: self.gate, env: &self.env, dumps: &self.dumps };
        let work = |(func, f): &mut (Func, Box<Function>)| (*func, work(driver, &self.module, *func, f));
        let results = match self.gate.is_sequential() {
            true => bodies.iter_mut().map(work).collect(),
            false => bodies.par_iter_mut().with_max_len(1).map(work).collect(),
        };
        bodies.into_iter().for_each(|(func, f)| self.module.routines[func].body = Body::Lifted(f));
        results
    }

    /// Works on every function, callees first, and learns each one's effects for its callers.
    fn bottom_up(&mut self, work: impl Fn(Driver, &mut Function) + Sync) {
        self.env.known.clear();
        for wave in self.module.call_order().waves {
            let effects = self.each(&wave, |driver, _, _, f| {
                work(driver, f);
                Effects::new(f, driver.env)
            });
            effects.into_iter().for_each(|(func, effects)| self.env.known[func] = effects);
        }
    }
}

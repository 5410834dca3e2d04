//! `inline`: copies a function into its callers.
//!
//! Callees are finished before their callers, so a body is judged by its optimized size. A call is inlined if the
//! program gets no larger, or if the cycles saved pay for the words at the going [`Price`](crate::analysis::Price).
//! A function that something is excluded from is never inlined, since its caller's passes would run on it.

use std::mem;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use crate::analysis::Environment;
use crate::asm::Instr;
use crate::flow::Code;
use crate::ir::{Block, Callee, Cfg, Copier, Edge, Exit, ExitKind, Func, Function, Module, Op, Source, Value, Values};
use crate::{CallSite, Exclusion, Options, Permit, Place};

/// A caller does not grow past this many words, which keeps the time for each function in bounds.
const MAX_WORDS: u32 = 6000;
/// A call that is the only one is inlined, hot or not, while its caller is smaller than this.
const MAX_WORDS_FOR_COLD: u32 = 1500;
/// Frames that are larger than this are not merged into their callers'.
const MAX_FRAME: u32 = 512;

#[derive(Clone, Copy, Default)]
struct Candidate {
    allowed: bool,
    /// The calls to it, or `None` if its body stays whatever is inlined.
    calls: Option<u32>,
}

pub struct Inliner<'a> {
    options: &'a Options,
    candidates: SecondaryMap<Func, Candidate>,
    /// The statement of each CALL of the input.
    sites: Vec<Source>,
    excluded_sites: FxHashSet<u32>,
}

impl<'a> Inliner<'a> {
    pub fn new(code: &Code, module: &Module, options: &'a Options) -> Inliner<'a> {
        let order = module.call_order();
        let (mut names, mut excluded_sites) = (FxHashSet::default(), FxHashSet::default());
        for exclusion in &options.exclusions {
            match exclusion {
                Exclusion::Function(name) | Exclusion::PassIn(_, name) => names.insert(name.as_str()),
                Exclusion::CallSite(number) => excluded_sites.insert(*number),
            };
        }
        let mut candidates = SecondaryMap::<Func, Candidate>::new();
        for (func, routine) in module.routines.iter() {
            let allowed = !order.recursive[func] && !names.contains(&*routine.name);
            candidates[func] = Candidate { allowed, calls: (!routine.is_pinned()).then_some(0) };
        }
        for callee in module.functions().flat_map(|(_, f)| f.callees()) {
            if let Callee::Direct(func) = callee {
                candidates[func].calls = candidates[func].calls.map(|calls| calls + 1);
            }
        }
        let is_call = |&index: &usize| matches!(code.instr(index), Some(Instr::Call(_)));
        let sites = (0..code.program.statements.len()).filter(is_call).map(|index| Source(index as u32)).collect();
        Inliner { options, candidates, sites, excluded_sites }
    }

    fn number(&self, site: Source) -> u32 {
        self.sites.partition_point(|&other| other < site) as u32
    }

    pub fn describe(&self, code: &Code, module: &Module, (site, callee): (Source, Func)) -> CallSite {
        let origin = code.program.statements[site.0 as usize].origin;
        CallSite { number: self.number(site), origin, callee: module.routines[callee].name.to_string() }
    }

    /// Inlines the calls of `f` that are worth it, and returns them.
    pub fn run(&self, f: &mut Function, module: &Module, env: &Environment, permit: Permit) -> Vec<(Source, Func)> {
        let cfg = Cfg::new(f);
        let mut calls: Vec<(Block, Value, Func)> = Vec::new();
        for (block, inst) in f.insts() {
            let Op::Call(Callee::Direct(func), _) = f[inst].op else { continue };
            let number = self.number(f[inst].source);
            let open = self.options.inline_max.is_none_or(|max| number < max) && !self.excluded_sites.contains(&number);
            calls.extend((open && self.candidates[func].allowed).then_some((block, inst, func)));
        }
        calls.sort_by(|a, b| cfg.weight(b.0).total_cmp(&cfg.weight(a.0)));
        let mut words = f.words();
        let mut chosen = SecondaryMap::<Value, Option<&Function>>::new();
        let mut inlined = Vec::new();
        for (block, call, func) in calls {
            let Some(callee) = module.routines[func].function() else { continue };
            if let Some(growth) = self.judge(f, call, callee, self.candidates[func], cfg.weight(block), words, env)
                && permit.fire()
            {
                words += growth;
                chosen[call] = Some(callee);
                inlined.push((f[call].source, func));
            }
        }
        for block in f.blocks.keys().filter(|_| !inlined.is_empty()) {
            expand_block(f, block, cfg.weight(block), &chosen);
        }
        inlined
    }

    /// The words that inlining adds to the caller, if it is worth it.
    #[expect(clippy::too_many_arguments, reason = "each is one input of the cost model")]
    fn judge(
        &self,
        f: &Function,
        call: Value,
        callee: &Function,
        candidate: Candidate,
        weight: f64,
        caller_words: u32,
        env: &Environment,
    ) -> Option<u32> {
        let args = &f[call].args;
        let (body, call_words) = (callee.words(), 2 + args.len() as u32 * 3 / 2);
        let growth = body.saturating_sub(call_words + 1);
        let saved = 3.0 + callee.results.len() as f64 + benefit(f, call, callee);
        // If every call is inlined the body goes, and each call has its share of that.
        let net = f64::from(growth) - candidate.calls.map_or(0.0, |calls| f64::from(body) / f64::from(calls.max(1)));
        let fits = |limit| caller_words + growth <= limit && callee.slots.values().sum::<u32>() <= MAX_FRAME;
        let only = candidate.calls == Some(1) && env.price.affords(weight * saved, f64::from(growth) / 16.0);
        let pays = only || env.price.affords(weight * saved, growth);
        (growth == 0 || net <= 0.0 && fits(MAX_WORDS_FOR_COLD) || pays && fits(MAX_WORDS)).then_some(growth)
    }
}

/// A guess at the cycles of one call that knowing its arguments saves.
fn benefit(f: &Function, call: Value, callee: &Function) -> f64 {
    let cfg = Cfg::new(callee);
    let per_call = |block: Block| cfg.weight(block) / callee.weight.max(f64::MIN_POSITIVE);
    let of_argument = |(place, &param): (Place, &Value)| {
        let Some(arg) = f.argument(call, place) else { return 0.0 };
        let base = f[f.split_offset(arg).0].op;
        let mut saved = if base.is_leaf() { 1.0 } else { 0.8 };
        for (block, data) in callee.blocks.iter().filter(|_| base.is_leaf()) {
            for node in data.insts.iter().map(|&inst| &callee[inst]).filter(|node| node.args.contains(&param)) {
                saved += per_call(block)
                    * match (node.op, base) {
                        // Much of a structure in the caller's frame is often never read.
                        (Op::Sets, Op::Frame(_)) => {
                            callee.as_const(node.args[0]).map_or(0.0, |words| f64::from(words) / 2.0)
                        }
                        (Op::Load { .. } | Op::Store { .. }, Op::Frame(_)) => 1.5,
                        _ => 0.7,
                    };
            }
            // A loop that starts from a label often walks a string, and unrolls into constants.
            let walks = data.exit.edges.iter().filter(|edge| edge.args.contains(&param) && cfg.closes_cycle(edge.to));
            saved += walks
                .map(|edge| per_call(edge.to) * if matches!(base, Op::Symbol(_)) { 4.0 } else { 0.5 })
                .sum::<f64>();
        }
        saved
    };
    callee.params.iter().zip(&callee[Function::ENTRY].params).map(of_argument).sum()
}

fn expand_block(f: &mut Function, block: Block, weight: f64, chosen: &SecondaryMap<Value, Option<&Function>>) {
    let (insts, exit) = (mem::take(&mut f[block].insts), mem::take(&mut f[block].exit));
    let mut current = block;
    for inst in insts {
        if let Some(callee) = chosen[inst] {
            current = expand(f, current, inst, callee, weight);
        } else if let Op::Result(place) = f[inst].op
            && let Some(callee) = chosen[f[inst].args[0]]
        {
            // A function that never returns has no results.
            let result = callee.results.position(place).map(|index| f[current].params[index]);
            let result = result.unwrap_or_else(|| f.leaf(Op::Undef));
            f.replace(inst, result);
        } else {
            f[current].insts.push(inst);
        }
    }
    f[current].exit = exit;
}

/// Ends `block` with a copy of the callee, and returns the block that its results arrive in.
fn expand(f: &mut Function, block: Block, call: Value, callee: &Function, weight: f64) -> Block {
    let share = weight / callee.weight.max(f64::MIN_POSITIVE);
    let copier = Copier::import(f, callee, share.min(1e12));
    let undef = f.leaf(Op::Undef);
    let args: Values = callee.params.iter().map(|place| f.argument(call, place).unwrap_or(undef)).collect();
    f[block].exit = Exit::jump(Edge { to: copier.block(Function::ENTRY), args, weight }, f[call].source);
    let after = f.new_block();
    callee.results.iter().for_each(|_| _ = f.add_param(after));
    let cfg = Cfg::new(callee);
    let returns = || callee.blocks.keys().filter(|&block| callee[block].exit.kind == ExitKind::Return);
    let total: f64 = returns().map(|block| cfg.weight(block)).sum();
    for block in returns() {
        let exit = &mut f[copier.block(block)].exit;
        let weight = weight * (cfg.weight(block) / total.max(f64::MIN_POSITIVE));
        *exit = Exit::jump(Edge { to: after, args: mem::take(&mut exit.args), weight }, exit.source);
    }
    after
}

/// Scales each function to the calls that are left to it.
pub fn reweigh(module: &mut Module) {
    let order = module.call_order();
    let mut calls = SecondaryMap::<Func, f64>::new();
    for &func in order.waves.iter().flatten().rev() {
        let fixed = module.routines[func].is_pinned() || order.recursive[func];
        let Some(f) = module.routines[func].function_mut() else { continue };
        if !fixed && calls[func] < f.weight {
            f.scale((calls[func] / f.weight).max(1e-9));
        }
        let cfg = Cfg::new(f);
        for (block, inst) in f.insts() {
            if let Op::Call(Callee::Direct(callee), _) = f[inst].op {
                calls[callee] += cfg.weight(block);
            }
        }
    }
}

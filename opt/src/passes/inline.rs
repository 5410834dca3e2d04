//! `inline`: copies a function into its callers.
//!
//! Callees are finished before their callers, so a body is judged by its optimized size. A call is inlined if the
//! program gets no larger, or if the cycles saved pay for the words at the going [`Price`].
//! A function that something is excluded from is never inlined, since its caller's passes would run on it.

use std::mem;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Environment, Price};
use crate::asm::Instr;
use crate::flow::Code;
use crate::ir::{Block, Callee, Cfg, Copier, Edge, Exit, ExitKind, Func, Function, Module, Op, Source, Value, Values};
use crate::{CallSite, Exclusion, Options, Permit};

/// A caller does not grow past this many words, which keeps the time for each function in bounds.
const MAX_WORDS: u32 = 6000;
/// A call that is the only one is inlined, hot or not, while its caller is smaller than this.
const MAX_WORDS_FOR_COLD: u32 = 1500;
/// A function this small is worth more inlined itself than as the host of a larger one, which can follow later.
const WRAPPER_WORDS: u32 = 48;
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
    /// Whether small functions are kept small.
    spares_wrappers: bool,
}

impl<'a> Inliner<'a> {
    pub fn new(code: &Code, module: &Module, options: &'a Options, spares_wrappers: bool) -> Inliner<'a> {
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
        Inliner { options, candidates, sites, excluded_sites, spares_wrappers }
    }

    fn number(&self, site: Source) -> u32 {
        self.sites.partition_point(|&other| other < site) as u32
    }

    pub fn describe(&self, code: &Code, module: &Module, (site, callee): (Source, Func)) -> CallSite {
        let origin = code.program.statements[site.0 as usize].origin;
        CallSite { number: self.number(site), origin, callee: module.routines[callee].name.to_string() }
    }

    /// The calls of `f` that may be inlined, hottest first.
    pub fn offers(&self, caller: Func, f: &Function, module: &Module) -> Vec<Offer> {
        let Candidate { allowed, calls } = self.candidates[caller];
        let in_wrapper = self.spares_wrappers && allowed && calls != Some(1) && f.words() <= WRAPPER_WORDS;
        let cfg = Cfg::new(f);
        let mut benefits = FxHashMap::<Func, Vec<Benefit>>::default();
        let offer = |(block, call): (Block, Value)| {
            let Op::Call(Callee::Direct(func), _) = f[call].op else { return None };
            let number = self.number(f[call].source);
            let open = self.options.inline_max.is_none_or(|max| number < max) && !self.excluded_sites.contains(&number);
            let callee = module.routines[func].function().filter(|_| open && self.candidates[func].allowed)?;
            let benefits = benefits.entry(func).or_insert_with(|| Benefit::of_params(callee));
            let args = callee
                .params
                .iter()
                .zip(benefits)
                .filter_map(|(place, benefit)| Some(benefit.of(f, f.argument(call, place)?)));
            let saved = cfg.weight(block) * (3.0 + callee.results.len() as f64 + args.sum::<f64>());
            let small_frame = callee.slots.values().fold(0, |sum: u32, &words| sum.saturating_add(words)) <= MAX_FRAME;
            let calls = self.candidates[func].calls;
            Some(Offer { call, callee: func, saved, call_words: f.inst_words(call), calls, small_frame, in_wrapper })
        };
        let mut offers: Vec<Offer> = f.insts().filter_map(offer).collect();
        offers.sort_by(|a, b| b.saved.total_cmp(&a.saved));
        offers
    }

    /// Inlines the calls of `f` that are worth it, and returns them.
    pub fn run(
        &self,
        caller: Func,
        f: &mut Function,
        module: &Module,
        env: &Environment,
        permit: Permit,
    ) -> Vec<(Source, Func)> {
        let mut words = f.words();
        let mut sizes = FxHashMap::<Func, u32>::default();
        let mut chosen = SecondaryMap::<Value, Option<&Function>>::new();
        let mut inlined = Vec::new();
        for offer in self.offers(caller, f, module) {
            let callee = module.routines[offer.callee].function();
            let body = *sizes.entry(offer.callee).or_insert_with(|| callee.map_or(0, Function::words));
            if let Some(growth) = offer.judge(body, words, env.price).filter(|_| permit.fire()) {
                words += growth;
                chosen[offer.call] = callee;
                inlined.push((f[offer.call].source, offer.callee));
            }
        }
        if !inlined.is_empty() {
            let cfg = Cfg::new(f);
            f.blocks.keys().for_each(|block| expand_block(f, block, cfg.weight(block), &chosen));
        }
        inlined
    }
}

/// A call that may be inlined.
#[derive(Clone)]
pub struct Offer {
    call: Value,
    pub callee: Func,
    /// A guess at the cycles that it saves in a whole play.
    saved: f64,
    call_words: u32,
    /// As in [`Candidate`].
    calls: Option<u32>,
    small_frame: bool,
    in_wrapper: bool,
}

impl Offer {
    /// The words that inlining a body of this size adds to the caller, if it is worth it.
    pub fn judge(&self, body: u32, caller_words: u32, price: Price) -> Option<u32> {
        let growth = body.saturating_sub(self.call_words + 1);
        // If every call is inlined the body goes, and each call has its share of that.
        let shrinks = self.calls.is_some_and(|calls| growth <= body / calls.max(1));
        let fits =
            |limit| caller_words + growth <= limit && self.small_frame && !(self.in_wrapper && growth > WRAPPER_WORDS);
        let pays = price.affords(self.saved, f64::from(growth) / if self.calls == Some(1) { 16.0 } else { 1.0 });
        (growth == 0 || shrinks && fits(MAX_WORDS_FOR_COLD) || pays && fits(MAX_WORDS)).then_some(growth)
    }
}

/// A guess at the cycles of one call that are saved by seeing what an argument is.
#[derive(Clone, Copy, Default)]
struct Benefit {
    constant: f64,
    label: f64,
    frame: f64,
}

impl Benefit {
    fn of_params(callee: &Function) -> Vec<Benefit> {
        let cfg = Cfg::new(callee);
        let per_call = |block: Block| cfg.weight(block) / callee.weight.max(f64::MIN_POSITIVE);
        let params = &callee[Function::ENTRY].params;
        let mut benefits = vec![Benefit::default(); params.len()];
        let mut note = |value: Value, block: Block, [constant, label, frame]: [f64; 3]| {
            if let Some(index) = params.iter().position(|&param| param == value) {
                benefits[index].constant += per_call(block) * constant;
                benefits[index].label += per_call(block) * label;
                benefits[index].frame += per_call(block) * frame;
            }
        };
        for (block, inst) in callee.insts() {
            let node = &callee[inst];
            let in_frame = match node.op {
                // Much of a structure in the caller's frame is often never read.
                Op::Sets => callee.as_const(node.args[0]).map_or(0.0, |words| f64::from(words) / 2.0),
                Op::Load { .. } | Op::Store { .. } => 1.5,
                _ => 0.5,
            };
            node.args.iter().for_each(|&arg| note(arg, block, [0.6, 0.6, in_frame]));
        }
        // A loop that starts from a label often walks a string, and unrolls into constants.
        for edge in callee.blocks.values().flat_map(|data| &data.exit.edges).filter(|edge| cfg.closes_cycle(edge.to)) {
            edge.args.iter().for_each(|&arg| note(arg, edge.to, [0.5, 4.0, 0.5]));
        }
        benefits
    }

    fn of(self, f: &Function, arg: Value) -> f64 {
        match f[f.split_offset(arg).0].op {
            Op::Const(_) => 1.0 + self.constant,
            Op::Symbol(_) => 1.0 + self.label,
            Op::Frame(_) => 1.0 + self.frame,
            _ => 0.8,
        }
    }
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

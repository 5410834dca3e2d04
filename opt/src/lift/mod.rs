//! Turns the routines that [`Flow`] understood into SSA functions, and decides which stay as they are.

mod frame;
pub mod shape;
mod translate;

use cranelift_entity::SecondaryMap;
use rayon::prelude::*;
use v32_emu::isa::RegSet;

use crate::asm::{Instr, Label};
use crate::flow::{Call, Code, Ending, Flow};
use crate::ir::{Body, Callee, Func, Kept, Module, Places, Pops, Routine};
use crate::machine::Liveness;
use crate::{Exclusion, Options};

/// A routine that walks over its arguments starts by copying the longest list, which is not worth it beyond this.
const MAX_LISTED: i32 = 24;

pub fn lift(code: &Code, flow: &Flow, exported: &[Label], options: &Options) -> Module {
    let name = |func: Func| code.name_at(flow.routines[func].entry);
    let regular = flow.routines.keys().all(|func| !flow.summaries.of(Callee::Direct(func)).irregular);
    let listed = longest_lists(flow, regular);
    let reasons = reasons_to_keep(code, flow, options, &listed, name);
    let external = external_results(code, flow, exported, &reasons);
    let offsets = code.program.offsets();
    let routine = |func: Func| {
        let found = &flow.routines[func];
        let (summary, facts) = (flow.summaries.of(Callee::Direct(func)), &flow.walks[func].facts);
        let body = match &reasons[func] {
            Some(reason) => {
                let known = found.callees.is_empty() && !summary.irregular;
                Body::Kept(Kept {
                    reason: reason.clone(),
                    statements: found.reach.clone(),
                    callees: found.callees.clone(),
                    results: summary.writes,
                    clobbers: if known { summary.writes.regs() } else { RegSet::GENERAL },
                    forwards: facts.forwards,
                })
            }
            None => {
                let input = translate::Input { code, flow, options, offsets: &offsets };
                let external = external[func].unwrap_or_default();
                Body::Lifted(Box::new(input.translate(func, name(func), external, listed[func])))
            }
        };
        let (address_taken, external) = (found.address_taken, external[func]);
        let pops = facts.returns_through.map(|through| Pops { words: summary.pops, through });
        Routine { name: name(func).into(), entry: found.entry, body, address_taken, external, pops }
    };
    let routines: Vec<Routine> = flow.routines.keys().collect::<Vec<_>>().into_par_iter().map(routine).collect();
    Module { routines: routines.into_iter().collect(), regular }
}

/// For each routine that walks over its arguments, the most words that a call lays out for it.
fn longest_lists(flow: &Flow, regular: bool) -> SecondaryMap<Func, i32> {
    // The calls of an irregular routine have not all been seen.
    let mut dispatched = if regular { 0 } else { i32::MAX };
    let mut longest = SecondaryMap::<Func, i32>::with_default(dispatched);
    for facts in flow.walks.values().map(|walk| &walk.facts) {
        for &Call { callee, base, .. } in facts.calls.iter().filter(|call| flow.summaries.of(call.callee).variadic) {
            let words = base.map_or(i32::MAX, |base| facts.listed_above(base));
            if let Callee::Direct(func) = callee {
                longest[func] = longest[func].max(words);
            }
            let jumps_on = matches!(callee, Callee::Direct(func) if flow.walks[func].facts.jumps_onward());
            if jumps_on || flow.summaries.is_dispatch(callee) {
                dispatched = dispatched.max(words);
            }
        }
    }
    for (func, found) in flow.routines.iter() {
        let summary = flow.summaries.of(Callee::Direct(func));
        let through_pointer = if found.address_taken { dispatched.saturating_add(summary.pops) } else { 0 };
        longest[func] = if summary.variadic { longest[func].max(through_pointer) } else { 0 };
    }
    longest
}

fn reasons_to_keep<'a>(
    code: &Code,
    flow: &Flow,
    options: &Options,
    listed: &SecondaryMap<Func, i32>,
    name: impl Fn(Func) -> &'a str,
) -> SecondaryMap<Func, Option<String>> {
    let mut reasons = SecondaryMap::<Func, Option<String>>::new();
    let mut owners = vec![None; code.program.statements.len()];
    for (func, found) in flow.routines.iter() {
        let excluded = |exclusion: &Exclusion| matches!(exclusion, Exclusion::Function(other) if other == name(func));
        reasons[func] = match flow.walks[func].facts.problem {
            Some((position, why)) => Some(format!("{why} (line {})", code.program.statements[position].origin.line)),
            None if listed[func] > MAX_LISTED => Some("walks over a list of arguments of any length".to_owned()),
            None => options.exclusions.iter().any(excluded).then(|| "is excluded".to_owned()),
        };
        if reasons[func].is_some() {
            found.reach.iter().for_each(|&position| owners[position] = Some(func));
        }
    }
    for (func, found) in flow.routines.iter() {
        if let Some(owner) = owners[found.entry] {
            reasons[func].get_or_insert_with(|| format!("is part of {}, which is kept", name(owner)));
        }
    }
    reasons
}

/// For each routine that kept code can reach, the registers which that code may read afterwards.
fn external_results(
    code: &Code,
    flow: &Flow,
    exported: &[Label],
    reasons: &SecondaryMap<Func, Option<String>>,
) -> SecondaryMap<Func, Option<Places>> {
    let mut external = SecondaryMap::<Func, Option<Places>>::new();
    external[Module::START] = Some(Places::EMPTY);
    let kept = || flow.routines.iter().filter(|&(func, _)| reasons[func].is_some());
    if kept().all(|(_, found)| found.callees.is_empty()) {
        return external;
    }
    let liveness = Liveness::new(code.program, exported);
    let live = |position: usize| match code.instr(position) {
        Some(_) => Places::of_regs(liveness.live_before(position) & RegSet::GENERAL),
        None => Places::of_regs(RegSet::GENERAL),
    };
    // What is read after kept code has gone through a pointer, and whether it does so other than by a call.
    let (mut dispatched, mut jumps) = (None::<Places>, false);
    for (func, found) in kept() {
        let facts = &flow.walks[func].facts;
        for (position, instr) in found.reach.iter().filter_map(|&position| Some((position, code.instr(position)?))) {
            match (instr, instr.target().and_then(|target| flow.summaries.callee(code, target))) {
                (Instr::Call(_), Some(callee)) => {
                    let returns = flow.summaries.of(callee).returns || flow.summaries.of(callee).irregular;
                    let after = if returns { live(code.next(position)) } else { Places::EMPTY };
                    if let Callee::Direct(func) = callee {
                        *external[func].get_or_insert_default() |= after;
                    }
                    if flow.summaries.is_dispatch(callee) {
                        *dispatched.get_or_insert_default() |= after;
                    }
                }
                (_, Some(Callee::Indirect(_))) => {
                    jumps |= facts.summary.irregular || facts.jumps_onward() && facts.forwards.is_none();
                }
                _ => {}
            }
        }
    }
    for func in flow.routines.keys().filter(|&func| flow.routines[func].address_taken) {
        let returns = flow.walks[func].blocks.iter().filter(|block| block.ending == Ending::Return);
        let on_return = jumps.then(|| returns.fold(Places::EMPTY, |places, block| places | live(block.last)));
        for places in dispatched.into_iter().chain(on_return) {
            *external[func].get_or_insert_default() |= places;
        }
    }
    external
}

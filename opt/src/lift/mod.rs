//! Turns the routines that [`Flow`] understood into SSA functions, and decides which stay as they are.

mod frame;
mod translate;

use cranelift_entity::SecondaryMap;
use rayon::prelude::*;
use v32_emu::isa::RegSet;

use crate::asm::{Instr, Label, Operand};
use crate::flow::{Code, Ending, Flow};
use crate::ir::{Body, Callee, Func, Kept, Module, Places, Routine};
use crate::machine::Liveness;
use crate::{Exclusion, Options};

pub fn lift(code: &Code, flow: &Flow, exported: &[Label], options: &Options) -> Module {
    let name = |func: Func| code.name_at(flow.routines[func].entry);
    let reasons = reasons_to_keep(code, flow, options, name);
    let external = external_results(code, flow, exported, &reasons);
    let offsets = code.program.offsets();
    let routine = |func: Func| {
        let found = &flow.routines[func];
        let body = match &reasons[func] {
            Some(reason) => {
                let summary = flow.summaries.of(Callee::Direct(func));
                let known = found.callees.is_empty() && !summary.irregular;
                Body::Kept(Kept {
                    reason: reason.clone(),
                    statements: found.reach.clone(),
                    callees: found.callees.clone(),
                    clobbers: if known { summary.writes.regs() } else { RegSet::GENERAL },
                })
            }
            None => {
                let input = translate::Input { code, flow, options, offsets: &offsets };
                Body::Lifted(Box::new(input.translate(func, name(func), external[func].unwrap_or_default())))
            }
        };
        let (address_taken, external) = (found.address_taken, external[func]);
        Routine { name: name(func).into(), entry: found.entry, body, address_taken, external }
    };
    let routines: Vec<Routine> = flow.routines.keys().collect::<Vec<_>>().into_par_iter().map(routine).collect();
    let regular = flow.routines.keys().all(|func| !flow.walks[func].facts.summary.irregular);
    Module { routines: routines.into_iter().collect(), regular }
}

fn reasons_to_keep<'a>(
    code: &Code,
    flow: &Flow,
    options: &Options,
    name: impl Fn(Func) -> &'a str,
) -> SecondaryMap<Func, Option<String>> {
    let mut reasons = SecondaryMap::<Func, Option<String>>::new();
    let mut owners = vec![None; code.program.statements.len()];
    for (func, found) in flow.routines.iter() {
        let excluded = |exclusion: &Exclusion| matches!(exclusion, Exclusion::Function(other) if other == name(func));
        reasons[func] = match flow.walks[func].facts.problem {
            Some((position, why)) => Some(format!("{why} (line {})", code.program.statements[position].origin.line)),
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
    let kept = || flow.routines.iter().filter(|&(func, _)| reasons[func].is_some()).map(|(_, found)| found);
    if kept().all(|found| found.callees.is_empty()) {
        return external;
    }
    let liveness = Liveness::new(code.program, exported);
    let live = |position: usize| match code.instr(position) {
        Some(_) => Places::of_regs(liveness.live_before(position) & RegSet::GENERAL),
        None => Places::of_regs(RegSet::GENERAL),
    };
    for &position in kept().flat_map(|found| &found.reach) {
        if let Some(Instr::Call(target @ Operand::Label(_))) = code.instr(position)
            && let Some(Callee::Direct(func)) = flow.summaries.callee(code, target)
        {
            *external[func].get_or_insert_default() |= live(code.next(position));
        }
    }
    if kept().flat_map(|found| &found.callees).any(|callee| matches!(callee, Callee::Indirect(_))) {
        for func in flow.routines.keys().filter(|&func| flow.routines[func].address_taken) {
            let returns = flow.walks[func].blocks.iter().filter(|block| block.ending == Ending::Return);
            let results = external[func].get_or_insert_default();
            returns.for_each(|block| *results |= live(block.last));
        }
    }
    external
}

//! `argument-ranges`: tells each function the interval that all of its callers keep an argument in. An argument
//! that is always one constant then folds away, and an index or pointer with known bounds aliases less.

use cranelift_entity::SecondaryMap;

use crate::analysis::{Interval, Ranges};
use crate::ir::{Callee, Cfg, Func, Module, Op};
use crate::{Gate, Pass};

pub fn argument_ranges(module: &mut Module, gate: &Gate) {
    let order = module.call_order();
    let mut params = SecondaryMap::<Func, _>::new();
    module.functions().for_each(|(func, f)| params[func] = f.params);
    let mut passed = SecondaryMap::<Func, Vec<Interval>>::new();
    for &func in order.waves.iter().flatten().rev() {
        let all_callers_seen = !module.routines[func].is_pinned() && !order.recursive[func];
        let Some(f) = module.routines[func].function_mut() else { continue };
        if let Some(permit) = gate.permit(Pass::ArgumentRanges, &f.name).filter(|_| all_callers_seen) {
            for (place, &interval) in f.params.iter().zip(&passed[func]) {
                if interval != Interval::FULL && !f.bounds.contains(&(place, interval)) && permit.fire() {
                    f.bounds.retain(|bound| bound.0 != place);
                    f.bounds.push((place, interval));
                }
            }
        }
        if f.callees().next().is_none() {
            continue;
        }
        let cfg = Cfg::new(f);
        let ranges = Ranges::new(f, &cfg);
        for (block, call) in f.insts() {
            let Op::Call(Callee::Direct(callee), _) = f[call].op else { continue };
            passed[callee].resize(params[callee].len(), Interval::EMPTY);
            for (place, seen) in params[callee].iter().zip(&mut passed[callee]) {
                *seen = seen.join(f.argument(call, place).map_or(Interval::FULL, |arg| ranges.at(f, arg, block)));
            }
        }
    }
}

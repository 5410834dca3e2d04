//! `dce` within a function: removes the values that no event, store or possible fault depends on.

use std::cell::LazyCell;

use cranelift_entity::SecondaryMap;

use crate::Permit;
use crate::analysis::{Environment, Ranges};
use crate::ir::{Block, Callee, Cfg, ExitKind, Function, Op, Places, Value};

/// The values that something needs.
pub struct Needed {
    live: SecondaryMap<Value, bool>,
    /// For a block parameter, its block and position.
    params: SecondaryMap<Value, Option<(Block, usize)>>,
}

impl Needed {
    /// `results` are those of the function's results that some caller reads, and `reads` gives the arguments that
    /// a callee reads.
    pub fn new(f: &Function, env: &Environment, results: Places, reads: impl Fn(Callee) -> Places) -> Needed {
        let cfg = Cfg::new(f);
        let mut needed = Needed { live: SecondaryMap::with_capacity(f.values.len()), params: SecondaryMap::new() };
        let mut work = Vec::new();
        for (block, data) in f.blocks.iter() {
            if block != Function::ENTRY {
                data.params.iter().enumerate().for_each(|(index, &param)| needed.params[param] = Some((block, index)));
            }
            match data.exit.kind {
                ExitKind::Return => {
                    work.extend(f.results.iter().zip(&data.exit.args).filter(|r| results.contains(r.0)).map(|r| *r.1));
                }
                _ => work.extend(&data.exit.args),
            }
        }
        let may_go = |inst: Value| matches!(f[inst].op, Op::Unary(_) | Op::Binary(_) | Op::Load { .. } | Op::Result(_));
        let nothing_known = Ranges::unknown(&cfg);
        work.extend(
            f.insts().filter(|&(b, inst)| !may_go(inst) && !nothing_known.is_harmless(f, env, inst, b)).map(|i| i.1),
        );
        needed.mark(f, &cfg, work, &reads);
        // Intervals are dear, and wanted only for an unused instruction that might fault.
        let ranges = LazyCell::new(|| Ranges::new(f, &cfg));
        let faults = |&(block, inst): &(Block, Value)| {
            !needed.live[inst]
                && !nothing_known.is_harmless(f, env, inst, block)
                && !ranges.is_harmless(f, env, inst, block)
        };
        let work = f.insts().filter(faults).map(|(_, inst)| inst).collect();
        needed.mark(f, &cfg, work, &reads);
        needed
    }

    fn mark(&mut self, f: &Function, cfg: &Cfg, mut work: Vec<Value>, reads: impl Fn(Callee) -> Places) {
        while let Some(value) = work.pop() {
            if std::mem::replace(&mut self.live[value], true) {
                continue;
            }
            match (f[value].op, self.params[value]) {
                (_, Some((block, index))) => work.extend(cfg.preds(block).iter().map(|&edge| f[edge].args[index])),
                (Op::Call(callee, places), _) => {
                    let reads = reads(callee);
                    work.extend(
                        places.iter().zip(&f[value].args).filter(|arg| reads.contains(arg.0)).map(|arg| *arg.1),
                    );
                }
                _ => work.extend(&f[value].args),
            }
        }
    }

    pub fn contains(&self, value: Value) -> bool {
        self.live[value]
    }

    /// Removes everything else, but for the parameters of the entry.
    pub fn sweep(&self, f: &mut Function) {
        f.retain_params(|_, param| self.live[param]);
        f.blocks.values_mut().for_each(|data| data.insts.retain(|&inst| self.live[inst]));
    }
}

pub fn dce(f: &mut Function, env: &Environment, permit: Permit) -> bool {
    let needed = Needed::new(f, env, Places::ALL, |_| Places::ALL);
    let inner_params = f.blocks.values().skip(1).flat_map(|data| data.params.iter().copied());
    let changed =
        inner_params.chain(f.insts().map(|(_, inst)| inst)).any(|value| !needed.contains(value)) && permit.fire();
    if changed {
        needed.sweep(f);
    }
    changed
}

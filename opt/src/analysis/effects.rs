//! What a call does to memory, as its callers see it.

use cranelift_entity::SecondaryMap;

use super::{Interval, Memory, Price, Reach, Region, Rom, Root};
use crate::Place;
use crate::ir::{Block, Callee, Cfg, ExitKind, Func, Function, Op, Value};

/// More intervals than this are merged, nearest first.
const MAX_INTERVALS: usize = 24;

#[derive(Clone, Debug)]
pub enum Footprint {
    /// These globals and heap words, in order.
    Ram(Vec<Interval>),
    /// Any word but those of slots that are not captured.
    Anything,
}

impl Footprint {
    fn of(regions: impl Iterator<Item = Region>) -> Footprint {
        let mut intervals = Vec::new();
        for region in regions {
            match region {
                Region::Ram(interval) => intervals.push(interval),
                Region::Unknown => return Footprint::Anything,
                Region::Slot { .. } | Region::Rom => {}
            }
        }
        intervals.sort_unstable_by_key(|interval| interval.lo);
        let mut gap = 1;
        while gap == 1 || intervals.len() > MAX_INTERVALS {
            intervals.dedup_by(|next, kept| {
                let close = i64::from(next.lo) - i64::from(kept.hi) <= gap;
                *kept = if close { kept.join(*next) } else { *kept };
                close
            });
            gap *= 2;
        }
        Footprint::Ram(intervals)
    }
}

#[derive(Clone, Debug)]
pub struct Effects {
    /// Without what is done through the parameters that are not captured.
    pub reads: Footprint,
    pub writes: Footprint,
    params: Option<Vec<(Place, Reach)>>,
    /// Whether the call always returns and does nothing but compute its results.
    pub harmless: bool,
    /// Whether it changes nothing and makes no event, so that repeating it is idle.
    pub repeatable: bool,
    /// Whether it is so large that it will probably overwrite most registers.
    pub heavy: bool,
}

impl Default for Effects {
    /// The effects of a function about which nothing is known.
    fn default() -> Effects {
        Effects {
            reads: Footprint::Anything,
            writes: Footprint::Anything,
            params: None,
            harmless: false,
            repeatable: false,
            heavy: true,
        }
    }
}

impl Effects {
    pub fn new(f: &Function, env: &Environment) -> Effects {
        let cfg = Cfg::new(f);
        let memory = Memory::new(f, &cfg, env);
        let params = &memory.pointers.params;
        let followed = |pointer: Value| matches!(memory.pointers.target(f, pointer), Some((Root::Param(index), _)) if !params[index].captured);
        let through_param = |inst: Value, writes: bool| match (f[inst].op, &f[inst].args[..]) {
            (Op::Load { .. } | Op::Store { .. }, args) => followed(args[0]),
            (Op::Movs | Op::Sets, args) => followed(args[1 + usize::from(writes)]),
            _ => false,
        };
        let footprint = |writes: bool| {
            let own = f.insts().filter(|&(_, inst)| !through_param(inst, writes));
            Footprint::of(own.flat_map(|(block, inst)| memory.touched(f, inst, block, writes)))
        };
        let ends_well = |block: Block| {
            !cfg.closes_cycle(block) && !matches!(f[block].exit.kind, ExitKind::Halt | ExitKind::Unreachable)
        };
        let halts = f.blocks.values().any(|data| data.exit.kind == ExitKind::Halt);
        let writes = footprint(true);
        let is_quiet = |(_, inst): (Block, Value)| match f[inst].op {
            Op::Call(callee, _) => env.effects(callee).repeatable,
            op => !matches!(op, Op::In(_) | Op::Out(_) | Op::Wait) && !op.is_volatile(),
        };
        Effects {
            repeatable: matches!(&writes, Footprint::Ram(words) if words.is_empty())
                && params.iter().all(|reach| reach.captured || reach.writes.is_empty())
                && f.insts().all(is_quiet),
            // The globals are part of the state in which a program ends.
            reads: if halts { Footprint::Anything } else { footprint(false) },
            writes,
            params: Some(f.params.iter().zip(params.iter().copied()).collect()),
            harmless: f.blocks.keys().all(ends_well)
                && f.insts().all(|(block, inst)| memory.ranges.is_harmless(f, env, inst, block)),
            heavy: f.insts().count() > 150 || f.callees().any(|callee| env.effects(callee).heavy),
        }
    }

    /// What the callee does through the pointer that it is given in `place`.
    pub fn param(&self, place: Place) -> Reach {
        let known =
            |params: &Vec<(Place, Reach)>| params.iter().find(|p| p.0 == place).map(|p| p.1).unwrap_or_default();
        self.params.as_ref().map_or(Reach::ANYTHING, known)
    }
}

/// What the passes over one function may know about the rest of the program.
pub struct Environment<'a> {
    pub rom: &'a Rom<'a>,
    pub price: Price,
    pub known: SecondaryMap<Func, Effects>,
    unknown: Effects,
}

impl<'a> Environment<'a> {
    pub fn new(rom: &'a Rom<'a>) -> Environment<'a> {
        Environment { rom, price: Price::NEVER, known: SecondaryMap::new(), unknown: Effects::default() }
    }

    /// How often these blocks make a call that will probably overwrite most registers.
    pub fn heavy_calls(&self, f: &Function, cfg: &Cfg, blocks: &[Block]) -> f64 {
        let heavy = |&inst: &Value| matches!(f[inst].op, Op::Call(callee, _) if self.effects(callee).heavy);
        blocks.iter().filter(|&&block| f[block].insts.iter().any(heavy)).map(|&block| cfg.weight(block)).sum()
    }

    pub fn effects(&self, callee: Callee) -> &Effects {
        match callee {
            Callee::Direct(func) => &self.known[func],
            Callee::Indirect(_) => &self.unknown,
        }
    }
}

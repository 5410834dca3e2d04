//! From SSA back to instructions.
//!
//! Functions are compiled callees first, so that each call knows where its callee wants the arguments and which
//! registers it really overwrites. For one function:
//!
//! ```text
//! lifetimes -> allocate -> steps (check) -> encode -> layout
//! ```

mod allocate;
mod check;
mod coalesce;
mod convention;
mod encode;
mod layout;
mod lifetimes;
mod link;
mod moves;
mod size;
mod solver;
mod steps;

use cranelift_entity::SecondaryMap;
use rayon::prelude::*;
use v32_emu::isa::{BinOp, Reg, RegSet};

pub use convention::{Abi, Abis};
pub use link::link;

use crate::asm::Label;
use crate::ir::{Body, Callee, Edge, Exit, ExitKind, Func, Function, Loops, Module, Op, Places, Pops, Slot};
use crate::passes::Driver;
use crate::{Pass, Place};
use encode::FrameLayout;
use layout::{Line, Listing};

/// Static frames lie below this address, where the standard BIOS leaves SP, and the stack starts below them.
const STATIC_TOP: u32 = 0x3F_FFF0;
/// Frames stop being static when they would reach this far down.
const STATIC_LIMIT: u32 = 0x1_0000;

pub struct Compiled {
    pub abis: Abis,
    pub solver: solver::Solver,
    code: SecondaryMap<Func, Listing>,
    /// The routines that outlining made.
    shared: Vec<Vec<Line>>,
    /// Where SP must start, if there are static frames.
    stack_top: Option<u32>,
}

/// `labels` has the entry of each routine.
pub fn compile(module: &Module, driver: Driver, labels: &SecondaryMap<Func, Option<Label>>) -> Compiled {
    let order = module.call_order();
    let solver = solver::Solver::new(module, driver);
    let mut compiled =
        Compiled { abis: Abis::default(), solver, code: SecondaryMap::new(), shared: Vec::new(), stack_top: None };
    // The static words that may be in use during a call to each routine.
    let mut depth = SecondaryMap::<Func, u32>::new();
    // A cycle uses what any of its members does; taking all cycles together is simple and safe.
    let (mut indirect_depth, mut cycle_depth) = (0, 0);
    let targets = module.routines.values().filter(|routine| routine.address_taken);
    let indirect_results = targets.fold(Places::EMPTY, |all, routine| all | routine.results());
    for wave in &order.waves {
        let mut jobs = Vec::new();
        for &func in wave {
            let routine = &module.routines[func];
            let used = |callee| match callee {
                Callee::Direct(func) if order.reentrant[func] => cycle_depth,
                Callee::Direct(func) => depth[func],
                Callee::Indirect(_) => indirect_depth.max(cycle_depth),
            };
            depth[func] = routine.callees().into_iter().map(used).max().unwrap_or(0);
            match &routine.body {
                Body::Kept(kept) => compiled.abis.set(func, Abi::unchanged(kept.clobbers)),
                Body::Lifted(f) => {
                    let fits = f.params.len().max(f.results.len()) <= convention::MAX_IN_REGISTERS;
                    let permit = driver.gate.permit(Pass::RegisterArguments, &f.name);
                    let free = fits && !routine.is_pinned() && permit.is_some_and(|permit| permit.fire());
                    let fixed = match (free, order.recursive[func]) {
                        (true, false) => None,
                        (true, true) => Some(Abi::in_order(f)),
                        (false, _) => Some(Abi::unchanged(RegSet::GENERAL)),
                    };
                    fixed.iter().for_each(|abi| compiled.abis.set(func, abi.clone()));
                    jobs.push((func, &**f, fixed));
                }
                Body::Removed => {}
            }
        }
        let cycles = wave.iter().filter(|&&func| order.reentrant[func]);
        cycle_depth = cycles.map(|&func| depth[func]).fold(cycle_depth, u32::max);
        let build = |(func, f, fixed): &(Func, &Function, Option<Abi>)| {
            let may_be_static = module.regular && !order.reentrant[*func];
            let (below, pops) = (may_be_static.then_some(depth[*func]), module.routines[*func].pops);
            let job = Job {
                driver,
                abis: &compiled.abis,
                solver: &compiled.solver,
                module,
                indirect_results,
                labels,
                below,
                pops,
            };
            job.compile(f, fixed.as_ref())
        };
        let built: Vec<_> = if driver.gate.is_sequential() {
            jobs.iter().map(build).collect()
        } else {
            jobs.par_iter().map(build).collect()
        };
        for ((func, ..), (abi, code, static_words)) in jobs.into_iter().zip(built) {
            if !order.recursive[func] {
                compiled.abis.set(func, abi);
            }
            compiled.code[func] = code;
            depth[func] += static_words;
        }
        let targets = wave.iter().filter(|&&func| module.routines[func].address_taken);
        indirect_depth = targets.map(|&func| depth[func]).fold(indirect_depth, u32::max);
    }
    compiled.shared = size::shrink(module, &mut compiled.code, labels, driver.gate);
    let words = depth.values().copied().max().unwrap_or(0);
    compiled.stack_top = (words > 0).then(|| STATIC_TOP - words);
    compiled
}

#[derive(Clone, Copy)]
struct Job<'a> {
    driver: Driver<'a>,
    abis: &'a Abis,
    solver: &'a solver::Solver,
    module: &'a Module,
    /// The results of all that a call through a register may reach.
    indirect_results: Places,
    labels: &'a SecondaryMap<Func, Option<Label>>,
    /// If the frame may be static, the words that callees use.
    below: Option<u32>,
    pops: Option<Pops>,
}

impl Job<'_> {
    /// Returns the function's convention, its code and the static words that it uses.
    fn compile(self, f: &Function, fixed: Option<&Abi>) -> (Abi, Listing, u32) {
        let gate = self.driver.gate;
        let mut f = f.compacted();
        let permit = |pass| gate.permit(pass, &f.name);
        let (static_frames, layout, tail_calls) =
            (permit(Pass::StaticFrames), permit(Pass::Layout), permit(Pass::TailCalls));
        let keeps_chain = !self.needs_bp(&f, fixed) && !permit(Pass::OmitFramePointers).is_some_and(|p| p.fire());
        let slot_words: u32 = f.slots.values().fold(0, |sum, &words| sum.saturating_add(words));
        let fits = |&below: &u32| below.saturating_add(slot_words) < STATIC_LIMIT;
        let below = self.below.filter(fits).filter(|_| static_frames.is_some_and(|permit| permit.fire()));
        if let Some(below) = below.filter(|_| slot_words > 0) {
            fix_slots(&mut f, STATIC_TOP - below - slot_words);
            self.driver.fold(&mut f);
        }
        self.driver.prepare(&mut f);
        merge_returns(&mut f);
        let (cfg, loops) = Loops::with_preheaders(&mut f);
        look_up_tables(&mut f);
        let registers = if keeps_chain { RegSet::GENERAL.without(Reg::BP) } else { RegSet::GENERAL };
        let lifetimes = lifetimes::Lifetimes::new(&f, &cfg, self.abis);
        let allocation = allocate::allocate(&f, &cfg, &loops, &lifetimes, fixed, registers);
        let mut steps = steps::Steps::new(&f, &lifetimes, &allocation, fixed, registers);
        self.solver.improve(self.driver, &mut f, &cfg, &mut steps, registers);
        if gate.options().verify
            && let Err(problem) = check::check(&f, &steps)
        {
            panic!("after register allocation, in {}: {problem}\n{f}", f.name);
        }
        let static_words = below.map_or(0, |_| slot_words + steps.homes);
        let static_homes = below.map(|below| STATIC_TOP - below - static_words);
        let frame = FrameLayout::new(&f, &steps, self.stack_written(&f), static_homes, keeps_chain, self.pops);
        let mut blocks = encode::encode(&f, &cfg, &steps, &frame, self.labels);
        if let Some(permit) = tail_calls {
            encode::jump_to_tails(&mut blocks, permit);
        }
        if let Some(permit) = gate.permit(Pass::MergeTails, &f.name) {
            size::merge_tails(&mut blocks, permit);
        }
        (steps.abi, layout::lay_out(blocks, self.driver.env.price, layout), static_words)
    }

    /// How many words at the top of the stack the function's callees may leave results in.
    fn stack_written(&self, f: &Function) -> i32 {
        let written = |callee| {
            let results = match callee {
                Callee::Direct(func) => self.module.routines[func].results(),
                Callee::Indirect(_) => self.indirect_results,
            };
            results.stack().iter().map(|place| self.abis.of(callee).result(place)).collect::<Places>().depth()
        };
        f.callees().map(written).max().unwrap_or(0)
    }

    /// Whether BP carries a value into or out of the function or one of its calls.
    fn needs_bp(&self, f: &Function, fixed: Option<&Abi>) -> bool {
        let bp = Place::Reg(Reg::BP);
        let mentions = |places: Places| places.contains(bp);
        fixed.is_some() && mentions(f.params | f.results)
            || f.insts().any(|(_, inst)| match f[inst].op {
                Op::Call(callee, places) => mentions(places) || self.abis.of(callee).mentions(bp),
                op => op == Op::Result(bp),
            })
    }
}

/// Gives the slots consecutive addresses from `address`. A slot with no words stays on the stack: its address is
/// how the program asks where SP is.
fn fix_slots(f: &mut Function, mut address: u32) {
    for slot in f.slots.keys().filter(|&slot| f.slots[slot] > 0).collect::<Vec<Slot>>() {
        let (frame, fixed) = (f.leaf(Op::Frame(slot)), f.leaf(Op::Const(address)));
        f.replace(frame, fixed);
        address += std::mem::take(&mut f.slots[slot]);
    }
    f.tidy();
}

/// Leaves one return, so that the results have one place each.
fn merge_returns(f: &mut Function) {
    let cfg = crate::ir::Cfg::new(f);
    let returns: Vec<_> = f.blocks.keys().filter(|&block| f[block].exit.kind == ExitKind::Return).collect();
    if returns.len() < 2 {
        return;
    }
    let last = f.new_block();
    let args = f.results.iter().map(|_| f.add_param(last)).collect();
    f[last].exit = Exit { args, ..f[returns[returns.len() - 1]].exit.clone() };
    for block in returns {
        let exit = &mut f[block].exit;
        *exit =
            Exit::jump(Edge { to: last, args: std::mem::take(&mut exit.args), weight: cfg.weight(block) }, exit.source);
    }
    f.tidy();
}

/// Makes the argument of each table exit the address to jump to.
fn look_up_tables(f: &mut Function) {
    for block in f.blocks.keys().filter(|&block| f[block].exit.kind == ExitKind::Table).collect::<Vec<_>>() {
        let ((index, offset), source) = (f.split_offset(f[block].exit.args[0]), f[block].exit.source);
        let (sum, table) = (f[block].exit.args[0], f.leaf(Op::Cases(block)));
        if index != sum && f[block].insts.last() == Some(&sum) && f.use_counts()[sum] == 1 {
            f[block].insts.pop();
        }
        let entry = f.append(block, Op::Binary(BinOp::Iadd), &[table, index], source);
        f[block].exit.args[0] = f.append(block, Op::load(offset), &[entry], source);
    }
}

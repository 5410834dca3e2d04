//! `direct-calls`: replaces a call through a pointer, or through a trampoline, by a call to the function itself.
//!
//! ```text
//! mov R0, [handler]           mov R0, [handler]
//! call _trampoline      ->    mov R1, _on_tick         ; the one function ever seen to be stored there
//!                             ieq R1, R0
//!                             jf R1, _other            ; does what the input did
//!                             call _on_tick
//! ```
//!
//! Where the pointer is a known label there is no test. The trampoline is run here, on that pointer: if it gets to
//! its jump having only computed in registers, the call is the same as setting those and calling its target. A
//! guess decides nothing but which pointer is tested for.

use std::mem;

use rustc_hash::FxHashMap;
use v32_emu::isa::{BinOp, Reg};

use crate::analysis::{Environment, Known};
use crate::asm::{Instr, Label, Operand};
use crate::flow::{Code, Flow};
use crate::ir::{Block, Callee, Cfg, Edge, Exit, Func, Function, Module, Op, Places, Value, Values};
use crate::{Gate, Level, Pass, Place};

/// A trampoline that takes longer than this to reach its jump is left alone.
const MAX_STEPS: usize = 64;

/// A call that can be made directly.
struct Route {
    target: Func,
    params: Places,
    results: Places,
    /// The registers that are known when the target is entered.
    regs: [Option<Known>; Reg::COUNT],
    /// The value to test first, and what it must be.
    guard: Option<(Value, Known)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Address(i32),
    /// Data that is passed to a call, as the name of a method is to the routines that set and get it.
    Name(Label),
}

/// The function that the program files under each key; `None` where there are several.
type Guesses = FxHashMap<Key, Option<Known>>;

/// Returns whether it changed anything.
pub fn direct_calls(module: &mut Module, code: &Code, flow: &Flow, env: &Environment, gate: &Gate) -> bool {
    let guesses = if gate.options().level == Level::O3 { guesses(module, code) } else { Guesses::default() };
    let router = Router { module, code, flow, guesses, short: env.rom.is_short() };
    let mut plans = Vec::new();
    for (func, f) in module.functions() {
        let Some(permit) = gate.permit(Pass::DirectCalls, &f.name) else { continue };
        let routes = f.insts().filter_map(|(_, inst)| Some((inst, router.route(f, inst)?)));
        let routes: FxHashMap<Value, Route> = routes.filter(|_| permit.fire()).collect();
        plans.extend((!routes.is_empty()).then_some((func, routes)));
    }
    for (func, routes) in &plans {
        let f = module.routines[*func].function_mut().expect("only lifted functions have routes");
        let cfg = Cfg::new(f);
        f.blocks.keys().for_each(|block| reroute_block(f, block, cfg.weight(block), routes));
        f.tidy();
    }
    !plans.is_empty()
}

fn fixed_address(f: &Function, access: Value) -> Option<Key> {
    Some(Key::Address(f[access].op.offset()?.wrapping_add(f.as_const(f[access].args[0])?)))
}

/// The labels among an instruction's arguments: those of code, or else those of data.
fn labels_in(f: &Function, code: &Code, inst: Value, of_code: bool) -> impl Iterator<Item = (Label, Known)> {
    let labelled = move |known| match known {
        Known::Address(label) | Known::Tagged(label, _) => Some((label, known)),
        Known::Word(_) => None,
    };
    let labels = f[inst].args.iter().filter_map(move |&arg| labelled(Known::of(f, arg)?));
    labels.filter(move |&(label, _)| code.instr(code.position(label)).is_some() == of_code)
}

/// What a load, store or call files a value under.
fn key(f: &Function, code: &Code, inst: Value) -> Option<Key> {
    match f[inst].op {
        Op::Call(..) => labels_in(f, code, inst, false).next().map(|(label, _)| Key::Name(label)),
        Op::Result(_) => key(f, code, f[inst].args[0]),
        _ => fixed_address(f, inst),
    }
}

fn guesses(module: &Module, code: &Code) -> Guesses {
    let mut guesses = Guesses::default();
    for (_, f) in module.functions() {
        for (_, inst) in f.insts().filter(|&(_, inst)| matches!(f[inst].op, Op::Store { .. } | Op::Call(..))) {
            if let Some((_, known)) = labels_in(f, code, inst, true).next()
                && let Some(key) = key(f, code, inst)
            {
                guesses.entry(key).and_modify(|old| *old = old.filter(|&old| old == known)).or_insert(Some(known));
            }
        }
    }
    guesses
}

struct Router<'a> {
    module: &'a Module,
    code: &'a Code<'a>,
    flow: &'a Flow,
    guesses: Guesses,
    short: bool,
}

impl Router<'_> {
    fn route(&self, f: &Function, call: Value) -> Option<Route> {
        let Op::Call(callee, _) = f[call].op else { return None };
        let deciding = match callee {
            Callee::Indirect(reg) => [Place::Reg(reg)].into_iter().collect(),
            Callee::Direct(func) => self.module.routines[func].forwards().filter(|_| self.short)?,
        };
        let (mut regs, mut guard) = ([None; Reg::COUNT], None);
        for reg in deciding.regs().iter() {
            let value = f.argument(call, Place::Reg(reg))?;
            regs[reg.index()] = Known::of(f, value).filter(|_| self.short || f[value].op.is_leaf());
            if regs[reg.index()].is_none() && guard.is_none() {
                regs[reg.index()] = key(f, self.code, value).and_then(|key| *self.guesses.get(&key)?);
                guard = regs[reg.index()].map(|known| (value, known));
            }
        }
        let pointer = match callee {
            Callee::Indirect(reg) => regs[reg.index()],
            Callee::Direct(func) => self.run_trampoline(self.module.routines[func].entry, &mut regs),
        };
        let Known::Address(label) = pointer? else { return None };
        let Callee::Direct(target) = self.flow.summaries.callee(self.code, Operand::Label(label))? else { return None };
        let routine = &self.module.routines[target];
        let body = routine.function().filter(|_| routine.address_taken && routine.pops.is_none())?;
        Some(Route { target, params: body.params, results: body.results, regs, guard })
    }

    /// Where the code at `position` jumps to, if the known registers decide that and it does nothing else.
    fn run_trampoline(&self, mut position: usize, regs: &mut [Option<Known>; Reg::COUNT]) -> Option<Known> {
        for _ in 0..MAX_STEPS {
            let before = *regs;
            let read = |operand| match operand {
                Operand::Reg(reg) => before[reg.index()],
                Operand::Imm(bits) => Some(Known::Word(bits)),
                Operand::Label(label) => Some(Known::Address(label)),
            };
            let mut next = self.code.next(position);
            match self.code.instr(position)? {
                Instr::Jmp(target @ Operand::Reg(_)) => return read(target),
                Instr::Jmp(Operand::Label(label)) => next = self.code.position(label),
                Instr::Branch { when, cond, target: Operand::Label(label) } => {
                    if before[cond.index()]?.truth()? == when {
                        next = self.code.position(label);
                    }
                }
                Instr::Mov(reg, source) => regs[reg.index()] = Some(read(source)?),
                Instr::Binary(op, reg, source) => {
                    regs[reg.index()] = Some(Known::binary(op, before[reg.index()]?, read(source)?)?);
                }
                _ => return None,
            }
            position = next;
        }
        None
    }
}

fn reroute_block(f: &mut Function, mut block: Block, weight: f64, routes: &FxHashMap<Value, Route>) {
    let (insts, exit) = (mem::take(&mut f[block].insts), mem::take(&mut f[block].exit));
    let mut insts = insts.into_iter().peekable();
    while let Some(inst) = insts.next() {
        let Some(route) = routes.get(&inst) else {
            f[block].insts.push(inst);
            continue;
        };
        let results: Values =
            std::iter::from_fn(|| insts.next_if(|&next| matches!(f[next].op, Op::Result(_)))).collect();
        let Some((pointer, expected)) = route.guard else {
            let values = call_directly(f, block, inst, &results, route);
            results.into_iter().zip(values).for_each(|(old, new)| f.replace(old, new));
            continue;
        };
        let source = f[inst].source;
        let [hit, miss, after] = [(); 3].map(|()| f.new_block());
        let edge = |to, args, weight| Edge { to, args, weight };
        let expected = build(f, block, expected, inst);
        let same = f.append(block, Op::Binary(BinOp::Ieq), &[pointer, expected], source);
        f[block].exit = Exit::branch(same, edge(hit, Values::new(), weight), edge(miss, Values::new(), 0.0), source);
        let values = call_directly(f, hit, inst, &results, route);
        f[hit].exit = Exit::jump(edge(after, values, weight), source);
        f[miss].insts.push(inst);
        let values = results.iter().map(|&result| f.append(miss, f[result].op, &[inst], source)).collect();
        f[miss].exit = Exit::jump(edge(after, values, 0.0), source);
        for result in results {
            let merged = f.add_param(after);
            f.replace(result, merged);
        }
        block = after;
    }
    f[block].exit = exit;
}

fn build(f: &mut Function, block: Block, known: Known, call: Value) -> Value {
    let mut insts = mem::take(&mut f[block].insts);
    let value = known.build(f, &mut insts, f[call].source);
    f[block].insts = insts;
    value
}

/// Appends the direct form of `call` to `block`, and returns what stands for each of its `results`.
fn call_directly(f: &mut Function, block: Block, call: Value, results: &[Value], route: &Route) -> Values {
    let place_of = |f: &Function, result: Value| match f[result].op {
        Op::Result(place) => place,
        _ => unreachable!("only results are given"),
    };
    let on_entry = |f: &mut Function, place| match place {
        Place::Reg(reg) if let Some(known) = route.regs[reg.index()] => build(f, block, known, call),
        _ => f.argument(call, place).unwrap_or_else(|| f.leaf(Op::Undef)),
    };
    let args: Values = route.params.iter().map(|place| on_entry(f, place)).collect();
    let places: Vec<Place> = results.iter().map(|&result| place_of(f, result)).collect();
    let untouched: Vec<Option<Value>> =
        places.iter().map(|&place| (!route.results.contains(place)).then(|| on_entry(f, place))).collect();
    let source = f[call].source;
    let direct = f.append(block, Op::Call(Callee::Direct(route.target), route.params), &args, source);
    let result = |(place, untouched): (Place, Option<Value>)| {
        untouched.unwrap_or_else(|| f.append(block, Op::Result(place), &[direct], source))
    };
    places.into_iter().zip(untouched).map(result).collect()
}

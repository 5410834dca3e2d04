//! Checks an allocation without knowing how it was made.
//!
//! The check runs the steps on symbols. Its state says which values each register and frame word is known to hold;
//! a move copies that knowledge, an instruction replaces it, a call erases it for what the callee writes, and where
//! paths meet only what all agree on is kept. Every operand must then be found where its instruction looks for it,
//! and every instruction of the function must run, in order. If so, the steps compute what the function computes.

use std::collections::{BTreeMap, BTreeSet};

use cranelift_entity::SecondaryMap;
use smallvec::{SmallVec, smallvec};

use super::lifetimes::register_operands;
use super::steps::{Bindings, Location, Step, Steps};
use crate::ir::{Block, Function, Op, Value};

#[derive(Clone, Default, PartialEq)]
struct State(BTreeMap<Location, SmallVec<[Value; 2]>>);

impl State {
    fn holds(&self, f: &Function, location: Location, value: Value) -> bool {
        f[value].op == Op::Undef || self.0.get(&location).is_some_and(|values| values.contains(&value))
    }

    fn require(&self, f: &Function, bindings: &[(Location, Value)]) -> Result<(), String> {
        let missing = bindings.iter().find(|&&(location, value)| !self.holds(f, location, value));
        missing.map_or(Ok(()), |(location, value)| Err(format!("{location:?} does not hold {value}: {:?}", f[*value])))
    }

    /// What an earlier round of a loop left of a value is stale once it is defined again.
    fn forget(&mut self, value: Value) {
        self.0.values_mut().for_each(|values| values.retain(|other| *other != value));
    }

    fn define(&mut self, location: Location, value: Value) {
        self.forget(value);
        self.0.insert(location, smallvec![value]);
    }

    fn run(&mut self, f: &Function, step: &Step) -> Result<(), String> {
        match *step {
            Step::Move { to, from } => _ = self.0.insert(to, self.0.get(&from).cloned().unwrap_or_default()),
            Step::Make { to, leaf } => _ = self.0.insert(Location::Reg(to), smallvec![leaf]),
            Step::Run { inst, operands, result } => {
                let needs = register_operands(f, inst);
                for &(index, ..) in &needs {
                    let reg = operands[index].ok_or_else(|| format!("an operand of {inst} has no register"))?;
                    self.require(f, &[(Location::Reg(reg), f[inst].args[index])])?;
                }
                let mut tied = needs.iter().filter(|need| need.1).peekable();
                if tied.peek().is_some() && !tied.any(|need| operands[need.0] == result) {
                    return Err(format!("{inst} does not overwrite an operand"));
                }
                result.into_iter().for_each(|reg| self.define(Location::Reg(reg), inst));
            }
            Step::Call { inst, ref args, writes, ref results } => {
                if !args.iter().map(|arg| &arg.1).eq(&f[inst].args) {
                    return Err(format!("{inst} is given the wrong arguments"));
                }
                self.require(f, args)?;
                self.0.retain(|location, _| match *location {
                    Location::Reg(reg) => !writes.contains(reg),
                    location => !matches!(location, Location::Outgoing(_)),
                });
                results.iter().for_each(|&(location, value)| self.define(location, value));
            }
        }
        Ok(())
    }

    /// Crosses an edge, on which the arguments take the names of the parameters.
    fn rename(&mut self, f: &Function, params: &Bindings, args: &[Value]) -> Result<(), String> {
        self.require(f, &params.iter().map(|param| param.0).zip(args.iter().copied()).collect::<Bindings>())?;
        params.iter().for_each(|param| self.forget(param.1));
        params.iter().for_each(|&(location, param)| self.0.entry(location).or_default().push(param));
        Ok(())
    }

    fn meet(&self, other: &State) -> State {
        let agreed = self.0.iter().filter_map(|(&location, values)| {
            let theirs = other.0.get(&location)?;
            let both: SmallVec<_> = values.iter().copied().filter(|value| theirs.contains(value)).collect();
            (!both.is_empty()).then_some((location, both))
        });
        State(agreed.collect())
    }
}

/// Knowledge only shrinks as more paths are seen, so whatever is missing on the way is missing in the end.
pub fn check(f: &Function, steps: &Steps) -> Result<(), String> {
    let mut states = SecondaryMap::<Block, Option<State>>::new();
    let mut entry = State::default();
    steps.entry.iter().for_each(|&(location, param)| entry.define(location, param));
    states[Function::ENTRY] = Some(entry);
    let mut work = BTreeSet::from([Function::ENTRY]);
    while let Some(block) = work.pop_first() {
        let (data, spelled) = (&f[block], &steps.blocks[block]);
        let mut state = states[block].clone().unwrap_or_default();
        let ran = spelled.steps.iter().flat_map(Step::insts);
        if !ran.eq(data.insts.iter().copied()) || !spelled.exit.iter().map(|arg| &arg.1).eq(&data.exit.args) {
            return Err(format!("the steps of {block} are not its instructions"));
        }
        let locate = |problem| format!("in {block}: {problem}");
        spelled.steps.iter().try_for_each(|step| state.run(f, step)).map_err(locate)?;
        state.require(f, &spelled.exit).map_err(locate)?;
        for (edge, spelled) in data.exit.edges.iter().zip(&spelled.edges) {
            let mut state = state.clone();
            spelled.moves.iter().try_for_each(|step| state.run(f, step)).map_err(locate)?;
            state.rename(f, &spelled.params, &edge.args).map_err(locate)?;
            let merged = states[edge.to].as_ref().unwrap_or(&state).meet(&state);
            if states[edge.to].replace(merged.clone()) != Some(merged) {
                work.insert(edge.to);
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use v32_emu::isa::{Reg, RegSet};

    use super::super::{Abis, allocate::allocate, lifetimes::Lifetimes};
    use super::*;
    use crate::ir::{self, Loops};

    /// Two values that swap in a loop, and one that outlives a call.
    const FUNCTION: &str = "function f ( R1 R2 ) -> ( R0 ) *1
        b0 ( v0 v1 )
          v2 = in 256
          jump -> b1 ( v0 v1 ) *1
        b1 ( v3 v4 )
          v5 = isub v3 v4
          v6 = call R0 ( R0 ) v5
          v7 = result R0 v6
          branch v7 -> b1 ( v4 v3 ) *9 -> b2 ( ) *1
        b2 ( )
          v8 = imul v2 v3
          return v8";

    #[test]
    fn every_dropped_or_misdirected_step_is_caught() {
        let mut f = ir::parse(FUNCTION).unwrap();
        let ((cfg, loops), abis) = (Loops::with_preheaders(&mut f), Abis::default());
        let lifetimes = Lifetimes::new(&f, &cfg, &abis);
        let allocation = allocate(&f, &cfg, &loops, &lifetimes, None, RegSet::GENERAL);
        let fresh = || Steps::new(&f, &lifetimes, &allocation, None, RegSet::GENERAL);
        assert_eq!(check(&f, &fresh()), Ok(()));
        let mut planted = 0;
        for block in f.blocks.keys() {
            for index in 0..fresh().blocks[block].steps.len() {
                let (mut dropped, mut misdirected) = (fresh(), fresh());
                dropped.blocks[block].steps.remove(index);
                match &mut misdirected.blocks[block].steps[index] {
                    Step::Move { from, .. } => *from = Location::Reg(Reg::BP),
                    Step::Run { result, .. } => *result = Some(Reg::BP),
                    _ => continue,
                }
                assert!(check(&f, &dropped).is_err() && check(&f, &misdirected).is_err(), "step {index} of {block}");
                planted += 1;
            }
        }
        assert!(planted > 5);
    }
}

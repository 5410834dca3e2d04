//! Test inputs: numbers for every register and every word of memory.

use std::collections::BTreeMap;

use rand::prelude::*;
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};
use v32_emu::isa::{BinOp, HardwareError, RAM_WORDS, Reg, UnOp};

use super::machine::{Computed, Domain, STACK_ROOM};
use crate::prove::{Assignment, sample_word};

/// The variables that hold the sizes of the BIOS, the cartridge and the memory card.
pub const DEVICES: [&str; 3] = ["BIOS words", "cartridge words", "card words"];

#[derive(Clone)]
pub struct Vector {
    regs: [u32; Reg::COUNT],
    device_sizes: [u32; 3],
    /// The words that matter; the others come from the seed.
    memory: BTreeMap<u32, u32>,
    seed: u64,
}

impl Vector {
    /// An endless, repeatable supply, rich in edge values, equal registers, valid addresses and near misses of `hints`.
    pub fn supply(hints: &[u32]) -> impl Iterator<Item = Vector> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(32);
        std::iter::repeat_with(move || {
            let (shared, style) = (sample_word(&mut rng), rng.random_range(0..4));
            let mut regs = [(); Reg::COUNT].map(|()| match (style, rng.random_range(0..4), hints.choose(&mut rng)) {
                (0, ..) => rng.random::<u32>() >> [0, 10][usize::from(shared & 1 == 0)],
                (1, ..) => rng.random_range(-9..32) as u32,
                (_, 0, _) => shared,
                (_, 1, Some(hint)) => hint.wrapping_add_signed(rng.random_range(-1..=1)),
                _ => sample_word(&mut rng),
            });
            regs[Reg::SP.index()] = rng.random_range(STACK_ROOM..RAM_WORDS - STACK_ROOM);
            let device_sizes = [5055, 1 << 20, rng.random_range(0..2) << 18];
            Vector { regs, device_sizes, memory: BTreeMap::new(), seed: rng.random() }
        })
    }

    /// The prover's counterexample, to turn away the next candidate with the same flaw.
    pub fn of(values: &Assignment) -> Vector {
        let mut regs = std::array::from_fn(|index| values.variable(&Reg::new(index as u8).to_string()));
        regs[Reg::SP.index()] = regs[Reg::SP.index()].max(STACK_ROOM);
        let device_sizes = DEVICES.map(|name| values.variable(name));
        Vector { regs, device_sizes, memory: values.memory.clone(), seed: 0 }
    }
}

/// A result as some other host might give it: one that is not `portable` is scrambled, so that no candidate gets
/// past the tests by relying on it.
#[inline(always)]
fn computed(result: Result<u32, HardwareError>, portable: bool, operand: u32) -> Computed<u32> {
    match result {
        Ok(value) if portable => (value, 0),
        Ok(value) => (value ^ operand.rotate_left(7) ^ 0x5A5A_5A5A, 0),
        Err(error) => (0, error.code() + 1),
    }
}

impl Domain for Vector {
    type Word = u32;

    fn constant(&self, bits: u32) -> u32 {
        bits
    }

    #[inline(always)]
    fn unary(&self, op: UnOp, a: u32) -> Computed<u32> {
        computed(op.eval(a), op != UnOp::Cfi || UnOp::Cfi.fold(a).is_some(), a)
    }

    #[inline(always)]
    fn binary(&self, op: BinOp, a: u32, b: u32) -> Computed<u32> {
        let integer_quirks = matches!(op, BinOp::Shl | BinOp::Idiv | BinOp::Imod);
        computed(op.eval(a, b), !integer_quirks || op.fold(a, b).is_some(), b)
    }

    fn select(&self, test: u32, then: u32, otherwise: u32) -> u32 {
        if test != 0 { then } else { otherwise }
    }

    fn register(&self, reg: Reg) -> u32 {
        self.regs[reg.index()]
    }

    fn memory(&self, address: u32) -> u32 {
        let random = || sample_word(&mut SplitMix64::seed_from_u64(self.seed ^ u64::from(address)));
        self.memory.get(&address).copied().unwrap_or_else(random)
    }

    fn device_sizes(&self) -> [u32; 3] {
        self.device_sizes
    }
}

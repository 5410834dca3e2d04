//! The JIT against the interpreter.

use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use v32_emu::differential::compare_engines;

/// `V32_ENGINE_CASES` asks for a longer run.
#[test]
fn random_programs_run_alike() {
    let cases = std::env::var("V32_ENGINE_CASES").map_or(3000, |cases| cases.parse().unwrap());
    let mut bytes = [0; 3000];
    let cycles = (0..cases).map(|seed| {
        Xoshiro256PlusPlus::seed_from_u64(seed).fill_bytes(&mut bytes);
        compare_engines(&bytes)
    });
    assert!(cycles.sum::<u64>() > 1000 * cases, "the programs end too early to test much");
}

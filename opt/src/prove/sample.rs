//! Words that tend to tell operations apart.

use rand::prelude::*;

const EDGES: &[u32] = &[
    0x7FFF_FFFF, // the greatest integer, and a NaN
    0x8000_0000, // the least integer, and -0.0
    0x8000_0001,
    0x3000_0000, // the memory card
    0x7F80_0000, // the infinities
    0xFF80_0000,
    0x7F80_0001, // a signalling NaN
    0xFFC0_0000, // a quiet NaN
    0x7F7F_FFFF, // the greatest float
];

/// An edge value of integers, floats or addresses, or else any word.
pub fn sample_word(rng: &mut impl Rng) -> u32 {
    match rng.random_range(0..8) {
        0 => rng.random_range(-2..=2) as u32,
        1 => rng.random_range(-33..=33) as u32,
        2 => EDGES[rng.random_range(0..EDGES.len())],
        3 => (1u32 << rng.random_range(0..32)).wrapping_add_signed(rng.random_range(-1..=1)),
        4 => (rng.random_range(-6..=6) as f32 / 2.0).to_bits(),
        5 => rng.random_range(-1000f32..1000.0).to_bits(),
        6 => (rng.random::<i32>() >> rng.random_range(0..24)) as u32,
        _ => rng.random(),
    }
}

//! The prover's terms and circuits against the interpreter's operations.

use rand::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;
use v32_emu::isa::{BinOp, HardwareError, UnOp};
use v32_opt::prove::{Assignment, Claim, Conflicts, Effect, Terms, Verdict, binary, unary};

/// Edge values of integers and floats, and random words near powers of two.
fn samples() -> Vec<u32> {
    let floats = [0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 2.5, 8388607.5, 16777216.0, 2147483648.0, 1e-38, 2e38, f32::MAX];
    let special = [0, 1, 2, 3, 31, 32, 0x0100_0001, 0x0100_0003, 0x0080_0000, 0x0F00_0000, 0x7F00_0000, 0x7F80_0000];
    let nans = [0x7F80_0001, 0x7FC0_0000, 0x7FFF_FFFF];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let random: Vec<u32> = (0..8).map(|_| rng.random::<u32>() >> rng.random_range(0..10)).collect();
    let positive = floats.map(f32::to_bits).into_iter().chain(special).chain(nans).chain(random);
    positive.flat_map(|bits| [bits, bits.wrapping_neg(), bits ^ 1 << 31]).collect()
}

fn check(effect: Effect, a: u32, b: u32, expected: Result<u32, HardwareError>, name: &str) {
    let values = Assignment { variables: [("a".into(), a), ("b".into(), b)].into(), ..Assignment::default() };
    let found = effect.fault.eval(&values).checked_sub(1).map_or_else(|| Ok(effect.value.eval(&values)), Err);
    assert_eq!(found, expected.map_err(HardwareError::code), "{name} {a:#X}, {b:#X}");
}

#[test]
fn unary_terms_agree_with_the_interpreter() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let every_exponent =
        (0..512).flat_map(|top| [0, 1 << rng.random_range(0..23), rng.random::<u32>() >> 9].map(|low| top << 23 | low));
    let samples: Vec<u32> = every_exponent.chain(samples()).collect();
    for &op in UnOp::ALL {
        let terms = Terms::normalising();
        let effect = unary(op, terms.variable("a"));
        samples.iter().for_each(|&a| check(effect, a, 0, op.eval(a), op.mnemonic()));
    }
}

#[test]
fn binary_terms_agree_with_the_interpreter() {
    let samples = samples();
    for &op in BinOp::ALL {
        let terms = Terms::normalising();
        let effect = binary(op, terms.variable("a"), terms.variable("b"));
        for &a in &samples {
            samples.iter().for_each(|&b| check(effect, a, b, op.eval(a, b), op.mnemonic()));
        }
    }
}

#[test]
fn scaling_rounds_like_the_interpreter_at_every_exponent() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    for op in [BinOp::Fmul, BinOp::Fdiv] {
        let terms = Terms::normalising();
        let effect = binary(op, terms.variable("a"), terms.variable("b"));
        for _ in 0..10_000 {
            let (a, b) = (rng.random::<u32>() & u32::MAX << rng.random_range(0..24), rng.random::<u32>() << 23);
            check(effect, a, b, op.eval(a, b), op.mnemonic());
        }
    }
}

#[test]
fn circuits_compute_what_terms_do() {
    let samples = samples();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(4);
    for &op in BinOp::ALL.iter().filter(|op| !op.is_float()) {
        for _ in 0..12 {
            let [x, y] = [(); 2].map(|()| *samples.choose(&mut rng).unwrap());
            let Some(expected) = op.fold(x, y) else { continue };
            let terms = Terms::normalising();
            let (a, b) = (terms.variable("a"), terms.variable("b"));
            let result = binary(op, a, if rng.random() { b } else { terms.constant(y) }).value;
            let gives = |bits| Claim((a.equals(x) & b.equals(y)).implies(result.equals(bits))).decide(Conflicts::AMPLE);
            assert_eq!(gives(expected), Verdict::Proved, "{op:?} {x:#X}, {y:#X}");
            assert!(matches!(gives(expected ^ 1), Verdict::Refuted(_)), "{op:?} {x:#X}, {y:#X}");
        }
    }
}

#[test]
fn normalising_keeps_the_value() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(5);
    let ops = [BinOp::Iadd, BinOp::Isub, BinOp::Imul, BinOp::Xor, BinOp::Shl, BinOp::Idiv, BinOp::Imod, BinOp::Ieq];
    for _ in 0..500 {
        let terms = Terms::normalising();
        let (a, b) = (rng.random(), rng.random());
        let mut pool = vec![(terms.variable("a"), a), (terms.variable("b"), b)];
        pool.extend([1, 2, u32::MAX].map(|bits| (terms.constant(bits), bits)));
        for _ in 0..12 {
            let op = *ops.choose(&mut rng).unwrap();
            let [x, y] = [(); 2].map(|()| *pool.choose(&mut rng).unwrap());
            let effect = binary(op, x.0, y.0);
            check(effect, a, b, op.eval(x.1, y.1), op.mnemonic());
            pool.extend(op.eval(x.1, y.1).map(|bits| (effect.value, bits)));
        }
    }
}

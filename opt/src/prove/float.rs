//! IEEE 754 binary32 on the bits of a word.
//!
//! Comparisons, conversions and rounding are exact. So are adding a zero, doubling, and multiplying or dividing by
//! a power of two. Any other arithmetic is an unknown function that never returns a signalling NaN and, for sums and
//! products, ignores the order of its operands.

use v32_emu::isa::BinOp;

use super::term::{Function, Word};

pub const SIGN: u32 = 0x8000_0000;
pub const ONE: u32 = 0x3F80_0000;
const HALF: u32 = 0x3F00_0000;
const INFINITY: u32 = 0x7F80_0000;
const FRACTION: u32 = 0x007F_FFFF;
const QUIET: u32 = 0x0040_0000;
const BIAS: u32 = 127;
/// The biased exponent of 2^31.
const TOP_BIT: u32 = BIAS + 31;

pub fn magnitude(x: Word) -> Word {
    x & !SIGN
}

fn exponent(x: Word) -> Word {
    magnitude(x) >> 23
}

pub fn is_nan(x: Word) -> Word {
    x.constant(INFINITY).below(magnitude(x))
}

pub fn quiet(x: Word) -> Word {
    is_nan(x).select(x | QUIET, x)
}

fn ordered<'a>(a: Word<'a>, b: Word<'a>) -> Word<'a> {
    (is_nan(a) | is_nan(b)).is_zero()
}

/// An integer that sorts as the float does, with both zeros at 0.
fn rank(x: Word) -> Word {
    x.less(0).select(-magnitude(x), x)
}

pub fn less<'a>(a: Word<'a>, b: Word<'a>) -> Word<'a> {
    ordered(a, b) & rank(a).less(rank(b))
}

pub fn at_most<'a>(a: Word<'a>, b: Word<'a>) -> Word<'a> {
    ordered(a, b) & rank(b).less(rank(a)).is_zero()
}

pub fn equal<'a>(a: Word<'a>, b: Word<'a>) -> Word<'a> {
    ordered(a, b) & (a.equals(b) | magnitude(a | b).is_zero())
}

/// `value >> count` for a count in 1..=32, to the nearest and on a tie to the even.
fn shift_rounding<'a>(value: Word<'a>, count: Word<'a>) -> Word<'a> {
    let (kept, dropped) = (value >> (count - 1) >> 1, value << -count);
    kept + value.constant(SIGN).below(dropped | kept & 1)
}

/// The float nearest to a non-zero `significand` whose bit 31 has the biased `exponent`.
fn pack<'a>(mut significand: Word<'a>, mut exponent: Word<'a>) -> Word<'a> {
    for step in [16, 8, 4, 2, 1] {
        let room = (significand >> (32 - step)).is_zero();
        significand = room.select(significand << step, significand);
        exponent = exponent - room.select(step, 0);
    }
    // Adding the leading one raises the exponent by one, and so does a carry out of the rounding.
    let normal = ((exponent - 1) << 23) + shift_rounding(significand, exponent.constant(8));
    let count = -exponent + 9;
    let subnormal = count.below(33).select(shift_rounding(significand, count), 0);
    exponent.less(1).select(subnormal, exponent.less(255).select(normal, INFINITY))
}

pub fn from_integer(n: Word) -> Word {
    n.select(n & SIGN | pack(n.less(0).select(-n, n), n.constant(TOP_BIT)), 0)
}

pub fn fits_integer(x: Word) -> Word {
    exponent(x).below(TOP_BIT) | x.equals(SIGN | TOP_BIT << 23)
}

pub fn to_integer(x: Word) -> Word {
    let size = exponent(x).below(BIAS).select(0, (x << 8 | SIGN) >> (-exponent(x) + TOP_BIT));
    x.less(0).select(-size, size)
}

/// Rounds to a whole number. `to_one` decides for sizes below 1; `bump` gives what to add to a larger one before
/// the bits of its fraction are cleared.
fn whole<'a>(x: Word<'a>, to_one: Word<'a>, bump: impl Fn(Word<'a>) -> Word<'a>) -> Word<'a> {
    let fraction = x.constant(FRACTION) >> (exponent(x) - BIAS);
    let rounded = (x + bump(fraction)) & (fraction ^ u32::MAX);
    let small = x & SIGN | to_one.select(ONE, 0);
    exponent(x).below(BIAS).select(small, exponent(x).below(BIAS + 23).select(rounded, quiet(x)))
}

/// Rounds away from zero if `away`, else toward it.
pub fn directed<'a>(x: Word<'a>, away: Word<'a>) -> Word<'a> {
    whole(x, away & magnitude(x).is_nonzero(), |fraction| away.select(fraction, 0))
}

pub fn nearest(x: Word) -> Word {
    whole(x, magnitude(x).below(HALF).is_zero(), |fraction| fraction ^ fraction >> 1)
}

/// `x` times two to the signed `power`, with its sign flipped by `sign`.
fn scale<'a>(x: Word<'a>, power: Word<'a>, sign: Word<'a>) -> Word<'a> {
    let significand = (x & FRACTION) << 8 | exponent(x).select(SIGN, 0);
    let scaled = pack(significand, exponent(x).select(exponent(x), 1) + power);
    let fixed = magnitude(x).is_zero() | magnitude(x).equals(INFINITY) | power.is_zero();
    is_nan(x).select(x | QUIET, (x ^ sign) & SIGN | fixed.select(magnitude(x), scaled))
}

fn is_power_of_two(x: Word) -> Word {
    (x & FRACTION).is_zero() & (exponent(x) - 1).below(254)
}

/// The unknown result of an operation that commutes.
fn symmetric<'a>(op: BinOp, a: Word<'a>, b: Word<'a>) -> Word<'a> {
    let in_order = a.below(b);
    quiet(in_order.select(a, b).apply(Function::Binary(op), in_order.select(b, a)))
}

/// The two operands in an order that does not depend on the order given.
fn sorted<'a>(a: Word<'a>, b: Word<'a>) -> (Word<'a>, Word<'a>) {
    if a.id <= b.id { (a, b) } else { (b, a) }
}

pub fn add<'a>(a: Word<'a>, b: Word<'a>) -> Word<'a> {
    let (a, b) = sorted(a, b);
    let general = a.equals(b).select(scale(a, a.constant(1), a.constant(0)), symmetric(BinOp::Fadd, a, b));
    let (a_counts, b_counts) = (magnitude(a), magnitude(b));
    a_counts.select(b_counts.select(general, quiet(a)), b_counts.select(quiet(b), a & b))
}

pub fn multiply<'a>(a: Word<'a>, b: Word<'a>) -> Word<'a> {
    let (a, b) = sorted(a, b);
    let by = |x, factor| scale(x, exponent(factor) - BIAS, factor);
    is_power_of_two(b).select(by(a, b), is_power_of_two(a).select(by(b, a), symmetric(BinOp::Fmul, a, b)))
}

pub fn divide<'a>(a: Word<'a>, b: Word<'a>) -> Word<'a> {
    let unknown = quiet(a.apply(Function::Binary(BinOp::Fdiv), b));
    is_power_of_two(b).select(scale(a, -exponent(b) + BIAS, b), unknown)
}

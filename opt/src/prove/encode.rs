//! The console's operations as terms.

use v32_emu::isa::{BinOp, HardwareError, UnOp};

use super::float::{self, ONE, SIGN};
use super::term::{Function, Word};

/// What an operation does.
#[derive(Clone, Copy)]
pub struct Effect<'a> {
    /// The result, which means nothing after a fault.
    pub value: Word<'a>,
    /// 0, or one more than the code of the hardware error raised.
    pub fault: Word<'a>,
}

impl<'a> Effect<'a> {
    pub fn pure(value: Word<'a>) -> Effect<'a> {
        Effect { value, fault: value.constant(0) }
    }

    fn failing(value: Word<'a>, when: Word<'a>, error: HardwareError) -> Effect<'a> {
        Effect { value, fault: when.select(error.code() + 1, 0) }
    }

    /// The effect when `fault` may have been raised first.
    pub fn after(self, fault: Word<'a>) -> Effect<'a> {
        Effect { value: self.value, fault: fault.select(fault, self.fault) }
    }
}

pub fn unary(op: UnOp, a: Word<'_>) -> Effect<'_> {
    let unknown = a.apply(Function::Unary(op), 0);
    Effect::pure(match op {
        UnOp::Cif => float::from_integer(a),
        UnOp::Cfi => float::fits_integer(a).select(float::to_integer(a), unknown),
        UnOp::Cib => a.is_nonzero(),
        UnOp::Cfb => float::magnitude(a).is_nonzero(),
        UnOp::Not => a ^ u32::MAX,
        UnOp::Bnot => a.is_zero(),
        UnOp::Isgn => -a,
        UnOp::Iabs => a.less(0).select(-a, a),
        UnOp::Fsgn => a ^ SIGN,
        UnOp::Fabs => float::magnitude(a),
        UnOp::Flr => float::directed(a, a.less(0)),
        UnOp::Ceil => float::directed(a, a.less(0).is_zero()),
        UnOp::Round => float::nearest(a),
        UnOp::Sin => unknown,
        UnOp::Acos => {
            let outside = float::less(a.constant(ONE), float::magnitude(a));
            return Effect::failing(unknown, outside, HardwareError::ArcCosine);
        }
        UnOp::Log => return Effect::failing(unknown, float::at_most(a, a.constant(0)), HardwareError::Logarithm),
    })
}

pub fn binary<'a>(op: BinOp, a: Word<'a>, b: Word<'a>) -> Effect<'a> {
    if let Some(bits) = a.as_constant().zip(b.as_constant()).and_then(|(a, b)| op.fold(a, b)) {
        return Effect::pure(a.constant(bits));
    }
    let unknown = a.apply(Function::Binary(op), b);
    let float_zero = |x| float::magnitude(x).is_zero();
    Effect::pure(match op {
        BinOp::Ieq => a.equals(b),
        BinOp::Ine => a.equals(b).is_zero(),
        BinOp::Igt => b.less(a),
        BinOp::Ige => a.less(b).is_zero(),
        BinOp::Ilt => a.less(b),
        BinOp::Ile => b.less(a).is_zero(),
        BinOp::Feq => float::equal(a, b),
        BinOp::Fne => float::equal(a, b).is_zero(),
        BinOp::Fgt => float::less(b, a),
        BinOp::Fge => float::at_most(b, a),
        BinOp::Flt => float::less(a, b),
        BinOp::Fle => float::at_most(a, b),
        BinOp::And => a & b,
        BinOp::Or => a | b,
        BinOp::Xor => a ^ b,
        BinOp::Shl => b.below(32).select(a << b, (-b).below(32).select(a >> -b, unknown)),
        BinOp::Iadd => a + b,
        BinOp::Isub => a - b,
        BinOp::Imul => a * b,
        BinOp::Idiv | BinOp::Imod => {
            let overflows = b.equals(u32::MAX).select(a.equals(SIGN), 0);
            let quotient = overflows.select(a.apply(Function::Binary(BinOp::Idiv), b), a / b);
            let value = if op == BinOp::Idiv { quotient } else { a - quotient * b };
            return Effect::failing(value, b.is_zero(), HardwareError::Division);
        }
        BinOp::Imin => b.less(a).select(b, a),
        BinOp::Imax => a.less(b).select(b, a),
        BinOp::Fadd => float::add(a, b),
        BinOp::Fsub => float::add(a, float::is_nan(b).select(b, b ^ SIGN)),
        BinOp::Fmul => float::multiply(a, b),
        BinOp::Fdiv => return Effect::failing(float::divide(a, b), float_zero(b), HardwareError::Division),
        BinOp::Fmod => return Effect::failing(float::quiet(unknown), float_zero(b), HardwareError::Division),
        BinOp::Fmin => float::less(b, a).select(b, a),
        BinOp::Fmax => float::less(a, b).select(b, a),
        BinOp::Atan2 => return Effect::failing(unknown, float_zero(a) & float_zero(b), HardwareError::ArcTangent),
        BinOp::Pow => {
            let fractional = float::equal(float::nearest(b), b).is_zero();
            return Effect::failing(unknown, float::less(a, a.constant(0)) & fractional, HardwareError::Power);
        }
    })
}

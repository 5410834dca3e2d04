//! The meaning of every operation on words, written once for the interpreter, the optimizer and the provers.
//!
//! `eval` is what the console does. `fold` is the part of it that every host agrees on, and so the only part
//! that an optimizer may compute ahead of time.

use super::HardwareError;

macro_rules! operations {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $opcode:literal $mnemonic:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($variant = $opcode,)* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant,)*];

            pub const fn opcode(self) -> u8 {
                self as u8
            }

            pub const fn from_opcode(opcode: u8) -> Option<$name> {
                match opcode { $($opcode => Some($name::$variant),)* _ => None }
            }

            /// The lower-case mnemonic.
            pub const fn mnemonic(self) -> &'static str {
                match self { $($name::$variant => $mnemonic,)* }
            }

            pub fn from_mnemonic(text: &str) -> Option<$name> {
                Self::ALL.iter().copied().find(|op| op.mnemonic().eq_ignore_ascii_case(text))
            }
        }
    };
}

operations! {
    /// An operation `A = op A`.
    UnOp {
        Cif = 28 "cif", Cfi = 29 "cfi", Cib = 30 "cib", Cfb = 31 "cfb", Not = 32 "not", Bnot = 36 "bnot",
        Isgn = 43 "isgn", Iabs = 46 "iabs", Fsgn = 52 "fsgn", Fabs = 55 "fabs", Flr = 56 "flr", Ceil = 57 "ceil",
        Round = 58 "round", Sin = 59 "sin", Acos = 60 "acos", Log = 62 "log",
    }
}

operations! {
    /// An operation `A = A op X`.
    BinOp {
        Ieq = 7 "ieq", Ine = 8 "ine", Igt = 9 "igt", Ige = 10 "ige", Ilt = 11 "ilt", Ile = 12 "ile",
        Feq = 13 "feq", Fne = 14 "fne", Fgt = 15 "fgt", Fge = 16 "fge", Flt = 17 "flt", Fle = 18 "fle",
        And = 33 "and", Or = 34 "or", Xor = 35 "xor", Shl = 37 "shl",
        Iadd = 38 "iadd", Isub = 39 "isub", Imul = 40 "imul", Idiv = 41 "idiv", Imod = 42 "imod",
        Imin = 44 "imin", Imax = 45 "imax",
        Fadd = 47 "fadd", Fsub = 48 "fsub", Fmul = 49 "fmul", Fdiv = 50 "fdiv", Fmod = 51 "fmod",
        Fmin = 53 "fmin", Fmax = 54 "fmax", Atan2 = 61 "atan2", Pow = 63 "pow",
    }
}

const SIGN: u32 = 0x8000_0000;
const QUIET: u32 = 0x0040_0000;
/// The NaN that an invalid operation makes on x86-64.
const NEW_NAN: u32 = 0xFFC0_0000;

fn is_nan(bits: u32) -> bool {
    f32::from_bits(bits).is_nan()
}

/// The bits of a float result, with NaNs the same on every host. Of two NaN operands the official emulator
/// returns either, depending on how it was built; taking the greater keeps FADD and FMUL commutative.
#[inline]
fn float_result(result: f32, a: u32, b: u32) -> u32 {
    if !result.is_nan() {
        return result.to_bits();
    }
    [a, b].into_iter().filter(|&bits| is_nan(bits)).map(|bits| bits | QUIET).max().unwrap_or(NEW_NAN)
}

fn fits_integer(x: f32) -> bool {
    (-2_147_483_648.0..2_147_483_648.0).contains(&x)
}

impl UnOp {
    /// What the console computes.
    #[inline(always)]
    pub fn eval(self, a: u32) -> Result<u32, HardwareError> {
        let x = f32::from_bits(a);
        let float = |result| float_result(result, a, 0);
        Ok(match self {
            UnOp::Cif => (a as i32 as f32).to_bits(),
            UnOp::Cfi if fits_integer(x) => x as i32 as u32,
            UnOp::Cfi => SIGN,
            UnOp::Cib => u32::from(a != 0),
            UnOp::Cfb => u32::from(x != 0.0),
            UnOp::Not => !a,
            UnOp::Bnot => u32::from(a == 0),
            UnOp::Isgn => a.wrapping_neg(),
            UnOp::Iabs => (a as i32).unsigned_abs(),
            UnOp::Fsgn => a ^ SIGN,
            UnOp::Fabs => a & !SIGN,
            UnOp::Flr => float(x.floor()),
            UnOp::Ceil => float(x.ceil()),
            UnOp::Round => float(x.round()),
            UnOp::Sin => float(x.sin()),
            UnOp::Acos if x.abs() > 1.0 => return Err(HardwareError::ArcCosine),
            UnOp::Acos => float(x.acos()),
            UnOp::Log if x <= 0.0 => return Err(HardwareError::Logarithm),
            UnOp::Log => float(x.ln()),
        })
    }

    /// The result, unless the operation faults or its result depends on the host.
    pub fn fold(self, a: u32) -> Option<u32> {
        let portable = match self {
            UnOp::Sin | UnOp::Acos | UnOp::Log => false,
            UnOp::Cfi => fits_integer(f32::from_bits(a)),
            UnOp::Flr | UnOp::Ceil | UnOp::Round => !is_nan(a),
            _ => true,
        };
        self.eval(a).ok().filter(|_| portable)
    }

    /// Whether some operand raises a hardware error.
    pub fn can_fault(self) -> bool {
        matches!(self, UnOp::Acos | UnOp::Log)
    }

    /// Whether the result is always 0 or 1.
    pub fn is_boolean(self) -> bool {
        matches!(self, UnOp::Cib | UnOp::Cfb | UnOp::Bnot)
    }
}

impl BinOp {
    /// What the console computes. INT_MIN / -1, which kills the official emulator, wraps.
    #[inline(always)]
    pub fn eval(self, a: u32, b: u32) -> Result<u32, HardwareError> {
        let (i, j) = (a as i32, b as i32);
        let (x, y) = (f32::from_bits(a), f32::from_bits(b));
        let float = |result| float_result(result, a, b);
        Ok(match self {
            BinOp::Ieq => u32::from(i == j),
            BinOp::Ine => u32::from(i != j),
            BinOp::Igt => u32::from(i > j),
            BinOp::Ige => u32::from(i >= j),
            BinOp::Ilt => u32::from(i < j),
            BinOp::Ile => u32::from(i <= j),
            BinOp::Feq => u32::from(x == y),
            BinOp::Fne => u32::from(x != y),
            BinOp::Fgt => u32::from(x > y),
            BinOp::Fge => u32::from(x >= y),
            BinOp::Flt => u32::from(x < y),
            BinOp::Fle => u32::from(x <= y),
            BinOp::And => a & b,
            BinOp::Or => a | b,
            BinOp::Xor => a ^ b,
            BinOp::Shl if j > 0 => a.wrapping_shl(b),
            BinOp::Shl => a.wrapping_shr(b.wrapping_neg()),
            BinOp::Iadd => a.wrapping_add(b),
            BinOp::Isub => a.wrapping_sub(b),
            BinOp::Imul => a.wrapping_mul(b),
            BinOp::Idiv | BinOp::Imod if j == 0 => return Err(HardwareError::Division),
            BinOp::Idiv => i.wrapping_div(j) as u32,
            BinOp::Imod => i.wrapping_rem(j) as u32,
            BinOp::Imin => i.min(j) as u32,
            BinOp::Imax => i.max(j) as u32,
            BinOp::Fadd => float(x + y),
            BinOp::Fsub => float(x - y),
            BinOp::Fmul => float(x * y),
            BinOp::Fdiv | BinOp::Fmod if y == 0.0 => return Err(HardwareError::Division),
            BinOp::Fdiv => float(x / y),
            BinOp::Fmod => float(x % y),
            BinOp::Fmin if y < x => b,
            BinOp::Fmax if x < y => b,
            BinOp::Fmin | BinOp::Fmax => a,
            BinOp::Atan2 if x == 0.0 && y == 0.0 => return Err(HardwareError::ArcTangent),
            BinOp::Atan2 => float(x.atan2(y)),
            BinOp::Pow if x < 0.0 && y.trunc() != y => return Err(HardwareError::Power),
            BinOp::Pow => float(x.powf(y)),
        })
    }

    /// The result, unless the operation faults or its result depends on the host.
    pub fn fold(self, a: u32, b: u32) -> Option<u32> {
        let result = self.eval(a, b).ok()?;
        let portable = match self {
            BinOp::Atan2 | BinOp::Pow => false,
            BinOp::Shl => (b as i32).unsigned_abs() < 32,
            BinOp::Idiv | BinOp::Imod => (a, b) != (SIGN, u32::MAX),
            BinOp::Fadd | BinOp::Fsub | BinOp::Fmul | BinOp::Fdiv | BinOp::Fmod => !is_nan(result),
            _ => true,
        };
        portable.then_some(result)
    }

    /// Whether some operands raise a hardware error.
    pub fn can_fault(self) -> bool {
        use BinOp::*;
        matches!(self, Idiv | Imod | Fdiv | Fmod | Atan2 | Pow)
    }

    /// Whether the result is always 0 or 1.
    pub fn is_comparison(self) -> bool {
        self <= BinOp::Fle
    }

    /// Whether the operands are floats.
    pub fn is_float(self) -> bool {
        (BinOp::Feq..=BinOp::Fle).contains(&self) || self >= BinOp::Fadd
    }

    /// Whether assembly can spell `bits` as the second operand: ATAN2 and POW take registers only, and there
    /// is no literal for a float that is not finite.
    pub fn accepts_immediate(self, bits: u32) -> bool {
        !matches!(self, BinOp::Atan2 | BinOp::Pow) && (!self.is_float() || f32::from_bits(bits).is_finite())
    }

    /// The operation that gives the same result with its operands exchanged.
    pub fn swapped(self) -> Option<BinOp> {
        use BinOp::*;
        Some(match self {
            Ieq | Ine | Feq | Fne | And | Or | Xor | Iadd | Imul | Imin | Imax | Fadd | Fmul => self,
            Igt => Ilt,
            Ige => Ile,
            Ilt => Igt,
            Ile => Ige,
            Fgt => Flt,
            Fge => Fle,
            Flt => Fgt,
            Fle => Fge,
            _ => return None,
        })
    }

    /// The comparison with the opposite result. Ordered float comparisons have none, because of NaN.
    pub fn negated(self) -> Option<BinOp> {
        use BinOp::*;
        Some(match self {
            Ieq => Ine,
            Ine => Ieq,
            Igt => Ile,
            Ige => Ilt,
            Ilt => Ige,
            Ile => Igt,
            Feq => Fne,
            Fne => Feq,
            _ => return None,
        })
    }
}

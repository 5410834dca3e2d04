//! Numbers and quoted text, read and written as the official assembler has them.

use std::fmt;

pub(super) enum Number {
    Integer(u32),
    Float(u32),
}

/// Reads a run of letters, digits and dots that starts with a digit.
pub(super) fn number(text: &str) -> Result<Number, &'static str> {
    const MALFORMED: &str = "not a number: write it like 12, 0x1F or 1.5, with no exponent or suffix";
    let decimal = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    if let Some(digits) = text.strip_prefix("0x") {
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(MALFORMED);
        }
        let value = u64::from_str_radix(digits, 16).map_err(|_| "this number is too large for a word")?;
        return Ok(Number::Integer(value as u32));
    }
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    if !decimal(whole) || !decimal(fraction) {
        return Err(MALFORMED);
    }
    if fraction.is_empty() {
        let value: i32 = whole.parse().map_err(|_| "a decimal integer goes up to 2147483647: write this one in hex")?;
        return Ok(Number::Integer(value as u32));
    }
    let value: f32 = text.parse().map_err(|_| MALFORMED)?;
    if value.is_infinite() {
        return Err("this number is too large for a float");
    }
    if !value.is_normal() && text.trim_matches('0') != exact(value).trim_matches('0') {
        return Err("this number is too close to zero for a float");
    }
    Ok(Number::Float(value.to_bits()))
}

/// Every decimal digit of a float.
fn exact(value: f32) -> String {
    format!("{value:.149}")
}

/// Replaces the escapes in the text between two quotes.
pub(super) fn unescape(mut text: &[u8]) -> Result<Vec<u8>, &'static str> {
    let hex = |digit: &u8| char::from(*digit).to_digit(16);
    let mut bytes = Vec::with_capacity(text.len());
    loop {
        let (byte, rest) = match text {
            [] => return Ok(bytes),
            [b'\\', b'x', rest @ ..] => match (rest.first().and_then(hex), rest.get(1).and_then(hex)) {
                (Some(high), Some(low)) => ((high << 4 | low) as u8, &rest[2..]),
                _ => return Err("`\\x` must be followed by two hex digits"),
            },
            [b'\\', b'n', rest @ ..] => (b'\n', rest),
            [b'\\', b'r', rest @ ..] => (b'\r', rest),
            [b'\\', b't', rest @ ..] => (b'\t', rest),
            [b'\\', byte, rest @ ..] | [byte, rest @ ..] => (*byte, rest),
        };
        bytes.push(byte);
        text = rest;
    }
}

/// A string literal, in ASCII.
pub(super) struct Quoted<'a>(pub &'a [u8]);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\"{}\"", self.0.escape_ascii().to_string().replace("\\'", "'"))
    }
}

/// An integer literal: small values in decimal, and addresses, colours and masks in hex.
pub(super) struct Integer(pub u32);

impl Integer {
    fn is_small(&self) -> bool {
        (self.0 as i32).unsigned_abs() <= 1_000_000
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_small() { write!(f, "{}", self.0 as i32) } else { write!(f, "0x{:08X}", self.0) }
    }
}

/// The literal of a finite float, which reads back to the same bits.
pub(super) struct Float(pub u32);

impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let value = f32::from_bits(self.0);
        if value.is_subnormal() {
            f.write_str(exact(value).trim_end_matches('0'))
        } else if value.fract() == 0.0 {
            write!(f, "{value}.0")
        } else {
            write!(f, "{value}")
        }
    }
}

/// A word of unknown type, as a float where it is a likely one.
pub(super) struct Word(pub u32);

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let likely_float = (1e-6..=1e6).contains(&f32::from_bits(self.0).abs());
        if likely_float { Float(self.0).fmt(f) } else { Integer(self.0).fmt(f) }
    }
}

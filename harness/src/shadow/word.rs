//! A word with what is known of where it came from.

use v32_emu::isa::BinOp;

/// Optimizing is taken to move no address further than this, when an address is compared with a number.
const DRIFT: u32 = 0x4_0000;
/// The bits of a ROM address that survive when Lua tags it as a value.
const OFFSET_BITS: u32 = 0x1F_FFFF;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The same in the optimized program. The index is the host's to use.
    Number,
    /// SP, BP, or an address made from them that lies in no object.
    Stack,
    /// An address among the locals of the frame with this serial number.
    Locals,
    /// An address among the arguments of the frame with this serial number.
    Arguments,
    /// An address made from the [`Object`](super::Object) in ROM with this index.
    Rom,
    /// An address made from the global [`Object`](super::Object) with this index.
    Global,
    /// May be anything in the optimized program. The index is the host's to use.
    Unstable,
    /// Only in memory: a stack word left by the call with this context, or 0.
    Unwritten,
}

/// A [`Kind`] and an index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tag(u32);

impl Tag {
    pub const NUMBER: Tag = Tag::new(Kind::Number, 0);
    pub const STACK: Tag = Tag::new(Kind::Stack, 0);
    pub const MAX_INDEX: u32 = (1 << 29) - 1;

    pub const fn new(kind: Kind, index: u32) -> Tag {
        Tag((kind as u32) << 29 | index & Tag::MAX_INDEX)
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        use Kind::*;
        [Number, Stack, Locals, Arguments, Rom, Global, Unstable, Unwritten][(self.0 >> 29) as usize]
    }

    #[inline(always)]
    pub fn index(self) -> u32 {
        self.0 & Tag::MAX_INDEX
    }

    #[inline(always)]
    pub fn is_number(self) -> bool {
        self.0 <= Tag::MAX_INDEX
    }

    pub fn is_stack(self) -> bool {
        matches!(self.kind(), Kind::Stack | Kind::Locals | Kind::Arguments)
    }

    /// Whether it is an address that optimizing changes.
    pub fn moves(self) -> bool {
        self.is_stack() || self.kind() == Kind::Rom
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Word {
    pub value: u32,
    pub tag: Tag,
}

impl Word {
    pub const fn number(value: u32) -> Word {
        Word { value, tag: Tag::NUMBER }
    }
}

/// The tag of `a op b`, or `None` if the result depends on where optimizing puts something.
pub(super) fn combine(op: BinOp, a: Word, b: Word, same_object: bool) -> Option<Tag> {
    let is_unstable = |word: Word| word.tag.kind() == Kind::Unstable;
    if is_unstable(a) || is_unstable(b) {
        let (unstable, other) = if is_unstable(a) { (a, b) } else { (b, a) };
        let is_absorbed = other.tag.is_number() && other.value == 0 && matches!(op, BinOp::And | BinOp::Imul);
        return Some(if is_absorbed { Tag::NUMBER } else { unstable.tag });
    }
    let (address, other) = if a.tag.moves() || b.tag.is_number() { (a, b) } else { (b, a) };
    let (with_number, mask) = (!other.tag.moves(), other.value & OFFSET_BITS);
    match op {
        BinOp::Iadd if other.tag.is_number() || address.tag.moves() && with_number => Some(address.tag),
        BinOp::Isub if b.tag.is_number() => Some(a.tag),
        _ if !address.tag.moves() => Some(Tag::NUMBER),
        BinOp::Isub if same_object => Some(Tag::NUMBER),
        _ if op.is_float() => None,
        BinOp::Ieq | BinOp::Ine if a.value != b.value => Some(Tag::NUMBER),
        _ if op.is_comparison() => (same_object || a.value.abs_diff(b.value) > DRIFT).then_some(Tag::NUMBER),
        _ if address.tag.kind() != Kind::Rom || !with_number => None,
        BinOp::And if mask == 0 => Some(Tag::NUMBER),
        BinOp::And if mask == OFFSET_BITS => Some(address.tag),
        BinOp::Or | BinOp::Xor if mask == 0 => Some(address.tag),
        _ => None,
    }
}

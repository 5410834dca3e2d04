//! The `.vbin`, `.vtex` and `.vsnd` files: an eight-byte signature, then little-endian words.

use std::ops::RangeInclusive;

use super::Assets;

/// The most words that a cartridge's program can have.
pub const MAX_PROGRAM_WORDS: u32 = 0x800_0000;

/// Why bytes are not the file that they should be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    #[error("the file is cut short: it ends inside {0}")]
    Truncated(&'static str),
    #[error("the signature `{0}` is missing")]
    Signature(&'static str),
    #[error("{what} is {found}, but must be from {} to {}", .allowed.start(), .allowed.end())]
    OutOfRange { what: &'static str, found: u32, allowed: RangeInclusive<u32> },
    #[error("the header has the wrong place or length for {0}")]
    Section(&'static str),
    #[error("{0} stray bytes follow the end of the contents")]
    Trailing(usize),
}

/// An image of up to 1024 x 1024 pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture {
    pub width: u32,
    pub height: u32,
    /// Bytes R, G, B and A for each pixel, by rows from the top left.
    pub rgba: Vec<u8>,
}

/// The bytes of a file that are still to be read.
pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn bytes(&mut self, count: usize, what: &'static str) -> Result<&'a [u8], FormatError> {
        self.0.split_off(..count).ok_or(FormatError::Truncated(what))
    }

    pub fn signature(&mut self, signature: &'static str) -> Result<(), FormatError> {
        if self.bytes(signature.len(), "a signature")? != signature.as_bytes() {
            return Err(FormatError::Signature(signature));
        }
        Ok(())
    }

    pub fn number(&mut self, what: &'static str, allowed: RangeInclusive<u32>) -> Result<u32, FormatError> {
        let found = u32::from_le_bytes(self.bytes(4, what)?.as_chunks().0[0]);
        if allowed.contains(&found) { Ok(found) } else { Err(FormatError::OutOfRange { what, found, allowed }) }
    }

    pub fn program(&mut self, max_words: u32) -> Result<Vec<u32>, FormatError> {
        self.signature("V32-VBIN")?;
        let words = self.number("the program's size in words", 1..=max_words)?;
        let bytes = self.bytes(4 * words as usize, "the program")?;
        Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
    }

    /// Width, height and pixels.
    pub fn texture(&mut self) -> Result<(u32, u32, &'a [u8]), FormatError> {
        self.signature("V32-VTEX")?;
        let width = self.number("a texture's width", 1..=1024)?;
        let height = self.number("a texture's height", 1..=1024)?;
        Ok((width, height, self.bytes((4 * width * height) as usize, "a texture")?))
    }

    /// The length in samples, from the header alone.
    pub fn sound_header(&mut self) -> Result<u32, FormatError> {
        self.signature("V32-VSND")?;
        self.number("a sound's length in samples", 1..=Assets::MAX_SAMPLES)
    }

    pub fn finish(self) -> Result<(), FormatError> {
        if self.0.is_empty() { Ok(()) } else { Err(FormatError::Trailing(self.0.len())) }
    }
}

impl Texture {
    /// Reads a `.vtex` file.
    pub fn parse(bytes: &[u8]) -> Result<Texture, FormatError> {
        let mut reader = Reader(bytes);
        let (width, height, rgba) = reader.texture()?;
        reader.finish()?;
        Ok(Texture { width, height, rgba: rgba.to_vec() })
    }
}

/// The words of a `.vbin` file.
pub fn parse_vbin(bytes: &[u8]) -> Result<Vec<u32>, FormatError> {
    let mut reader = Reader(bytes);
    let words = reader.program(MAX_PROGRAM_WORDS)?;
    reader.finish()?;
    Ok(words)
}

/// The `.vbin` file that holds `words`.
pub fn write_vbin(words: &[u32]) -> Vec<u8> {
    let mut bytes = b"V32-VBIN".to_vec();
    bytes.extend([words.len() as u32].iter().chain(words).flat_map(|word| word.to_le_bytes()));
    bytes
}

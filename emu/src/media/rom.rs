//! The `.v32` file: a header, then one whole `.vbin`, whole `.vtex` files and whole `.vsnd` files.

use std::ops::Range;

use super::format::{FormatError, MAX_PROGRAM_WORDS, Reader, Texture, write_vbin};
use super::{Assets, Cartridge};

const HEADER_BYTES: usize = 128;
const TITLE: Range<usize> = 16..80;
const COUNTS_AT: usize = 88;
/// Where the header gives the offset and length of the program, the textures and the sounds.
const SECTIONS: Range<usize> = 96..120;
const MAX_BIOS_WORDS: u32 = 0x10_0000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RomKind {
    Cartridge,
    Bios,
}

impl RomKind {
    fn signature(self) -> &'static str {
        match self {
            RomKind::Cartridge => "V32-CART",
            RomKind::Bios => "V32-BIOS",
        }
    }
}

/// A `.v32` file that the official emulator would load.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rom {
    bytes: Vec<u8>,
    kind: RomKind,
    program: Vec<u32>,
    /// Where in `bytes` each `.vtex` file is.
    textures: Vec<Range<usize>>,
    sound_lengths: Vec<u32>,
    /// Where the textures start and where the sounds start.
    asset_starts: [usize; 2],
}

impl Rom {
    pub fn parse(bytes: Vec<u8>) -> Result<Rom, FormatError> {
        let kind = if bytes.starts_with(b"V32-BIOS") { RomKind::Bios } else { RomKind::Cartridge };
        let (max_words, texture_counts, sound_counts) = match kind {
            RomKind::Cartridge => (MAX_PROGRAM_WORDS, 0..=Assets::MAX_TEXTURES, 0..=Assets::MAX_SOUNDS),
            RomKind::Bios => (MAX_BIOS_WORDS, 1..=1, 1..=1),
        };
        let mut reader = Reader(&bytes);
        let position = |reader: &Reader| bytes.len() - reader.0.len();
        reader.signature(kind.signature())?;
        reader.number("the console version", 0..=1)?;
        reader.number("the console revision", 0..=0)?;
        reader.bytes(COUNTS_AT - TITLE.start, "the header")?;
        let texture_count = reader.number("the number of textures", texture_counts)?;
        let sound_count = reader.number("the number of sounds", sound_counts)?;
        reader.bytes(HEADER_BYTES - SECTIONS.start, "the header")?;

        let program = reader.program(max_words)?;
        let video = position(&reader);
        let mut textures = Vec::new();
        for _ in 0..texture_count {
            let start = position(&reader);
            reader.texture()?;
            textures.push(start..position(&reader));
        }
        let audio = position(&reader);
        let mut sound_lengths = Vec::new();
        for _ in 0..sound_count {
            let samples = reader.sound_header()?;
            reader.bytes(4 * samples as usize, "a sound")?;
            sound_lengths.push(samples);
        }
        reader.finish()?;

        let actual = section_table([video, audio, bytes.len()]);
        let sections = bytes[SECTIONS].chunks(8).zip(actual.chunks(8));
        for ((stated, actual), name) in sections.zip(["the program", "the textures", "the sounds"]) {
            if stated != actual {
                return Err(FormatError::Section(name));
            }
        }
        Ok(Rom { bytes, kind, program, textures, sound_lengths, asset_starts: [video, audio] })
    }

    /// The file that holds `program`, and the given whole `.vtex` and `.vsnd` files. It has no title.
    pub fn pack(kind: RomKind, program: &[u32], textures: &[&[u8]], sounds: &[&[u8]]) -> Vec<u8> {
        let mut header = [0; HEADER_BYTES];
        header[..8].copy_from_slice(kind.signature().as_bytes());
        for (at, number) in [(8, 1), (TITLE.end, 1), (COUNTS_AT, textures.len()), (COUNTS_AT + 4, sounds.len())] {
            header[at..at + 4].copy_from_slice(&(number as u32).to_le_bytes());
        }
        join(&header, program, &textures.concat(), &sounds.concat())
    }

    /// This file with another program. The title, the version and the assets stay byte for byte.
    pub fn with_program(&self, program: &[u32]) -> Vec<u8> {
        let [video, audio] = self.asset_starts;
        join(&self.bytes[..HEADER_BYTES], program, &self.bytes[video..audio], &self.bytes[audio..])
    }

    pub fn kind(&self) -> RomKind {
        self.kind
    }

    pub fn program(&self) -> &[u32] {
        &self.program
    }

    pub fn assets(&self) -> Assets {
        Assets { texture_count: self.textures.len() as u32, sound_lengths: self.sound_lengths[..].into() }
    }

    pub fn cartridge(&self) -> Cartridge {
        Cartridge::new(self.program(), self.assets())
    }

    pub fn textures(&self) -> impl Iterator<Item = Texture> {
        self.textures.iter().map(|file| Texture::parse(&self.bytes[file.clone()]).expect("`parse` has checked it"))
    }
}

/// The header's offsets and lengths for three sections that end at `ends`.
fn section_table(ends: [usize; 3]) -> Vec<u8> {
    let [program, video, audio] = ends;
    let numbers = [HEADER_BYTES, program - HEADER_BYTES, program, video - program, video, audio - video];
    numbers.into_iter().flat_map(|number| (number as u32).to_le_bytes()).collect()
}

fn join(header: &[u8], program: &[u32], video: &[u8], audio: &[u8]) -> Vec<u8> {
    let mut bytes = [header, &write_vbin(program), video, audio].concat();
    let end = bytes.len();
    bytes[SECTIONS].copy_from_slice(&section_table([end - audio.len() - video.len(), end - audio.len(), end]));
    bytes
}

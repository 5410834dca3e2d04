//! The files that a console is given: programs, textures, sounds, and the cartridges that pack them.

mod format;
mod rom;

pub use format::{FormatError, MAX_PROGRAM_WORDS, Texture, parse_vbin, write_vbin};
pub use rom::{Rom, RomKind};

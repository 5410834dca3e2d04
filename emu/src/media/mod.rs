//! The files that a console is given: programs, textures, sounds, and the cartridges that pack them.

mod cartridge;
mod definition;
mod format;
mod rom;

pub use cartridge::{Assets, Cartridge};
pub use definition::{DefinitionError, NamedFile, RomDefinition};
pub use format::{FormatError, MAX_PROGRAM_WORDS, Texture, parse_vbin, write_vbin};
pub use rom::{Rom, RomKind};

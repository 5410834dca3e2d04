//! Where a program's textures and sounds come from.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use v32_emu::media::{Assets, Rom, RomDefinition, RomKind, Texture};

use crate::source::{self, Format, Source};
use crate::{Result, output};

#[derive(Clone, Debug)]
pub enum AssetSource {
    Cartridge(PathBuf, Arc<Rom>),
    Definition(PathBuf, RomDefinition),
    /// Nothing is known. This many ROM definitions nearby name the program, which is not one.
    StandIns {
        definitions: usize,
    },
}

impl AssetSource {
    /// `named` if there is one, else the cartridge itself, else the one ROM definition nearby that names the program.
    pub fn find(source: &Source, named: Option<&Path>) -> Result<AssetSource> {
        Ok(match (named, &source.rom) {
            (Some(path), _) if Format::of(path) == Format::Cartridge => {
                AssetSource::Cartridge(path.to_owned(), source::load_rom(path, RomKind::Cartridge)?.into())
            }
            (Some(path), _) => AssetSource::Definition(path.to_owned(), RomDefinition::read(path)?),
            (None, Some(rom)) => AssetSource::Cartridge(source.path.clone(), rom.clone()),
            (None, None) => match <[_; 1]>::try_from(definitions_naming(&source.path)) {
                Ok([(path, definition)]) => AssetSource::Definition(path, definition),
                Err(found) => AssetSource::StandIns { definitions: found.len() },
            },
        })
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            AssetSource::Cartridge(path, _) | AssetSource::Definition(path, _) => Some(path),
            AssetSource::StandIns { .. } => None,
        }
    }

    /// What a program can learn of them through the ports.
    pub fn assets(&self) -> Result<Assets> {
        Ok(match self {
            AssetSource::Cartridge(_, rom) => rom.assets(),
            AssetSource::Definition(_, definition) => definition.assets()?,
            AssetSource::StandIns { .. } => Assets::stand_ins(),
        })
    }

    /// The pixels of each texture, where they are known.
    pub fn textures(&self) -> Result<Vec<Option<Texture>>> {
        Ok(match self {
            AssetSource::Cartridge(_, rom) => rom.textures().map(Some).collect(),
            AssetSource::Definition(_, definition) => definition.load_textures()?,
            AssetSource::StandIns { .. } => Vec::new(),
        })
    }
}

impl fmt::Display for AssetSource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            AssetSource::Cartridge(path, _) => write!(f, "{}", path.display()),
            AssetSource::Definition(path, definition) => {
                write!(f, "{}", path.display())?;
                match definition.sounds.iter().filter(|sound| sound.found.is_none()).count() {
                    0 => Ok(()),
                    missing => write!(f, ", with stand-ins for sounds that are not built yet ({missing})"),
                }
            }
            AssetSource::StandIns { definitions: 0 } => write!(f, "stand-ins (--rom gives the real ones)"),
            AssetSource::StandIns { definitions } => {
                write!(f, "stand-ins ({definitions} ROM definitions name this program; choose one with --rom)")
            }
        }
    }
}

/// The ROM definitions beside `program` or one folder up whose binary has its name, with or without `Opt`.
fn definitions_naming(program: &Path) -> Vec<(PathBuf, RomDefinition)> {
    let name = |path: &Path| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        stem.strip_suffix("opt").unwrap_or(&stem).trim_end_matches(['_', '-', '.']).to_owned()
    };
    let folder = output::folder_of(program);
    let above = if folder.file_name().is_some() { output::folder_of(folder).to_owned() } else { folder.join("..") };
    let entries = [folder, &above].into_iter().flat_map(Path::read_dir).flatten().flatten();
    let is_xml = |path: &PathBuf| path.extension().is_some_and(|found| found.eq_ignore_ascii_case("xml"));
    let files = entries.map(|entry| entry.path()).filter(|path| is_xml(path) && path.is_file());
    let definitions = files.filter_map(|path| RomDefinition::read(&path).ok().map(|definition| (path, definition)));
    definitions.filter(|(_, definition)| name(definition.binary.written.as_ref()) == name(program)).collect()
}

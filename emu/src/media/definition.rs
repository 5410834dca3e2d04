//! The ROM definition: the XML file that tells the official packer which files make a cartridge.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use roxmltree::{Document, Node};

use super::format::Reader;
use super::{Assets, Texture};
use crate::path::locate;

/// The largest file that is read whole: a texture of 1024 x 1024, and far more than any definition.
const MAX_BYTES: u64 = 16 + (4 << 20);
const SOUND_HEADER_BYTES: u64 = 12;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}: {cause}", .path.display(), .line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct DefinitionError {
    pub path: PathBuf,
    pub line: Option<u32>,
    pub cause: String,
}

/// A file that a definition names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedFile {
    /// The path as written, but with forward slashes.
    pub written: String,
    /// `None` if the file has not been built yet.
    pub found: Option<PathBuf>,
    line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RomDefinition {
    path: PathBuf,
    pub binary: NamedFile,
    pub textures: Vec<NamedFile>,
    pub sounds: Vec<NamedFile>,
}

impl RomDefinition {
    pub fn read(path: &Path) -> Result<RomDefinition, DefinitionError> {
        let error = |line, cause| DefinitionError { path: path.to_path_buf(), line, cause };
        let bytes = read_start(path, MAX_BYTES + 1).map_err(|cause| error(None, cause.to_string()))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(error(None, "a ROM definition can have at most 4 MB".into()));
        }
        let text = String::from_utf8_lossy(&bytes);
        let document = Document::parse(text.trim_start_matches('\u{FEFF}'))
            .map_err(|cause| error(Some(cause.pos().row), format!("this is not valid XML: {cause}")))?;
        let line = |node: Node| document.text_pos_at(node.range().start).row;
        let error_at = |node: Node, cause| error(Some(line(node)), cause);

        let root = document.root_element();
        if !root.has_tag_name("rom-definition") {
            return Err(error_at(root, "this is not a ROM definition: its root is not <rom-definition>".into()));
        }
        let child = |name| {
            let found = root.children().find(|node| node.has_tag_name(name));
            found.ok_or_else(|| error_at(root, format!("<rom-definition> has no <{name}>")))
        };
        let file = |node: Node| {
            let written = node.attribute("path").ok_or_else(|| error_at(node, "`path` is missing".into()))?;
            let written = written.replace('\\', "/");
            // The packer appends even a path that starts with a slash to the definition's folder.
            let found = match locate(path.parent().unwrap_or(path), written.trim_start_matches('/')) {
                Ok(found) => Some(found),
                Err(cause) if cause.kind() == ErrorKind::NotFound => None,
                Err(cause) => return Err(error_at(node, format!("cannot find `{written}`: {cause}"))),
            };
            Ok(NamedFile { written, found, line: line(node) })
        };
        let list = |name, item, most: u32| {
            let items: Vec<Node> = child(name)?.children().filter(|node| node.has_tag_name(item)).collect();
            if let Some(&extra) = items.get(most as usize) {
                return Err(error_at(extra, format!("a cartridge can have at most {most} {name}")));
            }
            items.into_iter().map(file).collect()
        };
        Ok(RomDefinition {
            path: path.to_path_buf(),
            binary: file(child("binary")?)?,
            textures: list("textures", "texture", Assets::MAX_TEXTURES)?,
            sounds: list("sounds", "sound", Assets::MAX_SOUNDS)?,
        })
    }

    /// The number of textures and the lengths of the sounds. A sound not built yet has a stand-in's length.
    pub fn assets(&self) -> Result<Assets, DefinitionError> {
        let length = |sound| {
            let length = self.load(sound, SOUND_HEADER_BYTES, |bytes| Reader(bytes).sound_header())?;
            Ok(length.unwrap_or(Assets::STAND_IN_SAMPLES))
        };
        let sound_lengths = self.sounds.iter().map(length).collect::<Result<_, _>>()?;
        Ok(Assets { texture_count: self.textures.len() as u32, sound_lengths })
    }

    /// The pixels of each texture, or `None` for one not built yet.
    pub fn load_textures(&self) -> Result<Vec<Option<Texture>>, DefinitionError> {
        self.textures.iter().map(|texture| self.load(texture, MAX_BYTES + 1, Texture::parse)).collect()
    }

    fn load<T>(
        &self,
        file: &NamedFile,
        most_bytes: u64,
        parse: impl Fn(&[u8]) -> Result<T, super::FormatError>,
    ) -> Result<Option<T>, DefinitionError> {
        let Some(path) = &file.found else { return Ok(None) };
        let loaded = read_start(path, most_bytes).and_then(|bytes| parse(&bytes).map_err(io::Error::other));
        loaded.map(Some).map_err(|cause| DefinitionError {
            path: self.path.clone(),
            line: Some(file.line),
            cause: format!("cannot read `{}`: {cause}", file.written),
        })
    }
}

fn read_start(path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}

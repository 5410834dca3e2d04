//! The ROM definition: the XML file that tells the official packer which files make a cartridge.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use quick_xml::events::Event;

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

/// An element of the XML text.
struct Element {
    name: String,
    /// An index into the list of elements.
    parent: Option<usize>,
    path: Option<String>,
    line: u32,
}

/// The elements in order, or the line and the cause of an error. Like the packer, this takes an `&` in a title and
/// a row of dashes in a comment.
fn elements(text: &str) -> Result<Vec<Element>, (u32, String)> {
    let mut reader = quick_xml::Reader::from_str(text);
    let (mut elements, mut open, mut line) = (Vec::<Element>::new(), Vec::new(), 1);
    loop {
        let start = reader.buffer_position() as usize;
        let invalid = |line, cause: &dyn Display| (line, format!("this is not valid XML: {cause}"));
        let event = reader.read_event().map_err(|cause| invalid(line, &cause))?;
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                let path = tag.try_get_attribute("path").map_err(|cause| invalid(line, &cause))?.map(|path| {
                    path.unescape_value().unwrap_or_else(|_| String::from_utf8_lossy(&path.value)).into_owned()
                });
                let (name, parent) = (String::from_utf8_lossy(tag.name().0).into_owned(), open.last().copied());
                open.extend(matches!(event, Event::Start(_)).then_some(elements.len()));
                elements.push(Element { name, parent, path, line });
            }
            Event::End(_) => drop(open.pop()),
            Event::Eof => {
                let Some(unclosed) = open.last().map(|&index| &elements[index]) else { return Ok(elements) };
                return Err(invalid(unclosed.line, &format_args!("<{}> is never closed", unclosed.name)));
            }
            _ => {}
        }
        let read = &text.as_bytes()[start..reader.buffer_position() as usize];
        line += read.iter().filter(|&&byte| byte == b'\n').count() as u32;
    }
}

impl RomDefinition {
    pub fn read(path: &Path) -> Result<RomDefinition, DefinitionError> {
        let error = |line, cause: &str| DefinitionError { path: path.to_path_buf(), line, cause: cause.to_owned() };
        let bytes = read_start(path, MAX_BYTES + 1).map_err(|cause| error(None, &cause.to_string()))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(error(None, "a ROM definition can have at most 4 MB"));
        }
        if bytes.contains(&0) {
            return Err(error(None, "this file is UTF-16 or not text: save it as UTF-8"));
        }
        let text = String::from_utf8_lossy(&bytes);
        let elements =
            elements(text.trim_start_matches('\u{FEFF}')).map_err(|(line, cause)| error(Some(line), &cause))?;
        let error_at = |element: &Element, cause: &str| error(Some(element.line), cause);

        let Some(root) = elements.first().filter(|root| root.name == "rom-definition") else {
            return Err(error(None, "this is not a ROM definition: it does not start with <rom-definition>"));
        };
        let child = |name: &str| {
            let found = elements.iter().position(|element| element.parent == Some(0) && element.name == name);
            found.ok_or_else(|| error_at(root, &format!("<rom-definition> has no <{name}>")))
        };
        let file = |element: &Element| {
            let written =
                element.path.as_ref().ok_or_else(|| error_at(element, "`path` is missing"))?.replace('\\', "/");
            if written.contains(char::REPLACEMENT_CHARACTER) {
                return Err(error_at(element, "this path is not UTF-8: save the file as UTF-8"));
            }
            // The packer appends even a path that starts with a slash to the definition's folder.
            let found = match locate(path.parent().unwrap_or(path), written.trim_start_matches('/')) {
                Ok(found) => Some(found),
                Err(cause) if cause.kind() == ErrorKind::NotFound => None,
                Err(cause) => return Err(error_at(element, &format!("cannot find `{written}`: {cause}"))),
            };
            Ok(NamedFile { written, found, line: element.line })
        };
        let list = |name, item: &str, most: u32| {
            let parent = Some(child(name)?);
            let items = elements.iter().filter(|element| element.parent == parent && element.name == item);
            if let Some(extra) = items.clone().nth(most as usize) {
                return Err(error_at(extra, &format!("a cartridge can have at most {most} {name}")));
            }
            items.map(file).collect()
        };
        Ok(RomDefinition {
            path: path.to_path_buf(),
            binary: file(&elements[child("binary")?])?,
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

//! A PROGRAM as the user gives it: assembly, a `.vbin`, or a packed cartridge.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use v32_emu::media::{Rom, RomKind, parse_vbin, write_vbin};
use v32_opt::asm::{self, Data, Item, Program};

use crate::c_lines::CLines;
use crate::{Error, Result, input, output};

/// More than the largest program, all textures and all sounds that a cartridge can hold.
const MAX_BYTES: u64 = 3 << 30;

/// The forms that a program has on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Assembly,
    Binary,
    Cartridge,
}

impl Format {
    /// What the file's extension says. Any but `.vbin` and `.v32` means assembly.
    pub fn of(path: &Path) -> Format {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "vbin" => Format::Binary,
            Some(extension) if extension == "v32" => Format::Cartridge,
            _ => Format::Assembly,
        }
    }
}

pub struct Source {
    pub path: PathBuf,
    pub words: Arc<[u32]>,
    /// The file itself, if it is a packed cartridge.
    pub rom: Option<Arc<Rom>>,
    program: OnceLock<Program>,
}

impl Source {
    pub fn load(path: &Path) -> Result<Source> {
        let source = |words: Arc<[u32]>, rom, program| Source { path: path.to_owned(), words, rom, program };
        match Format::of(path) {
            Format::Assembly => {
                let program = asm::parse_file(path)?;
                let words = asm::assemble(&program);
                if words.is_empty() {
                    return Err(Error::at(path, "the file is empty: it holds no instruction"));
                }
                Ok(source(words.into(), None, program.into()))
            }
            Format::Binary => {
                let words = parse_vbin(&read_binary(path)?).map_err(|error| Error::at(path, error))?;
                Ok(source(words.into(), None, OnceLock::new()))
            }
            Format::Cartridge => {
                let rom = load_rom(path, RomKind::Cartridge)?;
                Ok(source(rom.program().into(), Some(rom.into()), OnceLock::new()))
            }
        }
    }

    pub fn format(&self) -> Format {
        Format::of(&self.path)
    }

    /// The program as statements, which assemble to [`Source::words`].
    pub fn program(&self) -> &Program {
        self.program.get_or_init(|| v32_opt::image::from_words(&self.words))
    }

    /// What `%warning` directives said, ready to print.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.program.get().into_iter().flat_map(|program| &program.warnings).map(crate::diagnostic::render_warning)
    }

    /// `gameOpt.asm` for `game.asm`, in the same folder and format.
    pub fn default_output(&self) -> PathBuf {
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.push("Opt.");
        name.push(self.path.extension().unwrap_or("asm".as_ref()));
        self.path.with_file_name(name)
    }

    /// Fails if `path` cannot be written, or is this file, its debug file, or one that it includes.
    pub fn check_output(&self, path: &Path) -> Result<()> {
        output::refuse_overwrite(&self.path, path)?;
        if let Some(program) = self.program.get().filter(|_| self.format() == Format::Assembly) {
            let data_files = program.statements.iter().filter_map(|statement| match &statement.item {
                Item::Data(Data::File { path, .. }) => Some(Path::new(path)),
                _ => None,
            });
            let debug_file = CLines::path(program);
            let mut inputs = program.files.values().chain(&debug_file).map(PathBuf::as_path).chain(data_files);
            inputs.try_for_each(|input| output::refuse_overwrite(input, path))?;
        }
        output::check_writable(path)
    }

    /// As [`Source::check_output`], for a file that [`Source::render`] is to fill.
    pub fn check_program_output(&self, path: &Path) -> Result<()> {
        self.check_output(path)?;
        self.render(&Program::default(), path).map(drop)
    }

    /// The file at `path` that holds `program`, in the format that its extension names. A cartridge keeps this
    /// one's title and assets.
    pub fn render(&self, program: &Program, path: &Path) -> Result<Vec<u8>> {
        match (Format::of(path), &self.rom) {
            (Format::Assembly, _) => Ok(program.print().into_bytes()),
            (Format::Binary, _) => Ok(write_vbin(&asm::assemble(program))),
            (Format::Cartridge, Some(rom)) => Ok(rom.with_program(&asm::assemble(program))),
            (Format::Cartridge, None) => {
                Err(Error::at(path, "only a cartridge can become a cartridge; write .asm or .vbin and use packrom"))
            }
        }
    }
}

/// Reads a `.v32` file that must be of this kind.
pub fn load_rom(path: &Path, kind: RomKind) -> Result<Rom> {
    let rom = Rom::parse(read_binary(path)?).map_err(|error| Error::at(path, error))?;
    match rom.kind() {
        found if found == kind => Ok(rom),
        RomKind::Bios => Err(Error::at(path, "this is a BIOS, not a cartridge")),
        RomKind::Cartridge => Err(Error::at(path, "this is a cartridge, not a BIOS")),
    }
}

fn read_binary(path: &Path) -> Result<Vec<u8>> {
    let bytes = input::read(path, MAX_BYTES)?;
    if bytes.is_empty() { Err(Error::at(path, "the file is empty")) } else { Ok(bytes) }
}

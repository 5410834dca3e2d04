//! Targets for what is read and printed. Each takes any bytes, and panics if a property does not hold.

use std::io;
use std::path::{Path, PathBuf};

use arbitrary::Unstructured;
use v32_emu::media::{Rom, RomDefinition, RomKind, Texture, parse_vbin, write_vbin};
use v32_opt::asm::{self, Files, Program};
use v32_opt::{Options, Pass, Profile, Tally, image, ir, rules};

use super::oracle::reread;
use super::{Case, Target};
use crate::play::Playbook;

const ASSEMBLY: &str = "%define N 3\n%ifdef N\n_a:\n  mov R0, [R1+N] ; note\n%else\n%include \"b.asm\"\n%endif\n\
    fadd R2, -0.5\n  out GPU_Command, GPUCommand_ClearScreen\n  jt R0, _a\n  integer 'x', 0xFF, true\n\
    float 1.5\n  string \"a\\n\\x80\"\n  pointer _a\n";
const DEFINITION: &str = r#"<rom-definition version="1.0"><rom type="cartridge" title="a" version="1.0"/>
    <binary path="a.vbin"/><textures><texture path="a.vtex"/></textures><sounds><sound path="a.vsnd"/></sounds>
    </rom-definition>"#;
const FUNCTION: &str = "function _f ( R1 arg1 ) -> ( R0 ) *1\nslot s0 4\nb0 ( v0 v1 )\n  v2 = ilt v0 10\n\
    branch v2 -> b1 ( v0 ) *0.5 -> b1 ( v1 ) *0.5\nb1 ( v3 )\n  return v3\n";
const TEXTURE: &[u8] = b"V32-VTEX\x01\0\0\0\x01\0\0\0rgba";
const SOUND: &[u8] = b"V32-VSND\x01\0\0\0llrr";
const WORDS: [u32; 3] = [0x0A00_0000, 0x2000_0002, 0];

/// A file format: a valid file, and a reader that tells whether it accepts some bytes.
struct Format {
    sample: fn() -> Vec<u8>,
    read: fn(&[u8]) -> bool,
}

const FORMATS: [Format; 9] = [
    Format { sample: || FUNCTION.into(), read: read_function },
    Format { sample: || ASSEMBLY.into(), read: read_assembly },
    Format { sample: || write_vbin(&WORDS), read: read_binary },
    Format { sample: || Rom::pack(RomKind::Cartridge, &WORDS, &[TEXTURE], &[SOUND]), read: read_cartridge },
    Format { sample: || TEXTURE.into(), read: |bytes| Texture::parse(bytes).is_ok() },
    Format { sample: || DEFINITION.into(), read: read_definition },
    Format { sample: || Playbook::random(1, 90).to_string().into(), read: read_plays },
    Format { sample: sample_profile, read: read_profile },
    Format { sample: sample_rules, read: |bytes| rules::parse(&String::from_utf8_lossy(bytes)).is_ok() },
];

/// Gives one reader either the bytes themselves, or a valid file with the bytes as edits. What it accepts must
/// survive being written and read again.
pub fn parsers(bytes: &[u8]) {
    let [format, mode, rest @ ..] = bytes else { return };
    let Format { sample, read } = FORMATS[usize::from(*format) % FORMATS.len()];
    read(&if mode % 4 == 0 { rest.to_vec() } else { edit(sample(), rest) });
}

/// A generated program prints as text that assembles to the same words. So do those words when disassembled, and
/// the bytes themselves taken as words.
pub fn assembler(bytes: &[u8]) {
    let program = Case { target: Target::Level, bytes, size: Case::DEFAULT_SIZE }.trial().program;
    assert_prints(&program);
    assert_disassembles(&asm::assemble(&program));
    assert_disassembles(&bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect::<Vec<_>>());
}

/// The IR of a generated program, after any pass, prints as text that parses and prints the same.
pub fn intermediate(bytes: &[u8]) {
    let [pass, bytes @ ..] = bytes else { return };
    let passes: Vec<Pass> = Pass::ALL.iter().copied().filter(|pass| !pass.is_peephole()).collect();
    let trial = Case { target: Target::Level, bytes, size: Case::DEFAULT_SIZE }.trial();
    let options = Options { print_after: Some(passes[usize::from(*pass) % passes.len()]), ..trial.options };
    let dump = v32_opt::optimize(&trial.program, &options).dump.unwrap_or_default();
    for text in dump.split_terminator("\n\n") {
        let function = ir::parse(text).unwrap_or_else(|cause| panic!("{cause}\n{text}"));
        assert_eq!(function.to_string().trim_end(), text.trim_end());
    }
}

fn edit(mut file: Vec<u8>, edits: &[u8]) -> Vec<u8> {
    let mut edits = Unstructured::new(edits);
    for _ in 0..edits.int_in_range(1..=6).unwrap_or(1) {
        let (kind, start, byte): (u8, u16, u8) = edits.arbitrary().unwrap_or_default();
        let start = usize::from(start) % (file.len() + 1);
        let end = (start + usize::from(byte % 16)).min(file.len());
        match kind % 8 {
            0..=2 => drop(file.splice(start..(start + 1).min(file.len()), [byte])),
            3 => file.insert(start, byte),
            4 => drop(file.splice(start..start, *b"4294967295")),
            5 => drop(file.drain(start..end)),
            6 => drop(file.splice(start..start, file[start..end].to_vec())),
            _ => file.truncate(start),
        }
    }
    file
}

fn assert_prints(program: &Program) {
    let words = reread(program).unwrap_or_else(|failure| panic!("{failure}\n{program}"));
    let traced = asm::parse(&program.print()).expect("the text with line numbers assembles");
    assert_eq!(asm::assemble(&traced), words, "{program}");
}

fn assert_disassembles(words: &[u32]) {
    let text = image::disassemble(words);
    let program = asm::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(asm::assemble(&program), words, "{text}");
}

fn read_function(bytes: &[u8]) -> bool {
    let check = |function: &ir::Function| {
        let text = function.to_string();
        assert_eq!(ir::parse(&text).map(|again| again.to_string()), Ok(text));
    };
    ir::parse(&String::from_utf8_lossy(bytes)).inspect(check).is_ok()
}

/// Keeps `%include` and `datafile` away from the disk.
struct NoFiles;

impl Files for NoFiles {
    fn locate(&self, _: &Path, _: &str) -> io::Result<PathBuf> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn read(&self, _: &Path, _: usize) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

fn read_assembly(bytes: &[u8]) -> bool {
    let parsed = asm::parse_with("input.asm".as_ref(), bytes, &NoFiles);
    parsed.inspect(assert_prints).inspect_err(|error| drop(crate::diagnostic::render(error))).is_ok()
}

fn read_binary(bytes: &[u8]) -> bool {
    parse_vbin(bytes).inspect(|words| assert_eq!(write_vbin(words), bytes)).is_ok()
}

fn read_cartridge(bytes: &[u8]) -> bool {
    let check = |rom: &Rom| {
        assert_eq!(rom.textures().count(), rom.assets().texture_count as usize);
        assert_eq!(rom.with_program(rom.program()), bytes);
    };
    Rom::parse(bytes.to_vec()).inspect(check).is_ok()
}

fn read_definition(bytes: &[u8]) -> bool {
    let folder = tempfile::tempdir().expect("a temporary folder can be made");
    let path = folder.path().join("rom.xml");
    std::fs::write(&path, bytes).expect("a temporary file can be written");
    RomDefinition::read(&path).is_ok()
}

fn read_plays(bytes: &[u8]) -> bool {
    let check = |book: &Playbook| {
        let again = Playbook::parse(&book.to_string()).expect("printed plays can be read");
        assert_eq!(again.to_string(), book.to_string());
    };
    Playbook::parse(&String::from_utf8_lossy(bytes)).inspect(check).is_ok()
}

fn sample_profile() -> Vec<u8> {
    let tallies = [(0, Tally { runs: 70, taken: 3 }), (2, Tally { runs: 1, taken: 0 })].into();
    Profile { tallies }.to_text(&WORDS).into()
}

fn read_profile(bytes: &[u8]) -> bool {
    let check =
        |profile: &Profile| assert_eq!(Profile::parse(&profile.to_text(&WORDS), &WORDS).ok().as_ref(), Some(profile));
    Profile::parse(&String::from_utf8_lossy(bytes), &WORDS).inspect(check).is_ok()
}

fn sample_rules() -> Vec<u8> {
    rules::source().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_reader_accepts_its_sample_and_refuses_another_format() {
        for (index, format) in FORMATS.iter().enumerate() {
            assert!((format.read)(&(format.sample)()), "format {index}");
            assert!(!(format.read)(SOUND), "format {index}");
        }
    }
}

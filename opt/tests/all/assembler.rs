//! The assembler against cases measured on the official one, and the printer against the assembler.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use serde::Deserialize;
use v32_emu::isa::{BIOS_BASE, CARTRIDGE_BASE};
use v32_opt::asm::{self, Files, Instr, Labels};

#[derive(Deserialize)]
struct Case {
    name: String,
    source: Option<String>,
    source_hex: Option<String>,
    #[serde(default)]
    files: BTreeMap<PathBuf, String>,
    #[serde(default)]
    files_hex: BTreeMap<PathBuf, String>,
    main: Option<PathBuf>,
    #[serde(default)]
    bios: bool,
    words: Option<Vec<String>>,
}

fn bytes(hex: &str) -> Vec<u8> {
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
}

/// The case's files, found only by their exact names as the official assembler finds them.
impl Files for Case {
    fn locate(&self, folder: &Path, written: &str) -> io::Result<PathBuf> {
        let mut path = PathBuf::new();
        for part in folder.join(written).iter().filter(|&part| part != ".") {
            if part != ".." || !path.pop() {
                path.push(part);
            }
        }
        self.read(&path, 0).map(|_| path)
    }

    fn read(&self, path: &Path, _: usize) -> io::Result<Vec<u8>> {
        let text = self.files.get(path).map(|text| text.clone().into_bytes());
        text.or_else(|| self.files_hex.get(path).map(|hex| bytes(hex))).ok_or(io::ErrorKind::NotFound.into())
    }
}

#[test]
fn matches_the_official_assembler() {
    for line in include_str!("../vectors/assembler.jsonl").lines() {
        let case: Case = serde_json::from_str(line).unwrap();
        let source = case.source.clone().map_or_else(|| bytes(case.source_hex.as_ref().unwrap()), String::into_bytes);
        let main = case.main.as_deref().unwrap_or(Path::new("main.asm"));
        let base = if case.bios { BIOS_BASE } else { CARTRIDGE_BASE };
        let has_mark = case.source.iter().chain(case.files.values()).any(|text| text.starts_with('\u{FEFF}'));
        match (asm::parse_with(main, &source, &case), &case.words) {
            (Ok(program), Some(expected)) => {
                let expected: Vec<_> = expected.iter().map(|word| u32::from_str_radix(word, 16).unwrap()).collect();
                assert_eq!(asm::assemble_at(&program, base), expected, "{}", case.name);
                let again = asm::parse_with(main, program.print().as_bytes(), &case).unwrap();
                assert_eq!(asm::assemble_at(&again, base), expected, "{} as printed", case.name);
            }
            (Ok(_), None) => assert!(has_mark, "{} is accepted", case.name),
            (Err(error), Some(_)) => assert!(case.name.starts_with("quirk/"), "{}: {error}", case.name),
            (Err(error), None) => assert!(error.excerpt.is_some() && !has_mark, "{}: {error}", case.name),
        }
    }
}

fn error(source: &str) -> String {
    asm::parse(source).unwrap_err().to_string()
}

#[test]
fn errors_name_the_line_and_the_cause() {
    assert_eq!(error("hlt\r\n\r\njmp _nowhere\r\n"), "input.asm:3: the label `_nowhere` is not defined");
    assert_eq!(error("_a:\n_a:"), "input.asm:2: this label is already defined at input.asm:1");
    assert_eq!(error("iadd R0, 1.5"), "input.asm:1: `iadd` takes a register, then a register or an integer");
    assert_eq!(error("hlt\n%ifdef A\nwait"), "input.asm:2: this condition has no `%endif`");
    assert!(error("in R0, 2\n_b:\njmp _b").starts_with("input.asm:1: the official assembler miscounts"));
    let excerpt = asm::parse("hlt\nstring \"é\", oops ; é").unwrap_err().excerpt.unwrap();
    assert_eq!(&excerpt.text[excerpt.span], "oops");
}

#[test]
fn runaway_definitions_are_refused() {
    let levels = (0..9).map(|level| format!("%define M{level}{}\n", format!(" M{}", level + 1).repeat(30)));
    assert!(error(&(levels.collect::<String>() + "%define M9\nM0")).contains("expand to more than"));
}

#[test]
fn printing_keeps_names_comments_and_input_lines() {
    let program = asm::parse("%define lives 7\n; start\n_a:\nMOV [lives], R0 ;@v\nfadd R1, lives\n").unwrap();
    let lines: Vec<_> =
        program.print().lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(lines, ["%define lives 7", "; start", "_a:", "mov [lives], R0 ;@v ; line 4", "fadd R1, 7.0 ; line 5"]);
}

#[test]
fn files_are_found_as_windows_finds_them() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    };
    write("obj/Más cosas/Tools.inc", b"\xEF\xBB\xBF; a\xF1o\r\n\r\n\r\nwait");
    write("maps/Town.bin", &[1, 0, 0, 0]);
    let main = write("obj/game.asm", "%include \"MÁS COSAS\\\\tools.INC\"\ndatafile \"Maps\\town.bin\"".as_bytes());
    let program = asm::parse_file(&main).unwrap();
    assert_eq!(asm::assemble(&program), [0x0400_0000, 1]);
    let moved = write("far/away/out.asm", program.print().as_bytes());
    assert_eq!(asm::assemble(&asm::parse_file(&moved).unwrap()), [0x0400_0000, 1]);

    let cycle = write("a.asm", b"%include \"obj/../a.asm\"");
    assert!(asm::parse_file(&cycle).unwrap_err().message.contains("includes itself"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_instruction_prints_to_its_words(
        word: u32,
        fields in prop::sample::select(vec![0xFE00_0000u32, 0xFFE0_0000, 0xFFFE_0000, 0xFFFF_C000, 0xFE00_0307]),
        immediate in prop_oneof![any::<u32>(), 0..0x0100_0000u32, Just(0x8000_0000)],
    ) {
        let words = [word & fields, immediate];
        if let Some(instr) = Instr::decode(&words) {
            let program = asm::parse(&instr.display(&Labels::default()).to_string()).unwrap();
            prop_assert_eq!(asm::assemble(&program), &words[..instr.words() as usize]);
        }
    }
}

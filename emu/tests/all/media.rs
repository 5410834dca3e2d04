//! Cartridge files and ROM definitions.

use std::fs;

use v32_emu::media::{Assets, FormatError, Rom, RomDefinition, RomKind, parse_vbin, write_vbin};

/// A `.vtex` file.
pub fn texture(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    let height = pixels.len() as u32 / width;
    [b"V32-VTEX", &width.to_le_bytes()[..], &height.to_le_bytes(), pixels.as_flattened()].concat()
}

/// A `.vsnd` file.
pub fn sound(samples: u32) -> Vec<u8> {
    [b"V32-VSND", &samples.to_le_bytes()[..], &vec![7; 4 * samples as usize]].concat()
}

fn cartridge(program: &[u32]) -> Vec<u8> {
    Rom::pack(RomKind::Cartridge, program, &[&texture(2, &[[1; 4], [2; 4]])], &[&sound(3), &sound(5)])
}

#[test]
fn a_program_file_is_a_signature_a_size_and_words() {
    assert_eq!(write_vbin(&[0x0102_0304]), b"V32-VBIN\x01\0\0\0\x04\x03\x02\x01");
    assert_eq!(parse_vbin(&write_vbin(&[1, 2])), Ok(vec![1, 2]));
    assert_eq!(parse_vbin(b"V32-VBIN\0\0\0\x01"), Err(FormatError::Truncated("the program")));
    assert!(matches!(parse_vbin(&write_vbin(&[])), Err(FormatError::OutOfRange { found: 0, .. })));
}

#[test]
fn replacing_the_program_keeps_the_title_and_the_assets() {
    let titled = |program| {
        let mut bytes = cartridge(program);
        bytes[16..20].copy_from_slice(b"Caf\xE9");
        bytes
    };
    let rom = Rom::parse(titled(&[1, 2, 3])).unwrap();
    assert_eq!(rom.program(), [1, 2, 3]);
    assert_eq!(rom.assets(), Assets { texture_count: 1, sound_lengths: [3, 5].into() });
    assert_eq!(rom.textures().next().unwrap().rgba, [1, 1, 1, 1, 2, 2, 2, 2]);
    assert_eq!(rom.with_program(&[9]), titled(&[9]));
}

#[test]
fn a_damaged_cartridge_is_refused() {
    let good = cartridge(&[1, 2, 3]);
    (0..good.len()).for_each(|length| assert!(Rom::parse(good[..length].to_vec()).is_err(), "{length}"));
    assert_eq!(Rom::parse([&good[..], &[0; 4]].concat()), Err(FormatError::Trailing(4)));
    for index in (0..16).chain(88..120).chain(128..140) {
        let mut bytes = good.clone();
        bytes[index] ^= 0x80;
        assert!(Rom::parse(bytes).is_err(), "{index}");
    }
}

const DEFINITION: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="no" ?>
<rom-definition version="1.0">
    <rom type="cartridge" title="Café" version="1.0" />
    <binary path="obj/game.vbin" />
    <textures>
        <!-- <texture path="obj/old.vtex" /> -->
        <texture path="obj/tiles.vtex" />
        <texture path="obj/unbuilt.vtex" />
    </textures>
    <sounds>
        <sound path="unbuilt/jump.vsnd" />
        <sound path="obj/música 1.vsnd" />
    </sounds>
</rom-definition>
"#;

/// The assets and the widths of the textures that a definition gives, or its error without the folder.
fn read(definition: impl AsRef<[u8]>) -> Result<(Assets, Vec<Option<u32>>), String> {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::create_dir(path("obj")).unwrap();
    fs::write(path("obj/tiles.vtex"), texture(2, &[[0; 4]; 2])).unwrap();
    fs::write(path("obj/música 1.vsnd"), sound(9)).unwrap();
    fs::write(path("rom.xml"), definition).unwrap();
    let read = RomDefinition::read(&path("rom.xml")).and_then(|definition| {
        let widths = definition.load_textures()?.into_iter().map(|texture| Some(texture?.width)).collect();
        Ok((definition.assets()?, widths))
    });
    read.map_err(|error| error.to_string()[folder.path().to_string_lossy().len() + 1..].to_owned())
}

#[test]
fn a_definition_gives_the_same_assets_however_it_was_saved() {
    let assets = Assets { texture_count: 2, sound_lengths: [Assets::STAND_IN_SAMPLES, 9].into() };
    let latin_1_title = DEFINITION.split('é').map(str::as_bytes).collect::<Vec<_>>().join(&0xE9);
    let texts = [
        DEFINITION.to_owned(),
        DEFINITION.replace('\n', "\r\n"),
        format!("\u{FEFF}{}", DEFINITION.trim_end()),
        format!("\n<!-- The game. -->\n{DEFINITION}"),
        DEFINITION.replace("obj/", ".\\obj\\"),
        DEFINITION.replace("obj/", "/obj/"),
        DEFINITION.replace("Café", "Cat & Mouse").replace("<sounds>", "<!-- ---- sounds ---- --><sounds>"),
        DEFINITION.replace("obj/música", "OBJ/MÚSICA"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([latin_1_title]) {
        assert_eq!(read(bytes), Ok((assets.clone(), vec![Some(2), None])));
    }
}

#[test]
fn a_bad_definition_names_its_line_and_cause() {
    let latin_1: Vec<u8> = DEFINITION.chars().map(|character| character as u8).collect();
    let utf_16: Vec<u8> = format!("\u{FEFF}{DEFINITION}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let edited = |old, new: &str| DEFINITION.replace(old, new).into_bytes();
    for (bytes, start) in [
        (Vec::new(), "rom.xml: this is not a ROM definition"),
        (edited("</textures>", "</texture>"), "rom.xml:9: this is not valid XML"),
        (edited("rom-definition", "map"), "rom.xml: this is not a ROM definition"),
        (edited("<binary", "<program"), "rom.xml:2: <rom-definition> has no <binary>"),
        (edited("<sound path", "<sound file"), "rom.xml:11: `path` is missing"),
        (edited("música 1.vsnd", "tiles.vtex"), "rom.xml:12: cannot read `obj/tiles.vtex`: the signature `V32-VSND`"),
        (
            edited("<textures>", &format!("<textures>{}", "<texture path='a'/>".repeat(255))),
            "rom.xml:8: a cartridge can",
        ),
        (latin_1, "rom.xml:12: this path is not UTF-8"),
        (utf_16, "rom.xml: this file is UTF-16"),
        (b"<a>".repeat(100_000), "rom.xml:1: this is not valid XML: <a> is never closed"),
        (b" ".repeat(5 << 20), "rom.xml: a ROM definition can have at most"),
    ] {
        let error = read(bytes).unwrap_err();
        assert!(error.starts_with(start), "{error}");
    }
}

//! The binary, as a user runs it.

use v32_emu::media::{Rom, RomKind, write_vbin};

use crate::common::{Folder, corpus, words};

const QUICK: &str = "--frames 120 --explore 20";
const TINY: &[u8] = b"_frame:\nin R0, CAR_NumberOfSounds\nout GPU_ClearColor, R0\nwait\njmp _frame\n";
const SOUND: &[u8] = b"V32-VSND\x01\0\0\0\x01\x02\x03\x04";

fn cartridge(text: &str) -> Vec<u8> {
    Rom::pack(RomKind::Cartridge, &words(text), &[], &[SOUND])
}

#[test]
fn a_game_gets_faster_and_the_printed_command_gives_the_same_bytes() {
    let folder = Folder::with(&[("game.asm", corpus("platformer").as_bytes())]);
    let summary = folder.json(&format!("game.asm {QUICK}"));
    assert!(summary["speedup"].as_f64().unwrap() > 2.0, "{summary}");
    assert_eq!(summary["exclusions"], serde_json::json!([]));
    let unseen = folder.json("diff game.asm gameOpt.asm --seed 9 --frames 300");
    assert!(unseen["same"] == true && unseen["cycles"]["b"].as_u64() < unseen["cycles"]["a"].as_u64());

    let written = folder.read("gameOpt.asm");
    folder.write("gameOpt.asm", "");
    folder.ok(summary["command"].as_str().unwrap());
    assert!(folder.read("gameOpt.asm") == written);
}

#[test]
fn a_cartridge_becomes_a_faster_cartridge_with_its_assets() {
    let folder = Folder::with(&[("game.v32", &cartridge(&corpus("menus")))]);
    assert_eq!(folder.ok(&format!("game.v32 {QUICK} --quiet")), "");
    assert!(folder.read("gameOpt.v32").ends_with(SOUND));
    assert!(folder.json("diff game.v32 gameOpt.v32 --frames 200")["speedup"].as_f64().unwrap() > 1.5);
}

#[test]
fn a_rebuild_reuses_the_plays_and_keeps_those_that_the_user_added() {
    let folder = Folder::with(&[("game.asm", TINY)]);
    let frames = || folder.json("game.asm --frames 10")["gameplay_frames"].as_u64().unwrap();
    assert_eq!(frames(), 30);
    // An edit that only reuse can bring to light, since a build would make this play anew.
    folder.write("gameOpt.asm.plays", folder.text("gameOpt.asm.plays") + "  5 a\n");
    assert_eq!(frames(), 35);

    folder.write("gameOpt.asm.plays", folder.text("gameOpt.asm.plays") + "play mine\n  100 up\n");
    folder.write("game.asm", [b"mov R0, 1\n", TINY].concat());
    assert_eq!([frames(), frames()], [130, 130]);
    assert_eq!(folder.json("run game.asm --inputs gameOpt.asm.plays --play mine")["frames"], 100);
    assert_eq!(folder.json("game.asm --frames 10 --fresh")["gameplay_frames"], 30);
}

#[test]
fn run_reports_and_traces_the_same_on_both_engines() {
    let folder = Folder::with(&[("a.asm", b"in R0, RNG_CurrentValue\nwait\nmov [0x30000002], R0\nidiv R0, R1\n")]);
    for engine in ["jit", "interp"] {
        let report = folder.json(&format!("run a.asm --engine {engine} --trace t.txt"));
        assert_eq!((&report["frames"], &report["cycles"], &report["end"]), (&2.into(), &4.into(), &"error".into()));
        assert_eq!(report["error"]["place"], "a.asm:4");
        assert_eq!(folder.text("t.txt"), "v32opt trace 1\nR 100 00000001\nWAIT\nCARD 30000002 00000001\nERROR 6\n");
    }
}

#[test]
fn diff_exits_with_1_and_names_both_lines() {
    let folder = Folder::with(&[("a.asm", TINY), ("b.asm", b"\n\nin R0, CAR_NumberOfSounds\nhlt")]);
    let ran = folder.run("diff a.asm b.asm");
    assert_eq!(ran.code, 1);
    assert!(ran.stdout.contains("a.asm:3") && ran.stdout.contains("B: HLT\n     at b.asm:4"), "{}", ran.stdout);
}

#[test]
fn screenshots_show_what_was_drawn_on_each_side() {
    let clear =
        |color| format!("wait\nout GPU_ClearColor, {color}\nout GPU_Command, GPUCommand_ClearScreen\nwait\nhlt");
    let folder = Folder::with(&[("a.asm", clear("0xFF0000FF").as_bytes()), ("b.asm", clear("0xFF00FF00").as_bytes())]);
    let corners = |name| {
        let mut reader = png::Decoder::new(std::io::Cursor::new(folder.read(name))).read_info().unwrap();
        let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut rgb).unwrap().width;
        (width, *rgb.first_chunk().unwrap(), *rgb.last_chunk().unwrap())
    };
    folder.ok("run a.asm --screenshot a.png");
    assert_eq!(corners("a.png"), (640, [255, 0, 0], [255, 0, 0]));
    assert_eq!(folder.run("diff a.asm b.asm --screenshot both.png").code, 1);
    assert_eq!(corners("both.png"), (1284, [255, 0, 0], [0, 255, 0]));
}

#[test]
fn assembly_survives_assembling_and_disassembling() {
    let folder = Folder::with(&[("a.asm", corpus("snake").as_bytes())]);
    for line in ["assemble a.asm", "disassemble a.vbin -o b.asm", "assemble b.asm"] {
        folder.ok(line);
    }
    assert_eq!(folder.read("a.vbin"), write_vbin(&words(&corpus("snake"))));
    assert_eq!(folder.read("b.vbin"), folder.read("a.vbin"));
}

#[test]
fn assets_come_from_the_option_else_the_one_definition_nearby_else_stand_ins() {
    let definition = |binary| {
        format!(
            r#"<rom-definition version="1.0"><binary path="{binary}"/><textures/>
               <sounds><sound path="a.vsnd"/><sound path="b.vsnd"/></sounds></rom-definition>"#
        )
    };
    let folder = Folder::with(&[("obj/game.asm", TINY), ("c.v32", &cartridge("hlt"))]);
    let sounds = |options: &str| {
        folder.ok(&format!("run obj/game.asm --frames 1 --trace t.txt{options}"));
        u32::from_str_radix(&folder.text("t.txt").lines().nth(1).unwrap()[6..], 16).unwrap()
    };
    folder.write("other.xml", definition("obj/other.vbin"));
    assert_eq!(sounds(""), 1024);
    folder.write("Rom.XML", definition(r"OBJ\Game.vbin"));
    assert_eq!([sounds(""), sounds(" --rom c.v32")], [2, 1]);
    folder.write("second.xml", definition("obj/gameOpt.vbin"));
    assert!(folder.ok("run obj/game.asm").contains("2 ROM definitions name this program"));
}

#[test]
fn a_bios_boots_both_sides() {
    let bios = words("hlt\nhlt\nhlt\nhlt\nmov R0, 77\nmov [5], R0\nwait\njmp 0x20000000");
    let bios = Rom::pack(RomKind::Bios, &bios, &[b"V32-VTEX\x01\0\0\0\x01\0\0\0rgba"], &[SOUND]);
    let reads = b"mov R0, [5]\nout GPU_ClearColor, R0\nhlt";
    let folder = Folder::with(&[("bios.v32", &bios), ("a.asm", b"out GPU_ClearColor, 77\nhlt"), ("b.asm", reads)]);
    assert_eq!(["diff a.asm b.asm --bios bios.v32", "diff a.asm b.asm"].map(|line| folder.run(line).code), [0, 1]);
}

#[test]
fn bad_input_gives_one_message_and_exit_2_and_changes_no_file() {
    let whole = cartridge("hlt");
    let folder = Folder::with(&[
        ("good.asm", TINY),
        ("out.asm", b"precious"),
        ("syntax.asm", b"hlt\nmov R0,\n"),
        ("include.asm", b"%include \"gone.asm\"\n"),
        ("data.asm", b"hlt\ndatafile \"gone.bin\"\n"),
        ("cycle.asm", b"%include \"cycle.asm\"\n"),
        ("outer.asm", b"\n\n\n\n\n\n%include \"good.asm\"\n"),
        ("empty.asm", b""),
        ("comments.asm", b"; nothing\n"),
        ("empty.v32", b""),
        ("whole.v32", &whole),
        ("cut.v32", &whole[..whole.len() - 2]),
        ("cut.vbin", b"V32-VBIN\x09\0\0\0"),
        ("bad.xml", b"<rom-definition>\n<binary"),
        ("bad.plays", b"v32opt plays 1\nplay a\n3 jump\n"),
        ("good.plays", b"v32opt plays 1\nplay a\n3\n"),
        ("old.asm.plays", b"my notes"),
        ("folder/file", b""),
        ("locked.asm", b"precious"),
    ]);
    let mut permissions = folder.path("locked.asm").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("locked.asm"), permissions).unwrap();

    let cases = [
        ("syntax.asm -o out.asm", "syntax.asm:2"),
        ("include.asm -o out.asm", "cannot include `gone.asm`"),
        ("data.asm -o out.asm", "data file `gone.bin`"),
        ("cycle.asm -o out.asm", "includes itself"),
        ("empty.asm -o out.asm", "empty.asm: the file is empty"),
        ("comments.asm -o out.asm", "holds no instruction"),
        ("empty.v32", "empty.v32: the file is empty"),
        ("cut.v32", "cut.v32: the file is cut short"),
        ("run cut.vbin", "cut.vbin: the file is cut short"),
        ("gone.asm", "gone.asm"),
        ("diff good.asm gone.v32", "gone.v32: cannot read"),
        ("good.asm -o nowhere/out.asm", "there is no folder nowhere"),
        ("good.asm -o folder", "it is a folder"),
        ("good.asm -o locked.asm", "it is read-only"),
        ("good.asm -o folder/../good.asm", "never overwritten"),
        ("outer.asm -o good.asm", "never overwritten"),
        ("assemble good.asm -o good.asm", "never overwritten"),
        ("run good.asm --inputs good.plays --trace good.plays", "never overwritten"),
        ("good.asm -o out.v32", "only a cartridge"),
        ("good.asm -o old.asm", "old.asm.plays: line 1: not a file of plays"),
        ("good.asm -o out.asm --rom bad.xml", "not valid XML"),
        ("good.asm -o out.asm --bios whole.v32", "not a BIOS"),
        ("good.asm -o out.asm --inputs bad.plays", "bad.plays: line 3: unknown control `jump`"),
        ("run good.asm --inputs good.plays --play b", "no play is named `b`"),
        ("run good.asm --engine interp --dump-jit out.asm", "the interpreter ran"),
        ("good.asm --frames 0", "--frames"),
        ("good.asm -fno-such-pass", "such-pass"),
    ];
    let before = folder.contents();
    for (line, cause) in cases {
        let ran = folder.run(line);
        assert_eq!((ran.code, &*ran.stdout), (2, ""), "{line}: {}", ran.stderr);
        assert!(
            ran.stderr.contains(cause) && ran.stderr.lines().filter(|line| line.starts_with("error:")).count() == 1,
            "{line}: {}",
            ran.stderr
        );
        assert!(folder.contents() == before, "{line}");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_no_file() {
    use std::os::unix::process::ExitStatusExt;

    let folder = Folder::with(&[("game.asm", b"_spin:\njmp _spin")]);
    let before = folder.contents();
    for line in ["game.asm --frames 9000000", "run game.asm --frames 9000000 --trace t.txt"] {
        let mut child = folder.command(line).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(200));
        std::process::Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
        let status = child.wait().unwrap();
        assert!(status.signal() == Some(15) || status.code() == Some(130), "{status}");
        assert!(folder.contents() == before, "{line}");
    }
}

#[test]
fn completions_and_manual_pages_cover_both_programs() {
    let folder = Folder::with(&[]);
    assert!(folder.ok("completions bash").contains("--inputs"));
    assert!(folder.ok("completions fish v32opt").contains("list-passes"));
    assert!(folder.ok("man").contains(".TH v32opt-safe 1"));
    assert!(folder.ok("man v32opt").contains(".TH v32opt 1"));
}

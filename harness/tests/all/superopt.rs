//! The `superopt` subcommand.

use crate::common::Folder;

const TRUE_RULE: &str = r#"{"version":1,"target":"not R0 : iadd R0, 1","replacement":"isgn R0"}"#;
const FALSE_RULE: &str = r#"{"version":1,"target":"idiv R0, 2","replacement":"shl R0, -1"}"#;

#[test]
fn what_target_finds_can_be_verified_and_exported() {
    let folder = Folder::with(&[]);
    let arguments = ["MOV R1,R0 : IMUL R1,2 : IADD R1,R0", "-o", "found.jsonl"];
    let printed =
        String::from_utf8(folder.command("superopt target").args(arguments).output().unwrap().stdout).unwrap();
    assert!(printed.contains("mov R1, R0 : imul R1, 3") && printed.contains("cycles 1, words 1"), "{printed}");
    assert_eq!(folder.ok("superopt verify found.jsonl"), "Proved 1 of 1 rules.\n");
    assert_eq!(folder.ok("superopt export found.jsonl"), "(x * 2) + x => x * 3\n");
    assert!(folder.ok("superopt export found.jsonl --format smtlib").contains("(check-sat)"));
}

#[test]
fn verify_names_the_false_rule_in_a_windows_file() {
    let text = format!("\u{FEFF}{TRUE_RULE}\r\n\r\n{FALSE_RULE}\r\n");
    let folder = Folder::with(&[("r.jsonl", text.as_bytes()), ("T.RULES", b"x + 0 => x\r\nx * 2 => x\r\n")]);
    for (file, failure) in [("r.jsonl", "line 3: idiv R0, 2 => shl R0, -1"), ("T.RULES", "line 2: x * 2 => x")] {
        let ran = folder.run(&format!("superopt verify {file}"));
        assert!(ran.code == 1 && ran.stdout.starts_with(&format!("{failure}\n    false for ")), "{}", ran.stdout);
        assert!(ran.stdout.ends_with("Proved 1 of 2 rules.\n"));
    }
}

#[test]
fn bad_input_is_refused_and_nothing_is_overwritten() {
    let future = TRUE_RULE.replace(":1,", ":2,");
    let folder = Folder::with(&[("r.jsonl", TRUE_RULE.as_bytes()), ("new.jsonl", future.as_bytes()), ("empty", b"")]);
    let before = folder.contents();
    for (line, cause) in [
        ("superopt target wait", "instruction 1, `wait`: only moves"),
        ("superopt target :", "no instructions"),
        ("superopt target : --dead R16", "`R16` is not a register"),
        ("superopt verify new.jsonl", "line 1: this rule has version 2"),
        ("superopt verify empty", "holds no rules"),
        ("superopt export r.jsonl -o r.jsonl", "never overwritten"),
        ("superopt enumerate --max-target 1 --checkpoint r.jsonl", "not the checkpoint of a search"),
        ("superopt enumerate --dead R7", "the search uses R0 to R2"),
    ] {
        let ran = folder.run(line);
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{line}: {}", ran.stderr);
    }
    assert_eq!(folder.contents(), before);
}

#[test]
fn enumeration_resumes_from_a_whole_or_torn_checkpoint() {
    let folder = Folder::with(&[]);
    let command = "superopt enumerate --max-target 1 --checkpoint work";
    let first = folder.json(command);
    let (rules, checkpoint) = (folder.text("rules.jsonl"), folder.read("work"));
    assert!(first["resumed"] == 0 && rules.contains(r#""target":"iadd R0, 0","replacement":"""#));

    assert_eq!(folder.json(command)["resumed"], first["targets"]);
    assert_eq!(folder.text("rules.jsonl"), rules);

    folder.write("work", &checkpoint[..checkpoint.len() - 9]);
    assert_eq!(folder.json(command)["resumed"], 0);
    assert_eq!((folder.text("rules.jsonl"), folder.read("work")), (rules, checkpoint));
}

#[test]
fn harvest_finds_what_a_hot_loop_wastes() {
    let text = "_loop:\nin R5, RNG_CurrentValue\nnot R5\niadd R5, 1\nout GPU_ClearColor, R5\nwait\njmp _loop\n";
    let report = Folder::with(&[("game.asm", text.as_bytes())]).json("superopt harvest game.asm --frames 60");
    assert_eq!(report["finds"][0]["rule"], "~x + 1 => -x");
    assert!((report["finds"][0]["share"].as_f64().unwrap() - 1.0 / 6.0).abs() < 0.01);
}

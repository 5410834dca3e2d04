//! `report`, `profile` and the HTML page, as a user runs them.

use serde_json::{Value, json};
use v32_opt::Pass;

use crate::common::{Folder, corpus};

const QUICK: &str = "--frames 60 --explore 0";
/// Ten cycles a frame.
const SLOW: &[u8] = b"_frame:\nmov R0, 3\n_spin:\nisub R0, 1\njt R0, _spin\nout GPU_ClearColor, 5\nwait\njmp _frame\n";
/// The same in three.
const FAST: &[u8] = b"_frame:\nout GPU_ClearColor, 5\nwait\njmp _frame\n";

fn named<'a>(list: &'a Value, key: &str, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|item| item[key] == name).unwrap_or_else(|| panic!("no {name} in {list}"))
}

#[test]
fn a_report_gives_what_the_commands_give_on_the_play_of_diff() {
    let folder = Folder::with(&[("game.asm", corpus("platformer").as_bytes())]);
    let report = folder.json(&format!("report game.asm --tiers O2,searched {QUICK}"));
    assert_eq!(folder.contents().len(), 1);
    folder.ok("v32opt game.asm O2.asm -O2");
    folder.ok(&format!("game.asm -o searched.asm {QUICK}"));
    for name in ["-O2", "searched"] {
        let row = named(&report["programs"][0]["rows"], "configuration", name);
        let diff = folder.json(&format!("diff game.asm {}.asm --frames 60", name.replace('-', "")));
        assert_eq!(row["verdict"], "same");
        for figure in ["cycles", "p99_frame", "worst_frame", "words"] {
            assert_eq!(row[figure], diff[figure]["b"], "{name} {figure}");
        }
    }
    let ran = folder.run(&format!("report game.asm --inputs searched.asm.plays --play random-2 {QUICK}"));
    assert!(ran.code == 2 && ran.stderr.contains("learns from"), "{}", ran.stderr);
}

#[test]
fn means_leave_out_the_programs_that_differ_or_do_not_assemble() {
    let folder = Folder::with(&[("a.asm", SLOW), ("b.asm", FAST), ("c.asm", FAST), ("d.asm", FAST)]);
    for (name, other) in [("a", FAST), ("b", FAST), ("c", b"hlt"), ("d", b"frob R0")] {
        folder.write(&format!("other/{name}.asm"), other);
    }
    let report = folder.json("report a.asm b.asm c.asm d.asm --tiers O0 --against other/{}.asm --frames 10");
    let verdicts = [0, 1, 2, 3].map(|program| report["programs"][program]["rows"][1]["verdict"].clone());
    assert_eq!(verdicts, ["same", "same", "different", "failed"]);
    let overall = &report["overall"][1];
    assert_eq!((&overall["same"], &overall["worst_program"]), (&json!(2), &json!("b.asm")));
    assert!((overall["speedup"].as_f64().unwrap() - f64::sqrt(99.0 / 29.0)).abs() < 1e-9, "{overall}");

    for mistake in ["a.asm b.asm --against other/a.asm", "a.asm --against none.asm", "a.asm -o a.asm"] {
        assert_eq!(folder.run(&format!("report {mistake}")).code, 2, "{mistake}");
    }
}

#[test]
fn each_pass_is_measured_alone_and_left_out() {
    let folder = Folder::with(&[("a.asm", &[b"mov R1, R1\n", FAST].concat())]);
    let csv = folder.ok("report a.asm --passes --tiers O0 --frames 1 --format csv");
    let cycles = |name: &str| {
        csv.lines().find(|line| line.starts_with(&format!("a.asm,{name},same,"))).unwrap().split(',').nth(5).unwrap()
    };
    assert_eq!(["O0", "only peephole-algebra", "only peephole-shifts"].map(cycles), ["3", "2", "3"]);
    assert!(Pass::ALL.iter().all(|pass| !cycles(&format!("without {}", pass.name())).is_empty()));
}

#[test]
#[cfg(unix)]
fn a_file_name_stays_text_in_every_format() {
    let folder = Folder::with(&[("=a|<b>.asm", FAST)]);
    let report = |format: &str| folder.ok(&format!("report =a|<b>.asm --tiers O0 {QUICK} --format {format}"));
    assert!(report("csv").contains("\n'=a|<b>.asm,O0,same,"));
    assert!(report("markdown").starts_with("### =a\\|\\<b\\>.asm"));
    let page = report("html");
    assert!(page.contains("<h1>=a|&lt;b&gt;.asm</h1>") && !page.contains("<b>"));
}

#[test]
fn the_main_command_writes_a_page_that_needs_no_other_file() {
    let folder = Folder::with(&[("game.asm", corpus("menus").as_bytes())]);
    assert_eq!(folder.run("game.asm --html gameOpt.asm").code, 2);
    folder.ok(&format!("game.asm {QUICK} --html page.html"));
    let page = folder.text("page.html");
    let speedup = folder.json("diff game.asm gameOpt.asm --frames 60")["speedup"].as_f64().unwrap();
    let parts =
        [&format!("<strong>{speedup:.2}×"), "<svg", "<td>-Os</td>", "<h3>After", "never ran", "<td>inline</td>"];
    parts.iter().for_each(|part| assert!(page.contains(part), "{part}"));
    assert!(page.matches("src=\"data:image/png").count() > 1);
    assert!(page.matches("src=").count() == page.matches("src=\"data:").count() && !page.contains("http"));
}

/// Each frame, `_down` recurses three deep and calls `_leaf` at the bottom. The sixth frame has 200 cycles more.
const NESTED: &[u8] = b"_frame:
    mov R0, 3
    call _down
    iadd R5, 1
    mov R1, R5
    ieq R1, 6
    jf R1, _done
    call _spike
_done:
    wait
    jmp _frame
_down:
    isub R0, 1
    jf R0, _bottom
    call _down
    ret
_bottom:
    call _leaf
    ret
_leaf:
    ret
_spike:
    mov CR, 196
    mov DR, 0
    sets
    ret
";

#[test]
fn a_profile_counts_every_cycle_once_even_in_recursion() {
    let folder = Folder::with(&[("a.asm", NESTED)]);
    let profile = folder.json("profile a.asm --frames 10 --folded all.txt --folded-worst worst.txt");
    assert_eq!(profile["whole"]["cycles"], folder.json("run a.asm --frames 10")["cycles"]);
    let costs = |list: &str, key, name| {
        let found = named(&profile["whole"][list], key, name);
        [&found["own"], &found["total"]].map(|cycles| cycles.as_u64().unwrap())
    };
    assert_eq!(costs("functions", "name", "_down"), [120, 130]);
    assert_eq!(costs("lines", "line", "a.asm:3"), [10, 140]);
    assert_eq!(costs("lines", "line", "a.asm:15"), [20, 100]);
    assert_eq!(named(&profile["whole"]["functions"], "name", "_down")["calls"], 30);

    assert_eq!(profile["worst_frames"], json!([{ "play": "seed-1", "frame": 6, "cycles": 221 }]));
    let stacks = "_frame 9\n_frame;_down 4\n_frame;_down;_down 8\n_frame;_down;_down;_leaf 1\n_frame;_spike 199\n";
    assert_eq!(folder.text("worst.txt"), stacks);
    assert!(folder.text("all.txt").contains("_frame;_down;_down;_leaf 10\n"));
}

#[test]
fn a_profile_is_in_c_lines_when_the_debug_file_is_there() {
    let folder = Folder::with(&[("a.asm", NESTED), ("a.asm.debug", b"a.asm,2,a.c,7,frame\na.asm,13,a.c,20,down\n")]);
    let lines = &folder.json("profile a.asm --frames 2")["whole"]["lines"];
    assert_eq!(lines[0], json!({ "line": "a.c:20", "function": "_down", "own": 24, "total": 26 }));
    assert_eq!(folder.run("profile a.asm --folded a.asm.debug").code, 2);
}

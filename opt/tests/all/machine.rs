//! Liveness, layout dependences, flow graphs and markers.

use v32_emu::isa::Reg;
use v32_opt::machine::{Habit, Liveness, layout_dependences};
use v32_opt::{Level, Options, asm, dot, optimize};

/// A program with `/` for each line break.
pub fn program(text: &str) -> asm::Program {
    asm::parse(&text.replace(" / ", "\n")).unwrap()
}

/// The general registers that are live before the line whose comment is `here`.
fn live(text: &str) -> Vec<usize> {
    let program = program(text);
    let here = program.statements.iter().position(|statement| statement.comment.as_deref() == Some("here")).unwrap();
    Liveness::new(&program, &[]).live_before(here).without(Reg::SP).iter().map(Reg::index).collect()
}

#[test]
fn what_one_caller_keeps_is_not_live_in_another() {
    let calls = "call _f / out GPU_ClearColor, R1 / call _f ;here / out GPU_ClearColor, R2 / hlt";
    assert_eq!(live(&format!("{calls} / _f: / mov R0, R3 / ret")), [2, 3]);
    assert_eq!(live(&format!("{calls} / _f: / mov R2, R3 / ret")), [3]);
    assert_eq!(live(&format!("{} / _f: / ret ;here", calls.replace(" ;here", ""))), [1, 2]);
}

#[test]
fn a_register_may_lead_to_any_taken_label_or_return_point() {
    let taken = "_a: / out GPU_ClearColor, R5 / ret / _b: / out GPU_ClearColor, R6 / ret / pointer _a";
    assert_eq!(live(&format!("call R0 ;here / hlt / {taken}")), [0, 5]);
    assert_eq!(
        live(&format!("call _f / out GPU_ClearColor, R7 / hlt / _f: / pop R1 / jmp R1 ;here / {taken}")),
        [1, 5, 7]
    );
    assert_eq!(live("mov R0, 1 / jmp 0x10000004 ;here").len(), 15);
}

#[test]
fn layout_dependences_are_found() {
    let functions =
        "hlt / _f: / wait / ret / _peek: / lea R0, [SP+1] / mov R0, [R0] / mov R0, [R0] / ret / _data: / integer 1";
    for (code, habit) in [
        ("mov R0, [0x20000003]", Some(Habit::NumericAddress)),
        ("mov R0, 0x20000003", Some(Habit::NumericAddress)),
        ("mov R0, [0x20000100]", Some(Habit::NumericAddress)),
        ("mov R0, 0x20000000 / iadd R0, R1 / mov R0, [R0]", Some(Habit::ReadsEntry)),
        ("mov R0, [_f]", Some(Habit::ReadsCode)),
        ("mov R0, _f / push R0 / call _peek", Some(Habit::ReadsCode)),
        ("mov R0, _f / mov [9], R0 / call _f / mov SR, [9] / movs", Some(Habit::ReadsCode)),
        ("mov R0, _f / isub R0, R1", Some(Habit::CalculatesWithCode)),
        ("mov R0, [9] / iadd R0, 2 / call R0", Some(Habit::ComputesJump)),
        ("call _g / wait / hlt / _g: / pop R0 / iadd R0, 1 / push R0 / ret", Some(Habit::UsesReturnAddress)),
        ("wait / integer 0x04000000", Some(Habit::RunsData)),
        ("mov R0, _data / iadd R0, R1 / push R0 / call _peek", None),
        ("mov R0, _f / or R0, 0x7F800000 / and R0, 0x3FFFFF / or R0, 0x20000000 / call R0", None),
        ("mov R0, _f / ieq R0, R1 / mov R1, 0x20000000 / mov R2, 0xA0000001 / out GPU_ClearColor, 0x20000001", None),
        ("call _stop / integer 7 / _stop:", None),
    ] {
        let found = layout_dependences(&program(&format!("{code} / {functions}")));
        assert_eq!(found.first().map(|dependence| dependence.habit), habit, "{code}");
    }
}

#[test]
fn a_graph_has_each_kind_of_edge() {
    let program = program("call _f / hlt / _f: / jt R0, _a / jmp _f / _a: / ret");
    let whole = dot::program(&program);
    for edge in [
        "0 -> block2 [label=call",
        "2 -> block3 [label=\"fall-through",
        "2 -> block4 [label=branch",
        "3 -> block2 [label=jump",
    ] {
        assert!(whole.contains(edge), "{edge} in {whole}");
    }
    let one = dot::function(&program, "_f").unwrap();
    assert!(one.contains("jt R0, _a\\l") && !one.contains("hlt"), "{one}");
    assert_eq!(dot::function(&program, "_a"), None);
}

#[test]
fn markers_are_honoured_and_stay_true() {
    let input = program(
        ";@hints 1 abi=caller-save / ;@src a.c:1 / call _f / ;@src a.c:2 / call _g / hlt / \
         ;@fn _f clobbers=R0 noinline / _f: / ;@src a.c:7 / mov R0, [5] ; port ;@v ;@home x / ret / \
         ;@fn _g leaf / _g: / ;@src a.c:9 / wait / ret",
    );
    let text = optimize(&input, &Options::at(Level::O3)).program.to_string();
    let line_after =
        |marker| text.lines().skip_while(|&line| line != marker).nth(1).unwrap().split(" ;").next().unwrap().trim();
    assert_eq!(
        [line_after(";@src a.c:1"), line_after(";@src a.c:9"), line_after(";@src a.c:2")],
        ["call _f", "wait", "hlt"]
    );
    assert!(text.contains("[5]") && text.contains(";@v"), "{text}");
    assert!(!["@hints", "@fn", "@home", "call _g"].iter().any(|gone| text.contains(gone)), "{text}");
    assert_eq!(optimize(&input, &Options::default()).program.to_string(), input.to_string());
    let stripped = optimize(&input, &Options { strip_source_markers: true, ..Options::at(Level::O1) });
    assert!(!stripped.program.to_string().contains("@src"));
}

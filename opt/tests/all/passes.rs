//! Each SSA pass on its cases in `passes/`, and the gate on a program that they all work on.
//!
//! A file may begin `;; needs: PASS...`, the passes that run beside its own (`profile` asks for one). A case begins
//! `;; fires: title` or `;; stays: title`, which says whether the pass must change the output. ` / ` separates
//! instructions; `read R` takes a value that is not known (1, then 48271, and on), `show R` makes one an event, and
//! `enter N` and `leave` are a standard frame. The case is the body of a function.

use std::sync::Arc;

use v32_emu::Event;
use v32_opt::asm::{self, Program};
use v32_opt::{Exclusion, Level, Options, Pass, Repair, Treatment, optimize};

use crate::play::{play, profile};

fn program(body: &str) -> Program {
    let expand = |line: &str| match line.trim().split_once(' ').unwrap_or((line.trim(), "")) {
        ("read", reg) => format!("in {reg}, RNG_CurrentValue"),
        ("show", operand) => format!("out GPU_ClearColor, {operand}"),
        ("enter", words) => format!("push BP\nmov BP, SP\nisub SP, {words}"),
        ("leave", _) => "mov SP, BP\npop BP\nret".to_owned(),
        _ => line.to_owned(),
    };
    let lines: Vec<String> = body.lines().flat_map(|line| line.split(" / ")).map(expand).collect();
    asm::parse(&format!("call _case\nhlt\n_case:\n{}\n", lines.join("\n"))).unwrap()
}

fn checked(level: Level) -> Options {
    Options { verify: true, ..Options::at(level) }
}

/// Optimizes, and requires the same events. A program that never ends is compared as far as the slower one gets.
fn same(input: &Program, options: &Options, what: &str) -> String {
    let output = optimize(input, options).program;
    let (before, after) = (play(input).0, play(&output).0);
    let ends = matches!(before.last(), Some(Event::End(_)));
    let length = if ends { before.len().max(after.len()) } else { before.len().min(after.len()) };
    assert!(length > 0 && before.get(..length) == after.get(..length), "{what}: the events differ\n{output}");
    output.to_string()
}

#[test]
fn each_pass_fires_on_its_cases_and_not_on_its_near_misses() {
    let mut wrong = Vec::new();
    for pass in Pass::ALL.iter().copied().filter(|pass| !pass.is_peephole()) {
        let path = format!("{}/tests/passes/{}.asm", env!("CARGO_MANIFEST_DIR"), pass.name());
        let text = std::fs::read_to_string(&path).unwrap_or_else(|_| panic!("{path} is missing"));
        let text = format!("\n{}", text.replace("\r\n", "\n"));
        let (mut needs, mut kinds) = ("", [0, 0]);
        for case in text.split("\n;; ").skip(1) {
            let (head, body) = case.split_once('\n').unwrap_or((case, ""));
            let (kind, title) = head.split_once(": ").unwrap();
            if kind == "needs" {
                needs = title;
                continue;
            }
            let (input, what) = (program(body), format!("{}: {title}", pass.name()));
            let mut options = checked(Level::O0);
            for name in needs.split_whitespace() {
                match name {
                    "profile" => options.profile = Some(Arc::new(profile(&input))),
                    _ => options.passes.set(Pass::from_name(name).unwrap(), true),
                }
            }
            let mut with = |on: bool| {
                options.passes.set(pass, on);
                same(&input, &options, &what)
            };
            let (without, with) = (with(false), with(true));
            if (with != without) != (kind == "fires") {
                wrong.push(format!("{what}: expected `{kind}`\n{without}\n--- with the pass:\n{with}"));
            }
            kinds[usize::from(kind == "fires")] += 1;
            let alone = Options { passes: [pass].into_iter().collect(), ..checked(Level::O0) };
            let mut left_out = checked(Level::O3);
            left_out.passes.set(pass, false);
            for options in [alone, left_out, checked(Level::O2), checked(Level::O3), checked(Level::Os)] {
                same(&input, &options, &what);
            }
        }
        assert!(!kinds.contains(&0), "{path} needs a case that fires and a near miss");
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

const GAME: &str = "enter 3 / mov R0, 0 / mov [BP-1], R0
    _top: / mov R0, [BP-1] / ilt R0, 6 / jf R0, _end
    mov R0, [BP-1] / mov [SP], R0 / call _draw / mov R0, [BP-1] / imul R0, 3 / mov [SP], R0 / call _draw
    mov R0, [7] / iadd R0, 2 / mov [7], R0 / mov R0, [BP-1] / iadd R0, 1 / mov [BP-1], R0 / jmp _top
    _end: / mov R0, [7] / show R0 / leave
    _draw: / enter 1 / mov R0, [BP+2] / imul R0, 10 / mov [BP-1], R0 / show R0 / leave";

#[test]
fn stopping_after_any_rewrite_leaves_a_correct_program() {
    let input = program(GAME);
    let total: u64 = optimize(&input, &checked(Level::O3)).rounds.iter().map(|round| round.total()).sum();
    assert!(total > 20);
    for max in 0..=total {
        same(&input, &Options { trigger_max: Some(max), ..checked(Level::O3) }, &format!("{max} rewrites"));
    }
}

#[test]
fn inlining_obeys_its_limit_and_exclusions() {
    let inlined = |change: &dyn Fn(&mut Options)| {
        let mut options = checked(Level::O3);
        change(&mut options);
        optimize(&program(GAME), &options).inlined.iter().map(|site| site.number).collect::<Vec<_>>()
    };
    assert_eq!(inlined(&|_| {}), [0, 1, 2]);
    assert_eq!(inlined(&|options| options.inline_max = Some(2)), [0, 1]);
    assert_eq!(inlined(&|options| options.exclusions.push(Exclusion::CallSite(1))), [0, 2]);
    assert_eq!(inlined(&|options| options.exclusions.push(Exclusion::PassIn(Pass::Cse, "_draw".into()))), [0]);
}

#[test]
fn an_excluded_function_stays_and_the_rest_is_optimized() {
    for name in ["_draw", "_case"] {
        let options = Options { exclusions: vec![Exclusion::Function(name.into())], ..checked(Level::O3) };
        same(&program(GAME), &options, name);
        let outcome = optimize(&program(GAME), &options);
        let kept = outcome.functions.iter().filter(|function| matches!(function.treatment, Treatment::Kept(_)));
        assert_eq!(kept.map(|function| function.name.as_str()).collect::<Vec<_>>(), [name]);
        assert!(play(&outcome.program).1 < play(&program(GAME)).1);
    }
}

#[test]
fn a_repair_gives_an_unwritten_local_its_value() {
    let repairs = vec![Repair { function: "_case".into(), offset: -2, value: 77 }];
    let output =
        optimize(&program("enter 1 / mov R0, [BP-1] / show R0 / leave"), &Options { repairs, ..checked(Level::O3) });
    assert_eq!(play(&output.program).0, play(&program("show 77 / ret")).0);
}

#[test]
fn volatile_accesses_stay() {
    let input = program("read R0 / mov [5], R0 ;@v\nmov [5], R0 ;@v\nmov R1, [5] ;@v\nmov R1, [5] ;@v\nret");
    assert_eq!(same(&input, &checked(Level::O3), "volatile").matches("[5]").count(), 4);
}

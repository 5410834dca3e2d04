//! Which routines are lifted, and why the others are kept, on the cases in `flow/cases.asm`.
//!
//! A case starts at a line `;; what it shows`. Lines `;; NAME: lifted` or `;; NAME: the start of a reason` follow.
//! It starts with R0 to R3 filled, and jumps to `_end` to show them.

use v32_opt::asm::{self, Program};
use v32_opt::{Level, Options, Outcome, Treatment, optimize};

use crate::play::play;

/// `body` between a head that fills R0 to R3 and `_end`, which shows them.
pub fn program(body: &str) -> Program {
    let each = |line: fn(u32) -> String| (0..4).map(line).collect::<String>();
    let head = each(|reg| format!("in R{reg}, RNG_CurrentValue\n"));
    let tail = each(|reg| format!("out GPU_ClearColor, R{reg}\n"));
    asm::parse(&format!("{head}{body}\n_end:\n{tail}hlt\n")).unwrap()
}

/// Optimizes with the IR checked, and requires the same events.
pub fn checked(input: &Program, options: Options, title: &str) -> Outcome {
    let level = options.level;
    let output = optimize(input, &Options { verify: true, ..options });
    assert_eq!(play(&output.program).0, play(input).0, "{title}, at {level:?}:\n{}", output.program);
    output
}

/// "lifted", or the reason why the function is kept.
pub fn fate<'a>(output: &'a Outcome, name: &str) -> &'a str {
    match output.functions.iter().find(|function| function.name == name).map(|function| &function.treatment) {
        Some(Treatment::Kept(reason)) => reason,
        Some(_) => "lifted",
        None => "not found",
    }
}

#[test]
fn routines_are_lifted_or_kept_for_their_reasons() {
    let mut surprises = Vec::new();
    for case in include_str!("../flow/cases.asm").replace("\r\n", "\n").split("\n\n;; ") {
        let (title, body) = case.split_once('\n').unwrap();
        let fates: Vec<_> = body.lines().filter_map(|line| line.strip_prefix(";; ")?.split_once(": ")).collect();
        assert!(!fates.is_empty(), "{title} expects nothing");
        for level in [Level::O2, Level::O3, Level::Os] {
            let output = checked(&program(body), Options::at(level), title);
            for (name, expected) in fates.iter().filter(|(name, expected)| !fate(&output, name).starts_with(expected)) {
                surprises.push(format!("{title}, at {level:?}: {name} {}, not {expected}", fate(&output, name)));
            }
        }
    }
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}

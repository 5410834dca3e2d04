//! Calls through pointers and trampolines, tagged labels and repeated calls, on top of `flow/boxed.asm`.

use v32_opt::asm::Program;
use v32_opt::{Exclusion, Level, Options, Outcome, Pass};

use crate::flow::{checked, fate, program};
use crate::play::play;

fn with_runtime(body: &str) -> Program {
    // The definitions come first, and the code runs on past the runtime.
    program(&format!("jmp _body\n{}\n_body:\n{}", include_str!("../flow/boxed.asm"), body.replace(" / ", "\n")))
}

/// The outcome at `-O3`, once every level and `-O3` without each of the passes under test are seen to be right.
fn optimized(body: &str) -> Outcome {
    let input = with_runtime(body);
    for level in [Level::O2, Level::Os] {
        checked(&input, Options::at(level), body);
    }
    for pass in [Pass::DirectCalls, Pass::SplitEntries, Pass::Inline, Pass::Dce, Pass::OmitFramePointers] {
        let mut options = Options::at(Level::O3);
        options.passes.set(pass, false);
        checked(&input, options, body);
    }
    checked(&input, Options::at(Level::O3), body)
}

fn count(output: &Outcome, pass: Pass) -> u64 {
    output.rounds.iter().map(|round| round.get(pass)).sum()
}

fn calls(output: &Outcome, target: &str) -> usize {
    output.program.to_string().lines().filter(|line| line.trim().starts_with(&format!("call {target}"))).count()
}

/// Leaves in `[5]` the closure `line`, with R2 as its slope and R3 as its offset.
const MAKE_LINE: &str = "mov R4, _line / mov [50], R4 / mov R4, 2 / mov [51], R4 / mov [52], R2 / mov [53], R3 / \
                         mov R4, 50 / or R4, TAG / or R4, CAPTURES / mov [5], R4";
/// Writes through a pointer that turns out to be 5, where that cannot be foreseen.
const POINT_AT_5: &str = "in R5, TIM_FrameCounter / shl R5, -20 / iadd R5, 5";

#[test]
fn a_known_function_is_called_without_the_trampoline() {
    let output = optimized("push R1 / mov R0, _square / or R0, TAG / call _apply / pop R2 / mov R1, R8");
    assert_eq!((count(&output, Pass::DirectCalls), calls(&output, "_apply")), (1, 0));
}

#[test]
fn arguments_that_the_target_changes_come_back() {
    let output = optimized("push R1 / push R3 / mov R0, _swap / or R0, TAG / call _apply / pop R1 / pop R3");
    assert_eq!(calls(&output, "_apply"), 0);
}

#[test]
fn an_argument_that_is_left_out_is_not_the_last_calls() {
    let swap = "mov R0, [5] / call _apply";
    optimized(&format!(
        "{POINT_AT_5} / mov R4, _swap / or R4, TAG / mov [R5], R4 / isub SP, 40 / \
         push R1 / push R3 / {swap} / iadd SP, 2 / out GPU_ClearColor, R0 / push R3 / {swap} / iadd SP, 41"
    ));
}

#[test]
fn a_label_with_the_wrong_tag_still_meets_the_trampoline() {
    let output = optimized("push R1 / mov R0, _square / or R0, 0x7FC00000 / and R0, 0xFFE00000 / call _apply / pop R1");
    assert_eq!((count(&output, Pass::DirectCalls), calls(&output, "_apply")), (0, 1));
}

#[test]
fn a_guess_is_tested_before_it_is_used() {
    let call = "push R1 / mov R0, [5] / call _apply / pop R1";
    let store = format!("mov R4, _square / or R4, TAG / mov [5], R4 / {POINT_AT_5}");
    let right = optimized(&format!("{store} / mov [R5-1], R1 / {call}"));
    let closure = MAKE_LINE.replace("mov [5]", "mov [R5]");
    let wrong = optimized(&format!("{store} / {closure} / {call}"));
    let no_function = optimized(&format!("{store} / mov [R5], R2 / {call}"));
    for output in [right, wrong, no_function] {
        assert_eq!((count(&output, Pass::DirectCalls), calls(&output, "_apply")), (1, 1));
    }
}

#[test]
fn a_global_that_holds_two_functions_gives_no_guess() {
    let output = optimized(&format!(
        "mov R4, _swap / or R4, TAG / mov [5], R4 / jf R3, _chosen / mov R4, _square / or R4, TAG / mov [5], R4 / \
         _chosen: / {POINT_AT_5} / mov [R5-1], R1 / push R1 / push R2 / mov R0, [5] / call _apply / iadd SP, 2"
    ));
    assert_eq!(count(&output, Pass::DirectCalls), 0);
}

#[test]
fn a_method_is_guessed_from_its_name() {
    // `_put(name, function)` fills the first pair.
    let method = |stored: &str, asked: &str| {
        optimized(&format!(
            "push R3 / mov R4, {stored} / push R4 / mov R4, _square / or R4, TAG / push R4 / \
             call _put / iadd SP, 2 / \
             push R1 / mov R4, {asked} / push R4 / call _find / iadd SP, 1 / call _apply / pop R1 / pop R2 / \
             jmp _end / _put: / mov R4, [SP+2] / mov [100], R4 / mov R4, [SP+1] / mov [101], R4 / ret / \
             _area: / string \"area\" / _size: / string \"size\""
        ))
    };
    assert_eq!(count(&method("_area", "_area"), Pass::DirectCalls), 1);
    assert_eq!(count(&method("_area", "_size"), Pass::DirectCalls), 0);
}

#[test]
fn plain_function_pointers_are_guessed_too() {
    let store = format!("mov R4, _square / mov [5], R4 / {POINT_AT_5} / mov R4, _swap");
    for overwrite in ["mov [R5-1], R4", "mov [R5], R4"] {
        let output =
            optimized(&format!("{store} / {overwrite} / push R1 / push R3 / mov R4, [5] / call R4 / pop R1 / pop R3"));
        assert_eq!((count(&output, Pass::DirectCalls), calls(&output, "R4")), (1, 1));
    }
}

#[test]
fn closures_and_their_callers_are_lifted() {
    let output = optimized(&format!(
        "{MAKE_LINE} / mov R12, R0 / push R3 / push R1 / mov R0, [5] / call _apply / mov [SP], R0 / mov R0, [5] / \
         call _apply / iadd SP, 1 / pop R2 / mov R3, R12"
    ));
    assert_eq!(["start", "_line"].map(|name| fate(&output, name)), ["lifted"; 2]);
    assert!(fate(&output, "_apply").starts_with("jumps through a register"));
}

#[test]
fn excluding_the_trampoline_withdraws_the_assumption() {
    // The record promises one word too many, and the caller removes it.
    let input = with_runtime(&format!(
        "{MAKE_LINE} / mov R4, 3 / mov [51], R4 / mov [54], R1 / push R1 / mov R0, [5] / call _apply / pop R2 / pop R3"
    ));
    let options = Options { exclusions: vec![Exclusion::Function("_apply".into())], ..Options::at(Level::O3) };
    let output = checked(&input, options, "an unbalanced closure");
    assert!(fate(&output, "start").starts_with("calls code that may not return in the usual way"));
}

#[test]
fn a_variadic_target_gets_all_that_was_pushed() {
    let output = optimized(&format!(
        "{POINT_AT_5} / mov R4, _total / or R4, TAG / mov [R5], R4 / push R1 / push R2 / push R3 / mov R4, 3 / \
         push R4 / mov R0, [5] / call _apply / iadd SP, 4"
    ));
    assert_eq!((fate(&output, "_total"), calls(&output, "_apply")), ("lifted", 1));
}

#[test]
fn kept_code_finds_its_registers_after_a_call_through_the_trampoline() {
    let body = format!(
        "{MAKE_LINE} / call _outer / jmp _end / _outer: / mov R7, R1 / mov R11, R2 / push R3 / mov R0, _square / \
         or R0, TAG / call _apply / mov [SP], R0 / mov R0, [5] / call _apply / pop R1 / mov R2, R7 / mov R3, R11 / ret"
    );
    let options = Options { exclusions: vec![Exclusion::Function("_outer".into())], ..Options::at(Level::O3) };
    let output = checked(&with_runtime(&body), options, &body);
    assert_eq!(["_outer", "_square", "_line"].map(|name| fate(&output, name)), ["is excluded", "lifted", "lifted"]);
}

#[test]
fn only_a_function_with_both_kinds_of_caller_gets_two_entries() {
    let through_pointer = format!("{POINT_AT_5} / mov R4, _square / mov [R5], R4 / push R1 / mov R4, [5] / call R4");
    assert_eq!(count(&optimized(&format!("{through_pointer} / pop R1")), Pass::SplitEntries), 0);
    let both = optimized(&format!("{through_pointer} / mov [SP], R0 / call _square / pop R1"));
    assert_eq!(count(&both, Pass::SplitEntries), 1);
}

#[test]
fn recursion_through_a_global_is_faster_and_right() {
    let body = "mov R4, _fib / or R4, TAG / mov [5], R4 / mov R0, 12 / push R0 / mov R0, R4 / call _apply / pop R1 / \
                mov R2, 0 / jmp _end / \
                _fib: / push BP / mov BP, SP / mov R0, [BP+2] / mov R1, R0 / ilt R1, 2 / jt R1, _done / \
                isub R0, 1 / push R0 / mov R0, [5] / call _apply / mov [SP], R0 / \
                mov R0, [BP+2] / isub R0, 2 / push R0 / mov R0, [5] / call _apply / iadd SP, 1 / \
                pop R1 / iadd R0, R1 / _done: / mov SP, BP / pop BP / ret";
    assert!(play(&optimized(body).program).1 < play(&with_runtime(body)).1);
}

#[test]
fn a_tag_comes_off_a_label_unless_the_offset_is_touched() {
    let read = |mask: &str| {
        let body = format!(
            "mov R4, _text / or R4, 0x7FC00000 / and R4, {mask} / or R4, 0x20000000 / mov R0, [R4] / jmp _end / \
             _text: / integer 4321, 4321"
        );
        v32_opt::optimize(&with_runtime(&body), &Options::at(Level::O3))
            .program
            .to_string()
            .contains("ClearColor, 4321")
    };
    assert!(read("0x003FFFFF"));
    assert!(!read("0x003FFFFE"));
}

const PAIRS: &str = "mov R4, 7 / mov [100], R4 / mov [101], R1 / mov R4, 9 / mov [102], R4 / mov [103], R2";
const FIND_9: &str = "mov R4, 9 / push R4 / call _find / iadd SP, 1";

#[test]
fn a_lookup_is_reused_until_memory_changes() {
    let reuses = |between: &str| {
        count(&optimized(&format!("{PAIRS} / {FIND_9} / mov R3, R0 / {between} / {FIND_9}")), Pass::ReuseCalls)
    };
    assert_eq!(reuses("out GPU_ClearColor, R0"), 1);
    assert_eq!(reuses(&format!("{POINT_AT_5} / mov [R5+98], R5")), 0);
    assert_eq!(reuses("jf R3, _skip / mov [103], R4 / _skip:"), 0);
}

#[test]
fn a_loop_looks_up_once_and_only_if_it_runs() {
    let reuses = |setup: &str, inside: &str| {
        let body = format!(
            "{setup} / _round: / jf R3, _end / {FIND_9} / out GPU_ClearColor, R0 / {inside} / isub R3, 1 / jmp _round"
        );
        count(&optimized(&body), Pass::ReuseCalls)
    };
    let some_rounds = format!("{PAIRS} / and R3, 7 / iadd R3, 5");
    assert_eq!(reuses(&some_rounds, ""), 2, "one peeled loop and one reused call");
    assert_eq!(reuses(&some_rounds, "mov [103], R3"), 0);
    // The key is missing, so the lookup would halt.
    assert_eq!(reuses("in R3, TIM_FrameCounter / shl R3, -20", ""), 2);
}

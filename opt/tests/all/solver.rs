//! The constraint solver: hot regions, and symbolic registers.

use std::sync::Arc;

use v32_opt::asm::{self, Instr, Operand, Program};
use v32_opt::{Level, Options, Outcome, Pass, optimize};

use crate::play::{play, profile};

/// The program optimized without the solver and with it.
fn both(program: &Program, off: &[Pass]) -> [Outcome; 2] {
    [false, true].map(|solve| {
        let mut options = Options { profile: Some(Arc::new(profile(program))), verify: true, ..Options::at(Level::O3) };
        options.passes.set(Pass::SolveHot, solve);
        off.iter().for_each(|&pass| options.passes.set(pass, false));
        optimize(program, &options)
    })
}

fn looping(body: &str) -> Program {
    let lines = body.replace(" : ", "\n");
    asm::parse(&format!("mov R9, 500\n_loop:\n{lines}\nisub R9, 1\njt R9, _loop\nhlt\n")).unwrap()
}

#[test]
fn reordering_saves_a_copy_in_each_round() {
    let program = looping(
        "in R1, RNG_CurrentValue : mov R0, R1 : imul R0, 44 : out GPU_ClearColor, R0 : \
         iadd R1, 4 : out GPU_MultiplyColor, R1",
    );
    let [heuristic, solved] = both(&program, &[Pass::LoopUnroll, Pass::Sink]);
    let ((events, before), (same_events, after)) = (play(&heuristic.program), play(&solved.program));
    assert_eq!((before - after, &events), (500, &same_events));
    assert_eq!(events, play(&program).0);
    let [region] = &solved.regions[..] else { panic!("{:?}", solved.regions) };
    assert!(region.is_loop && region.optimal && region.chosen < region.heuristic && region.origin.line == 3);
    assert!(heuristic.regions.is_empty());
}

#[test]
fn a_copy_that_no_order_avoids_is_proved_necessary() {
    let program = looping(
        "in R1, RNG_CurrentValue : mov R0, R1 : imul R0, 44 : out GPU_ClearColor, R0 : \
         xor R1, 4 : out GPU_MultiplyColor, R1",
    );
    let [heuristic, solved] = both(&program, &[Pass::LoopUnroll]);
    assert_eq!(heuristic.program.print(), solved.program.print());
    assert!(matches!(&solved.regions[..], [region] if region.optimal && region.bound == region.heuristic));
}

#[test]
fn a_division_is_not_moved_over_an_event_to_save_a_copy() {
    let program = looping(
        "in R1, RNG_CurrentValue : lea R2, [R9-7] : mov R0, R1 : idiv R0, R2 : \
         out GPU_ClearColor, R1 : out GPU_MultiplyColor, R0",
    );
    let [_, solved] = both(&program, &[Pass::LoopUnroll]);
    assert!(solved.regions[0].chosen > 0.0);
    assert_eq!(play(&solved.program).0, play(&program).0);
}

#[test]
fn loops_with_more_values_than_registers_keep_their_events() {
    use rand::prelude::*;
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut improved = 0;
    for round in 0..12 {
        let words = 8 + round;
        let mut body = String::from("in R0, RNG_CurrentValue : mov [0], R0");
        for step in 0..words {
            let [a, b] = [(); 2].map(|()| rng.random_range(0..words));
            let op = ["iadd", "isub", "xor", "imul", "imax"].choose(&mut rng).unwrap();
            body += &format!(" : mov R0, [{a}] : mov R1, [{b}] : {op} R0, R1 : mov [{step}], R0");
            if step % 5 == 4 {
                body += &format!(" : and R0, 1 : jf R0, _skip{step} : out GPU_ClearColor, R1 : _skip{step}:");
            }
        }
        let program = looping(&body);
        let [_, solved] = both(&program, &[Pass::LoopUnroll]);
        assert_eq!(play(&solved.program).0, play(&program).0, "{body}");
        assert!(solved.regions.iter().all(|region| region.bound <= region.chosen && region.chosen <= region.heuristic));
        improved += solved.regions.iter().filter(|region| region.chosen < region.heuristic).count();
    }
    assert!(improved > 0, "the solver's own steps were never tried");
}

fn parse(text: &str) -> Result<Program, asm::Error> {
    asm::parse(&text.replace(" / ", "\n"))
}

#[test]
fn symbolic_registers_survive_calls_and_avoid_live_real_ones() {
    let text = "mov R0, 100 / mov $total, 0 / mov $i, 4 / _loop: / mov $n, $i / call _square / iadd $total, $result / \
                isub $i, 1 / jt $i, _loop / mov [$i+5], $total / mov $t, [5] / iadd $t, R0 / out GPU_ClearColor, $t / hlt / \
                _square: / mov R1, $n / imul R1, $n / mov $result, R1 / mov R2, 0 / ret";
    let program = parse(text).unwrap();
    assert_eq!(play(&program).0, play(&parse("out GPU_ClearColor, 130 / hlt").unwrap()).0);
    let is_needless = |instr| matches!(instr, Some(Instr::Mov(to, Operand::Reg(from))) if to == from);
    assert!(program.statements.iter().filter(|statement| is_needless(statement.instr())).count() >= 1);
}

/// A program in which `count` names are live at once, around `middle`.
fn crowd(count: usize, middle: &str) -> String {
    let writes = (0..count).map(|n| format!("mov $v{n}, {n} / "));
    let reads = (0..count).map(|n| format!(" / out GPU_ClearColor, $v{n}"));
    writes.chain([middle.to_owned()]).chain(reads).collect::<String>() + " / hlt"
}

#[test]
fn any_number_of_names_fit_if_fourteen_are_live_at_once() {
    let text =
        (0..10).map(|part| crowd(14, "").replace("$v", &format!("$p{part}_")).replace("hlt", "")).collect::<String>();
    let expected: String = (0..140).map(|n| format!("out GPU_ClearColor, {} / ", n % 14)).collect();
    assert_eq!(play(&parse(&(text + "hlt")).unwrap()).0, play(&parse(&(expected + "hlt")).unwrap()).0);
}

#[test]
fn names_that_cannot_fit_are_an_error() {
    for (text, line, cause) in [
        (crowd(15, "wait"), 15, "15 values are live, here: $v0, $v1,"),
        (crowd(12, "movs"), 12, "15 values are live, here: R11, R12, R13, $v0,"),
        (crowd(1, "call 0x10000004"), 1, "leave too few"),
        ("mov $count, 1 / out GPU_ClearColor, $cuont".into(), 2, "`$cuont` is read here but written nowhere"),
    ] {
        let error = parse(&text).unwrap_err();
        assert!(error.message.contains(cause), "{error}");
        assert_eq!(error.excerpt.unwrap().line, line, "{cause}");
    }
}

#[test]
fn a_real_register_that_is_handed_to_other_code_is_kept() {
    let program = parse("mov R0, 7 / mov $t, 1 / out GPU_ClearColor, $t / jmp 0x10000004").unwrap();
    assert_eq!(program.statements[1].instr().unwrap().writes().iter().next().unwrap().index(), 1);
}

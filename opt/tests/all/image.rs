//! Programs given as words, and assembly that depends on its layout.

use proptest::prelude::*;
use v32_emu::isa::CARTRIDGE_BASE;
use v32_opt::asm::{self, Program};
use v32_opt::{Level, Options, Outcome, image, optimize};

use crate::machine::program;
use crate::play::play;

/// A function with something to gain, which prints R1.
const SHOW: &str = "_show: / push BP / mov BP, SP / push R1 / mov R0, [BP-1] / iadd R0, 0 / imul R0, 1 / mov R2, R0 / \
                    mov R2, R0 / iadd R2, 0 / out GPU_ClearColor, R2 / mov SP, BP / pop BP / ret";

/// Optimizes `input` at each level, checks that it does the same, and returns the result of -O3.
fn checked(input: &Program) -> Outcome {
    let [.., last] = [Level::Os, Level::O1, Level::O2, Level::O3].map(|level| {
        let outcome = optimize(input, &Options { verify: true, ..Options::at(level) });
        let printed = asm::parse(&outcome.program.print()).unwrap();
        assert_eq!(play(&printed).0, play(input).0, "{level:?} of\n{input}\ngave\n{printed}");
        outcome
    });
    last
}

fn packed(text: &str) -> Program {
    image::from_words(&asm::assemble(&program(&format!("{text} / {SHOW}"))))
}

fn assert_faster(input: &Program) {
    let outcome = checked(input);
    assert!(play(&outcome.program).1 < play(input).1, "{:?}\n{input}", outcome.notice);
}

#[test]
fn numbers_keep_pointing_to_data_and_functions() {
    assert_faster(&packed(
        "mov R3, _text / mov R1, [R3+1] / call _show / mov R3, _show / call R3 / mov R3, [_table] / call R3 / hlt / \
         _other: / mov R1, 7 / jmp _show / _text: / string \"ok\" / _table: / pointer _other",
    ));
}

#[test]
fn data_that_spells_a_function_is_not_patched() {
    assert_faster(&packed(
        "mov R3, _masks / mov [9], R3 / mov R4, 9 / mov R3, [R4] / mov R1, [R3] / mov R3, _show / call R3 / hlt / \
         _masks: / integer 0x80000000, 0x40000000, 0x20000000, 0x10000000",
    ));
}

#[test]
fn a_function_that_may_be_data_runs_from_the_image() {
    assert_faster(&packed(
        "in R1, RNG_CurrentValue / mov R3, _twice / mov [9], R3 / mov R3, [9] / call R3 / call _show / call _show / hlt / \
         _twice: / iadd R1, R1 / ret",
    ));
}

#[test]
fn a_table_of_jumps_is_followed() {
    let text = "mov R4, 0 / _next: / mov R3, _table / iadd R3, R4 / iadd R4, 2 / call R3 / call _show / \
                mov R3, R4 / ilt R3, 8 / jt R3, _next / hlt / \
                _table: / jmp _a / jmp _b / ret / ret / mov R1, 3 / ret / _a: / mov R1, 1 / ret / _b: / mov R1, 2 / ret";
    assert_faster(&packed(text));
    assert_faster(&program(&format!("{text} / {SHOW}")));
}

#[test]
fn a_jump_into_the_middle_of_an_instruction_is_followed() {
    assert_faster(&program(&format!(
        "in R1, RNG_CurrentValue / jt R1, 0x20000004 / mov R1, 0x04000000 / call _show / hlt / {SHOW}"
    )));
}

#[test]
fn code_that_needs_a_patched_word_is_left_alone() {
    for (text, cause) in [
        ("mov R1, [0x20000001] / call _show / hlt", "reads its own code"),
        ("mov R1, 0x20000000 / mov R1, [R1] / call _show / hlt", "reads its own first"),
        ("mov R3, _show / mov R1, [R3] / call R3 / hlt", "reads its own code"),
        ("mov R3, _show / iadd R3, 0 / call R3 / hlt", "jumps to an address that it calculates"),
        ("call _show / mov R1, [0x20000019] / call _show / hlt", "as a number"),
    ] {
        let input = packed(text);
        let outcome = checked(&input);
        assert_eq!(asm::assemble(&outcome.program), asm::assemble(&input), "{text}");
        assert!(outcome.notice.as_ref().unwrap().contains(cause), "{text}: {:?}", outcome.notice);
    }
}

#[test]
fn a_fixed_rom_keeps_the_number_of_each_address() {
    let input = program(&format!("mov R1, _text / call _show / hlt / {SHOW} / _text: / string \"ok\""));
    let events = |fixed_rom| play(&optimize(&input, &Options { fixed_rom, ..Options::at(Level::O3) }).program).0;
    assert_eq!(events(true), play(&input).0);
    assert_ne!(events(false), play(&input).0);
}

#[test]
fn the_string_at_the_first_word_keeps_its_length() {
    checked(&program(
        "call _count / _loop: / wait / jmp _loop / hlt / \
         _count: / mov R1, [9] / or R1, 0x20000000 / _word: / mov R0, [R1] / iadd R1, 1 / \
         out GPU_ClearColor, 1 / jt R0, _word / ret",
    ));
}

#[test]
fn every_hazard_is_right_as_words() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../corpus/hazards")).unwrap();
    let hazards: Vec<_> = folder.map(|entry| asm::parse_file(&entry.unwrap().path()).unwrap()).collect();
    assert!(hazards.len() >= 40);
    for hazard in &hazards {
        checked(&image::from_words(&asm::assemble(hazard)));
    }
}

fn word() -> impl Strategy<Value = u32> {
    let instruction = (any::<u32>(), prop::sample::select(vec![0xFE00_0000u32, 0xFFE0_0000, 0xFFFF_C000]));
    prop_oneof![
        4 => instruction.prop_map(|(word, fields)| word & fields),
        2 => prop::sample::select(vec![0x0A00_0000, 0x0E00_0000, 0x1600_0000, 0x4E00_0000, 0x0C00_0000, 0]),
        3 => CARTRIDGE_BASE..CARTRIDGE_BASE + 44,
        1 => 0..0x100u32,
        1 => any::<u32>(),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_words_disassemble_to_themselves_and_optimize(words in prop::collection::vec(word(), 0..40)) {
        prop_assert_eq!(&asm::assemble(&asm::parse(&image::disassemble(&words)).unwrap()), &words);
        let outcome = optimize(&image::from_words(&words), &Options::at(Level::O3));
        prop_assert!(asm::parse(&outcome.program.print()).is_ok());
    }
}

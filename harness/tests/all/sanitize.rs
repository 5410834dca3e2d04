//! The sanitizer names each kind of bug, and the build keeps the game's behaviour in spite of it.

use v32_harness::coverage::Code;
use v32_harness::play::Playbook;
use v32_harness::progress::Progress;
use v32_harness::replay;
use v32_harness::safe::{Build, Job};
use v32_harness::sanitize::{self, GameBug};
use v32_harness::shadow::Listing;
use v32_opt::{Exclusion, Level, Options, Repair, asm};

use crate::common::{Folder, corpus, game};

/// A program that calls each of `functions` once a frame. Each has a standard frame of four words.
fn program(functions: &[(&str, &str)]) -> String {
    let calls: String = functions.iter().map(|(name, _)| format!("call {name}\n")).collect();
    let function = |(name, body): &(&str, &str)| {
        format!("{name}:\npush BP\nmov BP, SP\nisub SP, 4\n{}\nmov SP, BP\npop BP\nret\n", body.replace(" / ", "\n"))
    };
    format!(
        "_frame:\n{calls}wait\njmp _frame\n{}_text:\nstring \"ab\"\n",
        functions.iter().map(function).collect::<String>()
    )
}

fn bugs_with(text: &str, frames: u32, spare: u64) -> Vec<GameBug> {
    let (program, book) = (asm::parse(text).unwrap(), Playbook::random(1, frames));
    let listing = Listing::new(&program, false);
    sanitize::describe(&listing, &book, &sanitize::sanitize(&listing, &game(text), &book, spare), &[])
}

fn bugs(functions: &[(&str, &str)]) -> Vec<String> {
    let bugs = bugs_with(&program(functions), 20, u64::MAX);
    bugs.into_iter()
        .map(|bug| format!("{}: {}", bug.function.unwrap(), bug.what.split(" at ").next().unwrap()))
        .collect()
}

/// Builds on one play, and checks that nothing else had to be switched off and that another play is the same.
fn build(functions: &[(&str, &str)]) -> Build {
    let text = program(functions);
    let (program, game, book) = (asm::parse(&text).unwrap(), game(&text), Playbook::random(1, 60));
    let job = Job {
        program: &program,
        code: &Code::new(&program),
        game: &game,
        book: &book,
        progress: &Progress::new(false),
    };
    let build = job.build(Options::at(Level::O3), v32_opt::optimize).unwrap();
    assert_eq!(build.solution.concessions, []);
    assert!(replay::compare(&game, &build.solution.evidence.words, &Playbook::random(2, 300)).is_ok());
    build
}

const LEAVES_SEVEN: (&str, &str) = ("_leave", "mov R0, 7 / mov [BP-2], R0");
const SHOWS_LOCAL: (&str, &str) = ("_show", "mov R0, [BP-2] / out GPU_ClearColor, R0");
const OVERRUNS: &str =
    "in R1, RNG_CurrentValue / and R1, 3 / lea R0, [BP-2] / iadd R0, R1 / mov R1, [R0] / out GPU_ClearColor, R1";

#[test]
fn an_unwritten_word_counts_only_once_it_decides_something() {
    let expected = "_show: the local [BP-2] of _show is read before it is written, and reaches GPU_ClearColor";
    assert_eq!(bugs(&[LEAVES_SEVEN, SHOWS_LOCAL]), [expected]);
    assert_eq!(bugs(&[("_copy", "mov R0, [BP-2] / mov [5], R0 / imul R0, 0 / out GPU_ClearColor, R0")]), [""; 0]);
    assert_eq!(bugs(&[("_set", "mov [BP-2], R5 / mov R0, [BP-2] / out GPU_ClearColor, R0")]), [""; 0]);
}

#[test]
fn an_unwritten_word_is_followed_through_a_global() {
    let found =
        bugs(&[("_use", "mov R0, [5] / jt R0, _on / _on:"), ("_keep", "mov R0, [BP-1] / iadd R0, 1 / mov [5], R0")]);
    assert_eq!(found, ["_keep: the local [BP-1] of _keep is read before it is written, and decides a branch"]);
}

#[test]
fn accesses_that_leave_their_object_are_named() {
    let write = |index| format!("mov R1, {index} / lea R0, [BP-2] / iadd R0, R1 / mov [R0], R1");
    assert_eq!(bugs(&[("_inside", &write(1))]), [""; 0]);
    assert_eq!(bugs(&[("_below", &write(-1))]), ["_below: a write leaves the frame of _below"]);
    let dangling = [("_make", "lea R0, [BP-1] / mov [5], R0"), ("_use", "mov R0, [5] / mov R0, [R0]")];
    assert_eq!(bugs(&dangling), ["_use: a read reaches the frame of a function that has returned"]);
    assert_eq!(bugs(&[("_rom", "mov R0, _text / mov R0, [R0-1]")]), ["_rom: a read leaves _text"]);
    assert_eq!(bugs(&[("_bare", "mov R0, [0x3FFFEE]")]), ["_bare: a read reaches the stack through a bare number"]);
    let global = "%define global_a 4\n%define global_b 6\nmov [global_b], R0 / mov R0, global_a / mov R1, [R0+2]";
    assert_eq!(bugs(&[("_global", global)]), ["_global: a read leaves global_a"]);
}

#[test]
fn a_hardware_error_is_a_bug() {
    let found = bugs_with(&program(&[("_divide", "mov R1, 0 / idiv R0, R1")]), 5, 0);
    assert_eq!((found[0].kind, found[0].function.as_deref(), found[0].frame), ("hardware-error", Some("_divide"), 1));
}

#[test]
fn new_code_is_tracked_without_any_spare_cycles() {
    let late = "in R0, TIM_FrameCounter / ieq R0, 300 / jf R0, _end / mov R0, [BP-2] / out GPU_ClearColor, R0 / _end:";
    let found = bugs_with(&program(&[("_late", late)]), 100, 0);
    assert_eq!(found.iter().map(|bug| (bug.kind, bug.frame)).collect::<Vec<_>>(), [("uninitialised", 50)]);
}

#[test]
fn correct_games_have_no_bugs_whatever_the_gaps() {
    for name in ["raycaster", "menus", "particles", "snake", "life", "savegame"] {
        for spare in [0, 1_000_000] {
            let found = bugs_with(&corpus(name), 200, spare);
            assert!(found.is_empty(), "{name}: {}", found[0]);
        }
    }
}

#[test]
fn a_local_that_always_holds_one_value_is_repaired() {
    let options = build(&[LEAVES_SEVEN, SHOWS_LOCAL]).solution.options;
    assert_eq!(options.repairs, [Repair { function: "_show".into(), offset: -3, value: 7 }]);
    assert_eq!(options.exclusions, []);
}

#[test]
fn a_local_whose_value_varies_is_repaired_only_if_that_makes_no_difference() {
    let leave = ("_leave", "in R0, RNG_CurrentValue / or R0, 1 / mov [BP-2], R0");
    let options = build(&[leave, ("_test", "mov R0, [BP-2] / cib R0 / out GPU_ClearColor, R0")]).solution.options;
    assert_eq!((options.repairs.len(), options.exclusions.len()), (1, 0));

    let options = build(&[leave, SHOWS_LOCAL]).solution.options;
    assert_eq!(options.repairs, []);
    assert!(["_leave", "_show"].iter().all(|&name| options.exclusions.contains(&Exclusion::Function(name.into()))));
}

#[test]
fn an_overrun_keeps_its_frame() {
    let options = build(&[("_overrun", &format!("mov [BP-1], R5 / mov [BP-2], R5 / {OVERRUNS}"))]).solution.options;
    assert!(options.exclusions.contains(&Exclusion::Function("_overrun".into())));
}

#[test]
fn a_rom_address_costs_something_only_at_a_port_that_takes_it() {
    let ignored = build(&[("_show", "mov R0, _text / out GPU_SelectedRegion, R0")]);
    assert_eq!((ignored.bugs[0].kind, ignored.solution.options.fixed_rom), ("address", false));
    assert!(build(&[("_show", "mov R0, _text / out GPU_ClearColor, R0")]).solution.options.fixed_rom);
}

#[test]
fn run_names_the_line_of_assembly_and_of_c() {
    let text = program(&[LEAVES_SEVEN, SHOWS_LOCAL]);
    let line = 1 + text.lines().position(|line| line == "mov R0, [BP-2]").unwrap();
    let debug = format!("game.asm,{},game.c,40,show\ngame.asm,{line},game.c,42\n", line - 3);
    let folder = Folder::with(&[("game.asm", text.as_bytes()), ("game.asm.debug", debug.as_bytes())]);
    let output = folder.command("run game.asm --sanitize --frames 3").output().unwrap();
    let output = String::from_utf8(output.stdout).unwrap();
    assert!(output.contains(&format!("game.asm:{line} (game.c:42), in _show, frame 1 ")), "{output}");
}

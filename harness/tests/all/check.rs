//! The check of each function finds wrong code that no play reaches, and nothing else.

use v32_emu::isa::Port;
use v32_harness::check::{self, Checked};
use v32_harness::coverage::Code;
use v32_harness::play::Playbook;
use v32_harness::progress::Progress;
use v32_harness::safe::{Build, Job};
use v32_harness::search::{Concession, Fault};
use v32_harness::shadow::Listing;
use v32_opt::asm::{self, Address, Instr, Item, Operand, Program};
use v32_opt::{Exclusion, Level, Options, Outcome, Pass};

use crate::common::{corpus, game, with_threads};

/// No play gets into `_secret`: the globals that guard it start as zero and nothing changes them.
const GUARDED: &str = "
    mov R0, 0
    mov [1], R0
    mov [2], R0
_frame:
    wait
    mov R0, [1]
    imul R0, 3
    ieq R0, 3702
    jf R0, _frame
    mov R0, [2]
    mov R1, [R0+4]
    fgt R1, 5000.0
    jf R1, _frame
    call _secret
    jmp _frame
_secret:
    in R1, INP_GamepadUp
    ieq R1, -77
    jf R1, _done
    mov R0, [8]
    iadd R0, 1
    mov [9], R0
    out GPU_ClearColor, 5
_done:
    ret
";

/// Optimizes, lets `spoil` change each instruction, and checks the result.
fn check_with(text: &str, level: Level, spoil: impl Fn(Instr) -> Instr) -> Result<f64, Fault> {
    let (program, options) = (asm::parse(text).unwrap(), Options::at(level));
    let outcome = spoiled(&program, &options, spoil);
    let (listing, words) = (Listing::new(&program, false), asm::assemble(&outcome.program));
    let checked = check::check(&listing, &outcome, &words, &options, &Checked::default())?;
    Ok(Code::new(&program).coverage(checked.reached().into_iter()).percent())
}

fn spoiled(program: &Program, options: &Options, spoil: impl Fn(Instr) -> Instr) -> Outcome {
    let mut outcome = v32_opt::optimize(program, options);
    for statement in &mut outcome.program.statements {
        statement.item = statement.instr().map(&spoil).map_or(statement.item.clone(), Item::Instr);
    }
    outcome
}

fn wrong_colour(instr: Instr) -> Instr {
    if let Instr::Out(port @ Port::GPU_CLEAR_COLOR, _) = instr { Instr::Out(port, Operand::Imm(6)) } else { instr }
}

fn build(text: &str, optimize: impl Fn(&Program, &Options) -> Outcome + Sync) -> Build {
    let (program, game, book) = (asm::parse(text).unwrap(), game(text), Playbook::random(1, 30));
    let job = Job {
        program: &program,
        code: &Code::new(&program),
        game: &game,
        book: &book,
        progress: &Progress::new(false),
    };
    job.build(Options::at(Level::O3), optimize).unwrap()
}

#[test]
fn steering_gets_past_waits_pointers_and_constants() {
    for level in [Level::O1, Level::O3] {
        assert_eq!(check_with(GUARDED, level, |instr| instr), Ok(100.0));
        let fault = check_with(GUARDED, level, wrong_colour).unwrap_err();
        assert!(
            fault
                .description
                .ends_with("write 0x00000006 to GPU_ClearColor, instead of write 0x00000005 to GPU_ClearColor")
        );
        assert_eq!(fault.origin.unwrap().line, 24);
    }
}

#[test]
fn a_wrong_store_is_found_though_no_event_shows_it() {
    let astray = |instr| {
        if let Instr::Store(Address::Absolute(9), reg) = instr {
            Instr::Store(Address::Absolute(10), reg)
        } else {
            instr
        }
    };
    let fault = check_with(GUARDED, Level::O3, astray).unwrap_err();
    assert!(fault.description.contains("at address 9, instead of"), "{}", fault.description);
}

#[test]
fn the_search_names_the_pass_that_spoils_unplayed_code() {
    let exclusion = Exclusion::PassIn(Pass::Cse, "_secret".into());
    let build = build(GUARDED, |program, options| {
        let is_off =
            [&exclusion, &Exclusion::Function("_secret".into())].iter().any(|it| options.exclusions.contains(it));
        spoiled(program, options, |instr| {
            if is_off || !options.passes.contains(Pass::Cse) { instr } else { wrong_colour(instr) }
        })
    });
    let concessions: Vec<Concession> =
        build.solution.concessions.into_iter().map(|(concession, _)| concession).collect();
    assert_eq!(concessions, [Concession::Part(exclusion)]);
    assert!(build.coverage.percent() < 50.0 && build.checked.percent() == 100.0);
}

/// The sine of a number is never 2, but no pass knows.
const NEVER_CALLS: &str =
    "_frame:\nwait\nmov R0, [1]\nsin R0\nfeq R0, 2.0\njf R0, _frame\ncall _never\njmp _frame\n_never:\n";

#[test]
fn a_function_out_of_its_callers_reach_is_checked_by_itself() {
    let build = build(&format!("{NEVER_CALLS}out GPU_ClearColor, 5\nret"), v32_opt::optimize);
    assert!(build.unreached.is_empty());
    assert_eq!(build.solution.options.exclusions, [Exclusion::PassIn(Pass::Inline, "_never".into())]);
}

#[test]
fn a_function_that_nothing_can_run_is_left_as_it_is() {
    // Every run ends at once, on a local that was never written.
    let body = "push BP\nmov BP, SP\nisub SP, 1\nmov R0, [BP-1]\njf R0, _end\nwait\n_end:\nmov SP, BP\npop BP\nret";
    let build = build(&format!("{NEVER_CALLS}{body}"), v32_opt::optimize);
    assert_eq!(build.unreached, ["_never"]);
    assert!(build.solution.options.exclusions.contains(&Exclusion::Function("_never".into())));
}

#[test]
fn games_pass_and_are_covered_alike_on_any_number_of_threads() {
    for name in ["menus", "particles", "snake"] {
        let covered = |threads| with_threads(threads, || check_with(&corpus(name), Level::O3, |instr| instr).unwrap());
        let share = covered(1);
        assert!(share > 90.0 && share == covered(3), "{name}: {share}");
    }
}

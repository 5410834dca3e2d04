//! The search, against an optimizer whose passes are wrong on purpose.

use std::fmt::Write;

use v32_harness::coverage::Code;
use v32_harness::game::Game;
use v32_harness::play::Playbook;
use v32_harness::progress::Progress;
use v32_harness::safe::Job;
use v32_harness::search::{Concession, Fault};
use v32_opt::asm::{self, Instr, Item, Operand, Program};
use v32_opt::{CallSite, Exclusion, FunctionReport, Gate, Level, Options, Pass, Treatment};

use crate::common::with_threads;

const FUNCTIONS: u32 = 24;

/// Each frame calls every function. Each leaves its number in a global, and the caller shows them all afterwards,
/// so a difference says nothing of where it came from.
fn program() -> Program {
    let mut text = "_frame:\n".to_owned();
    (0..FUNCTIONS).for_each(|n| writeln!(text, "call _f{n}").unwrap());
    (0..FUNCTIONS).for_each(|n| writeln!(text, "mov R0, [{n}]\nout GPU_ClearColor, R0").unwrap());
    text += "wait\njmp _frame\n";
    (0..FUNCTIONS).for_each(|n| writeln!(text, "_f{n}:\nmov R0, {n}\nmov [{n}], R0\nret").unwrap());
    asm::parse(&text).unwrap()
}

/// Tells what is switched on for one function.
struct Switches<'a> {
    gate: &'a Gate<'a>,
    number: u32,
}

impl Switches<'_> {
    fn runs(&self, pass: Pass) -> bool {
        self.gate.permit(pass, &format!("_f{}", self.number)).is_some()
    }

    fn is_inlined(&self) -> bool {
        self.runs(Pass::Inline) && !self.gate.options().exclusions.contains(&Exclusion::CallSite(self.number))
    }
}

/// Searches with an optimizer that breaks each function for which `is_wrong` holds.
fn concessions(is_wrong: impl Fn(&Switches) -> bool + Sync) -> Result<Vec<(Concession, Fault)>, Fault> {
    let optimize = |input: &Program, options: &Options| {
        let gate = Gate::new(options);
        let mut outcome = v32_opt::optimize(input, &Options::default());
        outcome.functions.clear();
        for (entry, statement) in outcome.program.statements.iter_mut().enumerate() {
            let Item::Instr(Instr::Mov(_, Operand::Imm(number))) = &mut statement.item else { continue };
            let (switches, name) = (Switches { gate: &gate, number: *number }, format!("_f{number}"));
            if switches.is_inlined() {
                outcome.inlined.push(CallSite { number: *number, origin: statement.origin, callee: name.clone() });
            }
            outcome.functions.push(FunctionReport { name, entry, treatment: Treatment::Removed });
            *number += u32::from(is_wrong(&switches));
        }
        outcome
    };
    let program = program();
    let (game, code, book) = (Game::of_words(asm::assemble(&program)), Code::new(&program), Playbook::random(1, 3));
    let job = Job { program: &program, code: &code, game: &game, book: &book, progress: &Progress::new(false) };
    job.build(Options::at(Level::O3), optimize).map(|build| build.solution.concessions)
}

fn switched_off(is_wrong: impl Fn(&Switches) -> bool + Sync) -> Vec<Concession> {
    concessions(is_wrong).unwrap().into_iter().map(|(concession, _)| concession).collect()
}

fn pass_in(pass: Pass, function: &str) -> Concession {
    Concession::Part(Exclusion::PassIn(pass, function.into()))
}

#[test]
fn a_right_optimizer_loses_nothing() {
    assert_eq!(switched_off(|_| false), []);
}

#[test]
fn each_wrong_pass_is_excluded_in_its_function_with_its_own_difference() {
    let found = concessions(|f| f.number == 17 && f.runs(Pass::Cse) || f.number == 3 && f.runs(Pass::Dce)).unwrap();
    let [(first, first_fault), (second, second_fault)] = &found[..] else { panic!("{found:?}") };
    assert_eq!([first, second], [&pass_in(Pass::Cse, "_f17"), &pass_in(Pass::Dce, "_f3")]);
    assert!(first_fault.description.contains("write 0x00000012 to GPU_ClearColor, instead of write 0x00000011"));
    assert_eq!(second_fault.origin.unwrap().line, 1 + FUNCTIONS + 2 * 4);
}

#[test]
fn a_call_site_goes_before_a_pass() {
    let found = switched_off(|f| f.number == 9 && f.is_inlined() && f.runs(Pass::Cse));
    assert_eq!(found, [Concession::Part(Exclusion::CallSite(9))]);
}

#[test]
fn a_function_that_any_pass_breaks_is_left_alone() {
    let found = switched_off(|f| f.number == 20 && Pass::ALL.iter().any(|&pass| f.runs(pass)));
    assert_eq!(found, [Concession::Part(Exclusion::Function("_f20".into()))]);
}

#[test]
fn a_pass_that_is_wrong_everywhere_is_switched_off_everywhere() {
    assert_eq!(switched_off(|f| f.runs(Pass::ConstantFolding)), [Concession::Pass(Pass::ConstantFolding)]);
}

#[test]
fn a_panic_is_searched_like_a_difference() {
    let found = concessions(|f| f.number == 5 && f.runs(Pass::Cse) && panic!("planted")).unwrap();
    assert_eq!(found.len(), 1);
    assert_eq!(
        (&found[0].0, &*found[0].1.description),
        (&pass_in(Pass::Cse, "_f5"), "a bug in the optimizer: planted")
    );
}

#[test]
fn a_fault_that_no_switch_removes_is_an_error() {
    assert!(concessions(|f| f.number == 2).unwrap_err().description.contains("instead of write 0x00000002"));
}

#[test]
fn a_fault_that_needs_two_functions_costs_one_whatever_the_threads() {
    let together = |f: &Switches| f.number == 4 && f.runs(Pass::Cse) && Switches { number: 19, ..*f }.runs(Pass::Dce);
    let found = with_threads(1, || switched_off(together));
    assert_eq!(found, [pass_in(Pass::Cse, "_f4")]);
    assert_eq!(with_threads(4, || switched_off(together)), found);
}

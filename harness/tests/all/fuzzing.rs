//! The fuzz targets as seeded tests, the trap programs, and proof that the oracle and the reducer work.

use std::path::{Path, PathBuf};
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use v32_emu::End;
use v32_emu::isa::HardwareError::{ArcCosine, Division, Logarithm};
use v32_emu::isa::{BinOp, Reg};
use v32_harness::fuzz::{
    Campaign, Case, Failure, Optimizer, Oracle, Target, Trap, Trial, case_bytes, formats, on_one_thread,
};
use v32_harness::play::Play;
use v32_harness::reduce::Reducer;
use v32_opt::asm::{self, Address, Instr, Item, Operand, Program};
use v32_opt::{Level, Options, Outcome};

use crate::common::{self, Folder};

/// The bodies reduce their own failures, so proptest does not shrink.
fn for_any_bytes(cases: u32, most: usize, body: impl FnMut(&[u8]) -> Result<(), String>) {
    let config = Config { cases, max_shrink_iters: 0, failure_persistence: None, ..Config::default() };
    let body = std::cell::RefCell::new(body);
    let result = TestRunner::new(Config { rng_seed: RngSeed::Fixed(32), ..config })
        .run(&vec(any::<u8>(), 0..most), |bytes| body.borrow_mut()(&bytes).map_err(TestCaseError::fail));
    if let Err(TestError::Fail(report, _) | TestError::Abort(report)) = result {
        panic!("{report}");
    }
}

fn optimizer_holds(target: Target) {
    let mut oracle = Oracle::default();
    for_any_bytes(150, 2000, |bytes| Case { target, bytes, size: Case::DEFAULT_SIZE }.run(&mut oracle));
}

#[test]
fn each_pass_alone_keeps_the_contract() {
    optimizer_holds(Target::Pass);
}

#[test]
fn each_level_keeps_the_contract() {
    optimizer_holds(Target::Level);
}

#[test]
fn any_mix_of_passes_keeps_the_contract() {
    optimizer_holds(Target::Mix);
}

#[test]
fn packed_programs_keep_the_contract() {
    optimizer_holds(Target::Packed);
}

fn never_panics(cases: u32, most: usize, body: fn(&[u8])) {
    for_any_bytes(cases, most, |bytes| {
        body(bytes);
        Ok(())
    });
}

#[test]
fn printed_programs_assemble_to_the_same_words() {
    never_panics(200, 2000, formats::assembler);
}

#[test]
fn printed_ir_parses_back() {
    never_panics(100, 2000, formats::intermediate);
}

#[test]
fn every_reader_survives_damaged_files() {
    never_panics(2000, 64, formats::parsers);
}

fn check_traps(folder: &str) -> usize {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus").join(folder);
    let files: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    let check = |oracle: &mut Oracle, path: &PathBuf| {
        let verdict = Trap::parse(&std::fs::read_to_string(path).unwrap()).and_then(|trap| trap.check(oracle));
        verdict.err().map(|cause| format!("{}: {cause}", path.file_name().unwrap().display()))
    };
    let mut oracle = Oracle::default();
    let failures: Vec<String> = on_one_thread(|| files.iter().filter_map(|path| check(&mut oracle, path)).collect());
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    files.len()
}

#[test]
fn hazards_are_right_at_every_level_and_with_each_pass_alone() {
    assert_eq!(check_traps("hazards"), 40);
}

#[test]
fn regressions_stay_fixed() {
    assert!(check_traps("regressions") > 0);
}

/// The optimizer's output at `-O0`, with each instruction passed through `damage`.
fn damaged(program: &Program, damage: fn(Instr) -> Instr) -> Outcome {
    let mut outcome = v32_opt::optimize(program, &Options::at(Level::O0));
    for line in &mut outcome.program.statements {
        if let Item::Instr(instr) = &mut line.item {
            *instr = damage(*instr);
        }
    }
    outcome
}

const DIVIDES_BY_SHIFTING: Optimizer = |program, _| {
    damaged(program, |instr| match instr {
        Instr::Binary(BinOp::Idiv, reg, Operand::Imm(divisor)) if divisor.is_power_of_two() => {
            Instr::Binary(BinOp::Shl, reg, Operand::Imm(divisor.ilog2().wrapping_neg()))
        }
        other => other,
    })
};

fn campaign(optimizer: Optimizer, cases: u64) -> Campaign {
    let (time, targets, size) = (Duration::MAX, vec![Target::Level], Case::DEFAULT_SIZE);
    Campaign { seed: 1, cases: 0..cases, time, targets, size, threads: 1, most_failures: 3, optimizer }
}

#[test]
fn generated_programs_end_and_keep_to_the_assumptions() {
    let mut oracle = Oracle::default();
    let (mut runs, mut halts) = (0, 0);
    for number in 0..1000 {
        let trial = Case { target: Target::Level, bytes: &case_bytes(2, number, 40), size: 40 }.trial();
        for record in oracle.record(&trial, 1_000_000) {
            match record.end {
                Some(End::Halt) => halts += 1,
                Some(End::Fault(Division | ArcCosine | Logarithm)) => {}
                other => panic!("case {number} ended with {other:?}:\n{}", trial.program),
            }
            runs += 1;
        }
        let text = trial.program.to_string();
        assert!(Reducer::new(&mut oracle, trial, Failure::Panic(String::new())).is_well_behaved(), "{text}");
    }
    assert!(halts * 10 > runs * 8, "only {halts} of {runs} runs halt");
}

#[test]
fn a_wrong_rewrite_is_found_and_arrives_as_a_short_regression_file() {
    let findings = campaign(DIVIDES_BY_SHIFTING, 2000).run();
    assert_eq!(findings.failures.len(), 3);
    for (_, text) in findings.failures {
        assert!(text.lines().count() <= 30 && text.contains("idiv"), "{text}");
        let trap = Trap::parse(&text).unwrap();
        assert!(trap.check(&mut Oracle::new(DIVIDES_BY_SHIFTING)).is_err(), "{text}");
        assert_eq!(trap.check(&mut Oracle::default()), Ok(()));
    }
}

fn verdict(source: &str, optimizer: Optimizer) -> Option<Failure> {
    Oracle::new(optimizer).judge(&Trial::of_short_program(asm::parse(source).unwrap(), Options::default(), false)).err()
}

#[test]
fn the_oracle_sees_a_lost_store_a_hang_and_a_panic() {
    let drops_stores: Optimizer = |program, _| {
        damaged(program, |instr| match instr {
            Instr::Store(Address::Absolute(_), reg) => Instr::Mov(reg, Operand::Reg(reg)),
            other => other,
        })
    };
    let lost = |address| Some(Failure::Memory { play: 0, address, expected: 5, found: 0 });
    assert_eq!(verdict("mov R0, 5\nmov [7], R0\nhlt", drops_stores), lost(7));
    assert_eq!(verdict("mov R0, 5\nmov [0x100001], R0\nhlt", drops_stores), lost(0x10_0001));
    assert_eq!(verdict("_a:\nmov R0, _a\nmov [7], R0\nmov [8], SP\nhlt", drops_stores), None);

    let hangs: Optimizer = |program, _| damaged(program, |_| Instr::Jmp(Operand::Imm(0x2000_0000)));
    assert!(matches!(verdict("hlt", hangs), Some(Failure::Event { found: None, .. })));
    assert!(
        matches!(verdict("hlt", |_, _| panic!("broken")), Some(Failure::Panic(text)) if text.starts_with("broken"))
    );
}

#[test]
fn a_game_and_its_play_shrink_to_a_few_lines() {
    // Wrong only while a direction is held, since `axis` then returns -1.
    let optimizer: Optimizer = |program, _| {
        damaged(program, |instr| match instr {
            Instr::Mov(Reg::R0, Operand::Imm(u32::MAX)) => Instr::Mov(Reg::R0, Operand::Imm(0)),
            other => other,
        })
    };
    let program = asm::parse(&common::corpus("wireframe")).unwrap();
    let trial =
        Trial { plays: vec![Play::random(1, 120)], ..Trial::of_short_program(program, Options::at(Level::O3), false) };
    let mut oracle = Oracle::new(optimizer);
    let failure = oracle.judge(&trial).unwrap_err();
    let (reduced, failure) = Reducer::new(&mut oracle, trial, failure).reduce();
    assert!(reduced.program.statements.len() <= 40, "{}", reduced.program);
    assert!(reduced.plays[0].frames() < 120 && reduced.plays[0].steps.len() <= 3);
    assert_eq!(oracle.judge(&reduced).err(), Some(failure));
}

#[test]
fn reduce_writes_nothing_without_a_difference_and_never_over_its_input() {
    let folder = Folder::with(&[("game.asm", common::corpus("snake").as_bytes())]);
    let before = folder.contents();
    let ran = folder.run("reduce game.asm --frames 20");
    assert_eq!((ran.code, ran.stdout.as_str()), (1, "Nothing to reduce: the same for 20 frames.\n"));
    assert_eq!(folder.run("reduce game.asm -o game.asm").code, 2);
    assert_eq!(folder.run("reduce game.asm -o small.vbin").code, 2);
    assert_eq!(folder.contents(), before);
}

#[test]
fn the_commands_that_reduce_prints_show_the_difference() {
    let shows_address = "_draw:\n  mov R0, _colors\n  out GPU_MultiplyColor, R0";
    let folder = Folder::with(&[("game.asm", common::corpus("snake").replace("_draw:", shows_address).as_bytes())]);
    let printed = folder.ok("reduce game.asm --frames 20");
    assert!(printed.contains("depends on stale stack words or its own addresses"), "{printed}");
    assert!(folder.text("gameReduced.asm").lines().count() <= 20);

    let [optimize, diff] = printed.lines().filter_map(|line| line.strip_prefix("  ")).collect::<Vec<_>>()[..] else {
        panic!("{printed}")
    };
    folder.ok(optimize);
    assert_eq!(folder.run(diff.trim_start_matches("v32opt-safe ")).code, 1);
}

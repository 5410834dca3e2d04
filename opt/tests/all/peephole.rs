//! Each peephole alone on the cases in `peephole/`, and all of them together on random code.
//!
//! A case starts at a line `;; what it shows`. Its result follows `;; =>`; without that, it is a near miss and must
//! stay as it is. It runs between a head that fills R0 to R3 and a tail that reads them.

use proptest::prelude::*;
use v32_opt::asm::{self, Program};
use v32_opt::{Exclusion, Level, Options, Pass, optimize};

use crate::play::play;

fn program(body: &str) -> Program {
    let each = |line: fn(u32) -> String| (0..4).map(line).collect::<String>();
    let head = each(|reg| format!("in R{reg}, RNG_CurrentValue\n"));
    let tail = each(|reg| format!("out GPU_ClearColor, R{reg}\n"));
    asm::parse(&format!("{head}{}\ncall _tail\n_tail:\n{tail}hlt\n", body.trim())).unwrap()
}

fn lines(program: &Program) -> Vec<String> {
    program.to_string().lines().filter(|line| !line.is_empty()).map(String::from).collect()
}

#[test]
fn each_pass_fires_on_its_cases_and_not_on_its_near_misses() {
    for pass in Pass::ALL.iter().copied().filter(|pass| pass.is_peephole()) {
        let name = pass.name().trim_start_matches("peephole-");
        let text =
            std::fs::read_to_string(format!("{}/tests/peephole/{name}.asm", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let options = Options { passes: [pass].into_iter().collect(), ..Options::default() };
        let mut kinds = [0, 0];
        for case in text.replace("\r\n", "\n").split("\n\n;; ") {
            let (title, case) = case.split_once('\n').unwrap();
            let (before, after) = case.split_once(";; =>").unwrap_or((case, case));
            let (input, output) = (program(before), optimize(&program(before), &options));
            assert_eq!(output.notice, None, "{name}: {title}");
            assert_eq!(lines(&output.program), lines(&program(after)), "{name}: {title}");
            assert_eq!(play(&output.program).0, play(&input).0, "{name}: {title}");
            assert_eq!(output.rounds[0].get(pass) > 0, before != after, "{name}: {title}");
            kinds[usize::from(before == after)] += 1;
        }
        assert!(!kinds.contains(&0), "{name} needs a case that fires and a near miss");
    }
}

#[test]
fn the_gate_limits_and_marks_rewrites() {
    let input = program("iadd R1, 0\ncall _f\nhlt\n_f:\niadd R2, 0\nret");
    let with = |change: &dyn Fn(&mut Options)| {
        let mut options = Options { passes: [Pass::PeepholeAlgebra].into_iter().collect(), ..Options::default() };
        change(&mut options);
        lines(&optimize(&input, &options).program).into_iter().filter(|line| line.contains("iadd")).collect::<Vec<_>>()
    };
    assert_eq!(with(&|options| options.trigger_max = Some(1)), ["  iadd R2, 0"]);
    assert_eq!(with(&|options| options.exclusions.push(Exclusion::Function("start".into()))), ["  iadd R1, 0"]);
    assert_eq!(
        with(&|options| options.exclusions.push(Exclusion::PassIn(Pass::PeepholeAlgebra, "_f".into()))),
        ["  iadd R2, 0"]
    );
    assert_eq!(with(&|options| options.mark_changes = true)[0], "; [DEBUG peephole-algebra] removed: iadd R1, 0");
}

/// Lines over few registers, constants and words, so that they often meet. `#` is the number of a later label.
const TEMPLATES: &[&str] = &[
    "mov $a, $b",
    "mov $a, $b",
    "mov $a, $k",
    "mov $a, $k",
    "lea $a, [$b+$k]",
    "iadd $a, $k",
    "isub $a, $k",
    "iadd $a, $b",
    "isub $a, $b",
    "imul $a, $k",
    "shl $a, $k",
    "and $a, $k",
    "xor $a, $b",
    "ieq $a, $k",
    "ine $a, $k",
    "ilt $a, $b",
    "idiv $a, 2",
    "not $a",
    "bnot $a",
    "cib $a",
    "isgn $a",
    "mov $a, [$k]",
    "mov [$k], $a",
    "mov $a, [BP-$k]",
    "mov [BP-$k], $a",
    "mov $a, [SP+$k]",
    "mov [SP+$k], $a",
    "lea $a, [BP-$k]\nmov $b, [$a]\nmov $a, 0",
    "and $a, 3\nmov [$a+$k], $b",
    "and $a, 3\nmov $b, [$a+$k]",
    "push $a\npop $b",
    "push $a\nmov $a, $b\npop $b",
    "isub SP, 1\nmov [SP], $a\niadd SP, 1",
    "jt $a, _l#",
    "jf $a, _l#",
    "jmp _l#",
    "out GPU_ClearColor, $a",
    "in $a, RNG_CurrentValue",
    "call _leaf",
    "mov R11, 2\nmov R12, $a\nmov R13, $k\nsets",
];

fn random_code(lines: usize) -> impl Strategy<Value = String> {
    let line = (prop::sample::select(TEMPLATES), 0..5, 0..5, 0..4u32, 1..4usize);
    prop::collection::vec(line, 1..lines).prop_map(|lines| {
        let count = lines.len();
        let text = lines.into_iter().enumerate().map(|(index, (template, a, b, k, ahead))| {
            let k = k + u32::from(template.contains("BP"));
            let fills = [
                ("$a", format!("R{a}")),
                ("$b", format!("R{b}")),
                ("$k", k.to_string()),
                ("#", (index + ahead).min(count).to_string()),
            ];
            format!(
                "_l{index}:\n{}\n",
                fills.iter().fold(template.to_owned(), |line, (hole, fill)| line.replace(hole, fill))
            )
        });
        text.collect::<String>() + &format!("_l{count}:\n")
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn random_code_does_the_same_and_is_no_slower(main in random_code(30), leaf in random_code(8)) {
        let enter = "push BP\nmov BP, SP\npush R0\npush R1\npush R2\npush R3\npush R0\n";
        let leaf = leaf.replace("call _leaf", "").replace("_l", "_m");
        let words = (0..4).map(|word| format!("mov R4, [{word}]\nout GPU_ClearColor, R4\n")).collect::<String>();
        let input = program(&format!("mov R4, 0\n{enter}{main}jmp _end\n_leaf:\n{enter}{leaf}mov SP, BP\npop BP\nret\n_end:\n{words}"));
        let output = optimize(&input, &Options::at(Level::O1));
        let (before, after) = (play(&input), play(&output.program));
        prop_assert_eq!(output.notice, None);
        prop_assert_eq!(after.0, before.0, "{}\n{}", input, output.program);
        prop_assert!(after.1 <= before.1);
    }
}

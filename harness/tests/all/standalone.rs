//! The `v32opt` binary, as build scripts call it.

use std::fs;
use std::path::Path;
use std::process::Command;

use clap::Parser;
use tempfile::TempDir;
use v32_harness::flags::{self, OptimizerFlags};
use v32_opt::{Exclusion, Level, Options, Pass, Profile, Repair, asm};

const GAME: &str = include_str!("../../../corpus/hazards/recursion_locals.asm");

struct Project(TempDir);

impl Project {
    fn new() -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        project.write("game.asm", GAME);
        project
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.0.path().join(name)).ok()
    }

    /// The exit code, standard output and standard error.
    fn run(&self, line: &str) -> (i32, String, String) {
        let output =
            Command::new(env!("CARGO_BIN_EXE_v32opt")).args(line.split(' ')).current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }
}

fn expected(options: &Options) -> Option<String> {
    Some(v32_opt::optimize(&asm::parse(GAME).unwrap(), options).program.print())
}

#[test]
fn the_lines_of_existing_scripts_work() {
    let loads = "-fpeephole-forwarding -fpeephole-dead-stores -fpeephole-loads";
    for (line, output, level) in [
        ("game.asm out.asm -v -O3", "out.asm", Level::O3),
        ("game.asm -o out.asm -O1", "out.asm", Level::O1),
        ("-O3 -o out.asm game.asm -L lua", "out.asm", Level::O3),
        (&format!("game.asm -o out.asm -O3 -t -v {loads}"), "out.asm", Level::O3),
        (
            "-O1 -Os -g --abi stock -floop-unroll-max-trips=4 -fmax_passes=-1 --trigger-max=-1 -- game.asm",
            "gameOpt.asm",
            Level::Os,
        ),
        ("game.asm -g0 -finline-max=-1", "gameOpt.asm", Level::O0),
    ] {
        let project = Project::new();
        assert_eq!(project.run(line).0, 0, "{line}");
        assert_eq!(project.read(output), expected(&Options::at(level)), "{line}");
    }
}

#[test]
fn it_is_silent_unless_asked() {
    let project = Project::new();
    assert_eq!(project.run("game.asm -O3"), (0, String::new(), String::new()));
    project.write("small.asm", "iadd R0, 0\nisub R0, 0\nhlt");
    assert_eq!(project.run("small.asm -fopt_algebraic -t").1, "peephole-algebra:2\ntotal:2\n");
    let account = project.run("small.asm -fpeephole-algebra -v").1;
    let words: Vec<_> = account.lines().nth(1).unwrap().split_whitespace().collect();
    assert_eq!(words, ["peephole-algebra", "2", "0", "2"]);
    assert_eq!(project.run("game.asm -fprofile-hot=3").2.lines().count(), 1);
    assert!(project.run("game.asm -finline-exclude=paths").2.contains("did you mean `__function_paths`"));
    assert!(project.run("game.asm -O2 --print-after=cse").1.contains("__function_paths"));
    let table = project.run("--list-passes").1;
    assert!(Pass::ALL.iter().all(|pass| table.contains(pass.name()) && table.contains(pass.description())));
}

#[test]
fn an_error_exits_with_one_and_writes_nothing() {
    let project = Project::new();
    project.write("bad.asm", "hlt\nmov R0, [R1+R2]\n");
    project.write("out.asm", "precious");
    project.write("old.profile", &Profile::default().to_text(&[0]));
    for (line, message) in [
        ("bad.asm out.asm", "bad.asm:2:9"),
        ("none.asm out.asm", "none.asm: cannot read"),
        ("game.asm out.asm -fno-inlin", "did you mean -fno-inline?"),
        ("game.asm out.asm --verbos", "--verbose"),
        ("game.asm out.asm -O4", "the levels are"),
        ("game.asm out.asm -finline-max", "-finline-max=N"),
        ("game.asm out.asm --profile old.profile", "stale"),
        ("game.asm out.asm --dot g.dot --dot-function _none", "no function `_none`"),
        ("game.asm out.asm --dot out.asm", "same file"),
        ("game.asm out.asm --dot game.asm", "never overwritten"),
        ("game.asm ./game.asm -O3", "never overwritten"),
    ] {
        let (code, _, error) = project.run(line);
        assert!(code == 1 && error.contains(message), "{line}: {code} {error}");
        assert_eq!([project.read("out.asm").unwrap(), project.read("game.asm").unwrap()], ["precious", GAME], "{line}");
    }
}

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    optimizer: OptimizerFlags,
}

#[test]
fn options_survive_the_command_line() {
    let mut options = Options {
        exclusions: vec![
            Exclusion::Function("_a".into()),
            Exclusion::Function("_b".into()),
            Exclusion::PassIn(Pass::Cse, "_c".into()),
            Exclusion::PassIn(Pass::Inline, "_d".into()),
            Exclusion::CallSite(7),
        ],
        repairs: vec![Repair { function: "_e".into(), offset: -2, value: u32::MAX }],
        fixed_rom: true,
        inline_max: Some(3),
        trigger_max: Some(0),
        max_rounds: Some(2),
        mark_changes: true,
        strip_source_markers: true,
        ..Options::at(Level::O2)
    };
    options.passes.set(Pass::Dce, false);
    options.passes.set(Pass::Inline, true);
    let parsed = Flags::parse_from(["v32opt".into()].into_iter().chain(flags::arguments(&options)));
    assert_eq!(format!("{:?}", parsed.optimizer.options(Level::O0)), format!("{options:?}"));
}

#[test]
#[cfg(unix)]
fn paths_stay_text_in_a_command_line() {
    let line = flags::command_line(Path::new("my game $(x).asm"), Path::new("-o.asm"), &Options::at(Level::O3), None);
    assert_eq!(line, "v32opt 'my game $(x).asm' -o ./-o.asm -O3");
}

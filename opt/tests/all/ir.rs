//! The IR's text form and verifier, and that threads do not change the output.

use v32_opt::asm::{self, Program};
use v32_opt::{Level, Options, Pass, ir, optimize};

fn corpus(name: &str) -> Program {
    asm::parse_file(format!("{}/../corpus/{name}/{name}.asm", env!("CARGO_MANIFEST_DIR")).as_ref()).unwrap()
}

#[test]
fn dumps_parse_back_to_the_same_text() {
    for pass in [Pass::PromoteRegs, Pass::Inline, Pass::Sink] {
        let options = Options { print_after: Some(pass), ..Options::at(Level::O3) };
        let dump = optimize(&corpus("raycaster"), &options).dump.unwrap();
        assert!(dump.starts_with("function "));
        for text in dump.split("\n\n") {
            assert_eq!(ir::parse(text).unwrap().to_string().trim(), text.trim());
        }
    }
}

#[test]
fn the_verifier_names_what_is_broken() {
    let valid = "function f ( R1 ) -> ( R0 ) *1
        b0 ( v0 )
          branch v0 -> b1 ( ) *1 -> b2 ( v0 ) *1
        b1 ( )
          v1 = iadd v0 1
          jump -> b2 ( v1 ) *1
        b2 ( v2 )
          return v2";
    ir::parse(valid).unwrap();
    for (right, wrong, message) in [
        ("return v2", "return v1", "cannot use"),
        ("return v2", "return", "exit of b2 is malformed"),
        ("b2 ( v1 )", "b2 ( )", "wrong arguments"),
        ("iadd v0 1", "iadd v0", "malformed"),
        ("iadd v0 1", "result R0 v0", "does not follow its call"),
        ("iadd v0 1", "out 514 v0", "cannot use"),
        ("-> b1 ( )", "-> b2 ( 0 )", "no earlier block leads to b1"),
        ("( v1 ) *1", "( v1 ) *-1", "weighs"),
        ("( R1 )", "( )", "does not match the parameters"),
        ("iadd", "plus", "line 5"),
    ] {
        let error = ir::parse(&valid.replace(right, wrong)).unwrap_err();
        assert!(error.contains(message), "{wrong}: {error}");
    }
}

#[test]
fn the_output_is_the_same_on_any_number_of_threads() {
    let input = corpus("raycaster");
    for level in [Level::O3, Level::Os] {
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| optimize(&input, &Options::at(level)).program.print())
        };
        assert_eq!(on(1), on(4));
    }
}

//! The pages that are generated from the code.

use std::path::Path;

use v32_harness::flags::level_flag;
use v32_opt::Pass;

#[test]
fn the_pass_page_lists_the_pass_table() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/passes.md");
    let page = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (written, _) = page.split_once(" -->\n").expect("a comment marks where the generated part starts");

    let mut expected = format!("{written} -->\n\n| Pass | Levels | What it does |\n|---|---|---|\n");
    for pass in Pass::ALL {
        let levels: Vec<String> = pass.levels().iter().map(|&level| level_flag(level)).collect();
        let description = pass.description().replace('|', "\\|");
        expected += &format!("| `{}` | {} | {description} |\n", pass.name(), levels.join(" "));
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, expected).unwrap();
    } else {
        assert!(page == expected, "docs/passes.md is stale: run `UPDATE_DOCS=1 cargo test -p v32opt-safe pass_page`");
    }
}

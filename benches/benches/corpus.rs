//! Fails if a program of the corpus takes more cycles or more words than `baseline.txt` says.
//!
//! The counts are exact, so there is no tolerance and any build profile gives the same answer.
//!
//! ```sh
//! cargo bench -p v32-benches --bench corpus               # check
//! cargo bench -p v32-benches --bench corpus -- --update   # accept the present counts
//! ```

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use v32_harness::game::Game;
use v32_harness::play::Playbook;
use v32_harness::progress::Progress;
use v32_harness::report::{Bench, Configuration};
use v32_harness::safe::PlaySettings;
use v32_harness::source::Source;

const HEADER: &str = "v32opt baseline 1: program, build, cycles, words";
const SEED: u64 = 1;
const FRAMES: u32 = 600;

/// Cycles and words, by program and build.
type Counts = BTreeMap<(String, String), [u64; 2]>;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (path, counts) = (here.join("baseline.txt"), measure(&here.join("../corpus"))?);
    if std::env::args().any(|argument| argument == "--update") {
        v32_harness::output::write(&path, print(&counts))?;
        return Ok(ExitCode::SUCCESS);
    }

    let baseline = parse(&fs::read_to_string(&path)?).ok_or("baseline.txt is damaged; rewrite it with --update")?;
    if !baseline.keys().eq(counts.keys()) {
        return Err("baseline.txt lists other programs or builds; rewrite it with --update".into());
    }
    let (mut worse, mut better) = (0, 0);
    for (((program, build), now), then) in counts.iter().zip(baseline.values()) {
        for ((now, then), unit) in now.iter().zip(then).zip(["cycles", "words"]) {
            if now > then {
                println!("{program} {build}: {now} {unit}, up from {then}");
            }
            worse += u32::from(now > then);
            better += u32::from(now < then);
        }
    }
    println!("Of {} counts, {worse} are worse than the baseline and {better} are better.", 2 * counts.len());
    Ok(if worse == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Of each `NAME/NAME.asm` in the folder.
fn measure(corpus: &Path) -> Result<Counts, Box<dyn Error>> {
    let mut counts = Counts::new();
    for entry in fs::read_dir(corpus)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let path = corpus.join(&name).join(format!("{name}.asm"));
        if !path.is_file() {
            continue;
        }
        let source = Source::load(&path)?;
        let (game, book) = (Game::of_words(source.words.clone()), Playbook::random(SEED, FRAMES));
        let bench = Bench { source: &source, game: &game, book: &book, progress: &Progress::new(false) };
        let training = PlaySettings { seed: SEED, frames: FRAMES, given: None, budget: Some(0) };
        for row in bench.search(training, |searched| bench.measure(&Configuration::TIERS, Some(searched))).rows {
            let (build, cause) = (row.configuration.to_string(), row.verdict.cause().unwrap_or_default());
            let figures = row.verdict.figures().ok_or_else(|| format!("{name} {build} is wrong: {cause}"))?;
            counts.insert((name.clone(), build), [figures.cycles, figures.words]);
        }
    }
    Ok(counts)
}

fn print(counts: &Counts) -> String {
    let rows =
        counts.iter().map(|((name, build), [cycles, words])| format!("{name:12} {build:8} {cycles:10} {words:6}\n"));
    format!("{HEADER}\n{}", rows.collect::<String>())
}

fn parse(text: &str) -> Option<Counts> {
    let row = |line: &str| {
        let [name, build, cycles, words] = line.split_whitespace().collect::<Vec<_>>().try_into().ok()?;
        Some(((name.to_owned(), build.to_owned()), [cycles.parse().ok()?, words.parse().ok()?]))
    };
    text.strip_prefix(HEADER)?.trim().lines().map(row).collect()
}

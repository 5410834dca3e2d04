//! Plants one wrong rewrite at a time in optimized games, and counts how many the checks of a default build catch.
//!
//! ```text
//! cargo run --release -p v32-benches --bin mutants -- GAME.asm...
//! ```
//!
//! The games take turns, and so do the kinds of mutant. A default build would also run the callers of the function
//! that holds a mutant, which this does not, so the rate is a lower bound.

mod mutant;

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Parser;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use v32_emu::media::Cartridge;
use v32_emu::{Console, Engine, Machine, MachineSnapshot, Snapshot};
use v32_harness::assets::AssetSource;
use v32_harness::cli::style;
use v32_harness::coverage::Code;
use v32_harness::game::{self, Game};
use v32_harness::play::Playbook;
use v32_harness::pool::Pool;
use v32_harness::progress::Progress;
use v32_harness::safe::{self, Job, PlaySettings};
use v32_harness::shadow::Listing;
use v32_harness::source::Source;
use v32_harness::{Error, Result, check, replay};
use v32_opt::asm::{self, Instr, Program};
use v32_opt::machine::Liveness;
use v32_opt::{Level, Options};

use mutant::{Kind, Mutant};

/// The lines that are shown on each side of a survivor.
const CONTEXT: usize = 6;

#[derive(Parser)]
struct Args {
    /// The games, as assembly
    #[arg(required = true)]
    games: Vec<PathBuf>,

    /// How many mutants to plant in all
    #[arg(long, default_value_t = 500)]
    count: usize,

    /// Chooses the mutants
    #[arg(long, default_value_t = 1)]
    seed: u64,

    /// Millions of cycles to explore each game for [default: as a build does]
    #[arg(long)]
    explore: Option<u64>,

    /// Shows the code around each survivor
    #[arg(long)]
    show: bool,
}

struct Verdict {
    kind: Kind,
    is_played: bool,
    by_replay: bool,
    by_check: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let mut verdicts = Vec::new();
    for (index, path) in args.games.iter().enumerate() {
        let numbers = (index..args.count).step_by(args.games.len());
        let kinds = numbers.map(|number| Kind::ALL[(number / args.games.len() + index) % Kind::ALL.len()]);
        verdicts.extend(mutate(path, kinds.collect(), &args)?);
    }

    let row = |name: String, wanted: &dyn Fn(&Verdict) -> bool| {
        let all: Vec<&Verdict> = verdicts.iter().filter(|verdict| wanted(verdict)).collect();
        let share = |caught: fn(&Verdict) -> bool| {
            let count = all.iter().filter(|verdict| caught(verdict)).count();
            format!("{count} ({:.1}%)", 100.0 * count as f64 / all.len().max(1) as f64)
        };
        let both = share(|verdict| verdict.by_replay || verdict.by_check);
        [name, all.len().to_string(), share(|verdict| verdict.by_replay), share(|verdict| verdict.by_check), both]
    };
    let mut rows = vec![["", "mutants", "replay alone", "check alone", "default"].map(String::from)];
    rows.extend(Kind::ALL.map(|kind| row(kind.to_string(), &|verdict| verdict.kind == kind)));
    rows.push(row("in played code".into(), &|verdict| verdict.is_played));
    rows.push(row("in unplayed code".into(), &|verdict| !verdict.is_played));
    rows.push(row("all".into(), &|_| true));
    print!("\n{}", style::table(rows));
    Ok(())
}

/// Builds one game and judges a mutant of each of `kinds`. Survivors are printed.
fn mutate(path: &Path, kinds: Vec<Kind>, args: &Args) -> Result<Vec<Verdict>> {
    let source = Source::load(path)?;
    let assets = AssetSource::find(&source, None)?.assets()?;
    let game = Game::new(Cartridge::new(source.words.clone(), assets), Engine::default());
    let (program, progress) = (source.program(), Progress::new(true));
    let code = Code::new(program);
    let settings =
        PlaySettings { seed: 1, frames: 1800, given: None, budget: args.explore.map(|millions| millions * 1_000_000) };
    let book = safe::gather_plays(&game, &code, settings, None, &progress);
    let job = Job { program, code: &code, game: &game, book: &book, progress: &progress };
    let build =
        job.build(Options::at(Level::O3), v32_opt::optimize).map_err(|fault| Error::at(path, fault.description))?;
    progress.clear();

    let (outcome, options, evidence) = (&build.solution.outcome, &build.solution.options, &build.solution.evidence);
    let listing = Listing::new(program, options.fixed_rom);
    let (liveness, offsets) = (Liveness::new(&outcome.program, &[]), outcome.program.offsets());
    let played = played_words(&game, &evidence.words, &book);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(args.seed);
    let mutants: Vec<Mutant> =
        kinds.into_iter().filter_map(|kind| Mutant::choose(outcome, &liveness, kind, &mut random)).collect();

    let check = |mutant: &Mutant| {
        let outcome = mutant.apply(outcome);
        let words = asm::assemble(&outcome.program);
        (check::check(&listing, &outcome, &words, options, &evidence.checked).is_err(), words)
    };
    let judge = |mutant: &Mutant| {
        let (by_check, words) = check(mutant);
        let is_played = played[offsets[mutant.statement] as usize];
        let by_replay = is_played && replay::compare(&game, &words, &book).is_err();
        let survivor = (!by_check && !by_replay).then(|| {
            let is_run = is_played || check(&Mutant { instead: vec![Instr::Hlt], ..mutant.clone() }).0;
            let fate = if is_run { "it runs, and nothing differs" } else { "nothing runs it" };
            format!(
                "  {}: {fate}\n{}",
                mutant.kind,
                excerpt(&outcome.program, mutant, if args.show { CONTEXT } else { 0 })
            )
        });
        (Verdict { kind: mutant.kind, is_played, by_replay, by_check }, survivor)
    };
    let (verdicts, survivors): (Vec<Verdict>, Vec<Option<String>>) = mutants.par_iter().map(judge).unzip();
    let survivors: Vec<String> = survivors.into_iter().flatten().collect();
    let (by_play, in_all) = (build.coverage.percent(), build.checked.percent());
    println!("{}: play reaches {by_play:.1}%, and with the check {in_all:.1}%", path.display());
    print!("  {} of {} survive\n{}", survivors.len(), verdicts.len(), survivors.concat());
    Ok(verdicts)
}

/// For each word of the candidate, whether a replay of `book` runs an instruction there.
fn played_words(game: &Game, words: &Arc<[u32]>, book: &Playbook) -> Vec<bool> {
    let pairs = Pool::new(|| {
        let mut candidate = Machine::new(words, None, game.engine);
        candidate.set_counting(true);
        (game.console(), candidate)
    });
    let Ok(_) = book.walk(&pairs, |(console, candidate): &mut (Console, Machine), visit| {
        let earlier: Option<&(Snapshot, MachineSnapshot)> = visit.earlier;
        game.begin(console, visit.play, earlier.map(|saved| &saved.0));
        candidate.restore(earlier.map_or(&console.machine.snapshot(), |saved| &saved.1));
        for pads in visit.play.inputs() {
            let mut events = Vec::new();
            game::run_frame(console, pads, &mut events);
            candidate.replay(&events, u64::MAX);
        }
        Ok::<_, Infallible>(((console.snapshot(), candidate.snapshot()), ()))
    });
    let mut played = vec![false; words.len()];
    for (_, mut candidate) in pairs.into_items() {
        candidate.drain_counts(|offset, _| played[offset as usize] = true);
    }
    played
}

/// The mutant as a difference, with `context` lines on each side.
fn excerpt(program: &Program, mutant: &Mutant, context: usize) -> String {
    let print = |mark: char, statements: Vec<asm::Statement>| -> String {
        let text = Program { statements, labels: program.labels.clone(), ..Program::default() }.print();
        text.lines().map(|line| format!("    {mark} {line}\n")).collect()
    };
    let (all, at) = (&program.statements, mutant.statement);
    let instead = mutant.instead.iter().map(|&instr| asm::Statement::new(asm::Item::Instr(instr), all[at].origin));
    [
        format!("      from line {}\n", all[at].origin.line),
        print(' ', all[at.saturating_sub(context)..at].to_vec()),
        print('-', all[at..=at].to_vec()),
        print('+', instead.collect()),
        print(' ', all[at + 1..all.len().min(at + 1 + context)].to_vec()),
    ]
    .concat()
}

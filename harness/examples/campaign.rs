//! A seeded fuzzing campaign on the optimizer, which needs no nightly toolchain. See `docs/fuzzing.md`.

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use v32_harness::fuzz::{Campaign, Case, Target};
use v32_harness::{Error, flags, output};

/// Puts generated programs through the optimizer, and reduces each one that it gets wrong
#[derive(Parser)]
struct Args {
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Stops after this many seconds [default: 60, or no limit with --count]
    #[arg(long)]
    seconds: Option<u64>,
    /// Stops after this many programs
    #[arg(long)]
    count: Option<u64>,
    /// The number of the first program
    #[arg(long, default_value_t = 0)]
    first: u64,
    /// Which options the programs get, in turn
    #[arg(long, value_delimiter = ',', default_value = "level,mix,level,pass,level,mix,packed")]
    targets: Vec<Target>,
    /// The most statements in a program
    #[arg(long, default_value_t = Case::DEFAULT_SIZE, value_parser = clap::value_parser!(u32).range(1..=200))]
    size: u32,
    /// [default: one for each core]
    #[arg(long)]
    threads: Option<NonZero<usize>>,
    /// Stops after this many failures
    #[arg(long, default_value = "5")]
    failures: NonZero<usize>,
    /// The folder for reduced failures
    #[arg(long, default_value = "fuzz/artifacts/campaign")]
    out: PathBuf,
    /// Prints the first program and its flags, and runs nothing
    #[arg(long)]
    show: bool,
}

fn main() -> Result<ExitCode, Error> {
    let args = Args::parse();
    let campaign = Campaign {
        seed: args.seed,
        cases: args.first..args.first.saturating_add(args.count.unwrap_or(u64::MAX)),
        time: Duration::from_secs(args.seconds.unwrap_or(if args.count.is_some() { u64::MAX } else { 60 })),
        targets: args.targets,
        size: args.size,
        threads: args.threads.map_or_else(rayon::current_num_threads, NonZero::get),
        most_failures: args.failures.get(),
        optimizer: v32_opt::optimize,
    };
    if args.show {
        let trial = campaign.with_case(args.first, |case| case.trial());
        output::print(format!("; flags: {}\n{}", flags::arguments(&trial.options).join(" "), trial.program))?;
        return Ok(ExitCode::SUCCESS);
    }
    let started = Instant::now();
    let findings = campaign.run();
    output::print(format!("{findings}\nSeed {}, {:.0} s\n", args.seed, started.elapsed().as_secs_f64()))?;
    for (number, report) in &findings.failures {
        let path = args.out.join(format!("seed{}_case{number}.asm", args.seed));
        std::fs::create_dir_all(&args.out).map_err(|error| Error::at(&args.out, error))?;
        output::write(&path, report)?;
        output::print(format!("{}: {}\n", path.display(), report.lines().next().unwrap_or_default()))?;
    }
    Ok(if findings.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

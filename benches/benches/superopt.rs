//! Times the superoptimizer against its targets, and fails if it misses one.
//!
//! ```sh
//! cargo bench -p v32-benches --bench superopt
//! ```

use std::error::Error;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use v32_emu::isa::RegSet;
use v32_opt::superopt::{Budget, Enumeration, Space, parse_register, search};

const CLASSICS: &str = include_str!("../../opt/tests/vectors/classics.txt");
const CLASSIC_LIMIT: Duration = Duration::from_secs(10);
const ENUMERATION_LIMIT: Duration = Duration::from_secs(60);

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut misses = 0;
    for line in CLASSICS.lines().skip(1) {
        let fields: Vec<&str> = line.split('|').map(str::trim).collect();
        let dead = fields[1].split(',').map(parse_register).collect::<Result<RegSet, _>>()?;
        let start = Instant::now();
        let found = search(&fields[2].parse()?, dead, Budget::default()).best.ok_or(fields[0])?.replacement;
        let time = start.elapsed();
        misses += usize::from(found.cost().cycles != fields[3].parse()? || time > CLASSIC_LIMIT);
        println!("{:<24} {:>7.3} s  {found}", fields[0], time.as_secs_f64());
    }

    let start = Instant::now();
    let enumeration = Enumeration::new(Space { max_target: 2, registers: 3, dead: RegSet::EMPTY });
    let (found, time) = (enumeration.run(0..enumeration.units()), start.elapsed());
    misses += usize::from(time > ENUMERATION_LIMIT);
    let rate = found.pairs as f64 / time.as_secs_f64();
    println!("enumeration: {} rules in {time:.1?}, {rate:.0} candidates a second", found.rewrites.len());

    println!("{misses} targets missed");
    Ok(if misses == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

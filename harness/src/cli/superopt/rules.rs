//! `superopt verify` and `superopt export`, on a JSONL file, a `.rules` table or the optimizer's own table.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;
use v32_opt::prove::{Claim, Conflicts, Terms, Verdict, rule_claim};
use v32_opt::rules::{self, Rule};
use v32_opt::superopt::{Rewrite, generalise};

use super::deliver;
use crate::cli::style::{self, count};
use crate::{Error, Result, input, output};

const MAX_BYTES: u64 = 1 << 30;

#[derive(clap::Args)]
pub struct VerifyArgs {
    /// A JSONL rule file, or a table named *.rules [default: the optimizer's table]
    file: Option<PathBuf>,

    /// The most conflicts that the solver may meet for one rule
    #[arg(long, value_name = "N", default_value_t = Conflicts::AMPLE.0)]
    budget: u64,

    /// Prints one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The optimizer's rule table; JSONL rules are generalised and proved
    Table,
    /// One query for each rule, to which a solver must answer `unsat`
    Smtlib,
}

#[derive(clap::Args)]
pub struct ExportArgs {
    /// A JSONL rule file, or a table named *.rules [default: the optimizer's table]
    file: Option<PathBuf>,

    /// What to write
    #[arg(long, value_enum, default_value = "table")]
    format: Format,

    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

enum Entry {
    Algebraic(Rule),
    Machine { line: usize, rewrite: Rewrite },
}

impl Entry {
    fn claim<'a>(&self, terms: &'a Terms) -> Claim<'a> {
        match self {
            Entry::Algebraic(rule) => rule_claim(terms, rule),
            Entry::Machine { rewrite, .. } => rewrite.claim(terms),
        }
    }

    fn line_and_text(&self) -> (usize, String) {
        match self {
            Entry::Algebraic(rule) => (rule.line, rule.to_string()),
            Entry::Machine { line, rewrite } => (*line, rewrite.to_string()),
        }
    }
}

fn load(path: Option<&Path>) -> Result<Vec<Entry>> {
    let table = |text: &str| rules::parse(text).map(|rules| rules.into_iter().map(Entry::Algebraic).collect());
    let Some(path) = path else { return table(&rules::source()).map_err(Error::new) };
    let text =
        String::from_utf8(input::read(path, MAX_BYTES)?).map_err(|_| Error::at(path, "this is not UTF-8 text"))?;
    let entries: Vec<Entry> = if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rules")) {
        table(&text).map_err(|error| Error::at(path, error))?
    } else {
        let lines = (1..).zip(text.trim_start_matches('\u{FEFF}').lines()).filter(|(_, text)| !text.trim().is_empty());
        let entry = |(line, text)| match serde_json::from_str(text) {
            Ok(rewrite) => Ok(Entry::Machine { line, rewrite }),
            Err(error) => Err(Error::at(path, format!("line {line}: {}", error.to_string().replace(" line 1 ", " ")))),
        };
        lines.map(entry).collect::<Result<_>>()?
    };
    if entries.is_empty() { Err(Error::at(path, "this file holds no rules")) } else { Ok(entries) }
}

#[derive(Serialize)]
struct Report {
    rules: u64,
    failures: Vec<Failure>,
}

#[derive(Serialize)]
struct Failure {
    line: usize,
    rule: String,
    cause: String,
}

pub fn verify(args: VerifyArgs) -> Result<ExitCode> {
    let entries = load(args.file.as_deref())?;
    let failure = |entry: &Entry| {
        let cause = match entry.claim(&Terms::normalising()).decide(Conflicts(args.budget)) {
            Verdict::Proved => return None,
            Verdict::Refuted(values) => format!("false for {values}"),
            Verdict::Undecided(doubt) => format!("not proved: {doubt}"),
        };
        let (line, rule) = entry.line_and_text();
        Some(Failure { line, rule, cause })
    };
    let report = Report { rules: entries.len() as u64, failures: entries.par_iter().filter_map(failure).collect() };
    style::print(&report, args.json)?;
    Ok(if report.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Failure { line, rule, cause } in &self.failures {
            writeln!(f, "line {line}: {rule}\n    {cause}")?;
        }
        writeln!(f, "Proved {} of {} rules.", count(self.rules - self.failures.len() as u64), count(self.rules))
    }
}

pub fn export(args: ExportArgs) -> Result<ExitCode> {
    if let Some(output) = &args.output {
        args.file.iter().try_for_each(|input| output::refuse_overwrite(input, output))?;
        output::check_writable(output)?;
    }
    let entries = load(args.file.as_deref())?;
    let text = match args.format {
        Format::Table if args.file.is_none() => rules::source(),
        Format::Table => {
            let line = |entry: &Entry| match entry {
                Entry::Algebraic(rule) => Some(rule.to_string()),
                Entry::Machine { rewrite, .. } => generalise(rewrite),
            };
            let (lines, mut seen) = (entries.par_iter().filter_map(line).collect::<Vec<_>>(), FxHashSet::default());
            if lines.len() < entries.len() {
                let skipped = count((entries.len() - lines.len()) as u64);
                eprintln!("note: {skipped} rules are left out: they use memory, save no operation, or are not proved");
            }
            lines.iter().filter(|&line| seen.insert(line)).flat_map(|line| [line, "\n"]).collect()
        }
        Format::Smtlib => {
            entries.par_iter().map(|entry| entry.claim(&Terms::plain()).to_smtlib(&entry.line_and_text().1)).collect()
        }
    };
    deliver(args.output.as_deref(), text)
}

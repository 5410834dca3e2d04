//! A report as tables for people.

use std::path::Path;

use v32_opt::Pass;

use super::{Configuration, Measured, Overall, Report, Row, ratio};
use crate::cli::style::count;
use crate::table::Column::{Figure, Text};
use crate::table::{Column, Table};

impl Report {
    /// For one program, its tiers. For several, their means and then each tier by program.
    pub fn tables(&self) -> Vec<Table> {
        let mut tables = match &self.programs[..] {
            [program] => vec![program.table()],
            _ => [self.means()].into_iter().chain(self.tiers().map(|row| self.by_program(row))).collect(),
        };
        tables.extend(passes(&self.programs));
        tables
    }

    /// The indices of the rows that are not about one pass.
    fn tiers(&self) -> impl Iterator<Item = usize> {
        (0..self.overall.len()).filter(|&row| !self.overall[row].configuration.is_of_pass())
    }

    fn means(&self) -> Table {
        let columns = [
            Text("build"),
            Figure("same"),
            Figure("speed-up"),
            Figure("99% frame"),
            Figure("worst"),
            Text("worst program"),
            Figure("dropped"),
            Figure("words"),
            Figure("code"),
            Figure("time"),
        ];
        let row = |overall: &Overall| {
            let mut cells =
                vec![overall.configuration.to_string(), format!("{}/{}", overall.same, self.programs.len())];
            cells.extend(overall.means.iter().flat_map(|means| {
                let gains = [means.speedup, means.p99_speedup, means.worst_speedup].map(times);
                let sizes = [means.words_ratio, means.code_words_ratio].map(|ratio| format!("{ratio:.2}"));
                gains
                    .into_iter()
                    .chain([self.short_name(&means.worst_program), count(means.dropped_frames)])
                    .chain(sizes)
            }));
            cells.resize(columns.len() - 1, String::new());
            cells.push(seconds(overall.seconds));
            cells
        };
        let dropped: u64 = self.programs.iter().map(|program| program.original.dropped_frames).sum();
        let title = format!("Geometric means of {} programs", self.programs.len());
        Table::new(title, &columns, self.tiers().map(|index| row(&self.overall[index]))).with_notes([format!(
            "Only programs that behave the same count. Dropped frames and time are sums; the originals drop {}.",
            count(dropped)
        )])
    }

    fn by_program(&self, row: usize) -> Table {
        let rows = self.programs.iter().map(|program| (self.short_name(&program.program), program, &program.rows[row]));
        details(self.overall[row].configuration.to_string(), "program", rows)
    }

    /// The program's name without its folder and extension, unless another has the same.
    fn short_name(&self, path: &str) -> String {
        let stem = |path: &str| Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let namesakes = self.programs.iter().filter(|other| stem(&other.program) == stem(path));
        if namesakes.count() == 1 { stem(path) } else { path.to_owned() }
    }
}

impl Measured {
    pub(super) fn table(&self) -> Table {
        let tiers = self.rows.iter().filter(|row| !row.configuration.is_of_pass());
        let title = format!("{}, over {} frames", self.program, count(self.frames));
        details(title, "build", tiers.map(|row| (row.configuration.to_string(), self, row)))
    }
}

/// What each pass gains alone, and what its tier loses without it.
pub(super) fn passes(programs: &[Measured]) -> Option<Table> {
    let index = |wanted| programs.first()?.rows.iter().position(|row| row.configuration == wanted);
    let mut rows = Vec::new();
    for &pass in Pass::ALL {
        let (alone, without) = (index(Configuration::Alone(pass))?, index(Configuration::Without(pass))?);
        let home = Configuration::Tier(Configuration::home(pass));
        let is_same =
            |program: &&Measured| [alone, without].iter().all(|&row| program.rows[row].verdict.figures().is_some());
        let same = programs.iter().filter(is_same).count();
        let verdict = match programs.len() {
            all if all == same => "same".to_owned(),
            1 => "different".to_owned(),
            all => format!("{same}/{all} same"),
        };
        let changes = [change(programs, None, alone), change(programs, Some(index(home.clone())?), without)];
        let [[a, b], [c, d]] = changes.map(Option::unwrap_or_default);
        rows.push(vec![pass.name().to_owned(), a, b, home.to_string(), c, d, verdict]);
    }
    let columns = [
        Text("pass"),
        Figure("alone: cycles"),
        Figure("code"),
        Text("left out of"),
        Figure("cycles"),
        Figure("code"),
        Text("verdict"),
    ];
    Some(Table::new("Passes", &columns, rows).with_notes([
        "Alone is against the original, left out against the tier; neither has a profile. Gains do not add up.",
        "Any pass above -O1 has functions rebuilt, which costs cycles until other passes tidy up after it.",
    ]))
}

/// The mean change in cycles and in code words from one row, or from the original, to another.
fn change(programs: &[Measured], from: Option<usize>, to: usize) -> Option<[String; 2]> {
    let pairs = programs.iter().filter_map(|program| {
        let from = from.map_or(Some(&program.original), |row| program.rows[row].verdict.figures())?;
        Some((from, program.rows[to].verdict.figures()?))
    });
    let (cycles, words): (Vec<f64>, Vec<f64>) =
        pairs.map(|(from, to)| (ratio(to.cycles, from.cycles), ratio(to.code_words, from.code_words))).unzip();
    let percent = |ratios: &[f64]| match 100.0 * (super::geometric_mean(ratios.iter().copied()) - 1.0) {
        0.0 => "0".to_owned(),
        change => format!("{change:+.1}%"),
    };
    (!cycles.is_empty()).then(|| [percent(&cycles), percent(&words)])
}

/// Every figure of each named row.
fn details<'a>(
    title: String,
    heading: &'static str,
    rows: impl Iterator<Item = (String, &'a Measured, &'a Row)>,
) -> Table {
    let figures = ["speed-up", "cycles", "99% frame", "worst frame", "dropped", "words", "code", "time"];
    let columns: Vec<Column> =
        [Text(heading)].into_iter().chain(figures.map(Figure)).chain([Text("verdict")]).collect();
    let mut table = Table::new(title, &columns, []);
    for (name, program, row) in rows {
        table.notes.extend(row.verdict.cause().map(|cause| format!("{name}: {cause}")));
        let mut cells = vec![name];
        if let Some(of) = row.verdict.figures() {
            let dropped = format!("{} to {}", count(program.original.dropped_frames), count(of.dropped_frames));
            let code = format!("{:.2}", ratio(of.code_words, program.original.code_words));
            cells.extend([times(of.speedup), count(of.cycles), count(of.p99_frame), count(of.worst_frame)]);
            cells.extend([dropped, count(of.words), code]);
        }
        cells.resize(columns.len() - 2, String::new());
        cells.extend([seconds(row.seconds), row.verdict.name().to_owned()]);
        table.rows.push(cells);
    }
    table
}

fn times(gain: f64) -> String {
    format!("{gain:.2}x")
}

fn seconds(seconds: Option<f64>) -> String {
    seconds.map_or(String::new(), |seconds| format!("{seconds:.2} s"))
}

//! How figures and verdicts are printed.

use std::fmt::Display;

use serde::Serialize;

use crate::{Result, output};

/// A whole number with its thousands separated.
pub fn count(number: impl Into<u64>) -> String {
    let digits = number.into().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// What share of `whole` the `part` is.
pub fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

/// Prints `report` as one JSON object, or as text.
pub fn print(report: &(impl Serialize + Display), json: bool) -> Result<()> {
    match json {
        true => output::print(self::json(report)),
        false => output::print(report.to_string()),
    }
}

pub fn json(report: &impl Serialize) -> String {
    serde_json::to_string_pretty(report).expect("every key is a string") + "\n"
}

/// A table without borders: names on the left, figures aligned on the right.
pub fn table<const COLUMNS: usize>(rows: impl IntoIterator<Item = [String; COLUMNS]>) -> String {
    use tabled::settings::object::Columns;
    use tabled::settings::{Alignment, Padding, Style};

    let mut table = tabled::builder::Builder::from_iter(rows).build();
    table.with(Style::empty()).with(Padding::new(2, 0, 0, 0)).modify(Columns::new(1..), Alignment::right());
    table.to_string().lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// A row that shows a cost before and after, and how many times smaller it has become.
pub fn gain_row(name: &str, before: u64, after: u64) -> [String; 4] {
    [name.to_owned(), count(before), count(after), format!("{:.2}x", before.max(1) as f64 / after.max(1) as f64)]
}

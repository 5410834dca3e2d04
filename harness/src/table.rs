//! A titled table, for a terminal or for Markdown. Whatever a cell holds is shown as text.

use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::{Alignment, Padding, Style};

pub struct Table {
    pub title: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
    /// Sentences that go below it.
    pub notes: Vec<String>,
}

/// A heading, and what stands under it.
#[derive(Clone, Copy)]
pub enum Column {
    Text(&'static str),
    Figure(&'static str),
}

impl Column {
    pub fn heading(self) -> &'static str {
        let (Column::Text(heading) | Column::Figure(heading)) = self;
        heading
    }

    pub fn is_figure(self) -> bool {
        matches!(self, Column::Figure(_))
    }
}

impl Table {
    pub fn new(title: impl Into<String>, columns: &[Column], rows: impl IntoIterator<Item = Vec<String>>) -> Table {
        Table { title: title.into(), columns: columns.to_vec(), rows: rows.into_iter().collect(), notes: Vec::new() }
    }

    pub fn with_notes(mut self, notes: impl IntoIterator<Item = impl Into<String>>) -> Table {
        self.notes.extend(notes.into_iter().map(Into::into));
        self
    }

    pub fn to_text(&self) -> String {
        let grid = self.grid(one_line).with(Style::empty()).with(Padding::new(2, 0, 0, 0)).to_string();
        let notes = self.notes.iter().map(|note| format!("  {}", one_line(note)));
        let lines = [one_line(&self.title)].into_iter().chain(grid.lines().map(|line| line.trim_end().to_owned()));
        lines.chain(notes).map(|line| line + "\n").collect()
    }

    pub fn to_markdown(&self) -> String {
        let grid = self.grid(markdown).with(Style::markdown()).to_string();
        let mut lines: Vec<String> = grid.lines().map(str::to_owned).collect();
        let rules = lines[1].split('|').skip(1).zip(&self.columns);
        let rules =
            rules.map(|(rule, column)| format!("{}{}|", &rule[1..], if column.is_figure() { ':' } else { '-' }));
        lines[1] = format!("|{}", rules.collect::<String>());
        let notes: String = self.notes.iter().map(|note| format!("\n{}\n", markdown(note))).collect();
        format!("### {}\n\n{}\n{notes}", markdown(&self.title), lines.join("\n"))
    }

    fn grid(&self, escape: fn(&str) -> String) -> tabled::Table {
        let headings = self.columns.iter().map(|column| column.heading().to_owned()).collect::<Vec<_>>();
        let rows = self.rows.iter().map(|row| row.iter().map(|cell| escape(cell)).collect());
        let mut grid = Builder::from_iter([headings].into_iter().chain(rows)).build();
        for (index, _) in self.columns.iter().enumerate().filter(|(_, column)| column.is_figure()) {
            grid.modify(Columns::one(index), Alignment::right());
        }
        grid
    }
}

/// `text` without line breaks or terminal commands.
pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// `text` as Markdown that shows just that.
fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for letter in one_line(text).chars() {
        if "\\`*_[]<>|&~#$".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(name: &str) -> Table {
        Table::new("T", &[Column::Text("name"), Column::Figure("cycles")], [vec![name.to_owned(), "5".to_owned()]])
    }

    #[test]
    fn markdown_shows_markup_as_text() {
        let expected = "### T\n\n| name       | cycles |\n|------------|-------:|\n| a\\|\\<b\\> c |      5 |\n";
        assert_eq!(table("a|<b>\nc").to_markdown(), expected);
    }

    #[test]
    fn a_cell_cannot_command_the_terminal() {
        assert_eq!(table("\x1b[2J").to_text(), "T\n  name  cycles\n   [2J       5\n");
    }
}

//! The C line that each line of assembly was compiled from, as `compile -g` records it in `NAME.asm.debug`.
//!
//! A row is `assembly file,assembly line,C file,C line[,function]` and holds until the next one. Nothing is quoted,
//! so a path may contain commas: the fields are found from the numbers.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use v32_opt::asm::{FileId, Origin, Program};

use crate::map::Map;
use crate::{Error, Result, input};

const MAX_BYTES: u64 = 256 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CLine {
    /// As the compiler was given it.
    pub file: Arc<str>,
    pub line: u32,
}

impl fmt::Display for CLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

#[derive(Clone, Debug, Default)]
pub struct CLines {
    /// By the line of the main assembly file at which each starts.
    rows: Vec<(u32, CLine)>,
}

impl CLines {
    /// Those of the program's main file, or none if it has no debug file.
    pub fn beside(program: &Program) -> Result<CLines> {
        match program.files.values().next().map(|main| main.with_added_extension("debug")) {
            Some(path) if path.is_file() => {
                CLines::parse(&String::from_utf8_lossy(&input::read(&path, MAX_BYTES)?), &path)
            }
            _ => Ok(CLines::default()),
        }
    }

    fn parse(text: &str, path: &Path) -> Result<CLines> {
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        let rows = lines.map(|(number, line): (u32, _)| {
            let expected = "expected `assembly file,line,C file,line`; build it again with `compile -g`, or delete it";
            parse_row(line).ok_or_else(|| Error::new(format!("{}:{number}: {expected}", path.display())))
        });
        let mut rows = rows.collect::<Result<Vec<_>>>()?;
        rows.sort_by_key(|row| row.0);
        Ok(CLines { rows })
    }

    pub fn at(&self, origin: Origin) -> Option<&CLine> {
        let after = self.rows.partition_point(|row| row.0 <= origin.line);
        self.rows[..after].last().map(|row| &row.1).filter(|_| origin.file == FileId::default())
    }

    /// The C line if it is known, and otherwise the line of assembly.
    pub fn describe(&self, origin: Origin, map: &Map) -> Option<String> {
        self.at(origin).map(CLine::to_string).or_else(|| map.line(origin))
    }
}

fn parse_row(row: &str) -> Option<(u32, CLine)> {
    let fields: Vec<&str> = row.split(',').collect();
    let numbers = fields.iter().enumerate().skip(1);
    let mut numbers = numbers.filter_map(|(index, field)| Some((index, field.trim().parse().ok()?)));
    let ((first, assembly_line), (last, line)) = (numbers.next()?, numbers.next_back()?);
    let file = fields[first + 1..last].join(",");
    (!file.is_empty()).then(|| (assembly_line, CLine { file: file.into(), line }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(lines: &CLines, line: u32) -> Option<String> {
        lines.at(Origin { line, ..Origin::default() }).map(CLine::to_string)
    }

    #[test]
    fn a_row_holds_until_the_next() {
        let text = "\u{feff}a, b/g.asm,5,C:/a, b/g.c,10,main\r\n\r\na, b/g.asm,9,video.h,3\r\n";
        let lines = CLines::parse(text, "g.asm.debug".as_ref()).unwrap();
        assert_eq!(at(&lines, 4), None);
        assert_eq!(at(&lines, 8).unwrap(), "C:/a, b/g.c:10");
        assert_eq!(at(&lines, 9).unwrap(), "video.h:3");
    }

    #[test]
    fn a_row_that_is_cut_short_is_named() {
        let error = CLines::parse("g.asm,1,g.c,1\ng.asm,2,g.", "g.asm.debug".as_ref()).unwrap_err();
        assert!(error.to_string().starts_with("g.asm.debug:2: expected"), "{error}");
    }
}

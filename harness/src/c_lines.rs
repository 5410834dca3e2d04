//! The C line that each line of assembly was compiled from, as `compile -g` records it in `NAME.asm.debug`.
//!
//! A row is `assembly file,assembly line,C file,C line[,function]` and holds until the next one. Nothing is quoted,
//! so a path may contain commas: the fields are found from the numbers.
//!
//! The compiler numbers a function's statements before it knows how many lines will set up the frame, and takes it
//! to be one. The rows are corrected by the number that the assembly really has.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use v32_emu::isa::{BinOp, Reg};
use v32_opt::asm::{FileId, Instr, Item, Operand, Origin, Program, Statement};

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
        match CLines::path(program) {
            Some(path) if path.is_file() => {
                CLines::parse(&String::from_utf8_lossy(&input::read(&path, MAX_BYTES)?), &path, program)
            }
            _ => Ok(CLines::default()),
        }
    }

    /// Where the program's debug file is, if it has one.
    pub fn path(program: &Program) -> Option<PathBuf> {
        program.files.values().next().map(|main| main.with_added_extension("debug"))
    }

    fn parse(text: &str, path: &Path, program: &Program) -> Result<CLines> {
        let frames = frame_set_ups(program);
        let lines =
            (1..).zip(text.lines().flat_map(|line| line.split('\r'))).filter(|(_, line)| !line.trim().is_empty());
        let rows = lines.map(|(number, line): (u32, _)| {
            let expected = "expected `assembly file,line,C file,line`; build it again with `compile -g`, or delete it";
            parse_row(line, &frames).ok_or_else(|| Error::new(format!("{}:{number}: {expected}", path.display())))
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

fn parse_row(row: &str, frames: &[(u32, u32)]) -> Option<(u32, CLine)> {
    let fields: Vec<&str> = row.split(',').collect();
    let numbers = fields.iter().enumerate().skip(1);
    let mut numbers = numbers.filter_map(|(index, field)| Some((index, field.trim().parse::<u32>().ok()?)));
    let ((first, recorded), (last, line)) = (numbers.next()?, numbers.next_back()?);
    let names_function = last + 1 < fields.len();
    let frame = frames[..frames.partition_point(|frame| frame.0 < recorded)].last().filter(|_| !names_function);
    let start = frame.map_or(recorded, |&(_, set_up)| (recorded - 1).saturating_add(set_up));
    let file = fields[first + 1..last].join(",");
    (!file.is_empty()).then(|| (start, CLine { file: file.into(), line }))
}

/// For each `mov BP, SP`: its line, and how many instructions after it make room or save a register.
fn frame_set_ups(program: &Program) -> Vec<(u32, u32)> {
    let in_main_file = program.statements.iter().filter(|statement| statement.origin.file == FileId::default());
    let code: Vec<&Statement> = in_main_file.filter(|statement| statement.item != Item::Blank).collect();
    let set_up = |function: &[&Statement]| {
        let start = function.iter().position(|at| at.instr() == Some(Instr::Mov(Reg::BP, Operand::Reg(Reg::SP))))?;
        // A body of inline assembly may open with a PUSH too, but that one is undone before the last label.
        let ending = function.iter().rev().map_while(|at| at.instr());
        let sets_up = |&instr: &Instr| match instr {
            Instr::Push(reg) => ending.clone().any(|last| last == Instr::Pop(reg)),
            _ => matches!(instr, Instr::Binary(BinOp::Isub, Reg::SP, _)),
        };
        let lines = function[start + 1..].iter().map_while(|at| at.instr()).take_while(sets_up).count();
        Some((function[start].origin.line, lines as u32))
    };
    code.split_inclusive(|at| at.instr() == Some(Instr::Ret)).filter_map(set_up).collect()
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
        let lines = CLines::parse(text, "g.asm.debug".as_ref(), &Program::default()).unwrap();
        assert_eq!(at(&lines, 4), None);
        assert_eq!(at(&lines, 8).unwrap(), "C:/a, b/g.c:10");
        assert_eq!(at(&lines, 9).unwrap(), "video.h:3");
    }

    #[test]
    fn rows_are_corrected_by_the_length_of_the_set_up() {
        let first_statement = |set_up: &str, ending: &str| {
            let text = format!("_f:\npush BP\nmov BP, SP\n{set_up}wait\n_f_return:\n{ending}mov SP, BP\npop BP\nret\n");
            let program = v32_opt::asm::parse(&text).unwrap();
            let lines = CLines::parse("g.asm,2,g.c,1,f\ng.asm,5,g.c,3\n", "g.asm.debug".as_ref(), &program).unwrap();
            assert_eq!(at(&lines, 2).unwrap(), "g.c:1");
            (1..).find(|&line| at(&lines, line).as_deref() == Some("g.c:3")).unwrap()
        };
        assert_eq!(first_statement("", ""), 4);
        assert_eq!(first_statement("isub SP, 2\n", ""), 5);
        assert_eq!(first_statement("isub SP, 2\npush R1\nisub SP, 1\n", "iadd SP, 1\npop R1\n"), 7);
        assert_eq!(first_statement("push R1\npop R1\n", ""), 4);
    }

    #[test]
    fn a_row_that_is_cut_short_is_named() {
        let error =
            CLines::parse("g.asm,1,g.c,1\ng.asm,2,g.", "g.asm.debug".as_ref(), &Program::default()).unwrap_err();
        assert!(error.to_string().starts_with("g.asm.debug:2: expected"), "{error}");
    }
}

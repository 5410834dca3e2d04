//! Reads a program: each line goes through the lexer, the preprocessor and the parser in turn.
//!
//! Whatever the official assembler accepts gives the same words here, or, for its quirks, an error that names
//! the cause. Beyond that, a byte order mark and paths as Windows reads them are accepted.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use v32_emu::isa::Reg;

use super::error::{Error, LineError, Span};
use super::files::{Disk, Files, NoFiles};
use super::lexer::{Lexer, Lexicon, Line, Name, Text, Token};
use super::parser::{self, Parsed};
use super::preprocess::{Conditions, Macros, Request};
use super::{Constant, Data, FileId, Item, Label, Origin, Program, Statement, limits};
use crate::machine::{self, Mentions};

/// Reads a program from text that names no other file.
pub fn parse(source: &str) -> Result<Program, Error> {
    parse_with(Path::new("input.asm"), source.as_bytes(), &NoFiles)
}

/// Reads a program from disk.
pub fn parse_file(path: &Path) -> Result<Program, Error> {
    let unreadable = |why| Error { file: path.into(), excerpt: None, message: format!("cannot read this file: {why}") };
    parse_with(path, &Disk.read(path, limits::SOURCE_BYTES + 1).map_err(unreadable)?, &Disk)
}

/// Reads the program whose main file is at `path` and holds `source`.
pub fn parse_with(path: &Path, source: &[u8], files: &dyn Files) -> Result<Program, Error> {
    let mut reader = Reader { files, state: State::default() };
    let main = reader.add_file(path.into(), source);
    reader.read(main)?;
    reader.finish()
}

#[derive(Clone, Copy, Default)]
struct Place {
    origin: Origin,
    span: Span,
}

#[derive(Clone, Copy, Default)]
struct LabelPlaces {
    definition: Option<Origin>,
    first_use: Option<Place>,
    /// An earlier instruction whose size the official assembler gets wrong.
    shifted_by: Option<Place>,
}

/// How much of each limit is used.
#[derive(Default)]
struct Spent {
    bytes: usize,
    lines: usize,
    includes: usize,
    words: usize,
}

struct Reader<'a> {
    files: &'a dyn Files,
    state: State,
}

#[derive(Default)]
struct State {
    program: Program,
    lexicon: Lexicon,
    macros: Macros,
    sources: Vec<Rc<[u8]>>,
    by_path: FxHashMap<PathBuf, FileId>,
    /// The files being read, outermost first.
    open: Vec<FileId>,
    labels: SecondaryMap<Label, LabelPlaces>,
    /// The first value that each name was used for; the printed program defines it once.
    constants: FxHashMap<Name, Constant>,
    /// The number of each symbolic register, and where the statements name them.
    symbolic: FxHashMap<Name, usize>,
    mentions: FxHashMap<usize, Mentions>,
    /// Where each statement is in its file.
    spans: Vec<Span>,
    miscounted: Option<Place>,
    last_statement: Origin,
    spent: Spent,
}

impl Reader<'_> {
    fn add_file(&mut self, path: PathBuf, source: &[u8]) -> FileId {
        let state = &mut self.state;
        state.sources.push(source.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(source).into());
        let file = state.program.files.push(path.clone());
        state.by_path.insert(path, file);
        file
    }

    fn error(&self, origin: Origin, LineError { span, message }: LineError) -> Error {
        let excerpt = Some(span.excerpt(&self.state.sources[origin.file.index()], origin.line));
        Error { file: self.state.program.files[origin.file].clone(), excerpt, message }
    }

    fn read(&mut self, file: FileId) -> Result<(), Error> {
        let source = self.state.sources[file.index()].clone();
        let path = self.state.program.files[file].clone();
        let too_large =
            |limit| Error { file: path.clone(), excerpt: None, message: format!("the program has over {limit}") };
        self.state.spent.bytes += source.len();
        if self.state.spent.bytes > limits::SOURCE_BYTES {
            return Err(too_large(format!("{} MiB of text", limits::SOURCE_BYTES >> 20)));
        }
        self.state.open.push(file);
        let (mut lexer, mut line) = (Lexer::new(&source), Line::default());
        let (mut conditions, mut expanded) = (Conditions::default(), Vec::new());
        loop {
            let more = lexer.advance(&mut line, &mut self.state.lexicon);
            let origin = Origin { file, line: line.number };
            if !more.map_err(|error| self.error(origin, error))? {
                break;
            }
            self.state.spent.lines += 1;
            if self.state.spent.lines > limits::LINES {
                return Err(too_large(format!("{} lines", limits::LINES)));
            }
            if matches!(line.tokens[..], [(Token::Percent, _), ..]) {
                self.directive(&line, origin, &mut conditions)?;
            } else if conditions.active() {
                self.statement(&line, origin, &mut expanded).map_err(|error| self.error(origin, error))?;
            }
        }
        self.state.open.pop();
        match conditions.skipping() {
            Some((line, span)) if self.state.open.is_empty() => {
                Err(self.error(Origin { file, line }, span.error("this condition has no `%endif`")))
            }
            _ => Ok(()),
        }
    }

    fn directive(&mut self, line: &Line, origin: Origin, conditions: &mut Conditions) -> Result<(), Error> {
        let request = self.state.macros.directive(&line.tokens, line.number, conditions, &self.state.lexicon);
        match request.map_err(|error| self.error(origin, error))? {
            Some(Request::Include(path, span)) => {
                let file = self.include(origin.file, path).map_err(|why| self.error(origin, span.error(why)))?;
                self.read(file)?;
            }
            Some(Request::Warn(warning)) => {
                let warning = self.error(origin, warning);
                self.state.program.warnings.push(warning);
            }
            None => {}
        }
        Ok(())
    }

    fn folder(&self, file: FileId) -> &Path {
        self.state.program.files[file].parent().unwrap_or(Path::new(""))
    }

    /// The first file that one of `spellings` means in one of `folders`.
    fn locate(&self, folders: &[&Path], spellings: [&str; 2]) -> io::Result<PathBuf> {
        let attempts = || folders.iter().flat_map(|folder| spellings.map(|written| self.files.locate(folder, written)));
        let missing = |attempt: &io::Result<_>| attempt.as_ref().is_err_and(|why| why.kind() == ErrorKind::NotFound);
        attempts().find(|attempt| !missing(attempt)).unwrap_or_else(|| Err(io::Error::other("there is no such file")))
    }

    fn include(&mut self, from: FileId, path: Text) -> Result<FileId, String> {
        let spellings = self.state.lexicon.paths(path);
        let unreadable = |why| format!("cannot include `{}`: {why}", spellings[1]);
        let relative = spellings.each_ref().map(|written| written.trim_start_matches('/'));
        let path = self.locate(&[self.folder(from)], relative).map_err(unreadable)?;
        let file = match self.state.by_path.get(&path) {
            Some(&file) => file,
            None => {
                let most = limits::SOURCE_BYTES - self.state.spent.bytes + 1;
                let source = self.files.read(&path, most).map_err(unreadable)?;
                self.add_file(path, &source)
            }
        };
        let state = &mut self.state;
        state.spent.includes += 1;
        if state.open.len() > limits::INCLUDE_DEPTH {
            let source = |file: &FileId| &state.sources[file.index()];
            return Err(match state.open.iter().any(|open| source(open) == source(&file)) {
                true => format!("`{}` includes itself, directly or through other files", spellings[1]),
                false => format!("includes are nested more than {} deep", limits::INCLUDE_DEPTH),
            });
        }
        if state.spent.includes > limits::INCLUDES {
            return Err(format!("the program has over {} includes", limits::INCLUDES));
        }
        Ok(file)
    }

    /// The official assembler looks in the working folder only. A file found beside the source, or above it as
    /// `obj/game.asm` has its data, is given an absolute path, so that the printed program assembles anywhere.
    fn datafile(&self, from: FileId, path: Text) -> Result<Data, String> {
        let spellings = self.state.lexicon.paths(path);
        let written = spellings.each_ref().map(String::as_str);
        let unreadable = |why| format!("cannot read the data file `{}`: {why}", written[1]);
        let main = self.folder(FileId::new(0));
        let nearby =
            || self.locate(&[self.folder(from), main, &main.join("..")], written).and_then(std::path::absolute);
        let path =
            self.locate(&[Path::new("")], written).or_else(|why| nearby().map_err(|_| why)).map_err(unreadable)?;
        let most = (limits::PROGRAM_WORDS - self.state.spent.words + 1) * 4;
        let bytes = self.files.read(&path, most).map_err(unreadable)?;
        if bytes.len() == most {
            return Err(format!("the data file `{}` does not fit in a cartridge", written[1]));
        }
        let (words, []) = bytes.as_chunks() else {
            return Err(format!(
                "the data file `{}` has {} bytes, which is not a multiple of 4",
                written[1],
                bytes.len()
            ));
        };
        let words = words.iter().copied().map(u32::from_le_bytes).collect();
        Ok(Data::File { path: path.to_string_lossy().into_owned(), words })
    }

    fn statement(&mut self, line: &Line, origin: Origin, tokens: &mut Vec<(Token, Span)>) -> Result<(), LineError> {
        tokens.clear();
        self.state.macros.expand(&line.tokens, tokens)?;
        self.note_symbolic(tokens)?;
        let item = if tokens.is_empty() { Item::Blank } else { self.item(tokens, origin)? };
        let state = &mut self.state;
        if let Some((name, value)) = state.macros.constant(&line.tokens) {
            let first = state
                .constants
                .entry(name)
                .or_insert_with(|| Constant { name: state.lexicon.name(name).into(), value });
            if first.value == value {
                state.program.constants.insert(origin, first.clone());
            }
        }
        let comment = line.comment.map(|bytes| String::from_utf8_lossy(bytes).into());
        let statement = Statement { item, origin, comment };
        state.spent.words += statement.words() as usize;
        if state.spent.words > limits::PROGRAM_WORDS {
            return Err(tokens[0]
                .1
                .error(format!("the program outgrows a cartridge's {} words", limits::PROGRAM_WORDS)));
        }
        state.program.statements.push(statement);
        state.spans.push(tokens.first().zip(tokens.last()).map_or_else(Span::default, |(a, b)| a.1.to(b.1)));
        Ok(())
    }

    /// Puts a placeholder for each symbolic register of the next statement, until `finish` chooses a real one.
    fn note_symbolic(&mut self, tokens: &mut [(Token, Span)]) -> Result<(), LineError> {
        let State { lexicon, symbolic, mentions, program, .. } = &mut self.state;
        let mut position = 0;
        for (token, span) in tokens {
            if let Token::Name(name) = *token
                && lexicon.name(name).starts_with('$')
            {
                let next = symbolic.len();
                let number = *symbolic.entry(name).or_insert(next);
                if number == limits::SYMBOLIC_REGISTERS {
                    return Err(span.error(format!("the program has over {number} symbolic registers")));
                }
                // A third register on a line is the parser's to refuse.
                let slot = mentions.entry(program.statements.len()).or_default().get_mut(position);
                slot.into_iter().for_each(|slot| *slot = Some(number));
                *token = Token::Reg(Reg::R0);
            }
            position += usize::from(matches!(token, Token::Reg(_)));
        }
        Ok(())
    }

    fn assign_registers(&mut self) -> Result<(), Error> {
        let State { lexicon, symbolic, mentions, program, .. } = &mut self.state;
        let mut names = vec![""; symbolic.len()];
        symbolic.iter().for_each(|(&name, &number)| names[number] = lexicon.name(name));
        let Err(misfit) = machine::assign_symbolic(program, &names, mentions) else { return Ok(()) };
        let origin = program.statements[misfit.statement].origin;
        Err(self.error(origin, self.state.spans[misfit.statement].error(misfit.message)))
    }

    fn item(&mut self, tokens: &[(Token, Span)], origin: Origin) -> Result<Item, LineError> {
        let span = tokens[0].1.to(tokens[tokens.len() - 1].1);
        if std::mem::replace(&mut self.state.last_statement, origin).line == origin.line {
            return Err(span.error(
                "the official assembler would join this to the statement on the other side of the `%include`, \
                 because their line numbers are equal: add a blank line above it",
            ));
        }
        let item = match parser::statement(tokens, &self.state.lexicon)? {
            Parsed::Item(item) => item,
            Parsed::Datafile(path) => Item::Data(self.datafile(origin.file, path).map_err(|why| span.error(why))?),
            Parsed::Miscounted(instr) => {
                self.state.miscounted.get_or_insert(Place { origin, span });
                Item::Instr(instr)
            }
        };
        let state = &mut self.state;
        if let Item::Label(label) = item {
            state.labels[label].shifted_by = state.miscounted;
            if let Some(first) = state.labels[label].definition.replace(origin) {
                let file = state.program.files[first.file].display();
                return Err(span.error(format!("this label is already defined at {file}:{}", first.line)));
            }
            return Ok(item);
        }
        for &(token, span) in tokens {
            if let Token::Label(label) = token {
                state.labels[label].first_use.get_or_insert(Place { origin, span });
            }
        }
        Ok(item)
    }

    fn finish(mut self) -> Result<Program, Error> {
        for (label, places) in self.state.labels.iter() {
            let name = self.state.lexicon.labels.name(label);
            let (place, message) = match *places {
                LabelPlaces { first_use: Some(place), definition: None, .. } => {
                    (place, format!("the label `{name}` is not defined"))
                }
                LabelPlaces { first_use: Some(_), shifted_by: Some(place), .. } => {
                    let cause = "the official assembler miscounts an instruction whose port is a number";
                    (place, format!("{cause}, and would misplace `{name}`: write the port's name"))
                }
                _ => continue,
            };
            return Err(self.error(place.origin, place.span.error(message)));
        }
        if !self.state.symbolic.is_empty() {
            self.assign_registers()?;
        }
        Ok(Program { labels: self.state.lexicon.labels, ..self.state.program })
    }
}

//! What is wrong with a source file, and where.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

/// A piece of one source line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    /// Counted from 1.
    pub line: u32,
    /// The whole line.
    pub text: String,
    /// The bytes of `text` that the message is about.
    pub span: Range<usize>,
}

/// An error, or a warning that `%warning` asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub file: PathBuf,
    /// Absent when the file as a whole is at fault.
    pub excerpt: Option<Excerpt>,
    pub message: String,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        if let Some(excerpt) = &self.excerpt {
            write!(f, ":{}", excerpt.line)?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for Error {}

/// A range of bytes within one line of a file.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn error(self, message: impl Into<String>) -> LineError {
        LineError { span: self, message: message.into() }
    }

    /// The line of `source` that holds the span.
    pub fn excerpt(self, source: &[u8], line: u32) -> Excerpt {
        let Range { start, end } = self.range();
        let ends_line = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let first = source[..start].iter().rposition(ends_line).map_or(0, |at| at + 1);
        let last = source[start..].iter().position(ends_line).map_or(source.len(), |at| start + at);
        let end = end.min(last);
        let [before, within, after] =
            [first..start, start..end, end..last].map(|r| String::from_utf8_lossy(&source[r]));
        Excerpt { line, span: before.len()..before.len() + within.len(), text: format!("{before}{within}{after}") }
    }
}

/// An error in the line being read.
#[derive(Debug)]
pub(super) struct LineError {
    pub span: Span,
    pub message: String,
}

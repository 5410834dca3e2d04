//! Assembly language: programs as values, and the ways between them, text and words.

mod encode;
mod error;
mod files;
mod instr;
mod lexer;
pub mod limits;
mod literal;
mod parser;
mod preprocess;
mod print;
mod program;
mod reader;
mod rename;

pub use encode::{assemble, assemble_at};
pub use error::{Error, Excerpt};
pub use files::{Disk, Files};
pub use instr::{Address, Instr, Operand};
pub use program::{Constant, Data, FileId, Item, Label, Labels, Origin, Program, Statement};
pub use reader::{parse, parse_file, parse_with};

//! Assembly language: programs as values, and the ways between them, text and words.

mod instr;
mod program;

pub use instr::{Address, Instr, Operand};
pub use program::{Data, FileId, Item, Label, Labels, Origin, Program, Statement};

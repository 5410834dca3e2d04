//! Plays, records, checks and reports on Vircon32 programs.

#![forbid(unsafe_code)]

pub mod cli;
mod error;
pub mod flags;
pub mod output;

pub use error::{Error, Result};
pub mod diagnostic;

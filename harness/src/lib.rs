//! Plays, records, checks and reports on Vircon32 programs.

#![forbid(unsafe_code)]

pub mod assets;
pub mod c_lines;
pub mod check;
pub mod cli;
pub mod coverage;
pub mod diagnostic;
mod error;
pub mod explore;
pub mod flags;
pub mod free_run;
pub mod fuzz;
pub mod game;
pub mod generate;
pub mod input;
pub mod map;
pub mod output;
pub mod picture;
pub mod play;
pub mod pool;
pub mod profile;
pub mod profiler;
pub mod progress;
pub mod reduce;
pub mod replay;
pub mod report;
pub mod safe;
pub mod sanitize;
pub mod search;
pub mod shadow;
pub mod source;
pub mod standalone;
pub mod table;
mod trace;

pub use error::{Error, Result};

//! Plays, records, checks and reports on Vircon32 programs.

#![forbid(unsafe_code)]

pub mod assets;
pub mod cli;
pub mod diagnostic;
mod error;
pub mod flags;
pub mod game;
pub mod input;
pub mod map;
pub mod output;
pub mod play;
pub mod pool;
pub mod replay;
pub mod search;
pub mod source;
mod trace;

pub use error::{Error, Result};

//! The bodies of the fuzz targets, which cargo-fuzz, seeded campaigns and `cargo test` all run.
//!
//! A target takes any bytes. Those that test the optimizer turn them into a [`Case`], a generated program with its
//! options, and put that before the [`Oracle`]. The others are in [`formats`].

mod campaign;
mod case;
pub mod formats;
mod oracle;
mod panics;
mod trap;

pub use campaign::{Campaign, Findings, case_bytes};
pub use case::{Case, Target};
pub use oracle::{Failure, Optimizer, Oracle, Record, Trial};
pub use panics::on_one_thread;
pub use trap::Trap;

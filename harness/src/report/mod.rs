//! What each way of building a program gains, measured on a play that no profile and no search has seen.
//!
//! [`Bench`] takes the measurements, a [`Report`] holds them as they are written to JSON, and the other files lay
//! them out.

mod bench;
mod configuration;
mod csv;
mod overall;
mod page;
mod tables;
mod training;

use serde::Serialize;

pub use bench::{Bench, Searched};
pub use configuration::Configuration;
pub use overall::Overall;
pub use page::{Chapter, Extras};

/// Of the JSON form.
const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Report {
    version: u32,
    pub programs: Vec<Measured>,
    /// A row for each configuration, over all the programs.
    pub overall: Vec<Overall>,
}

impl Report {
    /// Every program must have the same configurations, in the same order.
    pub fn new(programs: Vec<Measured>) -> Report {
        let configurations = programs.first().map_or(0, |program| program.rows.len());
        let overall = (0..configurations).map(|row| Overall::new(&programs, row)).collect();
        Report { version: VERSION, programs, overall }
    }
}

/// One program in each configuration.
#[derive(Serialize)]
pub struct Measured {
    pub program: String,
    /// Of the measured play.
    pub frames: u64,
    pub original: Figures,
    pub rows: Vec<Row>,
}

#[derive(Serialize)]
pub struct Row {
    pub configuration: Configuration,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// On the wall clock. Those of [`Configuration::Searched`] include its playing and checking.
    pub seconds: Option<f64>,
}

#[derive(Serialize)]
#[serde(tag = "verdict", rename_all = "lowercase")]
pub enum Verdict {
    Same(Figures),
    Different {
        cause: String,
    },
    /// There was no program to play.
    Failed {
        cause: String,
    },
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Verdict::Same(_) => "same",
            Verdict::Different { .. } => "different",
            Verdict::Failed { .. } => "failed",
        }
    }

    /// A program that does something else has no speed to compare.
    pub fn figures(&self) -> Option<&Figures> {
        if let Verdict::Same(figures) = self { Some(figures) } else { None }
    }

    pub fn cause(&self) -> Option<&str> {
        match self {
            Verdict::Same(_) => None,
            Verdict::Different { cause } | Verdict::Failed { cause } => Some(cause),
        }
    }
}

#[derive(Clone, Copy, Serialize)]
pub struct Figures {
    pub speedup: f64,
    pub cycles: u64,
    pub p99_frame: u64,
    pub worst_frame: u64,
    /// On the real clock.
    pub dropped_frames: u64,
    pub words: u64,
    pub code_words: u64,
}

/// `part` over `whole`, with nothing taken as one so that a mean of ratios exists.
fn ratio(part: u64, whole: u64) -> f64 {
    part.max(1) as f64 / whole.max(1) as f64
}

fn geometric_mean(ratios: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = ratios.fold((0.0, 0.0), |(sum, count), ratio| (sum + ratio.ln(), count + 1.0));
    f64::exp(sum / count)
}

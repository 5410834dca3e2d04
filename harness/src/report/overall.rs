//! One configuration over many programs.

use serde::Serialize;

use super::{Configuration, Figures, Measured, geometric_mean, ratio};

/// The figures are over the programs that behaved the same, and absent if none did.
#[derive(Serialize)]
pub struct Overall {
    pub configuration: Configuration,
    /// How many programs behaved the same.
    pub same: usize,
    #[serde(flatten)]
    pub means: Option<Means>,
    /// Of all the programs together.
    pub seconds: Option<f64>,
}

/// Geometric means of ratios to the original, and the program that gained least.
#[derive(Serialize)]
pub struct Means {
    pub speedup: f64,
    pub p99_speedup: f64,
    pub words_ratio: f64,
    pub code_words_ratio: f64,
    pub worst_program: String,
    pub worst_speedup: f64,
    /// A sum, not a mean.
    pub dropped_frames: u64,
}

impl Overall {
    /// Of the row with this index in each program.
    pub(super) fn new(programs: &[Measured], row: usize) -> Overall {
        let same = || programs.iter().filter_map(|program| Some((program, program.rows[row].verdict.figures()?)));
        let mean = |of: fn(&Figures, &Figures) -> f64| {
            geometric_mean(same().map(|(program, built)| of(&program.original, built)))
        };
        let means = same().min_by(|a, b| a.1.speedup.total_cmp(&b.1.speedup)).map(|(worst, figures)| Means {
            speedup: mean(|_, built| built.speedup),
            p99_speedup: mean(|original, built| ratio(original.p99_frame, built.p99_frame)),
            words_ratio: mean(|original, built| ratio(built.words, original.words)),
            code_words_ratio: mean(|original, built| ratio(built.code_words, original.code_words)),
            worst_program: worst.program.clone(),
            worst_speedup: figures.speedup,
            dropped_frames: same().map(|(_, built)| built.dropped_frames).sum(),
        });
        Overall {
            configuration: programs[0].rows[row].configuration.clone(),
            same: same().count(),
            means,
            seconds: programs.iter().map(|program| program.rows[row].seconds).sum(),
        }
    }
}

//! The cycles of each frame before and after, against the budget.
//!
//! The scale is logarithmic, so that a game that uses a twentieth of its frame and a stall of a hundred frames can
//! both be seen, and an equal gain is an equal distance everywhere.

use maud::{Markup, html};
use v32_emu::isa::CYCLES_PER_FRAME;

use crate::cli::style::count;
use crate::replay::Cycles;

const WIDTH: f64 = 1100.0;
const HEIGHT: f64 = 300.0;
/// Room for the labels of the axes.
const LEFT: f64 = 84.0;
const BELOW: f64 = 26.0;
/// A longer play is drawn by the worst frame of each column.
const MAX_COLUMNS: usize = 1000;

pub fn frames(work: &[Cycles]) -> Markup {
    let each = work.len().div_ceil(MAX_COLUMNS).max(1);
    let columns = |side: fn(&Cycles) -> u64| -> Vec<u64> {
        work.chunks(each).map(|frames| frames.iter().map(side).fold(1, u64::max)).collect()
    };
    let (before, after) = (columns(|frame| frame.original), columns(|frame| frame.candidate));
    let budget = u64::from(CYCLES_PER_FRAME);
    let all = || before.iter().chain(&after).copied();
    let (low, high) = (all().fold(budget / 10, u64::min).ilog10(), (all().fold(budget, u64::max) as f64).log10() + 0.2);
    let y = |cycles: u64| (HEIGHT * (high - (cycles as f64).log10()) / (high - f64::from(low))).round();
    let x = |frame: usize| (LEFT + (WIDTH - LEFT) * frame as f64 / work.len().max(1) as f64).min(WIDTH);
    let area = |columns: &[u64]| {
        let step = |(column, &cycles): (usize, &u64)| format!("V{}H{:.1}", y(cycles), x((column + 1) * each));
        format!("M{LEFT} {HEIGHT}{}V{HEIGHT}Z", columns.iter().enumerate().map(step).collect::<String>())
    };
    let round_steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)));
    let tick = round_steps.into_iter().find(|step| step * 10 >= work.len()).expect("the steps go on");

    html! {
        p.legend { span.key.before {} "before" span.key.after {} "after" span.key.budget {} "the budget of a frame" }
        svg.chart viewBox={ "0 0 " (WIDTH) " " (HEIGHT + BELOW) } role="img" aria-label="Cycles in each frame" {
            path.before d=(area(&before)) {}
            path.after d=(area(&after)) {}
            @for cycles in (low..=high as u32).map(|power| 10u64.pow(power)) {
                path.grid d={ "M" (LEFT) " " (y(cycles)) "H" (WIDTH) } {}
                text x=(LEFT - 8.0) y=(y(cycles).max(6.0) + 4.0) text-anchor="end" { (count(cycles)) }
            }
            path.budget d={ "M" (LEFT) " " (y(budget)) "H" (WIDTH) } {}
            text.budget x=(LEFT - 8.0) y=(y(budget) + 4.0) text-anchor="end" { (count(budget)) }
            @for frame in (0..work.len()).step_by(tick).filter(|&frame| x(frame) < WIDTH - 24.0) {
                text x=(x(frame)) y=(HEIGHT + 20.0) text-anchor="middle" { (count(frame as u64)) }
            }
        }
        p.note { "A frame runs from one WAIT to the next. The scale is logarithmic." }
    }
}

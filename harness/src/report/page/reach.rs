//! The code that the program can reach and no play did.

use std::cmp::Reverse;

use maud::{Markup, html};
use v32_emu::isa::CARTRIDGE_BASE;

use super::{MAX_SHOWN, Subject, table};
use crate::cli::style::count;
use crate::coverage::Code;
use crate::safe::Build;
use crate::table::Column::{Figure, Text};
use crate::table::Table;

/// A function's instructions that can be reached.
#[derive(Clone, Default)]
struct Reach {
    all: u64,
    missed: u64,
    first_missed: Option<u32>,
}

pub fn missed(subject: &Subject, code: &Code, build: &Build) -> Markup {
    let tallies = &build.profile.tallies;
    let mut reaches = vec![Reach::default(); subject.functions.0.len()];
    for offset in code.reachable(tallies.keys().copied()) {
        let reach = &mut reaches[subject.functions.at(offset)];
        reach.all += 1;
        if !tallies.contains_key(&offset) {
            reach.missed += 1;
            reach.first_missed.get_or_insert(offset);
        }
    }
    let mut gaps: Vec<_> = subject.functions.0.iter().zip(reaches).filter(|(_, reach)| reach.missed > 0).collect();
    gaps.sort_by_key(|(_, reach)| Reverse(reach.missed));
    let never_entered = gaps.iter().filter(|(_, reach)| reach.missed == reach.all).count() as u64;
    let missed: u64 = gaps.iter().map(|(_, reach)| reach.missed).sum();

    let mut rows = gaps.iter().map(|(function, reach)| {
        let origin = reach.first_missed.and_then(|offset| subject.map.origin_at(CARTRIDGE_BASE + offset));
        let line = origin.and_then(|origin| subject.c_lines.describe(origin, &subject.map));
        vec![function.name.clone(), count(reach.missed), count(reach.all), line.unwrap_or_default()]
    });
    let columns = [Text("function"), Figure("never ran"), Figure("of"), Text("first at")];
    let (first, rest) = (Table::new("", &columns, rows.by_ref().take(MAX_SHOWN)), Table::new("", &columns, rows));
    html! {
        @if gaps.is_empty() {
            p { "Play ran every instruction that can be reached." }
        } @else {
            p {
                "Instructions that no play ran: " (count(missed)) ". Functions that none entered: " (count(never_entered))
                ". They are optimized like the rest; a play of your own, given with " code { "--inputs" }
                ", replays them too."
            }
            (table(&first))
            @if !rest.rows.is_empty() { details { summary { (rest.rows.len()) " more" } (table(&rest)) } }
        }
    }
}

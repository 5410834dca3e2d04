//! A report as one HTML page, with no script and nothing to fetch. Templates escape whatever they are given.

mod chart;
mod hot;
mod reach;
mod screens;

use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use v32_emu::isa::CYCLES_PER_FRAME;
use v32_emu::screen::Textures;
use v32_opt::{Outcome, Pass};

use super::{Bench, Configuration, Figures, Measured, Report, Searched, Verdict, tables};
use crate::c_lines::CLines;
use crate::cli::style::{count, percent};
use crate::map::Map;
use crate::profiler::Functions;
use crate::replay;
use crate::safe::{Build, Findings, Job, Section};
use crate::table::Column::{Figure, Text};
use crate::table::{Column, Table};

/// Of a longer list, the rest is folded away.
const MAX_SHOWN: usize = 10;

/// What the page shows of a program besides its code. Reading it can fail, so that comes before the long work.
pub struct Extras {
    pub c_lines: CLines,
    pub textures: Textures,
}

/// One program's part of the page.
pub struct Chapter(Markup);

/// The input program, and how its parts are named.
struct Subject<'a> {
    map: Map<'a>,
    functions: Functions,
    c_lines: &'a CLines,
}

impl Report {
    /// `chapters` has one for each program.
    pub fn to_html(&self, chapters: &[Chapter]) -> String {
        let title = match &self.programs[..] {
            [program] => file_name(&program.program),
            programs => format!("{} programs", programs.len()),
        };
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) " · v32opt-safe" }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    @if self.programs.len() > 1 {
                        article {
                            h1 { (title) }
                            nav {
                                @for (number, program) in self.programs.iter().enumerate() {
                                    a href={ "#program-" (number) } { (file_name(&program.program)) } " "
                                }
                            }
                            @for overview in self.tables() { h2 { (overview.title) } (table(&overview)) }
                        }
                    }
                    @for (number, chapter) in chapters.iter().enumerate() {
                        article id={ "program-" (number) } { (chapter.0) }
                    }
                    footer { "Made by v32opt-safe " (env!("CARGO_PKG_VERSION")) "." }
                }
            }
        };
        page.into_string() + "\n"
    }
}

impl Bench<'_> {
    /// The page of one build, or else why that build is wrong.
    pub fn page(&self, searched: Searched, extras: &Extras) -> Result<String, String> {
        let measured = self.measure(&Configuration::TIERS, Some(searched));
        if let Some(cause) = measured.searched().cause() {
            return Err(format!("the result differs in the play that the page measures, {cause}"));
        }
        let chapter = Chapter::new(self, searched, &measured, extras);
        Ok(Report::new(vec![measured]).to_html(&[chapter]))
    }
}

impl Measured {
    fn searched(&self) -> &Verdict {
        let row = self.rows.iter().find(|row| row.configuration == Configuration::Searched);
        &row.expect("a page is of a searched build").verdict
    }
}

impl Chapter {
    /// `measured` is what `bench` gave for `searched`.
    pub fn new(bench: &Bench, searched: Searched, measured: &Measured, extras: &Extras) -> Chapter {
        bench.progress.show("drawing the page");
        let verdict = measured.searched();
        let map = Map::new(searched.job.program);
        let subject = Subject { functions: Functions::new(&map, []), map, c_lines: &extras.c_lines };
        let (job, build) = (searched.job, searched.build.ok());
        let same = build.zip(verdict.figures());
        Chapter(html! {
            h1 { (file_name(&measured.program)) }
            @if let Some((build, figures)) = same {
                (headline(measured, figures, build))
                h2 { "Cycles in each frame" }
                @if let Ok(comparison) = replay::compare(bench.game, &build.solution.evidence.words, bench.book) {
                    (chart::frames(&comparison.work().collect::<Vec<_>>()))
                }
            } @else if let Some(cause) = verdict.cause() {
                p.verdict.bad { "The optimized program does not do the same: " (cause) }
            }
            h2 { "Tiers" }
            (table(&measured.table().with_notes(["The -O tiers have no profile. Searched is what the main command writes."])))
            @if let Some(build) = build {
                (findings(job, build))
                h2 { "Screens that the player reached" }
                (screens::gallery(job.game, job.book, &extras.textures))
                @if same.is_some() {
                    h2 { "Hot functions" }
                    (hot::functions(&subject, bench, build))
                }
                h2 { "Never reached" }
                (reach::missed(&subject, job.code, build))
                h2 { "Passes" }
                @if let Some(passes) = tables::passes(std::slice::from_ref(measured)) { (table(&passes)) }
                h3 { "Rewrites in the searched build" }
                (table(&rewrites(&build.solution.outcome)))
            }
        })
    }
}

fn headline(measured: &Measured, after: &Figures, build: &Build) -> Markup {
    let before = &measured.original;
    let load = |figures: &Figures| percent(figures.p99_frame, CYCLES_PER_FRAME.into());
    let cards = [
        (format!("{:.2}×", after.speedup), "as fast", format!("over {} frames", count(measured.frames))),
        (load(after), "of the budget", format!("in the 99th-percentile frame; was {}", load(before))),
        (count(after.dropped_frames), "dropped frames", format!("was {}", count(before.dropped_frames))),
        (count(after.words), "words", format!("was {}", count(before.words))),
        (format!("{:.0}%", build.coverage.percent()), "of the code played", "of all that can be reached".to_owned()),
    ];
    html! {
        p.verdict.good {
            "The same behaviour in the " (count(build.solution.evidence.comparison.frames()))
            " frames that the build was checked on, and in the play measured here."
        }
        div.cards {
            @for (figure, unit, remark) in cards { div { strong { (figure) } span { (unit) } small { (remark) } } }
        }
    }
}

fn findings(job: &Job, build: &Build) -> Markup {
    html! {
        h2 { "Findings" }
        dl.findings {
            @for Section { heading, items } in Findings::new(job, build).sections() {
                @let (shown, rest) = items.split_at(items.len().min(MAX_SHOWN));
                dt { (heading) }
                dd {
                    @if items.is_empty() { span.dim { "None" } }
                    @for item in shown { p { (item) } }
                    @if !rest.is_empty() {
                        details { summary { (rest.len()) " more" } @for item in rest { p { (item) } } }
                    }
                }
            }
        }
    }
}

fn rewrites(outcome: &Outcome) -> Table {
    let made = |&pass: &Pass| (pass, outcome.rounds.iter().map(|round| round.get(pass)).sum::<u64>());
    let rows = Pass::ALL.iter().map(made).filter(|&(_, made)| made > 0);
    let rows = rows.map(|(pass, made)| vec![pass.name().to_owned(), count(made), pass.description().to_owned()]);
    Table::new("Rewrites", &[Text("pass"), Figure("rewrites"), Text("what it does")], rows)
}

/// Without its title.
fn table(table: &Table) -> Markup {
    let alignment = |column: &Column| column.is_figure().then_some("figure");
    html! {
        div.scroll {
            table {
                thead { tr { @for column in &table.columns { th class=[alignment(column)] { (column.heading()) } } } }
                tbody {
                    @for row in &table.rows {
                        tr { @for (cell, column) in row.iter().zip(&table.columns) { td class=[alignment(column)] { (cell) } } }
                    }
                }
            }
        }
        @for note in &table.notes { p.note { (note) } }
    }
}

/// A bar that is as much of its track as `part` is of `whole`.
fn bar(class: &str, part: u64, whole: u64) -> Markup {
    html! { span class={ "bar " (class) } style={ "width:" (percent(part.min(whole), whole)) } {} }
}

fn file_name(path: &str) -> String {
    Path::new(path).file_name().map_or(path.into(), |name| name.to_string_lossy()).into_owned()
}

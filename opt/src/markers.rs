//! The `;@` markers that third-party compilers write into comments.
//!
//! `;@v` and the wish `noinline` are honoured. `;@src` follows its instructions. The other markers state facts
//! about registers, frames and loops that optimizing makes false, so they are dropped; none is ever trusted.

use rustc_hash::FxHashMap;

use crate::asm::{Item, Origin, Program, Statement};
use crate::{Exclusion, Pass};

const STATED_FACTS: [&str; 6] = ["@hints", "@fn", "@loop", "@var", "@scope", "@home"];
const SOURCE: &str = "@src";
/// What `;@src` says of code that comes from no source line.
const NO_SOURCE: &str = "-";

fn parts(statement: &Statement) -> impl Iterator<Item = &str> {
    statement.comment.iter().flat_map(|comment| comment.split(';'))
}

/// What follows `name` in each such marker of `statement`.
fn arguments<'a>(statement: &'a Statement, name: &'a str) -> impl Iterator<Item = &'a str> {
    let rests = parts(statement).filter_map(move |part| part.strip_prefix(name));
    rests.filter(|rest| rest.is_empty() || rest.starts_with([' ', '\t'])).map(str::trim)
}

/// An exclusion for each `;@fn LABEL ... noinline`.
pub fn exclusions(program: &Program) -> impl Iterator<Item = Exclusion> {
    program.statements.iter().flat_map(|statement| arguments(statement, "@fn")).filter_map(|text| {
        let mut words = text.split_whitespace();
        let label = words.next()?;
        words.any(|word| word == "noinline").then(|| Exclusion::PassIn(Pass::Inline, label.into()))
    })
}

/// Drops the markers that state facts about the code before it was optimized.
pub fn drop_facts(program: &mut Program) {
    drop_markers(program, &STATED_FACTS);
}

pub fn drop_sources(program: &mut Program) {
    drop_markers(program, &[SOURCE]);
}

fn drop_markers(program: &mut Program, names: &[&str]) {
    let stays = |part: &&str| !part.starts_with('@') || !names.contains(&part.split_whitespace().next().unwrap_or(""));
    program.statements.retain_mut(|statement| {
        if parts(statement).all(|part| stays(&part)) {
            return true;
        }
        let rest: Vec<_> = parts(statement).filter(stays).collect();
        statement.comment = (!rest.is_empty()).then(|| rest.join(";").into());
        statement.comment.is_some() || statement.item != Item::Blank
    });
}

/// Gives each instruction of `output` the source position that its line had in `input`.
pub fn carry_sources(input: &Program, output: &mut Program) {
    let mut sources = FxHashMap::<Origin, &str>::default();
    let mut current = None;
    for statement in &input.statements {
        current = arguments(statement, SOURCE).last().or(current);
        sources.extend(current.map(|source| (statement.origin, source)));
    }
    if sources.is_empty() {
        return;
    }
    drop_sources(output);
    let mut current = NO_SOURCE;
    for statement in std::mem::take(&mut output.statements) {
        let source = sources.get(&statement.origin).copied().unwrap_or(NO_SOURCE);
        if statement.instr().is_some() && std::mem::replace(&mut current, source) != source {
            let comment = Some(format!("{SOURCE} {source}").into());
            output.statements.push(Statement { item: Item::Blank, origin: statement.origin, comment });
        }
        output.statements.push(statement);
    }
}

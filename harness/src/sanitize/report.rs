//! Findings in words.

use std::fmt;

use rustc_hash::FxHashSet;
use serde::Serialize;
use v32_emu::isa::CARTRIDGE_BASE;

use super::{Bug, Finding, Remedy, Target};
use crate::c_lines::CLines;
use crate::play::Playbook;
use crate::shadow::{Listing, Site, Use};

/// A bug in the game, as the user is told of it.
#[derive(Clone, Debug, Serialize)]
pub struct GameBug {
    /// `uninitialised`, `out-of-bounds`, `address`, `stack` or `hardware-error`.
    pub kind: &'static str,
    pub what: String,
    pub function: Option<String>,
    /// `game.asm:12`, or an address.
    pub line: String,
    pub c_line: Option<String>,
    pub play: String,
    pub frame: u64,
    /// What the build did about it.
    pub remedy: Option<String>,
}

impl fmt::Display for GameBug {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.line)?;
        self.c_line.iter().try_for_each(|line| write!(f, " ({line})"))?;
        self.function.iter().try_for_each(|function| write!(f, ", in {function}"))?;
        write!(f, ", frame {} of the play {}:\n    {}", self.frame, self.play, self.what)?;
        self.remedy.iter().try_for_each(|remedy| write!(f, "\n    {remedy}"))
    }
}

/// One entry for each bug. `remedies` has one for each finding, or none.
pub fn describe(listing: &Listing, book: &Playbook, findings: &[Finding], remedies: &[Remedy]) -> Vec<GameBug> {
    // The C lines are a help, and no reason to fail.
    let c_lines = if findings.is_empty() { None } else { CLines::beside(listing.program).ok() };
    let words = Words(listing);
    let mut told = FxHashSet::default();
    let mut bugs = Vec::new();
    for (index, finding) in findings.iter().enumerate() {
        let (site, remedy) = (finding.seen.site, remedies.get(index));
        let is_in_program = (site as usize) < listing.sites();
        let function = listing.function_around(site).filter(|_| is_in_program);
        // One loop may read many unwritten words, and one wrong index may serve many instructions.
        let sameness = match finding.bug {
            Bug::Unwritten { function, .. } if !matches!(remedy, Some(Remedy::Repair(_))) => {
                (Bug::Unwritten { function, offset: 0 }, Some(site as usize))
            }
            Bug::Stray { from, writes, .. } => (Bug::Stray { site: 0, from, writes }, function),
            bug => (bug, None),
        };
        if !told.insert((sameness, finding.matters)) {
            continue;
        }
        let (kind, what) = words.bug(finding);
        let origin = listing.program.statements[listing.statement(site)].origin;
        bugs.push(GameBug {
            kind,
            what,
            function: function.map(|function| listing.functions[function].name.clone()),
            line: words.line(site),
            c_line: c_lines
                .as_ref()
                .filter(|_| is_in_program)
                .and_then(|lines| lines.at(origin))
                .map(ToString::to_string),
            play: book.plays[finding.seen.play].name.clone(),
            frame: finding.seen.frame,
            remedy: remedy.map(|remedy| words.remedy(finding, remedy)),
        });
    }
    bugs
}

struct Words<'a>(&'a Listing<'a>);

impl Words<'_> {
    fn line(&self, site: Site) -> String {
        let (listing, program) = (self.0, self.0.program);
        let origin = program.statements[listing.statement(site)].origin;
        match program.files.get(origin.file).filter(|_| (site as usize) < listing.sites()) {
            Some(file) => format!("{}:{}", file.display(), origin.line),
            None => format!("0x{:08X}", CARTRIDGE_BASE.wrapping_add(site)),
        }
    }

    fn target(&self, target: Target) -> String {
        match target {
            Target::Frame(function) => format!("the frame of {}", self.0.functions[function].name),
            Target::Arguments(function) => format!("the arguments of {}", self.0.functions[function].name),
            Target::Returned => "the frame of a function that has returned".into(),
            Target::Stack | Target::Number => "the stack".into(),
            Target::Rom(object) | Target::Global(object) => self.0.objects[object].name.clone(),
        }
    }

    fn bug(&self, finding: &Finding) -> (&'static str, String) {
        let effect = finding.decided.map(|(how, site)| {
            let effect = match how {
                Use::Branch => "decides a branch".to_owned(),
                Use::Address => "goes into an address".to_owned(),
                Use::Operand => "can raise a hardware error".to_owned(),
                Use::Port(port) => format!("reaches {port}"),
                Use::Card => "reaches the memory card".to_owned(),
            };
            if site == finding.seen.site { effect } else { format!("{effect} at {}", self.line(site)) }
        });
        match finding.bug {
            Bug::Unwritten { function, offset } => {
                let (name, effect) = (&self.0.functions[function].name, effect.unwrap_or_default());
                (
                    "uninitialised",
                    format!("the local [BP{:+}] of {name} is read before it is written, and {effect}", offset + 1),
                )
            }
            Bug::Stray { from, writes, .. } => {
                let access = if writes { "a write" } else { "a read" };
                let what = match from {
                    Target::Number => format!("{access} reaches the stack through a bare number"),
                    Target::Returned => format!("{access} reaches {}", self.target(from)),
                    _ => format!("{access} leaves {}", self.target(from)),
                };
                let effect = effect.filter(|_| !writes).map(|effect| format!(", and the word {effect}"));
                ("out-of-bounds", what + &effect.unwrap_or_default())
            }
            Bug::Exposed { of, .. } => {
                let space = if let Target::Rom(_) = of { "ROM" } else { "stack" };
                let ignored = if finding.matters { "" } else { ", which does the same with any such number" };
                ("address", format!("a {space} address ({}) {}{ignored}", self.target(of), effect.unwrap_or_default()))
            }
            Bug::Unbalanced { trampoline } => {
                ("stack", format!("a call through {} comes back with SP moved", self.0.functions[trampoline].name))
            }
            Bug::Error { error, .. } => ("hardware-error", format!("hardware error {} ({error})", error.code())),
        }
    }

    fn remedy(&self, finding: &Finding, remedy: &Remedy) -> String {
        match remedy {
            Remedy::Needless => "the optimized game does the same".into(),
            Remedy::Repair(repair) => {
                let often = if finding.values.len() > 1 { " most often; the plays are the same with it" } else { "" };
                format!("repaired: it starts as 0x{:08X}, which the original found there{often}", repair.value)
            }
            Remedy::Keep { functions, stack, rom } => {
                let functions = functions.iter().map(|&function| &*self.0.functions[function].name);
                let places = [stack.then_some("the place of the stack"), rom.then_some("the addresses in ROM")];
                format!(
                    "left unchanged: {}",
                    functions.chain(places.into_iter().flatten()).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }
}

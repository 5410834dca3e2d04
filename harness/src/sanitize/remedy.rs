//! Withdraws the assumptions that a game breaks.
//!
//! A local that is read before it is written gets the value that the original found there most often, if the plays
//! come out the same with it. Wherever else a bug's effect hangs on the layout of the stack, the functions whose
//! frames make that layout stay as they are.

use std::collections::BTreeSet;

use v32_opt::{Exclusion, Options, Pass, PassSet, Repair, Treatment, asm};

use super::{Bug, Finding, Target};
use crate::game::Game;
use crate::play::Playbook;
use crate::replay;
use crate::shadow::Listing;

/// A function with more unwritten words than this has an array of them, of which other plays may read other parts.
const MAX_REPAIRS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// The optimized program does the same anyway.
    Needless,
    Repair(Repair),
    Keep {
        functions: BTreeSet<usize>,
        /// Whether the stack and the ROM must stay at their addresses.
        stack: bool,
        rom: bool,
    },
}

impl Remedy {
    fn keep(finding: &Finding) -> Remedy {
        let rom =
            matches!(finding.bug, Bug::Exposed { of: Target::Rom(_), .. } | Bug::Stray { from: Target::Rom(_), .. });
        Remedy::Keep { functions: finding.functions.clone(), stack: finding.pins_stack, rom }
    }

    pub fn apply(&self, listing: &Listing, options: &mut Options) {
        match self {
            Remedy::Needless => {}
            Remedy::Repair(repair) => {
                let is_given = |given: &Repair| (&given.function, given.offset) == (&repair.function, repair.offset);
                if !options.repairs.iter().any(is_given) {
                    options.repairs.push(repair.clone());
                }
            }
            Remedy::Keep { functions, stack, rom } => {
                let names = functions.iter().map(|&function| listing.functions[function].name.clone());
                options.exclusions.extend(names.map(Exclusion::Function));
                options.passes.set(Pass::StaticFrames, options.passes.contains(Pass::StaticFrames) && !stack);
                options.fixed_rom |= rom;
            }
        }
    }
}

/// The remedy for each finding in a build with `options`.
pub fn remedies(
    listing: &Listing,
    game: &Game,
    book: &Playbook,
    findings: &[Finding],
    options: &Options,
) -> Vec<Remedy> {
    let owner =
        |finding: &Finding| if let Bug::Unwritten { function, .. } = finding.bug { Some(function) } else { None };
    let first_choice = |finding: &Finding| match (finding.bug, finding.usual_value()) {
        _ if !finding.matters => Remedy::Needless,
        (Bug::Unwritten { function, offset }, Some(value))
            if findings.iter().filter(|other| owner(other) == Some(function)).count() <= MAX_REPAIRS =>
        {
            Remedy::Repair(Repair { function: listing.functions[function].name.clone(), offset, value })
        }
        _ => Remedy::keep(finding),
    };
    let mut remedies: Vec<Remedy> = findings.iter().map(first_choice).collect();
    let is_repair = |remedy: &Remedy| matches!(remedy, Remedy::Repair(_));
    if !remedies.iter().any(is_repair) || holds(listing, game, book, &remedies, options) {
        return remedies;
    }

    // Some repair does not do, so they are taken up again one function at a time.
    let repairs = std::mem::replace(&mut remedies, Vec::with_capacity(findings.len()));
    let cautious =
        |(remedy, finding): (&Remedy, _)| if is_repair(remedy) { Remedy::keep(finding) } else { remedy.clone() };
    remedies.extend(repairs.iter().zip(findings).map(cautious));
    let owners: BTreeSet<usize> = findings.iter().filter_map(owner).collect();
    for &function in owners.iter().filter(|_| owners.len() > 1).take(MAX_REPAIRS) {
        let choose =
            |index: usize| if owner(&findings[index]) == Some(function) { &repairs } else { &remedies }[index].clone();
        let bolder: Vec<Remedy> = (0..findings.len()).map(choose).collect();
        if bolder != remedies && holds(listing, game, book, &bolder, options) {
            remedies = bolder;
        }
    }
    remedies
}

/// Whether the repairs among `remedies` take effect and leave the plays the same, when little else is done.
fn holds(listing: &Listing, game: &Game, book: &Playbook, remedies: &[Remedy], options: &Options) -> bool {
    let mut trial = Options { passes: PassSet::default(), ..options.clone() };
    trial.passes.set(Pass::Dce, options.passes.iter().any(|pass| !pass.is_peephole()));
    remedies.iter().for_each(|remedy| remedy.apply(listing, &mut trial));
    let Ok(outcome) = crate::search::catch_bug(|| v32_opt::optimize(listing.program, &trial)) else { return false };
    let is_kept = |name: &String| {
        outcome.functions.iter().any(|it| it.name == *name && matches!(it.treatment, Treatment::Kept(_)))
    };
    !remedies.iter().any(|remedy| matches!(remedy, Remedy::Repair(repair) if is_kept(&repair.function)))
        && replay::compare(game, &asm::assemble(&outcome.program), book).is_ok()
}

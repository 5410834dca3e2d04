//! The two programs, and the functions that can be entered in both.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use v32_emu::isa::{CARTRIDGE_BASE, Reg, RegSet};
use v32_opt::asm::{Instr, Label, Operand, Program, Statement};
use v32_opt::machine::Liveness;
use v32_opt::{Convention, Options, Outcome, Place, Treatment};

use super::shortcuts::shortcuts;
use crate::map::Map;
use crate::shadow::{Kind, Listing, Site, Word};

/// A function that keeps its convention is given this many words of arguments.
const KEPT_ARGUMENTS: i32 = 12;

/// A function that can be entered in both programs.
pub struct Unit<'a> {
    /// Its index in the listing.
    pub function: usize,
    pub name: &'a str,
    /// `None` if it has the places of the original.
    pub convention: Option<&'a Convention>,
    /// Its statements in the candidate.
    pub statements: std::ops::Range<usize>,
    pub size: u64,
    /// Of its code and convention, but not of its callees'.
    pub digest: u64,
}

impl Unit<'_> {
    /// The place of each input in the original, and in the candidate if it has one there.
    pub fn inputs(&self) -> Vec<(Place, Option<Place>)> {
        let Some(Convention { inputs, bounds, .. }) = self.convention else {
            let regs = RegSet::GENERAL.without(Reg::BP).iter().map(Place::Reg);
            return regs.chain((1..=KEPT_ARGUMENTS).map(Place::Stack)).map(|place| (place, Some(place))).collect();
        };
        let folded = bounds.iter().filter(|bound| inputs.iter().all(|input| input.0 != bound.0));
        inputs.iter().map(|&(from, to)| (from, Some(to))).chain(folded.map(|bound| (bound.0, None))).collect()
    }
}

pub struct Subject<'a> {
    pub listing: &'a Listing<'a>,
    pub candidate: Map<'a>,
    pub words: &'a [u32],
    pub units: Vec<Unit<'a>>,
    /// The addresses that a call through a register may go to.
    pub targets: Vec<Word>,
    /// The calls whose callee is checked as part of its caller.
    pub inlined: FxHashSet<Site>,
    /// For each function, whether it or a callee has a WAIT.
    pub waits: Vec<bool>,
    /// By site: see [`shortcuts`].
    pub shortcuts: Vec<Option<bool>>,
    /// By function and offset.
    pub repairs: FxHashMap<(usize, i32), u32>,
    /// For each word of the candidate at which a branch starts, the instruction of the original that it came from.
    pub sources: Vec<Option<Site>>,
    /// For each object of the listing, its address in the candidate.
    moved: Vec<Option<u32>>,
    liveness: [Liveness; 2],
}

impl<'a> Subject<'a> {
    pub fn new(listing: &'a Listing<'a>, outcome: &'a Outcome, words: &'a [u32], options: &Options) -> Subject<'a> {
        let (original, program) = (listing.program, &outcome.program);
        let candidate = Map::new(program);
        let labelled = program.statements.iter().enumerate();
        let labelled: FxHashMap<&str, usize> =
            labelled.filter_map(|(index, statement)| Some((program.labels.name(statement.label()?), index))).collect();
        let address = |name: &str| labelled.get(name).map(|&index| CARTRIDGE_BASE + candidate.offsets[index]);

        let taken = || (0..listing.functions.len()).filter(|&function| listing.functions[function].address_taken);
        let exported = |program: &Program| -> Vec<Label> {
            let names = taken().map(|function| &*listing.functions[function].name);
            let names = names.filter(|name| !listing.rom_moves && labelled.contains_key(name));
            names.filter_map(|name| program.labels.find(name)).collect()
        };
        let target = |function: usize| match original.labels.find(&listing.functions[function].name) {
            Some(label) if listing.rom_moves => listing.label(label),
            _ => Word::number(CARTRIDGE_BASE + listing.entry(function)),
        };
        let origins: FxHashSet<_> = outcome.inlined.iter().map(|site| site.origin).collect();
        let inlined = original.statements.iter().zip(&listing.offsets).filter(|call| origins.contains(&call.0.origin));
        let function_named = |name: &str| listing.functions.iter().position(|function| function.name == name);
        let repairs = options.repairs.iter().filter_map(|repair| {
            let report = outcome.functions.iter().find(|function| function.name == repair.function)?;
            let function = function_named(&report.name).filter(|_| !matches!(report.treatment, Treatment::Kept(_)));
            Some(((function?, repair.offset), repair.value))
        });
        let sites: FxHashMap<_, _> = original.statements.iter().map(|line| line.origin).zip(&listing.offsets).collect();
        let mut sources = Vec::new();
        for (statement, &offset) in program.statements.iter().zip(&candidate.offsets) {
            if let Some(Instr::Branch { .. }) = statement.instr() {
                sources.resize(offset as usize, None);
                sources.push(Some(sites.get(&statement.origin).map_or(0, |&&site| site)));
            }
        }
        Subject {
            sources,
            units: units(listing, outcome, &labelled),
            targets: taken().map(target).collect(),
            inlined: inlined.map(|(_, &site)| site).collect(),
            shortcuts: shortcuts(listing),
            waits: waiting_functions(listing),
            repairs: repairs.collect(),
            moved: listing.objects.iter().map(|object| address(&object.name)).collect(),
            liveness: [original, program].map(|program| Liveness::new(program, &exported(program))),
            listing,
            candidate,
            words,
        }
    }

    /// What the candidate must have where the original has `word`, if that is known.
    pub fn counterpart(&self, word: Word) -> Option<u32> {
        match word.tag.kind() {
            Kind::Number | Kind::Global => Some(word.value),
            Kind::Rom => {
                let distance = word.value.wrapping_sub(self.listing.object(word.tag).address);
                Some(self.moved[word.tag.index() as usize]?.wrapping_add(distance))
            }
            _ => None,
        }
    }

    /// The registers that a caller may read after the original's RET at `site`, and the candidate's at `address`.
    pub fn live_at_return(&self, site: Site, address: u32) -> [RegSet; 2] {
        let candidate = self.candidate.statement_at(address).map(|statement| self.liveness[1].live_before(statement));
        [self.liveness[0].live_before(self.listing.statement(site)), candidate.unwrap_or(RegSet::ALL)]
    }
}

fn units<'a>(listing: &Listing, outcome: &'a Outcome, labelled: &FxHashMap<&str, usize>) -> Vec<Unit<'a>> {
    let program = &outcome.program;
    let mut units = Vec::new();
    for report in &outcome.functions {
        let convention = match &report.treatment {
            Treatment::Rebuilt(convention) => Some(convention),
            Treatment::Kept(_) => None,
            Treatment::Removed => continue,
        };
        let site = listing.offsets[report.entry];
        let first = if site == 0 { Some(0) } else { labelled.get(&*report.name).copied() };
        if let (Some(function), Some(first)) = (listing.function_at(site), first) {
            units.push(Unit { function, name: &report.name, convention, statements: first..first, size: 0, digest: 0 });
        }
    }
    units.sort_by_key(|unit| unit.statements.start);
    let mut end = program.statements.len();
    for unit in units.iter_mut().rev() {
        unit.statements.end = std::mem::replace(&mut end, unit.statements.start);
        let mut hasher = FxHasher::default();
        (unit.name, unit.convention.map(|it| (&it.inputs, &it.outputs, &it.bounds, it.clobbers))).hash(&mut hasher);
        for statement in &program.statements[unit.statements.clone()] {
            let instr = statement.instr();
            let label = statement.label().or(instr.and_then(Instr::label));
            let words: Vec<u32> = instr.into_iter().flat_map(|instr| instr.encode(|_| 0)).collect();
            (label.map(|label| program.labels.name(label)), words).hash(&mut hasher);
            unit.size += u64::from(instr.is_some());
        }
        unit.digest = hasher.finish();
    }
    units
}

fn waiting_functions(listing: &Listing) -> Vec<bool> {
    let mut callers = vec![Vec::new(); listing.functions.len()];
    let mut pending = Vec::new();
    for (instr, &site) in listing.program.statements.iter().map(Statement::instr).zip(&listing.offsets) {
        match instr {
            Some(Instr::Wait) => pending.extend(listing.function_around(site)),
            Some(Instr::Call(Operand::Label(label))) => {
                if let Some(callee) = listing.function_at(listing.label(label).value - CARTRIDGE_BASE) {
                    callers[callee].extend(listing.function_around(site));
                }
            }
            _ => {}
        }
    }
    let mut waits = vec![false; listing.functions.len()];
    while let Some(function) = pending.pop() {
        if !std::mem::replace(&mut waits[function], true) {
            pending.extend(&callers[function]);
        }
    }
    waits
}

//! The movable copy of an image's code, and how it is joined to the image again.

use std::collections::BTreeMap;

use v32_emu::isa::{ADDRESS_MASK, CARTRIDGE_BASE};

use super::discover::{Discovery, Pointee, name};
use super::listing::ROW;
use crate::Profile;
use crate::asm::{Data, Instr, Item, Label, Operand, Origin, Program, Statement, assemble, limits};
use crate::machine::{self, Dependence, Graph, Habit, Numbers, Stack};

pub(crate) struct Copy<'a> {
    original: &'a Program,
    /// The offset of each statement of the original.
    offsets: Vec<u32>,
    pub image: Vec<u32>,
    pub program: Program,
    /// For each statement of the copy, its position in the image.
    positions: Vec<u32>,
    /// The label of each position that a number may lead to. The image gets a JMP at those of functions.
    pointees: BTreeMap<u32, (Pointee, Label)>,
}

impl<'a> Copy<'a> {
    /// The copy, or what makes one unsafe.
    pub fn new(original: &'a Program) -> Result<Copy<'a>, Dependence> {
        let image = assemble(original);
        let mut found = Discovery::new(&image);
        let mut pointed_to = found.pointed_to();
        let (offsets, program) = (original.offsets(), Program::default());
        let mut copy =
            Copy { original, offsets, image: Vec::new(), program, positions: Vec::new(), pointees: BTreeMap::new() };
        copy.fill(&found, &BTreeMap::new());
        let graph = Graph::new(&copy.program, &[]);
        let numbers: Vec<u32> = pointed_to.keys().copied().collect();
        pointed_to.retain(|_, pointee| *pointee != Pointee::Data);
        if !pointed_to.is_empty() && Stack::new(&copy.program, &graph).dispatches(&copy.program, &graph) {
            pointed_to.keys().for_each(|&position| found.explore(position));
            copy.fill(&found, &pointed_to);
        }
        copy.check(&found, &numbers)?;
        Ok(Copy { image, ..copy })
    }

    /// The index of the original statement that holds the word at `position`.
    fn statement_at(&self, position: u32) -> usize {
        self.offsets.partition_point(|&offset| offset <= position) - 1
    }

    /// The labels and comments that stand before the word at `position` in the original, and its own statement.
    fn heading(&self, position: u32) -> (&'a [Statement], &'a Statement) {
        let (statements, index) = (&self.original.statements, self.statement_at(position));
        let first = self.offsets.partition_point(|&offset| offset < position).min(index);
        (&statements[first..index], &statements[index])
    }

    fn fill(&mut self, found: &Discovery, pointed_to: &BTreeMap<u32, Pointee>) {
        let Program { labels, files, constants, .. } = self.original;
        let mut program = Program {
            labels: labels.clone(),
            files: files.clone(),
            constants: constants.clone(),
            ..Program::default()
        };
        let follows =
            |position: u32, instr: Instr| found.code.range(position + 1..position + instr.words()).next().is_none();
        let falling = found
            .code
            .iter()
            .filter_map(|(&position, instr)| Some((position, instr.filter(|instr| instr.falls_through())?)));
        let past_overlaps = falling
            .filter(|&(position, instr)| !follows(position, instr))
            .map(|(position, instr)| position + instr.words());
        let mut labels = BTreeMap::new();
        for position in
            found.called.iter().chain(pointed_to.keys()).chain(&found.jumped_to).copied().chain(past_overlaps)
        {
            let own = self.heading(position).0.iter().rev().find_map(Statement::label);
            let is_function = found.called.contains(&position) || pointed_to.contains_key(&position);
            labels
                .entry(position)
                .or_insert_with(|| own.unwrap_or_else(|| program.labels.fresh(&name(position, is_function))));
        }

        self.positions.clear();
        for (&position, &instr) in &found.code {
            let (heading, own) = self.heading(position);
            let mut add = |item| program.statements.push(Statement::new(item, own.origin));
            let fresh =
                labels.get(&position).copied().filter(|_| heading.iter().all(|statement| statement.label().is_none()));
            fresh.map(Item::Label).into_iter().for_each(&mut add);
            program.statements.extend_from_slice(heading);
            let link = |instr: Instr| {
                found.target(instr).map_or(instr, |target| instr.retarget(Operand::Label(labels[&target])))
            };
            // The word stands in for one that is no instruction, or for the end of the image.
            let item = instr.map_or(Item::Data(Data::Integers(vec![0])), |instr| Item::Instr(link(instr)));
            program.statements.push(Statement { item, origin: own.origin, comment: own.comment.clone() });
            if let Some(instr) = instr.filter(|&instr| instr.falls_through() && !follows(position, instr)) {
                let onward = Instr::Jmp(Operand::Label(labels[&(position + instr.words())]));
                program.statements.push(Statement::new(Item::Instr(onward), own.origin));
            }
            self.positions.resize(program.statements.len(), position);
        }
        self.pointees =
            pointed_to.iter().map(|(&position, &pointee)| (position, (pointee, labels[&position]))).collect();
        self.program = program;
    }

    fn labels_of(&self, wanted: fn(Pointee) -> bool) -> impl Iterator<Item = (u32, Label)> {
        self.pointees
            .iter()
            .filter(move |(_, (pointee, _))| wanted(*pointee))
            .map(|(&position, &(_, label))| (position, label))
    }

    /// Fails if something is seen to need a word that a JMP will replace, or the emptiness past the image.
    /// `numbers` are the positions that the image points to, in order.
    fn check(&self, found: &Discovery, numbers: &[u32]) -> Result<(), Dependence> {
        let refuse = |habit, position| Err(Dependence { habit, statement: self.statement_at(position) });
        let patched: Vec<u32> =
            [0].into_iter().chain(self.labels_of(Pointee::is_code).map(|(position, _)| position)).collect();
        let addresses = |wanted| self.labels_of(wanted).map(|(position, _)| CARTRIDGE_BASE + position).collect();
        let (code, tables) = (addresses(Pointee::is_code), addresses(|pointee| pointee == Pointee::JumpTable));
        let dependences = machine::numbered_dependences(&self.program, &self.exported(), &Numbers { code, tables });
        if let Some(dependence) = dependences.iter().find(|dependence| dependence.habit != Habit::NumericAddress) {
            return refuse(dependence.habit, self.positions[dependence.statement]);
        }
        let size = found.words.len() as u32;
        if let Some(&position) =
            patched.iter().find(|&&position| position + 1 == size || numbers.binary_search(&(position + 1)).is_ok())
        {
            return refuse(Habit::ReadsCode, position);
        }
        for (statement, &position) in self.program.statements.iter().zip(&self.positions) {
            let Some(instr) = statement.instr() else { continue };
            let Some(address) = machine::numeric_access(instr, size) else { continue };
            let at = (address & ADDRESS_MASK) - CARTRIDGE_BASE;
            if at >= size || instr.target().is_some() || patched.binary_search(&at.saturating_sub(1)).is_ok() {
                return refuse(Habit::NumericAddress, position);
            }
        }
        Ok(())
    }

    /// The labels that a jump through a register may lead to.
    pub fn exported(&self) -> Vec<Label> {
        self.pointees.values().map(|&(_, label)| label).collect()
    }

    /// The functions that may be data and so get no JMP. The image's version runs, so the copy's must stay like it.
    pub fn doubtful(&self) -> impl Iterator<Item = &str> {
        self.labels_of(|pointee| pointee == Pointee::Doubtful).map(|(_, label)| self.program.labels.name(label))
    }

    /// A profile of the image, as one of the copy.
    pub fn profile(&self, profile: &Profile) -> Profile {
        let instrs = self.program.statements.iter().zip(self.program.offsets()).zip(&self.positions);
        let tallies = instrs.filter(|((statement, _), _)| statement.instr().is_some());
        Profile {
            tallies: tallies
                .filter_map(|((_, offset), position)| Some((offset, *profile.tallies.get(position)?)))
                .collect(),
        }
    }

    /// The index in the original of a statement of the copy.
    pub fn original_statement(&self, statement: usize) -> usize {
        self.statement_at(self.positions[statement])
    }

    /// The image with its JMPs, followed by `optimized`, unless that outgrows a cartridge.
    pub fn join(&self, mut optimized: Program) -> Option<Program> {
        let start = optimized.labels.fresh("_optimized_start");
        let mut patches: BTreeMap<u32, Label> = self.labels_of(Pointee::is_code).chain([(0, start)]).collect();
        let new = |item| Statement::new(item, Origin::default());
        let note = |text: &str| Statement { comment: Some(text.into()), ..new(Item::Blank) };
        let mut statements =
            vec![note(" The original program, which stays at its addresses. Its JMPs lead to the optimized code.")];
        let mut position = 0;
        while (position as usize) < self.image.len() {
            let index = self.statement_at(position);
            let own = &self.original.statements[index];
            let limit = patches.first_key_value().map_or(self.image.len() as u32, |(&patch, _)| patch);
            let item = match &own.item {
                _ if limit == position => Item::Instr(Instr::Jmp(Operand::Label(patches.remove(&position)?))),
                Item::Data(data @ (Data::String(_) | Data::File { .. }))
                    if self.offsets[index] == position && position + data.words() <= limit =>
                {
                    own.item.clone()
                }
                _ => {
                    let is_kept_whole = |position| {
                        matches!(self.heading(position).1.item, Item::Data(Data::String(_) | Data::File { .. }))
                    };
                    let rest = (position + 1..limit)
                        .take(ROW - 1)
                        .take_while(|&next| is_kept_whole(position) || !is_kept_whole(next));
                    Item::Data(Data::Integers(self.image[position as usize..][..1 + rest.count()].to_vec()))
                }
            };
            position += item.words();
            statements.push(new(item));
        }
        statements.extend([new(Item::Blank), note(" The optimized code."), new(Item::Label(start))]);
        statements.append(&mut optimized.statements);
        Some(Program { statements, ..optimized }).filter(|program| program.words() as usize <= limits::PROGRAM_WORDS)
    }
}

//! Runs both programs from one state as far as a return, a WAIT or a HLT, and compares what they did.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use v32_emu::cpu::{self, Bus, Cpu};
use v32_emu::isa::{ADDRESS_MASK, CARTRIDGE_BASE, HardwareError, InstructionWord, Port, RAM_WORDS, Reg, RegSet};
use v32_emu::{End, Event};
use v32_opt::Place;
use v32_opt::asm::{Instr, Statement};

use super::memory::{ENTRY_SP, Memory, Stack, is_stack};
use super::original::{Echo, Expected, Record, World};
use super::subject::{Subject, Unit};
use crate::shadow::{Frames, Site, Stop, Tag, Tracker, Word};

/// Where a function that is checked returns to. No program is that long.
pub const NOWHERE: Site = 0x0FFF_FFF0;
/// Where the standard BIOS leaves SP.
const START_SP: u32 = 0x3F_FFF0;
/// The candidate is taken to hang after this many times the original's steps, and this many more.
const SLOWER: u64 = 8;
const SPARE_STEPS: u64 = 20_000;

/// Both programs at the entry of a function, or at a WAIT that they have come to from there. Globals and heap are no
/// part of it: they are made up anew, since no pass remembers them across a WAIT.
#[derive(Clone)]
pub struct Moment {
    pub tracker: Tracker,
    cpu: Cpu,
    pub stack: Arc<Stack>,
    /// The candidate's registers on entry.
    entered: [u32; Reg::COUNT],
    /// How many WAITs lie between the entry and here.
    pub depth: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Return,
    Wait,
    End(End),
    /// The state broke an assumption.
    Cut,
    OutOfFuel,
}

impl Ending {
    /// Whether the programs must agree on memory, and not only on the events so far.
    pub fn is_complete(self) -> bool {
        matches!(self, Ending::Return | Ending::Wait | Ending::End(End::Halt))
    }
}

/// What the candidate does differently, and the instruction of the original that shows it best.
pub struct Discord {
    pub what: String,
    pub site: Site,
}

/// The sites that a run has come to, each with the number of events before the first time.
pub struct Trail {
    pub sites: Vec<(Site, usize)>,
    is_on_it: Vec<bool>,
}

impl Trail {
    pub fn new(sites: usize) -> Trail {
        Trail { sites: Vec::new(), is_on_it: vec![false; sites] }
    }
}

impl Moment {
    /// Makes up the arguments of a call.
    pub fn entry(unit: &Unit, world: &mut World, seed: u64) -> Moment {
        let (subject, listing) = (world.subject, world.subject.listing);
        let entry = listing.entry(unit.function);
        let sp = if entry == 0 { START_SP } else { ENTRY_SP };
        world.memory.reset(Arc::default(), sp, seed);
        let mut regs: [Word; Reg::COUNT] = std::array::from_fn(|reg| Word::number(world.memory.junk(!(reg as u32))));
        regs[Reg::SP.index()] = Word { value: sp, tag: Tag::STACK };
        regs[Reg::BP.index()] = Word { value: sp + 13, tag: Tag::STACK };
        let ip = CARTRIDGE_BASE + subject.candidate.offsets[unit.statements.start];
        let mut cpu = Cpu { regs: regs.map(|word| word.value), ip, ..Cpu::default() };

        for (number, (from, to)) in (0..).zip(unit.inputs()) {
            let mut word = world.ask(u64::from(NOWHERE) + number, None, false);
            for &(_, low, high) in unit.convention.iter().flat_map(|it| &it.bounds).filter(|bound| bound.0 == from) {
                let above = u64::from(word.value.wrapping_sub(low as u32)) % (u64::from(high.abs_diff(low)) + 1);
                word.value = low.wrapping_add_unsigned(above as u32) as u32;
                word.tag = if word.tag.is_number() { word.tag } else { Tag::NUMBER };
            }
            match from {
                Place::Reg(reg) => regs[reg.index()] = word,
                Place::Stack(offset) => argument(world.memory, offset).original = word,
            }
            match (to, subject.counterpart(word)) {
                (Some(Place::Reg(reg)), Some(value)) => cpu[reg] = value,
                (Some(Place::Stack(offset)), Some(value)) => argument(world.memory, offset).candidate = value,
                _ => {}
            }
        }

        let mut frames = Frames::default();
        frames.enter(listing, (entry == 0).then_some(unit.function), if entry == 0 { sp } else { RAM_WORDS }, 0, false);
        if entry != 0 {
            let depth = |&(place, _): &(Place, _)| if let Place::Stack(offset) = place { offset as u32 } else { 0 };
            frames.note_local(sp + unit.inputs().iter().map(depth).max().unwrap_or(0));
        }
        let mut tracker = Tracker::new(regs, if entry == 0 { 0 } else { NOWHERE }, frames);
        if entry != 0 {
            tracker.call(listing, world, CARTRIDGE_BASE + entry, false).expect("there is room on the stack");
            argument(world.memory, 0).candidate = CARTRIDGE_BASE + NOWHERE;
            cpu[Reg::SP] -= 1;
        }
        Moment { tracker, cpu, stack: Arc::default(), entered: cpu.regs, depth: 0 }
    }

    pub fn resume(&self, memory: &mut Memory, seed: u64) -> Moment {
        memory.reset(self.stack.clone(), self.tracker.sp(), seed);
        self.clone()
    }

    /// The moment after both programs have run to a WAIT.
    pub fn settle(mut self, memory: &Memory) -> Moment {
        let settle = |word: Word| if word.tag.is_number() { Word::number(word.value) } else { word };
        self.tracker.regs_mut().iter_mut().for_each(|word| *word = settle(*word));
        Moment { stack: memory.stack(settle).into(), depth: self.depth + 1, ..self }
    }

    /// Returns how the original ended, and after how many steps.
    pub fn run_original(&mut self, world: &mut World, trail: &mut Trail, fuel: u64) -> (Ending, u64) {
        trail.sites.drain(..).for_each(|(site, _)| trail.is_on_it[site as usize] = false);
        let (tracker, listing) = (&mut self.tracker, world.subject.listing);
        for steps in 0..fuel {
            if let Some(is_on_it @ false) = trail.is_on_it.get_mut(tracker.next as usize) {
                *is_on_it = true;
                trail.sites.push((tracker.next, world.record.events.len()));
            }
            let Err(stop) = tracker.step(listing, world) else { continue };
            let (ending, event) = match stop {
                Stop::Left if tracker.next == NOWHERE => return (Ending::Return, steps),
                // An address that leads nowhere has left its object.
                Stop::Left | Stop::Refused | Stop::End(End::Fault(HardwareError::MemoryRead)) => {
                    return (Ending::Cut, steps);
                }
                Stop::Wait => (Ending::Wait, Event::Wait),
                Stop::End(end) => (Ending::End(end), Event::End(end)),
            };
            world.record.events.push(Expected { event, is_loose: false, site: tracker.site });
            return (ending, steps);
        }
        (Ending::OutOfFuel, fuel)
    }

    /// Runs the candidate after the original has come to `ending` in `steps`, and returns its own steps.
    pub fn run_candidate(
        &mut self,
        unit: &Unit,
        world: &mut World,
        ending: Ending,
        steps: u64,
    ) -> Result<u64, Discord> {
        let (subject, last) = (world.subject, self.tracker.site);
        for (address, word) in world.inputs.finish() {
            if let (Some((cell, true)), Some(value)) = (world.memory.cell(address), subject.counterpart(word)) {
                (cell.original, cell.candidate) = (word, value);
            }
        }
        let Record { events, echoes, .. } = &mut *world.record;
        let mut bus = Follower { words: subject.words, memory: world.memory, rest: events, made: None };
        let offset = |statement: usize| subject.candidate.offsets.get(statement).copied().unwrap_or(u32::MAX);
        let (own, mut passes) = (offset(unit.statements.start)..offset(unit.statements.end), FxHashMap::default());
        let (mut used, mut address) = (0, self.cpu.ip);
        let instead = |rest: &[Expected], done: String| match rest.first() {
            Some(expected) => {
                Discord { what: format!("{done}, instead of {}", name(expected.event)), site: expected.site }
            }
            None => Discord { what: format!("{done}, instead of a return"), site: last },
        };
        while !bus.rest.is_empty() || ending == Ending::Return && self.cpu.ip != CARTRIDGE_BASE + NOWHERE {
            if self.cpu.ip == CARTRIDGE_BASE + NOWHERE {
                return Err(instead(bus.rest, "a return".into()));
            } else if used > SLOWER * steps + SPARE_STEPS {
                return Err(instead(bus.rest, "no further event".into()));
            }
            (used, address) = (used + 1, self.cpu.ip);
            if let Err(stop) = self.cpu.step(&mut bus)
                && !Event::of_stop(stop).is_some_and(|event| bus.make(event))
            {
                return Err(instead(bus.rest, bus.made.map(name).unwrap_or_default()));
            }
            let offset = address.wrapping_sub(CARTRIDGE_BASE);
            if own.contains(&offset)
                && let Some(&Some(source)) = subject.sources.get(offset as usize)
            {
                let earlier: &mut usize = passes.entry(source).or_default();
                let side = usize::from(self.cpu[InstructionWord(self.cpu.ir).a()] != 0);
                let echo = Echo { source, earlier: *earlier, events: events.len() - bus.rest.len() };
                echoes.entry(address).or_default()[side].get_or_insert(echo);
                *earlier += 1;
            }
        }
        if ending.is_complete() {
            compare_memory(subject, world.memory, last)?;
        }
        if ending == Ending::Return {
            self.compare_results(unit, subject, world.memory, address).map_err(|what| Discord { what, site: last })?;
        }
        Ok(used)
    }

    /// `address` is that of the candidate's RET.
    fn compare_results(&self, unit: &Unit, subject: &Subject, memory: &mut Memory, address: u32) -> Result<(), String> {
        if self.cpu[Reg::SP] != self.tracker.sp() {
            return Err("a return with SP moved".into());
        }
        let [read_before, read] = subject.live_at_return(self.tracker.site, address);
        let same_place = |reg| (Place::Reg(reg), Place::Reg(reg));
        // A register that is only ever saved counts as read, so what the callees of kept code leave behind is no
        // result. They are checked against their own conventions, and their effect shows where a caller runs.
        let calls = |statement: &Statement| matches!(statement.instr(), Some(Instr::Call(_)));
        let is_leaf = || !subject.candidate.program.statements[unit.statements.clone()].iter().any(calls);
        let own = if unit.convention.is_none() && is_leaf() { read_before & RegSet::GENERAL } else { RegSet::EMPTY };
        let unchanged: Vec<_> = own.iter().map(same_place).collect();
        for &(from, to) in unit.convention.map_or(&unchanged, |convention| &convention.outputs) {
            let expected = match from {
                Place::Reg(reg) => self.tracker.regs()[reg.index()],
                Place::Stack(offset) => argument(memory, offset).original,
            };
            let found = match to {
                Place::Reg(reg) if !read.contains(reg) => continue,
                Place::Reg(reg) => self.cpu[reg],
                Place::Stack(offset) => argument(memory, offset).candidate,
            };
            if let Some(expected) = subject.counterpart(expected).filter(|&expected| expected != found) {
                return Err(format!("a result of 0x{found:08X}, instead of 0x{expected:08X}"));
            }
        }
        let Some(convention) = unit.convention else { return Ok(()) };
        let is_result = |reg| convention.outputs.iter().any(|output| output.1 == Place::Reg(reg));
        let kept = ((read & RegSet::GENERAL) - convention.clobbers).iter();
        match kept.into_iter().find(|&reg| self.cpu[reg] != self.entered[reg.index()] && !is_result(reg)) {
            Some(reg) => Err(format!("a change to {reg}, which a caller relies on")),
            None => Ok(()),
        }
    }
}

/// The stack word at `offset` from SP as the function finds it.
fn argument(memory: &mut Memory, offset: i32) -> &mut super::memory::Cell {
    memory.cell((ENTRY_SP - 1).wrapping_add_signed(offset)).expect("arguments lie in RAM").0
}

fn compare_memory(subject: &Subject, memory: &Memory, last: Site) -> Result<(), Discord> {
    for cell in memory.cells.iter().filter(|cell| !is_stack(cell.address)) {
        if let Some(expected) = subject.counterpart(cell.original).filter(|&expected| expected != cell.candidate) {
            let what = format!("0x{:08X} at address {}, instead of 0x{expected:08X}", cell.candidate, cell.address);
            return Err(Discord { what, site: cell.writer.unwrap_or(last) });
        }
    }
    Ok(())
}

fn name(event: Event) -> String {
    if let Event::Read(port, _) = event { format!("read {port}") } else { event.to_string() }
}

/// The candidate's bus. It declines any event but the next that is expected.
struct Follower<'a> {
    words: &'a [u32],
    memory: &'a mut Memory,
    rest: &'a [Expected],
    /// The last event that the candidate tried to make.
    made: Option<Event>,
}

impl Follower<'_> {
    fn make(&mut self, event: Event) -> bool {
        self.made = Some(event);
        let matches = self.rest.first().is_some_and(|expected| match (expected.event, event) {
            (Event::Read(a, _), Event::Read(b, _)) => a == b,
            (Event::Write(a, _), Event::Write(b, _)) if expected.is_loose => a == b,
            (Event::CardWrite { address: a, .. }, Event::CardWrite { address: b, .. }) if expected.is_loose => a == b,
            (expected, event) => expected == event,
        });
        self.rest = &self.rest[usize::from(matches)..];
        matches
    }
}

impl Bus for Follower<'_> {
    #[inline(always)]
    fn fetch(&mut self, address: u32) -> Option<u32> {
        self.words.get((address & ADDRESS_MASK).wrapping_sub(CARTRIDGE_BASE) as usize).copied()
    }

    #[inline(always)]
    fn read(&mut self, address: u32) -> Option<u32> {
        self.memory.cell(address & ADDRESS_MASK).map(|(cell, _)| cell.candidate).or_else(|| self.fetch(address))
    }

    #[inline(always)]
    fn write(&mut self, address: u32, value: u32) -> Result<(), cpu::Stop> {
        let address = address & ADDRESS_MASK;
        self.memory.cell(address).ok_or(HardwareError::MemoryWrite)?.0.candidate = value;
        if address < RAM_WORDS || self.make(Event::CardWrite { address, value }) {
            Ok(())
        } else {
            Err(cpu::Stop::Declined)
        }
    }

    fn input(&mut self, port: Port) -> Option<u32> {
        let expected = self.rest.first().map(|expected| expected.event);
        match (self.make(Event::Read(port, 0)), expected) {
            (true, Some(Event::Read(_, value))) => Some(value),
            _ => None,
        }
    }

    fn output(&mut self, port: Port, value: u32) -> bool {
        self.make(Event::Write(port, value))
    }
}

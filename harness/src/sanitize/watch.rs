//! Follows a real play on the tracker, and turns what that reports into findings.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use v32_emu::devices::same_write;
use v32_emu::isa::{ADDRESS_MASK, BinOp, CARTRIDGE_BASE, HardwareError, Port, RAM_WORDS, Reg, UnOp};
use v32_emu::{Machine, MachineSnapshot};

use super::finding::{Bug, Finding, Sighting, Target};
use super::memory::{Memory, UNTRACKED, untracked};
use crate::shadow::{Access, Frames, Host, Kind, Listing, STACK_FLOOR, Site, Stop, Tag, Tracker, Use, Word};

/// Past this many calling contexts, or causes of unstable words, new ones share the entries of old ones.
const MAX_CONTEXTS: usize = 1 << 20;
const MAX_CAUSES: usize = 1 << 18;
/// An address at a port is harmless if the port does the same with any address this near.
const PORT_MARGIN: u32 = 0x4_0000;
/// The lowest word that static frames may take.
const STATIC_FLOOR: u32 = 0x3E_FFF0;

/// The tracker in step with a console.
#[derive(Clone)]
pub struct Shadow {
    tracker: Tracker,
    memory: Memory,
    /// The machine when tracking began.
    pub start: MachineSnapshot,
    /// The frames up to this serial number were guessed from the chain of BP.
    guessed: u32,
}

/// Where an unstable word came from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cause {
    bug: Bug,
    site: Site,
    value: u32,
    /// The contexts of two calls whose frames are involved.
    between: [u32; 2],
}

/// What has been learned from all frames so far.
pub struct Log<'a> {
    pub listing: &'a Listing<'a>,
    pub findings: Vec<Finding>,
    /// The current play and frame.
    pub now: Sighting,
    by_bug: FxHashMap<Bug, usize>,
    /// Each with whether its functions are in its finding.
    causes: Vec<(Cause, bool)>,
    by_cause: FxHashMap<Cause, u32>,
    /// The tree of calls: each context's parent and function. The first is the root.
    contexts: Vec<(u32, Option<usize>)>,
    by_call: FxHashMap<(u32, Option<usize>), u32>,
}

impl<'a> Log<'a> {
    pub fn new(listing: &'a Listing<'a>) -> Log<'a> {
        Log {
            listing,
            findings: Vec::new(),
            now: Sighting { site: 0, play: 0, frame: 0 },
            by_bug: FxHashMap::default(),
            causes: Vec::new(),
            by_cause: FxHashMap::default(),
            contexts: vec![(0, None)],
            by_call: FxHashMap::default(),
        }
    }

    pub fn finding(&mut self, bug: Bug, site: Site) -> &mut Finding {
        let key = match bug {
            Bug::Exposed { site, of: Target::Rom(_) } => Bug::Exposed { site, of: Target::Rom(0) },
            Bug::Stray { from: Target::Stack, .. } => Bug::Stray { site: 0, from: Target::Stack, writes: true },
            bug => bug,
        };
        let index = *self.by_bug.entry(key).or_insert_with(|| {
            self.findings.push(Finding::new(bug, Sighting { site, ..self.now }));
            self.findings.len() - 1
        });
        &mut self.findings[index]
    }

    fn context(&mut self, parent: u32, function: Option<usize>) -> u32 {
        if self.contexts.len() >= MAX_CONTEXTS {
            return parent;
        }
        *self.by_call.entry((parent, function)).or_insert_with(|| {
            self.contexts.push((parent, function));
            self.contexts.len() as u32 - 1
        })
    }

    /// The functions on the way from one context to another, through the last call that they share.
    fn functions_between(&self, [mut a, mut b]: [u32; 2]) -> BTreeSet<usize> {
        let mut functions = BTreeSet::new();
        // A context is made after its parent, so the greater of two is never the other's ancestor.
        loop {
            let (parent, function) = self.contexts[a.max(b) as usize];
            functions.extend(function);
            if a == b {
                return functions;
            }
            (a, b) = (a.min(b), parent);
        }
    }

    fn unstable(&mut self, mut cause: Cause) -> Tag {
        if self.causes.len() >= MAX_CAUSES && !self.by_cause.contains_key(&cause) {
            cause.value = 0;
        }
        let index = *self.by_cause.entry(cause).or_insert_with(|| {
            self.causes.push((cause, false));
            self.causes.len() as u32 - 1
        });
        Tag::new(Kind::Unstable, index)
    }

    /// Notes that the word with this tag is used at `site`. `matters` says whether its value makes a difference.
    fn decides(&mut self, unstable: Tag, how: Use, site: Site, matters: bool) {
        let (cause, is_known) = &mut self.causes[unstable.index() as usize];
        let (cause, is_new) = (*cause, matters && !*is_known);
        *is_known |= matters;
        let functions = if is_new { self.functions_between(cause.between) } else { BTreeSet::new() };
        let finding = self.finding(cause.bug, cause.site);
        finding.decided.get_or_insert((how, site));
        finding.matters |= matters;
        finding.functions.extend(functions);
        match cause.bug {
            Bug::Unwritten { .. } => *finding.values.entry(cause.value).or_default() += 1,
            Bug::Exposed { of, .. } => finding.pins_stack |= matters && !matches!(of, Target::Rom(_)),
            _ => {}
        }
    }
}

impl Shadow {
    /// Starts tracking at the state `start`, which `machine` is in. All that is in memory counts as written.
    pub fn new(log: &mut Log, machine: &Machine, start: MachineSnapshot) -> Shadow {
        let (listing, cpu) = (log.listing, &machine.cpu);
        let (sp, next) = (cpu[Reg::SP], cpu.ip.wrapping_sub(CARTRIDGE_BASE));
        let mut calls = Vec::new();
        let (mut site, mut floor, mut link) = (next, sp, cpu[Reg::BP]);
        while (floor..RAM_WORDS - 1).contains(&link)
            && let Some(call) = machine.read(link + 1).and_then(|address| listing.call_before(address))
        {
            calls.push((listing.function_around(site), link + 1));
            (site, floor, link) = (call, link + 2, machine.read(link).unwrap_or_default());
        }
        calls.push((listing.function_around(site), if next == 0 { sp } else { RAM_WORDS - 1 }));

        let (mut frames, mut context) = (Frames::default(), 0);
        for (depth, &(function, base)) in calls.iter().enumerate().rev() {
            context = log.context(context, function);
            frames.enter(listing, function, base, context, false);
            let end = depth.checked_sub(1).map_or(sp, |inner| calls[inner].1 + 1);
            (end.max(STACK_FLOOR)..=base.min(RAM_WORDS - 1)).for_each(|address| frames.note_written(address));
        }
        let mut regs = cpu.regs.map(untracked);
        regs[Reg::SP.index()].tag = Tag::STACK;
        let guessed = if next == 0 { 0 } else { frames.serial() };
        Shadow { tracker: Tracker::new(regs, next, frames), memory: Memory::new(sp), start, guessed }
    }

    /// Runs `cycles` of a frame in which the ports gave `reads`. `start` is a machine in the state of that name.
    /// Returns whether the shadow has kept up with `now`, and so can go on.
    pub fn follow(&mut self, log: &mut Log, start: &Machine, reads: &[u32], cycles: u32, now: &Machine) -> bool {
        let Shadow { tracker, memory, guessed, .. } = self;
        let listing = log.listing;
        let mut watcher = Watcher { log, memory, start, reads: reads.iter(), guessed: *guessed };
        let result = (0..cycles).try_for_each(|_| tracker.step(listing, &mut watcher));
        matches!(result, Ok(()) | Err(Stop::Wait))
            && tracker.regs().iter().map(|word| word.value).eq(now.cpu.regs)
            && tracker.frames.serial() < Tag::MAX_INDEX / 2
    }
}

struct Watcher<'a, 'b> {
    log: &'a mut Log<'b>,
    memory: &'a mut Memory,
    start: &'a Machine,
    reads: std::slice::Iter<'a, u32>,
    guessed: u32,
}

impl Watcher<'_, '_> {
    /// What a pointer was made from, and the context of the frame that it belongs to.
    fn target(&self, at: &Tracker, pointer: Tag) -> (Target, u32) {
        let here = at.frames.top().context;
        match pointer.kind() {
            Kind::Rom => (Target::Rom(pointer.index() as usize), 0),
            Kind::Global => (Target::Global(pointer.index() as usize), 0),
            Kind::Stack => (Target::Stack, here),
            Kind::Locals | Kind::Arguments => match at.frames.owner(pointer).map(|depth| &at.frames.all()[depth]) {
                Some(frame) => (frame.function.map_or(Target::Stack, Target::Frame), frame.context),
                None => (Target::Returned, here),
            },
            _ => (Target::Number, here),
        }
    }

    /// A word leaves the console.
    #[cold]
    fn emit(&mut self, at: &Tracker, word: Word, how: Use) {
        let is_ignored = |port| {
            [PORT_MARGIN, 1, u32::MAX, PORT_MARGIN.wrapping_neg()]
                .into_iter()
                .all(|distance| same_write(port, word.value, word.value.wrapping_add(distance)))
        };
        if word.tag.moves() {
            let unstable = self.calculated(at, word, word);
            self.log.decides(unstable, how, at.site, !matches!(how, Use::Port(port) if is_ignored(port)));
        } else if word.tag.kind() == Kind::Unstable {
            self.log.decides(word.tag, how, at.site, true);
        }
    }
}

impl Host for Watcher<'_, '_> {
    const BOUNDS_GLOBALS: bool = true;

    #[inline(always)]
    fn load(&mut self, _: &Tracker, address: u32) -> Result<Word, Stop> {
        match self.memory.word(self.start, address) {
            Some(word) => Ok(*word),
            None => Ok(Word::number(self.start.read(address).ok_or(HardwareError::MemoryRead)?)),
        }
    }

    #[inline(always)]
    fn store(&mut self, at: &Tracker, address: u32, word: Word) -> Result<Tag, Stop> {
        if address >= RAM_WORDS {
            self.emit(at, word, Use::Card);
        }
        let place = self.memory.word(self.start, address).ok_or(HardwareError::MemoryWrite)?;
        Ok(std::mem::replace(place, word).tag)
    }

    #[inline(always)]
    fn free(&mut self, address: u32, tag: Tag) {
        if let Some(word) = self.memory.word(self.start, address) {
            word.tag = tag;
        }
    }

    fn input(&mut self, _: &Tracker, _: Port) -> Result<Word, Stop> {
        self.reads.next().copied().map(Word::number).ok_or(Stop::Refused)
    }

    #[inline(always)]
    fn output(&mut self, at: &Tracker, port: Port, word: Word) -> Result<(), Stop> {
        if !word.tag.is_number() {
            self.emit(at, word, Use::Port(port));
        }
        Ok(())
    }

    fn context(&mut self, at: &Tracker, function: Option<usize>) -> u32 {
        self.log.context(at.frames.top().context, function)
    }

    fn unary(&mut self, _: UnOp, _: Word) -> Tag {
        Tag::NUMBER
    }

    #[inline(always)]
    fn binary(&mut self, op: BinOp, _: Word, _: Word) -> Tag {
        if op.is_float() || op.is_comparison() { Tag::NUMBER } else { UNTRACKED }
    }

    fn calculated(&mut self, at: &Tracker, a: Word, b: Word) -> Tag {
        if a.tag == UNTRACKED || b.tag == UNTRACKED {
            return UNTRACKED;
        }
        let (of, context) = self.target(at, if a.tag.moves() { a.tag } else { b.tag });
        self.log.unstable(Cause {
            bug: Bug::Exposed { site: at.site, of },
            site: at.site,
            value: 0,
            between: [context, 0],
        })
    }

    fn unwritten(&mut self, at: &Tracker, address: u32, word: Word) -> Word {
        let frame = &at.frames.all()[at.frames.holder(address)];
        let Some(function) = frame.function.filter(|_| frame.serial > self.guessed) else {
            return untracked(word.value);
        };
        let bug = Bug::Unwritten { function, offset: address.wrapping_sub(frame.base) as i32 };
        let cause = Cause { bug, site: at.site, value: word.value, between: [frame.context, word.tag.index()] };
        Word { tag: self.log.unstable(cause), ..word }
    }

    fn relied_on(&mut self, at: &Tracker, word: Word, how: Use) -> Result<(), Stop> {
        self.log.decides(word.tag, how, at.site, true);
        Ok(())
    }

    fn unbalanced(&mut self, at: &Tracker, trampoline: usize) -> Result<(), Stop> {
        let finding = self.log.finding(Bug::Unbalanced { trampoline }, at.site);
        finding.matters = true;
        finding.functions.insert(trampoline);
        Ok(())
    }

    fn strayed(&mut self, at: &Tracker, Access { pointer, address, writes }: Access) -> Result<Option<Tag>, Stop> {
        // An address that cannot be read raises a hardware error, which is reported as one.
        let Ok(word) = self.load(at, address & ADDRESS_MASK) else { return Ok(None) };
        let in_stack = (STACK_FLOOR..RAM_WORDS).contains(&address);
        let is_in_use = in_stack && (address >= at.sp() || word.tag.kind() == Kind::Unwritten && word.tag.index() != 0);
        let (from, context) = match (self.target(at, pointer.tag), at.frames.top().function) {
            ((Target::Stack, here), Some(function)) if in_stack => (Target::Arguments(function), here),
            (target, _) => target,
        };
        if from == Target::Number && (pointer.tag == UNTRACKED || !in_stack || !is_in_use && address < STATIC_FLOOR) {
            return Ok(None);
        }
        let victim = match word.tag.kind() {
            Kind::Unwritten if address < at.sp() => word.tag.index(),
            _ if in_stack => at.frames.all()[at.frames.holder(address)].context,
            _ => 0,
        };
        let between = match from {
            Target::Rom(_) | Target::Global(_) if !in_stack => [0, 0],
            Target::Frame(_) | Target::Arguments(_) | Target::Returned if in_stack => [context, victim],
            _ if is_in_use => [victim, 0],
            _ => [if from == Target::Number { 0 } else { context }, 0],
        };
        let bug = Bug::Stray { site: at.site, from, writes };
        let finding = self.log.finding(bug, at.site);
        if matches!(from, Target::Global(_)) && !in_stack {
            return Ok(None);
        }
        finding.pins_stack |= in_stack != matches!(from, Target::Frame(_) | Target::Arguments(_) | Target::Returned);
        let unstable = self.log.unstable(Cause { bug, site: at.site, value: 0, between });
        if writes {
            self.log.decides(unstable, Use::Address, at.site, true);
        }
        Ok(Some(unstable))
    }
}

//! One run of the original from a made-up state. It ends early where the state breaks an assumption.

use rand::Rng;
use rustc_hash::FxHashMap;
use v32_emu::Event;
use v32_emu::isa::{BinOp, InstructionWord, Opcode, Port, RAM_WORDS, Reg, UnOp};

use super::Random;
use super::inputs::{Inputs, Sort};
use super::memory::{Memory, is_stack};
use super::subject::Subject;
use super::terms::{Term, Terms, depends_on_inputs};
use crate::shadow::{Access, Host, Kind, Site, Stop, Tag, Tracker, Use, Word};

/// The bit of a context that says that the function is checked by itself, and so needs no steering here.
const FOREIGN: u32 = 1;
const UNSTABLE: Tag = Tag::new(Kind::Unstable, 0);
/// A run notes no more decisions than this.
const MAX_DECISIONS: usize = 1 << 17;

/// A run that has missed one shortcut this often may be in a loop without end.
const STUCK: u32 = 64;
/// An input that is further than this from a branch has other uses, which a shortcut would spoil.
const SHORTCUT_DEPTH: usize = 4;

/// An event that the candidate must make too.
#[derive(Clone, Copy)]
pub struct Expected {
    pub event: Event,
    /// Whether the value written is one that optimizing may change.
    pub is_loose: bool,
    pub site: Site,
}

/// A branch whose condition depends on the inputs.
#[derive(Clone, Copy)]
pub struct Decision {
    pub condition: Word,
    pub site: Site,
    /// Whether it is in the function that is being checked.
    pub is_own: bool,
    /// How much of the tape had been used, and how many events had been made.
    pub inputs: usize,
    pub events: usize,
}

/// One time that a run came to a branch.
#[derive(Clone, Copy)]
pub struct Passage {
    pub decision: Decision,
    /// How many decisions came before it.
    pub earlier: usize,
}

/// What a run did at one branch, in one chain of inlined calls.
#[derive(Clone, Copy, Default)]
pub struct Fork {
    /// For a condition of zero and of not zero: how often, and one of those times.
    pub sides: [(u32, Option<Passage>); 2],
}

/// The first time that the candidate went one way at one of its branches.
#[derive(Clone, Copy)]
pub struct Echo {
    /// The instruction of the original that the branch came from, and how often its copies had run before.
    pub source: Site,
    pub earlier: usize,
    pub events: usize,
}

/// Everything that a run leaves behind but its memory.
#[derive(Default)]
pub struct Record {
    pub terms: Terms,
    pub events: Vec<Expected>,
    pub decisions: Vec<Decision>,
    /// Numbers that depend on the inputs and went into addresses.
    pub indices: Vec<Word>,
    /// By context and site.
    pub forks: FxHashMap<(u32, Site), Fork>,
    /// By the address of the candidate's branch, and whether its condition was not zero.
    pub echoes: FxHashMap<u32, [Option<Echo>; 2]>,
    /// How often the run has missed the shortcut at each site.
    detours: FxHashMap<Site, u32>,
    /// The number that is likeliest to have ended the run early.
    pub culprit: Option<Word>,
    /// The last index that was added to an address, and the tag of that.
    last_index: Option<(Word, Tag)>,
}

impl Record {
    pub fn clear(&mut self) {
        self.terms.clear();
        self.events.clear();
        self.decisions.clear();
        self.indices.clear();
        self.forks.clear();
        self.echoes.clear();
        self.detours.clear();
        (self.culprit, self.last_index) = (None, None);
    }
}

pub struct World<'a, 'b> {
    pub subject: &'a Subject<'a>,
    pub memory: &'a mut Memory,
    pub inputs: &'a mut Inputs<'b>,
    pub record: &'a mut Record,
    pub random: &'a mut Random,
}

impl World<'_, '_> {
    /// The next input, for the instruction or the argument that `key` stands for.
    pub fn ask(&mut self, key: u64, address: Option<u32>, is_foreign: bool) -> Word {
        let word = self.inputs.next(key, address, is_foreign, self.random);
        match word.tag.is_number() {
            true => Word { tag: self.record.terms.add(Term::Input(self.inputs.used - 1)), ..word },
            false => word,
        }
    }

    #[inline(never)]
    fn ask_at(&mut self, at: &Tracker, address: Option<u32>) -> Word {
        let context = at.frames.top().context;
        let field = match InstructionWord(self.subject.listing.words[at.site as usize]).opcode() {
            // Each word that is copied may be of another sort.
            Opcode::Movs => context.wrapping_add(at.regs()[Reg::CR.index()].value % 64),
            _ => 0,
        };
        self.ask(u64::from(field) << 32 | u64::from(at.site), address, context & FOREIGN != 0)
    }

    fn expect(&mut self, at: &Tracker, event: Event, written: Word) {
        self.record.events.push(Expected { event, is_loose: !written.tag.is_number(), site: at.site });
    }

    #[inline(always)]
    fn learn(&mut self, word: Word, sort: Sort) {
        if let Some(Term::Input(index)) = self.record.terms.of(word) {
            self.inputs.learn(index, sort);
        }
    }

    fn refuse<T>(&mut self, culprit: Word) -> Result<T, Stop> {
        self.record.culprit = Some(culprit);
        Err(Stop::Refused)
    }
}

impl Host for World<'_, '_> {
    const BOUNDS_GLOBALS: bool = false;

    #[inline(always)]
    fn load(&mut self, at: &Tracker, address: u32) -> Result<Word, Stop> {
        let (cell, is_new) = self.memory.cell(address).ok_or(Stop::Refused)?;
        if !is_new || is_stack(address) {
            return Ok(cell.original);
        }
        let word = self.ask_at(at, Some(address));
        let (cell, _) = self.memory.cell(address).ok_or(Stop::Refused)?;
        (cell.original, cell.candidate) = (word, self.subject.counterpart(word).ok_or(Stop::Refused)?);
        Ok(word)
    }

    #[inline(always)]
    fn store(&mut self, at: &Tracker, address: u32, word: Word) -> Result<Tag, Stop> {
        let (cell, _) = self.memory.cell(address).ok_or(Stop::Refused)?;
        cell.writer = Some(at.site);
        let old = std::mem::replace(&mut cell.original, word);
        if address >= RAM_WORDS {
            self.expect(at, Event::CardWrite { address, value: word.value }, word);
        }
        Ok(old.tag)
    }

    #[inline(always)]
    fn free(&mut self, address: u32, tag: Tag) {
        if let Some((cell, _)) = self.memory.cell(address) {
            cell.original.tag = tag;
        }
    }

    fn input(&mut self, at: &Tracker, port: Port) -> Result<Word, Stop> {
        let Word { value, tag } = self.ask_at(at, None);
        // No console gives other values than these, and passes may know that.
        let value = match port {
            Port::RNG_CURRENT_VALUE => value & i32::MAX as u32,
            Port::INP_GAMEPAD_CONNECTED | Port::CAR_CONNECTED | Port::MEM_CONNECTED => u32::from(value != 0),
            _ => value,
        };
        let word = Word { value, tag: if tag.is_number() { tag } else { Tag::NUMBER } };
        self.expect(at, Event::Read(port, word.value), word);
        Ok(word)
    }

    fn output(&mut self, at: &Tracker, port: Port, word: Word) -> Result<(), Stop> {
        self.expect(at, Event::Write(port, word.value), word);
        Ok(())
    }

    fn context(&mut self, at: &Tracker, function: Option<usize>) -> u32 {
        let outer = at.frames.top().context;
        let is_own = at.frames.all().len() == 1 && at.site == super::run::NOWHERE
            || self.subject.inlined.contains(&at.site)
            // There is no way back from a function that waits for a button, but to steer it.
            || function.is_some_and(|function| self.subject.waits[function]);
        let chain = (outer.rotate_left(7) ^ at.site).wrapping_mul(0x9E37_79B1) & !FOREIGN;
        chain | outer & FOREIGN | if is_own { 0 } else { FOREIGN }
    }

    fn unary(&mut self, op: UnOp, a: Word) -> Tag {
        if !matches!(op, UnOp::Cif | UnOp::Cib | UnOp::Not | UnOp::Bnot | UnOp::Isgn | UnOp::Iabs) {
            self.learn(a, Sort::Float);
        }
        self.record.terms.add(Term::Unary(op, a))
    }

    #[inline(always)]
    fn binary(&mut self, op: BinOp, a: Word, b: Word) -> Tag {
        if op.is_float() {
            self.learn(a, Sort::Float);
            self.learn(b, Sort::Float);
        }
        self.record.terms.add(Term::Binary(op, a, b))
    }

    fn calculated(&mut self, _: &Tracker, _: Word, _: Word) -> Tag {
        UNSTABLE
    }

    fn unwritten(&mut self, at: &Tracker, address: u32, word: Word) -> Word {
        let frame = &at.frames.all()[at.frames.holder(address)];
        let local = frame.function.map(|function| (function, address.wrapping_sub(frame.base) as i32));
        let repair = local.and_then(|local| self.subject.repairs.get(&local));
        repair.map_or(Word { tag: UNSTABLE, ..word }, |&value| Word::number(value))
    }

    fn relied_on(&mut self, _: &Tracker, _: Word, _: Use) -> Result<(), Stop> {
        Err(Stop::Refused)
    }

    fn unbalanced(&mut self, _: &Tracker, _: usize) -> Result<(), Stop> {
        Err(Stop::Refused)
    }

    fn strayed(&mut self, _: &Tracker, Access { pointer, .. }: Access) -> Result<Option<Tag>, Stop> {
        let index = self.record.last_index.filter(|&(_, base)| base == pointer.tag);
        self.refuse(index.map_or(pointer, |(index, _)| index))
    }

    #[inline(always)]
    fn branch(&mut self, at: &Tracker, condition: Word) {
        let (Record { decisions, forks, events, .. }, context) = (&mut *self.record, at.frames.top().context);
        let is_own = context & FOREIGN == 0;
        let decision = Decision { condition, site: at.site, is_own, inputs: self.inputs.used, events: events.len() };
        if is_own {
            let (count, sample) =
                &mut forks.entry((context, at.site)).or_default().sides[usize::from(condition.value != 0)];
            *count += 1;
            let was_constant = sample.is_none_or(|sample| !depends_on_inputs(sample.decision.condition));
            if was_constant && depends_on_inputs(condition)
                || count.is_power_of_two() && self.random.random_ratio(1, count.ilog2() + 1)
            {
                *sample = Some(Passage { decision, earlier: decisions.len() });
            }
        }
        if !depends_on_inputs(condition) {
            return;
        }
        if decisions.len() < MAX_DECISIONS {
            decisions.push(decision);
        }
        if !is_own && self.inputs.style.quiet && self.subject.shortcuts[at.site as usize] == Some(condition.value == 0)
        {
            let detours = self.record.detours.entry(at.site).or_default();
            *detours += 1;
            let is_stuck = detours.is_multiple_of(STUCK);
            if (*detours == 1 || is_stuck)
                && let Some((index, value)) = self.record.terms.flip(condition, SHORTCUT_DEPTH, self.random)
            {
                self.inputs.hasten(index, value, is_stuck);
            }
        }
    }

    #[inline(always)]
    fn addressed(&mut self, number: Word, base: Option<Word>) {
        match base {
            Some(base) => self.record.last_index = Some((number, base.tag)),
            None => {
                self.record.culprit = Some(number);
                self.record.terms.base(number).into_iter().for_each(|index| self.inputs.learn(index, Sort::Pointer));
            }
        }
        if self.record.indices.len() < MAX_DECISIONS {
            self.record.indices.push(number);
        }
    }

    fn dispatch(&mut self, _: &Tracker, target: Word) -> Result<(), Stop> {
        if !depends_on_inputs(target)
            || !self.subject.listing.rom_moves && self.subject.targets.contains(&Word::number(target.value))
        {
            return Ok(());
        }
        self.learn(target, Sort::Code);
        self.refuse(target)
    }

    fn failing(&mut self, operand: Word) {
        self.record.culprit = Some(operand);
    }
}

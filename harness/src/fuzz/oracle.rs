//! Decides whether the optimizer handled a program correctly.
//!
//! It must not panic; its output must print as text that assembles to the same words; and on each play that output
//! must make the original's events, and leave the same globals and heap if it halts.

use std::fmt;
use std::sync::Arc;

use v32_emu::isa::{CARTRIDGE_BASE, RAM_WORDS};
use v32_emu::{Console, End, Engine, Event, Machine, ReplayStop, Setup};
use v32_opt::asm::{self, Data, Item, Program};
use v32_opt::{Options, Outcome, Profile, Tally};

use super::panics;
use crate::game::{self, Game};
use crate::generate::{GLOBALS, HEAP};
use crate::play::{Conditions, Kind, Pads, Play, Start, Step};

/// [`v32_opt::optimize`], or in tests a wrong one.
pub type Optimizer = fn(&Program, &Options) -> Outcome;

/// The words at the top of RAM that count as the stack.
const STACK_WORDS: u32 = 0x1_0000;

/// A program, how to optimize it, and how to play it.
#[derive(Clone)]
pub struct Trial {
    pub program: Program,
    pub options: Options,
    /// Whether the optimizer is given the profile of the first play.
    pub profiled: bool,
    /// Each starts at power-on.
    pub plays: Vec<Play>,
    /// The assets and the BIOS. Its own program is not used.
    pub game: Game,
}

impl Trial {
    /// A trial of a program that ends by itself and takes its values from the RNG, which starts in three ways.
    pub fn of_short_program(program: Program, options: Options, profiled: bool) -> Trial {
        let play = |rng| Play {
            name: format!("rng-{rng}"),
            kind: Kind::Gameplay,
            start: Start::PowerOn(Conditions { rng, ..Conditions::default() }),
            steps: vec![Step { frames: 10_000, pads: Pads::default() }],
        };
        let plays = [1, 1_234_567_890, 987_654].map(play).into();
        Trial { program, options: Options { verify: true, ..options }, profiled, plays, game: Game::of_words([0]) }
    }

    /// The options as the optimizer gets them.
    pub fn full_options(&self, records: &[Record]) -> Options {
        let profile = self.profiled.then(|| records[0].profile.clone());
        Options { profile, ..self.options.clone() }
    }
}

/// What the original did in one play.
pub struct Record {
    pub events: Vec<Event>,
    /// For each frame, the number of events up to its end.
    pub frame_ends: Vec<usize>,
    pub end: Option<End>,
    pub cycles: u64,
    pub profile: Arc<Profile>,
    game: Game,
    conditions: Conditions,
    /// The words that are not zero, by address, if the program halted.
    memory: Vec<(u32, u32)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The optimizer panicked with this message, as it does when its verifier finds a fault.
    Panic(String),
    /// The output's text does not assemble to the output.
    Unprintable(String),
    /// In place of the event with this index came another, or none.
    Event {
        play: usize,
        index: usize,
        expected: Event,
        found: Option<Event>,
    },
    Memory {
        play: usize,
        address: u32,
        expected: u32,
        found: u32,
    },
}

impl Failure {
    /// The play that shows the failure, if it takes one.
    pub fn play(&self) -> Option<usize> {
        match *self {
            Failure::Event { play, .. } | Failure::Memory { play, .. } => Some(play),
            Failure::Panic(_) | Failure::Unprintable(_) => None,
        }
    }

    pub fn is_like(&self, other: &Failure) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Failure::Panic(message) => write!(f, "the optimizer panicked: {message}"),
            Failure::Unprintable(cause) => write!(f, "the output does not assemble as printed: {cause}"),
            Failure::Event { index, expected, found: Some(found), .. } => {
                write!(f, "event {index} should be `{expected}`, and is `{found}`")
            }
            Failure::Event { index, expected, found: None, .. } => {
                write!(f, "event {index} should be `{expected}`, and never comes")
            }
            Failure::Memory { address, expected, found, .. } => {
                write!(f, "at HLT, address {address} should hold 0x{expected:08X}, and holds 0x{found:08X}")
            }
        }
    }
}

/// Keeps one console for all its runs, since a new one costs more than a small program does.
pub struct Oracle {
    optimizer: Optimizer,
    console: Console,
}

impl Default for Oracle {
    fn default() -> Oracle {
        Oracle::new(v32_opt::optimize)
    }
}

impl Oracle {
    pub fn new(optimizer: Optimizer) -> Oracle {
        Oracle {
            optimizer,
            console: Console::new(&Game::of_words([0]).cartridge, &Setup::default(), Engine::Interpreter),
        }
    }

    pub fn judge(&mut self, trial: &Trial) -> Result<Outcome, Failure> {
        let records = self.record(trial, u64::MAX);
        self.judge_against(trial, &records)
    }

    /// Runs each play on the original, up to the frame in which it passes `most_cycles`.
    pub fn record(&mut self, trial: &Trial, most_cycles: u64) -> Vec<Record> {
        let game = trial.game.with_program(asm::assemble(&trial.program));
        trial.plays.iter().map(|play| self.record_play(&game, play, most_cycles)).collect()
    }

    fn power_on(&mut self, game: &Game, conditions: &Conditions) {
        if game.bios().is_some() {
            self.console.machine.reset(&game.cartridge.program, None);
        }
        game.power_on(&mut self.console, conditions);
    }

    fn record_play(&mut self, game: &Game, play: &Play, most_cycles: u64) -> Record {
        let Start::PowerOn(conditions) = play.start else { unreachable!("a trial's plays start at power-on") };
        self.power_on(game, &conditions);
        self.console.machine.set_counting(true);
        let (mut events, mut frame_ends, mut end, mut cycles) = (Vec::new(), Vec::new(), None, 0);
        for pads in play.inputs() {
            let frame = game::run_frame(&mut self.console, pads, &mut events);
            frame_ends.push(events.len());
            (end, cycles) = (frame.end, cycles + u64::from(frame.cycles));
            if end.is_some() || cycles > most_cycles {
                break;
            }
        }
        let machine = &mut self.console.machine;
        let mut tallies = Vec::new();
        machine.drain_counts(|offset, tally| tallies.push((offset, Tally { runs: tally.runs, taken: tally.taken })));
        machine.set_counting(false);
        let profile = Arc::new(Profile { tallies: tallies.into_iter().collect() });
        let memory = if end == Some(End::Halt) { used_words(machine) } else { Vec::new() };
        Record { events, frame_ends, end, cycles, profile, game: game.clone(), conditions, memory }
    }

    pub fn judge_against(&mut self, trial: &Trial, records: &[Record]) -> Result<Outcome, Failure> {
        let options = trial.full_options(records);
        let outcome = panics::catch(|| (self.optimizer)(&trial.program, &options)).map_err(Failure::Panic)?;
        self.compare(&reread(&outcome.program)?.into(), records)?;
        Ok(outcome)
    }

    /// Replays `words` against the records of another program.
    pub fn compare(&mut self, words: &Arc<[u32]>, records: &[Record]) -> Result<(), Failure> {
        for (play, record) in records.iter().enumerate() {
            self.power_on(&record.game.with_program(words.clone()), &record.conditions);
            let machine = &mut self.console.machine;
            let replay = machine.replay(&record.events, 20 * record.cycles + 1000);
            let found = match replay.stop {
                ReplayStop::Matched if record.end == Some(End::Halt) => {
                    compare_memory(play, record, &used_words(machine))?;
                    continue;
                }
                ReplayStop::Matched => continue,
                ReplayStop::Differs(event) => Some(event),
                ReplayStop::OutOfFuel => None,
            };
            return Err(Failure::Event { play, index: replay.matched, expected: record.events[replay.matched], found });
        }
        Ok(())
    }
}

/// The words of a program as the assembler makes them from its printed text.
pub(super) fn reread(program: &Program) -> Result<Vec<u32>, Failure> {
    let needs_files = program.statements.iter().any(|line| matches!(line.item, Item::Data(Data::File { .. })));
    let text = program.to_string();
    let reread = match needs_files {
        true => asm::parse_with("output.asm".as_ref(), text.as_bytes(), &asm::Disk),
        false => asm::parse(&text),
    };
    let words = asm::assemble(&reread.map_err(|error| Failure::Unprintable(error.to_string()))?);
    if words != asm::assemble(program) {
        return Err(Failure::Unprintable("its words differ".into()));
    }
    Ok(words)
}

fn used_words(machine: &Machine) -> Vec<(u32, u32)> {
    let mut used = Vec::new();
    for range in [GLOBALS, HEAP] {
        let words = machine.words_from(range.start).iter().copied();
        used.extend(range.zip(words).filter(|&(_, word)| word != 0));
    }
    used
}

fn compare_memory(play: usize, record: &Record, memory: &[(u32, u32)]) -> Result<(), Failure> {
    let word = |memory: &[(u32, u32)], address| {
        memory.binary_search_by_key(&address, |entry| entry.0).map_or(0, |index| memory[index].1)
    };
    for &(address, _) in record.memory.iter().chain(memory) {
        let (expected, found) = (word(&record.memory, address), word(memory, address));
        if expected != found && !may_move(expected, record.game.cartridge.program.len() as u32) {
            return Err(Failure::Memory { play, address, expected, found });
        }
    }
    Ok(())
}

/// Whether a word is an address that the optimizer may change: in the stack, or in the program, bare or with the
/// tag of a Lua function or string.
fn may_move(word: u32, program_words: u32) -> bool {
    let in_program = |base: u32| word.wrapping_sub(base) <= program_words;
    (RAM_WORDS - STACK_WORDS..RAM_WORDS).contains(&word)
        || [CARTRIDGE_BASE, 0x7F80_0000, 0x7FC0_0000].into_iter().any(in_program)
}

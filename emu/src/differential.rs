//! Tests the JIT against the interpreter on a program made from arbitrary bytes. It is the body of both a seeded
//! test and a fuzz target.
//!
//! Both engines run the same program in the same slices of fuel, with ports that sometimes decline. After each
//! slice they must agree on the result, every event and its cycle, the registers, the memory and the counts.

use std::sync::Arc;

use arbitrary::{Result, Unstructured};

use crate::cpu::Stop;
use crate::isa::{BIOS_BASE, CARD_BASE, CARTRIDGE_BASE, InstructionWord, MovMode, Opcode, Port, RAM_WORDS, Reg};
use crate::{Engine, Event, Machine, Ports, Shortcut, Site};

const MAX_INSTRUCTIONS: usize = 160;
const SLICES: usize = 24;

/// Words at the edges of what some instruction does.
const EDGES: [u32; 20] = [
    0,
    1,
    31,
    32,
    -1i32 as u32,
    -31i32 as u32,
    -32i32 as u32,
    0x7FFF_FFFF,
    0x8000_0000,
    0x8000_0001,
    0x3F00_0000,
    0x3F80_0000,
    0xBFC0_0000,
    0x4F00_0000,
    0xCF00_0000,
    0x7F80_0000,
    0xFF80_0000,
    0x7F80_0001,
    0x7FC0_0000,
    0xFFC1_2345,
];

/// Addresses at the edges of a device or a page.
const BORDERS: [u32; 8] =
    [0, 1024, RAM_WORDS - 8192, RAM_WORDS - 1024, RAM_WORDS, CARTRIDGE_BASE, CARD_BASE, 0xC000_0000];

fn small(input: &mut Unstructured) -> Result<u32> {
    Ok(input.int_in_range(-6..=12i32)? as u32)
}

fn word(input: &mut Unstructured) -> Result<u32> {
    Ok(match input.int_in_range(0..=9)? {
        0..=1 => small(input)?,
        2..=3 => input.int_in_range(0..=3000)?,
        4..=5 => *input.choose(&EDGES)?,
        6..=7 => input.choose(&BORDERS)?.wrapping_add(small(input)?),
        8 => (f32::from(input.arbitrary::<i16>()?) / 8.0).to_bits(),
        _ => input.arbitrary()?,
    })
}

fn register(input: &mut Unstructured) -> Result<Reg> {
    Ok(Reg::new(input.int_in_range(0..=15)?))
}

/// An immediate, which may be the address of an instruction.
enum Immediate {
    Word(u32),
    Instruction(usize),
}

fn instruction(input: &mut Unstructured, count: usize) -> Result<(InstructionWord, Option<Immediate>)> {
    use Opcode::*;
    let opcode = match input.int_in_range(0..=9)? {
        0..=2 => Mov,
        3..=4 => *input.choose(&[Push, Pop, Call, Ret, Jt, Jf, Lea, In, Out, Movs, Sets, Cmps])?,
        _ => *input.choose(&Opcode::ALL)?,
    };
    let (mode, port) = (*input.choose(&MovMode::ALL)?, *input.choose(Port::ALL)?);
    let mut registers = [register(input)?, register(input)?];
    let is_memory = opcode == Mov && !matches!(mode, MovMode::Immediate | MovMode::Register);
    if (is_memory || opcode == Lea) && input.arbitrary()? {
        registers[usize::from(mode as u8 <= MovMode::LoadOffset as u8)] = *input.choose(&[Reg::SP, Reg::BP])?;
    } else if registers[0].index() >= Reg::BP.index() && input.int_in_range(0..=3)? > 0 {
        registers[0] = Reg::R0;
    }
    let usual = match opcode {
        Jmp | Call | Jt | Jf => Some(true),
        Mov => Some(mode.reads_immediate()),
        Lea | Out | Binary(_) => None,
        _ => Some(false),
    };
    let has_immediate = match usual {
        Some(usual) => usual != (input.int_in_range(0..=15)? == 15),
        None => input.arbitrary()?,
    };
    let immediate = match (opcode, mode) {
        _ if !has_immediate => None,
        _ if input.int_in_range(0..=15)? == 15 => Some(Immediate::Word(word(input)?)),
        (Jmp | Call | Jt | Jf, _) => Some(Immediate::Instruction(input.choose_index(count)?)),
        (Mov, MovMode::Immediate) if input.ratio(1, 4)? => Some(Immediate::Instruction(input.choose_index(count)?)),
        (Lea, _) | (Mov, MovMode::LoadOffset | MovMode::StoreOffset) => Some(Immediate::Word(small(input)?)),
        _ => Some(Immediate::Word(word(input)?)),
    };
    if opcode == Ret && !has_immediate && input.arbitrary::<u8>()? < 240 {
        return Ok((InstructionWord::new(Ret), None));
    }
    let word = InstructionWord::new(opcode).with_a(registers[0]).with_b(registers[1]);
    Ok((word.with_mode(mode).with_port(port).with_immediate(has_immediate), immediate))
}

/// A program, and the address of each of its instructions.
fn program(input: &mut Unstructured) -> Result<(Arc<[u32]>, Vec<u32>)> {
    let count = input.int_in_range(1..=MAX_INSTRUCTIONS)?;
    let instructions = (0..count).map(|_| instruction(input, count)).collect::<Result<Vec<_>>>()?;
    let advance = |next: &mut u32, words| Some(std::mem::replace(next, *next + words));
    let addresses: Vec<u32> = instructions.iter().map(|(word, _)| word.words()).scan(CARTRIDGE_BASE, advance).collect();
    let words = instructions.into_iter().flat_map(|(word, immediate)| {
        std::iter::once(word.0).chain(immediate.map(|immediate| match immediate {
            Immediate::Word(word) => word,
            Immediate::Instruction(index) => addresses[index],
        }))
    });
    Ok((words.collect(), addresses))
}

/// Notes each access, and declines all beyond the allowed number, if there is one.
struct Log {
    accesses: Vec<(Event, Site)>,
    allowed: Option<usize>,
}

impl Log {
    fn note(&mut self, event: Event, site: Site) -> bool {
        let accepted = self.allowed.is_none_or(|allowed| self.accesses.len() < allowed);
        self.accesses.extend(accepted.then_some((event, site)));
        accepted
    }
}

impl Ports for Log {
    fn read(&mut self, port: Port, site: Site) -> Option<u32> {
        let value = EDGES[site.cycle as usize % EDGES.len()];
        self.note(Event::Read(port, value), site).then_some(value)
    }

    fn write(&mut self, port: Port, value: u32, site: Site) -> bool {
        self.note(Event::Write(port, value), site)
    }

    fn write_card(&mut self, address: u32, value: u32, site: Site) -> bool {
        self.note(Event::CardWrite { address, value }, site)
    }

    fn shortcut(&self) -> Shortcut<'_> {
        if self.allowed.is_none() { Shortcut::LateWrites } else { Shortcut::None }
    }
}

/// Compares the two engines on the case that `bytes` describe, and returns the cycles that each ran.
///
/// # Panics
///
/// If they differ.
pub fn compare_engines(bytes: &[u8]) -> u64 {
    compare(&mut Unstructured::new(bytes)).unwrap_or(0)
}

/// Gives both machines the same arbitrary registers, and the address of some instruction.
fn restart(input: &mut Unstructured, machines: &mut [Machine; 2], addresses: &[u32]) -> Result<()> {
    let mut cpu = machines[0].cpu;
    cpu.ip = *input.choose(addresses)?;
    for reg in Reg::all() {
        cpu[reg] = match input.int_in_range(0..=7)? {
            0..=5 if reg >= Reg::BP => input.choose(&BORDERS[1..5])?.wrapping_add(small(input)?) - 6,
            0..=3 => input.int_in_range(0..=2100)?,
            4 => *input.choose(addresses)?,
            _ => word(input)?,
        };
    }
    machines.iter_mut().for_each(|machine| machine.cpu = cpu);
    Ok(())
}

/// The events that a machine is about to make, now and then with one of them changed. The machine is put back.
fn record(input: &mut Unstructured, machine: &mut Machine, fuel: u64) -> Result<Vec<Event>> {
    let start = machine.snapshot();
    let mut log = Log { accesses: Vec::new(), allowed: Some(64) };
    let stop = machine.run(&mut log, fuel).stop.and_then(Event::of_stop);
    machine.restore(&start);
    let mut events: Vec<Event> = log.accesses.into_iter().map(|(event, _)| event).chain(stop).collect();
    if let Some(event) = events.get_mut(input.int_in_range(0..=7)?) {
        *event = match (*event, input.int_in_range(0..=2)?) {
            (Event::Write(port, value), 0) => Event::Write(port, !value),
            (Event::Write(port, value), 1) => Event::Read(port, value),
            _ => Event::Write(Port::GPU_CLEAR_COLOR, 0),
        };
    }
    Ok(events)
}

fn compare(input: &mut Unstructured) -> Result<u64> {
    let (program, addresses) = program(input)?;
    let (card, counting) = (input.arbitrary::<bool>()?.then_some(&program[..]), input.arbitrary()?);
    let mut machines = [Engine::Interpreter, Engine::Jit].map(|engine| Machine::new(&program, card, engine));
    for machine in &mut machines {
        machine.set_counting(counting);
        for (address, &word) in (0..).zip(program.iter()) {
            machine.write(address, word);
        }
    }
    let mut recorder = Machine::new(&program, card, Engine::Interpreter);
    let mut cycles = 0;
    let mut ended = true;
    for slice in 0..SLICES {
        if ended {
            restart(input, &mut machines, &addresses)?;
        }
        let fuel = *input.choose(&[300, 5000, 100, 40, 13, 5, 1, 0])?;
        // A third of the slices each: writes that may come late, ports that decline, and a replay.
        let part = 3 * slice / SLICES;
        let allowed = (part == 1).then_some(*input.choose(&[999, 999, 3, 0])?);
        recorder.restore(&machines[0].snapshot());
        let events = if part == 2 { Some(record(input, &mut recorder, fuel)?) } else { None };
        let [expected, found] = machines.each_mut().map(|machine| {
            let mut log = Log { accesses: Vec::new(), allowed };
            let replay = events.as_ref().map(|events| machine.replay(events, fuel));
            let run = events.is_none().then(|| machine.run(&mut log, fuel));
            let mut counts = Vec::new();
            if slice % 5 == 3 {
                machine.drain_counts(|offset, tally| counts.push((offset, tally)));
                counts.sort_unstable_by_key(|&(offset, _)| offset);
            }
            (run, replay, machine.cpu, log.accesses, counts)
        });
        assert_eq!(found, expected, "the JIT differs in slice {slice} of {program:08X?}");
        // A store whose page went unmarked would be missing from the snapshot.
        let [expected_memory, found_memory] = machines.each_mut().map(Machine::snapshot);
        assert!(found_memory == expected_memory, "the JIT's memory differs in slice {slice} of {program:08X?}");

        let (run, replay, cpu, ..) = expected;
        cycles += run.map_or(0, |run| run.cycles) + replay.map_or(0, |replay| replay.cycles);
        ended = cpu.ip == BIOS_BASE || run.is_some_and(|run| run.stop == Some(Stop::Halt));
    }
    Ok(cycles)
}

//! Steps through each frame that the console has just run, and counts every cycle under its chain of calls.

use v32_emu::cpu::{Bus, Stop};
use v32_emu::isa::{ADDRESS_MASK, CARTRIDGE_BASE, HardwareError, InstructionWord, Opcode, Port, Reg};
use v32_emu::{Console, Engine, Event, Machine, Snapshot};

use super::calls::{CallTree, Chain, Counts, Offset};
use crate::game::{self, Game};
use crate::play::Play;

pub struct Tracer<'a> {
    game: &'a Game,
    console: Console,
    /// The memory and registers of the processor that follows the console.
    follower: Machine,
    tree: CallTree,
    ordinary: Counter,
    worst: Counter,
}

/// For each call that has not returned: where its return address is, and the chain inside it.
type Stack = Vec<(u32, Chain)>;

/// What one play leaves to the next.
pub struct Saved(Snapshot, Stack);

impl<'a> Tracer<'a> {
    pub fn new(game: &'a Game) -> Tracer<'a> {
        let program = &game.cartridge.program;
        let counter = || Counter { recent: vec![[0; 2]; program.len() + 1], counts: Counts::default() };
        let follower = Machine::new(program, None, Engine::Interpreter);
        let tree = CallTree::default();
        Tracer { game, console: game.console(), follower, tree, ordinary: counter(), worst: counter() }
    }

    /// `is_worst` has an entry for each frame of the play.
    pub fn play(&mut self, play: &Play, earlier: Option<&Saved>, is_worst: &[bool]) -> Saved {
        self.game.begin(&mut self.console, play, earlier.map(|saved| &saved.0));
        self.follower.restore(&self.console.snapshot().machine);
        let mut stack = earlier.map_or_else(Stack::new, |saved| saved.1.clone());
        let mut readings = Vec::new();
        for (pads, &is_worst) in play.inputs().zip(is_worst) {
            let frame = game::run_frame(&mut self.console, pads, &mut |event, _| {
                if let Event::Read(_, value) = event {
                    readings.push(value);
                }
            });
            self.follow(frame.cycles, readings.drain(..), &mut stack, is_worst);
        }
        Saved(self.console.snapshot(), stack)
    }

    fn follow(&mut self, cycles: u32, readings: impl Iterator<Item = u32>, stack: &mut Stack, is_worst: bool) {
        let counter = if is_worst { &mut self.worst } else { &mut self.ordinary };
        let outside = self.game.cartridge.program.len() as Offset;
        let offset_of = |address: u32| (address & ADDRESS_MASK).wrapping_sub(CARTRIDGE_BASE).min(outside);
        let innermost = |stack: &Stack| stack.last().map_or(Chain::default(), |call| call.1);
        let (mut cpu, mut chain) = (self.follower.cpu, innermost(stack));
        let mut bus = Recorded { memory: &mut self.follower, readings };
        for _ in 0..cycles {
            let (offset, top) = (offset_of(cpu.ip), cpu[Reg::SP]);
            counter.count(chain, offset);
            let opcode = cpu.step(&mut bus).map(|()| InstructionWord(cpu.ir).opcode());
            if let Ok(opcode @ (Opcode::Call | Opcode::Ret)) = opcode {
                // Going by SP also ends the calls that a jump has left without returning.
                let live = if opcode == Opcode::Call { top } else { cpu[Reg::SP] };
                while stack.pop_if(|call| call.0 < live).is_some() {}
                chain = innermost(stack);
                if opcode == Opcode::Call {
                    chain = self.tree.extend(chain, offset);
                    stack.push((cpu[Reg::SP], chain));
                    *counter.counts.calls.entry(offset_of(cpu.ip)).or_default() += 1;
                }
            }
        }
        self.follower.cpu = cpu;
    }

    /// The counts of all frames, and those of the worst.
    pub fn finish(self) -> (CallTree, Counts, Counts) {
        let (mut whole, worst) = (self.ordinary.finish(), self.worst.finish());
        whole.add(&worst);
        (self.tree, whole, worst)
    }
}

/// An instruction mostly runs under the same chain as last time, so its count waits outside the hash table.
struct Counter {
    /// By offset: a chain's number and its cycles. Plain numbers let the host supply zeroed pages on demand.
    recent: Vec<[u32; 2]>,
    counts: Counts,
}

impl Counter {
    #[inline]
    fn count(&mut self, chain: Chain, offset: Offset) {
        match &mut self.recent[offset as usize] {
            [last, cycles] if *last == chain.0 && *cycles < u32::MAX => *cycles += 1,
            recent => {
                let earlier = std::mem::replace(recent, [chain.0, 1]);
                Counter::store(&mut self.counts, offset, earlier);
            }
        }
    }

    fn store(counts: &mut Counts, offset: Offset, [chain, cycles]: [u32; 2]) {
        if cycles > 0 {
            *counts.cycles.entry((Chain(chain), offset)).or_default() += u64::from(cycles);
        }
    }

    fn finish(mut self) -> Counts {
        (0..).zip(self.recent).for_each(|(offset, recent)| Counter::store(&mut self.counts, offset, recent));
        self.counts
    }
}

/// Memory, and ports that give what the console's gave.
struct Recorded<'a, R> {
    memory: &'a mut Machine,
    readings: R,
}

impl<R: Iterator<Item = u32>> Bus for Recorded<'_, R> {
    fn read(&mut self, address: u32) -> Option<u32> {
        self.memory.read(address)
    }

    fn write(&mut self, address: u32, value: u32) -> Result<(), Stop> {
        self.memory.write(address, value).then_some(()).ok_or(HardwareError::MemoryWrite.into())
    }

    fn input(&mut self, _: Port) -> Option<u32> {
        self.readings.next()
    }

    fn output(&mut self, _: Port, _: u32) -> bool {
        true
    }
}

//! The state that generated code works on, and the helpers that it calls.

use std::mem::offset_of;

use super::flow::Instruction;
use crate::cpu::Cpu;
use crate::isa::{CARTRIDGE_BASE, InstructionWord, Opcode, Port, RAM_WORDS, Reg, RegSet};
use crate::machine::counts::Counts;
use crate::machine::pages::{PAGE_WORDS, Storage};
use crate::machine::{Ports, Site};

/// The exit of a jump to an address that has no code. `Cpu::ip` holds the address.
pub const MISS: u32 = u32::MAX;
/// How many bytes of the host's stack guest calls may take.
pub const CALL_STACK_BYTES: i32 = 16 << 10;
const FAILED: i64 = -1;
const QUEUE_LENGTH: usize = 256;
pub const QUEUE_BYTES: usize = QUEUE_LENGTH * size_of::<QueuedWrite>();

/// A port write that is still to be delivered.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct QueuedWrite {
    /// A `PortAccess`.
    pub access: u64,
    pub value: u32,
    /// `Context::fuel` at the time.
    pub fuel: u32,
}

/// Lies just below RAM. Each `usize` is a host address, and valid during one entry into generated code.
#[repr(C, align(64))]
pub struct Context {
    pub queue: [QueuedWrite; QUEUE_LENGTH],
    pub helpers: [usize; Helper::ALL.len()],
    pub environment: usize,
    pub entries: usize,
    /// The host's stack pointer on entry.
    pub host_stack: usize,
    /// The end of the list of counters in use.
    pub listed: usize,
    pub program_words: usize,
    pub program: usize,
    pub counters: usize,
    pub stack_limit: usize,
    /// Minus the bytes that are free at the end of the queue.
    pub queue_room: isize,
    /// The next expected event, and the end of them.
    pub expected: usize,
    pub expected_end: usize,
    /// The cycles left, after those that the current block has paid for. An entry starts with less than 2^32.
    pub fuel: u64,
    pub cpu: Cpu,
}

/// The distance in bytes from the start of a `Storage` to a field of its `Context`.
macro_rules! field {
    ($($name:ident).+) => {
        std::mem::offset_of!($crate::machine::pages::Storage, context.$($name).+)
    };
}
pub(super) use field;

pub const RAM: usize = offset_of!(Storage, words);

impl Storage {
    /// Marks the pages of `count` words from `start`.
    pub fn mark(&mut self, start: usize, count: usize) {
        self.marks[start / PAGE_WORDS..(start + count).div_ceil(PAGE_WORDS)].fill(1);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Helper {
    /// Reads the port of a `PortAccess`.
    Input,
    /// Writes the temporary to the port of a `PortAccess`.
    Output,
    /// Applies the operation of an instruction word to its register A and the temporary.
    Evaluate,
    /// Runs the string instruction at an offset, or else fails after some of its cycles.
    Repeat,
    /// Delivers the queued writes.
    Deliver,
}

impl Helper {
    pub const ALL: [Helper; 5] = [Helper::Input, Helper::Output, Helper::Evaluate, Helper::Repeat, Helper::Deliver];

    /// Whether the helper uses the guest registers in the context, and may change them and the fuel there.
    pub fn changes_state(self) -> bool {
        matches!(self, Helper::Evaluate | Helper::Repeat)
    }
}

pub struct PortAccess {
    pub address: u32,
    pub port: Port,
    /// The cycles that the block has paid for beyond this instruction.
    pub cycles_ahead: u16,
}

impl PortAccess {
    pub fn pack(self) -> u64 {
        u64::from(self.address) << 32 | u64::from(self.cycles_ahead) << 16 | u64::from(self.port.0)
    }

    #[inline(always)]
    fn unpack(bits: u64) -> PortAccess {
        PortAccess { address: (bits >> 32) as u32, cycles_ahead: (bits >> 16) as u16, port: Port(bits as u16) }
    }
}

/// What the helpers need besides the context.
pub struct Environment<'a, P> {
    pub ports: &'a mut P,
    pub counts: Option<&'a mut Counts>,
    pub program: &'a [u32],
    /// The cycle of the run at which `Context::fuel` would be zero.
    pub last_cycle: u64,
}

impl<P: Ports> Environment<'_, P> {
    #[inline(always)]
    fn site(&self, fuel: u64, access: u64) -> (Port, Site) {
        let PortAccess { address, port, cycles_ahead } = PortAccess::unpack(access);
        (port, Site { address, cycle: self.last_cycle - fuel - u64::from(cycles_ahead) })
    }

    /// Empties the queue.
    #[inline(never)]
    pub fn deliver(&mut self, context: &mut Context) {
        let queued = (QUEUE_BYTES as isize + context.queue_room) as usize / size_of::<QueuedWrite>();
        for write in &context.queue[..queued] {
            let (port, site) = self.site(write.fuel.into(), write.access);
            self.ports.write(port, write.value, site);
        }
        context.queue_room = -(QUEUE_BYTES as isize);
    }
}

/// Defines the functions that cross between Rust and generated code, in one calling convention. Rust has the
/// System V convention on every x86-64 system, Windows included, so a back end needs to know only one.
macro_rules! boundary {
    ($abi:literal) => {
        /// Runs generated code from a host address, and returns the number of an exit.
        pub type Enter = unsafe extern $abi fn(storage: *mut Storage, code: usize) -> u32;

        /// The addresses for `Context::helpers`. Each takes the storage, the environment, the temporary and the
        /// constant.
        pub fn helpers<P: Ports>() -> [usize; Helper::ALL.len()] {
            extern $abi fn call<P: Ports, const HELPER: usize>(
                storage: &mut Storage,
                environment: &mut Environment<P>,
                value: u32,
                constant: u64,
            ) -> i64 {
                help(Helper::ALL[HELPER], storage, environment, value, constant).map_or(FAILED, i64::from)
            }
            let helpers = [call::<P, 0>, call::<P, 1>, call::<P, 2>, call::<P, 3>, call::<P, 4>];
            helpers.map(|helper| helper as *const () as usize)
        }
    };
}

#[cfg(target_arch = "x86_64")]
boundary!("sysv64");
#[cfg(target_arch = "aarch64")]
boundary!("C");

#[inline(always)]
fn help<P: Ports>(
    helper: Helper,
    storage: &mut Storage,
    environment: &mut Environment<P>,
    value: u32,
    constant: u64,
) -> Option<u32> {
    match helper {
        Helper::Deliver => {
            environment.deliver(&mut storage.context);
            Some(0)
        }
        Helper::Input => {
            environment.deliver(&mut storage.context);
            let (port, site) = environment.site(storage.context.fuel, constant);
            environment.ports.read(port, site)
        }
        Helper::Output => {
            let (port, site) = environment.site(storage.context.fuel, constant);
            environment.ports.write(port, value, site).then_some(0)
        }
        Helper::Evaluate => evaluate(&mut storage.context.cpu, InstructionWord(constant as u32), value),
        Helper::Repeat => {
            let instruction = Instruction::at(environment.program, constant as u32);
            let (repetitions, finished) = repeat(storage, environment.program, instruction.word);
            // The block pays for the last repetition, and counts it.
            let extra = repetitions - usize::from(finished);
            storage.context.fuel -= extra as u64;
            if let Some(counts) = &mut environment.counts {
                counts.add(instruction.offset, extra as u64, false);
            }
            finished.then_some(0)
        }
    }
}

fn evaluate(cpu: &mut Cpu, word: InstructionWord, operand: u32) -> Option<u32> {
    cpu[word.a()] = match word.opcode() {
        Opcode::Unary(op) => op.eval(cpu[word.a()]).ok()?,
        Opcode::Binary(op) => op.eval(cpu[word.a()], operand).ok()?,
        _ => return None,
    };
    Some(0)
}

/// Runs as many cycles of a string instruction as stay within RAM, the program and the fuel. Returns their number,
/// and whether they were all. CMPS only skips equal words, and leaves its result to the interpreter.
fn repeat(storage: &mut Storage, program: &[u32], word: InstructionWord) -> (usize, bool) {
    let Context { cpu, fuel, .. } = storage.context;
    let wanted = (cpu[Reg::CR] as i32).max(1) as usize;
    let (from, to) = (cpu[Reg::SR] as usize, cpu[Reg::DR] as usize);
    let ram = &mut storage.words[..RAM_WORDS as usize];
    let in_program = |address: usize| program.get(address.wrapping_sub(CARTRIDGE_BASE as usize)..).unwrap_or_default();
    let affordable = wanted.min(fuel as usize - 1);
    let writable = affordable.min(ram.len().saturating_sub(to));

    let done = match word.opcode() {
        Opcode::Cmps if RegSet::STRING.contains(word.a()) => 0,
        Opcode::Cmps => {
            let [left, right] = [from, to].map(|address| ram.get(address..).unwrap_or_else(|| in_program(address)));
            let pairs = left.iter().zip(right).take(affordable);
            let last = pairs.len().saturating_sub(1);
            pairs.take(last).take_while(|(left, right)| left == right).count()
        }
        _ if writable == 0 => 0,
        Opcode::Sets => {
            ram[to..to + writable].fill(cpu[Reg::SR]);
            writable
        }
        _ if from >= ram.len() => {
            let count = writable.min(in_program(from).len());
            ram[to..to + count].copy_from_slice(&in_program(from)[..count]);
            count
        }
        _ => {
            let count = writable.min(ram.len() - from);
            if (from + 1..from + count).contains(&to) {
                // The copy reads words that it has just written.
                (0..count).for_each(|index| ram[to + index] = ram[from + index]);
            } else {
                ram.copy_within(from..from + count, to);
            }
            count
        }
    };

    if done > 0 && word.opcode() != Opcode::Cmps {
        storage.mark(to, done);
    }
    let cpu = &mut storage.context.cpu;
    cpu[Reg::DR] += done as u32;
    if word.opcode() != Opcode::Sets {
        cpu[Reg::SR] += done as u32;
    }
    if cpu[Reg::CR] as i32 > 0 {
        cpu[Reg::CR] -= done as u32;
    }
    (done, done == wanted)
}

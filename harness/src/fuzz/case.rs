//! From bytes to a trial of the optimizer, and from a failed trial to a short report.

use arbitrary::Unstructured;
use v32_opt::asm::{self, Instr, Operand, Program};
use v32_opt::{Exclusion, Level, Options, Pass, PassSet, image};

use super::{Failure, Oracle, Trap, Trial};
use crate::generate::Shape;
use crate::reduce::{Reducer, delete_runs};

/// The bytes at the start that choose all but the program, so that deleting later ones leaves those choices alone.
const HEADER: usize = 32;
const LEVELS: [Level; 4] = [Level::O3, Level::O2, Level::O1, Level::Os];

/// Which options a case gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// One pass alone.
    Pass,
    /// One of the levels.
    Level,
    /// A random set of passes, with exclusions and limits.
    Mix,
    /// One of the levels, on the program's words without its labels.
    Packed,
}

/// Bytes, read as a program and options for it.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub target: Target,
    pub bytes: &'a [u8],
    /// The most statements that the program may have.
    pub size: u32,
}

impl Case<'_> {
    pub const DEFAULT_SIZE: u32 = 24;

    pub fn trial(self) -> Trial {
        let (header, body) = self.bytes.split_at(HEADER.min(self.bytes.len()));
        let mut header = Unstructured::new(header);
        let shape = choose(&mut header, &[Shape::Compiled, Shape::Freeform, Shape::Compiled, Shape::Lua]);
        let text = shape.generate(body, header.int_in_range(1..=self.size.max(1)).unwrap_or(1));
        let program = asm::parse(&text).unwrap_or_else(|error| panic!("a generator wrote bad text: {error}\n{text}"));
        let profiled = choose(&mut header, &[false, true]);
        let options = match self.target {
            Target::Pass => {
                Options { passes: PassSet::from_iter([choose(&mut header, Pass::ALL)]), ..Options::default() }
            }
            Target::Level | Target::Packed => {
                Options::at(choose(&mut header, &[LEVELS.as_slice(), &[Level::O3; 2]].concat()))
            }
            Target::Mix => mixed_options(&mut header, &program),
        };
        let program = if self.target == Target::Packed { image::from_words(&asm::assemble(&program)) } else { program };
        Trial::of_short_program(program, options, profiled)
    }

    /// Runs the case. A failure comes back reduced, as the text of a regression file.
    pub fn run(self, oracle: &mut Oracle) -> Result<(), String> {
        oracle.judge(&self.trial()).map(drop).map_err(|failure| self.report(oracle, failure))
    }

    /// Shrinks the bytes first, which keeps the program within the optimizer's assumptions, and then the program.
    pub fn report(self, oracle: &mut Oracle, failure: Failure) -> String {
        let (header, body) = self.bytes.split_at(HEADER.min(self.bytes.len()));
        let trial_of = |body: &[u8]| Case { bytes: &[header, body].concat(), ..self }.trial();
        let (mut smallest, mut failure) = (self.trial(), failure);
        let mut still_fails = |body: &[u8]| {
            let trial = trial_of(body);
            let no_larger = trial.program.words() <= smallest.program.words();
            let found = no_larger.then(|| oracle.judge(&trial).err()).flatten().filter(|found| found.is_like(&failure));
            found.map(|found| (smallest, failure) = (trial, found)).is_some()
        };
        let mut body = delete_runs(body.to_vec(), &mut still_fails);
        for index in 0..body.len() {
            let byte = std::mem::take(&mut body[index]);
            if byte != 0 && !still_fails(&body) {
                body[index] = byte;
            }
        }
        let (trial, failure) = Reducer::new(oracle, smallest, failure).reduce_program();
        Trap::text(&trial, &oracle.record(&trial, u64::MAX)[0], &failure)
    }
}

fn choose<T: Copy>(bytes: &mut Unstructured, options: &[T]) -> T {
    *bytes.choose(options).unwrap_or(&options[0])
}

fn mixed_options(bytes: &mut Unstructured, program: &Program) -> Options {
    let level = choose(bytes, &LEVELS);
    let [first, second]: [u64; 2] = bytes.arbitrary().unwrap_or_default();
    let bits = choose(bytes, &[first | second, first, first & second, u64::MAX]);
    let passes = Pass::ALL.iter().copied().filter(|&pass| bits >> pass as u32 & 1 != 0).collect();
    let mut options = Options { level, passes, ..Options::default() };

    let callee = |line: &asm::Statement| match line.instr()? {
        Instr::Call(Operand::Label(label)) => Some(program.labels.name(label)),
        _ => None,
    };
    let callees: Vec<&str> = program.statements.iter().filter_map(callee).collect();
    for _ in 0..2 {
        let (function, number) = (choose(bytes, &callees).to_owned(), bytes.int_in_range(0..=40).unwrap_or(0));
        match bytes.int_in_range(0..=11).unwrap_or(0) {
            6 | 7 => options.exclusions.push(Exclusion::Function(function)),
            8 => options.exclusions.push(Exclusion::PassIn(choose(bytes, Pass::ALL), function)),
            9 => options.exclusions.push(Exclusion::CallSite(number % 6)),
            10 => options.inline_max = Some(number % 6),
            11 => options.trigger_max = Some(u64::from(number * number) / 8),
            _ => {}
        }
    }
    options
}

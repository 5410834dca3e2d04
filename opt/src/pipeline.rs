//! The order in which the optimizer works.

use std::sync::Arc;

use crate::asm::Program;
use crate::machine::{self, Dependence, Habit};
use crate::ssa::{self, Linkage, Rebuilt};
use crate::{Exclusion, FunctionReport, Gate, Level, Options, Outcome, Pass, Treatment, image, markers, peephole};

/// Optimizes a whole program. The result is the same for any number of threads.
pub fn optimize(program: &Program, options: &Options) -> Outcome {
    let mut options = options.clone();
    options.exclusions.extend(markers::exclusions(program));
    let rewrites = options.passes.iter().next().is_some();
    let mut outcome = match rewrites.then(|| dependence(program, &options)).flatten() {
        None => movable(program, &Linkage::default(), &options),
        Some(dependence) => fixed(program, dependence, options.clone()),
    };
    if rewrites {
        image::keep_opening(program, &mut outcome.program);
        markers::drop_facts(&mut outcome.program);
        markers::carry_sources(program, &mut outcome.program);
    }
    if options.strip_source_markers {
        markers::drop_sources(&mut outcome.program);
    }
    if options.print_after.is_some_and(Pass::is_peephole) {
        outcome.dump = Some(outcome.program.print());
    }
    outcome
}

/// The main reason why no word of the program may move, if there is one.
fn dependence(program: &Program, options: &Options) -> Option<Dependence> {
    let declared = || first_word(program).map(|statement| Dependence { habit: Habit::Declared, statement });
    machine::layout_dependences(program).first().copied().or_else(|| declared().filter(|_| options.fixed_rom))
}

fn first_word(program: &Program) -> Option<usize> {
    program.statements.iter().position(|statement| statement.words() > 0)
}

/// Optimizes code that may lie anywhere.
fn movable(program: &Program, linkage: &Linkage, options: &Options) -> Outcome {
    let gate = Gate::new(options);
    let Rebuilt { mut program, functions, inlined, regions, dump } = ssa::rebuild(program, linkage, &gate);
    peephole::run(&mut program, &linkage.exported, &gate);
    Outcome { program, functions, inlined, regions, rounds: gate.into_rounds(), dump, notice: None }
}

/// Optimizes a program that depends on its layout, by appending a faster copy of its code.
fn fixed(program: &Program, dependence: Dependence, mut options: Options) -> Outcome {
    if options.level == Level::Os {
        return unchanged(program, dependence, "so it cannot shrink");
    }
    let copy = match image::Copy::new(program) {
        Ok(copy) => copy,
        Err(dependence) => return unchanged(program, dependence, "so it is left as it is"),
    };
    options.exclusions.extend(copy.doubtful().map(|name| Exclusion::Function(name.into())));
    options.profile = options.profile.map(|profile| Arc::new(copy.profile(&profile)));
    let linkage = Linkage { exported: copy.exported(), rom: copy.image.clone() };
    let mut outcome = movable(&copy.program, &linkage, &options);
    outcome.functions.iter_mut().for_each(|function| function.entry = copy.original_statement(function.entry));
    let changed = outcome.rounds.iter().any(|counts| counts.total() > 0);
    match copy.join(outcome.program).filter(|_| changed) {
        Some(joined) => {
            let notice = explain(program, dependence, "so it stays in place and the optimized code follows it");
            Outcome { program: joined, notice: Some(notice), ..outcome }
        }
        None => unchanged(program, dependence, "and nothing is gained by a copy of its code"),
    }
}

fn unchanged(program: &Program, dependence: Dependence, consequence: &str) -> Outcome {
    let reason = dependence.habit.to_string();
    let entry = first_word(program).unwrap_or(0);
    let whole = FunctionReport { name: crate::ENTRY_NAME.into(), entry, treatment: Treatment::Kept(reason) };
    let notice = Some(explain(program, dependence, consequence));
    Outcome {
        program: program.clone(),
        functions: vec![whole],
        inlined: Vec::new(),
        regions: Vec::new(),
        rounds: Vec::new(),
        dump: None,
        notice,
    }
}

fn explain(program: &Program, Dependence { habit, statement }: Dependence, consequence: &str) -> String {
    let origin = program.statements[statement].origin;
    let place = match program.files.get(origin.file) {
        Some(file) => format!("{}:{}", file.display(), origin.line),
        None => format!("0x{:08X}", v32_emu::isa::CARTRIDGE_BASE + program.offsets()[statement]),
    };
    format!("{place}: the program {habit}, {consequence}")
}

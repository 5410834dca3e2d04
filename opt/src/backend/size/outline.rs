//! `outline`: a run of instructions that occurs in several cold places becomes a routine that they call.
//!
//! The CALL pushes a word, so the routine finds the frame one word further from SP; nothing lives below SP in
//! rebuilt code. A run may end in a call of its own, which becomes a jump and so finds the stack as it expects.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use v32_emu::isa::Reg;

use crate::Permit;
use crate::analysis::Price;
use crate::asm::{Address, Instr, Operand};
use crate::backend::layout::{Line, Listing};
use crate::ir::Func;

const MAX_LENGTH: usize = 16;
/// The words, and the cycles, of a call and its return.
const CALL_WORDS: u32 = 2;
const CALL_CYCLES: f64 = 2.0;

/// An instruction that may be outlined.
#[derive(Clone, Copy)]
struct Spot {
    /// Which of the open functions, and where in it.
    function: usize,
    line: usize,
    weight: f64,
}

/// The instruction as it stands in a routine of its own, if it can.
fn outlined(instr: Instr) -> Option<Instr> {
    let shifted = |offset: i32| offset.wrapping_add(1);
    Some(match instr {
        Instr::Call(target @ Operand::Label(_)) => Instr::Jmp(target),
        Instr::Load(reg, Address::Based(Reg::SP, offset)) => Instr::Load(reg, Address::Based(Reg::SP, shifted(offset))),
        Instr::Store(Address::Based(Reg::SP, offset), reg) => {
            Instr::Store(Address::Based(Reg::SP, shifted(offset)), reg)
        }
        Instr::Lea(reg, Reg::SP, offset) => Instr::Lea(reg, Reg::SP, shifted(offset)),
        _ if instr.falls_through() && !(instr.reads() | instr.writes()).contains(Reg::SP) => instr,
        _ => return None,
    })
}

/// Returns the new routines.
pub fn outline(code: &mut SecondaryMap<Func, Listing>, open: &[(Func, Permit)], price: Price) -> Vec<Vec<Line>> {
    // All open code in a row, with a gap wherever a run must end.
    let (mut text, mut spots) = (Vec::<Option<Instr>>::new(), Vec::new());
    for (function, &(func, _)) in open.iter().enumerate() {
        let mut weight = 0.0;
        for (line, &content) in code[func].lines.iter().enumerate() {
            let instr = match content {
                Line::Instr(instr, _) => outlined(instr),
                Line::Label(block) => {
                    weight = code[func].weights[block];
                    None
                }
                _ => None,
            };
            let gap = instr.is_some_and(|instr| !instr.falls_through()).then_some(None);
            text.extend([instr].into_iter().chain(gap));
            spots.resize(text.len(), Spot { function, line, weight });
        }
        text.push(None);
        spots.push(Spot { function, line: 0, weight });
    }
    let words = |start: usize, length: usize| {
        text[start..start + length].iter().flatten().map(|instr| instr.words()).sum::<u32>()
    };
    let saving = |starts: &[usize], length: usize| {
        let words = starts.first().map_or(0, |&start| words(start, length));
        starts.len() as i64 * (i64::from(words) - i64::from(CALL_WORDS)) - i64::from(words) - 1
    };
    let mut repeats = repeats(&text);
    for (starts, length) in &mut repeats {
        let saved = f64::from(words(starts[0], *length)) - f64::from(CALL_WORDS);
        starts.retain(|&start| price.surplus(CALL_CYCLES * spots[start].weight, saved) < 0.0);
    }
    repeats.sort_by_cached_key(|(starts, length)| (-saving(starts, *length), starts.first().copied(), *length));
    let mut taken = vec![false; text.len()];
    let mut bodies = Vec::new();
    let mut calls = FxHashMap::default();
    for (mut starts, length) in repeats {
        let mut free_from = 0;
        starts.retain(|&start| {
            let free = start >= free_from && !taken[start..start + length].contains(&true);
            free_from = if free { start + length } else { free_from };
            free
        });
        if saving(&starts, length) <= 0 || !open[spots[starts[0]].function].1.fire() {
            continue;
        }
        let Spot { function, line, .. } = spots[starts[0]];
        let sources = code[open[function].0].lines[line..].iter().filter_map(Line::source);
        let mut body: Vec<Line> =
            text[starts[0]..][..length].iter().flatten().zip(sources).map(|(&i, s)| Line::Instr(i, s)).collect();
        if let Some(&Line::Instr(last, source)) = body.last() {
            body.extend(last.falls_through().then_some(Line::Instr(Instr::Ret, source)));
        }
        for start in starts {
            taken[start..start + length].fill(true);
            calls.insert((spots[start].function, spots[start].line), (bodies.len(), length));
        }
        bodies.push(body);
    }
    for (function, &(func, _)) in open.iter().enumerate() {
        let mut lines = std::mem::take(&mut code[func].lines).into_iter().enumerate();
        while let Some((index, mut line)) = lines.next() {
            if let Some((&(number, length), source)) = calls.get(&(function, index)).zip(line.source()) {
                line = Line::CallShared(number, source);
                lines.nth(length - 2);
            }
            code[func].lines.push(line);
        }
    }
    bodies
}

/// Each run of two or more instructions that occurs more than once: where, and its length.
fn repeats(text: &[Option<Instr>]) -> Vec<(Vec<usize>, usize)> {
    let mut found = Vec::new();
    let mut groups = vec![(0..text.len()).collect::<Vec<usize>>()];
    for length in 1..=MAX_LENGTH {
        let mut longer = Vec::new();
        for starts in groups {
            let mut by_next = FxHashMap::<Instr, Vec<usize>>::default();
            for (start, next) in starts.into_iter().filter_map(|start| Some((start, text[start + length - 1]?))) {
                by_next.entry(next).or_default().push(start);
            }
            longer.extend(by_next.into_values().filter(|starts| starts.len() > 1));
        }
        found.extend(longer.iter().filter(|_| length > 1).map(|starts| (starts.clone(), length)));
        groups = longer;
    }
    found
}

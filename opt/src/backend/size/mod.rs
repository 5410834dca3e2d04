//! The passes that save words in finished code.

mod outline;
mod tails;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use v32_emu::isa::BinOp;

pub use tails::merge_tails;

use super::layout::{Line, Listing};
use crate::analysis::Price;
use crate::asm::{Instr, Label, Operand};
use crate::ir::{Func, Module, Source};
use crate::{Gate, Pass, Permit};

/// Halving the code may add this part to the cycles.
const SLOWDOWN: f64 = 0.5;

/// Shrinks the listings, and returns the bodies that they now share.
pub fn shrink(
    module: &Module,
    code: &mut SecondaryMap<Func, Listing>,
    labels: &SecondaryMap<Func, Option<Label>>,
    gate: &Gate,
) -> Vec<Vec<Line>> {
    let permits = |pass: Pass| -> Vec<(Func, Permit)> {
        module.functions().filter_map(|(func, f)| Some((func, gate.permit(pass, &f.name)?))).collect()
    };
    permits(Pass::ShortForms).into_iter().for_each(|(func, permit)| short_forms(&mut code[func], permit));
    fold_functions(code, labels, &permits(Pass::FoldFunctions));
    let open = permits(Pass::Outline);
    if open.is_empty() { Vec::new() } else { outline::outline(code, &open, Price::new(module, 2.0 * SLOWDOWN)) }
}

/// `short-forms`: `mov R0, 0` becomes `xor R0, R0`, which has no second word.
fn short_forms(listing: &mut Listing, permit: Permit) {
    for line in &mut listing.lines {
        if let Line::Instr(instr, _) = line
            && let Instr::Mov(reg, Operand::Imm(0)) = *instr
            && permit.fire()
        {
            *instr = Instr::Binary(BinOp::Xor, reg, Operand::Reg(reg));
        }
    }
}

/// `fold-functions`: a function with the same code as an earlier one becomes a jump to that. It keeps an address
/// of its own, so a program that compares the two sees no change.
fn fold_functions(
    code: &mut SecondaryMap<Func, Listing>,
    labels: &SecondaryMap<Func, Option<Label>>,
    open: &[(Func, Permit)],
) {
    let mut first = FxHashMap::default();
    for &(func, permit) in open {
        let Some(label) = labels[func].filter(|_| code[func].lines.iter().map(Line::words).sum::<u32>() > 2) else {
            continue;
        };
        let lines: Vec<Line> = code[func].lines.iter().map(|line| line.from(Source(0))).collect();
        let twin = *first.entry((lines, code[func].tables.clone())).or_insert(label);
        if twin != label && permit.fire() {
            let source = code[func].lines.iter().find_map(Line::source).unwrap_or_default();
            code[func] =
                Listing { lines: vec![Line::Instr(Instr::Jmp(Operand::Label(twin)), source)], ..Listing::default() };
        }
    }
}

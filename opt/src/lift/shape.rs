//! The objects that the lifter cuts each frame into, for those who check that a program keeps to them.

use std::ops::Range;

use super::frame::Frame;
use crate::asm::{Label, Program};
use crate::flow::{Code, Flow};
use crate::ir::Function;
use crate::{Options, image, machine};

/// A function's stack words that a pointer may reach, as offsets from SP on entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameShape {
    /// As in [`FunctionReport`](crate::FunctionReport).
    pub name: String,
    pub entry: usize,
    /// Both are empty for a function whose use of the stack is not understood, and which so is never lifted.
    pub locals: Range<i32>,
    pub arguments: Range<i32>,
    /// Whether it walks over as many arguments as its caller has pushed. They then form no object of a known size.
    pub variadic: bool,
    /// Whether a call through a register may reach it.
    pub address_taken: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Shapes {
    /// In file order.
    pub functions: Vec<FrameShape>,
    /// Whether optimizing may change the addresses in ROM that the program sees.
    pub rom_moves: bool,
}

/// The shapes in a build with this [`Options::fixed_rom`](crate::Options::fixed_rom).
pub fn shapes(program: &Program, fixed_rom: bool) -> Shapes {
    if !fixed_rom && machine::layout_dependences(program).is_empty() {
        return Shapes { functions: frames(program, &[], |entry| entry), rom_moves: true };
    }
    let of_copy = |copy: image::Copy| frames(&copy.program, &copy.exported(), |entry| copy.original_statement(entry));
    Shapes { functions: image::Copy::new(program).map(of_copy).unwrap_or_default(), rom_moves: false }
}

fn frames(program: &Program, exported: &[Label], in_input: impl Fn(usize) -> usize) -> Vec<FrameShape> {
    let code = Code::new(program);
    let Some(flow) = Flow::new(&code, exported, &Options::default()) else { return Vec::new() };
    let mut shapes = Vec::new();
    for (func, found) in flow.routines.iter() {
        let (name, facts) = (code.name_at(found.entry), &flow.walks[func].facts);
        let mut f = Function::new(name.into());
        f.params = flow.interface(func).reads;
        let (frame, variadic) = (Frame::new(&mut f, facts), facts.summary.variadic);
        let is_exposed =
            |&offset: &i32| frame.is_exposed(offset) && !facts.summary.irregular && (offset < 0 || !variadic);
        let top = [-1, -2].into_iter().find(is_exposed).map_or(0, |top| top + 1);
        let locals = top - (i32::MIN..top).rev().take_while(is_exposed).count() as i32..top;
        let arguments = 1..1 + (1..).take_while(is_exposed).count() as i32;
        let (entry, address_taken) = (in_input(found.entry), found.address_taken);
        shapes.push(FrameShape { name: name.into(), entry, locals, arguments, variadic, address_taken });
    }
    shapes.sort_by_key(|shape| shape.entry);
    shapes
}

//! Chooses the instructions of a block: the path from its start for as long as that is known.
//!
//! A block goes on through plain jumps, and through calls of short functions that have no branch. Such functions
//! wrap every port access in compiled C. Their return address is still pushed, and is checked when it is popped.

use super::flow::Instruction;
use crate::isa::Opcode;

/// A block of this length ends where another starts, and a longer function is not followed.
const LONG: usize = 40;

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub instruction: Instruction,
    /// The offset that the block takes to come next. Only the last step may have none.
    pub successor: Option<u32>,
}

pub fn trace(program: &[u32], start: u32, starts_block: impl Fn(u32) -> bool) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut next = Some(start);
    while let Some(offset) = next.filter(|&offset| steps.len() < LONG || !starts_block(offset)) {
        let Some(step) = step(program, offset) else { break };
        let end = steps.len();
        if !follow_call(program, step.instruction, end + LONG, &mut steps) {
            steps.truncate(end);
            steps.push(step);
        }
        next = steps.last().and_then(|step| step.successor);
    }
    steps
}

fn step(program: &[u32], offset: u32) -> Option<Step> {
    let instruction = Some(Instruction::at(program, offset)).filter(|instruction| instruction.is_native(program))?;
    let successor = match instruction.word.opcode() {
        Opcode::Jmp => instruction.target(),
        _ => (!instruction.is_jump()).then_some(instruction.next()),
    };
    Some(Step { instruction, successor })
}

/// Appends a call and its callee, and tells whether that reached the return before `steps` was `limit` long.
fn follow_call(program: &[u32], call: Instruction, limit: usize, steps: &mut Vec<Step>) -> bool {
    if call.word.opcode() != Opcode::Call {
        return false;
    }
    steps.push(Step { instruction: call, successor: call.target() });
    while steps.len() < limit
        && let Some(step) = steps.last().and_then(|last| step(program, last.successor?))
    {
        match step.instruction.word.opcode() {
            Opcode::Ret => {
                steps.push(Step { successor: Some(call.next()), ..step });
                return true;
            }
            Opcode::Call if follow_call(program, step.instruction, limit, steps) => {}
            Opcode::Call => return false,
            _ => steps.push(step),
        }
    }
    false
}

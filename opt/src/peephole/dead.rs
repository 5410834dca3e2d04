//! The sweep up the program, which drops instructions whose result nothing reads. One that can fault stays.

use v32_emu::isa::{BinOp, Reg, RegSet};

use super::editor::{Editor, is_ram, pure_result};
use crate::Pass;
use crate::asm::{Instr, Operand};
use crate::machine::{Frame, Kind, Liveness};

pub(super) fn sweep(editor: &mut Editor, liveness: &Liveness) {
    let (graph, stack) = (editor.graph, editor.stack);
    let mut results = Vec::new();
    let mut live = RegSet::ALL;
    for (id, block) in graph.blocks().rev() {
        let mut frame = stack.frame(id).unwrap_or(Frame::UNKNOWN);
        results.extend(block.instrs(editor.program()).map(|(index, instr)| {
            let result = harmless_result(instr, &frame);
            frame.step(instr);
            (index, instr, result)
        }));
        editor.enter(id);
        while let Some((index, instr, result)) = results.pop() {
            let unread = result.is_some_and(|reg| reg != Reg::BP && !live.contains(reg));
            if unread && editor.apply(&[Pass::PeepholeDeadRegs], &[(index, None)]) {
                continue;
            }
            live = instr.reads()
                | match instr {
                    Instr::Branch { .. } => live | liveness.live_after(index),
                    Instr::Jmp(_) | Instr::Ret | Instr::Hlt => liveness.live_after(index),
                    Instr::Call(_) => liveness.live_before(index),
                    _ => live - instr.writes(),
                };
        }
        if block.kind == Kind::Data {
            live = RegSet::ALL;
        }
    }
}

/// The register that `instr` writes, if it does nothing else here.
fn harmless_result(instr: Instr, frame: &Frame) -> Option<Reg> {
    match instr {
        Instr::Load(reg, address) if is_ram(address, frame) => Some(reg),
        Instr::Binary(BinOp::Idiv | BinOp::Imod, reg, Operand::Imm(divisor)) if divisor != 0 => Some(reg),
        _ => pure_result(instr),
    }
}

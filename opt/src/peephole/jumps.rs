//! The sweep that shortens jumps.
//!
//! ```text
//!   jt R0, _a                          jmp _a  =>  jmp _b
//!   jmp _b     =>  jf R0, _b           ...
//! _a:                                _a:
//!                                      jmp _b
//! ```

use cranelift_entity::{EntityRef, SecondaryMap};

use super::editor::Editor;
use crate::Pass;
use crate::asm::{Instr, Item, Label, Operand};
use crate::machine::{Block, BlockId, Kind};

pub(super) fn sweep(editor: &mut Editor) {
    let graph = editor.graph;
    let mut chains = Chains::new(editor);
    for (id, block) in graph.blocks().filter(|(_, block)| block.kind != Kind::Data) {
        editor.enter(id);
        let Some((index, instr)) = block.instrs(editor.program()).next_back() else { continue };
        if !drop_jump(editor, id, index, instr) {
            shorten_chain(editor, index, instr, &mut chains);
        }
        if editor.instr(index).is_some_and(|instr| !instr.falls_through()) {
            drop_unreachable(editor, index + 1);
        }
    }
}

/// Whether `label` comes right after `block`.
fn is_next(editor: &Editor, block: BlockId, label: Label) -> bool {
    editor.graph.block_of(label) == Some(BlockId::new(block.index() + 1))
}

/// Drops a jump to the next line, or one that a branch jumps over.
fn drop_jump(editor: &mut Editor, block: BlockId, index: usize, instr: Instr) -> bool {
    let (Instr::Jmp(Operand::Label(label)) | Instr::Branch { target: Operand::Label(label), .. }) = instr else {
        return false;
    };
    if is_next(editor, block, label) {
        return editor.apply(&[Pass::PeepholeJumps], &[(index, None)]);
    }
    let (Instr::Branch { when, cond, .. }, Some(next)) = (instr, editor.graph[block].next) else { return false };
    let first = editor.graph[next].instrs(editor.program()).next();
    let Some((jump, Instr::Jmp(target @ Operand::Label(_)))) = first else { return false };
    let reversed = Instr::Branch { when: !when, cond, target };
    is_next(editor, next, label)
        && editor.graph.sources(next).len() == 1
        && editor.apply(&[Pass::PeepholeJumps], &[(index, Some(reversed)), (jump, None)])
}

/// Drops the instructions from statement `start` up to the next label or data.
fn drop_unreachable(editor: &mut Editor, start: usize) {
    for index in start..editor.program().statements.len() {
        match editor.program().statements[index].item {
            Item::Instr(_) => _ = editor.apply(&[Pass::PeepholeJumps], &[(index, None)]),
            Item::Label(_) | Item::Data(_) => return,
            Item::Blank => {}
        }
    }
}

/// Where jumps end up.
struct Chains {
    /// The statement of each block's first instruction.
    firsts: SecondaryMap<BlockId, Option<usize>>,
    ends: SecondaryMap<Label, Option<Label>>,
}

impl Chains {
    fn new(editor: &Editor) -> Chains {
        let first = |block: &Block| block.instrs(editor.program()).next().map(|(index, _)| index);
        let firsts = editor.graph.blocks().map(|(id, block)| (id, first(block))).collect();
        Chains { firsts, ends: SecondaryMap::new() }
    }

    fn first_instr(&self, editor: &Editor, label: Label) -> Option<Instr> {
        editor.instr(self.firsts[editor.graph.block_of(label)?]?)
    }

    /// Where a jump to `label` ends up. That is remembered for every label on the way, which also stops a cycle.
    fn end(&mut self, editor: &Editor, mut label: Label) -> Label {
        let mut path = Vec::new();
        while self.ends[label].is_none()
            && let Some(Instr::Jmp(Operand::Label(next))) = self.first_instr(editor, label)
        {
            self.ends[label] = Some(label);
            path.push(std::mem::replace(&mut label, next));
        }
        let end = self.ends[label].unwrap_or(label);
        path.into_iter().for_each(|label| self.ends[label] = Some(end));
        end
    }
}

fn shorten_chain(editor: &mut Editor, index: usize, instr: Instr, chains: &mut Chains) {
    let (Instr::Jmp(Operand::Label(label)) | Instr::Branch { target: Operand::Label(label), .. }) = instr else {
        return;
    };
    let end = chains.end(editor, label);
    let is_later = |other| editor.graph.block_of(other) > editor.graph.block_of(end);
    let changed = match (instr, chains.first_instr(editor, end)) {
        (_, Some(Instr::Jmp(Operand::Label(_)))) => return,
        (Instr::Jmp(_), Some(last @ (Instr::Ret | Instr::Hlt))) => last,
        (_, Some(again @ Instr::Branch { target: target @ Operand::Label(next), .. }))
            if again == instr.retarget(target) && is_later(next) =>
        {
            again
        }
        _ => instr.retarget(Operand::Label(end)),
    };
    if changed != instr {
        editor.apply(&[Pass::PeepholeJmpChain], &[(index, Some(changed))]);
    }
}

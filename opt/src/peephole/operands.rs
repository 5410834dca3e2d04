//! Rewrites of moves, branches and the operands of other instructions.
//!
//! ```text
//! mov R2, 5                          lea R1, [BP+2]                        ieq R0, 0
//! iadd R1, R2   =>  iadd R1, 5       mov R1, [R1]   =>  mov R1, [BP+2]     jt R0, _a   =>  jf R0, _a
//! ```

use v32_emu::isa::Reg;

use super::forward::Run;
use super::values::Registers;
use crate::Pass;
use crate::asm::{Address, Instr, Operand};
use crate::rules::{self, Term};

/// `instr` with `change` applied to each register that it names and only reads.
fn map_sources(instr: Instr, change: impl Fn(Reg) -> Reg) -> Instr {
    let operand = |operand| if let Operand::Reg(reg) = operand { Operand::Reg(change(reg)) } else { operand };
    let address =
        |address| if let Address::Based(reg, offset) = address { Address::Based(change(reg), offset) } else { address };
    match instr {
        Instr::Branch { when, cond, target } => Instr::Branch { when, cond: change(cond), target },
        Instr::Mov(reg, source) => Instr::Mov(reg, operand(source)),
        Instr::Load(reg, from) => Instr::Load(reg, address(from)),
        Instr::Store(to, reg) => Instr::Store(address(to), change(reg)),
        Instr::Lea(reg, base, offset) => Instr::Lea(reg, change(base), offset),
        Instr::Push(reg) => Instr::Push(change(reg)),
        Instr::Out(port, source) => Instr::Out(port, operand(source)),
        Instr::Binary(op, reg, source) if source != Operand::Reg(reg) => Instr::Binary(op, reg, operand(source)),
        _ => instr,
    }
}

fn is_stack_register(reg: Reg) -> bool {
    matches!(reg, Reg::BP | Reg::SP)
}

impl Run<'_, '_> {
    /// Reads each value from the register that got it first, which leaves copies unread.
    pub(super) fn read_originals(&mut self, instr: Instr) -> Option<()> {
        let values = &self.values;
        if matches!(instr, Instr::Mov(reg, Operand::Reg(source)) if values.regs.get(reg) == values.regs.get(source)) {
            return None;
        }
        let original = |reg| {
            let copied =
                values.write(reg).is_some_and(|write| matches!(self.editor.instr(write.index), Some(Instr::Mov(..))));
            let holder = || values.holder(&values.regs, values.regs.get(reg));
            if copied && !is_stack_register(reg) { holder().unwrap_or(reg) } else { reg }
        };
        let changed = Some(map_sources(instr, original)).filter(|&changed| changed != instr)?;
        self.replace(&[Pass::PeepholeCopies], Some(changed))
    }

    /// Takes a constant or an offset into the one instruction that uses it.
    pub(super) fn absorb_operand(&mut self, instr: Instr) -> Option<()> {
        let reg = match (instr, instr.operand()) {
            (Instr::Load(_, Address::Based(base, _)), _) => base,
            (Instr::Store(Address::Based(base, _), stored), _) if base != stored => base,
            (Instr::Binary(_, first, _), Some(Operand::Reg(source))) if first != source => source,
            (Instr::Mov(..) | Instr::Out(..), Some(Operand::Reg(source))) => source,
            _ => return None,
        };
        let write = self.sole_feeder(reg, instr).filter(|_| !is_stack_register(reg))?;
        let immediate = self.values.immediate(self.values.regs.get(reg));
        let before = self.values.regs.with(reg, write.previous);
        let changed = match (instr, immediate) {
            (Instr::Load(to, address), _) => Instr::Load(to, self.respell(address, &before, reg)?),
            (Instr::Store(address, from), _) => Instr::Store(self.respell(address, &before, reg)?, from),
            (Instr::Mov(to, _), Some(source)) => Instr::Mov(to, source),
            (Instr::Out(port, _), Some(source @ Operand::Imm(_))) => Instr::Out(port, source),
            (Instr::Binary(op, to, _), Some(source @ Operand::Imm(_))) => Instr::Binary(op, to, source),
            _ => return None,
        };
        let pass = if immediate.is_some() { Pass::PeepholeImmediateProp } else { Pass::PeepholeCopies };
        self.absorb(&[pass], reg, write, Some(changed.is_spellable().then_some(changed)?))
    }

    /// The same address in terms of `regs`.
    fn respell(&mut self, address: Address, regs: &Registers, preferred: Reg) -> Option<Address> {
        let sum = self.values.address(address);
        match sum.root.map(|root| self.values.immediate(root)) {
            None => Some(Address::Absolute(sum.offset)),
            Some(Some(Operand::Label(label))) if sum.offset == 0 => Some(Address::Label(label)),
            _ => self.values.base(regs, sum, preferred).map(|(base, offset)| Address::Based(base, offset)),
        }
    }

    pub(super) fn improve_move(&mut self, instr: Instr) -> Option<()> {
        let Instr::Mov(to, source) = instr else { return None };
        if source == Operand::Reg(to) {
            return self.replace(&[Pass::PeepholeAlgebra, Pass::PeepholeMovs], None);
        }
        if self.values.of_operand(source) == self.values.regs.get(to) {
            return self.replace(&[Pass::PeepholeMovs], None);
        }
        let Operand::Reg(from) = source else { return None };
        self.write_directly(to, from)
    }

    /// Has the instruction before `mov to, from` write `to` itself.
    fn write_directly(&mut self, to: Reg, from: Reg) -> Option<()> {
        let (last, previous) = self.last?;
        if is_stack_register(to) || is_stack_register(from) || self.liveness.live_after(self.index).contains(from) {
            return None;
        }
        let changed = match self.editor.instr(last).filter(|instr| instr.writes().contains(from))? {
            Instr::Mov(_, source) => Instr::Mov(to, source),
            Instr::Load(_, address) => Instr::Load(to, address),
            Instr::Lea(_, base, offset) => Instr::Lea(to, base, offset),
            Instr::In(_, port) => Instr::In(to, port),
            Instr::Pop(_) => Instr::Pop(to),
            _ => return None,
        };
        let (value, previous) = (self.values.regs.get(from), previous?);
        self.editor.apply(&[Pass::PeepholeCopies], &[(last, Some(changed)), (self.index, None)]).then(|| {
            self.values.set(from, previous, last, None);
            self.values.set(to, value, last, None);
            self.last = None;
        })
    }

    pub(super) fn improve_branch(&mut self, instr: Instr) -> Option<()> {
        let Instr::Branch { when, cond, target: target @ Operand::Label(_) } = instr else { return None };
        let decided = self.values.constant(self.values.regs.get(cond)).and_then(|bits| {
            self.replace(&[Pass::PeepholeImmediateProp], ((bits != 0) == when).then_some(Instr::Jmp(target)))
        });
        let write = self.sole_feeder(cond, instr).filter(|_| decided.is_none())?;
        let before = self.values.regs.with(cond, write.previous);
        let tested = self.values.of_shape(write.shape);
        let (Term::Node(simpler), reversed) = rules::rewrite_condition(&self.values, tested)? else { return None };
        let changed = Instr::Branch { when: when != reversed, cond: self.values.holder(&before, simpler)?, target };
        self.absorb(&[Pass::PeepholeZeroTest], cond, write, Some(changed))
    }
}

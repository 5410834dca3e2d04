//! Finds the routines of a program and works out what each does to registers and the stack.
//!
//! Nothing here trusts a label name or a calling convention. A routine is an entry (the start of the program, the
//! target of a CALL, or a code label used as a value) and whatever jumps reach from it, so code that two routines
//! share belongs to both. Routines are walked callees first, and cycles until their [`Summary`] stops changing.
//!
//! A *trampoline* is a routine that ends by jumping through a register with its return address on top of the
//! stack, so that a call to it is a call through a pointer. One may first slip a number of words under the return
//! address that it reads from memory, as v32lua's does with the variables of a closure. That the target removes just
//! those words cannot be computed: it is the assumption that *a trampoline's target pops what it pushed*. Excluding
//! the trampoline withdraws it.

mod code;
mod facts;
mod state;
mod summary;
mod walk;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use v32_emu::isa::Reg;

pub use code::Code;
pub use facts::{Call, Facts};
pub use state::{State, Word};
pub use summary::Summary;
pub use walk::{Ending, Walk};

use crate::asm::{Data, Instr, Item, Label, Operand};
use crate::ir::{CallOrder, Callee, Func, Module, Places};
use crate::{Exclusion, Options};

/// Routines may share code, but together may not be more than this many times the size of the program.
const SHARING_LIMIT: usize = 32;

pub struct Found {
    /// The statement of its first instruction.
    pub entry: usize,
    /// The statements that may run as part of it, if every call returns.
    pub reach: Vec<usize>,
    pub callees: Vec<Callee>,
    pub address_taken: bool,
}

/// What callers need to know about the routines walked so far.
#[derive(Default)]
pub struct Summaries {
    by_entry: FxHashMap<usize, Func>,
    direct: SecondaryMap<Func, Summary>,
    /// Covers every routine whose address is taken, as seen behind a trampoline.
    indirect: Summary,
    /// Whether one of those removes words from the stack.
    targets_pop: bool,
    trampolines: SecondaryMap<Func, bool>,
}

impl Summaries {
    /// What a CALL with this operand reaches, unless that is a bare number or data.
    pub fn callee(&self, code: &Code, target: Operand) -> Option<Callee> {
        match target {
            Operand::Reg(reg) => Some(Callee::Indirect(reg)),
            Operand::Label(label) => self.by_entry.get(&code.position(label)).map(|&func| Callee::Direct(func)),
            Operand::Imm(_) => None,
        }
    }

    /// Whether the call is one through a pointer, or to a trampoline.
    pub fn is_dispatch(&self, callee: Callee) -> bool {
        match callee {
            Callee::Direct(func) => self.trampolines[func],
            Callee::Indirect(_) => true,
        }
    }

    pub fn of(&self, callee: Callee) -> &Summary {
        match callee {
            Callee::Direct(func) => &self.direct[func],
            Callee::Indirect(_) => &self.indirect,
        }
    }
}

#[derive(Default)]
pub struct Flow {
    /// The first is the start of the program.
    pub routines: PrimaryMap<Func, Found>,
    pub summaries: Summaries,
    pub walks: SecondaryMap<Func, Walk>,
    /// The registers that a call through a pointer or a trampoline may change.
    dispatch_writes: Places,
}

impl Flow {
    /// `None` if the program does not start with an instruction, or its routines overlap beyond reason.
    /// `exported` are code labels whose addresses the program holds as plain numbers.
    pub fn new(code: &Code, exported: &[Label], options: &Options) -> Option<Flow> {
        let mut flow = Flow::default();
        flow.discover(code, exported)?;
        // With no label to point to, a call through a register goes somewhere unknown.
        flow.summaries.indirect.irregular = !flow.routines.values().any(|found| found.address_taken);
        let order = CallOrder::new(flow.routines.values().map(|found| (found.callees.clone(), found.address_taken)));
        for cycle in &order.cycles {
            while cycle.iter().filter(|&&func| flow.update(code, func, options)).count() > 0
                && order.reentrant[cycle[0]]
            {}
            for &func in cycle.iter().filter(|&&func| order.reentrant[func]) {
                // It may be meant to run out of stack, which it would not do once its call were a jump.
                let sinks = |&Call { callee, .. }: &Call| {
                    !flow.summaries.of(callee).returns && !matches!(callee, Callee::Direct(f) if !order.reentrant[f])
                };
                let facts = &flow.walks[func].facts;
                if !facts.summary.returns && !facts.waits && facts.calls.iter().any(sinks) {
                    flow.walks[func].facts.keep(flow.routines[func].entry, "is recursive and never returns");
                }
            }
        }
        let start = &flow.summaries.direct[Module::START];
        if start.returns || !start.reads.stack().is_empty() {
            flow.walks[Module::START].facts.give_up(code.start(), "uses the stack of the BIOS");
        }
        let dispatches = flow.routines.keys().map(Callee::Direct).chain([Callee::Indirect(Reg::R0)]);
        for callee in dispatches.filter(|&callee| flow.summaries.is_dispatch(callee)) {
            flow.dispatch_writes |= Places::of_regs(flow.summaries.of(callee).writes.regs());
        }
        Some(flow)
    }

    fn discover(&mut self, code: &Code, exported: &[Label]) -> Option<()> {
        self.routine_at(code, code.start())?;
        let pointers = code.program.statements.iter().flat_map(|statement| match &statement.item {
            Item::Data(Data::Pointers(labels)) => labels.as_slice(),
            _ => &[],
        });
        exported.iter().chain(pointers).for_each(|&label| self.take_address(code, label));
        let mut budget = SHARING_LIMIT * (code.program.statements.len() + 1000);
        let mut next = 0;
        while next < self.routines.len() {
            let func = Func::from_u32(next as u32);
            let reach = code.reach(self.routines[func].entry);
            budget = budget.checked_sub(reach.len())?;
            for instr in reach.iter().filter_map(|&position| code.instr(position)) {
                let callee = match instr {
                    Instr::Call(Operand::Label(label)) => {
                        self.routine_at(code, code.position(label)).map(Callee::Direct)
                    }
                    Instr::Call(Operand::Reg(reg))
                    | Instr::Jmp(Operand::Reg(reg))
                    | Instr::Branch { target: Operand::Reg(reg), .. } => Some(Callee::Indirect(reg)),
                    Instr::Jmp(_) | Instr::Branch { .. } => None,
                    _ => {
                        instr.label().into_iter().for_each(|label| self.take_address(code, label));
                        None
                    }
                };
                self.routines[func].callees.extend(callee);
            }
            self.routines[func].reach = reach;
            next += 1;
        }
        Some(())
    }

    fn routine_at(&mut self, code: &Code, entry: usize) -> Option<Func> {
        code.instr(entry)?;
        let found = || Found { entry, reach: Vec::new(), callees: Vec::new(), address_taken: false };
        Some(*self.summaries.by_entry.entry(entry).or_insert_with(|| self.routines.push(found())))
    }

    fn take_address(&mut self, code: &Code, label: Label) {
        if let Some(func) = self.routine_at(code, code.position(label)) {
            self.routines[func].address_taken = true;
        }
    }

    /// Walks a routine again; true if its callers have something new to learn.
    fn update(&mut self, code: &Code, func: Func, options: &Options) -> bool {
        let entry = self.routines[func].entry;
        let mut walk = Walk::new(code, &self.summaries, entry);
        if walk.facts.onward.pushes && options.exclusions.contains(&Exclusion::Function(code.name_at(entry).into())) {
            walk.facts.give_up(entry, "is excluded, so it is not taken to leave SP as it was");
            walk.facts.forwards = None;
        }
        let summary = self.summaries.direct[func].join(&walk.facts.summary);
        let trampoline = walk.facts.forwards.is_some();
        self.walks[func] = walk;
        if self.routines[func].address_taken {
            self.summaries.indirect = self.summaries.indirect.join(&summary.behind_trampoline());
            self.summaries.targets_pop |= summary.pops > 0;
        }
        (std::mem::replace(&mut self.summaries.direct[func], summary) != summary)
            | (std::mem::replace(&mut self.summaries.trampolines[func], trampoline) != trampoline)
    }

    /// The summary that a routine must keep to: its own, widened to the registers that a call through a pointer
    /// expects back if it may be the target of one.
    pub fn interface(&self, func: Func) -> Summary {
        let own = self.summaries.direct[func];
        if !self.routines[func].address_taken || !own.returns {
            return own;
        }
        own.join(&Summary { writes: self.dispatch_writes, ..own })
    }
}

//! Where SP and BP point, and so which RETs go back to their own caller.
//!
//! Positions are distances from SP as the latest call left it, so the return address is at 0. A RET is regular
//! if SP is back there and the word was neither written nor pointed to. Any other RET is a jump through a
//! register. The one assumption is that a store through some other pointer hits neither a return address nor a
//! saved BP.

use cranelift_entity::SecondaryMap;
use v32_emu::isa::{BinOp, Reg};

use super::graph::{BlockId, Graph, Kind, Worklist};
use crate::asm::{Address, Instr, Operand, Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Base {
    /// What it held on entry.
    Callers,
    At(i32),
    Unknown,
}

/// What is known of the stack at one point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    sp: Option<i32>,
    bp: Base,
    /// The position that holds the caller's BP.
    saved_bp: Option<i32>,
    return_address_intact: bool,
}

impl Frame {
    const ENTRY: Frame = Frame { sp: Some(0), bp: Base::Callers, saved_bp: None, return_address_intact: true };
    pub const UNKNOWN: Frame = Frame { sp: None, bp: Base::Unknown, saved_bp: None, return_address_intact: false };

    /// The position of `[base+offset]`, if that is a known place on the stack.
    pub fn position(&self, base: Reg, offset: i32) -> Option<i32> {
        match (base, self.bp) {
            (Reg::SP, _) => self.sp?.checked_add(offset),
            (Reg::BP, Base::At(position)) => position.checked_add(offset),
            _ => None,
        }
    }

    /// Moves past `instr`. A call is taken to leave everything as it was.
    #[inline]
    pub fn step(&mut self, instr: Instr) {
        match instr {
            Instr::Call(_) | Instr::Ret => {}
            Instr::Push(reg) => {
                self.sp = self.position(Reg::SP, -1);
                self.store(self.sp, reg);
            }
            Instr::Pop(reg) => {
                self.load(reg, self.sp);
                self.sp = self.position(Reg::SP, 1);
            }
            Instr::Store(Address::Based(base, offset), reg) => self.store(self.position(base, offset), reg),
            Instr::Load(reg, Address::Based(base, offset)) => self.load(reg, self.position(base, offset)),
            Instr::Mov(reg, Operand::Reg(base)) => self.set(reg, self.position(base, 0)),
            Instr::Lea(reg, base, offset) => self.set(reg, self.position(base, offset)),
            Instr::Binary(BinOp::Iadd, reg, Operand::Imm(step)) => self.set(reg, self.position(reg, step as i32)),
            Instr::Binary(BinOp::Isub, reg, Operand::Imm(step)) => {
                self.set(reg, self.position(reg, step.wrapping_neg() as i32));
            }
            _ => [Reg::BP, Reg::SP]
                .into_iter()
                .filter(|&reg| instr.writes().contains(reg))
                .for_each(|reg| self.set(reg, None)),
        }
        self.return_address_intact &= self.sp.is_none_or(|sp| sp <= 0);
    }

    fn set(&mut self, reg: Reg, position: Option<i32>) {
        match reg {
            Reg::SP => self.sp = position,
            Reg::BP => self.bp = position.map_or(Base::Unknown, Base::At),
            _ => self.return_address_intact &= position != Some(0),
        }
    }

    fn load(&mut self, reg: Reg, position: Option<i32>) {
        self.set(reg, None);
        if reg == Reg::BP && position.is_some() && position == self.saved_bp {
            self.bp = Base::Callers;
        }
    }

    fn store(&mut self, position: Option<i32>, reg: Reg) {
        self.return_address_intact &= position != Some(0);
        if reg == Reg::BP && self.bp == Base::Callers {
            self.saved_bp = position;
        } else if position == self.saved_bp {
            self.saved_bp = None;
        }
    }

    fn join(self, other: Frame) -> Frame {
        Frame {
            sp: self.sp.filter(|_| self.sp == other.sp),
            bp: if self.bp == other.bp { self.bp } else { Base::Unknown },
            saved_bp: self.saved_bp.filter(|_| self.saved_bp == other.saved_bp),
            return_address_intact: self.return_address_intact && other.return_address_intact,
        }
    }
}

/// The ways in which the current call can end, from some block on.
#[derive(Clone, Copy, Default, PartialEq)]
struct Exits {
    regular: bool,
    irregular: bool,
    changes_bp: bool,
    /// Whether this call or a deeper one can end irregularly.
    escapes: bool,
}

impl Exits {
    const ANY: Exits = Exits { regular: true, irregular: true, changes_bp: true, escapes: true };

    fn or(self, other: Exits) -> Exits {
        Exits {
            regular: self.regular | other.regular,
            irregular: self.irregular | other.irregular,
            changes_bp: self.changes_bp | other.changes_bp,
            escapes: self.escapes | other.escapes,
        }
    }

    /// The frame at the return point of a call that is made with `frame` and ends in these ways.
    fn after_call(self, frame: Frame) -> Option<Frame> {
        if !self.regular && !self.irregular {
            return self.escapes.then_some(Frame::UNKNOWN);
        }
        let bp = if self.changes_bp { Base::Unknown } else { frame.bp };
        Some(Frame { sp: frame.sp.filter(|_| !self.irregular), bp, ..frame })
    }
}

#[derive(Default)]
pub struct Stack {
    frames: SecondaryMap<BlockId, Option<Frame>>,
    /// The frame at the end of each block, once it has been worked out from the current one at its start.
    ends: SecondaryMap<BlockId, Option<Frame>>,
    exits: SecondaryMap<BlockId, Exits>,
}

impl Stack {
    pub fn new(program: &Program, graph: &Graph) -> Stack {
        let mut stack = Stack::default();
        let roots = || [Graph::ENTRY].into_iter().chain((!graph.taken.is_empty()).then_some(graph.indirect));
        roots().for_each(|root| stack.frames[root] = Some(Frame::ENTRY));
        graph.solve(roots(), |id, worklist| stack.visit(program, graph, id, worklist));
        stack
    }

    /// The frame at the start of `block`, unless it can never run.
    pub fn frame(&self, block: BlockId) -> Option<Frame> {
        self.frames[block]
    }

    /// Whether the RET that ends `block` may go elsewhere than to its caller.
    pub fn returns_irregularly(&self, block: BlockId) -> bool {
        self.exits[block].irregular
    }

    /// Whether code that can run goes anywhere through a register, or by an irregular RET.
    pub fn dispatches(&self, program: &Program, graph: &Graph) -> bool {
        graph.blocks().filter(|&(id, _)| self.frames[id].is_some()).any(|(id, block)| {
            match block.instrs(program).next_back() {
                Some((_, Instr::Ret)) => self.returns_irregularly(id),
                last => matches!(last.and_then(|(_, instr)| instr.target()), Some(Operand::Reg(_))),
            }
        })
    }

    fn visit(&mut self, program: &Program, graph: &Graph, id: BlockId, worklist: &mut Worklist) {
        let (block, Some(mut frame)) = (&graph[id], self.frames[id]) else { return };
        let frame = *self.ends[id].get_or_insert_with(|| {
            block.instrs(program).for_each(|(_, instr)| frame.step(instr));
            frame
        });
        let leave =
            |regular| Exits { regular, irregular: !regular, changes_bp: frame.bp != Base::Callers, escapes: !regular };
        let mut exits = self.exits[id].or(match block.kind {
            Kind::Return => leave(frame.sp == Some(0) && frame.return_address_intact),
            Kind::Code if block.jump == Some(graph.anywhere) => leave(false),
            Kind::Code => Exits::default(),
            Kind::Anywhere => self.exits[graph.indirect],
            Kind::Data | Kind::Foreign => Exits::ANY,
        });
        let mut after = Some(frame);
        if let Some(callee) = block.callee {
            self.reach(callee, Frame::ENTRY, worklist);
            exits.escapes |= self.exits[callee].escapes;
            after = self.exits[callee].after_call(frame);
        }
        if let Some(after) = after {
            for successor in block.successors() {
                self.reach(successor, after, worklist);
                exits = exits.or(self.exits[successor]);
            }
        }
        if exits != self.exits[id] {
            self.exits[id] = exits;
            worklist.add_all(graph.sources(id));
            if id == graph.indirect {
                worklist.add(graph.anywhere);
            }
        }
    }

    fn reach(&mut self, block: BlockId, frame: Frame, worklist: &mut Worklist) {
        let joined = Some(self.frames[block].map_or(frame, |known| known.join(frame)));
        if std::mem::replace(&mut self.frames[block], joined) != joined {
            self.ends[block] = None;
            worklist.add(block);
        }
    }
}

//! What the instructions of a routine add up to.

use std::collections::BTreeSet;

use v32_emu::isa::Reg;

use super::{Summaries, Summary, Word};
use crate::Place;
use crate::ir::{Callee, Places};

/// Frames larger than the RAM cannot be meant.
const MAX_FRAME: i32 = 1 << 22;

#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub at: usize,
    pub callee: Callee,
    /// The stack word that takes its return address, if that is known.
    pub base: Option<i32>,
}

/// The ways out of a routine that hand its return address on, by a jump through a register.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Onward {
    /// What the routine and the targets do together on those ways.
    pub summary: Summary,
    /// The position of one such jump.
    pub at: Option<usize>,
    /// Whether some way slips words under the return address, and whether their number depends on data.
    pub pushes: bool,
    pub pushes_vary: bool,
}

/// What a walk learns about a routine as a whole.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub summary: Summary,
    /// Why it cannot be lifted, and the position that shows it.
    pub problem: Option<(usize, &'static str)>,
    /// The lowest of its own words whose address is used as a value.
    pub lowest_escape: Option<i32>,
    /// Whether the address of an argument is used as a value.
    pub arguments_escape: bool,
    /// The lowest word that it reaches other than through SP.
    pub lowest_framed: i32,
    /// The words that it pushes or stores through SP.
    pub pushed: BTreeSet<i32>,
    /// The words that it stores to in any direct way.
    pub written: BTreeSet<i32>,
    /// The words in which it saves a register.
    pub saves: BTreeSet<(i32, Reg)>,
    pub waits: bool,
    pub calls: Vec<Call>,
    /// The register through which it returns, if not by RET.
    pub returns_through: Option<Reg>,
    /// If it returns only by way of a routine that it jumps to, what it reads for itself.
    pub forwards: Option<Places>,
    pub(super) onward: Onward,
    /// Addresses on the caller's stack that it uses, and those that it leaves in a register, with where it returns.
    pub(super) used_addresses: BTreeSet<i32>,
    pub(super) left_addresses: Vec<(i32, usize)>,
    /// The position of the instruction being looked at.
    pub(super) at: usize,
}

impl Facts {
    /// The routine must stay as it is, but its callers need not.
    pub fn keep(&mut self, position: usize, why: &'static str) {
        self.problem.get_or_insert((position, why));
    }

    /// The routine must stay as it is, and so must its callers.
    pub fn give_up(&mut self, position: usize, why: &'static str) {
        if !std::mem::replace(&mut self.summary.irregular, true) {
            self.problem = Some((position, why));
        }
    }

    pub(super) fn walks_stack(&mut self, why: &'static str) {
        self.summary.variadic = true;
        self.keep(self.at, why);
    }

    /// Notes that a word is used in a way that is not followed any further.
    pub(super) fn leak(&mut self, word: Word) {
        self.used_addresses.extend(word.stack_offset().filter(|&offset| offset >= 0));
        match word {
            Word::Plain | Word::MaybeArgument => {}
            Word::ReturnAddress => self.give_up(self.at, "uses its return address as a value"),
            Word::Entry(reg) => self.summary.reads.insert(Place::Reg(reg)),
            Word::Stack { offset, .. } if offset < -MAX_FRAME => self.touch(offset, false),
            Word::Stack { offset, local } if local || offset < -1 => {
                self.lowest_escape = Some(self.lowest_escape.unwrap_or(-1).min(offset));
            }
            Word::Stack { offset: offset @ 1.., .. } => {
                self.arguments_escape = true;
                self.touch(offset, true);
            }
            Word::Stack { .. } => self.walks_stack("uses the address of its frame as a whole"),
        }
    }

    /// Notes that a word is an operand of arithmetic, which may take a pointer anywhere.
    pub(super) fn compute_with(&mut self, word: Word) {
        self.summary.variadic |= matches!(word, Word::MaybeArgument | Word::Stack { offset: 1.., local: false });
        self.leak(word);
    }

    /// Whether some way out hands the return address on, by a jump through a register.
    pub fn jumps_onward(&self) -> bool {
        self.onward.at.is_some()
    }

    /// How many words may have been laid out for a call that leaves its return address at the stack word `base`.
    /// The count stops just past the most that a call can pass.
    pub fn listed_above(&self, base: i32) -> i32 {
        let listed =
            |offset: &i32| self.written.contains(offset) || self.lowest_escape.is_some_and(|low| low <= *offset);
        (base.saturating_add(1)..0).take_while(listed).take(Places::MAX_STACK as usize + 1).count() as i32
    }

    /// Draws the conclusions that need the whole walk.
    pub(super) fn conclude(&mut self, summaries: &Summaries) {
        // An address that served no purpose here must be meant for the caller.
        if let Some(&(_, at)) = self.left_addresses.iter().find(|left| !self.used_addresses.contains(&left.0)) {
            self.give_up(at, "returns an address on its caller's stack");
        }
        let too_long = |call: &&Call| {
            summaries.of(call.callee).variadic
                && call.base.is_some_and(|base| self.listed_above(base) > Places::MAX_STACK)
        };
        if let Some(call) = self.calls.iter().find(too_long) {
            self.keep(call.at, "may pass too many arguments");
        }
        self.join_onward(summaries.targets_pop);
    }

    /// `targets_pop` says that some routine whose address is taken removes words from the stack.
    fn join_onward(&mut self, targets_pop: bool) {
        let Onward { summary, at: Some(at), pushes, pushes_vary } = self.onward else { return };
        if summary.irregular {
            self.give_up(at, "jumps to code that may not return in the usual way");
        } else if (pushes || targets_pop) && !pushes_vary {
            self.give_up(at, "jumps through a register with SP moved, or to code that moves it");
        }
        let own = self.summary;
        self.summary = own.join(&summary);
        self.forwards = (!own.returns && !own.variadic && !self.summary.irregular).then_some(own.reads);
    }

    /// Notes a direct access to a stack word.
    pub(super) fn touch(&mut self, offset: i32, write: bool) {
        if offset == 0 {
            self.give_up(self.at, "lets other code reach its return address");
        } else if !(-MAX_FRAME..=Places::MAX_STACK).contains(&offset) {
            self.give_up(self.at, "reaches too far up or down the stack");
        } else if offset > 0 {
            self.summary.reads.insert(Place::Stack(offset));
            if write {
                self.summary.writes.insert(Place::Stack(offset));
            }
        }
    }
}

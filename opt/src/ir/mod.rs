//! The SSA form that the optimizer works on.
//!
//! A [`Function`] is a graph of blocks with parameters; each edge carries the arguments for its target and an
//! estimate of how often it is taken. An instruction is the [`Value`] that it computes. Constants and addresses
//! are *leaves*, which belong to no block. Registers and stack words appear only at calls, as [`Places`].
//!
//! Between passes a function is *tidy* ([`Function::tidy`]): every block is reachable and blocks are numbered in
//! reverse postorder. [`verify`] defines the rest of what is valid.

mod cfg;
mod clone;
mod function;
mod loops;
mod module;
mod op;
mod parse;
mod places;
mod print;
mod vars;
mod verify;

pub use cfg::{Cfg, EdgeId};
pub use clone::Copier;
pub use function::{Block, BlockData, Edge, Exit, ExitKind, Function, Node, Slot, Source, Value, Values, Var};
pub use loops::{Loop, LoopData, Loops};
pub use module::{Body, CallOrder, Func, Kept, Module, Pops, Routine};
pub use op::{Callee, Op};
pub use parse::parse;
pub use places::Places;
pub use verify::verify;

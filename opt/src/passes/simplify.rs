//! `constant-folding` and `cse`, in one walk down the dominator tree, so that each feeds the other.
//!
//! Folding uses the interval of each value, the rule table and the words of the ROM, and moves constant addends
//! into `[R+k]`. An instruction that may fault is only ever replaced by one that faults alike, or by an equal one
//! that has already run.

use std::mem;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use v32_emu::isa::BinOp;

use crate::Permit;
use crate::analysis::{Environment, Known, Ranges};
use crate::ir::{Block, Cfg, ExitKind, Function, Op, Source, Value};
use crate::rules::{self, Graph, Shape, Term};

pub fn simplify(f: &mut Function, env: &Environment, fold: Option<Permit>, cse: Option<Permit>) -> bool {
    let cfg = Cfg::new(f);
    let mut simplifier = Simplifier {
        ranges: if fold.is_some() { Ranges::new(f, &cfg) } else { Ranges::unknown(&cfg) },
        uses: f.use_counts(),
        f,
        cfg: &cfg,
        env,
        fold,
        cse,
        computed: FxHashMap::default(),
        block: Function::ENTRY,
        insts: Vec::new(),
        changed: false,
    };
    cfg.preorder().into_iter().for_each(|block| simplifier.block(block));
    simplifier.changed
}

struct Simplifier<'a> {
    f: &'a mut Function,
    cfg: &'a Cfg,
    env: &'a Environment<'a>,
    fold: Option<Permit<'a>>,
    cse: Option<Permit<'a>>,
    ranges: Ranges<'a>,
    uses: SecondaryMap<Value, u32>,
    computed: FxHashMap<(Op, Value, Value), (Value, Block)>,
    block: Block,
    /// The instructions of the block so far.
    insts: Vec<Value>,
    changed: bool,
}

impl Function {
    /// A value as the rule table sees it.
    pub(super) fn shape(&self, value: Value) -> Shape<Value> {
        let node = &self[value];
        match node.op {
            Op::Const(bits) => Shape::Const(bits),
            Op::Unary(op) => Shape::Unary(op, node.args[0]),
            Op::Binary(op) => Shape::Binary(op, node.args[0], node.args[1]),
            _ => Shape::Opaque,
        }
    }
}

impl Graph for Simplifier<'_> {
    type Node = Value;

    fn shape(&self, value: Value) -> Shape<Value> {
        self.f.shape(value)
    }

    fn range(&self, value: Value) -> (i32, i32) {
        let interval = self.ranges.at(self.f, value, self.block);
        (interval.lo, interval.hi)
    }

    fn used_once(&self, value: Value) -> bool {
        self.uses[value] <= 1
    }
}

impl Simplifier<'_> {
    fn may_fold(&mut self) -> bool {
        let allowed = self.fold.is_some_and(|permit| permit.fire());
        self.changed |= allowed;
        allowed
    }

    /// The constant that a value is known to be here, unless it is one already.
    fn known(&mut self, value: Value) -> Option<Value> {
        let word = self.ranges.at(self.f, value, self.block).single().filter(|_| !self.f[value].op.is_leaf())?;
        self.may_fold().then(|| self.f.constant(word))
    }

    fn block(&mut self, block: Block) {
        self.block = block;
        for index in 0..self.f[block].params.len() {
            let param = self.f[block].params[index];
            if self.uses[param] > 0
                && let Some(constant) = self.known(param)
            {
                self.f.replace_param(block, index, constant);
            }
        }
        for inst in mem::take(&mut self.f[block].insts) {
            let value = self.visit(inst);
            if value != inst {
                self.uses[value] += self.uses[inst];
                self.f.replace(inst, value);
            }
        }
        self.f.resolve_exit(block);
        self.branch();
        self.f[block].insts = mem::take(&mut self.insts);
    }

    /// Returns the value to use for the instruction. If that is the instruction itself, it joins the block.
    fn visit(&mut self, inst: Value) -> Value {
        self.f.resolve_args(inst);
        let better = match self.f[inst].op {
            Op::Unary(_) | Op::Binary(_) => self.fold_arithmetic(inst).or_else(|| self.find_equal(inst)),
            Op::Load { .. } | Op::Store { .. } => self.fold_access(inst),
            _ => None,
        };
        better.unwrap_or_else(|| {
            self.insts.push(inst);
            inst
        })
    }

    fn fold_arithmetic(&mut self, inst: Value) -> Option<Value> {
        self.fold?;
        for index in 0..self.f[inst].args.len() {
            if let Some(constant) = self.known(self.f[inst].args[index]) {
                self.f[inst].args[index] = constant;
            }
        }
        self.ranges.refresh(self.f, inst, self.block);
        if !self.ranges.may_fault(self.f, inst, self.block)
            && let Some(constant) = self.known(inst)
        {
            return Some(constant);
        }
        if self.env.rom.is_short()
            && let Some(leaf) = Known::of(self.f, inst).and_then(Known::leaf)
        {
            return self.may_fold().then(|| self.f.leaf(leaf));
        }
        let term = self.by_order(inst).or_else(|| rules::rewrite(self, self.shape(inst)))?;
        self.may_fold().then(|| self.build(term, self.f[inst].source))
    }

    /// What a comparison, minimum or maximum comes to, if a branch above has compared the same two values.
    fn by_order(&self, inst: Value) -> Option<Term<Value>> {
        let Shape::Binary(op, a, b) = self.shape(inst) else { return None };
        let holds = |op| self.ranges.holds(self.f, a, op, b, self.block);
        let pick = |first: bool| Term::Node(if first { a } else { b });
        match op {
            _ if self.f[b].op.is_leaf() => None,
            BinOp::Imin => holds(BinOp::Ile).or(holds(BinOp::Ilt)).map(pick),
            BinOp::Imax => holds(BinOp::Ige).or(holds(BinOp::Igt)).map(pick),
            _ if op.is_comparison() && !op.is_float() => holds(op).map(|truth| Term::Const(truth.into())),
            _ => None,
        }
    }

    fn build(&mut self, term: Term<Value>, source: Source) -> Value {
        let inst = match term {
            Term::Node(value) => return value,
            Term::Const(bits) => return self.f.leaf(Op::Const(bits)),
            Term::Unary(op, a) => {
                let args = [self.build(*a, source)];
                self.f.make(Op::Unary(op), &args, source)
            }
            Term::Binary(op, a, b) => {
                let args = [self.build(*a, source), self.build(*b, source)];
                self.f.make(Op::Binary(op), &args, source)
            }
        };
        self.visit(inst)
    }

    fn find_equal(&mut self, inst: Value) -> Option<Value> {
        let permit = self.cse?;
        let node = &self.f[inst];
        let (a, b) = (node.args[0], node.args[node.args.len() - 1]);
        let key = match node.op {
            Op::Binary(op) if b < a => op.swapped().map_or((node.op, a, b), |op| (Op::Binary(op), b, a)),
            op => (op, a, b),
        };
        match self.computed.get(&key) {
            Some(&(earlier, home)) if self.cfg.dominates(home, self.block) && permit.fire() => {
                self.changed = true;
                Some(earlier)
            }
            _ => self.computed.insert(key, (inst, self.block)).and(None),
        }
    }

    fn fold_access(&mut self, inst: Value) -> Option<Value> {
        let address = self.f[inst].args[0];
        let (base, offset) = match self.ranges.at(self.f, address, self.block).single() {
            Some(word) => (self.f.constant(0), word),
            None => self.f.split_offset(address),
        };
        if base != address && self.may_fold() {
            self.f[inst].args[0] = base;
            self.f[inst].op = self.f[inst].op.displaced(offset);
        }
        let Op::Load { offset, volatile: false } = self.f[inst].op else { return None };
        let word = self.env.rom.word(self.f[self.f[inst].args[0]].op, offset)?;
        self.may_fold().then(|| self.f.leaf(word))
    }

    fn branch(&mut self) {
        let block = self.block;
        if self.f[block].exit.kind == ExitKind::Table
            && let Some(index) = self.f.as_const(self.f[block].exit.args[0])
            && (index as usize) < self.f[block].exit.edges.len()
            && self.may_fold()
        {
            self.f[block].exit.commit(index as usize);
        }
        while let Some(cond) = self.f[block].exit.condition().filter(|_| self.fold.is_some()) {
            if let Some(truth) = self.ranges.truth_at(self.f, cond, block) {
                if self.may_fold() {
                    self.f[block].exit.commit(usize::from(!truth));
                }
                return;
            }
            let Some((term, negated)) = rules::rewrite_condition(self, cond).filter(|_| self.may_fold()) else {
                return;
            };
            let cond = self.build(term, self.f[block].exit.source);
            let exit = &mut self.f[block].exit;
            exit.args[0] = cond;
            if negated {
                exit.edges.swap(0, 1);
            }
        }
    }
}

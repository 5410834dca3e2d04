//! `switch`: a chain of tests of one value against constants is put in order of likelihood or, if that is still
//! long, becomes a jump through a table.
//!
//! ```text
//! lea R1, [R0-3]; jf R1, _a          imax R0, 2; imin R0, 10
//! lea R1, [R0-4]; jf R1, _b    ->    mov R1, _table; iadd R1, R0
//! ...                                mov R1, [R1-2]; jmp R1
//! ```

use cranelift_entity::SecondaryMap;
use v32_emu::isa::BinOp;

use crate::Permit;
use crate::analysis::{Environment, Interval, Ranges};
use crate::ir::{Block, Cfg, Edge, Exit, ExitKind, Function, Op, Value, Values};

const MAX_TABLE: i64 = 512;
/// The cycles of one test, and of a jump through a table whose index is in range.
const TEST: f64 = 2.0;
const DISPATCH: f64 = 4.0;

struct Chain {
    head: Block,
    subject: Value,
    /// Most likely first.
    cases: Vec<(i32, Edge)>,
    otherwise: Edge,
    /// The cycles that it takes as it stands.
    cycles: f64,
}

/// The value and the constant that a block's branch compares; its second edge is the equal one.
fn case_of(f: &Function, block: Block) -> Option<(Value, i32)> {
    let (subject, offset) = f.split_offset(f[block].exit.condition()?);
    Some((subject, offset.wrapping_neg()))
}

fn chain(
    f: &Function,
    cfg: &Cfg,
    uses: &SecondaryMap<Value, u32>,
    head: Block,
    seen: &mut SecondaryMap<Block, bool>,
) -> Option<Chain> {
    let (subject, _) = case_of(f, head).filter(|_| !seen[head])?;
    let mut chain = Chain { head, subject, cases: Vec::new(), otherwise: f[head].exit.edges[0].clone(), cycles: 0.0 };
    let mut block = head;
    while let Some((_, constant)) = case_of(f, block).filter(|case| case.0 == subject) {
        let only_tests = f[block].insts.iter().all(|&inst| inst == f[block].exit.args[0] && uses[inst] == 1);
        let is_link = cfg.preds(block).len() == 1 && f[block].params.is_empty() && only_tests;
        if block != head && !is_link || chain.cases.iter().any(|case| case.0 == constant) {
            break;
        }
        seen[block] = true;
        chain.cycles += TEST * cfg.weight(block);
        chain.cases.push((constant, f[block].exit.edges[1].clone()));
        chain.otherwise = f[block].exit.edges[0].clone();
        block = chain.otherwise.to;
    }
    chain.cases.sort_by(|a, b| b.1.weight.total_cmp(&a.1.weight));
    (chain.cases.len() > 2).then_some(chain)
}

pub fn lower_switches(f: &mut Function, env: &Environment, permit: Permit) -> bool {
    let (cfg, uses) = (Cfg::new(f), f.use_counts());
    let mut seen = SecondaryMap::new();
    let chains: Vec<Chain> = f.blocks.keys().filter_map(|block| chain(f, &cfg, &uses, block, &mut seen)).collect();
    if chains.is_empty() {
        return false;
    }
    let ranges = Ranges::new(f, &cfg);
    let mut changed = false;
    for chain in chains {
        let known = ranges.at(f, chain.subject, chain.head);
        let constants = chain.cases.iter().fold(Interval::EMPTY, |all, case| all.join(Interval::exactly(case.0)));
        // One entry more at each end takes everything that is clamped.
        let (lo, hi) = (i64::from(constants.lo) - 1, i64::from(constants.hi) + 1);
        let (lo, hi) = (lo.max(known.lo.into()), hi.min(known.hi.into()));
        let clamps = [lo > known.lo.into(), hi < known.hi.into()];
        let dispatch = DISPATCH + clamps.iter().map(|&clamps| if clamps { 1.5 } else { 0.0 }).sum::<f64>();
        // The cycles if the first cases are tested, and the others cost `rest` each.
        let cycles = |tested: usize, rest: f64| {
            let each = |(index, case): (usize, &(i32, Edge))| {
                case.1.weight * if index < tested { TEST * (index + 1) as f64 } else { TEST * tested as f64 + rest }
            };
            chain.cases.iter().enumerate().map(each).sum::<f64>()
                + chain.otherwise.weight * (TEST * tested as f64 + rest)
        };
        let sorted = cycles(chain.cases.len(), 0.0);
        let (tested, tabled) = (0..3)
            .map(|tested| (tested, cycles(tested, dispatch)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default();
        let words = (hi - lo + 12) as f64 - 4.0 * (chain.cases.len() - tested) as f64;
        let use_table =
            (0..MAX_TABLE).contains(&(hi - lo)) && tabled < sorted && env.price.affords(sorted - tabled, words);
        if (use_table || sorted < 0.95 * chain.cycles) && permit.fire() {
            let last = test_in_order(f, &chain, if use_table { tested } else { chain.cases.len() });
            if use_table {
                dispatch_from(f, last, &chain, tested, Interval::new(lo as i32, hi as i32));
            }
            changed = true;
        }
    }
    changed
}

/// Tests the first `count` cases, and returns the block that is reached if none matches.
fn test_in_order(f: &mut Function, chain: &Chain, count: usize) -> Block {
    let (mut block, source) = (chain.head, f[chain.head].exit.source);
    let mut weight = chain.otherwise.weight + chain.cases.iter().map(|case| case.1.weight).sum::<f64>();
    for (constant, edge) in &chain.cases[..count] {
        let (args, next) = ([chain.subject, f.constant(constant.wrapping_neg())], f.new_block());
        let cond = f.append(block, Op::Binary(BinOp::Iadd), &args, source);
        weight = (weight - edge.weight).max(0.0);
        f[block].exit = Exit::branch(cond, Edge { to: next, args: Values::new(), weight }, edge.clone(), source);
        block = next;
    }
    f[block].exit = Exit::jump(chain.otherwise.clone(), source);
    block
}

fn dispatch_from(f: &mut Function, block: Block, chain: &Chain, tested: usize, entries: Interval) {
    let source = f[block].exit.source;
    let mut index = chain.subject;
    for (op, operand) in
        [(BinOp::Imax, entries.lo), (BinOp::Imin, entries.hi), (BinOp::Iadd, entries.lo.wrapping_neg())]
    {
        let operand = f.constant(operand);
        index = f.append(block, Op::Binary(op), &[index, operand], source);
    }
    // The default passes its arguments once, in a block of its own.
    let default = f.new_block();
    f[default].exit = Exit::jump(chain.otherwise.clone(), source);
    let gaps = (entries.hi - entries.lo + 1 - chain.cases.len() as i32).max(1);
    let entry = |constant: i32| match chain.cases[tested..].iter().find(|case| case.0 == constant) {
        Some(case) => case.1.clone(),
        None => Edge { to: default, args: Values::new(), weight: chain.otherwise.weight / f64::from(gaps) },
    };
    let edges = (entries.lo..=entries.hi).map(entry).collect();
    f[block].exit = Exit { kind: ExitKind::Table, args: [index].into_iter().collect(), edges, source };
}

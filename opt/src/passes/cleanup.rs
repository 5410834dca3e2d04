//! Keeps the flow graph small: the housekeeping that other passes rely on, and that changes no computation.

use std::mem;

use crate::ir::{Block, Cfg, EdgeId, ExitKind, Function, Op};

/// Drops parameters that always get one value, branches that go one way and empty blocks, and joins blocks that
/// follow each other.
pub fn cleanup(f: &mut Function) {
    loop {
        f.tidy();
        let cfg = Cfg::new(f);
        if drop_trivial_params(f, &cfg) {
            f.tidy();
        }
        if !(join_chains(f, &cfg) || skip_empty_blocks(f, &cfg) | drop_idle_branches(f)) {
            return;
        }
    }
}

fn drop_trivial_params(f: &mut Function, cfg: &Cfg) -> bool {
    let mut any = false;
    loop {
        let mut changed = false;
        for block in f.blocks.keys().skip(1) {
            for index in 0..f[block].params.len() {
                let param = f[block].params[index];
                let args = cfg.preds(block).iter().map(|&edge| f.resolve(f[edge].args[index]));
                let mut others = args.filter(|&arg| arg != param);
                if f[param].op == Op::Param
                    && let Some(only) = others.next()
                    && others.all(|arg| arg == only)
                {
                    f.replace(param, only);
                    changed = true;
                }
            }
        }
        if !changed {
            break;
        }
        any = true;
    }
    if any {
        f.retain_params(|f, param| f[param].op == Op::Param);
    }
    any
}

fn join_chains(f: &mut Function, cfg: &Cfg) -> bool {
    let mut changed = false;
    for block in f.blocks.keys() {
        while f[block].exit.kind == ExitKind::Jump && cfg.preds(f[block].exit.edges[0].to).len() == 1 {
            let next = f[block].exit.edges[0].to;
            let next = mem::take(&mut f[next]);
            f[block].insts.extend(next.insts);
            f[block].exit = next.exit;
            changed = true;
        }
    }
    changed
}

fn skip_empty_blocks(f: &mut Function, cfg: &Cfg) -> bool {
    let empty = |f: &Function, block: Block| f[block].insts.is_empty() && f[block].exit.kind == ExitKind::Jump;
    // An empty loop header stays, since it keeps its loop apart from the one inside it.
    let blocks: Vec<Block> = f.blocks.keys().skip(1).filter(|&b| empty(f, b) && !cfg.closes_cycle(b)).collect();
    let uses =
        if blocks.iter().any(|&block| !f[block].params.is_empty()) { f.use_counts() } else { Default::default() };
    let mut changed = false;
    for block in blocks.into_iter().rev() {
        let (params, onward) = (f[block].params.clone(), f[block].exit.edges[0].clone());
        let private = params.iter().all(|&p| uses[p] as usize == onward.args.iter().filter(|&&arg| arg == p).count());
        // A block that loads constants for several edges saves words.
        let shared_work = cfg.preds(block).len() > 1 && onward.args.iter().any(|&arg| f.as_const(arg).is_some());
        if !private || shared_work {
            continue;
        }
        for &edge in cfg.preds(block) {
            let through = |&arg| params.iter().position(|&param| param == arg).map_or(arg, |index| f[edge].args[index]);
            f[edge].args = onward.args.iter().map(through).collect();
            f[edge].to = onward.to;
        }
        changed = true;
    }
    changed
}

fn drop_idle_branches(f: &mut Function) -> bool {
    let mut changed = false;
    for from in f.blocks.keys() {
        if f[from].exit.kind == ExitKind::Branch {
            let (first, second) = (&f[EdgeId { from, index: 0 }], &f[EdgeId { from, index: 1 }]);
            if first.to == second.to && first.args == second.args {
                f[from].exit.commit(0);
                changed = true;
            }
        }
    }
    changed
}

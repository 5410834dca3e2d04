//! What the targets for the optimizer share.

use std::sync::{LazyLock, Mutex};

use v32_harness::fuzz::{Case, Oracle, Target};

/// Panics with the reduced program if the optimizer gets this case wrong.
pub fn optimize(target: Target, bytes: &[u8]) {
    static ORACLE: LazyLock<Mutex<Oracle>> = LazyLock::new(|| {
        // One thread keeps coverage repeatable, and lets the oracle catch every panic.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
        pool.build_global().expect("nothing has used the pool yet");
        Mutex::default()
    });
    let mut oracle = ORACLE.lock().expect("a panic ends the process");
    if let Err(report) = (Case { target, bytes, size: Case::DEFAULT_SIZE }).run(&mut oracle) {
        panic!("save this in corpus/regressions:\n{report}");
    }
}

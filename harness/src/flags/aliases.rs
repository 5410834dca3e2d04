//! The names that the other `v32opt` gives to its `-f` switches, so that its build scripts work unchanged.

/// Its name, and ours.
pub const RENAMED: &[(&str, &str)] = &[
    ("peephole", "peephole-pairs"),
    ("algebraic", "peephole-algebra"),
    ("forwarding", "peephole-forwarding"),
    ("jump-next", "peephole-jumps"),
    ("redundant-movs", "peephole-movs"),
    ("combine-immediates", "peephole-immediates"),
    ("strength-reduction", "peephole-reduce"),
    ("peephole-compiler-myopia", "peephole-forwarding"),
    ("peephole-repeat-imm", "peephole-movs"),
    ("promote-loops-calls", "promote-loops"),
    ("inline-call-limit", "inline-max"),
];

const LUA: &str = "Lua output needs no passes of its own";
const LOOPS: &str = "loops are reshaped at -O3 by their estimated gain";
const PROFILE: &str = "a profile's counts are used as they are, without thresholds";

/// Switches that mean nothing here, and why. A pass of ours with the same name comes first.
pub const IGNORED: &[(&str, &str)] = &[
    ("resolve-defines", "definitions are always resolved"),
    ("peephole-lua-checks", LUA),
    ("lua-loop-var", LUA),
    ("profile-hot", PROFILE),
    ("profile-cold", PROFILE),
    ("loop-invert", LOOPS),
    ("loop-index", LOOPS),
    ("loop-strength", LOOPS),
    ("loop-unroll", LOOPS),
    ("loop-unroll-partial", LOOPS),
    ("loop-unroll-max-trips", LOOPS),
    ("loop-unroll-max-size", LOOPS),
    ("loop-invert-max-test", LOOPS),
    ("loop-unroll-partial-factor", LOOPS),
    ("loop-unroll-partial-max-body", LOOPS),
    ("loop-unroll-partial-big-body", LOOPS),
    ("loop-unroll-partial-min-body", LOOPS),
];

pub fn lookup(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|row| row.0 == name).map(|row| row.1)
}

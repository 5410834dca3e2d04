//! Logic gates as clauses (Tseitin's encoding), with constants folded and equal gates shared.

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use rustc_hash::FxHashMap;

use super::{Conflicts, Doubt};

/// Stops the solver once it has learnt as many clauses as it may.
struct Budget(u64);

impl Callbacks for Budget {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.0 = self.0.saturating_sub(matches!(kind, ClauseKind::Learnt).into());
    }

    fn stop(&self) -> bool {
        self.0 == 0
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Gate {
    And(Lit, Lit),
    Mux(Lit, Lit, Lit),
    Majority([Lit; 3]),
}

pub(super) struct Circuit {
    solver: Solver<Budget>,
    gates: FxHashMap<Gate, Lit>,
    truth: Lit,
    clause: Vec<Lit>,
}

impl Circuit {
    pub fn new(budget: Conflicts) -> Circuit {
        let mut solver = Solver::new(SolverOpts::default(), Budget(budget.0));
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        Circuit { solver, gates: FxHashMap::default(), truth, clause: Vec::new() }
    }

    pub fn constant(&self, value: bool) -> Lit {
        if value { self.truth } else { !self.truth }
    }

    fn known(&self, lit: Lit) -> Option<bool> {
        (lit.var() == self.truth.var()).then_some(lit == self.truth)
    }

    pub fn input(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    /// Demands that one of the literals is true.
    pub fn require(&mut self, clause: &[Lit]) {
        self.clause.clear();
        self.clause.extend(clause);
        self.solver.add_clause_reuse(&mut self.clause);
    }

    fn gate(&mut self, gate: Gate) -> Lit {
        if let Some(&out) = self.gates.get(&gate) {
            return out;
        }
        let out = self.input();
        let clauses: &[&[Lit]] = match gate {
            Gate::And(a, b) => &[&[!out, a], &[!out, b], &[out, !a, !b]],
            Gate::Mux(s, a, b) => {
                &[&[!s, !a, out], &[!s, a, !out], &[s, !b, out], &[s, b, !out], &[!a, !b, out], &[a, b, !out]]
            }
            Gate::Majority([a, b, c]) => {
                &[&[!a, !b, out], &[!a, !c, out], &[!b, !c, out], &[a, b, !out], &[a, c, !out], &[b, c, !out]]
            }
        };
        clauses.iter().for_each(|clause| self.require(clause));
        self.gates.insert(gate, out);
        out
    }

    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        match self.known(a) {
            Some(true) => b,
            Some(false) => a,
            None if a == b => a,
            None if a == !b => !self.truth,
            None => self.gate(Gate::And(a, b)),
        }
    }

    pub fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        self.mux(a, !b, b)
    }

    /// `a` if `test`, else `b`.
    pub fn mux(&mut self, test: Lit, a: Lit, b: Lit) -> Lit {
        match (self.known(test), self.known(a), self.known(b)) {
            (Some(true), ..) => a,
            (Some(false), ..) => b,
            _ if a == b => a,
            (_, Some(true), _) => self.or(test, b),
            (_, Some(false), _) => self.and(!test, b),
            (_, _, Some(_)) => self.mux(!test, b, a),
            _ if a.var() == test.var() => self.mux(test, self.constant(a == test), b),
            _ if !test.sign() => self.mux(!test, b, a),
            _ if !a.sign() => !self.mux(test, !a, !b),
            _ => self.gate(Gate::Mux(test, a, b)),
        }
    }

    pub fn majority(&mut self, mut inputs: [Lit; 3]) -> Lit {
        inputs.sort();
        let [a, b, c] = inputs;
        match self.known(a) {
            Some(true) => self.or(b, c),
            Some(false) => self.and(b, c),
            None if a == b || b == c => b,
            None if a == !b => c,
            None if b == !c => a,
            None => self.gate(Gate::Majority(inputs)),
        }
    }

    /// Whether the requirements can all be met.
    pub fn solve(&mut self) -> Result<bool, Doubt> {
        let answer = self.solver.solve_limited(&[]);
        if answer == lbool::UNDEF { Err(Doubt::Budget) } else { Ok(answer == lbool::TRUE) }
    }

    /// A literal's value in the solution.
    pub fn value(&self, lit: Lit) -> bool {
        self.solver.value_lit(lit) == lbool::TRUE
    }
}

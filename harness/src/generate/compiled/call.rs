//! Calls: direct, recursive and through pointers.

use super::{COST_LIMIT, Compiler, Home, SHARED_POINTER, Type, Variable};
use crate::generate::HEAP;

impl Compiler<'_> {
    /// A family that the current function may call, within its cost.
    fn callee(&mut self, needs_tidy: bool) -> Option<usize> {
        let current = self.families.len() - 1;
        let allowed = self.families.iter().enumerate().filter(|&(index, family)| {
            let affordable = match index == current {
                true => self.frame.recursions_left > 0 && self.frame.repeats == 1,
                false => self.frame.cost + family.cost * self.frame.repeats <= COST_LIMIT,
            };
            affordable && (family.tidy || !needs_tidy)
        });
        self.w.pick_any(allowed.map(|(index, _)| index))
    }

    /// Returns false if there is nothing to call.
    pub(super) fn call_in_expression(&mut self, r: u32, depth: u32) -> bool {
        let Some(family) = self.callee(true) else { return false };
        self.call(family, r, depth);
        emit!(self.w, "mov R{r}, R0");
        true
    }

    pub(super) fn call_statement(&mut self) {
        match self.callee(self.current().tidy) {
            Some(family) => self.call_and_store(family),
            None => self.store(),
        }
    }

    /// Ends `main` so that few functions are dead.
    pub(super) fn call_the_uncalled(&mut self) {
        for family in (0..self.families.len() - 1).rev() {
            if !self.families[family].called {
                self.call_and_store(family);
            }
        }
    }

    fn call_and_store(&mut self, family: usize) {
        let lends = self.w.one_in(8);
        if lends {
            self.assign(SHARED_POINTER);
        }
        self.frame.may_call = true;
        self.call(family, 1, 1);
        self.frame.may_call = false;
        if lends {
            self.w.lines(&format!("mov R1, {} / mov {}, R1", HEAP.start, SHARED_POINTER.home.at(0)));
        }
        if let Some(span) = self.families[family].points_to {
            self.scope(|c| {
                let pointer = Variable { home: c.allocate(1), ty: Type::Pointer(span) };
                emit!(c.w, "mov {}, R0", pointer.home.at(0));
                c.variables.push(pointer);
                c.store();
                c.observe();
            });
        } else if self.families[family].returns {
            self.sink();
        }
    }

    /// Returns at depth 0, and otherwise calls the function's own family.
    pub(super) fn recursion(&mut self) {
        let end = format!("__if_{}_end", self.w.serial());
        self.w.lines(&format!("mov R0, [BP+2] / ile R0, 0 / jf R0, {end}"));
        self.return_statement();
        self.w.label(&end);
        self.frame.recursions_left = 1 + self.w.below(2);
        self.call_and_store(self.families.len() - 1);
    }

    /// Arguments that may hold calls go first, into temporaries; the result is in R0.
    fn call(&mut self, family: usize, r: u32, depth: u32) {
        let recursive = family == self.families.len() - 1;
        if recursive {
            self.frame.recursions_left -= 1;
        } else {
            self.frame.cost += self.families[family].cost * self.frame.repeats;
        }
        self.families[family].called = true;
        let parameters = self.families[family].parameters.clone();
        self.frame.outgoing = self.frame.outgoing.max(parameters.len() as u32);
        self.touch(r);
        self.scope(|compiler| {
            let mut temporaries = vec![None; parameters.len()];
            for (temporary, &ty) in temporaries.iter_mut().zip(&parameters).rev() {
                if ty == Type::Int && depth > 0 && compiler.w.one_in(4) {
                    let home = *temporary.insert(compiler.allocate(1));
                    compiler.int(r, depth);
                    emit!(compiler.w, "mov {}, R{r}", home.at(0));
                }
            }
            compiler.frame.may_call = false;
            for (position, (&ty, temporary)) in parameters.iter().zip(temporaries).enumerate() {
                match (temporary, ty) {
                    (Some(home), _) => emit!(compiler.w, "mov R{r}, {}", Home::at(home, 0)),
                    (_, Type::Counter(_)) if recursive => compiler.w.lines(&format!("mov R{r}, [BP+2] / isub R{r}, 1")),
                    (_, Type::Counter(limit)) => compiler.index(r, limit, 0),
                    (_, Type::Float) => compiler.stored_float(r),
                    (_, Type::Pointer(span)) => compiler.address(r, span),
                    (_, Type::Nullable(span)) => compiler.nullable(r, span),
                    (_, Type::Callback(family)) => compiler.function_pointer(r, family),
                    _ => {
                        let depth = compiler.w.below(2);
                        compiler.int(r, depth);
                    }
                }
                emit!(compiler.w, "mov [SP+{position}], R{r}");
            }
        });
        let members = self.families[family].members;
        let passed = self.variables.iter().any(|variable| variable.ty == Type::Callback(family));
        if passed || (members > 1 && self.w.one_in(2)) {
            self.function_pointer(r, family);
            emit!(self.w, "call R{r}");
        } else {
            emit!(self.w, "call __function_f{family}_{}", self.w.below(members));
        }
        self.frame.may_call = true;
    }

    fn function_pointer(&mut self, r: u32, family: usize) {
        let members = self.families[family].members;
        match (self.find(|ty| ty == Type::Callback(family)), self.families[family].table) {
            (Some(Variable { home, .. }), _) => emit!(self.w, "mov R{r}, {}", home.at(0)),
            (None, Some(table)) => {
                emit!(self.w, "mov R{r}, {table}");
                self.index(r + 1, members, 0);
                self.w.lines(&format!("iadd R{r}, R{} / mov R{r}, [R{r}]", r + 1));
            }
            (None, None) => emit!(self.w, "mov R{r}, __function_f{family}_{}", self.w.below(members)),
        }
    }
}

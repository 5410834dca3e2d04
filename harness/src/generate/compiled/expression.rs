//! Expressions. Each leaves its value in register `r` and uses only the registers from `r` up.

use super::{Compiler, Type};
use crate::generate::writer::{FLOAT_TESTS, INTEGER_TESTS};

/// Expressions stop nesting here, which keeps them clear of CR, SR and DR.
const DEEPEST_REGISTER: u32 = 6;

impl Compiler<'_> {
    /// A whole integer expression, into R0.
    pub(super) fn value(&mut self) {
        let depth = self.w.pick(&[0, 1, 1, 2, 2, 3]);
        self.outermost(|compiler, r| compiler.int(r, depth));
    }

    /// A whole condition, into R0.
    pub(super) fn test(&mut self) {
        self.outermost(|compiler, r| compiler.condition(r, 2));
    }

    /// A whole float expression fit to store, into R0.
    pub(super) fn float_value(&mut self) {
        self.outermost(|compiler, r| compiler.stored_float(r));
    }

    /// An expression with calls starts from R1, since they return in R0.
    fn outermost(&mut self, expression: impl FnOnce(&mut Self, u32)) {
        self.frame.may_call = self.w.one_in(3) && self.families.iter().any(|family| family.tidy);
        expression(self, u32::from(self.frame.may_call));
        if std::mem::take(&mut self.frame.may_call) {
            self.w.line("mov R0, R1");
        }
    }

    pub(super) fn int(&mut self, r: u32, depth: u32) {
        self.touch(r);
        if depth == 0 || r >= DEEPEST_REGISTER {
            return self.int_leaf(r);
        }
        if self.frame.may_call && self.w.one_in(2) && self.call_in_expression(r, depth - 1) {
            return;
        }
        match self.w.below(16) {
            0..=4 => {
                self.int(r, depth - 1);
                self.w.with_constant(r);
            }
            5..=9 => {
                self.int(r, depth - 1);
                self.int(r + 1, depth - 1);
                self.w.with_register(r, r + 1);
            }
            10 | 11 => {
                let place = self.place(r, depth);
                emit!(self.w, "mov R{r}, {place}");
            }
            12 => {
                self.int(r, depth - 1);
                self.w.integer_unary(r);
            }
            13 => self.condition(r, depth - 1),
            14 => {
                self.stored_float(r);
                emit!(self.w, "cfi R{r}");
            }
            _ => self.table_element(r, depth - 1),
        }
    }

    fn int_leaf(&mut self, r: u32) {
        match (self.w.below(8), self.find(|ty| matches!(ty, Type::Int | Type::Counter(_)))) {
            (0, _) => emit!(self.w, "mov R{r}, {}", self.w.integer()),
            (1..=4, Some(variable)) => emit!(self.w, "mov R{r}, {}", variable.home.at(0)),
            (5 | 6, _) => {
                let place = self.place(r, 0);
                emit!(self.w, "mov R{r}, {place}");
            }
            _ => self.w.input(r),
        }
    }

    /// An element of an array embedded in ROM.
    fn table_element(&mut self, r: u32, depth: u32) {
        let (serial, length) = (self.w.serial(), 2 + self.w.below(4));
        let words: Vec<String> = (0..length).map(|_| self.w.integer()).collect();
        self.data += &format!("__embedded_{serial}:\n  integer {}\n", words.join(", "));
        emit!(self.w, "mov R{r}, __embedded_{serial}");
        self.index(r + 1, length, depth);
        self.w.lines(&format!("iadd R{r}, R{} / mov R{r}, [R{r}]", r + 1));
    }

    /// 0 or 1.
    fn condition(&mut self, r: u32, depth: u32) {
        let (s, below) = (r + 1, depth.saturating_sub(1));
        match self.w.below(if depth == 0 || r >= DEEPEST_REGISTER { 7 } else { 12 }) {
            0..=3 => {
                self.int(r, below);
                emit!(self.w, "{} R{r}, {}", self.w.pick(&INTEGER_TESTS), self.w.integer());
            }
            4 | 5 => {
                self.int(r, below);
                self.int(s, 0);
                emit!(self.w, "{} R{r}, R{s}", self.w.pick(&INTEGER_TESTS));
            }
            6 => {
                self.int(r, below);
                emit!(self.w, "cib R{r}");
            }
            7..=9 => {
                let (name, jump, op) = self.w.pick(&[("And", "jf", "and"), ("Or", "jt", "or")]);
                let end = format!("__Logical{name}_ShortCircuit_{}", self.w.serial());
                self.condition(r, below);
                emit!(self.w, "{jump} R{r}, {end}");
                self.condition(s, below);
                emit!(self.w, "{op} R{r}, R{s}");
                self.w.label(&end);
            }
            10 => {
                self.condition(r, below);
                emit!(self.w, "bnot R{r}");
            }
            _ => {
                self.float(r, below);
                if self.w.one_in(4) {
                    return emit!(self.w, "cfb R{r}");
                }
                self.float(s, 0);
                emit!(self.w, "{} R{r}, R{s}", self.w.pick(&FLOAT_TESTS));
            }
        }
    }

    pub(super) fn stored_float(&mut self, r: u32) {
        let depth = self.w.below(3);
        self.float(r, depth);
        if depth > 0 {
            self.w.tame(r);
        }
    }

    fn float(&mut self, r: u32, depth: u32) {
        self.touch(r);
        if depth > 0 && r < DEEPEST_REGISTER {
            self.float(r, depth - 1);
            if self.w.one_in(2) {
                self.float(r + 1, depth - 1);
                return self.w.float_binary(r, r + 1);
            }
            return self.w.float_unary(r);
        }
        match (self.w.below(4), self.find(|ty| ty == Type::Float)) {
            (0, _) => emit!(self.w, "mov R{r}, {}", self.w.float()),
            (1 | 2, Some(variable)) => emit!(self.w, "mov R{r}, {}", variable.home.at(0)),
            _ => {
                self.int_leaf(r);
                self.w.make_float(r);
            }
        }
    }
}

//! Statements and control flow. Nothing stays in a register from one statement to the next.

use super::{Compiler, Span, Type, Variable};
use crate::generate::writer::literal;

/// A statement inside loops that run it more often than this starts no further loop.
const MOST_REPEATS: u32 = 16;

impl Compiler<'_> {
    pub(super) fn statement(&mut self) {
        self.frame.cost += self.frame.repeats;
        let choice = self.w.below(if self.frame.repeats > MOST_REPEATS { 29 } else { 46 });
        self.scope(|c| match choice {
            0..=2 => {
                c.value();
                c.w.output(0);
            }
            3..=7 => c.store(),
            8..=10 => c.update(),
            11..=15 => c.call_statement(),
            16..=18 => c.if_then(Self::block),
            19 | 20 => c.if_else(Self::block, Self::block),
            21 | 22 => c.if_then(Self::leave),
            23 => c.switch(),
            24 => c.struct_operation(),
            25 => c.guarded_store(),
            26 => match c.find(|ty| ty == Type::Float) {
                Some(variable) => c.assign(variable),
                None => c.observe(),
            },
            27 | 28 => c.inline_assembly(),
            29..=34 => c.for_loop(),
            35 => c.offset_loop(),
            36 => c.pointer_loop(),
            37 => c.transfer_loop(),
            38 => c.string_loop(),
            39 => c.goto_loop(),
            _ => c.guarded(),
        });
    }

    pub(super) fn block(&mut self) {
        self.scope(|c| {
            c.declarations();
            if c.w.spend() {
                c.statement();
            } else {
                c.update();
            }
            while c.w.one_in(2) && c.w.spend() {
                c.statement();
            }
        });
    }

    /// Shows a variable or two on a port.
    pub(super) fn observe(&mut self) {
        for _ in 0..=self.w.below(2) {
            let operand = match self.find(|ty| ty == Type::Float) {
                Some(variable) if self.w.one_in(3) => variable.home.at(0),
                _ => self.place(0, 1),
            };
            emit!(self.w, "mov R0, {operand}");
            self.w.output(0);
        }
    }

    pub(super) fn store(&mut self) {
        self.value();
        let place = self.place(1, 1);
        emit!(self.w, "mov {place}, R0");
    }

    /// Stores, shows or drops R0.
    pub(super) fn sink(&mut self) {
        match self.w.below(5) {
            0 | 1 => self.w.output(0),
            2 | 3 => {
                let place = self.place(1, 1);
                emit!(self.w, "mov {place}, R0");
            }
            _ => {}
        }
    }

    /// `x += ...` and the like.
    fn update(&mut self) {
        let place = self.place(1, 1);
        emit!(self.w, "mov R0, {place}");
        if self.w.one_in(3) {
            self.w.with_constant(0);
        } else {
            let depth = self.w.below(2);
            self.int(2, depth);
            self.w.with_register(0, 2);
        }
        emit!(self.w, "mov {place}, R0");
    }

    pub(super) fn if_then(&mut self, then: impl FnOnce(&mut Self)) {
        let end = format!("__if_{}_end", self.w.serial());
        self.test();
        emit!(self.w, "jf R0, {end}");
        then(self);
        self.w.label(&end);
    }

    pub(super) fn if_else(&mut self, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let end = format!("__if_{}_end", self.w.serial());
        self.if_then(|c| {
            then(c);
            emit!(c.w, "jmp {end}");
        });
        otherwise(self);
        self.w.label(&end);
    }

    /// `break`, `continue`, `return` or, rarely, the end of the program.
    pub(super) fn leave(&mut self) {
        match (self.w.below(16), self.frame.breaks.last(), self.frame.continues.last()) {
            (0..=5, Some(target), _) | (6..=10, _, Some(target)) => emit!(self.w, "jmp {target}"),
            (15, ..) => self.w.line("hlt"),
            _ => self.return_statement(),
        }
    }

    pub(super) fn return_statement(&mut self) {
        if self.current().returns {
            self.result();
        }
        emit!(self.w, "jmp __function_{}_return", self.frame.name);
    }

    pub(super) fn result(&mut self) {
        match self.current().points_to {
            Some(span) => self.lasting_address(span),
            None => self.value(),
        }
    }

    fn switch(&mut self) {
        let name = format!("__switch_{}", self.w.serial());
        let (first, step) = (self.w.below(4) as i32 - 1, self.w.pick(&[1, 1, 1, 2, 100]));
        let cases = self.w.pick(&[2, 1, 3, 4, 6, 9]);
        self.value();
        if !self.w.one_in(4) {
            emit!(self.w, "imod R0, {}", cases + 2);
        }
        self.touch(1);
        for case in 0..cases {
            self.w.lines(&format!("mov R1, {} / ieq R1, R0 / jt R1, {name}_case_{case}", first + case * step));
        }
        emit!(self.w, "jmp {name}_{}", self.w.pick(&["end", "case_0"]));
        self.frame.breaks.push(format!("{name}_end"));
        for case in 0..cases {
            self.w.label(&format!("{name}_case_{case}"));
            if cases <= 3 {
                self.block();
            } else {
                emit!(self.w, "mov R0, {}", self.w.integer());
                self.sink();
            }
            if !self.w.one_in(4) {
                emit!(self.w, "jmp {name}_end");
            }
        }
        self.frame.breaks.pop();
        self.w.label(&format!("{name}_end"));
    }

    /// What the standard headers and real games do in `asm` blocks, and calls to such wrappers.
    fn inline_assembly(&mut self) {
        match self.w.below(6) {
            0 => self.w.line("wait"),
            1 => {
                self.value();
                emit!(self.w, "mov [0x3000000{}], R0", self.w.below(3));
            }
            2 => {
                emit!(self.w, "mov R0, [0x3000000{}]", self.w.below(3));
                self.sink();
            }
            3 | 4 if !self.current().tidy => {
                let (fill, span) = (self.w.one_in(2), Span { before: 0, words: 1 + self.w.below(4) });
                self.address(0, span);
                self.w.line("mov [SP], R0");
                if fill {
                    self.int(0, 0)
                } else {
                    self.address(0, span)
                }
                let whole = self.w.one_in(2);
                self.call_library(fill, span.words, whole);
            }
            _ => {
                self.value();
                self.w.line("push R1");
                self.w.input(1);
                self.w.with_register(0, 1);
                self.w.line("pop R1");
                self.sink();
            }
        }
    }

    /// A loop tested at the top, which runs at most `trips` times. `test` leaves its condition in R0.
    pub(super) fn top_tested(&mut self, trips: u32, test: &str, step: &str, body: impl FnOnce(&mut Self)) {
        let name = format!("__for_{}", self.w.serial());
        self.touch(1);
        self.w.label(&format!("{name}_start"));
        self.w.lines(&format!("{test} / jf R0, {name}_end"));
        self.loop_body(&name, trips, body);
        self.w.lines(&format!("{step} / jmp {name}_start"));
        self.w.label(&format!("{name}_end"));
    }

    fn loop_body(&mut self, name: &str, trips: u32, body: impl FnOnce(&mut Self)) {
        self.frame.breaks.push(format!("{name}_end"));
        self.frame.continues.push(format!("{name}_continue"));
        self.frame.repeats *= trips;
        self.frame.cost += self.frame.repeats;
        body(self);
        self.frame.repeats /= trips;
        self.frame.breaks.pop();
        self.frame.continues.pop();
        self.w.label(&format!("{name}_continue"));
    }

    /// Declares a variable that only its loop changes, and returns its memory operand.
    pub(super) fn loop_variable(&mut self, ty: Type) -> String {
        let home = self.allocate(1);
        self.variables.push(Variable { home, ty });
        home.at(0)
    }

    /// `for( int i = 0; i < limit; i++ )`, giving the body the counter's memory operand.
    pub(super) fn plain_loop(&mut self, limit: u32, body: impl FnOnce(&mut Self, &str)) {
        self.scope(|c| {
            let i = c.loop_variable(Type::Counter(limit));
            c.w.lines(&format!("mov R0, 0 / mov {i}, R0"));
            c.top_tested(limit, &format!("mov R0, {i} / ilt R0, {limit}"), &increment(&i, 1), |c| body(c, &i));
        });
    }

    /// A loop over the indices of some array.
    fn for_loop(&mut self) {
        let limit = match self.find(|ty| matches!(ty, Type::Array { .. })) {
            Some(Variable { ty: Type::Array { length, .. }, .. }) if length <= 8 || self.frame.repeats == 1 => length,
            _ => 2 + self.w.below(7),
        };
        let (style, last) = (self.w.below(8), limit - 1);
        if style < 3 {
            return self.plain_loop(limit, |c, _| c.block());
        }
        let bound = self.allocate(1).at(0);
        self.index(0, limit, 1);
        let i = self.loop_variable(Type::Counter(limit));
        let (start, test, step) = match style {
            3 => (format!("mov {bound}, R0 / mov R0, 0"), format!("mov R1, {bound} / ilt R0, R1"), 1),
            4 => (format!("mov {bound}, R0 / mov R0, 0"), format!("mov R1, {bound} / ile R0, R1"), 1),
            5 => (format!("mov R0, {last}"), "ige R0, 0".into(), -1),
            _ => (format!("mov {bound}, R0"), format!("ilt R0, {limit}"), self.w.pick(&[1, 1, 2, 3])),
        };
        self.w.lines(&format!("{start} / mov {i}, R0"));
        if style < 7 {
            return self.top_tested(limit, &format!("mov R0, {i} / {test}"), &increment(&i, step), Self::block);
        }
        let name = format!("__do_{}", self.w.serial());
        self.touch(1);
        self.w.label(&format!("{name}_start"));
        self.loop_body(&name, limit, Self::block);
        self.w.lines(&format!("{} / mov R0, {i} / {test} / jt R0, {name}_start", increment(&i, step)));
        self.w.label(&format!("{name}_end"));
    }

    /// A loop whose counter starts anywhere, so that it or its multiples may wrap.
    fn offset_loop(&mut self) {
        let (trips, step) = (1 + self.w.below(4), self.w.pick(&[1, -1, 3, -2, 1 << 28]));
        let start = self.w.pick(&[1, -3, 100, i32::MAX - 4, i32::MAX - 1, i32::MIN + 4, i32::MIN]);
        let distance = step * trips as i32;
        let ordered = start.checked_add(distance).is_some() && !self.w.one_in(3);
        let test = if ordered { ["igt", "ilt"][usize::from(step > 0)] } else { "ine" };
        let i = self.loop_variable(Type::Counter(u32::MAX));
        self.w.lines(&format!("mov R0, {} / mov {i}, R0", literal(start)));
        let test = format!("mov R0, {i} / {test} R0, {}", literal(start.wrapping_add(distance)));
        self.top_tested(trips, &test, &increment(&i, step), Self::block);
    }

    /// `for( p = first; p != end; p++ )`
    fn pointer_loop(&mut self) {
        let (trips, stride) = (1 + self.w.below(4), 1 + self.w.below(2));
        let end = self.allocate(1).at(0);
        self.address(0, Span { before: 0, words: trips * stride });
        let p = self.loop_variable(Type::Pointer(Span { before: 0, words: stride }));
        self.w.lines(&format!("mov {p}, R0 / mov R0, {p} / iadd R0, {} / mov {end}, R0", trips * stride));
        let test = format!("mov R0, {p} / mov R1, {end} / {} R0, R1", self.w.pick(&["ine", "ilt"]));
        self.top_tested(trips, &test, &increment(&p, stride as i32), Self::block);
    }

    /// `for( s = "..."; *s; s++ )`
    fn string_loop(&mut self) {
        let (serial, text) = (self.w.serial(), self.w.pick(&["a", "", "Go!", "level"]));
        self.data += &format!("__literal_string_{serial}:\n  string \"{text}\"\n");
        let s = self.allocate(1).at(0);
        let letter = self.loop_variable(Type::Counter(128));
        self.w.lines(&format!("mov R0, __literal_string_{serial} / mov {s}, R0"));
        self.top_tested(5, &format!("mov R0, {s} / mov R0, [R0] / cib R0"), &increment(&s, 1), |c| {
            c.w.lines(&format!("mov R0, {s} / mov R0, [R0] / mov {letter}, R0"));
            c.block();
        });
    }

    /// A loop that a `goto` also enters in the middle, which makes the flow graph irreducible.
    fn goto_loop(&mut self) {
        let (middle, trips) = (format!("__label_{}_middle", self.w.serial()), 1 + self.w.below(3));
        let i = self.loop_variable(Type::Counter(trips));
        self.w.lines(&format!("mov R0, 0 / mov {i}, R0"));
        self.if_then(|c| emit!(c.w, "jmp {middle}"));
        self.top_tested(trips, &format!("mov R0, {i} / ilt R0, {trips}"), &increment(&i, 1), |c| {
            c.block();
            c.w.label(&middle);
            c.block();
        });
    }
}

/// `variable++` as the compiler writes it, with the old value left in R0.
pub(super) fn increment(variable: &str, step: i32) -> String {
    let op = if step < 0 { "isub" } else { "iadd" };
    format!("mov R0, {variable} / mov R1, R0 / {op} R1, {} / mov {variable}, R1", step.abs())
}

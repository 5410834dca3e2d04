//! Correct C that is one wrong move away from a fault or a stale value: operations that are safe only under their
//! test, pointers that change objects, and counters that are used after their loop.

use super::statement::increment;
use super::{Compiler, Home, Span, Type, Variable};

impl Compiler<'_> {
    pub(super) fn guarded(&mut self) {
        match self.w.below(9) {
            0 | 1 => self.null_check(),
            2 => self.guarded_division(),
            3 => self.partly_written(),
            4 => self.search_loop(),
            5 => self.swapping_loop(),
            6 => self.pointer_difference(),
            7 => self.through_handle(),
            _ => self.wandering_loop(),
        }
    }

    /// Declares a variable and gives it a value. It is not in scope for other statements.
    fn hidden(&mut self, ty: Type) -> Variable {
        let variable = Variable { home: self.allocate(1), ty };
        self.assign(variable);
        variable
    }

    /// `if( test )`, where `test` leaves its condition in R0; half the time inside a loop, to invite hoisting.
    fn under(&mut self, test: &str, body: impl FnOnce(&mut Self)) {
        let end = format!("__if_{}_end", self.w.serial());
        let conditional = |c: &mut Self| {
            c.w.lines(&format!("{test} / jf R0, {end}"));
            body(c);
            c.w.label(&end);
        };
        if self.w.one_in(2) { self.plain_loop(3, |c, _| conditional(c)) } else { conditional(self) }
    }

    /// An address, or NULL under some condition.
    pub(super) fn nullable(&mut self, r: u32, span: Span) {
        let end = format!("__if_{}_end", self.w.serial());
        self.address(r, span);
        self.int(r + 1, 0);
        self.w.lines(&format!("and R{0}, 1 / jt R{0}, {end} / mov R{r}, -1", r + 1));
        self.w.label(&end);
    }

    fn null_check(&mut self) {
        let span = self.span();
        let found = self.find(|ty| matches!(ty, Type::Nullable(_)));
        let Variable { home, ty } = found.unwrap_or_else(|| self.hidden(Type::Nullable(span)));
        let Type::Nullable(span) = ty else { unreachable!("the variable was chosen by its type") };
        self.under(&format!("mov R0, {} / ine R0, -1", home.at(0)), |c| {
            c.w.lines(&format!("mov R0, {} / mov R0, [R0]", home.at(0)));
            c.sink();
            c.variables.push(Variable { home, ty: Type::Pointer(span) });
            c.block();
            c.variables.pop();
        });
    }

    fn guarded_division(&mut self) {
        let divisor = self.allocate(1).at(0);
        self.value();
        self.w.lines(&format!("imod R0, 3 / mov {divisor}, R0"));
        let test = self.w.pick(&["ine R0, 0", "igt R0, 0", "cib R0", "ilt R0, 0"]);
        self.under(&format!("mov R0, {divisor} / {test}"), |c| {
            c.int(0, 0);
            c.touch(1);
            emit!(c.w, "shl R0, -1");
            emit!(c.w, "mov R1, {divisor}");
            emit!(c.w, "{} R0, R1", c.w.pick(&["idiv", "imod"]));
            c.sink();
        });
    }

    /// `if( flag ) x = ...; ...; if( flag ) use( x );`
    fn partly_written(&mut self) {
        let (flag, x) = (self.allocate(1).at(0), Variable { home: self.allocate(1), ty: Type::Int });
        self.test();
        emit!(self.w, "mov {flag}, R0");
        self.under(&format!("mov R0, {flag}"), |c| c.assign(x));
        self.block();
        self.under(&format!("mov R0, {flag}"), |c| {
            emit!(c.w, "mov R0, {}", x.home.at(0));
            c.w.output(0);
        });
    }

    /// A loop that may stop early, whose counter is then shown.
    fn search_loop(&mut self) {
        let limit = 1 + self.w.below(8);
        let i = self.loop_variable(Type::Counter(limit));
        self.w.lines(&format!("mov R0, 0 / mov {i}, R0"));
        self.top_tested(limit, &format!("mov R0, {i} / ilt R0, {limit}"), &increment(&i, 1), |c| {
            if !c.w.one_in(3) {
                c.if_then(Self::leave);
            }
            c.block();
        });
        self.variables.pop();
        emit!(self.w, "mov R0, {i}");
        self.w.output(0);
    }

    /// `for( i = x; i < y; i += step )` between values of any size or sign, at most a few steps apart.
    fn wandering_loop(&mut self) {
        let (end, step) = (self.allocate(1).at(0), self.w.pick(&[1_i32, 1, -1, 2]));
        self.value();
        if step == 2 {
            // The counter must not wrap past the end.
            self.w.line("imin R0, 0x7FFFFFF0");
        }
        self.int(1, 0);
        let i = self.loop_variable(Type::Counter(u32::MAX));
        self.w.lines(&format!("mov {i}, R0 / imod R1, 6 / iadd R1, R0"));
        // A distance that wraps would make the loop run for ages.
        let (test, bound) = if step > 0 { ("ilt", "imin") } else { ("igt", "imax") };
        self.w.lines(&format!("iadd R0, {} / {bound} R1, R0 / mov {end}, R1", 5 * step.signum()));
        self.top_tested(5, &format!("mov R0, {i} / mov R1, {end} / {test} R0, R1"), &increment(&i, step), Self::block);
    }

    /// Two pointers that trade places on each trip, as with a double buffer.
    fn swapping_loop(&mut self) {
        let ty = Type::Pointer(self.span());
        let pair = [self.hidden(ty), self.hidden(ty)];
        let [a, b] = pair.map(|pointer| pointer.home.at(0));
        self.variables.extend(pair);
        self.plain_loop(3, |c, _| {
            c.w.lines(&format!("mov R0, {a} / mov R1, {b} / mov {a}, R1 / mov {b}, R0"));
            c.store();
            c.block();
        });
    }

    /// `b[ p - a ]`, where `p` points into `a`.
    fn pointer_difference(&mut self) {
        let words = 2 + self.w.below(3);
        let ty = Type::Pointer(Span { before: 0, words });
        let [a, b] = [self.hidden(ty), self.hidden(ty)].map(|pointer| pointer.home.at(0));
        let p = self.allocate(1).at(0);
        emit!(self.w, "mov R0, {a}");
        self.index(1, words, 1);
        self.w.lines(&format!("iadd R0, R1 / mov {p}, R0"));
        self.value();
        self.touch(3);
        self.w.lines(&format!("mov R1, {b} / mov R2, {p} / mov R3, {a} / isub R2, R3 / iadd R1, R2 / mov [R1], R0"));
    }

    /// `*handle = ...`, where `handle` points to one of two pointers, which are then used.
    fn through_handle(&mut self) {
        let span = self.span();
        let pair = [self.hidden(Type::Pointer(span)), self.hidden(Type::Pointer(span))];
        let handle = self.allocate(1).at(0);
        let aim = |pointer: Variable| format!("lea R0, {} / mov {handle}, R0", pointer.home.at(0));
        self.if_else(|c| c.w.lines(&aim(pair[0])), |c| c.w.lines(&aim(pair[1])));
        self.address(0, span);
        self.touch(1);
        self.w.lines(&format!("mov R1, {handle} / mov [R1], R0"));
        self.variables.extend(pair);
        self.store();
        self.observe();
    }

    /// A pointer into something that outlives the current function, into R0.
    pub(super) fn lasting_address(&mut self, span: Span) {
        let all = self.variables.clone();
        self.variables.retain(|variable| match variable.home {
            Home::Global(_) => true,
            Home::Frame(offset) => offset > 0 && matches!(variable.ty, Type::Pointer(_)),
        });
        self.address(0, span);
        self.variables = all;
    }
}

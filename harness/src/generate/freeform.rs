//! Programs with no convention: operands and results in any register, pushes at any depth, tail jumps, routines
//! that fall into the next, jump tables, data among the code, and the short sequences that peepholes look for.
//!
//! Between statements R0..R13 hold plain numbers, never a code or stack address, so any of them may be used or
//! shown. A routine only calls or jumps to routines made before it, and loop counters are locked, so programs end.

use super::Writer;
use super::writer::{FLOAT_TESTS, INTEGER_TESTS};

const COST_LIMIT: u32 = 400;
/// Globals are few, so that accesses meet.
const WORDS: u32 = 8;
const STRING_REGISTERS: u16 = 0b111 << 11;

#[derive(Clone, Copy, Default)]
struct Routine {
    /// Words above the return address that it may read and write.
    arguments: u32,
    /// A bit for each register that it may change.
    writes: u16,
    cost: u32,
}

struct Author<'a> {
    w: Writer<'a>,
    registers: Vec<u32>,
    routines: Vec<Routine>,
    current: Routine,
    /// Registers that count enclosing loops.
    locked: u16,
    /// Numbers on top of the stack.
    pushed: u32,
    /// Whether the routine saved BP and pointed it at the saved word.
    framed: bool,
    repeats: u32,
}

pub fn program(mut w: Writer) -> String {
    let count = w.pick(&[4, 5, 6, 8, 14]);
    let first = w.below(14);
    let registers = (first..first + count).map(|r| r % 14).collect();
    let current = Routine::default();
    let mut author =
        Author { w, registers, routines: Vec::new(), current, locked: 0, pushed: 0, framed: false, repeats: 1 };
    author.program()
}

impl Author<'_> {
    /// Routines are laid out latest first, so that one can fall into the one made before it.
    fn program(&mut self) -> String {
        let mut left = 3 * self.w.statements;
        let mut text = String::new();
        for _ in 0..self.w.below(2 + left / 12) {
            self.w.statements = 1 + self.w.below(left / 2 + 1).min(20);
            left = left.saturating_sub(self.w.statements);
            self.routine();
            text = self.w.take() + &text;
        }
        self.w.statements = left;
        self.routine();
        text = self.w.take() + &text;

        for r in self.registers.clone() {
            if !self.w.one_in(4) {
                self.w.input(r);
            }
        }
        self.call(self.routines.len() - 1);
        for r in self.registers.clone() {
            if !self.w.one_in(3) {
                self.w.output(r);
            }
        }
        self.w.line("hlt");
        self.w.take() + &text
    }

    fn routine(&mut self) {
        self.current = Routine { arguments: self.w.pick(&[0, 0, 1, 2]), writes: 0, cost: 1 };
        self.framed = self.w.one_in(4);
        self.w.label(&format!("_routine_{}", self.routines.len()));
        if self.framed {
            self.w.lines("push BP / mov BP, SP");
        }
        while self.w.spend() {
            self.statement();
        }
        self.exit(true);
        self.routines.push(self.current);
    }

    /// Unwinds the stack, then returns or goes on in another routine.
    fn exit(&mut self, last: bool) {
        if self.framed {
            self.w.lines("mov SP, BP / pop BP");
        } else if self.pushed > 0 {
            emit!(self.w, "iadd SP, {}", self.pushed);
        }
        match self.callee().filter(|&index| self.routines[index].arguments <= self.current.arguments) {
            Some(index) if self.w.one_in(2) => {
                self.current.writes |= self.routines[index].writes;
                self.current.cost += self.routines[index].cost;
                if !last || index + 1 < self.routines.len() {
                    emit!(self.w, "jmp _routine_{index}");
                }
            }
            _ => self.w.line("ret"),
        }
    }

    fn callee(&mut self) -> Option<usize> {
        let affordable = |&index: &usize| self.current.cost + self.routines[index].cost * self.repeats <= COST_LIMIT;
        self.w.pick_any((0..self.routines.len()).rev().filter(affordable))
    }

    fn source(&mut self) -> u32 {
        self.w.pick(&self.registers)
    }

    /// A register to overwrite, other than those in `except`.
    fn target_except(&mut self, except: u16) -> u32 {
        let free = self.registers.iter().copied().filter(|r| (self.locked | except) >> r & 1 == 0);
        let r = self.w.pick_any(free).expect("at most two of four or more registers are locked");
        self.current.writes |= 1 << r;
        r
    }

    fn target(&mut self) -> u32 {
        self.target_except(0)
    }

    fn two_targets(&mut self) -> (u32, u32) {
        let r = self.target();
        (r, self.target_except(1 << r))
    }

    /// A global, a pushed word or an argument.
    fn word(&mut self) -> String {
        let on_stack = self.pushed + self.current.arguments;
        if on_stack == 0 || self.w.one_in(2) {
            return format!("[{}]", self.w.below(WORDS));
        }
        let index = self.w.below(on_stack);
        let above_sp = if index < self.pushed { index } else { index + 1 + u32::from(self.framed) };
        match self.framed && self.w.one_in(2) {
            true => format!("[BP{:+}]", above_sp as i32 - self.pushed as i32),
            false => format!("[SP+{above_sp}]"),
        }
    }

    fn block(&mut self) {
        self.simple();
        while !self.w.one_in(3) && self.w.spend() {
            self.statement();
        }
    }

    fn statement(&mut self) {
        self.current.cost += self.repeats;
        match self.w.below(32) {
            0..=16 => self.simple(),
            17..=19 => self.idiom(),
            20 | 21 => {
                emit!(self.w, "push R{}", self.source());
                self.pushed += 1;
                self.block();
                self.pushed -= 1;
                if self.w.one_in(4) { self.w.line("iadd SP, 1") } else { emit!(self.w, "pop R{}", self.target()) }
            }
            22..=24 => self.branch(),
            25..=27 => match self.callee() {
                Some(index) => self.call(index),
                None => self.branch(),
            },
            28 | 29 if self.locked.count_ones() < 2 => self.counted_loop(),
            30 if self.locked & STRING_REGISTERS == 0 => self.string_instruction(),
            31 if self.w.one_in(2) => self.jump_table(),
            _ => self.simple(),
        }
    }

    fn simple(&mut self) {
        let ((r, s), from) = (self.two_targets(), self.source());
        match self.w.below(24) {
            0..=2 => self.w.output(from),
            3 | 4 => emit!(self.w, "mov R{r}, R{from}"),
            5 | 6 => emit!(self.w, "mov R{r}, {}", self.w.integer()),
            7..=9 => self.w.with_constant(r),
            10 | 11 => self.w.with_register(r, s),
            12 => emit!(self.w, "{} R{r}, R{from}", self.w.pick(&["isub", "xor", "iadd", "and", "imul", "imin"])),
            13 => self.w.integer_unary(r),
            14 | 15 => emit!(self.w, "mov R{r}, {}", self.word()),
            16 | 17 => emit!(self.w, "mov {}, R{from}", self.word()),
            18 => self.w.input(r),
            19 => emit!(self.w, "lea R{r}, [R{from}{:+}]", self.w.below(7) as i32 - 2),
            20 => {
                self.w.confine(r, 4);
                let word = format!("[R{r}+{}]", self.w.below(WORDS - 3));
                if self.w.one_in(2) { emit!(self.w, "mov {word}, R{from}") } else { emit!(self.w, "mov R{s}, {word}") }
            }
            21 => {
                self.w.make_float(r);
                self.w.float_unary(r);
                self.w.make_float(s);
                self.w.float_binary(r, s);
            }
            22 => emit!(self.w, "{} R{r}", self.w.pick(&["fsgn", "fabs", "cfb", "cif"])),
            _ => self.compare(r),
        }
    }

    fn compare(&mut self, r: u32) {
        match self.w.below(6) {
            0 | 1 => emit!(self.w, "{} R{r}, {}", self.w.pick(&INTEGER_TESTS), self.w.integer()),
            2 => emit!(self.w, "{} R{r}, 0", self.w.pick(&["ieq", "ine"])),
            3 | 4 => emit!(self.w, "{} R{r}, R{}", self.w.pick(&INTEGER_TESTS), self.source()),
            _ => emit!(self.w, "{} R{r}, R{}", self.w.pick(&FLOAT_TESTS), self.source()),
        }
    }

    /// Two instructions that a peephole might merge, at times with a third between them that may forbid it.
    fn idiom(&mut self) {
        let ((r, s), word, k, j) = (self.two_targets(), self.word(), self.w.integer(), self.w.integer());
        let (first, second) = match self.w.below(10) {
            0 => (format!("mov {word}, R{r}"), format!("mov R{s}, {word}")),
            1 => (format!("mov {word}, R{r}"), format!("mov {word}, R{s}")),
            2 => (format!("mov R{r}, {word}"), format!("mov R{s}, {word}")),
            3 => (format!("mov R{r}, {word}"), format!("mov {word}, R{r}")),
            4 => (format!("mov R{r}, R{s}"), format!("mov R{s}, R{r}")),
            5 => (format!("mov R{r}, {k}"), format!("{} R{s}, R{r}", self.w.pick(&["iadd", "imul", "ilt", "mov"]))),
            6 => {
                let ops = ["bnot", "not", "isgn", "cib", "fsgn"];
                let op = self.w.pick(&ops);
                (format!("{op} R{r}"), format!("{} R{r}", if self.w.one_in(3) { self.w.pick(&ops) } else { op }))
            }
            7 => {
                let counts = [1, -1, 0, 4, -4, 20, -20, 31];
                (format!("shl R{r}, {}", self.w.pick(&counts)), format!("shl R{r}, {}", self.w.pick(&counts)))
            }
            8 => (format!("iadd R{r}, {k}"), format!("isub R{r}, {j}")),
            _ => {
                let op = self.w.pick(&["iadd", "imul", "and", "or", "xor", "imin"]);
                (format!("{op} R{r}, {k}"), format!("{op} R{r}, {j}"))
            }
        };
        self.w.line(&first);
        if self.w.one_in(2) {
            self.simple();
        }
        self.w.line(&second);
    }

    fn branch(&mut self) {
        let (r, serial) = (self.target(), self.w.serial());
        let (skip, end) = (format!("_skip_{serial}"), format!("_end_{serial}"));
        if !self.w.one_in(4) {
            self.compare(r);
        }
        emit!(self.w, "{} R{r}, {skip}", self.w.pick(&["jf", "jt"]));
        match self.w.below(6) {
            0..=2 => self.block(),
            3 => self.exit(false),
            _ => {
                if !self.w.one_in(3) {
                    self.block();
                }
                emit!(self.w, "jmp {end}");
                self.w.label(&skip);
                self.block();
                return self.w.label(&end);
            }
        }
        self.w.label(&skip);
    }

    fn counted_loop(&mut self) {
        let (r, trips, top) = (self.target(), 1 + self.w.below(4), format!("_loop_{}", self.w.serial()));
        if self.w.one_in(2) {
            self.w.confine(r, trips);
            emit!(self.w, "iadd R{r}, 1");
        } else {
            emit!(self.w, "mov R{r}, {trips}");
        }
        self.w.label(&top);
        self.locked |= 1 << r;
        self.repeats *= trips;
        self.block();
        self.repeats /= trips;
        self.locked &= !(1 << r);
        self.w.lines(&format!("isub R{r}, 1 / jt R{r}, {top}"));
    }

    /// Saves the loop counters that the callee may change.
    fn call(&mut self, index: usize) {
        let callee = self.routines[index];
        self.current.writes |= callee.writes;
        self.current.cost += callee.cost * self.repeats;
        let saved: Vec<u32> = (0..14).filter(|r| (callee.writes & self.locked) >> r & 1 != 0).collect();
        saved.iter().for_each(|r| emit!(self.w, "push R{r}"));
        (0..callee.arguments).for_each(|_| emit!(self.w, "push R{}", self.source()));
        emit!(self.w, "call _routine_{index}");
        if self.w.one_in(2) {
            (0..callee.arguments).for_each(|_| emit!(self.w, "pop R{}", self.target()));
        } else if callee.arguments > 0 {
            emit!(self.w, "iadd SP, {}", callee.arguments);
        }
        saved.iter().rev().for_each(|r| emit!(self.w, "pop R{r}"));
    }

    fn string_instruction(&mut self) {
        self.current.writes |= STRING_REGISTERS;
        if self.w.one_in(3) {
            emit!(self.w, "mov CR, R{}", self.source());
            self.w.line("imod CR, 4");
        } else {
            emit!(self.w, "mov CR, {}", self.w.below(5));
        }
        let (from, into) = (self.w.below(WORDS), self.w.below(WORDS));
        self.w.lines(&format!("mov SR, {from} / mov DR, {into}"));
        match self.w.below(3) {
            0 => self.w.line("sets"),
            1 => self.w.line("movs"),
            _ => {
                let free = self.w.pick_any((0..11).filter(|r| self.locked >> r & 1 == 0)).expect("few are locked");
                self.current.writes |= 1 << free;
                emit!(self.w, "cmps R{free}");
                self.w.output(free);
            }
        }
    }

    fn jump_table(&mut self) {
        let ((r, s), name) = (self.two_targets(), format!("_table_{}", self.w.serial()));
        self.w.confine(s, 2);
        self.w.lines(&format!("mov R{r}, {name} / iadd R{r}, R{s} / mov R{r}, [R{r}] / jmp R{r}"));
        self.w.label(&name);
        emit!(self.w, "pointer {name}_0, {name}_1");
        for case in 0..2 {
            self.w.label(&format!("{name}_{case}"));
            emit!(self.w, "mov R{r}, {case}");
            self.block();
            emit!(self.w, "jmp {name}_end");
        }
        self.w.label(&format!("{name}_end"));
    }
}

//! Objects in memory: declaring them, naming their words and taking their addresses.

use super::{ARENA, Compiler, Home, Span, Type, Variable};

impl Compiler<'_> {
    /// Declares the variables of a block, and writes every word of each before it comes into scope.
    pub(super) fn declarations(&mut self) {
        let count = self.w.below(if self.frame.used == 0 { 4 } else { 2 }).min(self.w.statements);
        let types: Vec<Type> = (0..count)
            .map(|_| match self.w.below(10) {
                0..=4 => Type::Int,
                5 => Type::Float,
                6..=8 => self.array_type(),
                _ => Type::Pointer(self.span()),
            })
            .collect();
        let declared: Vec<Variable> =
            types.into_iter().map(|ty| Variable { home: self.allocate(ty.words()), ty }).collect();
        for variable in declared {
            if let Type::Array { .. } = variable.ty {
                self.initialize_array(variable);
            } else if self.w.one_in(5) {
                self.if_else(|c| c.assign(variable), |c| c.assign(variable));
            } else {
                self.assign(variable);
            }
            self.variables.push(variable);
        }
    }

    pub(super) fn assign(&mut self, variable: Variable) {
        match variable.ty {
            Type::Float => self.float_value(),
            Type::Pointer(span) => self.address(0, span),
            Type::Nullable(span) => self.nullable(0, span),
            _ => self.value(),
        }
        emit!(self.w, "mov {}, R0", variable.home.at(0));
    }

    fn initialize_array(&mut self, Variable { home, ty }: Variable) {
        let words = ty.words();
        match self.w.below(4) {
            0 | 1 if words <= 4 => {
                for offset in 0..words {
                    self.int(0, 0);
                    emit!(self.w, "mov {}, R0", home.at(offset));
                }
            }
            2 if words <= ARENA => {
                self.address(1, Span { before: 0, words });
                self.w.line("mov R12, R1");
                self.base(13, home, 0);
                self.w.lines(&format!("mov CR, {words} / movs"));
            }
            3 if !self.current().tidy => {
                self.base(0, home, 0);
                self.w.line("mov [SP], R0");
                self.int(0, 0);
                self.call_library(true, words, true);
            }
            _ => self.plain_loop(words, |compiler, counter| {
                compiler.int(0, 0);
                compiler.base(1, home, 0);
                compiler.touch(2);
                compiler.w.lines(&format!("mov R2, {counter} / iadd R1, R2 / mov [R1], R0"));
            }),
        }
    }

    /// Calls `fill` or `copy`, with the destination already stored and the second argument in R0. Unless
    /// `whole`, it covers only the first few `words`.
    pub(super) fn call_library(&mut self, fill: bool, words: u32, whole: bool) {
        *if fill { &mut self.uses_fill } else { &mut self.uses_copy } = true;
        self.frame.outgoing = self.frame.outgoing.max(3);
        let name = if fill { "fill" } else { "copy" };
        self.w.line("mov [SP+1], R0");
        if whole {
            emit!(self.w, "mov R0, {words}");
        } else {
            // A count of 0 also handles one word.
            self.index(0, words + 1, 0);
        }
        self.w.lines(&format!("mov [SP+2], R0 / call __function_{name}"));
    }

    /// The address of the word this far into an object.
    fn base(&mut self, r: u32, home: Home, offset: u32) {
        if r < 11 {
            self.touch(r);
        }
        match home {
            Home::Frame(_) => emit!(self.w, "lea R{r}, {}", home.at(offset)),
            Home::Global(address) => emit!(self.w, "mov R{r}, {}", address + offset),
        }
    }

    fn load_pointer(&mut self, r: u32, home: Home) {
        if self.w.one_in(2) {
            self.base(r, home, 0);
            emit!(self.w, "mov R{r}, [R{r}]");
        } else {
            emit!(self.w, "mov R{r}, {}", home.at(0));
        }
    }

    /// A value in `0..limit`, by preference a loop's counter.
    pub(super) fn index(&mut self, r: u32, limit: u32, depth: u32) {
        self.touch(r);
        let counter = self.find(|ty| matches!(ty, Type::Counter(bound) if bound <= limit));
        match (counter, self.w.below(8)) {
            (Some(Variable { home, .. }), 0..=4) => emit!(self.w, "mov R{r}, {}", home.at(0)),
            (Some(Variable { home, ty: Type::Counter(bound) }), 5) => {
                self.w.lines(&format!("mov R{r}, {} / iadd R{r}, {}", home.at(0), limit - bound));
            }
            (Some(Variable { home, .. }), 6) => {
                self.touch(r + 1);
                let s = r + 1;
                self.w.lines(&format!("mov R{r}, {} / mov R{s}, {} / isub R{r}, R{s}", limit - 1, home.at(0)));
            }
            _ => {
                self.int(r, depth);
                self.w.confine(r, limit);
            }
        }
    }

    /// Adds `stride` times an index below `limit` to the address in `r`.
    fn add_index(&mut self, r: u32, limit: u32, stride: u32, depth: u32) {
        self.index(r + 1, limit, depth);
        if stride > 1 {
            emit!(self.w, "imul R{}, {stride}", r + 1);
        }
        emit!(self.w, "iadd R{r}, R{}", r + 1);
    }

    fn add_offset(&mut self, r: u32, offset: i32) {
        if offset != 0 {
            emit!(self.w, "iadd R{r}, {offset}");
        }
    }

    /// The memory operand of some integer that may be written. Indices are constant at depth 0.
    pub(super) fn place(&mut self, r: u32, depth: u32) -> String {
        self.touch(r);
        let variable = self.find(|ty| matches!(ty, Type::Int | Type::Array { .. } | Type::Pointer(_)));
        let Variable { home, ty } = variable.expect("the arena is always in scope");
        let indexed = depth > 0 && !self.w.one_in(4);
        match ty {
            Type::Array { length, stride } if indexed => {
                self.base(r, home, 0);
                self.add_index(r, length, stride, depth - 1);
                let member = self.w.below(stride);
                self.add_offset(r, member as i32);
            }
            Type::Pointer(Span { before, words }) => {
                self.load_pointer(r, home);
                if indexed && words > 1 {
                    self.add_index(r, words, 1, depth - 1);
                } else {
                    let offset = self.w.below(before + words) as i32 - before as i32;
                    self.add_offset(r, offset);
                }
            }
            _ => return home.at(self.w.below(ty.words())),
        }
        format!("[R{r}]")
    }

    /// A pointer that reaches at least `wanted`.
    pub(super) fn address(&mut self, r: u32, wanted: Span) {
        self.touch(r);
        let needed = wanted.before + wanted.words;
        let variable = self.find(|ty| match ty {
            Type::Int | Type::Array { .. } => ty.words() >= needed,
            Type::Pointer(span) => span.before + span.words >= needed,
            _ => false,
        });
        let Variable { home, ty } = variable.expect("the arena fits any span");
        match ty {
            Type::Pointer(span) => {
                self.load_pointer(r, home);
                let skipped = self.w.below(span.before + span.words - needed + 1);
                self.add_offset(r, (skipped + wanted.before) as i32 - span.before as i32);
            }
            Type::Array { length, stride } if self.w.one_in(3) => {
                self.base(r, home, 0);
                self.add_index(r, length - needed.div_ceil(stride) + 1, stride, 0);
                self.add_offset(r, wanted.before as i32);
            }
            _ => {
                let skipped = if self.w.one_in(2) { self.w.below(ty.words() - needed + 1) } else { 0 };
                self.base(r, home, skipped + wanted.before);
            }
        }
    }

    /// Assigns or compares two structs, which may overlap.
    pub(super) fn struct_operation(&mut self) {
        let span = Span { before: 0, words: 2 + self.w.below(3) };
        for register in ["R12", "DR"] {
            self.address(1, span);
            emit!(self.w, "mov {register}, R1");
        }
        emit!(self.w, "mov CR, {}", span.words);
        if self.w.one_in(3) {
            self.w.lines("cmps R0 / bnot R0");
            self.w.output(0);
        } else {
            self.w.line("movs");
        }
    }

    /// `if( i >= 0 && i < length ) array[ i ] = ...`
    pub(super) fn guarded_store(&mut self) {
        let array = self.find(|ty| matches!(ty, Type::Array { .. })).expect("the arena is always in scope");
        let (index, serial, words) = (self.allocate(1).at(0), self.w.serial(), array.ty.words());
        let (both, end) = (format!("__LogicalAnd_ShortCircuit_{serial}"), format!("__if_{serial}_end"));
        self.value();
        self.w.lines(&format!("mov {index}, R0 / mov R0, {index} / ige R0, 0 / jf R0, {both}"));
        self.w.lines(&format!("mov R1, {index} / ilt R1, {words} / and R0, R1"));
        self.w.label(&both);
        emit!(self.w, "jf R0, {end}");
        self.value();
        self.base(1, array.home, 0);
        self.touch(2);
        self.w.lines(&format!("mov R2, {index} / iadd R1, R2 / mov [R1], R0"));
        self.w.label(&end);
    }

    /// `for( i = 0; i < n; i++ ) a[ i ] = b[ i ]`, or `= value`, where the two may overlap.
    pub(super) fn transfer_loop(&mut self) {
        let span = Span { before: 0, words: 2 + self.w.below(5) };
        let [into, from] = [(); 2].map(|()| {
            let home = self.allocate(1);
            self.assign(Variable { home, ty: Type::Pointer(span) });
            home.at(0)
        });
        self.plain_loop(span.words, |compiler, counter| {
            if compiler.w.one_in(2) {
                compiler.w.lines(&format!("mov R0, {from} / mov R1, {counter} / iadd R0, R1 / mov R0, [R0]"));
            } else {
                compiler.int(0, 0);
            }
            compiler.touch(2);
            compiler.w.lines(&format!("mov R1, {into} / mov R2, {counter} / iadd R1, R2 / mov [R1], R0"));
        });
    }
}

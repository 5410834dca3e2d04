//! Programs in the style of v32lua: NaN-boxed values, operands that wait on the stack, arguments pushed and every
//! call made through a trampoline, closures that remove their own captured words and return by a jump, tables on a
//! heap that follows the globals, and an allocator that reads SP.
//!
//! Variables and table fields hold only numbers, within 1000 of zero. Booleans live only in conditions.

use super::writer::FLOAT_TESTS;
use super::{GLOBALS, Writer};

const COST_LIMIT: u32 = 60;
/// Word 0 is the heap pointer; then come the numbers, a table, and a word for each function.
const NUMBERS: u32 = 3;
const TABLE: u32 = NUMBERS + 1;
const FUNCTIONS: u32 = TABLE + 1;
const FIELDS: u32 = 4;

const DEFINITIONS: &str = "\
%define TAG_MASK 0xFFC00000
%define TAG_FUNCTION 0x7F800000
%define TAG_CLOSURE 0x7FA00000
%define TAG_TABLE 0xFF800000
%define BOXED_NIL 0xFFC00000
%define BOXED_FALSE 0xFFC00001
";

/// Calls the boxed function in R0. A closure's record holds its code address and a pointer to the captured word.
const INVOKE: &str = "\
__invoke:
  mov R4, R0
  and R4, TAG_MASK
  ine R4, TAG_FUNCTION
  jt R4, __fail
  mov R4, R0
  and R4, 0x00200000
  and R0, 0x001FFFFF
  jf R4, __invoke_enter
  pop R5
  mov R4, [R0+1]
  push R4
  push R5
  mov R0, [R0]
__invoke_enter:
  or R0, 0x20000000
  jmp R0
";

/// Takes R1 words and returns them in R0.
const ALLOCATE: &str = "\
__allocate:
  mov R0, [0]
  iadd R1, R0
  mov [0], R1
  lea R4, [SP-1024]
  ilt R4, R1
  jt R4, __fail
  ret
";

/// `get( table, key )` and `set( table, key, value )`, pushed left to right. They keep R1 and R2.
const TABLES: &str = "\
__field:
  mov R0, R1
  and R0, TAG_MASK
  ieq R0, TAG_TABLE
  jf R0, __fail
  and R1, 0x003FFFFF
  cfi R2
  and R2, 3
  iadd R1, R2
  ret
__table_get:
  push BP
  mov BP, SP
  push R1
  push R2
  mov R1, [BP+3]
  mov R2, [BP+2]
  call __field
  mov R0, [R1]
  jmp __table_done
__table_set:
  push BP
  mov BP, SP
  push R1
  push R2
  mov R1, [BP+4]
  mov R2, [BP+3]
  call __field
  mov R0, [BP+2]
  mov [R1], R0
__table_done:
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret
";

#[derive(Clone, Copy, Default)]
struct Function {
    parameters: u32,
    closure: bool,
    /// Takes a count, then that many arguments, which it walks through a copy of BP.
    variadic: bool,
    /// Returns a second result, in R2.
    pair: bool,
    cost: u32,
}

struct Script<'a> {
    w: Writer<'a>,
    functions: Vec<Function>,
    current: Function,
    /// The memory operands of the numbers in scope.
    variables: Vec<String>,
    /// Frame words in use by the scopes now open, and the most ever in use.
    used: u32,
    size: u32,
    repeats: u32,
    uses_tables: bool,
}

pub fn program(w: Writer) -> String {
    let (functions, current, variables) = Default::default();
    Script { w, functions, current, variables, used: 0, size: 0, repeats: 1, uses_tables: false }.program()
}

impl Script<'_> {
    fn program(&mut self) -> String {
        let mut left = self.w.statements * 2 / 3;
        let mut functions = String::new();
        for _ in 0..self.w.below(2 + left / 3) {
            let share = self.w.below(left / 2 + 1).min(6);
            left -= share;
            let (closure, pair) = (self.w.one_in(4), self.w.one_in(4));
            let variadic = !closure && self.w.one_in(8);
            let parameters = if variadic { 0 } else { self.w.below(3) };
            functions += &self.function(Function { parameters, closure, variadic, pair, cost: 1 }, share);
        }
        functions += &self.function(Function::default(), left.max(1));
        let main = self.functions.len() - 1;

        self.w.append(DEFINITIONS);
        self.w.line("call __global_scope_initialization");
        for _ in 0..=self.w.below(2) {
            self.w.lines(&format!("call __function_{main} / wait"));
        }
        self.w.line("hlt");
        self.w.append(&functions);
        self.initialization(main);
        let closures = self.functions.iter().any(|function| function.closure);
        for (used, routine) in
            [(main > 0, INVOKE), (closures || self.uses_tables, ALLOCATE), (self.uses_tables, TABLES)]
        {
            if used {
                self.w.append(routine);
            }
        }
        self.w.label("__fail");
        self.w.lines("out GPU_ClearColor, 0xBAD / hlt / jmp __fail");
        self.w.take()
    }

    fn initialization(&mut self, count: usize) {
        self.w.label("__global_scope_initialization");
        let heap = FUNCTIONS + count as u32;
        debug_assert!(heap + 3 * count as u32 + FIELDS <= GLOBALS.end);
        self.w.lines(&format!("push BP / mov BP, SP / mov R0, {heap} / mov [0], R0"));
        if self.w.one_in(2) {
            // The top level keeps its locals below SP.
            self.w.input(1);
            self.w.make_float(1);
            self.w.lines("mov [BP-3], R1 / mov R2, [BP-3] / mov [1], R2");
        }
        if self.uses_tables {
            self.w.lines(&format!("mov R1, {FIELDS} / call __allocate / or R0, TAG_TABLE / mov [{TABLE}], R0"));
        }
        for (index, home) in (0..count).zip(FUNCTIONS..) {
            if self.functions[index].closure {
                self.w.lines(&format!("mov R1, 3 / call __allocate / mov R2, __function_{index} / mov [R0], R2"));
                self.w.lines(&format!("lea R2, [R0+2] / mov [R0+1], R2 / or R0, TAG_CLOSURE / mov [{home}], R0"));
            } else {
                self.w.lines(&format!("mov R2, __function_{index} / or R2, TAG_FUNCTION / mov [{home}], R2"));
            }
        }
        self.w.lines("mov SP, BP / pop BP / ret");
    }

    fn function(&mut self, function: Function, statements: u32) -> String {
        (self.current, self.used, self.size, self.w.statements) = (function, 0, 0, statements);
        let first = 2 + u32::from(function.closure);
        self.variables = (first..first + function.parameters).map(|at| format!("[BP + {at}]")).collect();
        self.variables.extend((1..=NUMBERS).map(|address| format!("[{address}]")));
        if function.variadic {
            self.sum_arguments();
        }
        while self.w.spend() {
            self.statement();
        }
        self.return_statement();

        let (body, index) = (self.w.take(), self.functions.len());
        self.w.label(&format!("__function_{index}"));
        self.w.lines(&format!("push BP / mov BP, SP / isub SP, {} / mov R0, BOXED_NIL", self.size + 14));
        self.w.append(&body);
        self.w.label(&format!("__{index}_return"));
        self.w.lines("mov SP, BP / pop BP");
        self.w.lines(if function.closure { "mov R7, [SP] / iadd SP, 2 / jmp R7" } else { "ret" });
        self.functions.push(self.current);
        self.w.take()
    }

    fn sum_arguments(&mut self) {
        let (top, sum) = (format!("__arguments_{}", self.w.serial()), self.slot());
        self.w.lines("mov R1, BP / iadd R1, 3 / mov R2, [BP + 2] / mov R3, 0.0");
        self.w.label(&top);
        self.w.lines(&format!("jf R2, {top}_end / mov R4, [R1] / fadd R3, R4 / iadd R1, 1 / isub R2, 1 / jmp {top}"));
        self.w.label(&format!("{top}_end"));
        self.w.tame(3);
        emit!(self.w, "mov {sum}, R3");
        self.variables.insert(0, sum);
    }

    fn slot(&mut self) -> String {
        self.used += 1;
        self.size = self.size.max(self.used);
        format!("[BP - {}]", self.used)
    }

    fn variable(&mut self) -> String {
        self.variables[self.w.below(self.variables.len() as u32) as usize].clone()
    }

    fn block(&mut self) {
        let (variables, used) = (self.variables.len(), self.used);
        self.w.spend();
        self.statement();
        while self.w.one_in(2) && self.w.spend() {
            self.statement();
        }
        self.variables.drain(..self.variables.len() - variables);
        self.used = used;
    }

    fn statement(&mut self) {
        self.current.cost += self.repeats;
        let choice = self.w.below(if self.w.statements == 0 { 10 } else { 15 });
        if choice < 8 {
            self.stored(1);
        }
        match choice {
            0..=2 => self.w.output(1),
            3 if self.current.closure => self.w.lines("mov R2, [BP + 2] / mov [R2], R1"),
            3..=5 => emit!(self.w, "mov {}, R1", self.variable()),
            6 | 7 => {
                let local = self.slot();
                emit!(self.w, "mov {local}, R1");
                self.variables.insert(0, local);
            }
            8 => self.table_call("set", 2),
            9 => {
                if self.call(1).is_some_and(|callee| callee.pair) {
                    self.w.output(2);
                    emit!(self.w, "mov {}, R0", self.variable());
                }
            }
            10..=12 => self.conditional(),
            _ if self.repeats < 8 => self.numeric_for(),
            _ => self.conditional(),
        }
    }

    fn conditional(&mut self) {
        let name = format!("__if_{}", self.w.serial());
        self.condition();
        self.unless_true(&format!("{name}_else"));
        if self.w.one_in(4) {
            self.return_statement()
        } else {
            self.block()
        }
        emit!(self.w, "jmp {name}_end");
        self.w.label(&format!("{name}_else"));
        if self.w.one_in(3) {
            self.block();
        }
        self.w.label(&format!("{name}_end"));
    }

    /// A boxed boolean, into R1.
    fn condition(&mut self) {
        self.operands(1, 0);
        emit!(self.w, "{} R1, R2", self.w.pick(&FLOAT_TESTS));
        self.w.line("iadd R1, BOXED_FALSE");
        if self.w.one_in(4) {
            let end = format!("__and_{}", self.w.serial());
            self.unless_true(&end);
            self.condition();
            self.w.label(&end);
        }
    }

    fn unless_true(&mut self, target: &str) {
        for value in ["BOXED_NIL", "BOXED_FALSE"] {
            self.w.lines(&format!("mov R6, R1 / ieq R6, {value} / jt R6, {target}"));
        }
    }

    fn numeric_for(&mut self) {
        let (name, trips) = (format!("__for_{}", self.w.serial()), 1 + self.w.below(4));
        let [counter, limit, copy] = [(); 3].map(|()| self.slot());
        self.w.lines(&format!("mov R1, 1.0 / mov {counter}, R1 / mov R1, {trips}.0 / mov {limit}, R1"));
        self.w.label(&name);
        self.w.lines(&format!("mov R1, {counter} / mov {copy}, R1 / mov R2, {limit} / fgt R1, R2 / jt R1, {name}_end"));
        self.variables.insert(0, copy);
        self.repeats *= trips;
        self.block();
        self.repeats /= trips;
        self.w.lines(&format!("mov R1, {counter} / fadd R1, 1.0 / mov {counter}, R1 / jmp {name}"));
        self.w.label(&format!("{name}_end"));
    }

    fn return_statement(&mut self) {
        for _ in 0..=u32::from(self.current.pair) {
            self.stored(1);
            self.w.line("push R1");
        }
        self.w.lines(if self.current.pair { "pop R2 / pop R0" } else { "pop R0" });
        emit!(self.w, "jmp __{}_return", self.functions.len());
    }

    fn stored(&mut self, r: u32) {
        let depth = self.w.below(3);
        self.number(r, depth);
        if depth > 0 {
            self.w.tame(r);
        }
    }

    /// Two numbers, into `r` and the next register.
    fn operands(&mut self, r: u32, depth: u32) {
        self.number(r, depth);
        emit!(self.w, "push R{r}");
        self.number(r + 1, depth);
        emit!(self.w, "pop R{r}");
    }

    /// It may change every other register.
    fn number(&mut self, r: u32, depth: u32) {
        match self.w.below(if depth == 0 { 6 } else { 16 }) {
            0 => emit!(self.w, "mov R{r}, {}", self.w.float()),
            1 if self.current.closure => self.w.lines(&format!("mov R{r}, [BP + 2] / mov R{r}, [R{r}]")),
            1..=3 => emit!(self.w, "mov R{r}, {}", self.variable()),
            6..=9 => {
                self.operands(r, depth - 1);
                self.w.float_binary(r, r + 1);
            }
            10 => {
                self.number(r, depth - 1);
                self.w.float_unary(r);
            }
            11 => {
                self.table_call("get", 1);
                emit!(self.w, "mov R{r}, R0");
            }
            12.. if self.call(depth - 1).is_some() => emit!(self.w, "mov R{r}, R0"),
            _ => {
                self.w.input(r);
                self.w.make_float(r);
            }
        }
    }

    fn table_call(&mut self, name: &str, numbers: u32) {
        self.uses_tables = true;
        self.w.lines(&format!("mov R3, [{TABLE}] / push R3"));
        for _ in 0..numbers {
            self.number(3, 0);
            self.w.line("push R3");
        }
        self.w.lines(&format!("call __table_{name} / iadd SP, {}", numbers + 1));
    }

    /// Calls an earlier function, if one is cheap enough. The boxed target waits in the frame.
    fn call(&mut self, depth: u32) -> Option<Function> {
        let affordable = |&index: &usize| self.current.cost + self.functions[index].cost * self.repeats <= COST_LIMIT;
        let index = self.w.pick_any((0..self.functions.len()).rev().filter(affordable))?;
        let (callee, spill) = (self.functions[index], self.slot());
        self.current.cost += callee.cost * self.repeats;
        if callee.closure || self.w.one_in(2) {
            emit!(self.w, "mov R2, [{}]", FUNCTIONS + index as u32);
        } else {
            self.w.lines(&format!("mov R2, __function_{index} / or R2, TAG_FUNCTION"));
        }
        emit!(self.w, "mov {spill}, R2");
        let count = if callee.variadic { self.w.below(4) } else { callee.parameters };
        for _ in 0..count {
            self.number(3, depth);
            if depth > 0 {
                self.w.tame(3);
            }
            self.w.line("push R3");
        }
        if callee.variadic {
            self.w.lines(&format!("mov R3, {count} / push R3"));
        }
        self.w.lines(&format!("mov R2, {spill} / mov R0, R2 / call __invoke"));
        emit!(self.w, "iadd SP, {}", count + u32::from(callee.variadic));
        self.used -= 1;
        Some(callee)
    }
}

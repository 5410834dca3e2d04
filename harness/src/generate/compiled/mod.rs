//! Programs in the style of the official C compiler: frames, arguments stored at `[SP+i]`, arrays and structs by
//! address, and registers saved only by functions that return a value.
//!
//! There is no syntax tree. Each construct is written as it is chosen, from the variables in scope. A function
//! calls earlier functions, or its own family with a smaller depth, and every loop is bounded, so programs end.

mod call;
mod expression;
mod guarded;
mod memory;
mod statement;

use super::{HEAP, Writer};

/// The estimated statements that one call may run.
const COST_LIMIT: u32 = 400;
/// The words of the first global array, which is big enough for any pointer.
const ARENA: u32 = 12;
/// The global that points to the heap, or for the length of one call to something else.
const SHARED_POINTER: Variable =
    Variable { home: Home::Global(ARENA), ty: Type::Pointer(Span { before: 0, words: 2 }) };

#[derive(Clone, Copy, PartialEq)]
enum Home {
    /// The offset from BP.
    Frame(i32),
    Global(u32),
}

impl Home {
    /// The memory operand for the word this far into the object.
    fn at(self, offset: u32) -> String {
        match self {
            Home::Frame(base) => format!("[BP{:+}]", base + offset as i32),
            Home::Global(base) => format!("[{}]", base + offset),
        }
    }
}

/// The integers that a pointer may reach: `before` below it, and `words` from it up.
#[derive(Clone, Copy, PartialEq)]
struct Span {
    before: u32,
    words: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Int,
    /// Always within 1000 of zero.
    Float,
    /// An integer in `0..limit` that statements may only read.
    Counter(u32),
    /// Structs of `stride` integers.
    Array {
        length: u32,
        stride: u32,
    },
    Pointer(Span),
    /// A pointer, or NULL.
    Nullable(Span),
    /// A pointer to a member of this family.
    Callback(usize),
}

#[derive(Clone, Copy)]
struct Variable {
    home: Home,
    ty: Type,
}

/// One or two functions with the same signature. Those of a recursive family take a depth first.
#[derive(Clone, Default)]
struct Family {
    members: u32,
    parameters: Vec<Type>,
    returns: bool,
    /// What the result reaches, if it is a pointer.
    points_to: Option<Span>,
    /// Whether a call keeps R1..R10, so that it may stand inside an expression.
    tidy: bool,
    recursive: bool,
    cost: u32,
    /// The global array of pointers to the members.
    table: Option<u32>,
    called: bool,
}

/// The function being written.
#[derive(Default)]
struct Frame {
    name: String,
    /// Words in use by the scopes now open, and the most ever in use.
    used: u32,
    size: u32,
    outgoing: u32,
    highest_register: u32,
    /// How often the current statement may run in one call.
    repeats: u32,
    cost: u32,
    recursions_left: u32,
    /// Whether R0 is free, so that the current expression may make calls.
    may_call: bool,
    breaks: Vec<String>,
    continues: Vec<String>,
}

struct Compiler<'a> {
    w: Writer<'a>,
    variables: Vec<Variable>,
    /// The last is the one being written.
    families: Vec<Family>,
    frame: Frame,
    next_global: u32,
    data: String,
    uses_fill: bool,
    uses_copy: bool,
}

pub fn program(w: Writer) -> String {
    let arena = Variable { home: Home::Global(0), ty: Type::Array { length: ARENA, stride: 1 } };
    let mut compiler = Compiler {
        w,
        variables: vec![arena, SHARED_POINTER],
        families: Vec::new(),
        frame: Frame::default(),
        next_global: ARENA + 1,
        data: String::new(),
        uses_fill: false,
        uses_copy: false,
    };
    compiler.program()
}

impl Compiler<'_> {
    fn program(&mut self) -> String {
        for _ in 0..self.w.below(5) {
            let ty = match self.w.below(5) {
                0..=2 => Type::Int,
                3 => Type::Float,
                _ if self.w.one_in(3) => Type::Array { length: 13 + self.w.below(28), stride: 1 + self.w.below(2) },
                _ => self.array_type(),
            };
            let home = Home::Global(self.global(ty.words()));
            self.variables.push(Variable { home, ty });
        }
        let mut left = self.w.statements;
        let mut functions = String::new();
        for _ in 0..self.w.below(2 + left / 5) {
            let family = self.signature();
            let members = family.members;
            self.families.push(family);
            for member in 0..members {
                let share = 1 + self.w.below(left / 2 + 1).min(8);
                left = left.saturating_sub(share);
                functions += &self.function(format!("f{}_{member}", self.families.len() - 1), share);
            }
        }
        self.families.push(Family::default());
        functions += &self.function("main".into(), left.max(2));

        self.w.lines("call __global_scope_initialization / call __function_main / hlt");
        self.initialization();
        self.w.append(&functions);
        self.library();
        self.w.take() + &self.data
    }

    fn global(&mut self, words: u32) -> u32 {
        self.next_global += words;
        self.next_global - words
    }

    fn array_type(&mut self) -> Type {
        Type::Array { length: self.w.pick(&[2, 1, 3, 4, 4, 5, 8]), stride: self.w.pick(&[1, 1, 1, 2, 3]) }
    }

    fn span(&mut self) -> Span {
        Span { before: u32::from(self.w.one_in(8)), words: self.w.pick(&[1, 1, 2, 3, 4]) }
    }

    fn signature(&mut self) -> Family {
        let recursive = self.w.one_in(7);
        let mut parameters = Vec::from_iter(recursive.then_some(Type::Counter(4)));
        for _ in 0..self.w.below(4) {
            let earlier = self.w.pick_any((0..self.families.len()).filter(|&index| self.families[index].tidy));
            parameters.push(match (self.w.below(11), earlier) {
                (5, _) => Type::Float,
                (6..=8, _) => Type::Pointer(self.span()),
                (10, _) => Type::Nullable(self.span()),
                (9, Some(family)) => Type::Callback(family),
                _ => Type::Int,
            });
        }
        let (members, returns) = (1 + u32::from(self.w.one_in(5)), self.w.one_in(2));
        let table = (members > 1 && self.w.one_in(2)).then(|| self.global(members));
        let points_to = (returns && self.w.one_in(6)).then(|| self.span());
        let tidy = returns && points_to.is_none() && !self.w.one_in(4);
        Family { members, parameters, returns, points_to, tidy, recursive, table, ..Family::default() }
    }

    fn current(&self) -> &Family {
        &self.families[self.families.len() - 1]
    }

    /// Writes the body first, because the prologue depends on what it used.
    fn function(&mut self, name: String, statements: u32) -> String {
        let Family { parameters, returns, recursive, members, .. } = self.current().clone();
        let globals = self.variables.len();
        self.variables.extend(parameters.iter().zip(2..).map(|(&ty, at)| Variable { home: Home::Frame(at), ty }));
        self.frame = Frame { name: name.clone(), repeats: 1, cost: 1, ..Frame::default() };
        self.w.statements = statements;
        self.declarations();
        if recursive {
            self.recursion();
        }
        while self.w.spend() {
            self.statement();
        }
        if members == 0 {
            self.call_the_uncalled();
        }
        if returns {
            self.result();
        } else {
            self.observe();
        }
        self.variables.truncate(globals);
        let family = self.families.last_mut().expect("the family was added before its members");
        family.cost = family.cost.max(self.frame.cost * if recursive { 8 } else { 1 });

        let body = self.w.take();
        let Frame { size, outgoing, .. } = self.frame;
        let saved = if returns { self.frame.highest_register } else { 0 };
        self.w.label(&format!("__function_{name}"));
        self.w.lines("push BP / mov BP, SP");
        self.move_stack("isub", if saved == 0 { size + outgoing } else { size });
        if saved > 0 {
            (1..=saved).for_each(|r| emit!(self.w, "push R{r}"));
            self.move_stack("isub", outgoing);
        }
        self.w.append(&body);
        self.w.label(&format!("__function_{name}_return"));
        if saved > 0 {
            self.move_stack("iadd", outgoing);
            (1..=saved).rev().for_each(|r| emit!(self.w, "pop R{r}"));
        }
        self.w.lines("mov SP, BP / pop BP / ret");
        self.w.take()
    }

    fn move_stack(&mut self, op: &str, words: u32) {
        if words > 0 {
            emit!(self.w, "{op} SP, {words}");
        }
    }

    fn initialization(&mut self) {
        self.w.label("__global_scope_initialization");
        self.w.lines(&format!("push BP / mov BP, SP / mov R0, {} / mov [{ARENA}], R0", HEAP.start));
        for _ in 0..self.w.below(5) {
            let Variable { home, ty } = self.w.pick(&self.variables);
            if matches!(ty, Type::Int | Type::Array { .. }) {
                if self.w.one_in(3) {
                    emit!(self.w, "mov R0, {}", self.w.integer());
                } else {
                    self.w.input(0);
                }
                emit!(self.w, "mov {}, R0", home.at(self.w.below(ty.words())));
            }
        }
        for (index, family) in self.families.iter().enumerate() {
            for (member, address) in family.table.into_iter().flat_map(|table| (0..family.members).zip(table..)) {
                self.w.lines(&format!("mov R0, __function_f{index}_{member} / mov [{address}], R0"));
            }
        }
        self.w.lines("mov SP, BP / pop BP / ret");
    }

    fn library(&mut self) {
        for (used, name, op) in [(self.uses_fill, "fill", "sets"), (self.uses_copy, "copy", "movs")] {
            if used {
                self.w.label(&format!("__function_{name}"));
                self.w.lines("push BP / mov BP, SP / mov DR, [BP+2] / mov SR, [BP+3] / mov CR, [BP+4]");
                self.w.lines(&format!("{op} / mov SP, BP / pop BP / ret"));
            }
        }
    }

    /// Takes frame words until the current scope ends.
    fn allocate(&mut self, words: u32) -> Home {
        self.frame.used += words;
        self.frame.size = self.frame.size.max(self.frame.used);
        Home::Frame(-(self.frame.used as i32))
    }

    /// Frees the variables that `inner` declares, so that sibling scopes share frame words.
    fn scope(&mut self, inner: impl FnOnce(&mut Self)) {
        let (variables, used) = (self.variables.len(), self.frame.used);
        inner(self);
        self.variables.truncate(variables);
        self.frame.used = used;
    }

    /// A variable of a wanted type, favouring the latest declared.
    fn find(&mut self, wanted: impl Fn(Type) -> bool) -> Option<Variable> {
        let reach = if self.w.one_in(2) { usize::MAX } else { 3 };
        self.w.pick_any(self.variables.iter().rev().copied().filter(|variable| wanted(variable.ty)).take(reach))
    }

    fn touch(&mut self, r: u32) {
        self.frame.highest_register = self.frame.highest_register.max(r);
    }
}

impl Type {
    fn words(self) -> u32 {
        match self {
            Type::Array { length, stride } => length * stride,
            _ => 1,
        }
    }
}

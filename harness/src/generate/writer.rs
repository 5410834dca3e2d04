//! What the generators share: choices drawn from bytes, the text so far, and instruction sequences whose results
//! are the same on every host.

use arbitrary::Unstructured;

pub const INTEGER_TESTS: [&str; 6] = ["ilt", "ieq", "ine", "igt", "ige", "ile"];
pub const FLOAT_TESTS: [&str; 6] = ["flt", "feq", "fne", "fgt", "fge", "fle"];

const EDGES: [i32; 12] = [-1, -2, 31, 32, 255, 256, 0xFFFF, 0x1_0000, 1 << 30, i32::MAX, i32::MIN, i32::MIN + 1];
const FLOATS: [&str; 12] = ["1.0", "0.0", "-0.0", "-1.0", "2.0", "0.5", "0.1", "3.0", "-2.5", "0.25", "10.0", "360.0"];

pub struct Writer<'a> {
    bytes: Unstructured<'a>,
    text: String,
    labels: u32,
    /// How many more statements the current function may have.
    pub statements: u32,
}

impl<'a> Writer<'a> {
    pub fn new(bytes: Unstructured<'a>, statements: u32) -> Writer<'a> {
        Writer { bytes, text: String::new(), labels: 0, statements }
    }

    /// A number below `limit`: 0 once the bytes run out, so the first alternative must be the simplest.
    pub fn below(&mut self, limit: u32) -> u32 {
        self.bytes.int_in_range(0..=limit - 1).unwrap_or(0)
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        self.below(odds) == odds - 1
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u32) as usize]
    }

    pub fn pick_any<T: Copy>(&mut self, options: impl Iterator<Item = T>) -> Option<T> {
        let options: Vec<T> = options.collect();
        (!options.is_empty()).then(|| self.pick(&options))
    }

    /// Uses up one statement, if any is left.
    pub fn spend(&mut self) -> bool {
        let available = self.statements > 0 && !self.bytes.is_empty();
        self.statements -= u32::from(available);
        available
    }

    /// An integer literal, mostly small or at an edge.
    pub fn integer(&mut self) -> String {
        let value = match self.below(8) {
            0..=2 => self.below(3) as i32,
            3 | 4 => self.below(24) as i32 - 8,
            5 => 1 << self.below(12),
            6 => self.pick(&EDGES),
            _ => self.bytes.arbitrary().unwrap_or(0),
        };
        literal(value)
    }

    pub fn float(&mut self) -> &'static str {
        self.pick(&FLOATS)
    }

    /// A number that no other label has.
    pub fn serial(&mut self) -> u32 {
        self.labels += 1;
        self.labels
    }

    pub fn line(&mut self, line: &str) {
        self.text.extend(["  ", line, "\n"]);
    }

    /// Appends instructions separated by ` / `.
    pub fn lines(&mut self, lines: &str) {
        lines.split(" / ").for_each(|line| self.line(line));
    }

    pub fn label(&mut self, name: &str) {
        self.text.extend([name, ":\n"]);
    }

    pub fn append(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// Takes the text so far.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.text)
    }

    /// Reads an unpredictable value, often narrowed so that equalities and zeros occur.
    pub fn input(&mut self, r: u32) {
        let port = self.pick(&["RNG_CurrentValue", "RNG_CurrentValue", "RNG_CurrentValue", "TIM_FrameCounter"]);
        emit!(self, "in R{r}, {port}");
        match self.below(6) {
            0 => {}
            1 => emit!(self, "and R{r}, 3"),
            2 => emit!(self, "imul R{r}, 0x9E3779B1"),
            3 => emit!(self, "shl R{r}, 30"),
            _ => self.lines(&format!("imod R{r}, 19 / isub R{r}, 6")),
        }
    }

    /// Writes a register to a port, mostly one that keeps all 32 bits.
    pub fn output(&mut self, r: u32) {
        let others = ["GPU_MultiplyColor", "GPU_DrawingPointX", "GPU_SelectedRegion"];
        let port = if self.one_in(6) { self.pick(&others) } else { "GPU_ClearColor" };
        emit!(self, "out {port}, R{r}");
    }

    /// Brings any integer into `0..limit`.
    pub fn confine(&mut self, r: u32, limit: u32) {
        let last = limit - 1;
        match self.below(3) {
            0 | 1 if limit.is_power_of_two() => emit!(self, "and R{r}, {last}"),
            0 => self.lines(&format!("imod R{r}, {limit} / iabs R{r}")),
            1 => self.lines(&format!("and R{r}, 0xFFFF / imod R{r}, {limit}")),
            _ => self.lines(&format!("imax R{r}, 0 / imin R{r}, {last}")),
        }
    }

    /// An integer operation with a constant.
    pub fn with_constant(&mut self, r: u32) {
        let (op, constant) = match self.below(8) {
            0..=4 => {
                let ops = ["iadd", "iadd", "isub", "imul", "imul", "and", "or", "xor", "imin", "imax"];
                (self.pick(&ops), self.integer())
            }
            5 => ("shl", literal(self.pick(&[1, -1, 0, 2, -2, 4, 8, -8, 16, -16, 31, -31]))),
            _ => (self.pick(&["idiv", "imod"]), literal(self.pick(&[2, 1, 3, 4, 8, 10, 256, -2, -7, i32::MIN]))),
        };
        emit!(self, "{op} R{r}, {constant}");
    }

    /// An integer operation on two registers. It may change `s`, and rarely divides by zero.
    pub fn with_register(&mut self, r: u32, s: u32) {
        let op = match self.below(12) {
            0..=9 => self.pick(&["iadd", "iadd", "isub", "isub", "imul", "and", "or", "xor", "imin", "imax"]),
            10 => {
                emit!(self, "imod R{s}, 32");
                "shl"
            }
            _ => {
                match self.below(8) {
                    0..=4 => self.lines(&format!("and R{s}, 15 / iadd R{s}, 1")),
                    5 | 6 => emit!(self, "imin R{s}, -2"),
                    _ => emit!(self, "and R{s}, 7"),
                }
                self.pick(&["idiv", "imod"])
            }
        };
        emit!(self, "{op} R{r}, R{s}");
    }

    pub fn integer_unary(&mut self, r: u32) {
        let op = self.pick(&["isgn", "not", "bnot", "cib", "iabs"]);
        emit!(self, "{op} R{r}");
    }

    /// Turns any integer into a float within 1000 of zero.
    pub fn make_float(&mut self, r: u32) {
        self.lines(&format!("imod R{r}, 1000 / cif R{r}"));
    }

    /// Brings a finite float within 1000 of zero. From there, three levels of operations cannot overflow.
    pub fn tame(&mut self, r: u32) {
        self.lines(&format!("fmin R{r}, 1000.0 / fmax R{r}, -1000.0"));
    }

    /// An operation on two finite floats. It may change `s`, and rarely faults.
    pub fn float_binary(&mut self, r: u32, s: u32) {
        let op = self.pick(&["fadd", "fsub", "fmul", "fadd", "fmul", "fmin", "fmax", "fdiv", "fmod"]);
        if matches!(op, "fdiv" | "fmod") {
            if self.one_in(6) {
                emit!(self, "round R{s}");
            } else {
                self.lines(&format!("fabs R{s} / fadd R{s}, 1.0"));
            }
        }
        emit!(self, "{op} R{r}, R{s}");
    }

    /// An operation on one finite float, which rarely faults.
    pub fn float_unary(&mut self, r: u32) {
        match self.below(16) {
            0..=7 => {
                let (op, constant) = (self.pick(&["fadd", "fmul", "fsub", "fmax", "fmin"]), self.float());
                emit!(self, "{op} R{r}, {constant}");
            }
            8 | 9 => {
                let divisor = self.pick(&["2.0", "1.0", "-1.0", "3.0", "0.5", "10.0"]);
                emit!(self, "fdiv R{r}, {divisor}");
            }
            10..=14 => {
                let op = self.pick(&["fsgn", "fabs", "flr", "ceil", "round"]);
                emit!(self, "{op} R{r}");
            }
            _ => {
                let op = self.pick(&["sin", "sin", "log", "acos"]);
                self.lines(&format!("{op} R{r} / fmul R{r}, 3.0 / round R{r}"));
            }
        }
    }
}

/// An integer as the assembler accepts it.
pub fn literal(value: i32) -> String {
    if value.unsigned_abs() > 0xFFFF { format!("0x{value:08X}") } else { value.to_string() }
}

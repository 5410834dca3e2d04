//! Sizes past which input is refused. The largest known game has 302,000 lines in 6 MB.

/// Bytes of assembly text, counting a file each time that it is included.
pub const SOURCE_BYTES: usize = 256 << 20;
/// Lines of assembly text, counted in the same way.
pub const LINES: usize = 10_000_000;
/// Levels of `%include`, as in the official assembler.
pub const INCLUDE_DEPTH: usize = 20;
/// `%include` directives that take effect.
pub const INCLUDES: usize = 20_000;
/// Levels of `%define` names that stand for other names, as in the official assembler.
pub const MACRO_DEPTH: usize = 10;
/// Tokens that `%define` names expand to, in the whole program.
pub const MACRO_TOKENS: usize = 20_000_000;
/// Words of code and data: the size of a cartridge's program ROM.
pub const PROGRAM_WORDS: usize = 128 << 20;
/// Names of symbolic registers.
pub const SYMBOLIC_REGISTERS: usize = 2_000;

//! The JIT against the interpreter.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = v32_emu::differential::compare_engines(bytes));

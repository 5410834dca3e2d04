//! Printed programs assemble to the same words.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| v32_harness::fuzz::formats::assembler(bytes));

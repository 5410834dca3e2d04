//! Random sets of passes, with exclusions and limits.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| v32_fuzz::optimize(v32_harness::fuzz::Target::Mix, bytes));

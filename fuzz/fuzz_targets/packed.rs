//! Each level, on a program without its labels.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| v32_fuzz::optimize(v32_harness::fuzz::Target::Packed, bytes));

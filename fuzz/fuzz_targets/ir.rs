//! Printed IR parses back.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| v32_harness::fuzz::formats::intermediate(bytes));

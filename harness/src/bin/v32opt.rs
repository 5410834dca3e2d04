//! The optimizer alone, with the command line of the existing `v32opt`.

fn main() -> std::process::ExitCode {
    v32_harness::standalone::main()
}

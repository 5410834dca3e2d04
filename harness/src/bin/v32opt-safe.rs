//! Makes a Vircon32 game faster, and checks on an emulator that it still does the same.

fn main() -> std::process::ExitCode {
    v32_harness::cli::main()
}

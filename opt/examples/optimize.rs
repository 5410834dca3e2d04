//! Parses a program, optimizes it, and prints the result: `cargo run -p v32-opt --example optimize`.

use v32_opt::{Level, Options, asm, optimize};

const SOURCE: &str = "
  in R0, TIM_FrameCounter
  push R0
  call _triple
  out GPU_ClearColor, R0
  hlt

_triple:
  push BP
  mov BP, SP
  mov R0, [BP+2]
  mov R1, 3
  imul R0, R1
  mov SP, BP
  pop BP
  ret
";

fn optimized() -> Result<asm::Program, asm::Error> {
    let program = asm::parse(SOURCE)?;
    Ok(optimize(&program, &Options::at(Level::O3)).program)
}

fn main() -> Result<(), asm::Error> {
    let program = optimized()?;
    println!("{}; {} words", program.print(), asm::assemble(&program).len());
    Ok(())
}

#[test]
fn only_the_multiplication_is_left() {
    let instrs = optimized().unwrap().statements.into_iter().filter_map(|statement| statement.instr());
    let mnemonics: Vec<_> = instrs.map(|instr| instr.opcode().mnemonic()).collect();
    assert_eq!(mnemonics, ["in", "imul", "out", "hlt"]);
}

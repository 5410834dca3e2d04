//! Stands in for the JIT on hosts that have no back end.

use super::counts::Counts;
use super::memory::Memory;
use super::{Ports, Run};
use crate::cpu::Cpu;

pub struct Context;

pub enum Jit {}

impl Jit {
    pub fn new(_program_words: usize, _counting: bool) -> Option<Jit> {
        None
    }

    pub fn code(&self) -> Vec<u8> {
        match *self {}
    }

    pub fn drain_counters(&mut self, _: &mut Counts) {
        match *self {}
    }

    pub fn run(&mut self, _: &mut Cpu, _: &mut Memory, _: Option<&mut Counts>, _: &mut impl Ports, _: u64) -> Run {
        match *self {}
    }
}

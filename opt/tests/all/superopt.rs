//! The superoptimizer: what it finds, what it must not find, and its results on the real CPU.

use rand::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;
use v32_emu::cpu::{Bus, Cpu, Stop};
use v32_emu::isa::{ADDRESS_MASK, CARD_BASE, CARTRIDGE_BASE, HardwareError, Port, RAM_WORDS, Reg, RegSet};
use v32_opt::prove::{Conflicts, Terms, Verdict, sample_word};
use v32_opt::superopt::{
    Budget, Chains, Enumeration, Rewrite, Sequence, Space, generalise, parse_register, search, stoke,
};

fn registers(names: &str) -> RegSet {
    names.split(',').filter(|name| !name.is_empty()).map(|name| parse_register(name).unwrap()).collect()
}

fn rewrite(target: &str, replacement: &str, dead: &str) -> Rewrite {
    Rewrite { target: target.parse().unwrap(), replacement: replacement.parse().unwrap(), dead: registers(dead) }
}

fn best(target: &str, dead: &str) -> Option<Rewrite> {
    let found = search(&target.parse().unwrap(), registers(dead), Budget::default()).best;
    found.inspect(assert_same_on_the_cpu)
}

/// RAM and a memory card in which every word starts as a function of its address.
#[derive(Default)]
struct Memory {
    code: Vec<u32>,
    written: FxHashMap<u32, u32>,
    card_writes: Vec<(u32, u32)>,
}

impl Bus for Memory {
    fn fetch(&mut self, address: u32) -> Option<u32> {
        self.code.get((address - CARTRIDGE_BASE) as usize).copied()
    }

    fn read(&mut self, address: u32) -> Option<u32> {
        let address = address & ADDRESS_MASK;
        let exists = address < RAM_WORDS || (CARD_BASE..CARD_BASE + 0x40000).contains(&address);
        exists.then(|| self.written.get(&address).copied().unwrap_or(address.wrapping_mul(77) % 1000))
    }

    fn write(&mut self, address: u32, value: u32) -> Result<(), Stop> {
        self.read(address).ok_or(HardwareError::MemoryWrite)?;
        self.written.insert(address & ADDRESS_MASK, value);
        self.card_writes.extend(Some((address & ADDRESS_MASK, value)).filter(|write| write.0 >= CARD_BASE));
        Ok(())
    }

    fn input(&mut self, _: Port) -> Option<u32> {
        unreachable!("sequences use no ports")
    }

    fn output(&mut self, _: Port, _: u32) -> bool {
        unreachable!("sequences use no ports")
    }
}

fn execute(code: &Sequence, regs: [u32; Reg::COUNT]) -> (Result<Cpu, Stop>, Memory) {
    let words = code.instrs().iter().flat_map(|instr| instr.encode(|_| unreachable!("sequences name no labels")));
    let mut memory = Memory { code: words.collect(), ..Memory::default() };
    let mut cpu = Cpu { regs, ip: CARTRIDGE_BASE, ..Cpu::default() };
    (code.instrs().iter().try_for_each(|_| cpu.step(&mut memory)).map(|()| cpu), memory)
}

fn assert_same_on_the_cpu(rewrite: &Rewrite) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    for _ in 0..100 {
        let mut regs = [(); Reg::COUNT].map(|()| sample_word(&mut rng));
        regs[Reg::SP.index()] = 0x3F_0000;
        let ((a, mut ours), (b, mut theirs)) = (execute(&rewrite.target, regs), execute(&rewrite.replacement, regs));
        let live = |cpu: Cpu| (RegSet::ALL - rewrite.dead).iter().map(|reg| cpu[reg]).collect::<Vec<_>>();
        let succeeded = a.is_ok();
        assert_eq!((a.map(live), &ours.card_writes), (b.map(live), &theirs.card_writes), "{rewrite} on {regs:X?}");
        let written: Vec<u32> = ours.written.keys().chain(theirs.written.keys()).copied().collect();
        for address in written.into_iter().filter(|address| succeeded && !(0x3E_FF00..0x3F_0000).contains(address)) {
            assert_eq!(ours.read(address), theirs.read(address), "{rewrite} on {regs:X?}");
        }
    }
}

#[test]
fn classic_cases_reach_their_known_length() {
    for line in include_str!("../vectors/classics.txt").lines().skip(1) {
        let [name, dead, target, cycles] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else { panic!() };
        // The benchmark has the longer ones.
        if let cycles @ ..=3 = cycles.parse().unwrap() {
            assert_eq!(best(target, dead).map(|found| found.replacement.cost().cycles), Some(cycles), "{name}");
        }
    }
}

#[test]
fn searches_respect_live_registers_memory_and_faults() {
    for (target, dead, expected) in [
        ("MOV R1,R0 : IMUL R1,2 : IADD R1,R0", "", Some("mov R1, R0 : imul R1, 3")),
        ("mov R1,R0 : iadd R1,5 : mov R0,R1", "R1", Some("iadd R0, 5")),
        ("mov R1,R0 : iadd R1,5 : mov R0,R1", "", Some("iadd R0, 5 : mov R1, R0")),
        ("imul R0,2", "", Some("iadd R0, R0")),
        ("push R0 : pop R0", "", Some("")),
        ("push R0 : pop R1", "", Some("mov R1, R0")),
        ("mov [BP-1],R0 : mov R0,[BP-1]", "", Some("mov [BP-1], R0")),
        ("iadd R1,3 : mov R0,[R1]", "R1", Some("mov R0, [R1+3]")),
        ("mov [5],R0 : mov [5],R1", "", Some("mov [5], R1")),
        // Both stores could go to the memory card; R1 and R2 could be equal; the load or the division could fault.
        ("mov [R2],R0 : mov [R2],R1", "", None),
        ("mov [R1],R0 : mov [R2],R1 : mov R0,[R1]", "", None),
        ("mov R0,[R1]", "R0", None),
        ("idiv R0,R1", "R0", None),
        ("fmul R0,1.0", "", None),
        ("shl R0,32", "", None),
    ] {
        assert_eq!(best(target, dead).map(|found| found.replacement.to_string()).as_deref(), expected, "{target}");
    }
}

#[test]
fn a_failed_proof_gives_an_input_that_the_cpu_confirms() {
    let wrong = rewrite("mov [R1],R0 : mov [R2],R3 : mov R4,[R1]", "mov [R1],R0 : mov [R2],R3 : mov R4,R0", "");
    let Verdict::Refuted(values) = wrong.claim(&Terms::normalising()).decide(Conflicts::AMPLE) else { panic!() };
    assert_eq!((values.variable("R1") ^ values.variable("R2")) & ADDRESS_MASK, 0);

    let wrong = rewrite("imul R0,7 : ieq R0,1234567", "mov R0,0", "");
    let Verdict::Refuted(values) = wrong.claim(&Terms::normalising()).decide(Conflicts::AMPLE) else { panic!() };
    assert_eq!(execute(&wrong.target, [values.variable("R0"); Reg::COUNT]).0.unwrap()[Reg::R0], 1);
}

#[test]
fn a_small_budget_is_reported() {
    let found =
        search(&"and R0,R2 : not R2 : and R1,R2 : or R0,R1".parse().unwrap(), registers("R1,R2"), Budget(200_000));
    assert_eq!((found.best, found.out_of_reach), (None, Some(3)));
}

#[test]
fn stoke_shortens_a_long_sequence_repeatably() {
    let target = "mov R2,R0 : push R2 : mov R2,R1 : imul R2,3 : pop R3 : iadd R2,R3 : mov R3,R2 : ilt R3,R1 : \
                  bnot R3 : cib R3 : mov R0,R3";
    let run = || stoke(&target.parse().unwrap(), registers("R2,R3"), Chains { count: 2, iterations: 60_000, seed: 1 });
    let found = run().best.unwrap();
    assert!(found.cycles_saved() >= 4, "{found}");
    assert_same_on_the_cpu(&found);
    assert_eq!(run().best, Some(found));
}

#[test]
fn enumerated_rules_hold_on_the_cpu() {
    let enumeration = Enumeration::new(Space { max_target: 2, registers: 1, dead: RegSet::EMPTY });
    // The first units are the single instructions, then the pairs that start with an operation of one operand.
    let found = enumeration.run(0..10).rewrites;
    found.iter().for_each(assert_same_on_the_cpu);
    for expected in [rewrite("not R0 : iadd R0,1", "isgn R0", ""), rewrite("imul R0,1", "", "")] {
        assert!(found.contains(&expected), "{expected}");
    }
    let pruned: Sequence = "iadd R0,0 : not R0".parse().unwrap();
    assert!(found.iter().all(|rewrite| rewrite.target != pruned && rewrite.replacement.cost() < rewrite.target.cost()));
}

#[test]
fn only_constants_that_may_vary_are_generalised() {
    let found = rewrite("iadd R0,7 : not R0 : iadd R0,1", "iadd R0,7 : isgn R0", "");
    assert_eq!(generalise(&found).as_deref(), Some("~(x + c) + 1 => -(x + c)"));
    assert_eq!(generalise(&rewrite("mov R1,R0 : not R1 : mov R0,R1", "not R0", "R1")), None);
    assert_eq!(generalise(&rewrite("not R0 : iadd R0,2", "isgn R0", "")), None);
}

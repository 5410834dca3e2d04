//! Steps of the processor and scripts for the devices, with results measured on the official emulator.
//! `tests/vectors/README.md` describes the files.

use serde::Deserialize;
use serde_json::Value;
use v32_emu::cpu::{Cpu, Stop};
use v32_emu::devices::{Button, Clock, Devices};
use v32_emu::isa::{CARTRIDGE_BASE, Port};
use v32_emu::media::{Assets, Cartridge};
use v32_emu::{Engine, Machine, Ports, Site};

use crate::programs::ENGINES;

const STEPS: &str = include_str!("../vectors/cpu.jsonl");
const BIOS_SAMPLES: u32 = 105_728;

type List = Vec<(u32, u32)>;

#[derive(Deserialize)]
struct Step {
    name: String,
    code: Vec<u32>,
    #[serde(default)]
    regs: List,
    #[serde(default)]
    ram: List,
    card: Option<List>,
    ip: Option<u32>,
    #[serde(default)]
    prev_instr: u32,
    #[serde(default)]
    prev_imm: u32,
    after: After,
    #[serde(default)]
    why: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct After {
    regs: List,
    ram: List,
    card: List,
    ip: u32,
    halted: bool,
    waiting: bool,
    error: Option<u32>,
    port: Option<(u16, u32)>,
}

/// Devices whose cycle counter stands still.
struct Untimed(Devices);

impl Ports for Untimed {
    fn read(&mut self, port: Port, _: Site) -> Option<u32> {
        self.0.read(port)
    }

    fn write(&mut self, port: Port, value: u32, _: Site) -> bool {
        self.0.write(port, value);
        true
    }

    fn write_card(&mut self, _: u32, _: u32, _: Site) -> bool {
        true
    }
}

fn lines<T: for<'a> Deserialize<'a>>(text: &str) -> impl Iterator<Item = T> {
    text.lines().map(|line| serde_json::from_str(line).unwrap())
}

/// Puts the machine in the state before a step, with `code` as its program, and returns the devices.
fn prepare(machine: &mut Machine, step: &Step, code: &[u32]) -> Untimed {
    let cartridge = Cartridge::new(code, Assets::default());
    machine.reset(&cartridge.program, None);
    machine.power_on([0; 5055].into(), step.card.as_ref().map(|_| &[][..]));
    let ip = step.ip.unwrap_or(CARTRIDGE_BASE);
    machine.cpu = Cpu { regs: [0; 16], ip, ir: step.prev_instr, imm: step.prev_imm };
    step.regs.iter().for_each(|&(reg, word)| machine.cpu.regs[reg as usize] = word);
    for &(address, word) in step.ram.iter().chain(step.card.iter().flatten()) {
        assert!(machine.write(address, word), "{}", step.name);
    }
    Untimed(Devices::power_on(&cartridge, Clock::default(), step.card.is_some(), BIOS_SAMPLES))
}

fn check_steps(engine: Engine) {
    let mut machine = Machine::new(&[0].into(), None, engine);
    for step in lines::<Step>(STEPS) {
        let (name, after) = (&step.name, &step.after);
        let mut ports = prepare(&mut machine, &step, &step.code);
        let before = machine.snapshot();
        let mut expected = machine.cpu.regs;
        after.regs.iter().for_each(|&(reg, word)| expected[reg as usize] = word);

        let run = machine.run(&mut ports, 1);

        let error = if let Some(Stop::Fault(error)) = run.stop { Some(error.code()) } else { None };
        let flags = (run.stop == Some(Stop::Halt), run.stop == Some(Stop::Wait));
        assert_eq!((run.cycles, machine.cpu.ip), (1, after.ip), "{name}");
        assert_eq!((error, flags), (after.error, (after.halted, after.waiting)), "{name}");
        for (found, expected) in machine.cpu.regs.into_iter().zip(expected) {
            let both_nan = f32::from_bits(found).is_nan() && f32::from_bits(expected).is_nan();
            let allowed = step.why == "nan" && both_nan || step.why == "libm" && found.abs_diff(expected) == 1;
            assert!(found == expected || allowed, "{name}: {found:#x} instead of {expected:#x}");
        }
        if let Some((port, word)) = after.port {
            assert_eq!(ports.0.read(Port(port).canonical()), Some(word), "{name}");
        }

        let (found, cpu) = (machine.snapshot(), machine.cpu);
        machine.restore(&before);
        machine.cpu = cpu;
        after.ram.iter().chain(&after.card).for_each(|&(address, word)| assert!(machine.write(address, word)));
        assert!(machine.snapshot() == found, "{name}: memory differs");
    }
}

#[test]
fn both_engines_pass_the_processor_vectors() {
    ENGINES.into_iter().for_each(check_steps);
}

/// The JIT leaves the last cycle of a run and the last instruction of a program to the interpreter. So here each
/// vector has fuel to spare and code after it.
#[test]
fn generated_code_runs_the_processor_vectors_as_the_interpreter_does() {
    let mut machines = ENGINES.map(|engine| Machine::new(&[0].into(), None, engine));
    for step in lines::<Step>(STEPS) {
        let [expected, found] = machines.each_mut().map(|machine| {
            let mut ports = prepare(machine, &step, &[&step.code[..], &[0, 0]].concat());
            (machine.run(&mut ports, 8), machine.cpu, machine.snapshot(), ports.0)
        });
        assert!(found == expected, "{}: {:X?} instead of {:X?}", step.name, found.1, expected.1);
    }
}

#[derive(Deserialize)]
struct Script {
    name: String,
    start: String,
    program_words: usize,
    textures: u32,
    sounds: Vec<u32>,
    card: bool,
    date: u32,
    time: u32,
    steps: Vec<Vec<Value>>,
}

#[test]
fn the_devices_pass_their_scripts() {
    for script in lines::<Script>(include_str!("../vectors/devices.jsonl")) {
        let assets = Assets { texture_count: script.textures, sound_lengths: script.sounds.into() };
        let cartridge = Cartridge::new(vec![0; script.program_words], assets);
        let (clock, card) = (Clock { date: script.date, time: script.time }, script.card.then_some(&[][..]));
        let mut machine = Machine::new(&cartridge.program, card, Engine::Interpreter);
        let mut devices = Devices::handed_over(&cartridge, clock, script.card);
        if script.start == "power_on" {
            machine.power_on([0; 5055].into(), card);
            devices = Devices::power_on(&cartridge, clock, script.card, BIOS_SAMPLES);
        }
        for (index, step) in script.steps.iter().enumerate() {
            let name = format!("{} step {index}: {step:?}", script.name);
            let optional = |index: usize| step[index].as_u64().map(|number| number as u32);
            let number = |index| optional(index).unwrap();
            let (port, pad) = (Port(number(1) as u16).canonical(), number(1) as usize);
            match step[0].as_str().unwrap() {
                "r" => {
                    assert_eq!(devices.read(port), optional(2), "{name}");
                    assert_eq!(port.is_readable(), optional(2).is_some(), "{name}");
                }
                "w" => {
                    devices.write(port, number(2));
                    assert_eq!(step[3], port.is_writable(), "{name}");
                }
                "mr" => assert_eq!(machine.read(number(1)), optional(2), "{name}"),
                "mw" => assert_eq!(step[3], machine.write(number(1), number(2)), "{name}"),
                "frame" => (0..number(1)).for_each(|_| devices.begin_frame()),
                "cycles" => devices.cycle_counter += number(1),
                "connect" => devices.gamepads.connect(pad),
                "disconnect" => devices.gamepads.disconnect(pad),
                "press" => devices.gamepads.set_button(pad, Button::ALL[number(2) as usize], true),
                "release" => devices.gamepads.set_button(pad, Button::ALL[number(2) as usize], false),
                other => panic!("unknown step {other}"),
            }
        }
    }
}

//! The devices on the control bus, as far as a program can observe them. Cloning them is cheap.

mod gamepads;
mod gpu;
mod spu;
mod timer;
mod values;

pub use gamepads::{Button, Gamepads};
pub use gpu::{Blending, Draw, Gpu, Region, SCREEN_HEIGHT, SCREEN_WIDTH};
pub use timer::Clock;
pub use values::same_write;

use crate::handover;
use crate::isa::Port;
use crate::media::Cartridge;
use spu::Spu;
use timer::Timer;

const RNG_MODULUS: u64 = 0x7FFF_FFFF;
const RNG_MULTIPLIER: u64 = 48_271;

#[derive(Clone, Debug, PartialEq)]
pub struct Devices {
    pub gpu: Gpu,
    pub gamepads: Gamepads,
    /// The cycles that have run in this frame.
    pub cycle_counter: u32,
    timer: Timer,
    rng: u32,
    spu: Spu,
    program_words: u32,
    has_card: bool,
}

impl Devices {
    /// The devices before the first frame, with a BIOS whose sound has `bios_samples`.
    pub fn power_on(cartridge: &Cartridge, clock: Clock, has_card: bool, bios_samples: u32) -> Devices {
        Devices {
            gpu: Gpu::new(cartridge.assets.texture_count),
            gamepads: Gamepads::default(),
            cycle_counter: 0,
            timer: Timer { clock, frame_counter: 0 },
            rng: 1,
            spu: Spu::new(bios_samples, &cartridge.assets.sound_lengths),
            program_words: cartridge.program.len() as u32,
            has_card,
        }
    }

    /// The devices as the standard BIOS hands them over, for a console switched on at `clock`.
    pub fn handed_over(cartridge: &Cartridge, clock: Clock, has_card: bool) -> Devices {
        let mut devices = Devices::power_on(cartridge, clock, has_card, handover::BIOS_SOUND_SAMPLES);
        for _ in 0..handover::FRAME {
            devices.timer.begin_frame();
        }
        devices.cycle_counter = handover::CYCLE;
        devices.gpu.set_bios_regions(handover::regions());
        devices
    }

    pub fn begin_frame(&mut self) {
        self.cycle_counter = 0;
        self.timer.begin_frame();
        self.gpu.begin_frame();
        self.spu.begin_frame();
        self.gamepads.begin_frame();
    }

    /// The value of a canonical port, or `None` if it cannot be read.
    pub fn read(&mut self, port: Port) -> Option<u32> {
        Some(match port {
            Port::TIM_CURRENT_DATE => self.timer.clock.date,
            Port::TIM_CURRENT_TIME => self.timer.clock.time,
            Port::TIM_FRAME_COUNTER => self.timer.frame_counter,
            Port::TIM_CYCLE_COUNTER => self.cycle_counter,
            Port::RNG_CURRENT_VALUE => {
                let next = u64::from(self.rng) * RNG_MULTIPLIER % RNG_MODULUS;
                std::mem::replace(&mut self.rng, next as u32)
            }
            Port(0x200..0x300) => self.gpu.read(port)?,
            Port(0x300..0x400) => self.spu.read(port)?,
            Port(0x400..0x500) => self.gamepads.read(port)?,
            Port::CAR_CONNECTED => 1,
            Port::CAR_PROGRAM_ROM_SIZE => self.program_words,
            Port::CAR_NUMBER_OF_TEXTURES => self.gpu.texture_count(),
            Port::CAR_NUMBER_OF_SOUNDS => self.spu.sound_count(),
            Port::MEM_CONNECTED => u32::from(self.has_card),
            _ => return None,
        })
    }

    /// Writes a canonical port, and tells whether the GPU drew something.
    #[inline(always)]
    pub fn write(&mut self, port: Port, value: u32) -> bool {
        let Some(value) = values::accepted(port, value) else { return false };
        match port {
            Port::GPU_COMMAND => return self.gpu.command(value),
            Port::RNG_CURRENT_VALUE => self.rng = value,
            Port::INP_SELECTED_GAMEPAD => self.gamepads.select(value),
            Port(0x200..0x300) => self.gpu.write(port, value),
            _ => self.spu.write(port, value),
        }
        false
    }
}

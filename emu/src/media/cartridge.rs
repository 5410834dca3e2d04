//! A cartridge, as far as a program can observe it.

use std::sync::Arc;

/// What the ports tell about a cartridge's textures and sounds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assets {
    pub texture_count: u32,
    /// The length of each sound in samples.
    pub sound_lengths: Arc<[u32]>,
}

impl Assets {
    pub const MAX_TEXTURES: u32 = 256;
    pub const MAX_SOUNDS: u32 = 1024;
    pub const MAX_SAMPLES: u32 = 1 << 28;
    /// The length of a sound that is not known: one second.
    pub const STAND_IN_SAMPLES: u32 = 44_100;

    /// Assets for a program whose own are not known. There are as many as a cartridge can hold, so that whatever
    /// the program selects exists.
    pub fn stand_ins() -> Assets {
        let sound_lengths = [Assets::STAND_IN_SAMPLES; Assets::MAX_SOUNDS as usize].into();
        Assets { texture_count: Assets::MAX_TEXTURES, sound_lengths }
    }
}

/// Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cartridge {
    pub program: Arc<[u32]>,
    pub assets: Assets,
}

impl Cartridge {
    pub fn new(program: impl Into<Arc<[u32]>>, assets: Assets) -> Cartridge {
        Cartridge { program: program.into(), assets }
    }
}

//! What a port makes of a value, as far as that is the same in every state and for every cartridge.

use crate::isa::Port;
use crate::media::Assets;

/// The value that the device goes on with, or `None` if the write is ignored.
#[inline(always)]
pub(super) fn accepted(port: Port, value: u32) -> Option<u32> {
    let within = |low: i32, high: i32| (low..=high).contains(&(value as i32)).then_some(value);
    let clamped = |low: i32, high: i32| Some((value as i32).clamp(low, high) as u32);
    let float = |low: f32, high: f32| {
        Some(f32::from_bits(value)).filter(|number| number.is_finite()).map(|number| number.clamp(low, high).to_bits())
    };
    match port {
        Port::RNG_CURRENT_VALUE => (value != 0).then_some(value & 0x7FFF_FFFF),

        Port::GPU_COMMAND => within(0x10, 0x14),
        Port::GPU_CLEAR_COLOR | Port::GPU_MULTIPLY_COLOR => Some(value),
        Port::GPU_ACTIVE_BLENDING => within(0x20, 0x22),
        Port::GPU_SELECTED_TEXTURE => within(-1, Assets::MAX_TEXTURES as i32 - 1),
        Port::GPU_SELECTED_REGION => within(0, 4095),
        Port::GPU_DRAWING_POINT_X => clamped(-1000, 1640),
        Port::GPU_DRAWING_POINT_Y => clamped(-1000, 1360),
        Port::GPU_DRAWING_SCALE_X | Port::GPU_DRAWING_SCALE_Y | Port::GPU_DRAWING_ANGLE => float(-1024.0, 1024.0),
        Port::GPU_REGION_MIN_X | Port::GPU_REGION_MIN_Y => clamped(0, 1023),
        Port::GPU_REGION_MAX_X | Port::GPU_REGION_MAX_Y => clamped(0, 1023),
        Port::GPU_REGION_HOTSPOT_X | Port::GPU_REGION_HOTSPOT_Y => clamped(-1024, 2047),

        Port::SPU_COMMAND => within(0x30, 0x35),
        Port::SPU_GLOBAL_VOLUME => float(0.0, 2.0),
        Port::SPU_SELECTED_SOUND | Port::SPU_CHANNEL_ASSIGNED_SOUND => within(-1, Assets::MAX_SOUNDS as i32 - 1),
        Port::SPU_SELECTED_CHANNEL => within(0, 15),
        Port::SPU_SOUND_PLAY_WITH_LOOP | Port::SPU_CHANNEL_LOOP_ENABLED => Some(u32::from(value != 0)),
        Port::SPU_SOUND_LOOP_START | Port::SPU_SOUND_LOOP_END | Port::SPU_CHANNEL_POSITION => {
            clamped(0, Assets::MAX_SAMPLES as i32 - 1)
        }
        Port::SPU_CHANNEL_VOLUME => float(0.0, 8.0),
        Port::SPU_CHANNEL_SPEED => float(0.0, 128.0),

        Port::INP_SELECTED_GAMEPAD => within(0, 3),
        _ => None,
    }
}

/// Whether writing `a` and writing `b` leave the device in the same state, whatever state it was in and whatever
/// the cartridge holds: both are ignored, or both are clamped to one value.
pub fn same_write(port: Port, a: u32, b: u32) -> bool {
    accepted(port.canonical(), a) == accepted(port.canonical(), b)
}

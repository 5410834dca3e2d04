//! The SPU's sounds and channels. It makes no sound: it keeps each channel's state and position.

use std::sync::Arc;

use crate::isa::Port;

const SAMPLES_PER_FRAME: u32 = 735;

const PLAY: u32 = 0x30;
const PAUSE: u32 = 0x31;
const STOP: u32 = 0x32;
const PAUSE_ALL: u32 = 0x33;
const RESUME_ALL: u32 = 0x34;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Sound {
    last_sample: u32,
    play_with_loop: bool,
    loop_start: u32,
    loop_end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Stopped = 0x40,
    Paused,
    Playing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Channel {
    state: State,
    /// An index into `Spu::sounds`.
    sound: usize,
    volume: u32,
    speed: f32,
    loop_enabled: bool,
    position: f64,
}

impl Channel {
    fn stop(&mut self) {
        self.state = State::Stopped;
        self.position = 0.0;
    }

    /// The start and end of the loop, if there is one.
    fn loop_points(&self, sound: Sound) -> Option<(f64, f64)> {
        (self.loop_enabled && sound.loop_end > sound.loop_start)
            .then_some((f64::from(sound.loop_start), f64::from(sound.loop_end)))
    }

    /// The definition of a frame's playing.
    fn play_by_samples(&mut self, sound: Sound) {
        let loop_points = self.loop_points(sound);
        for _ in 0..SAMPLES_PER_FRAME {
            let old = self.position;
            self.position += f64::from(self.speed);
            if let Some((start, end)) = loop_points
                && old <= end
                && self.position > end
            {
                self.position = start + (self.position - start) % (end - start);
            }
            if self.position > f64::from(sound.last_sample) {
                return self.stop();
            }
        }
    }

    /// The same in one step, where the frame meets no end and no sum rounds. None does if the position and the
    /// speed are whole multiples of a unit in which the last sum is below 2^53.
    fn play(&mut self, sound: Sound) {
        let speed = f64::from(self.speed);
        let reached = self.position + f64::from(SAMPLES_PER_FRAME) * speed;
        let units_per_sample = ((1u64 << 53) / (reached as u64 + 2).next_power_of_two()) as f64;
        let is_whole = |samples: f64| (samples * units_per_sample) as i64 as f64 == samples * units_per_sample;
        let loops = self.loop_points(sound).is_some_and(|(_, end)| self.position <= end && reached > end);
        if is_whole(self.position) && is_whole(speed) && !loops && reached <= f64::from(sound.last_sample) {
            self.position = reached;
        } else {
            self.play_by_samples(sound);
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Spu {
    global_volume: u32,
    selected_sound: usize,
    selected_channel: usize,
    /// The BIOS's first, so that an index is a sound's number plus one. Snapshots share them.
    sounds: Arc<[Sound]>,
    channels: [Channel; 16],
}

impl Spu {
    pub fn new(bios_samples: u32, sound_lengths: &[u32]) -> Spu {
        let sound = |samples: &u32| {
            let last_sample = samples.saturating_sub(1);
            Sound { last_sample, play_with_loop: false, loop_start: 0, loop_end: last_sample }
        };
        let volume = 0.5f32.to_bits();
        Spu {
            global_volume: 1f32.to_bits(),
            selected_sound: 0,
            selected_channel: 0,
            sounds: std::iter::once(&bios_samples).chain(sound_lengths).map(sound).collect(),
            channels: [Channel {
                state: State::Stopped,
                sound: 0,
                volume,
                speed: 1.0,
                loop_enabled: false,
                position: 0.0,
            }; 16],
        }
    }

    pub fn sound_count(&self) -> u32 {
        self.sounds.len() as u32 - 1
    }

    pub fn begin_frame(&mut self) {
        for channel in self.channels.iter_mut().filter(|channel| channel.state == State::Playing) {
            channel.play(self.sounds[channel.sound]);
        }
    }

    pub fn read(&self, port: Port) -> Option<u32> {
        let (sound, channel) = (&self.sounds[self.selected_sound], &self.channels[self.selected_channel]);
        Some(match port {
            Port::SPU_GLOBAL_VOLUME => self.global_volume,
            Port::SPU_SELECTED_SOUND => (self.selected_sound as u32).wrapping_sub(1),
            Port::SPU_SELECTED_CHANNEL => self.selected_channel as u32,
            Port::SPU_SOUND_LENGTH => sound.last_sample + 1,
            Port::SPU_SOUND_PLAY_WITH_LOOP => u32::from(sound.play_with_loop),
            Port::SPU_SOUND_LOOP_START => sound.loop_start,
            Port::SPU_SOUND_LOOP_END => sound.loop_end,
            Port::SPU_CHANNEL_STATE => channel.state as u32,
            Port::SPU_CHANNEL_ASSIGNED_SOUND => (channel.sound as u32).wrapping_sub(1),
            Port::SPU_CHANNEL_VOLUME => channel.volume,
            Port::SPU_CHANNEL_SPEED => channel.speed.to_bits(),
            Port::SPU_CHANNEL_LOOP_ENABLED => u32::from(channel.loop_enabled),
            Port::SPU_CHANNEL_POSITION => channel.position as u32,
            _ => return None,
        })
    }

    /// Takes a value that the port has accepted.
    pub fn write(&mut self, port: Port, value: u32) {
        let named_sound = Some(value.wrapping_add(1) as usize).filter(|&index| index < self.sounds.len());
        let sound = self.sounds[self.selected_sound];
        let channel = &mut self.channels[self.selected_channel];
        match port {
            Port::SPU_COMMAND => self.command(value),
            Port::SPU_GLOBAL_VOLUME => self.global_volume = value,
            Port::SPU_SELECTED_SOUND => self.selected_sound = named_sound.unwrap_or(self.selected_sound),
            Port::SPU_SELECTED_CHANNEL => self.selected_channel = value as usize,
            Port::SPU_SOUND_PLAY_WITH_LOOP => self.sound_mut().play_with_loop = value != 0,
            Port::SPU_SOUND_LOOP_START => self.sound_mut().loop_start = value.min(sound.loop_end),
            Port::SPU_SOUND_LOOP_END => self.sound_mut().loop_end = value.clamp(sound.loop_start, sound.last_sample),
            Port::SPU_CHANNEL_ASSIGNED_SOUND if channel.state == State::Stopped => {
                channel.sound = named_sound.unwrap_or(channel.sound);
            }
            Port::SPU_CHANNEL_VOLUME => channel.volume = value,
            Port::SPU_CHANNEL_SPEED => channel.speed = f32::from_bits(value),
            Port::SPU_CHANNEL_LOOP_ENABLED => channel.loop_enabled = value != 0,
            Port::SPU_CHANNEL_POSITION => channel.position = value.min(self.sounds[channel.sound].last_sample).into(),
            _ => {}
        }
    }

    fn sound_mut(&mut self) -> &mut Sound {
        &mut Arc::make_mut(&mut self.sounds)[self.selected_sound]
    }

    fn command(&mut self, command: u32) {
        let channel = &mut self.channels[self.selected_channel];
        match command {
            PLAY => {
                if channel.state != State::Paused {
                    channel.position = 0.0;
                    channel.loop_enabled = self.sounds[channel.sound].play_with_loop;
                }
                channel.state = State::Playing;
            }
            PAUSE => channel.state = State::Paused,
            STOP => channel.stop(),
            _ => {
                for channel in self.channels.iter_mut().filter(|channel| channel.state != State::Stopped) {
                    match command {
                        PAUSE_ALL => channel.state = State::Paused,
                        RESUME_ALL => channel.state = State::Playing,
                        _ => channel.stop(),
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_frame_in_one_step_equals_its_samples(
            speeds in prop::collection::vec(prop_oneof![Just(1f32), 0f32..2.0, 0f32..0.001, 0f32..128.0], 40),
            length_bits in 8..=28u32,
            fractions in [0f64..1.0, 0f64..1.0, 0f64..1.0],
            loop_enabled: bool,
        ) {
            let last_sample = (1 << length_bits) - 1;
            let [position, loop_start, loop_end] = fractions.map(|part| (part * f64::from(last_sample)) as u32);
            let sound = Sound { last_sample, play_with_loop: false, loop_start, loop_end };
            let mut fast = Channel { loop_enabled, position: position.into(), ..Spu::new(1, &[]).channels[0] };
            for speed in speeds {
                fast = Channel { speed, state: State::Playing, ..fast };
                let mut slow = fast;
                fast.play(sound);
                slow.play_by_samples(sound);
                prop_assert_eq!(fast, slow);
            }
        }
    }
}

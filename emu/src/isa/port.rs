//! The ports of the control bus, and the names of the values that they take.

use std::fmt;

/// The 14-bit port field of IN and OUT.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Port(pub u16);

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Read,
    Write,
    Both,
}

macro_rules! ports {
    ($($constant:ident = $number:literal $name:literal $access:ident,)*) => {
        impl Port {
            $(pub const $constant: Port = Port($number);)*

            /// Every port that a device answers.
            pub const ALL: &[Port] = &[$(Port::$constant,)*];

            /// The name that assembly gives to exactly this number.
            pub const fn name(self) -> Option<&'static str> {
                match self.0 { $($number => Some($name),)* _ => None }
            }

            const fn access(self) -> Option<Access> {
                match self.canonical().0 { $($number => Some(Access::$access),)* _ => None }
            }
        }
    };
}

ports! {
    TIM_CURRENT_DATE = 0x000 "TIM_CurrentDate" Read,
    TIM_CURRENT_TIME = 0x001 "TIM_CurrentTime" Read,
    TIM_FRAME_COUNTER = 0x002 "TIM_FrameCounter" Read,
    TIM_CYCLE_COUNTER = 0x003 "TIM_CycleCounter" Read,
    RNG_CURRENT_VALUE = 0x100 "RNG_CurrentValue" Both,
    GPU_COMMAND = 0x200 "GPU_Command" Write,
    GPU_REMAINING_PIXELS = 0x201 "GPU_RemainingPixels" Read,
    GPU_CLEAR_COLOR = 0x202 "GPU_ClearColor" Both,
    GPU_MULTIPLY_COLOR = 0x203 "GPU_MultiplyColor" Both,
    GPU_ACTIVE_BLENDING = 0x204 "GPU_ActiveBlending" Both,
    GPU_SELECTED_TEXTURE = 0x205 "GPU_SelectedTexture" Both,
    GPU_SELECTED_REGION = 0x206 "GPU_SelectedRegion" Both,
    GPU_DRAWING_POINT_X = 0x207 "GPU_DrawingPointX" Both,
    GPU_DRAWING_POINT_Y = 0x208 "GPU_DrawingPointY" Both,
    GPU_DRAWING_SCALE_X = 0x209 "GPU_DrawingScaleX" Both,
    GPU_DRAWING_SCALE_Y = 0x20A "GPU_DrawingScaleY" Both,
    GPU_DRAWING_ANGLE = 0x20B "GPU_DrawingAngle" Both,
    GPU_REGION_MIN_X = 0x20C "GPU_RegionMinX" Both,
    GPU_REGION_MIN_Y = 0x20D "GPU_RegionMinY" Both,
    GPU_REGION_MAX_X = 0x20E "GPU_RegionMaxX" Both,
    GPU_REGION_MAX_Y = 0x20F "GPU_RegionMaxY" Both,
    GPU_REGION_HOTSPOT_X = 0x210 "GPU_RegionHotspotX" Both,
    GPU_REGION_HOTSPOT_Y = 0x211 "GPU_RegionHotspotY" Both,
    SPU_COMMAND = 0x300 "SPU_Command" Write,
    SPU_GLOBAL_VOLUME = 0x301 "SPU_GlobalVolume" Both,
    SPU_SELECTED_SOUND = 0x302 "SPU_SelectedSound" Both,
    SPU_SELECTED_CHANNEL = 0x303 "SPU_SelectedChannel" Both,
    SPU_SOUND_LENGTH = 0x304 "SPU_SoundLength" Read,
    SPU_SOUND_PLAY_WITH_LOOP = 0x305 "SPU_SoundPlayWithLoop" Both,
    SPU_SOUND_LOOP_START = 0x306 "SPU_SoundLoopStart" Both,
    SPU_SOUND_LOOP_END = 0x307 "SPU_SoundLoopEnd" Both,
    SPU_CHANNEL_STATE = 0x308 "SPU_ChannelState" Read,
    SPU_CHANNEL_ASSIGNED_SOUND = 0x309 "SPU_ChannelAssignedSound" Both,
    SPU_CHANNEL_VOLUME = 0x30A "SPU_ChannelVolume" Both,
    SPU_CHANNEL_SPEED = 0x30B "SPU_ChannelSpeed" Both,
    SPU_CHANNEL_LOOP_ENABLED = 0x30C "SPU_ChannelLoopEnabled" Both,
    SPU_CHANNEL_POSITION = 0x30D "SPU_ChannelPosition" Both,
    INP_SELECTED_GAMEPAD = 0x400 "INP_SelectedGamepad" Both,
    INP_GAMEPAD_CONNECTED = 0x401 "INP_GamepadConnected" Read,
    INP_GAMEPAD_LEFT = 0x402 "INP_GamepadLeft" Read,
    INP_GAMEPAD_RIGHT = 0x403 "INP_GamepadRight" Read,
    INP_GAMEPAD_UP = 0x404 "INP_GamepadUp" Read,
    INP_GAMEPAD_DOWN = 0x405 "INP_GamepadDown" Read,
    INP_GAMEPAD_BUTTON_START = 0x406 "INP_GamepadButtonStart" Read,
    INP_GAMEPAD_BUTTON_A = 0x407 "INP_GamepadButtonA" Read,
    INP_GAMEPAD_BUTTON_B = 0x408 "INP_GamepadButtonB" Read,
    INP_GAMEPAD_BUTTON_X = 0x409 "INP_GamepadButtonX" Read,
    INP_GAMEPAD_BUTTON_Y = 0x40A "INP_GamepadButtonY" Read,
    INP_GAMEPAD_BUTTON_L = 0x40B "INP_GamepadButtonL" Read,
    INP_GAMEPAD_BUTTON_R = 0x40C "INP_GamepadButtonR" Read,
    CAR_CONNECTED = 0x500 "CAR_Connected" Read,
    CAR_PROGRAM_ROM_SIZE = 0x501 "CAR_ProgramROMSize" Read,
    CAR_NUMBER_OF_TEXTURES = 0x502 "CAR_NumberOfTextures" Read,
    CAR_NUMBER_OF_SOUNDS = 0x503 "CAR_NumberOfSounds" Read,
    MEM_CONNECTED = 0x600 "MEM_Connected" Read,
}

const VALUES: &[(Port, u32, &str)] = &[
    (Port::GPU_COMMAND, 0x10, "GPUCommand_ClearScreen"),
    (Port::GPU_COMMAND, 0x11, "GPUCommand_DrawRegion"),
    (Port::GPU_COMMAND, 0x12, "GPUCommand_DrawRegionZoomed"),
    (Port::GPU_COMMAND, 0x13, "GPUCommand_DrawRegionRotated"),
    (Port::GPU_COMMAND, 0x14, "GPUCommand_DrawRegionRotozoomed"),
    (Port::GPU_ACTIVE_BLENDING, 0x20, "GPUBlendingMode_Alpha"),
    (Port::GPU_ACTIVE_BLENDING, 0x21, "GPUBlendingMode_Add"),
    (Port::GPU_ACTIVE_BLENDING, 0x22, "GPUBlendingMode_Subtract"),
    (Port::SPU_COMMAND, 0x30, "SPUCommand_PlaySelectedChannel"),
    (Port::SPU_COMMAND, 0x31, "SPUCommand_PauseSelectedChannel"),
    (Port::SPU_COMMAND, 0x32, "SPUCommand_StopSelectedChannel"),
    (Port::SPU_COMMAND, 0x33, "SPUCommand_PauseAllChannels"),
    (Port::SPU_COMMAND, 0x34, "SPUCommand_ResumeAllChannels"),
    (Port::SPU_COMMAND, 0x35, "SPUCommand_StopAllChannels"),
    (Port::SPU_CHANNEL_STATE, 0x40, "SPUChannelState_Stopped"),
    (Port::SPU_CHANNEL_STATE, 0x41, "SPUChannelState_Paused"),
    (Port::SPU_CHANNEL_STATE, 0x42, "SPUChannelState_Playing"),
];

impl Port {
    /// The same port without the three high bits, which the bus ignores.
    pub const fn canonical(self) -> Port {
        Port(self.0 & 0x7FF)
    }

    /// The port that `text` names, in any letter case.
    pub fn from_name(text: &str) -> Option<Port> {
        Port::ALL.iter().copied().find(|port| port.name().is_some_and(|name| name.eq_ignore_ascii_case(text)))
    }

    /// Whether IN succeeds. That depends on the port alone.
    pub const fn is_readable(self) -> bool {
        matches!(self.access(), Some(Access::Read | Access::Both))
    }

    /// Whether OUT succeeds. That depends on the port alone: a bad value is clamped or ignored.
    pub const fn is_writable(self) -> bool {
        matches!(self.access(), Some(Access::Write | Access::Both))
    }

    /// The name that `value` has on this port. The official assembler does not know `SPUChannelState_Paused`.
    pub fn value_name(self, value: u32) -> Option<&'static str> {
        VALUES.iter().find(|row| (row.0, row.1) == (self, value)).map(|row| row.2)
    }
}

/// The value that a name such as `GPUCommand_DrawRegion` stands for, in any letter case.
pub fn port_value_from_name(text: &str) -> Option<u32> {
    VALUES.iter().find(|row| row.2.eq_ignore_ascii_case(text)).map(|row| row.1)
}

impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.name() {
            Some(name) => f.write_str(name),
            None => write!(f, "0x{:03X}", self.0),
        }
    }
}

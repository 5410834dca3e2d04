//! The four gamepads. The host changes a live copy of each, which the ports see from the next frame on.

use crate::isa::Port;

/// Counters stop at this many frames, held or released.
const LONGEST: i32 = 3600;

/// A control of a gamepad. Its number is its bit in a mask of held buttons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Button {
    Left,
    Right,
    Up,
    Down,
    Start,
    A,
    B,
    X,
    Y,
    L,
    R,
}

impl Button {
    pub const ALL: [Button; 11] = {
        use Button::*;
        [Left, Right, Up, Down, Start, A, B, X, Y, L, R]
    };

    pub const fn mask(self) -> u16 {
        1 << self as u16
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Pad {
    connected: bool,
    /// For how many frames each button has been held (positive) or released (negative).
    counters: [i32; Button::ALL.len()],
}

impl Default for Pad {
    fn default() -> Pad {
        Pad { connected: false, counters: [-LONGEST; Button::ALL.len()] }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gamepads {
    live: [Pad; Gamepads::COUNT],
    published: [Pad; Gamepads::COUNT],
    /// The masks last given to `hold`.
    held: [u16; Gamepads::COUNT],
    selected: usize,
}

impl Gamepads {
    pub const COUNT: usize = 4;

    pub fn connect(&mut self, pad: usize) {
        self.live[pad].connected = true;
    }

    pub fn disconnect(&mut self, pad: usize) {
        self.live[pad] = Pad::default();
        self.published[pad] = Pad::default();
        self.held[pad] = 0;
    }

    /// Presses or releases one button. Pressing a direction releases its opposite.
    pub fn set_button(&mut self, pad: usize, button: Button, pressed: bool) {
        let (pad, index) = (&mut self.live[pad], button as usize);
        if !pad.connected || (pad.counters[index] > 0) == pressed {
            return;
        }
        pad.counters[index] = if pressed { 1 } else { -1 };
        if pressed && index <= Button::Down as usize && pad.counters[index ^ 1] > 0 {
            pad.counters[index ^ 1] = -1;
        }
    }

    /// Presses and releases the buttons in which `mask` differs from the last one, lowest bit first.
    pub fn hold(&mut self, pad: usize, mask: u16) {
        let changed = std::mem::replace(&mut self.held[pad], mask) ^ mask;
        for button in Button::ALL.into_iter().filter(|button| changed & button.mask() != 0) {
            self.set_button(pad, button, mask & button.mask() != 0);
        }
    }

    pub(crate) fn begin_frame(&mut self) {
        self.published = self.live;
        for counter in self.live.iter_mut().flat_map(|pad| &mut pad.counters) {
            *counter = (*counter + counter.signum()).clamp(-LONGEST, LONGEST);
        }
    }

    pub(super) fn select(&mut self, pad: u32) {
        self.selected = pad as usize;
    }

    pub(super) fn read(&self, port: Port) -> Option<u32> {
        let pad = &self.published[self.selected];
        Some(match port {
            // The official emulator reads the word that lies before the selected pad in its own memory.
            Port::INP_SELECTED_GAMEPAD => {
                let before = self.selected.checked_sub(1).map_or(&self.live[3], |before| &self.published[before]);
                before.counters[Button::R as usize] as u32
            }
            Port::INP_GAMEPAD_CONNECTED => u32::from(pad.connected),
            _ => *pad.counters.get(usize::from(port.0 - Port::INP_GAMEPAD_LEFT.0))? as u32,
        })
    }
}

//! The GPU's registers, regions and pixel budget. It makes no pixels: it says what would be drawn.

use std::sync::Arc;

use crate::isa::Port;

pub const SCREEN_WIDTH: usize = 640;
pub const SCREEN_HEIGHT: usize = 360;
const PIXEL_BUDGET: i32 = 9 * (SCREEN_WIDTH * SCREEN_HEIGHT) as i32;
const CLEAR_COST: i32 = (SCREEN_WIDTH * SCREEN_HEIGHT) as i32 / 2;

const CLEAR: u32 = 0x10;
const ZOOMED: u32 = 0x12;
const ROTATED: u32 = 0x13;
const ROTOZOOMED: u32 = 0x14;

/// A rectangle of a texture, with both corners included. Each pair is x, y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Region {
    pub min: [i16; 2],
    pub max: [i16; 2],
    pub hotspot: [i16; 2],
}

impl Region {
    fn field(&mut self, port: Port) -> &mut i16 {
        let index = usize::from(port.0 - Port::GPU_REGION_MIN_X.0);
        &mut [&mut self.min, &mut self.max, &mut self.hotspot].into_iter().nth(index / 2).expect("a region's port")
            [index % 2]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blending {
    Alpha = 0x20,
    Add,
    Subtract,
}

/// A command that the GPU carried out. Colours are 0xAABBGGRR.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Draw {
    Clear {
        color: u32,
        blending: Blending,
    },
    Region {
        /// `None` is the BIOS's texture.
        texture: Option<u8>,
        region: Region,
        point: [i32; 2],
        scale: [f32; 2],
        angle: f32,
        color: u32,
        blending: Blending,
    },
}

impl Draw {
    pub fn blending(self) -> Blending {
        let (Draw::Clear { blending, .. } | Draw::Region { blending, .. }) = self;
        blending
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Gpu {
    remaining_pixels: i32,
    last_command: u32,
    /// The ports from ClearColor to DrawingAngle.
    registers: [u32; 10],
    /// For each texture, the BIOS's first, its regions up to the last one written. Snapshots share them.
    regions: Vec<Arc<Vec<Region>>>,
}

impl Gpu {
    pub(super) fn new(texture_count: u32) -> Gpu {
        let one = 1f32.to_bits();
        Gpu {
            remaining_pixels: PIXEL_BUDGET,
            last_command: CLEAR,
            registers: [0xFF00_0000, 0xFFFF_FFFF, Blending::Alpha as u32, u32::MAX, 0, 0, 0, one, one, 0],
            regions: std::iter::repeat_n(Arc::default(), texture_count as usize + 1).collect(),
        }
    }

    /// Whether this frame has asked for more pixels than the GPU can draw, and so lost some commands.
    pub fn is_over_budget(&self) -> bool {
        self.remaining_pixels < 0
    }

    /// What the last command draws, given the registers as they are now.
    pub fn last_draw(&self) -> Draw {
        let blending = match self.register(Port::GPU_ACTIVE_BLENDING) {
            0x20 => Blending::Alpha,
            0x21 => Blending::Add,
            _ => Blending::Subtract,
        };
        if self.last_command == CLEAR {
            return Draw::Clear { color: self.register(Port::GPU_CLEAR_COLOR), blending };
        }
        Draw::Region {
            texture: u8::try_from(self.register(Port::GPU_SELECTED_TEXTURE)).ok(),
            region: self.region(),
            point: [Port::GPU_DRAWING_POINT_X, Port::GPU_DRAWING_POINT_Y].map(|port| self.register(port) as i32),
            scale: if self.is_zoomed() { self.scale() } else { [1.0; 2] },
            angle: if self.is_rotated() { f32::from_bits(self.register(Port::GPU_DRAWING_ANGLE)) } else { 0.0 },
            color: self.register(Port::GPU_MULTIPLY_COLOR),
            blending,
        }
    }

    pub(super) fn texture_count(&self) -> u32 {
        self.regions.len() as u32 - 1
    }

    pub(super) fn set_bios_regions(&mut self, regions: Vec<Region>) {
        self.regions[0] = Arc::new(regions);
    }

    pub(super) fn begin_frame(&mut self) {
        self.remaining_pixels = PIXEL_BUDGET;
    }

    pub(super) fn read(&self, port: Port) -> Option<u32> {
        Some(match port {
            Port::GPU_REMAINING_PIXELS => self.remaining_pixels as u32,
            Port(0x202..=0x20B) => self.register(port),
            Port(0x20C..=0x211) => *self.region().field(port) as u32,
            _ => return None,
        })
    }

    /// Takes a value that the port has accepted.
    #[inline(always)]
    pub(super) fn write(&mut self, port: Port, value: u32) {
        match port {
            Port::GPU_SELECTED_TEXTURE if value.wrapping_add(1) as usize >= self.regions.len() => {}
            Port(0x202..=0x20B) => self.registers[register_index(port)] = value,
            _ => self.write_region(port, value),
        }
    }

    fn write_region(&mut self, port: Port, value: u32) {
        let (texture, region) = self.selection();
        let regions = Arc::make_mut(&mut self.regions[texture]);
        if regions.len() <= region {
            regions.resize(region + 1, Region::default());
        }
        *regions[region].field(port) = value as i16;
    }

    /// Pays for a command, and tells whether the budget allowed it.
    #[inline]
    pub(super) fn command(&mut self, command: u32) -> bool {
        if self.is_over_budget() {
            return false;
        }
        self.last_command = command;
        let cost = if command == CLEAR { CLEAR_COST } else { self.region_cost() };
        self.remaining_pixels = (self.remaining_pixels - cost).max(-1);
        !self.is_over_budget()
    }

    /// Every operation rounds to f32, in this order.
    #[inline]
    fn region_cost(&self) -> i32 {
        let region = self.region();
        let mut size = [0, 1].map(|axis| i32::from(region.max[axis] - region.min[axis]).abs() + 1);
        if !self.is_zoomed() && !self.is_rotated() {
            return size[0].min(SCREEN_WIDTH as i32) * size[1].min(SCREEN_HEIGHT as i32);
        }
        let mut factor = 1f32;
        if self.is_zoomed() {
            let scale = self.scale();
            size = [0, 1].map(|axis| (size[axis] as f32 * scale[axis].abs()) as i32);
            factor += 0.15;
        }
        if self.is_rotated() {
            factor += 0.25;
        }
        (factor * size[0].min(SCREEN_WIDTH as i32) as f32 * size[1].min(SCREEN_HEIGHT as i32) as f32) as i32
    }

    fn is_zoomed(&self) -> bool {
        matches!(self.last_command, ZOOMED | ROTOZOOMED)
    }

    fn is_rotated(&self) -> bool {
        matches!(self.last_command, ROTATED | ROTOZOOMED)
    }

    fn scale(&self) -> [f32; 2] {
        [Port::GPU_DRAWING_SCALE_X, Port::GPU_DRAWING_SCALE_Y].map(|port| f32::from_bits(self.register(port)))
    }

    fn register(&self, port: Port) -> u32 {
        self.registers[register_index(port)]
    }

    /// The indices in `regions` of the selected texture and region.
    fn selection(&self) -> (usize, usize) {
        let texture = self.register(Port::GPU_SELECTED_TEXTURE).wrapping_add(1);
        (texture as usize, self.register(Port::GPU_SELECTED_REGION) as usize)
    }

    fn region(&self) -> Region {
        let (texture, region) = self.selection();
        self.regions[texture].get(region).copied().unwrap_or_default()
    }
}

#[inline(always)]
fn register_index(port: Port) -> usize {
    usize::from(port.0 - Port::GPU_CLEAR_COLOR.0)
}

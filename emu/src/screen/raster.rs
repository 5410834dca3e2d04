//! Which pixels a draw command touches, and with what colours.
//!
//! The centre of each pixel is taken back through the draw's translation, rotation and scaling to a texel, as a
//! graphics card does with nearest-neighbour sampling.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Textures;
use crate::devices::{Draw, Region, SCREEN_HEIGHT, SCREEN_WIDTH};
use crate::media::Texture;

pub type Rgba = [u8; 4];

/// Pixels of the screen, from `start` up to but not including `end`. Each pair is x, y.
#[derive(Clone, Copy, Debug)]
pub struct Rectangle {
    pub start: [u16; 2],
    pub end: [u16; 2],
}

impl Rectangle {
    const SCREEN: Rectangle = Rectangle { start: [0, 0], end: [SCREEN_WIDTH as u16, SCREEN_HEIGHT as u16] };

    pub fn intersection(self, other: Rectangle) -> Option<Rectangle> {
        let start = [0, 1].map(|axis| self.start[axis].max(other.start[axis]));
        let end = [0, 1].map(|axis| self.end[axis].min(other.end[axis]));
        (start[0] < end[0] && start[1] < end[1]).then_some(Rectangle { start, end })
    }

    fn for_each_pixel(self, mut visit: impl FnMut(usize, usize)) {
        for y in self.start[1]..self.end[1] {
            (self.start[0]..self.end[0]).for_each(|x| visit(x.into(), y.into()));
        }
    }
}

/// The product of two fractions of 255.
pub fn times(a: u8, b: u8) -> u8 {
    ((u16::from(a) * u16::from(b) + 127) / 255) as u8
}

/// Textures are padded to 1024 x 1024 with transparent pixels.
fn texel(texture: &Texture, [x, y]: [u32; 2]) -> Rgba {
    if x < texture.width && y < texture.height {
        texture.rgba.as_chunks().0[(y * texture.width + x) as usize]
    } else {
        [0; 4]
    }
}

/// Whether a region lies wholly in the padding.
fn is_blank(texture: &Texture, region: Region) -> bool {
    let first = [0, 1].map(|axis| region.min[axis].min(region.max[axis]) as u32);
    first[0] >= texture.width || first[1] >= texture.height
}

/// A muted colour that tells a region of an unknown texture from the others.
fn stand_in_color(region: Region) -> Rgba {
    let [.., red, green, blue] = FxBuildHasher.hash_one([region.min, region.max]).to_le_bytes();
    [48 + red / 2, 48 + green / 2, 48 + blue / 2, 255]
}

/// Where a draw puts its region.
struct Placement {
    origin: [f64; 2],
    scale: [f64; 2],
    sin: f64,
    cos: f64,
    /// From the region's first corner, in texels.
    hotspot: [f64; 2],
    size: [f64; 2],
}

impl Placement {
    fn new(region: Region, point: [i32; 2], scale: [f32; 2], angle: f32) -> Placement {
        let (sin, cos) = if angle == 0.0 { (0.0, 1.0) } else { f64::from(angle).sin_cos() };
        Placement {
            // A mirrored image moves by a pixel, so that its hotspot stays on the drawing point.
            origin: [0, 1].map(|axis| f64::from(point[axis] + i32::from(scale[axis] < 0.0))),
            scale: scale.map(f64::from),
            sin,
            cos,
            hotspot: [0, 1].map(|axis| f64::from(region.hotspot[axis] - region.min[axis])),
            size: [0, 1].map(|axis| f64::from(region.max[axis].abs_diff(region.min[axis]) + 1)),
        }
    }

    fn to_screen(&self, texel: [f64; 2]) -> [f64; 2] {
        let [x, y] = [0, 1].map(|axis| (texel[axis] - self.hotspot[axis]) * self.scale[axis]);
        [self.origin[0] + x * self.cos - y * self.sin, self.origin[1] + x * self.sin + y * self.cos]
    }

    /// The texel, counted from the region's first corner, that the centre of a pixel shows.
    fn to_texel(&self, x: usize, y: usize) -> Option<[i16; 2]> {
        let (x, y) = (x as f64 + 0.5 - self.origin[0], y as f64 + 0.5 - self.origin[1]);
        let unrotated = [x * self.cos + y * self.sin, y * self.cos - x * self.sin];
        let texel = [0, 1].map(|axis| unrotated[axis] / self.scale[axis] + self.hotspot[axis]);
        (0..2).all(|axis| (0.0..self.size[axis]).contains(&texel[axis])).then(|| texel.map(|along| along as i16))
    }
}

/// A rectangle around the pixels that `draw` can change.
pub fn bounds(draw: Draw, textures: &Textures) -> Option<Rectangle> {
    let Draw::Region { texture, region, point, scale, angle, .. } = draw else { return Some(Rectangle::SCREEN) };
    if textures.get(texture).is_some_and(|texture| is_blank(texture, region)) {
        return None;
    }
    let placement = Placement::new(region, point, scale, angle);
    let [width, height] = placement.size;
    let corners = [[0.0, 0.0], [width, 0.0], [0.0, height], [width, height]].map(|corner| placement.to_screen(corner));
    let extreme =
        |axis: usize, pick: fn(f64, f64) -> f64| corners.iter().map(|corner| corner[axis]).fold(corners[0][axis], pick);
    let start = [0, 1].map(|axis| extreme(axis, f64::min) as u16);
    let end = [0, 1].map(|axis| (extreme(axis, f64::max) + 1.0) as u16);
    Rectangle { start, end }.intersection(Rectangle::SCREEN)
}

/// Gives `visit` the place and the colour of each pixel of `area` that `draw` touches.
pub fn fragments(draw: Draw, textures: &Textures, area: Rectangle, mut visit: impl FnMut(usize, usize, Rgba)) {
    match draw {
        Draw::Clear { color, .. } => area.for_each_pixel(|x, y| visit(x, y, color.to_le_bytes())),
        Draw::Region { texture, region, point, scale, angle, color, .. } => {
            let (texture, color) = (textures.get(texture), color.to_le_bytes());
            let (placement, stand_in) = (Placement::new(region, point, scale, angle), stand_in_color(region));
            // A region whose minimum is above its maximum is read backwards.
            let direction = [0, 1].map(|axis| (region.max[axis] - region.min[axis]).signum());
            area.for_each_pixel(|x, y| {
                let Some(along) = placement.to_texel(x, y) else { return };
                let place = [0, 1].map(|axis| (region.min[axis] + direction[axis] * along[axis]) as u32);
                let texel = texture.map_or(stand_in, |texture| texel(texture, place));
                visit(x, y, [0, 1, 2, 3].map(|channel| times(texel[channel], color[channel])));
            });
        }
    }
}

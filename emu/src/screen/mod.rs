//! Pictures of the console's screen.
//!
//! A [`Screen`] that observes a console only notes the GPU's commands. Pixels are made on request, and only from
//! the commands that later ones have not covered, so watching a long play is cheap.

mod font;
mod raster;

use std::sync::Arc;

use crate::devices::{Blending, Draw, Gpu, SCREEN_HEIGHT, SCREEN_WIDTH};
use crate::media::Texture;
use crate::{Event, Observer};
use raster::{Rectangle, Rgba, bounds, fragments, times};

const PIXELS: usize = SCREEN_WIDTH * SCREEN_HEIGHT;
/// The screen is made in squares of this side, each from the commands that show in it.
const TILE: usize = 40;
const ONE_LEVEL: u16 = u16::MAX / 255;
const BLACK: Rgba = [0, 0, 0, 255];
/// Pixels are made anyway once this many commands wait, which bounds the memory.
const MAX_PENDING: usize = 1 << 18;

/// The images that draw commands take from. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Textures {
    bios: Arc<Texture>,
    cartridge: Arc<[Option<Texture>]>,
}

impl Textures {
    /// Without a BIOS's texture there is a font of our own. A cartridge's texture that is `None`, or beyond those
    /// given, is drawn as a plain colour for each region.
    pub fn new(bios: Option<Texture>, cartridge: impl IntoIterator<Item = Option<Texture>>) -> Textures {
        Textures {
            bios: Arc::new(bios.unwrap_or_else(font::stand_in_bios_texture)),
            cartridge: cartridge.into_iter().collect(),
        }
    }

    fn get(&self, number: Option<u8>) -> Option<&Texture> {
        match number {
            Some(number) => self.cartridge.get(usize::from(number))?.as_ref(),
            None => Some(&self.bios),
        }
    }
}

/// The screen, black at first. Give it to `Console::run_frame` as the observer.
#[derive(Clone, Debug)]
pub struct Screen {
    textures: Textures,
    pixels: Vec<Rgba>,
    pending: Vec<(Draw, Rectangle)>,
}

impl Screen {
    pub fn new(textures: Textures) -> Screen {
        Screen { textures, pixels: vec![BLACK; PIXELS], pending: Vec::new() }
    }

    pub fn push(&mut self, draw: Draw) {
        if self.pending.len() == MAX_PENDING {
            self.render();
        }
        self.pending.extend(bounds(draw, &self.textures).map(|bounds| (draw, bounds)));
    }

    /// Bytes R, G, B and A for each of the 640 x 360 pixels, by rows from the top left. A is always 255.
    pub fn rgba(&mut self) -> &[u8] {
        self.render();
        self.pixels.as_flattened()
    }

    fn render(&mut self) {
        for top in (0..SCREEN_HEIGHT as u16).step_by(TILE) {
            for left in (0..SCREEN_WIDTH as u16).step_by(TILE) {
                self.render_tile(Rectangle { start: [left, top], end: [left + TILE as u16, top + TILE as u16] });
            }
        }
        self.pending.clear();
    }

    fn render_tile(&mut self, tile: Rectangle) {
        for &(draw, bounds) in &self.pending[self.first_visible(tile)..] {
            let Some(area) = bounds.intersection(tile) else { continue };
            let paint = |x, y, color| blend(&mut self.pixels[y * SCREEN_WIDTH + x], color, draw.blending());
            fragments(draw, &self.textures, area, paint);
        }
    }

    /// The last pending command from which on every pixel of the tile is painted over, or else the first. Layers
    /// of translucent paint count once they let through less than one level of 255.
    fn first_visible(&self, tile: Rectangle) -> usize {
        let (mut shining_through, mut left) = ([[u16::MAX; TILE]; TILE], TILE * TILE);
        let covers_the_rest = |&(draw, bounds): &(Draw, Rectangle)| {
            if let (Some(area), Blending::Alpha) = (bounds.intersection(tile), draw.blending()) {
                fragments(draw, &self.textures, area, |x, y, [.., alpha]| {
                    let share = &mut shining_through[y % TILE][x % TILE];
                    let before = std::mem::replace(share, (u32::from(*share) * u32::from(255 - alpha) / 255) as u16);
                    left -= usize::from(before >= ONE_LEVEL && *share < ONE_LEVEL);
                });
            }
            left == 0
        };
        self.pending.iter().rposition(covers_the_rest).unwrap_or(0)
    }
}

impl Observer for Screen {
    fn event(&mut self, _: Event, _: u32) {}

    fn draw(&mut self, gpu: &Gpu) {
        self.push(gpu.last_draw());
    }
}

fn blend(pixel: &mut Rgba, [red, green, blue, alpha]: Rgba, blending: Blending) {
    for (old, new) in pixel.iter_mut().zip([red, green, blue]) {
        let new = times(new, alpha);
        *old = match blending {
            Blending::Alpha => times(*old, 255 - alpha).saturating_add(new),
            Blending::Add => old.saturating_add(new),
            Blending::Subtract => old.saturating_sub(new),
        };
    }
}

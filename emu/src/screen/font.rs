//! A stand-in for the BIOS's texture: a font and a white pixel, where the standard BIOS has its own.

use crate::handover;
use crate::media::Texture;

/// Characters 32 to 127 in six bands of sixteen. Each is 5 x 9 dots, and a blank follows it both ways.
const SHEET: &str = include_str!("font.txt");
/// Stands for every character beyond ASCII.
const BOX: usize = 127;
/// The column of dots that each pixel of a character's 10 x 20 cell shows; 5 is the blank.
const COLUMNS: [usize; 10] = [5, 0, 0, 1, 2, 2, 3, 4, 4, 5];
const WHITE_PIXEL: usize = 256;
const WIDTH: usize = 480;
const HEIGHT: usize = 328;

fn has_dot(sheet: &[&str], character: usize, column: usize, row: usize) -> bool {
    let index = character.min(BOX) - usize::from(b' ');
    let line = sheet.get(index / 16 * 10 + row).copied().unwrap_or_default();
    line.as_bytes().get(index % 16 * 6 + column) == Some(&b'#')
}

pub fn stand_in_bios_texture() -> Texture {
    let sheet: Vec<&str> = SHEET.lines().collect();
    let regions = handover::regions();
    let mut pixels = vec![[0; 4]; WIDTH * HEIGHT];
    let mut light = |region: usize, x: usize, y: usize| {
        let [left, top] = regions[region].min.map(|coordinate| coordinate as usize);
        pixels[(top + y) * WIDTH + left + x] = [255; 4];
    };
    light(WHITE_PIXEL, 0, 0);
    for character in usize::from(b' ')..256 {
        for (x, column) in COLUMNS.into_iter().enumerate() {
            (0..18).filter(|y| has_dot(&sheet, character, column, y / 2)).for_each(|y| light(character, x, y + 2));
        }
    }
    Texture { width: WIDTH as u32, height: HEIGHT as u32, rgba: pixels.into_flattened() }
}

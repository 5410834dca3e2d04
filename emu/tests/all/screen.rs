//! Pictures of draw commands.

use std::f32::consts::FRAC_PI_2;

use v32_emu::devices::{Blending, Draw, Region, SCREEN_WIDTH};
use v32_emu::isa::{Opcode, Port};
use v32_emu::media::Texture;
use v32_emu::screen::{Screen, Textures};

use crate::programs::{ENGINES, Program};

const WHITE: u32 = u32::MAX;

/// Texture 0 is 3 x 2, and its red levels spell `abc` over `def`.
fn screen() -> Screen {
    let rgba = b"abcdef".map(|red| [red, 0, 0, 255]).concat();
    Screen::new(Textures::new(None, [Some(Texture { width: 3, height: 2, rgba })]))
}

/// The red levels of the top left corner, as text.
fn corner(screen: &mut Screen, width: usize, height: usize) -> Vec<String> {
    let letter = |pixel: &[u8; 4]| match pixel[0] {
        0 => '.',
        255 => '#',
        red => char::from(red),
    };
    screen
        .rgba()
        .as_chunks()
        .0
        .chunks(SCREEN_WIDTH)
        .take(height)
        .map(|row| row[..width].iter().map(letter).collect())
        .collect()
}

fn sprite(region: Region, point: [i32; 2], scale: [f32; 2], angle: f32) -> Draw {
    Draw::Region { texture: Some(0), region, point, scale, angle, color: WHITE, blending: Blending::Alpha }
}

#[test]
fn a_region_is_placed_scaled_mirrored_and_rotated() {
    let whole = Region { min: [0, 0], max: [2, 1], hotspot: [0, 0] };
    let backwards = Region { min: [2, 0], max: [0, 1], hotspot: [2, 0] };
    for (draw, picture) in [
        (sprite(whole, [1, 1], [1.0, 1.0], 0.0), ["......", ".abc..", ".def.."]),
        (sprite(whole, [-1, -1], [1.0, 1.0], 0.0), ["ef....", "......", "......"]),
        (sprite(Region { hotspot: [1, 1], ..whole }, [2, 1], [2.0, 1.0], 0.0), ["aabbcc", "ddeeff", "......"]),
        (sprite(whole, [3, 0], [-1.0, 1.0], 0.0), [".cba..", ".fed..", "......"]),
        (sprite(backwards, [0, 0], [1.0, 1.0], 0.0), ["cba...", "fed...", "......"]),
        (sprite(whole, [3, 0], [1.0, 1.0], FRAC_PI_2), [".da...", ".eb...", ".fc..."]),
        (sprite(whole, [1, 1], [0.0, 1.0], 0.0), ["......", "......", "......"]),
        (sprite(Region { max: [9, 9], ..whole }, [0, 0], [1.0, 1.0], 0.0), ["abc...", "def...", "......"]),
    ] {
        let mut screen = screen();
        screen.push(draw);
        assert_eq!(corner(&mut screen, 6, 3), picture, "{draw:?}");
    }
}

#[test]
fn colours_blend_in_three_ways() {
    for (blending, expected) in [
        (Blending::Alpha, [131, 160, 51, 255]),
        (Blending::Add, [151, 200, 60, 255]),
        (Blending::Subtract, [49, 200, 30, 255]),
    ] {
        let mut screen = screen();
        screen.push(Draw::Clear { color: u32::from_le_bytes([100, 200, 45, 255]), blending: Blending::Alpha });
        screen.push(Draw::Clear { color: u32::from_le_bytes([255, 0, 75, 51]), blending });
        assert_eq!(screen.rgba()[..4], expected);
    }
}

#[test]
fn what_is_not_painted_over_stays() {
    let mut screen = screen();
    let texel = |x| Region { min: [x, 0], max: [x, 0], hotspot: [x, 0] };
    screen.push(sprite(texel(0), [0, 0], [640.0, 360.0], 0.0));
    screen.push(sprite(texel(1), [1, 0], [640.0, 360.0], 0.0));
    assert_eq!(corner(&mut screen, 3, 1), ["abb"]);
    screen.push(sprite(texel(2), [2, 0], [640.0, 360.0], 0.0));
    assert_eq!(corner(&mut screen, 3, 1), ["abc"]);
}

#[test]
fn a_console_writes_text_without_a_bios_until_its_pixels_run_out() {
    let mut program = Program::default();
    program.send(Port::GPU_SELECTED_REGION, 'T' as u32).send(Port::GPU_COMMAND, 0x11);
    program
        .send(Port::GPU_SELECTED_REGION, 256)
        .send(Port::GPU_MULTIPLY_COLOR, 0xFF00_0078)
        .send(Port::GPU_COMMAND, 0x11);
    program.send(Port::GPU_CLEAR_COLOR, 0);
    for _ in 0..17 {
        program.send(Port::GPU_COMMAND, 0x10);
    }
    program.send(Port::GPU_CLEAR_COLOR, WHITE).send(Port::GPU_COMMAND, 0x10).plain(Opcode::Hlt);
    for engine in ENGINES {
        let (mut console, mut screen) = (program.console(engine), screen());
        console.run_frame(&mut screen);
        assert!(console.devices.gpu.is_over_budget());
        assert_eq!(corner(&mut screen, 10, 5), ["x.........", "..........", ".########.", ".########.", "....##...."]);
    }
}

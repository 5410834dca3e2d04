//! Pictures as PNG files.

/// `rgba` has four bytes for each pixel, by rows from the top left. The picture is opaque.
pub fn png(width: usize, height: usize, rgba: &[u8]) -> Vec<u8> {
    let rgb: Vec<u8> = rgba.as_chunks().0.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&rgb));
    written.expect("the pixels fill the picture, and memory can be written");
    file
}

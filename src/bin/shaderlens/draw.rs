//! Draws results on their picture.

use image::{DynamicImage, Rgb, RgbImage, Rgba, RgbaImage};
use shaderlens::Detection;
use shaderlens::geometry::Quad;
use shaderlens::glam::Vec2;

/// Shows through a transparent picture, whether its ink is dark or light.
const BACKDROP: Rgba<u8> = Rgba([160, 160, 160, 255]);
const READ: Rgb<u8> = Rgb([0, 220, 110]);
const UNREAD: Rgb<u8> = Rgb([255, 170, 0]);
const MARKER: Rgb<u8> = Rgb([0, 170, 255]);
const LINE: Rgb<u8> = Rgb([255, 0, 200]);
const FIRST_CORNER: Rgb<u8> = Rgb([255, 0, 0]);

/// `picture` with every outline and segment on it, and a red dot on each symbol's top-left corner.
pub fn results(picture: &DynamicImage, found: &Detection) -> RgbImage {
    let mut backdrop = RgbaImage::from_pixel(picture.width(), picture.height(), BACKDROP);
    image::imageops::overlay(&mut backdrop, &picture.to_rgba8(), 0, 0);
    let mut picture = DynamicImage::from(backdrop).into_rgb8();
    #[cfg(feature = "lines")]
    for &[from, to] in found.lines.iter().flat_map(|line| &line.segments) {
        stroke(&mut picture, from, to, 1.0, LINE);
    }
    #[cfg(feature = "barcodes")]
    {
        found.regions.iter().for_each(|region| outline(&mut picture, &region.corners, UNREAD));
        found.barcodes.iter().for_each(|code| outline(&mut picture, &code.corners, READ));
    }
    #[cfg(feature = "markers")]
    found.markers.iter().for_each(|marker| outline(&mut picture, &marker.corners, MARKER));
    picture
}

fn outline(picture: &mut RgbImage, quad: &Quad, color: Rgb<u8>) {
    quad.sides().into_iter().for_each(|(from, to)| stroke(picture, from, to, 1.0, color));
    stroke(picture, quad.0[0], quad.0[0], 3.0, FIRST_CORNER);
}

/// A line whose width is `weight` thousandths of the picture's longer side.
fn stroke(picture: &mut RgbImage, from: Vec2, to: Vec2, weight: f32, color: Rgb<u8>) {
    let longer_side = picture.width().max(picture.height()) as f32;
    let width = (weight * (longer_side / 1000.0).max(1.0)).round() as i32;
    let steps = from.distance(to).clamp(1.0, 2.0 * longer_side).ceil();
    for step in 0..=steps as u32 {
        let corner = (from.lerp(to, step as f32 / steps) - width as f32 / 2.0).round().as_ivec2();
        for (dx, dy) in (0..width).flat_map(|dx| (0..width).map(move |dy| (dx, dy))) {
            let (x, y) = (corner.x.wrapping_add(dx) as u32, corner.y.wrapping_add(dy) as u32);
            if let Some(pixel) = picture.get_pixel_mut_checked(x, y) {
                *pixel = color;
            }
        }
    }
}

//! The brightness of a picture in memory.

use bytemuck::cast;
use glam::UVec2;
use wide::{i16x8, i32x4, u8x16};

use super::Plane;
use crate::gpu::{Layout, Picture};

/// Rec. 601's weights of red, green and blue, in 256ths, as in `luma.wgsl`.
const WEIGHTS: [i16; 3] = [77, 150, 29];
/// What shows in a transparent picture is laid on black from this mean brightness on, as in `backdrop.wgsl`.
const LIGHT: i64 = 179;
/// The pixels of RGB that are converted at a time.
const BLOCK_PX: usize = 32;

/// A picture's brightness, gathered from bands of its rows.
pub(crate) struct Luma {
    plane: Plane,
    rows: usize,
    /// The alphas, up to the last row that is not opaque.
    alphas: Vec<u8>,
}

impl Luma {
    pub fn new(size: UVec2) -> Self {
        let (width, height) = (size.x as usize, size.y as usize);
        Self { plane: Plane { width, height, levels: vec![0; width * height] }, rows: 0, alphas: Vec::new() }
    }

    /// Takes in the next rows.
    pub fn push(&mut self, band: &Picture) {
        let width = self.plane.width;
        for (pixels, row) in band.rows().zip(self.plane.levels.chunks_mut(width.max(1)).skip(self.rows)) {
            match band.layout() {
                Layout::Gray => row.copy_from_slice(pixels),
                Layout::Rgb => of_rgb(pixels, row),
                Layout::Rgba if of_rgba(pixels, row) => {}
                Layout::Rgba => {
                    self.alphas.resize(self.rows * width, u8::MAX);
                    self.alphas.extend(pixels.as_chunks::<4>().0.iter().map(|pixel| pixel[3]));
                }
            }
            self.rows += 1;
        }
    }

    /// A transparent picture is laid on white, or on black if what it shows is nearly white.
    pub fn finish(self) -> Plane {
        let Self { mut plane, mut alphas, .. } = self;
        if !alphas.is_empty() {
            alphas.resize(plane.levels.len(), u8::MAX);
            let lightness = |(&alpha, &level): (&u8, &u8)| i64::from(alpha) * (i64::from(level) - LIGHT);
            let backdrop =
                if alphas.iter().zip(&plane.levels).map(lightness).sum::<i64>() > 0 { 0 } else { 255 };
            for (alpha, level) in alphas.into_iter().zip(&mut plane.levels) {
                *level = ((u32::from(*level) * u32::from(alpha) + backdrop * u32::from(!alpha)) / 255) as u8;
            }
        }
        plane
    }
}

impl From<&Picture<'_>> for Plane {
    /// A transparent picture is laid on white, or on black if what it shows is nearly white.
    fn from(picture: &Picture) -> Self {
        let mut luma = Luma::new(picture.size());
        luma.push(picture);
        luma.finish()
    }
}

#[inline]
fn luma([red, green, blue]: [u8; 3]) -> u8 {
    let weighted = |level: u8, channel: usize| u16::from(level) * WEIGHTS[channel] as u16;
    ((weighted(red, 0) + weighted(green, 1) + weighted(blue, 2) + 128) >> 8) as u8
}

/// Converts a row, and says whether it is opaque.
fn of_rgba(rgba: &[u8], levels: &mut [u8]) -> bool {
    let pair = |low: i16, high: i16| cast::<_, i16x8>(i32x4::splat(i32::from(low) | i32::from(high) << 16));
    let (red_blue, green) = (pair(WEIGHTS[0], WEIGHTS[2]), pair(WEIGHTS[1], 0));
    let ((blocks, rest), (whole, last)) = (rgba.as_chunks::<64>(), levels.as_chunks_mut::<16>());
    let (low_bytes, mut common_bits) = (i16x8::splat(255), i16x8::splat(-1));
    for (block, levels) in blocks.iter().zip(whole) {
        let [a, b, c, d] = cast::<_, [i16x8; 4]>(*block);
        common_bits &= a & b & c & d;
        let four = |pixels: i16x8| -> i32x4 {
            let odd_bytes: i16x8 = pixels >> 8 & low_bytes;
            ((pixels & low_bytes).dot(red_blue) + odd_bytes.dot(green) + i32x4::splat(128)) >> 8
        };
        let eight = |first, second| i16x8::from_i32x8_saturate(cast([four(first), four(second)]));
        *levels = cast(u8x16::narrow_i16x8(eight(a, b), eight(c, d)));
    }
    let rest = rest.as_chunks::<4>().0;
    rest.iter().zip(last).for_each(|(&[r, g, b, _], level)| *level = luma([r, g, b]));
    cast::<_, [[u8; 4]; 4]>(common_bits).iter().chain(rest).all(|pixel| pixel[3] == u8::MAX)
}

/// Riffling a block's bytes once for each doubling of its pixels sorts them by channel. The compiler makes
/// vector instructions of that, which it cannot of a stride of three.
fn of_rgb(rgb: &[u8], levels: &mut [u8]) {
    let ((blocks, rest), (whole, last)) =
        (rgb.as_chunks::<{ 3 * BLOCK_PX }>(), levels.as_chunks_mut::<BLOCK_PX>());
    for (mut bytes, levels) in blocks.iter().copied().zip(whole) {
        for _ in 0..BLOCK_PX.ilog2() {
            let (before, half) = (bytes, bytes.len() / 2);
            for index in 0..half {
                (bytes[2 * index], bytes[2 * index + 1]) = (before[index], before[half + index]);
            }
        }
        for (x, level) in levels.iter_mut().enumerate() {
            *level = luma([bytes[x], bytes[BLOCK_PX + x], bytes[2 * BLOCK_PX + x]]);
        }
    }
    rest.as_chunks().0.iter().zip(last).for_each(|(&rgb, level)| *level = luma(rgb));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn levels(layout: Layout, pixel: &[u8]) -> Vec<u8> {
        // Long enough for whole blocks and a rest.
        Plane::from(&Picture::new(37, 1, layout, &pixel.repeat(37)).unwrap()).levels
    }

    #[test]
    fn rgb_and_rgba_follow_rec_601() {
        // 0.299 × 200 + 0.587 × 140 + 0.114 × 250 = 170.48
        assert_eq!(levels(Layout::Rgb, &[200, 140, 250]), [171; 37]);
        assert_eq!(levels(Layout::Rgba, &[200, 140, 250, 255]), [171; 37]);
    }

    #[test]
    fn dark_ink_is_laid_on_white_and_light_ink_on_black() {
        assert_eq!(levels(Layout::Rgba, &[0, 0, 0, 51]), [204; 37]);
        assert_eq!(levels(Layout::Rgba, &[255, 255, 255, 51]), [51; 37]);
    }

    #[test]
    fn all_bands_of_a_picture_are_laid_on_one_backdrop() {
        let mut luma = Luma::new(UVec2::new(1, 3));
        for pixel in [[255, 255, 255, 255], [0, 0, 0, 0], [255, 255, 255, 255]] {
            luma.push(&Picture::new(1, 1, Layout::Rgba, &pixel).unwrap());
        }
        assert_eq!(luma.finish().levels, [255, 0, 255]);
    }
}

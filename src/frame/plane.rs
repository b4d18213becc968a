//! Small grey pictures on the CPU.

use bytemuck::cast;
use glam::{UVec2, UVec4, Vec2, Vec4};
use wide::{i16x8, u8x16, u16x8};

use crate::gpu::{Layout, Picture, Result};

/// A grey picture, row by row without padding. Never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plane {
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// `width * height` levels.
    pub levels: Vec<u8>,
}

impl Plane {
    /// One black pixel.
    pub(super) fn blank() -> Self {
        Self { width: 1, height: 1, levels: vec![0] }
    }

    /// Row `y`.
    #[inline]
    pub fn row(&self, y: usize) -> &[u8] {
        &self.levels[y * self.width..][..self.width]
    }

    /// The level of a pixel; outside the picture, that of the nearest one.
    #[inline]
    pub fn at(&self, x: i32, y: i32) -> u8 {
        let (x, y) = ((x.max(0) as usize).min(self.width - 1), (y.max(0) as usize).min(self.height - 1));
        self.levels[y * self.width + x]
    }

    /// Width and height.
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.width as u32, self.height as u32)
    }

    pub(super) fn picture(&self) -> Result<Picture<'_>> {
        Picture::new(self.width as u32, self.height as u32, Layout::Gray, &self.levels)
    }

    /// The means of squares of four pixels, with an odd last row or column repeated. `None` if the picture
    /// is one pixel thin.
    pub fn halved(&self) -> Option<Self> {
        (self.width > 1 && self.height > 1).then_some(())?;
        let (width, height) = (self.width.div_ceil(2), self.height.div_ceil(2));
        let mut levels = vec![0; width * height];
        for (y, means) in levels.chunks_mut(width).enumerate() {
            let [upper, lower] = [2 * y, (2 * y + 1).min(self.height - 1)].map(|y| self.row(y));
            let pairs = |bytes: [u8; 16]| cast::<_, u16x8>(bytes);
            let eight = |above: u16x8, below: u16x8| -> i16x8 {
                let low = u16x8::splat(255);
                cast::<u16x8, _>(
                    ((above & low) + (above >> 8) + (below & low) + (below >> 8) + u16x8::splat(2)) >> 2,
                )
            };
            let (sixteens, rest) = means.split_at_mut(self.width / 32 * 16);
            let blocks = upper.as_chunks::<32>().0.iter().zip(lower.as_chunks::<32>().0);
            for (means, (&above, &below)) in sixteens.as_chunks_mut::<16>().0.iter_mut().zip(blocks) {
                let ([a, b], [c, d]) = (cast(above), cast(below));
                *means = cast(u8x16::narrow_i16x8(eight(pairs(a), pairs(c)), eight(pairs(b), pairs(d))));
            }
            for (x, mean) in (sixteens.len()..).zip(rest) {
                let sum =
                    |row: &[u8]| u16::from(row[2 * x]) + u16::from(row[(2 * x + 1).min(self.width - 1)]);
                *mean = ((sum(upper) + sum(lower) + 2) / 4) as u8;
            }
        }
        Some(Self { width, height, levels })
    }

    /// The bilinear level at `point`, where pixel centres lie at halves.
    #[inline]
    pub fn sample(&self, point: Vec2) -> f32 {
        let last = Vec2::new((self.width - 1) as f32, (self.height - 1) as f32);
        let p = (point - 0.5).max(Vec2::ZERO).min(last);
        let (x, y) = (p.x as i32, p.y as i32);
        let (across, down) = (p.x - x as f32, p.y - y as f32);
        let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
        let row = |y| mix(self.at(x, y).into(), self.at(x + 1, y).into(), across);
        mix(row(y), row(y + 1), down)
    }

    /// [`sample`](Self::sample) at four points, in SIMD, for inner loops. The picture is at least 2 by 2.
    #[inline(always)]
    pub(crate) fn sample_four(&self, x: Vec4, y: Vec4) -> Vec4 {
        let ((left, right_share), (top, lower_share)) =
            (split(x - 0.5, self.width), split(y - 0.5, self.height));
        let mut squares = UVec4::ZERO;
        for lane in 0..4 {
            let start = top[lane] as usize * self.width + left[lane] as usize;
            let (upper, lower) = (&self.levels[start..start + 2], &self.levels[start + self.width..][..2]);
            squares[lane] = u32::from_le_bytes([upper[0], upper[1], lower[0], lower[1]]);
        }
        let level = |byte: u32| (squares >> (8 * byte) & 255).as_ivec4().as_vec4();
        let upper = level(0) + (level(1) - level(0)) * right_share;
        let lower = level(2) + (level(3) - level(2)) * right_share;
        upper + (lower - upper) * lower_share
    }
}

/// The first of the two pixels around each position in a row of `length`, and the second one's share.
#[inline(always)]
fn split(positions: Vec4, length: usize) -> (UVec4, Vec4) {
    // Adding 2²³ leaves a float's nearest integer in its low bits: much faster than `floor` and a cast.
    const SHIFT: f32 = (1 << 23) as f32;
    let held = |values: Vec4, last: f32| {
        Vec4::select(values.cmpgt(Vec4::ZERO), values, Vec4::ZERO).min(Vec4::splat(last))
    };
    let shifted = held(positions - 0.5, (length as i32 - 2) as f32) + SHIFT;
    (cast::<_, UVec4>(shifted) - SHIFT.to_bits(), held(positions - (shifted - SHIFT), 1.0))
}

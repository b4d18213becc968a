//! A crop's grey levels on the marker's own grid of samples.

use glam::{Mat3, UVec4, Vec4};

use super::axis::{Axis, MAX_GROUPS};
use super::table::{MAX_CELLS, Table};
use crate::filters::Plane;
use crate::geometry::Homography;

/// Bilinear samples at the images of four points under `to_pixels`: [`Plane::sample`] in SIMD, since
/// this is the fit's inner loop. The crop is at least 2 by 2.
#[inline(always)]
pub fn sample(crop: &Plane, to_pixels: &Homography, u: Vec4, v: Vec4) -> Vec4 {
    let Mat3 { x_axis: by_u, y_axis: by_v, z_axis: origin } = to_pixels.0;
    let scale = (by_u.z * u + by_v.z * v + origin.z).recip();
    let (left, right_share) = split((by_u.x * u + by_v.x * v + origin.x) * scale - 0.5, crop.width);
    let (top, lower_share) = split((by_u.y * u + by_v.y * v + origin.y) * scale - 0.5, crop.height);
    let mut squares = UVec4::ZERO;
    for lane in 0..4 {
        let start = top[lane] as usize * crop.width + left[lane] as usize;
        let (upper, lower) = (&crop.levels[start..start + 2], &crop.levels[start + crop.width..][..2]);
        squares[lane] = u32::from_le_bytes([upper[0], upper[1], lower[0], lower[1]]);
    }
    let level = |byte: u32| (squares >> (8 * byte) & 255).as_ivec4().as_vec4();
    let upper = level(0) + (level(1) - level(0)) * right_share;
    let lower = level(2) + (level(3) - level(2)) * right_share;
    upper + (lower - upper) * lower_share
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
    (bytemuck::cast::<_, UVec4>(shifted) - SHIFT.to_bits(), held(positions - (shifted - SHIFT), 1.0))
}

/// One row of samples for each sample of the y axis.
pub struct Patch {
    pub x: Axis,
    pub y: Axis,
    pub rows: Vec<[Vec4; MAX_GROUPS]>,
}

impl Patch {
    pub fn new(crop: &Plane, to_pixels: &Homography, x: Axis, y: Axis) -> Self {
        let mut rows = vec![[Vec4::ZERO; MAX_GROUPS]; y.sample_count()];
        for (row, (down, lane)) in rows.iter_mut().zip(y.samples()) {
            for (levels, across) in row.iter_mut().zip(&x.groups) {
                *levels = sample(crop, to_pixels, across.at, Vec4::splat(down.at[lane]));
            }
        }
        Self { x, y, rows }
    }

    pub fn sample_count(&self) -> usize {
        self.x.sample_count() * self.y.sample_count()
    }

    /// For each cell, the sum of the samples weighted by its share in them.
    pub fn cell_sums(&self) -> Table {
        let mut by_row = [[Vec4::ZERO; MAX_GROUPS]; MAX_CELLS];
        for (levels, (down, lane)) in self.rows.iter().zip(self.y.samples()) {
            for row in down.cells.clone() {
                let share = down.shares[row][0][lane];
                for (sum, &level) in by_row[row].iter_mut().zip(&levels[..self.x.groups.len()]) {
                    *sum += share * level;
                }
            }
        }
        let mut sums = Table::default();
        for (row, levels) in by_row.iter().enumerate() {
            for (across, level) in self.x.groups.iter().zip(levels) {
                for column in across.cells.clone() {
                    sums[(column, row)] += level.dot(across.shares[column][0]);
                }
            }
        }
        sums
    }

    /// The sum of a cell's share over all samples.
    pub fn cell_weight(&self, (column, row): (usize, usize)) -> f32 {
        self.x.totals[column] * self.y.totals[row]
    }
}

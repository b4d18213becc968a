//! A picture of nearly upright bars that is cheap to draw: each of its rows stands for a few rows of pixels.

use glam::{UVec2, Vec2};

use crate::barcodes::linear::numbers::interpolate;
use crate::barcodes::linear::strip::{Strip, StripKind};
use crate::frame::Plane;
use crate::geometry::Quad;

pub(super) struct Photo {
    /// Levels from 0 to 1. Beyond them, the outermost repeat.
    pub rows: Vec<Vec<f32>>,
    pub row_px: f32,
    /// Where the first level lies in the frame, and the frame's size.
    pub origin: Vec2,
    pub frame: UVec2,
    /// What a localizer might say of it, in the frame.
    pub region: Quad,
    pub module_px: f32,
}

impl Photo {
    /// The strip that a frame would give for the region, which is upright.
    pub fn strip(&self, kind: StripKind) -> Strip {
        let (crop, area) = kind.plan(&self.region, self.module_px).unwrap();
        let (width, height) = (crop.size.x as usize, crop.size.y as usize);
        let first = crop.to_source.apply(Vec2::ZERO) - self.origin;
        let step = crop.to_source.apply(Vec2::ONE) - self.origin - first;
        let mut levels = Vec::with_capacity(width * height);
        for row in 0..height {
            let mut mean = vec![0.0; self.rows[0].len()];
            for tap in [0.25, 0.75] {
                let at = ((first.y + (row as f32 + tap) * step.y) / self.row_px) as usize;
                let source = &self.rows[at.min(self.rows.len() - 1)];
                mean.iter_mut().zip(source).for_each(|(mean, level)| *mean += 127.5 * level);
            }
            let level = |column: usize| interpolate(&mean, first.x + (column as f32 + 0.5) * step.x - 0.5);
            levels.extend((0..width).map(|column| (level(column) + 0.5) as u8));
        }
        Strip::new(&Plane { width, height, levels }, crop.to_source, self.frame, area)
    }
}

/// `row` convolved with `kernel`, which has an odd length and is scaled to a sum of 1.
pub(super) fn convolved(row: &[f32], kernel: &[f32]) -> Vec<f32> {
    let (reach, sum) = (kernel.len() / 2, kernel.iter().sum::<f32>());
    let padded = [&vec![row[0]; reach], row, &vec![row[row.len() - 1]; reach]].concat();
    let mut result = vec![0.0; row.len()];
    for (offset, weight) in kernel.iter().map(|weight| weight / sum).enumerate() {
        result.iter_mut().zip(&padded[offset..]).for_each(|(result, level)| *result += weight * level);
    }
    result
}

/// The values of `shape` at whole distances up to `reach`.
pub(super) fn kernel(reach: f32, shape: impl Fn(f32) -> f32) -> Vec<f32> {
    let reach = reach.ceil() as i32;
    (-reach..=reach).map(|distance| shape(distance as f32)).collect()
}

pub(super) fn gaussian(deviation: f32) -> Vec<f32> {
    kernel(2.7 * deviation, |distance| (-0.5 * (distance / deviation).powi(2)).exp())
}

//! A picture's brightness in memory at every scale, and crops of it.

use std::sync::OnceLock;

use glam::{UVec2, Vec2, Vec3, Vec4};

use super::{Crop, LEVELS, Plane};

/// A plane and its halves, each made when it is first needed.
pub(crate) struct Pyramid {
    full: Plane,
    halves: [OnceLock<Option<Plane>>; LEVELS],
}

impl Pyramid {
    pub fn new(full: Plane) -> Self {
        Self { full, halves: Default::default() }
    }

    pub fn size(&self) -> UVec2 {
        self.full.size()
    }

    /// The plane halved `level` times; `None` once it is too thin for that.
    pub fn level(&self, level: u32) -> Option<&Plane> {
        let Some(above) = level.checked_sub(1) else { return Some(&self.full) };
        self.halves.get(above as usize)?.get_or_init(|| self.level(above)?.halved()).as_ref()
    }

    /// The pixels of `crop`.
    pub fn cut(&self, crop: &Crop) -> Plane {
        let is_usable = |plane: &&Plane| plane.size().min_element() >= 2;
        let coarsest =
            (0..=crop.level).rev().find_map(|level| Some((level, self.level(level).filter(is_usable)?)));
        let (width, height) = (crop.pixels().x as usize, crop.pixels().y as usize);
        let mut levels = vec![0; width * height];
        let (level, source) = coarsest.unwrap_or((0, &self.full));
        let scale = 0.5_f32.powi(level as i32);
        let [across, down, origin] =
            crop.to_source.0.to_cols_array_2d().map(|[x, y, z]| Vec3::new(x * scale, y * scale, z));
        let is_copy =
            (across, down, origin.z, crop.taps) == (Vec3::X, Vec3::Y, 1.0, 1) && origin.fract() == Vec3::ZERO;
        for (y, row) in levels.chunks_mut(width).enumerate() {
            let start = origin + down * y as f32;
            if is_copy || coarsest.is_none() {
                copy_row(source, start.truncate() / start.z, row);
            } else {
                sample_row(source, start, across, down, crop.taps.max(1), row);
            }
        }
        Plane { width, height, levels }
    }
}

/// Copies the pixels from `start` on. Outside the plane its edge pixels repeat.
fn copy_row(source: &Plane, start: Vec2, row: &mut [u8]) {
    let pixels = source.row((start.y as usize).min(source.height - 1));
    let (before, rest) = row.split_at_mut((-start.x as usize).min(row.len()));
    let inside = &pixels[(start.x as usize).min(pixels.len())..];
    let (copied, after) = rest.split_at_mut(inside.len().min(rest.len()));
    before.fill(pixels[0]);
    copied.copy_from_slice(&inside[..copied.len()]);
    after.fill(pixels[pixels.len() - 1]);
}

/// Fills a row whose top-left corner lies at `start`, in homogeneous coordinates.
fn sample_row(source: &Plane, start: Vec3, across: Vec3, down: Vec3, taps: u32, row: &mut [u8]) {
    let (share, mut columns) = ((taps as f32).recip(), Vec4::new(0.5, 1.5, 2.5, 3.5));
    let mut next_four = || {
        let (mut sum, mut at) = (Vec4::ZERO, start + down * (0.5 * share));
        for _ in 0..taps {
            let depth = (at.z + across.z * columns).recip();
            sum +=
                source.sample_four((at.x + across.x * columns) * depth, (at.y + across.y * columns) * depth);
            at += down * share;
        }
        columns += 4.0;
        // Adding 2²³ leaves the nearest integer in a float's lowest byte.
        bytemuck::cast::<_, [u32; 4]>(sum * share + (1 << 23) as f32).map(|bits| bits as u8)
    };
    let (fours, rest) = row.as_chunks_mut();
    fours.fill_with(&mut next_four);
    rest.copy_from_slice(&next_four()[..rest.len()]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Homography, Quad};

    fn cut(
        side: usize,
        level: fn(usize, usize) -> usize,
        quad: &Quad,
        size: UVec2,
        taps: u32,
    ) -> (Crop, Plane) {
        let levels = (0..side * side).map(|i| level(i % side, i / side) as u8).collect();
        let crop = Crop::new(Homography::from_rectangle(size.as_vec2(), quad).unwrap(), size).averaged(taps);
        (crop, Pyramid::new(Plane { width: side, height: side, levels }).cut(&crop))
    }

    #[test]
    fn crops_of_any_size_and_level_follow_the_perspective() {
        let quad = Quad([(20.0, 10.0), (110.0, 30.0), (90.0, 100.0), (12.0, 115.0)].map(Vec2::from));
        for size in [(9, 9), (37, 41), (2100, 3), (301, 1500)].map(UVec2::from) {
            let (crop, plane) = cut(128, |x, y| x + y / 2, &quad, size, 1);
            assert_eq!(plane.size(), size);
            for (i, &level) in plane.levels.iter().enumerate() {
                let centre = Vec2::new((i % plane.width) as f32, (i / plane.width) as f32) + 0.5;
                let at = crop.to_source.apply(centre) - 0.5;
                assert!((f32::from(level) - at.x - at.y / 2.0).abs() < 2.0, "{size} pixel {i}");
            }
        }
    }

    #[test]
    fn a_profile_is_the_mean_down_each_column() {
        let whole = Quad::rectangle(Vec2::ZERO, Vec2::splat(8.0));
        let (_, profile) = cut(8, |x, y| if y < 2 { 200 } else { 4 * x }, &whole, UVec2::new(8, 1), 8);
        assert_eq!(profile.levels, [50, 53, 56, 59, 62, 65, 68, 71]);
    }
}

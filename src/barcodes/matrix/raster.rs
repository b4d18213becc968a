//! A grey crop on the CPU, sampled along lines.

use std::ops::Deref;

use glam::{Vec2, Vec4};

use crate::frame::Plane;

/// A plane with at least two pixels each way to interpolate between.
pub struct Raster(Plane);

impl Deref for Raster {
    type Target = Plane;

    fn deref(&self) -> &Plane {
        &self.0
    }
}

impl Raster {
    pub fn new(plane: Plane) -> Option<Self> {
        (plane.width >= 2 && plane.height >= 2).then_some(Self(plane))
    }

    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    pub fn contains(&self, at: Vec2) -> bool {
        at.cmpge(Vec2::ZERO).all() && at.cmple(self.size()).all()
    }

    /// How far a ray from inside goes along the unit vector `way` before it leaves.
    pub fn reach_px(&self, from: Vec2, way: Vec2) -> f32 {
        let room = Vec2::select(way.cmpgt(Vec2::ZERO), self.size() - from, from) - 1.0;
        (room / way.abs().max(Vec2::splat(f32::EPSILON))).min_element().max(0.0)
    }

    /// Fills `profile` with the values at `from`, `from + step`, and so on.
    pub fn sample_line(&self, from: Vec2, step: Vec2, profile: &mut [f32]) {
        let four = |first: usize| {
            let steps = Vec4::new(0.0, 1.0, 2.0, 3.0) + first as i32 as f32;
            self.sample_four(from.x + step.x * steps, from.y + step.y * steps).to_array()
        };
        let (fours, rest) = profile.as_chunks_mut();
        fours.iter_mut().enumerate().for_each(|(i, values)| *values = four(4 * i));
        if !rest.is_empty() {
            rest.copy_from_slice(&four(4 * fours.len())[..rest.len()]);
        }
    }

    /// Fills `profile` with the values at `place(0)`, `place(1)`, and so on. Only every `stride`th place is
    /// computed, and those between are taken to lie evenly on a line.
    pub fn sample_curve(&self, place: impl Fn(i32) -> Vec2, stride: i32, profile: &mut [f32]) {
        let mut from = place(0);
        for (part, run) in (1..).zip(profile.chunks_mut(stride as usize)) {
            let to = place(part * stride);
            self.sample_line(from, (to - from) / stride as f32, run);
            from = to;
        }
    }

    /// An unsharp mask, which reopens the one-module gaps that blur has all but closed.
    pub fn sharpened(&self) -> Self {
        self.with_detail(2)
    }

    /// Blurred by a sigma of about `sigma_px`, and halved as often as that allows. Also returns the reduction.
    pub fn softened(&self, sigma_px: f32) -> Option<(Self, f32)> {
        const MOST_SIGMA_PX: f32 = 2.0;
        if sigma_px > MOST_SIGMA_PX {
            let (picture, reduction) = Self::new(self.halved()?)?.softened(sigma_px / 2.0)?;
            return Some((picture, 2.0 * reduction));
        }
        let passes = sigma_px.powi(2).round() as u32;
        Some(((1..passes).fold(self.with_detail(-1), |picture, _| picture.with_detail(-1)), 1.0))
    }

    /// Adds `gain` times what a blur of sigma 1 takes away.
    fn with_detail(&self, gain: i16) -> Self {
        let (mut levels, mut columns) = (Vec::with_capacity(self.levels.len()), vec![0; self.width + 4]);
        let binomial = |[a, b, c, d, e]: [u16; 5]| a + e + 4 * (b + d) + 6 * c;
        for y in 0..self.height {
            let [a, b, c, d, e] = self.rows_around(y);
            for (x, column) in columns[2..self.width + 2].iter_mut().enumerate() {
                *column = binomial([a[x].into(), b[x].into(), c[x].into(), d[x].into(), e[x].into()]);
            }
            extend_ends(&mut columns);
            levels.extend(columns.windows(5).zip(c).map(|(near, &pixel)| {
                let detail =
                    i16::from(pixel) - (binomial([near[0], near[1], near[2], near[3], near[4]]) >> 8) as i16;
                (i16::from(pixel) + gain * detail).clamp(0, 255) as u8
            }));
        }
        Self(Plane { levels, ..self.0 })
    }

    /// Three times as large each way, by Catmull-Rom, which keeps edges between one-pixel modules distinct.
    pub fn tripled(&self) -> Self {
        /// In 27ths, for a third of a pixel before, at and after the middle one of five.
        const KERNELS: [[i32; 5]; 3] = [[-1, 9, 21, -2, 0], [0, 0, 27, 0, 0], [0, -2, 21, 9, -1]];
        let (mut levels, mut columns) = (Vec::with_capacity(9 * self.levels.len()), vec![0; self.width + 4]);
        for (rows, down) in (0..self.height).flat_map(|y| KERNELS.map(|kernel| (self.rows_around(y), kernel)))
        {
            for (x, column) in columns[2..self.width + 2].iter_mut().enumerate() {
                *column = (0..5).map(|tap| down[tap] * i32::from(rows[tap][x])).sum();
            }
            extend_ends(&mut columns);
            for near in columns.windows(5) {
                let sum = |across: &[i32; 5]| (0..5).map(|tap| across[tap] * near[tap]).sum::<i32>();
                levels.extend(KERNELS.iter().map(|across| (sum(across) / (27 * 27)).clamp(0, 255) as u8));
            }
        }
        Self(Plane { width: 3 * self.width, height: 3 * self.height, levels })
    }

    fn rows_around(&self, y: usize) -> [&[u8]; 5] {
        [0, 1, 2, 3, 4].map(|tap| self.row((y + tap).saturating_sub(2).min(self.height - 1)))
    }
}

/// Repeats a row's first and last values into the two spare places at each end.
fn extend_ends<T: Copy>(row: &mut [T]) {
    if let [a, b, first, .., last, y, z] = row {
        (*a, *b, *y, *z) = (*first, *first, *last, *last);
    }
}

//! A grey crop on the CPU, sampled along lines.

use std::ops::Deref;

use glam::Vec2;

use crate::filters::Plane;

/// Lines are walked in fixed point, which is several times faster than rounding floats.
const FRACTION_BITS: u32 = 16;
const ONE: f32 = (1 << FRACTION_BITS) as f32;

/// A plane with at least two pixels each way to interpolate between.
pub struct Picture(Plane);

impl Deref for Picture {
    type Target = Plane;

    fn deref(&self) -> &Plane {
        &self.0
    }
}

impl Picture {
    pub fn new(plane: Plane) -> Option<Self> {
        (plane.width >= 2 && plane.height >= 2).then_some(Self(plane))
    }

    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    pub fn contains(&self, at: Vec2) -> bool {
        at.cmpge(Vec2::ZERO).all() && at.cmple(self.size()).all()
    }

    /// Fills `profile` with the values at `from`, `from + step`, and so on.
    pub fn sample_line(&self, from: Vec2, step: Vec2, profile: &mut [f32]) {
        let ([mut x, mut y], [dx, dy]) = (fixed(from - 0.5), fixed(step));
        for value in profile {
            *value = self.interpolate(x, y);
            (x, y) = (x.wrapping_add(dx), y.wrapping_add(dy));
        }
    }

    #[inline(always)]
    fn interpolate(&self, x: i32, y: i32) -> f32 {
        let inside = |at: i32, size: usize| at.max(0).min(((size as i32 - 1) << FRACTION_BITS) - 1) as usize;
        let (x, y) = (inside(x, self.width), inside(y, self.height));
        let near = &self.levels[(y >> FRACTION_BITS) * self.width + (x >> FRACTION_BITS)..][..self.width + 2];
        let (right, down) = ((x >> 8 & 255) as i32, (y >> 8 & 255) as i32);
        let across = |i: usize| i32::from(near[i]) * (256 - right) + i32::from(near[i + 1]) * right;
        (across(0) * (256 - down) + across(self.width) * down) as f32 / ONE
    }

    /// An unsharp mask, which reopens the one-module gaps that blur has all but closed.
    pub fn sharpened(&self) -> Self {
        const BINOMIAL: [f32; 5] = [1.0 / 16.0, 4.0 / 16.0, 6.0 / 16.0, 4.0 / 16.0, 1.0 / 16.0];
        const GAIN: i16 = 2;
        let mut result = self.filtered(&[BINOMIAL]);
        for (blurred, &pixel) in result.0.levels.iter_mut().zip(&self.levels) {
            let detail = i16::from(pixel) - i16::from(*blurred);
            *blurred = (i16::from(pixel) + GAIN * detail).clamp(0, 255) as u8;
        }
        result
    }

    /// Three times as large each way, by Catmull-Rom, which keeps edges between one-pixel modules distinct.
    pub fn tripled(&self) -> Self {
        const THIRD: [f32; 4] = [-2.0 / 27.0, 21.0 / 27.0, 9.0 / 27.0, -1.0 / 27.0];
        let [a, b, c, d] = THIRD;
        self.filtered(&[[d, c, b, a, 0.0], [0.0, 0.0, 1.0, 0.0, 0.0], [0.0, a, b, c, d]])
    }

    /// A separable filter that writes one pixel per kernel, each way, for every pixel that it reads.
    fn filtered(&self, kernels: &[[f32; 5]]) -> Self {
        let (width, height) = (self.width * kernels.len(), self.height * kernels.len());
        let mut pixels = vec![0; width * height];
        let mut line = vec![0.0; self.width + 4];
        for (y, out) in pixels.chunks_exact_mut(width).enumerate() {
            line.fill(0.0);
            for (tap, weight) in kernels[y % kernels.len()].iter().enumerate() {
                let row = self.row((y / kernels.len() + tap).saturating_sub(2).min(self.height - 1));
                line[2..].iter_mut().zip(row).for_each(|(sum, &pixel)| *sum += weight * f32::from(pixel));
            }
            let (first, last) = (line[2], line[self.width + 1]);
            line[..2].fill(first);
            line[self.width + 2..].fill(last);
            for (near, out) in line.windows(5).zip(out.chunks_exact_mut(kernels.len())) {
                for (pixel, kernel) in out.iter_mut().zip(kernels) {
                    *pixel = (near.iter().zip(kernel).map(|(a, b)| a * b).sum::<f32>() + 0.5) as u8;
                }
            }
        }
        Self(Plane { width, height, levels: pixels })
    }
}

fn fixed(at: Vec2) -> [i32; 2] {
    (at * ONE).as_ivec2().to_array()
}

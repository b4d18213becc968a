//! A grey crop on the CPU, sampled along lines.

use std::ops::Deref;

use glam::{IVec2, Vec2};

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

    /// How far a ray from inside goes along the unit vector `way` before it leaves.
    pub fn reach_px(&self, from: Vec2, way: Vec2) -> f32 {
        let room = Vec2::select(way.cmpgt(Vec2::ZERO), self.size() - from, from) - 1.0;
        (room / way.abs().max(Vec2::splat(f32::EPSILON))).min_element().max(0.0)
    }

    /// Fills `profile` with the values at `from`, `from + step`, and so on.
    #[inline]
    pub fn sample_line(&self, from: Vec2, step: Vec2, profile: &mut [f32]) {
        let (first, stride) = (fixed(from - 0.5), fixed(step));
        let last = (IVec2::new(self.width as i32, self.height as i32) - 1) * ONE as i32 - 1;
        let is_inside = |at: Vec2| at.cmpge(Vec2::ONE).all() && at.cmple(self.size() - 1.0).all();
        let places = (0..).map(|i| first.wrapping_add(stride.wrapping_mul(IVec2::splat(i))));
        if is_inside(from) && is_inside(from + step * profile.len() as f32) {
            profile.iter_mut().zip(places).for_each(|(value, at)| *value = self.interpolate(at));
        } else {
            let places = places.map(|at| at.min(last).max(IVec2::ZERO));
            profile.iter_mut().zip(places).for_each(|(value, at)| *value = self.interpolate(at));
        }
    }

    #[inline(always)]
    fn interpolate(&self, at: IVec2) -> f32 {
        let (x, y) = (at.x as u32, at.y as u32);
        let index = (y >> FRACTION_BITS) as usize * self.width + (x >> FRACTION_BITS) as usize;
        let near = &self.levels[index..index + self.width + 2];
        let (right, down) = ((x >> 8 & 255) as i32, (y >> 8 & 255) as i32);
        let mix = |a: i32, b: i32, share: i32| (a << 8) + (b - a) * share;
        let across = |i: usize| mix(near[i].into(), near[i + 1].into(), right);
        mix(across(0), across(self.width), down) as f32 / ONE
    }

    /// An unsharp mask, which reopens the one-module gaps that blur has all but closed.
    pub fn sharpened(&self) -> Self {
        const GAIN: i16 = 2;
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
                (i16::from(pixel) + GAIN * detail).clamp(0, 255) as u8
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

fn fixed(at: Vec2) -> IVec2 {
    (at * ONE).as_ivec2()
}

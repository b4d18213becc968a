//! Eight numbers that are worked on at once: a camera's states, or the edges around a sample.

use std::ops::{Add, Mul, Sub};

use bytemuck::cast;
use glam::{Mat4, Vec4, Vec4Swizzles};

#[derive(Clone, Copy, Debug)]
pub(super) struct Lanes(pub Vec4, pub Vec4);

impl Lanes {
    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self(Vec4::splat(value), Vec4::splat(value))
    }

    #[inline(always)]
    pub fn to_array(self) -> [f32; 8] {
        cast([self.0, self.1])
    }

    /// `first`, then all but the last of these.
    #[inline(always)]
    pub fn after(self, first: f32) -> Self {
        Self(self.0.xxyz().with_x(first), self.1.xxyz().with_x(self.0.w))
    }

    /// The sum, if the last four of `other` are 0.
    #[inline(always)]
    pub fn plus_low(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1)
    }

    /// The sum, if its first four are.
    #[inline(always)]
    pub fn plus_high(self, other: Self) -> Self {
        Self(self.0, self.1 + other.1)
    }
}

#[inline(always)]
pub(super) fn transposed(rows: [Vec4; 4]) -> [Vec4; 4] {
    cast(Mat4::transpose(&cast(rows)))
}

/// The sum of each of four vectors.
#[inline(always)]
pub(super) fn sums(vectors: [Vec4; 4]) -> Vec4 {
    let [a, b, c, d] = transposed(vectors);
    (a + b) + (c + d)
}

impl From<[f32; 8]> for Lanes {
    #[inline(always)]
    fn from([a, b, c, d, e, f, g, h]: [f32; 8]) -> Self {
        Self(Vec4::new(a, b, c, d), Vec4::new(e, f, g, h))
    }
}

/// An operator that works lane by lane, with other lanes or with one number for all.
macro_rules! lane_by_lane {
    ($operator:ident, $method:ident) => {
        impl $operator for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }

        impl $operator<f32> for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(Self::splat(other))
            }
        }
    };
}

lane_by_lane!(Add, add);
lane_by_lane!(Sub, sub);
lane_by_lane!(Mul, mul);

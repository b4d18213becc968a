//! Arithmetic on lists of numbers: robust lines, statistics and sums.
//!
//! The browser build does not vectorize loops by itself, so the inner ones take four numbers at a time.

use std::ops::{Add, Mul};

use glam::{Vec2, Vec4};

use crate::geometry::median;

/// The function `offset + slope * x`.
#[derive(Clone, Copy, Default)]
pub(super) struct Line {
    pub offset: f32,
    pub slope: f32,
}

impl Line {
    /// The line through most of `points`, which are in order of x: the median slope between points a third of
    /// the list apart or more, after Theil and Sen.
    pub fn through(points: &[Vec2]) -> Option<Self> {
        let apart = (points.len() / 3).max(2);
        let pairs =
            points.iter().enumerate().flat_map(|(i, a)| points.iter().skip(i + apart).map(move |b| b - a));
        let slope = median(pairs.map(|step| step.y / step.x).collect()).unwrap_or(0.0);
        let offset = median(points.iter().map(|point| point.y - slope * point.x).collect())?;
        Some(Self { offset, slope })
    }

    pub fn at(self, x: f32) -> f32 {
        self.offset + self.slope * x
    }
}

impl Add for Line {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { offset: self.offset + other.offset, slope: self.slope + other.slope }
    }
}

impl Mul<f32> for Line {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self { offset: self.offset * factor, slope: self.slope * factor }
    }
}

/// The least and the greatest value.
pub(super) fn range(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::MAX, f32::MIN), |(least, greatest), value| (least.min(value), greatest.max(value)))
}

pub(super) fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

/// The standard deviation.
pub(super) fn deviation(values: &[f32]) -> f32 {
    let mean = mean(values);
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / values.len() as f32).sqrt()
}

/// The value at a fractional `index`, held level past both ends.
#[inline(always)]
pub(super) fn interpolate(values: &[f32], index: f32) -> f32 {
    let last = values.len() - 1;
    let index = index.clamp(0.0, last as f32);
    let whole = index as u32 as usize;
    let (low, high) = (values[whole.min(last)], values[(whole + 1).min(last)]);
    low + (high - low) * (index - whole as f32)
}

/// `values`, four at a time. Up to three at the end are left out.
#[inline(always)]
pub(super) fn fours(values: &[f32]) -> impl Iterator<Item = Vec4> {
    values.as_chunks().0.iter().map(|&four| Vec4::from_array(four))
}

/// Writes `fours` over the start of `values`.
#[inline(always)]
pub(super) fn store(values: &mut [f32], fours: impl Iterator<Item = Vec4>) {
    for (values, four) in values.as_chunks_mut().0.iter_mut().zip(fours) {
        *values = four.to_array();
    }
}

/// The sum of products. Up to three values at the end are left out.
#[inline(always)]
pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    fours(a).zip(fours(b)).fold(Vec4::ZERO, |sums, (a, b)| sums + a * b).element_sum()
}

/// Adds `values` to `totals`. Up to three values at the end are left out.
#[inline(always)]
pub(super) fn add(totals: &mut [f32], values: &[f32]) {
    for (total, value) in totals.as_chunks_mut().0.iter_mut().zip(fours(values)) {
        *total = (Vec4::from_array(*total) + value).to_array();
    }
}

//! Grey pictures of a pattern's size, and the filters that make two of them comparable.

use glam::Vec2;

use crate::frame::Plane;
use crate::geometry::{Homography, Quad};
use crate::markers::layout::positions;

/// The pixels across a pattern.
pub const SIDE: usize = 16;

/// Grey levels, row by row.
#[derive(Clone, Debug)]
pub struct Tile(pub Vec<f32>);

impl Tile {
    pub fn from_fn(level: impl Fn((usize, usize)) -> f32) -> Self {
        Self(positions(SIDE).map(level).collect())
    }

    /// The picture inside the black square with these `corners`. `ratio` is its side over the square's.
    pub fn seen(crop: &Plane, corners: &Quad, ratio: f32) -> Option<Self> {
        let pixel = ratio / SIDE as f32;
        let to_crop = Homography::from_rectangle(Vec2::ONE, corners)?
            * Homography::scale_and_shift(Vec2::splat(pixel), Vec2::splat((1.0 - ratio) / 2.0));
        Some(Self::from_fn(|(x, y)| {
            let spots = Quad::around(Vec2::new(x as f32, y as f32) + 0.5, Vec2::X / 4.0, Vec2::Y / 4.0);
            spots.0.iter().map(|&spot| crop.sample(to_crop.apply(spot))).sum::<f32>() / 4.0
        }))
    }

    /// With its outermost pixels, which the border darkens, replaced by their neighbours.
    pub fn without_rim(&self) -> Self {
        Self::from_fn(|(x, y)| self.0[y.clamp(1, SIDE - 2) * SIDE + x.clamp(1, SIDE - 2)])
    }

    /// Turned anticlockwise by this many quarters.
    pub fn turned_back(&self, turns: usize) -> Self {
        Self::from_fn(|pixel| {
            let (x, y) = (0..turns).fold(pixel, |(x, y), _| (SIDE - 1 - y, x));
            self.0[y * SIDE + x]
        })
    }

    /// For two [`normalized`](Self::normalized) tiles, their correlation.
    pub fn dot(&self, other: &Self) -> f32 {
        self.0.iter().zip(&other.0).map(|(a, b)| a * b).sum()
    }

    /// With a Gaussian, which leaves out what lies beyond the tile.
    pub fn blurred(&self, deviation: f32) -> Self {
        let (sums, weights) =
            (self.blurred_on_black(deviation), Self::from_fn(|_| 1.0).blurred_on_black(deviation));
        Self(sums.0.iter().zip(weights.0).map(|(sum, weight)| sum / weight).collect())
    }

    /// The same with zeros beyond it.
    pub fn blurred_on_black(&self, deviation: f32) -> Self {
        let weights: [f32; SIDE] =
            std::array::from_fn(|apart| (-0.5 * (apart as f32 / deviation).powi(2)).exp());
        let total = 2.0 * weights.iter().sum::<f32>() - weights[0];
        // Along the rows, which it writes as columns.
        let across = |tile: &Self| {
            Self::from_fn(|(y, x)| {
                (0..SIDE).map(|from| weights[from.abs_diff(x)] * tile.0[y * SIDE + from]).sum::<f32>() / total
            })
        };
        across(&across(self))
    }

    fn mean(&self) -> f32 {
        self.0.iter().sum::<f32>() / self.0.len() as f32
    }

    pub fn deviation(&self) -> f32 {
        let mean = self.mean();
        (self.0.iter().map(|level| (level - mean).powi(2)).sum::<f32>() / self.0.len() as f32).sqrt()
    }

    /// With a mean of 0 and a sum of squares of 1, unless it is flat.
    pub fn normalized(&self) -> Self {
        let (mean, scale) = (self.mean(), 1.0 / (self.deviation() * SIDE as f32).max(1e-3));
        Self(self.0.iter().map(|level| (level - mean) * scale).collect())
    }
}

//! A part of a picture, seen straight on.

use glam::{UVec2, Vec2};

use crate::geometry::Homography;

const MAX_SIZE: UVec2 = UVec2::new(8192, 2048);

/// A part of a frame to straighten.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crop {
    /// From the crop's pixels to the frame's. Outside the frame, its edge pixels repeat.
    pub to_source: Homography,
    /// The crop's size, which is held to between 1×1 and 8192×2048.
    pub size: UVec2,
    /// How many samples are averaged down each pixel's height: more than one makes a profile.
    pub taps: u32,
    /// The pyramid level to sample.
    pub level: u32,
}

impl Crop {
    /// A crop from the coarsest level that has a pixel for each of its own, in its finer direction.
    pub fn new(to_source: Homography, size: UVec2) -> Self {
        let middle = size.as_vec2() / 2.0;
        let step_px =
            |axis: Vec2| to_source.apply(middle - axis / 2.0).distance(to_source.apply(middle + axis / 2.0));
        let level = (step_px(Vec2::X).min(step_px(Vec2::Y)) as u32).max(1).ilog2();
        Self { to_source, size, taps: 1, level }
    }

    /// Averages `taps` samples down each pixel's height.
    pub fn averaged(self, taps: u32) -> Self {
        Self { taps, ..self }
    }

    pub(super) fn pixels(&self) -> UVec2 {
        self.size.clamp(UVec2::ONE, MAX_SIZE)
    }
}

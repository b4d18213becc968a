//! A small grey copy of a frame, at several sizes.

use glam::Vec2;

use super::Bounds;
use crate::frame::{Frame, Plane};
use crate::geometry::Quad;
use crate::gpu::Result;

/// A quarter of 1080p: motion to a third of a frame pixel, for 130 KB of readback.
const MAX_SIDE: u32 = 512;
/// The coarsest level is searched exhaustively, so it must be tiny.
const COARSEST_SIDE: usize = 64;
/// Samples along each side of an [`Appearance`].
const APPEARANCE_SIDE: usize = 10;
/// It takes in the quiet zone too: bars alone blur to an even grey.
const APPEARANCE_MARGIN: f32 = 0.2;

/// What the tracker sees of a frame.
pub struct Thumbnail {
    /// Finest first, each half the size of the one before.
    pub(super) levels: Vec<Plane>,
    /// Frame pixels to a pixel of the finest level.
    pub(super) scale: f32,
    /// What it shows, in frame pixels.
    pub(super) bounds: Bounds,
}

/// An object's coarse appearance, with brightness and contrast taken out.
#[derive(Clone)]
pub(super) struct Appearance([f32; APPEARANCE_SIDE * APPEARANCE_SIDE]);

impl Thumbnail {
    /// The thumbnail of `frame`, which lies at `origin` in the video, and each of whose pixels stands for `shrink`
    /// of the video's.
    pub async fn of(frame: &Frame, origin: Vec2, shrink: u32) -> Result<Self> {
        let size = frame.size();
        let scale = size.max_element().div_ceil(MAX_SIDE).next_power_of_two();
        let levels = std::iter::successors(Some(frame.overview(scale.ilog2()).await?), halve).collect();
        let bounds = Bounds { min: origin, max: origin + (size * shrink).as_vec2() };
        Ok(Self { levels, scale: (scale * shrink) as f32, bounds })
    }

    /// Frame pixels to a pixel of `level`.
    pub(super) fn scale_of(&self, level: usize) -> f32 {
        self.scale * (1 << level) as f32
    }

    /// The coarsest level whose pixels are no wider than `step_px` frame pixels.
    pub(super) fn level_for(&self, step_px: f32) -> usize {
        (((step_px / self.scale) as u32).max(1).ilog2() as usize).min(self.levels.len() - 1)
    }

    /// How the frame looks in and around `quad`.
    pub(super) fn appearance(&self, quad: &Quad) -> Appearance {
        let span = 1.0 + 2.0 * APPEARANCE_MARGIN;
        let level = self.level_for(span * quad.area().sqrt() / APPEARANCE_SIDE as f32);
        let [a, b, c, d] = quad.map(|corner| (corner - self.bounds.min) / self.scale_of(level)).0;
        let share = |i: usize| span * (i as f32 + 0.5) / APPEARANCE_SIDE as f32 - APPEARANCE_MARGIN;
        let samples: [f32; _] = std::array::from_fn(|i| {
            let (across, down) = (share(i % APPEARANCE_SIDE), share(i / APPEARANCE_SIDE));
            self.levels[level].sample(a.lerp(b, across).lerp(d.lerp(c, across), down))
        });
        let mean = samples.iter().sum::<f32>() / samples.len() as f32;
        let length = samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f32>().sqrt().max(1.0);
        Appearance(samples.map(|sample| (sample - mean) / length))
    }
}

impl Appearance {
    /// The correlation of the two: 1 if they are alike, about 0 if unrelated.
    pub fn likeness(&self, other: &Self) -> f32 {
        self.0.iter().zip(&other.0).map(|(a, b)| a * b).sum()
    }
}

fn halve(plane: &Plane) -> Option<Plane> {
    (plane.width.max(plane.height) > COARSEST_SIDE).then(|| plane.halved())?
}

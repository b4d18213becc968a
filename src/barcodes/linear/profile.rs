//! Brightness along a line across the bars.

use std::ops::Range;

use super::numbers::{deviation, dot, interpolate, range};

/// Slopes are compared over this many samples: about two modules.
const LIKE_REACH: usize = 7;
/// Soft bars and their spaces lie about this many standard deviations apart.
const CONTRAST_DEVIATIONS: f32 = 2.5;
/// A shadow leaves this share of the light or more.
const DEEPEST_SHADOW: f32 = 0.2;

/// Brightness across the bars. Sample `i` covers the positions from `i` to `i + 1`.
#[derive(Clone)]
pub(super) struct Profile {
    pub samples: Vec<f32>,
    /// The strip's column at which the profile begins.
    pub first_column: usize,
    /// The samples within the region itself.
    pub region: Range<usize>,
    /// Whether the picture, and not just the strip, ends at each end of the profile.
    pub meets_frame: [bool; 2],
    /// The usual difference between bars and spaces, from the middle of the region.
    pub contrast: f32,
}

impl Profile {
    pub fn new(samples: Vec<f32>, first_column: usize, region: Range<usize>, meets_frame: [bool; 2]) -> Self {
        let inset = region.len() / 5;
        let contrast = CONTRAST_DEVIATIONS * deviation(&samples[region.start + inset..region.end - inset]);
        Self { samples, first_column, region, meets_frame, contrast }
    }

    pub fn length(&self) -> f32 {
        self.samples.len() as f32
    }

    /// The brightness at a position along the strip.
    pub fn at_column(&self, column: f32) -> f32 {
        interpolate(&self.samples, column - self.first_column as f32 - 0.5)
    }

    /// How well `other`, from the same strip, correlates with this within the region. Slopes are compared,
    /// because lighting differs from top to bottom.
    pub fn likeness(&self, other: &Self) -> f32 {
        let first = [self, other]
            .map(|profile| profile.first_column + profile.region.start)
            .into_iter()
            .fold(0, usize::max);
        let [ours, theirs] = [self, other].map(|profile| {
            let samples =
                profile.samples.get(first - profile.first_column..profile.region.end).unwrap_or_default();
            samples.windows(LIKE_REACH).map(|near| near[LIKE_REACH - 1] - near[0]).collect::<Vec<_>>()
        });
        dot(&ours, &theirs) / (dot(&ours, &ours) * dot(&theirs, &theirs)).sqrt()
    }

    /// The integral from the start to each whole position.
    pub fn running_totals(&self) -> Vec<f32> {
        let mut total = 0.0;
        let running = self.samples.iter().map(|sample| {
            total += sample;
            total
        });
        [0.0].into_iter().chain(running).collect()
    }

    /// The mean between each of `borders` and the next, or over one sample if they are nearer. The two
    /// `outside` levels lie left and right of the profile.
    pub fn resampled(&self, borders: &[f32], [left, right]: [f32; 2]) -> Vec<f32> {
        let totals = self.running_totals();
        let integral =
            |at: f32| interpolate(&totals, at) + left * at.min(0.0) + right * (at - self.length()).max(0.0);
        let mean = |pair: &[f32]| {
            let (middle, half) = ((pair[0] + pair[1]) / 2.0, (pair[1] - pair[0]).abs().max(1.0) / 2.0);
            (integral(middle + half) - integral(middle - half)) / (2.0 * half)
        };
        borders.windows(2).map(mean).collect()
    }

    /// Restores narrow bars: adds `gain` times what averaging over `width` samples would take away.
    pub fn sharpened(&self, width: f32, gain: f32) -> Self {
        let at = |position| interpolate(&self.samples, position);
        let sharpen = |(index, &sample): (usize, &f32)| {
            let around = (at(index as f32 - width) + at(index as f32 + width)) / 2.0;
            sample + gain * (sample - around)
        };
        self.with_samples(self.samples.iter().enumerate().map(sharpen).collect())
    }

    /// Evenly lit, if whatever is dark over `width` samples is a shadow. The light is the profile's
    /// morphological closing, which fills in the bars and keeps a shadow's edge sharp.
    pub fn unshaded(&self, width: f32) -> Self {
        let reach = (width / 2.0) as usize;
        // The greatest value within reach, negated, so that a second pass gives the least of those.
        let dilated = |values: &[f32]| {
            let near =
                |index: usize| &values[index.saturating_sub(reach)..values.len().min(index + reach + 1)];
            (0..values.len()).map(|index| -range(near(index).iter().copied()).1).collect::<Vec<_>>()
        };
        let (mut samples, brightest) =
            (dilated(&dilated(&self.samples)), range(self.samples.iter().copied()).1);
        for (light, sample) in samples.iter_mut().zip(&self.samples) {
            *light = sample / (*light / brightest).max(DEEPEST_SHADOW);
        }
        self.with_samples(samples)
    }

    /// A profile of the same columns.
    pub fn with_samples(&self, samples: Vec<f32>) -> Self {
        Self::new(samples, self.first_column, self.region.clone(), self.meets_frame)
    }
}

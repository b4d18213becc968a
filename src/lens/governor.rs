//! Trades quality for frame rate on a slow device. Only our own work counts: less of it would not shorten
//! a wait for the GPU or the camera.

use std::time::Duration;

use serde::Serialize;

use crate::geometry::median;

/// Below 20 frames a second, highlights visibly lag.
const TOO_SLOW_MS: f32 = 50.0;
/// A step up can double the work, and should then still be fast enough.
const FAST_MS: f32 = 22.0;
/// A step is decided on the median of this many frames, which a shader compilation does not move.
const WINDOW_FRAMES: usize = 15;
/// What a frame may spend on codes that did not read at the first try.
const RETRY_BUDGET: Duration = Duration::from_millis(4);
/// A recorded frame gets this, which hardly any uses up.
const RECORDED_BUDGET: Duration = Duration::from_millis(100);
/// Even a slow device retries on one frame in this many, or it would never read a hard code.
const RETRY_INTERVAL: u64 = 8;

/// How much work a video frame gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// Everything.
    #[default]
    Full,
    /// Hard barcodes are retried on fewer frames.
    Reduced,
    /// Also, markers and lines are sought at half size, and barcodes only followed on every other frame.
    Minimal,
}

#[derive(Default)]
pub(super) struct Governor {
    quality: Quality,
    recent_ms: Vec<f32>,
    frames: u64,
}

/// The work that one frame gets.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub quality: Quality,
    /// The time for retries, or `None` if barcodes are only followed.
    pub barcode_budget: Option<Duration>,
    /// The pyramid level for markers and lines.
    pub coarse_level: u32,
}

impl Plan {
    /// For a video that can wait.
    pub const RECORDED: Self =
        Self { quality: Quality::Full, barcode_budget: Some(RECORDED_BUDGET), coarse_level: 0 };
}

impl Governor {
    pub fn plan(&mut self) -> Plan {
        self.frames += 1;
        let (quality, is_minimal) = (self.quality, self.quality == Quality::Minimal);
        let retries = quality == Quality::Full || self.frames.is_multiple_of(RETRY_INTERVAL);
        let scans = !is_minimal || self.frames.is_multiple_of(2);
        let budget = if retries { RETRY_BUDGET } else { Duration::ZERO };
        Plan { quality, barcode_budget: scans.then_some(budget), coarse_level: is_minimal.into() }
    }

    /// Takes in the work that a frame took.
    pub fn record(&mut self, took: Duration) {
        self.recent_ms.push(took.as_secs_f32() * 1e3);
        if self.recent_ms.len() <= WINDOW_FRAMES {
            return;
        }
        // By pairs, because frames alternate between light and heavy at the lowest quality.
        let means = self.recent_ms.windows(2).map(|pair| pair[0].midpoint(pair[1]));
        let median = median(means.collect()).unwrap_or_default();
        self.recent_ms.clear();
        self.quality = match self.quality {
            Quality::Full if median > TOO_SLOW_MS => Quality::Reduced,
            Quality::Reduced if median > TOO_SLOW_MS => Quality::Minimal,
            Quality::Reduced if median < FAST_MS => Quality::Full,
            Quality::Minimal if median < FAST_MS => Quality::Reduced,
            unchanged => unchanged,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(governor: &mut Governor, frame_ms: impl IntoIterator<Item = u64>) -> Quality {
        frame_ms.into_iter().for_each(|ms| governor.record(Duration::from_millis(ms)));
        governor.plan().quality
    }

    #[test]
    fn quality_steps_down_while_slow_and_back_up_when_fast() {
        let mut governor = Governor::default();
        let steps = [80, 80, 80, 30, 10, 10].map(|ms| after(&mut governor, [ms; 16]));
        use Quality::*;
        assert_eq!(steps, [Reduced, Minimal, Minimal, Minimal, Reduced, Full]);
    }

    #[test]
    fn one_long_stall_changes_nothing() {
        assert_eq!(after(&mut Governor::default(), [3000].into_iter().chain([10; 15])), Quality::Full);
    }
}

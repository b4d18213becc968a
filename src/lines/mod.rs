//! Finds straight lines.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::filters::Frame;
use crate::gpu::Result;

/// What to find.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), serde(rename_all = "camelCase"))]
#[serde(default, rename = "LineOptions")]
pub struct Options {}

/// The line `rho = x cos(theta) + y sin(theta)`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), serde(rename_all = "camelCase"))]
pub struct Line {
    /// In pixels.
    pub rho: f32,
    /// In radians.
    pub theta: f32,
    /// The length in pixels that edges back.
    pub support: f32,
    /// Where they back it.
    #[cfg_attr(target_family = "wasm", tsify(type = "[[number, number], [number, number]][]"))]
    pub segments: Vec<[Vec2; 2]>,
}

/// Finds lines in a picture, or in the frames of a video.
#[derive(Default)]
pub struct Finder {}

impl Finder {
    /// The lines of the frame, best first.
    pub async fn find(&self, _frame: &Frame, _options: &Options) -> Result<Vec<Line>> {
        Ok(Vec::new())
    }
}

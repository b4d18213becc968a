//! Finds square markers.

use serde::{Deserialize, Serialize};

use crate::filters::Frame;
use crate::geometry::Quad;
use crate::gpu::Result;

/// What to find.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), serde(rename_all = "camelCase"))]
#[serde(default, rename = "MarkerOptions")]
pub struct Options {}

/// A marker that was identified.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), serde(rename_all = "camelCase"))]
pub struct Marker {
    /// Its family.
    pub family: String,
    /// What is printed.
    pub id: u32,
    /// Clockwise from the marker's own top-left.
    pub corners: Quad,
    /// The tracker's identity, in video.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub track_id: Option<u32>,
}

/// Every marker in the frame, without poses.
pub async fn detect(_frame: &Frame, _options: &Options) -> Result<Vec<Marker>> {
    Ok(Vec::new())
}

/// Gives each marker its pose, from its corners in a picture of `size`.
pub fn estimate_poses(_markers: &mut [Marker], _size: glam::UVec2, _options: &Options) {}

//! Finds and reads barcodes.

use serde::{Deserialize, Serialize};

use crate::filters::{Frame, Plane};
use crate::geometry::Quad;
use crate::gpu::Result;

/// What to read.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), serde(rename_all = "camelCase"))]
#[serde(default, rename = "BarcodeOptions")]
pub struct Options {}

/// A code that was read.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), serde(rename_all = "camelCase"))]
pub struct Barcode {
    /// The symbology.
    pub format: String,
    /// What is printed.
    pub text: String,
    /// Clockwise from the symbol's own top-left.
    pub corners: Quad,
    /// The tracker's identity, in video.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub track_id: Option<u32>,
}

/// Something that looks like a code.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), serde(rename_all = "camelCase"))]
pub struct Region {
    /// Its outline.
    pub corners: Quad,
}

/// What a scan found.
#[derive(Clone, Debug, Default)]
pub struct Scan {
    /// Codes that were read.
    pub barcodes: Vec<Barcode>,
    /// Regions that were not.
    pub regions: Vec<Region>,
}

/// Reads every code in a still picture.
pub async fn scan(_frame: &Frame, _options: &Options) -> Result<Scan> {
    Ok(Scan::default())
}

/// Reads codes on the CPU alone.
pub fn scan_without_gpu(_gray: &Plane, _options: &Options) -> Scan {
    Scan::default()
}

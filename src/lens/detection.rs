//! Results.

use serde::Serialize;

use crate::filters::Lap;
use crate::gpu::{Backend, Cost, Image};

/// What was found in one picture. Coordinates are in its pixels, from its top-left corner.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Detection {
    /// The picture's width.
    pub width: u32,
    /// The picture's height.
    pub height: u32,
    /// What did the work.
    pub backend: Backend,
    /// Codes that were read.
    #[cfg(feature = "barcodes")]
    pub barcodes: Vec<crate::barcodes::Barcode>,
    /// What looks like a code, but was not read.
    #[cfg(feature = "barcodes")]
    pub regions: Vec<crate::barcodes::Region>,
    /// Markers.
    #[cfg(feature = "markers")]
    pub markers: Vec<crate::markers::Marker>,
    /// Lines, best first.
    #[cfg(feature = "lines")]
    pub lines: Vec<crate::lines::Line>,
    /// What it cost.
    pub timing: Timing,
    /// Each stage's image, if [`Options::inspect`](super::Options::inspect) is on.
    #[serde(skip)]
    pub stages: Vec<(&'static str, Image)>,
}

/// What a picture cost, from its decoded pixels to the result.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Timing {
    /// All of it, upload and readback included.
    pub total_ms: f64,
    /// Our own work on the CPU: only time inside wgpu, and waiting, is left out.
    pub cpu_ms: f64,
    /// Bytes copied from the GPU.
    pub readback_bytes: u64,
    /// Waits for the GPU.
    pub round_trips: u32,
    /// Shader passes.
    pub passes: u32,
    /// Texels in the passes' results.
    pub fragments: u64,
    /// Textures, buffers and pipelines made: none once warm.
    pub allocations: u32,
    /// Each stage's time, if [`Options::inspect`](super::Options::inspect) is on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub laps: Vec<Lap>,
}

impl Detection {
    pub(super) fn empty(size: glam::UVec2, backend: Backend) -> Self {
        Self {
            width: size.x,
            height: size.y,
            backend,
            #[cfg(feature = "barcodes")]
            barcodes: Vec::new(),
            #[cfg(feature = "barcodes")]
            regions: Vec::new(),
            #[cfg(feature = "markers")]
            markers: Vec::new(),
            #[cfg(feature = "lines")]
            lines: Vec::new(),
            timing: Timing::default(),
            stages: Vec::new(),
        }
    }

    pub(super) fn costing(self, cost: Cost) -> Self {
        let timing = Timing {
            total_ms: cost.total.as_secs_f64() * 1e3,
            cpu_ms: cost.cpu.as_secs_f64() * 1e3,
            readback_bytes: cost.readback_bytes,
            round_trips: cost.round_trips,
            passes: cost.passes,
            fragments: cost.fragments,
            allocations: cost.allocations,
            laps: self.timing.laps,
        };
        Self { timing, ..self }
    }
}

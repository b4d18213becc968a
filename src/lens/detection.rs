//! Results.

use serde::Serialize;

use super::{Quality, Route};
use crate::frame::{Frame, Lap};
use crate::geometry::Quad;
use crate::gpu::{Backend, Cost, Image};
use crate::tracking::Changes;

/// What was found in one picture. Coordinates are in its pixels, from its top-left corner.
#[derive(Clone, Debug, Default, Serialize)]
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
    /// The pose of the board in the marker options, if any of it is in view.
    #[cfg(feature = "markers")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<crate::markers::Pose>,
    /// The intrinsics that poses were computed with: those given, fitted to this picture, or an estimate.
    #[cfg(feature = "markers")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub intrinsics: Option<crate::markers::Intrinsics>,
    /// Whether their focal length was given, estimated or only guessed.
    #[cfg(feature = "markers")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focal_length: Option<crate::markers::FocalLength>,
    /// The corners in view of the ChArUco board in the marker options.
    #[cfg(feature = "markers")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub charuco_corners: Vec<crate::markers::CharucoCorner>,
    /// Lines, best first.
    #[cfg(feature = "lines")]
    pub lines: Vec<crate::lines::Line>,
    /// In video, what is seen for the first time since it last left.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub entered: Vec<Tracked>,
    /// In video, what has been gone for a moment.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left: Vec<Tracked>,
    /// With [`count`](super::Options::count), the codes that this frame adds to the count.
    #[cfg(feature = "barcodes")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub counted: Vec<crate::barcodes::Barcode>,
    /// Codes that it takes out of the count: a product that proves to have counted twice, or a code that
    /// is in `counted` again because its add-on has been read.
    #[cfg(feature = "barcodes")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub uncounted: Vec<crate::barcodes::Barcode>,
    /// Codes to keep apart from the count: they may have been counted before the camera lost its place.
    #[cfg(feature = "barcodes")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unsure: Vec<crate::barcodes::Barcode>,
    /// Codes that are unsure no longer. Those that proved to be new are in `counted` too.
    #[cfg(feature = "barcodes")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settled: Vec<crate::barcodes::Barcode>,
    /// What it cost.
    pub timing: Timing,
    /// Each stage's image, if [`inspect`](super::Options::inspect) is on.
    #[serde(skip)]
    pub stages: Vec<(&'static str, Image)>,
    /// The outlines of what looks like a barcode, but has been found to be something else.
    #[serde(skip)]
    pub(super) explained: Vec<Quad>,
}

/// A code or a marker that entered or left.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(untagged)]
#[allow(clippy::large_enum_variant, reason = "events are rare")]
pub enum Tracked {
    /// A barcode.
    #[cfg(feature = "barcodes")]
    Barcode(crate::barcodes::Barcode),
    /// A marker.
    #[cfg(feature = "markers")]
    Marker(crate::markers::Marker),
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
    /// How the pixels reached the jobs. The command's JSON leaves it out, since a still's timing is all numbers there.
    #[cfg_attr(not(target_family = "wasm"), serde(skip))]
    pub route: Route,
    /// In live video that is still or shows nothing like a code, how long after this frame the next need not
    /// be searched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rest_ms: Option<u32>,
    /// In video, how much work the frame got.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quality: Option<Quality>,
    /// Each stage's time, if [`inspect`](super::Options::inspect) is on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub laps: Vec<Lap>,
}

impl Detection {
    pub(super) fn empty(size: glam::UVec2, backend: Backend, route: Route) -> Self {
        let timing = Timing { route, ..Timing::default() };
        Self { width: size.x, height: size.y, backend, timing, ..Self::default() }
    }

    pub(super) fn add_trace(&mut self, frame: Frame) {
        let (laps, stages) = frame.into_trace();
        self.timing.laps.extend(laps);
        self.stages.extend(stages);
    }

    pub(super) fn announce<T>(&mut self, changes: Changes<T>, tracked: fn(T) -> Tracked) {
        self.entered.extend(changes.entered.into_iter().map(tracked));
        self.left.extend(changes.left.into_iter().map(tracked));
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
            ..self.timing
        };
        Self { timing, ..self }
    }
}

//! Canny's last stage: weak edges are kept where they join strong ones.
//!
//! The edges are packed 128 to a texel and flooded with bit operations. How many passes that takes
//! depends on the picture, so after each round the GPU is asked whether anything still moved.

use glam::UVec2;

use super::plan::Plan;
use super::{FilterError, Result};
use crate::filters::pack_bits;
use crate::gpu::{Format, Gpu, Image, shader};

shader! {
    GradeRidges = "filters/grade_ridges" { low: f32, high: f32 }
    Flood = "filters/flood" { edges: Image, ridges: Image }
    ChangedRows = "filters/changed_rows" { before: Image, after: Image }
    UnpackBits = "filters/unpack_bits" { bits: Image }
}

/// A pass follows an edge for 16 to 32 pixels, so one round settles most photos.
const ROUND_PASSES: u32 = 8;
/// Enough to follow an edge several times around a 4K frame.
const MAX_ROUNDS: u32 = 256;

/// A mask of the `strength`s above `high`, and of those above `low` that are joined to one of them.
pub(super) fn hysteresis(strength: Image, low: f32, high: f32) -> Plan {
    let graded = GradeRidges { low, high }.pass().map(&strength, Format::R8);
    let (size, ridges, strong) = (graded.size(), pack_bits(&graded, 0.25), pack_bits(&graded, 0.75));
    Plan::later(async move |gpu| {
        let bits = flood(&gpu, strong, &ridges).await?;
        Ok(UnpackBits { bits }.pass().render(size, Format::R8))
    })
}

async fn flood(gpu: &Gpu, mut edges: Image, ridges: &Image) -> Result<Image> {
    let size = ridges.size();
    let spread = |edges| Flood { edges, ridges: ridges.clone() }.pass().render(size, Format::Rgba32Uint);
    for _ in 0..MAX_ROUNDS {
        let before = (1..ROUND_PASSES).fold(edges, |edges, _| spread(edges));
        edges = spread(before.clone());
        let changed =
            ChangedRows { before, after: edges.clone() }.pass().render(UVec2::new(size.y, 1), Format::Rgba8);
        if gpu.read(&changed).await?.bytes().iter().all(|&flag| flag == 0) {
            return Ok(edges);
        }
    }
    Err(FilterError::EndlessEdge)
}

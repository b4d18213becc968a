//! The part of the frame that is read back for a candidate.

use glam::{UVec2, Vec2};

use super::outline::thickness;
use crate::filters::Crop;
use crate::geometry::{Homography, Quad};

/// A marker thicker than this is halved. The fit takes a fixed number of samples, so it gains as much
/// from pixels averaged as it loses in sharpness.
const MAX_UNHALVED_PX: f32 = 64.0;
/// Halving again takes a pass over the whole frame, so it goes on only while a marker is thicker or
/// longer than this.
const MAX_THICKNESS_PX: f32 = 160.0;
const MAX_LENGTH_PX: f32 = 400.0;
/// The margin, as a share of the marker's extent and in pixels. It covers the quiet zone, and on a
/// small marker the background that blur carries into it.
const MARGIN_SHARE: f32 = 0.08;
const MARGIN_PX: f32 = 6.0;

/// An upright window around `outline`. Its pixels are the frame's own, or exact means of them, since
/// resampling would add blur where a small marker has no sharpness to spare.
pub fn around(outline: &Quad) -> Crop {
    let excess = (thickness(outline) / MAX_THICKNESS_PX).max(outline.size().max_element() / MAX_LENGTH_PX);
    let least = if thickness(outline) > MAX_UNHALVED_PX { 2 } else { 1 };
    let shrink = (excess.ceil() as u32).next_power_of_two().max(least);
    let (min, max) = outline.map(|corner| corner / shrink as f32).bounds();
    let margin = (max - min) * MARGIN_SHARE + MARGIN_PX;
    let (origin, end) = ((min - margin).floor(), (max + margin).ceil());
    Crop {
        to_source: Homography::scale_and_shift(Vec2::splat(shrink as f32), origin * shrink as f32),
        size: (end - origin).as_uvec2().max(UVec2::splat(2)),
        taps: 1,
        // A bilinear tap between four pixels does the last halving.
        level: shrink.ilog2().saturating_sub(1),
    }
}

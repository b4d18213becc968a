//! The part of the frame that is read back for a candidate.

use glam::Vec2;

use super::codebook::Codebook;
use super::layout::Layout;
use super::outline::{Outline, thickness};
use crate::frame::{Plane, Window};
use crate::geometry::{Homography, Quad};

/// A marker thicker than this is halved. The fit takes a fixed number of samples, so it gains as much
/// from pixels averaged as it loses in sharpness.
const MAX_UNHALVED_PX: f32 = 48.0;
/// Halving again takes a pass over the whole frame, so it goes on only while a marker is thicker or
/// longer than this.
const MAX_THICKNESS_PX: f32 = 160.0;
const MAX_LENGTH_PX: f32 = 400.0;
/// The margin, as a share of the marker's extent and in pixels. It covers the quiet zone, and on a
/// small marker the background that blur carries into it.
const MARGIN_SHARE: f32 = 0.08;
const MARGIN_PX: f32 = 6.0;

/// A window's pixels.
pub struct Crop {
    pub plane: Plane,
    pub to_frame: Homography,
}

impl Crop {
    /// Of `windows`, from the pixels that the frame gave for them.
    pub fn all(windows: &[Window], planes: Vec<Plane>) -> Vec<Self> {
        windows
            .iter()
            .zip(planes)
            .map(|(window, plane)| Self { plane, to_frame: window.to_source() })
            .collect()
    }
}

/// A window that holds the marker with this `outline`, in whichever layout of `books` it is.
pub fn around(outline: &Outline, books: &[Codebook]) -> Window {
    let layouts =
        books.iter().map(|book| &book.layout).filter(|layout| layout.is_light() == outline.is_light);
    covering(&outline.corners, layouts.map(|layout| overhang(layout, 0.0)).fold(0.0, f32::max))
}

/// A window that holds a marker of `layout` up to `room_cells` away from these `corners`.
pub fn with_room(corners: &Quad, layout: &Layout, room_cells: f32) -> Window {
    covering(corners, overhang(layout, room_cells))
}

/// How far a layout reaches beyond its square and the usual margin, as a share of the square's side.
fn overhang(layout: &Layout, room_cells: f32) -> f32 {
    (room_cells + if layout.inset() > 1 { layout.inset() as f32 } else { 0.0 }) / layout.across() as f32
}

/// Resampling would add blur where a small marker has no sharpness to spare.
fn covering(outline: &Quad, overhang: f32) -> Window {
    let excess = (thickness(outline) / MAX_THICKNESS_PX).max(outline.size().max_element() / MAX_LENGTH_PX);
    let least = if thickness(outline) > MAX_UNHALVED_PX { 2 } else { 1 };
    let shrink = (excess.ceil() as u32).next_power_of_two().max(least);
    let (min, max) = outline.bounds();
    let margin: Vec2 = (max - min) * (MARGIN_SHARE + overhang) + MARGIN_PX * shrink as f32;
    Window::covering(min - margin, max + margin, shrink.ilog2())
}

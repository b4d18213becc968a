//! A marker that was found.

use std::ops::Not;

use glam::Vec2;
use serde::Serialize;

use super::{CharucoCorner, Family, Pose};
use crate::geometry::{Homography, Quad};

/// A marker that was identified.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), serde(rename_all = "camelCase"))]
pub struct Marker {
    /// Its family, by the name that was asked for.
    #[cfg_attr(target_family = "wasm", tsify(type = "string"))]
    pub family: Family,
    /// What is printed.
    pub id: u32,
    /// The square's corners, clockwise on the marker from its own top-left.
    pub corners: Quad,
    /// Whether it is seen in a mirror or from behind, so that its corners run anticlockwise in the picture.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub mirrored: bool,
    /// Whether black and white are swapped.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub inverted: bool,
    /// Where it is. In video, this is smoothed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pose: Option<Pose>,
    /// The other pose that a flat square with these corners can have: leaning the opposite way.
    /// The closer its error is to that of `pose`, the less one picture can tell them apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alternative_pose: Option<Pose>,
    /// In video, `pose` before smoothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub raw_pose: Option<Pose>,
    /// The tracker's identity, in video.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub track_id: Option<u32>,
    /// Whether it is printed as on Kalibr's AprilGrid.
    #[serde(skip)]
    pub(super) is_in_april_grid: bool,
    /// Whether a quick search would have missed it.
    #[serde(skip)]
    pub(super) needs_thorough_search: bool,
    /// The focal length that its poses were computed with, or 0.
    #[serde(skip)]
    pub(super) focal_px: f64,
    /// The corners of a ChArUco board beside it. They are kept in the unit square that `corners` span, so that
    /// they follow when those are moved to another picture's pixels.
    #[serde(skip)]
    pub(super) board_corners: Vec<CharucoCorner>,
}

impl Marker {
    /// A marker with no pose yet.
    pub fn new(family: Family, id: u32, corners: Quad) -> Self {
        Self {
            family,
            id,
            corners,
            mirrored: false,
            inverted: false,
            pose: None,
            alternative_pose: None,
            raw_pose: None,
            track_id: None,
            is_in_april_grid: false,
            needs_thorough_search: false,
            focal_px: 0.0,
            board_corners: Vec::new(),
        }
    }

    /// Whether both read the same, wherever they are.
    pub(crate) fn has_id_of(&self, other: &Self) -> bool {
        (self.family, self.id) == (other.family, other.id)
    }

    pub(super) fn attach(&mut self, corner: CharucoCorner) {
        if let Some(to_unit) = self.unit_to_picture().and_then(|map| map.inverse()) {
            self.board_corners.push(CharucoCorner { point: to_unit.apply(corner.point), ..corner });
        }
    }

    pub(super) fn charuco_corners(&self) -> impl Iterator<Item = CharucoCorner> {
        self.board_corners.iter().filter_map(|&corner| {
            Some(CharucoCorner { point: self.unit_to_picture()?.apply(corner.point), ..corner })
        })
    }

    fn unit_to_picture(&self) -> Option<Homography> {
        Homography::from_rectangle(Vec2::ONE, &self.corners)
    }
}

//! Settles what one square alone leaves open, by the other markers in the picture: whether it is a marker at
//! all, and whether it is seen in a mirror.
//!
//! Mirror images are always read, so that one is not taken for another id, and dropped unless they are wanted.

use super::fit::Imaging;
use super::{Marker, Wanted};
use crate::geometry::Quad;

/// Neighbours on a board lie within this many sides of each other, and their own sides differ by less than
/// this share.
const NEIGHBOUR_SIDES: f32 = 3.5;
const ALIKE_SIDES: f32 = 0.35;

/// What one square reads as.
pub struct Reading {
    pub marker: Marker,
    /// The mirrored marker with the very same cells, which small families have.
    pub twin: Option<Marker>,
    /// Whether it is a marker beyond doubt. A letter in a box can come as close as one that is not.
    pub is_sure: bool,
    pub imaging: Imaging,
}

impl Reading {
    /// Notes whether a quick search would have missed it.
    pub fn needing_thorough_search(mut self, is_needed: bool) -> Self {
        for marker in std::iter::once(&mut self.marker).chain(&mut self.twin) {
            marker.needs_thorough_search = is_needed;
        }
        self
    }
}

/// The squares of a picture that have been read.
#[derive(Default)]
pub struct Readings {
    sure: Vec<Reading>,
    doubtful: Vec<Reading>,
}

impl Readings {
    pub fn add(&mut self, reading: Option<Reading>) {
        if let Some(reading) = reading {
            if reading.is_sure { &mut self.sure } else { &mut self.doubtful }.push(reading);
        }
    }

    pub fn sure(&self) -> &[Reading] {
        &self.sure
    }

    /// Whether the centre of `outline` lies in a marker.
    pub fn has_marker_at(&self, outline: &Quad) -> bool {
        self.sure.iter().any(|reading| reading.marker.corners.contains(outline.center()))
    }

    /// The markers that are `wanted`. A doubtful one counts if it is on a board with a sure one. One that may be
    /// mirrored is taken as most of its family are that leave no doubt, and without any, as it is.
    pub fn resolved(mut self, wanted: Wanted) -> Vec<Marker> {
        let count = self.sure.len();
        for reading in std::mem::take(&mut self.doubtful) {
            let has_neighbour =
                self.sure[..count].iter().any(|sure| are_on_one_board(&sure.marker, &reading.marker));
            if has_neighbour && !self.has_marker_at(&reading.marker.corners) {
                self.sure.push(reading);
            }
        }
        let votes = |like: &Marker| {
            let clear = self.sure.iter().filter(|reading| reading.twin.is_none());
            clear
                .filter(|Reading { marker, .. }| {
                    (marker.family, marker.mirrored) == (like.family, like.mirrored)
                })
                .count()
        };
        let chosen = self.sure.iter().map(|Reading { marker, twin, .. }| {
            twin.as_ref()
                .filter(|twin| wanted == Wanted::Only || votes(twin) > votes(marker))
                .unwrap_or(marker)
        });
        chosen.filter(|marker| wanted.admits(marker.mirrored)).cloned().collect()
    }
}

/// Whether two markers are of one family, near each other, of one size and the same way up.
fn are_on_one_board(one: &Marker, other: &Marker) -> bool {
    let (a, b, side) = (one.corners, other.corners, one.corners.size().max_element());
    let are_alike = a
        .sides()
        .into_iter()
        .zip(b.sides())
        .all(|(a, b)| (a.1 - a.0).distance(b.1 - b.0) < ALIKE_SIDES * side);
    one.family == other.family && are_alike && a.center().distance(b.center()) < NEIGHBOUR_SIDES * side
}

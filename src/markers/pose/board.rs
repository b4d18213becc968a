//! One pose from several markers in a known layout.

use glam::{DMat3, DVec2, DVec3};
use serde::Deserialize;

use super::refine::{Correspondence, measured, refined};
use super::{Charuco, CharucoCorner, Intrinsics, Pose, of_square, pairs, square};
use crate::markers::{Error, Family, Marker, Metres};

/// How many of the markers in view are tried as the starting point, largest first.
const MAX_SEEDS: usize = 6;
/// A marker agrees with a pose if its corners are off by less than this share of its side. That is
/// loose enough for a guessed focal length, and tight enough to leave out a stray copy of an id.
const TOLERANCE: f64 = 0.3;
/// Each round refines on the markers that agree, which brings those farther from the seed into reach.
const ROUNDS: usize = 4;

/// Markers of one family that are fixed to one object. Give `grid`, `charuco` or `markers`, or more than one.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct Board {
    /// The markers' family.
    #[cfg_attr(target_family = "wasm", tsify(type = "string | MarkerDictionary"))]
    pub family: Family,
    /// Markers in rows and columns, as on a printed sheet.
    #[serde(default)]
    #[cfg_attr(target_family = "wasm", tsify(type = "BoardGrid"))]
    pub grid: Option<Grid>,
    /// Markers in the white squares of a chessboard.
    #[serde(default)]
    pub charuco: Option<Charuco>,
    /// Markers anywhere, in one plane or not.
    #[serde(default)]
    pub markers: Vec<BoardMarker>,
}

/// Upright markers of the options' `size`, numbered row by row from the top-left. The board's origin is
/// the grid's centre.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(
    target_family = "wasm",
    derive(tsify::Tsify),
    serde(rename_all = "camelCase"),
    tsify(rename = "BoardGrid")
)]
#[serde(deny_unknown_fields)]
pub struct Grid {
    /// Markers in a row.
    pub columns: u32,
    /// Markers in a column.
    pub rows: u32,
    /// The space between the squares of neighbouring markers.
    #[cfg_attr(target_family = "wasm", tsify(type = "number"))]
    pub gap: Metres,
    /// The top-left marker's id.
    #[serde(default)]
    pub first_id: u32,
}

/// One marker's place on a board.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct BoardMarker {
    /// What is printed.
    pub id: u32,
    /// In the board's axes and in metres, clockwise from the marker's own top-left.
    #[cfg_attr(target_family = "wasm", tsify(type = "[number, number, number][]"))]
    pub corners: [DVec3; 4],
}

impl Grid {
    /// The centre of marker `id`, if the grid has it.
    pub fn centre_of(&self, id: u32, size: f64) -> Option<DVec3> {
        let index = id.checked_sub(self.first_id)?;
        let (column, row) = (index.checked_rem(self.columns)?, index / self.columns);
        let offset = |place: u32, count: u32| {
            (f64::from(place) - (f64::from(count) - 1.0) / 2.0) * (size + self.gap.get())
        };
        (row < self.rows).then(|| DVec3::new(offset(column, self.columns), -offset(row, self.rows), 0.0))
    }
}

/// A marker of the board that is in view.
struct Seen<'a> {
    marker: &'a Marker,
    pairs: [Correspondence; 4],
    chess_pairs: Vec<Correspondence>,
}

impl Board {
    /// The pose that the most of the board's markers among `markers` agree on. `size` is the side of
    /// the markers of a grid or a ChArUco board.
    pub fn pose(&self, markers: &[Marker], size: Metres, camera: &Intrinsics) -> Option<Pose> {
        let seen = markers.iter().filter_map(|marker| {
            let pairs = pairs(self.corners_of(marker, size)?, &marker.corners, camera)?;
            let chess = marker
                .charuco_corners()
                .filter_map(|corner| self.chess_point(corner))
                .filter_map(|(point, pixel)| Correspondence::new(point, pixel, camera));
            Some(Seen { marker, pairs, chess_pairs: chess.collect() })
        });
        let mut seen: Vec<_> = seen.collect();
        seen.sort_unstable_by(|a, b| b.marker.corners.area().total_cmp(&a.marker.corners.area()));
        let starts = seen.iter().take(MAX_SEEDS).filter_map(|seed| seed.board_poses(camera)).flatten();
        let poses = starts.filter_map(|start| consensus(start, &seen, camera));
        poses.min_by(|a, b| b.1.cmp(&a.1).then(a.0.error_px.total_cmp(&b.0.error_px))).map(|(pose, _)| pose)
    }

    /// Refuses a board that cannot be printed with markers of the side `size`.
    pub(in crate::markers) fn check(&self, size: Metres) -> Result<(), Error> {
        if let Some(Grid { columns, rows, first_id, .. }) = self.grid {
            if columns.min(rows) == 0 {
                return Err(Error::Board("a grid has at least one column and one row"));
            }
            // Its last id need not exist: a family's last sheet may end within a row.
            self.family.code(first_id)?;
        }
        if let Some(Charuco { columns, rows, square, first_id, .. }) = self.charuco {
            if columns.min(rows) < 2 {
                return Err(Error::Board("a ChArUco board has at least 2 by 2 squares"));
            }
            if size.get() >= square.get() {
                return Err(Error::Board("the markers' size must be less than the side of a ChArUco square"));
            }
            let marker_count = u32::from(columns) * u32::from(rows) / 2;
            self.family.code(first_id.saturating_add(marker_count - 1))?;
        }
        Ok(())
    }

    /// Each point of the board among `markers` and `corners`, and its pixel.
    pub(in crate::markers) fn points(
        &self,
        markers: &[Marker],
        corners: &[CharucoCorner],
        size: Metres,
    ) -> Vec<(DVec3, DVec2)> {
        let of_marker = |marker: &Marker| {
            Some(
                self.corners_of(marker, size)?
                    .into_iter()
                    .zip(marker.corners.0.map(|corner| corner.as_dvec2())),
            )
        };
        markers
            .iter()
            .filter_map(of_marker)
            .flatten()
            .chain(corners.iter().filter_map(|&corner| self.chess_point(corner)))
            .collect()
    }

    /// Where the corners of `marker` lie on the board, if it is one of the board's.
    pub(in crate::markers) fn corners_of(&self, marker: &Marker, size: Metres) -> Option<[DVec3; 4]> {
        let (id, size) =
            (Some(marker.id).filter(|_| marker.family.shares_codes_with(self.family))?, size.get());
        let listed = self.markers.iter().find(|listed| listed.id == id).map(|listed| listed.corners);
        let on_grid =
            || Some(self.grid?.centre_of(id, size)?).map(|centre| square(size).map(|corner| centre + corner));
        let on_chessboard = || {
            // OpenCV draws these boards, and it draws AprilTags upside down.
            let side = if self.family.is_apriltag() { -size } else { size };
            Some(self.charuco?.centre_of(id)?).map(|centre| square(side).map(|corner| centre + corner))
        };
        listed.or_else(on_grid).or_else(on_chessboard)
    }

    fn chess_point(&self, corner: CharucoCorner) -> Option<(DVec3, DVec2)> {
        Some((self.charuco?.corner(corner.id)?, corner.point.as_dvec2()))
    }
}

impl Seen<'_> {
    /// The two poses that the board can have, going by this marker alone.
    fn board_poses(&self, camera: &Intrinsics) -> Option<[Pose; 2]> {
        let [a, b, c, d] = self.pairs.map(|seen| seen.point);
        let (right, normal) = ((b - a).try_normalize()?, (d - a).cross(b - a).try_normalize()?);
        let to_marker = DMat3::from_cols(right, normal.cross(right), normal).transpose();
        Some(of_square(&self.marker.corners, a.distance(b), camera)?.map(|pose| {
            let rotation = pose.rotation * to_marker;
            Pose { rotation, translation: pose.translation - rotation * (a + b + c + d) / 4.0, ..pose }
        }))
    }

    fn agrees_with(&self, pose: Pose, camera: &Intrinsics) -> bool {
        measured(pose, &self.pairs, camera).error_px
            < TOLERANCE * f64::from(self.marker.corners.size().max_element())
    }
}

/// `pose` refined on the markers that agree with it, and the number of their corners.
fn consensus(mut pose: Pose, seen: &[Seen], camera: &Intrinsics) -> Option<(Pose, usize)> {
    let mut count = 0;
    for _ in 0..ROUNDS {
        let agreeing: Vec<_> = seen
            .iter()
            .filter(|seen| seen.agrees_with(pose, camera))
            .flat_map(|seen| seen.pairs.iter().chain(&seen.chess_pairs).copied())
            .collect();
        if agreeing.len() <= count {
            break;
        }
        (pose, count) = (refined(pose, &agreeing, camera), agreeing.len());
    }
    (count > 0).then_some((pose, count))
}

//! From the markers of each picture to their poses, with what earlier pictures have shown.

use glam::{UVec2, Vec2};

use super::calibration::Estimator;
use super::{CharucoCorner, FocalLength, Intrinsics, Marker, Options, Pose, estimate_poses};

/// How long a marker that is not seen is still looked for where it was going.
const EXPECTED_SECONDS: f64 = 0.35;
/// While every marker is easily seen, this many quick searches follow each thorough one.
const MAX_QUICK_FRAMES: u32 = 3;

/// What the frames of one video have shown of its camera and its markers. For a still picture, use a new one.
#[derive(Default)]
pub struct Stream {
    estimator: Estimator,
    recent: Vec<Recent>,
    /// Of the latest frame.
    size: UVec2,
    seconds: f64,
    quick_frames: u32,
}

/// How a frame is searched. The default is for a still picture.
#[derive(Default)]
pub(crate) struct Plan {
    /// The markers of the last frames, where they should be now. Near there, they are read even if they are
    /// blurred or covered more than a still picture allows.
    pub expected: Vec<Marker>,
    /// Whether to do without the outlines that only shaken, faint and covered markers need.
    pub is_quick: bool,
}

struct Recent {
    marker: Marker,
    seconds: f64,
    px_per_second: Vec2,
}

/// What a picture's markers give between them.
#[derive(Clone, Debug)]
pub struct Located {
    /// Those that the poses were computed with.
    pub intrinsics: Intrinsics,
    /// How well their focal length is known.
    pub focal_length: FocalLength,
    /// The pose of the options' board, if any of it is in view.
    pub board: Option<Pose>,
    /// That board's ChArUco corners, in order of id.
    pub charuco_corners: Vec<CharucoCorner>,
}

impl Stream {
    /// How to search a frame of `size` at `seconds`.
    pub(crate) fn plan(&mut self, size: UVec2, seconds: f64) -> Plan {
        let moved = |recent: &Recent| {
            let shift = recent.px_per_second * (seconds - recent.seconds) as f32;
            Marker { corners: recent.marker.corners.map(|corner| corner + shift), ..recent.marker.clone() }
        };
        let fresh = self.recent.iter().filter(|recent| size == self.size && recent.is_fresh(seconds));
        let latest = self.seconds;
        let is_easy = |recent: &Recent| !recent.marker.needs_thorough_search && recent.seconds == latest;
        let is_quick =
            self.quick_frames < MAX_QUICK_FRAMES && size == self.size && fresh.clone().all(is_easy);
        self.quick_frames = if is_quick { self.quick_frames + 1 } else { 0 };
        Plan { expected: fresh.map(moved).collect(), is_quick }
    }

    /// Gives poses to the `markers` of a picture of `size`, taken at `seconds`.
    pub fn locate(
        &mut self,
        markers: &mut [Marker],
        size: UVec2,
        options: &Options,
        seconds: f64,
    ) -> Located {
        self.remember(markers, size, seconds);
        let (intrinsics, focal_length) = self.estimator.update(markers, size, options, seconds);
        estimate_poses(markers, options.size, &intrinsics);
        let board = options.board.as_ref().and_then(|board| board.pose(markers, options.size, &intrinsics));
        let mut charuco_corners: Vec<_> = markers.iter().flat_map(Marker::charuco_corners).collect();
        charuco_corners.sort_unstable_by_key(|corner| corner.id);
        charuco_corners.dedup_by_key(|corner| corner.id);
        Located { intrinsics, focal_length, board, charuco_corners }
    }

    fn remember(&mut self, markers: &[Marker], size: UVec2, seconds: f64) {
        let mut before = std::mem::take(&mut self.recent);
        before.retain(|recent| size == self.size && recent.is_fresh(seconds));
        (self.size, self.seconds) = (size, seconds);
        for marker in markers {
            let shift = |recent: &Recent| marker.corners.center() - recent.marker.corners.center();
            let alike = before.iter().enumerate().filter(|(_, recent)| recent.marker.has_id_of(marker));
            let nearest = alike
                .min_by(|a, b| shift(a.1).length().total_cmp(&shift(b.1).length()))
                .map(|(index, _)| index);
            let speed = nearest
                .map(|index| before.swap_remove(index))
                .map(|last| shift(&last) / (seconds - last.seconds) as f32);
            let px_per_second = speed.filter(|speed| speed.is_finite()).unwrap_or_default();
            self.recent.push(Recent { marker: marker.clone(), seconds, px_per_second });
        }
        self.recent.append(&mut before);
    }
}

impl Recent {
    fn is_fresh(&self, seconds: f64) -> bool {
        (0.0..EXPECTED_SECONDS).contains(&(seconds - self.seconds))
    }
}

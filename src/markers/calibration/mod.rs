//! Learns about the camera from markers: its focal length from any, and all of it from views of a board.

mod bundle;
mod estimate;
mod focal;
mod opencv;

use glam::UVec2;
use serde::Serialize;

use self::bundle::{Limits, Prior, View, adjust};
pub use self::estimate::{Estimator, FocalLength, FocalSource, focal_length_35mm};
use super::{Board, CharucoCorner, Error, Intrinsics, Marker, Metres};
use crate::geometry::median;

const MIN_VIEWS: usize = 3;
/// The least points in a view: the corners of four markers.
const MIN_POINTS: usize = 16;
/// The corner noise that is assumed until the fit has measured it.
const NOISE_PX: f64 = 0.1;
/// Wide enough for any lens. It holds only what the views leave open.
const PRIOR: Prior = [1.0, 1.0, 0.05, 0.05, 1.0, 1e3, 1e3, 0.1, 1.0];
const LIMITS: Limits = Limits { max_steps: 50, min_gain: 1e-3 };
/// A point is left out of the error if it lies more than a pixel off, and this many times the median.
const OUTLIER_FACTOR: f64 = 6.0;
/// A board is not as described if more than this share of its points are left out, or if the error is more than
/// a pixel and more than this share of a marker's side.
const MAX_OUTLIER_SHARE: f64 = 0.15;
const MAX_ERROR_SIDES: f64 = 0.015;
/// A calibration that is less sure of the focal length is no better than the estimate from one picture.
const MAX_UNCERTAINTY: f64 = 0.02;

/// One picture of a board.
#[derive(Clone, Debug)]
pub struct BoardView {
    /// The picture's width.
    pub width: u32,
    /// The picture's height.
    pub height: u32,
    /// What was found in it.
    pub markers: Vec<Marker>,
    /// The corners of a ChArUco board that were found in it.
    pub charuco_corners: Vec<CharucoCorner>,
}

/// A camera, as measured.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Calibration {
    /// With OpenCV's five distortion coefficients, and the pictures' size.
    pub intrinsics: Intrinsics,
    /// The root mean square reprojection error.
    pub error_px: f64,
    /// The focal length's standard deviation, as a share of it.
    pub uncertainty: f64,
    /// How many of the pictures showed enough of the board.
    pub views: usize,
}

/// Measures the camera that took `views` of `board`, whose markers have the side `size`.
pub fn calibrate(views: &[BoardView], board: &Board, size: Metres) -> Result<Calibration, Error> {
    board.check(size)?;
    let views = views.iter().map(|view| (view, board.points(&view.markers, &view.charuco_corners, size)));
    let views: Vec<_> = views.filter(|(_, points)| points.len() >= MIN_POINTS).collect();
    if views.len() < MIN_VIEWS {
        return Err(Error::TooFewViews(views.len()));
    }
    let picture = UVec2::new(views[0].0.width, views[0].0.height);
    if views.iter().any(|(view, _)| UVec2::new(view.width, view.height) != picture) {
        return Err(Error::MixedSizes);
    }
    let typical = Intrinsics::typical(picture);
    let factors =
        views.iter().filter_map(|(view, _)| Some(focal::measure(&view.markers, &typical)?.factor as f32));
    let start = typical.clone().with_focal_scaled(median(factors.collect()).map_or(1.0, f64::from));
    let sides =
        views.iter().flat_map(|(view, _)| &view.markers).map(|marker| marker.corners.size().max_element());
    let side_px = median(sides.collect()).map_or(0.0, f64::from);

    let posed = views.into_iter().filter_map(|(view, points)| {
        Some(vec![View { pose: board.pose(&view.markers, size, &start)?, points, noise_px: NOISE_PX }])
    });
    let mut groups: Vec<_> = posed.collect();
    let adjusted = adjust(&start, &PRIOR, &mut groups, LIMITS).ok_or(Error::WrongBoard)?;

    let mut squares: Vec<_> =
        groups.iter().flatten().flat_map(|view| view.squared_errors(&adjusted.camera)).collect();
    let usual = median(squares.iter().map(|&square| square as f32).collect()).map_or(0.0, f64::from);
    let count = squares.len() as f64;
    squares.retain(|&square| square <= (OUTLIER_FACTOR.powi(2) * usual).max(1.0));
    let error_px = (squares.iter().sum::<f64>() / squares.len() as f64).sqrt();
    let uncertainty = adjusted.focal_variance.sqrt();
    let fits = squares.len() as f64 >= (1.0 - MAX_OUTLIER_SHARE) * count
        && error_px <= (MAX_ERROR_SIDES * side_px).max(1.0);
    match (fits, uncertainty <= MAX_UNCERTAINTY) {
        (false, _) => Err(Error::WrongBoard),
        (true, false) => Err(Error::FlatViews),
        (true, true) => {
            Ok(Calibration { intrinsics: adjusted.camera, error_px, uncertainty, views: groups.len() })
        }
    }
}

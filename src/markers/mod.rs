//! Finds square markers and their poses, after chapter 5 of Konrad's thesis.
//!
//! The GPU thresholds the frame, and the CPU outlines the quadrilaterals in the result. A quick look at their cells
//! weeds most out, and a model of a marker is fitted to a crop of each one that remains.

mod binarize;
mod blobs;
mod blurred;
mod calibration;
mod chessboard;
mod codebook;
mod contours;
mod crop;
mod dictionary;
mod error;
mod family;
mod fit;
mod follow;
mod hull;
mod identify;
mod layout;
mod marker;
mod options;
mod outline;
mod pattern;
mod pose;
mod readings;
mod screen;
mod sheet;
mod sides;
mod stream;
mod tables;
mod triage;
mod values;

use glam::Vec2;

use self::binarize::Binaries;
pub use self::calibration::{BoardView, Calibration, FocalLength, FocalSource, calibrate, focal_length_35mm};
use self::codebook::Codebook;
pub use self::dictionary::Dictionary;
pub use self::error::Error;
pub use self::family::Family;
pub use self::marker::Marker;
pub use self::options::Options;
use self::outline::Outline;
pub use self::pattern::{Pattern, PatternRatio};
pub use self::pose::{Board, BoardMarker, Charuco, CharucoCorner, Grid, Intrinsics, Pose, PoseFilter};
use self::readings::Readings;
pub use self::sheet::{Paper, Sheet};
pub(crate) use self::stream::Plan;
pub use self::stream::{Located, Stream};
#[cfg(target_family = "wasm")]
pub(crate) use self::tables::load_codes;
use self::triage::Budget;
pub use self::values::{Metres, Positive, Rotation, Wanted};
use crate::frame::Frame;
use crate::geometry::Quad;
use crate::gpu;

/// Every marker in the frame, without poses.
pub async fn detect(frame: &Frame, options: &Options) -> gpu::Result<Vec<Marker>> {
    search(frame, options, &Plan::default()).await
}

/// The same for a frame of a video, as its [`Stream`] plans it.
pub(crate) async fn search(frame: &Frame, options: &Options, plan: &Plan) -> gpu::Result<Vec<Marker>> {
    let books = Codebook::all(options);
    let (images, outlines) = threshold_and_outline(frame, options, &books, !plan.is_quick).await?;
    if outlines.is_empty() && plan.expected.is_empty() {
        return Ok(Vec::new());
    }

    // On the GPU, cropping also what the screening will reject costs less than waiting for its verdict.
    let mut windows: Vec<_> = outlines.iter().map(|outline| crop::around(outline, &books)).collect();
    let expected = follow::place(&plan.expected, &books, &outlines, &mut windows);
    let (crops, gpu_cells) = screen::fetch(frame, &windows, &outlines, &books).await?;
    let candidates = screen::candidates(&outlines, &crops, gpu_cells.as_ref(), &books);
    frame.lap("marker screening and crops");

    let mut found = Readings::default();
    pattern::read_all(&outlines, &crops, options, &mut found);
    identify::read_all(&candidates, &books, Budget::for_frame(frame.size()), &mut found);
    if !plan.is_quick {
        blurred::search(frame, &images, &books, &mut found).await?;
    }
    let mut markers = found.resolved(options.mirrored);
    follow::find_lost(&expected, &crops, &mut markers);
    let bounds = Quad::rectangle(Vec2::ZERO, frame.size().as_vec2());
    markers.retain(|marker| marker.corners.0.iter().all(|&corner| bounds.contains(corner)));
    frame.lap("marker identification");

    if let Some(board) = &options.board {
        chessboard::find_corners(frame, board, options.size, &mut markers).await?;
    }
    Ok(markers)
}

/// The frame's binary images, and the quadrilaterals in them.
async fn threshold_and_outline(
    frame: &Frame,
    options: &Options,
    books: &[Codebook],
    is_thorough: bool,
) -> gpu::Result<(Binaries, Vec<Outline>)> {
    let (mut images, valleys) = binarize::binarize(frame, is_thorough).await?;
    frame.lap("marker threshold");
    let has = |is_light: bool| books.iter().any(|book| book.layout.is_light() == is_light);
    let wants_dark = has(false) || !options.patterns.is_empty();
    let mut outlines = outline::outlines(&images, wants_dark, has(true), is_thorough);
    if let Some(valleys) = valleys {
        let valleys = images.valleys.insert(valleys.finish().await?);
        if wants_dark {
            outline::add_valleys(&mut outlines, valleys);
        }
    }
    frame.lap("marker outlines");
    Ok((images, outlines))
}

/// Gives each marker its two poses, for squares of side `size`.
pub fn estimate_poses(markers: &mut [Marker], size: Metres, camera: &Intrinsics) {
    for marker in markers {
        let poses = pose::of_square(&marker.corners, size.get(), camera);
        [marker.pose, marker.alternative_pose] = poses.map_or([None; 2], |poses| poses.map(Some));
        marker.focal_px = camera.fx;
    }
}

//! Joins the pieces into which wide bars, glare or a fold cut one 1D code.

use glam::{Affine2, Vec2};

use crate::barcodes::{Region, RegionKind};
use crate::geometry::Quad;

/// Pieces of one code have bars within 15° of each other.
const MAX_TURN_SINE: f32 = 0.26;
/// The widest gap that is bridged: less than the quiet zones of two codes side by side.
const MAX_GAP_MODULES: f32 = 12.0;
/// A piece that lengthens a run by less than this share adds nothing to the readers' own margin.
const MIN_GAIN: f32 = 0.08;
/// Pieces share at least this much of the taller one's height.
const MIN_SHARED_HEIGHT: f32 = 0.45;
/// A piece scores at least this share of the run's best.
const MIN_SCORE_SHARE: f32 = 0.3;
/// Only the best pieces start a run, which keeps a frame full of stripes cheap.
const MAX_RUNS: usize = 32;
/// A run outranks its pieces, which stay as second choices.
const RUN_BONUS: f32 = 1.01;

/// For each of the best 1D `regions` that others continue across its bars, the region of them all.
pub(super) fn runs_of_bars(regions: &[Region]) -> Vec<Region> {
    let pieces: Vec<&Region> = regions.iter().filter(|region| region.kind == RegionKind::Linear).collect();
    let run_from = |first: &Region| {
        let mut run = None;
        let peers = || pieces.iter().take_while(|piece| piece.score >= MIN_SCORE_SHARE * first.score);
        while let Some(longer) = peers().find_map(|piece| lengthened(run.as_ref().unwrap_or(first), piece)) {
            run = Some(longer);
        }
        run.map(|run| Region { score: (first.score * RUN_BONUS).min(1.0), ..run })
    };
    pieces.iter().take(MAX_RUNS).filter_map(|first| run_from(first)).collect()
}

fn lengthened(run: &Region, piece: &Region) -> Option<Region> {
    let [origin, right, _, bottom] = run.corners.0;
    let bars = piece.corners.0[3] - piece.corners.0[0];
    if bars.normalize().perp_dot((bottom - origin).normalize()).abs() > MAX_TURN_SINE {
        return None;
    }
    // In these coordinates the run is the unit square.
    let to_frame = Affine2::from_cols(right - origin, bottom - origin, origin);
    let to_run = to_frame.inverse();
    let (min, max) = piece.corners.map(|corner| to_run.transform_point2(corner)).bounds();
    let gap_px = (min.x - 1.0).max(-max.x) * origin.distance(right);
    let shared_height = (max.y.min(1.0) - min.y.max(0.0)) / (max.y - min.y).max(1.0);
    let (from, to) = (min.x.min(0.0), max.x.max(1.0));
    let continues = gap_px <= MAX_GAP_MODULES * run.module_px && shared_height >= MIN_SHARED_HEIGHT;
    let corners =
        Quad::rectangle(Vec2::new(from, 0.0), Vec2::new(to, 1.0)).map(|p| to_frame.transform_point2(p));
    (continues && to - from >= 1.0 + MIN_GAIN).then_some(Region { corners, ..*run })
}

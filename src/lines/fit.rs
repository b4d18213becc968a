//! Fitting each peak to the edges along it, on the GPU, and reading the peak list.

use glam::{UVec2, uvec2};

use super::candidate::{Candidate, TracedLine};
use super::edges::Edges;
use super::peaks::Peaks;
use crate::gpu::{Format, Image, Pixels, shader};

shader! {
    Follow = "lines/trace" use "lines/edge", "lines/candidate", "lines/voter", "lines/walk" {
        candidates: Image, edges: Image, owners: Image, is_first_round: u32, tolerance_px: f32, min_cosine: f32,
    }
    Fit = "lines/fit" use "lines/candidate" { candidates: Image, pieces: Image }
}

/// How far from its line an edge may lie, in each round. The first must cover a peak's pair of bins.
const TOLERANCES_PX: [f32; 2] = [1.4, 1.1];
/// As in `candidate.wgsl`.
const PIECE_STEPS: usize = 16;
const NO_CANDIDATE: f32 = 0.0;
const ALONG_Y: f32 = 2.0;

/// The peak list: each candidate refined, with a bit for each step of it that an edge backs.
///
/// A peak can be a diagonal from part of one line to part of a longer one beside it. The longer line's
/// edges picked their own peak, so the first round fits only the edges that picked this one.
pub(super) fn to_edges(Peaks { mut candidates, owners }: Peaks, edges: &Edges) -> Image {
    let size = uvec2(candidates.size().x, edges.all.size().max_element().div_ceil(PIECE_STEPS as u32));
    for (round, tolerance_px) in TOLERANCES_PX.into_iter().enumerate() {
        let (edges, min_cosine) = (edges.all.clone(), edges.min_cosine);
        let (owners, is_first_round) = (owners.clone(), u32::from(round == 0));
        let follow = Follow {
            candidates: candidates.clone(),
            edges,
            owners,
            is_first_round,
            tolerance_px,
            min_cosine,
        };
        let pieces = follow.pass().render(size, Format::Rgba32Float);
        let rows = if round == 0 { 1 } else { 1 + size.y.div_ceil(4) };
        candidates = Fit { candidates, pieces }.pass().render(size.with_y(rows), Format::Rgba32Float);
    }
    candidates
}

/// Unpacks the peak list of a picture of `working_size`.
pub(super) fn traces(report: &Pixels, working_size: UVec2) -> Vec<TracedLine> {
    let (texels, width) = (report.texels::<[f32; 4]>(), report.size.x as usize);
    let peaks = texels[..width].iter().take_while(|&&[_, _, major_axis, _]| major_axis != NO_CANDIDATE);
    let trace = |(x, &[intercept, slope, major_axis, gradient]): (usize, &[f32; 4])| {
        let candidate = Candidate { intercept, slope, is_steep: major_axis == ALONG_Y };
        let steps = (candidate.on_axes(working_size.as_vec2()).x as usize).div_ceil(2);
        let piece = |index: usize| texels[(1 + index / 4) * width + x][index % 4] as u32;
        let is_hit = |step: usize| piece(step / PIECE_STEPS) >> (step % PIECE_STEPS) & 1 == 1;
        TracedLine::new(candidate, gradient * candidate.normal(), (0..steps).map(is_hit).collect())
    };
    peaks.enumerate().map(trace).collect()
}

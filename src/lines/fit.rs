//! Fitting each peak to the edges along it, on the GPU, and reading the peak list.

use glam::{UVec2, uvec2};

use super::edges::Edges;
use super::peaks::Peaks;
use super::track::{Trace, Track};
use crate::gpu::{Format, Image, Pixels, shader};

shader! {
    Follow = "lines/trace" use "lines/edge", "lines/track", "lines/walk" {
        tracks: Image, edges: Image, owners: Image, is_first_round: u32, tolerance_px: f32, min_cosine: f32,
    }
    Fit = "lines/fit" use "lines/track" { tracks: Image, pieces: Image }
    Report = "lines/report" { tracks: Image, pieces: Image }
}

/// How far from its line an edge may lie, in each round. The first must cover a peak's pair of bins.
const TOLERANCES_PX: [f32; 2] = [1.4, 1.1];
/// As in `track.wgsl`.
const PIECE_STEPS: u32 = 16;
const PIECES_PER_TEXEL: u32 = u128::BITS / PIECE_STEPS;
const ALONG_Y: f32 = 2.0;

/// The peak list: each track refined, with a bit for each step of it that an edge backs.
///
/// A peak can be a diagonal from part of one line to part of a longer one beside it. The longer line's
/// edges picked their own peak, so the first round fits only the edges that picked this one.
pub(super) fn to_edges(Peaks { mut tracks, owners }: Peaks, edges: &Edges) -> Image {
    let size = uvec2(tracks.size().x, edges.all.size().max_element().div_ceil(PIECE_STEPS));
    let mut pieces = tracks.clone();
    for (round, tolerance_px) in TOLERANCES_PX.into_iter().enumerate() {
        let (edges, min_cosine) = (edges.all.clone(), edges.min_cosine);
        let (owners, is_first_round) = (owners.clone(), u32::from(round == 0));
        let follow =
            Follow { tracks: tracks.clone(), edges, owners, is_first_round, tolerance_px, min_cosine };
        pieces = follow.pass().render(size, Format::Rgba32Float);
        tracks = Fit { tracks, pieces: pieces.clone() }.pass().render(size.with_y(1), Format::Rgba32Float);
    }
    let rows = 1 + size.y.div_ceil(PIECES_PER_TEXEL);
    Report { tracks, pieces }.pass().render(size.with_y(rows), Format::Rgba32Uint)
}

/// Unpacks the peak list of a picture of `working_size`.
pub(super) fn traces(report: &Pixels, working_size: UVec2) -> Vec<Trace> {
    let (texels, width) = (report.texels::<[u32; 4]>(), report.size.x as usize);
    let peaks = texels[..width].iter().take_while(|texel| **texel != [0; 4]);
    let trace = |(x, texel): (usize, &[u32; 4])| {
        let [intercept, slope, major_axis, gradient] = texel.map(f32::from_bits);
        let track = Track { intercept, slope, is_steep: major_axis == ALONG_Y };
        let steps = (track.on_axes(working_size.as_vec2()).x as usize).div_ceil(2);
        let is_hit =
            |step: usize| texels[(1 + step / 128) * width + x][step / 32 % 4] >> (step % 32) & 1 == 1;
        Trace::new(track, gradient * track.normal(), (0..steps).map(is_hit).collect())
    };
    peaks.enumerate().map(trace).collect()
}

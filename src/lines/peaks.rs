//! Peaks of the accumulator, suppressed and ranked on the GPU.
//!
//! Suppression is by back-mapping (Gerig, 1987): every edge votes a second time, only for the fullest
//! bin that it voted in. That removes a peak's wings whatever their shape, keeps a weak line beside a
//! strong one, and needs no special case where the accumulator wraps.

use glam::{UVec2, Vec4, uvec2};

use super::histopyramid::HistoPyramid;
use super::space::Space;
use super::votes::{MAX_VOTERS, Voters};
use crate::gpu::{Draw, Format, Image, Topology, shader};

shader! {
    Elect = "lines/elect" use "lines/space" { list: Image, votes: Image }
    Tally = "lines/tally" use "lines/list", "lines/mark", "lines/peak" { list: Image }
    Owners = "lines/owners" use "lines/list", "lines/mark", "lines/peak" { list: Image, pairs: Image }
    Rank = "lines/rank" use "lines/list", "lines/mark", "lines/peak", "lines/space", "lines/candidate" {
        list: Image, rows: Image, tally: Image,
    }
}

/// A voter stands for four pixels, and the shortest line has twice this many.
const MIN_VOTES: u32 = 5;
/// No more peaks can exist, since each edge votes once. A row of them fits WebGL2's textures.
const MAX_PEAKS: u32 = MAX_VOTERS / MIN_VOTES;
/// Some peaks turn out to be scattered edges, or another peak's line.
const PEAKS_PER_LINE: usize = 4;
/// Keeps the best lines the same however few are asked for.
const MIN_PEAKS_KEPT: usize = 400;

pub(super) struct Peaks {
    /// One row of candidates (see `candidate.wgsl`), strongest first, each with its peak's id.
    pub candidates: Image,
    /// For each pair of cells, the id of the peak that its voter picked.
    pub owners: Image,
}

/// Enough peaks to yield `lines` lines.
pub(super) fn strongest(voters: &Voters, votes: &Image, space: &Space, pairs: UVec2, lines: usize) -> Peaks {
    let points = |vertices, additive| Draw { topology: Topology::Points, vertices, instances: 1, additive };

    let elect = space.bind(Elect { list: voters.list.clone(), votes: votes.clone() }.pass());
    let choices = elect.render(voters.list.size(), Format::Rgba32Float);
    // Bytes will do here: the 32 peaks at most that fill one are all kept, whatever their order.
    let size = space.size.with_x(space.size.x.div_ceil(4));
    let tally = Tally { list: choices.clone() }.pass().draw(size, Format::Rgba8, points(voters.drawn, true));

    let peaks = HistoPyramid::of(&tally, Vec4::splat(255.0), MIN_VOTES as f32 - 0.5);
    let kept = lines.saturating_mul(PEAKS_PER_LINE).clamp(MIN_PEAKS_KEPT, MAX_PEAKS as usize) as u32;
    let rank = space.bind(Rank { list: peaks.list(MAX_PEAKS), rows: peaks.totals, tally }.pass());
    let owners = Owners { list: choices, pairs: voters.pairs.clone() }.pass();
    Peaks {
        candidates: rank.draw(uvec2(kept, 1), Format::Rgba32Float, points(voters.drawn / MIN_VOTES, false)),
        owners: owners.draw(pairs, Format::R32Float, points(voters.drawn, false)),
    }
}

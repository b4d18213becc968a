//! The three ways of filling the accumulator.

use glam::{UVec2, uvec3};

use super::Method;
use super::edges::Edges;
use super::histopyramid::HistoPyramid;
use super::space::Space;
use crate::gpu::{Draw, Format, Image, Topology, shader};

shader! {
    AsVoters = "lines/voters" use "lines/edge", "lines/space", "lines/voter" { list: Image, edges: Image, directions: Image }
    DrawLines = "lines/vote_pclines" use "lines/list", "lines/mark", "lines/space" { list: Image }
    AddAtomically = "lines/vote_atomics" use "lines/list", "lines/space" { list: Image }
    CountsAsFloats = "lines/counts_as_floats" { counts: Image }
    Gather = "lines/vote_gather" use "lines/edge", "lines/space", "lines/candidate", "lines/voter", "lines/walk" {
        edges: Image, directions: Image,
    }
    Glow = "lines/glow" { votes: Image, white_votes: f32 }
}

/// Busy photos have about this many edges that may vote. Of more, a sample votes, which bounds the time.
pub(super) const MAX_VOTERS: u32 = 8192;
/// Lists come in few sizes, so that the pool serves every frame.
const MIN_LIST: u32 = 1024;
const GLOW_SIZE: UVec2 = UVec2::new(512, 256);
/// As in `vote_atomics.wgsl`.
const WORKGROUP_SIZE: u32 = 64;

pub(super) struct Voters {
    /// (x, y, first column, one past the last column).
    pub list: Image,
    /// The pair of cells of each.
    pub pairs: Image,
    /// How many entries to draw; those past the last edge draw nothing.
    pub drawn: u32,
}

impl Voters {
    pub fn list(edges: &Edges, pyramid: &HistoPyramid, space: &Space, drawn: u32) -> Self {
        let drawn = drawn.min(MAX_VOTERS);
        let pairs = pyramid.list(drawn.next_power_of_two().max(MIN_LIST));
        let size = pairs.size();
        let as_voters = space.bind(
            AsVoters { list: pairs.clone(), edges: edges.all.clone(), directions: edges.straight.clone() }
                .pass(),
        );
        Self { list: as_voters.render(size, Format::Rgba32Float), pairs, drawn }
    }
}

/// The accumulator.
pub(super) fn cast(voters: &Voters, edges: &Edges, space: &Space, method: Method) -> Image {
    let (list, format) = (voters.list.clone(), Format::Rg16Float);
    match method {
        Method::Pclines => {
            let draw =
                Draw { topology: Topology::Lines, vertices: 4 * voters.drawn, instances: 1, additive: true };
            space.bind(DrawLines { list }.pass()).draw(space.size, format, draw)
        }
        Method::Polar => {
            let workgroups = uvec3(voters.drawn.div_ceil(WORKGROUP_SIZE), 1, 1);
            let counts =
                space.bind(AddAtomically { list }.pass()).compute(space.size, Format::R32Uint, workgroups);
            CountsAsFloats { counts }.pass().render(space.size, format)
        }
        Method::Gather => space
            .bind(Gather { edges: edges.all.clone(), directions: edges.straight.clone() }.pass())
            .render(space.size, format),
    }
}

/// The accumulator as a picture, white where a line crosses half of the frame.
pub(super) fn glow(votes: &Image) -> Image {
    Glow { votes: votes.clone(), white_votes: votes.size().y as f32 / 8.0 }
        .pass()
        .render(GLOW_SIZE, Format::Rgba8)
}

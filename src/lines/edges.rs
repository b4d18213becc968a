//! Thin edges with sub-pixel position and direction, at most one in each cell of 2×2 pixels.

use glam::UVec2;

use super::Options;
use crate::frame::Frame;
use crate::gpu::{Format, Image, shader};

shader! {
    Pack = "lines/pack" use "lib/luma" { source: Image, origin: f32 }
    Ridges = "lines/ridges" use "lines/edge" { quads: Image, min_gradient: f32 }
    Straight = "lines/straight" use "lines/edge", "lines/candidate", "lines/voter", "lines/walk" { edges: Image }
    Lit = "lines/lit" use "lines/edge" { min_light: f32 }
    AnyDirection = "lines/any_direction" use "lines/edge", "lines/voter" { edges: Image }
    ShowEdges = "lines/show_edges" use "lines/voter" { directions: Image }
}

/// A line then crosses at most 2048 cells, which is as far as half floats count by ones.
const MAX_WORKING_SIDE: u32 = 2048;
/// Per pixel: a step of about four grey levels. Straightness, not contrast, tells edges from noise.
const MIN_GRADIENT: f32 = 1.5 / 255.0;
/// An edge backs a line if its gradient is within about 25° of the line's normal.
const MIN_COSINE: f32 = 0.9;

pub(super) struct Edges {
    /// Every edge, as in `edge.wgsl`. Lines are fitted to these.
    pub all: Image,
    /// For each pair of cells in a row, the edge that votes, as in `voter.wgsl`.
    pub straight: Image,
    /// How well an edge's gradient must agree with a line's normal.
    pub min_cosine: f32,
    /// The size of the pyramid level that was searched.
    pub working_size: UVec2,
    /// Pixels of the frame to one of that level.
    pub scale: f32,
}

impl Edges {
    pub fn of(frame: &Frame, options: &Options) -> Self {
        let side = options.working_side.clamp(1, MAX_WORKING_SIDE);
        let scale = frame.size().max_element().div_ceil(side).next_power_of_two();
        let working_size = (frame.size() + scale - 1) / scale;
        // The last halving is left to the packing pass, which writes a quarter of the texels.
        let source = frame.level(scale.ilog2().saturating_sub(1));
        let scale = scale as f32;
        let pack =
            |origin| Pack { source, origin }.pass().with_source(format!("const HALVES = {};", scale > 1.0));
        let cells = (working_size + 1) / 2;
        let pairs = cells.with_x(cells.x.div_ceil(2));

        let (all, straight, min_cosine) = if options.binary {
            // Halving dims a thin line by `scale`.
            let lit = Lit { min_light: 0.75 / scale }.pass();
            let all = lit.map(&pack(0.0).render(cells, Format::Rgba8), Format::Rgba8);
            (all.clone(), AnyDirection { edges: all }.pass().render(pairs, Format::Rgba8), 0.0)
        } else {
            let quads = pack(-1.0).render(cells + 1, Format::Rgba8);
            let all = Ridges { quads, min_gradient: MIN_GRADIENT }.pass().render(cells, Format::Rgba8);
            (all.clone(), Straight { edges: all }.pass().render(pairs, Format::Rgba8), MIN_COSINE)
        };
        frame.show("edges", &ShowEdges { directions: straight.clone() }.pass().render(cells, Format::Rgba8));
        Self { all, straight, min_cosine, working_size, scale }
    }
}

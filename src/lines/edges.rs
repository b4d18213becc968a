//! Thin edges with sub-pixel position and direction, at most one in each cell of 2×2 pixels.

use glam::UVec2;

use super::Options;
use crate::filters::Frame;
use crate::gpu::{Format, Image, shader};

shader! {
    Smooth = "lines/smooth" use "lib/luma" { source: Image }
    Ridges = "lines/ridges" { cells: Image, min_gradient: f32 }
    Straight = "lines/straight" use "lines/track", "lines/walk" { edges: Image }
    Lit = "lines/lit" use "lib/luma" { source: Image, min_light: f32 }
    AnyDirection = "lines/any_direction" {}
    ShowEdges = "lines/show_edges" {}
}

/// A line then crosses at most 2048 cells, which is as far as half floats count by ones.
const MAX_WORKING_SIDE: u32 = 2048;
/// Per pixel: a step of about four grey levels. Straightness, not contrast, tells edges from noise.
const MIN_GRADIENT: f32 = 1.25 / 255.0;
/// An edge backs a line if its gradient is within about 25° of the line's normal.
const MIN_COSINE: f32 = 0.9;

pub(super) struct Edges {
    /// Every edge, as (gradient, offset from the cell's centre). Lines are fitted to these.
    pub all: Image,
    /// The edges that vote, as (doubt about the angle, the normal's angle, offset).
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
        let source = frame.level(scale.ilog2());
        let (working_size, scale) = (source.size(), scale as f32);
        let (size, format) = ((working_size + 1) / 2, Format::Rgba16Float);

        let (all, straight, min_cosine) = if options.binary {
            // Halving dims a thin line by `scale`.
            let all = Lit { source, min_light: 0.75 / scale }.pass().render(size, format);
            (all.clone(), AnyDirection {}.pass().map(&all, format), -1.0)
        } else {
            let cells = Smooth { source }.pass().render(size, format);
            let all = Ridges { cells, min_gradient: MIN_GRADIENT }.pass().render(size, format);
            (all.clone(), Straight { edges: all }.pass().render(size, format), MIN_COSINE)
        };
        frame.show("edges", &ShowEdges {}.pass().map(&straight, Format::Rgba8));
        Self { all, straight, min_cosine, working_size, scale }
    }
}

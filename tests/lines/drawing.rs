//! Pictures from formulas, and how far a result is from the formula's line.

use shaderlens::glam::{UVec2, Vec2, uvec2};
use shaderlens::gpu::{Layout, Picture};
use shaderlens::lines::{Line, Options};
use shaderlens::{Detection, Lens, block_on};

use crate::common::gpu;

pub const VGA: UVec2 = uvec2(640, 480);

pub struct Drawing {
    size: UVec2,
    levels: Vec<u8>,
}

impl Drawing {
    /// `grey` at the centre of each pixel.
    pub fn new(size: UVec2, mut grey: impl FnMut(Vec2) -> f32) -> Self {
        let centres = (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y).as_vec2() + 0.5));
        Self { size, levels: centres.map(|at| grey(at).round() as u8).collect() }
    }

    pub fn through(&self, lens: &Lens) -> Detection {
        let picture = Picture::new(self.size.x, self.size.y, Layout::Gray, &self.levels).unwrap();
        block_on(lens.detect(&picture)).unwrap()
    }

    pub fn lines(&self) -> Vec<Line> {
        self.through(&lens(Options::default())).lines
    }
}

pub fn lens(lines: Options) -> Lens {
    Lens::with_gpu(gpu(), shaderlens::Options { lines: Some(lines), ..Default::default() })
}

/// Seeded, and uniform between -1 and 1.
pub fn noise(mut state: u64) -> impl FnMut() -> f32 {
    move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 32) as i32 as f32 / i32::MAX as f32
    }
}

/// From 0 to 1 across an edge that a lens has softened.
pub fn ramp(distance: f32) -> f32 {
    0.5 + 0.5 * (1.3 * distance).tanh()
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub through: Vec2,
    pub normal: Vec2,
}

impl Edge {
    pub fn new(x: f32, y: f32, theta_degrees: f32) -> Self {
        Self { through: Vec2::new(x, y), normal: Vec2::from_angle(theta_degrees.to_radians()) }
    }

    pub fn distance(self, at: Vec2) -> f32 {
        self.normal.dot(at - self.through)
    }

    /// How far the nearest of `lines` is from this edge, at `reach` pixels to either side.
    pub fn error(self, lines: &[Line], reach: f32) -> f32 {
        let ends = [-reach, reach].map(|along| self.through + along * self.normal.perp());
        let errors =
            lines.iter().map(|line| ends.map(|end| (Vec2::from_angle(line.theta).dot(end) - line.rho).abs()));
        errors.map(|[a, b]| a.max(b)).fold(f32::INFINITY, f32::min)
    }
}

/// Light and dark change places across each of `edges`.
pub fn crossing(size: UVec2, edges: &[Edge]) -> Drawing {
    Drawing::new(size, |at| {
        128.0 + edges.iter().fold(70.0, |grey, edge| grey * (2.0 * ramp(edge.distance(at)) - 1.0))
    })
}

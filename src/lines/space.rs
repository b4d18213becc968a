//! The accumulator's size and coordinates, which `shaders/lines/space.wgsl` describes.

use std::f32::consts::PI;

use glam::{UVec2, Vec2, Vec4, uvec2, vec2};

use super::Method;
use crate::gpu::Pass;

/// Pixels of the longer side for each column of T or S. The fit makes up for the coarse angles, and a
/// vote still falls by little more than one row a column, so close parallel lines stay apart.
const PIXELS_PER_COLUMN: u32 = 3;
/// Keeps the stretches of tiny pictures a column wide.
const MIN_HALF_COLUMNS: u32 = 64;
/// A quarter of a degree a column at the axes, which the fit needs no finer.
const MAX_HALF_COLUMNS: u32 = 256;
/// Room for the neighbours of the outermost bins.
const MARGIN_ROWS: u32 = 4;

pub(super) struct Space {
    /// Columns and rows.
    pub size: UVec2,
    centre: Vec2,
    is_polar: bool,
}

impl Space {
    pub fn new(picture: UVec2, method: Method) -> Self {
        let is_polar = method != Method::Pclines;
        let half_columns =
            (picture.max_element() / PIXELS_PER_COLUMN).clamp(MIN_HALF_COLUMNS, MAX_HALF_COLUMNS);
        let span = if is_polar { picture.as_vec2().length() as u32 } else { picture.max_element() };
        Self { size: uvec2(2 * half_columns, span + MARGIN_ROWS), centre: picture.as_vec2() / 2.0, is_polar }
    }

    /// Gives `pass` what `space.wgsl` needs.
    pub fn bind(&self, pass: Pass) -> Pass {
        let space = Vec4::from((self.size.as_vec2(), self.centre));
        pass.with("space", space).with_source(format!("const POLAR = {};", self.is_polar))
    }

    /// Where the line through `point` with the unit `normal` lies, as fractions of the accumulator.
    pub fn place(&self, point: Vec2, normal: Vec2) -> Vec2 {
        let normal = normal * normal.x.signum();
        let (normal, side) = if self.is_polar {
            (normal, normal.to_angle() / PI * 2.0)
        } else {
            let normal = normal / normal.abs().element_sum();
            (normal, normal.y)
        };
        0.5 + vec2(side / 2.0, normal.dot(point - self.centre) / self.size.y as f32)
    }
}

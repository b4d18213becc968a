//! Unrolled walks over a pixel's neighbours, and what lies past the picture's edge.

use std::fmt::Write;

use glam::{IVec2, UVec2};

/// What a window sees outside the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Border {
    /// The picture mirrored about its outermost pixels: OpenCV's default, `BORDER_REFLECT_101`.
    Mirror,
    /// The outermost pixels repeated: OpenCV's `BORDER_REPLICATE`.
    Repeat,
}

impl Border {
    /// Defines `fn border(p: vec2i) -> vec2i` for a shader with an input called `source`.
    pub(super) fn wgsl(self) -> &'static str {
        match self {
            Self::Mirror => include_str!("../../shaders/filters/mirror.wgsl"),
            Self::Repeat => include_str!("../../shaders/filters/repeat.wgsl"),
        }
    }
}

/// The offsets of a window's pixels from its anchor, row by row. As in OpenCV, the anchor of an even
/// window is right of and below its middle.
pub(super) fn offsets(size: UVec2) -> impl Iterator<Item = IVec2> {
    let size = size.as_ivec2();
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y) - size / 2))
}

/// Defines `fn fold_window(start: vec4f, p: vec2i) -> vec4f`, which calls the shader's own
/// `fn tap(total: vec4f, p: vec2i, weight: f32) -> vec4f` for each offset.
pub(super) fn unrolled(taps: impl Iterator<Item = (IVec2, f32)>) -> String {
    let mut wgsl = String::from("fn fold_window(start: vec4f, p: vec2i) -> vec4f {\nvar total = start;\n");
    for (IVec2 { x, y }, weight) in taps {
        writeln!(wgsl, "total = tap(total, p + vec2i({x}, {y}), {weight:?}f);").ok();
    }
    wgsl + "return total;\n}"
}

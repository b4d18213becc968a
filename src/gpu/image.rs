//! Images: nodes in a lazy graph of passes.

use std::sync::{Arc, Mutex, MutexGuard};

use bytemuck::Pod;
use glam::{UVec2, Vec2};

use super::pass::{Pass, Work};
use super::pool::Texture;
use super::{Format, lock};

/// A picture on the GPU, or the recipe for one.
///
/// Cloning is cheap. An image is computed when it or something made from it is first needed, and once
/// only; its texture returns to the pool when the last clone is dropped. A clone that is kept also
/// keeps the image's pass from being fused into the next.
#[derive(Clone)]
pub struct Image(Arc<Node>);

struct Node {
    size: UVec2,
    format: Format,
    state: Mutex<State>,
}

#[derive(Clone)]
pub(super) enum State {
    /// Texels that wait to be uploaded.
    Texels(Vec<u8>),
    Recorded(Pass, Work),
    /// Images that wait to be copied, each to its origin.
    Collage(Vec<(Image, UVec2)>),
    Resident(Arc<Texture>),
    /// An error cut its submission short.
    Failed(super::Error),
}

impl Image {
    pub(super) fn new(size: UVec2, format: Format, state: State) -> Self {
        Self(Arc::new(Node { size, format, state: Mutex::new(state) }))
    }

    /// Stands in for an image that could not be made. Computing it, or anything from it, gives `error`.
    #[cfg(feature = "vision")]
    pub(crate) fn failed(size: UVec2, format: Format, error: super::Error) -> Self {
        Self::new(size, format, State::Failed(error))
    }

    /// A small table for shaders to read, row by row. Texels past the end of `texels` are zero.
    ///
    /// Camera frames and photos go through [`Gpu::upload`](super::Gpu::upload), which copies less.
    pub fn from_pixels<T: Pod>(size: UVec2, format: Format, texels: &[T]) -> Self {
        Self::new(size, format, State::Texels(bytemuck::cast_slice(texels).to_vec()))
    }

    /// `parts`, which have `format`, each copied to its origin without a shader. What lies between them
    /// is undefined.
    pub fn collage(format: Format, parts: Vec<(Self, UVec2)>) -> Self {
        let size = parts.iter().fold(UVec2::ONE, |size, (part, origin)| size.max(origin + part.size()));
        Self::new(size, format, State::Collage(parts))
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.0.size
    }

    /// How texels are stored.
    pub fn format(&self) -> Format {
        self.0.format
    }

    /// Confines the passes that lead from `source` to this image to `rectangles` of it (origin and
    /// size), scaled down for smaller passes. They cost in proportion to that area, and leave zeros
    /// outside it.
    pub fn within(self, source: &Self, rectangles: &[(UVec2, UVec2)]) -> Self {
        let (mut pending, mut seen) = (vec![self.clone()], vec![Arc::as_ptr(&source.0)]);
        while let Some(image) = pending.pop() {
            if seen.contains(&Arc::as_ptr(&image.0)) {
                continue;
            }
            seen.push(Arc::as_ptr(&image.0));
            if let State::Recorded(pass, work) = &mut *image.state() {
                pending.extend(pass.inputs.iter().map(|(_, input)| input.clone()));
                if let Work::Map(input) | Work::Gather(input) = work {
                    pending.push(input.clone());
                }
                let scale = (self.size().as_vec2() / image.size().as_vec2()).ceil().max(Vec2::ONE);
                let scaled = rectangles.iter().map(|&(origin, size)| {
                    let low = (origin.as_vec2() / scale).as_uvec2();
                    (low, ((origin.as_vec2() + size.as_vec2()) / scale).ceil().as_uvec2() - low)
                });
                pass.scissors = Some(scaled.collect());
            }
        }
        self
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.state)
    }

    /// Whether the pass that makes this image could become part of a [`Pass::map`] or [`Pass::gather`]
    /// that took over this handle.
    pub(crate) fn is_fusable(&self) -> bool {
        Arc::strong_count(&self.0) == 1
            && matches!(*self.state(), State::Recorded(_, Work::Shade | Work::Map(_) | Work::Gather(_)))
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}×{} {:?})", self.0.size.x, self.0.size.y, self.0.format)
    }
}

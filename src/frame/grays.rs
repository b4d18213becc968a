//! Brightness, sixteen pixels to a texel. A load costs a pass about the same whatever it fetches, so
//! those that look at every pixel read this.

use glam::UVec2;

use super::Plane;
use crate::gpu::{Format, Gpu, Image, Pixels, Result, shader};

shader! {
    Pack = "lib/grays_pack" use "lib/luma" { source: Image }
    Halve = "lib/grays_halve" use "lib/grays" { grays: Image }
}

/// The pixels of a row in one texel.
const TEXEL_PX: u32 = 16;

pub(super) fn texels(size: UVec2) -> UVec2 {
    size.with_x(size.x.div_ceil(TEXEL_PX))
}

/// The greys of an RGBA or grey image.
pub(super) fn pack(source: &Image) -> Image {
    Pack { source: source.clone() }.pass().render(texels(source.size()), Format::Rgba32Uint)
}

/// The means of squares of four of `grays`.
pub(super) fn halve(grays: Image) -> Image {
    let size = (grays.size() + 1) / 2;
    Halve { grays }.pass().render(size, Format::Rgba32Uint)
}

/// The greys of `plane`.
pub(super) fn upload(gpu: &Gpu, plane: &Plane) -> Result<Image> {
    let fill = |row: &[u8], texels: &mut [u8]| {
        let (own, rest) = texels.split_at_mut(row.len());
        own.copy_from_slice(row);
        rest.fill(row[row.len() - 1]);
    };
    let target = (texels(plane.size()).x, Format::Rgba32Uint);
    gpu.upload_converted(&plane.picture()?, target, fill)
}

/// The plane of greys that were read back, and are `width` pixels wide.
pub(super) fn to_plane(grays: &Pixels, width: usize) -> Plane {
    let mut levels = Vec::with_capacity(grays.bytes().len());
    for row in grays.bytes().chunks((grays.size.x * TEXEL_PX) as usize) {
        levels.extend_from_slice(&row[..width]);
    }
    Plane { width, height: grays.size.y as usize, levels }
}

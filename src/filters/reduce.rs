//! Large images boiled down to small ones, which are cheap to read back.

use glam::{UVec2, Vec4};

use crate::gpu::{Format, Image, shader};

shader! {
    Maximum = "filters/maximum" { source: Image, block: i32 }
    PackGrays = "filters/pack_grays" { source: Image, channel: Vec4 }
    PackBits = "filters/pack_bits" { source: Image, above: f32 }
}

/// The side that one pass of [`maximum`] reduces to a pixel: three passes cover a 4K frame.
const BLOCK_PX: u32 = 16;
/// The pixels in one texel of [`pack_bits`].
pub const BIT_TILE: UVec2 = UVec2::new(32, 4);

/// How many tiles of size `tile` it takes to cover `size`.
pub(super) fn tiles(size: UVec2, tile: UVec2) -> UVec2 {
    UVec2::new(size.x.div_ceil(tile.x), size.y.div_ceil(tile.y))
}

/// One pixel with the highest value of each channel.
pub fn maximum(image: &Image) -> Image {
    if image.size().max_element() <= 1 {
        return image.clone();
    }
    let size = tiles(image.size(), UVec2::splat(BLOCK_PX));
    maximum(&Maximum { source: image.clone(), block: BLOCK_PX as i32 }.pass().render(size, image.format()))
}

/// The size of `image` with four pixels of a row to a texel.
pub(super) fn in_fours(image: &Image) -> UVec2 {
    tiles(image.size(), UVec2::new(4, 1))
}

/// The `channel` of `image` that is marked with a 1, four pixels to a texel.
pub(super) fn pack_grays(image: &Image, channel: Vec4) -> Image {
    PackGrays { source: image.clone(), channel }.pass().render(in_fours(image), Format::Rgba8)
}

/// One bit for each pixel, set where its first channel is over `above`. A texel holds a [`BIT_TILE`]:
/// a row to each channel, with the leftmost pixel in the lowest bit.
pub fn pack_bits(image: &Image, above: f32) -> Image {
    PackBits { source: image.clone(), above }.pass().render(tiles(image.size(), BIT_TILE), Format::Rgba32Uint)
}

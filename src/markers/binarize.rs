//! Adaptive thresholding on the GPU, read back at one bit a pixel.

use glam::{UVec2, Vec2};

use super::blobs::Bitmap;
use crate::filters::Frame;
use crate::geometry::Homography;
use crate::gpu::{Format, Image, Pixels, Result, shader};

shader! {
    TileLevels = "markers/tile_levels" use "lib/luma" { source: Image }
    Thresholds = "markers/thresholds" { levels: Image }
    Binarize = "markers/binarize" use "lib/luma" { source: Image, thresholds: Image }
    ShowBinary = "markers/show_binary" { packed: Image }
}

/// The side of the tiles that thresholds are computed for, as the shaders have it.
const TILE_PX: u32 = 8;
/// The pixels in a texel of the packed image.
const BLOCK: UVec2 = UVec2::new(24, 4);
/// Larger frames are halved until they are no larger: a 12-megapixel photo is searched as it is.
const MAX_SEARCHED_PIXELS: u32 = 13_000_000;

/// See [`Binary::shortfall_px`]. The deeper the cut, the smaller a blurred shape comes out.
const MIDDLE_SHORTFALL_PX: f32 = 0.12;
const DEEP_SHORTFALL_PX: f32 = 0.4;

/// A binary image of the frame.
pub struct Binary {
    pub bitmap: Bitmap,
    pub to_frame: Homography,
    /// How far a shape's edge lies outside the centres of its outermost dark pixels, typically.
    pub shortfall_px: f32,
}

/// Two binary images from one pass. The first is cut midway between the local black and white,
/// and keeps the smallest markers. The second, at half the size, is cut close to black: it parts a
/// marker from a shadow across it, or from dark surroundings that blur has joined to it.
pub async fn binarize(frame: &Frame) -> Result<[Binary; 2]> {
    let level =
        frame.size().element_product().div_ceil(MAX_SEARCHED_PIXELS).next_power_of_two().ilog2().div_ceil(2);
    let source = frame.level(level);
    let tiles = source.size() / TILE_PX + 1;
    let levels = TileLevels { source: source.clone() }.pass().render(tiles, Format::Rgba8);
    let thresholds = Thresholds { levels }.pass().render(tiles, Format::Rgba8);

    // Two texels hold whole bytes of both images' rows.
    let pairs = (source.size() + BLOCK * UVec2::new(2, 1) - 1) / (BLOCK * UVec2::new(2, 1));
    let packed = Binarize { source: source.clone(), thresholds }
        .pass()
        .render(pairs * UVec2::new(2, 1), Format::Rgba32Uint);
    frame.show(
        "marker threshold",
        &ShowBinary { packed: packed.clone() }.pass().render(source.size(), Format::R8),
    );
    let packed = frame.gpu().read(&packed).await?;

    let pixel = Vec2::splat((1 << level) as f32);
    let middle = Binary {
        bitmap: in_rows::<1>(&packed, source.size(), |texel, row| texel[row] & 0xff_ffff),
        to_frame: Homography::scale_and_shift(pixel, Vec2::ZERO),
        shortfall_px: MIDDLE_SHORTFALL_PX,
    };
    let deep = Binary {
        bitmap: in_rows::<2>(&packed, source.size(), |texel, row| {
            texel[2 * row] >> 24 | texel[2 * row + 1] >> 24 << 8
        }),
        // A pixel of the smaller image is the first of the two that it spans, not their mean.
        to_frame: Homography::scale_and_shift(2.0 * pixel, -pixel / 2.0),
        shortfall_px: DEEP_SHORTFALL_PX,
    };
    Ok([middle, deep])
}

/// The image that has every `STEP`th pixel of a source of `size`. `bits` takes one of its rows from a texel.
fn in_rows<const STEP: usize>(
    packed: &Pixels,
    size: UVec2,
    bits: impl Fn(&[u32; 4], usize) -> u32,
) -> Bitmap {
    let (texel_bits, texel_rows) = (BLOCK.x as usize / STEP, BLOCK.y as usize / STEP);
    let (width, height) = ((size.x as usize).div_ceil(STEP), (size.y as usize).div_ceil(STEP));
    let (pairs_across, pair_bytes) = (packed.size.x as usize / 2, 2 * texel_bits / 8);
    let stride = (pairs_across * pair_bytes).div_ceil(8);
    let mut words = vec![0; stride * height];
    for (y, row) in words.chunks_exact_mut(stride).enumerate() {
        let pairs = &packed.texels::<[[u32; 4]; 2]>()[y / texel_rows * pairs_across..][..pairs_across];
        for (bytes, pair) in bytemuck::cast_slice_mut(row).chunks_exact_mut(pair_bytes).zip(pairs) {
            let [left, right] = pair.each_ref().map(|texel| u64::from(bits(texel, y % texel_rows)));
            bytes.copy_from_slice(&(left | right << texel_bits).to_le_bytes()[..pair_bytes]);
        }
    }
    Bitmap { words, stride, width, height }
}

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
const BLOCK: UVec2 = UVec2::new(32, 4);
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

/// Two binary images from one round trip. The first is cut midway between the local black and white,
/// and keeps the smallest markers. The second, at half the size, is cut close to black: it parts a
/// marker from a shadow across it, or from dark surroundings that blur has joined to it.
pub async fn binarize(frame: &Frame) -> Result<Vec<Binary>> {
    let level =
        frame.size().element_product().div_ceil(MAX_SEARCHED_PIXELS).next_power_of_two().ilog2().div_ceil(2);
    let source = frame.level(level);
    let shrunk = |factor: u32| source.size().map(|side| side.div_ceil(factor));
    let tiles = source.size() / TILE_PX + 1;
    let levels = TileLevels { source: source.clone() }.pass().render(tiles, Format::Rgba8);
    let thresholds = Thresholds { levels }.pass().render(tiles, Format::Rgba8);

    let steps = [1, 2];
    let [middle, deep] = steps.map(|step| {
        let size = (shrunk(step) + BLOCK - 1) / BLOCK;
        let constants = format!("const STEP = {step}; const CUT = {};", step - 1);
        Binarize { source: source.clone(), thresholds: thresholds.clone() }
            .pass()
            .with_source(constants)
            .render(size, Format::Rgba32Uint)
    });
    frame.show(
        "marker threshold",
        &ShowBinary { packed: middle.clone() }.pass().render(source.size(), Format::R8),
    );

    let packed =
        frame.gpu().start_read(&[(&middle, middle.size().y), (&deep, deep.size().y)])?.finish().await?;
    // A pixel of the smaller image is the first of the two that it spans, not their mean.
    let to_frame = |step: u32| {
        Homography::scale_and_shift(
            Vec2::splat((step << level) as f32),
            Vec2::splat(-(((step - 1) << level) as f32) / 2.0),
        )
    };
    let binary = |(packed, step)| Binary {
        bitmap: in_rows(packed, shrunk(step)),
        to_frame: to_frame(step),
        shortfall_px: if step == 1 { MIDDLE_SHORTFALL_PX } else { DEEP_SHORTFALL_PX },
    };
    Ok(packed.iter().zip(steps).map(binary).collect())
}

fn in_rows(packed: &Pixels, size: UVec2) -> Bitmap {
    let mut words = Vec::with_capacity(packed.texels::<u32>().len());
    for blocks in packed.texels::<[u32; 4]>().chunks(packed.size.x as usize) {
        (0..BLOCK.y as usize).for_each(|row| words.extend(blocks.iter().map(|block| block[row])));
    }
    Bitmap { words, width: size.x as usize, height: size.y as usize }
}

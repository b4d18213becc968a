//! Adaptive thresholding on the GPU, read back at one bit a pixel.

use std::ops::Range;
use std::sync::OnceLock;

use bytemuck::Pod;
use glam::{UVec2, Vec2};

use super::blobs::{Bitmap, Blobs};
use crate::frame::Frame;
use crate::geometry::Homography;
use crate::gpu::{Format, Image, Pixels, Readback, Result, shader};

shader! {
    TileLevels = "markers/tile_levels" use "lib/grays" { grays: Image }
    Binarize = "markers/binarize" use "lib/grays" { grays: Image, levels: Image }
    Valleys = "markers/valleys" use "lib/grays" { grays: Image }
    ShowBinary = "markers/show_binary" { packed: Image }
}

/// The pixels in a texel of the packed image, and how far left of the frame the first begins.
const BLOCK: UVec2 = UVec2::new(16, 6);
const LEAD_PX: u32 = 14;
/// The same for the image of valleys.
const VALLEY_BLOCK: UVec2 = UVec2::new(16, 8);
const VALLEY_LEAD_PX: u32 = 12;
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
    blobs: OnceLock<Blobs>,
}

impl Binary {
    fn new(bitmap: Bitmap, to_frame: Homography, shortfall_px: f32) -> Self {
        Self { bitmap, to_frame, shortfall_px, blobs: OnceLock::new() }
    }

    /// With dark and light swapped. What the cut takes from dark shapes, it gives to light ones.
    pub fn inverted(&self) -> Self {
        let words = self.bitmap.words.iter().map(|word| !word).collect();
        Self::new(
            Bitmap { words, ..self.bitmap },
            self.to_frame,
            2.0 * MIDDLE_SHORTFALL_PX - self.shortfall_px,
        )
    }

    pub fn blobs(&self) -> &Blobs {
        self.blobs.get_or_init(|| Blobs::of(&self.bitmap))
    }
}

/// The binary images of a frame.
pub struct Binaries {
    /// Sharpened, and cut midway between the local black and white, which keeps the smallest markers.
    pub middle: Binary,
    /// At half the size, smoothed and cut close to black. It keeps faint markers, and parts one from a shadow
    /// across it or from dark surroundings.
    pub deep: Binary,
    /// At half the size, whatever is darker than its surroundings. A border stays closed in it when shake or
    /// haze has turned it grey.
    pub valleys: Option<Binary>,
}

/// The image of valleys, on its way from the GPU.
pub struct PendingValleys {
    readback: Readback,
    size: UVec2,
    to_frame: Homography,
}

impl PendingValleys {
    fn start(frame: &Frame, level: u32) -> Result<Self> {
        let size = size_at(frame, level) + UVec2::new(VALLEY_LEAD_PX, 0);
        let blocks = (size + VALLEY_BLOCK - 1) / VALLEY_BLOCK;
        let packed = Valleys { grays: frame.grays(level) }.pass().render(blocks, Format::Rgba32Uint);
        let pixel = Vec2::splat((1 << level) as f32);
        let to_frame = Homography::scale_and_shift(pixel, Vec2::NEG_X * pixel * VALLEY_LEAD_PX as f32);
        Ok(Self { readback: frame.gpu()?.start_read(&[(&packed, blocks.y)])?, size, to_frame })
    }

    pub async fn finish(self) -> Result<Binary> {
        let bitmap = in_rows::<u16>(&self.readback.finish().await?[0], self.size, 0..8);
        Ok(Binary::new(bitmap, self.to_frame, 0.0))
    }
}

/// Only a search that `is_thorough` gets the valleys. The GPU makes them while the CPU outlines the other images.
pub async fn binarize(frame: &Frame, is_thorough: bool) -> Result<(Binaries, Option<PendingValleys>)> {
    let level =
        frame.size().element_product().div_ceil(MAX_SEARCHED_PIXELS).next_power_of_two().ilog2().div_ceil(2);
    let (grays, size) = (frame.grays(level), size_at(frame, level));
    let padded = size + UVec2::new(LEAD_PX, 0);
    let blocks = (padded + BLOCK - 1) / BLOCK;
    let levels =
        TileLevels { grays: grays.clone() }.pass().render(grays.size().with_y(blocks.y + 1), Format::Rgba8);
    let packed = Binarize { grays, levels }.pass().render(blocks, Format::Rgba32Uint);
    frame.show("marker threshold", &ShowBinary { packed: packed.clone() }.pass().render(size, Format::R8));
    let readback = frame.gpu()?.start_read(&[(&packed, blocks.y)])?;
    let valleys = is_thorough.then(|| PendingValleys::start(frame, level + 1)).transpose()?;
    let packed = &readback.finish().await?[0];

    let pixel = Vec2::splat((1 << level) as f32);
    let origin = Vec2::NEG_X * pixel * LEAD_PX as f32;
    let middle = Binary::new(
        in_rows::<u16>(packed, padded, 0..6),
        Homography::scale_and_shift(pixel, origin),
        MIDDLE_SHORTFALL_PX,
    );
    let deep = Binary::new(
        in_rows::<u8>(packed, (padded + 1) / 2, 12..15),
        // A pixel of the smaller image is centred on its first column, and on its top edge.
        Homography::scale_and_shift(2.0 * pixel, origin - pixel * Vec2::new(0.5, 1.0)),
        DEEP_SHORTFALL_PX,
    );
    Ok((Binaries { middle, deep, valleys: None }, valleys))
}

/// The frame's size when it is halved `level` times.
fn size_at(frame: &Frame, level: u32) -> UVec2 {
    (frame.size() - 1) / (1 << level) + 1
}

/// Unpacks a bitmap of `size`. Each texel of `packed` is an array of `Row`, of which those at `rows` are the rows of
/// one block of the bitmap.
fn in_rows<Row: Pod>(packed: &Pixels, size: UVec2, rows: Range<usize>) -> Bitmap {
    let (width, height) = (size.x as usize, size.y as usize);
    let (stride, per_texel) = (width.div_ceil(64), size_of::<[u32; 4]>() / size_of::<Row>());
    let mut words = vec![0; stride * height];
    let bands = packed.texels::<Row>().chunks_exact(packed.size.x as usize * per_texel);
    for (band, words) in bands.zip(words.chunks_mut(stride * rows.len())) {
        for (row, words) in rows.clone().zip(words.chunks_exact_mut(stride)) {
            for (bits, texel) in bytemuck::cast_slice_mut(words).iter_mut().zip(band.chunks_exact(per_texel))
            {
                *bits = texel[row];
            }
        }
    }
    Bitmap { words, stride, width, height }
}

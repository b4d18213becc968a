//! Pictures in memory, and their way onto the GPU.

use std::sync::Arc;

use glam::UVec2;

use super::image::State;
use super::meter::in_wgpu;
use super::pool::{Texture, Writer, extent, rows_layout};
use super::{Error, Format, Gpu, Image, Result};

/// Pixels are converted in bands that stay in the processor's cache until wgpu has copied them.
const BAND_BYTES: usize = 512 << 10;
/// The GPU copies these into the texture while the next are converted.
const BANDS_PER_SUBMISSION: u32 = 4;

/// The bytes of one pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Brightness.
    Gray,
    /// Red, green, blue.
    Rgb,
    /// Red, green, blue, and alpha that is not premultiplied.
    Rgba,
}

impl Layout {
    /// The size of one pixel.
    pub fn bytes(self) -> usize {
        match self {
            Self::Gray => 1,
            Self::Rgb => 3,
            Self::Rgba => 4,
        }
    }
}

/// Borrowed 8-bit pixels, top row first.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    size: UVec2,
    layout: Layout,
    stride: usize,
    bytes: &'a [u8],
}

impl<'a> Picture<'a> {
    /// A picture whose rows follow each other without padding.
    pub fn new(width: u32, height: u32, layout: Layout, bytes: &'a [u8]) -> Result<Self> {
        let expected = (u64::from(width) * u64::from(height)).saturating_mul(layout.bytes() as u64);
        if expected != bytes.len() as u64 {
            return Err(Error::Length { expected, actual: bytes.len() as u64 });
        }
        Ok(Self { size: UVec2::new(width, height), layout, stride: width as usize * layout.bytes(), bytes })
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The bytes of one pixel.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The part of the picture that lies within `size` from `origin`.
    pub fn crop(&self, origin: UVec2, size: UVec2) -> Self {
        let size = size.min(self.size.saturating_sub(origin));
        let start = origin.y as usize * self.stride + origin.x as usize * self.layout.bytes();
        Self { size, bytes: self.bytes.get(start..).unwrap_or_default(), ..*self }
    }

    /// The rows, without padding.
    pub fn rows(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let row_bytes = self.size.x as usize * self.layout.bytes();
        self.bytes.chunks(self.stride.max(1)).take(self.size.y as usize).map(move |row| &row[..row_bytes])
    }
}

impl Gpu {
    /// Copies `picture` to the GPU, as [`Format::R8`] if it is grey and else as [`Format::Rgba8`].
    pub fn upload(&self, picture: &Picture) -> Result<Image> {
        let Picture { size, layout, stride, bytes } = *picture;
        if layout != Layout::Rgb {
            let format = if layout == Layout::Gray { Format::R8 } else { Format::Rgba8 };
            let texture = self.upload_target(size, format)?;
            self.write_rows(&texture, 0, size, bytes, stride);
            return Ok(Image::new(size, format, State::Resident(texture)));
        }
        let widen = |rgb: &[u8], rgba: &mut [u8]| widen(rgb, rgba.as_chunks_mut().0);
        self.upload_converted(picture, (size.x, Format::Rgba8), widen)
    }

    /// Has `convert` turn each row of `picture` into one of an image with this width and format.
    pub(crate) fn upload_converted(
        &self,
        picture: &Picture,
        (width, format): (u32, Format),
        convert: impl Fn(&[u8], &mut [u8]),
    ) -> Result<Image> {
        let size = picture.size.with_x(width);
        let (texture, stride) = (self.upload_target(size, format)?, (width * format.bytes()) as usize);
        let band_rows = (BAND_BYTES / stride).clamp(1, size.y as usize);
        let mut band = vec![0; stride * band_rows];
        for (count, top) in (1..).zip((0..size.y).step_by(band_rows)) {
            let part = picture.crop(UVec2::new(0, top), picture.size.with_y(band_rows as u32));
            part.rows().zip(band.chunks_mut(stride)).for_each(|(pixels, texels)| convert(pixels, texels));
            self.write_rows(&texture, top, part.size.with_x(width), &band, stride);
            if count % BANDS_PER_SUBMISSION == 0 {
                in_wgpu(|| self.queue().submit([]));
            }
        }
        Ok(Image::new(size, format, State::Resident(texture)))
    }

    fn upload_target(&self, size: UVec2, format: Format) -> Result<Arc<Texture>> {
        self.health()?;
        let size = self.fitting(size)?;
        Ok(self.executor().pool.texture(size, format, Writer::Upload))
    }

    fn write_rows(&self, texture: &Texture, top: u32, size: UVec2, bytes: &[u8], stride: usize) {
        let origin = wgpu::Origin3d { x: 0, y: top, z: 0 };
        let target = wgpu::TexelCopyTextureInfo { origin, ..texture.view.texture().as_image_copy() };
        in_wgpu(|| self.queue().write_texture(target, bytes, rows_layout(stride as u32), extent(size)));
    }
}

/// Makes a row of RGB opaque RGBA, a word at a time, which is several times faster than by bytes.
fn widen(rgb: &[u8], rgba: &mut [[u8; 4]]) {
    const OPAQUE: u32 = 0xff00_0000;
    let ((twelves, rest), (fours, last)) = (rgb.as_chunks::<12>(), rgba.as_chunks_mut::<4>());
    for (bytes, pixels) in twelves.iter().zip(fours) {
        let word = |at: usize| u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]);
        *pixels = [word(0), word(3), word(6), word(8) >> 8].map(|word| (word | OPAQUE).to_le_bytes());
    }
    for (&[r, g, b], pixel) in rest.as_chunks().0.iter().zip(last) {
        *pixel = [r, g, b, u8::MAX];
    }
}

//! Results on the CPU.

use std::borrow::Cow;

use glam::{UVec2, Vec4};

use super::{Result, Toolkit};
use crate::filters::reduce::pack_grays;
use crate::gpu::{Error, Format, Image, Layout, Pixels};

/// An image that has been read back: grey, or RGBA.
#[derive(Clone, Debug)]
pub struct Filtered {
    size: UVec2,
    layout: Layout,
    /// Grey rows are padded to whole texels.
    pixels: Pixels,
}

impl Filtered {
    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The bytes of one pixel.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The rows, top first.
    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        let row_bytes = self.size.x as usize * self.layout.bytes();
        self.pixels.bytes().chunks(4 * self.pixels.size.x as usize).map(move |row| &row[..row_bytes])
    }

    /// The pixels as RGBA, row by row.
    pub fn rgba(&self) -> Cow<'_, [u8]> {
        if self.layout == Layout::Rgba {
            return self.pixels.bytes().into();
        }
        let mut rgba = Vec::with_capacity(self.size.element_product() as usize);
        for row in self.rows() {
            rgba.extend(row.iter().map(|&gray| (u32::from(gray) * 0x01_0101 + 0xff00_0000).to_le_bytes()));
        }
        rgba.into_flattened().into()
    }
}

impl Toolkit {
    /// Reads an 8-bit `image` back. A grey one travels four pixels to a texel, in a quarter of the bytes.
    pub async fn read(&self, image: &Image) -> Result<Filtered> {
        let (layout, texels) = match image.format() {
            Format::Rgba8 => (Layout::Rgba, image.clone()),
            Format::R8 => (Layout::Gray, pack_grays(image, Vec4::X)),
            _ => {
                return Err(
                    Error::Unsupported("this reads 8-bit pictures; Gpu::read takes any format").into()
                );
            }
        };
        Ok(Filtered { size: image.size(), layout, pixels: self.gpu.read(&texels).await? })
    }
}

//! Pictures that the browser holds, as a lens's [`Source`].

use glam::UVec2;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ImageBitmap, ImageBitmapOptions, PremultiplyAlpha, ResizeQuality, WorkerGlobalScope};

use crate::frame::{Luma, Plane, flatten};
use crate::gpu::{self, External, Gpu, Image, Layout, refused};
use crate::lens::{Part, Route, Source, check_size};

#[wasm_bindgen]
extern "C" {
    /// A picture from JavaScript, which also closes it.
    #[wasm_bindgen(typescript_type = "ImageBitmap | ImageData | VideoFrame")]
    pub type Picture;
}

impl From<Picture> for External {
    fn from(picture: Picture) -> Self {
        let still = picture.dyn_into().map(Self::Bitmap).or_else(|other| other.dyn_into().map(Self::Pixels));
        still.unwrap_or_else(|frame| Self::Frame(frame.unchecked_into()))
    }
}

/// Refuses a picture past the limits before it is decoded.
#[wasm_bindgen(js_name = checkSize)]
pub fn check_dimensions(width: u32, height: u32) -> Result<(), JsValue> {
    Ok(check_size(UVec2::new(width, height))?)
}

/// Refuses a file whose first bytes announce a picture past the limits. What is not understood here
/// is left to the browser's decoder.
#[wasm_bindgen(js_name = checkHeader)]
pub fn check_header(head: &[u8]) -> Result<(), JsValue> {
    imagesize::blob_size(head).map_or(Ok(()), |size| check_dimensions(size.width as u32, size.height as u32))
}

/// Gives `luma` the rows in `bytes`. They cross into the module's memory a few at a time: that stays in the
/// processor's cache, and the memory, which never shrinks, does not grow by the picture's size.
pub(super) fn push_bytes(luma: &mut Luma, bytes: &Uint8Array, width: u32, layout: Layout) -> gpu::Result<()> {
    const BAND_BYTES: u32 = 1 << 17;
    let row_bytes = (width * layout.bytes() as u32).max(1);
    let band_bytes = BAND_BYTES.next_multiple_of(row_bytes);
    for start in (0..bytes.length()).step_by(band_bytes as usize) {
        let band = bytes.subarray(start, start + band_bytes).to_vec();
        luma.push(&gpu::Picture::new(width, band.len() as u32 / row_bytes, layout, &band)?);
    }
    Ok(())
}

/// A browser's picture, and what only the page knows about it.
pub(super) struct Held {
    pub picture: External,
    pub opaque: bool,
}

impl Held {
    /// `part` on the GPU, with its alpha.
    pub async fn upload(&self, gpu: &Gpu, part: Part) -> gpu::Result<Image> {
        self.with_part(part, |picture| gpu.upload_external(picture)).await
    }

    async fn with_part<T>(
        &self,
        part: Part,
        work: impl FnOnce(&External) -> gpu::Result<T>,
    ) -> gpu::Result<T> {
        if part == Part::whole(self.size()) {
            return work(&self.picture);
        }
        let bitmap = self.cut(part).await.map_err(refused)?;
        let outcome = work(&External::Bitmap(bitmap.clone()));
        bitmap.close();
        outcome
    }

    /// WebGL2 copies only whole pictures, so the browser cuts and shrinks.
    async fn cut(&self, part: Part) -> Result<ImageBitmap, JsValue> {
        let options = ImageBitmapOptions::new();
        options.set_premultiply_alpha(PremultiplyAlpha::None);
        options.set_resize_width(part.shrunk_size().x);
        options.set_resize_height(part.shrunk_size().y);
        options.set_resize_quality(ResizeQuality::Medium);
        let (origin, size) = (part.origin.as_ivec2(), part.size.as_ivec2());
        let cutting = js_sys::global()
            .unchecked_into::<WorkerGlobalScope>()
            .create_image_bitmap_with_image_bitmap_and_a_sx_and_a_sy_and_a_sw_and_a_sh_and_a_options(
                self.picture.drawable(),
                origin.x,
                origin.y,
                size.x,
                size.y,
                &options,
            )?;
        Ok(JsFuture::from(cutting).await?.unchecked_into())
    }
}

impl Source for Held {
    fn size(&self) -> UVec2 {
        self.picture.size()
    }

    fn routes(&self) -> &'static [Route] {
        match self.picture {
            External::Pixels(_) => &[Route::Cpu, Route::Luma],
            _ => &[Route::Texture, Route::Cpu, Route::Luma],
        }
    }

    async fn luma(&self, part: Part) -> gpu::Result<Plane> {
        self.with_part(part, |picture| {
            let (mut luma, width) = (Luma::new(picture.size()), picture.size().x);
            for rgba in picture.bands() {
                push_bytes(&mut luma, &rgba?, width, Layout::Rgba)?;
            }
            Ok(luma.finish())
        })
        .await
    }

    async fn texture(&self, gpu: &Gpu, part: Part) -> gpu::Result<Image> {
        let image = self.upload(gpu, part).await?;
        Ok(if self.opaque { image } else { flatten(&image) })
    }
}

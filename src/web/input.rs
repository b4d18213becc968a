//! Whatever the vision worker is given to search, as one [`Source`], so that the lens is compiled once.

use glam::UVec2;
use js_sys::{Reflect, Uint8Array};
use tsify::Ts;
use wasm_bindgen::prelude::*;
use web_sys::ImageData;

use super::frames::FrameReader;
use super::options::parse;
use super::picture::{Held, Picture, push_bytes};
use crate::frame::{Luma, Plane};
use crate::gpu::{self, Gpu, Image, Layout};
use crate::lens::{Area, Part, Route, Source};

#[wasm_bindgen]
extern "C" {
    /// A picture of the browser's, a [`FrameReader`], or grey, RGB or RGBA bytes.
    #[wasm_bindgen(
        typescript_type = "ImageBitmap | VideoFrame | { width: number; height: number; data?: ArrayBufferView }"
    )]
    pub type AnyPicture;
    #[wasm_bindgen(method, getter)]
    fn width(this: &AnyPicture) -> u32;
    #[wasm_bindgen(method, getter)]
    fn height(this: &AnyPicture) -> u32;
    #[wasm_bindgen(method, getter)]
    fn data(this: &AnyPicture) -> Option<Uint8Array>;
}

enum Kind {
    Held(Held),
    Frame(FrameReader),
    Bytes(UVec2, Uint8Array),
}

pub(super) struct Input {
    kind: Kind,
    area: Area,
}

impl Input {
    pub fn new(picture: AnyPicture, opaque: bool, area: &Ts<Area>) -> Result<Self, JsValue> {
        let kind = match picture.data().filter(|_| !picture.is_instance_of::<ImageData>()) {
            Some(bytes) => Kind::Bytes(UVec2::new(picture.width(), picture.height()), bytes),
            None if Reflect::has(&picture, &"isCopyable".into())? => Kind::Frame(picture.unchecked_into()),
            None => Kind::Held(Held { picture: picture.unchecked_into::<Picture>().into(), opaque }),
        };
        Ok(Self { kind, area: parse(area)? })
    }
}

impl Source for Input {
    fn size(&self) -> UVec2 {
        match &self.kind {
            Kind::Held(held) => held.size(),
            Kind::Frame(frame) => frame.size(),
            Kind::Bytes(size, _) => *size,
        }
    }

    fn area(&self) -> Area {
        self.area
    }

    fn routes(&self) -> &'static [Route] {
        match &self.kind {
            Kind::Held(held) => held.routes(),
            Kind::Frame(frame) => frame.routes(),
            Kind::Bytes(..) => &[Route::Cpu, Route::Luma],
        }
    }

    async fn luma(&self, part: Part) -> gpu::Result<Plane> {
        match &self.kind {
            Kind::Held(held) => held.luma(part).await,
            Kind::Frame(frame) => frame.luma(part).await,
            Kind::Bytes(size, bytes) => {
                let layout = match bytes.length() / size.element_product() {
                    1 => Layout::Gray,
                    3 => Layout::Rgb,
                    _ => Layout::Rgba,
                };
                if part != Part::whole(*size) {
                    return gpu::Picture::new(size.x, size.y, layout, &bytes.to_vec())?.luma(part).await;
                }
                let mut luma = Luma::new(*size);
                push_bytes(&mut luma, bytes, size.x, layout)?;
                Ok(luma.finish())
            }
        }
    }

    async fn texture(&self, gpu: &Gpu, part: Part) -> gpu::Result<Image> {
        match &self.kind {
            Kind::Held(held) => held.texture(gpu, part).await,
            Kind::Frame(frame) => frame.texture(gpu, part).await,
            Kind::Bytes(..) => Err(gpu::Error::Unsupported("bytes reach the GPU as their brightness")),
        }
    }
}

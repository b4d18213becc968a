//! [`Lens`] for the vision worker, `www/lib/vision/worker.ts`.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::ImageBitmap;

use super::input::{AnyPicture, Input};
use super::options::parse;
use crate::gpu::Gpu;
use crate::lens::{Area, Detection, Error, Lens, Options};

/// The unit of WebAssembly's memory.
const PAGE_BYTES: usize = 64 << 10;

/// A detection, and the stages that led to it.
#[derive(Serialize, Tsify)]
pub struct Inspected {
    detection: Detection,
    stages: Vec<Stage>,
}

/// One step of the search.
#[derive(Serialize, Tsify)]
pub struct Stage {
    name: &'static str,
    /// Its image, if that was asked for.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "ImageBitmap | undefined")]
    image: JsValue,
}

/// One device, with a lens that follows a video on it.
#[wasm_bindgen]
pub struct Vision {
    video: Lens,
}

#[wasm_bindgen]
impl Vision {
    /// Opens this build's back end, which has to pass the self-test, or with `use_gpu` off the CPU.
    pub async fn open(use_gpu: bool) -> Result<Self, JsValue> {
        #[cfg(any(feature = "webgpu", feature = "webgl2"))]
        if use_gpu {
            let video = Lens::with_gpu(&Gpu::new().await?, Options::default());
            video.self_test().await?;
            return Ok(Self { video });
        }
        Ok(Self { video: Lens::without_gpu(Options::default())? })
    }

    /// Sets the options of [`track`](Self::track).
    pub fn configure(&self, options: &Ts<Options>) -> Result<(), JsValue> {
        Ok(self.video.configure(parse(options)?)?)
    }

    /// Searches a video's next frame, as [`detect`](Self::detect) does a still, and tracks what it finds.
    pub async fn track(
        &self,
        picture: AnyPicture,
        opaque: bool,
        area: Ts<Area>,
        seconds: f64,
        is_live: bool,
        shown: Option<Vec<String>>,
    ) -> Result<Ts<Inspected>, JsValue> {
        self.report(self.video.step(&Input::new(picture, opaque, &area)?, seconds, is_live).await?, shown)
    }

    /// Forgets every track, after a break in the video.
    pub fn reset(&self) {
        self.video.reset();
    }

    /// What has been counted, and where.
    #[cfg(feature = "barcodes")]
    #[wasm_bindgen(js_name = countMap)]
    pub fn count_map(&self) -> Vec<u32> {
        self.video.count_map()
    }

    /// Settles all that is unsure.
    #[cfg(feature = "barcodes")]
    #[wasm_bindgen(js_name = settleCount)]
    pub fn settle_count(&self, is_same_shelf: bool) {
        self.video.settle_count(is_same_shelf);
    }

    /// Forgets what has been counted, and goes on from `count_map` if there is one.
    #[cfg(feature = "barcodes")]
    #[wasm_bindgen(js_name = restartCount)]
    pub fn restart_count(&self, count_map: Option<Vec<u32>>) -> Result<(), JsValue> {
        match count_map {
            Some(words) => self.video.resume_count(&words)?,
            None => self.video.restart_count(),
        }
        Ok(())
    }

    /// Searches a still picture. Stages named in `shown`, or all without it, come with their images.
    pub async fn detect(
        &self,
        picture: AnyPicture,
        opaque: bool,
        area: Ts<Area>,
        options: Ts<Options>,
        shown: Option<Vec<String>>,
    ) -> Result<Ts<Inspected>, JsValue> {
        let lens = self.video.fork(parse(&options)?)?;
        self.report(lens.detect(&Input::new(picture, opaque, &area)?).await?, shown)
    }

    /// Reads a known picture through the real passes.
    #[cfg(any(feature = "webgpu", feature = "webgl2"))]
    #[wasm_bindgen(js_name = selfTest)]
    pub async fn self_test(&self) -> Result<(), JsValue> {
        Ok(self.video.self_test().await?)
    }

    /// The RGBA bytes that the GPU receives for `picture`.
    #[cfg(any(feature = "webgpu", feature = "webgl2"))]
    #[wasm_bindgen(js_name = roundTrip)]
    pub async fn round_trip(&self, picture: super::picture::Picture) -> Result<Vec<u8>, JsValue> {
        let gpu = self.video.gpu().ok_or(Error::NeedsGpu)?;
        Ok(gpu.read(&gpu.upload_external(&picture.into())?).await?.bytes().to_vec())
    }

    /// The library's version.
    #[wasm_bindgen(getter)]
    pub fn version(&self) -> String {
        env!("CARGO_PKG_VERSION").into()
    }

    /// The adapter's name, which browsers may withhold.
    #[wasm_bindgen(getter)]
    pub fn adapter(&self) -> String {
        self.video.gpu().map_or("", Gpu::name).into()
    }

    /// The memory of all textures and buffers.
    #[wasm_bindgen(getter, js_name = gpuBytes)]
    pub fn gpu_bytes(&self) -> f64 {
        self.video.gpu().map_or(0, Gpu::memory_bytes) as f64
    }

    /// The module's own memory, which never shrinks.
    #[wasm_bindgen(getter, js_name = wasmBytes)]
    pub fn wasm_bytes(&self) -> usize {
        core::arch::wasm32::memory_size::<0>() * PAGE_BYTES
    }

    fn report(&self, mut detection: Detection, shown: Option<Vec<String>>) -> Result<Ts<Inspected>, JsValue> {
        let mut stages = Vec::new();
        for (name, image) in std::mem::take(&mut detection.stages) {
            let is_shown = shown.as_ref().is_none_or(|names| names.iter().any(|shown| shown == name));
            let gpu = self.video.gpu().filter(|_| is_shown);
            let preview: Option<ImageBitmap> = gpu.map(|gpu| gpu.preview(image)).transpose()?;
            stages.push(Stage { name, image: preview.into() });
        }
        Ok(Ts::new_unchecked(Inspected { detection, stages }.into_js()?.into()))
    }
}

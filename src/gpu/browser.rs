//! What differs in a browser: the private canvas, waiting without blocking, video frames and previews.

use std::sync::atomic::Ordering;

use glam::UVec2;
use js_sys::{Object, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ImageBitmap, ImageData, OffscreenCanvas, OffscreenCanvasRenderingContext2d, VideoFrame};

use super::image::State;
use super::meter::in_wgpu;
use super::pass::Work;
use super::pool::{Writer, extent};
use super::program::Program;
use super::readback::Identity;
use super::{Backend, Error, Format, Gpu, Image, Layout, Picture, Result};

/// A quarter of the largest canvas that iOS allows.
const BAND_PIXELS: u32 = 1 << 22;

/// `FIRST_VERTEX_CONVENTION_WEBGL`.
const FIRST_VERTEX: u32 = 0x8e4d;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &JsValue, delay_ms: u32);

    #[wasm_bindgen(catch, js_namespace = scheduler, js_name = postTask)]
    fn post_task(callback: &JsValue, options: &Object) -> std::result::Result<(), JsValue>;

    /// The calls of WebGL2 that are made around wgpu.
    type WebGl2;
    #[wasm_bindgen(method, js_name = getError)]
    fn get_error(context: &WebGl2) -> u32;
    #[wasm_bindgen(method, js_name = getExtension)]
    fn provoking_vertex_extension(context: &WebGl2, name: &str) -> Option<ProvokingVertex>;

    type ProvokingVertex;
    #[wasm_bindgen(method, js_name = provokingVertexWEBGL)]
    fn set(extension: &ProvokingVertex, convention: u32);
}

/// The canvas that WebGL2 needs for a device, and that previews are drawn on.
pub(super) struct Canvas {
    element: OffscreenCanvas,
    surface: wgpu::Surface<'static>,
    webgl2: Option<WebGl2>,
}

/// A picture that the browser holds. The caller closes it.
#[derive(Clone, Debug)]
pub enum External {
    /// A still picture, or a video frame where [`External::Frame`] does not work.
    Bitmap(ImageBitmap),
    /// A video frame.
    Frame(VideoFrame),
    /// Raw RGBA bytes.
    Pixels(ImageData),
}

impl External {
    /// Width and height as displayed; zero once closed.
    pub fn size(&self) -> UVec2 {
        match self {
            Self::Bitmap(bitmap) => UVec2::new(bitmap.width(), bitmap.height()),
            Self::Frame(frame) => UVec2::new(frame.display_width(), frame.display_height()),
            Self::Pixels(pixels) => UVec2::new(pixels.width(), pixels.height()),
        }
    }

    /// For `createImageBitmap`, which takes all of them; only web-sys tells them apart.
    pub(crate) fn drawable(&self) -> &ImageBitmap {
        match self {
            Self::Bitmap(bitmap) => bitmap,
            Self::Frame(frame) => frame.unchecked_ref(),
            Self::Pixels(pixels) => pixels.unchecked_ref(),
        }
    }

    /// The RGBA bytes in bands of whole rows.
    pub(crate) fn bands(&self) -> impl Iterator<Item = Result<Uint8Array>> {
        let UVec2 { x: width, y: height } = self.size();
        let rows = BAND_PIXELS.div_ceil(width.max(1));
        (0..height).step_by(rows as usize).map(move |top| self.rows(top, rows.min(height - top)))
    }

    fn rows(&self, top: u32, count: u32) -> Result<Uint8Array> {
        // Not by `data()`, which would copy every row into a memory that never shrinks.
        let bytes = |pixels: &ImageData| {
            Reflect::get(pixels, &"data".into()).map(Uint8Array::unchecked_from_js).map_err(refused)
        };
        if let Self::Pixels(pixels) = self {
            let row_bytes = 4 * pixels.width();
            return Ok(bytes(pixels)?.subarray(top * row_bytes, (top + count) * row_bytes));
        }
        let read = |width: u32| {
            let options = Object::new();
            Reflect::set(&options, &"willReadFrequently".into(), &true.into())?;
            let context =
                OffscreenCanvas::new(width, count)?.get_context_with_context_options("2d", &options)?;
            let context: OffscreenCanvasRenderingContext2d = context.ok_or("no 2D canvas")?.unchecked_into();
            context.draw_image_with_image_bitmap(self.drawable(), 0.0, -f64::from(top))?;
            context.get_image_data(0.0, 0.0, width.into(), count.into())
        };
        bytes(&read(self.size().x).map_err(refused)?)
    }
}

/// The back ends of this build.
pub(super) fn backends() -> impl Iterator<Item = wgpu::Backends> {
    let built = wgpu::Instance::enabled_backend_features();
    [wgpu::Backends::BROWSER_WEBGPU, wgpu::Backends::GL].into_iter().filter(move |&set| built.contains(set))
}

pub(super) async fn open(backends: wgpu::Backends) -> Result<Gpu> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let element = OffscreenCanvas::new(1, 1).map_err(|_| Error::Unavailable("no OffscreenCanvas".into()))?;
    let surface = instance
        .create_surface(wgpu::SurfaceTarget::OffscreenCanvas(element.clone()))
        .map_err(|error| Error::Unavailable(error.to_string()))?;
    let gpu = Gpu::request(&instance, Some(&surface)).await?;

    // wgpu does not notice a lost WebGL context.
    let health = gpu.health_handle();
    let on_lost =
        Closure::<dyn Fn()>::new(move || health.lost.store(true, Ordering::Relaxed)).into_js_value();
    element.add_event_listener_with_callback("webglcontextlost", on_lost.unchecked_ref()).map_err(refused)?;
    // A canvas keeps its first kind of context, so on WebGPU this gives none.
    let webgl2: Option<WebGl2> = element.get_context("webgl2").ok().flatten().map(JsCast::unchecked_into);
    // Offered where WebGL's last vertex has to be emulated: ANGLE on Metal builds an index buffer for every
    // draw with a flat varying. Ours are the same at each vertex.
    if let Some(extension) =
        webgl2.as_ref().and_then(|gl| gl.provoking_vertex_extension("WEBGL_provoking_vertex"))
    {
        extension.set(FIRST_VERTEX);
    }
    gpu.canvas().get_or_init(|| Canvas { element, surface, webgl2 });
    gpu.self_test().await?;
    Ok(gpu)
}

/// WebGPU calls back by itself; WebGL2 finishes a read only when polled, in a later task.
pub(super) async fn drive(gpu: &Gpu, _: &wgpu::SubmissionIndex, is_ready: impl Fn() -> bool) {
    while gpu.backend() == Backend::Webgl2 && !is_ready() {
        pause().await;
    }
}

/// Waits a millisecond, or four where the only timer is `setTimeout` and it has been nested a few times. A
/// `MessageChannel` would end the nesting, but WebKit sends each of its messages through two other threads.
async fn pause() {
    let pause = Promise::new(&mut |resolve, _| {
        let options = Object::new();
        Reflect::set(&options, &"delay".into(), &1.into()).ok();
        post_task(&resolve, &options).unwrap_or_else(|_| set_timeout(&resolve, 1));
    });
    JsFuture::from(pause).await.ok();
}

/// An exception from the browser, as the engine's error.
pub(crate) fn refused(error: JsValue) -> Error {
    Error::Driver(format!("{error:?}"))
}

impl Gpu {
    /// Copies `picture` to the GPU as [`Format::Rgba8`]. It may be closed as soon as this returns.
    pub fn upload_external(&self, picture: &External) -> Result<Image> {
        self.health()?;
        let size = self.fitting(picture.size())?;
        let texture = self.executor().pool.texture(size, Format::Rgba8, Writer::Upload);
        let source = match picture.clone() {
            External::Bitmap(bitmap) => wgpu::ExternalImageSource::ImageBitmap(bitmap),
            External::Frame(frame) => wgpu::ExternalImageSource::VideoFrame(frame),
            External::Pixels(pixels) => wgpu::ExternalImageSource::ImageData(pixels),
        };
        let source =
            wgpu::CopyExternalImageSourceInfo { source, origin: wgpu::Origin2d::ZERO, flip_y: false };
        let target =
            texture.view.texture().as_image_copy().to_tagged(wgpu::PredefinedColorSpace::Srgb, false);
        in_wgpu(|| {
            self.queue().copy_external_image_to_texture(&source, target, extent(size));
            // WebGL2 makes the copy only at a submit.
            self.queue().submit([]);
        });
        // WebKitGTK refuses bitmaps from another thread. wgpu does not look, and the pooled texture
        // would still show the picture before. Asking costs a round trip, so video frames, which
        // have their own self-test, are spared it.
        if let External::Bitmap(_) = picture
            && let Some(Canvas { webgl2: Some(context), .. }) = self.canvas().get()
            && in_wgpu(|| context.get_error()) != 0
        {
            drop(texture);
            let bytes = picture.bands().map(|band| Ok(band?.to_vec())).collect::<Result<Vec<_>>>()?.concat();
            return self.upload(&Picture::new(size.x, size.y, Layout::Rgba, &bytes)?);
        }
        Ok(Image::new(size, Format::Rgba8, State::Resident(texture)))
    }

    /// Computes `image` and hands it over for a `bitmaprenderer` canvas, without reading it back.
    /// If nothing else holds it, its last pass draws straight on the canvas.
    pub fn preview(&self, image: Image) -> Result<ImageBitmap> {
        let canvas = self.canvas().get().ok_or(Error::Unsupported("a borrowed device has no canvas"))?;
        let size = self.fitting(image.size())?;
        if canvas.surface.get_configuration().is_none_or(|old| UVec2::new(old.width, old.height) != size) {
            let configuration = wgpu::SurfaceConfiguration {
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                format: Format::Rgba8.texture(),
                color_space: Default::default(),
                width: size.x,
                height: size.y,
                present_mode: wgpu::PresentMode::Fifo,
                desired_maximum_frame_latency: 2,
                // A WebGL2 canvas is premultiplied too, though wgpu offers only to call it opaque.
                alpha_mode: match self.backend() {
                    Backend::Webgpu => wgpu::CompositeAlphaMode::PreMultiplied,
                    _ => wgpu::CompositeAlphaMode::Auto,
                },
                view_formats: Vec::new(),
            };
            canvas.surface.configure(self.device(), &configuration);
        }
        let (wgpu::CurrentSurfaceTexture::Success(target) | wgpu::CurrentSurfaceTexture::Suboptimal(target)) =
            canvas.surface.get_current_texture()
        else {
            return Err(Error::Lost);
        };
        let program = Program::fuse(size, Format::Rgba8, Identity {}.pass(), Work::Map(image));
        self.batch()?.encode(&program, &target.texture.create_view(&Default::default()))?;
        self.queue().present(target);
        canvas.element.transfer_to_image_bitmap().map_err(refused)
    }
}

//! One picture, with the pyramid and the crops that every job shares.

mod atlas;
mod crop;
#[cfg(target_family = "wasm")]
mod flatten;
mod grays;
mod luma;
mod plane;
mod pyramid;

use std::sync::{Mutex, OnceLock};

use glam::UVec2;
use serde::Serialize;
use web_time::Instant;

pub(crate) use self::atlas::Window;
pub(crate) use self::crop::Crop;
#[cfg(target_family = "wasm")]
pub(crate) use self::flatten::flatten;
#[cfg(target_family = "wasm")]
pub(crate) use self::luma::Luma;
pub use self::plane::Plane;
pub(crate) use self::pyramid::Pyramid;
use crate::gpu::{Error, Format, Gpu, HAS_BACKEND, Image, Result, lock, shader};

shader! {
    Halve = "lib/halve" { source: Image }
}

/// Halves the largest texture down to one pixel.
const LEVELS: usize = 16;

/// An opaque picture that jobs search. Its pixels start on the GPU or in memory, and go to the other side
/// only when a job needs them there.
pub struct Frame {
    gpu: Option<Gpu>,
    size: UVec2,
    levels: [OnceLock<Image>; LEVELS],
    grays: [OnceLock<Image>; LEVELS],
    luma: OnceLock<Pyramid>,
    prefers_cpu: bool,
    trace: Option<Mutex<Trace>>,
}

/// How long a stage took, waiting included.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Lap {
    /// The stage's name.
    pub stage: &'static str,
    /// Milliseconds since the stage before it ended.
    pub ms: f64,
}

struct Trace {
    last_lap: Instant,
    laps: Vec<Lap>,
    images: Vec<(&'static str, Image)>,
}

impl Frame {
    /// A frame of `source`, which is RGBA or grey.
    pub fn new(gpu: &Gpu, source: Image) -> Self {
        let mut frame = Self::empty(Some(gpu), source.size());
        frame.levels[0] = source.into();
        frame
    }

    /// A frame whose brightness is in memory. Without a GPU, only barcodes can be read in it.
    pub fn of_luma(gpu: Option<&Gpu>, luma: Plane) -> Self {
        let frame = Self::empty(gpu, luma.size());
        Self { luma: Pyramid::new(luma).into(), ..frame }
    }

    fn empty(gpu: Option<&Gpu>, size: UVec2) -> Self {
        let (levels, grays, luma) = Default::default();
        Self { gpu: gpu.cloned(), size, levels, grays, luma, prefers_cpu: gpu.is_none(), trace: None }
    }

    /// Has passes that the CPU can also run, which are the barcode localizer's, run there.
    pub fn preferring_cpu(self) -> Self {
        Self { prefers_cpu: true, ..self }
    }

    pub(crate) fn prefers_cpu(&self) -> bool {
        self.prefers_cpu
    }

    /// Keeps the stages' times and images from now on.
    pub fn inspected(self) -> Self {
        let trace = Trace { last_lap: Instant::now(), laps: Vec::new(), images: Vec::new() };
        Self { trace: Some(Mutex::new(trace)), ..self }
    }

    /// The device that runs passes over the frame.
    pub fn gpu(&self) -> Result<&Gpu> {
        self.gpu.as_ref().filter(|_| HAS_BACKEND).ok_or(Error::Unsupported("this job needs a GPU"))
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The brightness, if it is in memory.
    pub fn luma(&self) -> Option<&Plane> {
        self.plane(0)
    }

    /// The brightness in memory. A frame that started on the GPU takes one round trip for it, once.
    pub(crate) async fn pyramid(&self) -> Result<&Pyramid> {
        if let Some(luma) = self.luma.get() {
            return Ok(luma);
        }
        let grays = self.gpu()?.read(&self.grays(0)).await?;
        Ok(self.luma.get_or_init(|| Pyramid::new(grays::to_plane(&grays, self.size.x as usize))))
    }

    /// The frame halved `level` times, in the source's format, computed once for all jobs. Sizes round
    /// up, so a point of the level times `2^level` is exactly that point of the frame.
    pub fn level(&self, level: u32) -> Image {
        let level = level.min(LEVELS as u32 - 1);
        let make = || match self.plane(level) {
            Some(plane) => (self.gpu().and_then(|gpu| gpu.upload(&plane.picture()?)))
                .unwrap_or_else(|error| Image::failed(plane.size(), Format::R8, error)),
            None => {
                let source = self.level(level.saturating_sub(1));
                let (size, format) = ((source.size() + 1) / 2, source.format());
                Halve { source }.pass().render(size, format)
            }
        };
        self.levels[level as usize].get_or_init(make).clone()
    }

    fn plane(&self, level: u32) -> Option<&Plane> {
        self.luma.get()?.level(level)
    }

    /// The brightness of a [`level`](Self::level), with 16 pixels of a row in each texel, for shaders
    /// that use `lib/grays`. A row's last pixel fills up its last texel.
    pub(crate) fn grays(&self, level: u32) -> Image {
        let level = level.min(LEVELS as u32 - 1);
        let make = || match (self.plane(level), level.checked_sub(1)) {
            (Some(plane), _) => {
                (self.gpu().and_then(|gpu| grays::upload(gpu, plane))).unwrap_or_else(|error| {
                    Image::failed(grays::texels(plane.size()), Format::Rgba32Uint, error)
                })
            }
            (None, Some(above)) => grays::halve(self.grays(above)),
            (None, None) => grays::pack(&self.level(0)),
        };
        self.grays[level as usize].get_or_init(make).clone()
    }

    /// A frame whose source is this one's `level`.
    pub fn reduced(&self, level: u32) -> Self {
        let frame = match (self.plane(level), &self.gpu) {
            (None, Some(gpu)) => Self::new(gpu, self.level(level)),
            (plane, gpu) => Self::of_luma(gpu.as_ref(), plane.cloned().unwrap_or_else(Plane::blank)),
        };
        if self.is_inspected() { frame.inspected() } else { frame }
    }

    /// Whether anyone looks at what is given to [`lap`](Self::lap) and [`show`](Self::show).
    pub fn is_inspected(&self) -> bool {
        self.trace.is_some()
    }

    /// Marks the end of `stage`.
    pub fn lap(&self, stage: &'static str) {
        if let Some(mut trace) = self.trace.as_ref().map(lock) {
            let began = std::mem::replace(&mut trace.last_lap, Instant::now());
            trace.laps.push(Lap { stage, ms: began.elapsed().as_secs_f64() * 1e3 });
        }
    }

    /// Offers a stage's image to the inspector; the first of each name is kept. Recording an image
    /// costs nothing, so it may be one that is made only to be looked at.
    pub fn show(&self, stage: &'static str, image: &Image) {
        if let Some(mut trace) = self.trace.as_ref().map(lock)
            && trace.images.iter().all(|(name, _)| *name != stage)
        {
            trace.images.push((stage, image.clone()));
        }
    }

    /// The stages' times and images, if the frame was [`inspected`](Self::inspected).
    pub fn into_trace(self) -> (Vec<Lap>, Vec<(&'static str, Image)>) {
        let trace = self.trace.and_then(|trace| trace.into_inner().ok());
        trace.map(|trace| (trace.laps, trace.images)).unwrap_or_default()
    }
}

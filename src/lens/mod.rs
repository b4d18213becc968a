//! One picture through the chosen jobs: shared passes, scheduling, tracking.

mod area;
mod detection;
mod error;
mod governor;
mod jobs;
mod options;
mod order;
mod route;
mod self_test;
mod source;
mod tiles;
mod video;

use std::sync::{Arc, Mutex};

use futures_lite::future::zip;

pub use self::area::{Area, Rect};
pub use self::detection::{Detection, Timing, Tracked};
pub use self::error::{Error, MAX_PIXELS, MAX_SIDE, check_size};
pub use self::governor::Quality;
use self::jobs::{Jobs, View};
pub use self::options::Options;
pub use self::route::Route;
pub use self::source::Source;
pub use self::tiles::Part;
use self::video::{Step, Video};
use crate::gpu::{self, Backend, Gpu, HAS_BACKEND, lock, metered};

/// In a smaller still, the CPU has located the barcodes before the GPU's answer would be back.
const MIN_GPU_PIXELS: u32 = 2_000_000;

/// Searches pictures and videos for barcodes, markers and lines.
pub struct Lens {
    gpu: Option<Gpu>,
    options: Mutex<Arc<Options>>,
    jobs: Jobs,
    video: Video,
}

impl Lens {
    /// A lens on the first GPU that works. Without one, barcodes are still read, on the CPU.
    pub async fn new(options: Options) -> Result<Self, Error> {
        match Gpu::new().await {
            Ok(gpu) => Ok(Self::with_gpu(&gpu, options)),
            Err(why) => Self::without_gpu(options).map_err(|_| why.into()),
        }
    }

    /// A lens on `gpu`. Lenses are cheap, and those on one GPU share its pipelines and textures.
    pub fn with_gpu(gpu: &Gpu, options: Options) -> Self {
        Self::on(Some(gpu.clone()), options)
    }

    /// A lens that reads barcodes on the CPU.
    pub fn without_gpu(options: Options) -> Result<Self, Error> {
        Self::on(None, Options::default()).fork(options)
    }

    /// A new lens on this one's GPU, if it has one. It shares no tracks and no count.
    pub fn fork(&self, options: Options) -> Result<Self, Error> {
        let lens = Self::on(self.gpu.clone(), Options::default());
        lens.configure(options)?;
        Ok(lens)
    }

    fn on(gpu: Option<Gpu>, options: Options) -> Self {
        Self { gpu, options: Mutex::new(Arc::new(options)), jobs: Jobs::default(), video: Video::default() }
    }

    /// Changes the jobs from the next picture on. Tracks carry on.
    pub fn configure(&self, options: Options) -> Result<(), Error> {
        if self.gpu.is_none() && self.jobs.any(&options, |needs| needs.gpu) {
            return Err(Error::NeedsGpu);
        }
        *lock(&self.options) = Arc::new(options);
        *lock(&self.video.switch) = Default::default();
        Ok(())
    }

    fn options(&self) -> Arc<Options> {
        lock(&self.options).clone()
    }

    /// The lens's device, if it has one.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.gpu.as_ref().filter(|_| HAS_BACKEND)
    }

    /// What does the work.
    pub fn backend(&self) -> Backend {
        self.gpu().map_or(Backend::Cpu, Gpu::backend)
    }

    /// Searches a still picture, trying as hard as it can. The result does not depend on the
    /// machine's speed.
    pub async fn detect(&self, source: &impl Source) -> Result<Detection, Error> {
        check_size(source.size())?;
        let options = self.options();
        // By a rule instead of by timing, since the routes' results can differ in their last bit.
        let is_large = source.size().element_product() >= MIN_GPU_PIXELS;
        let gains = is_large && self.gpu().is_some_and(|gpu| !gpu.is_software());
        let route = self.routes(source, &options).into_iter().find(|&route| route != Route::Cpu || !gains);
        let (found, cost) = metered(self.search(source, &options, route.unwrap_or_default(), None)).await;
        Ok(found?.costing(cost))
    }

    /// The routes that `source` can take, the likely fastest first. Never empty.
    fn routes(&self, source: &impl Source, options: &Options) -> Vec<Route> {
        // Only shader passes leave images to inspect.
        let is_open = |route: &&Route| self.gpu().is_some() && !(options.inspect && **route == Route::Cpu);
        let routes: Vec<Route> = source.routes().iter().filter(is_open).copied().collect();
        if routes.is_empty() { vec![Route::Cpu] } else { routes }
    }

    /// Runs the jobs over a still picture, or over one step of a `video`.
    async fn search(
        &self,
        source: &impl Source,
        options: &Options,
        route: Route,
        video: Option<&Step<'_>>,
    ) -> gpu::Result<Detection> {
        let (searched, bounds) = source.area().in_pixels(source.size());
        let parts = tiles::parts(searched, self.gpu().map_or(MAX_SIDE, Gpu::max_side), video.is_none());
        let level = video.map_or(0, |step| step.plan.coarse_level);
        let advance = async |view: Option<&View<'_>>| {
            if let Some(step) = video {
                self.advance(step, view, bounds).await;
            }
        };
        if parts.is_empty() {
            advance(None).await;
        }
        let found = Mutex::new(Detection::empty(source.size(), self.backend(), route));
        for (index, &part) in parts.iter().enumerate() {
            let frame = route.frame(self.gpu(), source, part).await?;
            let frame = if options.inspect { frame.inspected() } else { frame };
            let is_reduced = HAS_BACKEND && level > 0 && self.jobs.any(options, |needs| needs.gpu);
            let reduced = is_reduced.then(|| frame.reduced(level));
            let coarse = match &reduced {
                Some(reduced) => (reduced, Part { shrink: part.shrink << level, ..part }),
                None => (&frame, part),
            };
            let is_overview = index + 1 == parts.len();
            let view = View { options, frame: &frame, part, coarse, is_overview, bounds, video };
            zip(advance(Some(&view)), self.jobs.search(&view, &found)).await.1?;
            if is_overview {
                reduced.into_iter().chain([frame]).for_each(|frame| lock(&found).add_trace(frame));
            }
        }
        let mut found = std::mem::take(&mut *lock(&found));
        self.jobs.all().for_each(|job| job.finish(&mut found, options));
        Ok(found)
    }
}

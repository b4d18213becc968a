//! One picture through the chosen jobs: shared passes, scheduling, tracking.

mod detection;
mod error;
mod options;
mod source;
mod tiles;

use futures_lite::future::zip;

pub use detection::{Detection, Timing};
pub use error::{Error, MAX_PIXELS, MAX_SIDE, check_size};
pub use options::Options;
pub use source::Source;
pub use tiles::Part;

use crate::filters::{Frame, flatten};
use crate::gpu::{self, Backend, Gpu, metered};

/// Searches pictures for barcodes, markers and lines.
pub struct Lens {
    gpu: Option<Gpu>,
    options: Options,
    #[cfg(feature = "lines")]
    line_finder: crate::lines::Finder,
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

    /// A lens that reads barcodes on the CPU: slower, and it misses more.
    pub fn without_gpu(options: Options) -> Result<Self, Error> {
        #[cfg(feature = "markers")]
        if options.markers.is_some() {
            return Err(Error::NeedsGpu);
        }
        #[cfg(feature = "lines")]
        if options.lines.is_some() {
            return Err(Error::NeedsGpu);
        }
        Ok(Self::on(None, options))
    }

    fn on(gpu: Option<Gpu>, options: Options) -> Self {
        Self {
            gpu,
            options,
            #[cfg(feature = "lines")]
            line_finder: Default::default(),
        }
    }

    /// The lens's device, if it has one.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.gpu.as_ref()
    }

    /// What does the work.
    pub fn backend(&self) -> Backend {
        self.gpu().map_or(Backend::Cpu, Gpu::backend)
    }

    /// Searches a still picture, trying as hard as it can. The result does not depend on the
    /// machine's speed.
    pub async fn detect(&self, source: &impl Source) -> Result<Detection, Error> {
        check_size(source.size())?;
        let (found, cost) = metered(self.search_still(source)).await;
        Ok(found?.costing(cost))
    }

    async fn search_still(&self, source: &impl Source) -> gpu::Result<Detection> {
        let size = source.size();
        let mut all = Detection::empty(size, self.backend());
        if size.min_element() == 0 {
            return Ok(all);
        }
        let Some(gpu) = &self.gpu else {
            #[cfg(feature = "barcodes")]
            if let Some(options) = &self.options.barcodes {
                all.barcodes = crate::barcodes::scan_without_gpu(&source.gray()?, options).barcodes;
            }
            return Ok(all);
        };
        // Tiles come first, because their corners are the more exact.
        let overview = tiles::overview(size, gpu.max_side());
        let tiles = tiles::tiles(size, gpu.max_side()).filter(|_| overview.shrink > 1);
        for part in tiles.chain([overview]) {
            let image = source.upload(gpu, part).await?;
            let frame = Frame::new(gpu, if source.has_alpha() { flatten(&{ image }) } else { image });
            all.absorb(self.search(frame, part == overview).await?, part);
        }
        #[cfg(feature = "markers")]
        if let Some(options) = &self.options.markers {
            crate::markers::estimate_poses(&mut all.markers, size, options);
        }
        Ok(all)
    }

    /// Runs the jobs side by side: while one works on the CPU, the others' passes run on the GPU.
    async fn search(&self, frame: Frame, with_lines: bool) -> gpu::Result<Detection> {
        let frame = if self.options.inspect { frame.inspected() } else { frame };
        let mut found = Detection::empty(frame.size(), self.backend());
        let barcodes = async {
            #[cfg(feature = "barcodes")]
            if let Some(options) = &self.options.barcodes {
                let scan = crate::barcodes::scan(&frame, options).await?;
                (found.barcodes, found.regions) = (scan.barcodes, scan.regions);
            }
            gpu::Result::Ok(())
        };
        let markers = async {
            #[cfg(feature = "markers")]
            if let Some(options) = &self.options.markers {
                found.markers = crate::markers::detect(&frame, options).await?;
            }
            Ok(())
        };
        let lines = async {
            #[cfg(feature = "lines")]
            if let Some(options) = self.options.lines.as_ref().filter(|_| with_lines) {
                found.lines = self.line_finder.find(&frame, options).await?;
            }
            Ok(())
        };
        let (barcodes, (markers, lines)) = zip(barcodes, zip(markers, lines)).await;
        barcodes.and(markers).and(lines)?;
        (found.timing.laps, found.stages) = frame.into_trace();
        Ok(found)
    }
}

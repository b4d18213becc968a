//! What a lens can be asked to find. Each job keeps its own memory of a video, and fills its own fields of
//! the [`Detection`].

#[cfg(feature = "barcodes")]
mod barcodes;
#[cfg(feature = "lines")]
mod lines;
#[cfg(feature = "markers")]
mod markers;

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Mutex;
use std::task::Poll;
use std::time::Duration;

use super::video::Step;
use super::{Detection, Options, Part};
use crate::frame::Frame;
use crate::gpu::Result;
use crate::tracking::{Bounds, Flow, FrameInfo};

/// A job's search, under way.
#[cfg(not(target_family = "wasm"))]
pub(super) type SearchFuture<'a> = Pin<Box<dyn Future<Output = Result<()>> + Send + 'a>>;
#[cfg(target_family = "wasm")]
pub(super) type SearchFuture<'a> = Pin<Box<dyn Future<Output = Result<()>> + 'a>>;

/// One kind of thing to find. Every method is called whether or not the options ask for the job, so that
/// its tracks leave when it is turned off.
pub(super) trait Job: Sync {
    /// What the job takes with these options; `None` if they do not ask for it.
    fn needs(&self, options: &Options) -> Option<Needs>;

    /// Adds what is in `view` to `found`, in the whole picture's pixels.
    fn search<'a>(&'a self, view: &'a View, found: &'a Mutex<Detection>) -> SearchFuture<'a>;

    /// Completes a picture's result, once every job has searched all of its parts.
    fn finish(&self, _found: &mut Detection, _options: &Options) {}

    /// In video, moves the tracks into a new frame, once the frame before is done.
    fn advance(&self, _step: &Step, _now: FrameInfo, _flow: Option<&Flow>) {}

    /// In video, replaces what was found in the frame by what is tracked in it. New tracks get the ids after
    /// `last_id`.
    fn observe(&self, _found: &mut Detection, _step: &Step, _now: FrameInfo, _last_id: &mut u32) {}

    /// In video, how long the job can do without another frame.
    fn rest(&self) -> Duration {
        Duration::ZERO
    }

    /// Forgets the video so far.
    fn reset(&self) {}
}

/// What a job takes.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    /// Whether it has no way to run on the CPU.
    pub gpu: bool,
    /// Whether its tracks move by optical flow.
    pub flow: bool,
}

/// One part of a picture, as the jobs get it.
pub(super) struct View<'a> {
    pub options: &'a Options,
    pub frame: &'a Frame,
    /// Where `frame` lies in the picture.
    pub part: Part,
    /// The same two for jobs that can do with less detail, which is halved on a slow device.
    pub coarse: (&'a Frame, Part),
    /// Whether this part is the last, which shows all that is searched.
    pub is_overview: bool,
    /// Where in the picture the centre of a result may lie.
    pub bounds: Bounds,
    /// `None` for a still picture.
    pub video: Option<&'a Step<'a>>,
}

/// The jobs of this build.
#[derive(Default)]
pub(super) struct Jobs {
    #[cfg(feature = "barcodes")]
    barcodes: barcodes::Barcodes,
    #[cfg(feature = "markers")]
    markers: markers::Markers,
    #[cfg(feature = "lines")]
    lines: lines::Lines,
}

impl Jobs {
    pub fn all(&self) -> impl Iterator<Item = &dyn Job> {
        let jobs: [&dyn Job; _] = [
            #[cfg(feature = "barcodes")]
            &self.barcodes,
            #[cfg(feature = "markers")]
            &self.markers,
            #[cfg(feature = "lines")]
            &self.lines,
        ];
        jobs.into_iter()
    }

    /// Whether a job that `options` ask for has this need.
    pub fn any(&self, options: &Options, need: fn(Needs) -> bool) -> bool {
        self.all().filter_map(|job| job.needs(options)).any(need)
    }

    /// Runs the searches side by side: while one works on the CPU, the others' passes run on the GPU.
    pub async fn search(&self, view: &View<'_>, found: &Mutex<Detection>) -> Result<()> {
        let mut searches: Vec<SearchFuture> = self.all().map(|job| job.search(view, found)).collect();
        let mut outcome = Ok(());
        poll_fn(|context| {
            searches.retain_mut(|search| {
                let Poll::Ready(result) = search.as_mut().poll(context) else { return true };
                outcome = outcome.clone().and(result);
                false
            });
            if searches.is_empty() { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
        outcome
    }
}

//! The frames of a video: the same search as a still's, with tracking around it.

use std::future::poll_fn;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;

use super::governor::{Governor, Plan};
use super::jobs::View;
use super::order::{FrameOrder, Ticket};
use super::route::Switch;
use super::{Detection, Error, Lens, Options, Source, check_size};
use crate::gpu::{lock, metered};
use crate::tracking::{Bounds, Flow, FrameInfo, Pan, Thumbnail};

/// What a lens remembers between frames, besides what its jobs do.
#[derive(Default)]
pub(super) struct Video {
    order: FrameOrder,
    governor: Mutex<Governor>,
    pub switch: Mutex<Switch>,
    last_track_id: Mutex<u32>,
    latest: Mutex<Latest>,
}

/// The frame that the tracks are in.
#[derive(Default)]
struct Latest {
    seconds: f64,
    bounds: Bounds,
    thumbnail: Option<Thumbnail>,
    pan: Pan,
}

/// One frame on its way through a lens.
pub(super) struct Step<'a> {
    pub options: &'a Options,
    pub plan: Plan,
    pub seconds: f64,
    /// Whether the work is fitted to the device's speed.
    pub is_live: bool,
    ticket: Ticket<'a>,
    is_advanced: AtomicBool,
}

impl Step<'_> {
    /// Waits until the frame before is done, and the tracks have moved into this one.
    pub async fn advanced(&self) {
        // What sets the flag is joined with the jobs and polled before them, so they need no waker.
        poll_fn(|_| if self.is_advanced.load(Ordering::Relaxed) { Poll::Ready(()) } else { Poll::Pending })
            .await;
    }
}

impl Lens {
    /// Searches the next frame of a live video, taken at `seconds`, and tracks what it finds. The work is
    /// fitted to the device's speed.
    ///
    /// Call it again before it has finished to have the GPU work on one frame while the CPU works on
    /// the one before. Frames count in the order of their futures' first polls, and finish in it.
    pub async fn track(&self, source: &impl Source, seconds: f64) -> Result<Detection, Error> {
        self.step(source, seconds, true).await
    }

    /// As [`track`](Self::track), for a video that can wait: every frame gets the full work.
    pub async fn track_recorded(&self, source: &impl Source, seconds: f64) -> Result<Detection, Error> {
        self.step(source, seconds, false).await
    }

    /// Forgets every track, after a break in the video. A count goes on: it finds its place again by
    /// the codes that it knows.
    pub fn reset(&self) {
        *lock(&self.video.latest) = Latest::default();
        self.jobs.all().for_each(|job| job.reset());
    }

    pub(crate) async fn step(
        &self,
        source: &impl Source,
        seconds: f64,
        is_live: bool,
    ) -> Result<Detection, Error> {
        check_size(source.size())?;
        let (video, options) = (&self.video, self.options());
        let routes = self.routes(source, &options);
        let (route, plan) = if is_live {
            (lock(&video.switch).choose(&routes), lock(&video.governor).plan())
        } else {
            (routes[0], Plan::RECORDED)
        };
        let (ticket, is_advanced) = (video.order.join(), AtomicBool::new(false));
        let step = Step { options: &options, plan, seconds, is_live, ticket, is_advanced };
        let (found, cost) = metered(async {
            let mut found = self.search(source, &options, route, Some(&step)).await?;
            self.observe(&mut found, &step);
            Ok::<_, Error>(found)
        })
        .await;
        let found = found?.costing(cost);
        if is_live {
            lock(&video.governor).record(cost.cpu);
            lock(&video.switch).record(route, cost.total);
        }
        Ok(found)
    }

    /// Waits for the frame's turn, and moves the tracks by the motion since the frame before.
    /// Without a `view`, nothing of the frame is searched.
    pub(super) async fn advance(&self, step: &Step<'_>, view: Option<&View<'_>>, bounds: Bounds) {
        let mut thumbnail = None;
        if let Some(View { frame, part, .. }) =
            view.filter(|_| self.jobs.any(step.options, |needs| needs.flow))
        {
            // A read fails only with the device, and then the jobs' own reads fail too.
            thumbnail = Thumbnail::of(frame, part.origin.as_vec2(), part.shrink).await.ok();
        }
        step.ticket.turn().await;
        let latest = &mut *lock(&self.video.latest);
        let next = Latest { seconds: step.seconds, bounds, thumbnail, pan: Pan::default() };
        let before = std::mem::replace(latest, next);
        let elapsed = (latest.seconds - before.seconds) as f32;
        let pair = before.thumbnail.as_ref().zip(latest.thumbnail.as_ref());
        let flow = pair.and_then(|(from, to)| Flow::between(from, to, before.pan.steady_steps(elapsed)));
        self.jobs.all().for_each(|job| job.advance(step, latest.info(), flow.as_ref()));

        let (camera, middle) = (flow.and_then(Flow::into_measured_camera), bounds.min.midpoint(bounds.max));
        latest.pan = Pan::new(camera.unwrap_or_default().transform_point2(middle) - middle, elapsed);
        step.is_advanced.store(true, Ordering::Relaxed);
    }

    fn observe(&self, found: &mut Detection, step: &Step) {
        let (latest, last_id) = (lock(&self.video.latest), &mut *lock(&self.video.last_track_id));
        self.jobs.all().for_each(|job| job.observe(found, step, latest.info(), last_id));
        let rest =
            self.jobs.all().filter(|job| job.needs(step.options).is_some()).map(|job| job.rest()).min();
        found.timing.rest_ms =
            rest.filter(|rest| step.is_live && !rest.is_zero()).map(|rest| rest.as_millis() as u32);
        found.timing.quality = Some(step.plan.quality);
    }
}

impl Latest {
    fn info(&self) -> FrameInfo<'_> {
        FrameInfo { seconds: self.seconds, bounds: self.bounds, thumbnail: self.thumbnail.as_ref() }
    }
}

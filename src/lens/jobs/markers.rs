//! The markers job.

use std::mem::take;
use std::sync::Mutex;

use glam::UVec2;

use super::{Job, Needs, SearchFuture, View};
use crate::geometry::Quad;
use crate::gpu::lock;
use crate::lens::video::Step;
use crate::lens::{Detection, Options, Tracked, tiles};
use crate::markers::{self, Located, Marker, PoseFilter, Stream};
use crate::tracking::{Flow, FrameInfo, Observation, Tracker};

#[derive(Default)]
pub(super) struct Markers {
    tracker: Mutex<Tracker<Marker>>,
    stream: Mutex<Stream>,
}

impl Job for Markers {
    fn needs(&self, options: &Options) -> Option<Needs> {
        options.markers.as_ref().map(|_| Needs { gpu: true, flow: false })
    }

    fn search<'a>(&'a self, view: &'a View, found: &'a Mutex<Detection>) -> SearchFuture<'a> {
        Box::pin(async move {
            let Some(options) = &view.options.markers else { return Ok(()) };
            let (frame, part) = view.coarse;
            let size = lock(found).picture_size();
            let mut plan =
                view.video.map(|step| lock(&self.stream).plan(size, step.seconds)).unwrap_or_default();
            for marker in &mut plan.expected {
                marker.corners = marker.corners.map(|corner| part.to_part(corner));
            }
            let markers = markers::search(frame, options, &plan).await?;
            if let Some(step) = view.video {
                step.advanced().await;
            }
            let found = &mut *lock(found);
            tiles::merge(&mut found.markers, markers, part, view.bounds, |marker| &mut marker.corners);
            found.explained.extend(found.markers.iter().map(|marker| marker.corners));
            if let Some(step) = view.video {
                found.locate_markers(&mut lock(&self.stream), options, step.seconds);
            }
            Ok(())
        })
    }

    /// A video's frame is one part, and has its poses already.
    fn finish(&self, found: &mut Detection, options: &Options) {
        if let Some(options) = options.markers.as_ref().filter(|_| found.intrinsics.is_none()) {
            found.locate_markers(&mut Stream::default(), options, 0.0);
        }
    }

    fn advance(&self, _: &Step, now: FrameInfo, flow: Option<&Flow>) {
        lock(&self.tracker).advance(now, flow);
    }

    /// A marker that is only followed has no pose of this frame, so it is not reported.
    fn observe(&self, found: &mut Detection, _: &Step, now: FrameInfo, last_id: &mut u32) {
        let mut tracker = lock(&self.tracker);
        let changes = tracker.observe(now, take(&mut found.markers), last_id);
        found.announce(changes, Tracked::Marker);
        found.markers = tracker.just_read().map(|track| track.observation().clone()).collect();
    }

    fn reset(&self) {
        *lock(&self.tracker) = Tracker::default();
        *lock(&self.stream) = Stream::default();
    }
}

impl Detection {
    fn picture_size(&self) -> UVec2 {
        UVec2::new(self.width, self.height)
    }

    fn locate_markers(&mut self, stream: &mut Stream, options: &markers::Options, seconds: f64) {
        let size = self.picture_size();
        let Located { intrinsics, focal_length, board, charuco_corners } =
            stream.locate(&mut self.markers, size, options, seconds);
        (self.intrinsics, self.focal_length) = (Some(intrinsics), Some(focal_length));
        (self.board, self.charuco_corners) = (board, charuco_corners);
    }
}

impl Observation for Marker {
    type Memory = PoseFilter;

    fn corners(&self) -> Quad {
        self.corners
    }

    fn place(&mut self, corners: Quad, track_id: u32) {
        (self.corners, self.track_id) = (corners, Some(track_id));
    }

    fn reads_as(&self, other: &Self) -> bool {
        self.has_id_of(other)
    }

    fn refine(&mut self, _earlier: &Self, filter: &mut PoseFilter, seconds: f64) {
        filter.update(self, seconds);
    }
}

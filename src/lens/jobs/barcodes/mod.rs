//! The barcodes job.

mod attention;
mod count;
mod sharpness;

use std::mem::take;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use glam::Affine2;

use self::attention::Attention;
use self::sharpness::Sharpness;
use super::{Job, Needs, SearchFuture, View};
use crate::barcodes::{self, Allowance, Barcode, Outlook, Region, Scan, Stream};
use crate::counting::UniqueCounter;
use crate::geometry::Quad;
use crate::gpu::{Result, lock};
use crate::lens::video::Step;
use crate::lens::{Detection, Options, Tracked, tiles};
use crate::tracking::{Flow, FrameInfo, Observation, Tracker};

#[derive(Default)]
pub(super) struct Barcodes {
    scene: Mutex<Scene>,
    /// A count outlasts a break in the video.
    counter: Mutex<UniqueCounter<Barcode>>,
}

/// What one frame of a video hands on to the next.
#[derive(Default)]
struct Scene {
    stream: Arc<Stream>,
    tracker: Tracker<Barcode>,
    /// Those of the last frame that was scanned.
    regions: Vec<Region>,
    /// The camera's motion into the latest frame, if a count needs it.
    camera: Option<Affine2>,
    sharpness: Sharpness,
    attention: Attention,
}

impl Barcodes {
    /// Reads the codes that the tracks do not account for.
    async fn scan_frame(
        &self,
        view: &View<'_>,
        step: &Step<'_>,
        options: &barcodes::Options,
    ) -> Result<Scan> {
        let Some(budget) = step.plan.barcode_budget else { return Ok(Scan::default()) };
        let (stream, allowance) = {
            let scene = &mut *lock(&self.scene);
            let allowance = if step.is_live {
                let weight = view.frame.luma().map_or(1.0, |luma| scene.sharpness.weigh(luma, step.seconds));
                scene.attention.allow(budget.mul_f32(weight), step.seconds)
            } else {
                Allowance { budget, finest_scale: 0 }
            };
            (scene.stream.clone(), allowance)
        };
        let known = async {
            step.advanced().await;
            let known = lock(&self.scene).tracker.known();
            known.iter().map(|quad| quad.map(|corner| view.part.to_part(corner))).collect()
        };
        stream.scan(view.frame, options, known, allowance).await
    }
}

impl Job for Barcodes {
    fn needs(&self, options: &Options) -> Option<Needs> {
        options.barcodes.as_ref().map(|_| Needs { gpu: false, flow: true })
    }

    fn search<'a>(&'a self, view: &'a View, found: &'a Mutex<Detection>) -> SearchFuture<'a> {
        Box::pin(async move {
            let Some(options) = &view.options.barcodes else { return Ok(()) };
            let scan = match view.video {
                Some(step) => self.scan_frame(view, step, options).await?,
                None => barcodes::scan(view.frame, options).await?,
            };
            let found = &mut *lock(found);
            tiles::merge(&mut found.barcodes, scan.barcodes, view.part, view.bounds, |code| {
                &mut code.corners
            });
            tiles::merge(&mut found.regions, scan.regions, view.part, view.bounds, |region| {
                &mut region.corners
            });
            Ok(())
        })
    }

    fn finish(&self, found: &mut Detection, _: &Options) {
        drop_read_regions(found);
    }

    fn advance(&self, step: &Step, now: FrameInfo, flow: Option<&Flow>) {
        let scene = &mut *lock(&self.scene);
        let has_count = step.options.count || !lock(&self.counter).is_empty();
        scene.camera = flow.filter(|_| has_count).and_then(Flow::camera);
        scene.attention.advance(now.seconds, !flow.is_some_and(Flow::is_still));
        scene.tracker.advance(now, flow);
    }

    fn observe(&self, found: &mut Detection, step: &Step, now: FrameInfo, last_id: &mut u32) {
        let scene = &mut *lock(&self.scene);
        let changes = scene.tracker.observe(now, take(&mut found.barcodes), last_id);
        found.announce(changes, Tracked::Barcode);
        found.barcodes = scene.tracker.visible().map(|track| track.observation().clone()).collect();
        if step.plan.barcode_budget.is_some() {
            scene.regions = take(&mut found.regions);
        }
        found.regions = scene.regions.clone();
        drop_read_regions(found);
        // A count needs the camera's motion through every frame, and the inspector the same scale in each.
        let needs_all = step.options.count || step.options.inspect || !found.barcodes.is_empty();
        scene.attention.note(if needs_all { Outlook::CERTAIN } else { scene.stream.outlook() });
        self.count(found, scene, step);
    }

    fn rest(&self) -> Duration {
        lock(&self.scene).attention.rest()
    }

    fn reset(&self) {
        *lock(&self.scene) = Scene::default();
    }
}

/// A region is no unread code if a code was read there, or another job's find explains it.
fn drop_read_regions(found: &mut Detection) {
    let read = || found.barcodes.iter().map(|code| &code.corners).chain(&found.explained);
    found.regions.retain(|region| !read().any(|corners| corners.coincides(&region.corners)));
}

impl Observation for Barcode {
    type Memory = ();

    fn corners(&self) -> Quad {
        self.corners
    }

    fn place(&mut self, corners: Quad, track_id: u32) {
        (self.corners, self.track_id) = (corners, Some(track_id));
    }

    fn reads_as(&self, other: &Self) -> bool {
        self.agrees_with(other)
    }

    fn evidence(&self) -> f32 {
        self.evidence_share()
    }

    fn refine(&mut self, earlier: &Self, (): &mut (), _: f64) {
        if self.extras() < earlier.extras() {
            *self = Self { corners: self.corners, ..earlier.clone() };
        }
    }
}

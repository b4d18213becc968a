//! Where codes may be: Sörös's saliency maps on the GPU, cut into oriented regions on the CPU.

mod blobs;
mod fit;
mod join;
mod maps;

use glam::Vec2;

use self::blobs::Map;
pub(super) use self::blobs::Outline;
use super::Region;
use crate::filters::Frame;
use crate::geometry::Quad;
use crate::gpu::Result;

/// The side of a map's cell, in pixels of the scale that it was made at.
const CELL_PX: u32 = 8;
/// Regions that score less are not worth a crop even when nothing else was found.
const MIN_SCORE: f32 = 0.05;
/// Bounds the quadratic steps that follow; a picture of several hundred codes stays below it.
const MAX_CANDIDATES: usize = 2048;

/// The saliency of one frame at every scale, finest first.
pub(super) struct Saliency(Vec<Map>);

impl Saliency {
    /// Runs the passes at each scale and reads all their maps in one round trip.
    pub async fn of(frame: &Frame) -> Result<Self> {
        let (image, places) = maps::saliency(frame);
        let sheet = frame.gpu().read(&image).await?;
        let map = |(scale, place): (u32, _)| Map::new(&sheet, place, (CELL_PX << scale) as f32);
        Ok(Self((0..).zip(places).map(map).collect()))
    }

    /// Takes a code that was read off the maps, so that what touches it stands alone.
    pub fn erase(&mut self, code: &Quad) {
        self.0.iter_mut().for_each(|map| map.erase(code));
    }

    /// Every scale's regions around the peaks that `is_wanted` accepts, best first. They overlap.
    pub fn candidates(&self, outline: Outline, is_wanted: impl Fn(Vec2) -> bool) -> Vec<Region> {
        let mut regions = Vec::new();
        for map in &self.0 {
            map.for_each_blob(outline, &is_wanted, |blob| regions.extend(fit::region(blob, map.cell_px)));
        }
        regions.retain(|region| region.score >= MIN_SCORE);
        sort_best_first(&mut regions);
        regions.truncate(MAX_CANDIDATES);
        regions.extend(join::runs_of_bars(&regions));
        sort_best_first(&mut regions);
        regions
    }
}

pub(super) fn sort_best_first(regions: &mut [Region]) {
    regions.sort_unstable_by(|a, b| b.score.total_cmp(&a.score));
}

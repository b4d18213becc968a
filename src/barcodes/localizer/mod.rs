//! Where codes may be. Each scale of the picture is reduced to cells, Sörös's measures of them feed a small
//! network, and the blobs of its probabilities are the candidates.

mod blob;
mod blobs;
mod features;
mod map;
mod network;
mod outline;
mod passes;
mod structure;
#[cfg(test)]
mod tests;

use std::ops::Range;

use glam::UVec2;

pub(super) use self::blob::{Blob, Extent};
pub(super) use self::features::Features;
use self::map::{CONTRAST, LOGIT_BITS, Map};
use self::structure::size_in_cells;
use super::results::{Region, RegionKind};
use crate::frame::{Frame, Pyramid};
use crate::geometry::Quad;
use crate::gpu::Result;

/// The last scale, a 64th of the picture, sees modules of up to 300 pixels.
const MAX_SCALES: u32 = 7;
/// A scale is searched if it has this many cells along its longer and its shorter side. A code that fills
/// a smaller map has modules that the scale before it sees well.
const MIN_CELLS: UVec2 = UVec2::new(6, 2);

/// What the network made of one frame at every scale, finest first.
pub(super) struct Maps(Vec<Map>);

impl Maps {
    /// From fragment passes and one round trip, or from their twin if the frame prefers the CPU. They start at
    /// the picture halved `finest` times, or at the coarsest scale that it has.
    pub async fn of(frame: &Frame, finest: u32) -> Result<Self> {
        let scales = scales(frame.size(), finest);
        if frame.gpu().is_ok() && !frame.prefers_cpu() {
            return Ok(Self(passes::read(frame, scales).await?));
        }
        Ok(Self::of_scales(frame.pyramid().await?, scales))
    }

    pub fn on_cpu(pyramid: &Pyramid) -> Self {
        Self::of_scales(pyramid, scales(pyramid.size(), 0))
    }

    fn of_scales(pyramid: &Pyramid, scales: Range<u32>) -> Self {
        let map = |scale| {
            let Features { layout, texels, mut cells } = Features::of(pyramid.level(scale)?);
            let outputs = network::run(texels, layout);
            for (y, row) in cells.chunks_mut(layout.width).enumerate() {
                for ([own, _], &output) in row.iter_mut().zip(&outputs[layout.row(y)]) {
                    own[..CONTRAST].copy_from_slice(&network::signed_bytes(output, LOGIT_BITS)[..CONTRAST]);
                }
            }
            Some(Map::new(scale, cells.chunks(layout.width), layout.width))
        };
        Self(scales.map_while(map).collect())
    }

    /// Every scale's blobs of one kind. They overlap.
    pub fn blobs(&mut self, kind: RegionKind) -> Vec<Blob> {
        let best = self.0.iter().map(Map::best_logit).fold(i8::MIN, i8::max);
        (0..self.0.len()).flat_map(|index| self.find(index, kind, None, best)).collect()
    }

    /// The blobs within the outline of `blob`, once the codes that were read there are erased.
    pub fn remains_of(&mut self, blob: &Blob) -> Vec<Blob> {
        self.find(self.index_of(blob), blob.region.kind, Some(&blob.region.corners), i8::MAX)
    }

    /// The places around a `code` that was read in `blob`, for others of its size, where the map shows any.
    /// Codes on a sheet may lie too close for the network to part them.
    pub fn beside(&self, code: &Quad, blob: &Blob) -> Vec<Blob> {
        /// The usual gap, in modules.
        const GAP: f32 = 3.0;
        /// The map shows something from a mean probability of 27% on.
        const MIN_LOGIT: f32 = -1.0;
        let (map, [origin, right, _, below]) = (&self.0[self.index_of(blob)], code.0);
        let [across, down] = [right, below]
            .map(|end| end - origin)
            .map(|side| side + side.normalize_or_zero() * GAP * blob.region.module_px);
        let shifted = |shift| {
            let corners = code.map(|corner| corner + shift);
            let cells: Vec<usize> =
                map.under(Some(&corners)).filter(|&index| map.is_in(index, &corners)).collect();
            let found = blob::describe(map, &cells, blob.region.kind, 1)
                .filter(|found| found.mean_logit > MIN_LOGIT)?;
            Some(Blob { region: Region { corners, ..found.region }, ..found })
        };
        [across, -across, down, -down].into_iter().filter_map(shifted).collect()
    }

    fn index_of(&self, blob: &Blob) -> usize {
        (blob.scale - self.0[0].scale) as usize
    }

    fn find(&mut self, index: usize, kind: RegionKind, within: Option<&Quad>, best: i8) -> Vec<Blob> {
        let mut blobs = blobs::find(&mut self.0[index], kind, within, best);
        if let Some(coarser) = self.0.get(index + 1) {
            blobs
                .iter_mut()
                .for_each(|blob| blob.coarser_logit = coarser.logit_at(blob.region.corners.center()));
        }
        blobs
    }

    /// Takes a code that was read off the maps, so that what touches it stands alone.
    pub fn erase(&mut self, code: &Quad) {
        self.0.iter_mut().for_each(|map| map.erase(code));
    }
}

/// The scales that a picture of `size` is searched at.
fn scales(size: UVec2, finest: u32) -> Range<u32> {
    let has_room = |scale: &u32| {
        let cells = size_in_cells(size, *scale);
        cells.max_element() >= MIN_CELLS.x && cells.min_element() >= MIN_CELLS.y
    };
    let coarsest = (1..MAX_SCALES).take_while(has_room).count() as u32;
    finest.min(coarsest)..coarsest + 1
}

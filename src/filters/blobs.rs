//! Colour search: masks on the GPU, one bit a pixel to the CPU, and runs joined into blobs there. After ONG, in
//! `docs/papers.md`.

use glam::{DVec2, UVec2, Vec2};
use serde::Serialize;

use super::chain::Chain;
use super::error::Result;
use super::operators::{HsvRange, hsv_mask};
use super::passes::basic::brightness;
use super::passes::pack::pack_bits;
use super::toolkit::Toolkit;
use crate::geometry::Regions;
use crate::gpu::{Image, Pixels};

/// Pixels that touch at their sides or corners.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(rename = "ColorBlob"))]
pub struct Blob {
    /// How many there are.
    pub area: u32,
    /// The mean of their centres.
    #[cfg_attr(target_family = "wasm", tsify(type = "[number, number]"))]
    pub centroid: Vec2,
    /// The box around them: x, y, width and height.
    #[serde(rename = "box")]
    pub bounds: [u32; 4],
}

impl Toolkit {
    /// The blobs of `mask`'s bright pixels that have at least `min_area` of them, largest first.
    pub async fn blobs(&self, mask: &Image, min_area: u32) -> Result<Vec<Blob>> {
        let bits = pack_bits(&brightness(mask));
        Ok(blobs_of(&self.gpu().read(&bits).await?, min_area))
    }

    /// For each of `ranges`, the blobs of its colours. All are searched in one trip to the GPU.
    pub async fn find_colors(
        &self,
        image: &Image,
        ranges: &[HsvRange],
        min_area: u32,
    ) -> Result<Vec<Vec<Blob>>> {
        let mut masks = Vec::new();
        for range in ranges {
            range.check()?;
            masks.push(pack_bits(&hsv_mask(image, *range)));
        }
        let whole: Vec<_> = masks.iter().map(|mask| (mask, mask.size().y)).collect();
        let masks = self.gpu().start_read(&whole)?.finish().await?;
        Ok(masks.iter().map(|bits| blobs_of(bits, min_area)).collect())
    }
}

impl HsvRange {
    fn check(self) -> Result<()> {
        let [[h0, h1], [s0, s1], [v0, v1]] =
            [self.hue, self.saturation, self.value].map(|ends| ends.map(u32::from));
        Chain::new().color_range(h0, h1, s0, s1, v0, v1).check()
    }
}

/// Sums over a blob's pixels.
#[derive(Clone, Copy)]
struct Sums {
    area: u32,
    moment: DVec2,
    low: UVec2,
    high: UVec2,
}

/// The blobs in a [`pack_bits`] image.
fn blobs_of(bits: &Pixels, min_area: u32) -> Vec<Blob> {
    let (words, pairs) = (2 * bits.size.x as usize, bits.bytes().as_chunks::<8>().0);
    let regions = Regions::of(words, bits.size.y as usize, |y, row| {
        row.iter_mut().zip(&pairs[y * words..]).for_each(|(word, bytes)| *word = u64::from_le_bytes(*bytes));
    });
    let mut sums =
        vec![Sums { area: 0, moment: DVec2::ZERO, low: UVec2::MAX, high: UVec2::ZERO }; regions.count];
    for run in regions.runs() {
        let (low, high, area) =
            (UVec2::new(run.start, run.y), UVec2::new(run.end, run.y + 1), run.end - run.start);
        let blob = &mut sums[run.region];
        blob.area += area;
        blob.moment += (low + high).as_dvec2() * (f64::from(area) / 2.0);
        (blob.low, blob.high) = (blob.low.min(low), blob.high.max(high));
    }
    let mut blobs: Vec<Blob> = sums
        .into_iter()
        .filter(|blob| blob.area >= min_area)
        .map(|Sums { area, moment, low, high }| Blob {
            area,
            centroid: (moment / f64::from(area)).as_vec2(),
            bounds: [low.x, low.y, high.x - low.x, high.y - low.y],
        })
        .collect();
    blobs.sort_unstable_by_key(|blob| (std::cmp::Reverse(blob.area), blob.bounds));
    blobs
}

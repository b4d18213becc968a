//! ONG's colour search: masks on the GPU, one bit a pixel to the CPU, and runs joined into blobs there.

use std::ops::Range;

use glam::{DVec2, UVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::operators::hsv_mask;
use super::{Result, Toolkit};
use crate::filters::{BIT_TILE, gray, pack_bits};
use crate::gpu::{Image, Pixels};

/// Colours between two ends, both included, in OpenCV's units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct HsvRange {
    /// In half degrees, 0 to 179. From 170 to 10 wraps through red.
    pub hue: [u8; 2],
    /// 0 to 255.
    pub saturation: [u8; 2],
    /// 0 to 255.
    pub value: [u8; 2],
}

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
        Ok(join_runs(&self.gpu.read(&pack_bits(&gray(mask), 0.5)).await?, min_area))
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
            masks.push(pack_bits(&hsv_mask(image, *range), 0.5));
        }
        let whole: Vec<_> = masks.iter().map(|mask| (mask, mask.size().y)).collect();
        Ok(self
            .gpu
            .start_read(&whole)?
            .finish()
            .await?
            .iter()
            .map(|bits| join_runs(bits, min_area))
            .collect())
    }
}

impl HsvRange {
    fn check(self) -> Result<()> {
        let [[h0, h1], [s0, s1], [v0, v1]] =
            [self.hue, self.saturation, self.value].map(|ends| ends.map(u32::from));
        super::Chain::new().color_range(h0, h1, s0, s1, v0, v1).check()
    }
}

/// A node of a union-find forest. A root holds its whole blob's sums.
#[derive(Clone, Copy)]
struct Part {
    parent: usize,
    area: u32,
    moment: DVec2,
    low: UVec2,
    high: UVec2,
}

fn join_runs(bits: &Pixels, min_area: u32) -> Vec<Blob> {
    let mut parts: Vec<Part> = Vec::new();
    let mut above: Vec<(Range<u32>, usize)> = Vec::new();
    for y in 0..bits.size.y * BIT_TILE.y {
        let row: Vec<_> = runs(bits, y).into_iter().zip(parts.len()..).collect();
        let mut touching = above.as_slice();
        for (run, index) in &row {
            let (low, high, area) =
                (UVec2::new(run.start, y), UVec2::new(run.end, y + 1), run.end - run.start);
            let moment = (low + high).as_dvec2() * (f64::from(area) / 2.0);
            parts.push(Part { parent: *index, area, moment, low, high });
            touching = &touching[touching.iter().take_while(|(other, _)| other.end < run.start).count()..];
            for (_, other) in touching.iter().take_while(|(other, _)| other.start <= run.end) {
                unite(&mut parts, *index, *other);
            }
        }
        above = row;
    }
    let roots =
        parts.iter().enumerate().filter(|(index, part)| part.parent == *index && part.area >= min_area);
    let mut blobs: Vec<Blob> = roots
        .map(|(_, &Part { area, moment, low, high, .. })| Blob {
            area,
            centroid: (moment / f64::from(area)).as_vec2(),
            bounds: [low.x, low.y, high.x - low.x, high.y - low.y],
        })
        .collect();
    blobs.sort_unstable_by_key(|blob| (std::cmp::Reverse(blob.area), blob.bounds));
    blobs
}

/// The runs of set pixels in row `y` of a [`pack_bits`] image.
fn runs(bits: &Pixels, y: u32) -> Vec<Range<u32>> {
    let tiles = &bits.texels::<[u32; 4]>()[(y / BIT_TILE.y * bits.size.x) as usize..][..bits.size.x as usize];
    let words = tiles.iter().map(|tile| tile[(y % BIT_TILE.y) as usize]).chain([0]);
    let (mut changes, mut carry) = (Vec::new(), 0);
    for (left, word) in (0..).step_by(BIT_TILE.x as usize).zip(words) {
        let mut flips = word ^ (word << 1 | carry);
        carry = word >> 31;
        while flips != 0 {
            changes.push(left + flips.trailing_zeros());
            flips &= flips - 1;
        }
    }
    changes.as_chunks().0.iter().map(|&[start, end]| start..end).collect()
}

fn root(parts: &mut [Part], mut index: usize) -> usize {
    while parts[index].parent != index {
        parts[index].parent = parts[parts[index].parent].parent;
        index = parts[index].parent;
    }
    index
}

fn unite(parts: &mut [Part], a: usize, b: usize) {
    let (a, b) = (root(parts, a), root(parts, b));
    if a == b {
        return;
    }
    let (older, newer) = (a.min(b), a.max(b));
    parts[newer].parent = older;
    let (joined, kept) = (parts[newer], &mut parts[older]);
    kept.area += joined.area;
    kept.moment += joined.moment;
    (kept.low, kept.high) = (kept.low.min(joined.low), kept.high.max(joined.high));
}

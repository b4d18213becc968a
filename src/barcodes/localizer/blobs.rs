//! Cuts a map into blobs: each grows from a peak, and is offered at up to three extents.

use std::cmp::Reverse;

use glam::Vec2;

use super::blob::{Blob, Extent, describe};
use super::map::{CORE, Map, ONE, channel_of, code_logit};
use crate::barcodes::results::{Region, RegionKind};
use crate::geometry::Quad;
use crate::sort::Sort;

/// A peak starts a blob from a probability of 12% on. In a picture with no such peak, those within `DEPTH` of
/// its highest do, down to 0.25%.
const MIN_PEAK: i8 = -2 * ONE;
const MIN_BEST_PEAK: i8 = -6 * ONE;
/// A tight blob ends at even odds, or this far under its peak if that is lower.
const DEPTH: i8 = ONE + ONE / 2;
/// A loose blob takes in the cells of either kind from a probability of 18% on. It is offered if its peak is
/// likely, and it is this many times as large as the tight one.
const LOOSE_FLOOR: i8 = -ONE - ONE / 2;
const LOOSE_GAIN: f32 = 1.6;
/// The cosine of twice the angle by which a tight blob's bars may turn from those at its peak: 30°. This parts
/// a label from the stripes that it is stuck on.
const PARALLEL_COSINE: f32 = 0.5;

/// The blobs whose peaks lie `within` an outline, or anywhere. A blob's cells join no weaker one.
/// `best` is the highest logit in the picture.
pub fn find(map: &mut Map, kind: RegionKind, within: Option<&Quad>, best: i8) -> Vec<Blob> {
    let logit = |map: &Map, index: usize| map.cells[index][0][channel_of(kind)];
    let direction =
        |map: &Map, index: usize| Vec2::new(map.cells[index][1][0].into(), map.cells[index][1][1].into());
    let (mut blobs, mut likely, earlier) = (Vec::new(), Vec::new(), map.last_label);
    for peak in peaks(map, kind, within, best.saturating_sub(DEPTH).clamp(MIN_BEST_PEAK, MIN_PEAK)) {
        if map.labels[peak] > earlier {
            continue;
        }
        let (floor, across) = ((logit(map, peak) - DEPTH).min(0), direction(map, peak).normalize_or_zero());
        let is_parallel =
            |own: Vec2| kind == RegionKind::Matrix || own.dot(across) >= PARALLEL_COSINE * own.length();
        let cells = flood(map, peak, |map, index| {
            map.labels[index] <= earlier && logit(map, index) >= floor && is_parallel(direction(map, index))
        });
        let parts = parts(map, &cells);
        let tight = describe(map, &cells, kind, parts.len());
        blobs.extend(tight);
        likely.extend(tight.filter(|_| floor == 0 && within.is_none()).map(|tight| (peak, tight)));
        let parts = parts.iter().filter(|_| parts.len() > 1).filter_map(|part| describe(map, part, kind, 1));
        blobs.extend(parts.map(|part| Blob { extent: Extent::Part, ..part }));
    }
    let earlier = map.last_label;
    for (peak, tight) in likely {
        if map.labels[peak] <= earlier {
            let cells = flood(map, peak, |map, index| {
                map.labels[index] <= earlier && code_logit(&map.cells[index]) >= LOOSE_FLOOR
            });
            let loose = describe(map, &cells, kind, 1).map(
                |Blob { region: Region { corners, .. }, fill, .. }| Blob {
                    region: Region { corners, ..tight.region },
                    fill,
                    extent: Extent::Loose,
                    ..tight
                },
            );
            blobs.extend(
                loose.filter(|loose| loose.region.corners.area() >= LOOSE_GAIN * tight.region.corners.area()),
            );
        }
    }
    blobs
}

/// The cells from `least` on that none of their eight neighbours exceeds, highest first.
fn peaks(map: &Map, kind: RegionKind, within: Option<&Quad>, least: i8) -> Vec<usize> {
    let logit = |index: usize| map.cells[index][0][channel_of(kind)];
    let row = |at: usize| logit(at - 1).max(logit(at)).max(logit(at + 1));
    let mut peaks = Vec::new();
    map.under(within).for_each(|index| {
        if logit(index) >= least
            && logit(index) >= row(index - map.stride).max(row(index)).max(row(index + map.stride))
            && within.is_none_or(|quad| map.is_in(index, quad))
        {
            peaks.push(index);
        }
    });
    peaks.order_by_key(|&index| (Reverse(logit(index)), index));
    peaks
}

fn neighbours(map: &Map, index: usize) -> [usize; 4] {
    [index - map.stride, index - 1, index + 1, index + map.stride]
}

/// Gives a new label to `seed` and to the cells that are joined to it by ones that `belong`.
fn flood(map: &mut Map, seed: usize, belongs: impl Fn(&Map, usize) -> bool) -> Vec<usize> {
    map.last_label += 1;
    map.labels[seed] = map.last_label;
    let (mut cells, mut next) = (vec![seed], 0);
    while let Some(&index) = cells.get(next) {
        next += 1;
        for near in neighbours(map, index) {
            if belongs(map, near) {
                map.labels[near] = map.last_label;
                cells.push(near);
            }
        }
    }
    cells
}

/// The cores among the `cells` of the last flood, each with the cells next to it.
fn parts(map: &mut Map, cells: &[usize]) -> Vec<Vec<usize>> {
    let blob = map.last_label;
    let is_core = |map: &Map, index: usize| map.labels[index] == blob && map.cells[index][0][CORE] >= 0;
    let mut parts = Vec::new();
    for &cell in cells {
        if is_core(map, cell) {
            parts.push(flood(map, cell, is_core));
        }
    }
    for (label, part) in (blob + 1..).zip(&mut parts) {
        for index in 0..part.len() {
            for near in neighbours(map, part[index]) {
                if map.labels[near] == blob {
                    map.labels[near] = label;
                    part.push(near);
                }
            }
        }
    }
    parts
}

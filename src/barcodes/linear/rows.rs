//! Profiles that piece a band's rows together, for damage that spares some of them in each place.

use std::ops::Range;

use super::band::Band;
use super::numbers::{add, dot};
use super::profile::Profile;
use super::strip::{BLOCK, Strip};
use crate::geometry::median;

/// The weight of a row without bars, where one with bars of the usual contrast has 1.
const BLANK_WEIGHT: f32 = 0.01;

/// The rows of `band` weighted, block by block, by how clearly they show its bars. That leaves out glare and
/// covers wherever some row is free of them.
pub(super) fn clearest(strip: &Strip, band: &Band, mean: &Profile) -> Profile {
    const HOP: usize = BLOCK / 2;
    // How strongly each row of each block shows the bars that the block's rows share.
    let block = |first: usize| {
        let rows = whole_rows(strip, band, first + HOP);
        let (slopes, mut shared) = (|row: usize| &strip.slopes(row)[first..][..BLOCK], [0.0; BLOCK]);
        rows.clone().for_each(|row| add(&mut shared, slopes(row)));
        let norm = dot(&shared, &shared).sqrt();
        let strength = |row: usize| {
            let along = (dot(slopes(row), &shared) / norm).max(0.0);
            (row, (along.powi(3) / dot(slopes(row), slopes(row))).max(0.0))
        };
        (first, rows.map(strength).collect::<Vec<_>>())
    };
    let blocks: Vec<_> = (0..=strip.width - BLOCK).step_by(HOP).map(block).collect();
    let in_region = blocks.iter().filter(|(first, _)| strip.area.columns.contains(first));
    let strengths = in_region.flat_map(|(_, rows)| rows.iter().map(|&(_, strength)| strength));
    let usual = median(strengths.collect()).unwrap_or(0.0).max(1.0);

    // Blocks overlap by half, and fade into each other.
    let (mut totals, mut shares) = (vec![0.0; strip.width], vec![0.0; strip.width]);
    for (first, rows) in blocks {
        let weight = |strength: f32| (strength / usual).powi(4) + BLANK_WEIGHT;
        let sum: f32 = rows.iter().map(|&(_, strength)| weight(strength)).sum();
        for (row, strength) in rows {
            let (share, levels) = (weight(strength) / sum, &strip.levels(row)[first..][..BLOCK]);
            for (i, level) in levels.iter().enumerate() {
                let share = share * (0.5 + i.min(BLOCK - 1 - i) as f32);
                totals[first + i] += share * level;
                shares[first + i] += share;
            }
        }
    }
    let columns = (mean.first_column..).take(mean.samples.len());
    mean.with_samples(columns.map(|column| totals[column] / shares[column]).collect())
}

/// In each column, the lightest of `mean` and `slices`, or with a `sign` of -1 the darkest.
pub(super) fn extreme<'a>(mean: &Profile, slices: impl Iterator<Item = &'a Profile>, sign: f32) -> Profile {
    let mut samples = mean.samples.clone();
    for slice in slices {
        let first = slice.first_column.max(mean.first_column);
        let theirs = slice.samples.iter().skip(first - slice.first_column);
        for (sample, &other) in samples.iter_mut().skip(first - mean.first_column).zip(theirs) {
            if sign * other > sign * *sample {
                *sample = other;
            }
        }
    }
    mean.with_samples(samples)
}

/// The rows of `band` at `column`: at least one.
fn whole_rows(strip: &Strip, band: &Band, column: usize) -> Range<usize> {
    let rows = band.rows(column as f32);
    let first = ((rows.start + 0.5) as usize).min(strip.height - 1);
    first..((rows.end + 0.5) as usize).clamp(first + 1, strip.height)
}

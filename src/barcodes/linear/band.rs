//! The band of a strip that the bars fill, and profiles averaged over it.

use std::array::from_fn;
use std::ops::Range;

use glam::{Vec2, Vec4};

use super::bends;
use super::ends::{Ends, ends};
use super::layers::{layers, limits};
use super::numbers::{Line, add, dot};
use super::profile::Profile;
use super::runs::MIN_RUNS;
use super::strip::{BLOCK, Strip, StripKind};
use crate::geometry::Quad;
use crate::sort::Sort;

/// A block with less than this share of the middle's slope energy is blank: a sixth of its contrast.
const MIN_ENERGY: f32 = 0.03;
/// Rows left out at the top and bottom of a profile, where the bars fade.
const TRIM_ROWS: f32 = 0.5;
/// A band is taken to have the full height of its bars if it has this share of its region's.
const FULL_REGION_SHARE: f32 = 0.85;
/// A block is taken to have the full height if it has this share of the tallest blocks'.
const FULL_BLOCK_SHARE: f32 = 0.8;
/// The bars of one symbol stick out of its band by less than this share of its height.
const END_SLACK_SHARE: f32 = 0.15;
/// Perspective does not make one end of a symbol this many times as tall as the other.
const MAX_TAPER: f32 = 1.7;
/// The rows, as shares of the region's height, that are taken to be bars at first.
const MIDDLE_SEED: Range<f32> = 0.25..0.75;
/// Further guesses in a fine strip, for a region much taller than its bars.
const SEEDS: [Range<f32>; 5] = [0.05..0.25, 0.22..0.42, 0.4..0.6, 0.58..0.78, 0.75..0.95];

/// How alike a band's rows are, from 0 to 1: the lower and the upper tercile over the region's blocks. Bars come
/// near 1, and print does not.
#[derive(Clone, Copy, Default)]
pub(super) struct Coherence {
    pub lower: f32,
    pub upper: f32,
}

#[derive(Clone)]
pub(super) struct Band {
    /// The blocks of columns in which bars were found. A band that was given its lines has none.
    blocks: Vec<Ends>,
    top: Line,
    bottom: Line,
}

impl Band {
    /// Follows the bars in the middle of the region outwards, block by block.
    pub fn find(strip: &Strip, kind: StripKind) -> Option<Self> {
        let area = &strip.area;
        let (first, last) = (area.columns.start / BLOCK, area.columns.end.div_ceil(BLOCK));
        let middle = (first + last) / 2;
        let start_from = |shares: &Range<f32>| {
            let row = |share: f32| area.rows.start + (share * area.rows.len() as f32).round() as usize;
            let near_middle = middle.saturating_sub(1).max(first)..(middle + 2).min(last);
            let starts = near_middle
                .filter_map(|block| Some((block, ends(strip, block, row(shares.start)..row(shares.end))?)));
            starts.max_by(|a, b| a.1.strength().total_cmp(&b.1.strength()))
        };
        let others = SEEDS.iter().filter(|_| kind == StripKind::Fine).filter_map(start_from);
        let (middle, start) = others
            .chain(start_from(&MIDDLE_SEED))
            .max_by(|a, b| a.1.strength().total_cmp(&b.1.strength()))?;

        let start_rows = start.rows.clone();
        let follow = |blocks: &mut dyn Iterator<Item = usize>| {
            let (mut rows, mut found) = (start.rows.clone(), Vec::new());
            for block in blocks {
                // Bars that grow shorter or longer, as guards and glare make them, must not lead astray.
                let inset = (rows.end - rows.start) / 5.0;
                let seed = (rows.start + inset).round() as usize..(rows.end - inset).round() as usize;
                if let Some(next) =
                    ends(strip, block, seed).filter(|next| next.energy > MIN_ENERGY * start.energy)
                {
                    rows = (rows.start + next.rows.start) / 2.0..(rows.end + next.rows.end) / 2.0;
                    found.push(next);
                }
            }
            found
        };
        let mut blocks = follow(&mut (0..middle).rev());
        let right = follow(&mut (middle + 1..strip.width / BLOCK));
        blocks.reverse();
        blocks.push(start);
        blocks.extend(right);
        // Symbols on top of each other share their guards, which must not join them.
        let centre =
            (start_rows.start.max(area.rows.start as f32) + start_rows.end.min(area.rows.end as f32)) / 2.0;
        let limits = limits(&layers(strip), centre as usize);
        for Ends { rows, .. } in &mut blocks {
            *rows = rows.start.max(limits.start)..rows.end.min(limits.end);
        }
        blocks.retain(|ends| ends.height() > 0.0);
        let in_region = blocks.iter().filter(|ends| area.columns.contains(&(ends.column as usize)));
        let (top, bottom) = outline(in_region)?;
        Some(Self { blocks, top, bottom })
    }

    /// The band that fills the same `rows` in every column.
    pub fn level(rows: Range<f32>) -> Self {
        let [top, bottom] = [rows.start, rows.end].map(|offset| Line { offset, slope: 0.0 });
        Self { blocks: Vec::new(), top, bottom }
    }

    /// Whether the strip's first, or its last, block of columns has bars.
    pub fn reaches_end(&self, strip: &Strip, is_last: bool) -> bool {
        let column = if is_last { strip.width - BLOCK / 2 } else { BLOCK / 2 };
        self.blocks.iter().any(|ends| ends.column as usize == column)
    }

    /// Whether the block at `column` has bars that end where the band does, or are shortened a little.
    /// A band that was not found block by block cannot rule that out.
    pub fn has_bars_at(&self, column: f32) -> bool {
        let rows = self.rows(column);
        let slack = (rows.end - rows.start) * END_SLACK_SHARE;
        self.blocks.is_empty()
            || self.blocks.iter().filter(|ends| (ends.column - column).abs() <= BLOCK as f32 / 2.0).any(
                |ends| {
                    let is_within = ends.rows.start > rows.start - slack && ends.rows.end < rows.end + slack;
                    is_within && 2.0 * ends.height() > rows.end - rows.start
                },
            )
    }

    /// Whether bars were followed through most of `columns`. If not, the band is that of other print.
    pub fn was_followed_through(&self, columns: Range<f32>) -> bool {
        let blocks = self.blocks.iter().filter(|ends| columns.contains(&ends.column)).count();
        (2 * blocks * BLOCK) as f32 >= columns.end - columns.start
    }

    /// The rows that the bars fill at `column`.
    pub fn rows(&self, column: f32) -> Range<f32> {
        self.top.at(column)..self.bottom.at(column)
    }

    /// The corners, in the picture, of the bars from column `start` to `end`. The first is at `start`,
    /// and they run clockwise.
    pub fn quad(&self, strip: &Strip, start: f32, end: f32) -> Quad {
        let (top, bottom) =
            self.full_outline(start.min(end)..start.max(end)).unwrap_or((self.top, self.bottom));
        let (top, bottom) = if start < end { (top, bottom) } else { (bottom, top) };
        let corners = [(start, top), (end, top), (end, bottom), (start, bottom)];
        Quad(corners.map(|(x, side)| strip.to_source(Vec2::new(x, side.at(x)))))
    }

    /// The top and bottom of the bars within `columns`. Glare and dirt only ever shorten bars, so the
    /// tallest blocks decide; but one alone may have run on into other print.
    fn full_outline(&self, columns: Range<f32>) -> Option<(Line, Line)> {
        let mut blocks: Vec<&Ends> =
            self.blocks.iter().filter(|ends| columns.contains(&ends.column)).collect();
        let mut heights: Vec<f32> = blocks.iter().map(|ends| ends.height()).collect();
        heights.order_by(f32::total_cmp);
        let full_height = *heights.get(heights.len().saturating_sub(2))?;
        blocks.retain(|ends| ends.height() > FULL_BLOCK_SHARE * full_height);

        let (top, bottom) = outline(blocks.iter().copied())?;
        let [first, last] = [columns.start, columns.end].map(|x| bottom.at(x) - top.at(x));
        let level = |side: Line| Line { offset: side.at(blocks[blocks.len() / 2].column), slope: 0.0 };
        let is_perspective = first.max(last) < MAX_TAPER * first.min(last);
        Some(if is_perspective { (top, bottom) } else { (level(top), level(bottom)) })
    }

    /// The part of the band between two shares of its height.
    pub fn part(&self, shares: Range<f32>) -> Self {
        let between = |share: f32| self.top * (1.0 - share) + self.bottom * share;
        Self { blocks: Vec::new(), top: between(shares.start), bottom: between(shares.end) }
    }

    /// The band without the rows at its top and bottom in which the bars fade.
    pub fn trimmed(&self) -> Self {
        let rows = |offset| Line { offset, slope: 0.0 };
        Self { blocks: Vec::new(), top: self.top + rows(TRIM_ROWS), bottom: self.bottom + rows(-TRIM_ROWS) }
    }

    pub fn coherence(&self, strip: &Strip) -> Coherence {
        let shares =
            (strip.area.columns.start.div_ceil(BLOCK)..strip.area.columns.end / BLOCK).map(|block| {
                let rows = self.rows((block * BLOCK + BLOCK / 2) as f32);
                let rows = (rows.start + TRIM_ROWS).round() as usize
                    ..((rows.end - TRIM_ROWS).round() as usize).min(strip.height);
                let (mut total, mut energy) = ([0.0; BLOCK], 0.0);
                for slopes in rows.clone().map(|row| &strip.slopes(row)[block * BLOCK..][..BLOCK]) {
                    add(&mut total, slopes);
                    energy += dot(slopes, slopes);
                }
                // What each row shares with the others, leaving out what it shares with itself.
                (dot(&total, &total) - energy) / (energy * (rows.len() as f32 - 1.0))
            });
        let mut shares: Vec<f32> = shares.filter(|share| share.is_finite()).collect();
        shares.order_by(f32::total_cmp);
        let tercile = |third: usize| shares.get(shares.len() * third / 3).copied().unwrap_or(0.0);
        Coherence { lower: tercile(1), upper: tercile(2) }
    }

    /// The mean of the band's rows.
    pub fn profile(&self, strip: &Strip) -> Option<Profile> {
        mean_between(strip, self.top, self.bottom)
    }

    /// If the band leaves much of the region's height out, as it does where bars bend: the strip with its
    /// rows aligned, and the taller band in that.
    pub fn straightened(&self, strip: &Strip) -> Option<(Strip, Self)> {
        let middle = strip.area.middle_column();
        let rows = self.rows(middle);
        (rows.end - rows.start < FULL_REGION_SHARE * strip.area.rows.len() as f32).then_some(())?;
        let mut strip = strip.clone();
        bends::align(&mut strip, rows.clone());
        let band = Self::find(&strip, StripKind::Quick)?;
        let grown = band.rows(middle);
        (grown.start < rows.start + 1.0 && grown.end > rows.end - 1.0).then_some((strip, band))
    }
}

/// The mean of a strip between two lines, over the columns that the picture shows.
fn mean_between(strip: &Strip, top: Line, bottom: Line) -> Option<Profile> {
    let (mut first, mut samples) = (None, Vec::with_capacity(strip.width));
    'columns: for column in (0..strip.width).step_by(4) {
        // Where the lines have met or left the strip, the nearest row stands in.
        let from = top.at(column as f32 + 1.5).clamp(0.0, strip.height as f32 - 1.0);
        let to = bottom.at(column as f32 + 1.5).max(from + 1.0);
        let (mut totals, mut weights) = (Vec4::ZERO, Vec4::ZERO);
        for row in (from as usize..strip.height).take_while(|&row| (row as u32 as f32) < to) {
            let (y, visible) = (row as u32 as f32, strip.visible(row));
            let mut shares = Vec4::splat(to.min(y + 1.0) - from.max(y));
            if column < visible.start || column + 4 > visible.end {
                shares *= Vec4::from_array(from_fn(|i| f32::from(visible.contains(&(column + i)))));
            }
            totals += shares * Vec4::from_slice(&strip.levels(row)[column..]);
            weights += shares;
        }
        for (i, mean) in (totals / weights).to_array().into_iter().enumerate() {
            if !mean.is_nan() {
                first.get_or_insert(column + i);
                samples.push(mean);
            } else if first.is_some() {
                break 'columns;
            }
        }
    }
    let first = first?;
    let meets_frame = [first > 0, first + samples.len() < strip.width];
    let [from, to] = [strip.area.columns.start, strip.area.columns.end]
        .map(|column| column.saturating_sub(first).min(samples.len()));
    (to - from > MIN_RUNS).then(|| Profile::new(samples, first, from..to, meets_frame))
}

/// The lines along the top and bottom of `blocks`.
fn outline<'a>(blocks: impl Iterator<Item = &'a Ends> + Clone) -> Option<(Line, Line)> {
    let side = |row: fn(&Ends) -> f32| {
        Line::through(&blocks.clone().map(|ends| Vec2::new(ends.column, row(ends))).collect::<Vec<_>>())
    };
    Some((side(|ends| ends.rows.start)?, side(|ends| ends.rows.end)?))
}

//! The dark regions of a packed binary image.

use glam::Vec2;

use crate::geometry::{Regions, Run};

/// Rows of one bit a pixel, 1 for dark, with the leftmost pixel in a word's lowest bit.
pub struct Bitmap {
    pub words: Vec<u64>,
    /// The words in a row.
    pub stride: usize,
    pub width: usize,
    pub height: usize,
}

/// The pixels from `start` up to, but not including, `end`.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// A region's outer contour, as the extent of each of its rows.
pub struct Blob<'a> {
    pub top: u32,
    columns: Span,
    pub rows: &'a [Span],
}

impl Span {
    const EMPTY: Self = Self { start: u32::MAX, end: 0 };

    fn with(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn len(self) -> u32 {
        self.end - self.start
    }
}

/// The 8-connected regions of a bitmap.
pub struct Blobs {
    /// The rows of the bitmap that each region spans.
    heights: Vec<Span>,
    /// Where each region begins in `rows`.
    firsts: Vec<usize>,
    /// The extent of each row of each region.
    rows: Vec<Span>,
    size: [usize; 2],
}

impl Blobs {
    pub fn of(bitmap: &Bitmap) -> Self {
        let regions = Regions::of(bitmap.stride, bitmap.height, |y, row| bitmap.despeckle_row(y, row));
        // Read forwards, the last run to write gives an end; read backwards, a start. That is several times
        // faster than comparing each run with what the one before may have written.
        let mut heights = vec![Span::EMPTY; regions.count];
        regions.runs().for_each(|run| heights[run.region].end = run.y + 1);
        regions.runs().rev().for_each(|run| heights[run.region].start = run.y);

        // The rows of all regions in one list. Leaving the unwanted out would take a branch for each run.
        let (mut firsts, mut count) = (Vec::with_capacity(regions.count), 0);
        for height in &heights {
            firsts.push(count);
            count += height.len() as usize;
        }
        let mut rows = vec![Span::EMPTY; count];
        let row_of = |run: Run| firsts[run.region] + (run.y - heights[run.region].start) as usize;
        regions.runs().for_each(|run| rows[row_of(run)].end = run.end);
        regions.runs().rev().for_each(|run| rows[row_of(run)].start = run.start);
        Self { heights, firsts, rows, size: [bitmap.width, bitmap.height] }
    }

    /// Those that are at least `min_extent` pixels wide and high, and clear of the bitmap's edge: what touches the
    /// edge may go on beyond it. They come in the order of their top rows.
    pub fn inside(&self, min_extent: u32) -> impl Iterator<Item = Blob<'_>> {
        let is_wanted = move |span: Span, axis: usize| {
            span.len() >= min_extent && span.start > 0 && (span.end as usize) < self.size[axis]
        };
        let tall = self.heights.iter().zip(&self.firsts).filter(move |&(&height, _)| is_wanted(height, 1));
        tall.filter_map(move |(height, &first)| {
            let rows = &self.rows[first..][..height.len() as usize];
            let columns = rows.iter().copied().fold(Span::EMPTY, Span::with);
            is_wanted(columns, 0).then_some(Blob { top: height.start, columns, rows })
        })
    }
}

impl Blob<'_> {
    /// The pixels inside its contour.
    pub fn area(&self) -> f32 {
        self.rows.iter().map(|row| row.len()).sum::<u32>() as f32
    }

    /// The width and height of its bounding box.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.columns.len() as f32, self.rows.len() as f32)
    }

    /// The centre of that box.
    pub fn center(&self) -> Vec2 {
        Vec2::new(self.columns.start as f32, self.top as f32) + self.size() / 2.0
    }
}

impl Bitmap {
    /// Whether the pixel that holds `point`, or the nearest one, is dark.
    pub fn is_dark(&self, point: Vec2) -> bool {
        let (x, y) = ((point.x as usize).min(self.width - 1), (point.y as usize).min(self.height - 1));
        self.words[y * self.stride + x / 64] >> (x % 64) & 1 == 1
    }

    /// Row `y` without lone dark or lone light pixels, which are sensor noise and would make most of the runs.
    fn despeckle_row(&self, y: usize, cleaned: &mut [u64]) {
        let row = |y: usize| &self.words[y.min(self.height - 1) * self.stride..][..self.stride];
        let (above, here, below) = (row(y.saturating_sub(1)), row(y), row(y + 1));
        for (((word, &above), &here), &below) in cleaned.iter_mut().zip(above).zip(here).zip(below) {
            // A neighbour in another word counts as equal to the pixel, which keeps the words independent.
            let (left, right) = (here << 1 | here & 1, here >> 1 | here & 1 << 63);
            *word = here & (above | below | left | right) | above & below & left & right;
        }
    }
}

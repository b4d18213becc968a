//! Connected dark regions of a packed binary image, found run by run without unpacking it.
//!
//! No processor can predict how runs meet, so the loops over them select and count where they could branch.

use std::hint::select_unpredictable;

use glam::Vec2;

/// A place in a bitmap is `y * ROW + x`: no texture is this wide or high.
const ROW: u32 = 1 << 16;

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
pub struct Blob {
    pub top: u32,
    pub width: u32,
    pub rows: Vec<Span>,
}

impl Span {
    const EMPTY: Self = Self { start: u32::MAX, end: 0 };

    fn include(&mut self, other: Self) {
        *self = Self { start: self.start.min(other.start), end: self.end.max(other.end) };
    }

    pub fn len(self) -> u32 {
        self.end - self.start
    }
}

/// The 8-connected regions that are at least `min_extent` pixels wide and high, and clear of the
/// bitmap's edge: what touches the edge may go on beyond it.
pub fn blobs(bitmap: &Bitmap, min_extent: u32) -> Vec<Blob> {
    let edges = bitmap.edges();
    let runs = edges.as_chunks().0;
    let (labels, count) = label(runs);
    let rows_and_columns = |&[start, end]: &[u32; 2]| {
        (Span { start: start / ROW, end: start / ROW + 1 }, Span { start: start % ROW, end: end % ROW })
    };

    let mut extents = vec![(Span::EMPTY, Span::EMPTY); count];
    for ((rows, columns), &label) in runs.iter().map(rows_and_columns).zip(&labels) {
        extents[label as usize].0.include(rows);
        extents[label as usize].1.include(columns);
    }
    let is_wanted =
        |span: Span, limit: usize| span.len() >= min_extent && span.start > 0 && (span.end as usize) < limit;
    let blob = |(rows, columns): (Span, Span)| {
        (is_wanted(rows, bitmap.height) && is_wanted(columns, bitmap.width)).then(|| Blob {
            top: rows.start,
            width: columns.len(),
            rows: vec![Span::EMPTY; rows.len() as usize],
        })
    };
    let mut blobs: Vec<_> = extents.into_iter().map(blob).collect();
    for ((rows, columns), &label) in runs.iter().map(rows_and_columns).zip(&labels) {
        if let Some(blob) = &mut blobs[label as usize] {
            blob.rows[(rows.start - blob.top) as usize].include(columns);
        }
    }
    blobs.into_iter().flatten().collect()
}

impl Bitmap {
    /// Whether the pixel that holds `point`, or the nearest one, is dark.
    pub fn is_dark(&self, point: Vec2) -> bool {
        let (x, y) = ((point.x as usize).min(self.width - 1), (point.y as usize).min(self.height - 1));
        self.words[y * self.stride + x / 64] >> (x % 64) & 1 == 1
    }

    /// The places where dark runs start and end, in reading order.
    fn edges(&self) -> Vec<u32> {
        let mut edges = Vec::with_capacity(2 * self.words.len());
        // One more word, which stays light, ends a run that reaches the right side.
        let mut cleaned = vec![0; self.stride + 1];
        let mut changing = vec![(0, 0); self.stride + 1];
        for y in 0..self.height {
            self.despeckle_row(y, &mut cleaned);
            let (mut carry, mut count) = (0, 0);
            for (index, &word) in cleaned.iter().enumerate() {
                let changes = word ^ (word << 1 | carry);
                carry = word >> 63;
                changing[count] = (y as u32 * ROW + index as u32 * 64, changes);
                count += usize::from(changes != 0);
            }
            for &(place, mut changes) in &changing[..count] {
                while changes != 0 {
                    edges.push(place + changes.trailing_zeros());
                    changes &= changes - 1;
                }
            }
        }
        edges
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

/// The region of each run, numbered in reading order, and how many there are.
fn label(runs: &[[u32; 2]]) -> (Vec<u32>, usize) {
    // A union-find forest of runs. A parent always comes before its children.
    let mut parents: Vec<u32> = (0..runs.len() as u32).collect();
    // The trees that meet in a run. That takes two runs above it, so there are fewer meetings than runs.
    let mut meetings = vec![[0; 2]; runs.len()];
    let (mut upper, mut lower, mut count) = (0, 0, 0);
    // One walk along all runs, a row apart, passes every pair that touches.
    while let (Some(above), Some(&[start, end])) = (runs.get(upper), runs.get(lower)) {
        let [above_start, above_end] = above.map(|place| place + ROW);
        let touches = (above_start <= end) & (start <= above_end);
        let (own, other) = (parents[lower], parents[upper]);
        meetings[count] = [own, other];
        count += usize::from(touches & (own != lower as u32) & (own != other));
        parents[lower] = select_unpredictable(touches, other, own);
        upper += usize::from(above_end <= end);
        lower += usize::from(end <= above_end);
    }
    for &pair in &meetings[..count] {
        join(&mut parents, pair);
    }

    let (mut labels, mut regions) = (parents, 0);
    for run in 0..labels.len() {
        let parent = labels[run] as usize;
        labels[run] = select_unpredictable(parent == run, regions, labels[parent]);
        regions += u32::from(parent == run);
    }
    (labels, regions as usize)
}

/// Joins the trees of two runs.
fn join(parents: &mut [u32], runs: [u32; 2]) {
    let [one, other] = runs.map(|mut run| {
        while parents[run as usize] != run {
            parents[run as usize] = parents[parents[run as usize] as usize];
            run = parents[run as usize];
        }
        run
    });
    parents[one.max(other) as usize] = one.min(other);
}

//! Connected dark regions of a packed binary image, found run by run without unpacking it.

use glam::Vec2;

/// Rows of one bit a pixel, 1 for dark, with the leftmost pixel in a word's lowest bit.
pub struct Bitmap {
    /// Each row starts a new word.
    pub words: Vec<u32>,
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
    let mut labelling = Labelling { runs: Vec::with_capacity(bitmap.words.len()), ..Default::default() };
    let mut cleaned = vec![0; bitmap.width.div_ceil(32)];
    for y in 0..bitmap.height {
        bitmap.despeckle_row(y, &mut cleaned);
        labelling.add_row(&cleaned);
    }
    let is_wanted =
        |span: Span, limit: usize| span.len() >= min_extent && span.start > 0 && (span.end as usize) < limit;
    labelling
        .into_blobs(|region| is_wanted(region.columns, bitmap.width) && is_wanted(region.rows, bitmap.height))
}

impl Bitmap {
    /// Whether the pixel that holds `point`, or the nearest one, is dark.
    pub fn is_dark(&self, point: Vec2) -> bool {
        let (x, y) = ((point.x as usize).min(self.width - 1), (point.y as usize).min(self.height - 1));
        self.words[y * self.width.div_ceil(32) + x / 32] >> (x % 32) & 1 == 1
    }

    /// Row `y` without lone dark or lone light pixels, which are sensor noise and would make most of the runs.
    fn despeckle_row(&self, y: usize, cleaned: &mut [u32]) {
        let row = |y: usize| &self.words[y.min(self.height - 1) * self.width.div_ceil(32)..][..cleaned.len()];
        let (above, here, below) = (row(y.saturating_sub(1)), row(y), row(y + 1));
        for (((word, &above), &here), &below) in cleaned.iter_mut().zip(above).zip(here).zip(below) {
            // A neighbour in another word counts as equal to the pixel, which keeps the words independent.
            let (left, right) = (here << 1 | here & 1, here >> 1 | here & 1 << 31);
            *word = here & (above | below | left | right) | above & below & left & right;
        }
    }
}

struct Run {
    columns: Span,
    region: u32,
}

/// A node of the union-find forest. A parent always comes before its children.
#[derive(Clone, Copy)]
struct Region {
    parent: u32,
    columns: Span,
    rows: Span,
}

#[derive(Default)]
struct Labelling {
    runs: Vec<Run>,
    /// Where each row's runs start.
    row_starts: Vec<usize>,
    regions: Vec<Region>,
    /// The columns where the current row changes colour.
    changes: Vec<u32>,
}

impl Labelling {
    fn add_row(&mut self, words: &[u32]) {
        self.find_changes(words);
        let y = self.row_starts.len() as u32;
        let mut above = self.row_starts.last().map_or(0, |&start| start)..self.runs.len();
        self.row_starts.push(self.runs.len());
        for index in 0..self.changes.len() / 2 {
            let columns = Span { start: self.changes[2 * index], end: self.changes[2 * index + 1] };
            while !above.is_empty() && self.runs[above.start].columns.end < columns.start {
                above.start += 1;
            }
            let mut touching =
                self.runs[above.clone()].iter().take_while(|run| run.columns.start <= columns.end);
            let region = match touching.next() {
                Some(first) => {
                    touching.fold(first.region, |region, run| join(&mut self.regions, region, run.region))
                }
                None => {
                    let parent = self.regions.len() as u32;
                    self.regions.push(Region { parent, columns, rows: Span { start: y, end: y } });
                    parent
                }
            };
            self.regions[region as usize].columns.include(columns);
            self.regions[region as usize].rows.end = y + 1;
            self.runs.push(Run { columns, region });
        }
    }

    fn find_changes(&mut self, words: &[u32]) {
        self.changes.clear();
        let mut carry = 0;
        for (index, pair) in words.chunks(2).chain([&[0][..]]).enumerate() {
            let word = u64::from(pair[0]) | pair.get(1).map_or(0, |&high| u64::from(high) << 32);
            let mut changes = word ^ (word << 1 | carry);
            carry = word >> 63;
            while changes != 0 {
                self.changes.push(index as u32 * 64 + changes.trailing_zeros());
                changes &= changes - 1;
            }
        }
    }

    fn into_blobs(mut self, is_wanted: impl Fn(&Region) -> bool) -> Vec<Blob> {
        for index in (0..self.regions.len()).rev() {
            let Region { parent, columns, rows } = self.regions[index];
            self.regions[parent as usize].columns.include(columns);
            self.regions[parent as usize].rows.include(rows);
        }
        let mut blobs = Vec::new();
        let mut blob_of: Vec<Option<u32>> = Vec::with_capacity(self.regions.len());
        for (index, region) in self.regions.iter().enumerate() {
            blob_of.push(if region.parent as usize != index {
                blob_of[region.parent as usize]
            } else {
                is_wanted(region).then(|| {
                    blobs.push(Blob {
                        top: region.rows.start,
                        width: region.columns.len(),
                        rows: vec![Span::EMPTY; region.rows.len() as usize],
                    });
                    blobs.len() as u32 - 1
                })
            });
        }
        self.row_starts.push(self.runs.len());
        for (y, row) in self.row_starts.windows(2).enumerate() {
            for run in &self.runs[row[0]..row[1]] {
                if let Some(index) = blob_of[run.region as usize] {
                    let blob = &mut blobs[index as usize];
                    blob.rows[y - blob.top as usize].include(run.columns);
                }
            }
        }
        blobs
    }
}

/// Joins the trees of two regions and returns their root.
fn join(regions: &mut [Region], one: u32, other: u32) -> u32 {
    let [one, other] = [one, other].map(|mut index| {
        while regions[index as usize].parent != index {
            let grandparent = regions[regions[index as usize].parent as usize].parent;
            regions[index as usize].parent = grandparent;
            index = grandparent;
        }
        index
    });
    regions[one.max(other) as usize].parent = one.min(other);
    one.min(other)
}

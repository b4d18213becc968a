//! A region's crop, with its rows shifted and stretched until the bars stand upright.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec3};

use super::numbers::{Line, dot, fours, interpolate, store};
use crate::frame::{Crop, Plane};
use crate::geometry::{Homography, Quad};

/// Columns over which bars are compared between rows: about ten modules.
pub(super) const BLOCK: usize = 32;
/// The furthest that a bar is followed sideways from one row to the next, in columns.
const MAX_SHIFT: usize = 3;
/// Rows correlate at least this well where there are bars.
pub(super) const MIN_CORRELATION: f32 = 0.55;

/// The two strips that may be cut from a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StripKind {
    /// Few rows, straightened together.
    Quick,
    /// Wider, with thin rows that are each aligned on their own.
    Fine,
}

/// How much of the picture around a region is fetched, and how finely.
struct Sampling {
    /// What is added to each side, as a share of the region's length and height.
    margin: Vec2,
    /// Columns across the region, unless that is finer than half a pixel or coarser than its modules.
    columns: f32,
    /// The height of a row, in columns. Its pixels are averaged along the bars.
    row_height: f32,
    max_rows: f32,
    /// The most samples that are averaged down one row.
    max_taps: f32,
}

/// About three columns to an EAN's module, and room for a region that fell a quarter short.
const QUICK: Sampling =
    Sampling { margin: Vec2::new(0.25, 0.3), columns: 320.0, row_height: 8.0, max_rows: 14.0, max_taps: 3.0 };
/// Thin rows for bent bars and stacked symbols, and room for a region that holds half of its symbol.
const FINE: Sampling =
    Sampling { margin: Vec2::new(0.6, 0.4), columns: 384.0, row_height: 5.0, max_rows: 32.0, max_taps: 4.0 };

/// A rectangle of a strip.
#[derive(Clone)]
pub(super) struct Area {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Area {
    pub fn middle_column(&self) -> f32 {
        (self.columns.start + self.columns.end) as f32 / 2.0
    }
}

impl StripKind {
    /// The crop around `quad`, and where the quad lies in it.
    pub fn plan(self, quad: &Quad, module_px: f32) -> Option<(Crop, Area)> {
        const MAX_COLUMNS: f32 = 2400.0;
        const MIN_ROWS: f32 = 8.0;
        let Sampling { margin, columns, row_height, max_rows, max_taps } =
            if self == Self::Quick { QUICK } else { FINE };
        let size_px = quad.size();
        let for_modules = (2.5 / module_px).min(1.0) * size_px.x;
        let columns = columns.max(for_modules).min(2.0 * size_px.x).clamp(2.0 * BLOCK as f32, MAX_COLUMNS);
        let rows = (size_px.y * columns / size_px.x / row_height).clamp(MIN_ROWS, max_rows);
        let inner = Vec2::new(columns, rows).round();
        let before = (inner * margin).round();
        let size = (inner + 2.0 * before).as_uvec2();
        let to_source =
            Homography::from_rectangle(inner, quad)? * Homography::scale_and_shift(Vec2::ONE, -before);

        let crop = Crop::new(to_source, size.with_x(size.x.next_multiple_of(BLOCK as u32)));
        // A bilinear tap averages two pixels.
        let taps = size_px.y / inner.y / (2 << crop.level) as f32;
        let (from, to) = (before.as_usizevec2(), (before + inner).as_usizevec2());
        let area = Area { columns: from.x..to.x, rows: from.y..to.y };
        size_px.is_finite().then(|| (crop.averaged(taps.round().clamp(1.0, max_taps) as u32), area))
    }
}

#[derive(Clone)]
pub(super) struct Strip {
    pub width: usize,
    pub height: usize,
    /// Where the region itself lies. The rest is margin.
    pub area: Area,
    to_source: Homography,
    /// The levels as they were cut, before any shift.
    crop: Vec<f32>,
    /// For each row of the crop, the positions that lie inside the picture.
    inside: Vec<Range<f32>>,
    /// For each row, how far right of its upright place each position lies in the crop.
    shifts: Vec<Line>,
    /// For each row, the straightened columns that lie inside the picture.
    visible: Vec<Range<usize>>,
    levels: Vec<f32>,
    slopes: Vec<f32>,
}

impl Strip {
    /// Straightens the bars in `area` as a fan of lines, which is exact for a flat label in perspective.
    pub fn new(plane: &Plane, to_source: Homography, frame: UVec2, area: Area) -> Self {
        let (width, height) = (plane.width, plane.height);
        let crop: Vec<f32> = plane.levels.iter().map(|&level| f32::from(level)).collect();
        let mut slopes = vec![0.0; crop.len()];
        let part = area.rows.start * width..area.rows.end * width;
        differentiate(&crop[part.clone()], &mut slopes[part.clone()]);
        let lean = lean(&slopes[part], width, &area).unwrap_or_default();

        let inside =
            (0..height).map(|row| inside_frame(to_source, row as f32 + 0.5, frame.as_vec2())).collect();
        let (shifts, levels) = (vec![Line::default(); height], vec![0.0; crop.len()]);
        let middle = (area.rows.start + area.rows.end - 1) as f32 / 2.0;
        let visible = vec![0..0; height];
        let mut strip =
            Self { width, height, area, to_source, crop, inside, shifts, visible, levels, slopes };
        for row in 0..height {
            strip.set_shift(row, lean * (row as f32 - middle));
        }
        strip
    }

    pub fn levels(&self, row: usize) -> &[f32] {
        &self.levels[row * self.width..][..self.width]
    }

    /// The row's derivative, which is blind to lighting. It is 0 outside the picture.
    pub fn slopes(&self, row: usize) -> &[f32] {
        &self.slopes[row * self.width..][..self.width]
    }

    /// The row's columns that lie inside the picture.
    pub fn visible(&self, row: usize) -> Range<usize> {
        self.visible[row].clone()
    }

    /// The point of the picture that the straightened strip shows at `point`.
    pub fn to_source(&self, point: Vec2) -> Vec2 {
        let shift = self.shifts[(point.y as usize).min(self.height - 1)];
        self.to_source.apply(point + Vec2::X * shift.at(point.x))
    }

    pub fn shift(&self, row: usize) -> Line {
        self.shifts[row]
    }

    /// Resamples a row from the crop, moved left by `shift`.
    pub fn set_shift(&mut self, row: usize, shift: Line) {
        let column = |at: f32| (((at - shift.offset) / (1.0 + shift.slope) + 0.5) as usize).min(self.width);
        let (first, end) = (column(self.inside[row].start), column(self.inside[row].end));
        let (part, visible) = (row * self.width..(row + 1) * self.width, first..end.max(first));
        (self.shifts[row], self.visible[row]) = (shift, visible.clone());
        let (crop, levels) = (&self.crop[part.clone()], &mut self.levels[part.clone()]);
        // Within a few columns the shift is as good as constant, which lets them move together.
        const GROUP: usize = 8;
        for (group, levels) in levels.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
            let first = (group * GROUP) as i32 as f32;
            let from = first + shift.at(first + GROUP as f32 / 2.0);
            let whole = from as i32;
            match crop.get(whole as usize..).and_then(<[f32]>::first_chunk::<{ GROUP + 1 }>) {
                Some(near) if from >= 0.0 => {
                    let share = from - whole as f32;
                    store(levels, fours(near).zip(fours(&near[1..])).map(|(a, b)| a + (b - a) * share));
                }
                _ => *levels = std::array::from_fn(|i| interpolate(crop, from + i as f32)),
            }
        }
        let slopes = &mut self.slopes[part];
        differentiate(levels, slopes);
        slopes[..visible.start.max(2)].fill(0.0);
        slopes[visible.end.min(self.width - 2)..].fill(0.0);
    }
}

/// A derivative wide enough to lift blurred bars out of the noise.
fn differentiate(levels: &[f32], slopes: &mut [f32]) {
    let pairs = |from: usize| fours(&levels[from..]).zip(fours(&levels[from + 1..])).map(|(a, b)| a + b);
    store(&mut slopes[2..], pairs(3).zip(pairs(0)).map(|(after, before)| after - before));
}

/// How many columns the bars move right per row, as a function of the column.
fn lean(slopes: &[f32], width: usize, area: &Area) -> Option<Line> {
    let rows: Vec<&[f32]> = slopes.chunks(width).collect();
    let block_lean = |first: usize| {
        let (mut energy, mut matches) = (0.0, [0.0; 2 * MAX_SHIFT + 1]);
        for pair in rows.windows(2) {
            let (above, below) =
                (&pair[0][first..][..BLOCK], &pair[1][first - MAX_SHIFT..][..BLOCK + 2 * MAX_SHIFT]);
            energy += dot(above, above);
            for (shift, total) in matches.iter_mut().enumerate() {
                *total += dot(above, &below[shift..][..BLOCK]);
            }
        }
        let peak = (1..2 * MAX_SHIFT).max_by(|&a, &b| matches[a].total_cmp(&matches[b]))?;
        let [before, top, after] = [matches[peak - 1], matches[peak], matches[peak + 1]];
        let shift = peak as f32 - MAX_SHIFT as f32 + (after - before) / (2.0 * (2.0 * top - before - after));
        let is_bars = top > MIN_CORRELATION * energy && top > before.max(after);
        is_bars.then(|| Vec2::new((first + BLOCK / 2) as f32, shift))
    };
    let firsts =
        area.columns.start.max(MAX_SHIFT)..area.columns.end.min(width - MAX_SHIFT).saturating_sub(BLOCK - 1);
    let leans: Vec<Vec2> = firsts.step_by(BLOCK).filter_map(block_lean).collect();
    Line::through(&leans)
}

/// The positions along a row of the crop that `to_source` takes into a picture of size `frame`.
fn inside_frame(to_source: Homography, y: f32, frame: Vec2) -> Range<f32> {
    let (step, origin) = (to_source.0.x_axis, to_source.0 * Vec3::new(0.0, y, 1.0));
    let sides = [Vec3::X, Vec3::Y, Vec3::new(-1.0, 0.0, frame.x), Vec3::new(0.0, -1.0, frame.y)];
    sides.iter().fold(f32::MIN..f32::MAX, |inside, side| {
        let crossing = -side.dot(origin) / side.dot(step);
        if side.dot(step).is_sign_positive() {
            inside.start.max(crossing)..inside.end
        } else {
            inside.start..inside.end.min(crossing)
        }
    })
}

//! Weeds out outlines: only those with a dark border, a light surround and something inside go on to be fitted.
//!
//! A frame that is only on the GPU has its cells sampled there, in the round trip that fetches the crops. Otherwise,
//! and for layouts that the shaders do not cover, they are sampled from the crops.

mod passes;

use glam::{Vec2, Vec4};

use super::codebook::Codebook;
use super::crop::Crop;
use super::layout::{Cell, Code, Layout, MAX_SIZE, Position, positions};
use super::outline::Outline;
use crate::frame::{Frame, Window};
use crate::geometry::Homography;
use crate::gpu::{self, Pixels};

/// The share of the border's cells that must be dark, and darker than the cell outside them. Blur greys some of a
/// small marker's border, and its outline is rough, so these are lenient.
const MIN_DARK_BORDER: f32 = 0.6;
const MIN_LIGHTER_OUTSIDE: f32 = 0.92;
/// The latter for a marker that something lies across.
const MIN_LIGHTER_OUTSIDE_COVERED: f32 = 0.7;
/// The AprilGrid layout is fitted only where few of its fixed cells are wrong, and its code is busier than a letter.
const MAX_WRONG_FIXED_CELLS: usize = 6;
const MIN_APRIL_GRID_CHANGES: u32 = 7;
/// The quiet zone is sampled this close in, since on a calibration board it may be narrow.
const QUIET_CELLS: f32 = 0.3;
/// How far the border lies under the threshold on average, as a share of the distance between black and white.
const MIN_BORDER_DEPTH: f32 = 0.1;
/// The lightest inner cell, over the border's mean, in the same unit.
const MIN_CODE_CONTRAST: f32 = 0.3;

/// An outline that may be a marker, in one layout.
pub struct Candidate<'a> {
    pub outline: Outline,
    pub crop: &'a Crop,
    pub book: &'a Codebook,
    /// Its code's cells, as the threshold cuts them.
    pub pattern: Code,
    /// How far its cells lie from that threshold on average, which is most in the right layout.
    pub crispness: f32,
    /// Whether its border stands out all around.
    pub has_whole_border: bool,
}

/// The crops of `windows`. If the frame is only on the GPU, the cells of `outlines` are sampled there and come back
/// in the same round trip. So they do for the inspector, which shows those passes.
pub async fn fetch(
    frame: &Frame,
    windows: &[Window],
    outlines: &[Outline],
    books: &[Codebook],
) -> gpu::Result<(Vec<Crop>, Option<Pixels>)> {
    let uses_passes = frame.luma().is_none() || frame.is_inspected();
    let cells = if uses_passes { passes::sample_cells(frame, outlines, books) } else { None };
    let also: Vec<_> = cells.iter().map(|(image, rows)| (image, *rows)).collect();
    let (planes, cells) = frame.windows(windows, &also).await?;
    Ok((Crop::all(windows, planes), cells.into_iter().next()))
}

/// Each outline, in each layout of `books` in which its cells look like a marker. `crops` and `gpu_cells` are what
/// [`fetch`] gave.
pub fn candidates<'a>(
    outlines: &[Outline],
    crops: &'a [Crop],
    gpu_cells: Option<&Pixels>,
    books: &'a [Codebook],
) -> Vec<Candidate<'a>> {
    let mut candidates: Vec<Candidate> = Vec::new();
    for (index, (&outline, crop)) in outlines.iter().zip(crops).enumerate() {
        let known = candidates.len();
        for book in books.iter().filter(|book| book.layout.is_light() == outline.is_light) {
            // An AprilGrid tag also passes as a plain one, so it is sampled only if this outline has passed before.
            if book.is_april_grid && candidates.len() == known {
                continue;
            }
            let from_gpu = gpu_cells.and_then(|cells| passes::levels(cells, index, &book.layout));
            let Some(levels) = from_gpu.or_else(|| sampled(crop, &outline, &book.layout)) else { continue };
            let level = |(column, row): Position| levels[row][column];
            if let Some((crispness, has_whole_border)) = crispness(level, &book.layout) {
                let pattern = book.layout.code_from(|cell| level(cell) > 0.0);
                if !book.is_april_grid
                    || (has_fixed_cells(level, &book.layout)
                        && book.layout.changes(pattern) >= MIN_APRIL_GRID_CHANGES)
                {
                    candidates.push(Candidate { outline, crop, book, pattern, crispness, has_whole_border });
                }
            }
        }
    }
    candidates
}

/// A layout's cells, row by row, relative to the threshold and in distances between black and white.
type Levels = [[f32; MAX_SIZE]; MAX_SIZE];

/// Samples the cells of `outline` from its crop. The threshold lies midway between the cells that are always black
/// and those that are always white. `None` if the latter are not lighter.
fn sampled(crop: &Crop, outline: &Outline, layout: &Layout) -> Option<Levels> {
    let (across, size) = (layout.across() as f32, layout.size());
    let to_crop =
        crop.to_frame.inverse()? * Homography::from_rectangle(Vec2::splat(across), &outline.corners)?;
    let reach = if layout.inset() == 1 { QUIET_CELLS } else { f32::MAX };
    let centres: [f32; MAX_SIZE] =
        std::array::from_fn(|cell| (cell as f32 + 0.5 - layout.inset() as f32).clamp(-reach, across + reach));
    let mut levels = Levels::default();
    for (row, &down) in levels.iter_mut().zip(&centres[..size]) {
        for (four, &along) in
            row.as_chunks_mut().0.iter_mut().zip(centres.as_chunks().0).take(size.div_ceil(4))
        {
            let (x, y) = to_crop.apply_four(along.into(), Vec4::splat(down));
            *four = crop.plane.sample_four(x, y).into();
        }
    }
    let (mut black, mut white) = (Vec2::ZERO, Vec2::ZERO);
    for (column, row) in positions(size) {
        match layout.cell((column, row)) {
            Cell::Black => black += Vec2::new(levels[row][column], 1.0),
            Cell::White => white += Vec2::new(levels[row][column], 1.0),
            _ => {}
        }
    }
    let (black, white) = (black.x / black.y, white.x / white.y);
    let scale = (white - black).recip();
    levels.as_flattened_mut().iter_mut().for_each(|level| *level = (*level - black) * scale - 0.5);
    (white > black).then_some(levels)
}

/// Whether nearly all cells that are always black or white are so.
fn has_fixed_cells(level: impl Fn(Position) -> f32, layout: &Layout) -> bool {
    let wrong =
        |&cell: &Position| layout.cell(cell) == if level(cell) > 0.0 { Cell::Black } else { Cell::White };
    positions(layout.size()).filter(wrong).count() <= MAX_WRONG_FIXED_CELLS
}

/// A candidate's [`crispness`](Candidate::crispness), and whether its border stands out all around. `None` if the
/// cells make no marker.
fn crispness(level: impl Fn(Position) -> f32, layout: &Layout) -> Option<(f32, bool)> {
    // As if the border were black.
    let level = |cell| if layout.is_light() { -level(cell) } else { level(cell) };
    let (first, last) = (layout.inset(), layout.inset() + layout.across() - 1);
    let (mut dark, mut lighter_outside, mut border_sum) = (0.0, 0.0, 0.0);
    for along in first..=last {
        for (border, outside) in [(first, first - 1), (last, last + 1)] {
            for (border, outside) in [
                (level((along, border)), level((along, outside))),
                (level((border, along)), level((outside, along))),
            ] {
                dark += f32::from(border < 0.0);
                lighter_outside += f32::from(outside > border);
                border_sum += border;
            }
        }
    }
    let code = || layout.bits().iter().map(|&cell| level(cell));
    let border_count = 4.0 * layout.across() as f32;
    let border = border_sum / border_count;
    let is_marker = dark >= MIN_DARK_BORDER * border_count
        && border <= -MIN_BORDER_DEPTH
        && lighter_outside >= MIN_LIGHTER_OUTSIDE_COVERED * border_count
        && code().any(|level| level - border >= MIN_CODE_CONTRAST);
    let has_whole_border = lighter_outside >= MIN_LIGHTER_OUTSIDE * border_count;
    is_marker
        .then(|| (code().map(f32::abs).sum::<f32>() / layout.bits().len() as f32 - border, has_whole_border))
}

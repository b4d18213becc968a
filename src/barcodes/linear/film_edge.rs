//! The DX code on the edge of 35 mm film: a track of data beside a clock track that says where its cells are.

use std::ops::Range;

use glam::Vec2;

use super::evidence::{Doubt, Doubts};
use super::numbers::{mean, range};
use super::profile::Profile;
use super::scanline::{Edges, Scanline};
use super::strip::Strip;
use super::symbol::Symbol;
use super::symbology::Decoded;
use crate::barcodes::Format;
use crate::geometry::Quad;

/// The cells of a code with a frame number, and of one without.
const LENGTHS: [usize; 2] = [31, 23];
/// The clock track opens and closes with bars of so many cells. Single cells alternate between them.
const FIRST_BAR: usize = 5;
const LAST_BAR: usize = 3;
/// The clock's pitch changes by less than this share from one run to the next, and its end bars are off by
/// less than this many cells.
const MAX_PITCH_CHANGE: f32 = 0.2;
const MAX_END_ERROR: f32 = 0.9;
/// A cell is no further from ink or paper than this share of their difference.
const MAX_CELL_ERROR: f32 = 0.42;
/// So many steady runs may be a piece of a clock track.
const MIN_PIECE_CELLS: usize = 7;
/// An outline holds the clock track and the room for a data track on either side.
const OUTLINE_HEIGHT_CELLS: f32 = 9.0;

/// Where a code's cells lie.
struct Clock {
    /// The strip's column at the middle of each cell, from the first on.
    cells: Vec<f32>,
    is_dark: bool,
    rows: Range<usize>,
}

/// The codes in a strip of these `rows`, each with the rows that it fills.
pub(super) fn read(rows: &[(usize, &Scanline)]) -> Vec<(Symbol, Range<usize>)> {
    let symbol = |clock: &Clock| {
        // The tracks are equally high.
        let reach = 2 * clock.rows.len() + 1;
        let beside =
            rows.iter().filter(|(row, _)| row + reach >= clock.rows.start && *row < clock.rows.end + reach);
        let reads: Vec<_> =
            beside.filter_map(|(row, scanline)| Some((*row, data(&scanline.profile, clock)?))).collect();
        let (_, (text, error)) = reads.iter().min_by(|a, b| a.1.1.total_cmp(&b.1.1))?;
        let agreeing: Vec<usize> =
            reads.iter().filter(|(_, read)| read.0 == *text).map(|(row, _)| *row).collect();
        let doubts = Doubts::of(&[
            (Doubt::Measured, 1.0),
            (Doubt::Ambiguity, error / MAX_CELL_ERROR),
            (Doubt::Dissent, reads.len() as f32 / agreeing.len() as f32 - 1.0),
            (Doubt::FewVotes, 1.0 / agreeing.len() as f32),
        ]);
        let (format, modules) = (Format::DxFilmEdge, clock.cells.len() as f32);
        let (first, last) = (clock.cells[0], clock.cells[clock.cells.len() - 1]);
        let (decoded, half_cell) = (Decoded::new(format, text, 2), (last - first) / (modules - 1.0) / 2.0);
        let (start, end) = (first - half_cell, last + half_cell);
        let rows = clock.rows.start.min(agreeing[0])..clock.rows.end.max(agreeing[agreeing.len() - 1] + 1);
        Some((Symbol { decoded, format, doubts, modules, start, end }, rows))
    };
    tracks(rows).iter().filter_map(symbol).collect()
}

/// A whole code's outline around the longest piece of a clock track. The localizer seldom outlines more than that.
pub(super) fn outline(strip: &Strip, rows: &[(usize, &Scanline)]) -> Option<Quad> {
    let mut pieces = Vec::new();
    for (row, scanline) in rows {
        let (edges, mut first) = (&scanline.runs(Edges::Coarse).edges, 0);
        for (last, four) in edges.windows(4).enumerate().map(|(index, four)| (index + 3, four)) {
            if !is_steady(four) {
                first = last - 2;
            } else if last - first >= MIN_PIECE_CELLS {
                let ends = [first, last].map(|edge| edges[edge] + scanline.profile.first_column as f32);
                pieces.push((last - first, ends.map(|column| Vec2::new(column, *row as f32 + 0.5))));
            }
        }
    }
    let (cells, [from, to]) = pieces.into_iter().max_by_key(|&(cells, _)| cells)?;
    let (middle, cell_px) =
        (from.midpoint(to), strip.to_source(from).distance(strip.to_source(to)) / cells as f32);
    // The strip's bars are upright, but its rows need not follow the tracks.
    let down =
        (strip.to_source(middle + Vec2::Y) - strip.to_source(middle - Vec2::Y)).try_normalize()? * cell_px;
    let half_cells = Vec2::new(LENGTHS[0] as f32, OUTLINE_HEIGHT_CELLS) / 2.0;
    Some(Quad::around(strip.to_source(middle), -down.perp() * half_cells.x, down * half_cells.y))
}

/// Whether the pitch of the runs between these `edges` hardly changes, as that of a clock's single cells.
fn is_steady(edges: &[f32]) -> bool {
    edges.windows(4).all(|four| ((four[3] - four[1]) / (four[2] - four[0]) - 1.0).abs() < MAX_PITCH_CHANGE)
}

/// The clock tracks in a strip of these `rows`.
fn tracks(rows: &[(usize, &Scanline)]) -> Vec<Clock> {
    let mut all: Vec<Clock> = Vec::new();
    for clock in rows.iter().flat_map(|(row, scanline)| clocks(scanline, *row)) {
        let is_same = |other: &&mut Clock| {
            (other.cells[0] - clock.cells[0]).abs() < (clock.cells[1] - clock.cells[0]).abs()
                && other.rows.end + 2 > clock.rows.start
        };
        match all.iter_mut().find(is_same) {
            Some(other) => other.rows.end = clock.rows.end,
            None => all.push(clock),
        }
    }
    all
}

/// The clock tracks that `scanline` crosses.
fn clocks(scanline: &Scanline, row: usize) -> Vec<Clock> {
    let (runs, mut found) = (scanline.runs(Edges::Coarse), Vec::new());
    for cells in LENGTHS {
        let singles = cells - FIRST_BAR - LAST_BAR;
        for (first, edges) in runs.edges.windows(singles + 3).enumerate() {
            let inner = &edges[1..=singles + 1];
            // The width of a cell at each end, and the cells in the bar there.
            let (left, right) = ((inner[4] - inner[0]) / 4.0, (inner[singles] - inner[singles - 4]) / 4.0);
            let bars = [(edges[1] - edges[0]) / left, (edges[singles + 2] - edges[singles + 1]) / right];
            let is_forwards = bars[0] > bars[1];
            let counts = if is_forwards { [FIRST_BAR, LAST_BAR] } else { [LAST_BAR, FIRST_BAR] };
            if is_steady(inner)
                && bars.iter().zip(counts).all(|(bar, count)| (bar - count as f32).abs() < MAX_END_ERROR)
            {
                let middle = |cell: usize| match cell.checked_sub(counts[0]) {
                    None => inner[0] - ((counts[0] - cell) as f32 - 0.5) * left,
                    Some(single) if single < singles => mean(&inner[single..single + 2]),
                    Some(single) => inner[singles] + ((single - singles) as f32 + 0.5) * right,
                };
                let in_order = (0..cells).map(|cell| if is_forwards { cell } else { cells - 1 - cell });
                let cells =
                    in_order.map(|cell| scanline.profile.first_column as f32 + middle(cell)).collect();
                found.push(Clock { cells, is_dark: runs.is_dark(first), rows: row..row + 1 });
            }
        }
    }
    found
}

/// The text in `profile`, and how far its worst cell lies from ink or paper.
fn data(profile: &Profile, clock: &Clock) -> Option<(String, f32)> {
    let (count, level) = (clock.cells.len(), |cell: usize| profile.at_column(clock.cells[cell]));
    // The track opens with 101010 and closes with 0101, and another blank follows the product number.
    let (inked, blank) = ([0, 2, 4, count - 3, count - 1], [1, 3, 5, 13, count - 4, count - 2]);
    let (ink, paper) = (mean(&inked.map(level)), mean(&blank.map(level)));
    let shares: Vec<f32> = (0..count).map(|cell| (level(cell) - paper) / (ink - paper)).collect();
    let error = range(shares.iter().map(|share| share.min(1.0 - share))).1;
    let number = |cells: Range<usize>| {
        shares[cells].iter().fold(0, |number, &share| 2 * number + u32::from(share > 0.5))
    };
    let is_framed =
        inked.iter().all(|&cell| shares[cell] > 0.5) && blank.iter().all(|&cell| shares[cell] < 0.5);
    let has_parity = number(6..count - 4).count_ones().is_multiple_of(2);
    let has_frame = count == LENGTHS[0];
    (is_framed && has_parity && (ink < paper) == clock.is_dark && error < MAX_CELL_ERROR).then_some(())?;
    (number(6..13) > 0 && !(has_frame && shares[25] > 0.5)).then_some(())?;

    let mut text = format!("{}-{}", number(6..13), number(14..18));
    if has_frame {
        text += &format!("/{}{}", number(18..24), if shares[24] > 0.5 { "A" } else { "" });
    }
    Some((text, error))
}

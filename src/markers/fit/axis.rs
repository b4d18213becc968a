//! Where a marker is sampled along one of its axes, and how much of each blurred cell a sample sees.

use std::ops::Range;

use glam::Vec4;

use super::placement::Placement;
use super::table::{MAX_CELLS, RINGS, Table};
use crate::geometry::{BLUR_SUPPORT, BlurredEdge};

/// Samples are handled four at a time. The largest layout has four at each of its grid lines.
pub const MAX_GROUPS: usize = MAX_CELLS - 3;
/// Cells narrower than this get two samples, not four: more would only repeat the same pixels.
const DENSE_CELL_PX: f32 = 3.0;
/// Two samples to a cell are evenly spaced at this distance from the grid lines.
const PAIR_CELLS: f32 = 0.25;
/// The outer samples of a grid line lie this many blur widths from it, where an edge has nearly levelled off.
const EDGE_REACH: f32 = 2.2;
/// But no farther than this, where four samples to a cell are evenly spaced.
const EVEN_SPACING_CELLS: f32 = 0.375;

/// How many samples lie across each grid line of a marker with wide cells.
#[derive(Clone, Copy, PartialEq)]
pub enum Density {
    /// Two, which is enough for the first step from a rough outline.
    Sparse,
    /// Four.
    Full,
}

/// Four neighbouring samples.
#[derive(Clone, Default)]
pub struct Group {
    /// In cells from the first grid line.
    pub at: Vec4,
    /// The cells that these samples see anything of.
    pub cells: Range<usize>,
    /// For each cell: its share in the samples, and the share's first and second derivative by `at`.
    pub shares: [[Vec4; 3]; MAX_CELLS],
}

#[derive(Clone)]
pub struct Axis {
    pub groups: Vec<Group>,
    /// The sum over samples of the product of two cells' shares.
    pub overlaps: Table,
    /// The sum over samples of each cell's share.
    pub totals: [f32; MAX_CELLS],
    /// Whether [`Density::Sparse`] left samples out.
    pub is_sparse: bool,
}

impl Axis {
    /// `blur` is a standard deviation, in cells. Samples come in pairs mirrored about the grid lines,
    /// so an edge is located without bias even where the real blur has another shape than ours.
    pub fn new(placement: &Placement, cell_px: f32, blur: f32, density: Density) -> Self {
        let cells_across = placement.cells_across;
        let outer = (EDGE_REACH * blur).min(EVEN_SPACING_CELLS);
        let is_sparse = density == Density::Sparse && cell_px >= DENSE_CELL_PX;
        let offsets: &[f32] = if is_sparse {
            &[-blur.min(PAIR_CELLS), blur.min(PAIR_CELLS)]
        } else if cell_px < DENSE_CELL_PX {
            &[-PAIR_CELLS, PAIR_CELLS]
        } else {
            &[-outer, -outer / 3.0, outer / 3.0, outer]
        };
        let mut positions = Vec::with_capacity(4 * MAX_GROUPS);
        positions.extend(
            (0..=cells_across).flat_map(|line| offsets.iter().map(move |offset| line as f32 + offset)),
        );
        // Whole groups only: a sample on each side, far out in the quiet zone, fills the last.
        if positions.len() % 4 != 0 {
            positions.insert(0, PAIR_CELLS - 1.0);
            positions.push(cells_across as f32 + 1.0 - PAIR_CELLS);
        }

        let groups: Vec<_> =
            positions.chunks_exact(4).map(|at| Group::new(Vec4::from_slice(at), placement, blur)).collect();

        let (mut overlaps, mut totals) = (Table::default(), [0.0; MAX_CELLS]);
        for group in &groups {
            for cell in group.cells.clone() {
                totals[cell] += group.shares[cell][0].element_sum();
                for other in group.cells.clone() {
                    overlaps[(cell, other)] += group.shares[cell][0].dot(group.shares[other][0]);
                }
            }
        }
        Self { groups, overlaps, totals, is_sparse }
    }

    /// The sum over samples of one cell's share times the derivative of another's, with the first in each row,
    /// or `transposed`.
    pub fn slopes(&self, transposed: bool) -> Table {
        let mut slopes = Table::default();
        for group in &self.groups {
            for cell in group.cells.clone() {
                for other in group.cells.clone() {
                    let entry = if transposed { (cell, other) } else { (other, cell) };
                    slopes[entry] += group.shares[cell][0].dot(group.shares[other][1]);
                }
            }
        }
        slopes
    }

    pub fn sample_count(&self) -> usize {
        4 * self.groups.len()
    }

    /// Every sample, as its group and its lane in that group.
    pub fn samples(&self) -> impl Iterator<Item = (&Group, usize)> {
        self.groups.iter().flat_map(|group| (0..4).map(move |lane| (group, lane)))
    }
}

impl Group {
    fn new(at: Vec4, placement: &Placement, blur: f32) -> Self {
        let reach = BLUR_SUPPORT * blur;
        let (first, last) = (-placement.margin, placement.cells_across as f32 + placement.margin);
        let cell_at = |position: f32| match position {
            _ if position < first => 0,
            _ if position < last => (position + RINGS as f32) as usize,
            _ => placement.cells_across + 2 * RINGS - 1,
        };
        let cells = cell_at(at.x - reach)..cell_at(at.w + reach) + 1;
        // The first and the last cell seen run on without end, so the shares always sum to one.
        let mut shares = [[Vec4::ZERO; 3]; MAX_CELLS];
        let mut past_start = [Vec4::ONE, Vec4::ZERO, Vec4::ZERO];
        for cell in cells.clone() {
            let end = ((cell + 1) as f32 - RINGS as f32).clamp(first, last);
            let past_end = if cell + 1 == cells.end { [Vec4::ZERO; 3] } else { blurred_step(at - end, blur) };
            shares[cell] = std::array::from_fn(|order| past_start[order] - past_end[order]);
            past_start = past_end;
        }
        Self { at, cells, shares }
    }
}

/// A blurred step from 0 to 1, and its first two derivatives, at `distance` past it.
fn blurred_step(distance: Vec4, blur: f32) -> [Vec4; 3] {
    let edge = BlurredEdge::at(distance, blur);
    [0.5 + edge.level(), edge.slope(), edge.curvature()]
}

//! Reads the code's cells from a fit, and weighs one code against another.

use super::table::{Row, Table, add_scaled};
use super::{Fit, entry};
use crate::markers::layout::{Code, Layout, Position};

/// Gauss-Seidel sweeps over the cells each time that they are read.
const SWEEPS: usize = 4;

/// The cells of a code, each somewhere between black and white.
pub struct SoftCode<'a> {
    layout: &'a Layout,
    whiteness: Table,
}

impl SoftCode<'_> {
    /// From 0 for black to 1 for white.
    pub fn at(&self, cell: Position) -> f32 {
        self.whiteness[entry(cell)]
    }

    pub fn rounded(&self) -> Code {
        self.layout.code_from(|cell| self.whiteness[entry(cell)] > 0.5)
    }

    /// The summed difference in whiteness from `code`, in cells.
    pub fn distance(&self, code: Code) -> f32 {
        let difference =
            |&cell: &Position| self.whiteness[entry(cell)] - f32::from(self.layout.is_white(code, cell));
        self.layout.bits().iter().map(|cell| difference(cell).abs()).sum()
    }
}

impl<'a> Fit<'a> {
    /// The cells as they are now taken to be.
    pub fn cells(&self) -> SoftCode<'a> {
        SoftCode { layout: self.layout, whiteness: self.whiteness.clone() }
    }

    /// The cells as the picture alone would have them, whatever code the model was given.
    pub fn cells_unaided(&self) -> SoftCode<'a> {
        SoftCode { layout: self.layout, whiteness: self.read_cells() }
    }

    /// How much worse `rival` explains the picture than the present cells do, in units of the noise's
    /// variance: twice the logarithm of the odds against it.
    pub fn odds_against(&self, rival: Code) -> f32 {
        let (mut excess, mut gain) = (self.excess.clone(), 0.0);
        for &bit in self.layout.bits() {
            let cell = entry(bit);
            let change =
                (f32::from(self.layout.is_white(rival, bit)) - self.whiteness[cell]) * self.swing(cell);
            if change != 0.0 {
                gain += change * (2.0 * excess[cell] - change * self.stiffness(cell));
                let spread = self.patch.x.overlaps.0[cell.0].map(|overlap| -change * overlap);
                excess.add_outer(&self.patch.y.overlaps.0[cell.1], &spread);
            }
        }
        -gain / self.variance.max(1.0) * self.independent_samples() / self.patch.sample_count() as f32
    }

    /// The same for a `rival` that has been fitted by itself.
    pub fn odds_against_fit(&self, rival: &Self) -> f32 {
        self.independent_samples() * (rival.variance.max(1.0) / self.variance.max(1.0)).ln()
    }

    /// Brings [`odds_against`](Self::odds_against) up to date after a step with the cells free.
    pub fn compare_anew(&mut self) {
        self.resample();
        let background = self.background();
        self.compare(&background);
        self.whiteness = self.read_cells();
        self.compare(&background);
    }

    /// Samples closer than a pixel share their noise.
    fn independent_samples(&self) -> f32 {
        let pixels = (self.placement.cell_px() * (self.layout.size() - 1) as f32).element_product();
        pixels.min(self.patch.sample_count() as f32)
    }

    /// The whiteness of the code's cells that explains the picture best: a deconvolution, kept stable by
    /// holding every cell between black and white.
    pub(super) fn read_cells(&self) -> Table {
        let (mut whiteness, mut excess) = (self.whiteness.clone(), self.excess.clone());
        let sweeps = if self.is_resolved() { SWEEPS / 2 } else { SWEEPS };
        let (along_x, along_y) = (&self.patch.x.overlaps.0, &self.patch.y.overlaps.0);
        for bits in (0..sweeps).flat_map(|_| self.layout.bits().chunk_by(|a, b| a.1 == b.1)) {
            let row = entry(bits[0]).1;
            // What this row's changes do to the excess, to be spread over the other rows at its end.
            let mut spread = Row::default();
            for column in bits.iter().map(|&bit| entry(bit).0) {
                let cell = (column, row);
                let left = excess[cell] + spread[column] * along_y[row][row];
                let best = (whiteness[cell] + left * (self.stiffness(cell) * self.swing(cell)).recip())
                    .clamp(0.0, 1.0);
                add_scaled(&mut spread, (whiteness[cell] - best) * self.swing(cell), &along_x[column]);
                whiteness[cell] = best;
            }
            excess.add_outer(&along_y[row], &spread);
        }
        whiteness
    }

    /// How fast a cell's excess falls as its level rises.
    fn stiffness(&self, (column, row): (usize, usize)) -> f32 {
        self.patch.x.overlaps[(column, column)] * self.patch.y.overlaps[(row, row)]
    }
}

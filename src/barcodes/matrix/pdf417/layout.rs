//! What a symbol of known size has where: its fixed modules, and its codewords.

use super::patterns::{self, CODEWORD_MODULES};
use crate::barcodes::matrix::correction::{Word, data_words};
use crate::barcodes::matrix::grid::Grid;
use crate::barcodes::matrix::reed_solomon::PDF417;
use crate::barcodes::payload::Payload;

pub struct Layout {
    /// One row of modules for each of the symbol's: 1 for ink, -1 for paper and 0 in the data columns.
    pub modules: Grid,
    /// The module at which each data column starts.
    pub columns: Vec<usize>,
    /// The cluster of the top row.
    pub first_cluster: usize,
    pub checks: usize,
    /// What the corrected data codewords mean.
    pub parse: fn(&[u16]) -> Option<Payload>,
}

impl Layout {
    pub fn rows(&self) -> usize {
        self.modules.size.y as usize
    }

    /// Takes the codeword at `index`, counted row by row, for known to be `value`.
    pub fn draw_codeword(&mut self, index: usize, value: usize) {
        let (row, column) = (index / self.columns.len(), index % self.columns.len());
        let modules = &mut self.modules.row_mut(row)[self.columns[column]..][..CODEWORD_MODULES];
        patterns::draw(patterns::cluster(self.first_cluster + row)[value], modules);
    }

    /// The payload of the data columns' codewords, row by row.
    pub fn decode(&self, codewords: &[Word]) -> Option<Payload> {
        // Codewords that were not seen count as zeros, and a block of zeros is a valid one.
        let data =
            data_words(&PDF417, codewords, self.checks).filter(|data| data.iter().any(|&word| word != 0))?;
        (self.parse)(&data)
    }
}

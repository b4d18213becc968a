//! One number for each cell of a marker and of the two rings around it.

use std::ops::{Index, IndexMut};

use glam::Vec4;

use crate::markers::layout::MAX_SIZE;

/// A table has this many rings outside the outermost grid lines: the layout's outer ring, and the background.
pub const RINGS: usize = 2;
/// The cells across the largest layout and the background around it.
pub const MAX_CELLS: usize = MAX_SIZE + 2;
/// Rows are padded to a whole number of SIMD vectors.
pub type Row = [f32; MAX_CELLS.next_multiple_of(4)];

/// Indexed by `(column, row)`. Entries outside the marker's size are zero.
#[derive(Clone, Default)]
pub struct Table(pub [Row; MAX_CELLS]);

impl Table {
    pub fn from_fn(size: usize, value: impl Fn((usize, usize)) -> f32) -> Self {
        let mut table = Self::default();
        for (row, values) in table.0[..size].iter_mut().enumerate() {
            for (column, entry) in values[..size].iter_mut().enumerate() {
                *entry = value((column, row));
            }
        }
        table
    }

    /// Mixes the entries by one symmetric matrix along x and another along y.
    pub fn mixed(&self, size: usize, along_x: &Self, along_y: &Self) -> Self {
        along_y.times(size, &self.times(size, along_x))
    }

    /// Adds `values` to each row, times that row's weight.
    pub fn add_outer(&mut self, weights: &Row, values: &Row) {
        for (sums, &weight) in self.0.iter_mut().zip(weights) {
            add_scaled(sums, weight, values);
        }
    }

    fn times(&self, size: usize, right: &Self) -> Self {
        let mut product = Self::default();
        for (sums, factors) in product.0[..size].iter_mut().zip(&self.0) {
            let mut row = Row::default();
            for (&factor, values) in factors.iter().zip(&right.0[..size]) {
                add_scaled(&mut row, factor, values);
            }
            *sums = row;
        }
        product
    }
}

/// Adds `factor` times `values` to `sums`.
#[inline(always)]
pub fn add_scaled(sums: &mut Row, factor: f32, values: &Row) {
    for (sums, &values) in sums.as_chunks_mut().0.iter_mut().zip(values.as_chunks().0) {
        *sums = (Vec4::from_array(*sums) + factor * Vec4::from_array(values)).to_array();
    }
}

impl Index<(usize, usize)> for Table {
    type Output = f32;

    fn index(&self, (column, row): (usize, usize)) -> &f32 {
        &self.0[row][column]
    }
}

impl IndexMut<(usize, usize)> for Table {
    fn index_mut(&mut self, (column, row): (usize, usize)) -> &mut f32 {
        &mut self.0[row][column]
    }
}

//! A crop's grey levels on the marker's own grid of samples.

use glam::{Vec2, Vec4};

use super::axis::{Axis, Density, MAX_GROUPS};
use super::placement::Placement;
use super::table::{MAX_CELLS, Table};
use crate::frame::Plane;

#[derive(Clone)]
pub struct Patch {
    pub x: Axis,
    pub y: Axis,
    /// One row of samples for each sample of the y axis.
    pub rows: Vec<[Vec4; MAX_GROUPS]>,
    /// For each cell, the sum of the samples weighted by its share in them.
    pub cell_sums: Table,
}

impl Patch {
    /// `blur` is in cells.
    pub fn new(crop: &Plane, placement: &Placement, blur: Vec2, density: Density) -> Self {
        let cell_px = placement.cell_px();
        let (x, y) = (
            Axis::new(placement, cell_px.x, blur.x, density),
            Axis::new(placement, cell_px.y, blur.y, density),
        );
        let mut rows = vec![[Vec4::ZERO; MAX_GROUPS]; y.sample_count()];
        for (row, (down, lane)) in rows.iter_mut().zip(y.samples()) {
            for (levels, across) in row.iter_mut().zip(&x.groups) {
                *levels = placement.sample(crop, across.at, Vec4::splat(down.at[lane]));
            }
        }
        Self { cell_sums: cell_sums(&x, &y, &rows), x, y, rows }
    }

    pub fn sample_count(&self) -> usize {
        self.x.sample_count() * self.y.sample_count()
    }

    /// The sum of a cell's share over all samples.
    pub fn cell_weight(&self, (column, row): (usize, usize)) -> f32 {
        self.x.totals[column] * self.y.totals[row]
    }
}

fn cell_sums(x: &Axis, y: &Axis, rows: &[[Vec4; MAX_GROUPS]]) -> Table {
    let mut by_row = [[Vec4::ZERO; MAX_GROUPS]; MAX_CELLS];
    for (levels, (down, lane)) in rows.iter().zip(y.samples()) {
        for row in down.cells.clone() {
            let share = down.shares[row][0][lane];
            for (sum, &level) in by_row[row].iter_mut().zip(&levels[..x.groups.len()]) {
                *sum += share * level;
            }
        }
    }
    let mut sums = Table::default();
    for (row, levels) in by_row.iter().enumerate() {
        for (across, level) in x.groups.iter().zip(levels) {
            for column in across.cells.clone() {
                sums[(column, row)] += level.dot(across.shares[column][0]);
            }
        }
    }
    sums
}

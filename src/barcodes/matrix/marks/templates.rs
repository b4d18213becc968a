//! A mark's template for matched filtering: weights for the samples of a cell, learnt from the cells themselves.

use glam::{IVec2, Vec4};

use crate::barcodes::matrix::grid::Grid;
use crate::geometry::NormalEquations;

/// Samples along a cell's side.
pub const SAMPLES: i32 = 4;
/// Holds a template's weights near zero as firmly as this many cells would.
const RIDGE: f32 = 15.0;

/// The samples of one cell, or weights for them, row by row.
pub type Patch = [Vec4; 4];

/// The mean of a cell's samples.
pub const EVEN: Patch = [Vec4::splat(1.0 / 16.0); 4];

/// The samples of a rectangle of cells.
#[derive(Clone)]
pub struct Patches {
    pub size: IVec2,
    pub cells: Vec<Patch>,
}

impl Patches {
    /// `size` cells from the sample `first`. Those that would overhang `samples` are moved inside.
    pub fn of(samples: &Grid, first: IVec2, size: IVec2) -> Self {
        let (width, mut cells) =
            (samples.size.x as usize, Vec::with_capacity(size.element_product() as usize));
        for y in 0..size.y {
            for x in 0..size.x {
                let corner =
                    (first + SAMPLES * IVec2::new(x, y)).min(samples.size - SAMPLES).max(IVec2::ZERO);
                let from = &samples.values[corner.y as usize * width + corner.x as usize..];
                let row = |y: usize| Vec4::from_slice(&from[y * width..]);
                cells.push([row(0), row(1), row(2), row(3)]);
            }
        }
        Self { size, cells }
    }

    /// The cells side by side again.
    pub fn samples(&self) -> Grid {
        let mut values = Vec::with_capacity(16 * self.cells.len());
        for cells in self.cells.chunks_exact(self.size.x as usize) {
            for y in 0..4 {
                cells.iter().for_each(|cell| values.extend_from_slice(&cell[y].to_array()));
            }
        }
        Grid { size: self.size * SAMPLES, values }
    }

    /// Each cell's samples, weighted by `template` and summed.
    pub fn matched(&self, template: &Patch) -> Grid {
        Grid { size: self.size, values: self.cells.iter().map(|cell| dot(cell, template)).collect() }
    }

    /// The pattern of light and shade that the mean cell has, whitened by how the cells vary. That is the
    /// least-squares answer to making every cell one.
    pub fn common_template(&self) -> Option<Patch> {
        // The sums of the normal equations are taken four at a time.
        let (mut matrix, mut vector) = ([[Vec4::ZERO; 4]; 16], [Vec4::ZERO; 4]);
        for cell in &self.cells {
            let mean = dot(cell, &EVEN);
            let cell = [cell[0] - mean, cell[1] - mean, cell[2] - mean, cell[3] - mean];
            for y in 0..4 {
                vector[y] += cell[y];
                for (sums, sample) in matrix[4 * y..].iter_mut().zip(cell[y].to_array()) {
                    (0..y + 1).for_each(|other| sums[other] += cell[other] * sample);
                }
            }
        }
        let mut equations = NormalEquations::with_priors([RIDGE; 16]);
        for i in 0..16 {
            equations.vector[i] = vector[i / 4][i % 4].into();
            (0..=i).for_each(|j| equations.matrix[i][j] += f64::from(matrix[i][j / 4][j % 4]));
        }
        equations.solution().map(bytemuck::cast)
    }
}

pub fn dot(a: &Patch, b: &Patch) -> f32 {
    (a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]).element_sum()
}

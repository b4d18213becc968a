//! What the network says of each cell of one scale.

use glam::{USizeVec2, Vec2};

use super::structure::CELL_PX;
use crate::barcodes::results::RegionKind;
use crate::geometry::Quad;

/// The fractional bits of a cell's outputs, and of its direction.
pub const LOGIT_BITS: i32 = 4;
pub const DIRECTION_BITS: i32 = 7;
/// Log odds of 1, which is a probability of 73%.
pub const ONE: i8 = 1 << LOGIT_BITS;

/// First the log odds that the cell lies in bars, in a grid, and well inside either, and its contrast. Then the
/// second and fourth harmonics of the gradients' direction.
pub type Cell = [[i8; 4]; 2];
pub const BARS: usize = 0;
pub const GRID: usize = 1;
pub const CORE: usize = 2;
pub const CONTRAST: usize = 3;

pub fn channel_of(kind: RegionKind) -> usize {
    if kind == RegionKind::Linear { BARS } else { GRID }
}

/// The log odds of the likelier kind of code, in fixed point.
pub fn code_logit([outputs, _]: &Cell) -> i8 {
    outputs[BARS].max(outputs[GRID])
}

const EMPTY: Cell = [[i8::MIN; 4], [0; 4]];

/// The cells inside a border of empty ones, so that each has eight neighbours.
pub struct Map {
    /// How often the picture was halved.
    pub scale: u32,
    pub stride: usize,
    pub cells: Vec<Cell>,
    /// For each cell, the last flood fill that reached it; fills are numbered from 1.
    pub labels: Vec<u32>,
    pub last_label: u32,
}

impl Map {
    /// From `rows` of `width` cells.
    pub fn new(scale: u32, rows: impl ExactSizeIterator<Item = impl AsRef<[Cell]>>, width: usize) -> Self {
        let stride = width + 2;
        let mut cells = vec![EMPTY; stride * (rows.len() + 2)];
        for (padded, row) in cells.chunks_mut(stride).skip(1).zip(rows) {
            padded[1..=width].copy_from_slice(row.as_ref());
        }
        Self { scale, stride, labels: vec![0; cells.len()], last_label: 0, cells }
    }

    /// The side of a cell in the picture's pixels.
    pub fn cell_px(&self) -> f32 {
        (CELL_PX << self.scale) as f32
    }

    /// The centre of a cell, in cells from the picture's corner.
    pub fn centre(&self, index: usize) -> Vec2 {
        Vec2::new((index % self.stride) as f32, (index / self.stride) as f32) - 0.5
    }

    /// Whether a cell's centre lies in `quad`, which is in the picture's pixels.
    pub fn is_in(&self, index: usize, quad: &Quad) -> bool {
        quad.contains(self.centre(index) * self.cell_px())
    }

    /// The indices of the cells that the bounds of `quad` touch, or of all.
    pub fn under(&self, quad: Option<&Quad>) -> impl Iterator<Item = usize> + use<> {
        let (min, max) = quad.map_or((Vec2::ZERO, Vec2::MAX), Quad::bounds);
        let (stride, inner) = (self.stride, USizeVec2::new(self.stride, self.cells.len() / self.stride) - 2);
        let [from, to] =
            [min / self.cell_px(), max / self.cell_px() + 1.0].map(|at| at.as_usizevec2().min(inner) + 1);
        (from.y..to.y).flat_map(move |y| y * stride + from.x..y * stride + to.x)
    }

    /// The highest log odds of either kind of code, in the cells' fixed point.
    pub fn best_logit(&self) -> i8 {
        self.cells.iter().map(code_logit).fold(i8::MIN, i8::max)
    }

    /// The log odds of the likelier kind of code at a point of the picture.
    pub fn logit_at(&self, point: Vec2) -> f32 {
        let cell = self.under(Some(&Quad([point; 4]))).next().map_or(EMPTY, |index| self.cells[index]);
        f32::from(code_logit(&cell)) / f32::from(ONE)
    }

    /// Empties the cells whose centres lie in `quad`.
    pub fn erase(&mut self, quad: &Quad) {
        for index in self.under(Some(quad)) {
            if self.is_in(index, quad) {
                self.cells[index] = EMPTY;
            }
        }
    }
}

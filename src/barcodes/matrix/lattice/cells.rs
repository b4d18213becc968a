//! The small squares of modules by which a lattice grows.

use glam::{IVec2, Vec2};

use crate::barcodes::matrix::grid::is_within;

/// A cell's side: about eight edges each way, and too small to bend.
pub const CELL_MODULES: i32 = 4;

/// Divides a symbol into cells. The last ones overlap those before, so that none hangs over its edge.
#[derive(Clone, Copy)]
pub struct Cells {
    pub modules: IVec2,
}

impl Cells {
    pub fn count(self) -> IVec2 {
        (self.modules + CELL_MODULES - 1) / CELL_MODULES
    }

    pub fn index(self, cell: IVec2) -> Option<usize> {
        let count = self.count();
        is_within(cell, count).then(|| (cell.y * count.x + cell.x) as usize)
    }

    pub fn corner(self, cell: IVec2) -> IVec2 {
        (cell * CELL_MODULES).min(self.modules - CELL_MODULES)
    }

    pub fn centre(self, cell: IVec2) -> Vec2 {
        self.corner(cell).as_vec2() + CELL_MODULES as f32 / 2.0
    }
}

//! The grey level that a fit gives each cell: ink or paper, the light on it, and the background.

use glam::{Vec2, Vec4};

use super::light::Whites;
use super::patch::Patch;
use super::table::{RINGS, Table, add_scaled};
use super::{Fit, entries_of};
use crate::markers::layout::Cell;

/// The deepest shade, as a share of the light on the rest of the marker.
const MIN_LIGHT: f32 = 0.05;
/// Where the background is sampled, in cells beyond the quiet zone.
const BACKGROUND_CELLS: f32 = 0.75;
/// Where outliers are ignored, a cell is covered if it is off by this share of the contrast.
const OUTLIER_CELL_CONTRAST: f32 = 0.15;

impl Fit<'_> {
    /// Black and white from the mean levels of the border and the quiet zone, which blur draws together.
    pub(super) fn guess_levels(&mut self) {
        let (sums, size) = (&self.patch.cell_sums, self.size());
        let blurred = self.whiteness.mixed(size, &self.patch.x.overlaps, &self.patch.y.overlaps);
        let mean = |table: &Table, colour: Cell| {
            let total = entries_of(self.layout, colour)
                .fold(Vec2::ZERO, |total, cell| total + Vec2::new(table[cell], self.patch.cell_weight(cell)));
            total.x / total.y
        };
        let contrast = (mean(sums, Cell::White) - mean(sums, Cell::Black))
            / (mean(&blurred, Cell::White) - mean(&blurred, Cell::Black));
        self.black = mean(sums, Cell::Black) - contrast * mean(&blurred, Cell::Black);
        self.white = self.black + contrast;
    }

    /// The grey levels beyond the quiet zone and of the free cells, which blur carries into the marker.
    pub(super) fn background(&self) -> Table {
        let (mut levels, last) = (Table::default(), self.size() - 1);
        let outside = self.placement.margin + BACKGROUND_CELLS;
        let position = |cell: usize| match cell {
            0 => -outside,
            _ if cell == last => self.placement.cells_across as f32 + outside,
            _ => cell as f32 + 0.5 - RINGS as f32,
        };
        for along in 0..last {
            let cells = [(along, 0), (last, along), (last - along, last), (0, last - along)];
            let (u, v) = (cells.map(|cell| position(cell.0)), cells.map(|cell| position(cell.1)));
            let seen = self.placement.sample(self.crop, Vec4::from(u), Vec4::from(v));
            for (cell, level) in cells.into_iter().zip(seen.to_array()) {
                levels[cell] = level;
            }
        }
        for cell in entries_of(self.layout, Cell::Free) {
            levels[cell] = self
                .placement
                .sample(self.crop, Vec4::splat(position(cell.0)), Vec4::splat(position(cell.1)))
                .x;
        }
        levels
    }

    /// The model's grey level for each cell, before blur.
    pub(super) fn levels(&self, background: &Table) -> Table {
        let mut levels = background.clone();
        for row in 1..self.size() - 1 {
            for cell in (1..self.size() - 1).map(|column| (column, row)) {
                if self.layout.cell((cell.0 - 1, row - 1)) != Cell::Free {
                    levels[cell] = self.level(cell);
                }
            }
        }
        levels
    }

    /// Sets each cell's excess of picture over model.
    pub(super) fn compare(&mut self, background: &Table) {
        let (levels, size, Patch { x, y, cell_sums, .. }) =
            (self.levels(background), self.size(), &self.patch);
        let mut model = levels.mixed(size, &x.overlaps, &y.overlaps);
        if !self.is_resolved() && self.blur_shear != 0.0 {
            let sheared = levels.mixed(size, &x.slopes(true), &y.slopes(false));
            model.0.iter_mut().zip(&sheared.0).for_each(|(row, more)| add_scaled(row, self.blur_shear, more));
        }
        self.excess = Table::from_fn(size, |cell| cell_sums[cell] - model[cell]);
    }

    /// Spreads the light seen on the cells known to be white over the whole marker.
    pub(super) fn relight(&mut self) {
        let size = self.size();
        // Under blur, a grey cell may be a black one that is not yet sharpened, rather than a shaded white.
        let is_white = |whiteness: f32| whiteness == 1.0 || (self.is_resolved() && whiteness > 0.5);
        let weights = Table::from_fn(size, |cell| {
            let weight = self.patch.cell_weight(cell);
            let is_covered = self.ignores_outliers
                && self.steps > 1
                && self.excess[cell].abs() > OUTLIER_CELL_CONTRAST * self.contrast() * weight;
            if is_white(self.whiteness[cell]) && !is_covered { weight } else { 0.0 }
        });
        let sums = Table::from_fn(size, |cell| {
            if weights[cell] > 0.0 { self.level(cell) * weights[cell] + self.excess[cell] } else { 0.0 }
        });
        let white = Whites { size, weights, sums }.levels(
            self.to_frame.0.transform_vector2(self.placement.cell_px()),
            self.is_resolved() && !self.ignores_outliers,
        );
        // The levels go with the mean light, or the contrast could grow as the light fades and hide any misfit.
        let total: Vec2 = entries_of(self.layout, Cell::White).map(|cell| Vec2::new(white[cell], 1.0)).sum();
        let gain = (total.x / total.y / self.white).max(MIN_LIGHT);
        (self.black, self.white) = (gain * self.black, gain * self.white);
        self.light = Table::from_fn(size, |cell| (white[cell] / self.white).max(MIN_LIGHT));
    }

    fn level(&self, cell: (usize, usize)) -> f32 {
        self.light[cell] * (self.black + self.contrast() * self.whiteness[cell])
    }

    /// The grey levels between a cell's black and its white.
    pub(super) fn swing(&self, cell: (usize, usize)) -> f32 {
        self.light[cell] * self.contrast()
    }
}

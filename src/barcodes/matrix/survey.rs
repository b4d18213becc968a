//! Maps a patch of modules without knowing its format or its extent.

use glam::{Affine2, IVec2, Vec2};

use super::grid::Grid;
use super::lattice::{Anchor, CELL_MODULES, Growth, Lattice, Shape};
use super::raster::Raster;
use super::symbol::Proposal;
use crate::geometry::Quad;

/// The largest symbol, seen from one of its corners.
const LONGEST_REACH_MODULES: f32 = 180.0;
/// Modules kept around the cells that agreed, for cells that were skipped, borders and quiet zones.
const FRINGE_MODULES: i32 = 8;
/// Two cells each way: less than this is a coincidence.
const SMALLEST_SPAN_MODULES: i32 = 2 * CELL_MODULES;

/// The modules of a lattice, as far as its edges go.
pub struct Survey {
    pub lattice: Lattice,
    from: IVec2,
    /// Darkness, scaled so that the typical contrast is 1.
    pub modules: Grid,
    /// That contrast in grey levels.
    pub contrast: f32,
}

impl Survey {
    /// Grows a lattice from `seed`, a map from modules to pixels with its origin on a grid crossing.
    pub fn from_seed(picture: &Raster, seed: Affine2, shape: Shape) -> Option<Self> {
        /// Leaves room for perspective to shrink the modules.
        const SPARE: f32 = 1.2;
        let to_modules = seed.inverse();
        let (min, max) =
            Quad::rectangle(Vec2::ZERO, picture.size()).map(|at| to_modules.transform_point2(at)).bounds();
        // Whole cells and a half, so that the seed is at the centre of one.
        let reach = |modules: Vec2| {
            let modules = (modules * SPARE).min(Vec2::splat(LONGEST_REACH_MODULES)).max(Vec2::ZERO);
            (modules.as_ivec2() / CELL_MODULES + 1) * CELL_MODULES + CELL_MODULES / 2
        };
        let (before, after) = (reach(-min), reach(max));
        let anchor = Anchor { module: before.as_vec2(), local: seed };
        let lattice = Lattice::grow(picture, before + after, &[anchor], shape, Growth::Locked)?;
        let [from, to] = lattice.locked_span;
        if (to - from).min_element() < SMALLEST_SPAN_MODULES {
            return None;
        }

        let (from, size) = (from - FRINGE_MODULES, to - from + 2 * FRINGE_MODULES);
        let mut modules = lattice.darkness(picture, from, size, false);
        let central = IVec2::splat(SMALLEST_SPAN_MODULES);
        let sample = modules.part((size - central) / 2, IVec2::AXES, central);
        let contrast = (2.0 * sample.deviations().mean()).max(1.0);
        modules.values.iter_mut().for_each(|value| *value /= contrast);
        Some(Self { lattice, from, modules, contrast })
    }

    /// The map to pixels from around the centre of one of `modules`.
    pub fn around(&self, module: IVec2) -> Affine2 {
        self.lattice.around((self.from + module).as_vec2() + 0.5)
    }

    /// The modules of the cells that agreed.
    pub fn locked_modules(&self) -> Grid {
        self.modules.part(IVec2::splat(FRINGE_MODULES), IVec2::AXES, self.modules.size - 2 * FRINGE_MODULES)
    }

    pub fn module_px(&self) -> f32 {
        self.modules_px().min_element()
    }

    /// The part whose edges agreed, drawn out along each axis on which the picture may have cut it off.
    /// Bars may be a piece of a PDF417, and are drawn out to hold one.
    pub fn proposal(&self, picture: &Raster, is_barred: bool) -> Proposal {
        /// With a crop's margins, the widest PDF417.
        const BARRED_REACH_MODULES: f32 = 230.0;
        const CUT_GROWTH: f32 = 2.0;
        let [from, to] = self.lattice.locked_span.map(|corner| corner.as_vec2());
        let (local, mut reach) = (self.middle(), (to - from) / 2.0);
        for axis in 0..2 {
            let beyond = Vec2::AXES[axis] * (reach[axis] + 1.0);
            if ![beyond, -beyond].into_iter().all(|at| picture.contains(local.transform_point2(at))) {
                let is_across_bars = is_barred && axis == self.modules_px().min_position();
                reach[axis] =
                    (CUT_GROWTH * reach[axis]).max(if is_across_bars { BARRED_REACH_MODULES } else { 0.0 });
            }
        }
        let corners = Quad::rectangle(-reach, reach).map(|corner| local.transform_point2(corner));
        Proposal { corners, module_px: self.module_px() }
    }

    fn middle(&self) -> Affine2 {
        self.around(self.modules.size / 2)
    }

    fn modules_px(&self) -> Vec2 {
        let axes = self.middle().matrix2;
        Vec2::new(axes.x_axis.length(), axes.y_axis.length())
    }
}

//! Maps a patch of modules without knowing its format or its extent.

use glam::{Affine2, IVec2, Vec2};

use super::grid::Grid;
use super::lattice::{Lattice, Shape, ties_around};
use super::picture::Picture;
use super::symbol::Lead;
use crate::geometry::Quad;

/// The largest symbol, seen from one of its corners.
const LONGEST_REACH_MODULES: f32 = 180.0;
/// Modules kept around the cells that agreed, for borders and quiet zones.
const FRINGE_MODULES: i32 = 5;
/// Two cells each way: less than this is a coincidence.
const SMALLEST_SPAN_MODULES: i32 = 8;

/// The modules of a lattice, as far as its edges go.
pub struct Survey {
    lattice: Lattice,
    from: IVec2,
    /// Darkness, scaled so that the typical contrast is 1.
    pub modules: Grid,
}

impl Survey {
    /// Grows a lattice from `seed`, a map from modules to pixels with its origin on a grid crossing.
    pub fn from_seed(picture: &Picture, seed: Affine2) -> Option<Self> {
        /// Leaves room for perspective to shrink the modules.
        const SPARE: f32 = 1.15;
        let to_modules = seed.inverse();
        let (min, max) =
            Quad::rectangle(Vec2::ZERO, picture.size()).map(|at| to_modules.transform_point2(at)).bounds();
        // Whole cells of four modules, so that the seed is at the centre of one.
        let reach = |modules: Vec2| {
            (modules * SPARE).min(Vec2::splat(LONGEST_REACH_MODULES)).max(Vec2::ZERO).as_ivec2() / 4 * 4 + 6
        };
        let (before, after) = (reach(-min), reach(max));
        let anchors = ties_around(before.as_vec2(), seed);
        let lattice = Lattice::grow(picture, before + after, &anchors, Shape::Unbounded)?;
        let [from, to] = lattice.locked_span;
        if (to - from).min_element() < SMALLEST_SPAN_MODULES {
            return None;
        }

        let mut modules =
            lattice.darkness(picture, from - FRINGE_MODULES, to - from + 2 * FRINGE_MODULES, false);
        let sample =
            modules.part(before - from + FRINGE_MODULES - 4, [IVec2::X, IVec2::Y], IVec2::splat(8)).values;
        let mean = sample.iter().sum::<f32>() / sample.len() as f32;
        let contrast =
            2.0 * sample.iter().map(|value| (value - mean).abs()).sum::<f32>() / sample.len() as f32;
        modules.values.iter_mut().for_each(|value| *value /= contrast.max(1.0));
        Some(Self { lattice, from: from - FRINGE_MODULES, modules })
    }

    /// The centre of one of `modules`.
    pub fn pixel(&self, module: IVec2) -> Vec2 {
        self.lattice.pixel((self.from + module).as_vec2() + 0.5)
    }

    /// The part whose edges agreed.
    pub fn lead(&self) -> Lead {
        let [from, to] = self.lattice.locked_span.map(|corner| corner.as_vec2());
        let corners = Quad::rectangle(from, to).map(|corner| self.lattice.pixel(corner));
        Lead { corners, module_px: (corners.size() / (to - from)).min_element() }
    }
}

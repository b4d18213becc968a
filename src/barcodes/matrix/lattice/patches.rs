//! A curved or creased symbol, as one affine patch per cell that joins up with its neighbours.

use glam::{Affine2, IVec2, Mat2, Vec2, ivec2};

use super::cells::{CELL_MODULES, Cells};
use super::crossings::Crossings;
use crate::geometry::NormalEquations;

/// The weight of a patch that was only predicted. One with the usual edges has about 1.
const GUESSED: f32 = 0.02;
const AROUND: [IVec2; 8] = [
    ivec2(-1, -1),
    ivec2(0, -1),
    ivec2(1, -1),
    ivec2(-1, 0),
    ivec2(1, 0),
    ivec2(-1, 1),
    ivec2(0, 1),
    ivec2(1, 1),
];

/// Each cell's map from the symbol's modules to pixels, and the trust in it: zero until it is reached.
pub struct AffinePatches {
    cells: Cells,
    patches: Vec<(Affine2, f32)>,
}

impl AffinePatches {
    pub fn new(cells: Cells) -> Self {
        Self { cells, patches: vec![(Affine2::ZERO, 0.0); cells.count().element_product() as usize] }
    }

    /// `local` maps modules around `centre` to pixels.
    pub fn set(&mut self, cell: IVec2, centre: Vec2, local: Affine2, weight: f32) {
        if let Some(index) = self.cells.index(cell) {
            self.patches[index] = (local * Affine2::from_translation(-centre), weight + GUESSED);
        }
    }

    /// The map around a cell's centre that the patches at and beside it suggest.
    pub fn predict(&self, cell: IVec2) -> Affine2 {
        /// A patch's error grows with the square of the distance.
        const SHARES: [f32; 3] = [50.0, 1.0, 0.25];
        let near = AROUND.into_iter().chain([IVec2::ZERO]);
        let blend = self.blend(near.map(|step| (cell + step, SHARES[step.length_squared() as usize])));
        blend.unwrap_or(Affine2::ZERO) * Affine2::from_translation(self.cells.centre(cell))
    }

    /// Moves and skews `local` onto the cell's edges, while it stays joined to the patches beside it.
    pub fn corrected(
        &self,
        cell: IVec2,
        local: Affine2,
        crossings: &[Crossings; 2],
        weights: Vec2,
    ) -> Affine2 {
        /// Against edges of weight 1, which are good to a twentieth of a module: a patch's slopes may
        /// differ from its neighbours' by a tenth, and its side from theirs by a fifth of a module.
        const PRIORS: [f32; 3] = [0.02, 0.3, 0.3];
        const JOIN: f32 = 0.08;
        /// An edge this far from its line has half its weight.
        const STRAY_MODULES: f32 = 0.25;
        let (centre, to_modules) = (self.cells.centre(cell), local.inverse());
        let [u, v] = [0, 1].map(|axis| {
            let (mut fit, crossings) = (NormalEquations::with_priors(PRIORS), &crossings[axis]);
            let offset = crossings.offset();
            for &(at, energy) in &crossings.edges {
                let stray = (at[axis] - offset + CELL_MODULES as f32 + 0.5).fract() - 0.5;
                let weight =
                    weights[axis] * energy / crossings.energy / (1.0 + (stray / STRAY_MODULES).powi(2));
                fit.add_weighted([1.0, at.x, at.y], offset + stray, weight);
            }
            for step in AROUND {
                if let Some((patch, weight @ GUESSED..)) = self.get(cell + step) {
                    let join = (self.cells.centre(cell + step) - centre) / 2.0;
                    let gap = to_modules.transform_point2(patch.transform_point2(centre + join)) - join;
                    fit.add_weighted([1.0, join.x, join.y], gap[axis], JOIN * weight);
                }
            }
            fit.solution().unwrap_or_default()
        });
        local * Affine2::from_cols_array(&[1.0 + u[1], v[1], u[2], 1.0 + v[2], u[0], v[0]])
    }

    /// Blends the four patches around a point. Beyond the last patches, they are extended.
    pub fn pixel(&self, module: Vec2) -> Vec2 {
        let at = (module / CELL_MODULES as f32 - 0.5).min((self.cells.count() - 1).as_vec2()).max(Vec2::ZERO);
        let (cell, share) = (at.as_ivec2(), at - at.as_ivec2().as_vec2());
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .into_iter()
            .map(|step| (cell + step, (1.0 - (share - step.as_vec2()).abs()).element_product() + GUESSED));
        self.blend(corners).unwrap_or_else(|| self.predict_from_afar(cell)).transform_point2(module)
    }

    fn predict_from_afar(&self, cell: IVec2) -> Affine2 {
        self.blend((-2..=3).flat_map(|y| (-2..=3).map(move |x| (cell + ivec2(x, y), 1.0))))
            .unwrap_or(Affine2::ZERO)
    }

    fn get(&self, cell: IVec2) -> Option<(Affine2, f32)> {
        self.cells.index(cell).map(|index| self.patches[index])
    }

    fn blend(&self, shares: impl IntoIterator<Item = (IVec2, f32)>) -> Option<Affine2> {
        let (mut matrix, mut translation, mut total) = (Mat2::ZERO, Vec2::ZERO, 0.0);
        for (cell, share) in shares {
            if let Some((patch, weight)) = self.get(cell) {
                matrix += patch.matrix2 * (share * weight);
                translation += patch.translation * (share * weight);
                total += share * weight;
            }
        }
        (total > 0.0).then(|| Affine2::from_mat2_translation(matrix / total, translation / total))
    }
}

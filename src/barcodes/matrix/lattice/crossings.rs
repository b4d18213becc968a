//! Measures how far the edges in one cell of modules lie from its predicted grid lines.

use glam::{Affine2, Vec2};

use super::cells::CELL_MODULES;
use crate::barcodes::matrix::edges::{FAINTEST_STEP, Phasors, for_each_edge, turns};
use crate::barcodes::matrix::raster::Raster;

const SAMPLES_PER_MODULE: usize = 3;
/// Half a module past the cell's outermost grid lines, and the samples that an edge needs around it.
const HALF_SAMPLES: usize = (CELL_MODULES as usize + 1) * SAMPLES_PER_MODULE / 2 + 2;
/// Where the lines run, in modules from the cell's centre: along the middle of each row.
const EVERY_ROW: [f32; 4] = [-1.5, 1.5, -0.5, 0.5];
/// The edges in a cell of random modules, which together have weight 1.
const USUAL_EDGES: f32 = 8.0;

/// The edges met along one axis of a cell, each weighted by its energy: its squared step.
#[derive(Default)]
pub struct Crossings {
    /// Each edge's place in modules from the cell's centre, and its energy.
    pub edges: Vec<(Vec2, f32)>,
    pub energy: f32,
    /// Its angle is how far the edges lie past the predicted lines.
    pub phasor: Vec2,
    /// Over all cells so far: its angle is how far light-to-dark edges come early, and the others late.
    spread: Vec2,
}

impl Crossings {
    /// `local` maps modules around the cell's centre to pixels. A sparse measure skips every second row.
    pub fn measure(&mut self, picture: &Raster, local: Affine2, axis: usize, is_sparse: bool) {
        let (along, across) = (Vec2::AXES[axis] / SAMPLES_PER_MODULE as f32, Vec2::AXES[1 - axis]);
        let (phasors, mut profile) = (Phasors::table(), [0.0; 2 * HALF_SAMPLES + 2]);
        self.edges.clear();
        let spread = self.ink_spread_modules();
        (self.energy, self.phasor) = (0.0, Vec2::ZERO);
        for aside in &EVERY_ROW[..if is_sparse { 2 } else { 4 }] {
            let from = across * aside - along * (HALF_SAMPLES as f32 + 0.5);
            picture.sample_line(local.transform_point2(from), local.matrix2 * along, &mut profile);
            for_each_edge(&profile, FAINTEST_STEP, |edge| {
                let (seen, energy, sign) =
                    (from + along * edge.at, edge.step * edge.step, 1.0_f32.copysign(edge.step));
                self.spread += phasors.at(sign * seen[axis] + CELL_MODULES as f32) * energy;
                let at = seen - Vec2::AXES[axis] * (sign * spread);
                self.edges.push((at, energy));
                self.energy += energy;
                self.phasor += phasors.at(at[axis] + CELL_MODULES as f32) * energy;
            });
        }
    }

    /// How far ink has spread past each grid line. At a quarter of a module, edges would otherwise cancel.
    fn ink_spread_modules(&self) -> f32 {
        /// Beyond this, a grid that is half a module off would fit as well.
        const MOST: f32 = 0.3;
        turns(self.spread).clamp(-MOST, MOST)
    }

    /// In modules, within a half.
    pub fn offset(&self) -> f32 {
        turns(self.phasor)
    }

    pub fn centroid(&self) -> Vec2 {
        self.edges.iter().map(|&(at, energy)| at * energy).sum::<Vec2>() / self.energy.max(f32::EPSILON)
    }

    /// The trust in [`Self::offset`]: low where the edges are few, disagree, or are no stronger than noise.
    pub fn weight(&self, noise_energy: f32) -> f32 {
        /// A correction this large halves the trust: a logo or a scratch is likelier than such a jump.
        const SURPRISE_MODULES: f32 = 0.3;
        let squared: f32 = self.edges.iter().map(|(_, energy)| energy * energy).sum();
        let count = self.energy.powi(2) / squared.max(f32::EPSILON);
        let coherence = self.phasor.length() / (self.energy + noise_energy).max(f32::EPSILON);
        coherence.powi(2) * count / USUAL_EDGES / (1.0 + (self.offset() / SURPRISE_MODULES).powi(2))
    }
}

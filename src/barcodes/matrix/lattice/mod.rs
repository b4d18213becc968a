//! Follows a symbol's grid of modules across the picture.
//!
//! Every edge inside a square-module code lies on a grid line, so every part of the code is an alignment
//! pattern. Starting from a few known places, each small cell is predicted from the cells before it, and
//! corrected by how far its edges lie from the predicted lines.
//!
//! As in a phase-locked loop, the *lock* says how well that goes: it is the mean cosine of the edges' phase against
//! the grid, 1 if all lie on its lines and about 0 if they lie anywhere.

mod cells;
mod crossings;
mod patches;
mod perspective;
mod seed;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Affine2, IVec2, Vec2};

pub use self::cells::CELL_MODULES;
use self::cells::Cells;
use self::crossings::Crossings;
use self::patches::AffinePatches;
pub use self::perspective::{Anchor, Perspective, Tie};
pub use self::seed::Texture;
use super::grid::Grid;
use super::raster::Raster;

/// A cell whose edges agree with the grid this well is part of a code. Text scores about 0.2.
const LOCKED: f32 = 0.45;
/// Over this lock, a flat symbol is placed well enough by measuring only some cells, and half of their rows.
const CLEAN: f32 = 0.7;
/// Edges with less than this share of the usual energy are mostly noise.
const NOISE_SHARE: f32 = 0.15;
/// A lattice of unknown size is given up unless its first `TRIAL_CELLS` reach `TRIAL_LOCK` on both axes.
const TRIAL_CELLS: f32 = 5.0;
const TRIAL_LOCK: f32 = 0.4;
/// One of known size is given up if its lock is still under [`Shape::hopeless_lock`] after this many cells.
const LONG_TRIAL_CELLS: f32 = 40.0;
/// The cells of the largest symbol and around it. Edges that agree further than this are a texture's.
const MOST_CELLS: usize = 48 * 48;
/// A homography is fitted again when its cells have grown by this factor.
const REFIT_GROWTH: f32 = 1.25;

/// What is assumed of the symbol's surface.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// One homography, which averages out the most noise.
    Flat,
    /// Curved or creased.
    Bent,
}

impl Shape {
    /// Under this lock the grid is wrong. A bent lattice agrees somewhat with any edges.
    pub fn hopeless_lock(self) -> f32 {
        if self == Self::Flat { 0.08 } else { 0.35 }
    }
}

/// How far a lattice grows.
#[derive(Clone, Copy, PartialEq)]
pub enum Growth {
    /// Over all of a symbol whose size is known.
    Whole,
    /// Only as far as the edges keep agreeing.
    Locked,
}

enum Surface {
    Flat(Box<Perspective>),
    Bent(AffinePatches),
}

/// A map from a symbol's modules to pixels.
pub struct Lattice {
    surface: Surface,
    cells: Cells,
    /// Over the cells so far: their number, and for each axis their energy and the part that agreed.
    measured: f32,
    energy: Vec2,
    agreed: Vec2,
    /// How many cells had edges of the usual strength that did not agree.
    strays: f32,
    /// The modules, from and up to, of the cells that agreed.
    pub locked_span: [IVec2; 2],
}

impl Lattice {
    /// The most modules that were tracked if a lattice was given up.
    pub const TRIAL_MODULES: i32 = LONG_TRIAL_CELLS as i32 * CELL_MODULES * CELL_MODULES;

    /// Grows a lattice of `size` modules outwards from `anchors`, through the clearest cells first.
    pub fn grow(
        picture: &Raster,
        size: IVec2,
        anchors: &[Anchor],
        shape: Shape,
        growth: Growth,
    ) -> Option<Self> {
        let cells = Cells { modules: size };
        let cell_of = |anchor: &Anchor| anchor.module.as_ivec2() / CELL_MODULES;
        let surface = match shape {
            Shape::Flat => Surface::Flat(Box::new(Perspective::from_anchors(anchors)?)),
            Shape::Bent => {
                let mut patches = AffinePatches::new(cells);
                anchors
                    .iter()
                    .for_each(|anchor| patches.set(cell_of(anchor), anchor.module, anchor.local, 0.0));
                Surface::Bent(patches)
            }
        };
        let (energy, agreed, locked_span) = (Vec2::ZERO, Vec2::ZERO, [size, IVec2::ZERO]);
        let mut lattice = Self { surface, cells, measured: 0.0, energy, agreed, strays: 0.0, locked_span };

        let mut queue: BinaryHeap<_> =
            anchors.iter().map(|anchor| (Reverse(0), cell_of(anchor).to_array())).collect();
        let mut is_done = vec![false; cells.count().element_product() as usize];
        let (trial_cells, trial_lock) = match growth {
            Growth::Locked => (TRIAL_CELLS, TRIAL_LOCK),
            Growth::Whole => (LONG_TRIAL_CELLS, shape.hopeless_lock()),
        };
        let (mut crossings, mut fitted, mut cells_left) = (Default::default(), 0.0, MOST_CELLS);
        while let Some((Reverse(distance), cell)) = queue.pop().filter(|_| cells_left > 0) {
            let cell = IVec2::from(cell);
            if cells.index(cell).is_none_or(|index| std::mem::replace(&mut is_done[index], true)) {
                continue;
            }
            cells_left -= 1;
            // Of a clean lattice every second cell is measured, or every fourth if its size is known.
            let parity = if growth == Growth::Locked { cell.x ^ cell.y } else { cell.x | cell.y };
            let is_skipped = lattice.is_clean() && parity % 2 == 1;
            let lock =
                if is_skipped { CLEAN } else { lattice.track_cell(picture, cell, growth, &mut crossings) };
            if lattice.measured == trial_cells && lattice.lock() < trial_lock {
                return None;
            }
            if lattice.measured >= REFIT_GROWTH * fitted {
                lattice.refit()?;
                fitted = lattice.measured;
            }
            if lock > LOCKED || growth == Growth::Whole || lattice.measured == 1.0 {
                let distance = Reverse(distance + if lock > LOCKED { 1 } else { 3 });
                let beside = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| cell + step);
                let waiting =
                    beside.into_iter().filter(|&cell| cells.index(cell).is_some_and(|index| !is_done[index]));
                queue.extend(waiting.map(|cell| (distance, cell.to_array())));
            }
        }
        lattice.refit()?;
        Some(lattice)
    }

    fn refit(&mut self) -> Option<()> {
        match &mut self.surface {
            Surface::Flat(perspective) => perspective.refit(),
            Surface::Bent(_) => Some(()),
        }
    }

    fn is_clean(&self) -> bool {
        matches!(self.surface, Surface::Flat(_)) && self.measured >= TRIAL_CELLS && self.lock() > CLEAN
    }

    /// Measures one cell and corrects the surface by it. Returns how well its edges agreed.
    fn track_cell(
        &mut self,
        picture: &Raster,
        cell: IVec2,
        growth: Growth,
        crossings: &mut [Crossings; 2],
    ) -> f32 {
        let centre = self.cells.centre(cell);
        let is_sparse = self.is_clean();
        let noise = NOISE_SHARE * self.energy.element_sum() / (2.0 * self.measured.max(1.0));
        let measure = |local: Affine2, crossings: &mut [Crossings; 2]| {
            crossings
                .iter_mut()
                .enumerate()
                .for_each(|(axis, each)| each.measure(picture, local, axis, is_sparse));
            Vec2::from(crossings.each_ref().map(|each| each.weight(noise)))
        };
        let local = match &self.surface {
            Surface::Flat(_) => self.around(centre),
            // A curve takes a cell further from its prediction than one measure can follow.
            Surface::Bent(patches) => {
                let predicted = patches.predict(cell);
                let weights = measure(predicted, crossings);
                patches.corrected(cell, predicted, crossings, weights)
            }
        };
        let weights = measure(local, crossings);

        let energy = Vec2::from(crossings.each_ref().map(|each| each.energy));
        let agreed = Vec2::from(crossings.each_ref().map(|each| each.phasor.x));
        let lock = agreed.element_sum() / (energy.element_sum() + noise + f32::EPSILON);
        let counts = lock > LOCKED || growth == Growth::Whole;
        if counts || self.measured < TRIAL_CELLS {
            (self.measured, self.energy, self.agreed) =
                (self.measured + 1.0, self.energy + energy, self.agreed + agreed);
        }
        if lock > LOCKED {
            let ([from, to], corner) = (self.locked_span, self.cells.corner(cell));
            self.locked_span = [from.min(corner), to.max(corner + CELL_MODULES)];
        } else if energy.min_element() > 2.0 * noise {
            self.strays += 1.0;
        }
        match &mut self.surface {
            Surface::Flat(perspective) if counts => {
                for (axis, crossings) in Vec2::AXES.into_iter().zip(crossings) {
                    let at = crossings.centroid();
                    let module = centre + at - axis * crossings.offset();
                    perspective.add(&Tie {
                        module,
                        pixel: local.transform_point2(at),
                        weight: axis * weights,
                    });
                }
            }
            Surface::Flat(_) => {}
            Surface::Bent(patches) => {
                let weights = if counts { weights } else { Vec2::ZERO };
                let patch = patches.corrected(cell, local, crossings, weights);
                patches.set(cell, centre, patch, weights.element_sum() / 2.0);
            }
        }
        lock
    }

    /// Up to 1: how well the edges agreed with the grid, on the worse axis.
    pub fn lock(&self) -> f32 {
        (self.agreed / (self.energy + f32::EPSILON)).min_element()
    }

    /// Whether the edges went on where they stopped agreeing, as they do around a bend.
    pub fn has_strayed(&self) -> bool {
        /// Per cell along a side.
        const MOST_STRAYS: f32 = 0.7;
        self.strays > MOST_STRAYS * self.measured.sqrt()
    }

    pub fn pixel(&self, module: Vec2) -> Vec2 {
        match &self.surface {
            Surface::Flat(perspective) => perspective.pixel(module),
            Surface::Bent(patches) => patches.pixel(module),
        }
    }

    /// The map from the modules around `module` to pixels.
    pub fn around(&self, module: Vec2) -> Affine2 {
        let step = |along: Vec2| self.pixel(module + along / 2.0) - self.pixel(module - along / 2.0);
        Affine2::from_cols(step(Vec2::X), step(Vec2::Y), self.pixel(module))
    }

    /// How dark the centres of the `size` modules from `from` are, or how light, for an inverted symbol.
    pub fn darkness(&self, picture: &Raster, from: IVec2, size: IVec2, is_inverted: bool) -> Grid {
        let (sign, mut values) =
            (if is_inverted { 1.0 } else { -1.0 }, vec![0.0; size.element_product() as usize]);
        for (y, row) in (from.y..).zip(values.chunks_exact_mut(size.x as usize)) {
            // Within a cell's width the modules are evenly spaced.
            let centre = |x: i32| self.pixel(IVec2::new(from.x + x, y).as_vec2() + 0.5);
            picture.sample_curve(centre, CELL_MODULES, row);
        }
        values.iter_mut().for_each(|value| *value *= sign);
        Grid { size, values }
    }
}

//! Follows a symbol's grid of modules across the picture.
//!
//! Every edge inside a square-module code lies on a grid line, so every part of the code is an alignment
//! pattern. Starting from a few known points, each small cell is predicted from the cells before it, and
//! corrected by how far its edges lie from the predicted lines.

mod perspective;
mod seed;

use std::collections::VecDeque;
use std::f32::consts::TAU;

use glam::{Affine2, IVec2, Vec2, ivec2};

pub use self::perspective::{Perspective, Tie, ties_around};
pub use self::seed::Texture;
use super::edges::{FAINTEST_STEP, Phasors, edges};
use super::grid::Grid;
use super::least_squares::LeastSquares;
use super::picture::Picture;

/// A cell's side: about eight edges each way, and too small to bend.
const CELL_MODULES: i32 = 4;
const SAMPLES_PER_MODULE: usize = 4;
/// A cell whose edges agree with the grid this well is part of a code. Text scores about 0.1.
const LOCKED: f32 = 0.45;
/// Edges with less than this share of the usual energy are mostly noise.
const FAINT_SHARE: f32 = 0.15;
/// A correction this large halves the trust in it: a logo or a scratch is likelier than such a jump.
const SURPRISE_MODULES: f32 = 0.3;

/// What is assumed of the symbol.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// One homography, which averages out the most noise.
    Flat,
    /// Curved or creased: cells may drift from the homography together with their neighbours.
    Bent,
    /// Bent, and of unknown extent: growth stops where the edges stop agreeing.
    Unbounded,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    /// From the edges across each axis.
    ties: [Tie; 2],
    is_reached: bool,
}

/// A map from a symbol's modules to pixels.
pub struct Lattice {
    perspective: Perspective,
    cell_count: IVec2,
    cells: Vec<Cell>,
    /// How far, in modules, each cell's corner lies from the plane. Absent for a flat symbol.
    bends: Option<[Grid; 2]>,
    /// From 0 to 1: how well the edges agreed with the grid, on average.
    pub lock: f32,
    /// The modules, from and up to, of the cells that agreed.
    pub locked_span: [IVec2; 2],
}

impl Lattice {
    /// Grows a lattice of `size` modules outwards from `anchors`.
    pub fn grow(picture: &Picture, size: IVec2, anchors: &[Tie], shape: Shape) -> Option<Self> {
        let cell_count = (size + CELL_MODULES - 1) / CELL_MODULES;
        let mut lattice = Self {
            perspective: Perspective::through(anchors)?,
            cell_count,
            cells: vec![Cell::default(); cell_count.element_product() as usize],
            bends: None,
            lock: 0.0,
            locked_span: [size, IVec2::ZERO],
        };
        let mut queue = VecDeque::new();
        for anchor in anchors {
            let cell = anchor.module.as_ivec2() / CELL_MODULES;
            lattice.reach(cell, &mut queue);
            if let Some(index) = lattice.index(cell) {
                lattice.cells[index].ties =
                    Vec2::AXES.map(|axis| Tie { weight: anchor.weight * axis, ..*anchor });
            }
        }

        let (mut measured, mut energy) = (0.0, 0.0);
        while let Some((cell, index)) = queue.pop_front() {
            // The last cells overlap the ones before, so that none hangs over the symbol's edge.
            let corner = (cell * CELL_MODULES).min(size - CELL_MODULES);
            let centre = corner.as_vec2() + CELL_MODULES as f32 / 2.0;
            let local = lattice.predict(centre, shape);
            let crossings = [0, 1].map(|axis| Crossings::measure(picture, local, axis));
            measured += 1.0;
            energy += crossings[0].energy + crossings[1].energy;
            let faint = FAINT_SHARE * energy / (2.0 * measured);

            let lock = (crossings[0].phasor.x + crossings[1].phasor.x)
                / (crossings[0].energy + crossings[1].energy + faint + f32::EPSILON);
            lattice.lock += (lock - lattice.lock) / measured;
            if lock > LOCKED {
                let [from, to] = lattice.locked_span;
                lattice.locked_span = [from.min(corner), to.max(corner + CELL_MODULES)];
            } else if shape == Shape::Unbounded {
                continue;
            }
            lattice.cells[index].ties = crossings.map(|crossings| crossings.tie(centre, local, faint));
            lattice.cells[index].ties.iter().for_each(|tie| lattice.perspective.add(tie));
            lattice.perspective.refit()?;
            for step in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
                lattice.reach(cell + step, &mut queue);
            }
        }
        if shape != Shape::Flat {
            lattice.bends = Some([0, 1].map(|axis| {
                Grid::from_fn(cell_count + 1, |corner| {
                    lattice.bend((corner * CELL_MODULES).as_vec2(), axis)[0]
                })
            }));
        }
        Some(lattice)
    }

    pub fn pixel(&self, module: Vec2) -> Vec2 {
        let Some(bends) = &self.bends else { return self.perspective.pixel(module) };
        let at = module / CELL_MODULES as f32;
        let cell = at.as_ivec2().clamp(IVec2::ZERO, self.cell_count - 1);
        let share = at - cell.as_vec2();
        let bend = |corner: IVec2| Vec2::new(bends[0].at(cell + corner), bends[1].at(cell + corner));
        let across = |y: i32| bend(ivec2(0, y)).lerp(bend(ivec2(1, y)), share.x);
        self.perspective.pixel(module - across(0).lerp(across(1), share.y))
    }

    /// How dark the centres of the `size` modules from `from` are, or how light, for an inverted symbol.
    pub fn darkness(&self, picture: &Picture, from: IVec2, size: IVec2, is_inverted: bool) -> Grid {
        let sign = if is_inverted { 1.0 } else { -1.0 };
        Grid::from_fn(size, |at| sign * picture.sample(self.pixel((from + at).as_vec2() + 0.5)))
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let exists = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.cell_count).all();
        exists.then(|| (cell.y * self.cell_count.x + cell.x) as usize)
    }

    fn reach(&mut self, cell: IVec2, queue: &mut VecDeque<(IVec2, usize)>) {
        if let Some(index) = self.index(cell)
            && !std::mem::replace(&mut self.cells[index].is_reached, true)
        {
            queue.push_back((cell, index));
        }
    }

    /// The map from modules, counted from `centre`, to pixels.
    fn predict(&self, centre: Vec2, shape: Shape) -> Affine2 {
        let [u, v] = [0, 1].map(|axis| if shape == Shape::Flat { [0.0; 3] } else { self.bend(centre, axis) });
        let on_plane = centre - Vec2::new(u[0], v[0]);
        let step = |along: Vec2| {
            self.perspective.pixel(on_plane + along / 2.0) - self.perspective.pixel(on_plane - along / 2.0)
        };
        let (across, down) = (Vec2::new(1.0 - u[1], -v[1]), Vec2::new(-u[2], 1.0 - v[2]));
        Affine2::from_cols(step(across), step(down), self.perspective.pixel(on_plane))
    }

    /// How far the ties near `at` lie from the plane along `axis`: the offset, and its slopes in x and y.
    fn bend(&self, at: Vec2, axis: usize) -> [f32; 3] {
        /// Offsets are nearly free; slopes are expected to stay near 5%.
        const PRIORS: [f32; 3] = [0.02, 3.0, 3.0];
        const REACH_MODULES: f32 = 9.0;
        let mut fit = LeastSquares::new(PRIORS);
        let [from, to] =
            [-1.0, 1.0].map(|side| (at + side * (REACH_MODULES - 1.5)).as_ivec2() / CELL_MODULES);
        for y in from.y..=to.y {
            for index in (from.x..=to.x).filter_map(|x| self.index(ivec2(x, y))) {
                let tie = &self.cells[index].ties[axis];
                let offset = tie.module - at;
                let nearness = 1.0 - offset.length_squared() / REACH_MODULES.powi(2);
                if tie.weight[axis] > 0.0 && nearness > 0.0 {
                    let error = tie.module[axis] - self.perspective.module(tie.pixel)[axis];
                    fit.add([1.0, offset.x, offset.y], error, tie.weight[axis] * nearness.powi(3));
                }
            }
        }
        fit.solve().unwrap_or_default()
    }
}

/// The edges met along one axis of a cell, each weighted by its squared step.
#[derive(Default)]
struct Crossings {
    axis: usize,
    energy: f32,
    squared_energy: f32,
    /// Its angle is how far the edges lie past the predicted grid lines.
    phasor: Vec2,
    /// The sum of their places, in modules from the cell's centre, along the axis and across it.
    moment: Vec2,
}

impl Crossings {
    fn measure(picture: &Picture, local: Affine2, axis: usize) -> Self {
        /// Half a module past the cell's outermost grid lines, and the samples that an edge needs around it.
        const HALF_SAMPLES: usize = (CELL_MODULES as usize + 1) * SAMPLES_PER_MODULE / 2 + 1;
        const HALF_MODULES: f32 = HALF_SAMPLES as f32 / SAMPLES_PER_MODULE as f32;
        let (along, across) = (local.matrix2.col(axis), local.matrix2.col(1 - axis));
        let (phasors, mut sum) = (Phasors::table(), Self { axis, ..Self::default() });
        let mut profile = [0.0; 2 * HALF_SAMPLES + 1];
        for line in 0..CELL_MODULES {
            let aside = line as f32 - (CELL_MODULES - 1) as f32 / 2.0;
            let from = local.translation + across * aside - along * HALF_MODULES;
            picture.sample_line(from, along / SAMPLES_PER_MODULE as f32, &mut profile);
            for edge in edges(&profile, FAINTEST_STEP) {
                let (at, energy) =
                    (edge.at / SAMPLES_PER_MODULE as f32 - HALF_MODULES, edge.step * edge.step);
                sum.energy += energy;
                sum.squared_energy += energy * energy;
                sum.phasor += phasors.at(at + CELL_MODULES as f32) * energy;
                sum.moment += Vec2::new(at, aside) * energy;
            }
        }
        sum
    }

    fn tie(&self, centre: Vec2, local: Affine2, faint_energy: f32) -> Tie {
        /// The edges in a cell of random modules, whose tie has weight 1.
        const USUAL_EDGES: f32 = 8.0;
        if self.energy == 0.0 {
            return Tie::default();
        }
        let (along, across) = (Vec2::AXES[self.axis], Vec2::AXES[1 - self.axis]);
        let place = (along * self.moment.x + across * self.moment.y) / self.energy;
        let offset = self.phasor.to_angle() / TAU;
        let coherence = self.phasor.length() / (self.energy + faint_energy);
        let count = self.energy.powi(2) / self.squared_energy;
        let weight = coherence.powi(2) * count / USUAL_EDGES / (1.0 + (offset / SURPRISE_MODULES).powi(2));
        Tie {
            module: centre + place - along * offset,
            pixel: local.transform_point2(place),
            weight: along * weight,
        }
    }
}

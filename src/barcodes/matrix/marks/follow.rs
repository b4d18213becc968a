//! Follows a grid of marks outwards by the phase of its harmonics, as far as the marks go.

use std::f32::consts::TAU;

use glam::{Affine2, IVec2, Mat2, Vec2, Vec3, Vec4, ivec2};

use super::templates::{Patch, Patches, SAMPLES};
use crate::barcodes::matrix::grid::Grid;
use crate::barcodes::matrix::lattice::{Perspective, Tie};
use crate::barcodes::matrix::raster::Raster;
use crate::geometry::Quad;

/// The harmonics that are followed, in periods per module.
const HARMONICS: [IVec2; 4] = [ivec2(1, 0), ivec2(0, 1), ivec2(1, 1), ivec2(1, -1)];
/// The cells each way from the origin that are looked at first, and by which a side grows.
const STEP: i32 = 6;
/// An axis stops growing at this many cells.
const MOST_CELLS: i32 = 56;
/// Features are cut off at this many mean deviations, so that a glint counts like any other mark.
const CLIP: f32 = 2.5;

/// The samples of every cell, high-pass filtered and scaled to a mean absolute value of 1.
pub struct MarkFeatures {
    pub gradients: Grid,
    pub greys: Grid,
}

/// A rectangle of cells that lie on a symbol's marks.
pub struct MarkGrid<'a> {
    picture: &'a Raster,
    seed: Affine2,
    /// From modules around the origin of `seed`.
    perspective: Perspective,
    /// The cells before and after the origin.
    reach: [IVec2; 2],
    /// Up to 1: how clearly there are marks around each cell.
    pub weights: Grid,
}

impl<'a> MarkGrid<'a> {
    /// The cells on the marks nearest to the origin of `seed`, which maps modules to pixels. `None` unless they
    /// agree on where the marks lie.
    pub fn around(picture: &'a Raster, seed: Affine2) -> Option<Self> {
        /// Their mean weight. The faintest etched symbols have about 0.3.
        const LEAST_AGREEMENT: f32 = 0.25;
        /// Where the symbol ends among the cells, its marks lie further than this to one side on average. Moving by
        /// a multiple of that takes the cells inside it.
        const MOST_OFF_CENTRE: f32 = 0.6;
        const SHIFT_GAIN: f32 = 2.5;
        let fitted = |seed: Affine2| {
            let (perspective, weights) = (Perspective::through(&ties_to(seed))?, Grid::zeros(IVec2::ZERO));
            let mut grid = Self { picture, seed, perspective, reach: [IVec2::splat(STEP); 2], weights };
            grid.refit()?;
            Some(grid)
        };
        let mut grid = fitted(seed)?;
        let moment = |(i, &weight): (usize, &f32)| {
            let cell = grid.weights.place(i) - STEP;
            (cell.as_vec2() + 0.5).extend(1.0) * weight
        };
        let sums = grid.weights.values.iter().enumerate().map(moment).sum::<Vec3>();
        let centroid = sums.truncate() / (sums.z + f32::EPSILON);
        if centroid.length() > MOST_OFF_CENTRE {
            grid = fitted(seed * Affine2::from_translation(SHIFT_GAIN * centroid))?;
        }
        (grid.weights.mean() > LEAST_AGREEMENT).then_some(grid)
    }

    /// Grows on each side as long as the marks go on. `None` if they still do at three sides of the largest symbol,
    /// as the threads of cloth do.
    pub fn grow(&mut self) -> Option<()> {
        let mut extended = [IVec2::splat(2 * STEP); 2];
        while std::mem::replace(&mut self.reach, extended) != extended {
            self.refit()?;
            extended = [0, 1].map(|side| {
                let grows = |axis: usize| self.size()[axis] < MOST_CELLS && self.has_marks_at_rim(side, axis);
                self.reach[side] + STEP * ivec2(grows(0).into(), grows(1).into())
            });
        }
        let open_sides = (0..4).filter(|i| self.has_marks_at_rim(i / 2, i % 2)).count();
        (open_sides < 3).then_some(())
    }

    pub fn size(&self) -> IVec2 {
        self.reach[0] + self.reach[1]
    }

    /// From modules, counted from the first cell's corner, to pixels.
    pub fn pixel(&self, module: Vec2) -> Vec2 {
        self.perspective.pixel(module - self.reach[0].as_vec2())
    }

    pub fn features(&self) -> MarkFeatures {
        self.features_within(self.reach)
    }

    /// Of the cells that lie within `reach`, before and after the origin.
    pub fn features_within(&self, [before, after]: [IVec2; 2]) -> MarkFeatures {
        const SLOW_MODULES: usize = 4;
        /// Perspective leaves this many cells of a row evenly spaced.
        const EVEN_CELLS: i32 = 4;
        let mut greys = Grid::zeros((before + after) * SAMPLES);
        for y in 0..greys.size.y {
            let place = |x: i32| {
                let sample = ivec2(x, y).as_vec2() + 0.5;
                self.perspective.pixel(sample / SAMPLES as f32 - before.as_vec2())
            };
            self.picture.sample_curve(place, EVEN_CELLS * SAMPLES, greys.row_mut(y as usize));
        }
        let [gradients, greys] = [greys.gradient(), greys].map(|grid| {
            let fast = grid.less_mean(SLOW_MODULES * SAMPLES as usize);
            let central = IVec2::splat((STEP - 1) * SAMPLES);
            let sample = fast.part(before * SAMPLES - central, IVec2::AXES, 2 * central);
            let scale = 1.0 / (sample.map(f32::abs).mean() + f32::EPSILON);
            fast.map(|value| value * scale)
        });
        MarkFeatures { gradients, greys }
    }

    /// Whether there are marks in the outer cells of one side, where the quiet zone should be.
    fn has_marks_at_rim(&self, side: usize, axis: usize) -> bool {
        const DEPTH: i32 = 2;
        const LEAST_WEIGHT: f32 = 0.2;
        const FEWEST_CELLS: usize = 3;
        let (size, across) = (self.size(), IVec2::AXES[axis]);
        let first = across * [DEPTH, size[axis] - 1 - DEPTH][side];
        let rim = (0..size[1 - axis]).map(|i| self.weights.at(first + (1 - across) * i));
        rim.filter(|&weight| weight > LEAST_WEIGHT).count() >= FEWEST_CELLS
    }

    /// Fits the perspective to where the marks around every second cell lie, and weighs all cells.
    fn refit(&mut self) -> Option<()> {
        /// Marks with this share of the usual strength move their cell half as far.
        const DAMPING: f32 = 0.1;
        let (size, MarkFeatures { gradients, greys }) = (self.size(), self.features());
        // For each cell: its pull along each axis and its agreement, and the three entries of its stiffness.
        let mut sums = vec![[Vec3::ZERO; 2]; size.element_product() as usize];
        let mut usual = f32::EPSILON;
        for feature in [gradients, greys] {
            let patches = Patches::of(&clipped(&feature), IVec2::ZERO, size);
            for harmonic in HARMONICS {
                let [real, imaginary] = [0, 1].map(|lag| patches.matched(&wave(harmonic, lag)).box_mean(2));
                let central = (0..9).map(|i| self.reach[0] + 3 * ivec2(i % 3 - 1, i / 3 - 1));
                let reference =
                    central.map(|at| Vec2::new(real.at(at), -imaginary.at(at))).sum::<Vec2>() / 9.0;
                let (Vec2 { x, y }, strength) = (harmonic.as_vec2(), reference.length_squared());
                usual += strength;
                for ([pull, stiffness], (&real, &imaginary)) in
                    sums.iter_mut().zip(real.values.iter().zip(&imaginary.values))
                {
                    let relative = Vec2::new(real, imaginary).rotate(reference);
                    // Edges of other things are often stronger than the marks, and must not count for more.
                    let length = relative.length() + f32::EPSILON;
                    let limited = relative * (strength / length).min(1.0);
                    *pull += Vec3::new(x * limited.y / TAU, y * limited.y / TAU, limited.x);
                    *stiffness += length.min(strength) * Vec3::new(x * x, x * y, y * y);
                }
            }
        }
        let weights = sums.iter().map(|[pull, _]| (pull.z / usual).max(0.0).powi(3));
        self.weights = Grid { size, values: weights.collect() };
        let (mut ties, damping) = (ties_to(self.seed).to_vec(), DAMPING * usual / 4.0);
        for cell in (0..size.y).step_by(2).flat_map(|y| (0..size.x).step_by(2).map(move |x| ivec2(x, y))) {
            let [pull, Vec3 { x: xx, y: xy, z: yy }] = sums[(cell.y * size.x + cell.x) as usize];
            let shift =
                Mat2::from_cols_array(&[xx + damping, xy, xy, yy + damping]).inverse() * pull.truncate();
            let (module, weight) =
                ((cell - self.reach[0]).as_vec2() + 0.5, Vec2::splat(self.weights.at(cell)));
            ties.push(Tie { module, pixel: self.perspective.pixel(module + shift), weight });
        }
        self.perspective = Perspective::through(&ties)?;
        Some(())
    }
}

/// A feature with its glints cut down.
pub fn clipped(feature: &Grid) -> Grid {
    feature.map(|value| value.clamp(-CLIP, CLIP))
}

/// Faint ties that hold a perspective to `seed` where the marks say nothing.
fn ties_to(seed: Affine2) -> [Tie; 4] {
    let tie = |module: Vec2| Tie { module, pixel: seed.transform_point2(module), weight: Vec2::splat(0.05) };
    Quad::rectangle(Vec2::splat(-3.0), Vec2::splat(3.0)).0.map(tie)
}

/// A cosine of `harmonic` periods to a cell that lags by `lag` quarters. With four samples to a period, it takes
/// only the values 1, 0 and -1.
fn wave(harmonic: IVec2, lag: i32) -> Patch {
    let value =
        |x: i32, y: i32| [1.0, 0.0, -1.0, 0.0][(harmonic.dot(ivec2(x, y)) - lag).rem_euclid(4) as usize];
    [0, 1, 2, 3].map(|y| Vec4::new(value(0, y), value(1, y), value(2, y), value(3, y)))
}

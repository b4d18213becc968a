//! Finds the grid of a symbol's modules in the spectrum of the whole symbol.
//!
//! However a module is marked, as a dot, a crater lit from one side or a rough patch, the marks lie on one
//! grid. That shows as sharp peaks in the spectrum of the grey or of its gradient, where noise and the grain
//! of metal are spread out.

use std::f32::consts::PI;

use glam::{Affine2, IVec2, Mat2, Vec2, Vec3, Vec4, ivec2};

use super::fourier;
use crate::barcodes::matrix::grid::Grid;
use crate::barcodes::matrix::raster::Raster;
use crate::geometry::Quad;
use crate::sort::Sort;

/// Samples along each side of the focus: enough for about 55 modules, or half as many if it has few pixels.
const MOST_SAMPLES: usize = 128;
const SMALL_FOCUS_PX: f32 = 83.0;
/// Fewer periods than this across the focus are not a symbol's modules.
const FEWEST_PERIODS: f32 = 6.0;
/// A grid's harmonics, in periods per module, and how much each counts.
const HARMONICS: [(IVec2, f32); 6] = [
    (ivec2(1, 0), 1.0),
    (ivec2(0, 1), 1.0),
    (ivec2(1, 1), 0.6),
    (ivec2(1, -1), 0.6),
    (ivec2(2, 0), 0.3),
    (ivec2(0, 2), 0.3),
];

/// The likeliest maps from modules to pixels around the centre of `focus`, the best first. Where the modules'
/// centres lie is left open.
pub fn grids(picture: &Raster, focus: &Quad) -> Vec<Affine2> {
    const MOST_PEAKS: usize = 10;
    const MOST_GRIDS: usize = 2;
    /// The harmonics' power over that around them, as weighted natural logarithms. Noise reaches about 4.5,
    /// a symbol that fills the focus over 10.
    const LEAST_SCORE: f32 = 5.5;
    /// A module that is tilted by 50 degrees is skewed by about this much.
    const MOST_SKEW: f32 = 0.25;
    /// The more skewed a grid is, the likelier that it joins an axis of the true one with a diagonal.
    const SKEW_COST: f32 = 12.0;
    /// In square pixels. A finer grid is that of the pixels themselves.
    const LEAST_MODULE_AREA: f32 = 5.0;
    let [a, b, c, d] = focus.0;
    let sides = Mat2::from_cols((b - a + c - d) / 2.0, (d - a + c - b) / 2.0);
    let is_small = focus.size().max_element() < SMALL_FOCUS_PX;
    let to_pixels = Affine2::from_mat2_translation(sides, focus.center());
    let spectrum = Spectrum::of(picture, to_pixels, MOST_SAMPLES >> usize::from(is_small));
    let tops = spectrum.peaks(MOST_PEAKS);

    // Two peaks may be the grid's axes, an axis and a diagonal, both diagonals, or the axes' second harmonics.
    let pairs = tops.iter().enumerate().flat_map(|(i, &a)| tops[..i].iter().map(move |&b| (a, b)));
    let axes = pairs.flat_map(|(a, b)| {
        let beside = b * a.dot(b).signum();
        [[a, b], [a, beside - a], [beside, a - beside], [(a + b) / 2.0, (a - b) / 2.0], [a / 2.0, b / 2.0]]
    });
    let mut scored: Vec<(f32, Mat2)> = axes
        .filter(|axes| axes.iter().all(|axis| axis.length() > FEWEST_PERIODS))
        .map(|[u, v]| {
            let harmonic = |&(of, weight): &(IVec2, f32)| {
                weight * spectrum.at(u * of.x as f32 + v * of.y as f32).max(1.0).ln()
            };
            let module = sides * Mat2::from_cols(u, v).transpose().inverse();
            (HARMONICS.iter().map(harmonic).sum::<f32>() - SKEW_COST * skew(module), module)
        })
        .filter(|&(score, module)| {
            score > LEAST_SCORE && skew(module) < MOST_SKEW && module.determinant().abs() > LEAST_MODULE_AREA
        })
        .collect();
    scored.order_by(|a, b| b.0.total_cmp(&a.0));
    let mut grids: Vec<Affine2> = Vec::new();
    for (_, module) in scored {
        let module = Mat2::from_cols(module.x_axis, module.y_axis * module.determinant().signum());
        let is_like = |other: &Affine2| {
            let in_other = (other.matrix2.inverse() * module).to_cols_array();
            in_other.iter().all(|entry| (entry.abs() - f32::from(entry.abs() > 0.5)).abs() < 0.08)
        };
        if grids.len() < MOST_GRIDS && !grids.iter().any(is_like) {
            grids.push(Affine2::from_mat2_translation(module, focus.center()));
        }
    }
    grids
}

/// From 0 on: how unlike a square a module is.
fn skew(module: Mat2) -> f32 {
    (module.x_axis.length_squared() + module.y_axis.length_squared()) / module.determinant().abs() - 2.0
}

/// The power at each frequency over that of the frequencies around it. It is the same at opposite frequencies,
/// so only the rows from [`Self::AROUND`] before zero on are kept. Zero is in the middle of a row.
struct Spectrum(Grid);

impl Spectrum {
    const AROUND: i32 = 6;

    /// Of `side` samples each way. `to_pixels` maps the square from -0.5 to 0.5.
    fn of(picture: &Raster, to_pixels: Affine2, side: usize) -> Self {
        let mut greys = Grid::zeros(IVec2::splat(side as i32));
        for y in 0..side {
            let from = to_pixels.transform_point2(Vec2::new(0.5, y as f32 + 0.5) / side as f32 - 0.5);
            picture.sample_line(from, to_pixels.x_axis / side as f32, greys.row_mut(y));
        }
        // Both features are real, so one transform serves, with one of them as the imaginary part.
        let [real, imaginary] = [greys.gradient(), greys].map(|grid| grid.less_mean(side / 16).values);
        let taper: Vec<f32> = (0..side).map(|i| (PI * (i as f32 + 0.5) / side as f32).sin()).collect();
        let tapered = |i: usize| {
            let taper = Vec4::from_slice(&taper[i & (side - 1)..]) * taper[i >> side.ilog2()];
            [Vec4::from_slice(&real[i..]) * taper, Vec4::from_slice(&imaginary[i..]) * taper]
        };
        let both = fourier::transformed(&(0..side * side).step_by(4).map(tapered).collect::<Vec<_>>(), side);
        let at = |periods: IVec2| {
            let [x, y] = periods.to_array().map(|periods| periods as usize & (side - 1));
            let [real, imaginary] = &both[(y * side + x) / 4];
            Vec2::new(real[x % 4], imaginary[x % 4])
        };
        let zero = ivec2(side as i32 / 2, Self::AROUND);
        let [gradients, greys] = [Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)].map(|signs| {
            // Perspective spreads a peak. Amplitudes, unlike powers, keep one from raising its surroundings much.
            let amplitude = |place: IVec2| (at(place - zero) + signs * at(zero - place)).length();
            let amplitudes = Grid::from_fn(zero + side as i32 / 2, amplitude);
            amplitudes
                .zip(&amplitudes.box_mean(Self::AROUND as usize), |own, usual| own / (usual + f32::EPSILON))
        });
        Self(gradients.zip(&greys, |a, b| 0.5 * (a * a + b * b)))
    }

    fn zero(&self) -> IVec2 {
        ivec2(self.0.size.x / 2, Self::AROUND)
    }

    fn at(&self, periods: Vec2) -> f32 {
        self.0.at((periods * periods.y.signum() + self.zero().as_vec2() + 0.5).as_ivec2())
    }

    /// The highest `count` peaks, in periods, to a fraction of one.
    fn peaks(&self, count: usize) -> Vec<Vec2> {
        /// The bulk of the frequencies stay under this, and are spared the comparison with their neighbours.
        const LEAST_POWER: f32 = 3.5;
        let mut peaks = Vec::new();
        for (index, &power) in self.0.values.iter().enumerate().filter(|(_, power)| **power > LEAST_POWER) {
            let periods = self.0.place(index) - self.zero();
            let around = (0..9).map(|i| (periods + ivec2(i % 3 - 1, i / 3 - 1)).as_vec2());
            if (periods.y, periods.x) > (0, 0)
                && periods.as_vec2().length() > FEWEST_PERIODS
                && around.clone().all(|near| self.at(near) <= power)
            {
                let sums = around.map(|near| near.extend(1.0) * self.at(near).max(1.0)).sum::<Vec3>();
                peaks.push((power, sums.truncate() / sums.z));
            }
        }
        peaks.order_by(|a, b| b.0.total_cmp(&a.0));
        peaks.into_iter().take(count).map(|(_, periods)| periods).collect()
    }
}

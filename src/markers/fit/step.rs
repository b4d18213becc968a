//! One Gauss-Newton step that brings a marker's picture and its model together.

use glam::{Mat3, Vec2, Vec3, Vec4};

use super::axis::MAX_GROUPS;
use super::patch::Patch;
use super::table::{MAX_CELLS, Table};
use crate::markers::least_squares::NormalEquations;

const UNKNOWNS: usize = 16;
/// How far each unknown is expected to move in one step, in the order of [`derivatives`]. These
/// damp the step where the picture says little, as on a marker that blur has all but erased.
const SPREADS: [f32; UNKNOWNS] =
    [0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.03, 0.03, 0.2, 0.2, 0.2, 0.05, 0.3, 40.0, 0.03, 0.03];

pub struct Step {
    /// Takes the model's cell coordinates to where they really lie, in the coordinates sampled.
    pub warp: Mat3,
    /// Factors for the blur along x and y.
    pub blur_growth: Vec2,
    /// Every grey level should become `gain * level + offset`.
    pub gain: f32,
    pub offset: f32,
    /// The mean squared difference in grey levels that will remain.
    pub variance: f32,
}

/// The step for a model whose cells have the grey `levels`, blurred by `blur` cells.
pub fn step(patch: &Patch, levels: &Table, cells_across: usize, blur: Vec2) -> Option<Step> {
    let half = cells_across as f32 / 2.0;
    let sums = sum_products(patch, levels, half, blur);
    let sum = |row: usize, column: usize| f64::from(sums[row][column].element_sum());
    let (squares, count) = (sum(UNKNOWNS, UNKNOWNS), patch.sample_count() as f64);

    let mut equations = NormalEquations::<UNKNOWNS>::new();
    for (row, spread) in SPREADS.into_iter().enumerate() {
        equations.vector[row] = sum(UNKNOWNS, row);
        for column in 0..=row {
            equations.matrix[row][column] = sum(row, column);
        }
        equations.matrix[row][row] += (squares / count + 1.0) / f64::from(spread * spread);
    }
    let solution = equations.solve()?;
    let explained: f64 = solution.iter().zip(equations.vector).map(|(x, b)| x * b).sum();

    let [x0, xx, xy, y0, yx, yy, wx, wy, blur_x, blur_y, _shear, _spread, gain, offset, ..] =
        solution.map(|x| x as f32);
    let centred = Mat3::from_cols(Vec3::new(xx, yx, -wx), Vec3::new(xy, yy, -wy), Vec3::new(x0, y0, 0.0));
    let to_cells = Mat3::from_translation(Vec2::splat(half)) * Mat3::from_scale(Vec2::splat(half));
    Some(Step {
        warp: to_cells * (Mat3::IDENTITY - centred / half) * to_cells.inverse(),
        blur_growth: 1.0 + Vec2::new(blur_x, blur_y).clamp(Vec2::splat(-0.4), Vec2::splat(0.5)),
        gain: 1.0 + gain,
        offset,
        variance: ((squares - explained).max(0.0) / count) as f32,
    })
}

/// The model and its derivatives by the cell coordinates, at four samples.
#[derive(Default)]
struct Model {
    level: Vec4,
    dx: Vec4,
    dy: Vec4,
    dxx: Vec4,
    dxy: Vec4,
    dyy: Vec4,
}

/// The lower triangle of `[J r]ᵀ[J r]`, for derivatives `J` and residuals `r`, still spread over lanes.
fn sum_products(
    patch: &Patch,
    levels: &Table,
    half: f32,
    blur: Vec2,
) -> [[Vec4; UNKNOWNS + 1]; UNKNOWNS + 1] {
    // Blur is separable in the marker's own axes: first blur each row of cells along x.
    let mut blurred_rows = [[[Vec4::ZERO; 3]; MAX_CELLS]; MAX_GROUPS];
    for (blurred, across) in blurred_rows.iter_mut().zip(&patch.x.groups) {
        for (sums, row) in blurred.iter_mut().zip(&levels.0) {
            for column in across.cells.clone() {
                for (sum, &share) in sums.iter_mut().zip(&across.shares[column]) {
                    *sum += row[column] * share;
                }
            }
        }
    }

    let mut sums = [[Vec4::ZERO; UNKNOWNS + 1]; UNKNOWNS + 1];
    for (down, seen) in patch.y.groups.iter().zip(patch.rows.chunks_exact(4)) {
        for (index, (across, blurred)) in patch.x.groups.iter().zip(&blurred_rows).enumerate() {
            let mut block = [[Vec4::ZERO; UNKNOWNS + 1]; 4];
            for (lane, terms) in block.iter_mut().enumerate() {
                let mut model = Model::default();
                for row in down.cells.clone() {
                    let ([level, dx, dxx], [share, dy, dyy]) = (blurred[row], &down.shares[row]);
                    model.level += level * share[lane];
                    model.dx += dx * share[lane];
                    model.dy += level * dy[lane];
                    model.dxx += dxx * share[lane];
                    model.dxy += dx * dy[lane];
                    model.dyy += level * dyy[lane];
                }
                *terms = derivatives(
                    &model,
                    across.at / half - 1.0,
                    down.at[lane] / half - 1.0,
                    blur,
                    seen[lane][index],
                );
            }
            for (row, sums) in sums.iter_mut().enumerate() {
                let [a, b, c, d] = [block[0][row], block[1][row], block[2][row], block[3][row]];
                for (column, sum) in sums[..=row].iter_mut().enumerate() {
                    *sum += (a * block[0][column] + b * block[1][column])
                        + (c * block[2][column] + d * block[3][column]);
                }
            }
        }
    }
    sums
}

/// How the model changes with each unknown at `(x, y)` in the square from -1 to 1, and then the residual.
fn derivatives(model: &Model, x: Vec4, y: f32, blur: Vec2, seen: Vec4) -> [Vec4; UNKNOWNS + 1] {
    let &Model { level, dx, dy, dxx, dxy, dyy } = model;
    let outwards = dx * x + dy * y;
    [
        // The homography.
        dx,
        dx * x,
        dx * y,
        dy,
        dy * x,
        dy * y,
        outwards * x,
        outwards * y,
        // The blur: along x, along y, and along a diagonal, as shake or a sheared view makes it.
        dxx * (blur.x * blur.x),
        dyy * (blur.y * blur.y),
        dxy * (blur.x * blur.y),
        // White spreading into black or the reverse, by glare, gamma or ink. Left out, it would pass
        // for a change of size.
        ((dx * blur.x) * (dx * blur.x) + (dy * blur.y) * (dy * blur.y)).sqrt(),
        // The exposure.
        level,
        Vec4::ONE,
        // Any slope in the light that the model lacks, which would pass for a shift.
        level * x,
        level * y,
        seen - level,
    ]
}

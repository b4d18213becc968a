//! One Gauss-Newton step that brings a marker's picture and its model together.

use glam::{Mat2, Mat3, Vec2, Vec3, Vec4};

use super::axis::MAX_GROUPS;
use super::patch::Patch;
use super::placement::Placement;
use super::table::{MAX_CELLS, Table};
use crate::geometry::{Homography, NormalEquations};

const UNKNOWNS: usize = 21;
/// All but the last five, which bow the marker.
const FLAT_UNKNOWNS: usize = 16;
/// How far each unknown is expected to move in one step, in the order of [`terms`]. These damp the step
/// where the picture says little, as on a marker that blur has all but erased.
const SPREADS: [f32; UNKNOWNS] = [
    0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.03, 0.03, // homography
    0.2, 0.2, 0.2, 0.05, // blur
    0.3, 40.0, 0.03, 0.03, // light
    0.05, 0.05, 0.05, 0.05, 0.02, // bow
];
/// Which of them is white spreading into black, and a spread that keeps an unknown at zero.
const SPREADING: usize = 11;
const HELD: f32 = 1e-4;
/// A bow makes the corners noisier, so a marker gets one only if that explains this many times the
/// variance of a sample: far more than five unknowns do by chance.
const MIN_BOW_GAIN: f64 = 60.0;
/// The model is far from linear in the blur, so one step changes that by at most this share.
const MAX_BLUR_CHANGE: f32 = 0.45;

/// Samples this near to the border's inner edge, in cells, show what lies inside it and not the square's edge.
const INSIDE_CELLS: f32 = 0.5;

/// What a step may change, and which samples it goes by.
#[derive(Clone, Copy)]
pub struct Rules {
    pub may_bow: bool,
    /// A sample that is this many grey levels off counts a quarter, and one that is farther off hardly at all.
    pub outlier_levels: Option<f32>,
    /// Whether the samples inside the border count for nothing.
    pub ignores_inside: bool,
    /// The width of that border.
    pub border_cells: usize,
}

pub struct Step {
    pub placement: Placement,
    /// Factors for the blur along x and y.
    pub blur_growth: Vec2,
    /// Every grey level should become `gain * level + offset`.
    pub gain: f32,
    pub offset: f32,
    /// The mean squared difference in grey levels that will remain.
    pub variance: f32,
    /// The same before the step, inside the border and at its outer edge.
    pub zone_variances: [f32; 2],
    /// The share of the samples' weight that outliers have lost.
    pub outlier_share: f32,
    /// Half the covariance of the blur along x and y, in square cells.
    pub blur_shear: f32,
}

/// The step for a model whose cells have the grey `levels`, blurred by `blur` cells.
pub fn step(patch: &Patch, levels: &Table, placement: &Placement, blur: Vec2, rules: Rules) -> Option<Step> {
    let may_bow = rules.may_bow;
    let unknowns = if may_bow { UNKNOWNS } else { FLAT_UNKNOWNS };
    let (sums, tally) = sum_products(patch, levels, placement.half(), blur, rules);
    let sum = |row: usize, column: usize| f64::from(sums[row][column].element_sum());
    let [weight, inside_weight, inside_squares] = tally.map(Vec4::element_sum);
    let (squares, count) = (sum(0, 0), f64::from(weight));

    let mut equations = NormalEquations::<UNKNOWNS>::new();
    for (row, spread) in SPREADS[..unknowns].iter().enumerate() {
        equations.vector[row] = sum(row + 1, 0);
        for column in 0..=row {
            equations.matrix[row][column] = sum(row + 1, column + 1);
        }
        // With one edge to each side, nothing tells spreading white from a smaller square.
        let spread = if rules.ignores_inside && row == SPREADING { HELD } else { *spread };
        equations.matrix[row][row] += (squares / count + 1.0) / f64::from(spread * spread);
    }
    let solve = |unknowns| {
        let solution = equations.solve(unknowns)?;
        let explained: f64 = solution.iter().zip(&equations.vector).map(|(x, b)| x * b).sum();
        Some((solution, (squares - explained).max(0.0) / count))
    };
    let (mut solution, mut variance) = solve(unknowns)?;
    if may_bow && !placement.is_bowed() {
        let flat = solve(FLAT_UNKNOWNS)?;
        if (flat.1 - variance) * count < MIN_BOW_GAIN * variance {
            (solution, variance) = flat;
        }
    }

    let [homography @ .., blur_x, blur_y, shear, _, gain, offset, _, _, a, b, c, d, barrel] =
        solution.map(|x| x as f32);
    // The solution says how to move the model, so the samples go the opposite way.
    Some(Step {
        placement: Placement {
            to_pixels: placement.to_pixels * warp(homography, placement.half()),
            bow: placement.bow - Mat2::from_cols_array(&[a, b, c, d]),
            barrel: placement.barrel - barrel,
            ..*placement
        },
        blur_growth: 1.0
            + Vec2::new(blur_x, blur_y).clamp(Vec2::splat(-MAX_BLUR_CHANGE), Vec2::splat(MAX_BLUR_CHANGE)),
        gain: 1.0 + gain,
        offset,
        variance: variance as f32,
        zone_variances: [
            inside_squares / inside_weight,
            (squares as f32 - inside_squares) / (weight - inside_weight),
        ],
        outlier_share: 1.0 - weight / patch.sample_count() as f32,
        blur_shear: shear * blur.x * blur.y,
    })
}

/// Undoes a small homography of the model, in the cells of a marker that is twice `half` across.
fn warp([x0, xx, xy, y0, yx, yy, wx, wy]: [f32; 8], half: f32) -> Homography {
    let shift = Mat3::from_cols(Vec3::new(xx, yx, -wx), Vec3::new(xy, yy, -wy), Vec3::new(x0, y0, 0.0));
    let to_cells = Homography::scale_and_shift(Vec2::splat(half), Vec2::splat(half)).0;
    Homography(to_cells * (Mat3::IDENTITY - shift / half) * to_cells.inverse())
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

/// The lower triangle of `[r J]ᵀ[r J]`, for residuals `r` and derivatives `J`, still spread over lanes. Then
/// the weight of all samples, that of those inside the border, and their squared residuals.
fn sum_products(
    patch: &Patch,
    levels: &Table,
    half: f32,
    blur: Vec2,
    rules: Rules,
) -> ([[Vec4; UNKNOWNS + 1]; UNKNOWNS + 1], [Vec4; 3]) {
    let unknowns = if rules.may_bow { UNKNOWNS } else { FLAT_UNKNOWNS };
    let reach = Vec4::splat(half - rules.border_cells as f32 + INSIDE_CELLS);
    let inside = |at: Vec4| Vec4::select((at - half).abs().cmplt(reach), Vec4::ONE, Vec4::ZERO);
    let mut tally = [Vec4::ZERO; 3];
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
            for (lane, row_terms) in block.iter_mut().enumerate() {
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
                *row_terms = terms(
                    &model,
                    across.at / half - 1.0,
                    down.at[lane] / half - 1.0,
                    blur,
                    seen[lane][index],
                );
                let (is_inside, mut weight) = (inside(across.at) * inside(down.at)[lane], Vec4::ONE);
                if rules.ignores_inside || rules.outlier_levels.is_some() {
                    let off = rules.outlier_levels.map_or(Vec4::ZERO, |levels| row_terms[0] / levels);
                    let root = (1.0 - is_inside * f32::from(rules.ignores_inside)) / (1.0 + off * off);
                    row_terms.iter_mut().for_each(|term| *term *= root);
                    weight = root * root;
                }
                tally = [
                    tally[0] + weight,
                    tally[1] + weight * is_inside,
                    tally[2] + is_inside * row_terms[0] * row_terms[0],
                ];
            }
            for (row, sums) in sums[..=unknowns].iter_mut().enumerate() {
                let [a, b, c, d] = [block[0][row], block[1][row], block[2][row], block[3][row]];
                for (column, sum) in sums[..=row].iter_mut().enumerate() {
                    *sum += (a * block[0][column] + b * block[1][column])
                        + (c * block[2][column] + d * block[3][column]);
                }
            }
        }
    }
    (sums, tally)
}

/// The residual at `(x, y)` in the square from -1 to 1, then how the model changes there with each unknown.
fn terms(model: &Model, x: Vec4, y: f32, blur: Vec2, seen: Vec4) -> [Vec4; UNKNOWNS + 1] {
    let &Model { level, dx, dy, dxx, dxy, dyy } = model;
    let outwards = dx * x + dy * y;
    [
        seen - level,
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
        // The bow.
        dx * (x * x - 1.0),
        dy * (x * x - 1.0),
        dx * (y * y - 1.0),
        dy * (y * y - 1.0),
        outwards * (x * x + y * y - 2.0),
    ]
}

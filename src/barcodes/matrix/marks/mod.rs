//! Redraws a symbol that is marked directly on a part as plain squares, which the other readers can read.
//!
//! A peened dot under side light is half bright and half dark, and no threshold finds it. But all marks of one
//! symbol lie on a grid and look alike. So the grid is found in the spectrum and followed, a mark's template
//! and the metal's grain are learnt from the cells themselves, and each cell is matched against those.

mod follow;
mod fourier;
mod model;
mod spectrum;
mod templates;
#[cfg(test)]
mod tests;

use glam::{Affine2, IVec2, Vec2, Vec4, ivec2};

use self::follow::{MarkFeatures, MarkGrid, clipped};
use self::templates::{EVEN, Patch, Patches, SAMPLES};
use super::grid::Grid;
use super::raster::Raster;
use super::symbol::Findings;
use crate::frame::Plane;
use crate::geometry::Quad;

/// Pixels to a module in a drawing.
const MODULE_PX: usize = 3;

/// What may tell a mark from bare metal.
#[derive(Clone, Copy, PartialEq)]
enum Cue {
    Grey,
    /// The pattern of light and shade that the mean cell has, since marks are in half of them.
    Shape,
    Roughness,
}

/// A first guess at the template of a mark.
struct Guess {
    cue: Cue,
    /// From the cells that were followed to the marks' own, in samples.
    offset: IVec2,
    template: Patch,
    bimodality: f32,
}

/// Redraws the symbol in the middle of `focus` on each likely grid until `read_drawing` reads it.
/// That is given the drawing, and its map from modules to pixels with the origin on a grid crossing in the middle.
pub fn read(
    picture: &Raster,
    focus: &Quad,
    findings: &mut Findings,
    read_drawing: impl Fn(&Raster, Affine2, &mut Findings),
) {
    /// Following a cell, or drawing and searching it, costs about as much as tracking two modules.
    const MODULES_PER_CELL: i32 = 2;
    for seed in spectrum::grids(picture, focus) {
        if !findings.has_budget() {
            return;
        }
        let Some(mut grid) = MarkGrid::around(picture, seed) else { continue };
        let guess = clearest_guess(&grid).filter(|_| grid.grow().is_some());
        let cost = MODULES_PER_CELL * grid.size().element_product();
        findings.spend(cost);
        let Some(guess) = guess else { continue };
        let Some(drawing) = guess.drawing(&grid.features(), &grid.weights) else { continue };
        let middle = Affine2::from_scale(Vec2::splat(MODULE_PX as f32))
            * Affine2::from_translation((grid.size() / 2).as_vec2());
        let known = findings.symbols.len();
        findings.within(
            |at| grid.pixel(at / MODULE_PX as f32 + guess.offset.as_vec2() / SAMPLES as f32),
            |findings| read_drawing(&drawing, middle, findings),
        );
        findings.spend(cost);
        if findings.symbols.len() > known {
            return;
        }
    }
}

/// The guess that most clearly parts the central cells in two kinds, if any does so as data would.
fn clearest_guess(grid: &MarkGrid) -> Option<Guess> {
    const REACH: i32 = 7;
    /// Noise has 0.64.
    const LEAST_BIMODALITY: f32 = 0.7;
    /// Data has about 0.15, and lines of text and weaves mostly more than this.
    const MOST_LIKENESS: f32 = 0.45;
    /// A cell's middle counts most.
    const MIDDLE: Vec4 = Vec4::new(0.1, 0.2, 0.2, 0.1);
    let MarkFeatures { gradients, greys } = grid.features_within([IVec2::splat(REACH + 1); 2]);
    let (gradients, greys) = (clipped(&gradients), clipped(&greys));
    let mut clearest: Option<Guess> = None;
    for cue in [Cue::Grey, Cue::Shape, Cue::Roughness] {
        let mut best: Option<(Guess, Grid)> = None;
        // Cells that straddle two marks have more kinds than two.
        for offset in (0..SAMPLES * SAMPLES).map(|i| ivec2(i % SAMPLES, i / SAMPLES) - SAMPLES / 2) {
            let feature = if cue == Cue::Roughness { &gradients } else { &greys };
            let patches = Patches::of(feature, offset + SAMPLES, IVec2::splat(2 * REACH));
            let middle = || Some(MIDDLE.to_array().map(|weight| weight * MIDDLE));
            let Some(template) = (if cue == Cue::Shape { patches.common_template() } else { middle() })
            else {
                continue;
            };
            let matches = patches.matched(&template);
            let bimodality = bimodality(&matches);
            if best.as_ref().is_none_or(|(best, _)| bimodality > best.bimodality) {
                best = Some((Guess { cue, offset, template, bimodality }, matches));
            }
        }
        let Some((guess, matches)) = best else { continue };
        let least = clearest.as_ref().map_or(LEAST_BIMODALITY, |clearest| clearest.bimodality);
        if guess.bimodality > least && likeness(&matches) < MOST_LIKENESS {
            clearest = Some(guess);
        }
    }
    clearest
}

impl Guess {
    /// The symbol in plain squares.
    fn drawing(&self, features: &MarkFeatures, weights: &Grid) -> Option<Raster> {
        let patches = |feature: &Grid| Patches::of(feature, self.offset, weights.size);
        let feature = if self.cue == Cue::Roughness { &features.gradients } else { &features.greys };
        let guessed = patches(&clipped(feature)).matched(&self.template);
        // Bare metal is flat and a mark is not, which tells which kind is which.
        let roughness = patches(&features.gradients).matched(&EVEN);
        let weighted = guessed.zip(weights, |value, weight| value * weight);
        let mean = weighted.mean() / (weights.mean() + f32::EPSILON);
        let deviations = weighted.zip(weights, |value, weight| value - mean * weight);
        let marked = deviations.zip(&roughness, |value, rough| value * rough).mean().signum();
        let matches =
            model::matches(&patches(&features.greys), &guessed.map(|value| marked * value), weights)?;
        let rows = matches.values.chunks_exact(matches.size.x as usize).flat_map(|row| [row; MODULE_PX]);
        let levels = rows.flatten().flat_map(|value| [(128.0 - 60.0 * value) as u8; MODULE_PX]).collect();
        let [width, height] = matches.size.to_array().map(|modules| modules as usize * MODULE_PX);
        Raster::new(Plane { width, height, levels })
    }
}

/// Up to 1, for values of two kinds that are equally common.
fn bimodality(matches: &Grid) -> f32 {
    let deviations = matches.deviations();
    deviations.mean().powi(2) / (deviations.map(|deviation| deviation * deviation).mean() + f32::EPSILON)
}

/// The strongest correlation between cells that are two or three apart.
fn likeness(matches: &Grid) -> f32 {
    let (mean, width) = (matches.mean(), matches.size.x as usize);
    let signs = matches.map(|value| 1.0_f32.copysign(value - mean)).values;
    let correlation = |lag: usize| {
        signs.iter().zip(&signs[lag..]).map(|(a, b)| a * b).sum::<f32>().abs() / (signs.len() - lag) as f32
    };
    [2, 3, 2 * width, 3 * width].map(correlation).into_iter().fold(0.0, f32::max)
}

//! Tells marked cells from bare ones by a model of the metal, which is fitted to the cells themselves.
//!
//! A cell's samples are a sum of templates, one for its own mark and one for each neighbour's, plus grain. Grain is
//! largely predictable from the samples just before it, so it is filtered out (whitened) before the templates are
//! matched. Each round fits the model to the labels so far and then corrects the labels by it.

use glam::{IVec2, Vec4, ivec2};

use super::templates::{Patch, Patches, SAMPLES, dot};
use crate::barcodes::matrix::grid::Grid;
use crate::barcodes::matrix::levels::{self, WIDE_RADIUS};
use crate::geometry::{NormalEquations, median};

/// The labels of the three by three cells around one, row by row, and a constant for bare metal.
const TERMS: usize = 10;
const OWN_TERM: usize = 4;
/// Cells of less weight than this lie outside the symbol.
const LEAST_WEIGHT: f32 = 0.1;

/// About 1 for each marked cell and -1 for each bare one. `guessed` is greater for the marked ones on the whole,
/// and `weights` say which cells belong to the symbol.
pub fn matches(cells: &Patches, guessed: &Grid, weights: &Grid) -> Option<Grid> {
    const ROUNDS: usize = 2;
    // `normalized` expects grey levels, and takes a contrast under one for none.
    let mut matches = levels::normalized(&guessed.map(|value| 100.0 * value), WIDE_RADIUS);
    let (samples, mut labels) = (cells.samples(), matches.map(|value| (3.0 * value).clamp(-1.0, 1.0)));
    for _ in 0..ROUNDS {
        let grain = Templates::fit(cells, &labels, weights)?.errors(cells, &labels).samples();
        let cells = Patches::of(&whitened(&samples, &grain, weights)?, IVec2::ZERO, cells.size);
        let templates = Templates::fit(&cells, &labels, weights)?;
        // Neighbours that both changed at once would overshoot, so the first step is a half one.
        for step in [0.5, 1.0] {
            matches = templates.matched(&templates.errors(&cells, &labels), &labels, weights)?;
            labels = labels.zip(&matches, |old, new| old + step * ((2.0 * new).clamp(-1.0, 1.0) - old));
        }
    }
    Some(matches)
}

/// What each term adds to a cell's samples.
struct Templates([Patch; TERMS]);

impl Templates {
    fn fit(cells: &Patches, labels: &Grid, weights: &Grid) -> Option<Self> {
        let (mut fit, mut sums) = (NormalEquations::with_priors([1.0; TERMS]), [[Vec4::ZERO; 4]; TERMS]);
        for index in inside(weights) {
            let (terms, weight) = (terms(labels, index), weights.values[index]);
            fit.add_weighted(terms, 0.0, weight);
            for (sum, term) in sums.iter_mut().zip(terms) {
                add(sum, &cells.cells[index], weight * term);
            }
        }
        // All samples of a cell share one matrix.
        for sample in 0..16 {
            let (y, x) = (sample / 4, sample % 4);
            (0..TERMS).for_each(|term| fit.vector[term] = sums[term][y][x].into());
            sums.iter_mut().zip(fit.solution()?).for_each(|(template, value)| template[y][x] = value);
        }
        Some(Self(sums))
    }

    /// What these templates and `labels` leave unexplained.
    fn errors(&self, cells: &Patches, labels: &Grid) -> Patches {
        let mut errors = cells.clone();
        for (index, error) in errors.cells.iter_mut().enumerate() {
            self.0.iter().zip(terms(labels, index)).for_each(|(template, term)| add(error, template, -term));
        }
        errors
    }

    /// For each cell, the label that would best explain the `errors` in it and around it.
    fn matched(&self, errors: &Patches, labels: &Grid, weights: &Grid) -> Option<Grid> {
        /// A glint leaves at least this many times the median error.
        const GLINT: f32 = 2.0;
        /// In clean print the median is taken to be larger by this share of a mark's energy.
        const LEAST_ERROR: f32 = 0.1;
        let around = &self.0[..TERMS - 1];
        let energy = around.iter().map(|template| dot(template, template)).sum::<f32>() + f32::EPSILON;
        let (mut matches, mut misfits, width) = (labels.clone(), labels.clone(), labels.size.x as usize);
        for (index, error) in errors.cells.iter().enumerate() {
            for (term, template) in around.iter().enumerate() {
                if let Some(value) = matches.values.get_mut(neighbour(index, term, width)) {
                    *value += dot(error, template) / energy;
                }
            }
        }
        for (index, misfit) in misfits.values.iter_mut().enumerate() {
            let mut error = errors.cells[index];
            add(&mut error, &self.0[OWN_TERM], *misfit - matches.values[index]);
            *misfit = dot(&error, &error);
        }
        let usual =
            median(inside(weights).map(|index| misfits.values[index]).collect())? + LEAST_ERROR * energy;
        // Bare metal is flat and does not glint, so a cell that is like neither kind is marked.
        Some(matches.zip(&misfits, |value, misfit| {
            value + (1.0 - value).max(0.0) * (misfit / usual - GLINT).clamp(0.0, 1.0)
        }))
    }
}

/// `samples` less what the samples before each one predict of it, by the filter that best predicts `grain`.
fn whitened(samples: &Grid, grain: &Grid, weights: &Grid) -> Option<Grid> {
    /// How far left of a sample and above it those lie that predict it.
    const BEFORE: [(i32, i32); TERMS] =
        [(1, 0), (2, 0), (-2, 1), (-1, 1), (0, 1), (1, 1), (2, 1), (-1, 2), (0, 2), (1, 2)];
    /// The samples of a cell that the filter is fitted to: one in each row and column.
    const FITTED: [IVec2; 4] = [ivec2(1, 0), ivec2(3, 1), ivec2(0, 2), ivec2(2, 3)];
    let mut fit = NormalEquations::with_priors([0.1; TERMS]);
    for index in inside(weights) {
        let corner = SAMPLES * weights.place(index);
        for at in FITTED.map(|sample| corner + sample) {
            let mut before = [0.0; TERMS];
            before.iter_mut().zip(BEFORE).for_each(|(value, (x, y))| *value = grain.at(at - ivec2(x, y)));
            fit.add_weighted(before, grain.at(at), weights.values[index]);
        }
    }
    let mut result = samples.clone();
    for ((x, y), tap) in BEFORE.into_iter().zip(fit.solution()?) {
        let later = &mut result.values[(y * samples.size.x + x) as usize..];
        later.iter_mut().zip(&samples.values).for_each(|(value, before)| *value -= tap * before);
    }
    Some(result)
}

/// The indices of the symbol's cells.
fn inside(weights: &Grid) -> impl Iterator<Item = usize> {
    (0..weights.values.len()).filter(|&index| weights.values[index] > LEAST_WEIGHT)
}

fn terms(labels: &Grid, index: usize) -> [f32; TERMS] {
    let mut terms = [1.0; TERMS];
    for (term, label) in terms[..TERMS - 1].iter_mut().enumerate() {
        *label = labels.values.get(neighbour(index, term, labels.size.x as usize)).copied().unwrap_or(-1.0);
    }
    terms
}

/// The index of the cell that gives `term` to the one at `index`. Rows run on into each other, which joins only
/// quiet zones.
fn neighbour(index: usize, term: usize, width: usize) -> usize {
    (index + term / 3 * width + term % 3).wrapping_sub(width + 1)
}

fn add(sum: &mut Patch, patch: &Patch, weight: f32) {
    (0..4).for_each(|y| sum[y] += patch[y] * weight);
}

//! Reads codewords from their grey, where blur has merged their edges.
//!
//! The picture is modelled as the symbol's modules under an unknown blur. Each round fits that blur to the
//! modules as they are believed so far, moves the grid to where the model fits better, and then weighs all
//! 929 values of each codeword against what its neighbours leave unexplained. A codeword's modules become
//! the mean of its values by their likelihood, so that an unsure one does not mislead its neighbours.

use glam::{IVec2, Vec2, ivec2, vec2};

use super::layout::Layout;
use super::patterns::{self, CODEWORD_MODULES, VALUES};
use crate::barcodes::matrix::correction::Word;
use crate::barcodes::matrix::grid::{Grid, is_within};
use crate::barcodes::matrix::raster::Raster;
use crate::barcodes::payload::Payload;
use crate::geometry::NormalEquations;

const ROUNDS: usize = 12;
/// The blur reaches three modules along a row and one row across it, and whitening one module further.
const REACH: IVec2 = ivec2(4, 1);
const TAPS: usize = 2 * REACH.x as usize + 1;
/// Light and the grid's errors are taken to be even within this many modules and rows.
const EVEN: [usize; 2] = [17, 4];
/// The errors of neighbouring modules are alike. Taking this share of each from the other decorrelates them.
const WHITENING: f32 = 0.3;

/// Decodes the symbol of `layout`. `pixel` maps modules and rows to pixels, and must be good to about half a module
/// and a third of a row.
pub fn decode(picture: &Raster, layout: &Layout, pixel: &dyn Fn(Vec2) -> Vec2) -> Option<Payload> {
    /// Under this share of the grey explained, the symbol is not where or what it was thought to be.
    const LEAST_FIT: f32 = 0.45;
    let mut model = Model::new(layout);
    for round in 0..ROUNDS {
        let [greys, slopes @ ..] = model.sample(picture, pixel);
        let (blur, errors) = model.fit_blur(&greys, round == 0)?;
        let signal = blur.as_flattened().iter().map(|tap| tap * tap).sum::<f32>();
        let errors = model.remove_light(&errors);
        if round >= 2 && signal < LEAST_FIT * (signal + model.mean_square(&errors)) {
            break;
        }
        model.move_grid(&errors, &slopes, signal);
        let words = model.weigh_codewords(layout, &blur, &errors);
        if let Some(payload) = layout.decode(&words) {
            return Some(payload);
        }
    }
    None
}

/// Every grid here has the symbol's modules and a margin of [`REACH`].
struct Model {
    /// From -1 for paper to 1 for ink.
    modules: Grid,
    /// 1 inside the symbol, 0 in the margin.
    inside: Grid,
    /// How far each module lies from its place, in modules and in rows.
    shifts: [Grid; 2],
    /// The unevenness of the light.
    light: Grid,
}

impl Model {
    fn new(layout: &Layout) -> Self {
        let size = layout.modules.size;
        let is_inside = |at: IVec2| is_within(at - REACH, size);
        let grid = |value: &dyn Fn(IVec2) -> f32| Grid::from_fn(size + 2 * REACH, value);
        let mut modules = grid(&|at| if is_inside(at) { layout.modules.at(at - REACH) } else { -1.0 });
        // Every codeword begins with ink and ends with paper.
        for row in 0..layout.rows() {
            let row = &mut modules.row_mut(row + REACH.y as usize)[REACH.x as usize..];
            layout.columns.iter().for_each(|&x| (row[x], row[x + CODEWORD_MODULES - 1]) = (1.0, -1.0));
        }
        let zeros = grid(&|_| 0.0);
        let inside = grid(&|at| f32::from(is_inside(at)));
        Self { modules, inside, shifts: [zeros.clone(), zeros.clone()], light: zeros }
    }

    /// The grey of each module, and its slopes along and across the rows.
    fn sample(&self, picture: &Raster, pixel: &dyn Fn(Vec2) -> Vec2) -> [Grid; 3] {
        let mut grids = [(); 3].map(|()| self.inside.clone());
        for (index, _) in self.inside.values.iter().enumerate().filter(|(_, inside)| **inside > 0.0) {
            let place = (self.inside.place(index) - REACH).as_vec2() + 0.5;
            let place = place + vec2(self.shifts[0].values[index], self.shifts[1].values[index]);
            let centre = pixel(place);
            let [along, down] = Vec2::AXES.map(|axis| pixel(place + axis) - centre);
            let pair = |step: Vec2| [centre - step, centre + step].map(|at| picture.sample(at));
            let ([upper, lower], [left, right], [top, bottom]) =
                (pair(0.2 * down), pair(0.5 * along), pair(0.4 * down));
            let values =
                [upper.midpoint(lower) - self.light.values[index], right - left, (bottom - top) / 0.8];
            grids.iter_mut().zip(values).for_each(|(grid, value)| grid.values[index] = value);
        }
        grids
    }

    /// The even blur that best turns the modules into `greys`, for the rows above, at and below, and what it
    /// leaves unexplained. At first it is fitted only where the modules are known.
    fn fit_blur(&self, greys: &Grid, is_first: bool) -> Option<([[f32; TAPS]; 3], Grid)> {
        const FITTED_MODULES: usize = 1500;
        let (modules, width) = (&self.modules.values, self.modules.size.x as usize);
        let terms = |i: usize| {
            let pair = |i: usize, x: usize| if x == 0 { modules[i] } else { modules[i - x] + modules[i + x] };
            let mut terms = [1.0; 10];
            for x in 0..4 {
                (terms[x], terms[4 + x]) = (pair(i, x), pair(i - width, x) + pair(i + width, x));
            }
            // Spread ink and a camera's tone curve make the grey at an edge differ from the mean of its sides.
            terms[8] = modules[i] * pair(i, 1);
            terms
        };
        let inside = (0..modules.len()).filter(|&i| self.inside.values[i] > 0.0);
        let is_known = |&i: &usize| !is_first || modules[i - 1..=i + 1].iter().all(|module| *module != 0.0);
        let known: Vec<usize> = inside.clone().filter(is_known).collect();
        let mut fit = NormalEquations::with_priors([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0]);
        for &i in known.iter().step_by(1 + known.len() / FITTED_MODULES) {
            fit.add_weighted(terms(i), greys.values[i], 1.0);
        }
        let weights = fit.solution()?;
        let mut errors = self.inside.clone();
        for i in inside {
            errors.values[i] =
                greys.values[i] - terms(i).iter().zip(weights).map(|(a, b)| a * b).sum::<f32>();
        }
        let taps = |first: usize| {
            std::array::from_fn(|tap| {
                Some(tap.abs_diff(TAPS / 2)).filter(|&x| x < 4).map_or(0.0, |x| weights[first + x])
            })
        };
        Some(([taps(4), taps(0), taps(4)], errors))
    }

    /// Puts the slow part of `errors` down to the light, and returns the rest.
    fn remove_light(&mut self, errors: &Grid) -> Grid {
        let slow = self.local_mean(errors).zip(&self.inside, |mean, inside| mean * inside);
        self.light = self.light.zip(&slow, |light, more| light + more);
        errors.zip(&slow, |error, slow| error - slow)
    }

    /// One step of Lucas and Kanade's alignment on each axis, for every neighbourhood.
    fn move_grid(&mut self, errors: &Grid, slopes: &[Grid; 2], signal: f32) {
        const MOST_STEP: f32 = 0.3;
        /// Holds the grid still where the picture has no slope to tell its place by.
        const DAMPING: f32 = 0.05;
        for (axis, slope) in slopes.iter().enumerate() {
            let around = [EVEN[0], EVEN[1] * (1 + axis)];
            let smooth = |of: &Grid| slope.zip(of, |a, b| a * b).oblong_mean(around).oblong_mean([8, 1]);
            let steps =
                smooth(errors).zip(&smooth(slope), |pull, stiffness| pull / (stiffness + DAMPING * signal));
            self.shifts[axis] =
                self.shifts[axis].zip(&steps, |shift, step| shift - step.clamp(-MOST_STEP, MOST_STEP));
        }
    }

    /// Updates each codeword's modules in turn, and returns its likeliest value.
    fn weigh_codewords(&mut self, layout: &Layout, blur: &[[f32; TAPS]; 3], errors: &Grid) -> Vec<Word> {
        /// Errors are not independent even when whitened, so each counts for a half.
        const TEMPERATURE: f32 = 2.0;
        let blur = blur.map(|mut taps| {
            whiten(&mut taps);
            taps
        });
        let mut errors = errors.clone();
        (0..errors.size.y as usize).for_each(|row| whiten(errors.row_mut(row)));
        // Under a glint the noise is greater, and the codewords there less sure.
        let (noise, usual_noise) =
            (self.local_mean(&errors.zip(&errors, |a, b| a * b)), self.mean_square(&errors));
        let matcher = Matcher::new(&blur);
        let mut words = Vec::new();
        for (row, &x) in (0..layout.rows()).flat_map(|row| layout.columns.iter().map(move |x| (row, x))) {
            let modules = &mut self.modules.row_mut(row + 1)[x + REACH.x as usize..][..CODEWORD_MODULES];
            let pulls = std::array::from_fn(|module| {
                let mut pull = 0.0;
                for (y, taps) in blur.iter().enumerate() {
                    pull += taps
                        .iter()
                        .zip(&errors.row_mut(row + y)[x + module..])
                        .map(|(a, b)| a * b)
                        .sum::<f32>();
                }
                let own = modules
                    .iter()
                    .enumerate()
                    .map(|(other, ink)| ink * matcher.overlaps[module.abs_diff(other)]);
                pull + own.sum::<f32>()
            });
            let noise =
                noise.at(ivec2((x + CODEWORD_MODULES / 2) as i32, row as i32) + REACH).midpoint(usual_noise);
            let (word, means) =
                matcher.weigh(layout.first_cluster + row, &pulls, TEMPERATURE * noise + f32::EPSILON);
            for (module, (ink, mean)) in modules.iter_mut().zip(means).enumerate() {
                let change = mean - std::mem::replace(ink, mean);
                for (y, taps) in blur.iter().enumerate() {
                    errors.row_mut(row + y)[x + module..]
                        .iter_mut()
                        .zip(taps)
                        .for_each(|(error, tap)| *error -= tap * change);
                }
            }
            words.push(word);
        }
        words
    }

    fn local_mean(&self, values: &Grid) -> Grid {
        values.oblong_mean(EVEN).zip(&self.inside.oblong_mean(EVEN), |sum, share| sum / share)
    }

    fn mean_square(&self, errors: &Grid) -> f32 {
        errors.values.iter().map(|error| error * error).sum::<f32>() / self.inside.values.iter().sum::<f32>()
    }
}

fn whiten(values: &mut [f32]) {
    let mut before = 0.0;
    for i in 0..values.len() {
        let after = values.get(i + 1).copied().unwrap_or(0.0);
        (before, values[i]) = (values[i], values[i] - WHITENING * (before + after));
    }
}

/// Scores all values of a codeword under one blur.
struct Matcher {
    /// The product of two modules' blurred images, by how far apart they are.
    overlaps: [f32; CODEWORD_MODULES],
    /// Half the square of each blurred codeword, by cluster and value.
    energies: Vec<f32>,
}

impl Matcher {
    fn new(blur: &[[f32; TAPS]; 3]) -> Self {
        let overlap = |taps: &[f32; TAPS], apart: usize| {
            taps.iter().zip(taps.iter().skip(apart)).map(|(a, b)| a * b).sum::<f32>()
        };
        let overlaps: [f32; CODEWORD_MODULES] =
            std::array::from_fn(|apart| blur.iter().map(|taps| overlap(taps, apart)).sum());
        let energy = |&pattern: &u32| {
            let unlike = |apart: usize| {
                ((pattern ^ pattern >> apart) & ((1 << (CODEWORD_MODULES - apart)) - 1)).count_ones()
            };
            (1..TAPS - 2).map(|apart| -2.0 * overlaps[apart] * unlike(apart) as f32).sum::<f32>()
        };
        Self { overlaps, energies: (0..3).flat_map(patterns::cluster).map(energy).collect() }
    }

    /// The likeliest value in a `row`, and the mean modules of all, given how the grey `pulls` each to ink.
    fn weigh(
        &self,
        row: usize,
        pulls: &[f32; CODEWORD_MODULES],
        noise: f32,
    ) -> (Word, [f32; CODEWORD_MODULES]) {
        /// Values less likely than the best by this many powers of e are left out.
        const NEGLIGIBLE: f32 = 6.0;
        /// A value's doubt rises by one under each of these chances.
        const CHANCES: [f32; 4] = [0.999, 0.97, 0.8, 0.5];
        // Three tables of the sums over six modules each make a codeword's score three look-ups.
        let mut sums = [[0.0; 64]; 3];
        for (table, bits) in (0..3).flat_map(|table| (1..64_usize).map(move |bits| (table, bits))) {
            let pull = pulls.iter().rev().nth(6 * table + bits.trailing_zeros() as usize);
            sums[table][bits] = sums[table][bits & (bits - 1)] + 2.0 * pull.unwrap_or(&0.0);
        }
        let (patterns, mut scores, mut best) = (patterns::cluster(row), [0.0; VALUES], 0);
        for (value, (&pattern, energy)) in patterns.iter().zip(&self.energies[row % 3 * VALUES..]).enumerate()
        {
            let part = |table: usize| sums[table][pattern as usize >> (6 * table) & 63];
            scores[value] = part(0) + part(1) + part(2) - energy;
            best = if scores[value] > scores[best] { value } else { best };
        }
        let (mut means, mut modules, mut total) = ([0.0; CODEWORD_MODULES], [0.0; CODEWORD_MODULES], 0.0);
        let floor = scores[best] - NEGLIGIBLE * noise;
        for (&pattern, score) in patterns.iter().zip(scores).filter(|(_, score)| *score >= floor) {
            let odds = ((score - scores[best]) / noise).exp();
            patterns::draw(pattern, &mut modules);
            means.iter_mut().zip(modules).for_each(|(mean, module)| *mean += odds * module);
            total += odds;
        }
        let doubt = CHANCES.iter().filter(|&&chance| chance * total > 1.0).count() as u8;
        (Word { value: best as u16, doubt }, means.map(|mean| mean / total))
    }
}

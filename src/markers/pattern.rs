//! ARToolKit's markers, which have a picture in their black square in place of a code.

use std::str::FromStr;

use glam::Vec2;
use serde::Deserialize;

use super::crop::Crop;
use super::fit::Fit;
use super::layout::{Layout, MAX_SIZE, positions};
use super::readings::Reading;
use super::{Error, Family, Marker};
use crate::frame::Plane;
use crate::geometry::{Homography, NormalEquations, Quad};

/// The pixels across a pattern.
const SIDE: usize = 16;
/// The correlation with a pattern that is worth a fit, and that is taken for it after the fit.
const ROUGH_CORRELATION: f32 = 0.6;
const MIN_CORRELATION: f32 = 0.88;
/// What the pattern leaves unexplained, over what any other pattern or rotation leaves.
const MAX_AMBIGUITY: f32 = 0.6;
/// The picture's standard deviation, as a share of the border's contrast. Less is noise on a plain square.
const MIN_CONTRAST: f32 = 0.08;
/// Both pictures are smoothed by this many of a pattern's pixels, which forgives how each was sampled.
const SMOOTHING: f32 = 0.6;
const FIT_STEPS: usize = 6;
/// The most that any spot may differ from the pattern, as a share of the picture's range. Letters that differ in
/// one stroke correlate as well as a poor view of the same letter does.
const MAX_DIFFERENCE: f32 = 0.15;
/// The share of the square's blur that is left to add to a pattern, whose own pixels have blurred it.
const ADDED_BLUR: f32 = 0.9;
/// The cells across the square while its edge is fitted. With more, too little is sampled of the black and the white
/// beside a blurred edge, so there are more only for a border that would be thinner than a cell.
const MIN_CELLS: usize = 8;

/// The picture in an ARToolKit or AR.js `.patt` file, which is parsed from that file's text.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(Tile);

/// Grey levels, row by row.
#[derive(Clone, Debug)]
struct Tile(Vec<f32>);

/// The side of a pattern's picture over that of its black square: 0.5 by default.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f32")]
pub struct PatternRatio(f32);

/// The marker with one of `patterns` that `outline` is around.
pub fn identify(outline: &Quad, crop: &Crop, patterns: &[Pattern], ratio: PatternRatio) -> Option<Reading> {
    let to_crop = crop.to_frame.inverse()?;
    let seen = |corners: &Quad| Tile::seen(&crop.plane, &to_crop.apply_quad(corners), ratio);
    ranked(&seen(outline)?, patterns, 0.0).first().filter(|best| best.0 >= ROUGH_CORRELATION)?;

    let family = Family::of_patterns();
    let layout = ratio.layout();
    let mut fit = Fit::new(crop, outline, &layout)?;
    for _ in 0..FIT_STEPS {
        fit.improve(None)?;
        fit.resample();
    }
    let tile = seen(&fit.corners())?;
    let blur = fit.blur_cells() / layout.across() as f32 / ratio.0 * SIDE as f32;
    let [(best, id, turns), (second, ..), ..] = ranked(&tile, patterns, blur)[..] else { return None };
    // A picture that is the same when turned has no top, and is reported any way up.
    let is_clear = 1.0 - best <= MAX_AMBIGUITY * (1.0 - second) || second == best;
    let is_it = best >= MIN_CORRELATION
        && is_clear
        && tile.deviation() >= MIN_CONTRAST * fit.contrast()
        && worst_difference(&(0..turns).fold(tile, |tile, _| tile.turned_back()), &patterns[id], blur)?
            <= MAX_DIFFERENCE;
    is_it.then(|| Reading {
        marker: Marker::new(family, id as u32, fit.corners().starting_at(turns)),
        twin: None,
        is_sure: true,
        imaging: fit.imaging(),
    })
}

/// The correlation of `seen` with each pattern in each rotation, best first, with its index and turns.
fn ranked(seen: &Tile, patterns: &[Pattern], blur: f32) -> Vec<(f32, usize, usize)> {
    let mut all = Vec::new();
    let smooth = |tile: &Tile, extra: f32| {
        if blur > 0.0 { tile.without_rim().blurred(SMOOTHING.hypot(extra)) } else { tile.without_rim() }
    };
    let turned_back: Vec<_> =
        std::iter::successors(Some(smooth(seen, 0.0).normalized()), |tile| Some(tile.turned_back()))
            .take(4)
            .collect();
    for (id, Pattern(tile)) in patterns.iter().enumerate() {
        let wanted = smooth(tile, blur).normalized();
        for (turns, seen) in turned_back.iter().enumerate() {
            all.push((seen.0.iter().zip(&wanted.0).map(|(a, b)| a * b).sum::<f32>(), id, turns));
        }
    }
    all.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    all
}

/// The most that an upright picture differs from a pattern anywhere but at its rim, as a share of its range.
fn worst_difference(seen: &Tile, Pattern(pattern): &Pattern, blur: f32) -> Option<f32> {
    let (blur, white) = (SMOOTHING.hypot(ADDED_BLUR * blur), Tile::from_fn(|_| 1.0));
    let (seen, wanted) = (seen.blurred_on_black(SMOOTHING), pattern.blurred_on_black(blur));
    let rims = [SMOOTHING, blur].map(|blur| white.blurred_on_black(blur));
    // The model's terms: the levels of the border and the picture, and a small shift and change of size, since a
    // pattern may itself have been taken with a camera.
    let sample = |(x, y): (usize, usize)| {
        let at = (y + 1) * SIDE + x + 1;
        let slope = Vec2::new(wanted.0[at + 1] - wanted.0[at - 1], wanted.0[at + SIDE] - wanted.0[at - SIDE]);
        let outwards = slope.dot(Vec2::new(x as f32, y as f32) + 1.5 - SIDE as f32 / 2.0);
        ([1.0, rims[0].0[at], rims[1].0[at], wanted.0[at], slope.x, slope.y, outwards], seen.0[at])
    };
    let samples: Vec<_> = positions(SIDE - 2).map(sample).collect();
    // Stripes say nothing of a shift along them.
    let mut equations = NormalEquations::with_priors([1e-6; 7]);
    samples.iter().for_each(|&(terms, level)| equations.add_weighted(terms, level, 1.0));
    let solution = equations.solution()?;
    let (mut worst, mut least, mut most) = (0.0_f32, f32::MAX, f32::MIN);
    for (terms, level) in samples {
        let model: f32 = terms.iter().zip(solution).map(|(term, factor)| term * factor).sum();
        (worst, least, most) = (worst.max((level - model).abs()), least.min(level), most.max(level));
    }
    Some(worst / (most - least))
}

impl Tile {
    fn from_fn(level: impl Fn((usize, usize)) -> f32) -> Self {
        Self(positions(SIDE).map(level).collect())
    }

    /// The picture inside the black square with these `corners`.
    fn seen(crop: &Plane, corners: &Quad, PatternRatio(ratio): PatternRatio) -> Option<Self> {
        let pixel = ratio / SIDE as f32;
        let to_crop = Homography::from_rectangle(Vec2::ONE, corners)?
            * Homography::scale_and_shift(Vec2::splat(pixel), Vec2::splat((1.0 - ratio) / 2.0));
        Some(Self::from_fn(|(x, y)| {
            let spots = Quad::around(Vec2::new(x as f32, y as f32) + 0.5, Vec2::X / 4.0, Vec2::Y / 4.0);
            spots.0.iter().map(|&spot| crop.sample(to_crop.apply(spot))).sum::<f32>() / 4.0
        }))
    }

    /// With its outermost pixels, which the border darkens, replaced by their neighbours.
    fn without_rim(&self) -> Self {
        Self::from_fn(|(x, y)| self.0[y.clamp(1, SIDE - 2) * SIDE + x.clamp(1, SIDE - 2)])
    }

    /// A quarter anticlockwise.
    fn turned_back(&self) -> Self {
        Self::from_fn(|(x, y)| self.0[x * SIDE + SIDE - 1 - y])
    }

    /// With a Gaussian, which leaves out what lies beyond the tile.
    fn blurred(&self, deviation: f32) -> Self {
        let (sums, weights) =
            (self.blurred_on_black(deviation), Self::from_fn(|_| 1.0).blurred_on_black(deviation));
        Self(sums.0.iter().zip(weights.0).map(|(sum, weight)| sum / weight).collect())
    }

    /// The same with zeros beyond it.
    fn blurred_on_black(&self, deviation: f32) -> Self {
        let weights: [f32; SIDE] =
            std::array::from_fn(|apart| (-0.5 * (apart as f32 / deviation).powi(2)).exp());
        let total = 2.0 * weights.iter().sum::<f32>() - weights[0];
        // Along the rows, which it writes as columns.
        let across = |tile: &Self| {
            Self::from_fn(|(y, x)| {
                (0..SIDE).map(|from| weights[from.abs_diff(x)] * tile.0[y * SIDE + from]).sum::<f32>() / total
            })
        };
        across(&across(self))
    }

    fn mean(&self) -> f32 {
        self.0.iter().sum::<f32>() / self.0.len() as f32
    }

    fn deviation(&self) -> f32 {
        let mean = self.mean();
        (self.0.iter().map(|level| (level - mean).powi(2)).sum::<f32>() / self.0.len() as f32).sqrt()
    }

    /// With a mean of 0 and a sum of squares of 1, unless it is flat.
    fn normalized(&self) -> Self {
        let (mean, scale) = (self.mean(), 1.0 / (self.deviation() * SIDE as f32).max(1e-3));
        Self(self.0.iter().map(|level| (level - mean) * scale).collect())
    }
}

impl FromStr for Pattern {
    type Err = Error;

    /// The file holds the picture in four rotations, each as three colour planes. The first is upright.
    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers =
            text.trim_start_matches('\u{feff}').split_whitespace().map(|word| word.parse::<u8>().ok());
        let levels = numbers
            .collect::<Option<Vec<_>>>()
            .filter(|levels| levels.len() == 12 * SIDE * SIDE)
            .ok_or(Error::Pattern)?;
        let tile = Tile::from_fn(|(x, y)| {
            (0..3).map(|plane| f32::from(levels[(plane * SIDE + y) * SIDE + x])).sum()
        });
        if tile.deviation() > 0.0 { Ok(Self(tile)) } else { Err(Error::Pattern) }
    }
}

impl TryFrom<String> for Pattern {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl PatternRatio {
    /// The square with as much of its border as whole cells cover.
    fn layout(self) -> Layout {
        let border = (1.0 - self.0) / 2.0;
        let across = (border.recip().ceil() as usize).clamp(MIN_CELLS, MAX_SIZE - 2);
        Layout::framed_picture(across, ((border * across as f32) as usize).max(1))
    }
}

impl Default for PatternRatio {
    fn default() -> Self {
        Self(0.5)
    }
}

impl TryFrom<f32> for PatternRatio {
    type Error = Error;

    fn try_from(ratio: f32) -> Result<Self, Error> {
        if (0.1..=0.9).contains(&ratio) { Ok(Self(ratio)) } else { Err(Error::PatternRatio(ratio)) }
    }
}

//! ARToolKit's markers, which have a picture in their black square in place of a code.

mod tile;

use std::str::FromStr;

use glam::Vec2;
use serde::Deserialize;

use self::tile::{SIDE, Tile};
use super::crop::Crop;
use super::fit::Fit;
use super::layout::{Layout, MAX_SIZE, positions};
use super::outline::Outline;
use super::readings::{Reading, Readings};
use super::{Error, Family, Marker, Options};
use crate::geometry::{NormalEquations, Quad};

/// The correlation with a pattern that is worth a fit, and that is taken for it after the fit.
const ROUGH_CORRELATION: f32 = 0.6;
const MIN_CORRELATION: f32 = 0.88;
/// What the pattern leaves unexplained, over what any other pattern or rotation leaves.
const MAX_AMBIGUITY: f32 = 0.6;
/// A pattern that correlates this well with a rotation of itself is symmetric. One that was taken with a camera is
/// never exactly so.
const SYMMETRIC_CORRELATION: f32 = 0.99;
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

/// The side of a pattern's picture over that of its black square: 0.5 by default.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f32")]
pub struct PatternRatio(f32);

/// How well a picture matches one pattern in one rotation.
#[derive(Clone, Copy)]
struct Score {
    correlation: f32,
    id: usize,
    /// Quarter turns clockwise from the pattern to the picture.
    turns: usize,
}

/// Adds the markers with the patterns of `options` among `outlines`, each of which has its crop in `crops`.
pub fn read_all(outlines: &[Outline], crops: &[Crop], options: &Options, found: &mut Readings) {
    if options.patterns.is_empty() {
        return;
    }
    for (outline, crop) in outlines.iter().zip(crops) {
        if !outline.is_light && !found.has_marker_at(&outline.corners) {
            found.add(identify(outline, crop, &options.patterns, options.pattern_ratio));
        }
    }
}

/// The marker with one of `patterns` that `outline` is around.
fn identify(outline: &Outline, crop: &Crop, patterns: &[Pattern], ratio: PatternRatio) -> Option<Reading> {
    let to_crop = crop.to_frame.inverse()?;
    let seen = |corners: &Quad| Tile::seen(&crop.plane, &to_crop.apply_quad(corners), ratio.0);
    ranked(&seen(&outline.corners)?, patterns, 0.0)
        .first()
        .filter(|best| best.correlation >= ROUGH_CORRELATION)?;

    let layout = ratio.layout();
    let mut fit = Fit::new(crop, &outline.corners, &layout)?;
    for _ in 0..FIT_STEPS {
        fit.improve(None)?;
        fit.resample();
    }
    let (corners, tile) = (fit.corners(), seen(&fit.corners())?);
    let blur = fit.blur_cells() / layout.across() as f32 / ratio.0 * SIDE as f32;
    let scores = ranked(&tile, patterns, blur);
    let best = *scores.first()?;
    let pattern = &patterns[best.id];
    let (equals, rivals): (Vec<Score>, Vec<Score>) = scores
        .iter()
        .partition(|other| other.id == best.id && pattern.is_symmetric(other.turns.abs_diff(best.turns)));
    // An exact tie is with the same pattern, listed twice.
    let is_clear = rivals.first().is_none_or(|rival| {
        1.0 - best.correlation <= MAX_AMBIGUITY * (1.0 - rival.correlation)
            || rival.correlation == best.correlation
    });
    let is_match = best.correlation >= MIN_CORRELATION
        && is_clear
        && tile.deviation() >= MIN_CONTRAST * fit.contrast()
        && worst_difference(&tile.turned_back(best.turns), pattern, blur)? <= MAX_DIFFERENCE;
    // A symmetric pattern has no top of its own. Noise must not choose one, or its pose would spin in video.
    let uprightness = |Quad([top_left, top_right, ..]): &Quad| (*top_right - *top_left).normalize_or_zero().x;
    let rotations = equals.iter().map(|equal| corners.starting_at(equal.turns));
    let corners = rotations.max_by(|a, b| uprightness(a).total_cmp(&uprightness(b)))?;
    let marker = Marker::new(Family::of_patterns(), best.id as u32, corners);
    let reading = Reading { marker, twin: None, is_sure: true, imaging: fit.imaging() };
    is_match.then(|| reading.needing_thorough_search(outline.is_extra))
}

/// The score of each pattern in each rotation, best first. `blur` is that of `seen`, in a pattern's pixels, or 0
/// for a quick comparison without smoothing.
fn ranked(seen: &Tile, patterns: &[Pattern], blur: f32) -> Vec<Score> {
    let mut scores = Vec::new();
    let smooth = |tile: &Tile, extra: f32| {
        if blur > 0.0 { tile.without_rim().blurred(SMOOTHING.hypot(extra)) } else { tile.without_rim() }
    };
    let seen = smooth(seen, 0.0).normalized();
    let rotations = [0, 1, 2, 3].map(|turns| seen.turned_back(turns));
    for (id, Pattern(tile)) in patterns.iter().enumerate() {
        let wanted = smooth(tile, blur).normalized();
        for (turns, seen) in rotations.iter().enumerate() {
            scores.push(Score { correlation: seen.dot(&wanted), id, turns });
        }
    }
    scores.sort_unstable_by(|a, b| b.correlation.total_cmp(&a.correlation));
    scores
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

impl Pattern {
    /// Whether it looks the same after this many quarter turns.
    fn is_symmetric(&self, turns: usize) -> bool {
        let upright = self.0.normalized();
        turns == 0 || upright.dot(&upright.turned_back(turns)) >= SYMMETRIC_CORRELATION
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

//! Reads a blurred profile without binarizing it, after Gallo and Manduchi's deformable templates.
//!
//! A search walks along the profile with many guesses at the bars, and scores each by how well a blurred
//! picture of it foretells the next sample. The best reading is only believed when it fits, and when every
//! other reading that passes the check characters is clearly worse.

mod beam;
mod camera;
mod graph;
mod lattice;

use self::beam::{BEAM_DEPTH, Outcome, Search, Seed};
use self::camera::{Camera, Prior};
use self::lattice::Reading;
use super::numbers::mean;
use super::profile::{Profile, Symbol};
use super::span::Span;
use super::symbology::{SYMBOLOGIES, Symbology};
use super::text;
use crate::barcodes::{Format, Options};

/// One way to run the search.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    prior: Prior,
    beam_width: usize,
    /// How many bars and spaces are taken to be printed for each that the profile shows.
    runs_per_seen: f32,
}

impl Attempt {
    /// Narrow bars are faint, but there.
    pub const SOFT: Self =
        Self { prior: Prior { blur: 0.6, noise: 0.04, drift: 1.5 }, beam_width: 32, runs_per_seen: 1.0 };
    /// Narrow bars have run together.
    pub const BLURRED: Self =
        Self { prior: Prior { blur: 1.1, noise: 0.03, drift: 1.8 }, beam_width: 96, runs_per_seen: 1.5 };
    /// The pack is curved, creased or shiny.
    pub const UNEVEN: Self =
        Self { prior: Prior { blur: 0.6, noise: 0.06, drift: 3.0 }, beam_width: 64, runs_per_seen: 1.1 };
}

/// Gives every symbology 1.3 to 2 samples a module.
const SAMPLES_PER_RUN: f32 = 2.4;
/// Blur hides runs, but an EAN-13 still needs more than a sample a module.
const MIN_SAMPLES: f32 = 120.0;
/// Samples of quiet zone before the first bar: as much as a 3-module margin leaves clean.
const LEAD_SAMPLES: f32 = 2.0;
/// The symbol may be this much longer or shorter than the span.
const LENGTH_TOLERANCE: f32 = 0.12;
/// How well the module is known from a fixed length, and from a count of runs.
const FIXED_SCALE_ERROR: f32 = 0.02;
const COUNTED_SCALE_ERROR: f32 = 0.1;
/// One end of a symbol is taken to be lit no less than this share as brightly as the other.
const MAX_SHADING: f32 = 0.4;
/// Bounds the work on rivals that fail their check characters.
const MAX_RIVALS: usize = 64;

// The next three were set on some 14,000 searches of blurred, cut and random bars, real and drawn.
// Wrong readings reached an evidence of 0.6; right ones have 1.2 as a rule.

/// How much less a sample must cost than the log of the profile's standard deviation.
const MIN_EVIDENCE: f32 = 0.65;
/// EAN-8, UPC-E and the formats without check characters are more easily imitated.
const MIN_WEAK_EVIDENCE: f32 = 0.8;
/// How much more any other valid reading must cost, if the fit is as close as the prior expects.
const MIN_MARGIN: f32 = 7.0;
/// A closer fit makes a smaller margin enough, but not below this share: errors are never independent.
const MIN_ERROR: f32 = 0.4;

/// The symbol that fills `span` of `profile`, if one explains it beyond doubt.
pub(super) fn read(profile: &Profile, span: &Span, attempt: Attempt, options: &Options) -> Option<Symbol> {
    let runs = span.runs as f32 * attempt.runs_per_seen;
    let length = (runs * SAMPLES_PER_RUN).max(MIN_SAMPLES);
    let step = (span.to.at - span.from.at) / length;
    let samples = normalized(profile, span, step, length)?;

    // Formats that nobody asked for take part too: they are what a wrong reading would really be.
    let seeds = SYMBOLOGIES.iter().enumerate().filter_map(|(index, symbology)| {
        let modules = symbology.modules(runs);
        let has_margin = span.from.margin >= symbology.quiet_modules * step.abs() * length / modules;
        (has_margin && could_show(symbology, span.runs)).then_some(())?;
        let scale_error =
            if symbology.repeats { COUNTED_SCALE_ERROR } else { FIXED_SCALE_ERROR * attempt.prior.drift };
        let camera = Camera::new(attempt.prior, LEAD_SAMPLES, length, modules, scale_error);
        Some(Seed { symbology: index, camera })
    });
    let mut search = Search::new(seeds);
    let outcome = search.run(&samples, LEAD_SAMPLES + length, attempt.prior, attempt.beam_width)?;
    let (reached, evidence) = (outcome.end - LEAD_SAMPLES, outcome.evidence);
    if (reached / length - 1.0).abs() > LENGTH_TOLERANCE || evidence < MIN_EVIDENCE {
        return None;
    }
    let mut symbol = unrivalled(&search, outcome, options)?;
    symbol.place(span.from.at, span.from.at + reached * step);
    let is_weak = symbol.format.has_weak_check() && symbol.format != Format::Ean13;
    let is_believed = !is_weak || evidence > MIN_WEAK_EVIDENCE;
    profile.admit(symbol).filter(|symbol| is_believed && text::is_wanted(symbol.format, options))
}

/// Whether a symbol of this kind could show as `runs` bars and spaces: blur merges them, dirt splits a few.
fn could_show(symbology: &Symbology, runs: usize) -> bool {
    let printed: usize = symbology.slots.iter().map(|slot| slot[0].runs()).sum();
    symbology.repeats || (printed / 4..printed + printed / 4).contains(&runs)
}

/// The span and its margins, resampled and evenly lit, with paper at 1 and ink at 0.
fn normalized(profile: &Profile, span: &Span, step: f32, length: f32) -> Option<Vec<f32>> {
    let count = (4.0 * LEAD_SAMPLES + length * (1.0 + LENGTH_TOLERANCE)) as usize;
    let outside = [span.from.paper, span.to.paper];
    let mut samples = profile.resampled(span.from.at - LEAD_SAMPLES * step, step, count, outside);
    // The quiet zones of light bars are too dark to show the lighting.
    let paper = span.from.paper;
    let shading =
        if span.polarity > 0.0 { (span.to.paper / paper).clamp(MAX_SHADING, 1.0 / MAX_SHADING) } else { 1.0 };
    for (index, sample) in samples.iter_mut().enumerate() {
        *sample /= 1.0 + (shading - 1.0) * (index as f32 / length).min(1.0);
    }
    // Bars cover about half of any stretch, however blurred they are.
    let contrast = 2.0 * (paper - mean(&samples[LEAD_SAMPLES as usize..][..MIN_SAMPLES as usize / 2]));
    samples.iter_mut().for_each(|sample| *sample = 1.0 + (*sample - paper) / contrast);
    (contrast * span.polarity > 0.0).then_some(samples)
}

/// The cheapest reading, if it passes its check characters and no other that does comes close.
///
/// The check characters never choose the reading: one that they had picked would be unchecked.
fn unrivalled(search: &Search, outcome: Outcome, options: &Options) -> Option<Symbol> {
    let margin = (MIN_MARGIN * outcome.error.max(MIN_ERROR)).min(BEAM_DEPTH);
    let mut readings = search.lattice.readings(outcome.path, margin);
    let read = |reading: Reading| text::read(&SYMBOLOGIES[reading.symbology], &reading.runs, options);
    let best = read(readings.next()?)?;
    let has_rival =
        readings.by_ref().take(MAX_RIVALS).filter_map(read).any(|rival| rival.payload != best.payload);
    (!has_rival && readings.next().is_none()).then_some(best)
}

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
use super::profile::{Profile, Symbol};
use super::runs::Span;
use super::symbology::{SYMBOLOGIES, Symbology};
use super::text;
use crate::barcodes::{Format, Options};

/// One way to run the search.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    prior: Prior,
    beam_width: usize,
    /// Whether to look only for EAN and UPC, whose fixed length stands in for edges that blur has erased.
    is_retail_only: bool,
}

impl Attempt {
    /// Narrow bars are faint, but there.
    pub const SOFT: Self =
        Self { prior: Prior { blur: 0.6, noise: 0.04, drift: 1.0 }, beam_width: 32, is_retail_only: false };
    /// Narrow bars have run together.
    pub const BLURRED: Self =
        Self { prior: Prior { blur: 1.1, noise: 0.02, drift: 0.7 }, beam_width: 96, is_retail_only: true };
    /// The pack is curved, creased or shiny.
    pub const UNEVEN: Self =
        Self { prior: Prior { blur: 0.6, noise: 0.06, drift: 3.0 }, beam_width: 64, is_retail_only: false };
}

/// Gives every symbology 1.3 to 2 samples a module.
const SAMPLES_PER_RUN: f32 = 2.4;
/// Blur hides runs, but an EAN-13 still needs more than a sample a module.
const MIN_SAMPLES: f32 = 120.0;
/// Samples of quiet zone before the first bar: as much as a 3-module margin leaves clean.
const LEAD_SAMPLES: f32 = 2.0;
/// The symbol may be this much longer or shorter than the span.
const LENGTH_TOLERANCE: f32 = 0.12;
/// Bounds the work on readings that fail their check characters.
const MAX_READINGS: usize = 48;

/// The symbol that fills `span` of `profile`, if one explains it beyond doubt.
pub(super) fn read(profile: &Profile, span: &Span, attempt: Attempt, options: &Options) -> Option<Symbol> {
    let length = (span.runs as f32 * SAMPLES_PER_RUN).max(MIN_SAMPLES);
    let step = (span.end - span.start) / length;
    let samples = normalized(profile, span, step, length)?;

    let wanted = SYMBOLOGIES.iter().enumerate().filter(|(_, symbology)| {
        text::is_wanted(symbology.format, options) && is_plausible(symbology, span.runs, attempt)
    });
    let mut search = Search::new(wanted.map(|(index, symbology)| {
        let scale_error = if symbology.repeats { 0.1 } else { 0.02 * attempt.prior.drift };
        let modules = symbology.modules(span.runs);
        Seed {
            symbology: index,
            camera: Camera::new(attempt.prior, LEAD_SAMPLES, length, modules, scale_error),
        }
    }));
    let outcome = search.run(&samples, LEAD_SAMPLES + length, attempt.prior, attempt.beam_width);
    let outcome = outcome?;
    let reached = outcome.end - LEAD_SAMPLES;
    if (reached / length - 1.0).abs() > LENGTH_TOLERANCE {
        return None;
    }
    let mut symbol = verdict(&search, outcome, options)?;
    symbol.place(span.start, span.start + reached * step);
    profile.admit(symbol)
}

/// Whether a symbol of this kind could show as `runs` bars and spaces.
fn is_plausible(symbology: &Symbology, runs: usize, attempt: Attempt) -> bool {
    if symbology.repeats {
        return !attempt.is_retail_only;
    }
    let printed: usize = symbology.slots.iter().map(|slot| slot[0].len()).sum();
    (printed / 3..printed + printed / 4).contains(&runs)
}

/// The span and its margins, resampled, with paper at 1 and ink at 0.
fn normalized(profile: &Profile, span: &Span, step: f32, length: f32) -> Option<Vec<f32>> {
    let count = (2.0 * LEAD_SAMPLES + length * (1.0 + LENGTH_TOLERANCE)) as usize;
    let mut samples = profile.resampled(span.start - LEAD_SAMPLES * step, step, count, span.paper);
    // Bars cover about half of any stretch, however blurred they are.
    let first_part = &samples[LEAD_SAMPLES as usize..][..MIN_SAMPLES as usize / 3];
    let contrast = 2.0 * (span.paper - first_part.iter().sum::<f32>() / first_part.len() as f32);
    samples.iter_mut().for_each(|sample| *sample = 1.0 + (*sample - span.paper) / contrast);
    (contrast * span.polarity > 0.0).then_some(samples)
}

/// The cheapest reading that passes its check characters, unless it has a rival.
fn verdict(search: &Search, outcome: Outcome, options: &Options) -> Option<Symbol> {
    // Costs assume the prior's noise. A closer fit makes the same gap mean more, and a worse one less.
    let unit = outcome.error.max(0.3);
    let margin = 8.0 * unit;
    let mut found: Option<(Symbol, f32)> = None;
    for (count, reading) in search.lattice.readings(outcome.path, BEAM_DEPTH).enumerate() {
        let symbology = &SYMBOLOGIES[reading.symbology];
        let limit = found.as_ref().map_or(2.0 * unit, |(_, excess)| excess + margin);
        if reading.excess > limit {
            break;
        }
        if count == MAX_READINGS {
            return None;
        }
        let symbol = text::read(symbology, &reading.runs, options);
        match (&found, symbol) {
            (Some((first, _)), Some(rival)) if first.payload != rival.payload => return None,
            (None, Some(symbol)) if count == 0 || symbology.format == Format::Ean13 => {
                found = Some((symbol, reading.excess));
            }
            (None, Some(_)) => return None,
            _ => {}
        }
    }
    found.filter(|_| outcome.error < 1.5).map(|(symbol, _)| symbol)
}

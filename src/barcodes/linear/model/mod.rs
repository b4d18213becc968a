//! Reads a blurred profile without binarizing it, after Gallo and Manduchi's deformable templates.
//!
//! A beam search walks along the profile with many hypotheses about the bars, and scores each by how well a
//! blurred picture of it foretells the next sample. How well the best one fits, and how near its rivals
//! come, become the doubts of the read.

mod beam;
mod camera;
mod curve;
mod graph;
mod lanes;
mod lattice;
mod preset;

use glam::FloatExt;

use self::beam::{BEAM_DEPTH, Beam, Explanation, Start};
use self::camera::Camera;
use self::curve::Curve;
pub(super) use self::graph::Arc;
use self::graph::GRAPH;
use self::lattice::Lattice;
pub(super) use self::preset::Preset;
use super::evidence::{Doubt, Doubts};
use super::numbers::mean;
use super::profile::Profile;
use super::span::Span;
use super::symbol::Symbol;
use super::symbology::{SYMBOLOGIES, Symbology};
use crate::barcodes::Options;
use crate::barcodes::evidence::STRONG_CHECK_BITS;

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
/// Bounds the work on readings that fail their check characters.
const MAX_READINGS: usize = 48;
/// A clean fit saves this much a sample over knowing nothing of the bars, in nats.
const FULL_SAVING: f32 = 1.8;
/// A fit that saves less is not worth decoding.
const MIN_SAVING: f32 = 0.4;
/// A gap in cost between two readings is divided by the fit's mean error, but by no less than this, since errors
/// are never independent.
const MIN_ERROR: f32 = 0.4;

/// A kind of symbol to look for.
pub(super) struct Seed {
    /// The caller's number for it, which comes back with each reading.
    pub label: usize,
    /// Its first arc in the graph.
    pub arc: u32,
    /// Its width, and whether that is fixed or was guessed from a count of runs.
    pub modules: f32,
    pub is_fixed: bool,
}

/// The readings that explain a span.
pub(super) struct ModelFit {
    lattice: Lattice,
    best: Explanation,
    doubts: Doubts,
    /// Where on the profile they begin and end.
    pub from: f32,
    pub to: f32,
}

/// The symbol that best explains `span` of `profile`, placed in the strip's columns.
pub(super) fn read(profile: &Profile, span: &Span, preset: Preset, options: &Options) -> Option<Symbol> {
    let runs = span.runs as f32 * preset.runs_per_seen();
    // Default formats that nobody asked for take part too, so that their bars are not forced into a wanted format.
    let seeds = SYMBOLOGIES.iter().enumerate().filter_map(|(label, symbology)| {
        let takes_part = symbology.format.is_default() || symbology.is_wanted(options);
        (takes_part && could_show(symbology, span.runs)).then_some(())?;
        let modules = symbology.modules(runs);
        let first_module = (span.to.at - span.from.at).abs() * preset.curve().first / modules;
        let seed = Seed { label, arc: GRAPH.entries[label], modules, is_fixed: !symbology.repeats };
        (span.from.margin >= symbology.quiet_modules * first_module).then_some(seed)
    });
    let length = runs * SAMPLES_PER_RUN;
    let fit = ModelFit::new(
        profile,
        span,
        preset,
        length,
        MIN_SAMPLES / 2.0,
        &GRAPH.arcs,
        &seeds.collect::<Vec<_>>(),
    )?;
    let decode = |label: usize, runs: &[f32]| {
        let symbology = &SYMBOLOGIES[label];
        let decoded = symbology.decode(symbology.values(runs)?, options)?;
        Some((decoded.payload.clone(), decoded.check_bits, (decoded, symbology, runs.iter().sum())))
    };
    let ((decoded, symbology, modules), doubts) = fit.choose(decode)?;
    let (start, end) = if symbology.is_reversed { (fit.to, fit.from) } else { (fit.from, fit.to) };
    let symbol = Symbol { decoded, format: symbology.format, doubts, modules, start, end };
    symbol.in_strip(profile, symbology.seen_modules).filter(|_| symbology.is_wanted(options))
}

impl ModelFit {
    /// Searches the graph of `arcs` from `seeds`. The span is resampled to `length` samples or more, and its
    /// contrast is guessed from the first `contrast_samples`.
    pub fn new(
        profile: &Profile,
        span: &Span,
        preset: Preset,
        length: f32,
        contrast_samples: f32,
        arcs: &'static [Arc],
        seeds: &[Seed],
    ) -> Option<Self> {
        let (length, prior, curve) = (length.max(MIN_SAMPLES), preset.prior(), preset.curve());
        let position =
            |sample: f32| span.from.at.lerp(span.to.at, curve.seen((sample - LEAD_SAMPLES) / length));
        let count = (4.0 * LEAD_SAMPLES + length * (1.0 + LENGTH_TOLERANCE)) as u32;
        let borders: Vec<f32> = (0..=count).map(|sample| position(sample as f32 - 0.5)).collect();
        let samples = normalized(profile, span, &borders, length, contrast_samples.min(length) as usize)?;

        let starts = seeds.iter().map(|&Seed { label, arc, modules, is_fixed }| {
            let scale_error = if is_fixed { FIXED_SCALE_ERROR * prior.drift } else { COUNTED_SCALE_ERROR };
            Start { label, arc, camera: Camera::new(prior, LEAD_SAMPLES, length, modules, scale_error) }
        });
        let mut beam = Beam::new(arcs, starts);
        let best = beam.run(&samples, LEAD_SAMPLES + length, prior, preset.beam_width())?;
        let length_error = ((best.end - LEAD_SAMPLES) / length - 1.0).abs() / LENGTH_TOLERANCE;
        (length_error < 1.0 && best.saving > MIN_SAVING).then_some(())?;
        let doubts = Doubts::of(&[
            (Doubt::Modelled, 1.0),
            (Doubt::Misfit, FULL_SAVING - best.saving),
            (Doubt::MeanError, best.error),
            (Doubt::WorstError, best.worst_error / 4.0),
            (Doubt::Outlier, (best.worst_error / (best.error + 0.1)).ln() - 0.7),
            (Doubt::WorstMiss, 3.0 * best.worst_miss),
            (Doubt::Slip, 10.0 * best.worst_slip),
            (Doubt::Contrast, 2.0 * best.worst_contrast),
            (Doubt::Taper, 4.0 * best.last_module.ln().abs()),
            (Doubt::Spread, 4.0 * best.spread.abs()),
            (Doubt::Blur, best.blur),
            (Doubt::HeavyBlur, best.blur - 1.0),
            (Doubt::LengthError, length_error.sqrt()),
            (Doubt::Unrolled, f32::from(curve != Curve::FLAT)),
            (Doubt::Drift, prior.drift / 3.0 + prior.slip),
            (Doubt::Inverted, -span.polarity),
        ]);
        Some(Self { lattice: beam.lattice, best, doubts, from: span.from.at, to: position(best.end) })
    }

    /// The best reading that passes its checks, and the doubts about it. `decode` takes a seed's label and
    /// runs in modules, and gives what they say, the bits of their checks, and whatever else is wanted back.
    pub fn choose<K: PartialEq, T>(
        &self,
        decode: impl Fn(usize, &[f32]) -> Option<(K, f32, T)>,
    ) -> Option<(T, Doubts)> {
        let mut readings = self.lattice.readings(self.best.path, BEAM_DEPTH).enumerate();
        let mut first_few = readings.by_ref().take(MAX_READINGS / 2);
        let (rank, excess, (said, check_bits, chosen)) = first_few
            .find_map(|(rank, reading)| Some((rank, reading.excess, decode(reading.seed, &reading.runs)?)))?;
        // Weak check characters that had picked the reading would prove nothing.
        (rank == 0 || check_bits >= STRONG_CHECK_BITS).then_some(())?;

        let nearness =
            |other: f32| 1.0 - (other - excess) / self.best.error.max(MIN_ERROR) / (1.5 * BEAM_DEPTH);
        let mut doubts = self.doubts;
        if rank > 0 {
            doubts.raise(&[
                (Doubt::Repair, excess / BEAM_DEPTH + (1.0 + rank as f32).ln() / 3.0),
                (Doubt::NearRival, 1.0),
            ]);
        }
        for (rank, reading) in readings {
            let other = decode(reading.seed, &reading.runs).map(|(other, ..)| other);
            if other.as_ref() != Some(&said) {
                doubts.raise(&[(Doubt::NearRival, nearness(reading.excess))]);
            }
            // Readings that were not looked at may be valid.
            if other.is_some_and(|other| other != said) || rank >= MAX_READINGS {
                doubts.raise(&[(Doubt::ValidRival, nearness(reading.excess).max(0.0).powi(2))]);
                break;
            }
        }
        Some((chosen, doubts))
    }
}

/// Whether a symbol of this kind could show as `runs` bars and spaces: blur merges them, dirt splits a few.
fn could_show(symbology: &Symbology, runs: usize) -> bool {
    let printed: usize = symbology.slots.iter().map(|slot| slot[0].runs()).sum();
    symbology.repeats || (printed / 4..printed + printed / 4).contains(&runs)
}

/// The span and its margins, resampled between `borders` and evenly lit, with paper at 1 and ink at 0. The
/// ink's level follows from the mean of the first `contrast_samples`: bars cover about half, however blurred they are.
fn normalized(
    profile: &Profile,
    span: &Span,
    borders: &[f32],
    length: f32,
    contrast_samples: usize,
) -> Option<Vec<f32>> {
    let [left, right] = if span.from.at < span.to.at { [span.from, span.to] } else { [span.to, span.from] };
    let mut samples = profile.resampled(borders, [left.paper, right.paper]);
    // The quiet zones of light bars are too dark to show the lighting.
    let paper = span.from.paper;
    let shading =
        if span.polarity > 0.0 { (span.to.paper / paper).clamp(MAX_SHADING, 1.0 / MAX_SHADING) } else { 1.0 };
    for (index, sample) in samples.iter_mut().enumerate() {
        *sample /= 1.0 + (shading - 1.0) * (index as f32 / length).min(1.0);
    }
    let contrast = 2.0 * (paper - mean(&samples[LEAD_SAMPLES as usize..][..contrast_samples]));
    samples.iter_mut().for_each(|sample| *sample = 1.0 + (*sample - paper) / contrast);
    (contrast * span.polarity > 0.0).then_some(samples)
}

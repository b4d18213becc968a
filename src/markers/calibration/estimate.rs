//! The intrinsics that poses are computed with: those given, or an estimate that each frame refines.

use glam::UVec2;
use serde::Serialize;

use super::focal::{Scale, measure};
use crate::markers::{Intrinsics, Marker, Options, Positive};

/// How far off the starting point may be: with nothing known, from a calibration for pictures of another shape,
/// and from a focal length in millimetres, which cameras round and which changes with focus.
const GUESS_DEVIATION: f64 = 0.4;
const RESHAPED_DEVIATION: f64 = 0.15;
const EQUIVALENT_DEVIATION: f64 = 0.04;
/// Past this, a focal length is still called a guess.
const MAX_ESTIMATE_DEVIATION: f64 = 0.1;
/// A measurement leans towards the focal length that it starts from, so one that ends farther from that than this
/// share is made again from where it ended.
const NEAR_START: f64 = 0.1;
/// Frames share much of their error, so any number of them are worth no more than this many.
const INDEPENDENT_FRAMES: f64 = 4.0;
/// The frames that the mean looks back over. Once it has that many, it takes one more every so many seconds.
const MEMORY_FRAMES: u32 = 40;
const SETTLED_INTERVAL_SECONDS: f64 = 0.2;
/// After this many frames in a row that disagree with the estimate, the lens has zoomed or been swapped.
const MAX_DISAGREEMENTS: u32 = 3;
/// The time constant with which the focal length in use follows the estimate, so that nothing drawn jumps.
const GLIDE_SECONDS: f64 = 0.2;
/// The frame of 35 mm film.
const FILM_WIDTH_MM: f64 = 36.0;
const FILM_DIAGONAL_MM: f64 = 43.27;

/// What is known of the focal length, and so of every distance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), serde(rename_all = "camelCase"))]
pub struct FocalLength {
    /// Where it comes from.
    pub source: FocalSource,
    /// Its standard deviation as a share of itself: 0.01 is 1%. It is 0 if the intrinsics were given.
    pub uncertainty: f64,
    /// The same on 35 mm film and without zoom, as the option for it takes it.
    pub equivalent_mm: f64,
}

/// Where a focal length comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum FocalSource {
    /// From the intrinsics in the options.
    Given,
    /// From the markers or the photo's EXIF, to 10% or better.
    Estimated,
    /// Not known that well, so distances are rough.
    Guessed,
}

/// The focal length that the pictures so far bear out.
#[derive(Default)]
pub struct Estimator {
    /// The camera that the factors refer to, as its focal length over the picture's longer side, and its shape.
    basis: [f64; 2],
    mean: Mean,
    /// The latest frames, if they all disagree with `mean`.
    rival: Mean,
    measured_at: f64,
    /// The factor that markers were last shown with, and when.
    in_use: Option<(f64, f64)>,
}

/// A weighted mean of the factors' reciprocals, in which a picture's error is the same for any focal length.
#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    weight: f64,
    greatest_weight: f64,
    count: u32,
}

impl Mean {
    fn add(&mut self, Scale { factor, deviation }: Scale) {
        let (weight, kept) = ((factor / deviation).powi(2), 1.0 - 1.0 / f64::from(MEMORY_FRAMES));
        *self = Self {
            sum: kept * self.sum + weight / factor,
            weight: kept * self.weight + weight,
            greatest_weight: weight.max(kept * self.greatest_weight),
            count: self.count.saturating_add(1),
        };
    }

    fn scale(&self) -> Option<Scale> {
        let factor = self.weight / self.sum;
        let deviation = factor / self.weight.min(INDEPENDENT_FRAMES * self.greatest_weight).sqrt();
        (self.count > 0).then_some(Scale { factor, deviation })
    }
}

impl Estimator {
    /// The camera for a picture of `size` that shows `markers` at `seconds`.
    pub fn update(
        &mut self,
        markers: &[Marker],
        size: UVec2,
        options: &Options,
        seconds: f64,
    ) -> (Intrinsics, FocalLength) {
        let size = size.max(UVec2::ONE);
        let mut camera = options.intrinsics_for(size);
        let (mut source, mut uncertainty) = (FocalSource::Given, 0.0);
        let longer_px = f64::from(size.max_element());
        let px_per_mm =
            camera.zoom() * (size.as_dvec2().length() / FILM_DIAGONAL_MM).max(longer_px / FILM_WIDTH_MM);
        if !options.intrinsics.as_ref().is_some_and(|given| given.suits(size)) {
            let prior = match (&options.intrinsics, options.focal_length_35mm.map(Positive::get)) {
                (Some(_), _) => Scale { factor: 1.0, deviation: RESHAPED_DEVIATION },
                (None, Some(mm)) => {
                    Scale { factor: mm * px_per_mm / camera.fx, deviation: EQUIVALENT_DEVIATION }
                }
                (None, None) => Scale { factor: 1.0, deviation: GUESS_DEVIATION },
            };
            let basis = [camera.fx / (camera.zoom() * longer_px), f64::from(size.min_element()) / longer_px];
            if basis.iter().zip(self.basis).any(|(new, old)| (new - old).abs() > 0.01 * new) {
                *self = Self { basis, ..Self::default() };
            }
            self.observe(markers, &camera, prior, seconds);
            let belief = self.belief(prior);
            let factor = self.glide(belief.factor, seconds, !markers.is_empty());
            uncertainty = belief.deviation.hypot((factor / belief.factor).ln());
            source = if uncertainty <= MAX_ESTIMATE_DEVIATION {
                FocalSource::Estimated
            } else {
                FocalSource::Guessed
            };
            camera = camera.with_focal_scaled(factor);
        }
        let equivalent_mm = camera.fx / px_per_mm;
        (camera, FocalLength { source, uncertainty, equivalent_mm })
    }

    fn observe(&mut self, markers: &[Marker], camera: &Intrinsics, prior: Scale, seconds: f64) {
        let is_settled = self.mean.count >= MEMORY_FRAMES && self.rival.count == 0;
        if is_settled && (0.0..SETTLED_INTERVAL_SECONDS).contains(&(seconds - self.measured_at)) {
            return;
        }
        self.measured_at = seconds;
        let start = self.belief(prior).factor;
        let measure_from = |start: f64| {
            let measured = measure(markers, &camera.clone().with_focal_scaled(start))?;
            Some(Scale { factor: start * measured.factor, ..measured })
        };
        let Some(mut measured) = measure_from(start) else { return };
        if (measured.factor / start).ln().abs() > NEAR_START {
            measured = measure_from(measured.factor).unwrap_or(measured);
        }
        if self.mean.scale().is_none_or(|mean| mean.agrees_with(measured)) {
            self.mean.add(measured);
            self.rival = Mean::default();
        } else {
            self.rival.add(measured);
            if self.rival.count >= MAX_DISAGREEMENTS {
                self.mean = std::mem::take(&mut self.rival);
            }
        }
    }

    /// The markers overrule a `prior` that they contradict: a cropped photo keeps the EXIF of the whole one.
    fn belief(&self, prior: Scale) -> Scale {
        match self.mean.scale() {
            Some(seen) if seen.agrees_with(prior) => {
                let share = prior.deviation.powi(2) / (prior.deviation.powi(2) + seen.deviation.powi(2));
                let factor = prior.factor * (seen.factor / prior.factor).powf(share);
                Scale { factor, deviation: seen.deviation * share.sqrt() }
            }
            seen => seen.unwrap_or(prior),
        }
    }

    /// The factor to use now, on its way to `wanted`. Time without a marker shown counts, since nothing can jump then.
    fn glide(&mut self, wanted: f64, seconds: f64, is_shown: bool) -> f64 {
        let factor = match self.in_use {
            Some((factor, since)) if seconds >= since => {
                wanted * (factor / wanted).powf((-(seconds - since) / GLIDE_SECONDS).exp())
            }
            _ => wanted,
        };
        if is_shown {
            self.in_use = Some((factor, seconds));
        }
        factor
    }
}

/// The focal length on 35 mm film, in millimetres, that the EXIF of a picture `file` states. Its start is enough.
pub fn focal_length_35mm(file: &[u8]) -> Option<Positive> {
    let exif = exif::Reader::new().read_from_container(&mut std::io::Cursor::new(file)).ok()?;
    let millimetres =
        exif.get_field(exif::Tag::FocalLengthIn35mmFilm, exif::In::PRIMARY)?.value.get_uint(0)?;
    f64::from(millimetres).try_into().ok()
}

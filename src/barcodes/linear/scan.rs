//! Everything that is tried on one strip, cheapest first.

use std::ops::Range;

use super::band::Band;
use super::model::{self, Attempt};
use super::profile::{Profile, Symbol};
use super::runs::{COARSE_SWING, FINE_SWING, MIN_RUNS, Runs};
use super::span::{Span, spans};
use super::strip::Strip;
use super::{add_on, databar, sharp};
use crate::barcodes::{Barcode, Effort, Format, Options};
use crate::geometry::Quad;

/// The whole height of the bars, as shares of it.
const WHOLE: Range<f32> = 0.0..1.0;
/// Narrower bands, for when glare, a fold or a thumb spoils part of the height.
const PARTS: [Range<f32>; 7] = [0.35..0.65, 0.0..0.3, 0.7..1.0, 0.2..0.4, 0.6..0.8, 0.0..0.1, 0.9..1.0];

/// What a strip held.
#[derive(Default)]
pub(super) struct Finding {
    pub barcodes: Vec<Barcode>,
    /// A better outline, if the strip cut off something that is worth a second look.
    pub outline: Option<Quad>,
    pub is_stripes: bool,
}

/// Reads the symbols in a strip.
pub(super) fn scan(mut strip: Strip, options: &Options, effort: Effort) -> Finding {
    let mut band = Band::find(&strip, effort);
    if let (Some(rough), Effort::Thorough) = (&band, effort) {
        rough.align(&mut strip);
        band = Band::find(&strip, effort).or(band);
    }
    let Some((band, profile)) = band.as_ref().and_then(|band| Some((band, band.profile(&strip, WHOLE)?)))
    else {
        return databar::read(&strip, None, options, effort);
    };
    let runs = Runs::new(&profile, FINE_SWING);
    if runs.are_even(&profile.region) {
        return Finding { is_stripes: true, ..Finding::default() };
    }
    let bars = Bars { strip: &strip, band, profile, runs, options };
    let mut symbols = bars.read_sharp(&bars.profile, &bars.runs);
    let mut stack = None;
    if symbols.is_empty() {
        let databar = databar::read(&strip, Some((band, &bars.runs)), options, effort);
        if !databar.barcodes.is_empty() {
            return databar;
        }
        stack = databar.outline;
        symbols.extend(if effort == Effort::Quick { bars.read_soft() } else { bars.read_hard() });
    }
    if symbols.is_empty() && effort == Effort::Thorough {
        return Finding { outline: stack.or_else(|| bars.better_outline()), ..Finding::default() };
    }
    bars.finish(symbols)
}

/// A band of bars and its mean profile.
struct Bars<'a> {
    strip: &'a Strip,
    band: &'a Band,
    profile: Profile,
    runs: Runs,
    options: &'a Options,
}

impl Bars<'_> {
    fn read_sharp(&self, profile: &Profile, runs: &Runs) -> Vec<Symbol> {
        let mut symbols = sharp::read(profile, runs, self.options);
        symbols.retain(|symbol| !self.is_cut_short(symbol));
        symbols
    }

    /// Glare or a slanted band can cut an ITF at a place that looks like its end, but not at the same
    /// place at the top and the bottom.
    fn is_cut_short(&self, symbol: &Symbol) -> bool {
        let goes_on = |(profile, runs): (Profile, Runs)| {
            let others = sharp::read(&profile, &runs, self.options);
            others.iter().any(|other| other.overlaps(symbol) && other.payload != symbol.payload)
        };
        symbol.format == Format::Itf && self.parts().take(3).any(goes_on)
    }

    fn parts(&self) -> impl Iterator<Item = (Profile, Runs)> {
        let profiles = PARTS.into_iter().filter_map(|shares| self.band.profile(self.strip, shares));
        profiles.map(|profile| {
            let runs = Runs::new(&profile, FINE_SWING);
            (profile, runs)
        })
    }

    /// One try of the blur model.
    fn read_soft(&self) -> Option<Symbol> {
        let span = spans(&self.profile, &self.runs).into_iter().next()?;
        model::read(&self.profile, &span, Attempt::SOFT, self.options)
            .filter(|symbol| !self.is_cut_short(symbol))
    }

    fn read_hard(&self) -> Option<Symbol> {
        let parts: Vec<_> = self.parts().collect();
        if let Some(symbol) = parts.iter().find_map(|(profile, runs)| self.read_sharp(profile, runs).pop()) {
            return Some(symbol);
        }
        let by_model = |profile: &Profile, span: Span, attempts: &[Attempt]| {
            let mut tries =
                attempts.iter().flat_map(|&attempt| [(span, attempt), (span.reversed(), attempt)]);
            tries.find_map(|(span, attempt)| model::read(profile, &span, attempt, self.options))
        };
        let mut whole = spans(&self.profile, &self.runs);
        whole.truncate(2.0 as usize);
        let coarse = spans(&self.profile, &Runs::new(&self.profile, COARSE_SWING)).into_iter().next();
        whole.extend(coarse.filter(|coarse| whole.iter().all(|span| !span.is_like(coarse))));
        let all = [Attempt::SOFT, Attempt::BLURRED, Attempt::UNEVEN];
        let symbol = whole.into_iter().find_map(|span| by_model(&self.profile, span, &all)).or_else(|| {
            let mut thirds = parts.iter().take(3.0 as usize);
            thirds.find_map(|(profile, runs)| by_model(profile, *spans(profile, runs).first()?, &all[1..]))
        });
        symbol.filter(|symbol| !self.is_cut_short(symbol))
    }

    /// The outline of unread bars that the strip shows too coarsely, or only in part.
    fn better_outline(&self) -> Option<Quad> {
        const MIN_SAMPLES_PER_RUN: f32 = 4.0;
        let span =
            spans(&self.profile, &self.runs).into_iter().next().filter(|span| span.runs > 2 * MIN_RUNS)?;
        let is_coarse = span.to.at - span.from.at < MIN_SAMPLES_PER_RUN * span.runs as f32;
        let [from, to] = [span.from.at, span.to.at].map(|at| at + self.profile.first_column as f32);
        let is_small = to - from < 0.7 * self.strip.area.columns.len() as f32;
        (is_coarse && is_small).then(|| self.band.quad(self.strip, from, to))
    }

    fn finish(&self, symbols: Vec<Symbol>) -> Finding {
        let mut finding = Finding::default();
        for mut symbol in symbols {
            match add_on::read(&symbol, &self.profile, &self.runs) {
                Some(add_on::AddOn::Digits(digits)) => symbol.payload = symbol.payload.with_add_on(&digits),
                Some(add_on::AddOn::CutOff { end }) => {
                    finding.outline = Some(self.band.quad(self.strip, symbol.start, end))
                }
                None => {}
            }
            finding.barcodes.push(symbol.payload.at(self.band.quad(self.strip, symbol.start, symbol.end)));
        }
        finding
    }
}

//! Everything that is tried on one strip, cheapest first.

use std::ops::Range;

use super::add_on::{self, AddOn};
use super::band::Band;
use super::model::Attempt;
use super::profile::Symbol;
use super::span::Span;
use super::strip::Strip;
use super::trace::Trace;
use super::{databar, outline};
use crate::barcodes::{Barcode, Effort, Format, Options};
use crate::geometry::Quad;

/// Thirds of the band's height, for when glare, a fold or a thumb spoils the rest.
const THIRDS: [Range<f32>; 3] = [0.35..0.65, 0.0..0.3, 0.7..1.0];
/// The band is also read in this many slices, which finds thin clear lanes and symbols on top of each other.
const SLICES: usize = 10;
/// Rows less alike than this are print or texture. Symbols that were read had 0.8 or more.
const MIN_COHERENCE: f32 = 0.72;
/// Rows less alike than this may be those of two symbols.
const UNIFORM_COHERENCE: f32 = 0.85;
/// How many of the best spans get every attempt of the blur model.
const HARD_SPANS: usize = 2;
/// Print seldom makes a span that scores this well.
const PROMISING_SCORE: f32 = 6.0;

/// What a strip held.
#[derive(Default)]
pub(super) struct Finding {
    pub barcodes: Vec<Barcode>,
    /// A better outline, if the strip cut off something that is worth a second look.
    pub outline: Option<Quad>,
    /// Whether it has unread bars between two quiet zones.
    pub is_promising: bool,
    /// Whether it holds even stripes, or an add-on without its symbol.
    pub is_hopeless: bool,
}

/// Reads the symbols in a strip.
pub(super) fn scan(mut strip: Strip, options: &Options, effort: Effort) -> Finding {
    let mut band = Band::find(&strip, effort);
    if let (Some(rough), Effort::Thorough) = (&band, effort) {
        rough.align(&mut strip);
        band = Band::find(&strip, effort).or(band);
    }
    let whole = band.as_ref().and_then(|band| Trace::new(&strip, &band.trimmed(), options));
    match band.zip(whole) {
        Some((band, whole)) => Bars { strip, band, whole, options }.read(effort),
        None => databar::read(&strip, None, options, effort),
    }
}

/// A band of bars, and the trace of its whole height.
struct Bars<'a> {
    strip: Strip,
    band: Band,
    whole: Trace<'a>,
    options: &'a Options,
}

impl<'a> Bars<'a> {
    fn read(&self, effort: Effort) -> Finding {
        if self.whole.is_stripes() {
            return Finding { is_hopeless: true, ..Finding::default() };
        }
        let [worse, better] = self.band.coherence(&self.strip);
        let is_uniform = worse > UNIFORM_COHERENCE;
        if let Some(finding) = self.report(self.whole.read_sharp(), is_uniform) {
            return finding;
        }
        let databar = databar::read(&self.strip, Some((&self.band, &self.whole)), self.options, effort);
        if !databar.barcodes.is_empty() || better < MIN_COHERENCE {
            return databar;
        }
        let spans = self.whole.spans();
        let soft = self.report(self.whole.read_soft(&spans), is_uniform);
        let hard = || (effort == Effort::Thorough).then(|| self.read_hard(&spans)).flatten();
        soft.or_else(hard).unwrap_or_else(|| self.unread(spans.first(), is_uniform, databar))
    }

    /// The finding for `symbols`, if any of them stands. A band that is not uniform may hide others.
    fn report(&self, symbols: impl IntoIterator<Item = Symbol>, is_uniform: bool) -> Option<Finding> {
        let symbols: Vec<_> = symbols.into_iter().filter(|symbol| !self.is_cut_short(symbol)).collect();
        symbols.first()?;
        let layers = if is_uniform { Vec::new() } else { self.layers() };
        Some(if layers.len() > 1 { self.report_layers(layers) } else { self.with_add_ons(symbols) })
    }

    /// Thin slices, then every attempt of the blur model on the whole height, then the bolder ones on thirds.
    fn read_hard(&self, spans: &[Span]) -> Option<Finding> {
        let mut layers = self.layers();
        if layers.len() > 1 {
            return Some(self.report_layers(layers));
        }
        let attempts = [Attempt::SOFT, Attempt::BLURRED, Attempt::UNEVEN];
        let in_whole = || {
            let spans = &spans[..spans.len().min(HARD_SPANS)];
            let coarse =
                self.whole.coarse_span().filter(|coarse| !spans.iter().any(|span| span.is_like(coarse)));
            spans.iter().chain(&coarse).find_map(|span| self.whole.read_from_both_ends(span, &attempts))
        };
        let in_third = |third: Trace| {
            let by_model = || third.read_from_both_ends(third.spans().first()?, &attempts[1..]);
            third.read_sharp().pop().or_else(by_model)
        };
        let symbol = layers.pop().map(|(symbol, _)| symbol).or_else(in_whole);
        self.report(symbol.or_else(|| self.thirds().find_map(in_third)), true)
    }

    /// What to make of bars that nothing has read. `databar` may hold an outline of its own.
    fn unread(&self, best: Option<&Span>, is_uniform: bool, databar: Finding) -> Finding {
        let Self { strip, band, whole, .. } = self;
        let best = best.filter(|span| span.score > PROMISING_SCORE);
        let longer = outline::longer(strip, band, whole).filter(|_| is_uniform);
        Finding {
            barcodes: Vec::new(),
            outline: databar.outline.or(longer).or_else(|| outline::closer(strip, band, whole, best?)),
            is_promising: databar.is_promising || longer.is_some() || is_uniform && best.is_some(),
            is_hopeless: add_on::fills_region(whole),
        }
    }

    fn thirds(&self) -> impl Iterator<Item = Trace<'a>> {
        THIRDS.into_iter().filter_map(|shares| self.part(shares))
    }

    /// The trace of part of the band's height, unless it shows the same as the whole.
    fn part(&self, shares: Range<f32>) -> Option<Trace<'a>> {
        let trace = Trace::new(&self.strip, &self.band.trimmed().part(shares), self.options)?;
        (!self.whole.profile.is_like(&trace.profile)).then_some(trace)
    }

    /// Glare or a slanted band can cut an ITF at a place that looks like its end, but not at the same
    /// place at the top and the bottom.
    fn is_cut_short(&self, symbol: &Symbol) -> bool {
        let is_longer = |other: Symbol| {
            other.format == Format::Itf && other.overlaps(symbol) && other.modules > symbol.modules
        };
        symbol.format == Format::Itf && self.thirds().flat_map(|third| third.read_sharp()).any(is_longer)
    }

    /// The symbols that the slices read, from top to bottom, each with its share of the height. Where
    /// there are several, one that only a single slice reads is not believed.
    fn layers(&self) -> Vec<(Symbol, Range<f32>)> {
        let share = |slice: usize| slice as f32 / SLICES as f32;
        let read = |slice: usize| {
            let trace = self.part(share(slice)..share(slice + 1))?;
            let spans = Some(trace.spans()).filter(|spans| !spans.is_empty())?;
            Some((slice, trace.read_sharp().pop().or_else(|| trace.read_soft(&spans))?))
        };
        let mut reads: Vec<_> = (0..SLICES).filter_map(read).collect();
        let payloads: Vec<_> = reads.iter().map(|(_, symbol)| symbol.payload.clone()).collect();
        let votes = |symbol: &Symbol| payloads.iter().filter(|&payload| *payload == symbol.payload).count();
        reads.retain(|(_, symbol)| votes(symbol) >= payloads.len().min(2));

        let layers = reads.chunk_by(|a, b| a.1.payload == b.1.payload);
        layers
            .map(|layer| (layer[0].1.clone(), share(layer[0].0)..share(layer[layer.len() - 1].0 + 1)))
            .collect()
    }

    fn report_layers(&self, layers: Vec<(Symbol, Range<f32>)>) -> Finding {
        let place = |(symbol, shares)| self.barcode(symbol, &self.band.part(shares));
        Finding { barcodes: layers.into_iter().map(place).collect(), ..Finding::default() }
    }

    fn with_add_ons(&self, symbols: Vec<Symbol>) -> Finding {
        let mut finding = Finding::default();
        for mut symbol in symbols {
            let mut outline = outline::taller(&self.strip, &self.band, &symbol);
            match add_on::read(&symbol, &self.whole) {
                Some(AddOn::Digits(digits)) => symbol.payload = symbol.payload.with_add_on(&digits),
                Some(AddOn::CutOff { end }) => outline = Some(self.band.quad(&self.strip, symbol.start, end)),
                None => {}
            }
            finding.outline = finding.outline.or(outline);
            finding.barcodes.push(self.barcode(symbol, &self.band));
        }
        finding
    }

    fn barcode(&self, symbol: Symbol, band: &Band) -> Barcode {
        symbol.payload.at(band.quad(&self.strip, symbol.start, symbol.end))
    }
}

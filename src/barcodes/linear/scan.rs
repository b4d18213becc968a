//! The methods that the search can run on a strip, and what they find.

use super::add_on::{self, AddOn};
use super::bars::{Bars, Blend, UNIFORM_COHERENCE};
use super::candidate::SymbolCandidate;
use super::model::Preset;
use super::scanline::Edges;
use super::steps::{Reader, SpanChoice, Step};
use super::strip::StripKind;
use super::{databar, film_edge, outline};
use crate::barcodes::attempt::BarsMethod;
use crate::barcodes::evidence::{STILL_BITS, STRONG_CHECK_BITS, TENTATIVE_BITS, WEAK_CHECK_MAX_BITS};
use crate::barcodes::{Barcode, Options};
use crate::geometry::Quad;

impl BarsMethod {
    /// The strip that it reads.
    pub(super) fn strip_kind(self) -> StripKind {
        if matches!(self, Self::Strip | Self::Blurred) { StripKind::Quick } else { StripKind::Fine }
    }

    /// Its steps, which are of like cost. [`scan`] stops at the first that reads.
    pub(super) fn steps(self) -> &'static [Step] {
        use Blend::{Clearest, Darkest, Lightest, Mean, Smoothed, Unshaded};
        use Edges::{Coarse, Fine, PastHalos, Weighed};
        use Preset::{Blurred, Creased, Merged, Soft, TurnedAway, Uneven};
        use SpanChoice::{Backwards, Best, Forwards, Second, Third, WithoutAddOn};
        use Step::{DataBarLayers, DataBarModel, DataBarStack, DataBarVotes, Measure, Model};
        match self {
            Self::Strip | Self::FineStrip => &[
                Measure(Mean, Fine),
                Measure(Mean, Weighed),
                Measure(Mean, Coarse),
                Measure(Mean, PastHalos),
                DataBarVotes(Weighed),
                DataBarVotes(Coarse),
                Step::OwnReaders,
                Model(Mean, Forwards, Soft),
                Step::Layers,
            ],
            Self::Blurred => &[Model(Mean, Backwards, Soft), Model(Mean, Best, Blurred)],
            Self::Slices => &[
                Measure(Clearest, Weighed),
                Measure(Clearest, Coarse),
                Measure(Unshaded, Weighed),
                Measure(Unshaded, Coarse),
                Step::Slices(Weighed),
                Step::Slices(Coarse),
                Measure(Darkest, Weighed),
                Measure(Darkest, Coarse),
                Measure(Darkest, Fine),
                Measure(Lightest, Weighed),
                DataBarVotes(Fine),
                DataBarVotes(PastHalos),
                DataBarLayers(Mean, Coarse),
                DataBarLayers(Darkest, Coarse),
                DataBarLayers(Lightest, Coarse),
                Step::Stitch(Weighed),
                Step::Stitch(Coarse),
                Step::Stitch(Fine),
            ],
            Self::DataBar => &[
                DataBarModel(Mean, 0, Soft),
                DataBarStack(Soft),
                DataBarModel(Smoothed, 0, Soft),
                DataBarModel(Mean, 0, Blurred),
                DataBarModel(Mean, 1, Soft),
                DataBarStack(Uneven),
                DataBarModel(Mean, 0, Creased),
                DataBarModel(Darkest, 0, Creased),
            ],
            Self::Uneven => &[
                // Rows that damage has spared come before guesses at what it hides.
                Model(Clearest, Best, Uneven),
                Model(Darkest, Best, Uneven),
                Model(Lightest, Best, Uneven),
                Step::SoftSlices,
                Model(Unshaded, Best, Uneven),
                Model(Mean, Best, Creased),
                Model(Mean, Best, Uneven),
                Model(Mean, Best, TurnedAway),
                Model(Smoothed, Best, Soft),
            ],
            Self::HeavyBlur => &[
                Model(Mean, Best, Blurred),
                Model(Mean, Second, Blurred),
                Model(Mean, SpanChoice::Coarse, Uneven),
                Model(Mean, SpanChoice::Coarse, Blurred),
                Model(Mean, SpanChoice::Coarse, Creased),
                Model(Mean, Best, Merged),
                Model(Mean, Second, Uneven),
                Model(Mean, Second, TurnedAway),
                Model(Mean, SpanChoice::Coarse, TurnedAway),
                Model(Mean, WithoutAddOn, Soft),
                Model(Mean, WithoutAddOn, Blurred),
                Model(Mean, Third, Blurred),
                Model(Mean, SpanChoice::Coarse, Merged),
                Model(Darkest, SpanChoice::Coarse, Uneven),
            ],
        }
    }

    /// Every one, cheapest first.
    #[cfg(test)]
    pub(super) const ALL: [Self; 7] = [
        Self::Strip,
        Self::Blurred,
        Self::FineStrip,
        Self::Slices,
        Self::DataBar,
        Self::Uneven,
        Self::HeavyBlur,
    ];
}

impl Bars {
    /// Whether `method` has any chance.
    pub fn suits(&self, method: BarsMethod) -> bool {
        match method {
            BarsMethod::Strip | BarsMethod::FineStrip => true,
            _ if self.is_stripes => false,
            BarsMethod::Slices => self.main.is_some() || self.databar_sample() > 0,
            BarsMethod::DataBar => self.coherent().is_some() || !self.layers().is_empty(),
            BarsMethod::Blurred | BarsMethod::Uneven | BarsMethod::HeavyBlur => self.coherent().is_some(),
        }
    }
}

/// What a method found in a strip.
#[derive(Default)]
pub(super) struct Finding {
    pub barcodes: Vec<Barcode>,
    /// Reads with too little evidence for a still, to which further frames of a video could add enough.
    pub tentative: Vec<Barcode>,
    /// A better outline for another attempt, if the strip cut something off or shows it badly.
    pub outline: Option<Quad>,
    /// Whether a read is held back until that attempt has seen what lies beside it.
    pub is_withheld: bool,
}

/// Reads the symbols in a strip by one method.
pub(super) fn scan(reader: &Reader, method: BarsMethod) -> Finding {
    let bars = reader.bars;
    let mut doubted: Option<SymbolCandidate> = None;
    for &step in method.steps() {
        let (believed, others): (Vec<_>, _) =
            reader.run(step).into_iter().partition(SymbolCandidate::is_believed);
        if let Some(withheld) = believed.iter().find(|candidate| candidate.may_be_piece()) {
            let outline =
                withheld.band_in(bars).map(|band| outline::wider(&bars.strip, band, &withheld.symbol));
            return Finding { outline, is_withheld: true, ..Finding::default() };
        }
        if !believed.is_empty() {
            return report(bars, with_neighbours(reader, believed));
        }
        let bits = |candidate: &SymbolCandidate| candidate.symbol.evidence_bits();
        doubted = others.into_iter().chain(doubted).max_by(|a, b| bits(a).total_cmp(&bits(b)));
    }
    // More frames help only a read whose doubts are those of noise and focus.
    let tentative =
        doubted.filter(|doubted| !doubted.may_be_piece()).filter(|SymbolCandidate { symbol, .. }| {
            let lasting = symbol.doubts.lasting().evidence_bits(symbol.format, symbol.decoded.check_bits);
            symbol.evidence_bits() >= TENTATIVE_BITS && lasting >= STILL_BITS
        });
    Finding {
        barcodes: Vec::new(),
        tentative: tentative.map_or(Vec::new(), |candidate| report(bars, vec![candidate]).barcodes),
        outline: matches!(method, BarsMethod::Strip | BarsMethod::FineStrip)
            .then(|| better_outline(bars, reader.options))
            .flatten(),
        is_withheld: false,
    }
}

/// `found`, and any other symbols above or below it in the region. Then each keeps to its own rows.
fn with_neighbours(reader: &Reader, mut found: Vec<SymbolCandidate>) -> Vec<SymbolCandidate> {
    let steps = [Step::Layers, Step::Slices(Edges::Weighed)];
    // Slices of a uniform band all show the same symbol.
    let is_uniform = reader.bars.coherence.lower > UNIFORM_COHERENCE;
    for &step in &steps[..if is_uniform { 1 } else { 2 }] {
        let mut others = reader.run(step);
        others.retain(|other| other.band.is_some() && other.is_believed() && !other.may_be_piece());
        let is_among = |one: &SymbolCandidate, all: &[SymbolCandidate]| {
            all.iter().any(|other| other.symbol.payload() == one.symbol.payload())
        };
        if !others.iter().all(|other| is_among(other, &found)) {
            found.retain(|candidate| !is_among(candidate, &others));
            found.extend(others);
            break;
        }
    }
    found
}

/// Another outline for bars that nothing has read: they run off the strip, or fill too little of it.
fn better_outline(bars: &Bars, options: &Options) -> Option<Quad> {
    let strip = &bars.strip;
    if let Some(outline) = film_edge::outline(strip, &bars.film_rows(options)) {
        return Some(outline);
    }
    (!bars.is_stripes).then_some(())?;
    let rows = (0..strip.height).filter(|_| databar::is_wanted(options) && bars.databar_sample() > 0);
    databar::stack_outline(strip, &bars.databar_characters(rows, Edges::Weighed)).or_else(|| {
        let main = bars.coherent().filter(|_| bars.kind == StripKind::Fine)?;
        let longer = outline::longer(strip, &main.band, &main.mean)
            .filter(|_| bars.coherence.lower > UNIFORM_COHERENCE);
        longer.or_else(|| outline::closer(strip, &main.band, &main.mean, main.mean.promising_span()?))
    })
}

/// The results for `candidates`. Those that fill the band get their add-ons and their full height.
fn report(bars: &Bars, candidates: Vec<SymbolCandidate>) -> Finding {
    let (mut finding, main) = (Finding::default(), bars.main.as_ref());
    let fills_band = candidates.iter().any(|candidate| candidate.band.is_none());
    let straightened = main.filter(|_| fills_band).and_then(|main| main.band.straightened(&bars.strip));
    for SymbolCandidate { symbol, band } in candidates {
        let mut payload = symbol.payload().clone();
        let corners = if let Some(band) = band {
            band.quad(&bars.strip, symbol.start, symbol.end)
        } else {
            let Some(main) = main else { continue };
            let (strip, band) =
                straightened.as_ref().map_or((&bars.strip, &main.band), |(strip, band)| (strip, band));
            let mut outline =
                outline::centred(strip, band, &symbol).or_else(|| outline::taller(strip, band, &symbol));
            match add_on::read(&symbol, &main.mean) {
                Some(AddOn::Digits(digits)) => payload = payload.with_add_on(&digits),
                Some(AddOn::CutOff { end }) => outline = Some(band.quad(strip, symbol.start, end)),
                None => {}
            }
            finding.outline = finding.outline.or(outline);
            band.quad(strip, symbol.start, symbol.end)
        };
        let most = if symbol.decoded.check_bits < STRONG_CHECK_BITS { WEAK_CHECK_MAX_BITS } else { f32::MAX };
        finding
            .barcodes
            .push(Barcode { evidence_bits: symbol.evidence_bits().min(most), ..payload.at(corners) });
    }
    finding
}

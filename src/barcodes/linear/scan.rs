//! The methods that a scheduler can run on a strip, and what they find.

use super::add_on::{self, AddOn};
use super::bars::{Bars, Rows, UNIFORM_COHERENCE};
use super::model::Preset;
use super::scanline::Edges;
use super::steps::{Candidate, Step, Stretch};
use super::{databar, film_edge, outline};
use crate::barcodes::attempt::BarsMethod;
use crate::barcodes::evidence::{STILL_BITS, STRONG_CHECK_BITS, TENTATIVE_BITS, WEAK_CHECK_MAX_BITS};
use crate::barcodes::{Barcode, Effort, Options};
use crate::geometry::Quad;

impl BarsMethod {
    /// The strip that it reads.
    pub(super) fn effort(self) -> Effort {
        if matches!(self, Self::Strip | Self::Blurred) { Effort::Quick } else { Effort::Thorough }
    }

    /// A few steps of like cost. It stops at the first that reads.
    pub(super) fn steps(self) -> &'static [Step] {
        use Edges::{Coarse, Fine, PastHalos, Weighed};
        use Preset::{Blurred, Creased, Merged, Soft, TurnedAway, Uneven};
        use Rows::{Clearest, Darkest, Lightest, Mean, Smoothed, Unshaded};
        use Step::{DataBarLayers, DataBarModel, DataBarStack, DataBarVotes, Measure, Model};
        use Stretch::{Backwards, Best, Forwards, Second, Third, WithoutAddOn};
        match self {
            Self::Strip | Self::FineStrip => &[
                Measure(Mean, Fine),
                Measure(Mean, Weighed),
                Measure(Mean, Coarse),
                Measure(Mean, PastHalos),
                DataBarVotes(Weighed),
                DataBarVotes(Coarse),
                Step::Named,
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
            Self::Bold => &[
                Model(Mean, Best, Blurred),
                Model(Mean, Second, Blurred),
                Model(Mean, Stretch::Coarse, Uneven),
                Model(Mean, Stretch::Coarse, Blurred),
                Model(Mean, Stretch::Coarse, Creased),
                Model(Mean, Best, Merged),
                Model(Mean, Second, Uneven),
                Model(Mean, Second, TurnedAway),
                Model(Mean, Stretch::Coarse, TurnedAway),
                Model(Mean, WithoutAddOn, Soft),
                Model(Mean, WithoutAddOn, Blurred),
                Model(Mean, Third, Blurred),
                Model(Mean, Stretch::Coarse, Merged),
                Model(Darkest, Stretch::Coarse, Uneven),
            ],
        }
    }

    /// Every one, cheapest first.
    #[cfg(test)]
    pub(super) const ALL: [Self; 7] =
        [Self::Strip, Self::Blurred, Self::FineStrip, Self::Slices, Self::DataBar, Self::Uneven, Self::Bold];
}

impl Bars {
    /// Whether `method` has any chance.
    pub fn suits(&self, method: BarsMethod) -> bool {
        match method {
            BarsMethod::Strip | BarsMethod::FineStrip => true,
            _ if self.is_stripes => false,
            BarsMethod::Slices => self.main.is_some() || self.databar_sample() > 0,
            BarsMethod::DataBar => self.coherent().is_some() || !self.layers().is_empty(),
            BarsMethod::Blurred | BarsMethod::Uneven | BarsMethod::Bold => self.coherent().is_some(),
        }
    }
}

/// What a method found in a strip.
#[derive(Default)]
pub(super) struct Finding {
    pub barcodes: Vec<Barcode>,
    /// Reads with too little evidence for a still, to which further frames of a video could add enough.
    pub tentative: Vec<Barcode>,
    /// A better outline, if the strip cut off something that is worth a second look.
    pub outline: Option<Quad>,
    /// Whether a read is held back until that look has seen what lies beside it.
    pub is_withheld: bool,
}

/// Reads the symbols in a strip by one method.
pub(super) fn scan(bars: &Bars, method: BarsMethod, options: &Options) -> Finding {
    let mut doubted: Option<Candidate> = None;
    for step in method.steps() {
        let (believed, others): (Vec<_>, _) =
            step.run(bars, options).into_iter().partition(Candidate::is_believed);
        if let Some(withheld) = believed.iter().find(|candidate| candidate.may_be_piece()) {
            let band = withheld.band.as_ref().or(bars.main.as_ref().map(|lane| &lane.band));
            let outline = band.map(|band| outline::wider(&bars.strip, band, &withheld.symbol));
            return Finding { outline, is_withheld: true, ..Finding::default() };
        }
        if !believed.is_empty() {
            return report(bars, with_neighbours(bars, believed, options));
        }
        let bits = |candidate: &Candidate| candidate.symbol.evidence_bits();
        doubted = others.into_iter().chain(doubted).max_by(|a, b| bits(a).total_cmp(&bits(b)));
    }
    let tentative =
        doubted.filter(|doubted| !doubted.may_be_piece()).filter(|Candidate { symbol, .. }| {
            let lasting = symbol.doubts.lasting().evidence_bits(symbol.format, symbol.decoded.check_bits);
            symbol.evidence_bits() >= TENTATIVE_BITS && lasting >= STILL_BITS
        });
    Finding {
        barcodes: Vec::new(),
        tentative: tentative.map_or(Vec::new(), |candidate| report(bars, vec![candidate]).barcodes),
        outline: matches!(method, BarsMethod::Strip | BarsMethod::FineStrip)
            .then(|| better_outline(bars, options))
            .flatten(),
        is_withheld: false,
    }
}

/// `found`, and any other symbols above or below it in the region. Then each keeps to its own rows.
fn with_neighbours(bars: &Bars, mut found: Vec<Candidate>, options: &Options) -> Vec<Candidate> {
    let steps = [Step::Layers, Step::Slices(Edges::Weighed)];
    for step in &steps[..if bars.coherence[0] > UNIFORM_COHERENCE { 1 } else { 2 }] {
        let mut others = step.run(bars, options);
        others.retain(|other| other.band.is_some() && other.is_believed() && !other.may_be_piece());
        let is_among = |one: &Candidate, all: &[Candidate]| {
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
        let lane = bars.coherent().filter(|_| bars.effort == Effort::Thorough)?;
        let longer =
            outline::longer(strip, &lane.band, &lane.mean).filter(|_| bars.coherence[0] > UNIFORM_COHERENCE);
        longer.or_else(|| outline::closer(strip, &lane.band, &lane.mean, lane.mean.promising_span()?))
    })
}

/// The results for `candidates`. Those that fill the band get their add-ons and their full height.
fn report(bars: &Bars, candidates: Vec<Candidate>) -> Finding {
    let (mut finding, main) = (Finding::default(), bars.main.as_ref());
    let fills_band = candidates.iter().any(|candidate| candidate.band.is_none());
    let straightened = main.filter(|_| fills_band).and_then(|lane| lane.band.straightened(&bars.strip));
    for Candidate { symbol, band } in candidates {
        let mut payload = symbol.payload().clone();
        let corners = if let Some(band) = band {
            band.quad(&bars.strip, symbol.start, symbol.end)
        } else {
            let Some(lane) = main else { continue };
            let (strip, band) =
                straightened.as_ref().map_or((&bars.strip, &lane.band), |(strip, band)| (strip, band));
            let mut outline =
                outline::centred(strip, band, &symbol).or_else(|| outline::taller(strip, band, &symbol));
            match add_on::read(&symbol, &lane.mean) {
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

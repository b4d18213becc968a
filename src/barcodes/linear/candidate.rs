//! Makes candidates of the symbols that a step has read: places each in the strip's height, and adds the doubts
//! that come from where it was read.

use std::ops::Range;

use super::band::Band;
use super::bars::{BandProfiles, Bars, Blend, SLICES, UNIFORM_COHERENCE};
use super::confirm;
use super::evidence::Doubt;
use super::inspect::inspect;
use super::scanline::Scanline;
use super::steps::Reader;
use super::symbol::Symbol;
use super::symbology::SYMBOLOGIES;
use crate::barcodes::Format;
use crate::barcodes::evidence::STILL_BITS;

/// A band holds all rows of a symbol if none lies further outside it.
const BAND_SLACK_ROWS: f32 = 1.5;
/// The rows of a Codablock F are lower than this many modules.
const STACKED_ROW_MODULES: f32 = 18.0;
/// [`Doubt::BarsNear`] for unread bars two quiet zones, or 20 modules, away. Nearer ones are the rest of an ITF.
const ITF_NEIGHBOUR_DOUBT: f32 = 2.0 / 3.0;
/// Symbols of fewer modules than this are [`Doubt::Short`], and modules of fewer pixels [`Doubt::Small`].
const AMPLE_MODULES: f32 = 150.0;
const AMPLE_MODULE_PX: f32 = 2.5;

/// A symbol that has passed its checks, with all its doubts.
pub(super) struct SymbolCandidate {
    pub symbol: Symbol,
    /// Where it lies, unless it fills the height of the main band.
    pub band: Option<Band>,
}

impl SymbolCandidate {
    pub fn is_believed(&self) -> bool {
        self.symbol.evidence_bits() >= STILL_BITS
    }

    /// Whether it may be a piece of a longer symbol: it has no check character, and the strip ends too near it
    /// to show that no more bars follow.
    pub fn may_be_piece(&self) -> bool {
        self.symbol.doubts[Doubt::Unseen] > 0.0 && self.symbol.decoded.check_bits == 0.0
    }

    /// Its own band, or else the main band of `bars`.
    pub fn band_in<'a>(&'a self, bars: &'a Bars) -> Option<&'a Band> {
        self.band.as_ref().or(bars.main.as_ref().map(|main| &main.band))
    }
}

/// The slices of a band that give one text.
struct Votes<'a> {
    /// The read with the most evidence, and its slice.
    best: Symbol,
    slice: &'a Scanline,
    /// The shares of the band's height from the first of these slices to the last.
    shares: Range<f32>,
    count: f32,
}

impl Reader<'_> {
    /// Adds the doubts about a candidate's size. Refuses a format that is not wanted, a row of a Codablock F, and
    /// an unchecked ITF that more bars follow.
    pub fn admit(&self, candidate: &mut SymbolCandidate) -> bool {
        let Some(band) = candidate.band_in(self.bars).map(Band::trimmed) else { return false };
        let symbol = &mut candidate.symbol;
        let size_px = band.quad(&self.bars.strip, symbol.start, symbol.end).size();
        let module_px = size_px.x / symbol.modules;
        symbol.doubts.raise(&[
            (Doubt::Short, (AMPLE_MODULES / symbol.modules).ln()),
            (Doubt::Small, (AMPLE_MODULE_PX / module_px).ln()),
        ]);
        let is_row = symbol.decoded.may_be_row
            && (size_px.y < STACKED_ROW_MODULES * module_px || self.bars.coherence.lower < UNIFORM_COHERENCE);
        let is_cut = symbol.format == Format::Itf
            && symbol.decoded.check_bits == 0.0
            && symbol.doubts[Doubt::BarsNear] > ITF_NEIGHBOUR_DOUBT;
        self.options.wants(symbol.payload().format) && !is_row && !is_cut
    }

    /// The candidates for `symbols` that were read in `scanline`, a `blend` of the main band's rows.
    pub fn in_main(
        &self,
        blend: Blend,
        scanline: &Scanline,
        symbols: Vec<Symbol>,
    ) -> Option<Vec<SymbolCandidate>> {
        let doubts = [
            self.incoherence(),
            (Doubt::Filtered, f32::from(blend == Blend::Clearest)),
            (Doubt::Extreme, f32::from(matches!(blend, Blend::Darkest | Blend::Lightest))),
            (Doubt::Unshaded, f32::from(blend == Blend::Unshaded)),
        ];
        let main = self.bars.main.as_ref()?;
        // What was taken for a shadow may have hidden bars.
        let seen = if blend == Blend::Unshaded { &main.mean } else { scanline };
        let mut symbols = self.inspected(main, seen, symbols, &doubts);
        for symbol in &mut symbols {
            confirm::by_model(symbol, scanline, self.options);
            // The parts are measured by the tables of patterns, which DataBar and Pharmacode lack.
            if SYMBOLOGIES.iter().any(|symbology| symbology.format == symbol.format) {
                confirm::by_parts(symbol, main.parts(&self.bars.strip), self.options);
            }
        }
        Some(symbols.into_iter().map(|symbol| SymbolCandidate { symbol, band: None }).collect())
    }

    /// The candidates for `symbols` that were read in the mean of `layer`.
    pub fn in_layer(&self, layer: &BandProfiles, symbols: Vec<Symbol>) -> Vec<SymbolCandidate> {
        let doubts =
            [(Doubt::Incoherent, 1.0 - layer.band.coherence(&self.bars.strip).lower), (Doubt::Thin, 0.5)];
        let candidate = |mut symbol| {
            confirm::by_model(&mut symbol, &layer.mean, self.options);
            SymbolCandidate { symbol, band: Some(layer.band.clone()) }
        };
        self.inspected(layer, &layer.mean, symbols, &doubts).into_iter().map(candidate).collect()
    }

    /// One candidate for each text that `read` finds in every `stride`th slice of the `main` band.
    pub fn in_slices(
        &self,
        main: &BandProfiles,
        stride: usize,
        read: &dyn Fn(&Scanline) -> Vec<Symbol>,
    ) -> Vec<SymbolCandidate> {
        let mut texts: Vec<Votes> = Vec::new();
        for (shares, slice) in main.slices(&self.bars.strip).iter().step_by(stride) {
            for symbol in self.inspected(main, slice, read(slice), &[self.incoherence()]) {
                match texts.iter_mut().find(|votes| votes.best.payload() == symbol.payload()) {
                    None => texts.push(Votes { best: symbol, slice, shares: shares.clone(), count: 1.0 }),
                    Some(votes) => {
                        (votes.shares.end, votes.count) = (shares.end, votes.count + 1.0);
                        if symbol.evidence_bits() > votes.best.evidence_bits() {
                            (votes.best, votes.slice) = (symbol, slice);
                        }
                    }
                }
            }
        }
        let candidate = |Votes { best, slice, shares, count }: &Votes| {
            let is_rival =
                |other: &&Votes| other.best.payload() != best.payload() && other.best.overlaps(best);
            let against: f32 = texts.iter().filter(is_rival).map(|other| other.count).sum();
            let mut symbol = best.clone();
            symbol.doubts.raise(&[
                (Doubt::Thin, thinness(count / SLICES as f32)),
                (Doubt::Dissent, against / count.powi(2)),
            ]);
            confirm::by_model(&mut symbol, slice, self.options);
            // Symbols on top of each other keep to their own slices.
            SymbolCandidate { symbol, band: (against > 1.0).then(|| main.band.part(shares.clone())) }
        };
        texts.iter().map(candidate).collect()
    }

    /// The candidates for symbols that were each seen in some of the strip's rows. A lone one within the main band
    /// takes that band's height, which is known better.
    pub fn in_rows(&self, symbols: Vec<(Symbol, Range<usize>)>) -> Vec<SymbolCandidate> {
        let is_alone = symbols.len() == 1;
        let candidate = |(symbol, rows): (Symbol, Range<usize>)| {
            let rows = rows.start as f32..rows.end as f32;
            let is_in_band = self.bars.main.as_ref().is_some_and(|main| {
                let band = main.band.rows((symbol.start + symbol.end) / 2.0);
                band.start - BAND_SLACK_ROWS < rows.start && rows.end < band.end + BAND_SLACK_ROWS
            });
            SymbolCandidate { symbol, band: (!is_in_band || !is_alone).then(|| Band::level(rows)) }
        };
        symbols.into_iter().map(candidate).collect()
    }

    /// How unlike the main band's rows are.
    fn incoherence(&self) -> (Doubt, f32) {
        (Doubt::Incoherent, 2.0 * (1.0 - self.bars.coherence.lower))
    }

    /// `symbols` of a `scanline` within the band of `profiles`, with the doubts that the picture adds, and `more`.
    fn inspected(
        &self,
        profiles: &BandProfiles,
        scanline: &Scanline,
        symbols: Vec<Symbol>,
        more: &[(Doubt, f32)],
    ) -> Vec<Symbol> {
        let (strip, band) = (&self.bars.strip, &profiles.band);
        let is_read = |column: f32| {
            let at = || band.quad(strip, column, column).center();
            symbols.iter().any(|symbol| symbol.covers(column))
                || self.known.iter().any(|code| code.contains(at()))
        };
        let inspect = |mut symbol: Symbol| {
            inspect(&mut symbol, &is_read, scanline, band, profiles.parts(strip));
            symbol.doubts.raise(more);
            symbol
        };
        symbols.iter().cloned().map(inspect).collect()
    }
}

/// 0 for the whole height, and 1 for one slice.
fn thinness(share: f32) -> f32 {
    -share.ln() / (SLICES as f32).ln()
}

//! The single ways to get candidates out of a strip. `scan` groups them into methods.

use std::ops::Range;

use glam::Vec2;

use super::band::Band;
use super::bars::{Bars, Lane, Rows, SLICES, UNIFORM_COHERENCE};
use super::evidence::Doubt;
use super::inspect::inspect;
use super::model::{self, Preset};
use super::scanline::{Edges, Scanline};
use super::span::{Span, WIDEST_RUN_RATIO, spans};
use super::symbol::Symbol;
use super::symbology::SYMBOLOGIES;
use super::{confirm, databar, film_edge, pharmacode, stitch};
use crate::barcodes::evidence::STILL_BITS;
use crate::barcodes::{Format, Options};

/// A band holds all rows of a symbol if none lies further outside it.
const BAND_SLACK_ROWS: f32 = 1.5;
/// The rows of a Codablock F are lower than this many modules.
const STACKED_ROW_MODULES: f32 = 18.0;
/// Unread bars nearer to an ITF than two quiet zones, 20 modules, are taken to be the rest of it.
const ITF_NEIGHBOUR_DOUBT: f32 = 2.0 / 3.0;
/// Symbols of fewer modules than this are [`Doubt::Short`], and modules of fewer pixels [`Doubt::Small`].
const AMPLE_MODULES: f32 = 150.0;
const AMPLE_MODULE_PX: f32 = 2.5;

/// Which stretch of a profile the blur model is tried on.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stretch {
    /// The one that scores best, from its left end or from its right. The model needs one clean quiet zone
    /// to start from, and either may be the one.
    Forwards,
    Backwards,
    /// The others are tried from both ends.
    Best,
    Second,
    Third,
    /// The best when ripples are overlooked.
    Coarse,
    /// The part of the best or the second that would be an EAN-13 if the rest were its add-on.
    WithoutAddOn,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    /// Measures the bars in one profile of the band.
    Measure(Rows, Edges),
    /// Runs the blur model on one.
    Model(Rows, Stretch, Preset),
    /// Reads each of several symbols on top of each other.
    Layers,
    /// Measures each slice of the band.
    Slices(Edges),
    /// Runs the blur model on every other slice.
    SoftSlices,
    /// Joins parts of slices.
    Stitch(Edges),
    /// Lets the rows vote on the characters of a DataBar.
    DataBarVotes(Edges),
    /// Lets one profile of the band, and of each layer, vote instead.
    DataBarLayers(Rows, Edges),
    /// Runs the blur model on a DataBar in the band, in the span of this rank.
    DataBarModel(Rows, usize, Preset),
    /// Runs it on each layer of a stack.
    DataBarStack(Preset),
    /// The formats that have readers of their own, and are read only when named.
    Named,
}

/// A symbol that has passed its checks, with all its doubts.
pub(super) struct Candidate {
    pub symbol: Symbol,
    /// Where it lies, unless it fills the height of the main band.
    pub band: Option<Band>,
}

impl Candidate {
    pub fn is_believed(&self) -> bool {
        self.symbol.evidence_bits() >= STILL_BITS
    }

    /// Whether the strip ends too near it to show that no more bars belong to it, and no check would object.
    pub fn may_be_piece(&self) -> bool {
        self.symbol.doubts[Doubt::Unseen] > 0.0 && self.symbol.decoded.check_bits == 0.0
    }
}

impl Step {
    pub fn run(self, bars: &Bars, options: &Options) -> Vec<Candidate> {
        let mut candidates = self.read(bars, options).unwrap_or_default();
        candidates.retain_mut(|Candidate { symbol, band }| {
            let Some(band) = band.as_ref().or(bars.main.as_ref().map(|lane| &lane.band)) else {
                return false;
            };
            let size_px = band.trimmed().quad(&bars.strip, symbol.start, symbol.end).size();
            let module_px = size_px.x / symbol.modules;
            symbol.doubts.raise(&[
                (Doubt::Short, (AMPLE_MODULES / symbol.modules).ln()),
                (Doubt::Small, (AMPLE_MODULE_PX / module_px).ln()),
            ]);
            let is_row = symbol.decoded.may_be_row
                && (size_px.y < STACKED_ROW_MODULES * module_px || bars.coherence[0] < UNIFORM_COHERENCE);
            let is_cut = symbol.format == Format::Itf
                && symbol.decoded.check_bits == 0.0
                && symbol.doubts[Doubt::BarsNear] > ITF_NEIGHBOUR_DOUBT;
            options.wants(symbol.payload().format) && !is_row && !is_cut
        });
        candidates
    }

    fn read(self, bars: &Bars, options: &Options) -> Option<Vec<Candidate>> {
        let (strip, main) = (&bars.strip, bars.main.as_ref().filter(|_| !bars.is_stripes));
        let coherent = bars.coherent();
        let wants_databar = databar::is_wanted(options) && !bars.is_stripes;
        Some(match self {
            Self::Measure(rows, edges) => {
                let scanline = main?.scanline(strip, rows)?;
                in_main(bars, options, rows, scanline, scanline.measure(edges, options))?
            }
            Self::Model(rows, stretch, preset) => {
                let scanline = coherent?.scanline(strip, rows)?;
                let mut found = Vec::new();
                for span in stretch.of(scanline)? {
                    let symbol = model::read(&scanline.profile, &span, preset, options);
                    found.extend(in_main(bars, options, rows, scanline, symbol.into_iter().collect())?);
                    if found.iter().any(Candidate::is_believed) {
                        break;
                    }
                }
                found
            }
            Self::Layers => {
                let in_layer = |(_, lane): &(_, Lane)| {
                    let ways = [Edges::Fine, Edges::Weighed, Edges::PastHalos];
                    let measured = ways
                        .iter()
                        .map(|&edges| lane.mean.measure(edges, options))
                        .find(|all| !all.is_empty());
                    let symbols = measured.unwrap_or_else(|| soft(&lane.mean, options));
                    let doubts =
                        [(Doubt::Incoherent, 1.0 - lane.band.coherence(strip)[0]), (Doubt::Thin, 0.5)];
                    let mut symbols = inspected(bars, lane, &lane.mean, symbols, &doubts);
                    symbols.iter_mut().for_each(|symbol| confirm::by_model(symbol, &lane.mean, options));
                    symbols
                        .into_iter()
                        .map(|symbol| Candidate { symbol, band: Some(lane.band.clone()) })
                        .collect::<Vec<_>>()
                };
                bars.layers().iter().flat_map(in_layer).collect()
            }
            Self::Slices(edges) => in_slices(bars, options, main?, 1, &|slice| slice.measure(edges, options)),
            Self::SoftSlices => in_slices(bars, options, coherent?, 2, &|slice| soft(slice, options)),
            Self::Stitch(edges) => {
                let slices: Vec<_> = main?.slices(strip).iter().map(|(_, slice)| slice).collect();
                let symbols = stitch::read(&main?.mean, &slices, edges, options);
                let scanline = (!symbols.is_empty()).then(|| main?.scanline(strip, Rows::Clearest)).flatten();
                in_main(bars, options, Rows::Mean, scanline.unwrap_or(&main?.mean), symbols)?
            }
            Self::DataBarVotes(edges) => {
                (wants_databar && bars.databar_sample() > 0).then_some(())?;
                let layers: Vec<_> = bars.layers().iter().map(|(rows, _)| rows.clone()).collect();
                in_rows(bars, databar::vote(&bars.databar_characters(0..strip.height, edges), &layers))
            }
            Self::DataBarLayers(rows, edges) => {
                (wants_databar && bars.databar_sample() > 0).then_some(())?;
                let mut seen = Vec::new();
                for lane in main.into_iter().chain(bars.layers().iter().map(|(_, lane)| lane)) {
                    let (scanline, span) = (
                        lane.scanline(strip, rows).unwrap_or(&lane.mean),
                        lane.band.trimmed().rows(strip.area.middle_column()),
                    );
                    let found = databar::observe(scanline, edges, 0);
                    seen.extend(databar::in_outer_rows(
                        &found,
                        &(span.start as usize..span.end as usize + 1),
                    ));
                }
                let layers: Vec<_> = bars.layers().iter().map(|(rows, _)| rows.clone()).collect();
                let mut found = in_rows(bars, databar::vote(&seen, &layers));
                found.iter_mut().for_each(|found| found.symbol.doubts[Doubt::Filtered] = 1.0);
                found
            }
            Self::DataBarModel(rows, rank, preset) => {
                // Bars that are not blurred show some of their characters.
                let lane = coherent
                    .filter(|_| wants_databar && (preset != Preset::Creased || bars.databar_sample() > 0))?;
                let scanline = lane.scanline(strip, rows)?;
                let span = *databar::row_spans(scanline).get(rank)?;
                let read = databar::model(&[(scanline, span, 0..1)], preset);
                in_main(bars, options, rows, scanline, read.into_iter().map(|(symbol, _)| symbol).collect())?
            }
            Self::DataBarStack(preset) => {
                let layers = bars.layers().iter().filter(|_| wants_databar).filter_map(|(rows, lane)| {
                    Some((&lane.mean, *databar::row_spans(&lane.mean).first()?, rows.clone()))
                });
                in_rows(
                    bars,
                    databar::model(&Some(layers.collect::<Vec<_>>()).filter(|all| all.len() > 1)?, preset),
                )
            }
            Self::Named => {
                let mut found = in_rows(bars, film_edge::read(&bars.film_rows(options)));
                if let Some(lane) = bars.main.as_ref().filter(|_| options.wants(Format::Pharmacode)) {
                    // It is read as the picture's text would be: from the left, or else from the top.
                    let across = strip.to_source(Vec2::X) - strip.to_source(Vec2::ZERO);
                    let is_reversed = if across.x.abs() > across.y.abs() { across.x } else { across.y } < 0.0;
                    let read = |edges| {
                        Some(pharmacode::read(&lane.mean, edges, is_reversed)).filter(|all| !all.is_empty())
                    };
                    let symbols = [Edges::Weighed, Edges::Coarse].into_iter().find_map(read);
                    found.extend(in_main(
                        bars,
                        options,
                        Rows::Mean,
                        &lane.mean,
                        symbols.unwrap_or_default(),
                    )?);
                }
                found
            }
        })
    }
}

impl Stretch {
    /// The spans to try in turn.
    fn of(self, scanline: &Scanline) -> Option<Vec<Span>> {
        let (all, best) = (scanline.spans(), scanline.spans().first());
        let span = match self {
            Self::Forwards => return Some(vec![*best?]),
            Self::Backwards => return Some(vec![best?.reversed()]),
            Self::Best => *best?,
            Self::Second => *all.get(1)?,
            Self::Third => *all.get(2)?,
            Self::Coarse => {
                *spans(&scanline.profile, scanline.runs(Edges::Coarse), WIDEST_RUN_RATIO).first().filter(
                    |coarse| !best.is_some_and(|best| best.is_like(coarse) && best.runs == coarse.runs),
                )?
            }
            Self::WithoutAddOn => {
                all.iter().take(2).find_map(|span| span.without_add_on(scanline.runs(Edges::Fine)))?
            }
        };
        Some(vec![span, span.reversed()])
    }
}

/// What the blur model reads in a profile of few rows, if that is promising.
fn soft(scanline: &Scanline, options: &Options) -> Vec<Symbol> {
    scanline
        .promising_span()
        .and_then(|span| model::read(&scanline.profile, span, Preset::Soft, options))
        .into_iter()
        .collect()
}

/// `symbols` of a scanline of `lane`, with the doubts that the picture adds, and `more`.
fn inspected(
    bars: &Bars,
    lane: &Lane,
    scanline: &Scanline,
    symbols: Vec<Symbol>,
    more: &[(Doubt, f32)],
) -> Vec<Symbol> {
    let is_read = |column: f32| {
        let at = || lane.band.quad(&bars.strip, column, column).center();
        symbols.iter().any(|symbol| symbol.covers(column))
            || bars.known.iter().any(|code| code.contains(at()))
    };
    let inspect = |mut symbol: Symbol| {
        inspect(&mut symbol, &is_read, scanline, &lane.band, lane.parts(&bars.strip));
        symbol.doubts.raise(more);
        symbol
    };
    symbols.iter().cloned().map(inspect).collect()
}

/// The candidates for `symbols` that were read in some `rows` of the main band.
fn in_main(
    bars: &Bars,
    options: &Options,
    rows: Rows,
    scanline: &Scanline,
    symbols: Vec<Symbol>,
) -> Option<Vec<Candidate>> {
    let doubts = [
        (Doubt::Incoherent, 2.0 * (1.0 - bars.coherence[0])),
        (Doubt::Filtered, f32::from(rows == Rows::Clearest)),
        (Doubt::Extreme, f32::from(matches!(rows, Rows::Darkest | Rows::Lightest))),
        (Doubt::Unshaded, f32::from(rows == Rows::Unshaded)),
    ];
    let lane = bars.main.as_ref()?;
    // What was taken for a shadow may have hidden bars.
    let seen = if rows == Rows::Unshaded { &lane.mean } else { scanline };
    let mut symbols = inspected(bars, lane, seen, symbols, &doubts);
    for symbol in &mut symbols {
        confirm::by_model(symbol, scanline, options);
        // Only these can be measured in one profile.
        if SYMBOLOGIES.iter().any(|symbology| symbology.format == symbol.format) {
            confirm::by_parts(symbol, lane.parts(&bars.strip), options);
        }
    }
    Some(symbols.into_iter().map(|symbol| Candidate { symbol, band: None }).collect())
}

/// One candidate for each text that `read` finds in every `step`th slice of `lane`.
fn in_slices(
    bars: &Bars,
    options: &Options,
    lane: &Lane,
    step: usize,
    read: &dyn Fn(&Scanline) -> Vec<Symbol>,
) -> Vec<Candidate> {
    let doubts = [(Doubt::Incoherent, 2.0 * (1.0 - bars.coherence[0]))];
    // For each text: its best read and that read's slice, the shares of the height that it spans, and its votes.
    let mut texts: Vec<(Symbol, &Scanline, Range<f32>, f32)> = Vec::new();
    for (shares, slice) in lane.slices(&bars.strip).iter().step_by(step) {
        for symbol in inspected(bars, lane, slice, read(slice), &doubts) {
            match texts.iter_mut().find(|(other, ..)| other.payload() == symbol.payload()) {
                None => texts.push((symbol, slice, shares.clone(), 1.0)),
                Some((best, best_slice, spanned, votes)) => {
                    (spanned.end, *votes) = (shares.end, *votes + 1.0);
                    if symbol.evidence_bits() > best.evidence_bits() {
                        (*best, *best_slice) = (symbol, slice);
                    }
                }
            }
        }
    }
    let candidate = |(symbol, slice, shares, votes): &(Symbol, &Scanline, Range<f32>, f32)| {
        let rivals =
            texts.iter().filter(|(other, ..)| other.payload() != symbol.payload() && other.overlaps(symbol));
        let (against, mut symbol) = (rivals.map(|(.., votes)| votes).sum::<f32>(), symbol.clone());
        symbol.doubts.raise(&[
            (Doubt::Thin, thinness(votes / SLICES as f32)),
            (Doubt::Dissent, against / votes.powi(2)),
        ]);
        confirm::by_model(&mut symbol, slice, options);
        // Symbols on top of each other keep to their own slices.
        Candidate { symbol, band: (against > 1.0).then(|| lane.band.part(shares.clone())) }
    };
    texts.iter().map(candidate).collect()
}

/// The candidates for symbols that were seen in these rows. A band knows its top and bottom better.
fn in_rows(bars: &Bars, symbols: Vec<(Symbol, Range<usize>)>) -> Vec<Candidate> {
    let is_alone = symbols.len() == 1;
    let candidate = |(symbol, rows): (Symbol, Range<usize>)| {
        let rows = rows.start as f32..rows.end as f32;
        let is_in_band = bars.main.as_ref().is_some_and(|lane| {
            let band = lane.band.rows((symbol.start + symbol.end) / 2.0);
            band.start - BAND_SLACK_ROWS < rows.start && rows.end < band.end + BAND_SLACK_ROWS
        });
        Candidate { symbol, band: (!is_in_band || !is_alone).then(|| Band::level(rows)) }
    };
    symbols.into_iter().map(candidate).collect()
}

/// 0 for the whole height, and 1 for one slice.
fn thinness(share: f32) -> f32 {
    -share.ln() / (SLICES as f32).ln()
}

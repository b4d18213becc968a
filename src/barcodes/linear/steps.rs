//! The steps that read a strip, each in one way. `scan` groups them into methods.

use std::ops::Range;

use glam::Vec2;

use super::bars::{BandProfiles, Bars, Blend};
use super::candidate::SymbolCandidate;
use super::evidence::Doubt;
use super::model::{self, Preset};
use super::scanline::{Edges, Scanline};
use super::span::{Span, WIDEST_RUN_RATIO, spans};
use super::symbol::Symbol;
use super::{databar, film_edge, pharmacode, stitch};
use crate::barcodes::{Format, Options};
use crate::geometry::Quad;

/// Which span of a profile the blur model is tried on.
#[derive(Clone, Copy, Debug)]
pub(super) enum SpanChoice {
    /// The one that scores best, from its left end only. The model needs one clean quiet zone to start from, and
    /// either may be the one.
    Forwards,
    /// The same, from its right end only.
    Backwards,
    /// The one that scores best, from each end in turn, as are all that follow.
    Best,
    Second,
    Third,
    /// The best when ripples are overlooked, if that is another.
    Coarse,
    /// The part of the best or the second that would be an EAN-13 if the rest were its add-on.
    WithoutAddOn,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    /// Measures the bars in one profile of the band.
    Measure(Blend, Edges),
    /// Runs the blur model on one profile of the band.
    Model(Blend, SpanChoice, Preset),
    /// Reads each of several symbols on top of each other.
    Layers,
    /// Measures each slice of the band.
    Slices(Edges),
    /// Runs the blur model on every other slice.
    SoftSlices,
    /// Joins the start of a symbol from one slice to its end from another.
    Stitch(Edges),
    /// Lets the strip's rows vote on the characters of a DataBar.
    DataBarVotes(Edges),
    /// Lets one profile of the band, and one of each layer, vote instead.
    DataBarLayers(Blend, Edges),
    /// Runs the blur model on a DataBar in the band, in the span of this rank.
    DataBarModel(Blend, usize, Preset),
    /// Runs the blur model on each layer of a stacked DataBar.
    DataBarStack(Preset),
    /// Reads DX film edge codes and Pharmacodes, which have no table of patterns.
    OwnReaders,
}

/// A strip, and what the caller asks of it.
pub(super) struct Reader<'a> {
    pub bars: &'a Bars,
    pub options: &'a Options,
    /// The codes nearby that have been read. Their bars are no sign that a symbol goes on.
    pub known: &'a [Quad],
}

type Found = Option<Vec<SymbolCandidate>>;

impl Reader<'_> {
    /// The symbols of a wanted format that `step` reads, however much they are doubted.
    pub fn run(&self, step: Step) -> Vec<SymbolCandidate> {
        let mut candidates = self.read(step).unwrap_or_default();
        candidates.retain_mut(|candidate| self.admit(candidate));
        candidates
    }

    fn read(&self, step: Step) -> Found {
        let Self { bars, options, .. } = *self;
        match step {
            Step::Measure(blend, edges) => {
                let scanline = bars.unstriped()?.scanline(&bars.strip, blend)?;
                self.in_main(blend, scanline, scanline.measure(edges, options))
            }
            Step::Model(blend, choice, preset) => self.model(blend, choice, preset),
            Step::Layers => {
                Some(bars.layers().iter().flat_map(|(_, layer)| self.read_layer(layer)).collect())
            }
            Step::Slices(edges) => {
                Some(self.in_slices(bars.unstriped()?, 1, &|slice| slice.measure(edges, options)))
            }
            Step::SoftSlices => Some(self.in_slices(bars.coherent()?, 2, &|slice| soft(slice, options))),
            Step::Stitch(edges) => self.stitch(edges),
            Step::DataBarVotes(edges) => self
                .shows_databar()
                .then(|| self.databar_vote(&bars.databar_characters(0..bars.strip.height, edges))),
            Step::DataBarLayers(blend, edges) => {
                self.shows_databar().then(|| self.databar_layers(blend, edges))
            }
            Step::DataBarModel(blend, rank, preset) => self.databar_model(blend, rank, preset),
            Step::DataBarStack(preset) => self.databar_stack(preset),
            Step::OwnReaders => {
                let mut found = self.in_rows(film_edge::read(&bars.film_rows(options)));
                found.extend(self.pharmacodes().unwrap_or_default());
                Some(found)
            }
        }
    }

    fn model(&self, blend: Blend, choice: SpanChoice, preset: Preset) -> Found {
        let scanline = self.bars.coherent()?.scanline(&self.bars.strip, blend)?;
        let mut found = Vec::new();
        for span in choice.of(scanline)? {
            let symbol = model::read(&scanline.profile, &span, preset, self.options);
            found.extend(self.in_main(blend, scanline, symbol.into_iter().collect())?);
            if found.iter().any(SymbolCandidate::is_believed) {
                break;
            }
        }
        Some(found)
    }

    fn read_layer(&self, layer: &BandProfiles) -> Vec<SymbolCandidate> {
        let ways = [Edges::Fine, Edges::Weighed, Edges::PastHalos];
        let measured =
            ways.iter().map(|&edges| layer.mean.measure(edges, self.options)).find(|all| !all.is_empty());
        self.in_layer(layer, measured.unwrap_or_else(|| soft(&layer.mean, self.options)))
    }

    fn stitch(&self, edges: Edges) -> Found {
        let (main, strip) = (self.bars.unstriped()?, &self.bars.strip);
        let slices: Vec<_> = main.slices(strip).iter().map(|(_, slice)| slice).collect();
        let symbols = stitch::read(&main.mean, &slices, edges, self.options);
        let clearest = (!symbols.is_empty()).then(|| main.scanline(strip, Blend::Clearest)).flatten();
        self.in_main(Blend::Mean, clearest.unwrap_or(&main.mean), symbols)
    }

    fn wants_databar(&self) -> bool {
        databar::is_wanted(self.options) && !self.bars.is_stripes
    }

    /// Whether a DataBar is wanted, and some of its characters can be measured.
    fn shows_databar(&self) -> bool {
        self.wants_databar() && self.bars.databar_sample() > 0
    }

    fn databar_vote(&self, seen: &[databar::Observation]) -> Vec<SymbolCandidate> {
        let layers: Vec<Range<usize>> = self.bars.layers().iter().map(|(rows, _)| rows.clone()).collect();
        self.in_rows(databar::vote(seen, &layers))
    }

    fn databar_layers(&self, blend: Blend, edges: Edges) -> Vec<SymbolCandidate> {
        let (bars, mut seen) = (self.bars, Vec::new());
        for profiles in bars.main.iter().chain(bars.layers().iter().map(|(_, layer)| layer)) {
            let scanline = profiles.scanline(&bars.strip, blend).unwrap_or(&profiles.mean);
            let rows = profiles.band.trimmed().rows(bars.strip.area.middle_column());
            let rows = rows.start as usize..rows.end as usize + 1;
            seen.extend(databar::in_outer_rows(&databar::observe(scanline, edges, 0), &rows));
        }
        let mut found = self.databar_vote(&seen);
        found.iter_mut().for_each(|found| found.symbol.doubts[Doubt::Filtered] = 1.0);
        found
    }

    fn databar_model(&self, blend: Blend, rank: usize, preset: Preset) -> Found {
        let main = self.bars.coherent()?;
        // Bars that are creased, and not blurred, show some of their characters.
        if preset == Preset::Creased { self.shows_databar() } else { self.wants_databar() }.then_some(())?;
        let scanline = main.scanline(&self.bars.strip, blend)?;
        let span = *databar::row_spans(scanline).get(rank)?;
        let read = databar::model(&[(scanline, span, 0..1)], preset);
        self.in_main(blend, scanline, read.into_iter().map(|(symbol, _)| symbol).collect())
    }

    fn databar_stack(&self, preset: Preset) -> Found {
        self.wants_databar().then_some(())?;
        let layers = self.bars.layers().iter().filter_map(|(rows, layer)| {
            Some((&layer.mean, *databar::row_spans(&layer.mean).first()?, rows.clone()))
        });
        let layers: Vec<_> = layers.collect();
        (layers.len() > 1).then(|| self.in_rows(databar::model(&layers, preset)))
    }

    fn pharmacodes(&self) -> Found {
        let main = self.bars.main.as_ref().filter(|_| self.options.wants(Format::Pharmacode))?;
        // It is read as the picture's text would be: from the left, or else from the top.
        let across = self.bars.strip.to_source(Vec2::X) - self.bars.strip.to_source(Vec2::ZERO);
        let is_reversed = if across.x.abs() > across.y.abs() { across.x } else { across.y } < 0.0;
        let ways = [Edges::Weighed, Edges::Coarse].into_iter();
        let symbols =
            ways.map(|edges| pharmacode::read(&main.mean, edges, is_reversed)).find(|all| !all.is_empty())?;
        self.in_main(Blend::Mean, &main.mean, symbols)
    }
}

impl SpanChoice {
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
                let coarse =
                    *spans(&scanline.profile, scanline.runs(Edges::Coarse), WIDEST_RUN_RATIO).first()?;
                let is_best = best.is_some_and(|best| best.is_like(&coarse) && best.runs == coarse.runs);
                (!is_best).then_some(coarse)?
            }
            Self::WithoutAddOn => {
                all.iter().take(2).find_map(|span| span.without_add_on(scanline.runs(Edges::Fine)))?
            }
        };
        Some(vec![span, span.reversed()])
    }
}

/// What the blur model reads in a slice or a layer. Those are many, so only a promising span is tried.
fn soft(scanline: &Scanline, options: &Options) -> Vec<Symbol> {
    scanline
        .promising_span()
        .and_then(|span| model::read(&scanline.profile, span, Preset::Soft, options))
        .into_iter()
        .collect()
}

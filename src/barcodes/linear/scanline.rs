//! One profile with its runs, and the symbols that can be measured in it.

use std::cell::OnceCell;

use super::evidence::Doubt;
use super::numbers::range;
use super::profile::Profile;
use super::runs::{COARSE_SWING, FINE_SWING, HALO_SWING, MIN_RUNS, Runs};
use super::snap::{self, Matcher};
use super::span::{Span, WIDEST_RUN_RATIO, spans};
use super::symbol::Symbol;
use super::symbology::SYMBOLOGIES;
use crate::barcodes::Options;
use crate::geometry::median;

/// A 3-module margin is this many times wider than the mean run of the coarsest symbology.
const MIN_MARGIN_RATIO: f32 = 1.3;
/// The median run of a slightly blurred symbol.
const USUAL_RUN_MODULES: f32 = 1.8;
/// Print seldom makes a span that scores this well.
const PROMISING_SCORE: f32 = 6.0;
/// Restores a blur of about half a module.
const SHARPEN_GAIN: f32 = 1.2;

/// A way to place the edges in a profile.
#[derive(Clone, Copy, Debug)]
pub(super) enum Edges {
    /// Halfway between each peak and trough, however faint.
    Fine,
    /// Where each run is as wide as its ink says.
    Weighed,
    /// Overlooking the ripples of noise and of a printer's dots.
    Coarse,
    /// Overlooking the halos that a camera's sharpening leaves.
    PastHalos,
    /// After sharpening, which restores narrow bars to their width.
    Sharpened,
}

pub(super) struct Scanline {
    pub profile: Profile,
    runs: [OnceCell<Runs>; 5],
    spans: OnceCell<Vec<Span>>,
}

impl Scanline {
    pub fn new(profile: Profile) -> Self {
        Self { profile, runs: Default::default(), spans: OnceCell::new() }
    }

    pub fn runs(&self, edges: Edges) -> &Runs {
        let profile = &self.profile;
        self.runs[edges as usize].get_or_init(|| match edges {
            Edges::Fine => Runs::new(profile, FINE_SWING),
            Edges::Weighed => self.runs(Edges::Fine).weighed(profile, self.rough_module()),
            Edges::Coarse => Runs::new(profile, COARSE_SWING),
            Edges::PastHalos => Runs::new(profile, HALO_SWING),
            Edges::Sharpened => {
                Runs::new(&profile.sharpened(self.rough_module(), SHARPEN_GAIN), 2.0 * FINE_SWING)
            }
        })
    }

    /// Whether the region holds even stripes. Halos alone can part each wide bar into two narrow ones.
    pub fn is_stripes(&self) -> bool {
        let are_even = |runs: &Runs| runs.are_even(runs.within(&self.profile.region));
        are_even(self.runs(Edges::Fine)) && are_even(self.runs(Edges::PastHalos))
    }

    /// The stretches that may be a symbol, best first.
    pub fn spans(&self) -> &[Span] {
        self.spans.get_or_init(|| spans(&self.profile, self.runs(Edges::Fine), WIDEST_RUN_RATIO))
    }

    /// The best span, if it is unlike print.
    pub fn promising_span(&self) -> Option<&Span> {
        self.spans().first().filter(|span| span.score > PROMISING_SCORE)
    }

    pub fn rough_module(&self) -> f32 {
        median(self.runs(Edges::Fine).widths()).unwrap_or(1.0) / USUAL_RUN_MODULES
    }

    /// The mean width of the region's bars and spaces, when ripples are overlooked.
    pub fn mean_run(&self) -> f32 {
        let region = &self.profile.region;
        region.len() as f32 / self.runs(Edges::Coarse).within(region).len().max(MIN_RUNS) as f32
    }

    /// Every symbol whose bars and spaces can be measured as they are, placed in the strip's columns.
    pub fn measure(&self, edges: Edges, options: &Options) -> Vec<Symbol> {
        let runs = self.runs(edges);
        let (matcher, mut symbols, mut free_from) = (Matcher::new(runs), Vec::new(), 0);
        let wanted: Vec<_> = SYMBOLOGIES.iter().filter(|symbology| symbology.is_wanted(options)).collect();
        for first in starts(runs) {
            let found = wanted.iter().filter(|_| first >= free_from).filter_map(|symbology| {
                let walk = Some(matcher.walk(first, symbology)).filter(|walk| walk.is_whole)?;
                let symbol = snap::symbol(&walk.characters, symbology, options)?;
                Some((symbol.in_strip(&self.profile, symbology.seen_modules)?, walk.edge))
            });
            // Several wide-to-narrow ratios may fit.
            let residual = |(symbol, _): &(Symbol, usize)| symbol.doubts[Doubt::MeanResidual];
            if let Some((mut symbol, last)) = found.min_by(|a, b| residual(a).total_cmp(&residual(b))) {
                let swings: Vec<f32> =
                    runs.levels[first..last].windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
                let faintest = range(swings.iter().copied()).0 / median(swings).unwrap_or(1.0);
                symbol.doubts.raise(&[
                    (Doubt::FaintEdge, -faintest.ln() / 2.0),
                    (Doubt::Inverted, f32::from(!runs.is_dark(first))),
                ]);
                symbols.push(symbol);
                free_from = last;
            }
        }
        symbols
    }
}

/// The edges after what may be a quiet zone.
pub(super) fn starts(runs: &Runs) -> impl Iterator<Item = usize> {
    runs.starts().filter(|&first| runs.margin_ratio(first) >= MIN_MARGIN_RATIO)
}

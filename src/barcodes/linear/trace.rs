//! One profile with its runs, and the ways to read it.

use super::band::Band;
use super::model::{self, Attempt};
use super::profile::{Profile, Symbol};
use super::runs::{COARSE_SWING, FINE_SWING, Runs};
use super::snap::snap;
use super::span::{Span, spans};
use super::strip::Strip;
use super::symbology::SYMBOLOGIES;
use super::text;
use crate::barcodes::Options;
use crate::geometry::median;

/// A 3-module margin is this many times wider than the mean run of the coarsest symbology.
const MIN_MARGIN_RATIO: f32 = 1.3;
/// The median run of a slightly blurred symbol.
const USUAL_RUN_MODULES: f32 = 1.8;
/// Restores a blur of about half a module.
const SHARPEN_GAIN: f32 = 1.2;

pub(super) struct Trace<'a> {
    pub profile: Profile,
    pub runs: Runs,
    options: &'a Options,
}

impl<'a> Trace<'a> {
    /// The mean of a band's rows. `None` if the picture shows too little of it.
    pub fn new(strip: &Strip, band: &Band, options: &'a Options) -> Option<Self> {
        let profile = band.profile(strip)?;
        Some(Self { runs: Runs::new(&profile, FINE_SWING), profile, options })
    }

    pub fn is_stripes(&self) -> bool {
        self.runs.are_even(self.runs.within(&self.profile.region))
    }

    /// The stretches that may be a symbol, best first.
    pub fn spans(&self) -> Vec<Span> {
        spans(&self.profile, &self.runs)
    }

    /// The best stretch when ripples are overlooked.
    pub fn coarse_span(&self) -> Option<Span> {
        spans(&self.profile, &self.coarse_runs()).into_iter().next()
    }

    /// The runs without the ripples that a camera's own sharpening leaves.
    pub fn coarse_runs(&self) -> Runs {
        Runs::new(&self.profile, COARSE_SWING)
    }

    /// The runs after sharpening, which restores narrow bars to their width.
    pub fn sharpened_runs(&self) -> Runs {
        Runs::new(&self.profile.sharpened(self.rough_module(), SHARPEN_GAIN), FINE_SWING)
    }

    /// The runs as wide as their ink says.
    pub fn weighed_runs(&self) -> Runs {
        Runs::weighed(&self.profile, FINE_SWING, self.rough_module())
    }

    fn rough_module(&self) -> f32 {
        median(self.runs.widths()).unwrap_or(1.0) / USUAL_RUN_MODULES
    }

    /// Every symbol whose bars and spaces can be measured as they are.
    pub fn read_sharp(&self) -> Vec<Symbol> {
        self.measure(&self.runs)
    }

    /// One try of the blur model on the best of `spans`, then a measurement of other runs.
    pub fn read_soft(&self, spans: &[Span]) -> Option<Symbol> {
        let by_model = model::read(&self.profile, spans.first()?, Attempt::SOFT, self.options);
        by_model
            .or_else(|| self.measure(&self.sharpened_runs()).pop())
            .or_else(|| self.measure(&self.coarse_runs()).pop())
    }

    /// The blur model needs one clean quiet zone to start from, and either may be the one.
    pub fn read_from_both_ends(&self, span: &Span, attempts: &[Attempt]) -> Option<Symbol> {
        let mut tries = attempts.iter().flat_map(|&attempt| [(*span, attempt), (span.reversed(), attempt)]);
        tries.find_map(|(span, attempt)| model::read(&self.profile, &span, attempt, self.options))
    }

    /// The symbols among `runs`, placed in the strip's columns.
    fn measure(&self, runs: &Runs) -> Vec<Symbol> {
        let (widths, mut symbols, mut free_from) = (runs.widths(), Vec::new(), 0);
        let wanted = SYMBOLOGIES.iter().filter(|symbology| text::is_wanted(symbology.format, self.options));
        for first in runs.starts() {
            if first < free_from || runs.margin_ratio(first) < MIN_MARGIN_RATIO {
                continue;
            }
            let found = wanted.clone().find_map(|symbology| {
                let modules = snap(runs, &widths, first, symbology)?;
                let mut symbol = text::read(symbology, &modules, self.options)?;
                let last = first + modules.len();
                symbol.place(runs.edges[first], runs.edges[last]);
                Some((self.profile.admit(symbol)?, last))
            });
            if let Some((symbol, last)) = found {
                symbols.push(symbol);
                free_from = last;
            }
        }
        symbols
    }
}

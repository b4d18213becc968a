//! Reads a profile whose every bar and space can be measured, as it is or sharpened.

use super::profile::{Profile, Symbol};
use super::runs::{COARSE_SWING, FINE_SWING, Runs};
use super::snap::snap;
use super::symbology::SYMBOLOGIES;
use super::text;
use crate::barcodes::Options;

/// Every character must be this much nearer its pattern than any other, in squared error.
pub(super) const MAX_DOUBT: f32 = 0.35;
/// A 3-module margin is this many times wider than the mean run of the coarsest symbology.
const MIN_MARGIN_RATIO: f32 = 1.3;
/// The mean run is about 1.7 modules, and sharpening works best across one.
const SHARPEN_WIDTH_RUNS: f32 = 0.55;
const SHARPEN_GAIN: f32 = 1.2;

/// Every symbol on the profile, placed in the strip's columns.
pub(super) fn read(profile: &Profile, runs: &Runs, options: &Options) -> Vec<Symbol> {
    let ways: [&dyn Fn() -> Vec<Symbol>; 3] = [
        &|| read_runs(profile, runs, options),
        &|| read_runs(profile, &sharpened_runs(profile, runs), options),
        &|| read_runs(profile, &Runs::new(profile, COARSE_SWING), options),
    ];
    ways.iter().map(|way| way()).find(|symbols| !symbols.is_empty()).unwrap_or_default()
}

/// The runs after sharpening across a module, whose width `runs` suggest.
pub(super) fn sharpened_runs(profile: &Profile, runs: &Runs) -> Runs {
    let usual = super::line::median(runs.widths()).unwrap_or(1.0);
    Runs::new(&profile.sharpened(SHARPEN_WIDTH_RUNS * usual, SHARPEN_GAIN), FINE_SWING)
}

fn read_runs(profile: &Profile, runs: &Runs, options: &Options) -> Vec<Symbol> {
    let (widths, mut symbols, mut free_from) = (runs.widths(), Vec::new(), 0);
    for first in runs.starts().filter(|&edge| runs.margin_ratio(edge) > MIN_MARGIN_RATIO) {
        let wanted = SYMBOLOGIES
            .iter()
            .filter(|symbology| first >= free_from && text::is_wanted(symbology.format, options));
        let found = wanted.into_iter().find_map(|symbology| {
            let snapped = snap(runs, &widths, first, symbology)?;
            let mut symbol = text::read(symbology, &snapped.runs, options)?;
            let last = first + snapped.runs.len();
            symbol.place(runs.edges[first], runs.edges[last]);
            Some((profile.admit(symbol).filter(|_| snapped.doubt < MAX_DOUBT)?, last))
        });
        if let Some((symbol, last)) = found {
            symbols.push(symbol);
            free_from = last;
        }
    }
    symbols
}

//! Reads a profile whose every bar and space can be measured, as it is or sharpened.

use super::profile::{Profile, Symbol};
use super::runs::Runs;
use super::snap::snap;
use super::symbology::{ADD_ONS, SYMBOLOGIES};
use super::text;
use crate::barcodes::{Format, Options};

/// Every character must be this much nearer its pattern than any other, in squared error.
const MAX_DOUBT: f32 = 0.35;
/// The mean run is about 1.7 modules, and sharpening works best across one.
const SHARPEN_WIDTH_RUNS: f32 = 0.55;
const SHARPEN_GAIN: f32 = 1.2;
/// The standard puts an add-on 7 to 12 modules after its symbol.
const ADD_ON_GAP_MODULES: std::ops::Range<f32> = 5.0..15.0;

/// Every symbol on the profile, placed in the strip's columns.
pub(super) fn read(profile: &Profile, runs: &Runs, options: &Options) -> Vec<Symbol> {
    let symbols = read_runs(profile, runs, options);
    if !symbols.is_empty() {
        return symbols;
    }
    read_runs(profile, &sharpened_runs(profile, runs), options)
}

fn sharpened_runs(profile: &Profile, runs: &Runs) -> Runs {
    let usual = super::line::median(runs.widths()).unwrap_or(1.0);
    Runs::new(&profile.sharpened(SHARPEN_WIDTH_RUNS * usual, SHARPEN_GAIN))
}

fn read_runs(profile: &Profile, runs: &Runs, options: &Options) -> Vec<Symbol> {
    let (widths, mut symbols, mut free_from) = (runs.widths(), Vec::new(), 0);
    for (first, _) in runs.openings() {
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

/// The symbol with the add-on that follows it, if it is an EAN or UPC and has one.
pub(super) fn with_add_on(symbol: Symbol, profile: &Profile, runs: &Runs) -> Symbol {
    if !matches!(symbol.format, Format::Ean13 | Format::Ean8 | Format::UpcE) {
        return symbol;
    }
    let (module, end) = (symbol.module(), symbol.end - profile.first_column as f32);
    let digits_in = |runs: Runs| {
        let (runs, end) =
            if symbol.start < symbol.end { (runs, end) } else { (runs.mirrored(), profile.length() - end) };
        let first = runs.edges.partition_point(|&edge| edge < end + 2.0 * module);
        runs.edges.get(first).filter(|&&edge| ADD_ON_GAP_MODULES.contains(&((edge - end) / module)))?;
        ADD_ONS.iter().find_map(|add_on| {
            let snapped =
                snap(&runs, &runs.widths(), first, add_on).filter(|snapped| snapped.doubt < MAX_DOUBT)?;
            // Five digits that the frame cuts short must not pass for two.
            let room = profile.length() - runs.edges[first + snapped.runs.len()];
            text::read_add_on(&snapped.runs).filter(|digits| digits.len() == 5 || room > 2.0 * module)
        })
    };
    match digits_in(runs.clone()).or_else(|| digits_in(sharpened_runs(profile, runs))) {
        Some(digits) => Symbol { payload: symbol.payload.with_add_on(&digits), ..symbol },
        None => symbol,
    }
}

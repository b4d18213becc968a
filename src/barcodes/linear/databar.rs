//! DataBar and DataBar Expanded, in one row or stacked: rxing's readers piece them together from many rows.

use rxing::DecodeHints;
use rxing::oned::OneDReader;
use rxing::oned::rss::RSS14Reader;
use rxing::oned::rss::expanded::RSSExpandedReader;

use super::profile::{Profile, Symbol};
use super::runs::Runs;
use super::text;
use crate::barcodes::{Format, Options, Payload};

/// rxing counts whole bits, so this many to a module keep the fractions of an edge.
const BITS_PER_MODULE: f32 = 8.0;
const FINDER_MODULES: f32 = 15.0;
/// No bar or space is wider than 9 modules.
const MAX_RUN_MODULES: f32 = 10.5;
/// A finder with a character on each side.
const MIN_ROW_RUNS: usize = 21;

/// The runs of one row that surround a finder pattern.
pub(super) struct Row {
    /// In modules, from a light run to a light run.
    widths: Vec<f32>,
    columns: (f32, f32),
    pub module: f32,
}

impl Row {
    /// `None` unless the profile has a finder pattern among runs of the same module.
    pub fn new(profile: &Profile, is_inverted: bool) -> Option<Self> {
        let runs = Runs::new(profile);
        let widths = runs.widths();
        let around = |(finder, window): (usize, &[f32])| {
            let module = finder_module(window)?;
            let is_inside = |run: &usize| widths[*run] < MAX_RUN_MODULES * module;
            let first = (1..finder).rev().take_while(is_inside).last()?;
            let last = (finder + window.len()..runs.count() - 1).take_while(is_inside).last()?;
            // Each character beside a finder has 8 runs and 15 to 17 modules.
            let beside = [finder.checked_sub(8)?, finder + window.len()];
            let fits = |from: usize| {
                from + 8 <= runs.count()
                    && (13.0..19.5).contains(&(8.0 * runs.mean_width(from, from + 8) / module))
            };
            (beside.into_iter().all(fits) && last + 1 - first >= MIN_ROW_RUNS)
                .then_some((first, last, module))
        };
        let (first, last, module) = widths.windows(5).enumerate().find_map(around)?;
        let is_bar = |run| runs.is_dark(run) != is_inverted;
        // A bar at the very end of the profile has no run beyond it.
        let first = if is_bar(first) {
            first
        } else if widths[first - 1] < 2.0 * module {
            first - 1
        } else {
            first + 1
        };
        let last = if is_bar(last) {
            last
        } else if widths[last + 1] < 2.0 * module {
            last + 1
        } else {
            last - 1
        };
        let margin =
            |run: Option<&f32>| run.map_or(1.0, |width| (width / module).clamp(1.0, MAX_RUN_MODULES));
        let mut modules = vec![margin(widths.get(first.wrapping_sub(1)))];
        modules.extend(widths[first..=last].iter().map(|width| width / module));
        modules.push(margin(widths.get(last + 1)));
        let column = |edge: usize| profile.first_column as f32 + runs.edges[edge];
        Some(Self { widths: modules, columns: (column(first), column(last + 1)), module })
    }
}

/// The module's width, if five runs are a finder pattern: two of 1 module at one end, after two that
/// make up 8 to 12 of its 15.
fn finder_module(runs: &[f32]) -> Option<f32> {
    let module = runs.iter().sum::<f32>() / FINDER_MODULES;
    let is_finder = |narrow: f32, wide: f32| {
        (1.4..2.7).contains(&(narrow / module)) && (9.0..12.8).contains(&(wide / module))
    };
    (is_finder(runs[3] + runs[4], runs[1] + runs[2]) || is_finder(runs[0] + runs[1], runs[2] + runs[3]))
        .then_some(module)
}

/// The symbol that `rows` hold between them, placed in the strip's columns.
pub(super) fn read(rows: &[Row], options: &Options) -> Option<Symbol> {
    let attempts =
        [Format::DataBar, Format::DataBarExpanded].into_iter().filter(|&format| options.wants(format));
    let (format, is_reversed, text) =
        attempts.flat_map(|format| [(format, false), (format, true)]).find_map(|(format, is_reversed)| {
            let text = match format {
                Format::DataBar => decode(RSS14Reader::default(), rows, is_reversed),
                _ => decode(RSSExpandedReader::default(), rows, is_reversed),
            };
            Some((format, is_reversed, text?))
        })?;
    let side = |column: fn(&Row) -> f32| super::line::median(rows.iter().map(column).collect());
    let (left, right) = (side(|row| row.columns.0)?, side(|row| row.columns.1)?);
    let (start, end) = if is_reversed { (right, left) } else { (left, right) };
    let modules = (right - left) / side(|row| row.module)?;
    Some(Symbol { payload: Payload::linear(format, &text), format, modules, start, end })
}

fn decode(mut reader: impl OneDReader, rows: &[Row], is_reversed: bool) -> Option<String> {
    let hints = DecodeHints::default();
    (0..rows.len()).find_map(|number| {
        let row = &rows[if is_reversed { rows.len() - 1 - number } else { number }];
        let mut bits = text::row(row.widths.iter().map(|modules| modules * BITS_PER_MODULE), false);
        if is_reversed {
            bits.reverse();
        }
        Some(reader.decode_row(number as u32, &bits, &hints).ok()?.getText().to_owned())
    })
}

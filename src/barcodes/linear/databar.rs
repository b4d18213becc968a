//! DataBar and DataBar Expanded, in one row or stacked: rxing's readers piece them together from many rows.

use std::ops::Range;

use rxing::DecodeHints;
use rxing::common::BitArray;
use rxing::oned::OneDReader;
use rxing::oned::rss::RSS14Reader;
use rxing::oned::rss::expanded::RSSExpandedReader;

use super::band::Band;
use super::line::median;
use super::profile::Profile;
use super::runs::Runs;
use super::scan::Finding;
use super::strip::Strip;
use super::text;
use crate::barcodes::{Effort, Format, Options, Payload};
use crate::geometry::Quad;

/// rxing counts whole bits, so this many to a module keep the fractions of an edge.
const BITS_PER_MODULE: f32 = 8.0;
const FINDER_RUNS: usize = 5;
const FINDER_MODULES: f32 = 15.0;
const CHARACTER_RUNS: usize = 8;
/// A character has 15 to 17 modules, which perspective stretches.
const CHARACTER_MODULES: Range<f32> = 12.8..19.5;
/// No bar or space is wider than 9 modules, here measured by a finder at the far end.
const MAX_RUN_MODULES: f32 = 13.0;
/// Single rows are noisier than a band's mean, so their peaks must swing by more of the contrast.
const ROW_SWING: f32 = 0.15;
/// Rows are read as they are, and then sharpened by these gains.
const SHARPEN_GAINS: [f32; 3] = [0.0, 1.0, 2.5];
/// This many rows with a finder are no accident.
const MIN_SURE_ROWS: usize = 3;
/// The rest of a stack is sought this many heights of the part that was seen, up and down.
const STACK_REACH: f32 = 3.5;

/// The DataBar in a strip, or a taller outline if only some of its rows may be there. `band` comes
/// with the runs of its profile.
pub(super) fn read(
    strip: &Strip,
    band: Option<(&Band, &Runs)>,
    options: &Options,
    effort: Effort,
) -> Finding {
    let formats: Vec<_> = [Format::DataBar, Format::DataBarExpanded]
        .into_iter()
        .filter(|&format| options.wants(format))
        .collect();
    let profile = |row: usize| Band::level(row as f32..row as f32 + 1.0).untrimmed(strip);
    let in_band = band.and_then(|(_, runs)| Stretch::around_finder(runs));
    // Short rows that are stacked may make no band.
    let probes = strip.area.rows.clone().step_by(2).filter(|_| effort == Effort::Thorough);
    let mut in_rows = probes.filter_map(|row| Stretch::around_finder(&Runs::new(&profile(row)?, ROW_SWING)));
    let Some(Stretch { module, .. }) = in_band.or_else(|| in_rows.nth(1)).filter(|_| !formats.is_empty())
    else {
        return Finding::default();
    };

    let profiles: Vec<_> = (0..strip.height).filter_map(|row| Some((row, profile(row)?))).collect();
    let (band, mut outline) = (band.map(|(band, _)| band), None);
    for &gain in &SHARPEN_GAINS[..if effort == Effort::Quick { 1 } else { SHARPEN_GAINS.len() }] {
        let rows = profiles
            .iter()
            .filter_map(|(number, profile)| Row::new(*number, &profile.sharpened(module, gain), module));
        let rows: Vec<Row> = rows.collect();
        let Some(quad) = quad_around(strip, band, &rows) else { continue };
        if let Some((payload, is_reversed)) = decode(&rows, &formats) {
            let barcode = payload.at(quad.starting_at(2 * usize::from(is_reversed)));
            return Finding { barcodes: vec![barcode], ..Finding::default() };
        }
        let [a, b, _, d] = quad.0;
        let down = (d - a).normalize() * (STACK_REACH * a.distance(d)).min(a.distance(b));
        outline = outline
            .or((rows.len() >= MIN_SURE_ROWS).then(|| Quad::around(quad.center(), (b - a) / 2.0, down)));
    }
    Finding { outline, ..Finding::default() }
}

/// The runs around a finder pattern that are narrow enough to belong with it.
struct Stretch {
    runs: Range<usize>,
    module: f32,
}

impl Stretch {
    fn around_finder(runs: &Runs) -> Option<Self> {
        let width = |from: usize, count: usize| runs.edges[from + count] - runs.edges[from];
        (CHARACTER_RUNS..runs.count().saturating_sub(FINDER_RUNS + CHARACTER_RUNS - 1)).find_map(|finder| {
            // A finder ends, or begins, with two single modules, next to two runs that make up most of it.
            let module = width(finder, FINDER_RUNS) / FINDER_MODULES;
            let is_finder = |narrow: usize, wide: usize| {
                (1.4..2.6).contains(&(width(finder + narrow, 2) / module))
                    && (9.3..12.7).contains(&(width(finder + wide, 2) / module))
            };
            let is_character = |from| CHARACTER_MODULES.contains(&(width(from, CHARACTER_RUNS) / module));
            let (before, after) = (finder - CHARACTER_RUNS, finder + FINDER_RUNS);
            ((is_finder(3, 1) || is_finder(0, 2)) && is_character(before) && is_character(after))
                .then_some(())?;

            let belongs = |&run: &usize| width(run, 1) < MAX_RUN_MODULES * module;
            let first = (0..finder).rev().take_while(belongs).last()?;
            let last = (after..runs.count()).take_while(belongs).last()?;
            Some(Self { runs: first..last + 1, module })
        })
    }
}

/// The part of one row of a strip that holds DataBar characters.
struct Row {
    number: usize,
    /// In modules, with one run of margin on each side.
    widths: Vec<f32>,
    starts_dark: bool,
    columns: Range<f32>,
}

impl Row {
    /// `None` unless the profile has a finder pattern of about the given module.
    fn new(number: usize, profile: &Profile, module: f32) -> Option<Self> {
        let runs = Runs::new(profile, ROW_SWING);
        let stretch = Stretch::around_finder(&runs)
            .filter(|stretch| (0.7..1.4).contains(&(stretch.module / module)))?;
        let (all, Range { start, end }) = (runs.widths(), stretch.runs);
        let mut widths = vec![MAX_RUN_MODULES];
        widths.extend(all[start..end].iter().map(|width| width / module));
        widths.push(MAX_RUN_MODULES);
        // The symbol ends where a single module meets something wider: the paper beside it.
        let [from, to] = ends(&widths[1..widths.len() - 1])
            .map(|edge| profile.first_column as f32 + runs.edges[start + edge]);
        Some(Self { number, widths, starts_dark: !runs.is_dark(start), columns: from..to })
    }

    /// Whether both show the same row of a stack.
    fn resembles(&self, other: &Self) -> bool {
        self.widths.iter().zip(&other.widths).all(|(a, b)| (a - b).abs() < 1.0)
    }

    fn bits(&self, is_reversed: bool, is_inverted: bool) -> BitArray {
        let widths = self.widths.iter().map(|modules| modules * BITS_PER_MODULE);
        let mut bits = text::row(widths, self.starts_dark != is_inverted);
        if is_reversed {
            bits.reverse();
        }
        bits
    }
}

/// The edges that bound a row without any paper that is narrow enough to pass for one of its runs.
fn ends(widths: &[f32]) -> [usize; 2] {
    const MAX_GUARD_MODULES: f32 = 1.8;
    let is_paper = |width: f32| usize::from(width > MAX_GUARD_MODULES);
    [is_paper(widths[0]), widths.len() - is_paper(widths[widths.len() - 1])]
}

/// The quad around `rows`. A single row of bars has a band, which knows its top and bottom better.
fn quad_around(strip: &Strip, band: Option<&Band>, rows: &[Row]) -> Option<Quad> {
    let side = |column: fn(&Row) -> f32| median(rows.iter().map(column).collect());
    let (left, right) = (side(|row| row.columns.start)?, side(|row| row.columns.end)?);
    let height = rows.first()?.number as f32..rows.last()?.number as f32 + 1.0;
    let holds_all = |band: &&Band| {
        let filled = band.rows((left + right) / 2.0);
        filled.start - 1.5 < height.start && height.end < filled.end + 1.5
    };
    Some(band.filter(holds_all).unwrap_or(&Band::level(height.clone())).quad(strip, left, right))
}

/// What `rows` say between them, and whether they are upside down.
fn decode(rows: &[Row], formats: &[Format]) -> Option<(Payload, bool)> {
    let ways = [(false, false), (true, false), (false, true), (true, true)];
    ways.into_iter().find_map(|(is_reversed, is_inverted)| {
        let mut ordered: Vec<&Row> = rows.iter().collect();
        if is_reversed {
            ordered.reverse();
        }
        // The symbol's first row reads forwards. Later rows of an Expanded Stacked may be mirrored.
        let top = ordered.iter().take_while(|row| row.resembles(ordered[0])).count();
        let forwards = ordered.iter().map(|row| row.bits(is_reversed, is_inverted));
        let either_way = ordered.iter().enumerate().flat_map(|(index, row)| {
            let ways = [is_reversed, !is_reversed].into_iter().take(if index < top { 1 } else { 2 });
            ways.map(|is_reversed| row.bits(is_reversed, is_inverted))
        });
        formats.iter().find_map(|&format| {
            let text = match format {
                Format::DataBar => feed(RSS14Reader::default(), forwards.clone()),
                _ => feed(RSSExpandedReader::default(), either_way.clone()),
            };
            Some((Payload::linear(format, &text?), is_reversed))
        })
    })
}

fn feed(mut reader: impl OneDReader, rows: impl Iterator<Item = BitArray>) -> Option<String> {
    let hints = DecodeHints::default();
    let result = (0..).zip(rows).find_map(|(number, row)| reader.decode_row(number, &row, &hints).ok())?;
    Some(result.getText().to_owned())
}

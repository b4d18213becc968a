//! Everything that is tried on one strip, cheapest first.

use std::ops::Range;

use super::band::{Band, mean_between};
use super::databar::{self, Row};
use super::line::Line;
use super::model::{self, Attempt};
use super::profile::{Profile, Symbol};
use super::runs::{MIN_RUNS, Runs};
use super::sharp;
use super::strip::{Area, Strip};
use crate::barcodes::{Effort, Format, Options};
use crate::geometry::Quad;

/// The whole height of the bars, as shares of it.
const WHOLE: Range<f32> = 0.0..1.0;
/// Narrower bands, for when glare, a fold or a thumb spoils part of the height.
const PARTS: [Range<f32>; 5] = [0.35..0.65, 0.0..0.3, 0.7..1.0, 0.2..0.45, 0.55..0.8];

/// What a strip held.
pub(super) enum Finding {
    Symbols(Vec<(Symbol, Quad)>),
    /// Bars like a symbol's that would not be read, and their outline.
    Unread(Quad),
    /// Even stripes.
    Stripes,
    Nothing,
}

pub(super) struct Scan<'a> {
    pub strip: Strip,
    pub options: &'a Options,
    pub effort: Effort,
}

impl Scan<'_> {
    /// Reads the symbols in `area`.
    pub fn read(&mut self, area: &Area) -> Finding {
        let Some(mut band) = Band::find(&self.strip, area) else { return self.read_databar(area, None) };
        if self.effort == Effort::Thorough {
            band.align(&mut self.strip, area);
            band = Band::find(&self.strip, area).unwrap_or(band);
        }
        let Some(profile) = band.profile(&self.strip, WHOLE) else { return Finding::Nothing };
        let runs = Runs::new(&profile);
        let centre = (area.columns.start + area.columns.end) as f32 / 2.0;
        if runs.count() < MIN_RUNS {
            return self.read_databar(area, None);
        }
        if runs.are_even(area.columns.start as f32 - profile.first_column as f32, area.columns.len() as f32) {
            return Finding::Stripes;
        }

        let mut symbols = sharp::read(&profile, &runs, self.options);
        symbols.retain(|symbol| self.is_confirmed(symbol, &band));
        if symbols.is_empty() {
            if let found @ Finding::Symbols(_) = self.read_databar(area, Some(&band)) {
                return found;
            }
            symbols.extend(self.read_blurred(&band, &profile, &runs, centre));
        }
        if symbols.is_empty() {
            let span = runs.spans(centre - profile.first_column as f32).into_iter().next();
            let column = |at: f32| at + profile.first_column as f32;
            return span.map_or(Finding::Nothing, |span| {
                Finding::Unread(band.quad(&self.strip, column(span.start), column(span.end)))
            });
        }
        let outlined = |symbol: Symbol| {
            let quad = band.quad(&self.strip, symbol.start, symbol.end);
            (sharp::with_add_on(symbol, &profile, &runs), quad)
        };
        Finding::Symbols(symbols.into_iter().map(outlined).collect())
    }

    /// Glare or a slanted band can cut an ITF short at a place that looks like its end, but not at the
    /// same place in both halves of its height.
    fn is_confirmed(&self, symbol: &Symbol, band: &Band) -> bool {
        let goes_on = |shares: &Range<f32>| {
            band.profile(&self.strip, shares.clone()).is_some_and(|profile| {
                let others = sharp::read(&profile, &Runs::new(&profile), self.options);
                others.iter().any(|other| other.overlaps(symbol) && other.payload != symbol.payload)
            })
        };
        symbol.format != Format::Itf || !PARTS[1..3].iter().any(goes_on)
    }

    fn read_blurred(&self, band: &Band, profile: &Profile, runs: &Runs, centre: f32) -> Option<Symbol> {
        let by_model =
            |profile: &Profile, runs: &Runs, spans: usize, attempts: &[Attempt], both_ways: bool| {
                let spans: Vec<_> =
                    runs.spans(centre - profile.first_column as f32).into_iter().take(spans).collect();
                spans.iter().find_map(|span| {
                    let ways = [*span, runs.reversed(span)];
                    let mut tries = attempts.iter().flat_map(|attempt| {
                        ways[..1 + usize::from(both_ways)].iter().map(move |way| (way, attempt))
                    });
                    tries.find_map(|(way, &attempt)| model::read(profile, way, attempt, self.options))
                })
            };
        if self.effort == Effort::Quick {
            return by_model(profile, runs, 1, &[Attempt::SOFT], false);
        }
        let all = [Attempt::SOFT, Attempt::BLURRED, Attempt::UNEVEN];
        by_model(profile, runs, 3.0 as usize, &all, true).or_else(|| {
            let parts: Vec<_> =
                PARTS.iter().filter_map(|shares| band.profile(&self.strip, shares.clone())).collect();
            let parts: Vec<_> = parts.iter().map(|profile| (profile, Runs::new(profile))).collect();
            let read_sharp =
                |(profile, runs): &(&Profile, Runs)| sharp::read(profile, runs, self.options).pop();
            parts.iter().find_map(read_sharp).filter(|symbol| self.is_confirmed(symbol, band)).or_else(|| {
                parts
                    .iter()
                    .take(3.0 as usize)
                    .find_map(|(profile, runs)| by_model(profile, runs, 1, &all, true))
            })
        })
    }

    fn read_databar(&self, area: &Area, band: Option<&Band>) -> Finding {
        if !self.options.wants(Format::DataBar) && !self.options.wants(Format::DataBarExpanded) {
            return Finding::Nothing;
        }
        let level = |row: usize| Line { offset: row as f32, slope: 0.0 };
        let single = |row: usize| mean_between(&self.strip, level(row), level(row + 1));
        let samples = [1, 2, 3].map(|quarter| area.rows.start + area.rows.len() * quarter / 4);
        if !samples.into_iter().filter_map(single).any(|profile| Row::new(&profile, false).is_some()) {
            return Finding::Nothing;
        }
        let mut profiles: Vec<Profile> = (0..self.strip.height).filter_map(single).collect();
        profiles.extend(band.and_then(|band| band.profile(&self.strip, WHOLE)));
        let thorough = self.effort == Effort::Thorough;
        let ways = [(0.0, false), (1.0, false), (2.5, false), (0.0, true), (1.0, true)];
        let symbol = ways[..if thorough { 5 } else { 1 }].iter().find_map(|&(gain, is_inverted)| {
            let rows = profiles.iter().filter_map(|profile| {
                let module = Row::new(profile, is_inverted).map_or(3.0, |row| row.module);
                Row::new(&profile.sharpened(module, gain), is_inverted)
            });
            databar::read(&rows.collect::<Vec<_>>(), self.options)
        });
        let Some(symbol) = symbol else { return Finding::Nothing };
        let rows = area.rows.start as f32..area.rows.end as f32;
        let whole = Band::level(rows.clone());
        let is_one_row = |band: &&Band| {
            let filled = band.rows((symbol.start + symbol.end) / 2.0);
            filled.end - filled.start > 0.6 * (rows.end - rows.start)
        };
        let quad = band.filter(is_one_row).unwrap_or(&whole).quad(&self.strip, symbol.start, symbol.end);
        Finding::Symbols(vec![(symbol, quad)])
    }
}

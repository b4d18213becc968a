//! One-track Pharmacode: a number in up to 16 narrow and wide bars, with no guards and no check.

use std::ops::{Range, RangeInclusive};

use super::evidence::{Doubt, Doubts};
use super::numbers::{mean, range};
use super::scanline::{Edges, Scanline};
use super::symbol::Symbol;
use super::symbology::Decoded;
use crate::barcodes::Format;

/// The standard allows two bars, but fewer than four occur in any print.
const BARS: RangeInclusive<usize> = 4..=16;
/// A narrow bar is one module, a space two and a wide bar three. These are the bars' limits, in spaces.
const NARROW: Range<f32> = 0.2..0.85;
const WIDE: Range<f32> = 1.05..2.4;
const SPACE_MODULES: f32 = 2.0;
/// The spaces differ from their mean by less than this share.
const MAX_SPACE_ERROR: f32 = 0.3;
/// The standard asks for six spaces of margin.
const MARGIN_SPACES: f32 = 3.0;

/// The symbols in `scanline`. Nothing in the bars says which end is the first, so the caller does.
pub(super) fn read(scanline: &Scanline, edges: Edges, is_reversed: bool) -> Vec<Symbol> {
    let (runs, profile) = (scanline.runs(edges), &scanline.profile);
    let widths = runs.widths();
    let from_edge = |first: usize| {
        let least_margin = MARGIN_SPACES * widths.get(first + 1)?;
        (runs.margin_before(first) > least_margin).then_some(())?;
        let last =
            (first + 1..=runs.count()).step_by(2).find(|&edge| runs.margin_after(edge) > least_margin)?;
        let every_other = |from: usize| widths[from..last].iter().copied().step_by(2).collect::<Vec<_>>();
        let (mut bars, spaces) = (every_other(first), every_other(first + 1));
        BARS.contains(&bars.len()).then_some(())?;
        let space = mean(&spaces);
        let space_error = range(spaces.iter().map(|width| (width / space - 1.0).abs())).1 / MAX_SPACE_ERROR;
        if is_reversed {
            bars.reverse();
        }
        // In base 2, with the digits 1 for a narrow bar and 2 for a wide one.
        let digit = |bar: f32| [NARROW, WIDE].iter().position(|limits| limits.contains(&(bar / space)));
        let digits: Vec<usize> = bars.iter().map(|&bar| digit(bar)).collect::<Option<_>>()?;
        let number = digits.iter().fold(0, |number, digit| 2 * number + digit + 1);
        let bar_error =
            |(bar, &digit): (&f32, &usize)| (bar / space - 0.5 - digit as f32).abs() * SPACE_MODULES;
        let doubts = Doubts::of(&[
            (Doubt::Measured, 1.0),
            (Doubt::WorstResidual, space_error),
            (Doubt::Ambiguity, range(bars.iter().zip(&digits).map(bar_error)).1),
            (Doubt::Inverted, f32::from(!runs.is_dark(first))),
        ]);
        let (from, to) = (runs.edges[first], runs.edges[last]);
        let (start, end) = if is_reversed { (to, from) } else { (from, to) };
        let (format, modules) = (Format::Pharmacode, (to - from) / space * SPACE_MODULES);
        // Bars of one width could be any stripes.
        (space_error < 1.0 && digits.contains(&0) && digits.contains(&1)).then_some(())?;
        let decoded = Decoded::new(format, &number.to_string(), 1);
        Symbol { decoded, format, doubts, modules, start, end }
            .in_strip(profile, MARGIN_SPACES * SPACE_MODULES)
    };
    (0..runs.count()).filter_map(from_edge).collect()
}

//! The two or five digits printed after an EAN or UPC.

use std::ops::Range;

use super::runs::Runs;
use super::scanline::{Edges, Scanline};
use super::snap::Matcher;
use super::symbol::Symbol;
use super::symbology::{ADD_ONS, Symbology, add_on_digits};
use crate::barcodes::Format;

/// The standard puts an add-on 7 to 12 modules after its symbol.
const GAP_MODULES: Range<f32> = 5.0..14.0;
/// A five-digit add-on and its quiet zone.
const LONGEST_MODULES: f32 = 52.0;
/// The opening guard has 4 modules.
const GUARD_MODULES: Range<f32> = 3.0..5.2;
/// The gap is at least this many of an add-on's mean runs.
const MIN_GAP_RATIO: f32 = 2.0;
/// A region that an add-on fills to this share holds nothing else.
const MOST_OF_REGION: f32 = 0.6;
/// An add-on has next to no check, so each digit must be this much nearer to its pattern than to any other.
const MAX_AMBIGUITY: f32 = 0.35;

pub(super) enum AddOn {
    Digits(String),
    /// One seems to begin, and may reach to this column, beyond the strip.
    CutOff {
        end: f32,
    },
}

/// What follows `symbol` on the profile.
pub(super) fn read(symbol: &Symbol, scanline: &Scanline) -> Option<AddOn> {
    let profile = &scanline.profile;
    if !matches!(symbol.format, Format::Ean13 | Format::Ean8 | Format::UpcE) {
        return None;
    }
    let (module, is_forward) = (symbol.module(), symbol.start < symbol.end);
    let end = symbol.end - profile.first_column as f32;
    let end = if is_forward { end } else { profile.length() - end };
    // Runs in reading order, with the edge at which the add-on's guard begins.
    let guarded = |runs: Runs| {
        let runs = if is_forward { runs } else { runs.mirrored() };
        let first = runs.edges.partition_point(|&edge| edge < end + GAP_MODULES.start * module);
        let [from, _, _, to] = *runs.edges[first..].first_chunk()?;
        let fits =
            GAP_MODULES.contains(&((from - end) / module)) && GUARD_MODULES.contains(&((to - from) / module));
        fits.then_some((runs, first))
    };
    let digits = |(runs, first): &(Runs, usize)| {
        ADD_ONS.iter().find_map(|add_on| {
            let (digits, last) = measure(&Matcher::new(runs), *first, add_on)?;
            // Five digits that the picture's edge cuts short must not pass for two.
            (digits.len() == 5 || profile.length() - runs.edges[last] > 2.0 * module).then_some(digits)
        })
    };
    // Most symbols lack the three edges of a guard after them, and are spared the other ways to place edges.
    let following = scanline
        .runs(Edges::Fine)
        .edges
        .iter()
        .map(|&edge| if is_forward { edge } else { profile.length() - edge } - end);
    following
        .filter(|&after| (GAP_MODULES.start..GAP_MODULES.end + GUARD_MODULES.end).contains(&(after / module)))
        .nth(2)?;
    let ways = [Edges::Fine, Edges::Weighed, Edges::Sharpened, Edges::Coarse, Edges::PastHalos];
    let ways: Vec<_> = ways.into_iter().filter_map(|edges| guarded(scanline.runs(edges).clone())).collect();
    ways.iter().find_map(digits).map(AddOn::Digits).or_else(|| {
        let reach = ways.first().map(|(runs, first)| runs.edges[*first] - end)? + LONGEST_MODULES * module;
        let is_cut_off = end + reach > profile.length() && !profile.meets_frame[usize::from(is_forward)];
        is_cut_off.then(|| AddOn::CutOff { end: symbol.end + if is_forward { reach } else { -reach } })
    })
}

/// Whether most of the region is a five-digit add-on: the localizer often outlines one apart from its symbol.
pub(super) fn fills_region(scanline: &Scanline) -> bool {
    let least = scanline.profile.region.len() as f32 * MOST_OF_REGION;
    let runs = scanline.runs(Edges::Fine);
    [runs, &runs.mirrored()].iter().any(|runs| {
        let matcher = Matcher::new(runs);
        runs.starts().filter(|&first| runs.margin_ratio(first) > MIN_GAP_RATIO).any(|first| {
            measure(&matcher, first, &ADD_ONS[0])
                .is_some_and(|(_, last)| runs.edges[last] - runs.edges[first] > least)
        })
    })
}

/// The digits of the add-on from edge `first` on, and the edge at which it ends.
fn measure(matcher: &Matcher, first: usize, add_on: &Symbology) -> Option<(String, usize)> {
    let walk = matcher.walk(first, add_on);
    let values: Vec<u8> = walk.characters.iter().map(|character| character.value).collect();
    (walk.is_whole && walk.characters.iter().all(|character| character.ambiguity < MAX_AMBIGUITY))
        .then_some(())?;
    Some((add_on_digits(&values)?, walk.edge))
}

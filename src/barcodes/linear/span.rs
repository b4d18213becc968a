//! Finds spans: the stretches of a profile that quiet zones seem to enclose, for the blur model to try.

use std::ops::Range;

use super::numbers::range;
use super::profile::Profile;
use super::runs::{MIN_RUNS, NEIGHBOURS, Runs};
use crate::sort::Sort;

/// No space in a symbol is this many mean runs wide.
const SURE_MARGIN_RATIO: f32 = 3.2;
/// Spaces are up to this many mean runs wide.
pub(super) const WIDEST_RUN_RATIO: f32 = 2.8;
/// The least evidence of a quiet zone that is followed up, in mean runs of width.
const MIN_QUIETNESS: f32 = 1.3;
/// Hardly any span that scores less is ever read.
const MIN_SCORE: f32 = 5.0;
/// How many ends are paired on each side: the quietest.
const MAX_ENDS: usize = 6;
/// A margin is as good as any from this many of the symbol's mean runs on.
const FULL_MARGIN_RATIO: f32 = 4.0;
/// A 3-module margin is at least this many mean runs wide, however blurred.
const NARROW_MARGIN_RATIO: f32 = 0.6;
/// No symbol opens with a bar of more mean runs than this, unless blur has merged it with others.
const FIRST_BAR_RATIO: f32 = 1.3;
/// The runs that a slightly blurred EAN-13 shows.
const USUAL_RUNS: f32 = 50.0;
/// An EAN-13's length, its share of the length with an add-on of five or two digits, and the least that
/// blur leaves of the gap between them.
const EAN_MODULES: f32 = 95.0;
const MAIN_SHARE: Range<f32> = 0.57..0.82;
const MIN_GAP_MODULES: f32 = 5.5;

// What each sign is worth beside one mean run of margin, as tuned on blurred photos.
const LENGTH_WEIGHT: f32 = 1.5;
const MARGIN_WEIGHT: f32 = 0.5;
const TOO_WIDE_WEIGHT: f32 = 2.0;
const BRIGHTNESS_WEIGHT: f32 = 2.5;
const LABEL_END_WEIGHT: f32 = 1.3;

/// Where bars meet a quiet zone.
#[derive(Clone, Copy)]
pub(super) struct End {
    /// The position on the profile.
    pub at: f32,
    /// The quiet zone's brightness and width.
    pub paper: f32,
    pub margin: f32,
}

/// A stretch of a profile that may be one symbol.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub from: End,
    pub to: End,
    pub runs: usize,
    /// 1 for dark bars on light, -1 for light bars on dark.
    pub polarity: f32,
    /// About 8 for a clean symbol.
    pub score: f32,
}

impl Span {
    /// The same stretch, to be read from its other end.
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }

    /// The part that would be an EAN-13, if this has a gap where that would end and its add-on begin.
    /// Blur makes such a gap look like one more wide space.
    pub fn without_add_on(&self, runs: &Runs) -> Option<Self> {
        let edge_at = |end: End| runs.edges.partition_point(|&edge| edge < end.at);
        let (first, last) = (edge_at(self.from), edge_at(self.to).min(runs.count()));
        let parts = (first + 1..last).step_by(2).flat_map(|gap| [(gap, first, gap), (gap, gap + 1, last)]);
        let with_gap_modules = parts.filter_map(|(gap, first, last)| {
            let length = runs.edges[last] - runs.edges[first];
            let fits =
                last >= first + MIN_RUNS && MAIN_SHARE.contains(&(length / (self.to.at - self.from.at)));
            fits.then(|| (runs.mean_width(gap, gap + 1) * EAN_MODULES / length, first, last))
        });
        let (gap_modules, first, last) = with_gap_modules.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (gap_modules > MIN_GAP_MODULES).then(|| span(runs, first, last, self.score))
    }

    /// Whether the blur model would make the same of both.
    pub fn is_like(&self, other: &Self) -> bool {
        let half_run = (self.to.at - self.from.at).abs() / self.runs as f32 / 2.0;
        (self.from.at - other.from.at).abs().max((self.to.at - other.to.at).abs()) < half_run
    }
}

/// The stretches around the middle of the region that look most like one symbol, best first. Its runs are
/// up to `widest` times as wide as their mean.
pub(super) fn spans(profile: &Profile, runs: &Runs, widest: f32) -> Vec<Span> {
    let centre = (profile.region.start + profile.region.end) as f32 / 2.0;
    let (widths, closings) = (runs.widths(), openings(&runs.mirrored(), profile.length() - centre));
    let mut found = Vec::new();
    for (first, quiet_before) in openings(runs, centre) {
        for (last, quiet_after) in closings.iter().map(|&(edge, quietness)| (runs.count() - edge, quietness))
        {
            if last >= first + MIN_RUNS && (last - first) % 2 == 1 {
                let score = quiet_before + quiet_after + likeness(runs, &widths, first, last, widest);
                if score > MIN_SCORE && !runs.are_even(first..last) {
                    found.push(span(runs, first, last, score));
                }
            }
        }
    }
    found.order_by(|a, b| b.score.total_cmp(&a.score));
    found
}

/// How much the runs between two edges look like a symbol, on the scale of [`quietness`].
fn likeness(runs: &Runs, widths: &[f32], first: usize, last: usize, widest: f32) -> f32 {
    let mean = runs.mean_width(first, last);
    let length = ((last - first) as f32 / USUAL_RUNS).ln();
    // A wide space passes for a quiet zone among narrow neighbours, but not beside the whole symbol.
    let margin = (runs.margin_before(first).min(runs.margin_after(last)) / mean).min(FULL_MARGIN_RATIO);
    let too_wide = (range(widths[first..last].iter().copied()).1 / mean - widest).max(0.0);
    let inverted = f32::from(!runs.is_dark(first));
    LENGTH_WEIGHT * length + MARGIN_WEIGHT * margin - TOO_WIDE_WEIGHT * too_wide - inverted
}

/// The edges before `centre` at which a symbol most likely begins, with their quietness.
fn openings(runs: &Runs, centre: f32) -> Vec<(usize, f32)> {
    let edges = runs.starts().take_while(|&edge| runs.edges[edge] < centre);
    let mut openings: Vec<_> = edges.map(|edge| (edge, quietness(runs, edge))).collect();
    openings.retain(|&(_, quietness)| quietness > MIN_QUIETNESS);
    openings.order_by(|a, b| b.1.total_cmp(&a.1));
    openings.truncate(MAX_ENDS);
    openings
}

/// How much the run before `edge` looks like a quiet zone: its width in mean runs, and other signs
/// counted in the same unit.
fn quietness(runs: &Runs, edge: usize) -> f32 {
    let ratio = runs.margin_ratio(edge).min(SURE_MARGIN_RATIO);
    if edge == 0 {
        return ratio / 2.0;
    }
    // Blur greys the spaces of a symbol, but not its quiet zone.
    let sign = if runs.is_dark(edge) { 1.0 } else { -1.0 };
    let levels = runs.levels[edge..][..NEIGHBOURS].iter().map(|level| level * sign);
    let (darkest, lightest) = range(levels);
    let brighter = ((runs.levels[edge - 1] * sign - lightest) / (lightest - darkest)).clamp(-0.5, 0.4);
    // A narrow margin is still one if the label ends there.
    let mean = runs.mean_width(edge, edge + NEIGHBOURS);
    let ends_label = runs.margin_before(edge - 1) > SURE_MARGIN_RATIO * mean && ratio > NARROW_MARGIN_RATIO;
    // On a dark pack, a dark symbol's quiet zone could pass for the first bar of a light symbol, but is too wide.
    let too_wide = if runs.is_dark(edge) {
        0.0
    } else {
        (runs.mean_width(edge, edge + 1) / mean - FIRST_BAR_RATIO).max(0.0)
    };
    (ratio + LABEL_END_WEIGHT * f32::from(ends_label)).min(SURE_MARGIN_RATIO) + BRIGHTNESS_WEIGHT * brighter
        - TOO_WIDE_WEIGHT * too_wide
}

fn span(runs: &Runs, first: usize, last: usize, score: f32) -> Span {
    let polarity = if runs.is_dark(first) { 1.0 } else { -1.0 };
    let end = |edge: usize, paper, margin| End { at: runs.edges[edge], paper, margin };
    // Where the picture has no margin, the nearest space shows the paper.
    let before = runs.levels[if first == 0 { 1 } else { first - 1 }];
    let after = runs.levels[if last == runs.count() { last - 2 } else { last }];
    let from = end(first, before, runs.margin_before(first));
    let to = end(last, after, runs.margin_after(last));
    Span { from, to, runs: last - first, polarity, score }
}

//! Better outlines for regions whose strip shows their bars badly.

use super::band::Band;
use super::runs::MIN_RUNS;
use super::scanline::{Edges, Scanline};
use super::span::Span;
use super::strip::Strip;
use super::symbol::Symbol;
use super::symbology::QUIET_MODULES;
use crate::geometry::Quad;

/// A span is too coarse with fewer samples to a run, if it also fills less than this share of its region.
const MIN_SAMPLES_PER_RUN: f32 = 4.0;
const MIN_REGION_SHARE: f32 = 0.7;
/// Bars run off the strip if the last run there is narrower than this many mean runs.
const OPEN_END_RUNS: f32 = 3.0;
/// A longer outline is also this much taller, since its direction is a guess.
const LONGER_HEIGHT: f32 = 1.5;
/// Bars that end within this many rows of the strip's edge may go on.
const EDGE_ROWS: f32 = 0.5;

/// Around a span that takes up too little of the strip to be seen well.
pub(super) fn closer(strip: &Strip, band: &Band, scanline: &Scanline, span: &Span) -> Option<Quad> {
    let [from, to] = [span.from.at, span.to.at].map(|at| at + scanline.profile.first_column as f32);
    let is_coarse = to - from < MIN_SAMPLES_PER_RUN * span.runs as f32;
    let is_small = to - from < MIN_REGION_SHARE * strip.area.columns.len() as f32;
    (is_coarse && is_small).then(|| band.quad(strip, from, to))
}

/// One strip's length further, at each end where the bars run off.
pub(super) fn longer(strip: &Strip, band: &Band, scanline: &Scanline) -> Option<Quad> {
    let runs = Some(scanline.runs(Edges::Fine)).filter(|runs| runs.count() > 2 * MIN_RUNS)?;
    let is_open = |margin: f32, is_last: bool| {
        margin < OPEN_END_RUNS * runs.mean_width(0, runs.count()) && band.reaches_end(strip, is_last)
    };
    let before = f32::from(is_open(runs.margin_before(1), false));
    let after = f32::from(is_open(runs.margin_after(runs.count() - 1), true));

    let quad = band.quad(strip, 0.0, strip.width as f32);
    let [a, b, c, d] = quad.0;
    let (across, down) = ((b + c - a - d) / 4.0, (c + d - a - b) / 4.0);
    let centre = quad.center() + across * (after - before);
    (before + after > 0.0)
        .then(|| Quad::around(centre, across * (1.0 + before + after), down * LONGER_HEIGHT))
}

/// A symbol with its quiet zones.
pub(super) fn wider(strip: &Strip, band: &Band, symbol: &Symbol) -> Quad {
    let ((from, to), margin) = (symbol.extent(), QUIET_MODULES as f32 * symbol.module());
    band.quad(strip, from - margin, to + margin)
}

/// Twice as tall as a symbol whose bars run off the top or the bottom of the strip.
pub(super) fn taller(strip: &Strip, band: &Band, symbol: &Symbol) -> Option<Quad> {
    let rows = band.rows((symbol.start + symbol.end) / 2.0);
    (rows.start < EDGE_ROWS || rows.end > strip.height as f32 - EDGE_ROWS).then(|| {
        let quad = band.quad(strip, symbol.start, symbol.end);
        let [a, b, _, d] = quad.0;
        Quad::around(quad.center(), (b - a) / 2.0, d - a)
    })
}

/// A symbol's own stretch of a band that was found beside it.
pub(super) fn centred(strip: &Strip, band: &Band, symbol: &Symbol) -> Option<Quad> {
    let (from, to) = symbol.extent();
    (!band.was_followed_through(from..to)).then(|| band.quad(strip, from, to))
}

//! Doubts about a read that come from reading its bars again in another way. Two ways seldom err alike.

use super::evidence::Doubt;
use super::model::{self, Preset};
use super::scanline::{Edges, Scanline};
use super::span::{End, Span};
use super::symbol::Symbol;
use crate::barcodes::{Format, Options};

/// Widths that lie nearer to their patterns than this need no second opinion.
const CLOSE_RESIDUAL: f32 = 0.35;
/// Bars whose [`Doubt::UnlikeRows`] is less need not be read in parts.
const LIKE_ROWS: f32 = 0.25;
/// Paper is blank this many modules from the outer bars.
const PAPER_MODULES: f32 = 2.5;
/// So many parts of the height that agree are full support.
const AMPLE_PARTS: f32 = 3.0;

/// Asks the blur model about bars that were measured in `scanline` with some difficulty.
pub(super) fn by_model(symbol: &mut Symbol, scanline: &Scanline, options: &Options) {
    let (doubts, profile) = (&symbol.doubts, &scanline.profile);
    let is_close = doubts[Doubt::WorstResidual].max(doubts[Doubt::Ambiguity]) < CLOSE_RESIDUAL;
    if is_close || doubts[Doubt::Stitched] > 0.0 || symbol.format == Format::Pharmacode {
        return;
    }
    let ((from, to), reach) = (symbol.extent(), PAPER_MODULES * symbol.module());
    let [from, to] = [(from, -reach), (to, reach)].map(|(at, outwards)| End {
        at: at - profile.first_column as f32,
        paper: profile.at_column(at + outwards),
        margin: f32::INFINITY,
    });
    let runs = scanline.runs(Edges::Coarse).within(&(from.at as usize..to.at as usize)).len();
    let span =
        Span { from, to, runs: runs.max(1), polarity: 1.0 - 2.0 * doubts[Doubt::Inverted], score: 0.0 };
    match model::read(profile, &span, Preset::Uneven, options) {
        Some(other) if other.payload() == symbol.payload() => {
            symbol.doubts.raise(
                &[Doubt::NearRival, Doubt::ValidRival, Doubt::Repair]
                    .map(|doubt| (doubt, other.doubts[doubt])),
            );
        }
        other => symbol
            .doubts
            .raise(&[(Doubt::Unconfirmed, 1.0), (Doubt::Contradicted, f32::from(other.is_some()))]),
    }
}

/// Measures each of the `parts` of the band's height, if they differ somewhere along the symbol.
pub(super) fn by_parts(symbol: &mut Symbol, parts: &[Scanline], options: &Options) {
    if symbol.doubts[Doubt::UnlikeRows] < LIKE_ROWS {
        return;
    }
    let read = |part: &Scanline| {
        let mut all =
            [Edges::Weighed, Edges::Coarse].into_iter().flat_map(|edges| part.measure(edges, options));
        all.find(|other| other.overlaps(symbol)).map(|other| other.payload() == symbol.payload())
    };
    let verdicts: Vec<bool> = parts.iter().filter_map(read).collect();
    let agreeing = verdicts.iter().filter(|&&agrees| agrees).count() as f32;
    // A read that was pieced together is not expected in any one part, and has doubts of its own.
    let is_whole = symbol.doubts[Doubt::Stitched] + symbol.doubts[Doubt::Extreme] == 0.0;
    symbol.doubts.raise(&[
        (Doubt::Unsupported, f32::from(is_whole) - agreeing / AMPLE_PARTS),
        (Doubt::Contradicted, (verdicts.len() as f32 - agreeing) / agreeing.max(1.0)),
    ]);
}

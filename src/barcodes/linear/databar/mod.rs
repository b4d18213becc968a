//! DataBar, DataBar Limited and DataBar Expanded, in one row or stacked.
//!
//! Their finders name the characters beside them, so rows can come in any order and from either end:
//! every row of the strip votes on each character, and the checksum is tried on the winners. Where bars are
//! too blurred to measure, the blur model reads each row of the symbol, and that reading votes.

mod character;
mod expanded;
mod grammar;
mod limited;
mod observation;
mod omni;

use std::ops::Range;

use self::grammar::GRAMMAR;
pub(super) use self::observation::Observation;
use self::observation::{Assembled, observations};
use super::band::Band;
use super::evidence::{Doubt, Doubts};
use super::model::{ModelFit, Preset, Seed};
use super::numbers::range;
use super::runs::Runs;
use super::scanline::{Edges, Scanline};
use super::span::{Span, spans};
use super::strip::Strip;
use super::symbol::Symbol;
use crate::barcodes::{Format, Options};
use crate::geometry::Quad;

/// A finder's widest run is this many mean runs.
const WIDEST_RUN_RATIO: f32 = 4.6;
/// Gives the blur model about one and a half samples a module.
const SAMPLES_PER_RUN: f32 = 3.2;
/// A row shows this share of its runs or more: blur merges them, and dirt splits a few.
const SHOWN_RUNS: Range<f32> = 0.45..1.2;
/// This many characters beside finders are no accident.
const MIN_SURE_OBSERVATIONS: usize = 6;
/// The rest of a stack is sought this many heights of the part that was seen, up and down.
const STACK_REACH: f32 = 4.5;
/// The rows of a DataBar Stacked.
const SHORTEST_ROW_MODULES: f32 = 50.0;
/// A guard shows one or two modules beyond the outermost character.
const GUARD_MODULES: f32 = 1.5;
/// What a row of a stack proves by itself: its characters must be among those that exist.
const ROW_CHECK_BITS: f32 = 6.0;

/// A symbol, and the rows of the strip in which its characters were seen.
pub(super) type Placed = (Symbol, Range<usize>);

pub(super) fn is_wanted(options: &Options) -> bool {
    [Format::DataBar, Format::DataBarLimited, Format::DataBarExpanded]
        .into_iter()
        .any(|format| options.wants(format))
}

/// Every character beside a finder in `scanline`, which shows `row`.
pub(super) fn observe(scanline: &Scanline, edges: Edges, row: usize) -> Vec<Observation> {
    observations(scanline.runs(edges), scanline.profile.first_column, row)
}

/// What was `seen` in the mean of some `rows`, as if in the first and in the last of them.
pub(super) fn in_outer_rows(seen: &[Observation], rows: &Range<usize>) -> Vec<Observation> {
    let in_row = |row: usize| seen.iter().map(move |&seen| Observation { row, ..seen });
    in_row(rows.start).chain(in_row(rows.end - 1)).collect()
}

/// The symbols that rows vote for. Those on top of each other, in `layers` of rows, vote apart.
pub(super) fn vote(seen: &[Observation], layers: &[Range<usize>]) -> Vec<Placed> {
    let elect = |seen: &[Observation]| {
        let symbol = assemble(seen)?;
        let doubts = Doubts::of(&[
            (Doubt::Voted, 1.0),
            (Doubt::Dissent, range(symbol.characters.iter().map(|elected| elected.dissent)).1),
            (
                Doubt::FewVotes,
                range(symbol.characters.iter().map(|elected| 1.0 / elected.observations.len() as f32)).1,
            ),
        ]);
        place(symbol, doubts)
    };
    let in_layer = |rows: &Range<usize>| {
        elect(&seen.iter().copied().filter(|seen| rows.contains(&seen.row)).collect::<Vec<_>>())
    };
    let apart: Vec<_> = layers.iter().filter(|_| layers.len() > 1).filter_map(in_layer).collect();
    let are_several = apart.windows(2).any(|pair| pair[0].0.payload() != pair[1].0.payload());
    (!are_several).then(|| elect(seen)).flatten().map_or(apart, |symbol| vec![symbol])
}

/// The stretches of `scanline` that may be a row of a DataBar, best first.
pub(super) fn row_spans(scanline: &Scanline) -> Vec<Span> {
    spans(&scanline.profile, scanline.runs(Edges::Fine), WIDEST_RUN_RATIO)
}

/// The symbols that the blur model reads in `layers`: each a scanline, a span of it and the rows that it shows.
pub(super) fn model(layers: &[(&Scanline, Span, Range<usize>)], preset: Preset) -> Vec<Placed> {
    let (mut whole, mut stacked, mut stack_doubts) = (Vec::new(), Vec::new(), Doubts::of(&[]));
    for (scanline, span, rows) in layers {
        let read = |span: Span| model_row(scanline, &span, preset, layers.len() > 1);
        let Some((seen, doubts)) = read(*span).or_else(|| read(span.reversed())) else { continue };
        let seen = in_outer_rows(&seen, rows);
        if let Some(symbol) = assemble(&seen) {
            whole.extend(place(symbol, doubts));
        } else {
            stacked.extend(seen);
            stack_doubts = stack_doubts.worse(doubts);
        }
    }
    whole.extend(assemble(&stacked).and_then(|symbol| place(symbol, stack_doubts)));
    whole
}

/// The characters of the row that best explains `span`.
fn model_row(
    scanline: &Scanline,
    span: &Span,
    preset: Preset,
    may_be_stacked: bool,
) -> Option<(Vec<Observation>, Doubts)> {
    let (profile, runs) = (&scanline.profile, span.runs as f32);
    let seeds = GRAMMAR.rows.iter().enumerate().filter_map(|(label, row)| {
        let could_show =
            (row.may_be_whole || may_be_stacked) && SHOWN_RUNS.contains(&(runs / row.runs as f32));
        could_show.then_some(Seed { label, arc: row.arc, modules: row.modules as f32, is_fixed: true })
    });
    let length = runs * preset.runs_per_seen() * SAMPLES_PER_RUN;
    let fit =
        ModelFit::new(profile, span, preset, length, f32::MAX, &GRAMMAR.arcs, &seeds.collect::<Vec<_>>())?;
    fit.choose(|label, widths| {
        let (row, mut widths) = (&GRAMMAR.rows[label], widths.to_vec());
        if fit.from > fit.to {
            widths.reverse();
        }
        let printed = Runs::printed(&widths, fit.from.min(fit.to), fit.from.max(fit.to));
        let seen = observations(&printed, profile.first_column, 0);
        let said: Vec<_> = seen.iter().map(|seen| (seen.finder, seen.character)).collect();
        // Two characters and their finder have 21 runs, and each character must have been recognized.
        let is_row = may_be_stacked && row.may_be_stacked && seen.len() >= (widths.len() + 5) * 2 / 21;
        let is_whole = || assemble(&seen).is_some_and(|symbol| symbol.decoded.payload.format == row.format);
        (is_row || is_whole()).then_some((said, ROW_CHECK_BITS, seen))
    })
}

/// A taller outline for a stack of which only some rows may be in the strip.
pub(super) fn stack_outline(strip: &Strip, seen: &[Observation]) -> Option<Quad> {
    (seen.len() >= MIN_SURE_OBSERVATIONS).then_some(())?;
    let ((left, right), rows) = (columns(seen.iter()), rows(seen.iter()));
    // Characters from less than a row's length may have the rest of it on either side.
    let lacking = (SHORTEST_ROW_MODULES * seen[0].module - (right - left)).max(0.0);
    let quad = Band::level(rows.start as f32..rows.end as f32).quad(strip, left - lacking, right + lacking);
    let [a, b, _, d] = quad.0;
    Some(Quad::around(quad.center(), (b - a) / 2.0, (d - a) * STACK_REACH))
}

fn assemble(seen: &[Observation]) -> Option<Assembled> {
    omni::assemble(seen).or_else(|| expanded::assemble(seen)).or_else(|| limited::assemble(seen))
}

fn place(Assembled { decoded, is_upright, characters }: Assembled, doubts: Doubts) -> Option<Placed> {
    let typical = || characters.iter().map(|elected| &elected.observations[elected.observations.len() / 2]);
    let (left, right) = columns(typical());
    let (start, end) = if is_upright { (left, right) } else { (right, left) };
    let (format, modules) = (decoded.payload.format, (right - left) / typical().next()?.module);
    let rows = rows(characters.iter().flat_map(|elected| &elected.observations));
    Some((Symbol { decoded, format, doubts, modules, start, end }, rows))
}

/// The columns that these characters and the guards beside them fill.
fn columns<'a>(seen: impl Iterator<Item = &'a Observation>) -> (f32, f32) {
    let with_guards = |seen: &Observation| {
        [-GUARD_MODULES, GUARD_MODULES].map(|modules| seen.columns.map(|at| at + modules * seen.module))
    };
    range(seen.flat_map(with_guards).flatten())
}

fn rows<'a>(seen: impl Iterator<Item = &'a Observation>) -> Range<usize> {
    let (first, last) = range(seen.map(|seen| seen.row as f32));
    first as usize..last as usize + 1
}

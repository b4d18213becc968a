//! Finds PDF417 and MicroPDF417 codes by the edges on a few lines across them.

use glam::Vec2;

use super::codewords::Observation;
use super::guards::{CODEWORD_MODULES, Guard, SAMPLES_PER_MODULE, START_EDGES, STOP_EDGES, Scanline};
use super::micro;
use super::rows::{Guards, Rows};
use super::table::Dimensions;
use crate::barcodes::matrix::lattice::Texture;
use crate::barcodes::matrix::raster::Raster;
use crate::barcodes::matrix::symbol::{Findings, Proposal, Symbol};
use crate::geometry::Quad;

/// A guard met on fewer lines than this, a module apart, is a coincidence: a symbol has three rows or more.
const FEWEST_LINES: usize = 6;
/// The widest symbol: 30 columns, two row indicators and two guards.
const MOST_CODEWORDS_ACROSS: f32 = 34.5;

/// Reads the PDF417 and MicroPDF417 codes that cross `probes` lines through `texture`, square to its bars or
/// along its rows.
pub fn read(picture: &Raster, texture: &Texture, focus: &Quad, probes: usize, findings: &mut Findings) {
    /// A PDF417's bars and spaces are 2.1 modules wide on average.
    const MODULES_PER_GAP: f32 = 2.1;
    /// An outline this many times as long as it is high is thin.
    const THIN: f32 = 6.0;
    /// Where rows and bars are square to within this, one direction serves for both.
    const SQUARE_RADIANS: f32 = 0.03;
    /// About a third of a row.
    const ASIDE_GAPS: f32 = 0.3;

    let step_px = texture.gap_px / MODULES_PER_GAP / SAMPLES_PER_MODULE;
    let widest_px = MOST_CODEWORDS_ACROSS * CODEWORD_MODULES * texture.gap_px / MODULES_PER_GAP;
    let mut followed: Vec<Quad> = Vec::new();
    // Seen at an angle, the rows are not square to the bars. A thin symbol's outline tells their direction best.
    let ([a, b, _, d], size) = (focus.0, focus.size());
    let lengthwise = if size.x > size.y { b - a } else { d - a }.try_normalize();
    let lengthwise = lengthwise.filter(|_| size.max_element() > THIN * size.min_element());
    let [along_rows, across_bars] = [texture.normals[1].perp(), texture.normals[0]];
    let is_skewed = along_rows.perp_dot(across_bars).abs() > SQUARE_RADIANS;
    let directions = lengthwise.into_iter().chain([along_rows]).chain(is_skewed.then_some(across_bars));
    for (along, probe) in directions.flat_map(|along| (0..probes).map(move |probe| (along, probe))) {
        let middle =
            texture.centre + along.perp() * texture.window_px * ((probe as f32 + 0.5) / probes as f32 - 0.5);
        let [from, to] =
            [-along, along].map(|way| middle + way * picture.reach_px(middle, way).min(widest_px));
        read_crossing(picture, &Scanline::new(picture, from, to, step_px), &mut followed, findings);
        // A MicroPDF417 has nothing that is the same in every row, so a line between two rows misses it.
        for aside in [-ASIDE_GAPS, ASIDE_GAPS].map(|gaps| along.perp() * gaps * texture.gap_px) {
            if !findings.covers(middle) {
                let line = Scanline::new(picture, from + aside, to + aside, step_px);
                read_crossing(picture, &line, &mut followed, findings);
            }
        }
    }
}

/// Reads the codes that `line` crosses in either direction, unless they start in one of the areas `followed`.
pub fn read_crossing(picture: &Raster, line: &Scanline, followed: &mut Vec<Quad>, findings: &mut Findings) {
    let is_new = |at: Vec2, followed: &[Quad], findings: &Findings| {
        findings.has_budget() && !findings.covers(at) && !followed.iter().any(|outline| outline.contains(at))
    };
    for line in [line, &line.reversed()] {
        for (_, start) in line.guards(START_EDGES) {
            if is_new(start.from + start.span / 2.0, followed, findings) {
                // A break in the start pattern is the gap before the next symbol of a stack, or else a scratch.
                let starts = start.follow(picture, START_EDGES);
                let unbroken = start.unbroken(&starts);
                let is_read = unbroken.len() < starts.len() && read_from(picture, unbroken, true, findings);
                followed.push(outline(if is_read { unbroken } else { &starts }, 1.0));
                if !is_read {
                    read_from(picture, &starts, false, findings);
                }
            }
        }
    }
    for line in [line, &line.reversed()] {
        for start in micro::row_starts(line) {
            let inside = start.from + 3.0 * start.module;
            if is_new(inside, followed, findings) && micro::read(picture, start, findings) {
                // One more try from another row or direction costs little, and may start better.
                followed.push(Quad::around(inside, 3.0 * start.module, 2.0 * start.module.perp()));
            }
        }
    }
}

/// The area from a followed guard to `codewords` further along.
fn outline(guards: &[Guard], codewords: f32) -> Quad {
    let (top, bottom) = (guards[0], guards[guards.len() - 1]);
    Quad([top.from, top.from + top.span * codewords, bottom.from + bottom.span * codewords, bottom.from])
}

/// Returns whether a symbol was read. If `starts` are `one_of_several` stretches, they must span all its rows.
fn read_from(picture: &Raster, starts: &[Guard], one_of_several: bool, findings: &mut Findings) -> bool {
    /// Without its dimensions, a symbol is taken to be of middling width.
    const USUAL_CODEWORDS_ACROSS: f32 = 14.0;
    /// A stretch of start pattern along less than this share of the rows is a piece of a scratched one.
    const NEARLY_ALL_ROWS: f32 = 0.7;
    /// If the start pattern runs along less than this share of the rows, they were fitted to several symbols of a stack.
    const FEW_ROWS: f32 = 0.2;
    if starts.len() < FEWEST_LINES {
        return false;
    }
    let stops = find_stop(picture, starts, one_of_several).unwrap_or_default();
    let guards = Guards { starts, stops: &stops };
    let (lines, module_px) = (scan_across(picture, guards), guards.middle().module_px());
    let Some(rows) = Dimensions::of(&lines).and_then(|dimensions| Rows::fit(guards, dimensions, &lines))
    else {
        if !one_of_several && (!stops.is_empty() || lines.iter().flatten().count() >= FEWEST_LINES) {
            findings.proposals.push(Proposal { corners: outline(starts, USUAL_CODEWORDS_ACROSS), module_px });
        }
        return false;
    };
    if one_of_several && rows.spanned_share() <= NEARLY_ALL_ROWS {
        return false;
    }
    let (payload, rows) = match rows.is_well_seen().then(|| rows.decode_edges()).flatten() {
        Some(payload) => (Some(payload), rows),
        None => {
            let rows = rows.rescanned(picture).unwrap_or(rows);
            (rows.decode_edges().or_else(|| rows.decode_grey(picture)), rows)
        }
    };
    let (corners, is_misfit) = (rows.corners(picture), rows.spanned_share() < FEW_ROWS);
    if let Some(payload) = payload.filter(|_| !is_misfit) {
        findings.symbols.push(Symbol { payload, corners });
        return true;
    }
    findings.proposals.extend((!is_misfit).then_some(Proposal { corners, module_px }));
    findings.spend((corners.area() / module_px.powi(2)) as i32);
    false
}

/// The stop pattern that faces `starts`, if it is about as tall; only as far as it `is_unbroken`, if so.
fn find_stop(picture: &Raster, starts: &[Guard], is_unbroken: bool) -> Option<Vec<Guard>> {
    const TRIES_EIGHTHS: [usize; 5] = [4, 2, 6, 1, 7];
    let square = (starts[0].from - starts[starts.len() - 1].from).perp().normalize_or_zero();
    let tries = TRIES_EIGHTHS.into_iter().map(|eighths| starts[starts.len() * eighths / 8]);
    tries.flat_map(|start| [(start, start.span), (start, square * start.span.length())]).find_map(
        |(start, span)| {
            let far = start.from + span * MOST_CODEWORDS_ACROSS;
            let line = Scanline::new(picture, start.from, far, start.module_px() / SAMPLES_PER_MODULE);
            let is_alike = |stop: &Guard| {
                stop.is_inverted == start.is_inverted
                    && (0.6..1.7).contains(&(stop.module_px() / start.module_px()))
            };
            let followed = line.guards(STOP_EDGES).filter(|(_, stop)| is_alike(stop)).map(|(_, stop)| {
                let stops = stop.follow(picture, STOP_EDGES);
                if is_unbroken { stop.unbroken(&stops).to_vec() } else { stops }
            });
            followed.into_iter().find(|stops| 2 * stops.len() > starts.len())
        },
    )
}

/// The codewords on a line from each start to the stop at the same height, or else straight on.
fn scan_across(picture: &Raster, guards: Guards) -> Vec<Vec<Observation>> {
    let Guards { starts, stops } = guards;
    let (top, side) = (starts[0].from, starts[starts.len() - 1].from - starts[0].from);
    let end = |start: &Guard| match stops {
        [first, .., last] => first.from.lerp(last.from, (start.from - top).dot(side) / side.length_squared()),
        _ => start.from + start.span * MOST_CODEWORDS_ACROSS,
    };
    starts.iter().map(|start| guards.scan(picture, start.from, end(start))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::Plane;

    /// Each stub declares 880 codewords, and failing to correct those is the slowest thing that a reader does.
    #[test]
    fn a_row_of_stubs_of_large_symbols_uses_up_the_budget() {
        const MODULE_PX: usize = 2;
        let modules = Dimensions::new(88, 10, 8).unwrap().layout(false).modules;
        let (width, height) = (1200, 60);
        // The start pattern and left row indicator of the top six rows, every 50 modules.
        let level = |index: usize| {
            let (x, row) =
                ((index % width / MODULE_PX % 50) as i32 - 5, (index / width / (3 * MODULE_PX)) as i32 - 2);
            let is_ink =
                (0..35).contains(&x) && (0..6).contains(&row) && modules.at(glam::ivec2(x, row)) >= 0.0;
            if is_ink { 30 } else { 230 }
        };
        let picture =
            Raster::new(Plane { width, height, levels: (0..width * height).map(level).collect() }).unwrap();
        let line = Scanline::new(&picture, Vec2::new(1.0, 27.0), Vec2::new(1199.0, 27.0), 0.7);
        let (mut followed, mut findings) = (Vec::new(), Findings { budget: 10_000, ..Findings::default() });
        read_crossing(&picture, &line, &mut followed, &mut findings);
        assert_eq!((line.guards(START_EDGES).count(), followed.len(), findings.has_budget()), (12, 2, false));
    }
}

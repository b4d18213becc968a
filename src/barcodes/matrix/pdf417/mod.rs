//! PDF417, full and compact (ISO/IEC 15438): lines along its rows vote on its codewords.

mod codewords;
mod guards;
mod table;

use glam::Vec2;

use self::codewords::{Sighting, Templates};
use self::guards::{CODEWORD_MODULES, Guard, SAMPLES_PER_MODULE, START, STOP, Scanline};
use self::table::{Dimensions, ROW_MODULES, Table};
use super::lattice::{Perspective, Texture, Tie};
use super::picture::Picture;
use super::symbol::{Findings, Lead, Symbol};
use crate::geometry::Quad;

/// A guard met on fewer lines than this, a module apart, is a coincidence: a symbol has three rows or more.
const FEWEST_LINES: usize = 6;
/// The widest symbol: 30 columns, two row indicators and two guards.
const MOST_CODEWORDS_ACROSS: f32 = 34.5;

/// Reads the PDF417 codes that cross `probes` lines through `texture`, square to its bars or along its rows.
pub fn read(picture: &Picture, texture: &Texture, probes: usize, findings: &mut Findings) {
    /// A PDF417's bars and spaces are 2.1 modules wide on average.
    const MODULES_PER_GAP: f32 = 2.1;

    let step_px = texture.gap_px / MODULES_PER_GAP / SAMPLES_PER_MODULE;
    let widest_px = MOST_CODEWORDS_ACROSS * CODEWORD_MODULES * texture.gap_px / MODULES_PER_GAP;
    let mut followed: Vec<Quad> = Vec::new();
    // Seen at an angle, the rows are not square to the bars.
    let directions = [texture.normals[1].perp(), texture.normals[0]];
    for (along, probe) in
        directions.into_iter().flat_map(|along| (0..probes).map(move |probe| (along, probe)))
    {
        let middle =
            texture.centre + along.perp() * texture.window_px * ((probe as f32 + 0.5) / probes as f32 - 0.5);
        let [from, to] =
            [-along, along].map(|way| middle + way * picture.reach_px(middle, way).min(widest_px));
        let line = Scanline::new(picture, from, to, step_px);
        for (_, start) in line.guards(START).chain(line.reversed().guards(START)) {
            let middle = start.from + start.span / 2.0;
            if !findings.covers(middle) && !followed.iter().any(|outline| outline.contains(middle)) {
                let starts = start.follow(picture, START);
                followed.push(outline(&starts, 1.0));
                if starts.len() >= FEWEST_LINES {
                    read_from(picture, &starts, findings);
                }
            }
        }
    }
}

/// The area from a followed guard to `codewords` further along.
fn outline(guards: &[Guard], codewords: f32) -> Quad {
    let (top, bottom) = (guards[0], guards[guards.len() - 1]);
    Quad([top.from, top.from + top.span * codewords, bottom.from + bottom.span * codewords, bottom.from])
}

fn read_from(picture: &Picture, starts: &[Guard], findings: &mut Findings) {
    let middle = starts[starts.len() / 2];
    let stops = find_stop(picture, starts);
    let lines = scan_rows(picture, starts, stops.as_deref());
    if lines.iter().flatten().count() < FEWEST_LINES && stops.is_none() {
        return;
    }
    let Some(dimensions) = Dimensions::of(&lines) else {
        /// Without its dimensions, a symbol is taken to be of middling width.
        const USUAL_CODEWORDS_ACROSS: f32 = 14.0;
        return findings
            .leads
            .push(Lead { corners: outline(starts, USUAL_CODEWORDS_ACROSS), module_px: middle.module_px() });
    };
    let table = Table::new(&lines, dimensions);
    let Dimensions { rows, columns, .. } = dimensions;
    // The guards widen the base on which the perspective rests, which matters with few columns.
    let mut ties = table.ties.clone();
    for (guards, column) in [(starts, 0), (stops.as_deref().unwrap_or_default(), columns + 3)] {
        let module = Vec2::new(column as f32 * CODEWORD_MODULES, rows as f32 * ROW_MODULES / 2.0);
        ties.extend(guards.iter().map(|guard| Tie { module, pixel: guard.from, weight: Vec2::X }));
    }
    let Some(perspective) = Perspective::through(&ties) else { return };
    let outline = |codewords: usize| {
        let size = Vec2::new(codewords as f32 * CODEWORD_MODULES + 1.0, rows as f32 * ROW_MODULES);
        Quad::rectangle(Vec2::ZERO, size).map(|at| perspective.pixel(at))
    };
    // A compact symbol ends in one bar, where a full one has a row indicator and a stop pattern.
    let full = outline(columns + 4);
    let right_indicators = lines.iter().flatten().filter(|sighting| sighting.column == columns + 1).count();
    let is_compact =
        stops.is_none() && right_indicators < rows && picture.contains(outline(columns + 3).0[1]);

    let from_grey = |trusted_votes: usize| {
        let templates = Templates::new();
        dimensions.decode(table.winners(trusted_votes).enumerate().map(|(index, winner)| {
            let (row, column) = (index / columns, index % columns);
            let end = |i: usize| {
                Vec2::new((column + 2 + i) as f32 * CODEWORD_MODULES, (row as f32 + 0.5) * ROW_MODULES)
            };
            let [from, to] = [0, 1].map(|i| perspective.pixel(end(i)));
            winner.unwrap_or_else(|| templates.best(picture, from, to, row % 3, middle.is_inverted))
        }))
    };
    let from_edges = dimensions.decode(table.winners(1).map(Option::unwrap_or_default));
    match from_edges.or_else(|| from_grey(2)).or_else(|| from_grey(usize::MAX)) {
        Some(payload) => findings
            .symbols
            .push(Symbol { payload, corners: if is_compact { outline(columns + 2) } else { full } }),
        None => findings.leads.push(Lead { corners: full, module_px: middle.module_px() }),
    }
}

/// The stop pattern that faces `starts`, if it is about as tall.
fn find_stop(picture: &Picture, starts: &[Guard]) -> Option<Vec<Guard>> {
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
            let followed = line
                .guards(STOP)
                .filter(|(_, stop)| is_alike(stop))
                .map(|(_, stop)| stop.follow(picture, STOP));
            followed.into_iter().find(|stops| 2 * stops.len() > starts.len())
        },
    )
}

/// The codewords on a line from each start to the stop at the same height, or else straight on.
fn scan_rows(picture: &Picture, starts: &[Guard], stops: Option<&[Guard]>) -> Vec<Vec<Sighting>> {
    let ink_spread = starts.iter().map(|start| start.ink_spread).sum::<f32>() / starts.len() as f32;
    let (top, side) = (starts[0].from, starts[starts.len() - 1].from - starts[0].from);
    let scan = |start: &Guard| {
        let to = match stops {
            Some([first, .., last]) => {
                first.from.lerp(last.from, (start.from - top).dot(side) / side.length_squared())
            }
            _ => start.from + start.span * MOST_CODEWORDS_ACROSS,
        };
        let lead_in = (to - start.from).normalize() * 3.0 * start.module_px();
        let line = Scanline::new(
            picture,
            start.from - lead_in,
            to + lead_in,
            start.module_px() / SAMPLES_PER_MODULE,
        );
        codewords::along(&line, ink_spread)
    };
    starts.iter().map(scan).collect()
}

//! QR, Micro QR and rMQR: from finder patterns to payloads.

mod codewords;
mod curve;
mod finder_sets;
mod header;
mod model_1;
mod tables;

use glam::{IVec2, Vec2, ivec2};

use self::codewords::FormatInfo;
use self::finder_sets::FinderSet;
use self::tables::FIRST_STATED_VERSION;
use super::grid::{Grid, ORIENTATIONS};
use super::lattice::Anchor;
use super::raster::Raster;
use super::survey::Survey;
use super::symbol::{Decoded, Findings, Placement};
use super::targets::{Surroundings, Target};
use crate::barcodes::format::Format;
use crate::sort::Sort;

/// The module at a finder's centre, from the symbol's corner.
const FINDER_CENTRE: i32 = 3;
/// Random modules fit their best word about this well; a real word with two bad modules fits better.
const CHANCE_FIT: f32 = 0.7;

/// Reads the QR codes that two or three of `finders` mark, at least one of them `new`.
pub fn read(picture: &Raster, finders: &[Target], new: &[Target], findings: &mut Findings) {
    for sets_of in [finder_sets::of_three, finder_sets::of_two] {
        if !findings.has_budget() {
            return;
        }
        let unused: Vec<Target> =
            finders.iter().filter(|finder| !findings.covers(finder.centre())).copied().collect();
        // Every three finders allow one more failure, so a wall of finders costs no more than a wall of codes.
        let mut failures_left = 2 + unused.len() / 3;
        for set in sets_of(picture, &unused) {
            let mut centres = set.finders.iter().flatten().map(Target::centre);
            let is_new = centres.clone().any(|centre| new.iter().any(|target| target.centre() == centre));
            if !is_new || centres.any(|centre| findings.covers(centre)) {
                continue;
            }
            let version = stated_version(picture, &set).unwrap_or(set.version);
            let placement = FinderSet { version, ..set }.placement();
            let as_seen = placement.read(picture, findings, &decode);
            match as_seen.or_else(|| curve::read(picture, &placement, findings, &decode)) {
                Some(symbol) => findings.symbols.push(symbol),
                None if failures_left == 1 || !findings.has_budget() => break,
                None => failures_left -= 1,
            }
        }
    }
}

/// Reads the QR code that covers the middle of a survey by the cores of its finders, for when their outer rings
/// are broken up or drawn as something else.
pub fn read_central(picture: &Raster, survey: &Survey, findings: &mut Findings) {
    /// How far the faintest core must stand out from the ring around it, as a share of the contrast.
    const LEAST_CORE: f32 = 0.55;
    let (three, five, size) = (survey.modules.box_mean(1), survey.modules.box_mean(2), survey.modules.size);
    let cores = three.zip(&five, |three, five| (three - five) * 25.0 / 16.0);
    let mut best = (LEAST_CORE, None);
    let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| ivec2(x, y)));
    for corner in places.filter(|&at| cores.at(at).abs() > LEAST_CORE) {
        let ink = cores.at(corner).signum();
        for (&axes, span) in ORIENTATIONS[..4]
            .iter()
            .flat_map(|axes| (14..size.min_element()).step_by(4).map(move |span| (axes, span)))
        {
            let ends = [IVec2::ZERO, axes[0], axes[1]].map(|axis| ink * cores.at(corner + axis * span));
            let faintest = ends.into_iter().fold(f32::MAX, f32::min);
            if faintest > best.0 {
                best = (faintest, Some((corner, axes, span, ink)));
            }
        }
    }
    let Some((corner, axes, span, ink)) = best.1 else { return };
    let anchor =
        Anchor { module: Vec2::splat(FINDER_CENTRE as f32 + 0.5), local: survey.around(corner) }.turned(axes);
    let placement = Placement {
        size: IVec2::splat(span + 2 * FINDER_CENTRE + 1),
        anchors: vec![anchor],
        is_inverted: ink < 0.0,
    };
    let found = placement.read(picture, findings, &decode);
    findings.symbols.extend(found);
}

/// Reads the Micro QR or rMQR code that `finder` marks, if it is of a `wanted` format.
pub fn read_single(
    picture: &Raster,
    finder: &Target,
    wanted: impl Fn(Format) -> bool,
    findings: &mut Findings,
) {
    let is_inverted = !finder.is_core_dark;
    let Some(surroundings) = Surroundings::read(picture, finder.to_pixels, is_inverted) else { return };
    let mut guesses = Vec::new();
    for axes in ORIENTATIONS {
        let modules = surroundings.view(axes, FINDER_CENTRE);
        // Both formats have a timing pattern along the top, and Micro QR one down the left.
        let timing = |along: IVec2| modules.agreement((7..11).map(|i| (along * i, i % 2 == 0))) > CHANCE_FIT;
        let micro = (timing(IVec2::X) && timing(IVec2::Y)).then(|| header::micro(&modules));
        let rectangular = timing(IVec2::X).then(|| header::rectangular(&modules));
        guesses.extend([micro, rectangular].into_iter().flatten().flatten().map(|guess| (guess, axes)));
    }
    guesses.retain(|&((info, fit), _)| fit > CHANCE_FIT && wanted(info.version.format()));
    guesses.order_by(|a, b| b.0.1.total_cmp(&a.0.1));
    let read = |((info, _), axes): ((FormatInfo, f32), _)| {
        let anchors = vec![surroundings.anchor(axes, FINDER_CENTRE)];
        let placement = Placement { size: tables::size(info.version), anchors, is_inverted };
        placement.read(picture, findings, &|modules| info.decode(modules))
    };
    let found = guesses.into_iter().take(2).find_map(read);
    findings.symbols.extend(found);
}

/// A large code's version cannot be told from its finders' sizes, so it is written beside two of them.
fn stated_version(picture: &Raster, set: &FinderSet) -> Option<i32> {
    const VIEW_CENTRE: i32 = 7;
    if set.version < FIRST_STATED_VERSION - 1 {
        return None;
    }
    let [across, down] = set.legs;
    // The word at the bottom left is the transpose of the one at the top right.
    [(set.finders[1], across, down), (set.finders[2], down, across)].into_iter().find_map(|(finder, x, y)| {
        let (to_pixels, is_inverted) = finder.map(|finder| (finder.facing(x, y), !finder.is_core_dark))?;
        let modules = Surroundings::read(picture, to_pixels, is_inverted)?.view(IVec2::AXES, VIEW_CENTRE);
        let (version, fit) = header::qr_version(&modules, VIEW_CENTRE);
        let is_plausible =
            (FIRST_STATED_VERSION..=40).contains(&version) && 4 * (version - set.version).abs() <= version;
        (fit > CHANCE_FIT && is_plausible).then_some(version)
    })
}

/// A mirrored code reads as its transpose.
fn decode(modules: &Grid) -> Option<Decoded> {
    /// Enough to tell a format word, with a damaged copy, from one read backwards.
    const CLEARLY_BETTER: f32 = 0.15;
    let transposed = modules.transposed();
    let ways = [(modules, false), (&transposed, false), (modules, true), (&transposed, true)].into_iter();
    let mut ways: Vec<_> =
        ways.filter_map(|(modules, is_model_1)| Some((header::qr(modules, is_model_1)?, modules))).collect();
    ways.order_by(|a, b| b.0.1.total_cmp(&a.0.1));
    let mut worth_trying = ways.iter().filter(|((_, fit), _)| fit + CLEARLY_BETTER > ways[0].0.1);
    worth_trying.find_map(|((info, _), modules)| info.decode(modules))
}

//! Reads 2D codes in the regions that the localizer proposes.
//!
//! An attempt cuts a window around a region and searches it. What looks like a code but was cut off, or
//! drawn too finely, comes back as an outline for another attempt.

mod aztec;
mod correction;
mod data_matrix;
mod detector;
mod edges;
mod grid;
mod lattice;
mod levels;
mod marks;
mod maxicode;
mod pattern;
mod pdf417;
mod qr;
mod raster;
mod reed_solomon;
mod survey;
mod symbol;
mod targets;
#[cfg(test)]
mod tests;
mod window;

use glam::{Affine2, Vec2};

use self::detector::{Detector, Effort};
use self::raster::Raster;
use self::symbol::{Findings, Proposal};
use self::window::{Framing, Window};
use super::attempt::{GridMethod, Method, Outcome};
use super::format::Format;
use super::options::Options;
use super::results::{Barcode, Region};
use crate::frame::Pyramid;
use crate::geometry::Quad;

/// Three to six pixels a module place edges to a tenth of one; more only cost time.
const CLOSE: Framing = Framing { margin: 0.08, least_module_px: 2.8 };
const WIDE: Framing = Framing { margin: 0.35, least_module_px: 4.0 };
/// A mark's template takes more pixels than a square does, and marks often give a blob for only a part.
const DETAILED: Framing = Framing { margin: 1.2, least_module_px: 7.0 };
/// A blob tends to fall short of its code, so the focus reaches this much further at each corner.
const FOCUS_MODULES: f32 = 3.0;
/// A first attempt on a region that scores less only glances at it.
const LIKELY_SCORE: f32 = 0.7;
/// The modules that one attempt may track in vain: about ten wrong guesses at a small code.
const BUDGET_MODULES: i32 = 10_000;
/// A region holds few codes that need a window of their own; more outlines than this are a texture's.
const MOST_OUTLINES: usize = 4;
/// Fine print in a larger window is not worth nine times its pixels.
const MOST_ENLARGED_PIXELS: f32 = 400.0 * 400.0;

/// Reads the 2D codes in or near `region`, apart from the `known` ones.
pub(super) fn attempt(
    pyramid: &Pyramid,
    region: &Region,
    method: GridMethod,
    options: &Options,
    known: &[Quad],
) -> Outcome {
    try_attempt(pyramid, region, method, options, known).unwrap_or_default()
}

fn try_attempt(
    pyramid: &Pyramid,
    region: &Region,
    method: GridMethod,
    options: &Options,
    known: &[Quad],
) -> Option<Outcome> {
    let framing = match method {
        GridMethod::Centre | GridMethod::Enlarged => CLOSE,
        GridMethod::Stacked => WIDE,
        GridMethod::Marks => DETAILED,
    };
    let window = Window::around(region, framing, pyramid.size().as_vec2())?;
    // Paper around grey metal would make stronger edges than any mark.
    let cut = if method == GridMethod::Marks {
        Raster::new(window.cut(pyramid))
    } else {
        window.cut_on_paper(pyramid)
    }?;
    let cut_px = window.to_frame().matrix2.x_axis.x;
    let (effort, (picture, reduction)) = match method {
        GridMethod::Centre if region.score < LIKELY_SCORE => (Effort::Quick, (cut, 1.0)),
        GridMethod::Centre | GridMethod::Stacked | GridMethod::Marks => (Effort::Normal, (cut, 1.0)),
        GridMethod::Enlarged => (Effort::Thorough, (cut.tripled(), 1.0 / 3.0)),
    };
    let (to_frame, pixel_px) =
        (window.to_frame() * Affine2::from_scale(Vec2::splat(reduction)), cut_px * reduction);
    let (from_frame, whole) = (to_frame.inverse(), Quad::rectangle(Vec2::ZERO, picture.size()));
    let in_picture = |corners: &Quad| corners.map(|at| from_frame.transform_point2(at));
    let in_frame = |corners: Quad| corners.map(|at| to_frame.transform_point2(at));
    let known = known.iter().map(in_picture).filter(|code| code.shared_area(&whole) > 0.0).collect();
    let centre = region.corners.center();
    let focus = in_picture(
        &region.corners.map(|at| at + (at - centre).clamp_length_max(FOCUS_MODULES * region.module_px)),
    );
    let detector = Detector { picture: &picture, focus, options, effort };
    let mut findings = Findings { known, budget: BUDGET_MODULES, ..Findings::default() };
    match method {
        GridMethod::Stacked => pdf417::read_blurred(&picture, &focus, &mut findings),
        GridMethod::Marks => findings = detector.run_on_marks(findings),
        GridMethod::Centre | GridMethod::Enlarged => findings = detector.run(findings),
    }

    let outline = |corners, module_px: f32| Region { corners, module_px: module_px * pixel_px, ..*region };
    let unread = findings.proposals.iter().filter(|proposal| !findings.covers(proposal.corners.center()));
    let seen = unread.map(|&Proposal { corners, module_px }| outline(in_frame(corners), module_px));
    let finer = findings.fine_module_px.map(|module_px| outline(region.corners, module_px));
    let others = seen.chain(finer).filter(|other| !window.shows(other, CLOSE)).take(MOST_OUTLINES);
    let outlines: Vec<_> = others.map(|other| (other, Method::Grid(GridMethod::Centre))).collect();
    let mut retries = Vec::new();
    if method == GridMethod::Centre && !findings.is_pattern {
        retries.extend(options.wants_grids().then_some(Method::Grid(GridMethod::Marks)));
        retries.extend(options.wants(Format::Pdf417).then_some(Method::Grid(GridMethod::Stacked)));
        let can_enlarge = window.level == 0 && window.size.element_product() <= MOST_ENLARGED_PIXELS;
        retries.extend(can_enlarge.then_some(Method::Grid(GridMethod::Enlarged)));
    }
    let cues = [
        (!findings.proposals.is_empty()).into(),
        findings.fine_module_px.is_some().into(),
        findings.is_dotted.into(),
        ((BUDGET_MODULES - findings.budget).max(0) as f32 / 500.0).ln_1p() / 2.0,
        2.0 * findings.lock,
    ];
    let barcodes =
        findings.symbols.into_iter().map(|symbol| symbol.payload.at(clockwise(in_frame(symbol.corners))));
    Some(Outcome {
        barcodes: barcodes.collect(),
        tentative: Vec::new(),
        cues,
        retries,
        outlines,
        completion: None,
        is_pattern: findings.is_pattern,
    })
}

/// The 2D component that stands above `code`, if that is part of a GS1 Composite. `region` is where it was read.
pub(super) fn component_of(pyramid: &Pyramid, code: &Barcode, region: &Region) -> Option<Barcode> {
    /// Tall bars may have been read from a scale at which the component's rows are lost. Few have more modules.
    const MOST_MODULES: f32 = 250.0;
    let module_px = region.module_px.min(code.corners.size().x / MOST_MODULES);
    let area = Region { corners: pdf417::composite::area(pyramid.level(0)?, code)?, module_px, ..*region };
    let window = Window::around(&area, Framing { margin: 0.0, ..CLOSE }, pyramid.size().as_vec2())?;
    let (to_frame, mut findings) =
        (window.to_frame(), Findings { budget: BUDGET_MODULES, ..Findings::default() });
    let area = area.corners.map(|at| to_frame.inverse().transform_point2(at));
    pdf417::composite::read(&window.cut_on_paper(pyramid)?, &area, &mut findings);
    let symbol = findings.symbols.pop()?;
    Some(symbol.payload.at(clockwise(symbol.corners.map(|at| to_frame.transform_point2(at)))))
}

/// A mirrored symbol's own corners run anticlockwise.
fn clockwise(corners: Quad) -> Quad {
    let [a, b, c, d] = corners.0;
    if corners.signed_area() < 0.0 { Quad([a, d, c, b]) } else { corners }
}

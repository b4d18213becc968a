//! Decides which marker a candidate is, if any, and where exactly its corners are.
//!
//! Two measures decide. A fit's *misfit* is the root mean square of what its model leaves unexplained, as a share of
//! the marker's contrast. A code's *evidence* is how unlikely a shape that is no marker is to show it, in bits. The
//! more evidence, the more misfit is allowed.

use super::Marker;
use super::codebook::{Codebook, Match};
use super::crop::Crop;
use super::fit::{Fit, SETTLED_PX, SoftCode};
use super::layout::Code;
use super::readings::{Reading, Readings};
use super::screen::Candidate;
use super::triage::{self, Budget};
use crate::geometry::Quad;

/// The most fitting steps while the cells are unknown, and after a code has been chosen.
const READING_STEPS: usize = 6;
const SETTLING_STEPS: usize = 5;
/// Cells that are near no code will not become one, once a step leaves this share of the misfit.
const STALLED: f32 = 0.85;
/// A reading is clear if its cells are this close to black or white, on average.
const CLEAR: f32 = 0.1;

/// The misfit that a perfectly sharp marker may have, and the blur over which that falls to 1/e: blur hides
/// the difference between a marker and a letter, so a blurred one must fit better. Both grow with the
/// square of the bits of evidence from its code. The limits lie about a fifth under the best fits to print
/// and barcodes in 385 photos.
const SHARP_MISFIT: f32 = 0.135;
const SHARP_MISFIT_GROWTH: f32 = 0.0003;
const FALL_CELLS: f32 = 0.43;
const FALL_CELLS_GROWTH: f32 = 0.00035;
/// The most evidence that counts: that of a flawless `apriltag_36h11`.
const MAX_EVIDENCE_BITS: f32 = 25.0;
/// The first steps start from a rough outline, so they may fit this much worse than a marker must in the end.
/// Sharp edges make more of the same roughness.
const EARLY_STEPS: usize = 2;
const EARLY_SLACK: f32 = 1.4;
const SHARP_EARLY_SLACK: f32 = 2.0;
/// A step that widens the blur by this factor gets the same slack, since the fit is still far from rest.
const BLUR_GROWTH: f32 = 1.25;
/// Twice the logarithm of the odds by which a marker must beat every other that it resembles.
const MIN_ODDS: f32 = 40.0;
/// A shadow on a marker falls on its quiet zone too. Cells with less than this share of the least light
/// there are not shaded white ones, but thin strokes or a faint pattern in something dark.
const MIN_LIGHT_INSIDE: f32 = 0.8;
/// A dark cluster in a QR code can pass for a weak code with a few white cells in spots of deep shade. So such a code
/// is doubtful if its [`Fit::light_in_line`] is under this.
const MIN_LIGHT_IN_LINE: f32 = 0.45;
/// A marker whose misfit is up to this many times the limit is doubtful: it counts only beside a sure one.
const DOUBTFUL_FIT: f32 = 1.3;
/// A marker under this share of the limit is sure. Between that and the limit, it is doubtful if its code is plain or
/// weak, since it may then be some other shape.
const CLOSE_FIT: f32 = 0.6;
/// A plain code has no more changes of colour than a bar or a block.
const PLAIN_CHANGES: u32 = 2;
/// A weak code gives fewer bits of evidence than this.
const WEAK_BITS: f32 = 16.0;
/// It may be another shape if it fits this many times worse than the square's edge alone. Noise and blur spoil both
/// alike, so markers in photos stay under 1.8.
const MAX_OVER_EDGE: f32 = 2.0;
/// Where the square's outer edge fits this much worse than the code's edges, something may lie on it.
const EDGE_MISFIT: f32 = 1.5;
/// Smaller cells have hardly more pixels than the fit has unknowns, so fine print can be bent to lie near a
/// code. Such a marker must be read without a wrong cell.
const MIN_CORRECTED_CELL_PX2: f32 = 2.0;

/// An AprilGrid's tag fits the plain layout loosely, with corners a pixel off, and the reverse. So a marker with more
/// misfit than this is tried in the other layout, and moved there if its misfit falls to this share.
const LOOSE_MISFIT: f32 = 0.06;
const BETTER_LAYOUT: f32 = 0.8;

/// The evidence with which a code proves itself, so that the marker may be partly covered: that of a flawless
/// `aruco_original`, or of an `apriltag_36h11` with two wrong cells.
pub const PROOF_BITS: f32 = 12.0;
/// The share of the samples that may then disagree with the model, and the same for a marker that was just seen.
const MAX_OUTLIER_SHARE: f32 = 0.2;
const MAX_EXPECTED_OUTLIER_SHARE: f32 = 0.35;
/// A marker that was just seen may have one wrong cell in this many.
const CELLS_PER_EXPECTED_ERROR: u32 = 7;
/// In smaller cells, a marker cannot be told from what lies on it.
const MIN_COVERED_CELL_PX2: f32 = 6.0;

/// Adds the markers among `candidates`, the likeliest first, until the fits that fail have spent the `budget`.
pub fn read_all(candidates: &[Candidate], books: &[Codebook], mut budget: Budget, found: &mut Readings) {
    for candidate in triage::in_order(candidates) {
        // What lies in a marker is one of its cells, or its own outline in another layout or binary image.
        if !budget.is_spent() && !found.has_marker_at(&candidate.outline.corners) {
            found.add(identify(candidate, books, &mut budget));
        }
    }
}

/// What `candidate` reads as, among the markers of `books`.
fn identify(candidate: &Candidate, books: &[Codebook], budget: &mut Budget) -> Option<Reading> {
    let &Candidate { book, crop, outline, pattern, .. } = candidate;
    let (mut steps, mut patterns, mut best) = (0, vec![pattern], None);
    if candidate.has_whole_border
        && let Some(mut fit) = Fit::new(crop, &outline.corners, &book.layout)
    {
        best = recognize(&mut fit, book).map(|(found, near, is_sure)| {
            let refit = refit_without_outliers(&fit, crop, book, found);
            (reading_of(found, &near, book, refit.as_ref().unwrap_or(&fit), is_sure), fit.misfit())
        });
        steps += fit.steps();
        patterns.push(fit.cells().rounded());
        patterns.dedup();
    }
    let is_sure = |best: &Option<(Reading, f32)>| best.as_ref().is_some_and(|(reading, _)| reading.is_sure);
    if !is_sure(&best)
        && cell_px2(&outline.corners, book) >= MIN_COVERED_CELL_PX2
        && let Some(found) = patterns.iter().find_map(|&pattern| book.proof(pattern, PROOF_BITS))
        && let Some(mut fit) = Fit::new(crop, &outline.corners, &book.layout)
    {
        if let Some(near) = recognize_covered(&mut fit, book, found) {
            // To compare with a fit of all samples, each outlier counts as half the contrast off.
            let misfit = fit.misfit().hypot(fit.outlier_share().sqrt() / 2.0);
            best = Some((reading_of(found, &near, book, &fit, true), misfit));
        }
        steps += fit.steps();
    }
    budget.note(steps, is_sure(&best));
    let (mut reading, misfit) = best?;
    if misfit > LOOSE_MISFIT
        && let Some(better) = in_other_layout(&reading.marker, BETTER_LAYOUT * misfit, crop, books)
    {
        reading.marker = better;
    }
    Some(reading.needing_thorough_search(outline.is_extra))
}

/// `marker` in its family's other layout, if there is one and it has less than `max_misfit` in it.
fn in_other_layout(marker: &Marker, max_misfit: f32, crop: &Crop, books: &[Codebook]) -> Option<Marker> {
    let other = Marker { is_in_april_grid: !marker.is_in_april_grid, ..marker.clone() };
    let (book, found, corners) = Codebook::containing(books, &other)?;
    let mut fit = Fit::new(crop, &corners, &book.layout)?;
    fit.settle(Some(found.code), SETTLING_STEPS)?;
    let is_better = fit.misfit() < max_misfit && fit.cells_unaided().rounded() == found.code;
    is_better.then(|| book.marker(found, fit.corners()))
}

/// The marker that was `expected` at about these `corners`, if it is there.
pub fn confirm(crop: &Crop, corners: &Quad, book: &Codebook, expected: Match) -> Option<Marker> {
    let mut fit = Fit::new(crop, corners, &book.layout)?;
    let seen = settle_covered(&mut fit, expected.code)?;
    let errors = seen.distance(expected.code);
    let is_other = errors > 0
        && book.matches(seen).iter().any(|other| {
            other.code == seen && !other.is_mirrored && book.evidence(*other, seen) >= Some(PROOF_BITS)
        });
    let is_match = errors <= book.layout.bits().len() as u32 / CELLS_PER_EXPECTED_ERROR
        && !is_other
        && fit.outlier_share() <= MAX_EXPECTED_OUTLIER_SHARE
        && fit.misfit() <= allowed_misfit(&fit, MAX_EVIDENCE_BITS);
    is_match.then(|| Marker { needs_thorough_search: true, ..book.marker(expected, fit.corners()) })
}

/// The marker `found` where `fit` has it. Its twin is a mirrored marker among those `near` with the same cells.
pub fn reading_of(found: Match, near: &[Match], book: &Codebook, fit: &Fit, is_sure: bool) -> Reading {
    let corners = fit.corners();
    let twin =
        near.iter().filter(|other| other.is_mirrored && !found.is_mirrored && other.code == found.code);
    let twin = twin.min_by_key(|twin| twin.family.id_count());
    Reading {
        marker: book.marker(found, corners),
        twin: twin.map(|&twin| book.marker(twin, corners)),
        is_sure,
        imaging: fit.imaging(),
    }
}

/// A better fit than `fit`, if something on the marker's edge has pulled on its corners.
fn refit_without_outliers<'a>(
    fit: &Fit,
    crop: &'a Crop,
    book: &'a Codebook,
    found: Match,
) -> Option<Fit<'a>> {
    let ([inside, edge], corners) = (fit.zone_misfits(), fit.corners());
    if edge < EDGE_MISFIT * inside || cell_px2(&corners, book) < MIN_COVERED_CELL_PX2 {
        return None;
    }
    let mut second = Fit::new(crop, &corners, &book.layout)?;
    settle_covered(&mut second, found.code)?;
    (second.outlier_share() <= MAX_OUTLIER_SHARE && second.zone_misfits()[0] < inside).then_some(second)
}

/// Brings `fit` to rest on a marker, if the picture shows one. Returns it, all markers with similar codes, and
/// whether it is sure.
fn recognize(fit: &mut Fit, book: &Codebook) -> Option<(Match, Vec<Match>, bool)> {
    let (found, near) = read(fit, book)?;
    fit.settle(Some(found.code), SETTLING_STEPS)?;
    let seen = fit.cells_unaided().rounded();
    let evidence = book.evidence(found, seen)?;
    if !beats(fit, found, &near) {
        return None;
    }
    if seen != found.code {
        // Cells that are damaged or covered would pull on the corners.
        fit.settle(Some(seen), SETTLING_STEPS)?;
    }
    let relative_misfit = fit.misfit() / allowed_misfit(fit, evidence);
    let is_shape = || {
        book.layout.changes(found.code) <= PLAIN_CHANGES
            || (evidence < WEAK_BITS
                && fit.edge_misfit(found.code).is_none_or(|edge| fit.misfit() > MAX_OVER_EDGE * edge))
    };
    let needs_spots = evidence < WEAK_BITS && fit.light_in_line() < MIN_LIGHT_IN_LINE;
    let is_sure = !needs_spots && (relative_misfit <= CLOSE_FIT || (relative_misfit <= 1.0 && !is_shape()));
    (relative_misfit <= DOUBTFUL_FIT && fit.light_inside() >= MIN_LIGHT_INSIDE)
        .then_some((found, near, is_sure))
}

/// The same for a marker whose cells already show the code of `found`, where something covers the rest.
fn recognize_covered(fit: &mut Fit, book: &Codebook, found: Match) -> Option<Vec<Match>> {
    let seen = settle_covered(fit, found.code)?;
    let near = book.matches(seen);
    let evidence = book.evidence(found, seen).filter(|&bits| bits >= PROOF_BITS)?;
    let is_marker = fit.outlier_share() <= MAX_OUTLIER_SHARE
        && fit.misfit() <= allowed_misfit(fit, evidence)
        && beats(fit, found, &near);
    is_marker.then_some(near)
}

/// Whether the picture is far likelier to show `found` than any other of `near`. Mirror images are rare, so
/// they are no rivals to a marker that is seen as it is.
fn beats(fit: &Fit, found: Match, near: &[Match]) -> bool {
    let mut rivals =
        near.iter().filter(|rival| rival.code != found.code && (found.is_mirrored || !rival.is_mirrored));
    rivals.all(|rival| fit.odds_against(rival.code) >= MIN_ODDS)
}

/// Fits with the cells free until they show a code. Returns the likeliest marker, and all with similar codes.
fn read(fit: &mut Fit, book: &Codebook) -> Option<(Match, Vec<Match>)> {
    let best_evidence = book.best_evidence();
    for step in 1..=READING_STEPS {
        let (misfit_before, blur_before) = (fit.misfit(), fit.blur_cells());
        let moved_px = fit.improve(None)?;
        let is_blurring = fit.blur_cells() > BLUR_GROWTH * blur_before;
        let is_last = (moved_px < SETTLED_PX && !fit.is_sparse() && !is_blurring) || step == READING_STEPS;
        let early_slack = if fit.is_resolved() { SHARP_EARLY_SLACK } else { EARLY_SLACK };
        let slack = if step <= EARLY_STEPS || is_blurring { early_slack } else { 1.0 };
        if !fit.is_sparse() && fit.misfit() > slack * allowed_misfit(fit, best_evidence) {
            return None;
        }
        let has_stalled = step > EARLY_STEPS && fit.misfit() > STALLED * misfit_before;
        let cells = fit.cells();
        let pattern = cells.rounded();
        let is_clear = cells.distance(pattern) < CLEAR * book.layout.bits().len() as f32;
        if is_last || is_clear || has_stalled {
            let near = book.matches(pattern);
            let best = nearest(&near, &cells, book);
            let is_exact = best.is_some_and(|found| found.code == pattern);
            if is_last || (is_clear && is_exact) || (has_stalled && best.is_none()) {
                let is_tiny = cell_px2(&fit.corners(), book) < MIN_CORRECTED_CELL_PX2;
                return Some((best.filter(|_| is_exact || !is_tiny)?, near));
            }
        }
        fit.resample();
    }
    None
}

/// The one of `near` whose code differs least from `cells`.
///
/// A mirror image counts only if the cells can be corrected to it. In a tie, the marker as it is is the likelier,
/// and then the smaller family: two markers of `apriltag_16h5` are in `aruco_4x4` too.
fn nearest(near: &[Match], cells: &SoftCode, book: &Codebook) -> Option<Match> {
    let pattern = cells.rounded();
    let possible =
        near.iter().filter(|found| !found.is_mirrored || book.evidence(**found, pattern).is_some());
    let rank = |found: &Match| (found.is_mirrored, found.family.id_count());
    let best = possible
        .map(|found| (cells.distance(found.code), found))
        .min_by(|(a, one), (b, other)| a.total_cmp(b).then(rank(one).cmp(&rank(other))));
    best.map(|(_, &found)| found)
}

/// Fits with the cells held to `code`, from a rough outline and ignoring what disagrees. Returns the cells
/// that the picture then shows.
fn settle_covered(fit: &mut Fit, code: Code) -> Option<Code> {
    fit.ignore_outliers();
    fit.improve(Some(code))?;
    for _ in 0..2 {
        fit.settle(Some(code), SETTLING_STEPS)?;
    }
    Some(fit.cells_unaided().rounded())
}

fn cell_px2(corners: &Quad, book: &Codebook) -> f32 {
    corners.area() / book.layout.across().pow(2) as f32
}

/// The most misfit at which `fit` is believed, given its blur and its code's evidence.
fn allowed_misfit(fit: &Fit, evidence_bits: f32) -> f32 {
    let square = evidence_bits.min(MAX_EVIDENCE_BITS).powi(2);
    let (sharp, fall) =
        (SHARP_MISFIT + SHARP_MISFIT_GROWTH * square, FALL_CELLS + FALL_CELLS_GROWTH * square);
    sharp * (-fit.blur_cells() / fall).exp()
}

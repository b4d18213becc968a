//! One result for each real line: edges back only the best line that they lie on.

use std::ops::Range;

use glam::Vec2;

use super::candidate::{Candidate, TracedLine};

/// Lines that cross at more than this difference of slopes, about 10°, do not share edges.
const MAX_SHARED_TURN: f32 = 0.17;
/// Along the minor axis. Two distinct edges are never closer than about two pixels.
const SHARED_PX: f32 = 1.3;
/// The flanks of a stroke too thin to resolve appear up to this far apart, whatever its width.
const STROKE_PX: f32 = 2.9;
/// A stroke's flanks are opposite, and this much alike in length and contrast.
const MIN_FLANK_LIKENESS: f32 = 0.75;
/// Cameras sharpen, which leaves a reversed echo up to this far to each side of a strong edge.
const HALO_PX: f32 = 5.0;
/// The most that such an echo has of its edge's gradient.
const HALO_CONTRAST: f32 = 0.15;
/// When there are too many lines, one counts for no more than this length times its gradient. The
/// faintest then count for 100 pixels, so that wood grain does not crowd out the objects on a table.
const SALIENT_PX: f32 = 65.0 * 255.0;

/// At most `max` significant lines, by falling support.
pub(super) fn distinct(traces: Vec<TracedLine>, max: usize) -> Vec<TracedLine> {
    let owners = share_out_edges(traces);
    let mut lines: Vec<TracedLine> = Vec::new();
    for trace in &owners {
        let casts_halo = |edge: &&TracedLine| {
            -HALO_CONTRAST * edge.gradient.length_squared() < trace.gradient.dot(edge.gradient)
                && trace.gradient.dot(edge.gradient) < 0.0
        };
        let Some(trace) = apart_from(trace.clone(), owners.iter().filter(casts_halo), HALO_PX) else {
            continue;
        };
        match lines.iter_mut().find_map(|line| Some((stroke_centre(line, &trace)?, line))) {
            Some((centre, line)) => line.candidate = centre,
            None => lines.push(trace),
        }
    }
    sort_by(&mut lines, |line| line.support_px().min(SALIENT_PX * line.gradient.length()));
    lines.truncate(max);
    sort_by(&mut lines, TracedLine::support_px);
    lines
}

/// Takes the best supported line, takes its edges from the others, and repeats.
fn share_out_edges(mut waiting: Vec<TracedLine>) -> Vec<TracedLine> {
    waiting.retain(TracedLine::is_significant);
    sort_by(&mut waiting, |trace| -trace.support_px());
    let mut owners = Vec::new();
    // Edges are taken from a trace only when its turn comes. If it is then no longer the best, it waits again.
    while let Some(trace) = waiting.pop() {
        let Some(rest) = apart_from(trace, owners.iter(), SHARED_PX) else { continue };
        match waiting.partition_point(|other| other.support_px() <= rest.support_px()) {
            place if place == waiting.len() => owners.push(rest),
            place => waiting.insert(place, rest),
        }
    }
    owners
}

/// What is left of `trace`, if it is still a line, without what runs within `reach_px` of `others`.
fn apart_from<'a>(
    trace: TracedLine,
    others: impl Iterator<Item = &'a TracedLine>,
    reach_px: f32,
) -> Option<TracedLine> {
    let candidate = trace.candidate;
    let parallel = others
        .filter(|other| other.candidate.direction().perp_dot(candidate.direction()).abs() < MAX_SHARED_TURN);
    let taken = parallel.flat_map(TracedLine::segments).filter_map(|ends| shared(candidate, ends, reach_px));
    Some(trace.without(&taken.collect::<Vec<_>>())).filter(TracedLine::is_significant)
}

/// Highest first.
fn sort_by(traces: &mut [TracedLine], merit: fn(&TracedLine) -> f32) {
    traces.sort_unstable_by(|a, b| merit(b).total_cmp(&merit(a)));
}

/// The range of `candidate`'s major axis over which the segment between `ends` is within `reach_px` of it.
fn shared(candidate: Candidate, ends: [Vec2; 2], reach_px: f32) -> Option<Range<f32>> {
    let [a, b] = ends.map(|end| candidate.locate(end));
    if a.y.min(b.y) > reach_px || a.y.max(b.y) < -reach_px {
        return None;
    }
    let entry = |from: Vec2, to: Vec2| {
        let excess = from.y - from.y.clamp(-reach_px, reach_px);
        if excess == 0.0 { from.x } else { from.x + (to.x - from.x) * excess / (from.y - to.y) }
    };
    let (start, end) = (entry(a, b), entry(b, a));
    Some(start.min(end)..start.max(end))
}

/// The candidate midway between two lines, if they are the flanks of one thin stroke.
fn stroke_centre(line: &TracedLine, other: &TracedLine) -> Option<Candidate> {
    let alike = |a: f32, b: f32| a.min(b) > MIN_FLANK_LIKENESS * a.max(b);
    let (a, b) = (line.gradient, other.gradient);
    if !alike(-a.dot(b), a.length_squared()) || !alike(line.support_px(), other.support_px()) {
        return None;
    }
    let candidate = line.candidate;
    let span = |trace: &TracedLine| {
        let [a, b] =
            [trace.segments().next()?[0], trace.segments().last()?[1]].map(|end| candidate.locate(end));
        Some(if a.x < b.x { (a, b) } else { (b, a) })
    };
    let ((own_start, own_end), (start, end)) = (span(line)?, span(other)?);
    let overlap = own_end.x.min(end.x) - own_start.x.max(start.x);
    let is_beside =
        start.y.abs().max(end.y.abs()) < STROKE_PX * candidate.direction().length() && start.y * end.y > 0.0;
    (is_beside && alike(overlap, end.x - start.x)).then(|| {
        let turn = (end.y - start.y) / (end.x - start.x) / 2.0;
        Candidate {
            intercept: candidate.intercept + start.y / 2.0 - turn * start.x,
            slope: candidate.slope + turn,
            ..candidate
        }
    })
}

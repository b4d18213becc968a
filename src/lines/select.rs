//! One result for each real line: edges back only the best line that they lie on.

use std::ops::Range;

use glam::Vec2;

use super::track::{Trace, Track};

/// Lines that cross at more than about 10° do not share edges.
const MAX_SHARED_SINE: f32 = 0.17;
/// Along the minor axis. Two distinct edges are never closer than about two pixels.
const SHARED_PX: f32 = 1.3;
/// The flanks of a stroke too thin to resolve appear up to this far apart, whatever its width.
const STROKE_PX: f32 = 2.9;
/// A stroke's flanks are alike in length and contrast. A sharpening halo beside an edge is not.
const MIN_FLANK_LIKENESS: f32 = 0.75;

/// At most `max` significant lines, by falling support.
pub(super) fn distinct(mut traces: Vec<Trace>, max: usize) -> Vec<Trace> {
    traces.retain(Trace::is_significant);
    sort_by_support(&mut traces);

    let mut kept: Vec<Kept> = Vec::new();
    for trace in traces {
        let (track, normal) = (trace.track, trace.track.normal());
        let parallel = kept.iter().filter(|other| other.normal.perp_dot(normal).abs() < MAX_SHARED_SINE);
        let taken = parallel.flat_map(|other| &other.segments).filter_map(|ends| shared(track, *ends));
        let trace = trace.without(&taken.collect::<Vec<_>>());
        if trace.is_significant() {
            kept.push(Kept { normal, segments: trace.segments().collect(), trace });
        }
    }

    let mut lines: Vec<Trace> = Vec::new();
    for Kept { trace, .. } in kept {
        match lines.iter_mut().find_map(|line| Some((stroke_centre(line, &trace)?, line))) {
            Some((centre, line)) => (line.track, line.gradient) = (centre, 0.0),
            None => lines.push(trace),
        }
    }
    sort_by_support(&mut lines);
    lines.truncate(max);
    lines
}

struct Kept {
    trace: Trace,
    normal: Vec2,
    segments: Vec<[Vec2; 2]>,
}

fn sort_by_support(traces: &mut [Trace]) {
    // Lengths are positive, so their bits sort as they do.
    traces.sort_by_cached_key(|trace| std::cmp::Reverse(trace.support_px().to_bits()));
}

/// The range of `track`'s major axis over which the segment between `ends` lies on it.
fn shared(track: Track, ends: [Vec2; 2]) -> Option<Range<f32>> {
    let [a, b] = ends.map(|end| track.locate(end));
    if a.y.min(b.y) > SHARED_PX || a.y.max(b.y) < -SHARED_PX {
        return None;
    }
    let entry = |from: Vec2, to: Vec2| {
        let excess = from.y - from.y.clamp(-SHARED_PX, SHARED_PX);
        if excess == 0.0 { from.x } else { from.x + (to.x - from.x) * excess / (from.y - to.y) }
    };
    let (start, end) = (entry(a, b), entry(b, a));
    Some(start.min(end)..start.max(end))
}

/// The track midway between two lines, if they are the flanks of one thin stroke.
fn stroke_centre(line: &Trace, other: &Trace) -> Option<Track> {
    let alike = |a: f32, b: f32| a.min(b) > MIN_FLANK_LIKENESS * a.max(b);
    if !alike(line.gradient.abs(), other.gradient.abs()) || !alike(line.support_px(), other.support_px()) {
        return None;
    }
    let track = line.track;
    let span = |trace: &Trace| {
        let [a, b] = [trace.segments().next()?[0], trace.segments().last()?[1]].map(|end| track.locate(end));
        Some(if a.x < b.x { (a, b) } else { (b, a) })
    };
    let ((own_start, own_end), (start, end)) = (span(line)?, span(other)?);
    let overlap = own_end.x.min(end.x) - own_start.x.max(start.x);
    let is_beside =
        start.y.abs().max(end.y.abs()) < STROKE_PX * track.slope.hypot(1.0) && start.y * end.y > 0.0;
    let is_opposite = track.normal().dot(other.track.normal()) * line.gradient * other.gradient < 0.0;
    (is_beside && is_opposite && alike(overlap, end.x - start.x)).then(|| {
        let turn = (end.y - start.y) / (end.x - start.x) / 2.0;
        Track {
            intercept: track.intercept + start.y / 2.0 - turn * start.x,
            slope: track.slope + turn,
            ..track
        }
    })
}

//! A fitted peak on the CPU: its line, which steps along it have an edge, and the segments they make.

use std::f32::consts::PI;
use std::ops::Range;

use glam::{UVec2, Vec2, Vec2Swizzles, vec2};

use super::Line;
use super::space::Space;

/// A step is one cell of the major axis.
pub(super) const STEP_PX: f32 = 2.0;

// Scores are rough log-likelihood ratios of a line against texture, with a hit as the unit.
const MISS_COST: f32 = 1.5;
/// A segment must score more than this, and a gap that costs more splits it.
const SEGMENT_COST: f32 = 7.0;
/// What a line's segments must score beyond their cost. Pure noise stays below it.
const MIN_LINE_SCORE: f32 = 12.0;

/// The line `minor = intercept + slope * major`, in working pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub intercept: f32,
    pub slope: f32,
    /// Whether the major axis is y.
    pub is_steep: bool,
}

impl Candidate {
    /// From (x, y) to (major, minor), and back.
    pub fn on_axes(self, v: Vec2) -> Vec2 {
        if self.is_steep { v.yx() } else { v }
    }

    pub fn point(self, major: f32) -> Vec2 {
        self.on_axes(vec2(major, self.intercept + self.slope * major))
    }

    /// One pixel of the major axis along the candidate.
    pub fn direction(self) -> Vec2 {
        self.on_axes(vec2(1.0, self.slope))
    }

    /// The unit normal that points up the minor axis.
    pub fn normal(self) -> Vec2 {
        self.on_axes(vec2(-self.slope, 1.0).normalize())
    }

    /// Of `point`: its major coordinate, and how far it is from the candidate along the minor axis.
    pub fn locate(self, point: Vec2) -> Vec2 {
        let at = self.on_axes(point);
        vec2(at.x, at.y - self.intercept - self.slope * at.x)
    }
}

/// A candidate, with the steps along it that an edge backs.
#[derive(Clone, Debug)]
pub(super) struct TracedLine {
    pub candidate: Candidate,
    /// The mean gradient across the candidate, in the direction that most of its edges have.
    pub gradient: Vec2,
    hits: Vec<bool>,
    runs: Vec<Range<usize>>,
    score: f32,
}

impl TracedLine {
    pub fn new(candidate: Candidate, gradient: Vec2, hits: Vec<bool>) -> Self {
        let (runs, score) = best_runs(&hits);
        Self { candidate, gradient, hits, runs, score }
    }

    /// The trace without its edges in the given ranges of the major axis.
    pub fn without(mut self, majors: &[Range<f32>]) -> Self {
        for range in majors {
            let end = ((range.end / STEP_PX).ceil() as usize).min(self.hits.len());
            self.hits[((range.start / STEP_PX) as usize).min(end)..end].fill(false);
        }
        if majors.is_empty() { self } else { Self::new(self.candidate, self.gradient, self.hits) }
    }

    /// Whether chance is too unlikely to have aligned these edges.
    pub fn is_significant(&self) -> bool {
        self.score >= MIN_LINE_SCORE
    }

    pub fn segments(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.runs
            .iter()
            .map(|run| [run.start, run.end].map(|step| self.candidate.point(step as f32 * STEP_PX)))
    }

    pub fn support_px(&self) -> f32 {
        self.runs.iter().map(Range::len).sum::<usize>() as f32 * STEP_PX * self.candidate.direction().length()
    }

    /// As a result, in a frame whose pixels are `scale` times finer.
    pub fn line(&self, space: &Space, scale: f32, frame_size: UVec2) -> Line {
        let (point, normal) = (self.candidate.point(0.0), self.candidate.normal());
        let theta = normal.to_angle().rem_euclid(PI) % PI;
        let inside = |end: Vec2| clip(self.candidate, end, frame_size.as_vec2() / scale) * scale;
        Line {
            rho: Vec2::from_angle(theta).dot(point) * scale,
            theta,
            support: self.support_px() * scale,
            segments: self.segments().map(|ends| ends.map(inside)).collect(),
            peak: space.place(point, normal),
        }
    }
}

/// Slides `end` along `candidate` into a picture of `size`: the last step may reach a little outside.
fn clip(candidate: Candidate, end: Vec2, size: Vec2) -> Vec2 {
    let (at, limit) = (candidate.on_axes(end), candidate.on_axes(size));
    let excess = at.y - at.y.clamp(0.0, limit.y);
    let retreat = if excess == 0.0 { 0.0 } else { (excess / candidate.slope).clamp(-STEP_PX, STEP_PX) };
    candidate.point((at.x - retreat).min(limit.x)).clamp(Vec2::ZERO, size)
}

/// The runs of steps that score most when each costs [`SEGMENT_COST`], and that score.
fn best_runs(hits: &[bool]) -> (Vec<Range<usize>>, f32) {
    let (mut runs, mut total) = (Vec::new(), 0.0);
    let (mut run, mut score, mut best) = (0..0, 0.0, 0.0);
    for (step, &hit) in hits.iter().enumerate() {
        score += if hit { 1.0 } else { -MISS_COST };
        if score > best {
            (best, run.end) = (score, step + 1);
        }
        if score <= 0.0 || score < best - SEGMENT_COST || step + 1 == hits.len() {
            if best > SEGMENT_COST {
                runs.push(run);
                total += best - SEGMENT_COST;
            }
            (run, score, best) = (step + 1..step + 1, 0.0, 0.0);
        }
    }
    (runs, total)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::lines::Method;

    fn runs_of(pattern: &str) -> Vec<(usize, usize)> {
        let hits: Vec<bool> = pattern.chars().map(|step| step == '#').collect();
        best_runs(&hits).0.into_iter().map(|run| (run.start, run.end)).collect()
    }

    #[test]
    fn short_gaps_are_bridged_long_ones_split_and_stray_edges_are_left_out() {
        assert_eq!(runs_of("#...##########..##########..#"), [(4, 26)]);
        assert_eq!(runs_of("##########......##########"), [(0, 10), (16, 26)]);
        assert_eq!(runs_of("#.#.##.#..###.#.#.##..#"), []);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(5), ..Default::default() })]

        #[test]
        fn any_candidate_becomes_a_normal_form_that_its_points_satisfy(
            intercept in -300.0f32..600.0,
            slope in prop_oneof![-1.1f32..1.1, -1e-7f32..1e-7, Just(0.0), Just(-0.0)],
            is_steep: bool,
            hits in prop::collection::vec(prop::bool::weighted(0.8), 0..150),
        ) {
            let (candidate, size) = (Candidate { intercept, slope, is_steep }, UVec2::splat(300));
            let line = TracedLine::new(candidate, Vec2::ZERO, hits).line(&Space::new(size, Method::Pclines), 2.0, size * 2);
            prop_assert!((0.0..std::f64::consts::PI).contains(&f64::from(line.theta)));
            for point in [candidate.point(0.0), candidate.point(300.0)] {
                prop_assert!((Vec2::from_angle(line.theta).dot(2.0 * point) - line.rho).abs() < 0.01);
            }
            prop_assert!(line.segments.iter().flatten().all(|end| end.min_element() >= 0.0 && end.max_element() <= 600.0));
        }
    }
}

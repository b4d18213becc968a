//! Finds a PDF417's guards, its start and stop patterns, and follows them to the symbol's top and bottom.

use glam::Vec2;

use crate::barcodes::matrix::edges::{Edge, strong_edges};
use crate::barcodes::matrix::raster::Raster;

/// The width of a codeword, and of the part of either guard that is matched.
pub const CODEWORD_MODULES: f32 = super::patterns::CODEWORD_MODULES as f32;
/// Where the nine edges of a pattern lie, in modules from its first.
pub type GuardEdges = [f32; 9];
pub const START_EDGES: GuardEdges = [0.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 17.0];
pub const STOP_EDGES: GuardEdges = [0.0, 7.0, 8.0, 9.0, 12.0, 13.0, 14.0, 15.0, 17.0];
/// Blur leaves the edges of one-module bars about this share of the steepest.
const EDGE_SHARE: f32 = 0.12;
pub const SAMPLES_PER_MODULE: f32 = 3.0;

/// A guard as one line met it.
#[derive(Clone, Copy)]
pub struct Guard {
    /// Where it begins, and its 17 modules from there.
    pub from: Vec2,
    pub span: Vec2,
    pub is_inverted: bool,
    /// How much wider than they should be its bars are, in modules.
    pub ink_spread: f32,
    /// The steepness of its first edge.
    contrast: f32,
}

/// The edges along a straight line.
pub struct Scanline {
    from: Vec2,
    step: Vec2,
    pub edges: Vec<Edge>,
}

impl Scanline {
    pub fn new(picture: &Raster, from: Vec2, to: Vec2, step_px: f32) -> Self {
        /// Finer steps add only noise; this also bounds the work.
        const FINEST_STEP_PX: f32 = 0.4;
        /// What an edge at the very end needs after it.
        const SPARE_SAMPLES: usize = 6;
        let (step_px, way) = (step_px.max(FINEST_STEP_PX), (to - from).normalize_or_zero());
        let step = way * step_px;
        let length_px = from.distance(to).min(picture.reach_px(from, way)).min(picture.size().length());
        let mut profile = vec![0.0; (length_px / step_px) as usize + SPARE_SAMPLES];
        picture.sample_line(from, step, &mut profile);
        Self { from, step, edges: strong_edges(&profile, EDGE_SHARE) }
    }

    pub fn reversed(&self) -> Self {
        let edges = self.edges.iter().rev().map(|edge| Edge { at: -edge.at, step: -edge.step }).collect();
        Self { from: self.from, step: -self.step, edges }
    }

    pub fn pixel(&self, at: f32) -> Vec2 {
        self.from + self.step * at
    }

    /// Each match of `pattern`, with the index of its first edge.
    pub fn guards(&self, pattern: GuardEdges) -> impl Iterator<Item = (usize, Guard)> {
        const TOLERANCE_MODULES: f32 = 0.45;
        const MOST_INK_SPREAD: f32 = 0.9;
        self.edges.windows(9).enumerate().filter_map(move |(index, edges)| {
            let modules_per_sample = CODEWORD_MODULES / (edges[8].at - edges[0].at);
            let error = |i: usize| (edges[i].at - edges[0].at) * modules_per_sample - pattern[i];
            if error(1).abs() > MOST_INK_SPREAD + TOLERANCE_MODULES {
                return None;
            }
            // Blur pushes a wide bar's edges outwards, so the inner edges are judged against each other.
            let leading = (error(2) + error(4) + error(6)) / 3.0;
            let trailing = (error(1) + error(3) + error(5) + error(7)) / 4.0;
            let is_match = (trailing - leading).abs() < MOST_INK_SPREAD
                && leading.abs() < 1.5 * TOLERANCE_MODULES
                && (1..8).all(|i| (error(i) - [leading, trailing][i % 2]).abs() < TOLERANCE_MODULES);
            let (from, span) = (self.pixel(edges[0].at), self.step * (edges[8].at - edges[0].at));
            is_match.then_some((
                index,
                Guard {
                    from,
                    span,
                    is_inverted: edges[0].step > 0.0,
                    ink_spread: trailing - leading,
                    contrast: edges[0].step.abs(),
                },
            ))
        })
    }
}

impl Guard {
    pub fn module_px(&self) -> f32 {
        self.span.length() / CODEWORD_MODULES
    }

    /// The part of what this guard was `followed` to in which no line has missed it or seen it fade.
    pub fn unbroken<'a>(&self, followed: &'a [Self]) -> &'a [Self] {
        let mut stretches = followed.chunk_by(|a, b| {
            a.from.distance(b.from) < 1.7 * self.module_px()
                && a.contrast.min(b.contrast) > 0.4 * a.contrast.max(b.contrast)
        });
        stretches.find(|stretch| stretch.iter().any(|guard| guard.from == self.from)).unwrap_or(followed)
    }

    /// The same guard on every line that meets it, a module apart, from its top to its bottom.
    pub fn follow(self, picture: &Raster, pattern: GuardEdges) -> Vec<Self> {
        /// A scratch may hide this many modules of its height.
        const LONGEST_BREAK: usize = 9;
        const MARGIN: f32 = 0.2;
        let down = self.span.perp() / CODEWORD_MODULES;
        let mut guards = Vec::new();
        for step in [-down, down] {
            guards.reverse();
            guards.extend((step == down).then_some(self));
            let (mut last, mut misses) = (self, 0);
            while misses <= LONGEST_BREAK {
                let from = last.from + step * (misses + 1) as f32;
                let (before, after) = (from - last.span * MARGIN, from + last.span * (1.0 + MARGIN));
                let line = Scanline::new(picture, before, after, last.module_px() / SAMPLES_PER_MODULE);
                match line.guards(pattern).next() {
                    Some((_, guard)) if picture.contains(from + last.span / 2.0) => {
                        (last, misses) = (guard, 0)
                    }
                    _ => misses += 1,
                }
                guards.extend((misses == 0).then_some(last));
            }
        }
        guards
    }
}

//! Edges along a line of grey samples, found without a threshold on grey itself.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::Vec2;

/// Steps below this many grey levels are rounding, not print.
pub const FAINTEST_STEP: f32 = 1.5;

/// A peak of the slope.
#[derive(Clone, Copy)]
pub struct Edge {
    /// In samples from the profile's first.
    pub at: f32,
    /// The change over two samples: positive from dark to light.
    pub step: f32,
}

/// Every edge steeper than `min_step`, in order. The two samples at each end hold none.
pub fn edges(profile: &[f32], min_step: f32) -> impl Iterator<Item = Edge> {
    profile.windows(5).enumerate().filter_map(move |(i, near)| {
        let (before, step, after) = (near[2] - near[0], near[3] - near[1], near[4] - near[2]);
        let is_peak =
            (step.abs() > min_step) & (step * (step - before) >= 0.0) & (step * (step - after) > 0.0);
        is_peak.then(|| Edge {
            at: (i + 2) as f32 + 0.5 * (after - before) / (2.0 * step - before - after),
            step,
        })
    })
}

/// The edges that are at least `share` as steep as the steepest. They rise and fall by turns.
pub fn strong_edges(profile: &[f32], share: f32) -> Vec<Edge> {
    let steepest = profile.windows(3).map(|near| (near[2] - near[0]).abs()).fold(0.0, larger);
    let mut strong: Vec<Edge> = Vec::with_capacity(profile.len() / 3);
    for edge in edges(profile, (share * steepest).max(FAINTEST_STEP)) {
        match strong.last_mut() {
            Some(last) if last.step * edge.step > 0.0 => {
                if edge.step.abs() > last.step.abs() {
                    *last = edge;
                }
            }
            _ => strong.push(edge),
        }
    }
    strong
}

/// `f32::max` without its care for NaN, which keeps loops from vectorizing.
fn larger(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

/// Unit vectors by angle. Edges on a regular lattice add up to a long one; others cancel.
pub struct Phasors([Vec2; Self::STEPS]);

impl Phasors {
    const STEPS: usize = 64;

    pub fn table() -> &'static Self {
        static TABLE: LazyLock<Phasors> = LazyLock::new(|| {
            Phasors(std::array::from_fn(|i| Vec2::from_angle(TAU * (i as f32 + 0.5) / Phasors::STEPS as f32)))
        });
        &TABLE
    }

    /// `turns` must not be negative.
    pub fn at(&self, turns: f32) -> Vec2 {
        self.0[(turns * Self::STEPS as f32) as i32 as usize % Self::STEPS]
    }
}

//! Splits a profile into light and dark runs.

use std::ops::Range;

use super::profile::Profile;

/// A turn of the profile counts once it is this share of the contrast: little, to keep faint narrow bars.
pub(super) const FINE_SWING: f32 = 0.05;
/// More than the ripples that a camera's sharpening or a printer's dots leave in wide bars.
pub(super) const COARSE_SWING: f32 = 0.25;
/// Grey levels that rounding and noise can swing by.
const NOISE_SWING: f32 = 1.5;
/// A quiet zone is compared with this many runs beside it: about one character.
pub(super) const NEIGHBOURS: usize = 8;
/// Runs are even stripes when, at this share of them, the pitch changes by less than this.
const EVEN_SHARE: f32 = 0.8;
const EVEN_PITCH_CHANGE: f32 = 0.1;
/// The shortest symbol, UPC-E, shows no fewer runs however blurred.
pub(super) const MIN_RUNS: usize = 15;

/// Alternating light and dark runs that cover a profile from end to end.
#[derive(Clone)]
pub(super) struct Runs {
    /// Run `i` lies between `edges[i]` and `edges[i + 1]`.
    pub edges: Vec<f32>,
    /// Each run's brightest or darkest sample.
    pub levels: Vec<f32>,
    meets_frame: [bool; 2],
}

impl Runs {
    /// Edges lie halfway in brightness between each peak and the next trough, so no threshold is needed.
    /// `swing` is the least share of the contrast that makes a peak.
    pub fn new(profile: &Profile, swing: f32) -> Self {
        let samples = &profile.samples;
        let turns = turning_points(samples, (swing * profile.contrast()).max(NOISE_SWING));

        let mut edges = vec![0.0];
        edges.extend(turns.windows(2).map(|pair| pair[0] as f32 + crossing(&samples[pair[0]..=pair[1]])));
        edges.push(profile.length());
        Self {
            edges,
            levels: turns.iter().map(|&turn| samples[turn]).collect(),
            meets_frame: profile.meets_frame,
        }
    }

    /// The runs of the same profile, seen from its other end.
    pub fn mirrored(&self) -> Self {
        let length = self.edges[self.count()];
        let edges = self.edges.iter().rev().map(|edge| length - edge).collect();
        let levels = self.levels.iter().rev().copied().collect();
        Self { edges, levels, meets_frame: [self.meets_frame[1], self.meets_frame[0]] }
    }

    /// Whether the runs within `samples` repeat at one pitch, which no symbol's do.
    pub fn are_even(&self, samples: &Range<usize>) -> bool {
        let [first, last] =
            [samples.start, samples.end].map(|at| self.edges.partition_point(|&edge| edge < at as f32));
        let pitches: Vec<f32> = self.edges[first..last].windows(3).map(|edges| edges[2] - edges[0]).collect();
        let steady = pitches.windows(3).filter(|near| (near[2] / near[0] - 1.0).abs() < EVEN_PITCH_CHANGE);
        pitches.len() >= MIN_RUNS && steady.count() as f32 > EVEN_SHARE * pitches.len() as f32
    }

    pub fn count(&self) -> usize {
        self.levels.len()
    }

    pub fn widths(&self) -> Vec<f32> {
        self.edges.windows(2).map(|pair| pair[1] - pair[0]).collect()
    }

    pub fn is_dark(&self, run: usize) -> bool {
        self.levels[run] < self.levels[if run == 0 { 1 } else { run - 1 }]
    }

    /// The room before `edge`: without limit where the picture ends first.
    pub fn margin_before(&self, edge: usize) -> f32 {
        match edge {
            0 | 1 if self.meets_frame[0] => f32::INFINITY,
            0 => 0.0,
            _ => self.edges[edge] - self.edges[edge - 1],
        }
    }

    /// The room after `edge`: without limit where the picture ends first.
    pub fn margin_after(&self, edge: usize) -> f32 {
        match self.count() - edge {
            0 | 1 if self.meets_frame[1] => f32::INFINITY,
            0 => 0.0,
            _ => self.edges[edge + 1] - self.edges[edge],
        }
    }

    /// How many mean runs wide the margin before `edge` is.
    pub fn margin_ratio(&self, edge: usize) -> f32 {
        self.margin_before(edge) / self.mean_width(edge, edge + NEIGHBOURS)
    }

    /// The edges that have enough runs after them for a symbol.
    pub fn starts(&self) -> Range<usize> {
        0..(self.count() + 1).saturating_sub(MIN_RUNS)
    }

    pub fn mean_width(&self, from: usize, to: usize) -> f32 {
        (self.edges[to] - self.edges[from]) / (to - from) as f32
    }
}

/// The peaks and troughs, in turn, that differ from their neighbours by more than `swing`.
fn turning_points(samples: &[f32], swing: f32) -> Vec<usize> {
    let Some(departure) = samples.iter().position(|sample| (sample - samples[0]).abs() > swing) else {
        return vec![0];
    };
    let mut direction = (samples[0] - samples[departure]).signum();
    let (mut turns, mut extreme) = (Vec::new(), 0);
    for (index, sample) in samples.iter().enumerate() {
        let beyond = (sample - samples[extreme]) * direction;
        if beyond < -swing {
            turns.push(extreme);
            direction = -direction;
            extreme = index;
        } else if beyond > 0.0 {
            extreme = index;
        }
    }
    turns.push(extreme);
    turns
}

/// Where a slope passes halfway between its two ends, in positions from the start of its first sample.
fn crossing(slope: &[f32]) -> f32 {
    let (from, to) = (slope[0], slope[slope.len() - 1]);
    let progress = |sample: f32| (sample - from) / (to - from) - 0.5;
    let after = slope.iter().position(|&sample| progress(sample) >= 0.0).unwrap_or(1).max(1);
    let (low, high) = (progress(slope[after - 1]), progress(slope[after]));
    after as f32 - 0.5 - low / (high - low)
}

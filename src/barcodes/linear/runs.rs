//! Splits a profile into light and dark runs, and finds the stretches that quiet zones enclose.

use super::profile::Profile;

/// A turn of the profile counts once it is this share of the usual contrast: faint, to keep narrow bars.
const MIN_SWING: f32 = 0.07;
/// Grey levels that rounding and noise can swing by.
const NOISE_SWING: f32 = 1.5;
/// A quiet zone is compared with this many runs beside it: about one character.
const NEIGHBOURS: usize = 8;
/// A 3-module margin is this many times wider than the mean run of the coarsest symbology.
const MIN_QUIET_RATIO: f32 = 1.3;
/// No space in a symbol is this many times wider than the mean run.
const SURE_QUIET_RATIO: f32 = 3.2;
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

/// A stretch of a profile that may be one symbol, to be read from `start` towards `end`.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub start: f32,
    pub end: f32,
    pub runs: usize,
    /// The brightness of the quiet zone before `start`.
    pub paper: f32,
    /// 1 for dark bars on light, -1 for light bars on dark.
    pub polarity: f32,
}

impl Runs {
    /// Edges lie halfway in brightness between each peak and the next trough, so no threshold is needed.
    pub fn new(profile: &Profile) -> Self {
        let samples = &profile.samples;
        let middle = &samples[samples.len() / 4..samples.len() * 3 / 4];
        let mean = middle.iter().sum::<f32>() / middle.len() as f32;
        let contrast =
            3.0 * middle.iter().map(|sample| (sample - mean).abs()).sum::<f32>() / middle.len() as f32;
        let turns = turning_points(samples, (MIN_SWING * contrast).max(NOISE_SWING));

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

    /// Whether the runs in `length` samples from `from` repeat at one pitch, which no symbol's do.
    pub fn are_even(&self, from: f32, length: f32) -> bool {
        let [first, last] = [from, from + length].map(|at| self.edges.partition_point(|&edge| edge < at));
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

    /// The edges at which a symbol may begin, with how many mean runs wide the margin before each is.
    pub fn openings(&self) -> impl Iterator<Item = (usize, f32)> {
        let ratio = |edge| self.margin_before(edge) / self.mean_width(edge, edge + NEIGHBOURS);
        let edges = 0..(self.count() + 1).saturating_sub(MIN_RUNS);
        edges.map(move |edge| (edge, ratio(edge))).filter(|&(_, ratio)| ratio > MIN_QUIET_RATIO)
    }

    fn closings(&self) -> impl Iterator<Item = (usize, f32)> {
        let ratio = |edge| self.margin_after(edge) / self.mean_width(edge - NEIGHBOURS, edge);
        let edges = MIN_RUNS..=self.count();
        edges.map(move |edge| (edge, ratio(edge))).filter(|&(_, ratio)| ratio > MIN_QUIET_RATIO)
    }

    pub fn mean_width(&self, from: usize, to: usize) -> f32 {
        (self.edges[to] - self.edges[from]) / (to - from) as f32
    }

    /// The stretches around `centre` that look most like one symbol between its quiet zones, best first.
    pub fn spans(&self, centre: f32) -> Vec<Span> {
        let widths = self.widths();
        let closings: Vec<_> = self.closings().filter(|&(edge, _)| self.edges[edge] > centre).collect();
        let mut spans = Vec::new();
        for (first, _) in self.openings().filter(|&(edge, _)| self.edges[edge] < centre) {
            for &(last, _) in closings.iter().filter(|&&(last, _)| last >= first + MIN_RUNS) {
                if (last - first) % 2 == 1 {
                    spans.push((self.span_score(&widths, first, last), self.span(first, last)));
                }
            }
        }
        spans.retain(|(score, _)| *score > 0.0);
        spans.sort_by(|a, b| b.0.total_cmp(&a.0));
        spans.into_iter().map(|(_, span)| span).collect()
    }

    /// Above 0 when both margins stand out from the runs between them.
    fn span_score(&self, widths: &[f32], first: usize, last: usize) -> f32 {
        let mean = self.mean_width(first, last);
        let widest = widths[first..last].iter().copied().fold(0.0, f32::max) / mean;
        let quiet =
            |margin: f32, is_flush: bool| if is_flush { 1.0 } else { (margin / mean).min(SURE_QUIET_RATIO) };
        let margins = quiet(self.margin_before(first), first == 0)
            + quiet(self.margin_after(last), last == self.count());
        let inverted = if self.is_dark(first) { 0.0 } else { 1.0 };
        margins - 2.0 * (widest - 2.5).max(0.0) - inverted + 1.5 * ((last - first) as f32 / 50.0).ln() - 2.0
    }

    fn span(&self, first: usize, last: usize) -> Span {
        let paper = self.levels[if first == 0 { 1 } else { first - 1 }];
        let polarity = if self.is_dark(first) { 1.0 } else { -1.0 };
        Span { start: self.edges[first], end: self.edges[last], runs: last - first, paper, polarity }
    }

    /// The same stretch, to be read from its other end.
    pub fn reversed(&self, span: &Span) -> Span {
        let last = self.edges.partition_point(|&edge| edge < span.end);
        let paper = self.levels[if last == self.count() { last - 2 } else { last }];
        Span { start: span.end, end: span.start, paper, ..*span }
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

//! Finds a grid of modules from its texture alone, for symbols that have no target to start from.

use std::f32::consts::{PI, TAU};

use glam::{Affine2, Mat2, Vec2};

use crate::barcodes::matrix::edges::{Edge, Phasors, strong_edges};
use crate::barcodes::matrix::picture::Picture;

/// Edges under this share of a line's steepest are noise.
const EDGE_SHARE: f32 = 0.25;
/// Random modules change colour every second one, so this is about 18 modules: enough to show a period,
/// too few for perspective to smear it.
const WINDOW_GAPS: f32 = 9.0;
const ANGLE_BINS: usize = 36;
/// Two sides of a square are never seen closer than this many bins of 5 degrees.
const CLOSEST_AXES_BINS: usize = 8;
/// The period's power against that of scattered edges. Codes reach 3 to 7.
const MIN_PERIODICITY: f32 = 2.0;

/// The print around one point of a picture.
pub struct Texture {
    pub centre: Vec2,
    /// The mean distance between edges.
    pub gap_px: f32,
    /// The side of the square that was looked at.
    pub window_px: f32,
    /// The two directions that most edges face, the stronger first.
    pub normals: [Vec2; 2],
}

impl Texture {
    /// Looks at no more than `side_px` around `centre`. `None` where there are hardly any edges.
    pub fn at(picture: &Picture, centre: Vec2, side_px: f32) -> Option<Self> {
        let gap_px = mean_gap_px(picture, centre, side_px)?;
        let window_px = (WINDOW_GAPS * gap_px).min(side_px);
        Some(Self { centre, gap_px, window_px, normals: normals(picture, centre, window_px, gap_px) })
    }

    /// The map from modules to pixels, with its origin on a grid crossing near the centre.
    pub fn lattice(&self, picture: &Picture) -> Option<Affine2> {
        // A line along one family of edges crosses only the other.
        let [first, second] = self.normals.map(Vec2::perp);
        let (u, u_phase) = self.wave(picture, first, second)?;
        let (v, v_phase) = self.wave(picture, second, first)?;
        let to_pixels = Mat2::from_cols(u, v).transpose().inverse();
        let origin = self.centre + to_pixels * Vec2::new(u_phase, v_phase);
        let (across, down) = (to_pixels.x_axis, to_pixels.y_axis);
        let down = down * across.perp_dot(down).signum();
        to_pixels.is_finite().then(|| Affine2::from_cols(across, down, origin))
    }

    /// The grid lines that cross `along`: modules per pixel, and the nearest line's offset from the centre.
    fn wave(&self, picture: &Picture, along: Vec2, across: Vec2) -> Option<(Vec2, f32)> {
        const LINES: usize = 12;
        const SAMPLES: usize = 72;
        /// Modules per gap: 2 for random modules; more when blur hides some edges.
        const FEWEST_PER_GAP: f32 = 1.15;
        const MOST_PER_GAP: f32 = 3.6;
        const PERIODS: usize = 48;
        /// Sharp edges repeat at half the period as well, so the longest strong period is the module.
        const NEARLY_BEST: f32 = 0.75;
        let (step_px, spacing_px) = (self.window_px / SAMPLES as f32, self.window_px / LINES as f32);
        let mut profile = [0.0; SAMPLES + 1];
        let lines: [Vec<Edge>; LINES] = std::array::from_fn(|line| {
            let middle = self.centre + across * spacing_px * (line as f32 - (LINES - 1) as f32 / 2.0);
            picture.sample_line(middle - along * self.window_px / 2.0, along * step_px, &mut profile);
            strong_edges(&profile, EDGE_SHARE)
        });

        let phasors = Phasors::table();
        let sum = |line: &[Edge], per_sample: f32| -> Vec2 {
            line.iter().map(|edge| phasors.at(edge.at * per_sample) * edge.step.abs()).sum()
        };
        let frequency = |index: f32| {
            (FEWEST_PER_GAP + (MOST_PER_GAP - FEWEST_PER_GAP) * index / PERIODS as f32) * step_px
                / self.gap_px
        };
        let scattered: f32 = lines.iter().flatten().map(|edge| edge.step * edge.step).sum();
        let power: [f32; PERIODS] = std::array::from_fn(|index| {
            lines.iter().map(|line| sum(line, frequency(index as f32)).length_squared()).sum::<f32>()
                / scattered
        });
        let floor = (NEARLY_BEST * power.iter().copied().fold(0.0, f32::max)).max(MIN_PERIODICITY);
        let peak =
            (1..PERIODS - 1).find(|&i| power[i] > floor && power[i] >= power[i - 1].max(power[i + 1]))?;
        let per_sample = frequency(peak as f32 + vertex(power[peak - 1], power[peak], power[peak + 1]));

        // The phase drifts from line to line by as much as `across` is off the edges' direction.
        let sums = lines.map(|line| sum(&line, per_sample));
        let drift = sums.windows(2).map(|pair| pair[1].rotate(pair[0] * Vec2::new(1.0, -1.0))).sum::<Vec2>();
        let to_centre = |line: usize| {
            -drift.to_angle() * (line as f32 - (LINES - 1) as f32 / 2.0) - PI * per_sample * SAMPLES as f32
        };
        let phase: Vec2 = (0..LINES).map(|line| sums[line].rotate(Vec2::from_angle(to_centre(line)))).sum();
        let rates = Vec2::new(per_sample / step_px, -drift.to_angle() / TAU / spacing_px);
        Some((Mat2::from_cols(along, across).transpose().inverse() * rates, phase.to_angle() / TAU))
    }
}

fn mean_gap_px(picture: &Picture, centre: Vec2, side_px: f32) -> Option<f32> {
    const LINES: usize = 6;
    const FEWEST_GAPS: usize = 12;
    let mut profile = vec![0.0; side_px as usize];
    let mut gaps = Vec::new();
    for line in 0..LINES {
        let along = Vec2::from_angle(PI * (line as f32 + 0.3) / LINES as f32);
        picture.sample_line(centre - along * side_px / 2.0, along, &mut profile);
        gaps.extend(strong_edges(&profile, EDGE_SHARE).windows(2).map(|pair| pair[1].at - pair[0].at));
    }
    // The longest are blank paper between the code and its surroundings.
    gaps.sort_unstable_by(f32::total_cmp);
    let kept = &gaps[..gaps.len() - gaps.len() / 16];
    (kept.len() >= FEWEST_GAPS).then(|| kept.iter().sum::<f32>() / kept.len() as f32)
}

/// The two peaks of the histogram of gradient directions.
fn normals(picture: &Picture, centre: Vec2, window_px: f32, gap_px: f32) -> [Vec2; 2] {
    const POINTS: usize = 26;
    let reach = ((gap_px / 8.0) as usize).clamp(1, (picture.width.min(picture.height) / 2).max(1));
    let mut votes = [0.0; ANGLE_BINS];
    let places = |centre: f32, size: usize| {
        let place = move |i: usize| (centre + window_px * ((i as f32 + 0.5) / POINTS as f32 - 0.5)) as usize;
        (0..POINTS).map(place).filter(move |&at| at >= reach && at + reach < size)
    };
    for y in places(centre.y, picture.height) {
        let rows = [y - reach, y, y + reach].map(|y| picture.row(y));
        for x in places(centre.x, picture.width) {
            let [top, middle, bottom] = rows.map(|row| [x - reach, x, x + reach].map(|x| i32::from(row[x])));
            // Scharr's weights, whose direction is truest.
            let dx = 3 * (top[2] - top[0] + bottom[2] - bottom[0]) + 10 * (middle[2] - middle[0]);
            let dy = 3 * (bottom[0] - top[0] + bottom[2] - top[2]) + 10 * (bottom[1] - top[1]);
            let gradient = Vec2::new(dx as f32, dy as f32);
            votes[(half_turns(gradient) * ANGLE_BINS as f32) as usize % ANGLE_BINS] +=
                gradient.length_squared();
        }
    }
    let smooth = |bin: usize| -> f32 {
        [1.0, 2.0, 3.0, 2.0, 1.0]
            .iter()
            .zip(bin + ANGLE_BINS - 2..)
            .map(|(w, i)| w * votes[i % ANGLE_BINS])
            .sum()
    };
    let peak =
        |bins: std::ops::Range<usize>| bins.max_by(|&a, &b| smooth(a).total_cmp(&smooth(b))).unwrap_or(0);
    let first = peak(ANGLE_BINS..2 * ANGLE_BINS);
    let second = peak(first + CLOSEST_AXES_BINS..first + ANGLE_BINS - CLOSEST_AXES_BINS + 1);
    [first, second].map(|bin| {
        let exact = bin as f32 + 0.5 + vertex(smooth(bin - 1), smooth(bin), smooth(bin + 1));
        Vec2::from_angle(PI * exact / ANGLE_BINS as f32)
    })
}

/// A line's angle as a share of 180 degrees, to a third of a degree, at a tenth of `atan2`'s cost.
fn half_turns(direction: Vec2) -> f32 {
    let Vec2 { x, y } = direction.abs();
    let ratio = (y - x) / (y + x + f32::EPSILON);
    let folded = 0.25 + ratio * (0.25 + 0.087 * (1.0 - ratio.abs()));
    if direction.x * direction.y < 0.0 { 1.0 - folded } else { folded }
}

/// Where the parabola through three values peaks, from the middle one.
fn vertex(before: f32, peak: f32, after: f32) -> f32 {
    (0.5 * (after - before) / (2.0 * peak - before - after).max(f32::EPSILON)).clamp(-0.5, 0.5)
}

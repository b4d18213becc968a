//! Motion between two frames, by Lucas and Kanade's method on their thumbnails.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use glam::{Affine2, IVec2, UVec2, Vec2};

use super::Thumbnail;
use super::fit::similarity;
use crate::align::{Motion, Template};
use crate::frame::Plane;
use crate::geometry::{Quad, median};

/// A window's side in pixels.
const SIDE: u32 = 8;
const MAX_STEPS: usize = 6;
/// The squared gradient below which a window mostly keeps its guess.
const DAMPING: f32 = 3.0;
/// A match may leave this share of the window's variance unexplained.
const MAX_UNEXPLAINED: f32 = 0.35;
/// The camera is measured at this many points each way.
const GRID: usize = 7;
/// How many of them must move as one, within how many thumbnail pixels.
const MIN_AGREEING: usize = 6;
const AGREEMENT: f32 = 2.0;
/// How far the coarsest level is searched around the expected shift, in its pixels: a fifth of the frame.
const REACH: f32 = 12.0;
/// A row of identical products matches at many shifts. This cost for each coarse pixel away from the
/// expected shift, in grey levels, picks the one that continues the motion.
const SWERVE_COST: f32 = 0.4;
/// Noise changes a pixel of the second coarsest level, a mean of hundreds, by fewer grey levels than this.
const MAX_STILL_CHANGE: u8 = 6;

/// The motion from one frame to the next.
pub struct Flow<'a> {
    from: &'a Thumbnail,
    to: &'a Thumbnail,
    expected: [Vec2; 2],
    camera: OnceCell<Option<Affine2>>,
}

impl<'a> Flow<'a> {
    /// The motion is thought to be near one of the `expected` shifts, the likelier first, and is measured only when
    /// asked for. `None` if the thumbnails show different parts of their frames.
    pub fn between(from: &'a Thumbnail, to: &'a Thumbnail, expected: [Vec2; 2]) -> Option<Self> {
        (from.bounds == to.bounds).then_some(Self { from, to, expected, camera: OnceCell::new() })
    }

    /// The motion near `shift` that at least `quorum` points of the grid share.
    fn measure_camera(&self, shift: Vec2, quorum: usize) -> Option<Affine2> {
        let cell = (self.from.bounds.max - self.from.bounds.min) / GRID as f32;
        let first = self.from.bounds.min + cell / 2.0;
        let grid = (0..GRID * GRID).map(|i| first + Vec2::new((i % GRID) as f32, (i / GRID) as f32) * cell);
        let levels = || 0..=self.from.levels.len() - 1;
        let moves: Vec<_> =
            grid.filter_map(|at| Some((at, self.follow(at, at + shift, levels())?))).collect();
        consensus(&moves, AGREEMENT * self.from.scale, quorum)
    }

    /// How the scene as a whole moved: a turn, zoom and shift. `None` after a cut, or on a blank wall.
    pub fn camera(&self) -> Option<Affine2> {
        let Self { from, to, expected, .. } = *self;
        let top = from.levels.len() - 1;
        // A search can land one product further along a shelf, so it is made only if the pan has changed.
        let search = |expected: Vec2| {
            let shift = best_shift(&from.levels[top], &to.levels[top], expected / from.scale_of(top));
            self.measure_camera(shift * from.scale_of(top), MIN_AGREEING)
        };
        let near = |expected| self.measure_camera(expected, GRID * GRID / 2);
        let steps = || expected.into_iter().take(if expected[0] == expected[1] { 1 } else { 2 });
        *self.camera.get_or_init(|| steps().find_map(near).or_else(|| steps().find_map(search)))
    }

    /// The same if anyone has asked for it.
    pub fn into_measured_camera(self) -> Option<Affine2> {
        self.camera.into_inner().flatten()
    }

    /// Whether nothing in the picture has moved or changed.
    pub fn is_still(&self) -> bool {
        let level = self.from.levels.len().saturating_sub(2);
        let (before, after) = (&self.from.levels[level].levels, &self.to.levels[level].levels);
        before.iter().zip(after).all(|(a, b)| a.abs_diff(*b) <= MAX_STILL_CHANGE)
    }

    /// Where `quad` went, by its own corners: a code in the hand does not move with the scene.
    pub(super) fn follow_quad(&self, quad: &Quad) -> Option<Quad> {
        let top = self.from.level_for(quad.size().max_element() / SIDE as f32);
        let (center, camera) = (quad.center(), self.camera().unwrap_or_default());
        let guess = camera.transform_point2(center);
        let shift = self.follow(center, guess, top..=top).unwrap_or(guess) - center;
        let corners = quad
            .0
            .iter()
            .filter_map(|&at| Some((at, self.follow(at, at + shift, top.saturating_sub(2)..=top)?)));
        let moves: Vec<_> = corners.collect();
        let motion =
            if moves.len() < 3 { Affine2::from_translation(shift) } else { similarity(&moves, 0.0)? };
        Some(quad.map(|corner| motion.transform_point2(corner)))
    }

    /// Where the point `at` went, searching from `guess` through `levels`, coarsest first.
    fn follow(&self, at: Vec2, mut guess: Vec2, levels: RangeInclusive<usize>) -> Option<Vec2> {
        let mut is_match = false;
        for level in levels.rev() {
            let (origin, scale) = (self.from.bounds.min, self.from.scale_of(level));
            let (from, to) = (&self.from.levels[level], &self.to.levels[level]);
            let found = align(from, (at - origin) / scale, to, (guess - origin) / scale);
            (guess, is_match) = found.map_or((guess, false), |found| (origin + found * scale, true));
        }
        (is_match && self.to.bounds.contains(guess)).then_some(guess)
    }
}

/// The whole-pixel shift at which `to` differs least from `from`.
fn best_shift(from: &Plane, to: &Plane, expected: Vec2) -> Vec2 {
    let size = IVec2::new(from.width as i32, from.height as i32);
    // Half of the frames must overlap for a match to mean anything.
    let within = |shift: Vec2| shift.as_ivec2().clamp(-size / 2, size / 2);
    let (least, most) = (within(expected - REACH), within(expected + REACH));
    let cost = |shift: IVec2| {
        let (first, overlap) = ((-shift).max(IVec2::ZERO), size - shift.abs());
        let differences = (first.y..first.y + overlap.y).map(|y| {
            let before = &from.row(y as usize)[first.x as usize..][..overlap.x as usize];
            let after = &to.row((y + shift.y) as usize)[(first.x + shift.x) as usize..];
            before.iter().zip(after).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>()
        });
        differences.sum::<u32>() as f32 / overlap.element_product() as f32
            + SWERVE_COST * shift.as_vec2().distance(expected)
    };
    let shifts = (least.y..=most.y).flat_map(|y| (least.x..=most.x).map(move |x| IVec2::new(x, y)));
    let best = shifts.map(|shift| (cost(shift), shift)).min_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(Vec2::ZERO, |(_, shift)| shift.as_vec2())
}

/// Where in `to`, near `guess`, lies the window of `from` around `at`.
fn align(from: &Plane, at: Vec2, to: &Plane, guess: Vec2) -> Option<Vec2> {
    let template = Template::new(from, at, UVec2::splat(SIDE), Motion::Shift, DAMPING)?;
    let found = template.align(to, Affine2::from_translation(guess - at), MAX_STEPS)?;
    (found.unexplained < MAX_UNEXPLAINED).then(|| found.warp.transform_point2(at))
}

/// The motion that most of `moves` share: from their median shift, refitted as the tolerance narrows.
fn consensus(moves: &[(Vec2, Vec2)], tolerance_px: f32, quorum: usize) -> Option<Affine2> {
    let shift = |axis: usize| median(moves.iter().map(|&(from, to)| (to - from)[axis]).collect());
    let mut motion = Affine2::from_translation(Vec2::new(shift(0)?, shift(1)?));
    for slack in [4.0, 2.0, 1.0] {
        let agrees =
            |&(from, to): &(Vec2, Vec2)| motion.transform_point2(from).distance(to) < slack * tolerance_px;
        let agreeing: Vec<_> = moves.iter().copied().filter(agrees).collect();
        motion = similarity(&agreeing, 0.0).filter(|_| agreeing.len() >= quorum)?;
    }
    Some(motion)
}

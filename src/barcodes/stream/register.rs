//! Lines up two crops of one thing to a fraction of a pixel: Lucas and Kanade's method for a shift,
//! a turn and a zoom, from coarse to fine.

use glam::{Affine2, UVec2, Vec2};

use crate::align::{Motion, Template};
use crate::frame::Plane;

/// Crops are compared halved once, twice and three times. A stack has finer pixels than its frames, so
/// its full size would add noise and no detail.
const HALVINGS: usize = 3;
const MAX_STEPS: usize = 8;
/// Crops that correlate less than this when halved twice show different things.
const MIN_CORRELATION: f32 = 0.8;
/// The side of the squares in which differences are summed: about one digit of an EAN.
const PATCH_PX: usize = 6;

/// How a crop lies on its reference.
pub(super) struct Match {
    /// From each point of the reference to the same point of the crop.
    pub warp: Affine2,
    /// How much they differ where they differ most, in standard deviations of the reference.
    pub mismatch: f32,
}

/// `None` if the two show plainly different things.
pub(super) fn register(reference: &Plane, crop: &Plane) -> Option<Match> {
    let first = reference.halved().zip(crop.halved());
    let halve = |(reference, crop): &(Plane, Plane)| reference.halved().zip(crop.halved());
    let pyramid: Vec<(Plane, Plane)> = std::iter::successors(first, halve).take(HALVINGS).collect();
    let (mut warp, mut mismatch) = (Affine2::IDENTITY, 0.0);
    for (level, (reference, crop)) in pyramid.iter().enumerate().rev() {
        let (center, inner) =
            (reference.size().as_vec2() / 2.0, reference.size().checked_sub(UVec2::splat(2))?);
        let template = Template::new(reference, center, inner, Motion::Similarity, 0.0)?;
        warp = template.align(crop, warp, MAX_STEPS)?.warp;
        if level == 1 {
            mismatch = worst_difference(reference, crop, warp)?;
        }
        warp.translation *= 2.0;
    }
    Some(Match { warp, mismatch })
}

/// The centres of the pixels that have four neighbours, with their coordinates.
fn inner_pixels(plane: &Plane) -> impl Iterator<Item = (Vec2, i32, i32)> + use<> {
    let (width, height) = (plane.width as i32, plane.height as i32);
    (1..height - 1)
        .flat_map(move |y| (1..width - 1).map(move |x| (Vec2::new(x as f32, y as f32) + 0.5, x, y)))
}

/// The root mean square difference of the worst patch, once both have the same mean and variance.
/// `None` if they hardly correlate.
fn worst_difference(reference: &Plane, crop: &Plane, warp: Affine2) -> Option<f32> {
    let pair = |(at, x, y)| Vec2::new(f32::from(reference.at(x, y)), crop.sample(warp.transform_point2(at)));
    let pairs: Vec<Vec2> = inner_pixels(reference).map(pair).collect();
    let count = pairs.len() as f32;
    let mean = pairs.iter().sum::<Vec2>() / count;
    let variances = pairs.iter().map(|&pair| (pair - mean) * (pair - mean)).sum::<Vec2>() / count;
    let deviations = variances.map(f32::sqrt);

    let columns = reference.width.div_ceil(PATCH_PX);
    let mut patches = vec![0.0; columns * reference.height.div_ceil(PATCH_PX)];
    for ((_, x, y), &pair) in inner_pixels(reference).zip(&pairs) {
        let standard = (pair - mean) / deviations;
        patches[y as usize / PATCH_PX * columns + x as usize / PATCH_PX] += (standard.x - standard.y).powi(2);
    }
    let correlation = 1.0 - patches.iter().sum::<f32>() / count / 2.0;
    (correlation >= MIN_CORRELATION).then(|| patches.into_iter().fold(0.0, f32::max).sqrt() / PATCH_PX as f32)
}

//! The focal length from the markers in one picture.
//!
//! Foreshortening says how far a square leans, and its sides' convergence then says how far away it is. So a
//! marker that faces the camera says nothing, and markers in one plane say far more together than apart.

use std::ops::Range;

use glam::{DMat3, DQuat, DVec3};

use super::bundle::{Adjusted, Limits, ParallelViews, Prior, View, adjust};
use crate::markers::pose::{of_square, square};
use crate::markers::{Intrinsics, Marker, Pose};

/// The largest markers say nearly all that there is to say.
const MAX_MARKERS: usize = 24;
/// A corner's error is this, and this share of the marker's side for paper that is not quite flat.
const NOISE_PX: f64 = 0.05;
const NOISE_SIDES: f64 = 0.0005;
/// A marker counts by itself if its other pose is worse by this squared error, in units of the noise.
/// Otherwise the choice between them follows the noise, and that shortens the focal length.
const CLEAR_LEAN: f64 = 25.0;
/// The cosine of 20°: with a focal length that is twice off, the markers of a sheet seem to lean this far apart.
const SAME_PLANE: f64 = 0.94;
/// Markers with more [`Adjusted::parallel_cost`] than this do not lie in one plane.
const MAX_PARALLEL_COST: f64 = 3.0;
/// Standard deviations for what is not known of an ordinary camera: its first radial coefficient, its principal
/// point over the focal length, and the shape of its pixels or of the print. They widen the uncertainty.
const RADIAL: f64 = 0.02;
const OFF_CENTRE: f64 = 0.008;
const ASPECT: f64 = 0.002;
/// As [`RADIAL`], for a lens that proves to distort more. A phone corrects its own pictures, but other cameras do not.
const WIDE_RADIAL: f64 = 0.2;
/// The error in a marker's shape, and in the focal length for a marker that is 45° off the axis.
const MISSHAPEN: f64 = 0.002;
const OFF_MODEL: f64 = 0.04;
/// A standard deviation so small that it keeps a parameter where it starts.
const HELD: f64 = 1e-6;
/// The prior on the focal length's logarithm. It only keeps the search in bounds, and is taken out of the answer.
const FOCAL_RANGE: f64 = 1.0;
/// A measurement less sure than this has errors that do not average out.
const MAX_DEVIATION: f64 = 0.2;
/// Focal lengths over the longer side, from a pinhole of 130° to a phone at eight times zoom.
const PLAUSIBLE: Range<f64> = 0.23..6.5;
const LIMITS: Limits = Limits { max_steps: 10, min_gain: 0.5 };

/// A belief about the focal length, as a factor on that of some camera.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub factor: f64,
    /// The standard deviation, as a share of it.
    pub deviation: f64,
}

impl Scale {
    /// Whether the two differ by no more than their errors allow.
    pub fn agrees_with(self, other: Self) -> bool {
        (self.factor / other.factor).ln().abs() < 3.0 * self.deviation.hypot(other.deviation)
    }
}

/// What `markers` say of the focal length, as a factor on that of `camera`, if they say anything.
pub fn measure(markers: &[Marker], camera: &Intrinsics) -> Option<Scale> {
    let mut largest: Vec<_> = markers.iter().map(|marker| marker.corners).collect();
    largest.sort_unstable_by(|a, b| b.area().total_cmp(&a.area()));
    let seen = largest.iter().take(MAX_MARKERS).filter_map(|corners| {
        let poses = of_square(corners, 1.0, camera)?;
        let points = square(1.0).into_iter().zip(corners.0.map(|corner| corner.as_dvec2())).collect();
        let noise_px = NOISE_PX.hypot(NOISE_SIDES * f64::from(corners.size().max_element()));
        Some(Seen { poses, view: View { pose: poses[0], points, noise_px } })
    });
    let seen: Vec<_> = seen.collect();

    let best = |k1: f64, k2: f64| {
        let off_centre = OFF_CENTRE * camera.fx;
        let prior: Prior = [k1, k2, HELD, HELD, HELD, off_centre, off_centre, ASPECT, FOCAL_RANGE];
        let adjusted = |normal| {
            let mut groups = groups(&seen, normal);
            let found = adjust(camera, &prior, &mut groups, LIMITS)?;
            Some(Adjusted { focal_variance: found.focal_variance + unmodelled_variance(&groups), ..found })
        };
        let is_flat = |adjusted: &Adjusted| adjusted.parallel_cost < MAX_PARALLEL_COST;
        let mut normals = common_normals(&seen).into_iter().flatten();
        normals.find_map(|normal| adjusted(Some(normal)).filter(is_flat)).or_else(|| adjusted(None))
    };
    let corrected = best(RADIAL, HELD)?;
    let k1 = |camera: &Intrinsics| camera.distortion().first().copied().unwrap_or(0.0);
    let is_corrected = (k1(&corrected.camera) - k1(camera)).abs() < RADIAL;
    let Adjusted { camera: found, focal_variance, .. } =
        if is_corrected { corrected } else { best(WIDE_RADIAL, WIDE_RADIAL / 3.0)? };

    let own_share = 1.0 - focal_variance / FOCAL_RANGE.powi(2);
    let factor = (found.fx / camera.fx).powf(1.0 / own_share);
    Some(Scale { factor, deviation: (focal_variance / own_share).sqrt() }).filter(|scale| {
        scale.deviation < MAX_DEVIATION
            && PLAUSIBLE.contains(&(scale.factor * camera.fx / (2.0 * camera.cx.max(camera.cy))))
    })
}

/// What no number of corners averages out: a print that is not quite square passes for a lean, and a lens
/// departs from its model far from its axis.
fn unmodelled_variance(groups: &[ParallelViews]) -> f64 {
    let poses = || groups.iter().flatten().map(|view| view.pose);
    let foreshortening =
        poses().map(|pose| pose.rotation.z_axis.truncate().length_squared()).fold(0.0, f64::max);
    let off_axis = poses()
        .map(|pose| (pose.translation.truncate() / pose.translation.z).length_squared())
        .fold(0.0, f64::max);
    (MISSHAPEN / foreshortening).powi(2) + (OFF_MODEL * off_axis).powi(2)
}

struct Seen {
    poses: [Pose; 2],
    view: View,
}

impl Seen {
    /// Its pose that faces along `normal`, if either nearly does.
    fn facing(&self, normal: DVec3) -> Option<Pose> {
        let [first, second] = self.poses.map(|pose| pose.rotation.z_axis.dot(normal));
        (first.max(second) > SAME_PLANE).then(|| self.poses[usize::from(second > first)])
    }

    fn has_clear_lean(&self) -> bool {
        let [best, other] = self.poses.map(|pose| 4.0 * (pose.error_px / self.view.noise_px).powi(2));
        other - best > CLEAR_LEAN
    }
}

/// The direction that most markers may face, if half of them do, and that direction for the opposite lean.
fn common_normals(seen: &[Seen]) -> Option<[DVec3; 2]> {
    let facing = |normal: DVec3| seen.iter().filter_map(move |seen| seen.facing(normal));
    let normals = seen.iter().map(|seen| seen.poses.map(|pose| pose.rotation.z_axis));
    let (count, normals) =
        normals.map(|both| (facing(both[0]).count(), both)).rev().max_by_key(|&(count, _)| count)?;
    let mean = |normal| facing(normal).map(|pose| pose.rotation.z_axis).sum::<DVec3>().normalize_or(normal);
    (count >= 2 && 2 * count >= seen.len()).then(|| normals.map(mean))
}

/// One group of the markers that face along `normal`, and one for each other marker that is of use alone.
fn groups(seen: &[Seen], normal: Option<DVec3>) -> Vec<ParallelViews> {
    let mut groups = vec![ParallelViews::new()];
    for seen in seen {
        match normal.and_then(|normal| Some((seen.facing(normal)?, normal))) {
            Some((pose, normal)) => {
                let turn = DMat3::from_quat(DQuat::from_rotation_arc(pose.rotation.z_axis, normal));
                groups[0].push(View {
                    pose: Pose { rotation: turn * pose.rotation, ..pose },
                    ..seen.view.clone()
                });
            }
            None if seen.has_clear_lean() => groups.push(vec![seen.view.clone()]),
            None => {}
        }
    }
    groups.retain(|group| !group.is_empty());
    groups
}

//! Bundle adjustment: Gauss-Newton on a camera and the poses of what it saw, together.
//!
//! Each pose is eliminated from the normal equations by itself, so the time grows in step with their number.

use glam::{DMat3, DQuat, DVec2, DVec3};

use crate::geometry::{NormalEquations, median};
use crate::markers::{Intrinsics, Pose};

/// The unknowns: a view's spin and shift, from `LEAN` its group's lean, and from `CAMERA` those of [`Prior`].
const LEAN: usize = 4;
const CAMERA: usize = 6;
const UNKNOWNS: usize = CAMERA + 9;
const FOCAL: usize = UNKNOWNS - 1;
type Equations = NormalEquations<UNKNOWNS>;

/// A longer step in the focal length's logarithm, or in radians, leaves the range where the model is linear.
const MAX_STEP: f64 = 0.4;
/// A search that runs out of steps has failed, unless the focal length has come to move less than this share.
const SETTLED_FOCAL: f64 = 0.01;
/// A point counts half when its squared error is this many times the median's.
const OUTLIER_SQUARES: f64 = 16.0;
/// The stated noise weighs as much as this many measured coordinates.
const STATED_NOISE_WEIGHT: f64 = 4.0;

/// One object in one picture.
#[derive(Clone)]
pub struct View {
    pub pose: Pose,
    /// Its points, and their pixels.
    pub points: Vec<(DVec3, DVec2)>,
    /// The expected error of a pixel's coordinate.
    pub noise_px: f64,
}

/// Views whose objects' z axes are parallel, and stay so.
pub type ParallelViews = Vec<View>;

/// How far the camera may lie from where it starts, as standard deviations: of k1, k2, p1, p2, k3, of cx and cy
/// in pixels, and of the logarithms of fy / fx and of the focal length.
pub type Prior = [f64; 9];

/// When to stop.
#[derive(Clone, Copy)]
pub struct Limits {
    pub max_steps: usize,
    /// A step is the last if it gains less than this, in units of the noise's variance.
    pub min_gain: f64,
}

pub struct Adjusted {
    pub camera: Intrinsics,
    /// Of the focal length's logarithm, with every other unknown left free.
    pub focal_variance: f64,
    /// What holding each group's views parallel adds to the squared error, over what noise alone would add.
    /// It is about 1 if they are parallel.
    pub parallel_cost: f64,
}

/// Moves the camera from `start`, and the poses in `groups`, to where they explain the pixels best.
pub fn adjust(
    start: &Intrinsics,
    prior: &Prior,
    groups: &mut [ParallelViews],
    limits: Limits,
) -> Option<Adjusted> {
    let views = || groups.iter().flatten();
    let freedom: f64 = views().map(|view| 2.0 * view.points.len() as f64 - 6.0).sum();
    let constraints = 2.0 * (views().count() - groups.len()) as f64;
    let (mut moved, mut variance) = ([0.0; 9], 1.0);
    for step in 1..=limits.max_steps {
        let camera = changed(start, &moved);
        let errors = groups.iter().flatten().flat_map(|view| {
            view.squared_errors(&camera).map(move |square| (square / view.noise_px.powi(2)) as f32)
        });
        let cutoff = OUTLIER_SQUARES * f64::from(median(errors.collect())?).max(1.0);

        // The squared error that is left with each view free, and the part of it that their leans would explain.
        let (mut all, mut left, mut parallel_cost, mut gain) = (Equations::new(), 0.0, 0.0, 0.0);
        let mut eliminated = Vec::with_capacity(groups.len());
        for group in groups.iter() {
            let axes = group.first()?.pose.rotation;
            let (mut shared, mut own) = (Equations::new(), Vec::with_capacity(group.len()));
            for view in group {
                let (mut equations, squares) = view.equations(&camera, &axes, cutoff)?;
                let explained = equations.eliminate(0..LEAN)?;
                let by_lean = equations.clone().eliminate(LEAN..CAMERA)?;
                (left, parallel_cost, gain) =
                    (left + squares - explained - by_lean, parallel_cost + by_lean, gain + explained);
                shared.add_from(LEAN, &equations);
                own.push(equations);
            }
            let by_lean = shared.eliminate(LEAN..CAMERA)?;
            (parallel_cost, gain) = (parallel_cost - by_lean, gain + by_lean);
            all.add_from(CAMERA, &shared);
            eliminated.push((axes, shared, own));
        }
        for (index, (deviation, moved)) in prior.iter().zip(moved).enumerate() {
            all.matrix[CAMERA + index][CAMERA + index] += variance / deviation.powi(2);
            all.vector[CAMERA + index] -= moved * variance / deviation.powi(2);
        }
        let by_camera = all.eliminate(CAMERA..UNKNOWNS)?;
        let focal_variance = variance / all.matrix[FOCAL][FOCAL];
        let last_variance = variance;
        variance = (STATED_NOISE_WEIGHT + (left - by_camera).max(0.0)) / (STATED_NOISE_WEIGHT + freedom);

        let mut x = [0.0; UNKNOWNS];
        all.substitute(CAMERA..UNKNOWNS, &mut x);
        let share = (MAX_STEP / x[FOCAL].abs()).min(1.0);
        x = x.map(|change| share * change);
        (0..moved.len()).for_each(|index| moved[index] += x[CAMERA + index]);
        for (group, (axes, shared, own)) in groups.iter_mut().zip(eliminated) {
            shared.substitute(LEAN..CAMERA, &mut x);
            for (view, equations) in group.iter_mut().zip(own) {
                equations.substitute(0..LEAN, &mut x);
                view.take_step(&x, &axes);
            }
        }
        let is_last = step == limits.max_steps && x[FOCAL].abs() < SETTLED_FOCAL;
        if is_last || (step > 1 && gain + by_camera < limits.min_gain * last_variance) {
            let parallel_cost = parallel_cost / (variance.max(1.0) * constraints.max(1.0));
            return Some(Adjusted { camera: changed(start, &moved), focal_variance, parallel_cost });
        }
    }
    None
}

fn changed(start: &Intrinsics, &[k1, k2, p1, p2, k3, cx, cy, aspect, focal]: &[f64; 9]) -> Intrinsics {
    let mut camera = start.clone().with_focal_scaled(focal.exp());
    (camera.cx, camera.cy, camera.fy) = (camera.cx + cx, camera.cy + cy, camera.fy * aspect.exp());
    camera.distortion.resize(camera.distortion.len().max(5), 0.0);
    camera.distortion.iter_mut().zip([k1, k2, p1, p2, k3]).for_each(|(own, change)| *own += change);
    camera
}

impl View {
    /// In square pixels, for each point.
    pub fn squared_errors(&self, camera: &Intrinsics) -> impl Iterator<Item = f64> {
        self.points
            .iter()
            .map(|&(point, pixel)| camera.project(self.pose.apply(point)).distance_squared(pixel))
    }

    /// The equations for a step, with turns about `axes`, and the squared error, both in units of the noise.
    /// Errors around `cutoff` and beyond count less.
    fn equations(&self, camera: &Intrinsics, axes: &DMat3, cutoff: f64) -> Option<(Equations, f64)> {
        const NUDGE: f64 = 1e-7;
        let (mut equations, mut squares, mut bend) = (Equations::new(), 0.0, 0.0);
        let (focal, depth) = (camera.focal(), self.pose.translation.z);
        for &(point, pixel) in &self.points {
            let arm = self.pose.rotation * point;
            let seen = Some(arm + self.pose.translation).filter(|seen| seen.z > 0.0)?;
            let (ray, at) = (seen.truncate() / seen.z, camera.project(seen));
            let [by_x, by_y] =
                DVec2::AXES.map(|axis| (camera.project((ray + NUDGE * axis).extend(1.0)) - at) / NUDGE);
            let by_shift = |shift: DVec3| {
                (by_x * (shift.x - ray.x * shift.z) + by_y * (shift.y - ray.y * shift.z)) / seen.z
            };
            let (r2, cross, outwards) =
                (ray.length_squared(), 2.0 * ray.x * ray.y, at - camera.project(DVec3::Z));
            let columns: [DVec2; UNKNOWNS] = [
                by_shift(axes.z_axis.cross(arm)),
                by_shift(DVec3::X * depth),
                by_shift(DVec3::Y * depth),
                by_shift(DVec3::Z * depth),
                by_shift(axes.x_axis.cross(arm)),
                by_shift(axes.y_axis.cross(arm)),
                focal * ray * r2,
                focal * ray * r2 * r2,
                focal * DVec2::new(cross, r2 + 2.0 * ray.y * ray.y),
                focal * DVec2::new(r2 + 2.0 * ray.x * ray.x, cross),
                focal * ray * r2 * r2 * r2,
                DVec2::X,
                DVec2::Y,
                outwards * DVec2::Y,
                outwards,
            ];
            let error = pixel - at;
            let weight = 1.0 / (self.noise_px.powi(2) + error.length_squared() / cutoff);
            (0..2).for_each(|axis| {
                equations.add_weighted(columns.map(|column| column[axis]), error[axis], weight)
            });
            squares += weight * error.length_squared();
            bend += weight * error.length() * columns[0].length() / 2.0;
        }
        // An object that faces the camera shrinks with the square of its lean, which Gauss-Newton does not see.
        (LEAN..CAMERA).for_each(|index| equations.matrix[index][index] += bend + 1.0);
        Some((equations, squares))
    }

    /// The depth changes by a factor, as the focal length does, so that the two can offset each other exactly.
    fn take_step(&mut self, x: &[f64; UNKNOWNS], axes: &DMat3) {
        let Pose { rotation, translation, .. } = &mut self.pose;
        let turn = |axis: DVec3| DMat3::from_quat(DQuat::from_scaled_axis(axis));
        let lean = (*axes * DVec3::new(x[LEAN], x[LEAN + 1], 0.0)).clamp_length_max(MAX_STEP);
        *rotation = turn(lean) * turn(axes.z_axis * x[0]) * *rotation;
        *translation += translation.z * DVec3::new(x[1], x[2], x[3].exp_m1());
    }
}

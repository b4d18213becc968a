//! Infinitesimal plane-based pose estimation (Collins and Bartoli, 2014).

use glam::{DMat2, DMat3, DQuat, DVec2, DVec3};

use super::Pose;
use crate::geometry::{Homography, Quad};

/// The two poses of a square of side `size` whose corners lie along `rays`.
///
/// Around its centre the square's image is an affine map, which fixes the pose but for a reflection
/// of the square's normal about the line of sight.
pub fn ippe(rays: [DVec2; 4], size: f64) -> Option<[Pose; 2]> {
    let (centre, jacobian) = affine_at_centre(rays, size)?;
    let sight = centre.extend(1.0);
    let to_sight = DMat3::from_quat(DQuat::from_rotation_arc(DVec3::Z, sight.normalize()));
    let [b0, b1] = [to_sight.x_axis, to_sight.y_axis].map(|axis| axis.truncate() - centre * axis.z);
    let a = DMat2::from_cols(b0, b1).inverse() * jacobian;

    // The larger singular value of `a` is the inverse depth, and `a` over it the rotation's top-left block.
    let (xx, yy, xy) = (a.x_axis.length_squared(), a.y_axis.length_squared(), a.x_axis.dot(a.y_axis));
    let inverse_depth = ((xx + yy + (xx - yy).hypot(2.0 * xy)) / 2.0).sqrt();
    let (x, y) = (a.x_axis / inverse_depth, a.y_axis / inverse_depth);
    let rise = |column: DVec2| (1.0 - column.length_squared()).max(0.0).sqrt();
    Some([1.0, -1.0].map(|lean| {
        let (x, y) = (x.extend(lean * rise(x)), y.extend(lean * rise(y).copysign(-xy)));
        Pose {
            rotation: to_sight * DMat3::from_cols(x, y, x.cross(y)),
            translation: sight / inverse_depth,
            error_px: 0.0,
        }
    }))
}

/// The ray through the square's centre, and its derivative by the square's x and y.
fn affine_at_centre(rays: [DVec2; 4], size: f64) -> Option<(DVec2, DMat2)> {
    // Centring first keeps a distant marker's perspective within the homography's single precision.
    let mean = rays.iter().sum::<DVec2>() / 4.0;
    let square = Quad(super::square(1.0).map(|corner| corner.truncate().as_vec2()));
    let h = Homography::between(&square, &Quad(rays.map(|ray| (ray - mean).as_vec2())))?.0.as_dmat3();
    let centre = h.z_axis.truncate() / h.z_axis.z;
    let [by_x, by_y] =
        [h.x_axis, h.y_axis].map(|axis| (axis.truncate() - centre * axis.z) / (h.z_axis.z * size));
    Some((centre + mean, DMat2::from_cols(by_x, by_y)))
}

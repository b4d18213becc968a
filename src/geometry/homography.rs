//! Perspective maps between planes.

use glam::{DMat3, Mat3, Vec2, Vec4};

use super::Quad;

/// A perspective map of the plane. `a * b` applies `b` first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Homography(pub Mat3);

impl Homography {
    /// Leaves every point where it is.
    pub const IDENTITY: Self = Self(Mat3::IDENTITY);

    /// Scales about the origin, then shifts.
    pub fn scale_and_shift(scale: Vec2, shift: Vec2) -> Self {
        Self(Mat3::from_translation(shift) * Mat3::from_scale(scale))
    }

    /// Takes the rectangle from (0, 0) to `size` onto `quad`. `None` if the quad is degenerate.
    pub fn from_rectangle(size: Vec2, quad: &Quad) -> Option<Self> {
        Self::checked(from_unit_square(quad) * DMat3::from_scale(size.as_dvec2().recip()))
    }

    /// Takes each corner of `from` to that of `to`. `None` if either is degenerate.
    pub fn between(from: &Quad, to: &Quad) -> Option<Self> {
        Self::checked(from_unit_square(to) * from_unit_square(from).try_inverse()?)
    }

    /// The map back, if there is one.
    pub fn inverse(&self) -> Option<Self> {
        Self::checked(self.0.as_dmat3().try_inverse()?)
    }

    /// Where `point` goes.
    #[inline]
    pub fn apply(&self, point: Vec2) -> Vec2 {
        let p = self.0 * point.extend(1.0);
        p.truncate() / p.z
    }

    /// Where four points go, in SIMD, for inner loops.
    #[inline(always)]
    pub(crate) fn apply_four(&self, x: Vec4, y: Vec4) -> (Vec4, Vec4) {
        let Mat3 { x_axis: by_x, y_axis: by_y, z_axis: origin } = self.0;
        let scale = (by_x.z * x + by_y.z * y + origin.z).recip();
        ((by_x.x * x + by_y.x * y + origin.x) * scale, (by_x.y * x + by_y.y * y + origin.y) * scale)
    }

    /// Where the corners of `quad` go.
    pub fn apply_quad(&self, quad: &Quad) -> Quad {
        quad.map(|corner| self.apply(corner))
    }

    fn checked(matrix: DMat3) -> Option<Self> {
        (matrix.as_mat3().is_finite() && matrix.determinant() != 0.0).then(|| Self(matrix.as_mat3()))
    }
}

impl std::ops::Mul for Homography {
    type Output = Self;

    fn mul(self, first: Self) -> Self {
        Self(self.0 * first.0)
    }
}

/// Heckbert's closed form, in f64 because it subtracts nearly equal coordinates.
fn from_unit_square(quad: &Quad) -> DMat3 {
    let [a, b, c, d] = quad.0.map(|corner| corner.as_dvec2());
    let (skew, right, bottom) = (a - b + c - d, b - c, d - c);
    let (g, h) =
        (skew.perp_dot(bottom) / right.perp_dot(bottom), right.perp_dot(skew) / right.perp_dot(bottom));
    DMat3::from_cols((b - a + g * b).extend(g), (d - a + h * d).extend(h), a.extend(1.0))
}

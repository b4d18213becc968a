//! OpenCV's camera model.

use glam::{DMat2, DMat3, DVec2, DVec3, UVec2};
use serde::{Deserialize, Serialize};

use crate::markers::{Error, Positive, Rotation};

/// The focal length over the picture's longer side: 64°, a phone's main camera in video.
const TYPICAL_FOCAL_LENGTH: f64 = 0.8;
/// Sizes are rounded to whole or even pixels, so pictures of one shape differ in it by up to this share.
const SAME_SHAPE: f64 = 0.01;
/// Newton's method needs 3 or 4 steps on the strongest lenses that the model can describe.
const UNDISTORT_STEPS: usize = 12;

/// A camera's calibration in pixels, as OpenCV gives it: pixel centres lie at integers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(try_from = "Unchecked")]
pub struct Intrinsics {
    pub(in crate::markers) fx: f64,
    pub(in crate::markers) fy: f64,
    pub(in crate::markers) cx: f64,
    pub(in crate::markers) cy: f64,
    /// k1, k2, p1, p2, then optionally k3, k4 to k6, s1 to s4, and the sensor's tilt.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(in crate::markers) distortion: Vec<f64>,
    /// The width of the picture that they were measured on. With it, they follow a change of size.
    #[serde(skip_serializing_if = "Option::is_none")]
    width: Option<u32>,
    /// That picture's height.
    #[serde(skip_serializing_if = "Option::is_none")]
    height: Option<u32>,
    /// The camera's zoom factor then: 1 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(in crate::markers) zoom: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Unchecked {
    fx: f64,
    fy: f64,
    cx: f64,
    cy: f64,
    #[serde(default)]
    distortion: Vec<f64>,
    width: Option<u32>,
    height: Option<u32>,
    zoom: Option<Positive>,
}

impl TryFrom<Unchecked> for Intrinsics {
    type Error = Error;

    fn try_from(given: Unchecked) -> Result<Self, Error> {
        let plain = Self::new([given.fx, given.fy, given.cx, given.cy], &given.distortion)?;
        let plain = Self { zoom: given.zoom.map(Positive::get), ..plain };
        match (given.width, given.height) {
            (None, None) => Ok(plain),
            (width, height) => plain.measured_on(UVec2::new(width.unwrap_or(0), height.unwrap_or(0))),
        }
    }
}

impl Intrinsics {
    /// From `fx`, `fy`, `cx`, `cy` and OpenCV's distortion coefficients, if there are any.
    pub fn new(pinhole: [f64; 4], distortion: &[f64]) -> Result<Self, Error> {
        let [fx, fy, cx, cy] = pinhole;
        let is_finite = |numbers: &[f64]| numbers.iter().all(|number| number.is_finite());
        if !is_finite(&pinhole) || fx.min(fy) <= 0.0 {
            return Err(Error::Intrinsics);
        }
        if !is_finite(distortion) || ![0, 4, 5, 8, 12, 14].contains(&distortion.len()) {
            return Err(Error::Distortion);
        }
        Ok(Self { fx, fy, cx, cy, distortion: distortion.to_vec(), width: None, height: None, zoom: None })
    }

    /// The same, stated to be for pictures of `size`, so that they follow a change of resolution or rotation.
    pub fn measured_on(self, size: UVec2) -> Result<Self, Error> {
        if size.min_element() == 0 { Err(Error::PictureSize) } else { Ok(self.sized(size)) }
    }

    /// `fx`, `fy`, `cx` and `cy`.
    pub fn pinhole(&self) -> [f64; 4] {
        [self.fx, self.fy, self.cx, self.cy]
    }

    /// OpenCV's distortion coefficients, if there are any.
    pub fn distortion(&self) -> &[f64] {
        &self.distortion
    }

    /// The size of the picture that they are for, if they state it.
    pub fn size(&self) -> Option<UVec2> {
        self.width.zip(self.height).map(UVec2::from)
    }

    /// A centred lens that sees 64° along the longer side of a picture of `size`, whichever way it is held.
    pub fn typical(size: UVec2) -> Self {
        let size = size.max(UVec2::ONE);
        let focal = TYPICAL_FOCAL_LENGTH * f64::from(size.max_element());
        let DVec2 { x: cx, y: cy } = size.as_dvec2() / 2.0 - 0.5;
        let distortion = Vec::new();
        Self { fx: focal, fy: focal, cx, cy, distortion, width: None, height: None, zoom: None }.sized(size)
    }

    /// For the same camera's picture of `size` at `zoom`, turned by `rotation` from the calibrated one. A
    /// picture of another shape is taken to be cut from the middle, keeping the longer side.
    pub(in crate::markers) fn adapted(
        &self,
        size: UVec2,
        zoom: Option<f64>,
        rotation: Option<Rotation>,
    ) -> Self {
        let size = size.max(UVec2::ONE);
        let mut camera = self.clone();
        let magnification = zoom.map_or(1.0, |zoom| zoom / self.zoom.unwrap_or(1.0));
        camera.zoom = zoom.or(self.zoom);
        let Some(own) = self.size() else {
            return camera.with_focal_scaled(magnification);
        };
        let is_on_its_side = (own.x > own.y && size.x < size.y) || (own.x < own.y && size.x > size.y);
        match rotation.map(Rotation::quarter_turns) {
            Some(turns) if (turns % 2 == 1) == is_on_its_side || own.x == own.y => {
                (0..turns).for_each(|_| camera.turn(-1.0, 1.0));
            }
            // The mean of a turn to the left and one to the right.
            _ if is_on_its_side => camera.turn(0.0, 0.0),
            _ => {}
        }
        let scale = magnification * f64::from(size.max_element()) / f64::from(own.max_element());
        let centre = size.as_dvec2() / 2.0 - 0.5 + scale * camera.offset();
        Self { cx: centre.x, cy: centre.y, ..camera.with_focal_scaled(scale).sized(size) }
    }

    /// Whether they can be [`adapted`](Self::adapted) to `size` without guessing how the camera crops.
    pub(in crate::markers) fn suits(&self, size: UVec2) -> bool {
        let shape = |size: UVec2| f64::from(size.max_element()) / f64::from(size.min_element());
        self.size().is_none_or(|own| (shape(own) / shape(size) - 1.0).abs() < SAME_SHAPE)
    }

    pub(in crate::markers) fn with_focal_scaled(self, factor: f64) -> Self {
        Self { fx: factor * self.fx, fy: factor * self.fy, ..self }
    }

    pub(in crate::markers) fn zoom(&self) -> f64 {
        self.zoom.unwrap_or(1.0)
    }

    fn sized(self, size: UVec2) -> Self {
        Self { width: Some(size.x), height: Some(size.y), ..self }
    }

    /// From the picture's centre to the principal point.
    fn offset(&self) -> DVec2 {
        self.centre() - self.size().unwrap_or_default().as_dvec2() / 2.0
    }

    /// Swaps the picture's sides. Each direction `(x, y)` in it becomes `(from_y * y, from_x * x)`.
    fn turn(&mut self, from_y: f64, from_x: f64) {
        let offset = self.offset();
        (self.fx, self.fy, self.width, self.height) = (self.fy, self.fx, self.height, self.width);
        let middle = self.size().unwrap_or_default().as_dvec2() / 2.0 - 0.5;
        (self.cx, self.cy) = (middle.x + from_y * offset.y, middle.y + from_x * offset.x);
        // The coefficients that pair up as directions: (p2, p1), (s1, s3), (s2, s4) and the tilt's axis.
        for (x, y) in [(3, 2), (8, 10), (9, 11), (12, 13)] {
            if let Ok([x, y]) = self.distortion.get_disjoint_mut([x, y]) {
                (*x, *y) = (from_y * *y, from_x * *x);
            }
        }
    }

    /// Where a point in the camera's axes appears, with (0, 0) at the picture's top-left corner.
    pub fn project(&self, point: DVec3) -> DVec2 {
        self.distort(point.truncate() / point.z) * self.focal() + self.centre()
    }

    /// The point at depth 1 that appears at `pixel`. `None` if none does: a calibration's polynomial may
    /// fold back short of the picture's corners, and what lies beyond the fold is mirrored.
    pub(super) fn ray(&self, pixel: DVec2) -> Option<DVec2> {
        const NUDGE: f64 = 1e-7;
        let seen = (pixel - self.centre()) / self.focal();
        let mut ray = seen;
        for _ in 0..UNDISTORT_STEPS {
            let here = self.distort(ray);
            let [by_x, by_y] = DVec2::AXES.map(|axis| (self.distort(ray + axis * NUDGE) - here) / NUDGE);
            if here.distance(seen) < 1e-10 {
                return (by_x.perp_dot(by_y) > 0.0 && by_x.x + by_y.y > 0.0).then_some(ray);
            }
            ray += DMat2::from_cols(by_x, by_y).inverse() * (seen - here);
        }
        None
    }

    pub(in crate::markers) fn focal(&self) -> DVec2 {
        DVec2::new(self.fx, self.fy)
    }

    fn centre(&self) -> DVec2 {
        DVec2::new(self.cx, self.cy) + 0.5
    }

    fn distort(&self, ray: DVec2) -> DVec2 {
        if self.distortion.is_empty() {
            return ray;
        }
        let [k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4, tilt_x, tilt_y] =
            std::array::from_fn(|index| self.distortion.get(index).copied().unwrap_or(0.0));
        let (DVec2 { x, y }, r2) = (ray, ray.length_squared());
        let radial = (1.0 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1.0 + r2 * (k4 + r2 * (k5 + r2 * k6)));
        let tangential = DVec2::new(
            2.0 * p1 * x * y + p2 * (r2 + 2.0 * x * x),
            p1 * (r2 + 2.0 * y * y) + 2.0 * p2 * x * y,
        );
        let prism = r2 * DVec2::new(s1 + r2 * s2, s3 + r2 * s4);
        let bent = ray * radial + tangential + prism;
        if tilt_x == 0.0 && tilt_y == 0.0 {
            return bent;
        }
        let tilt = DMat3::from_rotation_y(-tilt_y) * DMat3::from_rotation_x(-tilt_x);
        let tilted = tilt * bent.extend(1.0);
        tilted.truncate() * tilt.z_axis.z / tilted.z - tilt.z_axis.truncate()
    }
}

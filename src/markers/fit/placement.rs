//! Where a marker's cells lie in a crop.

use glam::{Mat2, Vec2, Vec4};

use crate::frame::Plane;
use crate::geometry::{Homography, Quad};
use crate::markers::layout::Layout;

/// A map from cells, with all but a layout's outermost ring from 0 to `cells_across`, to the crop's pixels.
#[derive(Clone, Copy)]
pub struct Placement {
    pub cells_across: usize,
    /// How far inside that the square lies.
    pub inset: f32,
    pub to_pixels: Homography,
    /// The quiet zone's width in cells.
    pub margin: f32,
    /// How a wide lens or curled paper bows the marker: the shift in cells for each unit of `x² - 1` and of
    /// `y² - 1`, where both run from -1 to 1 across it. The corners stay where `to_pixels` has them.
    pub bow: Mat2,
    /// The same for the part that swells it evenly: the shift outwards, for each unit of `x² + y² - 2`.
    pub barrel: f32,
}

impl Placement {
    /// For a marker of `layout` whose square has this `outline`.
    pub fn new(outline: &Quad, layout: &Layout) -> Option<Self> {
        let (cells_across, inset) = (layout.size() - 2, (layout.inset() - 1) as f32);
        let to_pixels = Homography::from_rectangle(Vec2::splat(layout.across() as f32), outline)?
            * Homography::scale_and_shift(Vec2::ONE, Vec2::splat(-inset));
        Some(Self { cells_across, inset, to_pixels, margin: 1.0, bow: Mat2::ZERO, barrel: 0.0 })
    }

    /// The square's corners, clockwise from the cell at (0, 0).
    pub fn corners(&self) -> Quad {
        let (near, far) = (self.inset, self.cells_across as f32 - self.inset);
        let (x, y) = self.place(Vec4::new(near, far, far, near), Vec4::new(near, near, far, far));
        Quad(std::array::from_fn(|corner| Vec2::new(x[corner], y[corner])))
    }

    /// The distance between neighbouring grid lines of each axis, at the marker's centre.
    pub fn cell_px(&self) -> Vec2 {
        let centre = Vec2::splat(self.half());
        let span = |axis: Vec2| {
            self.to_pixels.apply(centre + axis / 2.0) - self.to_pixels.apply(centre - axis / 2.0)
        };
        let (x, y) = (span(Vec2::X), span(Vec2::Y));
        x.perp_dot(y).abs() / Vec2::new(y.length(), x.length())
    }

    pub fn half(&self) -> f32 {
        self.cells_across as f32 / 2.0
    }

    pub fn is_bowed(&self) -> bool {
        self.bow != Mat2::ZERO
    }

    /// The levels at four points, given in cells.
    #[inline(always)]
    pub fn sample(&self, crop: &Plane, u: Vec4, v: Vec4) -> Vec4 {
        let (x, y) = self.place(u, v);
        crop.sample_four(x, y)
    }

    #[inline(always)]
    fn place(&self, mut u: Vec4, mut v: Vec4) -> (Vec4, Vec4) {
        if self.is_bowed() {
            let (x, y) = (u / self.half() - 1.0, v / self.half() - 1.0);
            let (xx, yy) = (x * x - 1.0, y * y - 1.0);
            u += self.bow.x_axis.x * xx + self.bow.y_axis.x * yy + self.barrel * x * (xx + yy);
            v += self.bow.x_axis.y * xx + self.bow.y_axis.y * yy + self.barrel * y * (xx + yy);
        }
        self.to_pixels.apply_four(u, v)
    }
}

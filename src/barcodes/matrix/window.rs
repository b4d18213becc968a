//! Chooses the part of the picture to search for a region, and its scale.

use glam::{Affine2, Vec2};

use super::raster::Raster;
use crate::barcodes::results::Region;
use crate::frame::{Crop, Plane, Pyramid};
use crate::geometry::{Homography, Quad};

/// The largest QR code at over five pixels a module.
const MOST_PIXELS: f32 = 1200.0 * 1200.0;
/// No side may exceed what a crop holds.
const LONGEST_SIDE_PX: f32 = 2040.0;
/// Paper added where a crop meets the picture's edge, for codes that were saved without a quiet zone.
const OVERHANG_PX: f32 = 8.0;

/// How much around a region is searched, and how finely.
#[derive(Clone, Copy)]
pub struct Framing {
    /// What is added to each side, as a share of the region's size, besides a quiet zone.
    pub margin: f32,
    /// The picture is halved as long as a module keeps this many pixels.
    pub least_module_px: f32,
}

/// An upright rectangle of one level of the pyramid. Its pixels are copied, which adds no blur.
pub struct Window {
    pub level: u32,
    /// Its corner and size in the level's pixels.
    origin: Vec2,
    pub size: Vec2,
    frame_size: Vec2,
}

impl Window {
    /// `None` if the region is degenerate or outside the picture.
    pub fn around(region: &Region, framing: Framing, frame_size: Vec2) -> Option<Self> {
        const QUIET_MODULES: f32 = 3.0;
        /// An oblong region may be a PDF417 without its start and stop patterns, which look like bars.
        const OBLONG: f32 = 1.4;
        const PDF417_GUARD_MODULES: f32 = 20.0;
        let ([a, b, c, d], size) = (region.corners.0, region.corners.size());
        let (across, down) = ((b - a + c - d).try_normalize()?, (d - a + c - b).try_normalize()?);
        let is_long = size.cmpgt(OBLONG * Vec2::new(size.y, size.x));
        let modules = Vec2::select(is_long, Vec2::splat(PDF417_GUARD_MODULES), Vec2::splat(QUIET_MODULES));
        let half = size * (0.5 + framing.margin) + modules * region.module_px;
        let (min, max) = Quad::around(region.corners.center(), across * half.x, down * half.y).bounds();

        let extent = max.min(frame_size) - min.max(Vec2::ZERO);
        let to_fit =
            (extent.element_product() / MOST_PIXELS).sqrt().max(extent.max_element() / LONGEST_SIDE_PX);
        let level = (((region.module_px / framing.least_module_px).max(2.0 * to_fit)) as u32).max(1).ilog2();
        let scale = 2_f32.powi(level as i32);
        let origin = (min / scale).max(Vec2::splat(-OVERHANG_PX)).floor();
        let size = (max / scale).min(frame_size / scale + OVERHANG_PX).ceil() - origin;
        (size.is_finite() && extent.min_element() > 0.0).then_some(Self { level, origin, size, frame_size })
    }

    /// From the window's pixels to the picture's.
    pub fn to_frame(&self) -> Affine2 {
        Affine2::from_scale(Vec2::splat(2_f32.powi(self.level as i32)))
            * Affine2::from_translation(self.origin)
    }

    /// Whether this window has all of `region` that is in the picture, at the scale that `framing` calls for.
    pub fn shows(&self, region: &Region, framing: Framing) -> bool {
        let seen = Quad::rectangle(Vec2::ZERO, self.size).map(|at| self.to_frame().transform_point2(at));
        region.corners.0.iter().all(|corner| seen.contains(corner.min(self.frame_size).max(Vec2::ZERO)))
            && Self::around(region, framing, self.frame_size)
                .is_none_or(|own| own.level >= self.level && own.level < self.level + 2)
    }

    /// The window's pixels. Outside the picture, its edge pixels repeat.
    pub fn cut(&self, pyramid: &Pyramid) -> Plane {
        let to_source = Homography(self.to_frame().into());
        pyramid.cut(&Crop { to_source, size: self.size.as_uvec2(), taps: 1, level: self.level })
    }

    /// The window's pixels, with whatever lies outside the picture turned to paper: their lightest grey.
    pub fn cut_on_paper(&self, pyramid: &Pyramid) -> Option<Raster> {
        let mut plane = self.cut(pyramid);
        let end = pyramid.level(self.level)?.size().as_vec2() - self.origin;
        let (start, end) = ((-self.origin).as_usizevec2(), end.min(self.size).as_usizevec2());
        if (start.x, start.y, end.x, end.y) != (0, 0, plane.width, plane.height) {
            let paper = plane.levels.iter().copied().fold(0, u8::max);
            for (y, row) in plane.levels.chunks_mut(plane.width).enumerate() {
                let inside = if (start.y..end.y).contains(&y) { start.x..end.x } else { 0..0 };
                row[..inside.start].fill(paper);
                row[inside.end..].fill(paper);
            }
        }
        Raster::new(plane)
    }
}

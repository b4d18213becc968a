//! Chooses which part of the frame to fetch for a region or a lead, and how finely.

use glam::{Affine2, Vec2};

use super::picture::Picture;
use super::symbol::Lead;
use crate::barcodes::{Effort, Region, RegionKind};
use crate::filters::{Crop, Plane};
use crate::geometry::{Homography, Quad};

/// Enough to place edges to a tenth of a module; more only costs time.
const IDEAL_MODULE_PX: f32 = 4.0;
/// The side of the largest crop: the largest QR code at over five pixels a module.
const LARGEST_SIDE_PX: f32 = 1200.0;
/// No side may exceed what the atlas holds.
const LONGEST_SIDE_PX: f32 = 2040.0;
/// Up to this reduction, copying the frame's own pixels is worth their number, since it adds no blur.
const NEARLY_FULL_SIZE: f32 = 1.3;
/// Paper added where a crop meets the frame's edge, for codes that were saved without a quiet zone.
const OVERHANG_PX: f32 = 12.0;

/// A part of the frame to search.
#[derive(Clone, Copy)]
pub struct Window {
    /// The index of the region that led here.
    pub region: usize,
    pub kind: RegionKind,
    /// Where the code is thought to be, in the frame's pixels.
    pub focus: Quad,
    pub to_frame: Affine2,
    size: Vec2,
}

impl Window {
    /// `None` if the region is degenerate or outside the frame.
    pub fn of_region(index: usize, region: &Region, effort: Effort, frame_size: Vec2) -> Option<Self> {
        /// Regions fall a few modules short of a code, and a whole start pattern short of a PDF417.
        const MARGIN: f32 = 0.2;
        const PDF417_MARGIN: f32 = 0.45;
        let focus = region.corners;
        let size = focus.size();
        let (margin, side_px) = match effort {
            Effort::Quick => (MARGIN, 170.0),
            Effort::Thorough => (PDF417_MARGIN, 340.0),
        };
        let is_oblong = size.cmpgt(1.4 * Vec2::new(size.y, size.x));
        let margins = match region.kind {
            RegionKind::Linear => Vec2::new(PDF417_MARGIN, MARGIN),
            RegionKind::Matrix => Vec2::select(is_oblong, Vec2::splat(PDF417_MARGIN), Vec2::splat(margin)),
        };
        // A long code has more modules than a square one of the same area.
        let reduction = (focus.area().sqrt() / side_px)
            .min(size.max_element() / (2.0 * side_px))
            .max(size.min_element() / side_px);
        Self::new(index, region.kind, focus, size * margins, reduction, frame_size)
    }

    /// A window on `lead`, which is in the frame's pixels, unless this one has already shown all of it well.
    pub fn following(&self, lead: &Lead, frame_size: Vec2) -> Option<Self> {
        /// A quiet zone, and room for the lead to be wrong.
        const MARGIN_MODULES: f32 = 4.0;
        const MARGIN: f32 = 0.15;
        let margins_px = lead.corners.size() * MARGIN + MARGIN_MODULES * lead.module_px;
        let reduction = lead.module_px / IDEAL_MODULE_PX;
        let next = Self::new(self.region, self.kind, lead.corners, margins_px, reduction, frame_size)?;
        let seen = Quad::rectangle(Vec2::ZERO, self.size).map(|at| self.to_frame.transform_point2(at));
        let is_cut = lead.corners.0.iter().any(|corner| !seen.contains(corner.clamp(Vec2::ZERO, frame_size)));
        let change = next.reduction() / self.reduction();
        (is_cut || !(1.0 / NEARLY_FULL_SIZE..2.0).contains(&change)).then_some(next)
    }

    fn new(
        region: usize,
        kind: RegionKind,
        focus: Quad,
        margins_px: Vec2,
        reduction: f32,
        frame_size: Vec2,
    ) -> Option<Self> {
        let [a, b, c, d] = focus.0;
        let (across, down) = ((b - a + c - d).try_normalize()?, (d - a + c - b).try_normalize()?);
        let half = focus.size() / 2.0 + margins_px;
        let wanted = Quad::around(focus.center(), across * half.x, down * half.y);
        let overhang = Vec2::splat(OVERHANG_PX * reduction.max(1.0));
        let (min, max) = wanted.bounds();
        let (min, max) = (min.max(-overhang).floor(), max.min(frame_size + overhang).ceil());

        // An upright crop at full size is an exact copy. Otherwise the smaller of upright and turned will do.
        let to_turned = Affine2::from_cols(across, across.perp(), focus.center());
        let (turned_min, turned_max) = wanted.map(|at| to_turned.inverse().transform_point2(at)).bounds();
        let allowance = if reduction < NEARLY_FULL_SIZE { 2.2 } else { 1.0 };
        let (to_frame, extent) =
            if (max - min).element_product() <= allowance * (turned_max - turned_min).element_product() {
                (Affine2::from_translation(min), max - min)
            } else {
                (to_turned * Affine2::from_translation(turned_min), turned_max - turned_min)
            };
        let reduction = if reduction < NEARLY_FULL_SIZE { 1.0 } else { reduction };
        let reduction = reduction
            .max(extent.element_product().sqrt() / LARGEST_SIDE_PX)
            .max(extent.max_element() / LONGEST_SIDE_PX);
        let to_frame = to_frame * Affine2::from_scale(Vec2::splat(reduction));
        let is_usable = to_frame.is_finite() && max.cmpgt(min).all() && focus.area() >= 1.0;
        is_usable.then(|| Self { region, kind, focus, to_frame, size: (extent / reduction).ceil() })
    }

    /// The frame's pixels to one of the crop's.
    pub fn reduction(&self) -> f32 {
        self.to_frame.matrix2.x_axis.length()
    }

    pub fn crop(&self) -> Crop {
        Crop::new(Homography(self.to_frame.into()), self.size.as_uvec2())
    }

    /// The fetched crop, with whatever lies outside the frame turned to paper: its lightest grey.
    pub fn picture(&self, mut plane: Plane, frame_size: Vec2) -> Option<Picture> {
        let is_inside = |x: usize, y: usize| {
            let at = self.to_frame.transform_point2(Vec2::new(x as f32, y as f32) + 0.5);
            at.cmpge(Vec2::ZERO).all() && at.cmplt(frame_size).all()
        };
        let (width, mut paper) = (plane.width, None);
        for y in (0..plane.height).filter(|&y| !is_inside(0, y) || !is_inside(width - 1, y)) {
            let paper = *paper.get_or_insert_with(|| plane.levels.iter().copied().max().unwrap_or(u8::MAX));
            let start = (0..width).find(|&x| is_inside(x, y)).unwrap_or(width);
            let end = (start..width).rfind(|&x| is_inside(x, y)).map_or(width, |x| x + 1);
            let row = &mut plane.levels[y * width..][..width];
            row[..start].fill(paper);
            row[end..].fill(paper);
        }
        Picture::new(plane)
    }
}

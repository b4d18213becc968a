//! The modules around a target, where a symbol says what it is.

use glam::{Affine2, IVec2, Vec2};

use crate::barcodes::matrix::grid::Grid;
use crate::barcodes::matrix::lattice::{Anchor, Growth, Lattice, Shape};
use crate::barcodes::matrix::levels;
use crate::barcodes::matrix::raster::Raster;

/// An rMQR's format ends eight modules from its finder's centre, and sharpening needs one more.
const REACH: i32 = 9;
/// The rings, whose edges refine the target's place.
const TRACKED_REACH: i32 = 5;

pub struct Surroundings {
    modules: Grid,
    to_pixels: Affine2,
}

impl Surroundings {
    pub const MODULES: i32 = (2 * REACH + 1) * (2 * REACH + 1);

    /// `to_pixels` is a target's.
    pub fn read(picture: &Raster, to_pixels: Affine2, is_inverted: bool) -> Option<Self> {
        let tracked = IVec2::splat(2 * TRACKED_REACH + 1);
        let anchor = Anchor { module: tracked.as_vec2() / 2.0, local: to_pixels };
        let lattice = Lattice::grow(picture, tracked, &[anchor], Shape::Flat, Growth::Whole)?;
        let (from, size) = (IVec2::splat(TRACKED_REACH - REACH), IVec2::splat(2 * REACH + 1));
        let levels =
            levels::normalized(&lattice.darkness(picture, from, size, is_inverted), levels::WIDE_RADIUS);
        Some(Self { modules: levels::sharpened(&levels), to_pixels: lattice.around(anchor.module) })
    }

    /// The modules as seen along `axes`, with the target's centre on the module `centre`.
    pub fn view(&self, axes: [IVec2; 2], centre: i32) -> Grid {
        self.modules.part(REACH - (axes[0] + axes[1]) * centre, axes, IVec2::splat(centre + REACH))
    }

    /// For a symbol that lies along `axes` with the target on its module `centre`.
    pub fn anchor(&self, axes: [IVec2; 2], centre: i32) -> Anchor {
        Anchor { module: Vec2::splat(centre as f32 + 0.5), local: self.to_pixels }.turned(axes)
    }
}

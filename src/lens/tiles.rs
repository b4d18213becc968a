//! Photos that are too large for one texture: searched as an overview and overlapping tiles.

use glam::{UVec2, Vec2};

use crate::geometry::Quad;
use crate::gpu::MAX_WHOLE_PIXELS;
use crate::tracking::Bounds;

const TILE_SIDE: u32 = 4096;
/// Tiles overlap by this share of their side. What is wider than that is large enough for the overview.
const OVERLAP_DIVISOR: u32 = 8;
/// An outline with less than this share of another's area is only a piece of the same code.
const WHOLE_SHARE: f32 = 0.85;

/// A rectangle of a picture, reduced by a whole factor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    /// Its top-left corner in the picture.
    pub origin: UVec2,
    /// Its size in the picture's pixels.
    pub size: UVec2,
    /// How many of the picture's pixels, each way, make one of the part's.
    pub shrink: u32,
}

impl Part {
    /// All of a picture, as it is.
    pub fn whole(size: UVec2) -> Self {
        Self { origin: UVec2::ZERO, size, shrink: 1 }
    }

    /// The size of the part's image.
    pub fn shrunk_size(&self) -> UVec2 {
        self.size.map(|side| side.div_ceil(self.shrink))
    }

    /// From the pixels of the part's image to the picture's.
    pub(super) fn to_picture(self, point: Vec2) -> Vec2 {
        point * self.shrink as f32 + self.origin.as_vec2()
    }

    /// From the picture's pixels to those of the part's image.
    pub(super) fn to_part(self, point: Vec2) -> Vec2 {
        (point - self.origin.as_vec2()) / self.shrink as f32
    }
}

/// The parts in which `searched` is searched: itself if it fits, and else a reduced overview. Tiles come
/// before that, because their corners are the more exact.
pub(super) fn parts(searched: Part, max_side: u32, with_tiles: bool) -> Vec<Part> {
    let (size, side) = (searched.size, TILE_SIDE.min(max_side));
    if size.min_element() == 0 {
        return Vec::new();
    }
    if size.max_element() <= max_side && size.as_u64vec2().element_product() <= MAX_WHOLE_PIXELS {
        return vec![searched];
    }
    let starts = |length: u32| {
        let spare = length.saturating_sub(side);
        let steps = spare.div_ceil(side - side / OVERLAP_DIVISOR);
        (0..=steps).map(move |step| spare * step / steps.max(1))
    };
    let tile = |x, y| Part {
        origin: searched.origin + UVec2::new(x, y),
        size: size.min(UVec2::splat(side)),
        shrink: 1,
    };
    let tiles = starts(size.y).flat_map(|y| starts(size.x).map(move |x| tile(x, y)));
    let overview = Part { shrink: size.max_element().div_ceil(side), ..searched };
    tiles.filter(|_| with_tiles).chain([overview]).collect()
}

/// Adds what was `found` in `part`, has its centre in `bounds`, and is not `known` yet.
pub(super) fn merge<T>(
    known: &mut Vec<T>,
    mut found: Vec<T>,
    part: Part,
    bounds: Bounds,
    corners: fn(&mut T) -> &mut Quad,
) {
    let place = |item: &mut T| {
        *corners(item) = corners(item).map(|corner| part.to_picture(corner));
        *corners(item)
    };
    let placed: Vec<Quad> = found.iter_mut().map(place).collect();
    // A tile can read a large code from part of its bars' height.
    let is_piece_of =
        |piece: &Quad, whole: &Quad| whole.coincides(piece) && piece.area() < WHOLE_SHARE * whole.area();
    known.retain_mut(|item| !placed.iter().any(|whole| is_piece_of(corners(item), whole)));
    let taken: Vec<Quad> = known.iter_mut().map(|item| *corners(item)).collect();
    found.retain_mut(|item| !taken.iter().any(|quad| quad.coincides(corners(item))));
    found.retain_mut(|item| bounds.contains(corners(item).center()));
    known.append(&mut found);
}

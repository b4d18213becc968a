//! Photos that are too large for one texture: searched as an overview and overlapping tiles.

use glam::{UVec2, Vec2};

use super::Detection;
use crate::geometry::Quad;

/// A larger texture (100 MB) risks the tab on a phone. A 24-megapixel photo still fits.
const MAX_WHOLE_PIXELS: u64 = 25_000_000;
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

    fn place(&self, point: Vec2) -> Vec2 {
        point * self.shrink as f32 + self.origin.as_vec2()
    }
}

/// The one part that shows all of a picture: the picture itself if it fits.
pub(super) fn overview(size: UVec2, max_side: u32) -> Part {
    let fits = size.max_element() <= max_side && size.as_u64vec2().element_product() <= MAX_WHOLE_PIXELS;
    let shrink = if fits { 1 } else { size.max_element().div_ceil(TILE_SIDE.min(max_side)) };
    Part { shrink, ..Part::whole(size) }
}

/// Full-resolution tiles of one size that cover a picture.
pub(super) fn tiles(size: UVec2, max_side: u32) -> impl Iterator<Item = Part> {
    let side = TILE_SIDE.min(max_side);
    let starts = move |length: u32| {
        let spare = length.saturating_sub(side);
        let steps = spare.div_ceil(side - side / OVERLAP_DIVISOR);
        (0..=steps).map(move |step| spare * step / steps.max(1))
    };
    let tile = Part::whole(size.min(UVec2::splat(side)));
    starts(size.y).flat_map(move |y| starts(size.x).map(move |x| Part { origin: UVec2::new(x, y), ..tile }))
}

impl Detection {
    /// Adds what was `found` in `part` and is not here yet.
    pub(super) fn absorb(&mut self, found: Self, part: Part) {
        #[cfg(feature = "barcodes")]
        {
            merge(&mut self.barcodes, found.barcodes, part, |code| &mut code.corners);
            merge(&mut self.regions, found.regions, part, |region| &mut region.corners);
        }
        #[cfg(feature = "markers")]
        merge(&mut self.markers, found.markers, part, |marker| &mut marker.corners);
        #[cfg(feature = "barcodes")]
        self.drop_read_regions();
        // Lines come from the overview alone, so they are only ever scaled.
        #[cfg(feature = "lines")]
        self.lines.extend(found.lines.into_iter().map(|mut line| {
            line.rho *= part.shrink as f32;
            line.support *= part.shrink as f32;
            line.segments.as_flattened_mut().iter_mut().for_each(|end| *end = part.place(*end));
            line
        }));
    }
}

fn merge<T>(known: &mut Vec<T>, mut found: Vec<T>, part: Part, corners: impl Fn(&mut T) -> &mut Quad) {
    let place = |item: &mut T| {
        *corners(item) = corners(item).map(|corner| part.place(corner));
        *corners(item)
    };
    let placed: Vec<Quad> = found.iter_mut().map(place).collect();
    // A tile can read a large code from part of its bars' height.
    let is_piece_of =
        |piece: &Quad, whole: &Quad| whole.coincides(piece) && piece.area() < WHOLE_SHARE * whole.area();
    known.retain_mut(|item| !placed.iter().any(|whole| is_piece_of(corners(item), whole)));
    let taken: Vec<Quad> = known.iter_mut().map(|item| *corners(item)).collect();
    found.retain_mut(|item| !taken.iter().any(|quad| quad.coincides(corners(item))));
    known.append(&mut found);
}

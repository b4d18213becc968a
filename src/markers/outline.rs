//! The quadrilaterals among the contours of binary images.

use glam::Vec2;

use super::binarize::{Binaries, Binary};
use super::blobs::{Bitmap, Blob};
use super::{hull, sides};
use crate::geometry::Quad;

/// The share of its quadrilateral that a blob's contour must enclose. Blur rounds a small marker's
/// corners down to about this; a disc has 0.785.
const MIN_FILL: f32 = 0.85;
/// The least width and height of a blob, in each binary image's own pixels.
const MIN_EXTENT_PX: u32 = 7;
/// In those pixels too: the least distance between opposite sides, one for each cell of the coarsest
/// family, and the least area. Nothing smaller can be read, and fine print can be taken for it.
const MIN_THICKNESS_PX: f32 = 6.0;
const MIN_AREA_PX2: f32 = 85.0;
/// A square looks this much longer than it is thick when it is turned 83° away.
pub const MAX_ELONGATION: f32 = 8.0;
/// Perspective makes a side this much longer than the opposite one only on a marker that is nearer
/// than its own width.
const MAX_TAPER: f32 = 2.5;
/// A corner may lie this far from making a parallelogram because the outline is rough, and farther by
/// the perspective of a lens as wide as this. Most letters lie farther still.
const ROUGHNESS_PX: f32 = 2.5;
const MIN_FOCAL_PX: f32 = 120.0;
/// How far inside an outline its rim lies: within the narrowest border, but not so deep that the
/// threshold has lost sight of the edge.
const RIM_SHARE: f32 = 0.04;
const MIN_RIM_PX: f32 = 0.7;
const MAX_RIM_PX: f32 = 8.0;
/// The deepest rim of an outline pieced together from straight sides. Those follow the edge more closely than a hull,
/// and their pixels are twice as large.
const MAX_PARTIAL_RIM_PX: f32 = 2.5;
/// Samples along the inside of each side, and the share of them that must be dark.
const RIM_SAMPLES: u32 = 8;
const MIN_DARK_RIM: f32 = 0.8;
/// Outlines from two binary images are the same if their corners agree to this share of their thickness.
/// A speck that sticks to one of them moves a corner farther, and the other is then still tried.
const SAME_OUTLINE: f32 = 0.08;
/// The most outlines of dark blobs in a frame, and of light ones: twice the markers of the densest calibration boards.
const MAX_OUTLINES: usize = 1024;

/// The share of its rim that must be dark for an outline that is pieced together from straight sides, and for
/// one from valleys, where a border that shake has smeared is dark only in places.
const MIN_PARTIAL_DARK_RIM: f32 = 0.7;
const MIN_VALLEY_RIM: f32 = 0.6;
/// The length over the thickness of those two kinds. Plain boxes on packages give them too, but are seldom as square.
const MAX_EXTRA_ELONGATION: f32 = 2.5;
/// As [`SAME_OUTLINE`] for outlines from valleys, which are rougher.
const SAME_VALLEY_OUTLINE: f32 = 0.12;
/// How many a thorough search adds at most from valleys, and how many from straight sides.
const MAX_EXTRA_OUTLINES: usize = 256;

/// A shape that could be a marker's square.
#[derive(Clone, Copy)]
pub struct Outline {
    /// In the frame's pixels, clockwise.
    pub corners: Quad,
    /// Whether it is light on dark.
    pub is_light: bool,
    /// Whether only a thorough search gives it: from valleys, or pieced together from parts of its sides.
    pub is_extra: bool,
}

/// The outlines of the dark shapes in `images`, of the light ones, or of both. A search that `is_thorough` also
/// pieces outlines together from straight sides.
pub fn outlines(images: &Binaries, wants_dark: bool, wants_light: bool, is_thorough: bool) -> Vec<Outline> {
    let mut all = Vec::new();
    if wants_dark {
        all.extend(of_set_pixels([&images.middle, &images.deep], false, is_thorough));
    }
    if wants_light {
        let [middle, deep] = [&images.middle, &images.deep].map(Binary::inverted);
        all.extend(of_set_pixels([&middle, &deep], true, is_thorough));
    }
    all
}

/// Adds the dark outlines that only the image of `valleys` has.
pub fn add_valleys(outlines: &mut Vec<Outline>, valleys: &Binary) {
    let mut found = of_blobs(valleys, MIN_VALLEY_RIM);
    found.retain(is_compact);
    keep_thickest(&mut found, MAX_EXTRA_OUTLINES);
    let dark = || outlines.iter().filter(|known| !known.is_light);
    found.retain(|quad| !dark().any(|known| is_same(&known.corners, quad, SAME_VALLEY_OUTLINE)));
    outlines.extend(found.into_iter().map(|corners| Outline { corners, is_light: false, is_extra: true }));
}

/// The outlines of the shapes whose bits are set in the two binary images, each once.
fn of_set_pixels(
    [middle, deep]: [&Binary; 2],
    is_light: bool,
    is_thorough: bool,
) -> impl Iterator<Item = Outline> + use<> {
    let mut all: Vec<Quad> = Vec::new();
    let add = |all: &mut Vec<Quad>, mut found: Vec<Quad>, most: usize| {
        keep_thickest(&mut found, most);
        found.retain(|quad| !all.iter().any(|known| is_same(known, quad, SAME_OUTLINE)));
        all.append(&mut found);
    };
    for image in [middle, deep] {
        add(&mut all, of_blobs(image, MIN_DARK_RIM), MAX_OUTLINES);
    }
    keep_thickest(&mut all, MAX_OUTLINES);
    let usual = all.len();
    if is_thorough {
        add(&mut all, of_sides(deep), MAX_EXTRA_OUTLINES);
    }
    all.into_iter().enumerate().map(move |(index, corners)| Outline {
        corners,
        is_light,
        is_extra: index >= usual,
    })
}

fn of_blobs(image: &Binary, min_dark_rim: f32) -> Vec<Quad> {
    let quads = image.blobs().inside(MIN_EXTENT_PX).filter_map(|blob| outline(&blob));
    let quads =
        quads.filter(|quad| is_plausible(quad) && dark_rim(quad, &image.bitmap, MAX_RIM_PX) >= min_dark_rim);
    quads.map(|quad| in_frame(&quad, image)).collect()
}

/// The edge in the frame of the shape that has `quad` around its pixels' centres in `image`.
pub fn in_frame(quad: &Quad, image: &Binary) -> Quad {
    image.to_frame.apply_quad(&inset(quad, -image.shortfall_px))
}

fn of_sides(image: &Binary) -> Vec<Quad> {
    let is_marker_like = |quad: &Quad| {
        is_plausible(quad)
            && is_compact(quad)
            && dark_rim(quad, &image.bitmap, MAX_PARTIAL_RIM_PX) >= MIN_PARTIAL_DARK_RIM
    };
    let quads = sides::quads(&image.bitmap, is_marker_like);
    quads.iter().map(|quad| in_frame(quad, image)).collect()
}

fn is_compact(quad: &Quad) -> bool {
    quad.size().max_element() < MAX_EXTRA_ELONGATION * thickness(quad)
}

/// The smaller of the distances between opposite sides.
pub fn thickness(quad: &Quad) -> f32 {
    quad.area() / quad.size().max_element()
}

/// Whether a square that is large enough to read can look like `quad`.
fn is_plausible(quad: &Quad) -> bool {
    let is_even = |a: usize| {
        let [one, opposite] = [a, a + 2].map(|side| quad.0[side].distance(quad.0[(side + 1) % 4]));
        one.max(opposite) < MAX_TAPER * one.min(opposite)
    };
    let ([a, b, c, d], length) = (quad.0, quad.size().max_element());
    quad.area() >= MIN_AREA_PX2
        && thickness(quad) >= MIN_THICKNESS_PX.max(length / MAX_ELONGATION)
        && (a + c).distance(b + d) < ROUGHNESS_PX + length * length / MIN_FOCAL_PX
        && is_even(0)
        && is_even(1)
}

/// The share of the pixels just inside the outline that are dark. For most letters it is low.
pub fn dark_rim(quad: &Quad, bitmap: &Bitmap, max_depth_px: f32) -> f32 {
    let rim = inset(quad, (thickness(quad) * RIM_SHARE).clamp(MIN_RIM_PX, max_depth_px));
    let mut dark = 0;
    for (from, to) in rim.sides() {
        for sample in 0..RIM_SAMPLES {
            dark +=
                u32::from(bitmap.is_dark(from.lerp(to, (sample as f32 + 1.0) / (RIM_SAMPLES + 1) as f32)));
        }
    }
    dark as f32 / (4 * RIM_SAMPLES) as f32
}

fn is_same(one: &Quad, other: &Quad, tolerance: f32) -> bool {
    let (min, max) = one.bounds();
    let is_near =
        |corner: &Vec2| other.0.iter().any(|own| own.distance(*corner) < tolerance * thickness(one));
    other.center().clamp(min, max) == other.center() && one.0.iter().all(is_near)
}

fn keep_thickest(quads: &mut Vec<Quad>, most: usize) {
    if quads.len() > most {
        quads.select_nth_unstable_by(most, |a, b| thickness(b).total_cmp(&thickness(a)));
        quads.truncate(most);
    }
}

/// The corners, clockwise, of a tight quadrilateral around `blob`.
///
/// It is built on the convex hull, not by simplifying the contour, so that rounded corners and a
/// border that blur has broken do not move it.
fn outline(blob: &Blob) -> Option<Quad> {
    let enclosed = blob.area();
    // Most blobs are specks or the dark side of some long edge, and are not worth a hull.
    let extent = blob.size().max_element();
    if enclosed < (MIN_FILL * MIN_AREA_PX2).max(extent * extent / (2.0 * MAX_ELONGATION)) {
        return None;
    }
    let hull = hull::convex_hull(blob);
    if enclosed < MIN_FILL * hull::area(&hull) {
        return None;
    }
    let quad = hull::enclosing_quad(hull)?;
    (enclosed >= MIN_FILL * quad.area()).then_some(quad)
}

/// Moves every side inwards by `distance`.
pub fn inset(&Quad(corners): &Quad, distance: f32) -> Quad {
    Quad(std::array::from_fn(|index| {
        let corner = corners[index];
        let arriving = (corner - corners[(index + 3) % 4]).normalize();
        let leaving = (corners[(index + 1) % 4] - corner).normalize();
        corner + (leaving - arriving) * distance / arriving.perp_dot(leaving)
    }))
}

//! Where a small, blurred marker may be: looser outlines than the main search takes.

use glam::{Vec2, Vec4};

use crate::geometry::{Homography, Quad};
use crate::markers::binarize::{Binaries, Binary};
use crate::markers::blobs::Blob;
use crate::markers::crop::Crop;
use crate::markers::hull;
use crate::markers::outline::{MAX_ELONGATION, dark_rim, in_frame, inset, thickness};

/// Thinner markers have no code left, and thicker ones are the main search's.
const MIN_THICKNESS_PX: f32 = 5.5;
const MAX_THICKNESS_PX: f32 = 20.0;
const MIN_AREA_PX2: f32 = 40.0;
const MAX_AREA_PX2: f32 = 4.0 * MAX_THICKNESS_PX * MAX_THICKNESS_PX;
/// The share of its parallelogram that a blob's hull must fill, and of that parallelogram's rim that the blob must.
const MIN_FILL: f32 = 0.78;
const MIN_RIM: f32 = 0.7;
/// A blob is taken for a letter if the next is of its size to this share, and within this many sizes of it.
/// Quiet zones keep markers farther apart.
const LETTER_LIKENESS: f32 = 0.3;
const LETTER_PITCH: f32 = 1.1;
/// How far blur spreads a quiet zone into its darker surroundings.
const QUIET_SPREAD_PX: f32 = 0.5;
/// Where [`prominence`] samples the background, in cells outside the square, and its weight where the border has 1.
const BACKGROUND_CELLS: f32 = 1.8;
const BACKGROUND_WEIGHT: f32 = 0.5;
/// How much the levels must vary around two rings inside the border, as a share of the quiet zone's level. Printed
/// dots stay under this, and the most blurred markers that can be read have a third more.
const MIN_CODE_DEVIATION: f32 = 0.085;

/// The outlines of the blobs that could be a marker's square of `across` cells, or its quiet zone on something
/// darker, and are at least `least_px` thick. Blur has broken their borders and rounded their corners, so each is
/// taken for a parallelogram.
pub fn outlines(images: &Binaries, across: f32, least_px: f32) -> Vec<Quad> {
    let least_px = least_px.max(MIN_THICKNESS_PX);
    if least_px >= MAX_THICKNESS_PX {
        return Vec::new();
    }
    let mut outlines = of_blobs(&images.middle, 0.0, least_px);
    outlines.extend(images.valleys.iter().flat_map(|valleys| of_blobs(valleys, 0.0, least_px)));
    let quiet_zones =
        of_blobs(&images.middle.inverted(), QUIET_SPREAD_PX, least_px * (across + 2.0) / across);
    outlines.extend(quiet_zones.iter().filter_map(|quiet_zone| {
        let to_frame = Homography::from_rectangle(Vec2::splat(across + 2.0), quiet_zone)?;
        Some(to_frame.apply_quad(&Quad::rectangle(Vec2::ONE, Vec2::splat(across + 1.0))))
    }));
    outlines.retain(|outline| {
        let thickness = thickness(outline);
        (least_px..MAX_THICKNESS_PX).contains(&thickness)
            && outline.size().max_element() < MAX_ELONGATION * thickness
    });
    outlines
}

/// The parallelograms around the small, square blobs of `image`, each moved inwards by `inset_px`.
fn of_blobs(image: &Binary, inset_px: f32, least_px: f32) -> Vec<Quad> {
    let pixel = image.to_frame.0.x_axis.x;
    let area_px2 = |blob: &Blob| blob.area() * pixel * pixel;
    let min_extent = (MIN_THICKNESS_PX.floor() / pixel).ceil().max(2.0) as u32;
    let blobs: Vec<_> =
        image.blobs().inside(min_extent).filter(|blob| area_px2(blob) < MAX_AREA_PX2).collect();
    let is_letter = |blob: &Blob| {
        let (centre, extent) = (blob.center(), blob.size().max_element());
        let index_at = |rows: f32| blobs.partition_point(|other| (other.top as f32) < blob.top as f32 + rows);
        blobs[index_at(-extent)..index_at(extent)].iter().any(|other| {
            other.center() != centre
                && (other.size().max_element() - extent).abs() < LETTER_LIKENESS * extent
                && other.center().distance_squared(centre) < (LETTER_PITCH * extent).powi(2)
        })
    };
    let outline = |blob: &Blob| {
        let hull = hull::convex_hull(blob);
        let quad = hull::enclosing_parallelogram(&hull)?;
        let is_square =
            hull::area(&hull) > MIN_FILL * quad.area() && dark_rim(&quad, &image.bitmap, 1.0) >= MIN_RIM;
        is_square.then(|| in_frame(&inset(&quad, inset_px), image))
    };
    let least_px2 = MIN_AREA_PX2.max(MIN_FILL * least_px * least_px);
    blobs.iter().filter(|blob| area_px2(blob) >= least_px2 && !is_letter(blob)).filter_map(outline).collect()
}

/// How far the quiet zone around `outline` stands out from the border and the background, as a share of its level.
/// `None` for a plain spot, which has no code inside.
pub fn prominence(outline: &Quad, crop: &Crop, across: f32) -> Option<f32> {
    let to_crop = crop.to_frame.inverse()? * Homography::from_rectangle(Vec2::splat(across), outline)?;
    // The mean level all around, this many cells inside the outline, and the variance. `from` is how far inside
    // the samples of each side begin.
    let ring = |depth: f32, from: f32| {
        let along = from + Vec4::new(0.125, 0.375, 0.625, 0.875) * (across - 2.0 * from);
        let (near, far) = (Vec4::splat(depth), Vec4::splat(across - depth));
        let (mut sum, mut squares) = (Vec4::ZERO, Vec4::ZERO);
        for (u, v) in [(along, near), (far, along), (along, far), (near, along)] {
            let (x, y) = to_crop.apply_four(u, v);
            let levels = crop.plane.sample_four(x, y);
            (sum, squares) = (sum + levels, squares + levels * levels);
        }
        let mean = sum.element_sum() / 16.0;
        (mean, squares.element_sum() / 16.0 - mean * mean)
    };
    let [border, quiet, background] = [0.5, -0.5, -BACKGROUND_CELLS].map(|depth| ring(depth, 0.0).0);
    let code_variance: f32 = [1.5, 0.35 * across].map(|depth| ring(depth, depth).1).iter().sum();
    (code_variance >= (MIN_CODE_DEVIATION * quiet).powi(2))
        .then(|| (quiet - border + BACKGROUND_WEIGHT * (quiet - background).max(0.0)) / (quiet + 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::Plane;
    use crate::markers::blurred::MIN_PROMINENCE;
    use crate::markers::layout::positions;

    /// The prominence of a shape on paper, 8 cells of 1.8 pixels across, under a Gaussian blur of 1.4 pixels.
    /// `is_ink` takes a point in cells from the shape's top-left corner.
    fn prominence_of(is_ink: impl Fn(Vec2) -> bool) -> Option<f32> {
        const SIDE_PX: usize = 32;
        let (origin, cell_px, blur_px) = (Vec2::splat(8.8), 1.8, 1.4_f32);
        let level = |(x, y): (usize, usize)| {
            let offsets = positions(41).map(|(u, v)| (Vec2::new(u as f32, v as f32) - 20.0) / 4.0);
            let sums = offsets.map(|offset| {
                let cell = (Vec2::new(x as f32, y as f32) + 0.5 + offset - origin) / cell_px;
                let weight = (-offset.length_squared() / (2.0 * blur_px.powi(2))).exp();
                weight * Vec2::new(if is_ink(cell) { 30.0 } else { 220.0 }, 1.0)
            });
            let sum: Vec2 = sums.sum();
            (sum.x / sum.y) as u8
        };
        let plane =
            Plane { width: SIDE_PX, height: SIDE_PX, levels: positions(SIDE_PX).map(level).collect() };
        let crop = Crop { plane, to_frame: Homography::IDENTITY };
        prominence(&Quad::rectangle(origin, origin + 8.0 * cell_px), &crop, 8.0)
    }

    fn is_within(point: Vec2, from: f32, to: f32) -> bool {
        point.min_element() >= from && point.max_element() < to
    }

    #[test]
    fn a_plain_blurred_spot_has_no_prominence() {
        assert_eq!(prominence_of(|point| is_within(point, 0.0, 8.0)), None);
        assert_eq!(prominence_of(|point| point.distance(Vec2::splat(4.0)) < 4.3), None);
    }

    #[test]
    fn a_blurred_code_is_prominent_enough_for_a_fit() {
        // The first code of AprilTag 2's `tag36h11.c`: row by row from the highest bit, 1 for white.
        const CODE: u64 = 0xd_5d62_8584;
        let is_white = |point: Vec2| CODE >> (35 - 6 * (point.y as u32 - 1) - (point.x as u32 - 1)) & 1 == 1;
        let is_ink = |point| is_within(point, 0.0, 8.0) && !(is_within(point, 1.0, 7.0) && is_white(point));
        assert!(prominence_of(is_ink) > Some(MIN_PROMINENCE));
    }
}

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
const MIN_COVER: f32 = 0.78;
const MIN_RIM: f32 = 0.7;
/// A blob is taken for a letter if the next is of its size to this share, and within this many sizes of it.
/// Quiet zones keep markers farther apart.
const LETTER_LIKENESS: f32 = 0.3;
const LETTER_PITCH: f32 = 1.1;
/// How far blur spreads a quiet zone into its darker surroundings.
const QUIET_SPREAD_PX: f32 = 0.5;
/// Where the background is sampled, in cells outside the square, and what it counts for beside the border.
const BACKGROUND_CELLS: f32 = 1.8;
const BACKGROUND_WEIGHT: f32 = 0.5;

/// The outlines of the blobs that could be a marker's square of `across` cells, or its quiet zone on something
/// darker. Blur has broken their borders and rounded their corners, so each is taken for a parallelogram.
pub fn outlines(images: &Binaries, across: f32) -> Vec<Quad> {
    let mut outlines = of_blobs(&images.middle, 0.0);
    outlines.extend(images.valleys.iter().flat_map(|valleys| of_blobs(valleys, 0.0)));
    outlines.extend(of_blobs(&images.middle.inverted(), QUIET_SPREAD_PX).iter().filter_map(|quiet_zone| {
        let to_frame = Homography::from_rectangle(Vec2::splat(across + 2.0), quiet_zone)?;
        Some(to_frame.apply_quad(&Quad::rectangle(Vec2::ONE, Vec2::splat(across + 1.0))))
    }));
    outlines.retain(|outline| {
        let thickness = thickness(outline);
        (MIN_THICKNESS_PX..MAX_THICKNESS_PX).contains(&thickness)
            && outline.size().max_element() < MAX_ELONGATION * thickness
    });
    outlines
}

fn of_blobs(image: &Binary, inset_px: f32) -> Vec<Quad> {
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
            hull::area(&hull) > MIN_COVER * quad.area() && dark_rim(&quad, &image.bitmap, 1.0) >= MIN_RIM;
        is_square.then(|| in_frame(&inset(&quad, inset_px), image))
    };
    blobs
        .iter()
        .filter(|blob| area_px2(blob) >= MIN_AREA_PX2 && !is_letter(blob))
        .filter_map(outline)
        .collect()
}

/// How far the quiet zone around `outline` stands out from the border and the background, as a share of its level.
pub fn prominence(outline: &Quad, crop: &Crop, across: f32) -> Option<f32> {
    let to_crop = crop.to_frame.inverse()? * Homography::from_rectangle(Vec2::splat(across), outline)?;
    // The summed level all around, this many cells inside the outline.
    let ring = |depth: f32| {
        let level = |along: f32| {
            let far = across - depth;
            let points = [[along, depth], [far, along], [along, far], [depth, along]];
            Vec4::from(points.map(|point| crop.plane.sample(to_crop.apply(point.into()))))
        };
        [0.125, 0.375, 0.625, 0.875].map(|share| level(share * across)).iter().sum::<Vec4>().element_sum()
    };
    let (border, quiet, background) = (ring(0.5), ring(-0.5), ring(-BACKGROUND_CELLS));
    Some((quiet - border + BACKGROUND_WEIGHT * (quiet - background).max(0.0)) / (quiet + 1.0))
}

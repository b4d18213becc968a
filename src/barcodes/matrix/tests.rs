//! The whole search on pictures that hold no code.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::barcodes::localizer::Blob;
use crate::barcodes::results::{Barcode, RegionKind};
use crate::frame::Plane;

/// What every method reads in all of `plane`.
fn read_plane(plane: &Plane, options: &Options) -> Vec<Barcode> {
    let region = Blob::whole_picture(plane.size().as_vec2(), RegionKind::Matrix).region;
    let (pyramid, methods) = (
        Pyramid::new(plane.clone()),
        [GridMethod::Centre, GridMethod::Enlarged, GridMethod::Marks, GridMethod::Stacked],
    );
    methods.into_iter().flat_map(|method| attempt(&pyramid, &region, method, options, &[]).barcodes).collect()
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

/// Random modules, sheared by `slant`, with square rings of `(x, y, radius)` stamped on them.
fn mosaic(size: [usize; 2], module_px: f32, slant: f32, bits: &[bool], rings: &[(i32, i32, i32)]) -> Plane {
    let [width, height] = size;
    let level = |index: usize| {
        let (x, y) = ((index % width) as f32 / module_px, (index / width) as f32 / module_px);
        let (x, y) = ((x + slant * y) as i32, y as i32);
        let ring = rings.iter().find_map(|&(ring_x, ring_y, radius)| {
            let distance = (x - ring_x).abs().max((y - ring_y).abs());
            let is_finder = radius == 4;
            (distance <= radius).then_some(if is_finder {
                distance != 2 && distance != 4
            } else {
                distance % 2 == 0
            })
        });
        if ring.unwrap_or(bits[(y * 67 + x) as usize % bits.len()]) { 20 } else { 230 }
    };
    Plane { width, height, levels: (0..width * height).map(level).collect() }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn random_modules_around_true_targets_are_not_read(
        size in [1..150_usize, 1..150_usize],
        module_px in 1.0..6.0_f32,
        slant in 0.0..0.6_f32,
        bits in prop::collection::vec(any::<bool>(), 1..4000),
        rings in prop::collection::vec((0..40, 0..40, 4..7), 0..8),
    ) {
        let read = read_plane(&mosaic(size, module_px, slant, &bits, &rings), &Options::default());
        prop_assert_eq!(read, []);
    }

    #[test]
    fn noise_of_any_shape_is_not_read(width in 1..80_usize, mut levels in prop::collection::vec(any::<u8>(), 80..3000)) {
        let height = levels.len() / width;
        levels.truncate(width * height);
        prop_assert_eq!(read_plane(&Plane { width, height, levels }, &Options::default()), []);
    }
}

/// A chirp holds hundreds of borders of the smallest Data Matrix, each a chance at a false correction.
#[test]
fn a_chirp_is_not_read() {
    let levels = (0..3000 * 17_u32).map(|i| (i.wrapping_mul(i) >> 3) as u8).collect();
    assert_eq!(read_plane(&Plane { width: 3000, height: 17, levels }, &Options::default()), []);
}

#[test]
fn nothing_is_followed_up_for_a_format_that_is_not_wanted() {
    let bits: Vec<bool> = (0..997_u32).map(|index| index.pow(3) % 997 % 2 == 0).collect();
    let plane = mosaic([150, 150], 4.0, 0.0, &bits, &[(8, 8, 4)]);
    let (region, pyramid) =
        (Blob::whole_picture(plane.size().as_vec2(), RegionKind::Matrix).region, Pyramid::new(plane));
    let follows_up = |format| {
        let options = Options { formats: vec![format], ..Options::default() };
        let Outcome { retries, cues: [has_proposals, ..], .. } =
            attempt(&pyramid, &region, GridMethod::Centre, &options, &[]);
        [retries.contains(&Method::Grid(GridMethod::Marks)), has_proposals > 0.0]
    };
    assert_eq!(follows_up(Format::QrCode), [true, true]);
    assert_eq!(follows_up(Format::Pdf417), [false, false]);
}

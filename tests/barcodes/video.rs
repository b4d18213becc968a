//! Codes that no single frame gives away.

use std::time::Duration;

use shaderlens::barcodes::{Allowance, Barcode, Options, Stream};
use shaderlens::block_on;
use shaderlens::frame::Frame;
use shaderlens::geometry::Quad;
use shaderlens::gpu::{Layout, Picture};

use crate::common::gpu;
use crate::tally::Tally;
use crate::{Set, draw, lens, scan};

/// A budget that no machine uses up, so that the tests do not depend on its speed.
const AMPLE: Duration = Duration::from_secs(3600);

/// Each frame's reads, with `known` standing for the tracker.
fn play(film: &Set, known: impl Fn(usize) -> Vec<Quad>, budget: Duration) -> Vec<Vec<Barcode>> {
    let stream = Stream::default();
    let scan_frame = |(index, (path, _))| {
        let image = image::open(path).unwrap().into_luma8();
        let picture = Picture::new(image.width(), image.height(), Layout::Gray, &image).unwrap();
        let frame = Frame::new(gpu(), gpu().upload(&picture).unwrap());
        block_on(stream.scan(
            &frame,
            &Options::default(),
            async { known(index) },
            Allowance { budget, finest_scale: 0 },
        ))
        .unwrap()
        .barcodes
    };
    film.iter().map(|(path, truth)| (path, truth)).enumerate().map(scan_frame).collect()
}

fn tally(film: &Set, reads: Vec<Vec<Barcode>>) -> Tally {
    Tally::of(
        film,
        &reads.iter().map(|barcodes| serde_json::json!({ "barcodes": barcodes })).collect::<Vec<_>>(),
    )
}

fn assert_read_more_from_several_frames(set: &str) {
    let film = draw("pictures", set);
    let alone = Tally::of(&film, &scan(&lens(), &film)).read;
    assert!(tally(&film, play(&film, |_| Vec::new(), Duration::ZERO)).read <= alone);
    let tally = tally(&film, play(&film, |_| Vec::new(), AMPLE));
    // The film ends on another code, for which the stack must not give the first.
    tally.assert_misses_at_most(film.len() - alone - 4);
    assert!(tally.corner_errors_px.iter().all(|&error_px| error_px < 10.0), "{:?}", tally.corner_errors_px);
}

#[test]
fn a_qr_code_too_noisy_in_each_frame_is_read_from_several() {
    assert_read_more_from_several_frames("noisy_qr_code");
}

#[test]
fn an_ean_too_blurred_and_noisy_in_each_frame_is_read_from_several() {
    assert_read_more_from_several_frames("noisy_ean_13");
}

#[test]
fn known_codes_are_skipped_and_their_neighbours_still_read() {
    let film = draw("pictures", "touching");
    let first = |index: usize| &film[index].1["codes"][0];
    let reads =
        play(&film, |index| vec![serde_json::from_value(first(index)["corners"].clone()).unwrap()], AMPLE);
    for (index, barcodes) in reads.iter().enumerate() {
        assert_eq!(barcodes.len(), 3, "{barcodes:?}");
        assert!(barcodes.iter().all(|barcode| first(index)["text"] != barcode.text));
    }
}

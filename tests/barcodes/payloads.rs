//! Bytes, text and GS1 fields against what zint was given.

use shaderlens::block_on;
use shaderlens::gpu::{Layout, Picture};

use crate::{draw, lens, scan};

fn assert_results_match(set: &str) {
    let set = draw("payloads", set);
    let mut faults = Vec::new();
    for ((path, truth), result) in set.iter().zip(scan(&lens(), &set)) {
        let count = result["barcodes"].as_array().unwrap().len();
        if count as u64 != truth["count"].as_u64().unwrap_or(1) {
            faults.push(format!("{}: {count} codes", path.display()));
        }
        for (key, expected) in truth["expected"].as_object().unwrap() {
            let found = &result["barcodes"][0][key];
            if found != expected {
                faults.push(format!("{}: {key} is {found}, not {expected}", path.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_encodation_mode_gives_back_its_bytes() {
    assert_results_match("modes");
}

#[test]
fn declared_character_sets_are_honoured_and_others_guessed() {
    assert_results_match("charsets");
}

#[test]
fn gs1_fields_and_trade_numbers_are_alike_from_every_carrier() {
    assert_results_match("gs1");
}

#[test]
fn a_symbol_tells_its_place_in_a_set_and_whether_it_sets_up_a_reader() {
    assert_results_match("headers");
}

#[test]
fn a_complete_set_is_joined_unless_two_symbols_claim_one_place() {
    assert_results_match("sets");
}

#[test]
fn a_composite_keeps_the_fields_of_its_2d_component() {
    assert_results_match("composites");
}

#[test]
fn a_composite_enters_once_though_only_some_frames_show_its_2d_component() {
    let set = draw("payloads", "composites");
    let (path, truth) = set.iter().find(|(_, truth)| truth["expected"]["format"] == "databar").unwrap();
    let whole = image::open(path).unwrap().into_luma8();
    let mut bars_only = whole.clone();
    bars_only.rows_mut().take(60).flatten().for_each(|pixel| pixel.0 = [255]);
    let (lens, mut entered, mut last) = (lens(), Vec::new(), Vec::new());
    for frame in 0..36 {
        let image = if (12..24).contains(&frame) { &whole } else { &bars_only };
        let picture = Picture::new(image.width(), image.height(), Layout::Gray, image).unwrap();
        let found = block_on(lens.track_recorded(&picture, f64::from(frame) / 30.0)).unwrap();
        assert!(frame >= 12 || found.barcodes.iter().all(|code| code.lacks_composite));
        entered.extend(found.entered.iter().map(|_| frame));
        last = found.barcodes;
    }
    assert!(matches!(entered[..], [..12]), "{entered:?}");
    assert_eq!(last[0].composite.as_deref(), truth["expected"]["composite"].as_str());
}

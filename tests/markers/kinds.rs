//! Other families and ways of printing, and markers that are hard to see.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use shaderlens::gpu::{Layout, Picture};
use shaderlens::markers::{Family, Marker, Sheet};
use shaderlens::{Lens, block_on};

use crate::detection::{assert_finds_all, corner_error_px, lens, matched};
use crate::{common, pictures};

/// How many of each picture's markers are found, all with corners within `tolerance_px`.
fn counts(name: &str, options: impl Fn(&Value) -> Value, tolerance_px: f64) -> Vec<usize> {
    let count = |(path, truth): &(PathBuf, Value)| {
        let found = matched(&lens(options(truth)), path, truth);
        for (marker, truth) in &found {
            assert!(corner_error_px(marker, truth) < tolerance_px, "{marker:?} against {truth}");
        }
        found.len()
    };
    pictures(name, "counts").iter().map(count).collect()
}

/// The markers in a picture file, as the frame of a video at `seconds`.
fn tracked(lens: &Lens, path: &Path, seconds: f64) -> Vec<Marker> {
    let levels = image::open(path).unwrap().into_luma8();
    let picture = Picture::new(levels.width(), levels.height(), Layout::Gray, &levels).unwrap();
    block_on(lens.track_recorded(&picture, seconds)).unwrap().markers
}

#[test]
fn all_five_families_of_apriltag_3_are_found_at_once_and_upright() {
    let families: Vec<_> = Family::built_in().collect();
    assert_finds_all(&lens(json!({ "families": families })), "kinds.apriltag_3", 0.2);
}

#[test]
fn every_tag_of_an_april_grid_is_found_at_its_outer_corners() {
    assert_finds_all(&lens(json!({})), "kinds.april_grid", 0.4);
}

#[test]
fn a_dictionary_of_ones_own_is_read() {
    let options = |truth: &Value| json!({ "families": [{ "name": "mine", "codes": truth["codes"] }] });
    assert_eq!(counts("kinds.own_dictionary", options, 0.2), [12]);
}

#[test]
fn artoolkit_pictures_are_found_upright_and_another_picture_is_not() {
    assert_eq!(counts("kinds.patterns", |truth| json!({ "patterns": truth["patterns"] }), 0.2), [9]);
}

#[test]
fn a_picture_that_is_the_same_when_turned_is_found_and_taken_to_be_upright() {
    assert_eq!(
        counts("kinds.symmetric_patterns", |truth| json!({ "patterns": truth["patterns"] }), 0.3),
        [12]
    );
}

#[test]
fn a_sheet_of_the_family_that_pictures_are_reported_in_is_refused() {
    let (path, truth) = &pictures("kinds.patterns", "sheet")[0];
    let family = common::detect(&lens(json!({ "patterns": truth["patterns"] })), path).markers[0].family;
    let sheet =
        Sheet { family, size: Default::default(), first_id: 0, count: None, paper: Default::default() };
    assert_eq!(sheet.to_svg().unwrap_err().to_string(), "artoolkit has no id 0: it has no codes");
}

#[test]
fn a_letter_is_not_taken_for_a_listed_one_that_differs_in_a_stroke() {
    assert_eq!(counts("kinds.similar_patterns", |truth| json!({ "patterns": truth["patterns"] }), 0.2), [4]);
}

#[test]
fn markers_whose_cells_blur_has_merged_are_read_beside_larger_ones_and_fine_print_is_not() {
    assert_finds_all(&lens(json!({})), "kinds.merged_cells", 0.5);
}

#[test]
fn markers_with_merged_cells_are_read_beside_ones_3_times_their_size_and_skipped_at_5_times() {
    let counts = counts("kinds.far_behind", |_| json!({}), 0.5);
    assert!(counts[0] >= 5 && counts[1] == 2, "{counts:?} of 10");
}

#[test]
fn mirrored_markers_are_no_other_id_and_are_read_on_request() {
    assert_finds_all(&lens(json!({ "mirrored": true })), "kinds.mirrored", 0.2);
    assert_eq!(counts("kinds.mirrored", |_| json!({}), 0.0), [0, 0]);
}

#[test]
fn white_on_black_markers_are_read_only_on_request() {
    assert_finds_all(&lens(json!({ "inverted": true })), "kinds.inverted", 0.3);
    assert_eq!(counts("kinds.inverted", |_| json!({}), 0.0), [0]);
}

#[test]
fn a_cable_or_a_finger_on_the_border_neither_hides_a_marker_nor_moves_its_corners() {
    let counts = counts("kinds.covered", |_| json!({}), 0.3);
    assert!(counts.iter().all(|&count| count >= 11), "{counts:?} of 12 each");
    assert_finds_all(&lens(json!({})), "kinds.covered_close_up", 0.3);
}

#[test]
fn markers_are_read_through_shake_of_up_to_two_cells() {
    let counts = counts("kinds.shaken", |_| json!({}), 0.8);
    assert!(counts[0] == 12 && counts[1] >= 9, "{counts:?} of 12 each");
}

#[test]
fn in_video_a_marker_is_followed_under_a_hand_but_not_once_it_is_gone() {
    let lens = lens(json!({}));
    for (frame, (path, truth)) in pictures("kinds.passing_hand", "video").iter().enumerate() {
        let found = tracked(&lens, path, frame as f64 / 30.0);
        let wanted = truth["markers"].as_array().unwrap();
        assert_eq!(found.len(), wanted.len(), "frame {frame}");
        for (marker, truth) in found.iter().zip(wanted) {
            assert!(marker.id == 77 && corner_error_px(marker, truth) < 0.7, "{marker:?} in frame {frame}");
        }
        assert!(frame != 5 || common::detect(&lens, path).markers.is_empty(), "too easy");
    }
}

#[test]
fn in_video_a_picture_that_touches_a_cable_is_found_in_every_frame() {
    let (path, truth) = &pictures("kinds.pattern_on_a_cable", "video")[0];
    let lens = lens(json!({ "patterns": truth["patterns"] }));
    let counts: Vec<_> = (0..6).map(|frame| tracked(&lens, path, f64::from(frame) / 30.0).len()).collect();
    assert_eq!(counts, [1; 6]);
}

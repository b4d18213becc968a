//! Ids and corners.

use std::path::Path;

use proptest::prelude::*;
use serde_json::{Value, json};
use shaderlens::frame::Frame;
use shaderlens::geometry::Quad;
use shaderlens::glam::UVec2;
use shaderlens::gpu::{Layout, Picture};
use shaderlens::markers::{self, Marker};
use shaderlens::{Lens, Options, block_on};

use crate::{common, difference, median, parse, parse_pose, pictures, pictures_with};

pub fn lens(options: Value) -> Lens {
    Lens::with_gpu(common::gpu(), Options { markers: Some(parse(&options)), ..Default::default() })
}

fn two_families() -> Lens {
    lens(json!({ "families": ["apriltag_36h11", "aruco_original"] }))
}

pub fn corner_error_px(marker: &Marker, truth: &Value) -> f64 {
    let corners: Quad = parse(&truth["corners"]);
    let squares = marker.corners.0.iter().zip(corners.0).map(|(a, b)| a.distance_squared(b));
    f64::from(squares.sum::<f32>() / 4.0).sqrt()
}

/// Each marker found with its truth. Fails on one that is not in the picture.
pub fn matched(lens: &Lens, path: &Path, truth: &Value) -> Vec<(Marker, Value)> {
    let pair = |marker: Marker| {
        let is_it = |truth: &&Value| {
            truth["family"] == marker.family.to_string()
                && truth["id"] == marker.id
                && parse::<Quad>(&truth["corners"]).coincides(&marker.corners)
        };
        let truth = truth["markers"].as_array().unwrap().iter().find(is_it);
        let truth = truth.unwrap_or_else(|| panic!("{marker:?} is not in {}", path.display())).clone();
        (marker, truth)
    };
    common::detect(lens, path).markers.into_iter().map(pair).collect()
}

pub fn assert_finds_all(lens: &Lens, name: &str, tolerance_px: f64) {
    for (path, truth) in pictures(name, "all") {
        let (found, case) = (matched(lens, &path, &truth), &truth["case"]);
        assert_eq!(found.len(), truth["markers"].as_array().unwrap().len(), "{case} in {}", path.display());
        for (marker, truth) in found {
            let error_px = corner_error_px(&marker, &truth);
            assert!(error_px < tolerance_px, "{case}: {} is {error_px} px off", marker.id);
        }
    }
}

#[test]
fn all_ten_families_are_found_at_once_and_upright() {
    assert_finds_all(&lens(json!({})), "families", 0.2);
}

#[test]
fn small_steep_blurred_dark_shadowed_and_huge_markers_are_found() {
    assert_finds_all(&two_families(), "hard", 1.0);
}

#[test]
fn corners_stay_true_where_a_wide_lens_bows_the_edges() {
    assert_finds_all(&lens(json!({})), "bowed", 0.5);
}

#[test]
fn every_marker_of_a_charuco_board_is_found() {
    assert_finds_all(&lens(json!({ "families": ["aruco_4x4_50"] })), "charuco", 0.4);
}

#[test]
fn markers_are_found_among_hundreds_of_frames_and_of_each_other() {
    assert_finds_all(&lens(json!({})), "crowds", 0.4);
}

#[test]
fn two_wrong_cells_are_corrected_and_six_are_refused() {
    assert_finds_all(&lens(json!({})), "damaged", 0.2);
}

#[test]
fn text_barcodes_and_patterns_give_no_id_in_any_family() {
    assert_finds_all(&lens(json!({})), "lookalikes", 0.0);
}

#[test]
fn keys_logos_and_other_square_codes_give_no_id() {
    let (lens, pictures) = (lens(json!({})), pictures_with("lookalikes.squares", "ids", &["7", "200"]));
    assert!(pictures.iter().all(|(path, truth)| matched(&lens, path, truth).is_empty()));
}

#[test]
fn dark_clusters_among_a_2d_codes_modules_give_no_id() {
    let (lens, pictures) = (lens(json!({})), pictures_with("lookalikes.close_up", "ids", &["7", "160"]));
    assert!(pictures.iter().all(|(path, truth)| matched(&lens, path, truth).is_empty()));
}

#[test]
fn only_the_families_and_ids_asked_for_are_reported() {
    let (path, _) = &pictures("families", "asked")[0];
    let found = common::detect(&lens(json!({ "families": ["aruco_5x5_50", "apriltag_25h9"] })), path).markers;
    let mut names: Vec<_> = found.iter().map(|marker| format!("{} {}", marker.family, marker.id)).collect();
    names.sort();
    assert_eq!(names, ["apriltag_25h9 1", "apriltag_25h9 17", "apriltag_25h9 34", "aruco_5x5_50 1"]);
}

#[test]
fn corners_are_within_a_twentieth_of_a_pixel_and_rotations_an_eighth_of_a_degree() {
    let (mut corners_px, mut turns_deg, mut shifts) = (Vec::new(), Vec::new(), Vec::new());
    for (path, truth) in pictures("ordinary", "accuracy") {
        let [fx, fy, cx, cy]: [f64; 4] = parse(&truth["intrinsics"]);
        let lens = lens(json!({ "intrinsics": { "fx": fx, "fy": fy, "cx": cx, "cy": cy } }));
        for (marker, truth) in matched(&lens, &path, &truth) {
            let (turn_deg, shift) = difference(&marker.pose.unwrap(), &parse_pose(&truth["pose"]));
            corners_px.push(corner_error_px(&marker, &truth));
            turns_deg.push(turn_deg);
            shifts.push(shift);
        }
    }
    assert!(corners_px.len() >= 35, "{} of 36 found", corners_px.len());
    let medians = [corners_px, turns_deg, shifts].map(median);
    assert!(medians[0] < 0.05 && medians[1] < 0.125 && medians[2] < 0.001, "{medians:?}");
}

#[test]
fn a_marker_cut_by_the_edge_is_left_out_or_has_its_true_corners() {
    for (path, truth) in pictures("cut", "edge") {
        let found = matched(&two_families(), &path, &truth);
        for (marker, truth) in &found {
            assert!(corner_error_px(marker, truth) < 0.4, "{marker:?} in {}", path.display());
        }
        let is_found = |id: u32| found.iter().any(|(marker, _)| marker.id == id);
        assert!(is_found(0) && is_found(10), "those clear of the edge of {}", path.display());
    }
}

#[test]
fn pixels_in_memory_and_on_the_gpu_give_the_same_markers_in_two_round_trips() {
    let (path, _) = &pictures("ordinary", "sources")[0];
    let pixels = image::open(path).unwrap().into_rgb8();
    let whole = Picture::new(pixels.width(), pixels.height(), Layout::Rgb, &pixels).unwrap();
    // Rows that fill neither whole texels nor whole blocks of the conversion to grey.
    let picture = whole.crop(UVec2::ZERO, whole.size() - UVec2::new(7, 5));
    let in_memory = block_on(two_families().detect(&picture)).unwrap();
    let on_gpu = block_on(two_families().detect(&common::gpu().upload(&picture).unwrap())).unwrap();
    assert_eq!((in_memory.markers.len(), on_gpu.markers.len(), in_memory.timing.round_trips), (12, 12, 2));
    for marker in &in_memory.markers {
        let same = on_gpu.markers.iter().find(|other| other.corners.coincides(&marker.corners)).unwrap();
        assert_eq!(same.id, marker.id);
        assert!(corner_error_px(marker, &json!({ "corners": same.corners })) < 0.02);
    }
}

/// Only such a frame has its cells sampled by shaders, in tiles of 48 to a row. Each crowd fills several rows.
#[test]
fn a_frame_that_is_only_on_the_gpu_gives_every_id_that_one_in_memory_does() {
    let lens = lens(json!({}));
    let sorted = |markers: Vec<Marker>| {
        let mut ids: Vec<_> = markers.iter().map(|marker| (marker.family.to_string(), marker.id)).collect();
        ids.sort();
        ids
    };
    let sets = ["families", "kinds.april_grid", "crowds"];
    for (path, truth) in sets.into_iter().flat_map(|name| pictures(name, "texture")) {
        let pixels = image::open(&path).unwrap().into_rgb8();
        let picture = Picture::new(pixels.width(), pixels.height(), Layout::Rgb, &pixels).unwrap();
        let frame = Frame::new(common::gpu(), common::gpu().upload(&picture).unwrap());
        let on_gpu = block_on(markers::detect(&frame, &Default::default())).unwrap();
        assert!(frame.luma().is_none(), "the frame was read back");

        let drawn = truth["markers"].as_array().unwrap().iter();
        let drawn = drawn.map(|marker| {
            Marker::new(parse(&marker["family"]), parse(&marker["id"]), parse(&marker["corners"]))
        });
        let drawn = sorted(drawn.collect());
        assert_eq!(sorted(on_gpu), drawn, "{} on the GPU", path.display());
        assert_eq!(sorted(common::detect(&lens, &path).markers), drawn, "{} in memory", path.display());
    }
}

#[test]
fn pictures_with_no_room_for_a_marker_are_empty() {
    for (width, height) in [(1, 1), (1, 5000), (5000, 1), (33, 5), (7, 7)] {
        let levels: Vec<u8> = (0..width * height).map(|index| (index * 97) as u8).collect();
        let picture = Picture::new(width, height, Layout::Gray, &levels).unwrap();
        assert!(block_on(two_families().detect(&picture)).unwrap().markers.is_empty());
    }
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    /// Random cells in a proper border reach every stage, yet are almost never a 36-bit code.
    #[test]
    fn random_cells_are_no_apriltag(cells: u64, cell_px in 1u32..14, squash in 1u32..4, paper in 30u8..) {
        let level = |index: u32| {
            let (column, row) = (index % 160 / cell_px, index / 160 * squash / cell_px);
            let inside = |from: u32, to: u32| (from..to).contains(&column) && (from..to).contains(&row);
            let is_white = if inside(3, 9) { cells >> ((row - 3) * 6 + column - 3) & 1 == 1 } else { !inside(2, 10) };
            if is_white { paper } else { 10 }
        };
        let levels: Vec<u8> = (0..160 * 160).map(level).collect();
        let picture = Picture::new(160, 160, Layout::Gray, &levels).unwrap();
        let found = block_on(lens(json!({ "families": ["apriltag_36h11"] })).detect(&picture)).unwrap();
        prop_assert!(found.markers.is_empty());
    }
}

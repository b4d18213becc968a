//! Options that are refused, and those that depend on each other.

use serde_json::{Value, json};
use shaderlens::glam::DVec3;
use shaderlens::markers::{Board, Family, Marker, Metres, Options};

use crate::pose::{camera, facing, image_of, square};
use crate::{difference, parse};

fn assert_refused(options: Value, reason: &str) {
    let message = serde_json::from_value::<Options>(options).unwrap_err().to_string();
    assert!(message.contains(reason), "{message}");
}

fn dictionary(name: &str) -> Value {
    json!({ "name": name, "codes": ["1011 0100 0010 1101", "0110 1001 1100 0101"] })
}

#[test]
fn impossible_options_are_refused_with_the_reason() {
    let pinhole = |fx: f64, distortion: &[f64]| json!({ "fx": fx, "fy": 1, "cx": 0, "cy": 0, "distortion": distortion });
    for (options, reason) in [
        (json!({ "families": ["aruco_4x4_51"] }), "no marker family"),
        (json!({ "families": ["apriltag_36h11_50"] }), "no marker family"),
        (json!({ "family": "aruco_4x4" }), "unknown field"),
        (json!({ "mirrored": "yes" }), "true, false or"),
        (json!({ "zoom": 0 }), "positive number"),
        (json!({ "families": [{ "name": "a", "codes": [] }] }), "from 1 to"),
        (json!({ "families": [{ "name": "<a>", "codes": ["110010000"] }] }), "its name"),
        (json!({ "families": [{ "name": "a", "codes": ["110010000", "1100100"] }] }), "each code"),
        (
            json!({ "families": [{ "name": "a", "codes": ["110010000", "000010011"] }] }),
            "the same when turned",
        ),
        (
            json!({ "families": [{ "name": "a", "codes": ["1"], "layout": "www wdw www" }] }),
            "black and a white ring",
        ),
        (json!({ "size": 0 }), "positive number of metres"),
        (json!({ "intrinsics": pinhole(-1.0, &[]) }), "fx and fy positive"),
        (json!({ "intrinsics": pinhole(1.0, &[0.1, 0.2]) }), "4, 5, 8, 12 or 14"),
    ] {
        assert_refused(options, reason);
    }
}

#[test]
fn a_dictionary_may_have_any_name_that_no_built_in_family_has() {
    for name in ["aruco_4x4", "aruco_4x4_50", "apriltag_circle49h12", "artoolkit", " "] {
        assert_refused(json!({ "families": [dictionary(name)] }), "its name");
    }
    assert_eq!(parse::<Family>(&dictionary("aruco_4x4_mine")).to_string(), "aruco_4x4_mine");
}

#[test]
fn a_layout_without_code_cells_is_refused() {
    let layout = "wwwwwww wbbbbbw wbwwwbw wbwwwbw wbwwwbw wbbbbbw wwwwwww";
    assert_refused(
        json!({ "families": [{ "name": "a", "codes": [""], "layout": layout }] }),
        "1 to 64 code cells",
    );
}

#[test]
fn a_dictionarys_name_does_not_turn_its_markers_on_a_charuco_board() {
    let truth = facing(0.4, 0.3, DVec3::Z * 0.5);
    // The first marker lies upright in the top right one of four squares.
    let corners = image_of(square().map(|corner| corner + DVec3::new(0.04, 0.04, 0.0)), &truth);
    let charuco = json!({ "columns": 2, "rows": 2, "square": 0.08 });
    let board: Board = parse(&json!({ "family": dictionary("apriltag_mine"), "charuco": charuco }));
    let pose = board.pose(&[Marker::new(board.family, 0, corners)], Metres::default(), &camera()).unwrap();
    let (turn_deg, shift) = difference(&pose, &truth);
    assert!(turn_deg < 0.1 && shift < 1e-3, "{turn_deg}° and {shift} off");
}

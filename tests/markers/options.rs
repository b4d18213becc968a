//! Options that are refused, and those that depend on each other.

use serde_json::{Value, json};
use shaderlens::glam::{DVec3, UVec2};
use shaderlens::markers::{Board, Family, Marker, Metres, Options, Sheet, calibrate};

use crate::detection::lens;
use crate::pose::{camera, facing, image_of, square};
use crate::{common, difference, parse, parse_pose, pictures};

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

#[test]
fn two_dictionaries_of_one_name_are_refused_unless_they_are_the_same() {
    let other = json!({ "name": "mine", "codes": ["110010000"] });
    assert_refused(json!({ "families": [dictionary("mine"), other] }), "the same name");
    let board = json!({ "family": dictionary("mine"), "grid": { "columns": 2, "rows": 1, "gap": 0.01 } });
    assert_refused(json!({ "families": [other], "board": board }), "the same name");
    parse::<Options>(&json!({ "families": [dictionary("mine")], "board": board }));
}

#[test]
fn boards_that_cannot_be_printed_are_refused() {
    let charuco = |columns: u32, rows: u32, square: f64, first_id: u32| {
        let charuco = json!({ "columns": columns, "rows": rows, "square": square, "first_id": first_id });
        json!({ "family": "aruco_4x4_50", "charuco": charuco })
    };
    let grid = |columns: u32, first_id: u32| {
        let grid = json!({ "columns": columns, "rows": 2, "gap": 0.01, "first_id": first_id });
        json!({ "family": "aruco_4x4_50", "grid": grid })
    };
    for (board, reason) in [
        (charuco(8, 6, 0.05, 0), "less than the side"),
        (charuco(1, 6, 0.06, 0), "2 by 2"),
        (charuco(10, 10, 0.06, 1), "no id 50"),
        (charuco(65535, 65535, 0.06, u32::MAX), "its last is 49"),
        (grid(0, 0), "at least one column"),
        (grid(2, 50), "no id 50"),
    ] {
        assert_refused(json!({ "board": board }), reason);
        let message = calibrate(&[], &parse(&board), Metres::default()).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
    for board in [charuco(10, 10, 0.06, 0), charuco(3, 3, 0.06, 46), grid(2, 47)] {
        parse::<Options>(&json!({ "board": board }));
    }
}

#[test]
fn a_board_is_found_although_its_family_is_not_named() {
    let (path, truth) = &pictures("board", "unnamed")[0];
    let [fx, fy, cx, cy]: [f64; 4] = parse(&truth["intrinsics"]);
    let lens = lens(json!({
        "families": ["apriltag_36h11"],
        "board": { "family": "aruco_5x5_50", "grid": { "columns": 4, "rows": 3, "gap": 0.02 } },
        "intrinsics": { "fx": fx, "fy": fy, "cx": cx, "cy": cy },
    }));
    let (turn_deg, shift) =
        difference(&common::detect(&lens, path).board.unwrap(), &parse_pose(&truth["pose"]));
    assert!(turn_deg < 0.05 && shift < 5e-4, "{turn_deg}° and {shift} off");
}

#[test]
fn a_misspelt_field_is_refused_at_any_depth() {
    let board = |key: &str, value: Value| json!({ "board": { "family": "aruco_4x4", key: value } });
    for options in [
        board("gird", json!({})),
        board("grid", json!({ "columns": 2, "rows": 2, "gap": 0.01, "first": 4 })),
        board("charuco", json!({ "columns": 2, "rows": 2, "square": 0.1, "legasy": true })),
        board("markers", json!([{ "id": 0, "corners": square(), "size": 1 }])),
        json!({ "families": [{ "name": "a", "codes": ["110010000"], "layuot": "" }] }),
        json!({ "intrinsics": { "fx": 1, "fy": 1, "cx": 0, "cy": 0, "distorsion": [0.1, 0, 0, 0] } }),
    ] {
        assert_refused(options, "unknown field");
    }
    let sheet = serde_json::from_value::<Sheet>(json!({ "family": "aruco_4x4", "sise": 0.1 }));
    assert!(sheet.unwrap_err().to_string().contains("unknown field"));
}

#[test]
fn intrinsics_follow_a_turn_of_the_largest_picture_that_they_can_state() {
    let given = json!({ "fx": 3, "fy": 4, "cx": 0, "cy": 0, "width": u32::MAX, "height": 1 });
    let turned = parse::<Options>(&json!({ "intrinsics": given })).intrinsics_for(UVec2::new(1, u32::MAX));
    assert_eq!(turned.pinhole()[..2], [4.0, 3.0]);
}

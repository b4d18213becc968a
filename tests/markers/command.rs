//! `shaderlens markers` and `shaderlens sheet`.

use crate::common::{json_lines, scratch, shaderlens};
use crate::{difference, parse, parse_pose, pictures};

#[test]
fn a_grid_board_gets_one_pose_that_a_stray_marker_does_not_disturb() {
    let (path, truth) = &pictures("board", "command")[0];
    let intrinsics = parse::<[f64; 4]>(&truth["intrinsics"]).map(|number| number.to_string()).join(",");
    let options = ["--family", "aruco_5x5_50", "--size", "0.05", "--board", "4,3,0.02", "--json"];
    let camera = ["--intrinsics", &intrinsics, "--distortion", "-0,0,0,0"];
    let output = shaderlens([&["markers", path.to_str().unwrap()][..], &options, &camera].concat());
    let found = &json_lines(&output.stdout)[0];

    let text = shaderlens([&["markers", path.to_str().unwrap()][..], &options[..6], &camera].concat()).stdout;
    let distance = parse_pose(&truth["pose"]).translation.length();
    assert!(String::from_utf8_lossy(&text).contains(&format!("board, {distance:.3} m away")));

    assert_eq!(found["markers"].as_array().unwrap().len(), 13);
    let (turn_deg, shift) = difference(&parse_pose(&found["board"]), &parse_pose(&truth["pose"]));
    assert!(turn_deg < 0.05 && shift < 5e-4, "{turn_deg}° and {shift} off");
    assert!(
        found["markers"][0]["alternative_pose"]["error_px"].as_f64()
            > found["markers"][0]["pose"]["error_px"].as_f64()
    );
}

#[test]
fn bad_options_fail_with_the_reason() {
    for (words, reason) in [
        ("markers a.png --family aruco", "apriltag_36h11"),
        ("markers a.png --size 0", "positive number of metres"),
        ("markers a.png --size NaN", "positive number of metres"),
        ("markers a.png --intrinsics 1,2,3", "four numbers"),
        ("markers a.png --intrinsics 1,1,0,0 --distortion 1", "4, 5, 8, 12 or 14"),
        ("markers a.png --board 2,2,0.01", "--family"),
        ("markers a.png --intrinsics 1,1,0,0,640,0", "both a width and a height"),
        ("markers a.png --intrinsics 1,1,0,0,640,0.75e20", "whole numbers"),
        ("markers a.png --intrinsics 1,1,0,0 --rotation 45", "multiple of 90"),
        ("markers a.png --calibration Cargo.toml", "not an OpenCV calibration"),
        ("markers a.png --pattern Cargo.toml", "3072 numbers"),
        ("markers a.png --family aruco_4x4 --charuco 8,6,0.04", "less than the side"),
        ("calibrate a.png --family aruco_4x4_50 --charuco 12,10,0.06", "no id 59: its last is 49"),
        ("sheet --size 50", "does not fit"),
    ] {
        let output = shaderlens(words.split(' '));
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains(reason), "{words}: {message}");
    }
}

#[test]
fn a_sheet_goes_to_a_file_or_to_standard_output() {
    let file = scratch("sheet").join("sheet.svg");
    assert!(shaderlens(["sheet", file.to_str().unwrap(), "--count", "2"]).status.success());
    let printed = shaderlens(["sheet", "--count", "2"]).stdout;
    assert!(printed.starts_with(b"<svg"));
    assert_eq!(std::fs::read(file).unwrap(), printed);
}

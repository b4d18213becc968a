//! The focal length without a calibration, intrinsics that follow the picture, and calibration.

use std::path::PathBuf;

use serde_json::{Value, json};
use shaderlens::glam::{DMat3, DVec2, DVec3, UVec2, Vec2};
use shaderlens::markers::{FocalSource, Intrinsics, Marker, Options, PoseFilter, Stream};

use crate::common::{self, json_lines, scratch, shaderlens};
use crate::detection::lens;
use crate::pose::{facing, image_of, square};
use crate::video::gaussian;
use crate::{median, parse, pictures, pictures_with};

const CHARUCO: [&str; 6] = ["--family", "aruco_5x5_100", "--size", "0.028", "--charuco", "8,6,0.04"];

fn paths(pictures: &[(PathBuf, Value)]) -> Vec<&str> {
    pictures.iter().map(|(path, _)| path.to_str().unwrap()).collect()
}

#[test]
fn one_picture_of_a_leaning_sheet_gives_the_focal_length_and_the_distance_to_three_percent() {
    let lens = lens(json!({}));
    for (path, truth) in pictures_with("cameras.leaning_sheets", "focal", &["1", "60"]) {
        let found = common::detect(&lens, &path);
        let middle = found.markers.iter().find(|marker| marker.id == 4).unwrap().pose.unwrap();
        for (ours, key) in
            [(found.intrinsics.unwrap().pinhole()[0], "focal_px"), (middle.translation.length(), "distance")]
        {
            assert!((ours / truth[key].as_f64().unwrap() - 1.0).abs() < 0.03, "{ours} against {truth}");
        }
        assert_eq!(found.focal_length.unwrap().source, FocalSource::Estimated);
    }
}

#[test]
fn a_sheet_that_faces_the_camera_leaves_the_focal_length_a_guess_and_says_so() {
    let pictures = pictures("cameras.frontal_sheet", "focal");
    let focal = common::detect(&lens(json!({})), &pictures[0].0).focal_length.unwrap();
    assert!(focal.source == FocalSource::Guessed && focal.uncertainty > 0.2, "{focal:?}");
    let printed = shaderlens(["markers", paths(&pictures)[0]]).stdout;
    assert!(String::from_utf8_lossy(&printed).contains("rough"));
}

#[test]
fn exif_gives_the_focal_length_unless_the_markers_contradict_it() {
    let folder = scratch("exif");
    common::python(["tests/markers/opencv.py", "photos", folder.to_str().unwrap()]);
    let files = ["frontal.jpg", "cropped.jpg"].map(|name| folder.join(name));
    let found = json_lines(
        &shaderlens(["markers", "--json", files[0].to_str().unwrap(), files[1].to_str().unwrap()]).stdout,
    );
    assert_eq!(found.len(), 2);
    for found in found {
        let focal = &found["focal_length"];
        assert!(
            focal["source"] == "estimated" && (focal["equivalent_mm"].as_f64().unwrap() - 48.0).abs() < 1.4,
            "{focal}"
        );
    }
}

#[test]
fn video_refines_the_focal_length_to_one_percent_follows_a_zoom_and_never_moves_a_marker_on_screen() {
    const SIZE: UVec2 = UVec2::new(1280, 720);
    let (mut stream, mut filter, mut noise) = (Stream::default(), PoseFilter::default(), gaussian(0.05, 1));
    let mut last_px = 0.0_f64;
    for frame in 0..180 {
        // One marker, which faces the camera at first. The focal length is 1000 pixels, times the zoom.
        let (seconds, zoom) = (f64::from(frame) / 30.0, if frame < 90 { 1.4 } else { 2.1 });
        let truth = facing(0.6 * (seconds - 0.3).clamp(0.0, 0.5) / 0.5, 0.4, DVec3::new(0.04, 0.02, 0.5));
        let centre = SIZE.as_vec2() / 2.0;
        let corners = image_of(square(), &truth)
            .map(|corner| centre + zoom * (corner - centre) + Vec2::new(noise(), noise()));
        let mut markers = [Marker::new("apriltag_36h11".parse().unwrap(), 0, corners)];
        let camera = stream.locate(&mut markers, SIZE, &Options::default(), seconds).intrinsics;
        filter.update(&mut markers[0], seconds);

        let focal_px = camera.pinhole()[0];
        assert!(
            frame == 0 || (focal_px / last_px).ln().abs() < 0.08,
            "a jump to {focal_px} in frame {frame}"
        );
        last_px = focal_px;
        let off_px = camera
            .project(markers[0].pose.unwrap().translation)
            .distance(DVec2::new(640.0, 360.0) + f64::from(zoom) * DVec2::new(80.0, 40.0));
        assert!(off_px < 1.0 || (90..105).contains(&frame), "{off_px} px off in frame {frame}");
        if frame % 90 >= 75 {
            assert!((focal_px / f64::from(1000.0 * zoom) - 1.0).abs() < 0.01, "{focal_px} in frame {frame}");
        }
    }
}

#[test]
fn intrinsics_with_a_size_follow_resolution_rotation_and_zoom() {
    let distortion = [-0.2, 0.05, 0.004, -0.003, 0.0, 0.0, 0.0, 0.0, 0.003, 0.001, -0.002, 0.002];
    let given = json!({ "fx": 900, "fy": 880, "cx": 650, "cy": 340, "width": 1280, "height": 720, "distortion": distortion });
    let point = DVec3::new(0.3, -0.2, 1.0);
    let from_centre = parse::<Intrinsics>(&given).project(point) - DVec2::new(640.0, 360.0);
    for (size, degrees, zoom) in
        [((640, 360), 0, 1.0), ((720, 1280), 90, 1.0), ((1280, 720), 180, 2.0), ((1080, 1920), 270, 1.5)]
    {
        let options: Options = parse(&json!({ "intrinsics": given, "rotation": degrees, "zoom": zoom }));
        let (size, turn) = (UVec2::from(size), f64::from(degrees).to_radians());
        let scale = zoom * f64::from(size.max_element()) / 1280.0;
        let wanted = size.as_dvec2() / 2.0 + scale * DVec2::from_angle(turn).rotate(from_centre);
        let seen = options.intrinsics_for(size).project(DMat3::from_rotation_z(turn) * point);
        assert!(seen.distance(wanted) < 1e-6, "{seen} against {wanted} at {degrees}°");
    }
    let options: Options = parse(&json!({ "intrinsics": given }));
    assert_eq!(options.intrinsics_for(UVec2::new(360, 640)).pinhole(), [440.0, 450.0, 179.5, 319.5]);
    let source = |size: UVec2| Stream::default().locate(&mut [], size, &options, 0.0).focal_length.source;
    assert_eq!(
        [UVec2::new(360, 640), UVec2::new(640, 480)].map(source),
        [FocalSource::Given, FocalSource::Guessed]
    );
}

#[test]
fn opencvs_calibration_files_are_read_in_all_three_forms_and_as_ros_writes_them() {
    let mut files: Vec<String> =
        serde_json::from_str(&common::python(["tests/markers/opencv.py", "files"])).unwrap();
    let wanted =
        Intrinsics::new([900.0, 880.0, 650.5, 350.25], &[-0.28, 0.09, 0.002, -0.001, -0.01]).unwrap();
    let wanted = wanted.measured_on(UVec2::new(1280, 720)).unwrap();
    let ros = "image_width: 1280\nimage_height: 720\ncamera_matrix:\n  rows: 3\n  cols: 3\n  data: [900, 0, 650.5, 0, 880, 350.25, 0, 0, 1]\n\
               distortion_model: plumb_bob\ndistortion_coefficients:\n  rows: 1\n  cols: 5\n  data: [-0.28, 0.09, 0.002, -0.001, -0.01]\n";
    files.extend([ros.into(), wanted.to_opencv()]);
    for file in files {
        assert_eq!(Intrinsics::from_opencv(&file).unwrap(), wanted, "{file}");
    }
    assert!(Intrinsics::from_opencv(&ros.replace("plumb_bob", "equidistant")).is_err());
}

#[test]
fn a_charuco_board_gives_its_corners_and_a_calibration_no_worse_than_opencvs() {
    let pictures = pictures("cameras.charuco_views", "calibrate");
    let (views, file) = (paths(&pictures), scratch("calibration").join("camera.yml"));
    let file = file.to_str().unwrap();
    assert!(shaderlens([&["calibrate", "--out", file][..], &CHARUCO, &views].concat()).status.success());
    let misses: Value = serde_json::from_str(&common::python(
        [&["tests/markers/opencv.py", "calibrations", file][..], &views].concat(),
    ))
    .unwrap();
    assert!(misses["ours"].as_f64() <= misses["opencv"].as_f64(), "{misses}");

    let found = &json_lines(
        &shaderlens([&["markers", views[0], "--json", "--calibration", file][..], &CHARUCO].concat()).stdout,
    )[0];
    let error_px = |corner: &Value| {
        parse::<DVec2>(&corner["point"])
            .distance(parse(&pictures[0].1["corners"][parse::<usize>(&corner["id"])]))
    };
    let errors: Vec<_> = found["charuco_corners"].as_array().unwrap().iter().map(error_px).collect();
    assert!(errors.len() >= 33 && median(errors.clone()) < 0.05, "{errors:?}");
    assert!(
        found["focal_length"]["source"] == "given" && found["board"]["error_px"].as_f64().unwrap() < 0.15
    );
}

#[test]
fn the_default_sheet_calibrates_and_too_few_views_or_the_wrong_board_are_refused() {
    let pictures = pictures("cameras.sheet_views", "calibrate");
    let views = paths(&pictures);
    let run = |words: &[&str], views: &[&str]| shaderlens([&["calibrate"][..], words, views].concat());
    let camera = Intrinsics::from_opencv(&String::from_utf8_lossy(&run(&[], &views).stdout)).unwrap();
    assert!(
        camera
            .pinhole()
            .iter()
            .zip([700.0, 704.0, 488.0, 263.0])
            .all(|(ours, truth)| (ours - truth).abs() < 2.0),
        "{camera:?}"
    );
    assert!((camera.distortion()[0] + 0.22).abs() < 0.01, "{camera:?}");

    let wrong_gap = ["--family", "apriltag_36h11", "--board", "3,3,0.022"];
    for (output, reason) in
        [(run(&[], &views[..2]), "at least 3"), (run(&wrong_gap, &views), "do not lie as the board says")]
    {
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && output.stdout.is_empty() && message.contains(reason),
            "{message}"
        );
    }
}

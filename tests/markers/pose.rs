//! Poses from corners.

use proptest::prelude::*;
use serde_json::{Value, json};
use shaderlens::geometry::Quad;
use shaderlens::glam::{DMat3, DVec2, DVec3, UVec2, Vec2};
use shaderlens::markers::{Board, Intrinsics, Marker, Metres, Options, Pose, estimate_poses};

use crate::{common, difference, parse, parse_pose};

const FOCAL_PX: f64 = 1000.0;

pub fn camera() -> Intrinsics {
    Intrinsics::new([FOCAL_PX, FOCAL_PX, 639.5, 359.5], &[]).unwrap()
}

/// A marker that faces the camera, then leans by `lean` about x and is spun by `spin` in its own plane.
pub fn facing(lean: f64, spin: f64, translation: DVec3) -> Pose {
    let rotation = DMat3::from_rotation_x(std::f64::consts::PI + lean) * DMat3::from_rotation_z(spin);
    Pose { rotation, translation, error_px: 0.0 }
}

pub fn square() -> [DVec3; 4] {
    [[-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]].map(|[x, y]| DVec3::new(x, y, 0.0) * 0.025)
}

pub fn image_of(points: [DVec3; 4], pose: &Pose) -> Quad {
    let pixel = |point: DVec3| (point.truncate() / point.z * FOCAL_PX + DVec2::new(640.0, 360.0)).as_vec2();
    Quad(points.map(|point| pixel(pose.rotation * point + pose.translation)))
}

pub fn posed(corners: Quad, camera: &Intrinsics) -> Marker {
    let mut markers = [Marker::new("apriltag_36h11".parse().unwrap(), 0, corners)];
    estimate_poses(&mut markers, Metres::default(), camera);
    markers[0].clone()
}

#[test]
fn both_poses_and_their_errors_are_opencvs_under_every_distortion_model() {
    let cases: Vec<Value> =
        serde_json::from_str(&common::python(["tests/markers/opencv.py", "poses"])).unwrap();
    assert_eq!(cases.len(), 24);
    for case in cases {
        let marker = posed(parse(&case["corners"]), &parse(&case["intrinsics"]));
        for (pose, wanted) in
            [marker.pose, marker.alternative_pose].into_iter().zip(case["solutions"].as_array().unwrap())
        {
            let (pose, wanted) = (pose.unwrap(), parse_pose(wanted));
            let (turn_deg, shift) = difference(&pose, &wanted);
            assert!(turn_deg < 0.1 && shift < 1e-3, "{turn_deg}° and {shift} off in {case}");
            assert!((pose.error_px - wanted.error_px).abs() < 0.005, "{pose:?} in {case}");
        }
    }
}

#[test]
fn the_default_camera_gives_the_same_distance_in_portrait_and_landscape() {
    for size in [UVec2::new(1920, 1080), UVec2::new(1080, 1920)] {
        let corners = Quad::around(size.as_vec2() / 2.0, Vec2::X * 48.0, Vec2::Y * 48.0);
        let pose = posed(corners, &Options::default().intrinsics_for(size)).pose.unwrap();
        // 5 cm in 96 pixels, at a focal length of 0.8 × 1920.
        let (turn_deg, shift) = difference(&pose, &facing(0.0, 0.0, DVec3::Z * 0.8));
        assert!(turn_deg < 0.05 && shift < 1e-5, "{pose:?}");
    }
}

#[test]
fn a_marker_that_the_lens_model_cannot_show_has_no_pose() {
    // With k1 = -0.5, r (1 + k1 r²) rises to 0.544 and then falls.
    let camera = Intrinsics::new([FOCAL_PX, FOCAL_PX, 0.0, 0.0], &[-0.5, 0.0, 0.0, 0.0]).unwrap();
    let pose_at = |x: f32| posed(Quad::around(Vec2::X * x, Vec2::X * 10.0, Vec2::Y * 10.0), &camera).pose;
    assert!(pose_at(500.0).unwrap().translation.x > 0.0);
    assert!((56..200).all(|tens| pose_at(10.0 * tens as f32).is_none()));
}

#[test]
fn a_board_may_have_markers_on_several_faces() {
    let faces = [DMat3::IDENTITY, DMat3::from_rotation_y(1.2), DMat3::from_rotation_x(-1.2)];
    let faces = faces.map(|turn| square().map(|corner| turn * (corner + DVec3::Z * 0.04)));
    let listed: Vec<_> =
        faces.iter().enumerate().map(|(id, corners)| json!({ "id": id, "corners": corners })).collect();
    let board: Board = parse(&json!({ "family": "aruco_4x4_50", "markers": listed }));
    let truth = facing(0.4, 0.3, DVec3::new(0.1, -0.05, 0.6));
    let seen = |family: &str, id: u32| {
        Marker::new(family.parse().unwrap(), id, image_of(faces[id as usize], &truth))
    };

    for ids in [&[0, 1, 2][..], &[2]] {
        let markers: Vec<_> = ids.iter().map(|&id| seen("aruco_4x4", id)).collect();
        let (turn_deg, shift) =
            difference(&board.pose(&markers, Metres::default(), &camera()).unwrap(), &truth);
        assert!(turn_deg < 0.01 && shift < 1e-4, "{turn_deg}° and {shift} off from {ids:?}");
    }
    assert_eq!(board.pose(&[seen("aruco_5x5", 0)], Metres::default(), &camera()), None);
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn exact_corners_give_the_true_pose(lean in -1.1..1.1, spin in 0.0..7.0, x in -0.3..0.3, y in -0.2..0.2, depth in 0.1..1.5) {
        let truth = facing(lean, spin, DVec3::new(x, y, 1.0) * depth);
        let marker = posed(image_of(square(), &truth), &camera());
        let (turn_deg, shift) = difference(&marker.pose.unwrap(), &truth);
        prop_assert!(turn_deg < 0.1 && shift < 1e-4, "{turn_deg}° and {shift} off");
        prop_assert!(marker.pose.unwrap().error_px <= marker.alternative_pose.unwrap().error_px);
    }

    #[test]
    fn any_corners_give_no_pose_or_a_finite_one(corners: [[i8; 2]; 4], scale in -30..30i32, k1 in -50.0..50.0) {
        let corners = Quad(corners.map(|[x, y]| Vec2::new(x.into(), y.into()) * 2f32.powi(scale)));
        let marker = posed(corners, &Intrinsics::new([500.0, 500.0, 0.0, 0.0], &[k1, 0.0, 0.0, 0.0]).unwrap());
        for pose in [marker.pose, marker.alternative_pose].into_iter().flatten() {
            prop_assert!(pose.rotation.is_finite() && pose.translation.z > 0.0 && pose.error_px.is_finite());
        }
    }
}

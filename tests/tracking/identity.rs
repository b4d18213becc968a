use std::sync::LazyLock;

use futures_lite::future::zip;
use serde_json::Value;
use shaderlens::geometry::Quad;
use shaderlens::glam::{Affine2, Vec2};
use shaderlens::gpu::{Image, Layout, Picture};
use shaderlens::lens::Tracked;
use shaderlens::{Detection, Lens, Options, block_on};

use crate::common::gpu;
use crate::film::{FRAME_SECONDS, lay, stage};

static PROPS: LazyLock<Vec<(Image, Value)>> = LazyLock::new(|| stage("props", 0));
const PEN: usize = 1;
const OTHER_PEN: usize = 2;
const CARTON: usize = 3;
const TAG: usize = 4;

fn at(x: f32, y: f32) -> Affine2 {
    Affine2::from_translation(Vec2::new(x, y))
}

/// Films the table with the labels that `labels` lays on it in each frame, two frames in flight.
fn film(frames: u32, labels: impl Fn(u32) -> Vec<(usize, Affine2)>) -> Vec<Detection> {
    let options = serde_json::from_str::<Options>(r#"{"barcodes": {}, "markers": {}}"#).unwrap();
    let lens = Lens::with_gpu(gpu(), options);
    let track = async |frame: u32| {
        let lay_one = |table, (label, place): (usize, _)| lay(&table, &PROPS[label].0, place);
        let image = labels(frame).into_iter().fold(PROPS[0].0.clone(), lay_one);
        // A slow camera, so that few frames make a long time.
        lens.track(&image, f64::from(frame) * 3.0 * FRAME_SECONDS).await.unwrap()
    };
    (0..frames)
        .step_by(2)
        .flat_map(|frame| <[_; 2]>::from(block_on(zip(track(frame), track(frame + 1)))))
        .collect()
}

/// Each event as its frame, and words such as "+4006381333931#1".
fn events(video: &[Detection]) -> (Vec<usize>, Vec<String>) {
    let name = |sign, tracked: &Tracked| match tracked {
        Tracked::Barcode(code) => format!("{sign}{}#{}", code.text, code.track_id.unwrap()),
        Tracked::Marker(marker) => format!("{sign}{}#{}", marker.id, marker.track_id.unwrap()),
    };
    let of_frame = |(frame, found): (usize, &Detection)| -> Vec<_> {
        let names = found.left.iter().map(|t| name('-', t)).chain(found.entered.iter().map(|t| name('+', t)));
        names.map(|name| (frame, name)).collect()
    };
    video.iter().enumerate().flat_map(of_frame).unzip()
}

#[test]
fn a_code_moved_by_hand_keeps_its_id_and_its_outline() {
    let place =
        |frame: u32| at(100.0 + 14.0 * frame as f32, 200.0) * Affine2::from_angle(0.015 * frame as f32);
    let video = film(24, |frame| vec![(PEN, place(frame))]);
    assert_eq!(events(&video).1, ["+4006381333931#1"]);
    let printed: Quad = serde_json::from_value(PROPS[PEN].1["corners"].clone()).unwrap();
    for (frame, found) in (0..).zip(&video).skip(1) {
        let truth = printed.map(|corner| place(frame).transform_point2(corner));
        let errors = found.barcodes[0].corners.0.iter().zip(truth.0).map(|(a, b)| a.distance(b));
        assert!(
            errors.fold(0.0, f32::max) < 6.0,
            "frame {frame}: {:?} for {truth:?}",
            found.barcodes[0].corners
        );
    }
}

#[test]
fn a_brief_absence_is_bridged_and_a_code_shown_again_fires_again() {
    let video = film(28, |frame| match frame {
        4..8 | 12..24 => vec![],
        _ => vec![(PEN, at(300.0, 100.0)), (TAG, at(500.0, 400.0))],
    });
    let expected = ["+7#2", "+4006381333931#1", "-4006381333931#1", "-7#2", "+7#4", "+4006381333931#3"];
    assert_eq!(events(&video).1, expected);
    assert!(video[5].barcodes.is_empty() && video[5].markers.is_empty());
}

#[test]
fn a_look_alike_swapped_in_at_the_same_place_is_noticed() {
    let video = film(12, |frame| vec![(if frame < 2 { PEN } else { OTHER_PEN }, at(300.0, 300.0))]);
    let (frames, names) = events(&video);
    assert_eq!(names, ["+4006381333931#1", "-4006381333931#1", "+4006381333948#2"]);
    assert!(frames[2] <= 9);
}

#[test]
fn identical_codes_side_by_side_have_their_own_ids() {
    let video = film(8, |frame| [100.0, 500.0].map(|x| (PEN, at(x + 20.0 * frame as f32, 300.0))).into());
    assert_eq!(events(&video).1, ["+4006381333931#1", "+4006381333931#2"]);
    let leftmost =
        |found: &Detection| found.barcodes.iter().min_by_key(|c| c.corners.0[0].x as i32).unwrap().track_id;
    assert!(video[1..].iter().all(|found| leftmost(found) == leftmost(&video[1])));
}

#[test]
fn a_format_with_a_weak_check_needs_two_frames() {
    let glimpse = film(4, |frame| if frame == 1 { vec![(CARTON, at(300.0, 300.0))] } else { vec![] });
    assert!(glimpse.iter().all(|found| found.barcodes.is_empty() && found.entered.is_empty()));
    assert_eq!(events(&film(2, |_| vec![(CARTON, at(300.0, 300.0))])), (vec![1], vec!["+12345678#1".into()]));
}

#[test]
fn a_tracked_code_is_not_decoded_in_every_frame() {
    // Only decoding can tell that a look-alike has taken its place.
    let video = film(4, |frame| vec![(if frame < 2 { PEN } else { OTHER_PEN }, at(300.0, 300.0))]);
    let texts = |found: &Detection| found.barcodes.iter().map(|code| code.text.clone()).collect::<Vec<_>>();
    assert!(video[1..].iter().all(|found| texts(found) == ["4006381333931"]));
}

#[test]
fn frames_of_any_size_can_follow_each_other() {
    let lens = Lens::with_gpu(gpu(), serde_json::from_str(r#"{"barcodes": {}, "count": true}"#).unwrap());
    for (frame, (width, height)) in
        (0..).zip([(1, 1), (1, 2000), (2000, 3), (9, 9)].into_iter().flat_map(|size| [size; 2]))
    {
        let pixels: Vec<u8> = (0..width * height).map(|index: u32| (index * 97 + frame) as u8).collect();
        let picture = Picture::new(width, height, Layout::Gray, &pixels).unwrap();
        assert!(block_on(lens.track(&picture, f64::from(frame))).unwrap().barcodes.is_empty());
    }
}

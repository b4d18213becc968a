//! Histograms, corners and blobs.

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};
use shaderlens::block_on;
use shaderlens::filters::{Blob, Chain, Harris, HsvRange, Way};
use shaderlens::glam::Vec2;
use shaderlens::gpu::{Layout, Picture};

use crate::{FIXTURES, common, filter, scene, toolkit, upload};

fn expected(name: &str) -> &'static Value {
    &FIXTURES.1["scene"][name]
}

fn point(pair: &Value) -> Vec2 {
    serde_json::from_value(pair.clone()).unwrap()
}

#[test]
fn each_histogram_way_counts_every_channel_exactly() {
    for way in [Way::Scatter, Way::Gather, Way::Compute] {
        let toolkit = toolkit();
        toolkit.prefer(&[way]);
        let channels = block_on(toolkit.histogram(&upload(&scene()))).unwrap();
        let channels: Value = channels.iter().map(|counts| json!(counts[..])).collect();
        assert_eq!(&channels, expected("histogram"), "{way}");
    }
}

#[test]
fn a_flat_4k_frame_does_not_saturate_the_histogram() {
    let flat = vec![200; 3840 * 2160];
    let image = common::gpu().upload(&Picture::new(3840, 2160, Layout::Gray, &flat).unwrap()).unwrap();
    let expected = std::array::from_fn(|level| if level == 200 { 3840 * 2160 } else { 0 });
    for way in [Way::Scatter, Way::Gather, Way::Compute] {
        let toolkit = toolkit();
        toolkit.prefer(&[way]);
        assert_eq!(block_on(toolkit.histogram(&image)).unwrap(), [expected], "{way}");
    }
}

#[test]
fn corners_are_those_of_good_features_to_track() {
    let ours = block_on(toolkit().corners(&upload(&scene()), Harris::default())).unwrap();
    let theirs: Vec<Vec2> = expected("corners").as_array().unwrap().iter().map(point).collect();
    assert!(theirs.len() > 20);
    assert_eq!(ours.iter().map(|corner| corner.point).collect::<Vec<_>>(), theirs);
    let ratio = f64::from(ours[0].response) / expected("strongest").as_f64().unwrap();
    assert!((ratio - 1.0).abs() < 1e-4, "{ratio}");
}

#[test]
fn harris_rings_the_corners_of_a_square_and_nothing_else() {
    let is_inside = |x, y| (20..60).contains(&x) && (20..44).contains(&y);
    let square = RgbaImage::from_fn(81, 65, |x, y| Rgba([0, 0, if is_inside(x, y) { 255 } else { 0 }, 255]));
    let marked = filter(&toolkit(), &"harris".parse().unwrap(), &square);
    let changed = marked.enumerate_pixels().filter(|&(x, y, pixel)| pixel != square.get_pixel(x, y));
    let changed: Vec<Vec2> = changed.map(|(x, y, _)| Vec2::new(x as f32, y as f32) + 0.5).collect();
    let corners = [(20.0, 20.0), (60.0, 20.0), (60.0, 44.0), (20.0, 44.0)].map(Vec2::from);
    let rings = corners.map(|corner| changed.iter().filter(|point| point.distance(corner) < 6.0).count());
    assert!(rings.iter().all(|&pixels| pixels > 12), "{rings:?}");
    assert_eq!(rings.iter().sum::<usize>(), changed.len());
}

fn assert_same_blobs(ours: &[Blob], theirs: &Value, min_area: u64) {
    let theirs = theirs.as_array().unwrap().iter().filter(|blob| blob["area"].as_u64().unwrap() >= min_area);
    assert_eq!(ours.len(), theirs.clone().count());
    assert!(!ours.is_empty());
    for (ours, theirs) in ours.iter().zip(theirs) {
        assert_eq!((&json!(ours.area), &json!(ours.bounds)), (&theirs["area"], &theirs["box"]));
        assert!(ours.centroid.distance(point(&theirs["centroid"])) < 1e-3);
    }
}

#[test]
fn blobs_are_opencvs_connected_components() {
    let toolkit = toolkit();
    let mask = block_on(toolkit.apply(&Chain::new().gray().threshold(127), &upload(&scene()))).unwrap();
    assert_same_blobs(&block_on(toolkit.blobs(&mask, 0)).unwrap(), expected("bright"), 0);
}

#[test]
fn a_colour_search_wraps_through_red_and_drops_small_blobs() {
    let red = HsvRange { hue: [170, 10], saturation: [100, 255], value: [50, 255] };
    let black = HsvRange { value: [0, 0], ..red };
    let found = block_on(toolkit().find_colors(&upload(&scene()), &[black, red], 5)).unwrap();
    assert_eq!(found[0], []);
    assert_same_blobs(&found[1], expected("reds"), 5);
}

#[test]
fn a_flat_picture_has_no_corners_and_keeps_its_level() {
    let flat = RgbaImage::from_pixel(40, 30, Rgba([90, 90, 90, 255]));
    assert_eq!(block_on(toolkit().corners(&upload(&flat), Harris::default())).unwrap(), []);
    assert_eq!(filter(&toolkit(), &Chain::new().auto_contrast(1.0), &flat), flat);
}

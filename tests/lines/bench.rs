//! `shaderlens bench`.
#![cfg(all(feature = "barcodes", feature = "markers", feature = "toolkit", feature = "synth"))]

use crate::common::{json_lines, scenes, shaderlens};

#[test]
fn the_benchmark_times_each_hough_transform_on_a_given_picture() {
    let scenes = scenes("bench", "lines", &["--size", "320x240", "--objects", "2"]);
    let rows =
        json_lines(&shaderlens(["bench", "--json", "--only", "hough", scenes[0].0.to_str().unwrap()]).stdout);
    assert_eq!(rows.iter().map(|row| &row["job"]).collect::<Vec<_>>(), ["pclines", "polar", "gather"]);
    assert!(
        rows.iter().all(|row| row["found"].as_u64() >= Some(2) && row["ms"].as_f64() > Some(0.0)),
        "{rows:?}"
    );
}

#[test]
fn the_benchmark_draws_markers_that_are_all_found() {
    let table = String::from_utf8(shaderlens(["bench", "--only", "marker-stages"]).stdout).unwrap();
    for count in [1, 4, 8, 16] {
        assert!(table.contains(&format!("| {count} markers ({count} found) | in all |")), "{table}");
    }
}
